// Finds loops within one entity, and time that would reach settling.
#include "base/text.h"
#include "rules/declare/build.h"

namespace sw {
namespace {

// Empty for the vertices that only gather others.
std::string vertex_name(const Rules& rules, const Graph::Vertex& vertex) {
  switch (vertex.topic) {
    case Topic::Member:
    case Topic::Partial: return quote(rules.members[vertex.id].name);
    case Topic::Bounds: return quote(rules.members[vertex.id].name + (vertex.detail ? ".max" : ".min"));
    case Topic::Field: return quote(join(rules.effects[vertex.id].name, ".", rules.fields[vertex.detail].name));
    case Topic::Active: return join("whether ", quote(rules.effects[vertex.id].name), " is active");
    case Topic::Strongest: return join("the strongest ", quote(rules.effects[vertex.id].name));
    case Topic::FamilyField:
    case Topic::FamilyActive:
    case Topic::KindWatch:
    case Topic::EffectWatch:
    case Topic::HoistedRead:
    case Topic::Reaching:
    case Topic::Origin:
    case Topic::Family:
    case Topic::Clock: break;
  }
  return {};
}

struct Descent {
  Id vertex;
  size_t next_edge;
};

void report_loop(const Rules& rules, std::span<const Descent> loop, Diagnostics& diagnostics) {
  std::vector<std::string> names;
  std::vector<Place> places;
  for (const Descent& step : loop) {
    const Graph::Vertex& vertex = rules.graph.vertices[step.vertex];
    std::string name = vertex_name(rules, vertex);
    if (name.empty()) continue;
    names.push_back(std::move(name));
    places.push_back(vertex.reads[step.next_edge - 1].place);
  }
  constexpr size_t most_shown = 50;
  std::string chain;
  for (size_t i = 0; i < names.size() && i < most_shown; ++i) chain += names[i] + " -> ";
  if (names.size() > most_shown) chain += join("(", names.size() - most_shown, " more) -> ");
  Diagnostic& error = diagnostics.error(places[0], join(names[0], " depends on itself, in a loop: ", chain, names[0]),
                                        "read a value part-way instead, with `.base`, `.before(step)` or "
                                        "`.after(step)`; in a step or modifier, `value` is what enters it");
  for (size_t i = 1; i < names.size() && i < most_shown; ++i) {
    error.note(places[i], join(names[i], " needs ", names[(i + 1) % names.size()], " here"));
  }
}

void find_loops(const Rules& rules, Diagnostics& diagnostics) {
  const std::vector<Graph::Vertex>& vertices = rules.graph.vertices;
  constexpr size_t unseen = SIZE_MAX;
  constexpr size_t finished = SIZE_MAX - 1;
  std::vector<size_t> depth(vertices.size(), unseen);
  std::vector<Descent> path;
  for (Id start = 0; start < vertices.size(); ++start) {
    if (depth[start] != unseen) continue;
    depth[start] = 0;
    for (path.push_back({start, 0}); !path.empty() && !diagnostics.full();) {
      Descent& top = path.back();
      if (top.next_edge == vertices[top.vertex].reads.size()) {
        depth[top.vertex] = finished;
        path.pop_back();
        continue;
      }
      const Graph::Edge& edge = vertices[top.vertex].reads[top.next_edge++];
      const bool repeats = top.next_edge > 1 && (&edge)[-1].to == edge.to;  // For another effect.
      if (edge.reach != Reach::Direct || repeats || depth[edge.to] == finished) continue;
      if (depth[edge.to] != unseen) {
        report_loop(rules, std::span(path).subspan(depth[edge.to]), diagnostics);
        continue;
      }
      depth[edge.to] = path.size();
      path.push_back({edge.to, 0});
    }
  }
}

void find_time_in_settling(const Rules& rules, Diagnostics& diagnostics) {
  const std::vector<Graph::Vertex>& vertices = rules.graph.vertices;
  std::vector<std::vector<Id>> readers(vertices.size());
  std::vector<Place> time_read(vertices.size());  // Where the time that reaches a vertex is read.
  std::vector<Id> reached;
  for (Id id = 0; id < vertices.size(); ++id) {
    for (const Graph::Edge& edge : vertices[id].reads) {
      readers[edge.to].push_back(id);
      if (vertices[edge.to].topic != Topic::Clock) continue;
      time_read[id] = edge.place;
      reached.push_back(id);
    }
  }
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const Id reader : readers[reached[i]]) {
      if (time_read[reader].source) continue;
      time_read[reader] = time_read[reached[i]];
      reached.push_back(reader);
    }
  }
  for (const Graph::Vertex& vertex : vertices) {
    if (vertex.topic != Topic::KindWatch && vertex.topic != Topic::EffectWatch) continue;
    for (const Graph::Edge& edge : vertex.reads) {
      const bool direct = vertices[edge.to].topic == Topic::Clock;
      if (!direct && !time_read[edge.to].source) continue;
      Diagnostic& error =
          diagnostics.error(edge.place,
                            "`elapsed` and `remaining` cannot reach a pool's bound, `whenever`, `on change`, `lasts "
                            "while`, `pace` or `gives`",
                            "the result would depend on the size of the time steps; use phases or `every` instead");
      if (!direct) error.note(time_read[edge.to], "the time is read here");
    }
  }
}

}  // namespace

void check_graph(const Rules& rules, Diagnostics& diagnostics) {
  find_loops(rules, diagnostics);
  find_time_in_settling(rules, diagnostics);
}

}  // namespace sw
