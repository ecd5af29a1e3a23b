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
    const Id* edge;
    Id state;
    uint32_t position;  // On the stack, counted from 1.
  };

  void enter(Id state) {
    stack_.push_back(state);
    low_[state] = static_cast<uint32_t>(stack_.size());
    calls_.push_back({chain_.targets(state).data(), state, low_[state]});
  }

  void search(Id root) {
    enter(root);
    while (!calls_.empty()) {
      Call& call = calls_.back();
      const std::span<const Id> targets = chain_.targets(call.state);
      const Id* const end = targets.data() + targets.size();
      const Id* edge = call.edge;
      uint32_t low = low_[call.state];
      for (; edge != end; ++edge) {
        if (*edge & Chain::ending_bit) continue;
        if (low_[*edge] == unseen) {
          if (chain_.is_open(*edge)) break;
          low_[*edge] = finished;
        }
        low = std::min(low, low_[*edge]);
      }
      low_[call.state] = low;
      if (edge != end) {
        call.edge = edge;
        enter(*edge);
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

void Flow::advance(const Chain& chain, size_t endings, double& effort) {
  waiting.resize(chain.states());
  visits.resize(chain.states());
  ended.resize(endings);
  std::vector<Id> position(chain.states(), no_id);  // Within the component at hand.
  Cycle cycle;

  // What goes to the component's own states is wiped afterwards, which is quicker than telling them apart.
  const auto pass_on = [&](Id state, double passes) {
    visits[state] += passes;
    const double* chance = chain.chances(state);
    for (const Id next : chain.targets(state))
      (next & Chain::ending_bit ? ended[next ^ Chain::ending_bit] : waiting[next]).add(passes * *chance++);
  };

  Components(chain, waiting).for_each([&](std::span<const Id> members) {
    if (members.size() == 1 && std::ranges::count(chain.targets(members[0]), members[0]) == 0) {
      pass_on(members[0], std::exchange(waiting[members[0]], {}).value());
      return;
    }
    for (size_t i = 0; i < members.size(); ++i) position[members[i]] = static_cast<Id>(i);
    cycle.clear();
    for (const Id state : members) {
      double leaving = 0;
      const double* chance = chain.chances(state);
      for (const Id next : chain.targets(state)) {
        if (!(next & Chain::ending_bit) && position[next] != no_id) {
          cycle.add_link(position[next], *chance++);
        } else {
          leaving += *chance++;
        }
      }
      cycle.end_state(waiting[state].value(), leaving);
    }
    (cycle.has_exit() ? lost : trapped) += cycle.solve(effort);
    for (size_t i = 0; i < members.size(); ++i) pass_on(members[i], cycle.visits()[i]);
    for (const Id state : members) {
      position[state] = no_id;
      waiting[state] = {};
    }
  });
}

}  // namespace sw
