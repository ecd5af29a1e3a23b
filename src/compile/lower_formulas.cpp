// Arithmetic, conditions, calls and draws.
#include <algorithm>
#include <numeric>
#include <utility>

#include "base/limits.h"
#include "base/ranges.h"
#include "compile/lowering.h"

namespace sw {
namespace {

Opcode opcode_of(Op op) { return static_cast<Opcode>(op); }

Opcode opcode_with_constant(Op op) {
  return static_cast<Opcode>(static_cast<int>(Opcode::AddK) + static_cast<int>(op) - static_cast<int>(Op::Add));
}

// The operator that gives the same bits with its sides swapped.
std::optional<Op> mirror_of(Op op) {
  constexpr std::pair<Op, Op> mirrors[] = {{Op::Add, Op::Add},
                                           {Op::Multiply, Op::Multiply},
                                           {Op::Subset, Op::Superset},
                                           {Op::Less, Op::Greater},
                                           {Op::Greater, Op::Less}};
  const auto* const found = ranges::find(mirrors, op, &std::pair<Op, Op>::first);
  return found == std::end(mirrors) ? std::nullopt : std::optional(found->second);
}

// Whether an explanation lists this among a formula's inputs. Members trace themselves, with whose they are.
bool is_input(const Expr& expr) {
  switch (expr.node) {
    case Node::Constant: return expr.id != no_id;
    case Node::Exists:
    case Node::Part:
    case Node::Field:
    case Node::Property:
    case Node::OrElse:
    case Node::Query:
    case Node::Call:
    case Node::Table:
    case Node::Attribute: return !expr.type.is_reference() && expr.type.tag != Type::Die;
    // The terms of a `dice` that is thrown have no words of their own, and the `dice` is read.
    case Node::Draw: return expr.operands.empty() || expr[0].node != Node::Operate || expr[0].op != Op::DicePart;
    case Node::Let:
    case Node::Listed:
    case Node::Local:
    case Node::Incoming:
    case Node::Self:
    case Node::This:
    case Node::World:
    case Node::Now:
    case Node::Operate:
    case Node::Clamp:
    case Node::Lerp:
    case Node::And:
    case Node::Or:
    case Node::If:
    case Node::Match:
    case Node::Same:
    case Node::Is:
    case Node::Member:
    case Node::InForce:
    case Node::Create:
    case Node::Apply:
    case Node::Emit:
    case Node::Outcome:
    case Node::Act:
    case Node::Mean: break;
  }
  return false;
}

}  // namespace

// The positions of a call's operands from `first` on, in the order in which they are computed. Where one may draw or
// write, that is the order in which they are written, and the defaults come last.
std::vector<size_t> Lowering::computing_order(const Expr& call, size_t first) {
  std::vector<size_t> order(call.operands.size() - first);
  std::iota(order.begin(), order.end(), first);
  const auto matters = [&](size_t i) { return (call[i].does & (does::draw | does::write)) != 0; };
  const auto column = [&](size_t i) { return call.place.contains(call[i].place) ? call[i].place.begin : UINT32_MAX; };
  if (std::any_of(order.begin(), order.end(), matters))
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return column(a) < column(b); });
  return order;
}

Lowering::Operand Lowering::value(const Expr& expr) {
  if (instructions_ > limits::pack_size) return {};
  ++instructions_;  // Folding away takes time too.
  const Expr* const outer = std::exchange(formula_, formula_ ? formula_ : &expr);
  const Operand result = untraced_value(expr);
  formula_ = outer;
  const bool in_context =
      expr.node == Node::Local && std::find(context_.begin(), context_.end(), expr.local) != context_.end();
  if (is_input(expr) || (in_context && !expr.type.is_reference())) trace({Mark::Read, &expr}, result, expr.place);
  return in_context ? followed(expr, result, top_) : result;
}

