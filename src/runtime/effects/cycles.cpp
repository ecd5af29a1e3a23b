#include "runtime/effects/cycles.h"

#include <map>
#include <set>
#include <utility>

namespace sw {

bool CycleDetector::take_digest(const State& state, Digest& digest) {
  digest = {};
  digest.add(state.storage.scalars.generator);
  if (!census_.take(state, entities_)) return false;
  census_.digest(state, true, digest);
  return true;
}

CycleDetector::Verdict CycleDetector::look(const State& state, const Step& step) {
  constexpr uint32_t most_kept = 256;
  if (std::has_single_bit(steps_)) {
    comparable_ = steps_ >= first_mark;
    entities_.truncate(0);
    lap_.truncate(0);
    bool had_memory = lap_.push(step);
    if (comparable_) state.for_each_written(marked_, [&](Id entity) { had_memory &= entities_.push(entity); });
    std::sort(entities_.begin(), entities_.end());
    entities_.truncate(static_cast<size_t>(std::unique(entities_.begin(), entities_.end()) - entities_.begin()));
    marked_ = checked_ = state.here();
    return had_memory && take_digest(state, digest_) ? Unknown : OutOfMemory;
  }
  if (!comparable_) return Unknown;

  state.for_each_written(std::exchange(checked_, state.here()), [&](Id entity) {
    comparable_ &= std::binary_search(entities_.begin(), entities_.end(), entity);
  });
  if (comparable_ && step == lap_[0]) {
    Digest now;
    if (!take_digest(state, now)) return OutOfMemory;
    if (now == digest_) return Cycle;
    // A long chain that comes back to one step must not pay for all its entities each time.
    comparable_ = census_.things().size() < most_kept || lap_.size() == most_kept;
  }
  return lap_.size() == most_kept || lap_.push(step) ? Unknown : OutOfMemory;
}

std::vector<Graph::Edge> find_feedback(const State& state, const CycleDetector& cycle) {
  const Graph& graph = state.rules->graph;
  std::set<Id> borne{no_id};
  for (const Id entity : cycle.entities()) {
    for (const Entry& entry : state.family_entries(state.entity(entity), no_id)) {
      if (state.is_own_entry(entry)) borne.insert(state.instance(entry.instance).effect);
    }
  }

  // A search by breadth, from the bounds to the amounts.
  std::set<Id> amounts;
  std::vector<Id> reached;
  std::map<Id, std::pair<Id, Graph::Edge>> came_from;
  for (const CycleDetector::Step& step : cycle.lap()) {
    const Id kind = state.entity(step.entity).kind;
    const Id pool = step.pool == no_id ? no_id : state.rules->whole_member(step.pool);
    if (pool == no_id || !amounts.insert(graph.find(Topic::Member, kind, pool)).second) continue;
    for (const Id top : {0U, 1U}) reached.push_back(graph.find(Topic::Bounds, kind, pool, top));
  }
  std::erase(reached, no_id);
  for (const Id start : reached) came_from[start].first = no_id;
  std::vector<Graph::Edge> path;
  for (size_t i = 0; i < reached.size() && path.empty(); ++i) {
    for (Id at = reached[i]; amounts.contains(reached[i]) && came_from[at].first != no_id; at = came_from[at].first)
      path.push_back(came_from[at].second);
    for (const Graph::Edge& edge : graph.vertices[reached[i]].reads) {
      if (borne.contains(edge.effect) && came_from.try_emplace(edge.to, reached[i], edge).second)
        reached.push_back(edge.to);
    }
  }
  return path;
}

}  // namespace sw
