// Whether the probes really run what has changed. A probe that moves may owe that to another change, so each changed
// branch is made to fault, in a copy of the pack, and some case must then meet that very fault.
#pragma once

#include "analysis/diff/claims.h"
#include "load/pack.h"

namespace sw {

// A statement, or a formula that is only worked out under some condition.
struct Branch {
  Id claim = no_id;
  const Expr* formula = nullptr;
  const Stmt* statement = nullptr;
  bool reached = false;

  [[nodiscard]] const Place& place() const { return formula ? formula->place : statement->place; }
};

// The innermost branches of one side that differ from the other's.
std::vector<Branch> changed_branches(const Comparison& comparison, const Claims& claims, int side);

// A copy in which each branch that is not yet reached faults. Null if it cannot be made.
std::shared_ptr<const Pack> with_traps(const Pack& pack, std::span<const Branch> branches);

// The position of the branch whose trap this is, or no_id.
Id trap_behind(const Diagnostic& failure);

}  // namespace sw
