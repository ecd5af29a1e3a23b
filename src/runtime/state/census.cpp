#include "runtime/state/census.h"

namespace sw {

Census::Census(const Allocator& allocator) : things_(allocator), entity_ranks_(allocator), instance_ranks_(allocator) {}

bool Census::take(const State& state) {
  things_.truncate(0);
  const Storage& storage = state.storage;
  if (!things_.reserve(size_t{storage.entities.size()} + storage.instances.size())) return false;
  const auto exists = [](Life life) { return life != Life::Free && life != Life::Dead; };
  for (Id index = 0; index < storage.entities.size(); ++index) {
    if (exists(state.entity(index).life)) things_.push_reserved({state.details(index).age, index, false});
  }
  for (Id index = 0; index < storage.instances.size(); ++index) {
    if (exists(state.instance(index).life)) things_.push_reserved({state.instance(index).age, index, true});
  }
  return assign_ranks(state);
}

bool Census::take(const State& state, std::span<const Id> entities) {
  things_.truncate(0);
  for (const Id index : entities) {
    const Entity& entity = state.entity(index);
    if (entity.handle == 0) continue;
    if (!things_.push({state.details(index).age, index, false})) return false;
    for (const Entry& entry : state.family_entries(entity, no_id)) {
      if (state.is_own_entry(entry) && !things_.push({state.instance(entry.instance).age, entry.instance, true}))
        return false;
    }
  }
  return assign_ranks(state);
}

// Old ranks are left where they are, so that a census of one entity costs nothing for the others.
bool Census::assign_ranks(const State& state) {
  const auto cover = [](Buffer<uint32_t>& ranks, uint32_t size) {
    const uint32_t known = ranks.size();
    if (size <= known) return true;
    if (!ranks.resize(size)) return false;
    std::fill(ranks.begin() + known, ranks.end(), 0);
    return true;
  };
  if (!cover(entity_ranks_, state.storage.entities.size()) || !cover(instance_ranks_, state.storage.instances.size()))
    return false;
  std::sort(things_.begin(), things_.end(), [](const Thing& a, const Thing& b) { return a.age < b.age; });
  for (uint32_t i = 0; i < things_.size(); ++i)
    (things_[i].is_instance ? instance_ranks_ : entity_ranks_)[things_[i].index] = i + 1;
  return true;
}

uint32_t Census::rank(const State& state, Value reference) const {
  if (!is_reference(reference)) return 0;
  const Id index = index_of(reference);
  if (!is_instance(reference)) return entity_rank(state.find_entity(reference));
  const uint32_t position = instance_rank(index);
  return position != 0 && state.instance(index).serial == serial_of(reference) ? position : 0;
}

void Census::digest_parameters(const State& state, const Instance& instance, Digest& out) const {
  for (const FieldCode& field : state.layout(instance).fields) {
    if (field.cell != no_id) out.add(canonical(state, value_of(state.cell(instance, field.cell))));
  }
}

void Census::digest(const State& state, bool with_elapsed, Digest& out) const {
  Ticks now = 0;  // By the clock of the thing in hand.
  const auto add_time = [&](uint64_t time) {
    out.add(time == static_cast<uint64_t>(never) ? time : time - static_cast<uint64_t>(now));
  };
  const auto add_memories = [&](Id entity, Id instance) {
    for (const HandlerCode& code : state.handlers(entity, instance)) {
      if (code.cell == no_id) continue;
      const uint64_t bits = state.memory(entity, instance, code);
      code.handler->trigger == Trigger::Every ? add_time(bits) : out.add(canonical(state, value_of(bits)));
    }
  };
  for (const Thing& thing : things_) {
    now = thing.is_instance ? state.now_of(state.instance(thing.index)) : state.now();
    if (!thing.is_instance) {
      const Entity& entity = state.entity(thing.index);
      const KindLayout& layout = state.layout(entity);
      out.add(entity.kind | static_cast<uint64_t>(entity.life) << 32);
      for (const Id row : layout.stored_rows) out.add(canonical(state, value_of(state.cell(entity, row))));
      add_memories(thing.index, no_id);
      continue;
    }
    const Instance& instance = state.instance(thing.index);
    const EffectLayout& layout = state.layout(instance);
    out.add(instance.effect | static_cast<uint64_t>(instance.life) << 32 | uint64_t{instance.phase} << 40 |
            static_cast<uint64_t>(instance.life == Life::Pending ? instance.named : 0) << 56 |
            uint64_t{instance.given} << 62 | uint64_t{1} << 63);
    out.add(entity_rank(instance.bearer) | static_cast<uint64_t>(instance.stacks) << 32);
    out.add(is_reference(instance.source) && rank(state, instance.source) == 0 ? canonical(state, instance.source)
                                                                               : rank(state, instance.source));
    add_time(static_cast<uint64_t>(instance.ends));
    if (with_elapsed) add_time(static_cast<uint64_t>(instance.started));
    if (instance.paced) out.add(state.cell(instance, layout.pace_cell));
    if (instance.paced && with_elapsed)
      out.add(static_cast<uint64_t>(state.now()) - state.cell(instance, layout.pace_cell + 1));
    digest_parameters(state, instance, out);
    add_memories(instance.bearer, thing.index);
    for (uint32_t i = layout.first_phase_cell + instance.phase; i < layout.first_count_cell; ++i)
      add_time(state.cell(instance, i));
    for (uint32_t i = layout.first_count_cell; i < layout.cell_count; ++i) out.add(state.cell(instance, i));
    if (!state.is_custom(instance)) continue;
    // Labels are left out: they change no result, and are often in each player's own language.
    custom::each(state.cells(instance), [&](const CustomModifier& modifier, uint32_t offset) {
      out.add(state.cell(instance, offset));
      out.add(static_cast<uint32_t>(modifier.priority));
      out.add(bits_of(modifier.amount));
      for (const uint64_t word : modifier.context) out.add(word);
    });
  }
}

}  // namespace sw
