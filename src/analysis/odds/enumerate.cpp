// A state is never stored, only its key: the search goes depth first, and the journal takes the world back. Since the
// states may be endless, as with a counter of turns, it works in passes. A pass stops at states that look too
// unlikely. Solving the chain then shows how likely they really are, and the next pass retraces its way to those that
// matter.
#include "analysis/odds/enumerate.h"

#include <cmath>

#include "analysis/odds/chain.h"
#include "analysis/odds/stepper.h"

namespace sw {
namespace {

constexpr double negligible = 1e-21;  // Even the largest budget of such states stays within the tolerance.
constexpr double settled = 1e-15;
constexpr size_t first_pass_states = 60'000;
constexpr int64_t widest_direct_draw = 64;

class Enumeration {
 public:
  Enumeration(Machine& start, Inquiry& inquiry)
      : inquiry_(inquiry), max_states_(inquiry.options.max_states), stepper_(start, inquiry, endings_) {}

  bool run(Odds& odds) {
    add_state();
    double effort = Inquiry::cycle_effort_per_state * static_cast<double>(max_states_);
    for (;;) {
      if (!pass()) return false;
      flow_.advance(chain_, endings_.size(), effort);
      if (flow_.lost > Odds::tolerance / 2) return inquiry_.outgrow("its loops take too long to solve");
      odds.unresolved = flow_.lost;
      for (const CarefulSum& waiting : flow_.waiting) odds.unresolved += waiting.value();
      const bool room_to_spare = 4 * chain_.states() < max_states_;
      if (odds.unresolved <= flow_.lost + (room_to_spare ? settled : Odds::tolerance / 2)) break;
      if (opened_.empty()) return inquiry_.outgrow("it goes on for too long");
      plan_next_pass();
    }
    endings_.report(values_of(flow_.ended), 1, odds);
    odds.never_ends = std::min(flow_.trapped, 1.0);
    odds.states = chain_.states();
    return true;
  }

 private:
  // How to get to a state again.
  struct Route {
    Id parent = no_id;
    uint32_t edge = no_id;
    uint32_t steps = 0;
    bool wanted = false;  // It lies on the way to a state that this pass should open.
  };

  // A state on the search's path.
  struct Level {
    Id state = 0;
    Chain::Edges edges;
    uint32_t next_edge = 0;
    bool retracing = false;
    bool at_draw = false;
    double hope = 0;    // A guess at the state's chance.
    double lowest = 0;  // The outcome of the first edge, if there is no stretch.
    Stepper::Checkpoint checkpoint;
    std::shared_ptr<const Stretch> stretch;
  };

  bool pass() {
    opened_.clear();
    pass_limit_ = std::max(first_pass_states, 3 * chain_.states());
    stepper_.go_back_to_start();
    if (!enter(0, false, 1)) return false;
    while (!path_.empty()) {
      Level& level = path_.back();
      if (level.next_edge == level.edges.end) {
        leave();
      } else if (const uint32_t edge = level.next_edge++;
                 !(level.retracing ? retrace(level, edge) : follow(level, edge))) {
        return false;
      }
    }
    return true;
  }

  // Paths that meet add up, so one path's chance understates a state's. `caution_` is the power to which each step's
  // chance is raised; it is tuned by how many of the last pass's states turned out to matter.
  void plan_next_pass() {
    const auto wasted = std::ranges::count_if(opened_, [&](Id state) { return flow_.visits[state] < negligible; });
    caution_ =
        std::clamp(2 * static_cast<size_t>(wasted) > opened_.size() ? 2 * caution_ : caution_ / 2, 1.0 / 64, 1.0);
    for (Route& route : routes_) route.wanted = false;
    for (Id state = 0; state < chain_.states(); ++state) {
      if (waiting_at(state) < negligible) continue;
      for (Id on = state; on != no_id && !routes_[on].wanted; on = routes_[on].parent) routes_[on].wanted = true;
    }
  }

