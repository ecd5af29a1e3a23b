#include "analysis/diff/trials.h"

#include <algorithm>

#include "analysis/diff/sides.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"

namespace sw {
namespace {

class TrialPlanner {
 public:
  TrialPlanner(const Comparison& comparison, const Setup& setup) : sides_(comparison), rules_(comparison.after.rules) {
    for (const int side : {0, 1}) {
      blank_.requests[side].setup = setup;
      for (std::string& step : blank_.requests[side].setup.steps) step = in_words_of(comparison, side, step);
    }
  }

  std::vector<Trial> plan() {
    for (const Kind& kind : rules_.kinds) try_kind(kind);
    // The kinds with the most to them, such as a game's hero, make the most telling bearers.
    std::ranges::stable_sort(bearers_, std::greater(), [&](const Specimen& bearer) {
      return std::pair(has_range(bearer.kind[1]), rules_.kinds[bearer.kind[1]].definitions.size());
    });
    for (const Preset& preset : rules_.presets) try_preset(preset);
    for (const Effect& effect : rules_.effects) try_effect(effect);
    return std::move(trials_);
  }

 private:
  using Pair = std::array<Influences, 2>;
  using Borne = std::array<std::vector<Id>, 2>;

  // An entity to try things on.
  struct Specimen {
    Twins kind;
    Twins preset = {no_id, no_id};
  };

  static bool any_change(const Pair& pair) { return !pair[0].changed.empty() || !pair[1].changed.empty(); }

  [[nodiscard]] Pair start(Twins kind, const Borne& effects) const {
    return {Influences(sides_[0], kind[0], effects[0]), Influences(sides_[1], kind[1], effects[1])};
  }

  [[nodiscard]] Pair trace(Twins kind, Twins member, const Borne& effects) const {
    Pair pair = start(kind, effects);
    for (const int side : {0, 1}) pair[side].follow(sides_[side].item_of(sides_[side].rules.members[member[side]]));
    return pair;
  }

  [[nodiscard]] std::vector<Twins> members_of(Twins kind) const {
    std::vector<Twins> list;
    for (const Definition* definition : rules_.kinds[kind[1]].definitions) {
      const Twins member = sides_.ids(rules_.members[definition->member]);
      if (sides_.can_measure(kind, member)) list.push_back(member);
    }
    return list;
  }

  // A full pool only repeats the stat that is its top.
  [[nodiscard]] bool repeats_a_stat(Twins kind, Twins member) const {
    const Definition& definition = rules_.definition(kind[1], member[1]);
    if (definition.form != Form::Pool || !definition.high || definition.high->node != Node::Member) return false;
    const auto changed = [&](int side) {
      const Outline& outline = sides_[side];
      return std::ranges::any_of(outline.definitions.at(&outline.definition(kind[side], member[side])), &Fact::changed);
    };
    return !changed(0) && !changed(1);
  }

  [[nodiscard]] Trial trial_on(Tried tried, const Specimen& specimen) const {
    Trial trial = blank_;
    trial.tried = tried;
    for (const int side : {0, 1}) {
      const Rules& rules = sides_[side].rules;
      const bool plain = specimen.preset[side] == no_id;
      const Named& named =
          plain ? static_cast<const Named&>(rules.kinds[specimen.kind[side]]) : rules.presets[specimen.preset[side]];
      trial.who = named.name;
      trial.bearer = plain && rules.kinds.size() == root_kind + 1 ? "" : named.title();
      if (specimen.kind[side] != world_kind) trial.requests[side].setup.who = named.name;
    }
    return trial;
  }

  void add(Trial trial, const Specimen& specimen, Twins member, const Pair& influences) {
    sides_.add_axes(trial, specimen.kind, influences, specimen.preset[1] != no_id);
    sides_.add_measure(trial, specimen.kind, member, true);
    for (const int side : {0, 1}) {
      const Outline& outline = sides_[side];
      const Item& item = outline.item(outline.rules.members[member[side]]);
      const Facts& facts = outline.facts(item, specimen.kind[side]);
      for (const Fact* fact : influences[side].changed_or_naming_changes()) {
        const bool defines_it = std::ranges::any_of(facts, [&](const Fact& other) { return &other == fact; });
        trial.rewritten = trial.rewritten || defines_it || fact->target == outline.item_of(*item.named);
      }
    }
    trials_.push_back(std::move(trial));
  }