Lowering::Operand Lowering::untraced_value(const Expr& expr) {
  const uint32_t mark = top_;
  switch (expr.node) {
    case Node::Constant: return {Operand::IsConstant, 0, expr.value};
    case Node::Local: return locals_[expr.local];
    case Node::Incoming: return followed(expr, {Operand::InRegister, 0}, mark);
    case Node::Self: return {Operand::IsSelf};
    case Node::This: return {Operand::IsThis};
    case Node::World: return simple(expr, Opcode::World);
    case Node::Now: return simple(expr, Opcode::Now);
    case Node::Operate:
    case Node::Clamp:
    case Node::Lerp: return arithmetic(expr);
    case Node::And:
    case Node::Or: return logic(expr);
    case Node::If: return conditional(expr);
    case Node::Match: return choice(expr);
    case Node::Call: return call(expr);
    case Node::Table: return rules_.tables[expr.id].is_plain() ? simple(expr, Opcode::LookUp, expr.id) : look_up(expr);
    case Node::Let: return let(expr);
    case Node::Attribute:
      return simple(expr, expr[0].type.tag == Type::Enum ? Opcode::Attribute : Opcode::Setting, expr.id);
    case Node::Listed: return simple(expr, Opcode::Listed, 0, expr.id);
    case Node::Exists: return simple(expr, Opcode::Exists);
    case Node::Same: return simple(expr, Opcode::Same);
    case Node::Is: return simple(expr, expr[0].type.tag == Type::Effect ? Opcode::IsEffect : Opcode::Is, expr.id);
    case Node::Member:
    case Node::Part: return followed(expr, read_member(expr), mark);
    case Node::Field: {
      // A tether is told of its giver's end by its path, and need not hear of each instance that comes or goes there.
      const Operand field = simple(expr, Opcode::Field, expr.id, expr[0].type.of);
      return rules_.effects[expr[0].type.of].purpose == Effect::Tether ? field : followed(expr, field, mark);
    }
    case Node::Property: return property(expr);
    case Node::InForce: return simple(expr, Opcode::InForce, expr.id);
    case Node::OrElse: return or_else(expr);
    case Node::Query: return query(expr);
    case Node::Draw: return expr.draw == DrawKind::Pick ? choice(expr) : draw(expr);
    case Node::Create: return create(expr, false);
    case Node::Apply: return apply(expr, 0, apply_flags::result_taken);
    case Node::Emit: return emit_event(expr);
    case Node::Outcome: return outcome(expr);
    case Node::Act: return act(expr);
    case Node::Mean: break;
  }
  return mean(expr);
}

// Puts a formula's value in the next free register.
Register Lowering::push(const Expr& expr) {
  const uint32_t mark = top_;
  const Operand operand = value(expr);
  const Register at = result_at(mark).at;
  move(at, operand, expr.place);
  return at;
}

// Puts a call's operands from `first` on in the next free registers.
void Lowering::push_arguments(const Expr& call, size_t first) {
  const std::vector<size_t> order = computing_order(call, first);
  if (std::is_sorted(order.begin(), order.end())) {
    for (const size_t i : order) push(call[i]);
    return;
  }
  const uint32_t base = top_;
  for (size_t i = 0; i < order.size(); ++i) allocate();
  for (const uint32_t mark = top_; const size_t i : order) {
    move(static_cast<Register>(base + i - first), value(call[i]), call[i].place);
    top_ = mark;
  }
}

Register Lowering::subject(const Expr& expr) {
  const Operand operand = value(expr);
  return operand.where >= Operand::IsSelf ? own : in_register(operand, expr.place);
}

void Lowering::jump_if(const Expr& condition, bool wanted, Jumps& jumps) {
  if (condition.node == Node::Operate && condition.op == Op::Not) return jump_if(condition[0], !wanted, jumps);
  if (condition.node == Node::And || condition.node == Node::Or) {
    const bool deciding = condition.node == Node::Or;
    Jumps past;
    jump_if(condition[0], deciding, deciding == wanted ? jumps : past);
    jump_if(condition[1], wanted, jumps);
    return land(past);
  }
  const uint32_t mark = top_;
  // A family's instance is as good a condition as whether it exists.
  const bool family = condition.node == Node::Exists && condition[0].node == Node::InForce && !chunk_.traced;
  const Operand test = value(family ? condition[0] : condition);
  if (test.where != Operand::IsConstant) {
    jumps.push_back(emit(condition.place, wanted ? Opcode::JumpIf : Opcode::JumpUnless, test.at));
  } else if ((test.constant != 0) == wanted) {
    jumps.push_back(emit(condition.place, Opcode::Jump));
  }
  top_ = mark;
}

Lowering::Operand Lowering::operate(Op op, const Operand& a, const Operand& b, uint32_t mark, const Place& place) {
  // What would fault is left for run time, since it may be in a branch that is never taken.
  if (a.where == Operand::IsConstant && b.where == Operand::IsConstant &&
      number::finite(compute(op, a.constant, b.constant))) {
    top_ = mark;
    return {Operand::IsConstant, 0, compute(op, a.constant, b.constant)};
  }
  top_ = std::max(top_, mark + 1);
  operate_into(static_cast<Register>(mark), op, a, b, place);
  return result_at(mark);
}

