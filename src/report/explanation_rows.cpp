#include "report/explanation_rows.h"

#include <deque>
#include <set>
#include <utility>

#include "base/text.h"
#include "report/contribution.h"
#include "report/explanation.h"
#include "report/reference/folding.h"
#include "report/values.h"

namespace sw {
namespace {

bool is_rounding(const Expr& amount) {
  return amount.node == Node::Operate && amount[0].node == Node::Incoming &&
         (amount.op == Op::Floor || amount.op == Op::Ceil || amount.op == Op::Round);
}

class WaterfallWriter {
 public:
  WaterfallWriter(const Voice& voice, const EntityNames& names, const Explanation& explanation, Type type)
      : voice_(voice), rules_(voice.rules), names_(names), explanation_(explanation), type_(type) {
    if (explanation.member != no_id) member_ = &rules_.members[explanation.member];
    if (member_) display_ = member_->display;
  }

  // `formula` is what was asked, if that is not one member.
  [[nodiscard]] Waterfall write(std::string title, const Expr* formula) const {
    Waterfall out{std::move(title), shown(explanation_.value), context(), explanation_.location};
    if (!explanation_.extents_exact) add_to_list(out.context, rules_.say("an estimated range"));
    out.rows.push_back(base_row());
    if (voice_.is_for_page()) word_base(formula, out.rows[0]);
    for (const StepLine& step : explanation_.steps) {
      if (step.layer == no_id) out.rows.push_back(row(step, nullptr));
      for (const ModifierLine& modifier : step.modifiers) out.rows.push_back(row(step, &modifier));
    }
    for (Waterfall::Row& one : out.rows) std::erase(one.details, "");
    return out;
  }

 private:
  [[nodiscard]] std::string shown(const Extent& extent) const { return voice_.value(type_, extent, display_); }

  [[nodiscard]] std::string context() const {
    std::string out;
    for (size_t i = 0; member_ && i < explanation_.context.size(); ++i) {
      const Parameter& parameter = member_->context[i];
      const Type type = parameter.local->domain.type;
      // A cell's title has its index, and an enum's member needs no more.
      if (member_->cell_count > 0 && type.tag == Type::Enum) continue;
      const Value given = explanation_.context[i];
      add_to_list(out, join(voice_.name(parameter), " ", voice_.value(type, {given, given}, display_of(parameter))));
    }
    return out;
  }

  [[nodiscard]] std::string reading(const Reading& input) const {
    const std::string value = brief_extent(rules_, input.type, input.value, input.display);
    if (input.draw.empty()) return join(input.text, " ", value);
    return rules_.say("{} gives {}", input.draw, value);
  }

  // What a formula read, but for what its row shows anyway: the whole formula's value, and conditions that held.
  [[nodiscard]] std::vector<std::string> readings(std::span<const Reading> inputs, std::string_view whole,
                                                  bool is_condition_known) const {
    std::vector<std::string> out;
    std::string_view previous;
    for (const Reading& input : inputs) {
      const bool held = is_condition_known && input.type.tag == Type::Bool && input.value.low != 0;
      // A link that is tested is read twice: as an entity, and as a condition.
      const bool repeated = input.draw.empty() && std::exchange(previous, input.text) == input.text;
      if (input.text != whole && !held && !repeated && !is_plain_figure(input.text)) out.push_back(reading(input));
    }
    return out;
  }

  [[nodiscard]] Waterfall::Row base_row() const {
    std::string formula = is_plain_figure(explanation_.formula) ? "" : explanation_.formula;
    if (member_ && explanation_.form == Form::Pool && !explanation_.inputs.empty()) {
      formula = join("in ", explanation_.inputs[0].text, "..",
                     explanation_.inputs.size() > 1 ? explanation_.inputs[1].text : "");
    }
    const std::string label = !member_                       ? rules_.say("formula")
                              : explanation_.formula.empty() ? rules_.say("stored")
                                                             : rules_.say("base");
    return {shown(explanation_.base), {}, label, formula, readings(explanation_.inputs, formula, false)};
  }

