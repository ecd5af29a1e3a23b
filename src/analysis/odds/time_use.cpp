#include "analysis/odds/time_use.h"

#include <set>

#include "analysis/odds/code_flow.h"
#include "analysis/reach.h"

namespace sw {
namespace {

Population population_of(const Machine& machine) {
  const State& state = machine.state;
  Population population(*state.rules);
  std::set<Id> effects;
  const auto add_instance = [&](const Instance& instance) {
    if (!state.is_custom(instance)) effects.insert(instance.effect);
  };
  const auto is_there = [](Life life) { return life != Life::Free && life != Life::Dead; };
  for (const Entity& entity : state.storage.entities) {
    if (is_there(entity.life)) population.kinds[entity.kind] = true;
  }
  for (const Instance& instance : state.storage.instances) {
    if (is_there(instance.life)) add_instance(instance);
  }
  // A handler runs on after its own entity or instance has died.
  for (const Frame& frame : machine.thread.frames) {
    if (frame.self != no_id) population.kinds[state.entity(frame.self).kind] = true;
    if (frame.instance != no_id) add_instance(state.instance(frame.instance));
  }
  population.effects.assign(effects.begin(), effects.end());
  return population;
}

}  // namespace

TimeUse::TimeUse(const Machine& start) {
  std::vector<const Expr*> formulas;
  for (const Frame& frame : start.thread.frames) {
    walk_code(*frame.chunk, frame.next, [&](const Instruction& instruction) {
      formulas.push_back(frame.chunk->formula_of(instruction));
      return true;
    });
  }
  for_each_reachable(*start.state.rules, formulas, population_of(start), [&](const Access& access) {
    now |= access.kind == Access::Now;
    elapsed |= access.kind == Access::Elapsed;
  });
}

}  // namespace sw
