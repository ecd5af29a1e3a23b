#include "analysis/diff/cases.h"

#include <algorithm>

#include "analysis/diff/figures.h"

namespace sw {
namespace {

// In plain cases.
constexpr double cost_of_slow_case = 100;
constexpr double cost_of_state = 2;
constexpr double cost_of_write = 0.25;

// However many probes there are, each gets this many cases, unless they cost more than the least allowance.
constexpr double fewest_tried = 16;
constexpr double least_allowance = 25'000;

constexpr double share_for_climbing = 1.0 / 3;

class CaseChooser {
 public:
  CaseChooser(const Probe& probe, std::array<ProbeRunner*, 2> runners) : probe_(probe), runners_(runners) {
    for (const Variable& variable : probe.variables) {
      trial_.cases.axes.push_back(variable.axis);
      trial_.cases.usual.push_back(variable.usual);
    }
    for (ProbeRunner* runner : runners) runner->prepare(probe);
  }

  Trial run(double allowance) {
    // The two farthest corners tell what a case may cost.
    const std::vector<Axis>& axes = trial_.cases.axes;
    double cost = 1;
    for (const size_t corner : {0, 1}) {
      const double before = spent_;
      if (!visit(sample_position(axes, corner))) return {.too_large = true};
      cost = std::max(cost, spent_ - before);
    }
    allowance = std::max(allowance, std::min(least_allowance, fewest_tried * cost));
    const double combinations = trial_.cases.combinations();
    if (combinations * cost <= allowance && try_grid()) return std::move(trial_);

    allowance = std::min(allowance, most_sampled_cases * cost);
    // No one case may take the room of many.
    states_ = std::min(states_, std::max({cost, least_allowance / 4, allowance / fewest_tried}) / cost_of_state);
    Position usual = trial_.cases.usual;
    std::ranges::replace(usual, no_id, 0);
    if (spent_ < allowance) visit(usual);
    sample_until((1 - share_for_climbing) * allowance);
    climb_until(allowance);
    sample_until(allowance);
    if (axes.size() > most_axes_told) {
      simplify([&](const SamplePair& pair) { return size_of_move(probe_, pair); });
      simplify([](const SamplePair& pair) { return pair[1].value - pair[0].value; });
      simplify([](const SamplePair& pair) { return pair[0].value - pair[1].value; });
    }

    for (const auto& [position, pair] : tried_) {
      if (is_too_large(pair)) continue;
      std::ranges::copy(position, std::back_inserter(trial_.cases.positions));
      trial_.samples.push_back(pair);
    }
    trial_.cases.cases = trial_.samples.size();
    trial_.cases.whole_grid = static_cast<double>(trial_.cases.cases) == combinations;
    return std::move(trial_);
  }

 private:
  using Position = std::vector<uint32_t>;

  static bool is_too_large(const SamplePair& pair) { return pair[0].too_large || pair[1].too_large; }

  SamplePair work_out(std::span<const uint32_t> position) {
    SamplePair pair;
    double cost = probe_.pure ? 1 : cost_of_slow_case;
    for (const int side : {0, 1}) {
      const Sample& sample = pair[side] = runners_[side]->run(position, static_cast<uint64_t>(states_));
      const double states = sample.too_large ? states_ : static_cast<double>(sample.states);
      if (states > 0) cost = std::max({cost, cost_of_slow_case, cost_of_state * states});
      if (probe_.waits) cost = std::max(cost, cost_of_write * static_cast<double>(sample.writes));
      if (sample.too_large) break;
    }
    spent_ += cost;
    if (trial_.failure.empty() && !is_too_large(pair) && !runners_[1]->failures.empty())
      trial_.failure = runners_[1]->failures[0].message;
    return pair;
  }

  // How far a case moves. Nothing if it is too large to follow.
  std::optional<double> visit(const Position& position) {
    const auto [place, is_new] = tried_.try_emplace(position);
    if (is_new) place->second = work_out(position);
    return is_too_large(place->second) ? std::nullopt : std::optional(size_of_move(probe_, place->second));
  }