  void try_kind(const Kind& declared) {
    const Specimen specimen{sides_.ids(declared)};
    if (specimen.kind[0] == no_id) return;
    if (specimen.kind[1] != world_kind) bearers_.push_back(typical(specimen));
    for (const Twins member : members_of(specimen.kind)) {
      const Pair influences = trace(specimen.kind, member, {});
      if (any_change(influences) && !repeats_a_stat(specimen.kind, member)) {
        add(trial_on(Tried::Kind, specimen), specimen, member, influences);
      }
    }
  }

  [[nodiscard]] bool has_range(Id kind) const {
    const auto ranged = [](const Definition* d) { return d->form == Form::Input && number::finite(d->domain.high); };
    return std::ranges::any_of(rules_.kinds[kind].definitions, ranged);
  }

  // A kind with no range of numbers is a blank form, whose zeros would hide every factor. A plain preset fills it in.
  [[nodiscard]] Specimen typical(const Specimen& blank) const {
    if (has_range(blank.kind[1])) return blank;
    for (const Preset& preset : rules_.presets) {
      const Twins twins = sides_.ids(preset);
      if (twins[0] == no_id || preset.creation->id != blank.kind[1] || !preset.creation->operands.empty()) continue;
      if (sides_[0].rules.presets[twins[0]].creation->id == blank.kind[0]) return {blank.kind, twins};
    }
    return blank;
  }

  void try_preset(const Preset& declared) {
    Specimen specimen{{}, sides_.ids(declared)};
    if (specimen.preset[0] == no_id) return;
    Borne effects;
    for (const int side : {0, 1}) {
      const Expr& creation = *sides_[side].rules.presets[specimen.preset[side]].creation;
      specimen.kind[side] = creation.id;
      for (const Expr* apply : creation.operands) effects[side].push_back(apply->id);
    }
    for (const Twins member : members_of(specimen.kind)) {
      Pair influences = trace(specimen.kind, member, effects);
      for (const int side : {0, 1}) follow_preset(influences[side], side, specimen.preset[side]);
      if (any_change(influences) && !repeats_a_stat(specimen.kind, member)) {
        add(trial_on(Tried::Preset, specimen), specimen, member, influences);
      }
    }
  }

  // Follows what a preset says of the inputs and effects that are among the influences.
  void follow_preset(Influences& influences, int side, Id preset) const {
    const Outline& outline = sides_[side];
    const auto is_involved = [&](Id mention) {
      return outline.items[mention].sort == ItemSort::Effect && influences.involved.contains(outline.items[mention].id);
    };
    for (const Fact& fact : outline.item(outline.rules.presets[preset]).facts) {
      const bool matters = fact.aspect == "kind" || influences.items.contains(fact.target) ||
                           std::ranges::any_of(fact.mentions, is_involved);
      if (matters) influences.follow(fact);
    }
  }

  void try_effect(const Effect& declared) {
    const Twins effect = sides_.ids(declared);
    if (effect[0] == no_id || declared.abstract || sides_[0].rules.effects[effect[0]].abstract) return;

    // Each stat is tried on the first bearer that shows a change, and on others only for changes of their own.
    std::map<Twins, std::set<std::string>> shown;
    const Specimen* first = nullptr;
    for (const Specimen& bearer : bearers_) {
      if (!can_bear(bearer.kind, effect)) continue;
      if (!first) first = &bearer;
      for (const Twins member : members_of(bearer.kind)) {
        if (!may_matter(bearer.kind, member, effect) || repeats_a_stat(bearer.kind, member)) continue;
        const Pair influences = trace(bearer.kind, member, {{{effect[0]}, {effect[1]}}});
        const bool involved = influences[0].involved.contains(effect[0]) || influences[1].involved.contains(effect[1]);
        if (involved && any_change(influences)) try_modifiers(effect, bearer, member, influences, shown[member]);
      }
    }
    if (first) try_course(effect, *first);
  }

