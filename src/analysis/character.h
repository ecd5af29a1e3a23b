// All that an entity is at one moment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/world/world.h"

namespace sw {

struct MemberReading {
  Id member = no_id;
  Form form = Form::Stat;
  std::optional<Extent> value;  // Nothing after a fault, or if it needs a context. A slot's is its room.
  std::optional<Value> base;    // Of an input or stat that a step or modifier has changed.
  Extent bounds;                // Of a pool.
  Value used = 0;               // Of a slot.
  Id linked_kind = no_id;
  std::optional<Diagnostic> fault;
};

struct EffectReading {
  Value instance = none;
  InstanceInfo info;
  std::vector<Argument> parameters;  // By field.
  Id source_kind = no_id;
};

struct Character {
  Id kind = no_id;
  Ticks time = 0;
  std::vector<MemberReading> members;
  std::vector<EffectReading> effects;  // Oldest first.
};

// A member that faults says so, and does not hide the rest.
Character read_character(World& world, Value entity);

// The instances on an entity, oldest first.
std::vector<Value> instances_on(World& world, Value entity);
std::vector<EffectReading> read_effects(World& world, Value entity);

// Whether a member's bare name is not enough, because a parameter of its context has no default.
bool needs_context(const Member& member);

}  // namespace sw
