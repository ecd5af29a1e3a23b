// Effects and their handlers. Members read effects and effects read members, so headings are planned first.
#include "generate/maker.h"

namespace oracle {
namespace {

// Each effect may declare one parameter that statements change, and one that a child binds.
constexpr Range changeable{0, 5};

bool is_bindable(const Parameter* parameter) { return parameter->name.starts_with("bound"); }

}  // namespace

void Maker::plan_effect() {
  const int index = size_of(pack_.effects);
  Effect made{.is_abstract = index < 3 && dice_.one_in(2)};
  int level = first_modifiable + dice_.among({0, 1, 1, 3, 5, 7});
  if (index > 0 && !dice_.one_in(3)) {
    const int parent = dice_.below(index);
    const Effect& first = pack_.effects[parent];
    made.parents = {parent};
    made.lineage = first.lineage;
    made.bearer = dice_.one_in(4) ? sub_kind(first.bearer) : first.bearer;
    level = levels_[parent];
    const std::vector<int> mixins = those(index, [&](int other) {
      const Effect& of = pack_.effects[other];
      return of.is_abstract && of.parents.empty() && !pack_.in_family(parent, other) && levels_[other] == level &&
             pack_.is_a(made.bearer, of.bearer) && !of.source;
    });
    if (!mixins.empty()) {
      made.parents.push_back(dice_.among(mixins));
      made.lineage.push_back(made.parents.back());
    }
    for (const Parameter* inherited : pack_.parameters_of(parent)) {
      if (is_bindable(inherited) && dice_.one_in(2) && made.live.empty()) {
        made.live.push_back({inherited->name, {}, true});
      } else if (dice_.one_in(6)) {
        made.parameters.emplace_back(*inherited).is_inherited = true;
      }
    }
    for (const LiveFormula& inherited : first.live) {
      if (!inherited.binds && dice_.one_in(2)) made.live.push_back({inherited.name});
    }
  } else {
    if (dice_.one_in(2)) made.bearer = some_kind();
    if (dice_.one_in(3)) made.source = some_kind();
  }
  made.lineage.push_back(index);
  if (made.parents.empty() || dice_.one_in(3)) made.parameters.push_back({fresh("level"), {}, {}, changeable});
  if (dice_.one_in(3)) made.parameters.push_back({fresh("bound")});
  if (dice_.one_in(6)) made.parameters.push_back({fresh("sort"), {dice_.among({Type::Element, Type::Set})}});
  if (dice_.one_in(4)) made.live.push_back({fresh("live")});
  // Until the members are there to be read, each default is a constant.
  for (Parameter& parameter : made.parameters) parameter.preset = constant(dice_, parameter.type, parameter.range);
  pack_.effects.push_back(made);
  levels_.push_back(level);
}

void Maker::fill_effect(int index) {
  Effect& made = pack_.effects[index];
  const Scope on_landing{
      .members = before_pools_, .kind = made.bearer, .effect = index, .reads_parameters = false, .draws = true};
  for (Parameter& parameter : made.parameters) {
    if (dice_.one_in(4)) parameter.preset = stored_value(parameter.type, parameter.range, on_landing);
  }
  Scope live{.members = levels_[index], .kind = made.bearer, .effect = index, .reads_parameters = false};
  for (const Parameter* parameter : pack_.parameters_of(index)) {
    if (!is_bindable(parameter)) live.variables.push_back({parameter->name, parameter->type});
  }
  for (LiveFormula& each : made.live) each.formula = number(live, 1);

  // Which of two parents' clauses a child takes is not said, so a second parent has none.
  const bool is_mixin = std::ranges::any_of(
      pack_.effects, [&](const Effect& child) { return child.parents.size() > 1 && child.parents[1] == index; });
  if (!is_mixin) {
    add_clauses(index);
    add_lifetime(index);
    if (dice_.one_in(4)) add_pace(index);
  }
  const Scope bearer{.members = levels_[index], .kind = made.bearer, .effect = index};
  for (int n = dice_.between(1, 4); n > 0; --n) add_modifier(made, bearer);
  if (dice_.one_in(aura_odds_)) add_aura(made, bearer);
  for (int n = dice_.between(0, 3); n > 0; --n) {
    const Trigger trigger = dice_.among({Trigger::Start, Trigger::Expire, Trigger::End, Trigger::Every, Trigger::Event,
                                         Trigger::Event, Trigger::Applying, Trigger::Whenever, Trigger::Change});
    Handler added = handler(trigger, made.bearer, index);
    added.always = trigger > Trigger::End && dice_.one_in(5);
    if (made.phases && trigger != Trigger::Expire && dice_.one_in(2)) added.phase = dice_.below(made.phases->size());
    made.handlers.push_back(added);
  }
}

void Maker::add_clauses(int index) {
  Effect& made = pack_.effects[index];
  const Scope on_landing{.members = before_pools_, .kind = made.bearer, .effect = index};
  const Scope activity = lenient({.members = levels_[index], .kind = made.bearer, .effect = index});
  if (dice_.one_in(6))
    made.uses = dice_.one_in(2) ? whole_number(1) : bounded({.kind = made.bearer, .effect = index}, 0, 2);
  if (made.uses && dice_.one_in(6))
    made.uses = {Op::Subtract, {{Op::Stacks, {{Op::This}}}, whole_number(dice_.between(1, 2))}};
  if (dice_.one_in(8)) made.requirement = condition(lenient(on_landing), 1);
  if (dice_.one_in(8)) made.excludes = dice_.below(pack_.effects.size());
  if (!pack_.clause(index, &Effect::only_strongest) && dice_.one_in(6))
    made.only_strongest = dice_.one_in(4) ? Formula{} : number(activity, 0);

  if (dice_.one_in(4)) made.active_when = condition(activity, 1);
  if (dice_.one_in(3))
    made.most_stacks = dice_.one_in(3) ? bounded(on_landing, 1, 4) : whole_number(dice_.between(2, 4));
  made.per_source = dice_.one_in(6);
  if (dice_.one_in(6)) made.replaces = {dice_.among(made.lineage), dice_.below(pack_.effects.size())};
  if (dice_.one_in(5)) made.scaled_by = {Op::Divide, {bounded(activity, 0, 6), whole_number(2)}};
}

void Maker::add_lifetime(int index) {
  Effect& made = pack_.effects[index];
  const Scope on_landing{.members = before_pools_, .kind = made.bearer, .effect = index, .draws = true};
  if (dice_.one_in(2)) made.lasts = duration(on_landing);
  if (dice_.one_in(5))
    made.lasts_events = {whole_number(dice_.between(1, 3)), dice_.below(pack_.events.size()), dice_.one_in(3)};
  if (dice_.one_in(6)) {
    const Scope watched{.members = safe_members_, .kind = made.bearer, .effect = index, .through_none = true};
    made.lasts_while = dice_.one_in(2) ? Formula{Op::Exists, {{Op::Source}}} : condition(watched, 0);
  }
  if (!pack_.clause(index, &Effect::phases) && dice_.one_in(5)) {
    made.phases = {duration(on_landing), duration(on_landing)};
    if (dice_.one_in(2)) made.phases->push_back(dice_.one_in(2) ? Formula{} : whole_number(0));
  }
  const bool has_on_again = std::ranges::count(pack_.handlers_of_effect(index), Trigger::Again, &Handler::trigger) > 0;
  if (has_on_again || dice_.one_in(3)) return;
  if (!pack_.clause(index, &Effect::again) && dice_.one_in(5)) {
    made.handlers.push_back(handler(Trigger::Again, made.bearer, index));
    return;
  }
  made.again = {
      dice_.among({Again::Refresh, Again::Restart, Again::Extend, Again::Ignore, Again::Separate, Again::Separate})};
  if (made.again->how == Again::Separate && dice_.one_in(2))
    made.again->up_to = bounded({.members = before_pools_, .kind = made.bearer, .effect = index}, 1, 3);
  if (made.again->how != Again::Extend) return;
  if (!made.lasts) made.lasts = duration(on_landing);
  if (dice_.one_in(2)) made.again->up_to = whole_number(dice_.between(2, 8));
}

// The rates keep every time a whole number of ticks, at least for a good while.
void Maker::add_pace(int index) {
  Effect& made = pack_.effects[index];
  const Scope watched{.members = safe_members_, .kind = made.bearer, .effect = index, .through_none = true};
  made.paces.emplace();
  for (int n = dice_.one_in(4) ? 2 : 1; n > 0; --n) {
    const Formula rate{Op::Multiply, {bounded(watched, 0, 2), hundredths(dice_.among({50, 100, 125}))}};
    made.paces->push_back({rate, dice_.one_in(2) ? condition(watched, 0) : Formula{}});
  }
}

Formula Maker::duration(const Scope& scope) {
  if (scope.draws && dice_.one_in(6)) return {Op::DiceLiteral, {whole_number(1), whole_number(4)}};
  return {Op::Divide, {bounded(scope, 1, 8), whole_number(dice_.among({1, 2, 2, 3}))}};
}

Handler Maker::handler(Trigger trigger, int kind, std::optional<int> effect) {
  Handler made{trigger};
  const Scope watched{.members = safe_members_, .kind = kind, .effect = effect};
  Scope scope{.members = size_of(pack_.members),
              .kind = kind,
              .effect = effect,
              .draws = true,
              .in_statement = true,
              .effects = effect.value_or(size_of(pack_.effects)),
              .events = size_of(pack_.events),
              .actions = dice_.one_in(4) ? 1 : 0};
  switch (trigger) {
    case Trigger::Start:
    case Trigger::Expire:
    case Trigger::End: break;
    case Trigger::Every: made.formula = duration(watched); break;
    case Trigger::Event:
      made.subject = dice_.below(pack_.events.size());
      made.priority = dice_.among({0, 0, 1, -1});
      scope.add(pack_.events[made.subject].parameters, true);
      scope.events = made.subject;
      scope.may_cancel = true;
      break;
    case Trigger::Applying:
      made.subject = dice_.below(pack_.effects.size());
      scope.variables.push_back({"coming", {Type::Instance, made.subject}});
      scope.effects = std::min(scope.effects, made.subject);
      scope.may_cancel = true;
      break;
    case Trigger::Again: scope.variables.push_back({"new", {Type::Instance, *effect}}); break;
    case Trigger::Whenever: made.formula = condition(lenient(watched), 1); break;
    case Trigger::Change:
      made.formula = number(watched, 0);
      scope.variables = {{"old"}, {"new"}};
      break;
  }
  made.body = block(scope, 1, 2);
  // The trace shows that it ran, and often something of what it saw.
  Formula mark = whole_number(++names_);
  scope.draws = false;
  if (dice_.one_in(2)) mark = {Op::Add, {mark, {Op::Mod, {{Op::Floor, {leaf({}, scope)}}, whole_number(31)}}}};
  made.body.insert(made.body.begin(), {Act::Trace, {mark}});
  return made;
}

}  // namespace oracle
