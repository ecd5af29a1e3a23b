// Reading members, instances and families.
#include <numeric>

#include "base/ranges.h"
#include "compile/lowering.h"

namespace sw {

// One instruction on the node's operands, of which it has at most two.
Lowering::Operand Lowering::simple(const Expr& expr, Opcode opcode, uint32_t x, uint32_t y) {
  const uint32_t mark = top_;
  const bool takes_own = opcode != Opcode::Exists && opcode != Opcode::Same && opcode != Opcode::Is;
  Register operands[2] = {};
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    operands[i] = takes_own && i == 0 ? subject(expr[i]) : in_register(value(expr[i]), expr.place);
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

Lowering::Operand Lowering::property(const Expr& expr) {
  const uint32_t mark = top_;
  const Expr& of = expr[0];
  // A tether ends with its giver, and has the giver's bearer for its source, so it seldom needs to ask.
  if (of.node == Node::Field && rules_.effects[of[0].type.of].purpose == Effect::Tether) {
    if (expr.property == Property::Active && !assembler_.program.effects[of.type.of].family_conditional)
      return {Operand::IsConstant, 0, 1};
    if (expr.property == Property::Bearer)
      return followed(expr, simple(of, Opcode::Property, static_cast<uint32_t>(Property::Source), of[0].type.of), mark);
  }
  return followed(expr, simple(expr, Opcode::Property, static_cast<uint32_t>(expr.property), of.type.of), mark);
}

Lowering::Operand Lowering::read_member(const Expr& expr) {
  const bool bound = expr.node == Node::Part && is_bound(expr.part);
  const bool cached =
      expr.node == Node::Member && expr.operands.size() == 1 && rules_.members[expr.id].form != Form::Roll;
  const bool has_cell = expr.operands.size() > 1 && rules_.members[expr.id].cell_count > 0;
  if (has_cell && (bound || (expr.node == Node::Member && !chunk_.traced))) return read_cell(expr);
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

// What is constant in the index is added up here, and the rest in one register.
Lowering::CellAt Lowering::cell(Id member, const std::function<Operand(size_t)>& argument,
                                std::span<const size_t> order, const Place& place) {
  const Member& of = rules_.members[member];
  CellAt at{row_of(of.first_cell)};
  for (const size_t i : order) {
    const Domain& domain = of.context[i].local->domain;
    Id stride = of.form == Form::Pool ? 3 : 1;
    for (const Parameter& later : std::span(of.context).subspan(i + 1))
      stride *= static_cast<Id>(rules_.index_range(later.local->domain).first);
    const Value first = rules_.index_range(domain).second;
    const uint32_t mark = top_;
    Operand index = argument(i);
    if (index.where == Operand::IsConstant && domain.admit(index.constant)) {
      at.row += static_cast<Id>(index.constant - first) * stride;
      continue;
    }
    if (domain.restricts()) {
      move(static_cast<Register>(mark), index, place);
      admit((index = result_at(mark)).at, of.context[i].name, domain, place);
    }
    if (first != 0) index = operate(Op::Subtract, index, {Operand::IsConstant, 0, first}, mark, place);
    if (stride != 1)
      index = operate(Op::Multiply, index, {Operand::IsConstant, 0, static_cast<Value>(stride)}, mark, place);
    at.offset = at.offset == own ? index.at : operate(Op::Add, {Operand::InRegister, at.offset}, index, mark, place).at;
  }
  return at;
}

Lowering::CellAt Lowering::cell_of(const Expr& read) {
  std::vector<size_t> order = computing_order(read, 1);
  for (size_t& position : order) --position;
  return cell(read.id, [&](size_t i) { return value(read[i + 1]); }, order, read.place);
}

// In the member's own code, whose context is the index.
Lowering::CellAt Lowering::own_cell(Id member, const Place& place) {
  if (!rules_.members[member].stores_cells()) return {row_of(member)};
  std::vector<size_t> order(context_.size());
  std::iota(order.begin(), order.end(), 0);
  return cell(member, [&](size_t i) { return locals_[context_[i]]; }, order, place);
}

void Lowering::emit_at(const Place& place, Opcode opcode, Register a, Register entity, const CellAt& at, Id member) {
  constexpr std::pair<Opcode, Opcode> with_offsets[] = {{Opcode::Read, Opcode::ReadCell},
                                                        {Opcode::ReadStored, Opcode::ReadStoredCell},
                                                        {Opcode::Store, Opcode::StoreCell},
                                                        {Opcode::Refit, Opcode::RefitCell}};
  if (at.offset != own) opcode = ranges::find(with_offsets, opcode, &std::pair<Opcode, Opcode>::first)->second;
  if (opcode == Opcode::Read && entity == own) opcode = Opcode::ReadOwn;
  emit(place, opcode, a, entity, at.offset == own ? 0 : at.offset, at.row, member);
}

Lowering::Operand Lowering::read_cell(const Expr& expr) {
  const uint32_t mark = top_;
  const Register entity = subject(expr[0]);
  CellAt at = cell_of(expr);
  if (expr.node == Node::Part) at.row += expr.part == Part::PoolMax ? 2 : 1;
  const Operand read = result_at(mark);
  emit_at(expr.place, Opcode::Read, read.at, entity, at, expr.id);
  return read;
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

}  // namespace sw
