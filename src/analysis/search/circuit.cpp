#include "analysis/search/circuit.h"

namespace sw::search {

template <typename Visit>
void Circuit::for_operands(const Gate& gate, Visit visit) const {
  for (const Id operand : {gate.a, gate.b, gate.c}) {
    if (operand != no_id) visit(operand);
  }
  if (gate.sort != Gate::List) return;
  for (const Term& term : lists[gate.id].terms) {
    visit(term.when);
    for (const Id amount : term.amounts) visit(amount);
  }
}

Id Circuit::add(Gate gate) {
  const Id id = static_cast<Id>(gates.size());
  if (gate.sort == Gate::Draw) gate.first_draw = gate.last_draw = id;
  if (gate.sort != Gate::Mean) {
    for_operands(gate, [&](Id operand) {
      gate.first_draw = std::min(gate.first_draw, gates[operand].first_draw);
      gate.last_draw = std::max(gate.last_draw, gates[operand].last_draw);
    });
  }
  gates.push_back(gate);
  return id;
}

Id Circuit::shared(const Gate& gate) {
  const auto [entry, fresh] = known_gates_.try_emplace({gate.sort, gate.op, gate.a, gate.b, gate.c, gate.id}, no_id);
  if (fresh) entry->second = add(gate);
  return entry->second;
}

Id Circuit::constant(double value) {
  const auto [entry, fresh] = constants_.try_emplace(bits_of(tidy(value)), no_id);
  if (fresh) entry->second = add({.range = Interval::point(tidy(value))});
  return entry->second;
}

// Gates that stand for a value nobody knows are never shared: two such values need not be the same.
Id Circuit::unknown(Interval range) { return add({.range = range}); }
Id Circuit::either(Id a, Id b) { return a == b && is_constant(a) ? a : add({.sort = Gate::Either, .a = a, .b = b}); }
Id Circuit::draw(Id range, Id mean) { return add({.sort = Gate::Draw, .a = range, .b = mean == no_id ? range : mean}); }

Id Circuit::points(Id share) { return shared({.sort = Gate::Points, .id = share}); }

Id Circuit::operate(Op op, Id a, Id b) {
  if (is_constant(a) && (b == no_id || is_constant(b))) {
    const double result = compute(op, value(a), b == no_id ? 0 : value(b));
    return number::finite(result) ? constant(result) : unknown();
  }
  if ((op == Op::Add || op == Op::Subtract) && is(b, 0)) return a;
  if ((op == Op::Multiply || op == Op::Divide) && is(b, 1)) return a;
  if ((op == Op::Add && is(a, 0)) || (op == Op::Multiply && is(a, 1))) return b;
  return shared({.sort = Gate::Operate, .op = op, .a = a, .b = b});
}

Id Circuit::change(Change how, Id value, Id written) {
  if (how == Change::Set) return written;
  if (how == Change::Increase || how == Change::Reduce)
    written = operate(how == Change::Increase ? Op::Add : Op::Subtract, constant(1), written);
  return operate(operator_of(how, Addends::Numbers), value, written);
}

Id Circuit::choose(Id condition, Id then, Id otherwise) {
  if (is_constant(condition)) return value(condition) != 0 ? then : otherwise;
  if (then == otherwise) return then;
  return shared({.sort = Gate::If, .a = condition, .b = then, .c = otherwise});
}

Id Circuit::table(TableCurve curve, Id x) {
  if (is_constant(x)) return constant(curve.curve->at(value(x), curve.linear));
  const auto [entry, fresh] = known_curves_.try_emplace(curve.curve, static_cast<Id>(curves.size()));
  if (fresh) curves.push_back(curve);
  return shared({.sort = Gate::Table, .a = x, .id = entry->second});
}

Id Circuit::entangled(Id gate) {
  return add({.sort = Gate::Either, .a = gate, .b = gate, .first_draw = 0, .last_draw = no_id});
}

Id Circuit::of_each_case(Id gate, const std::function<Id(Id)>& function, int depth) {
  constexpr int deepest = 6;
  const Gate of = gates[gate];
  const auto inner = [&](Id operand) { return of_each_case(operand, function, depth + 1); };
  if (depth > deepest) return function(gate);
  if (of.sort == Gate::If) {
    const Id then = inner(of.b);
    return choose(of.a, then, inner(of.c));
  }
  if (of.sort != Gate::List || lists[of.id].way != TermList::Newest) return function(gate);
  TermList cases{.way = TermList::Newest, .terms = lists[of.id].terms};
  for (Term& term : cases.terms) term.amounts[0] = inner(term.amounts[0]);
  return list(std::move(cases), of.a == no_id ? no_id : inner(of.a));
}

Id Circuit::list(TermList list, Id incoming) {
  if (list.terms.empty() && incoming != no_id) return incoming;
  if (list.terms.empty()) return list.way == TermList::Newest ? unknown() : constant(list.empty);

  Id id = static_cast<Id>(lists.size());
  if (list.ranking == TermList::Unranked)
    id = known_lists_.try_emplace({list.way, list.empty, list.terms}, id).first->second;
  if (id == lists.size()) {
    list.starts.assign(choices_ + 2, 0);
    list.steady = list.ranking == TermList::Unranked;
    for (const Term& term : list.terms) {
      const size_t count = ++list.starts[std::min<size_t>(term.choice, choices_) + 1];
      if (term.choice != no_id) list.most_per_choice = std::max(list.most_per_choice, count);
      list.steady = list.steady && is_constant(term.when) && is_constant(term.amounts[0]);
    }
    for (size_t i = 1; i < list.starts.size(); ++i) list.starts[i] += list.starts[i - 1];
    lists.push_back(std::move(list));
  }
  return shared({.sort = Gate::List, .a = incoming, .id = id});
}

bool Circuit::independent(Id a, Id b) const {
  return gates[a].last_draw < gates[b].first_draw || gates[b].last_draw < gates[a].first_draw;
}

// Means pass through sums, and through products of independent draws. Elsewhere the whole range stands in.
Id Circuit::expectation(Id gate, int depth) {
  constexpr int deepest = 200;
  if (!gates[gate].random() || depth > deepest) return gate;
  if (const auto known = expectations_.find(gate); known != expectations_.end()) return known->second;

  const Gate of = gates[gate];
  const auto inner = [&](Id operand) { return operand == no_id ? no_id : expectation(operand, depth + 1); };
  const auto passes = [&] {
    return of.op == Op::Add || of.op == Op::Subtract || of.op == Op::Negate || of.op == Op::Not ||
           (of.op == Op::Multiply && independent(of.a, of.b)) || (of.op == Op::Divide && !gates[of.b].random());
  };
  const auto passes_list = [&](const TermList& list) {
    return (list.way == TermList::Sum || list.way == TermList::Newest) && list.ranking == TermList::Unranked &&
           std::ranges::none_of(list.terms, [&](const Term& term) { return gates[term.when].random(); });
  };
  Id result = gate;
  if (of.sort == Gate::Draw) {
    result = of.b;
  } else if (of.sort == Gate::Operate && passes()) {
    const Id a = inner(of.a);
    result = operate(of.op, a, inner(of.b));
  } else if (of.sort == Gate::If && independent(of.a, of.b) && independent(of.a, of.c)) {
    const Id then = inner(of.b);
    const Id otherwise = inner(of.c);
    if (gates[of.a].random()) {
      const Id chance = inner(of.a);
      const Id weighted = operate(Op::Multiply, chance, then);
      result = operate(Op::Add, weighted, operate(Op::Multiply, operate(Op::Not, chance), otherwise));
    } else {
      result = choose(of.a, then, otherwise);
    }
  } else if (of.sort == Gate::List && passes_list(lists[of.id])) {
    TermList means{.way = lists[of.id].way, .empty = lists[of.id].empty, .terms = lists[of.id].terms};
    for (Term& term : means.terms) term.amounts[0] = inner(term.amounts[0]);
    result = list(std::move(means), inner(of.a));
  }
  return expectations_[gate] = result;
}

Id Circuit::mean(Id gate, bool exact) {
  return add({.sort = Gate::Mean, .a = gate, .b = exact ? expectation(gate, 0) : gate});
}

std::vector<Id> Circuit::needed_for(const std::vector<Id>& roots) const {
  std::vector<bool> needed(gates.size());
  for (const Id root : roots) needed[root] = true;
  std::vector<Id> order;
  for (Id id = static_cast<Id>(gates.size()); id-- > 0;) {
    if (!needed[id] || gates[id].sort == Gate::Given) continue;
    order.push_back(id);
    for_operands(gates[id], [&](Id operand) { needed[operand] = true; });
  }
  std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace sw::search
