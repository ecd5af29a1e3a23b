#include "analysis/entity_names.h"

#include "base/text.h"

namespace sw {

EntityNames::EntityNames(Session& session) : state_(session.world().state) {
  World& world = session.world();
  std::vector<Value> entities;
  if (world.list_entities(entities) != Status::Ok) entities.clear();
  entities.push_back(world.world_entity());
  for (const SavedWorld::Entity& saved : session.saved().entities) names_[bits_of(saved.value)] = saved.name;
  for (size_t i = 0; i < session.values().size(); ++i) {
    if (session.variables()[i].type.tag == Type::Entity && world.exists(session.values()[i]))
      names_.try_emplace(bits_of(session.values()[i]), session.variables()[i].name);
  }
  std::erase_if(entities, [&](Value entity) { return names_.contains(bits_of(entity)); });
  const std::vector<Kind>& kinds = session.rules().kinds;
  std::vector<size_t> total(kinds.size());
  std::vector<size_t> seen(kinds.size());
  for (const Value entity : entities) ++total[world.kind_of(entity)];
  for (const Value entity : entities) {
    const Id kind = world.kind_of(entity);
    names_[bits_of(entity)] = total[kind] == 1 ? kinds[kind].name : join(kinds[kind].name, " ", ++seen[kind]);
  }
}

std::string EntityNames::of(Value entity) const {
  const auto found = names_.find(bits_of(entity));
  return found == names_.end() ? "none" : found->second;
}

std::string EntityNames::giver_of(Value instance) const {
  const Id index = state_.find_instance(instance);
  return index != no_id && state_.instance(index).given ? of(state_.instance(index).source) : "";
}

std::string borne_by(const ModifierLine& modifier, std::string_view label, std::string_view bearer) {
  if (modifier.effect != no_id) return join(label, " on ", bearer);
  return bearer == modifier.name ? std::string(label) : join(label, " (", bearer, ")");
}

}  // namespace sw
