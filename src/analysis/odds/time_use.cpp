#include "analysis/odds/time_use.h"

#include <unordered_set>

#include "analysis/odds/walk.h"

namespace sw {
namespace {

class TimeSearch {
 public:
  explicit TimeSearch(const Program& program) : program_(program) {}

  TimeUse run(const Machine& machine) {
    for (const Entity& entity : machine.state.storage.entities) {
      if (entity.handle != 0) add_kind(entity.kind);
    }
    for (const Instance& instance : machine.state.storage.instances) {
      if (instance.life != Life::Free && instance.life != Life::Dead) add_effect(instance.effect);
    }
    for (const Chunk* each : program_.each) add(each);
    for (const Frame& frame : machine.thread.frames) scan(*frame.chunk, frame.next);
    while (!pending_.empty()) {
      const Chunk* chunk = pending_.back();
      pending_.pop_back();
      scan(*chunk, chunk->code.data());
    }
    return use_;
  }

 private:
  void scan(const Chunk& chunk, const Instruction* from) {
    walk_code(chunk, from, [&](const Instruction& instruction) {
      switch (instruction.opcode) {
        case Opcode::Now: use_.now = true; break;
        case Opcode::Property: use_.elapsed |= static_cast<Property>(instruction.x) == Property::Elapsed; break;
        case Opcode::NewEntity: add_kind(instruction.x); break;
        case Opcode::NewInstance: add_effect(instruction.x); break;
        case Opcode::Call: add(program_.actions[instruction.x]); break;
        default: break;
      }
      return true;
    });
  }

  void add(const Chunk* chunk) {
    if (chunk && seen_.insert(chunk).second) pending_.push_back(chunk);
  }

  void add(const std::vector<HandlerCode>& handlers) {
    for (const HandlerCode& handler : handlers) {
      add(handler.body);
      add(handler.formula.chunk);
    }
  }

  void add_kind(Id kind) {
    const KindLayout& layout = program_.kinds[kind];
    if (!seen_.insert(&layout).second) return;
    for (const Row& row : layout.rows) add(row.code);
    for (const PoolLayout& pool : layout.pools) add(pool.starts.chunk);
    add(layout.handlers);
  }

  void add_effect(Id effect) {
    const EffectLayout& layout = program_.effects[effect];
    if (!seen_.insert(&layout).second) return;
    for (const EffectLayout::Entry& entry : layout.entries) {
      if (entry.key >= keys::modifier(0, 0)) add(program_.modifiers[entry.item].amount.chunk);
    }
    for (const FieldCode& field : layout.fields) add(field.formula.chunk);
    for (const auto* list :
         {&layout.uses, &layout.requirements, &layout.durations, &layout.lasts_while, &layout.active_when}) {
      for (const Formula& formula : *list) add(formula.chunk);
    }
    add(layout.strength.chunk);
    add(layout.max_stacks.chunk);
    add(layout.handlers);
  }

  const Program& program_;
  std::unordered_set<const void*> seen_;
  std::vector<const Chunk*> pending_;
  TimeUse use_;
};

}  // namespace

TimeUse find_time_use(const Machine& machine) { return TimeSearch(*machine.state.program).run(machine); }

}  // namespace sw
