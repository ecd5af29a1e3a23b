// A state is never stored, only its key: the search goes depth first, and the journal takes the world back. Since the
// states may be endless, as with a counter of turns, it works in passes. A pass stops at states that look too
// unlikely. Solving the chain then shows how likely they really are, and the next pass retraces its way to those that
// matter.
#include "analysis/odds/enumerate.h"

#include <limits>
#include <utility>

#include "analysis/odds/chain.h"
#include "analysis/odds/convergence.h"
#include "analysis/odds/shortcuts.h"

namespace sw {
namespace {

constexpr double first_negligible = 1e-21;  // Even the largest budget of such states stays within the tolerance.
constexpr double settled = 1e-15;
constexpr size_t first_pass_states = 60'000;
constexpr int64_t widest_direct_draw = 64;

// Good to 0.09, and the same on every platform.
double rough_log2(double x) { return static_cast<double>(static_cast<int64_t>(bits_of(x) - bits_of(1))) * 0x1p-52; }

class Enumeration {
 public:
  Enumeration(Machine& start, Inquiry& inquiry)
      : inquiry_(inquiry), max_states_(inquiry.options.max_states), stepper_(start, inquiry, endings_) {}

  bool run(Odds& odds) {
    add_state({});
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
  using Stop = Stepper::Stop;

  // How to get to a state again.
  struct Route {
    Id parent = no_id;
    uint32_t edge = no_id;
    uint32_t steps = 0;
    bool wanted = false;  // It lies on the way to a state that this pass should open.
  };

  // Where an edge comes to rest. A draw that is not worth looking up has neither a target nor a key.
  struct Arrival {
    Stop stop = Stop::End;
    uint32_t steps = 0;
    Id target = no_id;  // If it is known without a key: an ending, or a state by a shortcut.
    Id shortcut = no_id;
    MergeRecord* merges = nullptr;  // Null if it has no key.
    Digest key;
  };

  // A state on the search's path. One at a statement has a single edge, and needs no checkpoint.
  struct Level {
    Id state = 0;
    Chain::Edges edges;
    uint32_t next_edge = 0;
    uint32_t first_arrival = 0;
    uint32_t unkeyed = 0;   // How many states in a row, up to this one, have no key.
    uint32_t standing = 0;  // The edge at whose end the machine still is, or no_id.
    bool retracing = false;
    bool at_draw = false;
    double lowest = 0;  // The outcome of the first edge, if there is no stretch.
    Stepper::Checkpoint checkpoint;
    std::shared_ptr<const Stretch> stretch;
  };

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
    opened_.clear();
    pass_limit_ = std::max(first_pass_states, 3 * chain_.states());
    stepper_.go_back_to_start();
    stepper_.refill();
    if (!enter(0, replay(routes_[0].steps), 0)) return false;
    while (!path_.empty()) {
      Level& level = path_.back();
      while (level.next_edge < level.edges.end && !is_worth_taking(level, level.next_edge)) ++level.next_edge;
      if (level.next_edge == level.edges.end || !has_room()) {
        leave();
      } else if (!descend(level, level.next_edge++)) {
        return false;
      }
    }
    return !inquiry_.given_up();
  }

  // Paths that meet add up, so one path's chance understates a state's. `damping_` is the power to which each step's
  // chance is raised; it is tuned by how many of the last pass's states turned out to matter.
  void plan_next_pass() {
    const auto wasted = std::ranges::count_if(opened_, [&](Id state) { return flow_.visits[state] < negligible_; });
    damping_ =
        std::clamp(2 * static_cast<size_t>(wasted) > opened_.size() ? 2 * damping_ : damping_ / 2, 1.0 / 64, 1.0);
    for (Route& route : routes_) route.wanted = false;
    for (Id state = 0; state < chain_.states(); ++state) {
      const double waiting = flow_.waiting[state].value();
      log_chances_[state] = chain_.is_open(state) ? expanded : static_cast<float>(rough_log2(waiting));
      if (waiting < negligible_) continue;
      for (Id on = state; on != no_id && !routes_[on].wanted; on = routes_[on].parent) routes_[on].wanted = true;
    }
  }

  [[nodiscard]] bool is_worth_taking(const Level& level, uint32_t edge) const {
    const Id state = chain_.target(edge);
    if (state & Chain::ending_bit) return false;
    if (level.retracing) return routes_[state].wanted && routes_[state].edge == edge;
    return log_chances_[state] >= least_log_chance_ && log_chances_[state] != expanded;
  }

  bool descend(Level& level, uint32_t edge) {
    const Id state = chain_.target(edge);
    const uint32_t index = edge - level.edges.first;
    if (level.retracing) {
      set_out(level, index);
      return enter(state, replay(routes_[state].steps), 0);
    }
    const Arrival arrival = arrivals_[level.first_arrival + index];
    routes_[state] = {level.state, edge, arrival.steps};
    if (std::exchange(level.standing, no_id) != index) {
      set_out(level, index);
      replay(arrival.steps);
    }
    return enter(state, arrival.stop, arrival.stop == Stop::Draw && !arrival.merges ? level.unkeyed + 1 : 0);
  }

