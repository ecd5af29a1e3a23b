// The balance gate: what fails `--fail-over`, and the file in which a team accepts that.
#pragma once

#include "report/changes/diff_report.h"

namespace sw {

struct Objection {
  enum Cause : uint8_t { Moved, Unmeasured };

  Cause cause;
  std::string code;  // Stands for all its figures, old and new, so that it accepts no other change.
  std::string text;  // On one line.
};

// Balance tests first, then the largest moves, and then what was not measured.
std::vector<Objection> objections_to(const DiffReport& report, double limit);

// A line for each, which starts with its code.
std::string acceptance_text(const std::vector<Objection>& objections);

// Drops those that such a text accepts, and gives how many. An error names a line that has no code.
size_t drop_accepted(std::vector<Objection>& objections, const Source& accepted, Problems& problems);

}  // namespace sw
