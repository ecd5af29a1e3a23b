#include "analysis/search/model.h"

#include <utility>

#include "base/limits.h"

namespace sw::search {

namespace {

constexpr size_t deepest_formula = 150;
constexpr size_t most_model_work = 2'000'000;

// Whether a part of a goal can be worked out before any build exists.
bool stands_alone(const Expr& expr, const Snippet& snippet) {
  using enum Node;
  constexpr Node handled[] = {Constant, World,    Operate, Clamp,  Lerp,   And,   Or,       If,
                              Match,    Call,     Table,   Exists, Same,   Is,    Member,   Part,
                              Field,    Property, InForce, OrElse, Create, Apply, Attribute};
  const auto alone = [&](const Expr* part) { return !part || stands_alone(*part, snippet); };
  if (expr.node == Local) return std::count(snippet.variables.begin(), snippet.variables.end() - 1, expr.local) > 0;
  return std::ranges::count(handled, expr.node) > 0 && std::ranges::all_of(expr.operands, alone) &&
         std::ranges::all_of(expr.arguments, alone, &Assignment::value);
}

}  // namespace

Model::Model(const Problem& problem, const Relevance& relevance, Value self, Circuit& circuit)
    : problem_(problem),
      rules_(problem.rules()),
      relevance_(relevance),
      world_(problem.session->world()),
      self_(self),
      circuit_(circuit) {}

Id Model::goal(const Goal& goal) {
  // An action may alter all that is read after it.
  if (acts(lasting_reach_of(rules_, *goal.formula))) return unknown(goal.formula->type).gate;
  goal_ = &goal;
  Scope scope{.self = self_};
  const std::vector<const Local*>& variables = goal.snippet->variables;
  for (size_t i = 0; i < variables.size(); ++i) {
    const Value value = i + 1 < variables.size() ? problem_.session->values()[i] : self_;
    scope.locals.emplace_back(variables[i], known(variables[i]->domain.type, value));
  }
  const Id result = gate(*goal.formula, scope);
  goal_ = nullptr;
  return result;
}

Model::Symbol Model::unknown(Type type) {
  ++doubts_;
  return {within(type.tag == Type::Bool || type.is_reference() ? any_truth : Interval{})};
}

// For what is written out case by case. Past this many gates, bounding them would cost more than it saves.
bool Model::spend(size_t gates) {
  constexpr size_t most_cases = 20'000;
  if (cases_ + gates > most_cases) return false;
  cases_ += gates;
  return true;
}

Id Model::within(Interval range) {
  const Id gate = circuit_.unknown(range);
  return entangled_ ? circuit_.entangled(gate) : gate;
}

bool Model::sees_a_draw(const Scope& scope) const {
  const auto is_drawn = [&](Id gate) { return gate != no_id && circuit_.gates[gate].random(); };
  return is_drawn(scope.incoming) ||
         std::ranges::any_of(scope.locals, [&](const auto& local) { return is_drawn(local.second.gate); });
}

Model::Symbol Model::known(Type type, Value value) {
  if (!is_reference(value)) return {circuit_.constant(value)};
  const bool mortal = relevance_.building.destroys && bits_of(value) != bits_of(self_);
  if (is_instance(value) || mortal) return unknown(type);
  return world_.exists(value) ? Symbol{circuit_.constant(1), value} : Symbol{circuit_.constant(0)};
}

Id Model::both(Id a, Id b) {
  if (circuit_.is(a, 0) || circuit_.is(b, 1)) return a;
  if (circuit_.is(b, 0) || circuit_.is(a, 1)) return b;
  return circuit_.operate(Op::Min, a, b);
}

Model::Symbol Model::evaluate(const Expr& expr, const Scope& scope) {
  if (depth_ > deepest_formula || ++work_ > most_model_work) return unknown(expr.type);
  ++depth_;
  const bool outer = std::exchange(entangled_, entangled_ || sees_a_draw(scope));
  const Symbol result = evaluate_node(expr, scope);
  entangled_ = outer;
  --depth_;
  return result;
}

Model::Symbol Model::evaluate_node(const Expr& expr, const Scope& scope) {
  const auto operand = [&](size_t index) { return gate(expr[index], scope); };
  switch (expr.node) {
    case Node::Constant: return {circuit_.constant(expr.value)};
    case Node::Local:
      for (size_t i = scope.locals.size(); i-- > 0;) {
        if (scope.locals[i].first == expr.local) return scope.locals[i].second;
      }
      break;
    case Node::Incoming:
      if (scope.incoming != no_id) return {scope.incoming};
      break;
    case Node::Self:
      if (is_reference(scope.self)) return {circuit_.constant(1), scope.self};
      break;
    case Node::This:
      if (scope.instance) return {.gate = circuit_.constant(1), .instance = scope.instance};
      break;
    case Node::World: return {circuit_.constant(1), world_.world_entity()};
    case Node::Operate: {
      const Id a = operand(0);
      if (expr.op == Op::Chosen) return {a};  // Or else it faults.
      if (expr.op == Op::DicePart) {
        const Id part = operand(1);
        return {circuit_.of_each_case(a, [&](Id dice) { return circuit_.operate(Op::DicePart, dice, part); })};
      }
      return {circuit_.operate(expr.op, a, is_unary(expr.op) ? no_id : operand(1))};
    }
    case Node::Clamp: {
      const Id x = operand(0);
      const Id raised = circuit_.operate(Op::Max, x, operand(1));
      return {circuit_.operate(Op::Min, raised, operand(2))};
    }
    case Node::Lerp: {
      const Id from = operand(0);
      const Id span = circuit_.operate(Op::Subtract, operand(1), from);
      return {circuit_.operate(Op::Add, from, circuit_.operate(Op::Multiply, span, operand(2)))};
    }
    case Node::And: {
      const Id first = operand(0);
      return {circuit_.is(first, 0) ? first : both(first, operand(1))};
    }
    case Node::Or: {
      const Id first = operand(0);
      return {circuit_.is(first, 1) ? first : circuit_.operate(Op::Max, first, operand(1))};
    }
    case Node::If: return branch(operand(0), expr[1], [&] { return evaluate(expr[2], scope); }, scope);
    case Node::Match: return match(expr, operand(0), 1, scope);
    case Node::Call: return call(expr, scope);
    case Node::Table: {
      std::vector<Id> keys(expr.operands.size());
      for (size_t i = 0; i < keys.size(); ++i) keys[i] = operand(i);
      return {look_up(rules_.tables[expr.id], rules_.tables[expr.id], keys)};
    }
    case Node::Let: {
      Scope inner = scope;
      Symbol value = evaluate(expr[0], scope);
      value.gate = admitted(value.gate, expr.local->domain);
      inner.locals.emplace_back(expr.local, value);
      return evaluate(expr[1], inner);
    }
    case Node::Attribute: return {attribute(expr, scope)};
    case Node::Listed: return listed(expr, scope);
    case Node::Outcome: {
      if (expr[0].type.tag != Type::Die) break;
      const Symbol die = evaluate(expr[0], scope);
      const Id part = std::array{die.gate, die.rank, die.alike}[expr.id];
      if (part != no_id) return {part};
      break;
    }
    case Node::Exists: return {operand(0)};
    case Node::Same:
    case Node::Is: return compare(expr, scope);
    case Node::Member:
    case Node::Part: return member(expr, scope);
    case Node::Field:
    case Node::Property: return of_instance(expr, scope, no_id);
    case Node::OrElse: return of_instance(expr[0], scope, circuit_.constant(expr.value));
    case Node::InForce: return in_force(expr, scope);
    case Node::Query: return query(expr, scope);
    case Node::Draw: return expr.type.is_reference() ? unknown(expr.type) : Symbol{draw(expr, scope)};
    case Node::Create: return create(expr);
    case Node::Mean: return mean(expr, scope);
    case Node::Now:
    case Node::Apply:
    case Node::Emit:
    case Node::Act: break;
  }
  return unknown(expr.type);
}

// Of two references, only whether the result exists is kept.
Model::Symbol Model::branch(Id condition, const Expr& then, const std::function<Symbol()>& otherwise,
                            const Scope& scope) {
  if (circuit_.is_constant(condition)) return circuit_.is(condition, 0) ? otherwise() : evaluate(then, scope);
  const Id first = gate(then, scope);
  return {circuit_.choose(condition, first, otherwise().gate)};
}

Model::Symbol Model::match(const Expr& expr, Id subject, size_t key, const Scope& scope) {
  if (key + 1 == expr.operands.size()) return expr.operands[key] ? evaluate(expr[key], scope) : unknown(expr.type);
  if (key + 3 == expr.operands.size() && !expr.operands.back()) return evaluate(expr[key + 1], scope);
  if (expr[0].type.is_reference() || depth_ > deepest_formula) return unknown(expr.type);
  const Id matches = circuit_.operate(Op::Equal, subject, gate(expr[key], scope));
  ++depth_;
  const Symbol result = branch(matches, expr[key + 1], [&] { return match(expr, subject, key + 2, scope); }, scope);
  --depth_;
  return result;
}

Model::Symbol Model::call(const Expr& expr, const Scope& scope) {
  const Function& function = rules_.functions[expr.id];
  Scope inner;
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Local* parameter = function.parameters[i].local;
    Symbol argument = evaluate(expr[i], scope);
    argument.gate = admitted(argument.gate, parameter->domain);
    inner.locals.emplace_back(parameter, argument);
  }
  ++calls_;
  const Symbol result = evaluate(*function.body, inner);
  --calls_;
  return result;
}

