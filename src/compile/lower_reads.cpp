// Reading members, instances and families.
#include <utility>

#include "compile/lowering.h"

namespace sw {

// One instruction on the node's operands, of which it has at most two.
Lowering::Operand Lowering::simple(const Expr& expr, Opcode opcode, uint32_t x, uint32_t y) {
  const uint32_t mark = top_;
  const bool takes_own = opcode != Opcode::Exists && opcode != Opcode::Same && opcode != Opcode::Is;
  Register operands[2] = {};
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    operands[i] = takes_own ? subject(expr[i]) : in_register(value(expr[i]), expr.place);
  }
  const Operand result = result_at(mark);
  emit(expr.place, opcode, result.at, operands[0], operands[1], x, y);
  return result;
}

// Every reference that a formula loads passes through here, so that a cache learns that it depends on its existing.
Lowering::Operand Lowering::followed(const Expr& expr, const Operand& operand, uint32_t mark) {
  if (!expr.type.is_reference()) return operand;
  const Operand result = result_at(mark);
  emit(expr.place, Opcode::Follow, result.at, operand.at);
  return result;
}

Lowering::Operand Lowering::read_member(const Expr& expr) {
  const bool bound = expr.node == Node::Part && is_bound(expr.part);
  const bool cached =
      expr.node == Node::Member && expr.operands.size() == 1 && rules_.members[expr.id].form != Form::Roll;
  if (!bound && !cached) return compute_member(expr);
  const Id row = row_of(expr.id) + (bound ? 1 + (expr.part == Part::PoolMax) : 0);
  const uint32_t mark = top_;
  const Register entity = chunk_.traced ? push(expr[0]) : subject(expr[0]);
  const Operand read = result_at(chunk_.traced ? top_ : mark);
  emit(expr.place, entity == own ? Opcode::ReadOwn : Opcode::Read, read.at, entity, 0, row, expr.id);
  if (cached) trace({Mark::Read, &expr}, read, expr.place, entity, 1);
  move(static_cast<Register>(mark), read, expr.place);
  return result_at(mark);
}

Lowering::Operand Lowering::compute_member(const Expr& expr) {
  const Member& member = rules_.members[expr.id];
  const uint32_t mark = top_;
  const Operand entity = value(expr[0]);
  const Register first = result_at(mark).at;
  move(first, entity, expr.place);
  push_arguments(expr, 1);
  for (size_t i = expr.operands.size() - 1; i < member.context.size(); ++i) push(*member.context[i].initial);
  const auto count = static_cast<Register>(1 + member.context.size());
  const Operand read = result_at(chunk_.traced ? top_ : mark);
  if (expr.node == Node::Member) {
    emit(expr.place, Opcode::Compute, read.at, first, count, expr.id, entity.where == Operand::IsSelf);
    trace({Mark::Read, &expr}, read, expr.place, first, count);
  } else {
    Chunk::Parts parts{expr.id, expr[0].type.of, {}};
    for (Id kind = parts.first_kind; kind <= rules_.kinds[parts.first_kind].last_descendant; ++kind) {
      const Definition& definition = rules_.definition(kind, expr.id);
      const Id stop = definition.stop_for(expr);
      parts.by_kind.push_back(stop == no_id ? nullptr : &assembler_.part(definition, stop));
    }
    instructions_ += parts.by_kind.size() / 4;
    emit(expr.place, Opcode::ComputePart, read.at, first, count, static_cast<uint32_t>(chunk_.parts.size()),
         entity.where == Operand::IsSelf);
    chunk_.parts.push_back(std::move(parts));
  }
  move(first, read, expr.place);
  return result_at(mark);
}

Lowering::Operand Lowering::or_else(const Expr& expr) {
  const uint32_t mark = top_;
  const Expr& read = expr[0];
  const Register at = push(read[0]);
  const size_t absent = emit(expr.place, Opcode::JumpUnless, at);
  const bool field = read.node == Node::Field;
  emit(expr.place, field ? Opcode::Field : Opcode::Property, at, at, 0,
       field ? read.id : static_cast<uint32_t>(read.property), read[0].type.of);
  followed(expr, {Operand::InRegister, at}, mark);
  // None is 0, so a fallback of 0 is already in place.
  const Jumps done = expr.value == 0 ? Jumps{} : Jumps{emit(expr.place, Opcode::Jump)};
  land({absent});
  if (!done.empty()) emit_constant(expr.place, Opcode::Load, at, 0, expr.value);
  land(done);
  return result_at(mark);
}

Lowering::Operand Lowering::query(const Expr& expr) {
  const uint32_t mark = top_;
  const Place& place = expr.place;
  const Operand zero{Operand::IsConstant};
  const Operand total{Operand::InRegister, in_register(zero, place)};
  const Register entity = subject(expr[0]);
  const Register cursor = in_register(zero, place);
  const bool extreme = expr.query == Query::Min || expr.query == Query::Max;
  const Register seen = extreme ? in_register(zero, place) : 0;
  const Operand element = locals_[expr.local] = {Operand::InRegister, allocate()};

  // An explanation shows what a query gives, not each turn of it.
  const bool traced = std::exchange(chunk_.traced, false);
  const size_t next = emit(place, Opcode::Next, element.at, entity, cursor, 0, expr.id);
  Jumps again;
  if (expr.operands[1]) jump_if(expr[1], false, again);
  const Operand each = expr.operands[2] ? value(expr[2]) : Operand{Operand::IsConstant, 0, 1};
  chunk_.traced = traced;
  switch (expr.query) {
    case Query::Count:
    case Query::Sum: operate_into(total.at, Op::Add, total, each, place); break;
    case Query::Min:
    case Query::Max: {
      const size_t compare = emit(place, Opcode::JumpIf, seen);
      move(total.at, each, place);
      emit_constant(place, Opcode::Load, seen, 0, 1);
      land({compare});
      operate_into(total.at, expr.query == Query::Min ? Op::Min : Op::Max, total, each, place);
      break;
    }
    case Query::Newest:
    case Query::Oldest: move(total.at, element, place); break;
  }
  if (expr.query != Query::Oldest) again.push_back(emit(place, Opcode::Jump));
  for (const size_t jump : again) chunk_.code[jump].x = static_cast<uint32_t>(next);
  land({next});
  return result_at(mark);
}

}  // namespace sw
