#include "analysis/odds/far_watchers.h"

#include <algorithm>
#include <map>

namespace sw::markov {

FarWatchers::FarWatchers(const State& state, std::span<const Owner> things) {
  const Rules& rules = *state.rules;
  std::vector<bool> effects(rules.effects.size());
  for (const Owner thing : things) {
    if (!thing.is_instance || state.is_custom(state.instance(thing.index))) continue;
    for (const Id family : rules.effects[state.instance(thing.index).effect].families) effects[family] = true;
  }
  std::map<Id, bool> known{{no_id, false}};
  const auto reads_others = [&](Topic topic, Id entity, Id id) {
    const Id root = rules.graph.find(topic, state.entity(entity).kind, id);
    const auto [found, added] = known.try_emplace(root);
    if (added) found->second = follow(rules.graph, root, effects);
    return found->second;
  };
  for (const Owner thing : things) {
    uint16_t touched = 0;
    if (thing.is_instance) {
      const Instance& instance = state.instance(thing.index);
      if (state.layout(instance).watches && reads_others(Topic::EffectWatch, instance.bearer, instance.effect))
        touched = concerns::all;
    } else {
      const size_t handlers = state.layout(state.entity(thing.index)).handlers.size();
      for (uint32_t concern = 0; concern < concerns::count && concern <= handlers; ++concern) {
        if (reads_others(Topic::KindWatch, thing.index, concern)) touched |= concerns::bit(concern);
      }
    }
    if (touched != 0) watchers_.emplace_back(thing, touched);
  }
}

// Gives whether any read from here on, by a kind or by one of these effects, is of another entity.
bool FarWatchers::follow(const Graph& graph, Id root, const std::vector<bool>& effects) {
  bool leaves = false;
  std::set<Id> at_home{root};
  std::vector<std::pair<Id, bool>> waiting{{root, false}};
  while (!waiting.empty()) {
    const auto [vertex, was_abroad] = waiting.back();
    waiting.pop_back();
    for (const Graph::Edge& edge : graph.vertices[vertex].reads) {
      if (edge.effect != no_id && !effects[edge.effect]) continue;
      const bool abroad = was_abroad || edge.reach == Reach::Remote;
      leaves |= abroad;
      if ((abroad ? read_ : at_home).insert(edge.to).second) waiting.emplace_back(edge.to, abroad);
    }
  }
  return leaves;
}

bool FarWatchers::feel(const State& state, const Entity& entity, Id row) const {
  const Id member = state.layout(entity).rows[row].member;
  return !read_.empty() && member != no_id &&
         read_.contains(state.rules->graph.find(Topic::Origin, entity.kind, state.rules->whole_member(member)));
}

bool FarWatchers::feel(const State& state, const Instance& instance) const {
  if (read_.empty() || state.is_custom(instance)) return false;
  const Effect& effect = state.rules->effects[instance.effect];
  const auto is_read = [&](Topic topic, Id id) {
    return read_.contains(state.rules->graph.find(topic, state.entity(instance.bearer).kind, id));
  };
  return !effect.far_modifiers.empty() ||
         std::ranges::any_of(effect.families, [&](Id family) { return is_read(Topic::Family, family); }) ||
         std::ranges::any_of(effect.modifiers, [&](const Modifier* of) { return is_read(Topic::Origin, of->member); });
}

void FarWatchers::wake(State& state) const {
  for (const auto& [owner, touched] : watchers_) state.wake(owner, touched);
}

}  // namespace sw::markov
