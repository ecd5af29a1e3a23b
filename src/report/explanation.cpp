#include "report/explanation.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "base/text.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

// One block: a heading, the base, and a row for each step and modifier.
class Waterfall {
 public:
  Waterfall(const Rules& rules, const EntityNames& names, const Explanation& explanation, Type type, const Style& style)
      : rules_(rules), names_(names), explanation_(explanation), type_(type), style_(style) {
    if (explanation.member != no_id) member_ = &rules.members[explanation.member];
    if (member_) display_ = member_->display;
  }

  std::string write(std::string_view title) {
    std::string heading =
        join(style_.paint(Ink::Bold, title), "  ", style_.paint(Ink::Accent, shown(explanation_.value)));
    std::string about = context();
    if (!explanation_.extents_exact) add_to_list(about, "an estimated range");
    add_to_list(about, brief_location(explanation_.location));
    if (!about.empty()) heading += "  " + style_.paint(Ink::Dim, join("(", about, ")"));
    table_.line(heading);

    add_base();
    for (const StepLine& step : explanation_.steps) {
      if (step.layer == no_id) add_contribution(step, step.label, {});
      for (const ModifierLine& modifier : step.modifiers) add_modifier(step, modifier);
    }
    return table_.render(style_);
  }

 private:
  static constexpr size_t detail_width = 56;

  [[nodiscard]] std::string shown(const Extent& extent) const { return brief_extent(rules_, type_, extent, display_); }

  [[nodiscard]] std::string context() const {
    std::string out;
    for (size_t i = 0; member_ && i < explanation_.context.size(); ++i) {
      const Parameter& parameter = member_->context[i];
      const Type type = parameter.local->domain.type;
      // A cell's title has its index, and an enum's member needs no more.
      if (member_->cell_count > 0 && type.tag == Type::Enum) continue;
      add_to_list(out,
                  join(parameter.name, " ", brief_value(rules_, type, explanation_.context[i], display_of(parameter))));
    }
    return out;
  }

  [[nodiscard]] std::string amount(Change change, const Extent& extent) const {
    Display display = display_;
    if (change == Change::Multiply || change == Change::Divide) display = {};
    if (change == Change::Increase || change == Change::Reduce) display = {.percent = true};
    display.decimals = -1;
    return brief_extent(rules_, type_, extent, display);
  }

  static std::string_view sign_of(Change change) {
    switch (change) {
      case Change::Add:
      case Change::Increase: return "+";
      case Change::Subtract:
      case Change::Reduce: return "-";
      case Change::Multiply: return "×";
      case Change::Divide: return "÷";
      default: return spelling(change);
    }
  }

