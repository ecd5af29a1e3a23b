#include "compile/masks.h"

#include <algorithm>

namespace sw {
namespace {

constexpr size_t most_words = 6;

// Gives whether the mask grew.
bool add_bits(Mask& mask, uint32_t index, uint64_t bits) {
  if (mask.everything) return false;
  auto word =
      std::find_if(mask.rest.begin(), mask.rest.end(), [&](const Mask::Word& other) { return other.index >= index; });
  if (index != 0 && (word == mask.rest.end() || word->index != index)) word = mask.rest.insert(word, {index, 0});
  uint64_t& held = index == 0 ? mask.first : word->bits;
  const bool grew = (bits & ~held) != 0;
  held |= bits;
  if (mask.rest.size() > most_words) mask = {0, {}, true, mask.wakes, mask.wakes_watchers};
  return grew;
}

bool merge_mask(Mask& into, const Mask& more) {
  bool grew = (more.wakes && !into.wakes) || (more.wakes_watchers && !into.wakes_watchers) ||
              (more.everything && !into.everything);
  into.wakes |= more.wakes;
  into.wakes_watchers |= more.wakes_watchers;
  if (more.everything) into = {0, {}, true, into.wakes, into.wakes_watchers};
  grew |= add_bits(into, 0, more.first);
  for (const Mask::Word& word : more.rest) grew |= add_bits(into, word.index, word.bits);
  return grew;
}

// Readers come before what they read, except around a loop through context arguments.
std::vector<Id> readers_first(const Graph& graph) {
  std::vector<Id> order;
  std::vector<bool> seen(graph.vertices.size());
  std::vector<std::pair<Id, size_t>> path;
  for (Id start = 0; start < graph.vertices.size(); ++start) {
    if (!seen[start]) path.emplace_back(start, 0);
    while (!path.empty()) {
      const auto [vertex, next] = path.back();
      const std::vector<Graph::Edge>& reads = graph.vertices[vertex].reads;
      seen[vertex] = true;
      if (next == reads.size()) {
        order.push_back(vertex);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      if (reads[next].reach != Reach::Remote && !seen[reads[next].to]) path.emplace_back(reads[next].to, 0);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

// For each vertex: itself, if it is cached, and all on the same entity that depends on it.
std::vector<Mask> spread_masks(const Graph& graph, const Program& program) {
  std::vector<Mask> masks(graph.vertices.size());
  for (Id id = 0; id < masks.size(); ++id) {
    const Graph::Vertex& vertex = graph.vertices[id];
    masks[id].wakes = vertex.topic == Topic::KindWatch;
    masks[id].wakes_watchers = vertex.topic == Topic::EffectWatch;
    if (vertex.topic != Topic::Member && vertex.topic != Topic::Bounds && vertex.topic != Topic::ListRead) continue;
    Id row = program.members[vertex.id].row + (vertex.topic == Topic::Bounds ? 1 + vertex.detail : 0);
    if (vertex.topic == Topic::ListRead) row = program.kinds[vertex.kind].rows[row].list_rows[vertex.detail];
    if (program.kinds[vertex.kind].rows[row].use == Row::Cached)
      add_bits(masks[id], row / 64, uint64_t{1} << (row % 64));
  }
  const std::vector<Id> order = readers_first(graph);
  std::vector<Id> waiting(order.rbegin(), order.rend());
  std::vector<bool> is_waiting(masks.size(), true);
  while (!waiting.empty()) {
    const Id reader = waiting.back();
    waiting.pop_back();
    is_waiting[reader] = false;
    for (const Graph::Edge& edge : graph.vertices[reader].reads) {
      if (edge.reach == Reach::Remote || edge.to == reader || !merge_mask(masks[edge.to], masks[reader]) ||
          is_waiting[edge.to])
        continue;
      is_waiting[edge.to] = true;
      waiting.push_back(edge.to);
    }
  }
  return masks;
}

}  // namespace

void assign_masks(const Rules& rules, Program& program) {
  const std::vector<Mask> masks = spread_masks(rules.graph, program);
  const auto merge_topic = [&](Mask& into, Topic topic, Id kind, Id id) {
    if (const Id vertex = rules.graph.find(topic, kind, id); vertex != no_id) merge_mask(into, masks[vertex]);
  };
  for (Id kind = 0; kind < program.kinds.size(); ++kind) {
    KindLayout& layout = program.kinds[kind];
    merge_topic(layout.foreign, Topic::Foreign, kind, 0);
    merge_topic(layout.foreign, Topic::Clock, kind, 0);
    for (Row& row : layout.rows) {
      if (!row.definition) continue;
      merge_topic(row.mask, Topic::Origin, kind, row.member);
      if (row.stored != no_id) layout.rows[row.stored].mask = row.mask;
    }
  }
  for (Id id = 0; id < rules.effects.size(); ++id) {
    const Effect& effect = rules.effects[id];
    program.effects[id].first_kind = effect.bearer;
    for (Id kind = effect.bearer; !effect.abstract && kind <= rules.kinds[effect.bearer].last_descendant; ++kind) {
      Mask& mask = program.effects[id].masks.emplace_back();
      mask.wakes = program.effects[id].watches;
      for (const Id family : effect.families) merge_topic(mask, Topic::Family, kind, family);
      for (const Modifier* modifier : effect.modifiers)
        merge_mask(mask, program.kinds[kind].rows[program.members[modifier->member].row].mask);
    }
  }
}

}  // namespace sw
