#include "analysis/odds/chain.h"

#include <algorithm>
#include <utility>

#include "analysis/odds/cycle.h"
#include "base/random.h"

namespace sw {
namespace {

// The strongly connected components that waiting probability can reach, by Tarjan's method without recursion.
class Components {
 public:
  Components(const Chain& chain, std::span<const CompensatedSum> waiting)
      : chain_(chain), low_(chain.states(), unseen) {
    for (Id state = 0; state < chain.states(); ++state) {
      if (waiting[state].value() > 0 && low_[state] == unseen && chain.is_open(state)) search(state);
    }
  }

  // Each comes before those that it leads to.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (size_t i = starts_.size() - 1; i > 0; --i) {
      visit(std::span(members_).subspan(starts_[i - 1], starts_[i] - starts_[i - 1]));
    }
  }

 private:
  static constexpr uint32_t unseen = 0;
  static constexpr uint32_t finished = no_id;

  struct Call {
    Id state;
    uint32_t edge;
    uint32_t position;  // On the stack, counted from 1.
  };

  void enter(Id state) {
    stack_.push_back(state);
    low_[state] = static_cast<uint32_t>(stack_.size());
    calls_.push_back({state, chain_.edges(state).first, low_[state]});
  }

  void search(Id root) {
    enter(root);
    while (!calls_.empty()) {
      Call& call = calls_.back();
      const uint32_t end = chain_.edges(call.state).end;
      for (; call.edge < end; ++call.edge) {
        const Id next = chain_.target(call.edge);
        if (next & Chain::ending_bit) continue;
        if (low_[next] == unseen) {
          if (chain_.is_open(next)) break;
          low_[next] = finished;
        }
        low_[call.state] = std::min(low_[call.state], low_[next]);
      }
      if (call.edge < end) {
        enter(chain_.target(call.edge));
        continue;
      }
      if (low_[call.state] == call.position) close(call.position - 1);
      calls_.pop_back();
    }
  }

  void close(size_t first) {
    for (size_t i = first; i < stack_.size(); ++i) {
      low_[stack_[i]] = finished;
      members_.push_back(stack_[i]);
    }
    stack_.resize(first);
    starts_.push_back(static_cast<uint32_t>(members_.size()));
  }

  const Chain& chain_;
  std::vector<uint32_t> low_;
  std::vector<Id> stack_;
  std::vector<Call> calls_;
  std::vector<Id> members_;
  std::vector<uint32_t> starts_{0};
};

}  // namespace

Id Chain::add_state() {
  edges_.emplace_back();
  return static_cast<Id>(edges_.size() - 1);
}

bool Chain::open(Id state, std::span<const double> chances) {
  uint32_t& shared = recent_chances_[scramble(bits_of(chances.front()) + chances.size()) % recent_chances_.size()];
  if (shared + chances.size() > chances_.size() || !std::equal(chances.begin(), chances.end(), &chances_[shared])) {
    if (!chances_.make_room(chances.size())) return false;
    shared = chances_.size();
    for (const double chance : chances) chances_.push_reserved(chance);
  }
  const uint32_t first = targets_.size();
  if (!targets_.resize(first + chances.size())) return false;
  edges_[state] = {first, targets_.size(), shared};
  return true;
}

bool Chain::leads_to_itself(Id state) const {
  return std::count(targets_.begin() + edges_[state].first, targets_.begin() + edges_[state].end, state) > 0;
}

void Flow::advance(const Chain& chain, size_t endings, double& effort) {
  waiting.resize(chain.states());
  visits.resize(chain.states());
  ended.resize(endings);
  std::vector<Id> position(chain.states(), no_id);  // Within the component at hand.
  Cycle cycle;

  const auto inside = [&](Id target) { return !(target & Chain::ending_bit) && position[target] != no_id; };

  const auto pass_on = [&](Id state, double passes, auto is_inside) {
    visits[state] += passes;
    const Chain::Edges edges = chain.edges(state);
    for (uint32_t edge = edges.first; edge < edges.end; ++edge) {
      const Id next = chain.target(edge);
      if (next == no_id || is_inside(next)) continue;
      (next & Chain::ending_bit ? ended[next ^ Chain::ending_bit] : waiting[next])
          .add(passes * chain.chance(edges, edge));
    }
  };

  Components(chain, waiting).for_each([&](std::span<const Id> members) {
    if (members.size() == 1 && !chain.leads_to_itself(members[0])) {
      pass_on(members[0], std::exchange(waiting[members[0]], {}).value(), [](Id) { return false; });
      return;
    }
    for (size_t i = 0; i < members.size(); ++i) position[members[i]] = static_cast<Id>(i);
    cycle.clear();
    for (const Id state : members) {
      double leaving = 0;
      const Chain::Edges edges = chain.edges(state);
      for (uint32_t edge = edges.first; edge < edges.end; ++edge) {
        if (inside(chain.target(edge))) {
          cycle.add_link(position[chain.target(edge)], chain.chance(edges, edge));
        } else {
          leaving += chain.chance(edges, edge);
        }
      }
      cycle.end_state(std::exchange(waiting[state], {}).value(), leaving);
    }
    (cycle.has_exit() ? lost : trapped) += cycle.solve(effort);
    for (size_t i = 0; i < members.size(); ++i) pass_on(members[i], cycle.visits()[i], inside);
    for (const Id state : members) position[state] = no_id;
  });
}

}  // namespace sw
