#include "analysis/odds/memo.h"

#include <algorithm>

namespace sw::markov {

Digest Memo::key_within(const Point& from, const Pattern& pattern) const {
  Key key = pattern.key;
  for (const Id fact : from.facts) {
    if (pattern.slots.has(facts_[fact].slot)) key += facts_[fact].key;
  }
  return key.digest();
}

Key Memo::key_of_rest(const Point& from, const Transition& by) const {
  Key key;
  for (const Id fact : from.facts) {
    if (!touched(by).has(facts_[fact].slot)) key += facts_[fact].key;
  }
  return key;
}

bool Memo::find(const Point& from, Transition& found) {
  if (from.shape >= of_shape_.size()) return false;
  std::vector<Id>& patterns = of_shape_[from.shape];
  for (size_t i = 0; i < patterns.size(); ++i) {
    const Id known = index_.find(key_within(from, patterns_[patterns[i]]));
    if (known == no_id) continue;
    found = transitions_[known];
    if (i > 0) std::swap(patterns[i], patterns[i - 1]);
    return true;
  }
  return false;
}

// For the slots in the first pattern. A look-up tries each pattern of its shape, so past a few, one serves all others.
Id Memo::pattern_for(Id shape) {
  constexpr size_t most_patterns = 24;
  if (shape >= of_shape_.size()) of_shape_.resize(shape + 1);
  std::vector<Id>& patterns = of_shape_[shape];
  SlotSet& wanted = patterns_[0].slots;
  const bool crowded = patterns.size() >= most_patterns;
  for (const Id known : patterns) {
    if (patterns_[known].slots.covers(wanted) && (crowded || wanted.covers(patterns_[known].slots))) return known;
  }
  for (size_t i = 0; crowded && i < patterns.size(); ++i) wanted.add(patterns_[patterns[i]].slots);
  const auto added = static_cast<Id>(patterns_.size());
  patterns_.push_back({wanted, Key::of(Key::Pattern, added)});
  patterns.push_back(added);
  return added;
}

Memo::Transition Memo::add(const Point& from, const SlotSet& slots, const SlotSet& touched, const Points& results,
                           std::span<const double> chances, bool always_keep) {
  outcomes_.truncate(kept_outcomes_);
  keys_.resize(kept_outcomes_);
  chances_.resize(kept_outcomes_);
  patterns_[0].slots = touched;
  patterns_[0].slots.keep(slots);

  // Each state is followed only once, so another that shares this must differ in a slot that was not touched.
  const bool keeps =
      always_keep || std::ranges::any_of(from.facts, [&](Id fact) { return !touched.has(facts_[fact].slot); });
  const Transition transition{keeps ? pattern_for(from.shape) : 0, kept_outcomes_, results.size()};
  const Pattern& pattern = patterns_[transition.pattern];
  for (Id i = 0; i < results.size(); ++i) {
    outcomes_.add_facts(results[i].facts,
                        [&](Id fact) { return pattern.slots.has(facts_[fact].slot) || !slots.has(facts_[fact].slot); });
    outcomes_.close(results[i].shape);
    keys_.push_back(facts_.key_of(outcomes_[transition.first + i]));
  }
  chances_.insert(chances_.end(), chances.begin(), chances.end());
  if (!keeps) return transition;
  kept_outcomes_ = outcomes_.size();
  index_.find_or_add(key_within(from, pattern), static_cast<Id>(transitions_.size()));
  transitions_.push_back(transition);
  return transition;
}

size_t Memo::bytes() const {
  return index_.bytes() + transitions_.size() * sizeof(Transition) + outcomes_.bytes() +
         keys_.size() * (sizeof(Key) + sizeof(double)) + patterns_.size() * (64 + patterns_.back().slots.bytes());
}

void Memo::clear() {
  ++clearings_;
  patterns_.resize(1);
  of_shape_.clear();
  index_.clear();
  transitions_.clear();
  kept_outcomes_ = 0;
  outcomes_.clear();
  keys_.clear();
  chances_.clear();
}

}  // namespace sw::markov
