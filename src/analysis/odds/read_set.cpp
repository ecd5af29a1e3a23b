#include "analysis/odds/read_set.h"

#include <set>
#include <utility>

#include "analysis/odds/code_flow.h"
#include "analysis/reads.h"

namespace sw {
namespace {

Population population_of(const Machine& machine) {
  const State& state = machine.state;
  Population population(*state.rules);
  std::set<Id> effects;
  const auto add_instance = [&](const Instance& instance) {
    if (!state.is_custom(instance)) effects.insert(instance.effect);
  };
  const auto is_there = [](Life life) { return life != Life::Free && life != Life::Dead; };
  for (const Entity& entity : state.storage.entities) {
    if (is_there(entity.life)) population.kinds[entity.kind] = true;
  }
  for (const Instance& instance : state.storage.instances) {
    if (is_there(instance.life)) add_instance(instance);
  }
  // A handler runs on after its own entity or instance has died.
  for (const Frame& frame : machine.thread.frames) {
    if (frame.self != no_id) population.kinds[state.entity(frame.self).kind] = true;
    if (frame.instance != no_id) add_instance(state.instance(frame.instance));
  }
  population.effects.assign(effects.begin(), effects.end());
  return population;
}

}  // namespace

TimeUse::TimeUse(const Machine& start) {
  std::vector<const Expr*> formulas;
  for (const Frame& frame : start.thread.frames) {
    walk_code(*frame.chunk, frame.next, [&](const Instruction& instruction) {
      formulas.push_back(frame.chunk->formula_of(instruction));
      return true;
    });
  }
  for_each_reachable(*start.state.rules, formulas, population_of(start), [&](const Access& access) {
    now |= access.kind == Access::Now;
    elapsed |= access.kind == Access::Elapsed;
  });
}

ReadSet::ReadSet(const Machine& machine) {
  const State& state = machine.state;
  const Population population = population_of(machine);
  Reads reads(*state.rules, population, Reads::Instant);
  bool returns = true;  // Whether the frame above can return without acting.
  for (uint32_t i = machine.thread.frames.size(); i-- > 0 && std::exchange(returns, false);) {
    const Frame& frame = machine.thread.frames[i];
    const Id kind = frame.self == no_id ? no_id : state.entity(frame.self).kind;
    if (frame.chunk->member != no_id) reads.add_member(frame.chunk->member, kind);
    std::vector<const Instruction*> ahead;
    std::set<uint32_t> written;
    if (i + 1 < machine.thread.frames.size()) written.insert(machine.thread.frames[i + 1].result - frame.base);
    walk_code(*frame.chunk, frame.next, [&](const Instruction& instruction) {
      if (!is_pure(instruction.opcode)) return false;
      ahead.push_back(&instruction);
      if (has_operand(instruction, 'A')) written.insert(instruction.a);
      returns |= ends_chunk(instruction);
      return true;
    });
    for (const Instruction* instruction : ahead) {
      // So `foe.hp -= damage` turns on the foe's health, and not on everyone's.
      if (instruction->opcode == Opcode::ReadStored && !written.contains(instruction->b)) {
        cell_reads_.emplace_back(i, instruction);
      } else {
        reads.add(frame.chunk->formula_of(*instruction), kind);
      }
    }
  }
  reads_now_ = reads.now;
  reads_timers_ = reads.elapsed || reads.remaining;
  for (Id kind = 0; kind < population.kinds.size(); ++kind) {
    if (!population.kinds[kind]) continue;
    std::vector<Id>& stored = rows_[kind];
    // These shift the entries of an entity's list, and a thread knows an entry by its position.
    for (const Id link : state.program->kinds[kind].tracked_links) stored.push_back(state.program->members[link].row);
    for (const Row& row : state.program->kinds[kind].rows) {
      const auto read = reads.stored.find(row.member == no_id ? no_id : state.rules->whole_member(row.member));
      if (row.stored != no_id && read != reads.stored.end() && read->second.contains(kind))
        stored.push_back(row.stored);
    }
  }
}

Digest ReadSet::outline(const Machine& machine, const Census& census) {
  const State& state = machine.state;
  Digest out;
  for (const Frame& frame : machine.thread.frames) {
    out.add(reinterpret_cast<uintptr_t>(frame.next));
    out.add(frame.self == no_id ? no_id : state.entity(frame.self).kind);
    out.add(frame.instance == no_id ? no_id : state.instance(frame.instance).effect);
  }
  for (const Census::Thing& thing : census.things()) {
    out.add(thing.is_instance ? 2 * uint64_t{state.instance(thing.index).effect}
                              : 2 * uint64_t{state.entity(thing.index).kind} + 1);
  }
  return out;
}

void ReadSet::digest(const Machine& machine, const Census& census, Digest& out) const {
  const State& state = machine.state;
  for (const auto& [position, read] : cell_reads_) {
    const Frame& frame = machine.thread.frames[position];
    const Id entity = read->b == own ? frame.self : state.find_entity(machine.thread.registers[frame.base + read->b]);
    if (entity == no_id || !state.has_member(state.entity(entity), read->y)) continue;
    const Id row = state.layout(state.entity(entity)).rows[read->x].stored;
    if (row != no_id) out.add(census.canonical(state, value_of(state.cell(state.entity(entity), row))));
  }
  if (reads_now_) out.add(static_cast<uint64_t>(state.now()));
  for (const Census::Thing& thing : census.things()) {
    if (!thing.is_instance) {
      const Entity& entity = state.entity(thing.index);
      out.add(bits_of(state.entity_reference(thing.index)));
      for (const Id row : rows_.at(entity.kind)) out.add(census.canonical(state, value_of(state.cell(entity, row))));
      continue;
    }
    const Instance& instance = state.instance(thing.index);
    out.add(uint64_t{instance.bearer} << 32 | uint64_t{instance.phase} << 8 | static_cast<uint64_t>(instance.life));
    out.add(uint64_t{census.rank(state, instance.source)} << 32 | static_cast<uint32_t>(instance.stacks));
    census.digest_parameters(state, instance, out);
    // The host's own modifiers never change, so their handle stands for them.
    if (state.is_custom(instance)) out.add(instance.serial);
    if (reads_timers_) {
      out.add(static_cast<uint64_t>(state.now_of(instance) - instance.started));
      out.add(static_cast<uint64_t>(state.time_left(instance)));
    }
  }
}

Digest FutureKeys::of_thread(const Thread& thread) {
  Digest out;
  out.add(thread.holds);
  const auto add_frame = [&](const Frame& frame) {
    out.add(reinterpret_cast<uintptr_t>(frame.next));
    out.add(frame.listed);
    out.add(uint64_t{frame.self} << 32 | frame.instance);
  };
  sites_.for_each_live(thread, add_frame, [&](Value value) { out.add(bits_of(tidy(value))); });
  return out;
}

Digest FutureKeys::of(const Machine& machine, const Census& census) {
  constexpr size_t most_read_sets = 4096;
  if (read_sets_.size() == most_read_sets) {
    outlines_.clear();
    read_sets_.clear();
  }
  const Digest outline = ReadSet::outline(machine, census);
  const Id read_set = outlines_.find_or_add(outline, static_cast<Id>(read_sets_.size()));
  if (read_set == read_sets_.size()) read_sets_.emplace_back(machine);

  Digest key = of_thread(machine.thread);
  key.add(outline.low);
  key.add(outline.high);
  read_sets_[read_set].digest(machine, census, key);

  // The read set knows instances by their order, so the thread's must be tied to it.
  const auto add_frame = [&](const Frame& frame) {
    key.add(census.instance_rank(frame.instance));
    digest_departed(machine, census, frame, key);
  };
  sites_.for_each_live(machine.thread, add_frame, [&](Value value) {
    if (is_reference(value)) key.add(census.rank(machine.state, value));
  });
  return key;
}

}  // namespace sw
