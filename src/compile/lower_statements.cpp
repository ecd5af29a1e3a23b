// Statements, and the formulas that change the world.
#include <algorithm>
#include <utility>

#include "base/ranges.h"
#include "compile/lowering.h"

namespace sw {

void Lowering::block(const Block& statements) {
  const uint32_t mark = top_;
  for (const Stmt* stmt : statements) statement(*stmt);
  top_ = mark;
}

// A batch settles at its end. What set a handler off settles once all of them have run.
void Lowering::settle(const Place& place) {
  if (holds_ == 0 && chunk_.role != Role::Handler) emit(place, Opcode::Settle);
}

// Pushes a formula's value, and settles if computing it changed the world.
Register Lowering::settled(const Expr& expr) {
  const Register at = push_whole(expr);
  if (expr.does & does::write) settle(expr.place);
  return at;
}

void Lowering::jump_unless_settled(const Expr& condition, Jumps& jumps) {
  if (!(condition.does & does::write)) return jump_if(condition, false, jumps);
  jumps.push_back(emit(condition.place, Opcode::JumpUnless, settled(condition)));
  --top_;
}

void Lowering::leave(const Operand& result, const Place& place) {
  const Register at = in_register(result, place);
  for (uint32_t i = 0; i < holds_; ++i) emit(place, Opcode::Release);
  if (holds_ > 0 && chunk_.role != Role::Handler) emit(place, Opcode::Settle);
  emit(place, Opcode::Return, at);
}

void Lowering::statement(const Stmt& stmt) {
  const Place& place = stmt.place;
  const uint32_t mark = top_;
  emit(place, Opcode::Statement, 0, 0, 0, 0, chunk_.role == Role::Scenario && holds_ == 0 && !atomic_);
  bool writes = false;
  switch (stmt.verb) {
    case Verb::Let:
      locals_[stmt.local] = {Operand::InRegister, settled(*stmt.value)};
      admit(static_cast<Register>(mark), stmt.local->name, stmt.local->domain, place);
      return;
    case Verb::Assign:
      assignment(stmt);
      writes = stmt.target->node != Node::Local || (stmt.value->does & does::write);
      break;
    case Verb::Do:
      formula_ = stmt.value;
      stmt.value->node == Node::Apply ? apply(*stmt.value, 0, 0) : value(*stmt.value);
      formula_ = nullptr;
      writes = true;
      break;
    case Verb::If: {
      Jumps otherwise;
      jump_unless_settled(*stmt.value, otherwise);
      block(stmt.body);
      const Jumps done = stmt.otherwise.empty() ? Jumps{} : Jumps{emit(place, Opcode::Jump)};
      land(otherwise);
      block(stmt.otherwise);
      land(done);
      break;
    }
    case Verb::While:
    case Verb::Repeat: loop(stmt); break;
    case Verb::For:
    case Verb::RemoveFamily:
      stmt.verb == Verb::For && (stmt.value->over != Over::Instances || stmt.value->operands[2]) ? for_items(stmt)
                                                                                                 : for_each(stmt);
      writes = true;
      break;
    case Verb::Return:
      leave(stmt.value ? Operand{Operand::InRegister, settled(*stmt.value)} : Operand{Operand::IsConstant}, place);
      break;
    case Verb::Cancel: leave({Operand::IsConstant, 0, 1}, place); break;
    case Verb::Refuse: fail(place, stmt.text, Failing::Refusal); break;
    case Verb::Remove:
    case Verb::Destroy:
      emit(place, stmt.verb == Verb::Remove ? Opcode::Remove : Opcode::Destroy, 0, push(*stmt.value));
      writes = true;
      break;
    case Verb::Batch:
      emit(place, Opcode::Hold);
      ++holds_;
      block(stmt.body);
      --holds_;
      emit(place, Opcode::Release);
      writes = true;
      break;
    case Verb::Wait: wait(stmt); break;
    case Verb::Expect: expectation(stmt, *stmt.value); break;
    case Verb::ExpectRefused: {
      const size_t attempt = emit(place, Opcode::Attempt);
      const bool outer = std::exchange(atomic_, true);
      block(stmt.body);
      atomic_ = outer;
      finish({Operand::IsConstant}, place);
      land({attempt});
      break;
    }
  }
  if (writes) settle(place);
  top_ = mark;
}

void Lowering::assignment(const Stmt& stmt) {
  const Expr& target = *stmt.target;
  const Addends addends = target.type.addends();
  if (target.node == Node::Local) {
    const Register at = locals_[target.local].at;
    change_into(at, stmt.change, addends, value(*stmt.value), stmt.place);
    return admit(at, target.local->name, target.local->domain, stmt.place);
  }
  const Register whose = subject(target[0]);
  Opcode read = Opcode::ReadStored;
  Opcode store = Opcode::Store;
  CellAt at{target.id};
  bool refits = false;
  if (target.node == Node::Member) {
    const Member& member = rules_.members[target.id];
    formula_ = &target;
    at = target.operands.size() > 1 ? cell_of(target) : CellAt{row_of(target.id)};
    formula_ = nullptr;
    refits = member.form == Form::Pool;
  } else {
    read = target.node == Node::Field ? Opcode::Field : Opcode::Property;
    store = target.node == Node::Field ? Opcode::StoreField : Opcode::StoreProperty;
    if (target.node == Node::Property) at.row = static_cast<uint32_t>(target.property);
  }
  // The old value is read last, since the right side may change it, or move its top.
  if (refits) emit_at(stmt.place, Opcode::Refit, 0, whose, at, target.id);
  Operand amount = value(*stmt.value);
  if (stmt.change != Change::Set) {
    if (refits && (stmt.value->does & does::write)) emit_at(stmt.place, Opcode::Refit, 0, whose, at, target.id);
    const Register current = allocate();
    formula_ = &target;
    emit_at(target.place, read, current, whose, at, target.id);
    formula_ = nullptr;
    change_into(current, stmt.change, addends, amount, stmt.place);
    amount = {Operand::InRegister, current};
  }
  emit_at(stmt.place, store, in_register(amount, stmt.place), whose, at, target.id);
}

void Lowering::wait(const Stmt& stmt) {
  const Place& place = stmt.place;
  const size_t waited = emit(place, Opcode::Wait, 0, settled(*stmt.value));
  const size_t instant = emit(place, Opcode::NextInstant);
  for (const Opcode opcode : {Opcode::Hold, Opcode::FireDue, Opcode::Release, Opcode::Settle}) emit(place, opcode);
  emit(place, Opcode::Jump, 0, 0, 0, static_cast<uint32_t>(instant));
  land({waited, instant});
}

void Lowering::loop(const Stmt& stmt) {
  const Place& place = stmt.place;
  const Operand left{Operand::InRegister, stmt.verb == Verb::Repeat ? settled(*stmt.value) : Register{0}};
  if (stmt.verb == Verb::Repeat) admit(left.at, "repeat", {number_type, true, 0}, place);
  const auto start = static_cast<uint32_t>(chunk_.code.size());
  Jumps done;
  if (stmt.verb == Verb::Repeat) {
    done.push_back(emit(place, Opcode::JumpUnless, left.at));
    operate_into(left.at, Op::Subtract, left, {Operand::IsConstant, 0, 1}, place);
  } else {
    jump_unless_settled(*stmt.value, done);
  }
  if (stmt.body.empty()) emit(place, Opcode::Statement);
  block(stmt.body);
  emit(place, Opcode::Loop, 0, 0, 0, start);
  land(done);
}

// The instances are listed first, so that the body may add and remove them freely.
void Lowering::for_each(const Stmt& stmt) {
  const Place& place = stmt.place;
  const bool removing = stmt.verb == Verb::RemoveFamily;
  const Register entity = subject(removing ? *stmt.target : (*stmt.value)[0]);
  const Register source = removing && stmt.value ? push(*stmt.value) : Register{0};
  const Register count = allocate();
  const Register element = allocate();
  emit(place, Opcode::Gather, count, entity, 0, removing ? stmt.family : stmt.value->id);
  const size_t take = emit(place, Opcode::Take, element, count);
  Jumps again;
  if (!removing) {
    locals_[stmt.value->local] = {Operand::InRegister, element};
    if (const Expr* where = stmt.value->operands[1]) jump_if(*where, false, again);
    block(stmt.body);
  } else {
    if (stmt.value) {
      const Register test = allocate();
      emit(place, Opcode::Property, test, element, 0, static_cast<uint32_t>(Property::Source));
      emit(place, Opcode::Same, test, test, source);
      again.push_back(emit(place, Opcode::JumpUnless, test));
    }
    emit(place, Opcode::Remove, 0, element);
  }
  again.push_back(emit(place, Opcode::Jump));
  for (const size_t jump : again) chunk_.code[jump].x = static_cast<uint32_t>(take);
  land({take});
}

// Looks through `and` and functions, so that a failure can show the two sides that differ.
void Lowering::expectation(const Stmt& stmt, const Expr& condition) {
  const uint32_t mark = top_;
  const Place& place = stmt.place;
  if (condition.node == Node::And) {
    expectation(stmt, condition[0]);
    expectation(stmt, condition[1]);
  } else if (condition.node == Node::Call) {
    bind_arguments(condition);
    expectation(stmt, *rules_.functions[condition.id].body);
  } else {
    const bool sides = condition.node == Node::Operate && (is_comparison(condition.op) || condition.op == Op::Subset);
    const Operand left{Operand::InRegister, settled(sides ? condition[0] : condition)};
    const Operand right{Operand::InRegister, sides ? settled(condition[1]) : left.at};
    if (stmt.target) push(*stmt.target);
    const auto count = static_cast<Register>(sides ? top_ - mark : 0);
    const Register holds = sides ? operate(condition.op, left, right, top_, place).at : left.at;
    emit(place, Opcode::Expect, holds, left.at, count, static_cast<uint32_t>(chunk_.marks.size()));
    chunk_.marks.push_back({Mark::Expectation, &condition, nullptr, &stmt});
  }
  top_ = mark;
}

Lowering::Operand Lowering::create(const Expr& expr, bool for_host) {
  const uint32_t mark = top_;
  const Place& place = expr.place;
  for (const Assignment& argument : expr.arguments) {
    // What the host gives in its place is not worked out, and so draws nothing.
    const bool may_skip = for_host && argument.value->node != Node::Constant;
    const Jumps given =
        may_skip ? Jumps{emit(place, Opcode::HostArgument, static_cast<Register>(top_), 0, 0, 0, argument.id)}
                 : Jumps{};
    push(*argument.value);
    land(given);
  }
  const auto is_pool = [&](size_t i) { return rules_.member(expr.arguments[i].id).form == Form::Pool; };
  const auto amounts = static_cast<Register>(top_);
  const KindLayout& layout = assembler_.program.kinds[expr.id];
  for (const PoolLayout& pool : layout.pools) {
    auto given = ranges::find(expr.arguments, layout.rows[pool.row].member, &Assignment::id);
    if (given == expr.arguments.end())
      given = ranges::find(expr.arguments, rules_.whole_member(layout.rows[pool.row].member), &Assignment::id);
    const auto at = static_cast<Register>(mark + (given - expr.arguments.begin()));
    const Operand unknown{Operand::IsConstant, 0, nothing};
    move(allocate(), given == expr.arguments.end() ? unknown : Operand{Operand::InRegister, at}, place);
    move(allocate(), unknown, place);
  }
  const Register entity = allocate();
  // Pools are filled before an effect too, so that its defaults and conditions see them full.
  const auto fill_pools = [&](Id for_effect) {
    emit(place, Opcode::FillPools, entity, amounts, static_cast<Register>(entity - amounts), for_host, for_effect);
  };
  emit(place, Opcode::Hold);
  emit(place, Opcode::NewEntity, entity, 0, 0, expr.id);
  for (size_t i = 0; i < expr.arguments.size(); ++i) {
    const Assignment& argument = expr.arguments[i];
    if (!is_pool(i))
      emit(argument.value->place, Opcode::Store, static_cast<Register>(mark + i), entity, 0, row_of(argument.id),
           argument.id);
  }
  if (for_host) emit(place, Opcode::Given, 0, entity);
  for (const Expr* effect : expr.operands) {
    if (assembler_.program.effects[effect->id].sees_pools) fill_pools(effect->id);
    apply(*effect, entity, apply_flags::start_later);
  }
  fill_pools(no_id);
  for (size_t i = 0; i <= expr.operands.size(); ++i) emit(place, Opcode::Start, 0, static_cast<Register>(entity + i));
  emit(place, Opcode::Release);
  settle(place);
  move(static_cast<Register>(mark), {Operand::InRegister, entity}, place);
  return result_at(mark);
}

// `bearer` is used only in a creation, where the node has none.
Lowering::Operand Lowering::apply(const Expr& expr, Register bearer, uint32_t flags) {
  const uint32_t mark = top_;
  const Place& place = expr.place;
  const bool chosen = expr.operands.size() > 2;
  const Register choice = chosen ? push(expr[2]) : Register{0};
  const uint32_t first = top_;
  for (const Assignment& argument : expr.arguments) push(*argument.value);
  if (expr.operands[0]) bearer = push(expr[0]);
  const Register source = expr.operands[1] ? push(expr[1]) : in_register({Operand::IsConstant}, place);
  const Register instance = chosen ? choice : allocate();
  const bool copies = chosen && expr[2].type.tag == Type::Instance;
  emit(place, chosen ? Opcode::NewInstanceOf : Opcode::NewInstance, instance, bearer, source, chosen ? copies : expr.id,
       expr.operands[1] != nullptr);
  for (size_t i = 0; i < expr.arguments.size(); ++i) {
    const Assignment& argument = expr.arguments[i];
    const bool stacks = argument.id == stacks_field;
    emit(argument.value->place, stacks ? Opcode::StoreProperty : Opcode::StoreField, static_cast<Register>(first + i),
         instance, 0, stacks ? static_cast<uint32_t>(Property::Stacks) : argument.id);
  }
  const Operand result = result_at(mark);
  emit(place, Opcode::Apply, result.at, instance, 0, flags | expr.flags);
  return result;
}

// Its value is all of the registers that it leaves taken: the entity, `cancelled`, and the parameters.
Lowering::Operand Lowering::emit_event(const Expr& expr) {
  const Register first = push(expr[0]);
  in_register({Operand::IsConstant}, expr.place);
  push_arguments(expr, 1);
  emit(expr.place, Opcode::Emit, 0, first, static_cast<Register>(expr.operands.size() + 1), expr.id);
  return {Operand::InRegister, first};
}

Lowering::Operand Lowering::act(const Expr& expr) {
  const uint32_t mark = top_;
  push_arguments(expr);
  const Operand result = result_at(mark);
  const bool in_handler = chunk_.role == Role::Handler;
  if (in_handler) emit(expr.place, Opcode::Hold);
  emit(expr.place, Opcode::Call, result.at, result.at, static_cast<Register>(expr.operands.size()), expr.id);
  if (in_handler) emit(expr.place, Opcode::Release);
  return result;
}

}  // namespace sw