void Lowering::operate_into(Register to, Op op, const Operand& a, const Operand& b, const Place& place) {
  // Only the right side can be a constant, so a constant on the left changes sides where it can.
  const std::optional<Op> mirrored =
      a.where == Operand::IsConstant && b.where != Operand::IsConstant ? mirror_of(op) : std::nullopt;
  const bool swap = mirrored.has_value();
  op = mirrored.value_or(op);
  const Register left = in_register(swap ? b : a, place);
  const Operand& right = swap ? a : b;
  if (is_unary(op) || right.where != Operand::IsConstant) {
    emit(place, opcode_of(op), to, left, right.at);
  } else {
    emit_constant(place, opcode_with_constant(op), to, left, right.constant);
  }
}

void Lowering::change_into(Register to, Change change, Addends addends, Operand amount, const Place& place) {
  if (change == Change::Set) return move(to, amount, place);
  if (change == Change::Increase || change == Change::Reduce) {
    amount =
        operate(change == Change::Increase ? Op::Add : Op::Subtract, {Operand::IsConstant, 0, 1}, amount, top_, place);
  }
  operate_into(to, operator_of(change, addends), {Operand::InRegister, to}, amount, place);
}

Lowering::Operand Lowering::arithmetic(const Expr& expr) {
  const uint32_t mark = top_;
  const bool reordered = (expr.does & (does::draw | does::write)) && !ranges::is_sorted(computing_order(expr));
  if (reordered) push_arguments(expr);
  const auto operand = [&](uint32_t i) {
    return reordered ? Operand{Operand::InRegister, static_cast<Register>(mark + i)} : value(expr[i]);
  };
  const Operand a = operand(0);
  const uint32_t after_first = top_;
  const Operand b = expr.operands.size() > 1 ? operand(1) : Operand{Operand::IsConstant};
  if (expr.node == Node::Operate) return operate(expr.op, a, b, mark, expr.place);
  if (expr.node == Node::Clamp) {
    const Operand raised = operate(Op::Max, a, b, mark, expr.place);
    return operate(Op::Min, raised, operand(2), mark, expr.place);
  }
  const Operand span = operate(Op::Subtract, b, a, after_first, expr.place);
  return operate(Op::Add, a, operate(Op::Multiply, span, operand(2), after_first, expr.place), mark, expr.place);
}

Lowering::Operand Lowering::logic(const Expr& expr) {
  const uint32_t mark = top_;
  const size_t decided = emit(expr.place, expr.node == Node::And ? Opcode::JumpUnless : Opcode::JumpIf, push(expr[0]));
  top_ = mark;
  push(expr[1]);
  land({decided});
  return result_at(mark);
}

Lowering::Operand Lowering::conditional(const Expr& expr) {
  const uint32_t mark = top_;
  Jumps otherwise;
  jump_if(expr[0], false, otherwise);
  push(expr[1]);
  const size_t done = emit(expr.place, Opcode::Jump);
  land(otherwise);
  top_ = mark;
  push(expr[2]);
  land({done});
  return result_at(mark);
}

// A `match`, or a `pick`, which is a match on the position that was drawn.
Lowering::Operand Lowering::choice(const Expr& expr) {
  const uint32_t mark = top_;
  const bool pick = expr.node == Node::Draw;
  const Operand chooser = pick ? draw(expr) : Operand{Operand::InRegister, push(expr[0])};
  const size_t count = expr.operands.size() / 2 - 1;
  Jumps done;
  for (size_t i = 0; i < count; ++i) {
    const Operand key{Operand::IsConstant, 0, pick ? static_cast<Value>(i) : expr[2 * i + 1].value};
    const size_t next = emit(expr.place, Opcode::JumpUnless, operate(Op::Equal, chooser, key, mark + 1, expr.place).at);
    top_ = mark;
    push(expr[pick ? 2 * i : 2 * i + 2]);
    done.push_back(emit(expr.place, Opcode::Jump));
    land({next});
  }
  top_ = mark;
  if (const Expr* last = pick ? expr.operands[2 * count] : expr.operands.back()) {
    push(*last);
  } else {
    fail(expr.place, "this `match` has no line for its value");
  }
  land(done);
  return result_at(mark);
}

