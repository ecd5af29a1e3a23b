// Folding an entity's modifiers into a value. A live amount is computed in a frame of its own, so the fold keeps its
// state in registers while it waits.
#include "base/text.h"
#include "runtime/machine/machine.h"
#include "runtime/machine/tracer.h"

namespace sw {
namespace {

enum FoldRegister : uint8_t { Running, Position, Total, Other, Rank, Amount };

Value folded(Fold fold, Value total, Value amount) {
  switch (fold) {
    case Fold::Sum: return total + amount;
    case Fold::Product: return total * amount;
    case Fold::Max: return number::max(total, amount);
    default: return number::min(total, amount);
  }
}

// The same change for an amount that already carries its sign.
Change unsigned_change(Change change) {
  const bool reverses = change == Change::Subtract || change == Change::Reduce || change == Change::Divide;
  return reverses ? static_cast<Change>(static_cast<int>(change) - 1) : change;
}

}  // namespace

struct Machine::Folding {
  Id entity;
  bool traced;
  Value value;  // What enters the layer.
  uint32_t position;
  Value total = 0;  // For `limits` the floor, and for sets what is added.
  Value other = 0;  // For `limits` the ceiling, and for sets what is taken away.
  int rank = 0;
  const Layer* layer = nullptr;
  bool on_sets = false;
  uint32_t last = no_id;  // The position of the modifier that counted last, if that is known.

  [[nodiscard]] Value result() const {
    if (rank == 0) return value;
    if (on_sets && layer->base == LayerBase::Flat)
      return sw::compute<Op::Without>(sw::compute<Op::Union>(value, total), other);
    return layer_result(layer->base, value, total, other);
  }

