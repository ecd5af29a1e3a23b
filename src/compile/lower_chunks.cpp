// Emitting, and the outline of each sort of chunk.
#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "compile/lowering.h"

namespace sw {

size_t Lowering::emit(const Place& place, Opcode opcode, Register a, Register b, Register c, uint32_t x, uint32_t y) {
  // Past the limit the code is never run, so it only has to stop growing.
  if (++instructions_ > limits::pack_size && !chunk_.code.empty()) return 0;
  if (opcode == Opcode::Field) c = static_cast<Register>(assembler_.program.field_cells[x]);
  chunk_.code.push_back({opcode, a, b, c, x, y});
  chunk_.places.push_back(place);
  chunk_.formulas.push_back(formula_);
  return chunk_.code.size() - 1;
}

void Lowering::emit_constant(const Place& place, Opcode opcode, Register a, Register b, Value constant) {
  const uint64_t bits = bits_of(constant);
  emit(place, opcode, a, b, 0, static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32));
}

void Lowering::land(const Jumps& jumps) {
  for (const size_t jump : jumps) chunk_.code[jump].x = static_cast<uint32_t>(chunk_.code.size());
}

Register Lowering::allocate() {
  chunk_.registers = std::max(chunk_.registers, top_ + 1);
  return static_cast<Register>(top_++);
}

// Frees every register from `mark` on, and takes the first of them for a result.
Lowering::Operand Lowering::result_at(uint32_t mark) {
  top_ = mark;
  return {Operand::InRegister, allocate()};
}

void Lowering::move(Register to, const Operand& from, const Place& place) {
  if (from.where == Operand::IsConstant) return emit_constant(place, Opcode::Load, to, 0, from.constant);
  if (from.where != Operand::InRegister) emit(place, from.where == Operand::IsSelf ? Opcode::Self : Opcode::This, to);
  if (from.where == Operand::InRegister && from.at != to) emit(place, Opcode::Move, to, from.at);
}

Register Lowering::in_register(const Operand& operand, const Place& place) {
  if (operand.where == Operand::InRegister) return operand.at;
  const Register at = allocate();
  move(at, operand, place);
  return at;
}

void Lowering::admit(Register at, std::string_view name, const Domain& domain, const Place& place) {
  if (!domain.restricts()) return;
  emit(place, Opcode::Admit, at, 0, 0, static_cast<uint32_t>(chunk_.limits.size()));
  chunk_.limits.push_back({std::string(name), domain});
}

void Lowering::fail(const Place& place, std::string text, Failing how) {
  emit(place, Opcode::Fail, 0, 0, 0, static_cast<uint32_t>(chunk_.texts.size()), static_cast<uint32_t>(how));
  chunk_.texts.push_back(std::move(text));
}

void Lowering::trace(Mark mark, const Operand& operand, const Place& place, Register first, Register count) {
  if (!chunk_.traced) return;
  const uint32_t top = top_;
  emit(place, Opcode::Trace, in_register(operand, place), first, count, static_cast<uint32_t>(chunk_.marks.size()));
  chunk_.marks.push_back(mark);
  top_ = top;
}

void Lowering::bind(std::span<const Local* const> parameters) {
  for (const Local* parameter : parameters) locals_[parameter] = {Operand::InRegister, allocate()};
}

void Lowering::bind_context(const Member& member) {
  for (const Parameter& parameter : member.context) context_.push_back(parameter.local);
  bind(context_);
}

void Lowering::finish(const Operand& result, const Place& place) {
  emit(place, Opcode::Return, in_register(result, place));
}

void Lowering::member(const Definition& definition, Id stop) {
  const Member& member = rules_.members[definition.member];
  const Operand running{Operand::InRegister, allocate()};
  while (top_ < first_context) {
    // A roll can be stopped at a draw, and odds compare all that it holds then.
    const Register state = allocate();
    if (member.form == Form::Roll) emit_constant(definition.place, Opcode::Load, state, 0, 0);
  }
  chunk_.random = member.form == Form::Roll;
  bind_context(member);
  for (const Parameter& parameter : member.context) {
    chunk_.default_context.push_back(parameter.initial ? parameter.initial->value : 0);
    admit(locals_[parameter.local].at, parameter.name, parameter.local->domain, parameter.place);
  }
  const uint32_t mark = top_;
  if (definition.stored()) {
    emit_at(definition.place, Opcode::ReadStored, running.at, own, own_cell(definition.member, definition.place),
            definition.member);
  } else {
    move(running.at, value(*definition.base), definition.place);
  }
  trace({Mark::Base}, running, definition.place);

  const auto count = static_cast<Register>(context_.size());
  const size_t end = std::min<size_t>(stop, definition.steps.size());
  for (size_t i = 0; i < end; ++i) {
    top_ = mark;
    const Step& first = definition.steps[i];
    if (first.layer == no_id) {
      step(first, member.type.addends());
    } else {
      // Layers whose keys follow each other are folded in one go.
      while (!chunk_.traced && i + 1 < end && definition.steps[i + 1].layer == definition.steps[i].layer + 1) ++i;
      const uint32_t low = keys::modifier(definition.member, first.layer);
      const uint32_t high = keys::modifier(definition.member, definition.steps[i].layer);
      emit(definition.place, Opcode::Fold, running.at, first_context, count, low, high);
      emit(definition.place, Opcode::FoldResume, running.at, 1, fold_state + count, low, high);
    }
    trace({Mark::StepDone, nullptr, &first}, running, first.place);
  }
  if (stop == no_id && !definition.stored()) admit(running.at, member.name, definition.domain, definition.place);
  finish(running, definition.place);
}

