#include "compile/columns.h"

#include <algorithm>

namespace sw {
namespace {

constexpr size_t most_steps = 1000;
constexpr Column so_far{Column::Temporary, 0};

}  // namespace

std::vector<ColumnStep> ColumnCompiler::compile(const Row& row, const std::vector<Id>& hoisted_rows) {
  const Definition& definition = *row.definition;
  const Member& member = rules_.members[definition.member];
  steps_.clear();
  hoisted_rows_.clear();
  top_ = 1;
  fits_ = true;
  for (size_t i = 0; i < hoisted_rows.size(); ++i) hoisted_rows_[definition.hoisted_reads[i]] = hoisted_rows[i];
  for (const Parameter& parameter : member.context) {
    if (!parameter.local->domain.type.is_reference()) locals_[parameter.local] = constant(parameter.initial->value);
  }
  move(so_far, definition.stored() ? Column{Column::Row, row.stored} : value(*definition.base));
  // Layers are folded by the scalar code's own instructions, a lane at a time.
  const std::vector<Instruction>& scalar = row.code->code;
  for (uint32_t next = 0; const Step& written : definition.steps) {
    if (steps_.size() > most_steps) return {};
    if (written.layer == no_id) step(written, member.type.addends());
    while (next < scalar.size() && scalar[next].opcode != Opcode::Fold) ++next;
    if (written.layer == no_id || next == scalar.size() ||
        scalar[next].x != keys::modifier(definition.member, written.layer))
      continue;
    steps_.push_back({.what = ColumnStep::Fold, .x = next++});
  }
  return fits_ ? steps_ : std::vector<ColumnStep>{};
}

Column ColumnCompiler::constant(Value number) {
  const auto [known, fresh] = constants_.try_emplace(bits_of(number), static_cast<uint32_t>(constants_.size()));
  if (fresh) program_.column_constants.insert(program_.column_constants.end(), lanes, bits_of(number));
  return {Column::Constant, known->second};
}

Column ColumnCompiler::read(Id row) {
  const auto is_same_need = [&](const ColumnStep& step) {
    return step.what == ColumnStep::Need && step.x == row && step.guard == 0;
  };
  if (std::any_of(steps_.begin(), steps_.end(), is_same_need)) return {Column::Row, row};
  steps_.push_back({.what = ColumnStep::Need, .guard = guard_, .x = row});
  return {Column::Row, row};
}

Column ColumnCompiler::temporary(uint32_t mark) {
  fits_ &= mark < column_temporaries;
  top_ = mark + 1;
  return {Column::Temporary, mark};
}

Column ColumnCompiler::operate(Op op, Column a, Column b, uint32_t mark) {
  const Column result = temporary(mark);
  steps_.push_back({ColumnStep::Operate, op, guard_, static_cast<uint8_t>(mark), a, b});
  return result;
}

void ColumnCompiler::move(Column to, Column from) {
  if (from.place == to.place && from.index == to.index) return;
  // An operation that has just made the value can write it there itself.
  if (from.place == Column::Temporary && from.index >= top_ - 1 && from.index > to.index && !steps_.empty() &&
      steps_.back().what == ColumnStep::Operate && steps_.back().to == from.index && steps_.back().guard == guard_) {
    steps_.back().to = static_cast<uint8_t>(to.index);
    return;
  }
  steps_.push_back({ColumnStep::Move, {}, guard_, static_cast<uint8_t>(to.index), from});
}

// Runs `body` under a narrower guard, and skips it where that leaves no lane.
template <typename Body>
void ColumnCompiler::where(Column condition, bool wanted, const Body& body) {
  const size_t test = steps_.size();
  const uint32_t mark = top_;
  steps_.push_back({.what = wanted ? ColumnStep::Where : ColumnStep::WhereNot, .guard = guard_++, .a = condition});
  fits_ &= guard_ < column_guards;
  if (fits_) body();
  --guard_;
  top_ = mark;
  steps_[test].x = static_cast<uint32_t>(steps_.size());
}

void ColumnCompiler::step(const Step& step, Addends addends) {
  const auto apply = [&] {
    Column amount = value(*step.amount);
    if (step.change == Change::Set) return move(so_far, amount);
    if (step.change == Change::Increase || step.change == Change::Reduce) {
      amount = operate(step.change == Change::Increase ? Op::Add : Op::Subtract, constant(1), amount, top_);
    }
    operate(operator_of(step.change, addends), so_far, amount, so_far.index);
  };
  top_ = 1;
  step.when ? where(value(*step.when), true, apply) : apply();
}

Column ColumnCompiler::value(const Expr& expr) {
  if (const auto listed = hoisted_rows_.find(&expr); listed != hoisted_rows_.end()) return read(listed->second);
  const uint32_t mark = top_;
  switch (expr.node) {
    case Node::Constant: return constant(expr.value);
    case Node::Local: return locals_[expr.local];
    case Node::Incoming: return so_far;
    case Node::Member:
    case Node::Part: {
      const Id row = program_.members[expr.id].row + (expr.node == Node::Part ? 1 + (expr.part == Part::PoolMax) : 0);
      if (expr[0].node == Node::Self) return read(row);
      steps_.push_back({.what = ColumnStep::World, .guard = guard_, .to = static_cast<uint8_t>(mark), .x = row});
      return temporary(mark);
    }
    case Node::Call: return call(expr);
    case Node::Self:
    case Node::Let:
    case Node::Attribute:
    case Node::Listed:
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
    case Node::Table:
    case Node::Exists:
    case Node::Same:
    case Node::Is:
    case Node::Field:
    case Node::Property:
    case Node::InForce:
    case Node::OrElse:
    case Node::Query:
    case Node::Draw:
    case Node::Create:
    case Node::Apply:
    case Node::Emit:
    case Node::Outcome:
    case Node::Act:
    case Node::Mean: break;
  }
  const Column a = value(expr[0]);
  const uint32_t after_first = top_;
  if (expr.node == Node::Table) {
    steps_.push_back({ColumnStep::LookUp, {}, guard_, static_cast<uint8_t>(mark), a, {}, expr.id});
    return temporary(mark);
  }
  if (expr.node == Node::And || expr.node == Node::Or || expr.node == Node::If || expr.node == Node::Match) {
    const Column result = temporary(top_);
    if (expr.node == Node::Match) choose(expr, 1, a, result);
    for (const bool holds : {true, false}) {
      if (expr.node == Node::Match) break;
      const bool decided = expr.node != Node::If && holds == (expr.node == Node::Or);
      where(a, holds, [&] { move(result, decided ? a : value(expr[expr.node == Node::If && !holds ? 2 : 1])); });
    }
    return result;
  }
  const Column b = expr.operands.size() > 1 ? value(expr[1]) : a;
  if (expr.node == Node::Operate) return operate(expr.op, a, b, mark);
  const Column partial =
      expr.node == Node::Clamp ? operate(Op::Max, a, b, mark) : operate(Op::Subtract, b, a, after_first);
  if (expr.node == Node::Clamp) return operate(Op::Min, partial, value(expr[2]), mark);
  return operate(Op::Add, a, operate(Op::Multiply, partial, value(expr[2]), after_first), mark);
}

// The lines of a `match` from `arm` on. Lanes that no line is for divide by zero, which sends them to scalar code.
Column ColumnCompiler::choose(const Expr& expr, size_t arm, Column subject, Column result) {
  if (arm + 1 == expr.operands.size()) {
    move(result, expr.operands[arm] ? value(expr[arm]) : operate(Op::Divide, constant(0), constant(0), top_));
    return result;
  }
  const Column matches = operate(Op::Equal, subject, constant(expr[arm].value), top_);
  where(matches, true, [&] { move(result, value(expr[arm + 1])); });
  where(matches, false, [&] {
    top_ = matches.index;
    choose(expr, arm + 2, subject, result);
  });
  return result;
}

Column ColumnCompiler::call(const Expr& expr) {
  const Function& function = rules_.functions[expr.id];
  std::vector<Column> arguments;
  arguments.reserve(expr.operands.size());
  for (const Expr* argument : expr.operands) arguments.push_back(value(*argument));
  for (size_t i = 0; i < arguments.size(); ++i) locals_[function.parameters[i].local] = arguments[i];
  return value(*function.body);
}

}  // namespace sw
