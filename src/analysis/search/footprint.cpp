#include "analysis/search/footprint.h"

#include <algorithm>
#include "analysis/character.h"

namespace sw::search {

namespace {

std::vector<const Goal*> goals_of(const Problem& problem) {
  std::vector<const Goal*> goals{&problem.objective};
  for (const Goal& requirement : problem.requirements) goals.push_back(&requirement);
  return goals;
}

// Whether a formula of the effect is sure to reach `least`. `choice` may be null.
bool surely_reaches(const Expr& formula, double least, const Effect& effect, const Choice* choice) {
  const auto operand = [&](size_t index, double floor) {
    return surely_reaches(formula[index], floor, effect, choice);
  };
  if (formula.node == Node::Constant) return formula.value >= least;
  if (formula.node == Node::Draw) return formula.draw < DrawKind::Chance && operand(0, 1);
  if (formula.node == Node::Operate && formula.op == Op::Add)
    return (operand(0, least) && operand(1, 0)) || (operand(0, 0) && operand(1, least));
  if (formula.node == Node::Operate && formula.op == Op::Multiply)
    return (operand(0, least) && operand(1, 1)) || (operand(0, 1) && operand(1, least));
  if (formula.node != Node::Field || formula[0].node != Node::This || !choice) return false;
  const Argument* given = choice->argument(formula.id);
  const Expr* otherwise = effect.binding(formula.id)->formula;
  return given ? given->value >= least : otherwise && otherwise->node == Node::Constant && otherwise->value >= least;
}

// An effect with no time, stacks or events left ends as soon as it has started.
bool may_start_spent(const Effect& effect, const Choice* choice) {
  constexpr double a_moment = 1e-6;
  const auto falls_short = [&](const Expr* formula, double least) {
    return formula && !surely_reaches(*formula, least, effect, choice);
  };
  const Argument* stacks = choice ? choice->argument(stacks_field) : nullptr;
  bool may = falls_short(effect.max_stacks, 1) || (stacks && stacks->value < 1);
  for (const Expr* duration : effect.lasts) may |= falls_short(duration, a_moment);
  for (const Phase& phase : effect.phases) may |= falls_short(phase.duration, a_moment);
  for (const EventLimit& limit : effect.lasts_events) may |= falls_short(limit.count, 1);
  return may;
}

// Whether an instance that WHO names is missing from the starting entity. It was still there while the choices landed.
bool has_lost(const Problem& problem, Value self, Id effect) {
  World& world = problem.session->world();
  const auto effect_of = [&](Value instance) { return world.state.instance(index_of(instance)).effect; };
  return std::ranges::count(instances_on(world, self), effect, effect_of) <
         std::ranges::count(problem.creation->formula->operands, effect, &Expr::id);
}

Activity activity_of_building(const Problem& problem, Value self) {
  World& world = problem.session->world();
  Activity activity(problem.rules());
  std::vector<Value> entities;
  (void)world.list_entities(entities);
  entities.push_back(world.world_entity());
  for (const Value entity : entities) {
    activity.add_kind(world.kind_of(entity));
    for (const Value instance : instances_on(world, entity))
      activity.add_effect(world.state.instance(index_of(instance)).effect);
  }

  const Deeds birth = deeds_of(problem.rules(), *problem.creation->formula);
  activity.add_deeds({.born_with = birth.born_with, .created = birth.created});
  for (const Id effect : birth.born_with) {
    const bool may_go = !problem.shares.empty() || has_lost(problem, self, effect);
    if (may_go && may_start_spent(problem.rules().effects[effect], nullptr)) activity.removable[effect] = true;
  }
  for (const Choice& choice : problem.choices) {
    activity.add_effect(choice.effect);
    if (may_start_spent(problem.rules().effects[choice.effect], &choice)) activity.removable[choice.effect] = true;
  }
  for (const Goal* goal : goals_of(problem)) {
    const Deeds deeds = deeds_of(problem.rules(), *goal->formula);
    activity.add_deeds({.born_with = deeds.born_with, .created = deeds.created});
  }
  activity.close();

  // One of WHO's own effects may be gone from the starting entity, and yet stay in another build.
  for (const Id effect : birth.born_with) activity.added[effect] = activity.added[effect] || activity.removable[effect];
  return activity;
}

Activity activity_of_scoring(const Problem& problem, Activity activity) {
  for (const Goal* goal : goals_of(problem)) activity.add_deeds(deeds_of(problem.rules(), *goal->formula));
  activity.close();
  return activity;
}

bool is_drawn(const Expr* formula) { return formula && (formula->does & does::draw); }

// Whether it may be refused, or keep another effect off.
bool can_block(const Pack& pack, Id effect) {
  const Effect& declared = pack.rules.effects[effect];
  return !declared.uses.empty() || !declared.requirements.empty() || !pack.program.effects[effect].conflicts.empty();
}

}  // namespace

Footprint::Footprint(const Problem& problem, Value self)
    : building(activity_of_building(problem, self)),
      scoring(activity_of_scoring(problem, building)),
      reads(problem.rules(), scoring),
      handler_matters(scoring.handlers.size()),
      problem_(problem),
      rules_(problem.rules()),
      has_handler_that_matters_(rules_.effects.size()) {
  for (const Goal* goal : goals_of(problem)) {
    const Deeds deeds = deeds_of(rules_, *goal->formula);
    acts |= deeds.acts;
    samples |= deeds.samples;
    reads.add(goal->formula);
  }
  for (const Choice& choice : problem.choices) reads.add(admission_of(rules_.effects[choice.effect]));
  find_handlers_that_matter();
  find_luck();

  replays |= acts || lucky || reads.pools;
  for (const Id effect : building.effects) replays |= building.removable[effect] && matters(effect);
}

bool Footprint::matters(Id effect) const { return lucky || has_handler_that_matters_[effect] || reads.feels(effect); }

bool Footprint::touches(const LiveHandler& live) const {
  const Deeds& deeds = live.deeds;
  if (deeds.refuses || deeds.cancels || deeds.destroys || !deeds.emitted.empty() || !deeds.created.empty()) return true;
  if (live.handler->trigger == Trigger::Event) return true;
  const auto any = [](const std::vector<Id>& ids, auto test) { return std::any_of(ids.begin(), ids.end(), test); };
  const auto weighty = [&](Id effect) { return matters(effect) || can_block(problem_.session->pack(), effect); };
  return any(deeds.members, [&](Id member) { return reads.stored.contains(member); }) ||
         any(deeds.fields, [&](Id field) { return reads.fields.contains(field); }) || any(deeds.applied, weighty) ||
         any(deeds.unsettled, [&](Id family) {
           return any(scoring.effects, [&](Id effect) {
             return (family == no_id || rules_.effects[effect].is_a(family)) && weighty(effect);
           });
         });
}

void Footprint::find_handlers_that_matter() {
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < scoring.handlers.size(); ++i) {
      const LiveHandler& live = scoring.handlers[i];
      if (handler_matters[i] || !touches(live)) continue;
      handler_matters[i] = grew = replays = true;
      reads.add(*live.handler);
      if (live.effect != no_id) {
        has_handler_that_matters_[live.effect] = true;
        reads.add_presence(live.effect);
      }
      if (i >= building.handlers.size()) continue;
      handled = true;
      lucky |= live.deeds.draws;
      late_refusals |= live.deeds.refuses || !live.deeds.applied.empty() || !live.deeds.born_with.empty();
    }
  }
}

void Footprint::find_luck() {
  const auto draws = [](const LiveHandler& live) { return live.deeds.draws; };
  for (const Goal* goal : goals_of(problem_)) {
    lucky |= lasting_deeds_of(rules_, *goal->formula).acts &&
             std::any_of(scoring.handlers.begin(), scoring.handlers.end(), draws);
  }
  for (const Choice& choice : problem_.choices) {
    const Effect& effect = rules_.effects[choice.effect];
    for (const Binding& binding : effect.bindings)
      lucky |= is_drawn(binding.formula) && reads.fields.contains(binding.field) && !choice.argument(binding.field);

    // How long an effect lasts can show only as time passes, or as `remaining`.
    if (!reads.time && !(acts && matters(choice.effect))) continue;
    lucky |= std::any_of(effect.lasts.begin(), effect.lasts.end(), is_drawn);
    for (const Phase& phase : effect.phases) lucky |= is_drawn(phase.duration);
    for (const EventLimit& limit : effect.lasts_events) lucky |= is_drawn(limit.count);
  }
}

}  // namespace sw::search