  // The machine is at `state`. Puts it on the path, and gives it its edges if it has none.
  bool enter(Id state, bool at_draw, double hope) {
    Level& level = path_.emplace_back();
    level.state = state;
    level.at_draw = at_draw;
    level.hope = hope;
    level.retracing = chain_.is_open(state);
    level.checkpoint = stepper_.checkpoint();

    static constexpr double certain = 1;
    std::span<const double> chances(&certain, 1);
    if (at_draw) {
      const Draw& draw = stepper_.draw();
      if (stepper_.site().lone_draw && draw.highest() - draw.lowest() < widest_direct_draw) {
        level.lowest = static_cast<double>(draw.lowest());
        chances = inquiry_.draws.chances(draw, max_states_);
        if (chances.empty()) return inquiry_.outgrow("one of its draws is too large");
      } else {
        level.stretch = stepper_.stretch();
        if (!level.stretch) return false;
        chances = level.stretch->chances;
        path_bytes_ += level.stretch->threads.bytes();
      }
    }
    if (!level.retracing) {
      if (chain_.transitions() + chances.size() > max_states_ * Inquiry::transitions_per_state) {
        return inquiry_.outgrow("there are too many ways between its states");
      }
      if (!chain_.open(state, chances)) return inquiry_.run_out_of_memory();
      opened_.push_back(state);
    }
    level.edges = chain_.edges(state);
    level.next_edge = level.edges.first;
    return true;
  }

  void leave() {
    if (path_.back().stretch) path_bytes_ -= path_.back().stretch->threads.bytes();
    stepper_.drop(path_.back().checkpoint);
    path_.pop_back();
  }

  // Puts the machine at the start of an edge. If the edge just ends, gives that ending instead.
  Id set_out(const Level& level, uint32_t edge) {
    const uint32_t index = edge - level.edges.first;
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

  // Finds where an edge leads, and goes on from there if that state is new and likely enough.
  bool follow(const Level& level, uint32_t edge) {
    if (chain_.chance(edge) == 0) return true;
    if (const Id ending = set_out(level, edge); ending != no_id) {
      chain_.set_target(edge, ending);
      return true;
    }
    for (uint32_t steps = 1; inquiry_.spend(1); ++steps) {
      const Stepper::Stop stop = stepper_.step();
      if (stop == Stepper::Stop::End) {
        chain_.set_target(edge, stepper_.ending() | Chain::ending_bit);
        if (endings_.size() > max_states_) return inquiry_.outgrow("it has too many outcomes");
        return !inquiry_.given_up();
      }
      MergeRecord* merges = stop == Stepper::Stop::Statement ? &stepper_.site().merges : nullptr;
      if (merges && merges->resting()) continue;
      const auto fresh = static_cast<Id>(chain_.states());
      const Id state = index_.find_or_add(stepper_.key(), fresh);
      if (merges) merges->note(state != fresh);
      chain_.set_target(edge, state);
      if (state == fresh) {
        if (fresh >= max_states_) return inquiry_.outgrow("it can go too many different ways");
        add_state();
      } else if (chain_.is_open(state)) {
        return true;
      }
      const Route route{level.state, edge, steps};
      if (state == fresh) routes_[state] = route;
      const double hope = std::max(level.hope * std::pow(chain_.chance(edge), caution_), waiting_at(state));
      if (hope < negligible || !has_room()) return true;
      routes_[state] = route;
      return enter(state, stop == Stepper::Stop::Draw, hope);
    }
    return false;
  }

  bool retrace(const Level& level, uint32_t edge) {
    const Id state = chain_.target(edge);
    if (state & Chain::ending_bit) return true;
    const Route route = routes_[state];
    if (route.edge != edge || !route.wanted || !has_room()) return true;
    set_out(level, edge);
    Stepper::Stop stop = Stepper::Stop::End;
    for (uint32_t i = 0; i < route.steps; ++i) stop = stepper_.step();
    return inquiry_.spend(route.steps) && enter(state, stop == Stepper::Stop::Draw, waiting_at(state));
  }

  void add_state() {
    chain_.add_state();
    routes_.emplace_back();
    ++inquiry_.states;
  }

  [[nodiscard]] double waiting_at(Id state) const { return state < flow_.waiting.size() ? flow_.waiting[state].value() : 0; }

  [[nodiscard]] bool has_room() const {
    const size_t bytes = path_.size() * sizeof(Level) + path_bytes_ + stepper_.bytes();
    return chain_.states() < pass_limit_ && bytes < std::max(max_states_ * Inquiry::bytes_per_state, uint64_t{1} << 20);
  }

  Inquiry& inquiry_;
  const uint64_t max_states_;
  Endings endings_;
  Stepper stepper_;
  Chain chain_;
  Flow flow_;
  DigestIndex index_;
  std::vector<Route> routes_;

  std::vector<Level> path_;
  size_t path_bytes_ = 0;
  std::vector<Id> opened_;
  size_t pass_limit_ = 0;
  double caution_ = 0.5;
};

}  // namespace

bool enumerate(Machine& start, Inquiry& inquiry, Odds& odds) {
  return Enumeration(start, inquiry).run(odds) && !inquiry.given_up();
}

}  // namespace sw