  [[nodiscard]] bool can_bear(Twins kind, Twins effect) const {
    return sides_[0].rules.is_a(kind[0], sides_[0].rules.effects[effect[0]].bearer) &&
           rules_.is_a(kind[1], rules_.effects[effect[1]].bearer);
  }

  // A quick test that spares tracing each stat with each effect.
  bool may_matter(Twins kind, Twins member, Twins effect) {
    auto known = bare_.find({kind[1], member[1]});
    if (known == bare_.end()) known = bare_.emplace(Twins{kind[1], member[1]}, trace(kind, member, {})).first;
    for (const int side : {0, 1}) {
      const Outline& outline = sides_[side];
      const Effect& declared = outline.rules.effects[effect[side]];
      const std::set<Id>& read = known->second[side].items;
      const auto is_read = [&](Id family) { return read.contains(outline.item_of(outline.rules.effects[family])); };
      const auto reaches = [&](const Fact& fact) { return read.contains(fact.target) || !fact.body.empty(); };
      if (std::ranges::any_of(declared.families, is_read)) return true;
      if (std::ranges::any_of(outline.item(declared).facts, reaches)) return true;
    }
    return false;
  }

  [[nodiscard]] Trial trial_with(Twins effect, const Specimen& bearer,
                                 const std::array<std::string, 2>& arguments = {}) const {
    Trial trial = trial_on(Tried::Effect, bearer);
    const Effect& in_new = rules_.effects[effect[1]];
    trial.who += join(" with ", in_new.name, arguments[1]);
    trial.effect = join(in_new.title(), arguments[1].empty() ? "" : " ", arguments[1]);
    for (const int side : {0, 1}) {
      const Rules& rules = sides_[side].rules;
      const Effect& declared = rules.effects[effect[side]];
      Setup& setup = trial.requests[side].setup;
      if (declared.source == no_id) {
        setup.who += join(" with ", declared.name, arguments[side]);
      } else {
        setup.steps.push_back(join("let its_giver = ", rules.kinds[declared.source].name));
        setup.steps.push_back(join("apply ", declared.name, arguments[side], " to self by its_giver"));
      }
      if (is_random(declared)) trial.complete = false;
    }
    return trial;
  }

  static bool is_random(const Effect& effect) {
    const auto draws = [](const Expr* formula) { return formula && (formula->does & does::draw) != 0; };
    return std::ranges::any_of(effect.bindings, draws, &Binding::formula) ||
           std::ranges::any_of(effect.all(ClauseKind::Lasts), draws, &Clause::formula) ||
           std::ranges::any_of(effect.phases, draws, &Phase::duration);
  }

  // An effect is touched if it has changed itself, or goes into a rule that has. `shown` holds the changed rules that
  // earlier bearers had.
  void try_modifiers(Twins effect, const Specimen& bearer, Twins member, const Pair& influences,
                     std::set<std::string>& shown) {
    const bool is_first = shown.empty();
    Pair around = start(bearer.kind, {{{effect[0]}, {effect[1]}}});
    std::set<Id> mentioned;
    bool touched = false;
    for (const int side : {0, 1}) {
      const Facts& effect_facts = sides_[side].item(sides_[side].rules.effects[effect[side]]).facts;
      for (const Fact* fact : influences[side].changed_or_naming_changes()) {
        if (!shown.insert(join(side, fact->aspect, fact->key, fact->body_key)).second) continue;
        touched = touched || std::ranges::any_of(effect_facts, [&](const Fact& other) { return &other == fact; });
        for (const Id item : fact->mentions) {
          around[side].follow(item);
          mentioned.insert(side == 1 ? item : sides_[0].items[item].counterpart);
        }
      }
      touched = touched || around[side].involved.contains(effect[side]);
    }
    mentioned.erase(no_id);
    if (!touched && !is_first) return;

    Trial trial = trial_with(effect, bearer);
    trial.touched = touched;
    add(trial, bearer, member, influences);
    const size_t phases =
        std::min(rules_.effects[effect[1]].phases.size(), sides_[0].rules.effects[effect[0]].phases.size());
    for (size_t phase = 1; phase < phases && touched; ++phase) {
      Trial later = trial;
      later.moment = "in " + phase_title(rules_.effects[effect[1]], static_cast<int>(phase));
      if (wait_for_phase(later, effect, phase)) add(std::move(later), bearer, member, influences);
    }
    for (const Id item : mentioned) {
      const auto arguments = arguments_naming(effect, sides_[1].items[item]);
      if (arguments) add(trial_with(effect, bearer, *arguments), bearer, member, influences);
    }
  }