// A whole pool's bounds round inwards, and a top below the bottom gives way to it.
void Lowering::bound(const Definition& pool, bool top) {
  const Expr* written = top ? pool.high : pool.low;
  if (!written) return fail(pool.place, "this pool has no top");
  const Member& member = rules_.members[pool.member];
  while (member.takes_context && top_ < first_context) allocate();
  bind_context(member);
  chunk_.default_context.resize(member.context.size());
  const uint32_t mark = top_;
  Operand bound = value(*written);
  if (pool.domain.whole)
    bound = operate(top ? Op::Floor : Op::Ceil, bound, {Operand::IsConstant}, mark, written->place);
  if (top) {
    const Operand bottom{Operand::InRegister, allocate()};
    CellAt at = own_cell(pool.member, written->place);
    ++at.row;
    emit_at(written->place, Opcode::Read, bottom.at, own, at, pool.member);
    bound = operate(Op::Max, bound, bottom, mark, written->place);
  }
  finish(bound, written->place);
}

// Column code computes only the default context.
void Lowering::hoisted_read(const Definition& definition, const Expr& read) {
  for (const Parameter& parameter : rules_.members[definition.member].context) {
    locals_[parameter.local] = {Operand::IsConstant, 0, parameter.initial->value};
  }
  finish(value(read), read.place);
}

void Lowering::step(const Step& step, Addends addends) {
  Jumps skip;
  if (step.when) jump_if(*step.when, false, skip);
  const Operand amount = value(*step.amount);
  trace({Mark::StepAmount, nullptr, &step}, amount, step.place);
  change_into(0, step.change, addends, amount, step.place.to(step.amount->place));
  land(skip);
}

void Lowering::modifier(const Modifier& modifier) {
  allocate();
  bind_context(rules_.members[modifier.member]);
  if (modifier.target) bind({&modifier.target, 1});
  const Operand absent{Operand::IsConstant, 0, nothing};
  const Expr* when = modifier.when;
  if (modifier.address && std::exchange(chunk_.traced, false)) {
    Jumps meant;
    jump_if(*modifier.address, true, meant);
    chunk_.traced = true;
    trace({Mark::OtherContext}, absent, modifier.place);
    finish(absent, modifier.place);
    land(meant);
    when = when == modifier.address ? nullptr : when->operands[1];
  }
  Jumps skip;
  if (when) jump_if(*when, false, skip);
  finish(value(*modifier.amount), modifier.place);
  if (skip.empty()) return;
  land(skip);
  trace({Mark::StepSkipped}, absent, modifier.place);
  finish(absent, modifier.place);
}

void Lowering::layer_formula(const Layer& layer, const Expr& formula) {
  chunk_.traced = false;
  allocate();
  const Local* const parameters[] = {layer.amount, layer.rank, layer.total, layer.effect};
  bind(parameters);
  finish(value(formula), layer.place);
}

void Lowering::handler(const Handler& handler) {
  chunk_.handler = &handler;
  bind(handler.parameters);
  block(handler.body);
  leave({Operand::IsConstant}, handler.place);
}

void Lowering::body(std::span<const Local* const> parameters, const Block& statements) {
  bind(parameters);
  for (const Local* parameter : parameters)
    admit(locals_[parameter].at, parameter->name, parameter->domain, parameter->place);
  block(statements);
  finish({Operand::IsConstant}, chunk_.place);
}

void Lowering::formula(std::span<const Local* const> parameters, const Expr& expr, std::string_view name,
                       const Domain* domain) {
  bind(parameters);
  const Register result = settled(expr);
  if (domain) admit(result, name, *domain, expr.place);
  emit(expr.place, Opcode::Return, result);
}

void Lowering::host_creation(const Expr& create_expr) { finish(create(create_expr, true), create_expr.place); }

}  // namespace sw
