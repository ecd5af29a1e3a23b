#include "analysis/search/possible_instances.h"

#include <map>

namespace sw::search {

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
  return instances;
}

}  // namespace sw::search
