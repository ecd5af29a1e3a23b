#include "analysis/search/relevance.h"

#include <algorithm>

#include "analysis/search/coverage.h"

namespace sw::search {

namespace {

std::vector<const Goal*> goals_of(const Problem& problem) {
  std::vector<const Goal*> goals{&problem.objective};
  for (const Goal& requirement : problem.requirements) goals.push_back(&requirement);
  return goals;
}

// Whether an effect that WHO names may have ended, or passed a phase, in making the starting entity. If so, it was
// still as it began while the choices landed.
bool may_have_moved_on(const Problem& problem, Value self, Id effect) {
  // Its ending may have brought it back.
  const auto on_ending = [](const Handler* of) {
    return of->trigger == Trigger::End || of->trigger == Trigger::Expire;
  };
  if (std::ranges::any_of(problem.rules().effects[effect].handlers, on_ending)) return true;
  World& world = problem.session->world();
  const auto is_as_it_began = [&](Value reference) {
    const Instance& instance = world.state.instance(index_of(reference));
    return instance.effect == effect && instance.phase == 0;
  };
  return std::ranges::count_if(all_instances_on(world, self), is_as_it_began) <
         std::ranges::count(problem.creation->formula->operands, effect, &Expr::id);
}

Activity activity_of_building(const Problem& problem, Value self) {
  World& world = problem.session->world();
  Activity activity(problem.rules());
  if (problem.wait) activity.add_time();
  for (const Value entity : all_entities(world)) {
    activity.add_kind(world.kind_of(entity));
    for (const Value instance : all_instances_on(world, entity))
      activity.add_effect(world.state.instance(index_of(instance)).effect);
  }
  for (const Expr* apply : problem.creation->formula->operands) activity.worn[apply->id] = true;

  const Summary birth = reach_of(problem.rules(), *problem.creation->formula);
  activity.add_births(birth);
  for (const Access& apply : birth.all(Access::Apply)) {
    Application application = application_of(apply);
    application.seen_to_last = problem.shares.empty() && !may_have_moved_on(problem, self, apply.id);
    activity.add_application(std::move(application));
  }
  for (const Choice& choice : problem.choices) {
    activity.add_effect(choice.effect);
    activity.chosen[choice.effect] = true;
    activity.add_application({.effect = choice.effect, .least = choice.arguments});
  }
  for (const Goal* goal : goals_of(problem)) {
    const Summary reach = reach_of(problem.rules(), *goal->formula);
    activity.add_births(reach);
    activity.creates |= reach.has(Access::Create);
    for (const Access& apply : reach.all(Access::Apply)) {
      if (!has_bearer(apply)) activity.add_application(application_of(apply));
    }
  }
  activity.close();

  // One of WHO's own effects may be gone from the starting entity, and yet stay in another build.
  for (const Access& apply : birth.all(Access::Apply)) {
    if (activity.removable[apply.id]) activity.added[apply.id] = true;
  }
  return activity;
}

Activity activity_of_scoring(const Problem& problem, Activity activity) {
  for (const Goal* goal : goals_of(problem)) activity.add(reach_of(problem.rules(), *goal->formula));
  activity.close();
  return activity;
}

// Whether it may be refused, keep another effect off, or end one.
bool can_block(const Rules& rules, Id effect) {
  const Effect& declared = rules.effects[effect];
  return declared.has(ClauseKind::Uses) || declared.has(ClauseKind::Requires) || declared.has(ClauseKind::Excludes) ||
         declared.has(ClauseKind::Replaces) || instance_limit(declared) ||
         std::ranges::any_of(declared.families, [&](Id family) { return !rules.effects[family].excluded_by.empty(); });
}

}  // namespace

std::vector<Value> all_instances_on(World& world, Value entity) {
  const State& state = world.state;
  std::vector<Value> instances;
  for (const Entry& entry : state.family_entries(state.entity(index_of(entity)), no_id)) {
    if (state.is_own_entry(entry)) instances.push_back(state.instance_reference(entry.instance));
  }
  std::ranges::sort(instances, {}, [&](Value instance) { return state.instance(index_of(instance)).age; });
  return instances;
}

std::vector<Value> all_entities(World& world) {
  std::vector<Value> entities;
  (void)world.list_entities(entities);
  entities.insert(entities.begin(), world.world_entity());
  return entities;
}

Relevance::Relevance(const Problem& problem, Value self)
    : building(activity_of_building(problem, self)),
      scoring(activity_of_scoring(problem, building)),
      reads(problem.rules(), scoring),
      handler_matters(scoring.handlers.size()),
      problem_(problem),
      rules_(problem.rules()),
      has_handler_that_matters_(rules_.effects.size()),
      displaced_(rules_.effects.size()) {
  find_displaced();
  acts = problem.wait != nullptr;
  for (const Goal* goal : goals_of(problem)) {
    const Summary reach = reach_of(rules_, *goal->formula);
    acts |= sw::acts(reach);
    samples |= std::ranges::count(reach.all(Access::Explore), Id{1}, &Access::detail) > 0;
    reads.add(goal->formula);
  }
  for (const Choice& choice : problem.choices) reads.add(admission_of(rules_.effects[choice.effect]));
  find_handlers_that_matter();
  modelled = is_modelled(rules_, scoring, reads);
  if (!modelled) read_everything();
  find_draws();
  seeded = choices_draw || is_born_of_chance();

  replays |= acts || choices_draw || reads.pools;
  for (const Id effect : building.effects) {
    // A pace is read in settling, and may fault there.
    replays |= (building.removable[effect] && matters(effect)) || rules_.effects[effect].has(ClauseKind::Pace);
  }
}

void Relevance::find_displaced() {
  for (const Id effect : building.effects) {
    if (!building.chosen[effect]) continue;
    if (instance_limit(rules_.effects[effect]) && building.removable[effect]) displaced_[effect].push_back(effect);
    if (!rules_.effects[effect].has(ClauseKind::Replaces)) continue;
    for (const Id other : building.effects) {
      if ((building.worn[other] || building.added[other]) && replaces(rules_, effect, other))
        displaced_[effect].push_back(other);
    }
  }
}

bool Relevance::is_fixed(Id link) const {
  const Member& member = rules_.members[link];
  if (building.destroys) return false;
  if (member.edge != no_id) return !building.added[member.edge] && !building.removable[member.edge];
  return member.reverses == no_id ? !building.written_members[link] : !building.creates && is_fixed(member.reverses);
}

bool Relevance::matters(Id effect) const {
  return choices_draw || has_handler_that_matters_[effect] || reads.feels(effect) || !displaced_[effect].empty();
}

// Whether what a handler does can alter a build's score, or whether it is refused.
bool Relevance::touches(const LiveHandler& live) const {
  const auto weighty = [&](Id effect) { return matters(effect) || can_block(rules_, effect); };
  const auto shows = [&](const Access& access) {
    switch (access.kind) {
      case Access::Assign: return reads.stored.contains(access.id);
      case Access::AssignField: return reads.fields.contains(access.detail);
      case Access::Apply: return weighty(access.id);
      case Access::Adjust:
      case Access::Remove:
        return std::ranges::any_of(
            scoring.effects, [&](Id effect) { return rules_.effects[effect].is_a(access.id) && weighty(effect); });
      case Access::Emit:
      case Access::Create:
      case Access::Destroy:
      case Access::Refuse:
      case Access::Cancel:
        break;
      SW_NAMING_ACCESSES:
      SW_READING_ACCESSES:
      case Access::Draw:
      case Access::Call:
      case Access::Wait:
      case Access::Explore: return false;
    }
    return true;
  };
  return live.handler->trigger == Trigger::Event || std::ranges::any_of(live.reach.accesses, shows);
}

void Relevance::find_handlers_that_matter() {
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
      choices_draw |= live.reach.has(Access::Draw);
      late_refusals |= live.reach.has(Access::Refuse) || live.reach.has(Access::Apply);
    }
  }
}

