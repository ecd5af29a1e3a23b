// The items of each source, and what queries and `for` make of them.
#include <numeric>

#include "model/model.h"

namespace oracle {
namespace {

int no_item(const Formula& source) {
  if (source.op == Op::Span) throw Fault{};
  return gives_references(source) ? none : no_member;
}

}  // namespace

std::vector<int> Model::items(const Formula& source, Place& place) {
  ran(source.op);
  std::vector<int> found;
  switch (source.op) {
    case Op::Family: return instances_on(reach(source.operands[0], place), source.number);
    case Op::List: return list(reach(source.operands[0], place), source.number);
    case Op::EveryEffect: return pack->applicable(source.number);
    case Op::Listed:
      for (const Formula& item : source.operands) found.push_back(value(item, place).whole());
      return found;
    case Op::EveryEntity:
      for (const auto& [id, entity] : entities) {
        if (!entity.gone && pack->is_a(entity.kind, source.number)) found.push_back(id);
      }
      return found;
    case Op::Span: {
      const int low = value(source.operands[0], place).whole();
      const int high = value(source.operands[1], place).whole();
      for (int i = low; i <= high; ++i) found.push_back(i);
      return found;
    }
    default: {
      const int set = source.op == Op::Elements ? ~0 : value(source.operands[0], place).whole();
      for (int i = 0; i < element_count; ++i) {
        if (set >> i & 1) found.push_back(i);
      }
      return found;
    }
  }
}

Exact Model::query(const Formula& formula, Place& place) {
  const Formula& where = formula.operands[1];
  const Formula& term = formula.operands[2];
  std::vector<int> found;
  std::vector<Exact> terms;
  for (const int item : items(formula.operands[0], place)) {
    place.variables[formula.name] = item;
    if (where && !holds(where, place)) continue;
    terms.push_back(term ? value(term, place) : 1);
    if (formula.op == Op::PickItem) {
      // Each item displaces the one picked so far, by its share of the weight so far.
      const Exact weight = std::accumulate(terms.begin(), terms.end(), Exact{});
      if (terms.back().whole() == 0 || draw(sw::DrawKind::Chance, {terms.back() / weight}).whole() == 0) continue;
    }
    found.push_back(item);
    if (formula.op == Op::Any && terms.back().whole() != 0) return 1;
    if (formula.op == Op::All && terms.back().whole() == 0) return 0;
  }
  const auto fold = [&](auto combine, int of_nothing = 0) {
    return terms.empty() ? of_nothing : std::accumulate(terms.begin() + 1, terms.end(), terms[0], combine);
  };
  switch (formula.op) {
    case Op::Any: return 0;
    case Op::All: return 1;
    case Op::Count:
    case Op::Sum: return fold(std::plus{});
    case Op::Product: return fold(std::multiplies{}, 1);
    case Op::Least: return fold([](const Exact& a, const Exact& b) { return least(a, b); });
    case Op::Greatest: return fold([](const Exact& a, const Exact& b) { return greatest(a, b); });
    default: break;
  }
  if (found.empty()) return no_item(formula.operands[0]);
  const auto is_less = [](const Exact& a, const Exact& b) { return compare_raw(a, b) < 0; };
  if (formula.op == Op::Highest) return found[std::ranges::max_element(terms, is_less) - terms.begin()];
  if (formula.op == Op::Lowest) return found[std::ranges::min_element(terms, is_less) - terms.begin()];
  return formula.op == Op::Oldest ? found.front() : found.back();
}

// With `order by`, the condition is asked here and not at each item's turn.
std::vector<int> Model::in_turn(const Statement& loop, Place& place) {
  std::vector<int> found = items(loop.operands[0], place);
  if (!loop.operands[2]) return found;
  std::map<int, Exact> keys;
  for (const int item : found) {
    place.variables[loop.name] = item;
    if (!loop.operands[1] || holds(loop.operands[1], place)) keys[item] = value(loop.operands[2], place);
  }
  std::erase_if(found, [&](int item) { return !keys.contains(item); });
  std::ranges::stable_sort(found, [&](int a, int b) { return compare_raw(keys[a], keys[b]) < 0; });
  return found;
}

}  // namespace oracle