  [[nodiscard]] Waterfall::Row row(const StepLine& step, const ModifierLine* modifier) const {
    const Contribution& line = modifier ? static_cast<const Contribution&>(*modifier) : step;
    const ContributionWords words = contribution_words(voice_, type_, display_, step, modifier);
    Waterfall::Row out{.operation = words.did,
                       .label = line.label.empty() ? line.name : line.label,
                       .location = line.location,
                       .line = &line,
                       .modifier = modifier};
    if (line.applied) {
      out.value = shown(line.after);
      if (!is_plain_figure(line.formula)) out.formula = line.formula;
      // After `=`, the first column has the amount already.
      if (line.change == Change::Set && words.written.empty() && !out.formula.empty()) out.operation = "=";
      if (!line.condition.empty()) add_to_list(out.formula, rules_.say("when {}", line.condition), " ");
      out.details = readings(line.inputs, line.formula, !line.condition.empty() && type_.tag != Type::Bool);
    } else if (!line.condition.empty() && line.why_not.starts_with(quote(line.condition))) {
      out.formula = rules_.say("needs {}", line.condition);
      out.details = readings(line.inputs, line.condition, false);
    } else {
      out.formula = line.why_not;
    }
    if (line.applied && voice_.is_for_page()) word_row(step, modifier, out);
    if (modifier) describe_modifier(step, *modifier, words, out);
    return out;
  }

  // For a page: the formula in words, unless it is a mere figure, and the values of the names in them.
  void word_formula(const Expr* amount, const Expr* when, const Effect* effect, std::span<const Reading> inputs,
                    Waterfall::Row& out) const {
    const Prose prose = voice_.prose(effect);
    const bool is_told = !amount || prose.fixed_value(*amount) || is_own_field(unconverted(*amount));
    const std::string whole = is_told || is_rounding(*amount) ? "" : plain_text(prose.formula(*amount));
    out.formula = whole;
    if (const std::string condition = plain_text(prose.condition(when)); !condition.empty())
      add_to_list(out.formula, rules_.say("when {}", condition), " ");
    out.details.clear();
    for (const Reading& input : inputs) {
      const bool has_figure = input.type == number_type || input.type == dice_type || input.type.is_choice();
      if (!input.node || !has_figure || !input.draw.empty() || prose.fixed_value(*input.node)) continue;
      const std::string name = plain_text(prose.formula(*input.node));
      const std::string detail = rules_.say("{}: {}", name, voice_.value(input.type, input.value, input.display));
      const bool is_new = name != whole && std::ranges::count(out.details, detail) == 0;
      if (is_new && (!member_ || out.formula.find(name) != std::string::npos)) out.details.push_back(detail);
    }
    out.is_assumed = voice_.grounds().under(amount).is_assumed || voice_.grounds().under(when).is_assumed;
  }

  void word_base(const Expr* asked, Waterfall::Row& out) const {
    const Definition* declared = explanation_.declared;
    const Expr* base = !declared ? asked : declared->stored() ? nullptr : declared->base;
    word_formula(base, nullptr, nullptr, explanation_.inputs, out);
    if (!member_) return;
    const Id cell = member_->cell_count > 0 ? rules_.cell_at(*member_, explanation_.context) : no_id;
    out.is_assumed = voice_.grounds().under_base(cell == no_id ? explanation_.member : cell).is_assumed;
    out.label = rules_.say("base");
  }

  void word_row(const StepLine& step, const ModifierLine* modifier, Waterfall::Row& out) const {
    out.operation = contribution_words(voice_, type_, display_, step, modifier).did;
    if (!modifier) return word_formula(step.declared->amount, step.declared->when, nullptr, step.inputs, out);
    if (!modifier->declared) return;
    const Id effect = modifier->effect == no_id ? modifier->declared->effect : modifier->effect;
    const WrittenModifier written = written_modifier(rules_, *modifier->declared);
    word_formula(written.amount, written.when, &rules_.effects[effect], modifier->inputs, out);
    out.is_assumed = out.is_assumed || voice_.grounds().under_presence(effect).is_assumed ||
                     std::ranges::any_of(rules_.layers[step.layer].formulas(),
                                         [&](const Expr* part) { return voice_.grounds().under(part).is_assumed; });
  }

  [[nodiscard]] std::string place_in_layer(Id id, const ModifierLine& modifier, const std::string& written) const {
    const Layer& layer = rules_.layers[id];
    std::string place = id < standard_layers ? "" : rules_.say("in {}", voice_.name(layer));
    if (modifier.applied && modifier.rank >= 0 && (layer.each || layer.strongest_first))
      place = rules_.say("in {} at rank {}", voice_.name(layer), modifier.rank);
    if (written.empty()) return place;
    place = place.empty() ? rules_.say("{} as written", written) : rules_.say("{} as written, {}", written, place);
    if (layer.fold == Fold::Max) return rules_.say("{}, where only the highest counts", place);
    return layer.fold == Fold::Min ? rules_.say("{}, where only the lowest counts", place) : place;
  }

