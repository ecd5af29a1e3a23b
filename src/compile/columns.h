// Column code: a member's formula for a whole page at once. It has no branches; each step has a guard that says in
// which lanes it counts.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compile/program.h"

namespace sw {

inline constexpr uint32_t column_temporaries = 12;
inline constexpr uint32_t column_guards = 12;

// Makes the column code of a kind's rows.
class ColumnCompiler {
 public:
  ColumnCompiler(const Rules& rules, Program& program) : rules_(rules), program_(program) {}

  // Empty if the member is too complex. `hoisted_rows` has the row of each of its hoisted reads.
  std::vector<ColumnStep> compile(const Row& row, const std::vector<Id>& hoisted_rows);

 private:
  Column value(const Expr& expr);
  Column constant(Value number);
  Column read(Id row);
  Column operate(Op op, Column a, Column b, uint32_t mark);
  Column temporary(uint32_t mark);
  Column choose(const Expr& expr, size_t arm, Column subject, Column result);
  Column call(const Expr& expr);
  void move(Column to, Column from);
  void step(const Step& step, Addends addends);
  template <typename Body>
  void where(Column condition, bool wanted, const Body& body);

  const Rules& rules_;
  Program& program_;
  std::map<uint64_t, uint32_t> constants_;
  std::map<const Expr*, Id> hoisted_rows_;
  std::map<const Local*, Column> locals_;
  std::vector<ColumnStep> steps_;
  uint32_t top_ = 0;
  uint8_t guard_ = 0;
  bool fits_ = true;
};

}  // namespace sw
