#include "analysis/character.h"

#include <algorithm>

namespace sw {
namespace {

Status add_up_slot_use(World& world, Id slot, std::span<const EffectReading> effects, Value& used) {
  for (const EffectReading& reading : effects) {
    const std::span<const Clause> uses = world.rules().effects[reading.info.effect].all(ClauseKind::Uses);
    for (size_t i = 0; i < uses.size(); ++i) {
      if (uses[i].subject != slot) continue;
      Value count = 0;
      world.machine.begin_call();
      SW_TRY(world.machine.evaluate(world.pack().program.effects[reading.info.effect].uses[i],
                                    index_of(reading.info.bearer), index_of(reading.instance), {}, count));
      used += count;
    }
  }
  return Status::Ok;
}

Status read_member(World& world, Value entity, std::span<const EffectReading> effects, MemberReading& reading) {
  if (reading.form == Form::Roll) {
    Explanation explanation;
    SW_TRY(world.explain(entity, reading.member, {}, 1, explanation));
    reading.value = explanation.value;
    return Status::Ok;
  }
  Value value = 0;
  SW_TRY(world.get(entity, reading.member, value));
  if (reading.form == Form::Pool) {
    SW_TRY(world.get_bounds(entity, reading.member, reading.bounds.low, reading.bounds.high));
  } else if (reading.form == Form::Slot) {
    SW_TRY(add_up_slot_use(world, reading.member, effects, reading.used));
  } else if (is_reference(value)) {
    if (!is_instance(value)) reading.linked_kind = world.kind_of(value);
  } else if (Value base = 0; reading.form != Form::Link && world.get_base(entity, reading.member, base) == Status::Ok) {
    if (!number::equal(base, value)) reading.base = base;
  }
  reading.value = Extent{value, value};
  return Status::Ok;
}

}  // namespace

bool needs_context(const Member& member) {
  return std::any_of(member.context.begin(), member.context.end(), [](const Parameter& p) { return !p.initial; });
}

std::vector<Value> instances_on(World& world, Value entity) {
  size_t count = 0;
  (void)world.list_instances(entity, no_id, nullptr, 0, count);
  std::vector<Value> instances(count);
  (void)world.list_instances(entity, no_id, instances.data(), instances.size(), count);
  return instances;
}

std::vector<EffectReading> read_effects(World& world, Value entity) {
  std::vector<EffectReading> effects;
  for (const Value instance : instances_on(world, entity)) {
    EffectReading reading{.instance = instance};
    if (world.inspect(instance, reading.info) != Status::Ok) {
      // Only `active when` can fault, and the stats that it touches report that.
      const Instance& stored = world.state.instance(index_of(instance));
      reading.info = {.effect = stored.effect, .bearer = entity, .stacks = stored.stacks, .active = false};
    }
    if (reading.info.effect >= world.rules().effects.size()) continue;
    for (const Id field : world.rules().effects[reading.info.effect].parameters) {
      if (Value value = 0; world.get_field(instance, field, value) == Status::Ok) {
        reading.parameters.push_back({field, value});
      }
    }
    if (world.exists(reading.info.source)) reading.source_kind = world.kind_of(reading.info.source);
    effects.push_back(std::move(reading));
  }
  return effects;
}

Character read_character(World& world, Value entity) {
  Character character{world.kind_of(entity), world.now(), {}, read_effects(world, entity)};
  for (const Definition* definition : world.rules().kinds[character.kind].definitions) {
    MemberReading reading{.member = definition->member, .form = definition->form};
    if (!needs_context(world.rules().members[reading.member]) &&
        read_member(world, entity, character.effects, reading) != Status::Ok) {
      reading.fault = world.error();
    }
    character.members.push_back(std::move(reading));
  }
  return character;
}

}  // namespace sw