  bool try_grid() {
    Measurements grid = trial_.cases;
    grid.list_cases(infinity);
    std::vector<SamplePair> samples;
    samples.reserve(grid.cases);
    for (size_t i = 0; i < grid.cases; ++i) {
      const bool is_corner = i == 0 || i + 1 == grid.cases;
      samples.push_back(!is_corner ? work_out(grid.position(i)) : (i == 0 ? *tried_.begin() : *tried_.rbegin()).second);
      if (!is_too_large(samples.back())) continue;
      spent_ = 0;
      return false;
    }
    trial_.cases = std::move(grid);
    trial_.samples = std::move(samples);
    return true;
  }

  void sample_until(double limit) {
    // Where most cases have been tried, most picks are repeats.
    const auto is_short = [&] { return static_cast<double>(tried_.size()) < fewest_tried && spent_ < least_allowance; };
    while ((spent_ < limit || is_short()) && picks_ < 8 * tried_.size())
      visit(sample_position(trial_.cases.axes, picks_++));
  }

  // A sample seldom hits the worst case, but one that moves far usually lies on the way to it.
  void climb_until(double limit) {
    std::vector<std::pair<double, const Position*>> starts;
    for (const auto& [position, pair] : tried_) {
      if (!is_too_large(pair)) starts.emplace_back(size_of_move(probe_, pair), &position);
    }
    std::ranges::stable_sort(starts, std::greater(), [](const auto& start) { return start.first; });
    for (size_t i = 0; i < std::min<size_t>(starts.size(), 3) && starts[i].first > 0 && starts[0].first < infinity; ++i)
      climb(*starts[i].second, starts[i].first, limit);
  }

  // Steps along each axis in turn, and halves its stride whenever no step gains.
  void climb(Position at, double height, double limit) {
    const std::vector<Axis>& axes = trial_.cases.axes;
    double widest = 0;
    for (const Axis& axis : axes) widest = std::max(widest, axis.size());
    for (double parts = 2; parts < 2 * widest;) {
      const double start = height;
      for (size_t i = 0; i < 2 * axes.size(); ++i) {
        if (spent_ >= limit) return;
        const double last = axes[i / 2].size() - 1;
        const double stride = std::ceil(last / parts) * (i % 2 == 0 ? -1 : 1);
        Position next = at;
        next[i / 2] = static_cast<uint32_t>(std::clamp(at[i / 2] + stride, 0.0, last));
        if (const double found = visit(next).value_or(0); exceeds(found, height)) {
          height = found;
          at = std::move(next);
        }
      }
      if (height == start) parts *= 2;
    }
  }

  // Puts back to its default whatever the highest case does not need, so that it can be told in a few words.
  template <typename Height>
  void simplify(const Height& height_of) {
    const auto height_at = [&](const SamplePair& pair) {
      return is_too_large(pair) || size_of_move(probe_, pair) == 0 ? 0 : number::max(0, height_of(pair));
    };
    const auto highest = std::ranges::max_element(tried_, {}, [&](const auto& one) { return height_at(one.second); });
    const double height = height_at(highest->second);
    Position at = highest->first;
    for (size_t i = 0; i < at.size() && height > 0; ++i) {
      Position plainer = at;
      plainer[i] = trial_.cases.usual[i];
      if (plainer[i] != no_id && visit(plainer) && !exceeds(height, height_at(tried_[plainer])))
        at = std::move(plainer);
    }
  }

  const Probe& probe_;
  std::array<ProbeRunner*, 2> runners_;
  Trial trial_;
  std::map<Position, SamplePair> tried_;  // In the order of a grid.
  double states_ = most_probe_states;
  double spent_ = 0;
  size_t picks_ = 2;
};

}  // namespace

Trial try_cases(const Probe& probe, double allowance, std::array<ProbeRunner*, 2> runners) {
  return CaseChooser(probe, runners).run(allowance);
}

}  // namespace sw
