#include "analysis/search/possible_instances.h"

#include <map>

namespace sw::search {
namespace {

bool replace_each_other(const Problem& problem, const std::vector<Id>& choices) {
  return std::ranges::all_of(choices, [&](Id a) {
    return std::ranges::all_of(choices, [&](Id b) {
      return a == b || replaces(problem.rules(), problem.choices[a].effect, problem.choices[b].effect);
    });
  });
}

// Worn gear is often among the choices too, and then need not be left uncertain.
void find_spares(const Problem& problem, const Activity& building, std::vector<PossibleInstance>& instances) {
  for (PossibleInstance& worn : instances) {
    const Effect& effect = problem.rules().effects[worn.effect];
    if (worn.replaced_by.empty() || !worn.merges || building.added[worn.effect] || building.removable[worn.effect] ||
        !effect.parameters.empty() || !effect.phases.empty() || effect.has(ClauseKind::StacksUpTo) ||
        effect.again == Again::Handler)
      continue;
    const auto has_arguments = [&](const Choice& of) { return of.effect == worn.effect && !of.arguments.empty(); };
    if (std::ranges::any_of(problem.choices, has_arguments)) continue;
    for (PossibleInstance& other : instances) {
      if (other.effect != worn.effect) continue;
      other.merges = other.uncertain = false;
      other.is_spare = other.choice != no_id;
      for (const Id choice : other.is_spare ? worn.replaced_by : std::vector<Id>()) {
        if (!replaces(problem.rules(), worn.effect, problem.choices[choice].effect))
          other.lands_after.push_back(choice);
      }
    }
  }
}

}  // namespace

std::vector<PossibleInstance> possible_instances(const Problem& problem, const Relevance& relevance, Value entity,
                                                 bool being_built) {
  const Rules& rules = problem.rules();
  World& world = problem.session->world();
  std::vector<PossibleInstance> instances;
  std::vector<Id> instance_of(being_built ? problem.choices.size() : 0);
  for (Id id = 0; id < instance_of.size(); ++id) {
    const Choice& choice = problem.choices[id];
    const Again again = rules.effects[choice.effect].again;
    const bool fleeting = relevance.building.removable[choice.effect];
    if (choice.twin != no_id && again != Again::Separate && again != Again::Handler && !fleeting) {
      instance_of[id] = instance_of[choice.twin];
      instances[instance_of[id]].repeats.push_back(id);
    } else {
      instance_of[id] = static_cast<Id>(instances.size());
      instances.push_back({.effect = choice.effect, .bearer = entity, .choice = id});
    }
  }
  const size_t chosen = instances.size();
  for (const Value existing : all_instances_on(world, entity)) {
    const Id effect = world.state.instance(index_of(existing)).effect;
    instances.push_back({.effect = effect, .bearer = entity, .existing = existing});
    for (Id id = 0; id < instance_of.size(); ++id) {
      if (replaces(rules, problem.choices[id].effect, effect)) instances.back().replaced_by.push_back(id);
    }
    instances.back().replaced_once = replace_each_other(problem, instances.back().replaced_by);
  }

  std::map<Id, size_t> of_choices;
  std::map<Id, size_t> of_all;
  for (size_t i = 0; i < instances.size(); ++i) {
    ++of_all[instances[i].effect];
    of_choices[instances[i].effect] += i < chosen;
  }
  for (PossibleInstance& instance : instances) {
    const Id effect = instance.effect;
    const bool meets = relevance.building.added[effect] || (of_choices[effect] > 0 && of_all[effect] > 1);
    instance.merges = meets && rules.effects[effect].again != Again::Separate;
    instance.uncertain = instance.merges || relevance.building.removable[effect] || relevance.building.added[effect];
  }
  find_spares(problem, relevance.building, instances);
  return instances;
}

}  // namespace sw::search
