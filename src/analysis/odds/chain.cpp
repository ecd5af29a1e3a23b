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
    const Chain::Run* run;
    const Chain::Run* end;
    uint32_t way;
    Id state;
    uint32_t position;  // On the stack, counted from 1.
  };

  void enter(Id state) {
    stack_.push_back(state);
    low_[state] = static_cast<uint32_t>(stack_.size());
    const std::span<const Chain::Run> runs = chain_.runs(state);
    calls_.push_back({runs.data(), runs.data() + runs.size(), runs[0].first_way, state, low_[state]});
  }

  // Goes along a state's edges up to one whose target has yet to be searched, and gives that, or else no_id.
  Id scan(Call& call) {
    uint32_t low = low_[call.state];
    for (uint32_t way = call.way;; way = call.run->first_way) {
      for (const Chain::Run run = *call.run; way < run.end_way; ++way) {
        const Id next = chain_.target(run.block, chain_.way(way).lane);
        if (next & Chain::ending_bit) continue;
        if (low_[next] == unseen && chain_.is_open(next)) {
          call.way = way;
          low_[call.state] = low;
          return next;
        }
        if (low_[next] == unseen) low_[next] = finished;
        low = std::min(low, low_[next]);
      }
      if (++call.run == call.end) break;
    }
    low_[call.state] = low;
    return no_id;
  }

  void search(Id root) {
    enter(root);
    while (!calls_.empty()) {
      Call& call = calls_.back();
      if (const Id next = scan(call); next != no_id) {
        enter(next);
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

uint32_t Chain::add_ways(std::span<const Way> ways) {
  const uint64_t hash =
      scramble(bits_of(ways.front().chance) + 3 * bits_of(ways.back().chance) + 64 * ways.size() + ways[0].lane);
  uint32_t& recent = recent_ways_[hash % recent_ways_.size()];
  if (recent + ways.size() > ways_.size() || !std::equal(ways.begin(), ways.end(), &ways_[recent])) {
    recent = static_cast<uint32_t>(ways_.size());
    ways_.insert(ways_.end(), ways.begin(), ways.end());
  }
  return recent;
}

uint32_t Chain::add_block(uint32_t size) {
  targets_.resize(targets_.size() + size, no_id);
  return static_cast<uint32_t>(targets_.size()) - size;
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
    chain.for_each_edge(state, [&](Id next, double chance) {
      (next & Chain::ending_bit ? ended[next ^ Chain::ending_bit] : waiting[next]).add(passes * chance);
    });
  };

  Components(chain, waiting).for_each([&](std::span<const Id> members) {
    bool is_cycle = members.size() > 1;
    if (!is_cycle) chain.for_each_edge(members[0], [&](Id next, double) { is_cycle |= next == members[0]; });
    if (!is_cycle) {
      pass_on(members[0], std::exchange(waiting[members[0]], {}).value());
      return;
    }
    for (size_t i = 0; i < members.size(); ++i) position[members[i]] = static_cast<Id>(i);
    cycle.clear();
    for (size_t i = 0; i < members.size(); ++i) {
      if (i + 8 < members.size()) chain.prepare_runs(members[i + 8]);
      if (i + 4 < members.size()) chain.prepare_targets(members[i + 4]);
      const Id state = members[i];
      double leaving = 0;
      chain.for_each_edge(state, [&](Id next, double chance) {
        if (!(next & Chain::ending_bit) && position[next] != no_id) {
          cycle.add_link(position[next], chance);
        } else {
          leaving += chance;
        }
      });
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