// A value that fits a domain loses its float noise there; one that does not is a fault.
Id Model::admitted(Id gate, const Domain& domain) {
  if (domain.whole) gate = circuit_.operate(Op::Round, gate);
  if (domain.low != -infinity) gate = circuit_.operate(Op::Max, gate, circuit_.constant(domain.low));
  if (domain.high != infinity) gate = circuit_.operate(Op::Min, gate, circuit_.constant(domain.high));
  return gate;
}

Model::Symbol Model::compare(const Expr& expr, const Scope& scope) {
  const Symbol a = evaluate(expr[0], scope);
  const auto answer = [&](bool yes) { return Symbol{circuit_.constant(truth(yes))}; };
  if (expr[0].type.tag == Type::Effect) {
    return {circuit_.of_each_case(a.gate, [&](Id effect) {
      if (!circuit_.is_constant(effect)) return within(any_truth);
      return answer(!circuit_.is(effect, no_choice) && rules_.effects[as_mask(circuit_.value(effect))].is_a(expr.id))
          .gate;
    })};
  }
  if (expr.node == Node::Is) {
    if (a.is_entity()) return answer(rules_.is_a(world_.kind_of(a.entity), expr.id));
    if (a.instance) return answer(rules_.effects[a.instance->effect].is_a(expr.id));
    if (a.family == no_id) return {both(a.gate, within(any_truth))};
    const auto belongs = [&](const PossibleInstance& instance, Term& term) {
      term.when = active(instance);
      term.amounts = {answer(rules_.effects[instance.effect].is_a(expr.id)).gate};
    };
    const Id newest = gather(a.entity, a.family, {.way = TermList::Newest}, belongs, circuit_.constant(0));
    return {admitted(newest, {.low = 0, .high = 1})};
  }
  const Symbol b = evaluate(expr[1], scope);
  if (circuit_.is(a.gate, 0)) return {circuit_.operate(Op::Not, b.gate)};
  if (circuit_.is(b.gate, 0)) return {circuit_.operate(Op::Not, a.gate)};
  if (a.is_entity() && b.is_entity()) return answer(bits_of(a.entity) == bits_of(b.entity));
  return {within(any_truth)};
}