// Without a model, any draw in making a build may show.
void Relevance::read_everything() {
  for (Id member = 0; member < rules_.members.size(); ++member) reads.add_member(member, no_id);
  for (Id field = 0; field < rules_.fields.size(); ++field) reads.fields.insert(field);
  for (const Id effect : scoring.effects) reads.families.insert(effect);
  find_handlers_that_matter();
}

// How long an effect lasts can show only as time passes, as `remaining`, or by being no time at all.
bool Relevance::draws_lifetime_that_shows(Id effect) const {
  return has_drawn_lifetime(rules_.effects[effect]) &&
         (reads.remaining || ((acts || scoring.fleeting[effect]) && matters(effect)));
}

// The first period is drawn as its owner starts, long before the handler runs.
bool Relevance::draws_period_that_shows(const std::vector<const Handler*>& handlers) const {
  for (size_t i = 0; i < scoring.handlers.size(); ++i) {
    const Handler* handler = scoring.handlers[i].handler;
    if (handler_matters[i] && is_drawn(handler->formula) && std::ranges::count(handlers, handler) > 0) return true;
  }
  return false;
}

bool Relevance::draws_time_that_shows(const Summary& reach) const {
  const auto of_effect = [&](const Access& apply) {
    return draws_lifetime_that_shows(apply.id) || draws_period_that_shows(rules_.effects[apply.id].handlers);
  };
  const auto of_kind = [&](const Access& create) { return draws_period_that_shows(rules_.kinds[create.id].handlers); };
  return std::ranges::any_of(reach.all(Access::Apply), of_effect) ||
         std::ranges::any_of(reach.all(Access::Create), of_kind);
}

