// The model's view of queries. Instances come and go with the choices, and make a list; other items are written out.
#include <utility>

#include "analysis/search/bounds.h"
#include "analysis/search/model.h"

namespace sw::search {

Model::Symbol Model::query(const Expr& expr, const Scope& scope) {
  if (expr.over == Over::Instances) return over_instances(expr, scope);
  std::optional<std::vector<Item>> items = items_of(expr, scope);
  return items ? over_items(expr, std::move(*items), scope) : unknown(expr.type);
}

Model::Symbol Model::over_instances(const Expr& expr, const Scope& scope) {
  const Symbol entity = evaluate(expr[0], scope);
  if (!entity.is_entity()) return unknown(expr.type);
  Scope inner = scope;
  inner.locals.emplace_back(expr.local, Symbol{});
  const auto fold = [&](TermList list) {
    return gather(entity.entity, expr.id, std::move(list), [&](const PossibleInstance& instance, Term& term) {
      inner.locals.back().second = {.gate = circuit_.constant(1), .instance = &instance};
      term.when = both(term.when, condition(expr.operands[1], inner));
      if (!expr.operands[2] || circuit_.is(term.when, 0)) return;
      const Id each = gate(expr[2], inner);
      if (expr.type == number_type) term.amounts = {each};
      if (expr.type == bool_type)
        term.when = both(term.when, expr.query == Query::All ? circuit_.operate(Op::Not, each) : each);
    });
  };
  switch (expr.query) {
    case Query::Count:
    case Query::Sum: return {fold({})};
    case Query::Product: return {fold({.way = TermList::Product, .empty = 1})};
    case Query::Min: return {fold({.way = TermList::Min})};
    case Query::Max: return {fold({.way = TermList::Max})};
    case Query::All: return {circuit_.operate(Op::Less, fold({}), circuit_.constant(1))};
    case Query::Any:
    case Query::Highest:
    case Query::Lowest:
    case Query::Newest:
    case Query::Oldest: return {circuit_.operate(Op::Greater, fold({}), circuit_.constant(0))};
    case Query::Pick: break;
  }
  return unknown(expr.type);
}

std::vector<Value> Model::linked(Value entity, Id link) {
  std::vector<Value> entities;
  Value one = none;
  if (rules_.members[link].form == Form::List) {
    (void)world_.list_linked(entity, link, entities);
  } else if (world_.get_base(entity, link, one) == Status::Ok && is_reference(one)) {
    entities.push_back(one);
  }
  return entities;
}

Model::Symbol Model::listed(const Expr& expr, const Scope& scope) {
  const Symbol holder = evaluate(expr[0], scope);
  const Symbol item = evaluate(expr[1], scope);
  if (!holder.is_entity() || !item.is_entity() || !relevance_.is_fixed(expr.id)) return unknown(expr.type);
  return {
      circuit_.constant(truth(std::ranges::count(linked(holder.entity, expr.id), bits_of(item.entity), bits_of) > 0))};
}

// Nothing if they are not known, or too many.
std::optional<std::vector<Model::Item>> Model::items_of(const Expr& query, const Scope& scope) {
  std::vector<Item> items;
  const auto add = [&](Value value) {
    items.push_back({known(query.local->domain.type, value), circuit_.constant(1)});
  };
  switch (query.over) {
    case Over::Members: {
      const Id set = query.operands[0] ? gate(query[0], scope) : no_id;
      for (size_t member = 0; member < rules_.enums[query.id].members.size(); ++member) {
        add(static_cast<Value>(member));
        if (set == no_id) continue;
        const Id alone = circuit_.operate(Op::SetOf, items.back().value.gate);
        items.back().when = circuit_.of_each_case(set, [&](Id of) { return circuit_.operate(Op::Subset, alone, of); });
      }
      break;
    }
    case Over::Effects: std::ranges::for_each(rules_.family_members(query.id), add); break;
    case Over::Range: {
      const Id low = gate(query[0], scope);
      return whole_numbers(low, gate(query[3], scope));
    }
    case Over::Linked: {
      const Symbol holder = evaluate(query[0], scope);
      if (!holder.is_entity() || !relevance_.is_fixed(query.id)) return std::nullopt;
      std::ranges::for_each(linked(holder.entity, query.id), add);
      break;
    }
    case Over::Entities:
      if (relevance_.building.creates || relevance_.building.destroys) return std::nullopt;
      for (const Value entity : all_entities(world_)) {
        if (rules_.is_a(world_.kind_of(entity), query.id)) add(entity);
      }
      break;
    case Over::Throws: return dice_of(query, scope);
    case Over::Instances: return std::nullopt;
  }
  return spend(items.size()) ? std::optional(std::move(items)) : std::nullopt;
}

std::optional<std::vector<Model::Item>> Model::whole_numbers(Id low, Id high) {
  low = circuit_.operate(Op::Round, low);
  high = circuit_.operate(Op::Round, high);
  const auto range_of = [&](Id end) {
    if (circuit_.is_constant(end)) return circuit_.gates[end].range;
    return spend(circuit_.gates.size() / 64) ? range_in_any_build(problem_, circuit_, end) : Interval{};
  };
  const double first = range_of(low).low;
  const double count = std::max(range_of(high).high - first + 1, 0.0);
  if (!(count < 1e6) || !spend(as_mask(count))) return std::nullopt;
  std::vector<Item> items;
  for (size_t i = 0; i < as_mask(count); ++i) {
    const Id item = circuit_.constant(first + static_cast<double>(i));
    const Id has_begun = circuit_.operate(Op::LessEqual, low, item);
    items.push_back({{item}, both(has_begun, circuit_.operate(Op::LessEqual, item, high))});
  }
  return items;
}

// Sorted dice are far from independent, so only their range is kept.
std::optional<std::vector<Model::Item>> Model::dice_of(const Expr& query, const Scope& scope) {
  const Id one = circuit_.constant(1);
  const Id count = circuit_.operate(Op::Round, gate(query[0], scope));
  std::optional<std::vector<Item>> dice = whole_numbers(one, count);
  if (!dice) return std::nullopt;
  const Id face = gate(query[3], scope);
  for (Item& die : *dice) {
    die.value = {.gate = circuit_.entangled(face),
                 .rank = circuit_.operate(Op::Subtract, die.value.gate, one),
                 .alike = circuit_.entangled(circuit_.either(one, count))};
  }
  return dice;
}

Model::Symbol Model::over_items(const Expr& expr, std::vector<Item> items, const Scope& scope) {
  Scope inner = scope;
  inner.locals.emplace_back(expr.local, Symbol{});
  std::vector<Id> amounts;
  for (Item& item : items) {
    inner.locals.back().second = item.value;
    if (!circuit_.is(item.when, 0)) item.when = both(item.when, condition(expr.operands[1], inner));
    if (!circuit_.is(item.when, 0)) amounts.push_back(condition(expr.operands[2], inner));
  }
  std::erase_if(items, [&](const Item& item) { return circuit_.is(item.when, 0); });
  const auto fold = [&](Op op, double neutral) {
    Id total = circuit_.constant(neutral);
    for (size_t i = 0; i < items.size(); ++i)
      total = circuit_.operate(op, total, circuit_.choose(items[i].when, amounts[i], circuit_.constant(neutral)));
    return Symbol{total};
  };
  switch (expr.query) {
    case Query::Count:
    case Query::Sum: return fold(Op::Add, 0);
    case Query::Product: return fold(Op::Multiply, 1);
    case Query::Any: return fold(Op::Max, 0);
    case Query::All: return fold(Op::Min, 1);
    case Query::Min:
    case Query::Max: {
      TermList list{.way = expr.query == Query::Min ? TermList::Min : TermList::Max};
      for (size_t i = 0; i < items.size(); ++i) list.terms.push_back({no_id, {amounts[i]}, items[i].when});
      return {circuit_.list(std::move(list))};
    }
    case Query::Newest:
    case Query::Oldest:
    case Query::Highest:
    case Query::Lowest:
    case Query::Pick: break;
  }
  return expr.over == Over::Throws ? unknown(expr.type) : winner(expr, items, amounts);
}

// Each item in turn may take the place of the one so far.
Model::Symbol Model::winner(const Expr& expr, const std::vector<Item>& items, const std::vector<Id>& amounts) {
  Symbol result{circuit_.constant(expr.type.is_choice() ? no_choice : 0)};
  Id unseen = circuit_.constant(1);
  Id best = circuit_.constant(0);
  for (size_t i = 0; i < items.size(); ++i) {
    Id wins = unseen;
    if (expr.query == Query::Newest) wins = circuit_.constant(1);
    if (expr.query == Query::Pick) wins = circuit_.entangled(circuit_.unknown(any_truth));
    if (expr.query == Query::Highest || expr.query == Query::Lowest) {
      const Id better = circuit_.operate(expr.query == Query::Highest ? Op::Greater : Op::Less, amounts[i], best);
      wins = circuit_.is(unseen, 1) ? unseen : circuit_.operate(Op::Max, unseen, better);
    }
    wins = both(items[i].when, wins);
    if (!circuit_.is(wins, 0))
      result = circuit_.is(wins, 1) ? items[i].value : Symbol{circuit_.choose(wins, items[i].value.gate, result.gate)};
    best = circuit_.choose(wins, amounts[i], best);
    unseen = both(unseen, circuit_.operate(Op::Not, items[i].when));
  }
  return result;
}

}  // namespace sw::search
