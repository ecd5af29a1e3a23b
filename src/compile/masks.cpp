#include "compile/masks.h"

#include <algorithm>

#include "base/ranges.h"

namespace sw {
namespace {

constexpr size_t most_words = 6;

void clear_everything(Mask& mask) {
  mask.first = 0;
  mask.rest.clear();
  mask.everything = true;
}

// Gives whether the mask grew.
bool add_bits(Mask& mask, uint32_t index, uint64_t bits) {
  if (mask.everything) return false;
  auto word =
      std::find_if(mask.rest.begin(), mask.rest.end(), [&](const Mask::Word& other) { return other.index >= index; });
  if (index != 0 && (word == mask.rest.end() || word->index != index)) word = mask.rest.insert(word, {index, 0});
  uint64_t& held = index == 0 ? mask.first : word->bits;
  const bool grew = (bits & ~held) != 0;
  held |= bits;
  if (mask.rest.size() > most_words) clear_everything(mask);
  return grew;
}

bool merge_mask(Mask& into, const Mask& more) {
  bool grew = (more.wakes & ~into.wakes) != 0 || (more.members & ~into.members) != 0 ||
              (more.everything && !into.everything) || (more.watchers & ~into.watchers) != 0 ||
              (more.channels & ~into.channels) != 0;
  into.wakes |= more.wakes;
  into.members |= more.members;
  into.watchers |= more.watchers;
  into.channels |= more.channels;
  if (more.everything) clear_everything(into);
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

// The row that stands for a vertex, or no_id. Part of a member goes with the whole.
Id row_of(const Graph::Vertex& vertex, const Program& program) {
  switch (vertex.topic) {
    case Topic::Member:
    case Topic::Partial: return program.members[vertex.id].row;
    case Topic::Bounds: return program.members[vertex.id].row + 1 + vertex.detail;
    case Topic::HoistedRead:
      return program.kinds[vertex.kind].rows[program.members[vertex.id].row].hoisted_rows[vertex.detail];
    case Topic::Field:
    case Topic::FamilyField:
    case Topic::Active:
    case Topic::FamilyActive:
    case Topic::Strongest:
    case Topic::KindWatch:
    case Topic::EffectWatch:
    case Topic::Reaching:
    case Topic::Origin:
    case Topic::Family:
    case Topic::Clock: break;
  }
  return no_id;
}

// Gives a channel to each row and family that is read from outside. Rows count up and families down.
void assign_channels(const Graph& graph, Program& program, std::vector<Mask>& masks) {
  constexpr uint32_t free = channels::count - channels::first_free;
  std::vector<uint32_t> rows(program.kinds.size());
  uint32_t families = 0;
  for (const Graph::Vertex& reader : graph.vertices) {
    for (const Graph::Edge& edge : reader.reads) {
      if (edge.reach != Reach::Remote) continue;
      const Graph::Vertex& read = graph.vertices[edge.to];
      const Id row = row_of(read, program);
      Channel& channel = row == no_id ? program.effects[read.id].channel : program.kinds[read.kind].rows[row].channel;
      if (channel == channels::none) {
        channel = static_cast<Channel>(row == no_id ? channels::count - 1 - families++ % free
                                                    : channels::first_free + rows[read.kind]++ % free);
      }
      masks[edge.to].channels = channels::bit(channel);
    }
  }
}

// An effect whose watchers read its own bearer is listed there, under its group.
void assign_watcher_groups(const Graph& graph, Program& program, std::vector<Mask>& masks) {
  std::vector<Id> groups(program.effects.size(), no_id);
  uint32_t count = 0;
  for (Id id = 0; id < masks.size(); ++id) {
    const Graph::Vertex& vertex = graph.vertices[id];
    const auto is_own = [](const Graph::Edge& edge) { return edge.reach != Reach::Remote; };
    if (vertex.topic != Topic::EffectWatch || ranges::none_of(vertex.reads, is_own)) continue;
    if (groups[vertex.id] == no_id) {
      groups[vertex.id] = count++ % keys::watcher_groups;
      program.effects[vertex.id].entries.push_back({keys::watcher(groups[vertex.id]), 0});
    }
    masks[id].watchers = uint64_t{1} << groups[vertex.id];
  }
}

// For each vertex: itself, if it is cached or read from outside, and all on the same entity that depends on it.
std::vector<Mask> spread_masks(const Rules& rules, Program& program) {
  const Graph& graph = rules.graph;
  std::vector<Mask> masks(graph.vertices.size());
  assign_channels(graph, program, masks);
  assign_watcher_groups(graph, program, masks);
  for (Id id = 0; id < masks.size(); ++id) {
    const Graph::Vertex& vertex = graph.vertices[id];
    if (vertex.topic == Topic::KindWatch) masks[id].wakes = concerns::bit(vertex.id);
    if (vertex.topic == Topic::Member) masks[id].members = member_bit(vertex.id);
    const Id row = vertex.topic == Topic::Partial ? no_id : row_of(vertex, program);
    const auto add_row = [&](Id at) {
      if (program.kinds[vertex.kind].rows[at].use == Row::Cached)
        add_bits(masks[id], at / 64, uint64_t{1} << (at % 64));
    };
    if (row != no_id) add_row(row);
    if (vertex.topic != Topic::Member && vertex.topic != Topic::Bounds) continue;
    const Member& member = rules.members[vertex.id];
    for (Id cell = member.first_cell; cell - member.first_cell < member.cell_count; ++cell) {
      add_row(program.members[cell].row + row - program.members[vertex.id].row);
      if (vertex.topic == Topic::Member) masks[id].members |= member_bit(cell);
    }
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
  const std::vector<Mask> masks = spread_masks(rules, program);
  const auto merge_topic = [&](Mask& into, Topic topic, Id kind, Id id) {
    if (const Id vertex = rules.graph.find(topic, kind, id); vertex != no_id) merge_mask(into, masks[vertex]);
  };
  for (Id id = 0; id < masks.size(); ++id) {
    const Graph::Vertex& vertex = rules.graph.vertices[id];
    KindLayout& layout = program.kinds[vertex.kind];
    layout.channels |= masks[id].channels | channels::bit(channels::life) | channels::bit(channels::references);
    const Id row = vertex.topic == Topic::Origin ? program.members[vertex.id].row : row_of(vertex, program);
    if (row != no_id) merge_mask(layout.rows[row].mask, masks[id]);
  }
  for (KindLayout& layout : program.kinds) {
    // The graph knows only whole members, so a cell is told of as its member is.
    for (Id at = 0; at < layout.rows.size(); ++at) {
      Row& row = layout.rows[at];
      if (row.use == Row::Hidden || row.member == no_id || row.member < rules.members.size()) continue;
      const Row& whole =
          layout.rows[program.members[rules.whole_member(row.member)].row + at - program.members[row.member].row];
      row.mask = whole.mask;
      row.channel = whole.channel;
    }
    for (const Row& row : layout.rows) {
      if (row.stored != no_id) layout.rows[row.stored].mask = row.mask;
      // Column code computes a member from these, and then only they have subscribed.
      for (const Id part : row.hoisted_rows) merge_mask(layout.rows[part].mask, row.mask);
    }
    for (const PoolLayout& pool : layout.pools) {
      const Mask& mask = layout.rows[pool.row].mask;
      layout.pools_interact |= pool.starts.chunk || mask.channels != 0 || (mask.wakes & concerns::bit(concerns::pools));
    }
  }
  for (Id id = 0; id < rules.effects.size(); ++id) {
    const Effect& effect = rules.effects[id];
    for (Id kind = effect.bearer; !effect.abstract && kind <= rules.kinds[effect.bearer].last_descendant; ++kind) {
      Mask& mask = program.effects[id].masks.emplace_back();
      for (const Id family : effect.families) merge_topic(mask, Topic::Family, kind, family);
      for (const Modifier* modifier : effect.modifiers)
        merge_mask(mask, program.kinds[kind].rows[program.members[modifier->member].row].mask);
    }
  }
}

}  // namespace sw
