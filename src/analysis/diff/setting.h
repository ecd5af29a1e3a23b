// What the probes of one comparison are made from: both packs, the claims, and entities to try things on.
#pragma once

#include "analysis/diff/probes.h"
#include "analysis/diff/usage.h"

namespace sw {

inline constexpr Twins neither = {no_id, no_id};

template <typename Write>
Both in_both(const Write& write) {
  return {write(0), write(1)};
}

// An entity to try things on.
struct Specimen {
  Twins kind;
  Twins preset = neither;
};

// A path, as each pack has it.
using Paths = std::array<Path, 2>;

// A link that a kind's `on start` writes through, so that no entity can be made without it.
struct NeededLink {
  Twins link;
  Id back = no_id;  // The member that it assigns there.
};

// What all the scenes of one plan share.
struct Setting {
  Setting(const Comparison& comparison, const Claims& claims_in, const ProbeOptions& options_in);

  [[nodiscard]] const Rules& rules(int side) const { return sides[side].rules; }

  // The claims of those facts of a declaration of the new pack, and of its counterpart, that `wanted` takes. A
  // member's include the modifiers in the body of `kind`.
  [[nodiscard]] Subjects subjects(const Named& named, Twins kind, const std::function<bool(const Fact&)>& wanted) const;

  [[nodiscard]] bool has_member(Twins kind, Twins member) const;

  // The most telling entity of a kind, or that can bear an effect.
  [[nodiscard]] const Specimen* specimen_of(Twins kind) const;
  [[nodiscard]] Twins bearer_of(Twins effect) const;

  [[nodiscard]] std::vector<NeededLink> links_needed(const Specimen& specimen) const;

  // The first of a family that both packs can apply.
  [[nodiscard]] Twins example_of(Id family) const;

  // Nothing if the other pack lacks a link or a kind on the way.
  [[nodiscard]] std::optional<Paths> paths_like(int side, const Path& path) const;

  const Comparison& sides;
  const Claims& claims;
  ProbeOptions options;
  std::array<ReachFinder, 2> reach;
  std::array<Usage, 2> usage;
  std::vector<Specimen> specimens;  // One for each kind, the most telling first.
  std::set<const Named*> chances;
  std::set<const Named*> near;  // The new pack's inputs and parameters that a changed fact reads.

 private:
  mutable std::map<Id, Twins> examples_;
};

}  // namespace sw
