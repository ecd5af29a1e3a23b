// A balance statement is an `expect` that gives a number some room, or that compares odds or a mean.
#pragma once

#include "analysis/problems.h"
#include "runtime/machine/machine.h"

namespace sw {

// What one of them measured, in one turn of the loops around it.
struct BalanceFigure {
  std::string statement;  // Its condition, as written.
  std::string formula;    // The side that is measured.
  std::string turn;       // "level = 3, foe = crab"; may be empty.
  Location location;
  double value = 0;
  bool percent = false;
  bool holds = true;
};

// Also in the scenarios that it calls.
bool has_balance_statement(const Rules& rules, const Block& test);

// Notes each figure. A balance statement that fails in a loop does not end the test, so that every turn is told.
class FigureNotes : public Examiner {
 public:
  FigureNotes(Problems& problems, bool ignores_failures) : problems_(problems), ignores_failures_(ignores_failures) {}

  bool examine(const Expectation& expectation) override;

  // Reports the failures that were too many to tell.
  std::vector<BalanceFigure> finish();

  [[nodiscard]] bool saw_nothing() const { return last_condition_ == nullptr; }

 private:
  void note(const Expectation& expectation);

  Problems& problems_;
  bool ignores_failures_;
  std::vector<BalanceFigure> figures_;
  const Expr* last_condition_ = nullptr;
  const Stmt* last_statement_ = nullptr;
  size_t failures_ = 0;
};

}  // namespace sw
