// The states may be endless, as with a counter of turns, so they are found in passes. A pass stops at states that look
// too unlikely. Solving the chain then shows how likely they really are, and the next pass goes on from those that
// matter.
#include "analysis/odds/enumerate.h"

#include <limits>
#include <utility>

#include "analysis/odds/chain.h"
#include "analysis/odds/convergence.h"
#include "analysis/odds/moves.h"
#include "analysis/odds/states.h"

namespace sw::markov {
namespace {

constexpr double first_negligible = 1e-21;  // Even the largest budget of such states stays within the tolerance.
constexpr double settled = 1e-15;
constexpr size_t first_pass_states = 60'000;

// Good to 0.09, and the same on every platform.
double rough_log2(double x) { return static_cast<double>(static_cast<int64_t>(bits_of(x) - bits_of(1))) * 0x1p-52; }

class Enumeration {
 public:
  Enumeration(const Machine& start, Inquiry& inquiry)
      : inquiry_(inquiry), max_states_(inquiry.options.max_states), stepper_(start, inquiry, endings_) {}

  bool run(Odds& odds) {
    if (!stepper_.begin(here_)) return false;
    if (here_[0].shape & Chain::ending_bit) {
      odds.states = 1;
      endings_.report(std::array{1.0}, 1, odds);
      return true;
    }
    states_.add_first(here_[0], stepper_.facts().key_of(here_[0]));
    queue_.push_back(0);
    log_chances_.push_back(0);
    for (;;) {
      if (!pass_and_solve()) return false;
      const bool room_to_spare = 4 * chain_.states() < max_states_;
      if (waiting_ <= (room_to_spare ? settled : Odds::tolerance / 2)) break;
      if (opened_.empty()) return inquiry_.outgrow("it goes on for too long");
      plan_next_pass();
    }
    Convergence mean(false, 1e-9);
    Convergence spread(true, 1e-5);
    for (bool deeper = false;;) {
      odds = {
          .never_ends = std::min(flow_.trapped, 1.0), .unresolved = flow_.lost + waiting_, .states = chain_.states()};
      endings_.report(values_of(flow_.ended), 1, odds);
      mean.observe(odds, waiting_, deeper);
      spread.observe(odds, waiting_, deeper);
      const bool asks_for_more =
          !mean.is_decided() || (mean.exists() && !spread.is_decided() && chain_.states() < first_pass_states);
      if (!asks_for_more || !can_go_deeper(odds)) break;
      if (!go_deeper(deeper)) return false;
    }
    odds.has_mean = mean.exists();
    odds.has_deviation = mean.exists() && spread.exists();
    return true;
  }

 private:
  bool pass_and_solve() {
    if (!pass()) return false;
    flow_.advance(chain_, endings_.size(), effort_);
    waiting_ = 0;
    for (const CompensatedSum& waiting : flow_.waiting) waiting_ += waiting.value();
    return flow_.lost <= Odds::tolerance / 2 || inquiry_.outgrow("its loops take too long to solve");
  }

  // Only well within the budget, and clear of overflow, so that the outcomes themselves are never lost by it.
  [[nodiscard]] bool can_go_deeper(const Odds& odds) const {
    const double largest = std::max(-odds.outcomes.front().value, odds.outcomes.back().value);
    return 16 * chain_.states() < max_states_ && !opened_.empty() && largest < 1e140 && waiting_ > 1e-240;
  }

  // Opens rarer states. `reached` tells whether it got as far as it meant to.
  bool go_deeper(bool& reached) {
    const double wanted = waiting_ * settled;
    negligible_ = waiting_ * first_negligible;
    least_log_chance_ = rough_log2(negligible_) - 1;
    damping_ = 1;
    do {
      plan_next_pass();
      if (!pass_and_solve()) return false;
      reached = waiting_ <= wanted;
    } while (!reached && !opened_.empty() && 16 * chain_.states() < max_states_);
    return true;
  }

  bool pass() {
    // Each pass has the chain solved again, so passes grow quickly until the budget is in sight.
    const size_t known = chain_.states();
    const uint64_t limit =
        std::max<uint64_t>({first_pass_states, 2 * known, std::min<uint64_t>(16 * known, max_states_ / 2)});
    size_t next = 0;
    for (; next < queue_.size() && (next == 0 || chain_.states() < limit); ++next) {
      if (!open(queue_[next])) return false;
    }
    queue_.resize(next);
    std::swap(opened_, queue_);
    return true;
  }

