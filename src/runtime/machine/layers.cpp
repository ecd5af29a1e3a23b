// Folding an entity's modifiers into a value. A live amount may need frames of its own, so the fold can keep its state
// in registers while it waits.
#include <utility>
#include "base/ranges.h"
#include "base/text.h"
#include "runtime/machine/calculate.h"
#include "runtime/machine/tracer.h"

namespace sw {
namespace {

enum FoldRegister : uint8_t { Running, Position, Total, Other, Rank, Amount };

Value folded(Fold fold, Value total, Value amount) {
  switch (fold) {
    case Fold::Sum: return total + amount;
    case Fold::Product: return total * amount;
    case Fold::Max: return number::max(total, amount);
    case Fold::Min: break;
  }
  return number::min(total, amount);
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
  uint32_t position = 0;
  Value total = 0;  // For `limits` the floor, and for sets what is added.
  Value other = 0;  // For `limits` the ceiling, and for sets what is taken away.
  int rank = 0;
  const LayerCode* layer = nullptr;
  Addends addends = Addends::Numbers;
  uint32_t last = no_id;  // The position of the modifier that counted last, if that is known.

  [[nodiscard]] Value result() const {
    if (rank == 0) return value;
    if (addends == Addends::Sets && layer->base == LayerBase::Flat)
      return sw::compute<Op::Without>(sw::compute<Op::Union>(value, total), other);
    if (addends == Addends::Dice && layer->base == LayerBase::Flat) return Dice::sum(value, total);
    return layer_result(layer->base, value, total, other);
  }

  void add(Change change, Value written, Value counted) {
    const bool first = rank++ == 0;
    if (layer->base == LayerBase::Sequence) {
      const Value so_far = first ? value : total;
      total = layer->each ? apply_change(unsigned_change(change), Addends::Numbers, so_far, counted)
                          : apply_change(change, addends, so_far, written);
    } else if (layer->base == LayerBase::Limits) {
      if (first) other = -(total = -infinity);
      (change == Change::AtLeast ? total : other) =
          change == Change::AtLeast ? number::max(total, counted) : number::min(other, counted);
    } else if (addends == Addends::Sets && layer->base == LayerBase::Flat) {
      Value& set = change == Change::Add ? total : other;
      set = sw::compute<Op::Union>(set, written);
    } else if (addends == Addends::Dice && !first) {
      total = Dice::sum(total, written);
    } else {
      total = first ? counted : folded(layer->fold, total, counted);
    }
  }
};

// Afterwards the frame's next instruction is the FoldResume if the fold waits, and else the one after that.
Status Machine::fold(const Instruction& in) {
  Value* const r = registers();
  Folding folding{frame().self, frame().chunk->traced, r[Running]};
  const bool resumes = in.opcode == Opcode::FoldResume;
  if (resumes) {
    folding.position = static_cast<uint32_t>(r[Position]);
    folding.total = r[Total];
    folding.other = r[Other];
    folding.rank = static_cast<int>(r[Rank]);
    std::fill(r + Position, r + Amount, 0);
    --frame().next;
  } else {
    folding.position = state.seek(state.entity(folding.entity), in.x);
  }
  return go_on_folding(in, folding, resumes);
}

Status Machine::fold_alone(Id entity, const Chunk& member, uint32_t instruction, Value& value) {
  const Instruction* const in = &member.code[instruction];
  const uint32_t floor = thread.frames.size();
  const uint32_t first = state.seek(state.entity(entity), in->x);
  if (fold_codeless(state, state.entity(entity), first, in->y, value)) return Status::Ok;
  SW_TRY(push(member, no_id, entity, no_id, {entity, state.program->members[keys::member_of(in->x)].row}));
  registers()[Running] = value;
  ranges::copy(member.default_context, registers() + first_context);
  frame().next = in + 1;
  Status status = fold(*in);
  while (status == Status::Ok && thread.frames.size() > floor + 1) {
    status = finish_pushed(floor + 1);
    if (status == Status::Ok) status = fold(*frame().next++);
  }
  value = thread.registers[thread.frames[floor].base + Running];
  thread.frames.truncate(floor);
  return status;
}

// A modifier's code gets a frame only if it needs more than `calculate`. This then gives Suspended.
[[gnu::always_inline]] inline Status Machine::run_modifier(const Instruction& in, Folding& folding, const Chunk& chunk,
                                                           Id instance, bool by_path, Value& amount) {
  const uint32_t base = frame().base;
  const uint32_t top = frame().top();
  if (top + chunk.registers > thread.registers.size()) SW_TRY(make_room_for(chunk, top));
  Value* const r = thread.registers.begin() + base;
  Value* const callee = thread.registers.begin() + top;
  callee[0] = folding.value;
  copy_values(r + first_context, in.b + in.c - first_context, callee + 1);
  const Id bearer = by_path ? state.instance(instance).bearer : folding.entity;
  if (by_path) callee[1 + in.b + in.c - first_context] = state.entity_reference(folding.entity);
  const Frame unpushed{.chunk = &chunk, .self = bearer, .instance = instance, .reader = frame().reader};
  const Instruction* const stop = calculate(unpushed, chunk.code.data(), callee, state.entity(bearer));
  if (stop->opcode == Opcode::Return) [[likely]] {
    amount = callee[stop->a];
    return Status::Ok;
  }

  r[Running] = folding.value;
  r[Position] = folding.position;
  r[Total] = folding.total;
  r[Other] = folding.other;
  r[Rank] = folding.rank;
  SW_TRY(push(chunk, base + Amount, bearer, instance, unpushed.reader));
  frame().next = stop;
  return Status::Suspended;
}

// Leaves `nothing` if the modifier is not in force, and gives Suspended if a frame is left to compute it.
[[gnu::always_inline]] inline Status Machine::find_amount(const Instruction& in, Folding& folding, const Entry& entry,
                                                          Value& amount) {
  const ModifierCode* const known = entry.item & custom_item ? nullptr : &state.program->modifiers[entry.item];
  if (!known || (known->guarded && known->by_path)) [[unlikely]] {
    bool due = known || state.custom_modifier(entry).counts_in(*state.rules, registers() + first_context);
    if (known) SW_TRY(is_far_modifier_due(folding, entry, due));
    if (!due) return Status::Ok;
  }
  const Chunk* traced_code = folding.traced ? tracer->modifier_begins(folding.position, entry) : nullptr;
  const auto absent = [&](Tracer::Absence why) {
    if (folding.traced) tracer->modifier_absent(why);
    return Status::Ok;
  };
  if (folding.layer->base == LayerBase::Override && folding.rank > 0) return absent(Tracer::Absence::Overridden);
  if (!known) {
    amount = state.custom_modifier(entry).amount;
    return Status::Ok;
  }

  const ModifierCode& code = *known;
  if (code.guarded) {
    const int phase = code.modifier->phase;
    if (phase != any_phase && phase != state.instance(entry.instance).phase) return absent(Tracer::Absence::OtherPhase);
    const Instance& of = state.instance(entry.instance);
    bool active = of.life == Life::Alive;
    if (state.layout(of).conditional) SW_TRY(is_active(entry.instance, frame().reader, active));
    if (!active) return absent(Tracer::Absence::Inactive);
  }
  const Chunk* chunk = traced_code ? traced_code : code.amount.chunk;
  if (!chunk) {
    amount =
        code.cell == no_id ? code.amount.constant : value_of(state.cell(state.instance(entry.instance), code.cell));
    return Status::Ok;
  }
  return run_modifier(in, folding, *chunk, entry.instance, code.by_path, amount);
}

Status Machine::go_on_folding(const Instruction& in, Folding& folding, bool has_amount) {
  const Entity& entity = state.entity(folding.entity);
  const Entry* const first = state.entries(entity).data();
  const Entry* const end = state.entries_end(entity);
  folding.addends = state.program->members[keys::member_of(in.x)].addends;
  const auto passes_test = [this, base = frame().base, codes = state.program->modifiers.data(),
                            instances = state.storage.instances.begin(),
                            cells = state.storage.cells.items.begin()](const Entry& entry) {
    if (entry.item & custom_item) return true;
    const ContextTest& test = codes[entry.item].test;
    return test.form == ContextTest::None ||
           test.passes(
               thread.registers[base + test.argument],
               test.cell == no_id ? test.constant : value_of(cells[instances[entry.instance].cells + test.cell]));
  };
  for (const Entry* entry = first + folding.position;
       (entry = state.skip_gaps(entity, entry, in.y)) != end && entry->key <= in.y;) {
    const uint32_t key = entry->key;
    const LayerCode& layer = *(folding.layer = &state.program->layers[keys::layer_of(key)]);
    const bool plain = layer.plain && folding.addends == Addends::Numbers && !folding.traced;
    for (folding.position = static_cast<uint32_t>(entry - first); entry != end && entry->key == key;
         ++entry, ++folding.position) {
      // An explanation runs the whole condition instead, to show it.
      if (!folding.traced && !passes_test(*entry)) continue;
      Value amount = nothing;
      if (std::exchange(has_amount, false)) {
        amount = std::exchange(registers()[Amount], 0);
      } else if (const Status status = find_amount(in, folding, *entry, amount); status != Status::Ok) {
        return status == Status::Suspended ? Status::Ok : status;
      }
      const ModifierCode* const code = entry->item & custom_item ? nullptr : &state.program->modifiers[entry->item];
      if (code && code->scaled) [[unlikely]]
        SW_TRY(scale_amount(*entry, amount));
      if (is_nothing(amount)) continue;

      const Value counted = signed_amount(code ? code->change : state.change_of(*entry), amount);
      const Value total = folding.rank == 0 ? counted : folded(layer.fold, folding.total, counted);
      if (plain && number::finite(total) && number::finite(counted)) {
        folding.total = total;
        folding.last = folding.position;
        ++folding.rank;
      } else if (layer.collects) {
        SW_TRY(push_listed(amount));
        SW_TRY(push_listed(folding.position));
      } else {
        SW_TRY(count_amount(folding, folding.position, amount, folding.rank));
      }
    }

    if (layer.collects) SW_TRY(count_collected(folding));
    if (layer.result && folding.rank > 0) {
      SW_TRY(layer_formula(*layer.result, folding, nullptr, 0, 0, folding.value));
    } else {
      folding.value = folding.result();
    }
    if (!number::finite(folding.value) && !is_reference(folding.value))
      return modifier_fault(folding.last == no_id ? entry[-1] : first[folding.last],
                            fault_reason(operator_of(Change::Add, folding.addends), 0, 0));
    folding.total = folding.other = 0;
    folding.rank = 0;
  }
  registers()[Running] = folding.value;
  ++frame().next;
  return Status::Ok;
}

// It counts once, however many ways lead here. Its code reads its bearer as its own, so the fold subscribes for it.
Status Machine::is_far_modifier_due(const Folding& folding, const Entry& entry, bool& due) {
  const Entry* const before = folding.position > 0 ? &entry - 1 : nullptr;
  due = !before || before->key != entry.key || before->instance != entry.instance || before->item != entry.item;
  const Instance& of = state.instance(entry.instance);
  return checked(!due || state.subscribe(of.bearer, state.layout(of).channel, frame().reader));
}

Status Machine::scale(Id instance, Change change, Reader reader, Value& amount) {
  const Instance& of = state.instance(instance);
  Value product = 1;
  for (const Formula& formula : state.layout(of).scales) {
    Value factor = nothing;
    if (!is_nothing(amount)) SW_TRY(evaluate(formula, of.bearer, instance, reader, factor));
    if (is_nothing(factor)) {
      amount = nothing;
      return Status::Ok;
    }
    product *= factor;
  }
  if (product == 1) return Status::Ok;
  const bool multiplies = change == Change::Multiply || change == Change::Divide;
  amount = multiplies ? number::max(1 + (amount - 1) * product, 0) : amount * product;
  // A NaN must not pass for `nothing`.
  if (!number::finite(amount)) amount = infinity;
  return Status::Ok;
}

Status Machine::scale_amount(const Entry& entry, Value& amount) {
  SW_TRY(scale(entry.instance, state.change_of(entry), frame().reader, amount));
  return number::finite(amount) || is_nothing(amount) ? Status::Ok : modifier_fault(entry, fault_reason(Op::Add, 0, 0));
}

Status Machine::layer_formula(const Chunk& formula, const Folding& folding, const Entry* entry, Value amount, int rank,
                              Value& result) {
  const bool declared = entry && !(entry->item & custom_item);
  const Value effect = declared ? state.instance(entry->instance).effect : no_choice;
  SW_TRY(push(formula, no_id, folding.entity, no_id, frame().reader));
  ranges::copy(std::array{folding.value, amount, static_cast<Value>(rank), folding.total, effect}, registers());
  return finish_nested(result);
}

Status Machine::count_amount(Folding& folding, uint32_t position, Value written, int rank) {
  const Entry entry = state.entries(state.entity(folding.entity))[position];
  const Change change = state.change_of(entry);
  Value counted = signed_amount(change, written);
  if (change == Change::Divide && !number::finite(counted))
    return modifier_fault(entry, fault_reason(Op::Divide, 1, written));
  const LayerCode& layer = *folding.layer;
  if (layer.each) SW_TRY(layer_formula(*layer.each, folding, &entry, counted, rank, counted));
  if (layer.folder) {
    if (folding.rank++ == 0) folding.total = truth(layer.base == LayerBase::Factor);
    SW_TRY(layer_formula(*layer.folder, folding, &entry, counted, rank, folding.total));
  } else {
    folding.add(change, written, counted);
  }
  folding.last = position;
  if (!number::finite(folding.total) && folding.layer->base != LayerBase::Limits && !is_reference(written))
    return modifier_fault(entry, fault_reason(operator_of(Change::Add, folding.addends), 0, 0));
  if (!folding.traced) return Status::Ok;
  // Later modifiers may bring the result back into range.
  constexpr Value largest = std::numeric_limits<Value>::max();
  Value so_far = folding.result();
  if (layer.result) SW_TRY(layer_formula(*layer.result, folding, nullptr, 0, 0, so_far));
  tracer->modifier_counts(position, rank, written, counted, number::min(number::max(so_far, -largest), largest));
  return Status::Ok;
}

// Counts the amounts that the frame has listed with their positions.
Status Machine::count_collected(Folding& folding) {
  // `each` may read a stat with such a layer of its own, so the list is shared like a stack.
  const uint32_t first = ranked_.size();
  if (!ranked_.make_room(frame().listed / 2)) return out_of_memory();
  while (frame().listed > 0) {
    const auto position = static_cast<uint32_t>(pop_listed());
    const Value written = pop_listed();
    const Value amount = signed_amount(state.change_of(state.entries(state.entity(folding.entity))[position]), written);
    const Value strength = std::fabs(amount - (folding.layer->base == LayerBase::Factor ? 1 : 0));
    ranked_.push_reserved({written, folding.layer->strongest_first ? strength : 0, position});
  }
  std::sort(ranked_.begin() + first, ranked_.end(), [](const Ranked& a, const Ranked& b) {
    return a.strength != b.strength ? a.strength > b.strength : a.position < b.position;
  });
  Status status = Status::Ok;
  for (uint32_t i = first; i < ranked_.size() && status == Status::Ok; ++i) {
    Ranked next = ranked_[i];
    int rank = folding.rank;
    if (folding.layer->group) {
      const Entry entry = state.entries(state.entity(folding.entity))[next.position];
      status = layer_formula(*folding.layer->group, folding, &entry,
                             signed_amount(state.change_of(entry), next.written), 0, next.group);
      // Strength has done its job, and now keeps the rank.
      uint32_t earlier = i;
      while (earlier > first && bits_of(ranked_[earlier - 1].group) != bits_of(next.group)) --earlier;
      rank = earlier == first ? 0 : static_cast<int>(ranked_[earlier - 1].strength) + 1;
      ranked_[i] = {next.written, static_cast<Value>(rank), next.position, next.group};
      budget.steps -= (i - earlier) / 4;
    }
    if (status == Status::Ok) status = count_amount(folding, next.position, next.written, rank);
  }
  ranked_.truncate(first);
  return status;
}

Status Machine::modifier_fault(const Entry& entry, std::string_view reason) {
  const Status status = fail(Status::Fault, std::string(reason));
  if (!(entry.item & custom_item)) failure.place = state.program->modifiers[entry.item].modifier->place;
  return status;
}

}  // namespace sw
