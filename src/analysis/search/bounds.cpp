#include "analysis/search/bounds.h"

#include <numeric>
#include <utility>

namespace sw::search {

namespace {

constexpr double rounding = 0x1p-52;

// Notes how large amounts are, and whether their ends are whole: sums of those are exact in any order.
struct Scale {
  double largest = 0;
  bool whole = true;

  void note(Interval amount) {
    for (const double end : {amount.low, amount.high}) {
      if (!number::finite(end)) continue;
      largest = std::max(largest, std::fabs(end));
      whole = whole && largest < 0x1p36 && end == static_cast<double>(static_cast<int64_t>(end));
    }
  }

  [[nodiscard]] double error_of_one_sum() const { return whole ? 0 : largest * rounding; }
};

}  // namespace

template <typename Visit>
void Bounds::for_present(const TermList& list, Visit visit) const {
  for (Id term = list.starts.end()[-2]; term < list.starts.back(); ++term) visit(term);
  for (const Id choice : subproblem_->build.choices) {
    for (Id term = list.starts[choice]; term < list.starts[choice + 1]; ++term) visit(term);
  }
}

template <typename Visit>
void Bounds::for_open(const TermList& list, Visit visit) const {
  if (picks_ == 0) return;
  for (const Id choice : subproblem_->open) {
    for (Id term = list.starts[choice]; term < list.starts[choice + 1]; ++term) {
      if (values_[list.terms[term].when].possibly()) visit(term);
    }
  }
}

Bounds::Bounds(const Problem& problem, const Circuit& circuit, const std::vector<Id>& roots)
    : problem_(problem), circuit_(circuit), order_(circuit.needed_for(roots)), parts_(circuit.lists.size()) {
  values_.reserve(circuit.gates.size());
  for (const Gate& gate : circuit.gates) values_.push_back(gate.range);
  for (const Id id : order_) {
    const Gate& gate = circuit.gates[id];
    if (gate.sort != Gate::List || !circuit.lists[gate.id].is_total()) continue;
    const TermList& list = circuit.lists[gate.id];
    Parts& parts = parts_[gate.id];
    parts.offers.resize(problem.choices.size());
    if (!list.steady) continue;
    for (size_t choice = 0; choice < parts.offers.size(); ++choice) parts.offers[choice] = offer(list, choice);
    Scale scale;
    for (const Term& term : list.terms) scale.note(values_[term.amounts[0]]);
    parts.grain = scale.error_of_one_sum();
  }
}

bool Bounds::evaluate(const Subproblem& subproblem) {
  subproblem_ = &subproblem;
  picks_ = 0;
  uint32_t start = 0;
  for (const Run& run : subproblem.runs) picks_ += std::min(run.room, run.end - std::exchange(start, run.end));
  picks_ = std::min(picks_, subproblem.room);

  for (const Id id : order_) {
    const Gate& gate = circuit_.gates[id];
    Interval& value = values_[id];
    switch (gate.sort) {
      case Gate::Given: break;
      case Gate::Points: value = points(gate.id); break;
      case Gate::Operate: value = operate(gate.op, values_[gate.a], values_[gate.b == no_id ? gate.a : gate.b]); break;
      case Gate::If:
        value = values_[gate.a].surely()     ? values_[gate.b]
                : values_[gate.a].possibly() ? hull(values_[gate.b], values_[gate.c])
                                             : values_[gate.c];
        break;
      case Gate::Either: value = hull(values_[gate.a], values_[gate.b]); break;
      case Gate::Table: value = look_up(circuit_.curves[gate.id], values_[gate.a]); break;
      case Gate::Draw: value = values_[gate.a]; break;
      case Gate::Mean: value = mean(gate); break;
      case Gate::List: value = list(gate); break;
    }
    if (id != subproblem.sliced) continue;
    value = overlap(value, subproblem.slice);
    if (value.low > value.high) return false;
  }
  return true;
}

Interval Bounds::points(Id share) const {
  const std::vector<int>& given = subproblem_->build.points;
  if (share < given.size()) return Interval::point(given[share]);
  const int left = problem_.points - std::accumulate(given.begin(), given.end(), 0);
  double elsewhere = 0;
  for (size_t other = given.size(); other < problem_.shares.size(); ++other)
    elsewhere += other == share ? 0 : problem_.shares[other].room;
  return {std::max(0.0, left - elsewhere), static_cast<double>(std::min(left, problem_.shares[share].room))};
}

Interval Bounds::mean(const Gate& gate) const {
  const Interval range = values_[gate.a];
  const Interval expected = values_[gate.b];
  const Interval both = overlap(range, expected);
  const Interval result = both.low <= both.high ? both : range;
  return range.finite() ? result.widened(range.magnitude() * mean_noise)
                        : result.widened_in_proportion(mean_noise).widened(mean_noise);
}

Interval Bounds::list(const Gate& gate) {
  const TermList& list = circuit_.lists[gate.id];
  if (list.way == TermList::Newest) return newest(list, gate.a);
  if (list.way == TermList::Sequence) return sequence(list, values_[gate.a]);
  places_.clear();
  if (list.ranking == TermList::Applied) rank_by_age(list);
  if (list.ranking == TermList::Strongest) rank_by_strength(list);
  return list.is_total() ? total(list, parts_[gate.id]) : extreme(list);
}

Interval Bounds::newest(const TermList& list, Id fallback) const {
  // Nothing can win that is below, or older than, a term that is surely in force.
  Id sure = no_id;
  for_present(list, [&](Id term) {
    const bool outranks = sure == no_id || list.terms[term].priority >= list.terms[sure].priority;
    if (outranks && values_[list.terms[term].when].surely()) sure = term;
  });
  Interval result = sure == no_id && fallback != no_id ? values_[fallback] : no_values;
  bool newer = false;
  const auto consider = [&](Id position) {
    const Term& term = list.terms[position];
    newer |= position == sure;
    const bool can_win = sure == no_id || (newer ? term.priority >= list.terms[sure].priority
                                                 : term.priority > list.terms[sure].priority);
    if (can_win && values_[term.when].possibly()) result = hull(result, values_[term.amounts[0]]);
  };
  for_present(list, consider);
  for_open(list, consider);
  return result.low <= result.high ? result : Interval{};
}

Interval Bounds::sequence(const TermList& list, Interval value) const {
  const auto after = [&](Id term) {
    return change(list.terms[term].change, value, values_[list.terms[term].amounts[0]]);
  };
  for_present(list, [&](Id term) {
    const Interval when = values_[list.terms[term].when];
    if (when.possibly()) value = when.surely() ? after(term) : hull(value, after(term));
  });
  for (size_t left = most_to_come(list); left > 0; --left) {
    Interval next = value;
    for_open(list, [&](Id term) { next = hull(next, after(term)); });
    value = next;
  }
  return value;
}

size_t Bounds::most_to_come(const TermList& list) const {
  size_t count = 0;
  for_open(list, [&](Id) { ++count; });
  return std::min(count, picks_ * list.most_per_choice);
}

Interval Bounds::at_ranks(const Term& term, size_t first, size_t last) const {
  last = std::min(last, term.amounts.size() - 1);
  Interval result = values_[term.amounts[last]];
  for (size_t rank = first; rank < last; ++rank) result = hull(result, values_[term.amounts[rank]]);
  return result;
}

void Bounds::rank_by_age(const TermList& list) {
  ranked_.resize(list.terms.size());
  size_t sure = 0;
  size_t possible = 0;
  for_present(list, [&](Id position) {
    const Term& term = list.terms[position];
    ranked_[position] = at_ranks(term, sure, possible);
    sure += values_[term.when].surely();
    possible += values_[term.when].possibly();
  });
  places_.assign(most_to_come(list), no_values);
  for_open(list, [&](Id position) {
    Interval anywhere = no_values;
    for (size_t place = 0; place < places_.size(); ++place) {
      const Interval there = at_ranks(list.terms[position], sure + place, possible + place);
      places_[place] = hull(places_[place], there);
      anywhere = hull(anywhere, there);
    }
    ranked_[position] = anywhere;
  });
}

void Bounds::rank_by_strength(const TermList& list) {
  ranked_.resize(list.terms.size());
  first_ranks_.assign(list.terms.size(), 0);
  present_.assign(list.terms.size(), false);
  size_t possible = most_to_come(list);
  for_present(list, [&](Id term) {
    present_[term] = values_[list.terms[term].when].surely();
    possible += values_[list.terms[term].when].possibly();
  });
  size_t above = 0;
  for (const std::vector<Id>& tier : list.tiers) {
    for (const Id term : tier) first_ranks_[term] = above;
    for (const Id term : tier) above += present_[term];
  }
  const auto rank = [&](Id term) {
    ranked_[term] = at_ranks(list.terms[term], first_ranks_[term], std::max<size_t>(possible, 1) - 1);
  };
  for_present(list, rank);
  for_open(list, rank);
}

Interval Bounds::amount(const TermList& list, Id term) const {
  return list.ranking == TermList::Unranked ? values_[list.terms[term].amounts[0]] : ranked_[term];
}

Interval Bounds::extreme(const TermList& list) const {
  const Op op = list.way == TermList::Max ? Op::Max : Op::Min;
  Interval sure = no_values;
  Interval any = no_values;
  for_present(list, [&](Id term) {
    const Interval when = values_[list.terms[term].when];
    const Interval next = amount(list, term);
    if (when.possibly()) any = hull(any, next);
    if (when.surely()) sure = sure.low > sure.high ? next : operate(op, sure, next);
  });
  for_open(list, [&](Id term) { any = hull(any, amount(list, term)); });
  if (sure.low > sure.high) return hull(any, Interval::point(list.empty));
  return op == Op::Max ? Interval{sure.low, any.high} : Interval{any.low, sure.high};
}

// All that one choice puts in; the choice after the last stands for the instances that need none.
Interval Bounds::offer(const TermList& list, size_t choice) const {
  const bool adds = list.way == TermList::Sum;
  const Interval idle = Interval::point(adds ? 0 : 1);
  Interval result = idle;
  for (Id term = list.starts[choice]; term < list.starts[choice + 1]; ++term) {
    const Interval when = values_[list.terms[term].when];
    if (!when.possibly()) continue;
    const Interval next = when.surely() ? amount(list, term) : hull(amount(list, term), idle);
    result = adds ? Interval{result.low + next.low, result.high + next.high} : operate(Op::Multiply, result, next);
  }
  return result;
}

Interval Bounds::total(const TermList& list, Parts& parts) {
  const bool adds = list.way == TermList::Sum;
  size_t count = picks_ * list.most_per_choice;
  bool filled = false;
  Scale scale;
  for_present(list, [&](Id term) {
    ++count;
    filled |= values_[list.terms[term].when].surely();
    if (!list.steady) scale.note(amount(list, term));
  });
  if (!list.steady) {
    for_open(list, [&](Id term) { scale.note(amount(list, term)); });
    for (const Interval place : places_) scale.note(place);
    if (picks_ > 0) {
      for (const Id choice : subproblem_->open) parts.offers[choice] = offer(list, choice);
    }
    parts.grain = scale.error_of_one_sum();
  }
  parts.settled = offer(list, problem_.choices.size());
  for (const Id choice : subproblem_->build.choices)
    parts.settled =
        operate(adds ? Op::Add : Op::Multiply, parts.settled, list.steady ? parts.offers[choice] : offer(list, choice));

  const auto terms = static_cast<double>(count > 1 ? count : 0);
  parts.noise = adds ? parts.grain * terms * terms : 2 * rounding * terms;
  const Interval result = adds ? sum(parts) : product(parts);
  return filled || list.empty == (adds ? 0 : 1) ? result : hull(result, Interval::point(list.empty));
}

Interval Bounds::sum(Parts& parts) {
  Interval more = Interval::point(0);
  if (picks_ > 0) {
    const auto offer_at = [&](uint32_t position) { return parts.offers[subproblem_->open[position]]; };
    for (const Picker::Pick& pick : picker_.best(*subproblem_, [&](uint32_t at) { return offer_at(at).high; }))
      more.high += pick.gain;
    for (const Picker::Pick& pick : picker_.best(*subproblem_, [&](uint32_t at) { return -offer_at(at).low; }))
      more.low -= pick.gain;
  }

  // That took each choice at its best rank. Each rank at its best choice is a bound too.
  if (!places_.empty()) {
    Interval running = Interval::point(0);
    Interval reached = running;
    for (const Interval place : places_) {
      running = {running.low + place.low, running.high + place.high};
      reached = hull(reached, running);
    }
    more = overlap(more, reached);
  }
  return operate(Op::Add, parts.settled, more).widened(parts.noise);
}

Interval Bounds::product(Parts& parts) {
  Interval more = Interval::point(1);
  const auto offer_at = [&](uint32_t position) { return parts.offers[subproblem_->open[position]]; };
  const std::vector<Id>& open = subproblem_->open;
  if (picks_ > 0 && std::all_of(open.begin(), open.end(), [&](Id choice) { return parts.offers[choice].low >= 0; })) {
    // These gains only put the factors in order; a rounding that ties two of them is within the noise.
    for (const Picker::Pick& pick : picker_.best(*subproblem_, [&](uint32_t at) { return offer_at(at).high - 1; }))
      more = operate(Op::Multiply, more, {1, offer_at(pick.position).high});
    for (const Picker::Pick& pick : picker_.best(*subproblem_, [&](uint32_t at) { return 1 / offer_at(at).low - 1; }))
      more.low *= offer_at(pick.position).low;
  } else if (picks_ > 0) {
    for (const Id choice : open) more = operate(Op::Multiply, more, hull(parts.offers[choice], Interval::point(1)));
  }
  return operate(Op::Multiply, parts.settled, more).widened_in_proportion(parts.noise);
}

Interval range_in_any_build(const Problem& problem, const Circuit& circuit, Id gate) {
  const auto count = static_cast<uint32_t>(problem.choices.size());
  Subproblem anything{.open = std::vector<Id>(count), .runs = {{count, count}}, .room = problem.at_most};
  std::iota(anything.open.begin(), anything.open.end(), 0);
  Bounds bounds(problem, circuit, {gate});
  bounds.evaluate(anything);
  return bounds[gate];
}

}  // namespace sw::search
