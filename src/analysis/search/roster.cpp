#include "analysis/search/roster.h"

#include <map>
#include "analysis/character.h"

namespace sw::search {

std::vector<Resident> roster(const Problem& problem, const Footprint& footprint, Value entity, bool being_built) {
  const Rules& rules = problem.rules();
  World& world = problem.session->world();
  std::vector<Resident> residents;
  std::vector<Id> resident_of(being_built ? problem.choices.size() : 0);
  for (Id id = 0; id < resident_of.size(); ++id) {
    const Choice& choice = problem.choices[id];
    const Again again = rules.effects[choice.effect].again;
    const bool fleeting = footprint.building.removable[choice.effect];
    if (choice.twin != no_id && again != Again::Separate && again != Again::Handler && !fleeting) {
      resident_of[id] = resident_of[choice.twin];
      residents[resident_of[id]].repeats.push_back(id);
    } else {
      resident_of[id] = static_cast<Id>(residents.size());
      residents.push_back({.effect = choice.effect, .bearer = entity, .choice = id});
    }
  }
  const size_t chosen = residents.size();
  for (const Value instance : instances_on(world, entity))
    residents.push_back(
        {.effect = world.state.instance(index_of(instance)).effect, .bearer = entity, .instance = instance});

  std::map<Id, size_t> of_choices;
  std::map<Id, size_t> of_all;
  for (size_t i = 0; i < residents.size(); ++i) {
    ++of_all[residents[i].effect];
    of_choices[residents[i].effect] += i < chosen;
  }
  for (Resident& resident : residents) {
    const Id effect = resident.effect;
    const bool meets = footprint.building.added[effect] || (of_choices[effect] > 0 && of_all[effect] > 1);
    resident.merges = meets && rules.effects[effect].again != Again::Separate;
    resident.doubtful = resident.merges || footprint.building.removable[effect] || footprint.building.added[effect];
  }
  return residents;
}

}  // namespace sw::search
