// Outcomes in sentences.
#pragma once

#include "analysis/diff/outcomes.h"

namespace sw {

class OutcomeWords {
 public:
  OutcomeWords(const Comparison& comparison, const Outcome& outcome) : comparison_(comparison), outcome_(outcome) {}

  // "Hero with Ring of Haste". Empty for the plain entity of a pack that has no kinds.
  [[nodiscard]] std::string who() const;

  // "Hero with Ring of Haste: speed"
  [[nodiscard]] std::string subject() const;

  // "1.175 → 1.75 (+48.9%)" for one case, or else "falls for 6 and rises for 94 of the 100 ... (exhaustive)".
  [[nodiscard]] std::string verdict() const;

  // Whether there are so few cases that the verdict gives each one.
  [[nodiscard]] bool is_told_case_by_case() const;

  // All of it: who, what, the verdict and the extremes.
  [[nodiscard]] std::string sentence() const;

  // "8 → 5 (-37.5%) at agility 1, luck 1"
  [[nodiscard]] std::string move(const Outcome::Case& one) const;

  // Which cases a group holds: each of a few, or the bounds of many. Empty if that would say nothing.
  [[nodiscard]] std::string members(const Outcome::Group& group) const;

  // "; biggest rise ...; biggest fall ...", to follow the verdict.
  [[nodiscard]] std::string extremes() const;

  [[nodiscard]] std::string where(const Outcome::Case& one) const;

 private:
  [[nodiscard]] std::string space() const;
  [[nodiscard]] std::string coverage() const;
  [[nodiscard]] std::string at(size_t axis, const Point& point) const;

  const Comparison& comparison_;
  const Outcome& outcome_;
};

// "+48.9%"
std::string share_text(double share);

}  // namespace sw
