// Remembers what running some code leads to, by the slots that it touched. Any state of the same shape that agrees on
// those goes the same ways, and keeps its other facts. So a blow is worked out once for each health of its target,
// whatever the attacker's health and the time may be.
#pragma once

#include "analysis/odds/facts.h"

namespace sw::markov {

class Memo {
 public:
  // Its outcomes are numbered from `first` on.
  struct Transition {
    Id pattern = 0;
    uint32_t first = 0;
    uint32_t count = 0;

    [[nodiscard]] bool is_kept() const { return pattern != 0; }
  };

  explicit Memo(const Facts& facts) : facts_(facts) {}

  // False if nothing is known for this state.
  bool find(const Point& from, Transition& found);

  // `slots` are all that its shape has. A transition that no other state is likely to share is good only until the
  // next is added, unless `always_keep`.
  Transition add(const Point& from, const SlotSet& slots, const SlotSet& touched, const Points& results,
                 std::span<const double> chances, bool always_keep);

  [[nodiscard]] const SlotSet& touched(const Transition& by) const { return patterns_[by.pattern].slots; }
  [[nodiscard]] std::span<const double> chances(const Transition& of) const { return {&chances_[of.first], of.count}; }
  [[nodiscard]] Id shape(uint32_t outcome) const { return outcomes_[outcome].shape; }

  // An outcome's key is the sum of these two.
  [[nodiscard]] Key key_of_rest(const Point& from, const Transition& by) const;
  [[nodiscard]] const Key& key_of_change(uint32_t outcome) const { return keys_[outcome]; }

  // Adds the state that an outcome leads to. `from` lies in another list.
  void follow(const Point& from, const Transition& by, uint32_t outcome, Points& list) const {
    const SlotSet& changed = touched(by);
    list.add_facts(from.facts, [&](Id fact) { return !changed.has(facts_[fact].slot); });
    list.add(outcomes_[outcome]);
  }

  [[nodiscard]] size_t bytes() const;
  void clear();
  [[nodiscard]] uint32_t clearings() const { return clearings_; }  // Each starts the outcomes' numbers again.

 private:
  struct Pattern {
    SlotSet slots;
    Key key;
  };

  [[nodiscard]] Digest key_within(const Point& from, const Pattern& pattern) const;
  Id pattern_for(Id shape);

  const Facts& facts_;
  std::vector<Pattern> patterns_{1};       // The first is for a transition that is not kept.
  std::vector<std::vector<Id>> of_shape_;  // Those that have lately matched come first.
  DigestIndex index_;
  std::vector<Transition> transitions_;
  uint32_t clearings_ = 0;
  uint32_t kept_outcomes_ = 0;
  Points outcomes_;  // With only the facts of slots that were touched, or are new.
  std::vector<Key> keys_;
  std::vector<double> chances_;
};

}  // namespace sw::markov
