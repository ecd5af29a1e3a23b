#include "analysis/character.h"

#include <algorithm>
#include <array>
#include <map>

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
  if (reading.form == Form::List) {
    SW_TRY(world.list_linked(entity, reading.member, reading.linked));
    reading.value = Extent{};
    return Status::Ok;
  }
  Value value = 0;
  SW_TRY(world.get(entity, reading.member, value));
  if (reading.form == Form::Pool) {
    SW_TRY(world.get_bounds(entity, reading.member, reading.bounds.low, reading.bounds.high));
  } else if (reading.form == Form::Slot) {
    SW_TRY(add_up_slot_use(world, reading.member, effects, reading.used));
  } else if (is_reference(value)) {
    if (!is_instance(value)) reading.linked = {value};
  } else if (Value base = 0;
             reading.form == Form::Input && world.get_base(entity, reading.member, base) == Status::Ok) {
    if (!number::equal(base, value)) reading.base = base;
  }
  reading.value = Extent{value, value};
  return Status::Ok;
}

void read_or_fault(World& world, Value entity, std::span<const EffectReading> effects, MemberReading& reading) {
  if (read_member(world, entity, effects, reading) != Status::Ok) reading.fault = world.error();
  for (const Value other : reading.linked) reading.linked_kinds.push_back(world.kind_of(other));
}

// Equal for cells that a sheet would show alike.
using CellLook = std::array<uint64_t, 4>;
CellLook look_of(const MemberReading& cell) {
  return {bits_of(cell.value ? cell.value->low : nothing), bits_of(cell.base.value_or(nothing)),
          bits_of(cell.bounds.low), bits_of(cell.bounds.high)};
}

bool is_at_default(const Definition& definition, size_t offset, const MemberReading& cell) {
  if (!cell.value || cell.base) return false;
  if (cell.form == Form::Input) return cell.value->low == definition.cell_defaults[offset];
  const Value start = definition.high ? cell.bounds.high : cell.bounds.low;
  return cell.form == Form::Pool && !definition.base && cell.value->low == start;
}

// Leaves out the cells at their defaults, or those that are most alike if they are more, as under `resist += 10%`.
void keep_unusual_cells(const Definition& definition, SheetEntry& entry) {
  std::map<CellLook, size_t> alike;
  size_t at_default = 0;
  for (size_t i = 0; i < entry.cells.size(); ++i) {
    if (entry.cells[i].value) ++alike[look_of(entry.cells[i])];
    at_default += is_at_default(definition, i, entry.cells[i]);
  }
  const auto commonest = std::ranges::max_element(alike, {}, &std::pair<const CellLook, size_t>::second);
  if (commonest == alike.end() || std::max(commonest->second, at_default) < 2) return;
  const bool by_default = at_default > commonest->second;
  std::vector<MemberReading> kept;
  for (size_t i = 0; i < entry.cells.size(); ++i) {
    MemberReading& cell = entry.cells[i];
    if (by_default ? !is_at_default(definition, i, cell) : look_of(cell) != commonest->first) {
      kept.push_back(std::move(cell));
    } else if (++entry.other_cells == 1 && !by_default) {
      entry.others = std::move(cell);
    }
  }
  entry.cells = std::move(kept);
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
      if (world.rules().fields[field].display.hidden) continue;
      if (Value value = 0; world.get_field(instance, field, value) == Status::Ok) {
        reading.parameters.push_back({field, value});
      }
    }
    if (world.exists(reading.info.source)) reading.source_kind = world.kind_of(reading.info.source);
    reading.given = world.state.instance(index_of(instance)).given;
    effects.push_back(std::move(reading));
  }
  return effects;
}

void read_cells(World& world, Value entity, SheetEntry& entry) {
  const Member& member = world.rules().members[entry.member];
  for (Id offset = 0; offset < member.cell_count; ++offset) {
    entry.cells.push_back({.member = member.first_cell + offset, .form = entry.form});
    read_or_fault(world, entity, {}, entry.cells.back());
  }
  if (member.cell_count > limits::stat_cells)
    keep_unusual_cells(world.rules().definition(world.kind_of(entity), entry.member), entry);
}

Character read_character(World& world, Value entity) {
  const Rules& rules = world.rules();
  Character character{world.kind_of(entity), world.now(), {}, read_effects(world, entity)};
  for (const Definition* definition : rules.kinds[character.kind].definitions) {
    const Member& member = rules.members[definition->member];
    if (member.display.hidden) continue;
    SheetEntry& entry = character.members.emplace_back(SheetEntry{{definition->member, definition->form}});
    if (!needs_context(member) && !member.stores_cells()) read_or_fault(world, entity, character.effects, entry);
    read_cells(world, entity, entry);
  }
  // Only now, since these take room in slots too.
  std::erase_if(character.effects,
                [&](const EffectReading& effect) { return rules.effects[effect.info.effect].display.hidden; });
  return character;
}

}  // namespace sw
