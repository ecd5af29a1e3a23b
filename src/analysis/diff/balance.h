// What a change of rules does to the figures in a pack's own balance statements.
#pragma once

#include "analysis/diff/changes.h"
#include "analysis/test_runner.h"

namespace sw {

struct BalanceChanges {
  struct Move {
    std::string test;
    std::optional<BalanceFigure> before;  // One is missing if only the other rules reach it, as for a new enemy.
    std::optional<BalanceFigure> after;

    [[nodiscard]] const BalanceFigure& latest() const { return after ? *after : *before; }
    [[nodiscard]] bool breaks() const { return after && !after->holds && (!before || before->holds); }
  };

  // A test that stops before its end, so that its later figures are unknown.
  struct Stop {
    std::string test;
    std::string reason;
    bool in_old = false;
    bool in_new = false;
  };

  std::vector<Move> moved;
  std::vector<Stop> stopped;
  size_t steady = 0;
};

// Each test runs on both rules, as the new pack words it if it can. Nothing if it was cancelled.
std::optional<BalanceChanges> compare_balance(std::array<TestSuite, 2>& suites, const Comparison& comparison,
                                              const CommandLimits& limits, const Progress& progress);

}  // namespace sw