// An opponent that a goal names is made once, and then read like any other entity, unless a draw shapes it.
Model::Symbol Model::create(const Expr& expr) {
  if (!goal_ || calls_ > 0 || relevance_.handled || !stands_alone(expr, *goal_->snippet)) return unknown(expr.type);
  const auto may_be_gone = [&](const Access& apply) {
    return relevance_.building.fleeting[apply.id] && has_drawn_lifetime(rules_.effects[apply.id]);
  };
  const Summary reach = reach_of(rules_, expr);
  if (reach.has(Access::Draw) || std::ranges::any_of(reach.all(Access::Apply), may_be_gone)) return unknown(expr.type);
  std::vector<Value> variables = problem_.session->values();
  variables.push_back(self_);
  Value entity = none;
  const Status status = world_.run(goal_->snippet->lower_part(world_.pack(), expr), variables, entity);
  return status == Status::Ok ? known(expr.type, entity) : unknown(expr.type);
}

Model::Symbol Model::mean(const Expr& expr, const Scope& scope) {
  const Id each = acts(reach_of(rules_, expr[0])) ? unknown(expr[0].type).gate : gate(expr[0], scope);
  // It is taken for one outcome of the draws that are in sight.
  return {entangled_ ? circuit_.entangled(circuit_.mean(each, false)) : circuit_.mean(each, !expr.operands[1])};
}

