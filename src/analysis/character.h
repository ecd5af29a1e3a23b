// All that an entity is at one moment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/world/world.h"

namespace sw {

struct MemberReading {
  Id member = no_id;  // Or a cell.
  Form form = Form::Stat;
  std::optional<Extent> value;   // Nothing after a fault, or if it needs a context. A slot's is its room.
  std::optional<Value> base;     // Of an input or stat that a step or modifier has changed.
  Extent bounds;                 // Of a pool.
  Value used = 0;                // Of a slot.
  std::vector<Value> linked;     // The entity of a link, or those of a list,
  std::vector<Id> linked_kinds;  // and their kinds.
  std::optional<Diagnostic> fault;
};

// A member and its cells. Of very many, only those that stand out are kept.
struct SheetEntry : MemberReading {
  std::vector<MemberReading> cells;
  size_t other_cells = 0;
  std::optional<MemberReading> others;  // What each of those is. Nothing if each is at its own default.
};

struct EffectReading {
  Value instance = none;
  InstanceInfo info;
  std::vector<Argument> parameters;  // By field.
  Id source_kind = no_id;
  bool given = false;  // By an aura of its source.
};

// Without the members and effects that are `not shown`.
struct Character {
  Id kind = no_id;
  Ticks time = 0;
  std::vector<SheetEntry> members;
  std::vector<EffectReading> effects;  // Oldest first.
};

// A member that faults says so, and does not hide the rest.
Character read_character(World& world, Value entity);

// The cells of a member that has them.
void read_cells(World& world, Value entity, SheetEntry& entry);

// The instances on an entity, oldest first.
std::vector<Value> instances_on(World& world, Value entity);
std::vector<EffectReading> read_effects(World& world, Value entity);

// Whether a member's bare name is not enough, because a parameter of its context has no default.
bool needs_context(const Member& member);

}  // namespace sw
