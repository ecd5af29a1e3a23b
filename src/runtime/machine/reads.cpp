// Instructions that only read: members of any entity, instances, families, and draws.
#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/machine/machine.h"
#include "runtime/machine/tracer.h"

namespace sw {

Status Machine::read_member(const Instruction& in) {
  Id entity = no_id;
  SW_TRY(entity_at(in.b, in.y, entity));
  if (entity == no_id) return Status::Ok;
  if (in.opcode == Opcode::ReadStored) return not_stored(entity, in.x);
  const Entity& of = state.entity(entity);
  SW_TRY(depend_on(in.b, entity, state.layout(of).rows[in.x].channel));
  Value& result = registers()[in.a];
  if (state.is_valid(of, in.x)) {
    result = value_of(state.cell(of, in.x));
    return Status::Ok;
  }
  return read_bare_input(of, in.x, result) ? Status::Ok
                                           : push_member(entity, in.x, frame().base + in.a, frame().reader);
}

// A modifier that reads through none is just not in force, and a condition does not hold: its frames return at once,
// and the caller is told by an index of no_id. Any other such read is a fault.
Status Machine::through_none() {
  uint32_t depth = thread.frames.size() - 1;
  while (depth > floor_ && thread.frames[depth].chunk->role == Role::Field) --depth;
  const Frame& modifier = thread.frames[depth];
  if (modifier.chunk->role != Role::Modifier && modifier.chunk->role != Role::Condition) {
    const bool is_choice = frame().next[-1].opcode == Opcode::Attribute || frame().next[-1].opcode == Opcode::Setting;
    return fail(Status::Fault,
                join(quote(current_place().excerpt()), " reads through `none`",
                     is_choice ? "" : ": there is no such entity or instance"),
                "test that it exists first, as in `if owner then owner.level else 0`");
  }
  if (modifier.chunk->traced) tracer->modifier_absent(Tracer::Absence::ReadsNone);
  give(modifier.result, modifier.chunk->role == Role::Modifier ? nothing : 0);
  thread.frames.truncate(depth);
  return Status::Ok;
}

Status Machine::lacks(Id entity, Id member) {
  return fail(Status::Fault, join(describe_type(*state.rules, {Type::Entity, state.entity(entity).kind}), " has no ",
                                  quote(state.rules->member(member).name)));
}

// False if memory ran out.
bool Machine::follow(Value reference, Reader reader, Value& result) {
  // Undo can bring back what has died, so a reader subscribes to the dead too.
  const Id index = index_of(reference);
  if (reader.index != no_id && is_reference(reference)) {
    const bool of_instance = is_instance(reference);
    const bool known = of_instance ? index < state.storage.instances.size() && state.instance(index).life != Life::Free
                                   : index < state.storage.entities.size();
    const Id target = known && of_instance ? state.instance(index).bearer : index;
    if (known && state.entity(target).life != Life::Free &&
        !state.subscribe(target, of_instance ? channels::references : channels::life, reader))
      return false;
  }
  result = state.exists(reference) ? reference : none;
  return true;
}

bool Machine::take_told(Id entity, Id row, Value& result) {
  const Value* const told = teller->told(entity, row);
  if (!told || is_nothing(*told)) return false;
  result = *told;
  return true;
}

Status Machine::push_member(Id entity, Id row, uint32_t result, Reader reader) {
  if (result != no_id && teller && take_told(entity, row, thread.registers[result])) return Status::Ok;
  const Row& plan = state.layout(state.entity(entity)).rows[row];
  const bool cached = plan.use == Row::Cached;
  SW_TRY(push(*plan.code, result, entity, no_id, cached ? Reader{entity, row} : reader, cached ? row : no_id));
  copy_values(plan.context, plan.code->default_context.size(), registers() + first_context);
  return Status::Ok;
}

// Even a row that is not kept is its own reader, so that a watch hears of what it reads.
[[gnu::flatten]] Status Machine::read_uncached(Id entity, Id row, Value& result) {
  if (read_bare_input(state.entity(entity), row, result) || (teller && take_told(entity, row, result)))
    return Status::Ok;
  SW_TRY(push_member(entity, row, no_id, {entity, row}));
  return returns_at_once(result) ? Status::Ok : execute(thread.frames.size() - 1, result, true);
}

Status Machine::compute(Id entity, const Chunk& member, std::span<const Value> context, Value& result) {
  SW_TRY(push(member, no_id, entity, no_id, {}));
  copy_values(context.data(), context.size(), registers() + first_context);
  return finish_pushed(result);
}

Status Machine::perform_on_cell(Instruction in) {
  in.x += static_cast<uint32_t>(registers()[in.c]);
  if (in.opcode == Opcode::ReadStoredCell) in.opcode = Opcode::ReadStored;
  if (in.opcode == Opcode::ReadCell || in.opcode == Opcode::ReadStored) return read_member(in);
  in.opcode = in.opcode == Opcode::StoreCell ? Opcode::Store : Opcode::Refit;
  return store_member(in);
}

// Of an enum's member, or of an effect as a value.
Status Machine::read_choice(const Instruction& in) {
  const Value choice = registers()[in.b];
  if (choice == no_choice && in.opcode != Opcode::IsEffect) return through_none();
  const auto effect = static_cast<Id>(as_mask(choice));
  if (in.opcode == Opcode::IsEffect) {
    registers()[in.a] = truth(choice != no_choice && state.rules->effects[effect].is_a(in.x));
    return Status::Ok;
  }
  const FieldCode* const code = state.program->field_code(effect, in.x);
  registers()[in.a] = code ? code->formula.constant : nothing;
  if (!is_nothing(registers()[in.a])) return Status::Ok;
  return fail(
      Status::Fault,
      join(quote(state.rules->fields[in.x].name), " is no constant for ", quote(state.rules->effects[effect].name)),
      "without an instance, only a parameter that is bound to a constant, or has one as its default, can be read");
}

Status Machine::compute_member(const Instruction& in) {
  const Chunk::Parts* parts = in.opcode == Opcode::ComputePart ? &frame().chunk->parts[in.x] : nullptr;
  const Id member = parts ? parts->member : in.x;
  Id entity = no_id;
  SW_TRY(entity_at(in.y ? own : in.b, member, entity));
  if (entity == no_id) return Status::Ok;
  const Entity& of = state.entity(entity);
  const Row& row = state.layout(of).rows[state.program->members[member].row];
  SW_TRY(depend_on(in.y ? own : in.b, entity, row.channel));
  const Chunk* code = row.code;
  if (parts)
    code = of.kind - parts->first_kind < parts->by_kind.size() ? parts->by_kind[of.kind - parts->first_kind] : nullptr;
  if (!code)
    return fail(Status::Fault, join(describe_type(*state.rules, {Type::Entity, of.kind}), " has no such step"));
  const uint32_t base = frame().base;
  SW_TRY(push(*code, base + in.a, entity, no_id, frame().reader));
  copy_values(thread.registers.begin() + base + in.b + 1, in.c - 1, registers() + first_context);
  return Status::Ok;
}

Status Machine::field(const Instruction& in) {
  Id index = no_id;
  SW_TRY(instance_at(in.b, index));
  if (index == no_id) return Status::Ok;
  const Instance& instance = state.instance(index);
  if (frame().reader.index != no_id) SW_TRY(depend_on(in.b, instance.bearer, state.program->effects[in.y].channel));
  const FieldCode* code = field_code(instance, in.x);
  if (code && code->cell == no_id && code->formula.chunk) {
    return push(*code->formula.chunk, frame().base + in.a, instance.bearer, index, frame().reader);
  }
  const Value value =
      !code ? nothing : (code->cell == no_id ? code->formula.constant : value_of(state.cell(instance, code->cell)));
  registers()[in.a] = value;
  if (!is_nothing(value)) return Status::Ok;
  return fail(Status::Fault, join(quote(state.rules->fields[in.x].name), " has no value here"),
              "a parameter's default can read only the parameters before it");
}

Status Machine::read_field(Id instance, Id field_id, Value& result) {
  const FieldCode& code = *field_code(state.instance(instance), field_id);
  if (code.cell == no_id) return evaluate(code.formula, state.instance(instance).bearer, instance, {}, result);
  result = value_of(state.cell(state.instance(instance), code.cell));
  return Status::Ok;
}

Status Machine::property(const Instruction& in) {
  Id index = no_id;
  SW_TRY(instance_at(in.b, index));
  if (index == no_id) return Status::Ok;
  const Instance& instance = state.instance(index);
  if (frame().reader.index != no_id) SW_TRY(depend_on(in.b, instance.bearer, state.program->effects[in.y].channel));
  const Reader reader = frame().reader;
  Value value = 0;
  switch (static_cast<Property>(in.x)) {
    case Property::Stacks: value = instance.stacks; break;
    case Property::Effect: value = instance.effect; break;
    case Property::Source: value = instance.source; break;
    case Property::Bearer:
      value = state.entity(instance.bearer).handle == 0 ? none : state.entity_reference(instance.bearer);
      break;
    case Property::Active: {
      bool active = false;
      SW_TRY(is_active(index, reader, active));
      value = truth(active);
      break;
    }
    case Property::Elapsed:
    case Property::Remaining: {
      const bool elapsed = static_cast<Property>(in.x) == Property::Elapsed;
      state.note_read(State::time_cell);
      if (!elapsed && instance.ends == never)
        return fail(Status::Fault, "this instance has no end, so it has no `remaining`");
      if (!state.subscribe(0, channels::clock, reader)) return out_of_memory();
      value = to_units(elapsed ? state.now_of(instance) - instance.started : state.time_left(instance));
    }
  }
  registers()[in.a] = value;
  return Status::Ok;
}

Status Machine::passes_conditions(Id instance, Reader reader, bool& passes) {
  Value holds = 1;
  for (const Formula& condition : state.layout(state.instance(instance)).active_when) {
    if (holds != 0) SW_TRY(evaluate(condition, state.instance(instance).bearer, instance, reader, holds));
  }
  passes = holds != 0;
  return Status::Ok;
}

Status Machine::is_active(Id instance, Reader reader, bool& active) {
  const Instance& of = state.instance(instance);
  active = of.life == Life::Alive;
  if (!active || !state.layout(of).conditional) return Status::Ok;
  const Id rivals = state.rules->effects[of.effect].rivals;
  if (rivals == no_id) return passes_conditions(instance, reader, active);
  Id winner = no_id;
  SW_TRY(strongest(of.bearer, rivals, reader, winner));
  active = winner == instance;
  return Status::Ok;
}

// Every rival asks in turn, so the answer is remembered until anything changes.
Status Machine::strongest(Id entity, Id family, Reader reader, Id& winner) {
  const auto& last = last_strongest_;
  winner = last.winner;
  if (last.version == state.version && last.entity == entity && last.family == family && last.reader == reader)
    return Status::Ok;
  winner = no_id;
  Value best = 0;
  const uint32_t key = keys::family(family);
  for (uint32_t at = state.seek(state.entity(entity), key); const Entry* entry = state.entry_at(entity, at, key);
       ++at) {
    const Id rival = entry->instance;
    bool passes = state.rules->effects[state.instance(rival).effect].rivals == family;
    if (passes) SW_TRY(passes_conditions(rival, reader, passes));
    Value strength = 0;
    if (passes) SW_TRY(evaluate(state.layout(state.instance(rival)).strength, entity, rival, reader, strength));
    if (!passes || is_nothing(strength) || (winner != no_id && strength <= best)) continue;
    winner = rival;
    best = strength;
  }
  last_strongest_ = {state.version, entity, family, reader, winner};
  return Status::Ok;
}

Status Machine::in_force(const Instruction& in) {
  Id entity = no_id;
  SW_TRY(entity_at(in.b, no_id, entity));
  if (entity == no_id) return Status::Ok;
  SW_TRY(depend_on(in.b, entity, state.program->effects[in.x].channel));
  Value instance = none;
  const std::span<const Entry> found = state.entries(state.entity(entity), keys::family(in.x));
  const size_t first =
      found.empty() ? 0 : static_cast<size_t>(found.data() - state.entries(state.entity(entity)).data());
  bool active = false;
  for (size_t at = first + found.size(); !active && at-- > first;) {
    const Id candidate = state.entries(state.entity(entity))[at].instance;
    SW_TRY(is_active(candidate, frame().reader, active));
    if (active) instance = state.instance_reference(candidate);
  }
  registers()[in.a] = instance;
  return Status::Ok;
}

// The cursor is 0 at first, and then one past a position in the entity's list.
Status Machine::next_instance(const Instruction& in) {
  Id entity = no_id;
  SW_TRY(entity_at(in.b, no_id, entity));
  if (entity == no_id) return Status::Ok;
  Value* const r = registers();
  if (r[in.c] == 0) SW_TRY(depend_on(in.b, entity, state.program->effects[in.y].channel));
  const uint32_t at =
      r[in.c] == 0 ? state.seek(state.entity(entity), keys::family(in.y)) : static_cast<uint32_t>(r[in.c]);
  const Entry* entry = state.entry_at(entity, at, keys::family(in.y));
  if (!entry) jump(in);
  r[in.a] = entry ? state.instance_reference(entry->instance) : none;
  r[in.c] = at + 1;
  return Status::Ok;
}

Status Machine::draw(const Instruction& in) {
  Value* const r = registers();
  Draw wanted = in.c == 0 ? frame().chunk->draws[in.y] : Draw{};
  if (in.c != 0) {
    const std::string problem = make_draw(static_cast<DrawKind>(in.x), {r + in.b, in.c}, wanted);
    if (!problem.empty()) return fail(Status::Fault, problem);
  }
  if (frame().chunk->traced) tracer->drew(wanted);
  Value outcome = 0;
  if (!chooser) {
    Generator generator(state.storage.scalars.generator);
    outcome = generator.sample(wanted);
    state.storage.scalars.generator = generator.state();
  } else {
    cycles_.restart();
    --frame().next;
    if (!chooser->choose(wanted, outcome)) return Status::Suspended;
    ++frame().next;
  }
  r[in.a] = outcome;
  return add_work(static_cast<uint64_t>(work_of(wanted)));
}

Status Machine::trace(const Instruction& in) {
  tracer->mark(frame().chunk->marks[in.x], registers()[in.a], {registers() + in.b, in.c});
  return Status::Ok;
}

}  // namespace sw
