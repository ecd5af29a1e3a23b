#include "analysis/odds/footprint.h"

#include <set>

#include "analysis/odds/walk.h"

namespace sw {

// Follows reads through the code of members and of the effects that are present. Where the code does not say whose
// member it reads, it takes that of every kind that is present and has it.
class Footprint::Search {
 public:
  Search(const State& state, const Census& census, Footprint& out) : program_(*state.program), out_(out) {
    for (const Census::Thing& thing : census.things()) {
      if (thing.is_instance) {
        effects_.insert(state.instance(thing.index).effect);
      } else {
        out_.rows_.try_emplace(state.entity(thing.index).kind);
      }
    }
  }

  void run(const Machine& machine) {
    // A handler's own entity or instance may have died, and so left the census.
    for (const Frame& frame : machine.thread.frames) {
      if (frame.self != no_id) out_.rows_.try_emplace(machine.state.entity(frame.self).kind);
      if (frame.instance != no_id) effects_.insert(machine.state.instance(frame.instance).effect);
    }
    for (uint32_t i = machine.thread.frames.size(); i-- > 0;) {
      const Frame& frame = machine.thread.frames[i];
      if (!scan(*frame.chunk, frame.next, frame.self == no_id ? any_kind : machine.state.entity(frame.self).kind))
        break;
    }
    while (!pending_.empty()) {
      const auto [chunk, kind] = pending_.back();
      pending_.pop_back();
      scan(*chunk, chunk->code.data(), kind);
    }
  }

 private:
  static constexpr Id any_kind = no_id;

  // True if the code can return without acting.
  bool scan(const Chunk& chunk, const Instruction* from, Id own_kind) {
    bool returns = false;
    walk_code(chunk, from, [&](const Instruction& instruction) {
      returns = returns || instruction.opcode == Opcode::Return;
      note(chunk, instruction, own_kind);
      return is_pure(instruction.opcode);
    });
    return returns;
  }

  void note(const Chunk& chunk, const Instruction& instruction, Id own_kind) {
    switch (instruction.opcode) {
      case Opcode::Now: out_.reads_now_ = true; break;
      case Opcode::ReadOwn: add_row(own_kind, instruction.y, instruction.x); break;
      case Opcode::Read:
      case Opcode::ReadStored: add_row(instruction.b == own ? own_kind : any_kind, instruction.y, instruction.x); break;
      case Opcode::Compute: add_row(any_kind, instruction.x, program_.members[instruction.x].row); break;
      case Opcode::ComputePart: add_parts(chunk.parts[instruction.x]); break;
      case Opcode::Field: add_field(instruction.x); break;
      case Opcode::Property: add_property(static_cast<Property>(instruction.x)); break;
      case Opcode::InForce: add_conditions(); break;
      case Opcode::Fold:
      case Opcode::FoldResume: add_modifiers(instruction.x, instruction.y, own_kind); break;
      default: break;
    }
  }

  void add(const Chunk* chunk, Id kind) {
    if (chunk && seen_chunks_.emplace(chunk, kind).second) pending_.emplace_back(chunk, kind);
  }

  void add_row(Id wanted_kind, Id member, Id index) {
    const MemberLayout& layout = program_.members[member];
    for (auto& [kind, stored] : out_.rows_) {
      if ((wanted_kind != any_kind && kind != wanted_kind) || !layout.is_in(kind)) continue;
      if (!seen_rows_.emplace(kind, index).second) continue;
      const Row& row = program_.kinds[kind].rows[index];
      if (row.use == Row::Plain || row.use == Row::Hidden) stored.push_back(index);
      if (row.stored != no_id && row.stored != index) stored.push_back(row.stored);
      add(row.code, kind);
    }
  }

  void add_parts(const Chunk::Parts& parts) {
    for (const auto& [kind, stored] : out_.rows_) {
      if (kind - parts.first_kind < parts.by_kind.size()) add(parts.by_kind[kind - parts.first_kind], kind);
    }
  }

  void add_field(Id field) {
    for (const Id effect : effects_) {
      for (const FieldCode& code : program_.effects[effect].fields) {
        if (code.field == field && code.cell == no_id) add(code.formula.chunk, any_kind);
      }
    }
  }

  void add_property(Property property) {
    if (property == Property::Active) add_conditions();
    if (property == Property::Elapsed || property == Property::Remaining) out_.reads_timers_ = true;
  }

  void add_conditions() {
    for (const Id effect : effects_) {
      for (const Formula& condition : program_.effects[effect].active_when) add(condition.chunk, any_kind);
      add(program_.effects[effect].strength.chunk, any_kind);
    }
  }

  void add_modifiers(uint32_t first_key, uint32_t last_key, Id kind) {
    for (const Chunk* each : program_.each) add(each, kind);
    for (const Id effect : effects_) {
      for (const EffectLayout::Entry& entry : program_.effects[effect].entries) {
        if (entry.key < first_key || entry.key > last_key) continue;
        add(program_.modifiers[entry.item].amount.chunk, kind);
        if (program_.modifiers[entry.item].guarded) add_conditions();
      }
    }
  }

  const Program& program_;
  Footprint& out_;
  std::set<Id> effects_;
  std::set<std::pair<Id, Id>> seen_rows_;
  std::set<std::pair<const Chunk*, Id>> seen_chunks_;
  std::vector<std::pair<const Chunk*, Id>> pending_;
};

Footprint::Footprint(const Machine& machine, const Census& census) {
  Search(machine.state, census, *this).run(machine);
}

Digest Footprint::outline(const Machine& machine, const Census& census) {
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

void Footprint::digest(const State& state, const Census& census, Digest& out) const {
  const auto from_now = [&](Ticks time) { return static_cast<uint64_t>(time == never ? never : time - state.now()); };
  if (reads_now_) out.add(static_cast<uint64_t>(state.now()));
  for (const Census::Thing& thing : census.things()) {
    if (!thing.is_instance) {
      const Entity& entity = state.entity(thing.index);
      out.add(bits_of(state.entity_reference(thing.index)));
      for (const Id row : rows_.at(entity.kind)) out.add(census.canonical(state, value_of(state.cell(entity, row))));
      continue;
    }
    const Instance& instance = state.instance(thing.index);
    const EffectLayout& layout = state.layout(instance);
    out.add(uint64_t{instance.bearer} << 32 | uint64_t{instance.phase} << 8 | static_cast<uint64_t>(instance.life));
    out.add(uint64_t{census.rank(state, instance.source)} << 32 | static_cast<uint32_t>(instance.stacks));
    for (const FieldCode& field : layout.fields) {
      if (field.cell != no_id) out.add(census.canonical(state, value_of(state.cell(instance, field.cell))));
    }
    // The host's own modifiers never change, so their handle stands for them.
    if (instance.effect == state.program->custom_effect) out.add(instance.serial);
    if (reads_timers_) {
      out.add(from_now(instance.started));
      out.add(from_now(instance.ends));
    }
  }
}

}  // namespace sw
