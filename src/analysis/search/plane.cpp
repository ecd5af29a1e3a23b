#include "analysis/search/plane.h"

#include <utility>

namespace sw::search {

namespace {

constexpr double plane_noise = 0x1p-43;
constexpr double short_range = 3;

bool has_logarithm(Interval value, double weight) { return value.low > 0 || (value.low == 0 && weight > 0); }

}  // namespace

PlaneMaker::PlaneMaker(const Problem& problem, const Circuit& circuit, const Bounds& bounds)
    : circuit_(circuit),
      bounds_(bounds),
      choices_(problem.choices.size()),
      shares_(problem.shares.size()),
      weights_(circuit.gates.size()),
      log_weights_(circuit.gates.size()) {}

void PlaneMaker::add(double amount) {
  base_ += amount;
  size_ += std::fabs(amount);
}

void PlaneMaker::weigh(Id gate, double weight) {
  if (weight == 0) return;
  const Interval value = bounds_[gate];
  if (value.is_point() || circuit_.gates[gate].sort == Gate::Given || circuit_.gates[gate].random())
    return add(weight * value.toward(weight));
  weights_[gate] += weight;
  if (value.finite()) size_ += std::fabs(weight) * value.magnitude();
}

void PlaneMaker::weigh_logarithm(Id gate, double weight) {
  if (weight == 0) return;
  const Interval value = bounds_[gate];
  size_ += std::fabs(weight);
  if (value.is_point() || circuit_.gates[gate].sort == Gate::Given || circuit_.gates[gate].random())
    return add(weight * std::log(value.toward(weight)));
  log_weights_[gate] += weight;
}

bool PlaneMaker::make(const Subproblem& subproblem, const std::vector<double>& guess, Plane& plane) {
  subproblem_ = &subproblem;
  guess_ = guess.data();
  plane_ = &plane;
  loosest_ = no_id;
  looseness_ = 0;
  plane.choices.resize(choices_);
  for (const Id choice : subproblem.open) plane.choices[choice] = 0;
  plane.points.assign(shares_, 0);

  const std::vector<Id>& order = bounds_.order();
  for (size_t i = order.size(); i-- > 0;) {
    const Id id = order[i];
    if (log_weights_[id] != 0) pass_logarithm(id, std::exchange(log_weights_[id], 0));
    if (weights_[id] != 0) pass(id, std::exchange(weights_[id], 0));
  }
  double all = 0;
  for (const Id choice : subproblem.open) all += plane.choices[choice];
  for (const double worth : plane.points) all += worth;
  plane.base = std::exchange(base_, 0) + std::exchange(size_, 0) * plane_noise;
  return number::finite(plane.base) && number::finite(all);
}

void PlaneMaker::pass_logarithm(Id id, double weight) {
  const Gate& gate = circuit_.gates[id];
  const Interval value = bounds_[id];
  const auto fits = [&](Id operand, double share) { return has_logarithm(bounds_[operand], share); };
  if (gate.sort == Gate::Operate && (gate.op == Op::Multiply || gate.op == Op::Divide)) {
    const double second = gate.op == Op::Divide ? -weight : weight;
    if (fits(gate.a, weight) && fits(gate.b, second)) {
      weigh_logarithm(gate.a, weight);
      return weigh_logarithm(gate.b, second);
    }
  } else if (gate.sort == Gate::Operate && gate.op == Op::Power) {
    if (bounds_[gate.b].is_point() && fits(gate.a, weight * bounds_[gate.b].low))
      return weigh_logarithm(gate.a, weight * bounds_[gate.b].low);
    if (bounds_[gate.a].is_point() && bounds_[gate.a].low > 0)
      return weigh(gate.b, weight * std::log(bounds_[gate.a].low));
  } else if (gate.sort == Gate::If && bounds_[gate.a].is_point()) {
    return weigh_logarithm(bounds_[gate.a].surely() ? gate.b : gate.c, weight);
  } else if (gate.sort == Gate::Mean && !circuit_.gates[gate.b].random() && bounds_[gate.b].low > 0 && value.low > 0) {
    add(std::fabs(weight) * Bounds::mean_noise * bounds_[gate.a].magnitude() /
        std::min(value.low, bounds_[gate.b].low));
    return weigh_logarithm(gate.b, weight);
  } else if (gate.sort == Gate::List && circuit_.lists[gate.id].way == TermList::Product &&
             circuit_.lists[gate.id].empty == 1) {
    const Bounds::Parts& parts = bounds_.parts(gate.id);
    const std::vector<Id>& open = subproblem_->open;
    if (parts.settled.low > 0 &&
        std::all_of(open.begin(), open.end(), [&](Id choice) { return parts.offers[choice].low > 0; })) {
      add(weight * std::log(parts.settled.toward(weight)));
      add(std::fabs(weight) * 2 * parts.noise);
      for (const Id choice : open) plane_->choices[choice] += weight * std::log(parts.offers[choice].toward(weight));
      return;
    }
  }

  // A logarithm lies below each of its tangents, and above its chord.
  if (weight > 0) {
    const double at = std::max(guess_[id], value.finite() ? value.high / 100 : 1);
    add(weight * (std::log(at) - 1));
    weigh(id, weight / at);
  } else {
    const double slope = std::log1p((value.high - value.low) / value.low) / (value.high - value.low);
    add(weight * std::log(value.low));
    add(-weight * slope * value.low);
    weigh(id, weight * slope);
  }
}

void PlaneMaker::pass(Id id, double weight) {
  const Gate& gate = circuit_.gates[id];
  if (gate.sort == Gate::Operate && pass_operator(id, weight)) return;
  if (gate.sort == Gate::If && bounds_[gate.a].is_point())
    return weigh(bounds_[gate.a].surely() ? gate.b : gate.c, weight);
  if (gate.sort == Gate::Points) {
    plane_->points[gate.id] += weight;
  } else if (gate.sort == Gate::Mean && !circuit_.gates[gate.b].random() && bounds_[gate.a].finite()) {
    add(std::fabs(weight) * Bounds::mean_noise * bounds_[gate.a].magnitude());
    weigh(gate.b, weight);
  } else if (gate.sort == Gate::List && circuit_.lists[gate.id].way == TermList::Sum &&
             circuit_.lists[gate.id].empty == 0) {
    const Bounds::Parts& parts = bounds_.parts(gate.id);
    add(weight * parts.settled.toward(weight));
    add(std::fabs(weight) * parts.noise);
    for (const Id choice : subproblem_->open) plane_->choices[choice] += weight * parts.offers[choice].toward(weight);
  } else {
    add(weight * bounds_[id].toward(weight));
  }
}

double PlaneMaker::rounding_reach(Op op, double direction, Interval operand) {
  const double forgiven = number::tolerance(operand.magnitude());
  if (op == Op::Round || op == Op::RoundEven) return 0.5 + forgiven;
  const bool down = op == Op::Floor || (op == Op::Trunc && operand.low >= 0);
  return (down && direction > 0) || (op == Op::Ceil && direction < 0) ? forgiven : 1;
}

bool PlaneMaker::pass_operator(Id id, double weight) {
  const Gate& gate = circuit_.gates[id];
  const Op op = gate.op;
  if (op == Op::Multiply) return pass_product(id, weight);
  if (op == Op::Min || op == Op::Max) return pass_extreme(gate, weight);
  if (op == Op::Negate) {
    weigh(gate.a, -weight);
  } else if (op == Op::Add || op == Op::Subtract) {
    weigh(gate.a, weight);
    weigh(gate.b, op == Op::Add ? weight : -weight);
  } else if (op == Op::Floor || op == Op::Ceil || op == Op::Trunc || op == Op::Round || op == Op::RoundEven) {
    add(std::fabs(weight) * rounding_reach(op, weight, bounds_[gate.a]));
    weigh(gate.a, weight);
  } else if (op == Op::Divide && bounds_[gate.b].is_point() && bounds_[gate.b].low != 0) {
    weigh(gate.a, weight / bounds_[gate.b].low);
  } else if (op == Op::Ln && has_logarithm(bounds_[gate.a], weight)) {
    weigh_logarithm(gate.a, weight);
  } else {
    return false;
  }
  return true;
}

bool PlaneMaker::pass_product(Id id, double weight) {
  const Gate& gate = circuit_.gates[id];
  const Interval a = bounds_[gate.a];
  const Interval b = bounds_[gate.b];
  if (a.is_point() || b.is_point()) {
    weigh(a.is_point() ? gate.b : gate.a, weight * (a.is_point() ? a.low : b.low));
    return true;
  }
  if (!a.finite() || !b.finite()) return false;

  // Over a short range, a number is just below a straight line in its logarithm.
  const Interval value = bounds_[id];
  if (weight > 0 && a.low >= 0 && b.low >= 0) {
    if (value.high < short_range * value.low) {
      const double slope = (value.high - value.low) / std::log1p((value.high - value.low) / value.low);
      add(weight * value.low);
      add(-weight * slope * std::log(value.low));
      weigh_logarithm(gate.a, weight * slope);
      weigh_logarithm(gate.b, weight * slope);
      return true;
    }
    if (id == subproblem_->sliced) return false;  // The lowest slice, whose top is small.
    if (const double looseness = weight * (a.high - a.low) * (b.high - b.low); looseness > looseness_) {
      looseness_ = looseness;
      loosest_ = id;
    }
  }

  // ab is (a - p)(b - q) + qa + pb - pq, and at two corners (p, q) of the box the first part has a known sign.
  const auto gap = [&](double p, double q) { return std::fabs((guess_[gate.a] - p) * (guess_[gate.b] - q)); };
  const bool first = gap(a.low, b.toward(weight)) <= gap(a.high, b.toward(-weight));
  const double p = first ? a.low : a.high;
  const double q = b.toward(first ? weight : -weight);
  add(-weight * p * q);
  weigh(gate.a, weight * q);
  weigh(gate.b, weight * p);
  return true;
}

bool PlaneMaker::pass_extreme(const Gate& gate, double weight) {
  const Interval a = bounds_[gate.a];
  const Interval b = bounds_[gate.b];
  const bool least = gate.op == Op::Min;
  if (a.high <= b.low || b.high <= a.low) {
    weigh((a.high <= b.low) == least ? gate.a : gate.b, weight);
    return true;
  }
  if (least == (weight > 0)) {
    // The lesser of two numbers is below any mix of them.
    const double blur = a.finite() && b.finite() ? (a.high - a.low + b.high - b.low) / 4 : 1;
    const double lead = (guess_[gate.b] - guess_[gate.a]) / blur;
    const double mix = std::clamp(0.5 + (least ? lead : -lead), 0.0, 1.0);
    weigh(gate.a, weight * mix);
    weigh(gate.b, weight * (1 - mix));
    return true;
  }

  // The greater of a number and a constant is below its chord.
  const Interval x = a.is_point() ? b : a;
  if ((!a.is_point() && !b.is_point()) || !x.finite()) return false;
  const Interval result = operate(gate.op, a, b);
  const double slope = (result.high - result.low) / (x.high - x.low);
  add(weight * result.low);
  add(-weight * slope * x.low);
  weigh(a.is_point() ? gate.b : gate.a, weight * slope);
  return true;
}

}  // namespace sw::search