  [[nodiscard]] std::string reading(const Reading& input) const {
    const std::string value = brief_extent(rules_, input.type, input.value, input.display);
    if (input.draw.empty()) return join(input.text, " ", value);
    return join(input.draw, " gives ", value);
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

  // Details follow the formula on its line if they all fit, and otherwise stand under it.
  void add_row(std::vector<TextTable::Cell> cells, std::string formula, std::vector<std::string> details,
               const Location& location) {
    std::erase(details, "");
    std::string all;
    for (const std::string& detail : details) add_to_list(all, detail);
    if (!formula.empty() && !all.empty() && display_width(formula) + display_width(all) + 4 <= detail_width) {
      formula += join("  (", all, ")");
      details.clear();
    }
    std::vector<TextTable::Cell> lines;
    for (std::string& line : wrap_words(formula, detail_width)) lines.push_back({std::move(line), cells[2].ink});
    const size_t formula_lines = lines.size();
    for (const std::string& detail : details) {
      if (lines.size() > formula_lines && display_width(lines.back().text + detail) + 2 <= detail_width) {
        add_to_list(lines.back().text, detail);
        continue;
      }
      for (std::string& line : wrap_words(detail, detail_width)) lines.push_back({std::move(line), Ink::Dim});
    }
    cells.push_back(lines.empty() ? TextTable::Cell{} : lines[0]);
    const bool same_file = location.line != 0 && location.file == explanation_.location.file;
    cells.push_back({same_file ? join("line ", location.line) : brief_location(location), Ink::Dim});
    table_.row(std::move(cells));
    for (size_t i = 1; i < lines.size(); ++i) table_.row({{}, {}, {}, lines[i]});
  }

  void add_base() {
    std::string formula = is_plain_figure(explanation_.formula) ? "" : explanation_.formula;
    std::string label = !member_ ? "formula" : explanation_.formula.empty() ? "stored" : "base";
    if (member_ && explanation_.form == Form::Pool && !explanation_.inputs.empty()) {
      formula = join("in ", explanation_.inputs[0].text, "..",
                     explanation_.inputs.size() > 1 ? explanation_.inputs[1].text : "");
    }
    add_row({{shown(explanation_.base), Ink::Accent}, {}, {std::move(label)}}, formula,
            readings(explanation_.inputs, formula, false), {});
  }

  void add_contribution(const Contribution& line, const std::string& label, const std::vector<std::string>& remarks) {
    const bool is_figure = !line.formula.empty() && is_plain_figure(line.formula);
    // Beside a percentage, "+ 20%" would read as twenty points.
    const bool is_relative = line.change == Change::Increase || line.change == Change::Reduce;
    std::string operation(is_relative && display_.percent ? spelling(line.change) : sign_of(line.change));
    // After `=`, the first column has the amount already.
    if (line.applied && (line.change != Change::Set || is_figure || line.formula.empty())) {
      add_to_list(operation, amount(line.change, line.amount), " ");
    } else if (is_figure) {
      add_to_list(operation, line.formula, " ");
    }

    std::string formula;
    std::vector<std::string> details;
    if (line.applied) {
      if (!is_figure) formula = line.formula;
      if (!line.condition.empty()) add_to_list(formula, "when " + line.condition, " ");
      details = readings(line.inputs, line.formula, !line.condition.empty() && type_.tag != Type::Bool);
    } else if (!line.condition.empty() && line.why_not.starts_with(quote(line.condition))) {
      formula = "needs " + line.condition;
      details = readings(line.inputs, line.condition, false);
    } else {
      formula = line.why_not;
    }
    details.insert(details.end(), remarks.begin(), remarks.end());
    const Ink ink = line.applied ? Ink::Plain : Ink::Dim;
    add_row({{line.applied ? shown(line.after) : "-", line.applied ? Ink::Accent : Ink::Dim},
             {operation, ink},
             {label.empty() ? line.name : label, ink}},
            formula, std::move(details), line.location);
  }

  static bool is_plain_figure(std::string_view formula) {
    const std::string_view digits = formula.substr(formula.starts_with('-') ? 1 : 0);
    return formula == "true" || formula == "false" ||
           digits.find_first_not_of("0123456789_.%") == std::string_view::npos;
  }

  void add_modifier(const StepLine& layer, const ModifierLine& modifier) {
    std::vector<std::string> remarks;
    const Layer& declared = rules_.layers[layer.layer];
    std::string place = layer.layer < standard_layers ? "" : "in " + declared.name;
    if (modifier.applied && modifier.rank >= 0 && (declared.each || declared.strongest_first)) {
      add_to_list(place, join("rank ", modifier.rank), " at ");
    }
    if (modifier.applied && declared.each) {
      const Change sort = modifier.change == Change::Set ? Change::Add : modifier.change;
      place += join(": ", amount(sort, modifier.signed_amount), " counts as ", amount(sort, modifier.counted));
    }
    remarks.push_back(std::move(place));
    if (modifier.applied && modifier.effect != no_id && is_scalable(modifier.change, type_)) {
      for (const Clause& scale : rules_.effects[modifier.effect].all(ClauseKind::ScaledBy))
        remarks.push_back("scaled by " + scale.formula->place.excerpt());
    }
    if (modifier.stacks != 1) remarks.push_back(counted(static_cast<size_t>(modifier.stacks), "stack"));
    remarks.push_back(time_left(rules_, modifier.remaining));
    std::string label = modifier.label.empty() ? modifier.name : modifier.label;
    if (!modifier.parameters.empty()) label += join(" (", modifier.parameters, ")");
    if (is_reference(modifier.bearer) && bits_of(modifier.bearer) != bits_of(explanation_.entity))
      label = borne_by(modifier, label, names_.of(modifier.bearer));
    if (const std::string giver = names_.giver_of(modifier.instance); !giver.empty()) label += " from " + giver;
    add_contribution(modifier, label, remarks);
  }

  const Rules& rules_;
  const EntityNames& names_;
  const Explanation& explanation_;
  Type type_;
  const Style& style_;
  const Member* member_ = nullptr;
  Display display_;
  TextTable table_{"r", 2};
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

Display display_of(const Parameter& parameter) {
  if (parameter.display.percent) return parameter.display;
  return {.percent = parameter.initial && parameter.initial->place.text().ends_with('%')};
}

const Member& subject_of(const Rules& rules, const Explanation& explanation) {
  const Member& member = rules.members[explanation.member];
  const Id cell = member.cell_count > 0 ? rules.cell_at(member, explanation.context) : no_id;
  return cell == no_id ? member : rules.member(cell);
}

std::string explanation_text(const Rules& rules, const EntityNames& names, std::span<const FormulaExplanation> asked,
                             std::string_view question, const Style& style) {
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
        title += " of " + (from_afar ? names.of(next->entity) : input.text.substr(0, dot));
      }
      sections.push_back({next, std::move(title)});
    }
  };

  std::string out;
  for (; !sections.empty(); sections.pop_front()) {
    const Explanation& explanation = *sections.front().explanation;
    const Type type = explanation.member == no_id ? asked[0].type : rules.members[explanation.member].type;
    add_to_list(out, Waterfall(rules, names, explanation, type, style).write(sections.front().title), "\n");
    if (&explanation == &asked[0].explanation && asked[0].is_one_draw) {
      out += "  " + style.paint(Ink::Warning, "This is one draw; `statwright odds` gives every outcome.") + "\n";
    }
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

std::string explanation_text(const Rules& rules, const EntityNames& names, const CellExplanations& asked,
                             const Style& style) {
  std::string out = explanation_text(rules, names, asked.cells, {}, style);
  if (asked.other_cells == 0) return out;
  const std::string rest =
      join("Left out: ", counted(asked.other_cells, "cell"),
           asked.like_last ? " with the value of " + subject_of(rules, asked.cells.back().explanation).name
                           : ", each at its default");
  add_to_list(out, style.paint(Ink::Dim, rest) + "\n", "\n");
  return out;
}

}  // namespace sw
