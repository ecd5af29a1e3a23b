// What depends on what. Loops, dirty masks, and the tools' "what does this touch" all come from it.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "base/source.h"
#include "base/value.h"

namespace sw {

// Each node is about the entities of one kind.
// Settling looks only at those concerns of an entity that a change has touched: its pools, or some of its watchers.
namespace concerns {
inline constexpr uint32_t count = 11;
inline constexpr uint32_t pools = 0;
constexpr uint32_t of_handler(size_t position) { return 1 + position % (count - 1); }
constexpr uint16_t bit(uint32_t concern) { return static_cast<uint16_t>(1U << concern); }
inline constexpr uint16_t all = bit(count) - 1;
}  // namespace concerns

enum class Topic : uint8_t {
  // What is computed.
  Member,        // The value of member id.
  Partial,       // Member id, before step number `detail`.
  Bounds,        // Of pool id: its bottom, or if `detail` is 1 its top.
  Field,         // Field `detail` of exactly effect id,
  FamilyField,   // or of any effect in family id.
  Active,        // Whether an instance of exactly effect id is in force,
  FamilyActive,  // or one of any effect in family id.
  Strongest,     // The winner of family id.
  KindWatch,     // What settling looks at in concern id of the kind itself,
  EffectWatch,   // and all that it looks at for an instance of exactly effect id.
  Reaching,      // What the far modifiers of exactly effect id on member `detail` read, as its bearer sees it.
  HoistedRead,   // Number `detail` of member id.
  // What changes.
  Origin,  // Member id's stored value, or its list of modifiers.
  Family,  // The instances of family id, and what they store.
  Clock,
};

enum class Reach : uint8_t {
  Direct,      // The same entity: a loop of these is a load error.
  Contextual,  // The same entity with other context arguments.
  Remote,      // Another entity.
};

struct Graph {
  struct Edge {
    Id to;
    Reach reach;
    Id effect;  // Whose formula makes the read, or no_id if it is the kind's.
    Place place;
  };

  struct Vertex {
    Topic topic;
    Id kind;
    Id id;
    Id detail;
    std::vector<Edge> reads;
  };

  std::vector<Vertex> vertices;
  std::map<std::tuple<Topic, Id, Id, Id>, Id> index;

  // no_id if nothing reads it.
  [[nodiscard]] Id find(Topic topic, Id kind, Id id = 0, Id detail = 0) const {
    const auto found = index.find({topic, kind, id, detail});
    return found == index.end() ? no_id : found->second;
  }
};

}  // namespace sw
