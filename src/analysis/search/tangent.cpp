#include "analysis/search/tangent.h"

#include <numeric>

namespace sw::search {

namespace {

constexpr double merit_noise = 0x1p-44;

double middle(Interval range) {
  return range.finite() ? range.low / 2 + range.high / 2 : std::clamp(0.0, range.low, range.high);
}

bool rounds(Op op) { return op >= Op::Floor && op <= Op::RoundEven; }

}  // namespace

Tangent::Tangent(const Problem& problem, const Circuit& circuit, const Bounds& bounds, Id objective,
                 const std::vector<Id>& requirements)
    : problem_(problem),
      circuit_(circuit),
      bounds_(bounds),
      objective_(objective),
      maker_(problem, circuit, bounds),
      heights_(problem.choices.size()) {
  for (const Id requirement : requirements) add_demands(requirement);
  for (const Gate& gate : circuit.gates) guess_.push_back(middle(gate.range));
  response_ = guess_;
}

void Tangent::add_demands(Id requirement) {
  const Gate& gate = circuit_.gates[requirement];
  if (gate.sort != Gate::Operate) return;
  if (gate.op == Op::Min) {
    add_demands(gate.a);
    add_demands(gate.b);
  }
  if (gate.op == Op::Greater || gate.op == Op::GreaterEqual || gate.op == Op::Equal)
    demands_.push_back({gate.a, gate.b});
  if (gate.op == Op::Less || gate.op == Op::LessEqual || gate.op == Op::Equal) demands_.push_back({gate.b, gate.a});
}

void Tangent::find_core() {
  core_ = objective_;
  offset_ = 0;
  for (const Gate* gate = &circuit_.gates[core_]; gate->sort == Gate::Operate; gate = &circuit_.gates[core_]) {
    if (rounds(gate->op)) {
      offset_ += PlaneMaker::rounding_reach(gate->op, problem_.sign, bounds_[gate->a]);
      core_ = gate->a;
    } else if (gate->op == Op::Add && (circuit_.is_constant(gate->a) || circuit_.is_constant(gate->b))) {
      const bool first = circuit_.is_constant(gate->a);
      const double constant = circuit_.value(first ? gate->a : gate->b);
      offset_ += problem_.sign * constant + std::fabs(constant) * merit_noise;
      core_ = first ? gate->b : gate->a;
    } else {
      break;
    }
  }
  const Gate& gate = circuit_.gates[core_];
  const Interval value = bounds_[core_];
  const bool multiplies = gate.sort == Gate::Operate
                              ? gate.op == Op::Multiply || gate.op == Op::Divide || gate.op == Op::Power
                              : gate.sort == Gate::Mean || gate.sort == Gate::If;
  logarithmic_ = multiplies && (value.low > 0 || (value.low == 0 && problem_.sign > 0));
}

double Tangent::to_merit(double height) const {
  const double merit = logarithmic_ ? problem_.sign * std::exp(problem_.sign * height) : height;
  return number::finite(merit) ? merit + std::fabs(merit) * merit_noise + offset_ : merit;
}

// A build below the result is below `merit`.
double Tangent::to_height(double merit) const {
  double core = merit - offset_;
  core -= (std::fabs(merit) + std::fabs(offset_)) * merit_noise;
  if (!logarithmic_) return core;
  if (problem_.sign * core <= 0) return -infinity;
  const double height = problem_.sign * std::log(problem_.sign * core);
  return height - (1 + std::fabs(height)) * merit_noise;
}

// Works out the other gates from the lists and the points.
void Tangent::guess_rest(std::vector<double>& guess) const {
  for (const Id id : bounds_.order()) {
    const Gate& gate = circuit_.gates[id];
    const Interval range = bounds_[id];
    double value = guess[id];
    if (range.is_point()) {
      value = range.low;
    } else if (gate.sort == Gate::Operate) {
      const bool on_bits = gate.op == Op::SetOf || gate.op >= Op::MakeDice;
      value = on_bits ? 0 : compute(gate.op, guess[gate.a], gate.b == no_id ? 0 : guess[gate.b]);
    } else if (gate.sort == Gate::If) {
      value = guess[guess[gate.a] >= 0.5 ? gate.b : gate.c];
    } else if (gate.sort == Gate::Mean) {
      value = guess[gate.b];
    } else if (gate.sort != Gate::List && gate.sort != Gate::Points) {
      value = middle(range);
    }
    guess[id] = number::finite(value) ? std::clamp(value, range.low, range.high) : middle(range);
  }
}

bool Tangent::make_plane(const Subproblem& subproblem) {
  if (logarithmic_) {
    maker_.weigh_logarithm(core_, problem_.sign);
  } else {
    maker_.weigh(core_, problem_.sign);
  }
  double forgiven = 0;
  for (size_t i = 0; i < demands_.size(); ++i) {
    const Demand& demand = demands_[i];
    maker_.weigh(demand.more, prices_[i]);
    maker_.weigh(demand.less, -prices_[i]);
    forgiven += 2 * prices_[i] * number::tolerance(bounds_[demand.more].magnitude(), bounds_[demand.less].magnitude());
  }
  if (!maker_.make(subproblem, guess_, plane_)) return false;
  plane_.base += forgiven;
  return true;
}

// Gives the points that are left to the inputs where they are worth most.
double Tangent::spend(const Subproblem& subproblem) {
  const std::vector<int>& given = subproblem.build.points;
  if (given.size() == problem_.shares.size()) return 0;
  spent_.assign(problem_.shares.size(), -1);
  int left = problem_.points - std::accumulate(given.begin(), given.end(), 0);
  double worth = 0;
  for (size_t turn = given.size(); turn < spent_.size(); ++turn) {
    size_t best = no_id;
    for (size_t share = given.size(); share < spent_.size(); ++share) {
      if (spent_[share] < 0 && (best == no_id || plane_.points[share] > plane_.points[best])) best = share;
    }
    const int points = std::min(left, problem_.shares[best].room);
    left -= points;
    spent_[best] = points;
    worth += points * plane_.points[best];
  }
  return worth;
}

// Finds the best build under the plane, and gives its height.
double Tangent::respond(const Subproblem& subproblem) {
  picks_ = picker_.best(subproblem, [&](uint32_t position) { return plane_.choices[subproblem.open[position]]; });
  double height = plane_.base + spend(subproblem);
  for (const Picker::Pick& pick : picks_) height += pick.gain;

  for (const Id id : bounds_.order()) {
    const Gate& gate = circuit_.gates[id];
    if (gate.sort == Gate::Points && gate.id >= subproblem.build.points.size()) response_[id] = spent_[gate.id];
    if (gate.sort != Gate::List) continue;
    const TermList::Way way = circuit_.lists[gate.id].way;
    const Bounds::Parts& parts = bounds_.parts(gate.id);
    double value = middle(circuit_.lists[gate.id].is_total() ? parts.settled : bounds_[id]);
    for (const Picker::Pick& pick : picks_) {
      if (way == TermList::Sum) value += middle(parts.offers[subproblem.open[pick.position]]);
      if (way == TermList::Product) value *= middle(parts.offers[subproblem.open[pick.position]]);
    }
    response_[id] = value;
  }
  guess_rest(response_);
  return height;
}

// To take a choice, the best build under the plane gives up its weakest pick in that run if the run is full, or else
// its weakest of all if the build is.
void Tangent::close_short(Subproblem& subproblem, double height, double needed) {
  weakest_.assign(subproblem.runs.size(), {0, infinity});
  double weakest_of_all = picks_.size() == subproblem.room ? infinity : 0;
  for (const Picker::Pick& pick : picks_) {
    weakest_[pick.run] = {weakest_[pick.run].first + 1, std::min(weakest_[pick.run].second, pick.gain)};
    weakest_of_all = std::min(weakest_of_all, pick.gain);
  }
  uint32_t position = 0;
  for (size_t run = 0; run < subproblem.runs.size(); ++run) {
    const double given_up = weakest_[run].first == subproblem.runs[run].room ? weakest_[run].second : weakest_of_all;
    for (; position < subproblem.runs[run].end; ++position) {
      const Id choice = subproblem.open[position];
      const double with = height + std::min(0.0, plane_.choices[choice] - given_up);
      heights_[choice] = found_ ? std::min(heights_[choice], with) : with;
    }
  }
  found_ = true;
  subproblem.close_if([&](Id choice, uint32_t) { return heights_[choice] < needed; });
}

// A price rises while the best build under the plane falls short of its demand, in steps that shrink as it turns.
void Tangent::move_prices() {
  constexpr double first_share = 0.2;
  const Interval core = bounds_[core_];
  const double reach =
      logarithmic_ ? std::log(core.high / std::max(middle(core), core.high / 2)) : (core.high - core.low) / 2;
  for (size_t i = 0; i < demands_.size(); ++i) {
    Demand& demand = demands_[i];
    double& price = prices_[i];
    const Interval margin = operate(Op::Subtract, bounds_[demand.more], bounds_[demand.less]);
    if (margin.low >= 0 || !margin.finite() || margin.is_point() || !number::finite(reach)) {
      price = 0;
      continue;
    }
    const double direction = response_[demand.more] < response_[demand.less] ? 1 : -1;
    if (direction < 0 && price == 0) continue;
    const double first = price > 0 ? price * first_share : (reach > 0 ? reach : 1) / (margin.high - margin.low) / 2;
    demand.step = demand.step == 0 ? direction * first : demand.step * (demand.step * direction > 0 ? 1.5 : -0.5);
    price = std::max(0.0, price + demand.step);
  }
}

Id Tangent::slices(std::vector<Interval>& slices) const {
  constexpr double ratio = 1.5;
  constexpr double widest = 100;
  const Id gate = found_ ? maker_.loosest_product() : no_id;
  if (gate == no_id || !bounds_[gate].finite()) return no_id;
  const Interval range = bounds_[gate];
  slices.assign(1, {});
  for (double cut = range.high / ratio; cut > std::max(range.low, range.high / widest); cut /= ratio) {
    slices.back().low = cut;
    slices.push_back({-infinity, cut});
  }
  return slices.size() > 1 ? gate : no_id;
}

void Tangent::tighten(Subproblem& subproblem, double needed) {
  found_ = false;
  if (bounds_.picks() == 0) {
    if (subproblem.build.points.size() == problem_.shares.size()) return;
    subproblem.close_if([](Id, uint32_t) { return true; });
  }
  find_core();
  const double needed_height = to_height(needed);
  subproblem.prices.resize(demands_.size());
  for (Demand& demand : demands_) demand.step = 0;
  const std::vector<Id>& order = bounds_.order();
  const bool warm = !subproblem.guess.empty();
  for (size_t i = 0; i < order.size(); ++i) guess_[order[i]] = warm ? subproblem.guess[i] : middle(bounds_[order[i]]);
  guess_rest(guess_);
  subproblem.guess.resize(order.size());

  // Each round moves the guess towards the best build under the last plane. The root has no guess to inherit.
  const int rounds = subproblem.build.choices.empty() ? 24 : 8;
  prices_ = subproblem.prices;
  double lowest = infinity;
  for (int round = 0; round < rounds; ++round) {
    if (!make_plane(subproblem)) return;
    const double height = respond(subproblem);
    if (height < lowest) {
      lowest = height;
      subproblem.bound = std::min(subproblem.bound, to_merit(height));
      if (height < needed_height) return;
      subproblem.prices = prices_;
      for (size_t i = 0; i < order.size(); ++i) subproblem.guess[i] = guess_[order[i]];
    }
    close_short(subproblem, height, needed_height);
    move_prices();
    for (const Id id : order) guess_[id] += (response_[id] - guess_[id]) / (round + (warm ? 4 : 2));
    guess_rest(guess_);
  }
}

}  // namespace sw::search
