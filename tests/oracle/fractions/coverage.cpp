#include "coverage.h"

#include <iomanip>
#include <ostream>
#include <span>

namespace oracle {
namespace {

struct Row {
  const char* name;
  uint64_t written = 0;
  uint64_t run = 0;
  uint64_t pending = 0;
};

#define ORACLE_ROW(name, ...) {#name},
Row formula_rows[] = {ORACLE_FORMULAS(ORACLE_ROW)};
Row statement_rows[] = {ORACLE_STATEMENTS(ORACLE_ROW)};
Row feature_rows[] = {ORACLE_FEATURES(ORACLE_ROW)};
Row situation_rows[] = {ORACLE_SITUATIONS(ORACLE_ROW)};
#undef ORACLE_ROW

struct Group {
  const char* title;
  std::span<Row> rows;
  bool is_written = true;
};

// The first formula, `Absent`, is no construct.
const Group groups[] = {{"Formulas", std::span(formula_rows).subspan(1)},
                        {"Statements", statement_rows},
                        {"Declarations and clauses", feature_rows},
                        {"Situations", situation_rows, false}};

}  // namespace

void wrote(Op op) { ++formula_rows[static_cast<size_t>(op)].written; }
void wrote(Act act) { ++statement_rows[static_cast<size_t>(act)].written; }
void wrote(Feature feature) { ++feature_rows[static_cast<size_t>(feature)].written; }

void ran(Op op) { ++formula_rows[static_cast<size_t>(op)].pending; }
void ran(Act act) { ++statement_rows[static_cast<size_t>(act)].pending; }
void ran(Feature feature) { ++feature_rows[static_cast<size_t>(feature)].pending; }
void ran(Situation situation) { ++situation_rows[static_cast<size_t>(situation)].pending; }

void keep_runs() {
  for (const Group& group : groups) {
    for (Row& row : group.rows) row.run += row.pending;
  }
  drop_runs();
}

void drop_runs() {
  for (const Group& group : groups) {
    for (Row& row : group.rows) row.pending = 0;
  }
}

bool report_coverage(std::ostream& out) {
  bool complete = true;
  const auto line = [&](const char* name, const auto& written, const auto& run) -> std::ostream& {
    return out << std::left << std::setw(26) << name << std::right << std::setw(11) << written << std::setw(12) << run;
  };
  for (const Group& group : groups) {
    line(group.title, group.is_written ? "generated" : "", "exercised") << "\n";
    for (const Row& row : group.rows) {
      const bool missed = row.run == 0 || (group.is_written && row.written == 0);
      line(row.name, group.is_written ? std::to_string(row.written) : "", row.run) << (missed ? "  NEVER\n" : "\n");
      complete = complete && !missed;
    }
    out << "\n";
  }
  return complete;
}

}  // namespace oracle