  // Paths that meet add up, so one path's chance understates a state's. `damping_` is the power to which each step's
  // chance is raised; it is tuned by how many of the last pass's states turned out to matter.
  void plan_next_pass() {
    const auto wasted = std::ranges::count_if(opened_, [&](Id state) { return flow_.visits[state] < negligible_; });
    damping_ =
        std::clamp(2 * static_cast<size_t>(wasted) > opened_.size() ? 2 * damping_ : damping_ / 2, 1.0 / 64, 1.0);
    queue_.clear();
    for (Id state = 0; state < chain_.states(); ++state) {
      if (chain_.is_open(state)) continue;
      log_chances_[state] = static_cast<float>(rough_log2(flow_.waiting[state].value()));
      if (log_chances_[state] >= static_cast<float>(least_log_chance_)) queue_.push_back(state);
    }
  }

  // Gives a state its edges. One that leads to a single other becomes the same state, if that one is new.
  bool open(Id state) {
    const Memo& memo = moves_.memo();
    here_.clear();
    here_.add(states_[state]);
    Memo::Transition move;
    if (!moves_.from(here_[0], move)) return false;
    if (move.count == 1 && !(memo.shape(move.first) & Chain::ending_bit)) {
      if (states_.merge(state, memo.shape(move.first),
                        memo.key_of_rest(here_[0], move) + memo.key_of_change(move.first))) {
        next_.clear();
        memo.follow(here_[0], move, move.first, next_);
        std::swap(here_, next_);
        if (!moves_.from(here_[0], move)) return false;
      }
    }
    if (chain_.transitions() + move.count > max_states_ * Inquiry::transitions_per_state)
      return inquiry_.outgrow("there are too many ways between its states");
    states_.open(state, here_[0], memo, move);
    queue_targets(state);
    if (endings_.size() > max_states_) return inquiry_.outgrow("it has too many outcomes");
    if (chain_.states() > max_states_ || states_.bytes() + stepper_.bytes() > inquiry_.most_bytes())
      return inquiry_.outgrow("it can go too many different ways");
    return inquiry_.spend(1 + move.count / 8);
  }

  void queue_targets(Id state) {
    inquiry_.states += chain_.states() - log_chances_.size();
    log_chances_.resize(chain_.states(), -std::numeric_limits<float>::infinity());
    const double log_chance = log_chances_[state];
    const double damping = damping_;
    const auto least = static_cast<float>(least_log_chance_);
    chain_.for_each_edge(state, [&](Id target, double chance) {
      if (target & Chain::ending_bit) return;
      const auto guess = static_cast<float>(log_chance + damping * rough_log2(chance));
      float& known = log_chances_[target];
      if (known < least && guess >= least && !chain_.is_open(target)) queue_.push_back(target);
      known = std::max(known, guess);
    });
  }

  Inquiry& inquiry_;
  const uint64_t max_states_;
  double effort_ = Inquiry::arithmetic_per_state * static_cast<double>(max_states_);
  double negligible_ = first_negligible;
  double least_log_chance_ = rough_log2(negligible_) - 1;
  double waiting_ = 0;  // The chance that has come to states that are not open yet.
  Endings endings_;
  Stepper stepper_;
  Moves moves_{stepper_, inquiry_};
  Chain chain_;
  Flow flow_;
  States states_{chain_};
  std::vector<float> log_chances_;  // For each state, a guess at the logarithm of its chance.

  std::vector<Id> queue_;
  std::vector<Id> opened_;  // In the last pass.
  double damping_ = 0.5;
  Points here_;
  Points next_;
};

// A formula that only reads and draws needs no copy of the world, and no chain. False if it does more.
bool fold_formula(Machine& start, Inquiry& inquiry, Odds& odds) {
  SavedThreads thread;
  thread.save(start.thread);
  Endings endings;
  std::vector<CompensatedSum> chances;
  const bool folded = Stretches(start, inquiry).fold([&](Status status, Value result, double chance) {
    if (status == Status::Suspended) return false;
    const Id ending = endings.number(start, status, result);
    chances.resize(endings.size());
    chances[ending].add(chance);
    return endings.size() <= inquiry.options.max_states || inquiry.outgrow("one of its formulas has too many outcomes");
  });
  thread.restore(0, start.thread);
  if (!folded) return false;
  odds.states = 1;
  endings.report(values_of(chances), 1, odds);
  return true;
}

}  // namespace

bool enumerate(Machine& start, Inquiry& inquiry, Odds& odds) {
  if (fold_formula(start, inquiry, odds)) return true;
  ++inquiry.unwatched;
  return !inquiry.given_up() && Enumeration(start, inquiry).run(odds);
}

}  // namespace sw::markov