void Lowering::bind_arguments(const Expr& call) {
  const std::vector<Parameter>& parameters = rules_.functions[call.id].parameters;
  std::vector<Operand> arguments(parameters.size());
  for (const size_t i : computing_order(call)) {
    const Domain& domain = parameters[i].local->domain;
    arguments[i] = domain.restricts() ? Operand{Operand::InRegister, push(call[i])} : value(call[i]);
    admit(arguments[i].at, parameters[i].name, domain, call[i].place);
  }
  for (size_t i = 0; i < parameters.size(); ++i) locals_[parameters[i].local] = arguments[i];
}

// Frees the registers from `mark` on, and keeps a result that may be in one of them.
Lowering::Operand Lowering::returned(const Operand& result, uint32_t mark, const Place& place) {
  top_ = mark;
  if (result.where != Operand::InRegister || result.at < mark) return result;
  move(allocate(), result, place);
  return result_at(mark);
}

Lowering::Operand Lowering::call(const Expr& expr) {
  const uint32_t mark = top_;
  bind_arguments(expr);
  return returned(value(*rules_.functions[expr.id].body), mark, expr.place);
}

Lowering::Operand Lowering::let(const Expr& expr) {
  const uint32_t mark = top_;
  const Local& local = *expr.local;
  // A variable that it is copied from may be assigned while it is in use.
  const bool needs_copy = local.domain.restricts() || (expr.does & does::write);
  const Operand kept = needs_copy ? Operand{Operand::InRegister, push_whole(expr[0])} : value(expr[0]);
  admit(kept.at, local.name, local.domain, expr[0].place);
  locals_[&local] = kept;
  return returned(value(expr[1]), mark, expr.place);
}

Lowering::Operand Lowering::look_up(const Expr& expr) {
  const uint32_t mark = top_;
  const std::vector<Parameter>& keys = rules_.tables[expr.id].parameters;
  push_arguments(expr);
  for (size_t i = 0; i < keys.size(); ++i)
    admit(static_cast<Register>(mark + i), keys[i].name, keys[i].local->domain, expr[i].place);
  const Operand result = result_at(mark);
  emit(expr.place, Opcode::LookUpMany, result.at, result.at, static_cast<Register>(keys.size()), expr.id);
  return result;
}

Lowering::Operand Lowering::outcome(const Expr& expr) {
  const uint32_t mark = top_;
  const Id offset = expr[0].type.tag == Type::Die ? expr.id : (expr.id == no_id ? 1 : 2 + expr.id);
  const auto at = static_cast<Register>(value(expr[0]).at + offset);
  const Operand result = result_at(mark);
  move(result.at, {Operand::InRegister, at}, expr.place);
  return result;
}

// As `push`, but what takes several registers keeps them all.
Register Lowering::push_whole(const Expr& expr) {
  return expr.type.tag == Type::Event || expr.type.tag == Type::Die ? value(expr).at : push(expr);
}

Lowering::Operand Lowering::draw(const Expr& expr) {
  const uint32_t mark = top_;
  const bool pick = expr.draw == DrawKind::Pick;
  std::vector<double> fixed;
  for (const Expr* operand : expr.operands) {
    if (!pick && operand->node == Node::Constant && !(chunk_.traced && is_input(*operand)))
      fixed.push_back(operand->value);
  }
  if (Draw known; fixed.size() == expr.operands.size() && make_draw(expr.draw, fixed, known).empty()) {
    const Operand result = result_at(mark);
    emit(expr.place, Opcode::Draw, result.at, 0, 0, static_cast<uint32_t>(expr.draw),
         static_cast<uint32_t>(chunk_.draws.size()));
    chunk_.draws.push_back(known);
    return result;
  }
  for (size_t weight = 1; pick && weight < expr.operands.size(); weight += 2) push(expr[weight]);
  if (!pick) push_arguments(expr);
  const auto count = static_cast<Register>(top_ - mark);
  const Operand result = result_at(mark);
  emit(expr.place, Opcode::Draw, result.at, result.at, count, static_cast<uint32_t>(expr.draw));
  return result;
}

Lowering::Operand Lowering::mean(const Expr& expr) {
  const uint32_t mark = top_;
  const Register trials = expr.operands[1] ? push(expr[1]) : in_register({Operand::IsConstant}, expr.place);
  if (expr.operands[1]) admit(trials, "trials", {number_type, true, 1, 1e15}, expr[1].place);
  const size_t ask = emit(expr.place, Opcode::Mean, trials, trials);
  top_ = mark;
  const Expr* const outer = std::exchange(formula_, &expr[0]);
  emit(expr.place, Opcode::Return, settled(expr[0]));
  formula_ = outer;
  land({ask});
  return result_at(mark);
}

}  // namespace sw