  void describe_modifier(const StepLine& step, const ModifierLine& modifier, const ContributionWords& words,
                         Waterfall::Row& out) const {
    out.details.push_back(place_in_layer(step.layer, modifier, words.written));
    if (modifier.applied && modifier.effect != no_id && is_scalable(modifier.change, type_)) {
      for (const Clause& scale : rules_.effects[modifier.effect].all(ClauseKind::ScaledBy))
        out.details.push_back(
            rules_.say("scaled by {}", voice_.formula(*scale.formula, &rules_.effects[modifier.effect])));
    }
    if (modifier.stacks != 1) out.details.push_back(rules_.say_counted("{} stack", "{} stacks", modifier.stacks));
    const bool is_time_assumed = voice_.is_for_page() && modifier.effect != no_id && modifier.remaining != never &&
                                 voice_.grounds().under_duration(modifier.effect).is_assumed;
    out.details.push_back(voice_.marked(time_left(rules_, modifier.remaining), is_time_assumed));
    const std::string parameters = voice_.is_for_page() ? voice_.parameters_of(modifier) : modifier.parameters;
    if (!parameters.empty()) out.label += join(" (", parameters, ")");
    if (is_reference(modifier.bearer) && bits_of(modifier.bearer) != bits_of(explanation_.entity))
      out.label = borne_by(modifier, out.label, names_.of(modifier.bearer));
    if (const std::string giver = names_.giver_of(modifier.instance); !giver.empty())
      out.label = rules_.say("{} from {}", out.label, giver);
  }

  const Voice& voice_;
  const Rules& rules_;
  const EntityNames& names_;
  const Explanation& explanation_;
  Type type_;
  const Member* member_ = nullptr;
  Display display_;
};

// A stored value or a plain number that nothing changes is all said where it is read.
bool has_more_to_tell(const Explanation& explanation) {
  return !explanation.steps.empty() || (!explanation.inputs.empty() && explanation.form != Form::Pool);
}

std::vector<uint64_t> identity_of(const Explanation& explanation) {
  std::vector<uint64_t> identity{bits_of(explanation.entity), explanation.member};
  for (const Value value : explanation.context) identity.push_back(bits_of(value));
  return identity;
}

}  // namespace

std::vector<Waterfall> waterfalls(const Voice& voice, const EntityNames& names,
                                  std::span<const FormulaExplanation> asked, std::string_view question) {
  const Rules& rules = voice.rules;
  struct Section {
    const Explanation* explanation;
    std::string title;
  };

  // Breadth first, so that a member that is read twice is shown where most depth remains.
  std::deque<Section> sections;
  std::set<std::vector<uint64_t>> seen;
  for (const FormulaExplanation& one : asked) {
    const Explanation& root = one.explanation;
    sections.push_back({&root, root.member == no_id ? std::string(question) : subject_of(rules, root).title()});
    seen.insert(identity_of(root));
  }
  // The modifier of another entity writes its paths from there, so they would mislead as titles.
  const auto follow = [&](const Explanation& reader, std::span<const Reading> inputs, bool from_afar = false) {
    for (const Reading& input : inputs) {
      const Explanation* next = input.explanation.get();
      if (!next || !has_more_to_tell(*next) || !seen.insert(identity_of(*next)).second) continue;
      std::string title = subject_of(rules, *next).title();
      const size_t dot = input.text.rfind("." + rules.members[next->member].name);
      if (bits_of(next->entity) != bits_of(reader.entity) && (from_afar || dot != std::string::npos)) {
        title = rules.say("{} of {}", title, from_afar ? names.of(next->entity) : input.text.substr(0, dot));
      }
      sections.push_back({next, std::move(title)});
    }
  };

  std::vector<Waterfall> out;
  for (; !sections.empty(); sections.pop_front()) {
    const Explanation& explanation = *sections.front().explanation;
    const Type type = explanation.member == no_id ? asked[0].type : rules.members[explanation.member].type;
    out.push_back(WaterfallWriter(voice, names, explanation, type).write(sections.front().title, asked[0].base));
    out.back().is_one_draw = &explanation == &asked[0].explanation && asked[0].is_one_draw;
    follow(explanation, explanation.inputs);
    for (const StepLine& step : explanation.steps) {
      if (step.applied) follow(explanation, step.inputs);
      for (const ModifierLine& modifier : step.modifiers) {
        if (modifier.applied) follow(explanation, modifier.inputs, is_reference(modifier.bearer));
      }
    }
  }
  return out;
}

}  // namespace sw