  // The machine is at `state`. Puts it on the path, and gives it its edges if it has none.
  bool enter(Id state, Stop stop, uint32_t unkeyed) {
    if (inquiry_.given_up()) return false;
    Level& level = path_.emplace_back();
    level.state = state;
    level.first_arrival = static_cast<uint32_t>(arrivals_.size());
    level.unkeyed = unkeyed;
    level.retracing = chain_.is_open(state);
    level.at_draw = stop == Stop::Draw;

    // A statement that just leads on to a draw becomes one state with it.
    if (!level.at_draw && !level.retracing) {
      stepper_.refill();
      run_on(true, arrivals_.emplace_back());
      level.at_draw = arrivals_.back().stop == Stop::Draw && !arrivals_.back().merges;
      if (level.at_draw) routes_[state].steps += arrivals_.back().steps;
    }
    static constexpr double certain = 1;
    const std::span<const double> chances = level.at_draw ? prepare_draw(level) : std::span(&certain, 1);
    if (chances.empty() || !(level.retracing || open(level, chances))) return false;
    level.edges = chain_.edges(state);
    level.next_edge = level.edges.first;
    return !inquiry_.given_up();
  }

  void leave() {
    const Level& level = path_.back();
    if (level.stretch) path_bytes_ -= level.stretch->threads.bytes();
    if (level.at_draw) stepper_.drop(level.checkpoint);
    arrivals_.resize(level.first_arrival);
    path_.pop_back();
  }

  // Gives the chances of its edges, or none if the inquiry gave up.
  std::span<const double> prepare_draw(Level& level) {
    level.checkpoint = stepper_.checkpoint();
    const Draw& draw = stepper_.draw();
    if (stepper_.site().lone_draw && draw.highest() - draw.lowest() < widest_direct_draw) {
      level.lowest = static_cast<double>(draw.lowest());
      const std::span<const double> chances = inquiry_.draws.chances(draw, max_states_);
      if (chances.empty()) inquiry_.outgrow("one of its draws is too large");
      return chances;
    }
    level.stretch = stepper_.stretch();
    if (!level.stretch) return {};
    path_bytes_ += level.stretch->threads.bytes();
    return level.stretch->chances;
  }

  // Runs every edge before looking any up, so that the index's memory is fetched meanwhile.
  bool open(Level& level, std::span<const double> chances) {
    if (chain_.transitions() + chances.size() > max_states_ * Inquiry::transitions_per_state) {
      return inquiry_.outgrow("there are too many ways between its states");
    }
    if (!chain_.open(level.state, chances)) return inquiry_.run_out_of_memory();
    opened_.push_back(level.state);
    const Chain::Edges edges = chain_.edges(level.state);
    const uint32_t count = edges.end - edges.first;
    arrivals_.resize(level.first_arrival + (level.at_draw ? 0 : 1));
    arrivals_.resize(level.first_arrival + count);
    const std::span<Arrival> arrivals(&arrivals_[level.first_arrival], count);
    if (level.at_draw) run_edges(level, edges, arrivals);

    const float log_chance = std::exchange(log_chances_[level.state], expanded);
    for (uint32_t edge = edges.first; edge < edges.end; ++edge) {
      const Arrival& arrival = arrivals[edge - edges.first];
      const bool known = arrival.stop == Stop::End || arrival.target != no_id;
      const Id target = known ? arrival.target : find_state(arrival, {level.state, edge, arrival.steps});
      chain_.set_target(edge, target);
      if (arrival.stop == Stop::End || log_chances_[target] == expanded) continue;
      const double step = damping_ * rough_log2(chain_.chance(edges, edge));
      log_chances_[target] = std::max(log_chances_[target], log_chance + static_cast<float>(step));
    }
    if (endings_.size() > max_states_) return inquiry_.outgrow("it has too many outcomes");
    return chain_.states() <= max_states_ || inquiry_.outgrow("it can go too many different ways");
  }

  void run_edges(Level& level, const Chain::Edges& edges, std::span<Arrival> arrivals) {
    MergeRecord* const landing_merges = level.stretch ? nullptr : stepper_.site().landing_merges;
    const bool has_shortcuts = landing_merges != nullptr;
    const std::span<const Id> slots =
        has_shortcuts ? shortcuts_.slots_for(stepper_, level.lowest, arrivals.size()) : std::span<const Id>{};

    // A state without a key may be found many times over, so there are only a few of them to each state with one.
    const bool may_skip_key = arrivals.size() <= 2 && level.unkeyed < 2;
    level.standing = no_id;
    for (auto index = static_cast<uint32_t>(arrivals.size()); index-- > 0;) {
      Arrival& arrival = arrivals[index];
      if (chain_.chance(edges, edges.first + index) == 0) continue;
      if (has_shortcuts) arrival.shortcut = slots[index];
      if (arrival.shortcut != no_id && shortcuts_[arrival.shortcut] != no_id) {
        arrival = {.stop = Stop::Statement, .steps = 1, .target = shortcuts_[arrival.shortcut]};
        landing_merges->note(true);
      } else if (arrival.target = set_out(level, index); arrival.target == no_id) {
        run_on(may_skip_key, arrival);
        level.standing = index;
      }
    }
  }