void Relevance::find_draws() {
  const auto draws = [&](const LiveHandler& live) {
    return live.reach.has(Access::Draw) || draws_time_that_shows(live.reach);
  };
  for (const Goal* goal : goals_of(problem_)) {
    const Summary lasting = lasting_reach_of(rules_, *goal->formula);
    choices_draw |=
        draws_time_that_shows(lasting) || (sw::acts(lasting) && std::ranges::any_of(scoring.handlers, draws));
  }
  for (const LiveHandler& live : building.handlers) choices_draw |= draws_time_that_shows(live.reach);
  for (const Choice& choice : problem_.choices) {
    const Effect& effect = rules_.effects[choice.effect];
    for (const Binding& binding : effect.bindings)
      choices_draw |=
          is_drawn(binding.formula) && reads.fields.contains(binding.field) && !choice.argument(binding.field);
    choices_draw |= draws_lifetime_that_shows(choice.effect) || draws_period_that_shows(effect.handlers);
  }

  // WHO and its own effects start only once the choices have landed, and made their draws.
  const Expr& creation = *problem_.creation->formula;
  choices_draw |= draws_period_that_shows(rules_.kinds[creation.id].handlers);
  for (const Expr* apply : creation.operands)
    choices_draw |= draws_period_that_shows(rules_.effects[apply->id].handlers);
}

// These draws come before any choice lands, so no choice can alter them.
bool Relevance::is_born_of_chance() const {
  const Expr& creation = *problem_.creation->formula;
  const auto draws = [&](const Expr* formula) { return formula && reach_of(rules_, *formula).has(Access::Draw); };
  bool shows = draws_time_that_shows(reach_of(rules_, creation));
  for (const Assignment& input : creation.arguments)
    shows |= reads.stored.contains(rules_.whole_member(input.id)) && draws(input.value);
  for (const Expr* apply : creation.operands) {
    for (const Binding& binding : rules_.effects[apply->id].bindings) {
      const auto given = std::ranges::find(apply->arguments, binding.field, &Assignment::id);
      const Expr* formula = given == apply->arguments.end() ? binding.formula : given->value;
      shows |= reads.fields.contains(binding.field) && draws(formula);
    }
  }
  return shows;
}

}  // namespace sw::search