  bool wait_for_phase(Trial& trial, Twins effect, size_t phase) const {
    trial.slow = true;
    for (const int side : {0, 1}) {
      double time = 0;
      for (size_t i = 0; i < phase; ++i) {
        const Expr* duration = sides_[side].rules.effects[effect[side]].phases[i].duration;
        if (!duration || duration->node != Node::Constant) return false;
        time += duration->value;
      }
      trial.requests[side].setup.after = format_number(time, 17);
    }
    return true;
  }

  // A changed rule that says `armor.glyph == flow` shows only with that argument.
  [[nodiscard]] std::optional<std::array<std::string, 2>> arguments_naming(Twins effect, const Item& choice) const {
    if (choice.sort != ItemSort::EnumMember || choice.counterpart == no_id) return std::nullopt;
    const Effect& declared = rules_.effects[effect[1]];
    for (const Id id : declared.parameters) {
      const Field& field = rules_.fields[id];
      const Id old_field = sides_.ids(field)[0];
      const Expr* usual = declared.binding(id)->formula;
      if (field.domain.type != Type{Type::Enum, sides_[1].items[choice.owner].id} || old_field == no_id) continue;
      if (usual && usual->node == Node::Constant && usual->value == choice.id) continue;
      return {{join("(", sides_[0].rules.fields[old_field].name, " = ", sides_[0].items[choice.counterpart].named->name,
                    ")"),
               join("(", field.name, " = ", choice.named->name, ")")}};
    }
    return std::nullopt;
  }

  // How long an effect lasts, and what its handlers have done to what is stored once it has run out.
  void try_course(Twins effect, const Specimen& bearer) {
    Pair influences = start(bearer.kind, {{{effect[0]}, {effect[1]}}});
    Trial course = trial_with(effect, bearer);
    std::array<std::string, 2> remaining;
    for (const int side : {0, 1}) {
      const Effect& declared = sides_[side].rules.effects[effect[side]];
      if (!declared.has(ClauseKind::Lasts) && (declared.phases.empty() || !declared.phases.back().duration)) return;
      influences[side].follow_effect(effect[side]);
      remaining[side] = join("newest(e in self.", declared.name, ").remaining");
    }
    if (!any_change(influences)) return;

    Trial duration = course;
    sides_.add_axes(duration, bearer.kind, influences, bearer.preset[1] != no_id);
    for (const int side : {0, 1}) duration.requests[side].columns = {remaining[side]};
    duration.stat = "duration";
    duration.title = rules_.counts_turns ? "Duration in turns" : "Duration in seconds";
    trials_.push_back(std::move(duration));

    course.slow = true;
    course.moment = "once it has run out";
    for (const int side : {0, 1}) course.requests[side].setup.after = remaining[side];
    for (const Twins member : members_of(bearer.kind)) {
      const Id item = sides_[1].item_of(rules_.members[member[1]]);
      const auto assigns = [&](const Fact& fact) {
        return !fact.body.empty() && std::ranges::count(fact.mentions, item);
      };
      if (rules_.definition(bearer.kind[1], member[1]).stored() &&
          std::ranges::any_of(sides_[1].item(rules_.effects[effect[1]]).facts, assigns)) {
        add(course, bearer, member, influences);
      }
    }
  }

  Sides sides_;
  const Rules& rules_;  // The new ones.
  Trial blank_;
  std::vector<Specimen> bearers_;
  std::map<Twins, Pair> bare_;  // By kind and member.
  std::vector<Trial> trials_;
};

}  // namespace

std::vector<Trial> plan_trials(const Comparison& comparison, const Setup& setup) {
  return comparison.changes.empty() ? std::vector<Trial>() : TrialPlanner(comparison, setup).plan();
}

}  // namespace sw
