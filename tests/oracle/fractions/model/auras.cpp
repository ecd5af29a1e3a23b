// What settling does for `gives`.
#include "model/model.h"

namespace oracle {

bool Model::is_on_path(const Gift& gift) {
  if (!exists(gift.giver)) return false;
  Place place = place_of(gift.giver);
  return std::ranges::count(along(gift.aura->path, place), gift.target) > 0;
}

// They are numbered by the target's age, and then by the giver's.
void Model::note_arrivals() {
  std::vector<Gift> arrivals;
  for (const int giver : owners()) {
    Place place = place_of(giver);
    for (const Body* body : bodies_of(giver)) {
      for (const Aura& aura : body->auras) {
        for (const int target : along(aura.path, place)) arrivals.push_back({giver, &aura, target});
      }
    }
  }
  std::ranges::stable_sort(arrivals, {}, &Gift::target);
  for (const Gift& arrival : arrivals) {
    const auto is_same = [&](const auto& entry) {
      const Gift& known = entry.second;
      return known.giver == arrival.giver && known.aura == arrival.aura && known.target == arrival.target;
    };
    if (std::ranges::none_of(gifts, is_same)) gifts[++last_id_] = arrival;
  }
}

void Model::take_back(Gift& gift) {
  gift.arguments.reset();
  if (!exists(gift.instance)) return;
  ran(Situation::AuraLeft);
  end(gift.instance);
}

// Does one thing that is due, and gives whether there was any.
bool Model::tend(Gift& gift) {
  Place place = place_of(gift.giver);
  place.variables["target"] = gift.target;
  const Aura& aura = *gift.aura;
  if ((place.instance != none && !is_active(gift.giver)) ||
      (aura.where && !holds_unless_through_none(aura.where, place))) {
    if (!gift.arguments) return false;
    take_back(gift);
    return true;
  }
  const Values current = arguments({.arguments = aura.arguments}, place);
  if (!gift.arguments) {
    ran(place.instance == none ? Feature::KindGives : Feature::Gives);
    gift.arguments = current;
    const Applied applied = apply(aura.effect, gift.target, place.self, current, Manner::Given);
    if (applied.refused) ran(Situation::AuraRefused);
    gift.instance = applied.instance;
    return true;
  }
  if (!exists(gift.instance)) {
    ran(Situation::AuraWithheld);
    return false;
  }
  for (const Formula& argument : aura.arguments) {
    Exact& last = gift.arguments->at(argument.name);
    if (compare(last, current.at(argument.name)) == 0) continue;
    ran(Situation::AuraArgumentMoved);
    last = current.at(argument.name);
    set_field(gift.instance, argument.name, last);
    return true;
  }
  return false;
}

bool Model::tend_an_aura() {
  note_arrivals();
  return std::ranges::any_of(gifts, [&](auto& entry) { return tend(entry.second); });
}

}  // namespace oracle