  void add(Change change, Value written, Value counted) {
    const bool first = rank++ == 0;
    if (layer->base == LayerBase::Sequence) {
      const Value so_far = first ? value : total;
      total = layer->each ? apply_change(unsigned_change(change), false, so_far, counted)
                          : apply_change(change, on_sets, so_far, written);
    } else if (layer->base == LayerBase::Limits) {
      if (first) other = -(total = -infinity);
      (change == Change::AtLeast ? total : other) =
          change == Change::AtLeast ? number::max(total, counted) : number::min(other, counted);
    } else if (on_sets && layer->base == LayerBase::Flat) {
      Value& set = change == Change::Add ? total : other;
      set = sw::compute<Op::Union>(set, written);
    } else {
      total = first ? counted : folded(layer->fold, total, counted);
    }
  }
};

Status Machine::fold(const Instruction& in, uint32_t first) {
  Folding folding{frame().self, frame().chunk->traced, registers()[Running], first};
  return go_on_folding(in, folding);
}

Status Machine::fold_alone(Id entity, const Chunk& member, uint32_t instruction, Value& value) {
  const Instruction* const in = &member.code[instruction];
  const uint32_t floor = thread.frames.size();
  const uint32_t first = state.seek(state.entity(entity), in->x);
  if (fold_quickly(state, state.entity(entity), first, in->y, value)) return Status::Ok;
  SW_TRY(push(member, no_id, entity, no_id, {entity, state.program->members[keys::member_of(in->x)].row}));
  registers()[Running] = value;
  std::ranges::copy(member.default_context, registers() + first_context);
  frame().next = in + 1;
  Status status = fold(*in, first);
  while (status == Status::Ok && thread.frames.size() > floor + 1) {
    status = finish_pushed(floor + 1);
    if (status == Status::Ok) status = resume_fold(*frame().next++);
  }
  value = thread.registers[thread.frames[floor].base + Running];
  thread.frames.truncate(floor);
  return status;
}

Status Machine::resume_fold(const Instruction& in) {
  Value* const r = registers();
  Folding folding{frame().self, frame().chunk->traced,    r[Running], static_cast<uint32_t>(r[Position]), r[Total],
                  r[Other],     static_cast<int>(r[Rank])};
  const Value amount = r[Amount];
  std::fill(r + Position, r + Amount + 1, 0);
  --frame().next;
  SW_TRY(take_amount(folding, amount));
  return go_on_folding(in, folding);
}

// Here the frame's next instruction is always the FoldResume, which is skipped once the fold is done.
Status Machine::go_on_folding(const Instruction& in, Folding& folding) {
  for (;;) {
    const Entity& entity = state.entity(folding.entity);
    const std::span<const Entry> entries = state.entries(entity);
    folding.position =
        static_cast<uint32_t>(state.skip_gaps(entity, entries.data() + folding.position, in.y) - entries.data());
    if (folding.position == entries.size() || entries[folding.position].key > in.y) break;
    Value amount = nothing;
    const Status status = find_amount(in, folding, Entry(entries[folding.position]), amount);
    if (status != Status::Ok) return status == Status::Suspended ? Status::Ok : status;
    SW_TRY(take_amount(folding, amount));
  }
  registers()[Running] = folding.value;
  ++frame().next;
  return Status::Ok;
}

// Leaves `nothing` if the modifier is not in force, and gives Suspended if a frame was pushed to compute it.
Status Machine::find_amount(const Instruction& in, Folding& folding, const Entry& entry, Value& amount) {
  const Chunk* traced_code = folding.traced ? tracer->modifier_begins(folding.position, entry) : nullptr;
  const auto absent = [&](Tracer::Absence why) {
    if (folding.traced) tracer->modifier_absent(why);
    return Status::Ok;
  };
  if (folding.rank > 0 && state.rules->layers[keys::layer_of(entry.key)].base == LayerBase::Override)
    return absent(Tracer::Absence::Overridden);
  if (entry.item & custom_item) {
    amount = state.custom_modifier(entry).amount;
    return Status::Ok;
  }
  const ModifierCode& code = state.program->modifiers[entry.item];
  if (code.guarded) {
    const int phase = code.modifier->phase;
    if (phase != any_phase && phase != state.instance(entry.instance).phase) return absent(Tracer::Absence::OtherPhase);
    bool active = false;
    SW_TRY(is_active(entry.instance, frame().reader, active));
    if (!active) return absent(Tracer::Absence::Inactive);
  }
  const Chunk* chunk = traced_code ? traced_code : code.amount.chunk;
  if (!chunk) {
    amount =
        code.cell == no_id ? code.amount.constant : value_of(state.cell(state.instance(entry.instance), code.cell));
    return Status::Ok;
  }
  const uint32_t base = frame().base;
  SW_TRY(push(*chunk, base + Amount, folding.entity, entry.instance, frame().reader));
  Value* const r = thread.registers.begin() + base;
  registers()[0] = r[Running] = folding.value;
  r[Position] = folding.position;
  r[Total] = folding.total;
  r[Other] = folding.other;
  r[Rank] = folding.rank;
  r[Amount] = 0;
  std::copy_n(r + first_context, in.b + in.c - first_context, registers() + 1);
  return Status::Suspended;
}

// Counts the modifier at the fold's position and moves on, closing the layer if it was its last.
Status Machine::take_amount(Folding& folding, Value written) {
  const uint32_t position = folding.position++;
  const uint32_t key = state.entries(state.entity(folding.entity))[position].key;
  folding.layer = &state.rules->layers[keys::layer_of(key)];
  folding.on_sets = state.program->members[keys::member_of(key)].is_set;
  if (!is_nothing(written) && folding.layer->strongest_first) {
    SW_TRY(push_listed(written));
    SW_TRY(push_listed(position));
  } else if (!is_nothing(written)) {
    SW_TRY(count_amount(folding, position, written));
  }
  return state.entry_at(folding.entity, folding.position, key) ? Status::Ok : close_layer(folding);
}

Status Machine::count_amount(Folding& folding, uint32_t position, Value written) {
  const Entry entry = state.entries(state.entity(folding.entity))[position];
  const Change change = state.change_of(entry);
  Value counted = signed_amount(change, written);
  if (change == Change::Divide && !number::finite(counted))
    return modifier_fault(entry, fault_reason(Op::Divide, 1, written));
  if (folding.layer->each) {
    SW_TRY(push(*state.program->each[keys::layer_of(entry.key)], no_id, folding.entity, no_id, frame().reader));
    std::ranges::copy(std::array<Value, 3>{folding.value, counted, static_cast<Value>(folding.rank)}, registers());
    SW_TRY(finish_nested(counted));
  }
  folding.add(change, written, counted);
  folding.last = position;
  if (!number::finite(folding.total) && folding.layer->base != LayerBase::Limits && !is_reference(written))
    return modifier_fault(entry, fault_reason(Op::Add, 0, 0));
  if (!folding.traced) return Status::Ok;
  // Later modifiers may bring the result back into range.
  constexpr Value largest = std::numeric_limits<Value>::max();
  tracer->modifier_counts(position, folding.rank - 1, written, counted,
                          number::min(number::max(folding.result(), -largest), largest));
  return Status::Ok;
}

Status Machine::close_layer(Folding& folding) {
  if (folding.layer->strongest_first) {
    // `each` may read a stat with such a layer of its own, so the list is shared like a stack.
    const uint32_t first = ranked_.size();
    if (!ranked_.make_room(frame().listed / 2)) return out_of_memory();
    while (frame().listed > 0) {
      const auto position = static_cast<uint32_t>(pop_listed());
      const Value written = pop_listed();
      const Value amount =
          signed_amount(state.change_of(state.entries(state.entity(folding.entity))[position]), written);
      ranked_.push_reserved(
          {written, std::fabs(amount - (folding.layer->base == LayerBase::Factor ? 1 : 0)), position});
    }
    std::sort(ranked_.begin() + first, ranked_.end(), [](const Ranked& a, const Ranked& b) {
      return a.strength != b.strength ? a.strength > b.strength : a.position < b.position;
    });
    Status status = Status::Ok;
    for (uint32_t i = first; i < ranked_.size() && status == Status::Ok; ++i)
      status = count_amount(folding, ranked_[i].position, ranked_[i].written);
    ranked_.truncate(first);
    SW_TRY(status);
  }
  folding.value = folding.result();
  if (!number::finite(folding.value) && !is_reference(folding.value)) {
    const uint32_t last = folding.last == no_id ? folding.position - 1 : folding.last;
    return modifier_fault(state.entries(state.entity(folding.entity))[last], fault_reason(Op::Add, 0, 0));
  }
  folding.total = folding.other = 0;
  folding.rank = 0;
  return Status::Ok;
}

Status Machine::modifier_fault(const Entry& entry, std::string_view reason) {
  const Status status = fail(Status::Fault, std::string(reason));
  if (!(entry.item & custom_item)) failure.place = state.program->modifiers[entry.item].modifier->place;
  return status;
}

}  // namespace sw