  // Puts the machine at the start of an edge. If the edge just ends, gives that ending instead.
  Id set_out(const Level& level, uint32_t index) {
    if (level.stretch) {
      const Id exit = level.stretch->exits[index];
      if (exit & Chain::ending_bit) return exit;
      stepper_.take_exit(level.checkpoint, *level.stretch, exit);
    } else if (level.at_draw) {
      stepper_.take_outcome(level.checkpoint, level.lowest + index);
    }
    stepper_.refill();
    return no_id;
  }

  void run_on(bool may_skip_key, Arrival& arrival) {
    for (uint32_t steps = 1; inquiry_.spend(1); ++steps) {
      const Stop stop = stepper_.step();
      if (stop == Stop::End) {
        arrival.target = stepper_.ending() | Chain::ending_bit;
        return;
      }
      if (stepper_.writes() > most_writes_) inquiry_.outgrow("it goes on for too long");
      Site& site = stepper_.site();
      if (stop == Stop::Statement && site.statement_merges.resting()) continue;
      arrival.stop = stop;
      arrival.steps = steps;
      if (stop == Stop::Draw && may_skip_key && site.draw_merges.resting()) return;
      arrival.merges = stop == Stop::Draw ? &site.draw_merges : &site.statement_merges;
      arrival.key = stepper_.key();
      if (stop == Stop::Draw) arrival.key.add(1);  // The statement that it begins has just stopped at the same place.
      index_.prepare(arrival.key);
      return;
    }
  }

  // Steps that were taken before. Only the command's budget, or a colder cache, can make one of them fail now.
  Stop replay(uint32_t steps) {
    Stop stop = Stop::Statement;
    for (uint32_t i = 0; i < steps && inquiry_.spend(1); ++i) {
      stepper_.refill();
      stop = stepper_.step();
      if (stop == Stop::End) inquiry_.run_out_of_work(stepper_.failure());
    }
    return stop;
  }

  Id find_state(const Arrival& arrival, const Route& route) {
    const auto fresh = static_cast<Id>(chain_.states());
    const Id state = arrival.merges ? index_.find_or_add(arrival.key, fresh) : fresh;
    if (arrival.merges) arrival.merges->note(state != fresh);
    if (arrival.shortcut != no_id && arrival.steps == 1 && arrival.stop == Stop::Statement)
      shortcuts_[arrival.shortcut] = state;
    if (state == fresh) add_state(route);
    return state;
  }

  void add_state(const Route& route) {
    chain_.add_state();
    routes_.push_back(route);
    log_chances_.push_back(route.parent == no_id ? 0 : -expanded);
    ++inquiry_.states;
  }

  [[nodiscard]] bool has_room() const {
    const size_t bytes =
        path_.size() * sizeof(Level) + arrivals_.size() * sizeof(Arrival) + path_bytes_ + stepper_.bytes();
    return chain_.states() < pass_limit_ && bytes < std::max(max_states_ * Inquiry::bytes_per_state, uint64_t{1} << 20);
  }

  static constexpr float expanded = std::numeric_limits<float>::infinity();

  Inquiry& inquiry_;
  const uint64_t max_states_;
  const uint64_t most_writes_ = std::max(max_states_, OddsOptions::default_states) * Inquiry::writes_per_state;
  double effort_ = Inquiry::cycle_effort_per_state * static_cast<double>(max_states_);
  double negligible_ = first_negligible;
  double least_log_chance_ = rough_log2(negligible_) - 1;
  double waiting_ = 0;  // The chance that has come to states that are not open yet.
  Endings endings_;
  Stepper stepper_;
  Chain chain_;
  Flow flow_;
  DigestIndex index_;
  Shortcuts shortcuts_;
  std::vector<Route> routes_;
  std::vector<float>
      log_chances_;  // For each state, a guess at the logarithm of its chance, or `expanded` once it is open.

  std::vector<Level> path_;
  std::vector<Arrival> arrivals_;
  size_t path_bytes_ = 0;
  std::vector<Id> opened_;
  size_t pass_limit_ = 0;
  double damping_ = 0.5;
};

}  // namespace

bool enumerate(Machine& start, Inquiry& inquiry, Odds& odds) { return Enumeration(start, inquiry).run(odds); }

}  // namespace sw