Id Model::draw(const Expr& expr, const Scope& scope) {
  std::vector<Id> arguments;
  arguments.reserve(expr.operands.size());
  for (const Expr* operand : expr.operands) arguments.push_back(gate(*operand, scope));
  const bool fixed = std::ranges::none_of(arguments, [&](Id id) { return circuit_.gates[id].random(); });
  const auto whole_numbers = [&](bool dice, bool symmetric) {
    const Id low = circuit_.operate(Op::Round, arguments.front());
    const Id last = circuit_.operate(Op::Round, arguments.back());
    const Id high = dice ? circuit_.operate(Op::Multiply, low, last) : last;
    const Id middle = circuit_.operate(Op::Multiply, circuit_.operate(Op::Add, low, high), circuit_.constant(0.5));
    return circuit_.draw(circuit_.either(low, high), fixed && symmetric ? middle : no_id);
  };
  switch (expr.draw) {
    case DrawKind::Dice: return whole_numbers(true, true);
    case DrawKind::Exploding:
      return exploding(circuit_.operate(Op::Round, arguments[0]), circuit_.operate(Op::Round, arguments[1]),
                       circuit_.operate(Op::Round, arguments[2]));
    case DrawKind::KeepHighest:
    case DrawKind::KeepLowest: return whole_numbers(true, false);
    case DrawKind::Uniform:
    case DrawKind::Triangular: return whole_numbers(false, true);
    case DrawKind::Chance:
      return circuit_.draw(circuit_.unknown(any_truth), fixed ? admitted(arguments[0], {.low = 0, .high = 1}) : no_id);
    case DrawKind::Pick: {
      Id range = arguments[0];
      for (size_t i = 2; i < arguments.size(); i += 2) range = circuit_.either(range, arguments[i]);
      return circuit_.draw(range);
    }
  }
  return circuit_.draw(circuit_.unknown());
}

// A die is thrown for the nth more time with a chance of 1 in sides^n.
Id Model::exploding(Id count, Id sides, Id times) {
  const Id throws = circuit_.operate(Op::Add, times, circuit_.constant(1));
  const Id top = circuit_.operate(Op::Multiply, circuit_.operate(Op::Multiply, count, sides), throws);
  const Id range = circuit_.either(count, top);
  if (!circuit_.is_constant(times) || circuit_.gates[range].random()) return circuit_.draw(range);
  const Id each = circuit_.of_each_case(sides, [&](Id faces) {
    if (!circuit_.is_constant(faces) || circuit_.value(faces) < 1) return circuit_.unknown({1, infinity});
    double mean = 0;
    for (int more = 0; more <= std::min<double>(circuit_.value(times), limits::explosions); ++more)
      mean = (circuit_.value(faces) + 1) / 2 + mean / circuit_.value(faces);
    return circuit_.constant(mean);
  });
  return circuit_.draw(range, circuit_.operate(Op::Multiply, count, each));
}

}  // namespace sw::search
