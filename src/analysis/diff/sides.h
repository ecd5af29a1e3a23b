// What the planning of trials shares.
#pragma once

#include "analysis/diff/influences.h"
#include "analysis/diff/trials.h"

namespace sw {

// Something's id, or its item, in the old pack and in the new.
using Twins = std::array<Id, 2>;

struct Sides {
  explicit Sides(const Comparison& comparison) : outlines{&comparison.before, &comparison.after} {}

  [[nodiscard]] const Outline& operator[](int side) const { return *outlines[side]; }

  // The ids of an item of the new pack; the first is no_id if the old pack lacks it.
  [[nodiscard]] Twins ids(const Named& in_new) const;

  // Whether both kinds have the member, with values that can be compared.
  [[nodiscard]] bool can_measure(Twins kind, Twins member) const;

  // Adds a column for a member: a roll's mean, or else its value. With `context`, its parameters become axes too.
  void add_measure(Trial& trial, Twins kind, Twins member, bool context) const;

  // Adds an axis for each input among the influences that has a range in both packs.
  void add_axes(Trial& trial, Twins kind, const std::array<Influences, 2>& influences, bool only_world) const;

  std::array<const Outline*, 2> outlines;
};

}  // namespace sw
