// Figures as a wiki's readers expect them: "+3", "75%", "5–30", "∞", "15 minutes".
#pragma once

#include "report/formats/document.h"
#include "runtime/explain/explain.h"

namespace sw {

struct FigureStyle {
  Display display;
  bool with_sign = false;
  bool is_time = false;
  double infinite = infinity;  // From here up, a number is shown as ∞.
};

// The value of the pack's constant `infinite` or `infinity`. Rules cannot hold the real thing, so they name a number.
double infinite_from(const Rules& rules);

// A value at a glance. A chance that is merely close to 0 or 1 is never rounded to it.
std::string figure_text(const Rules& rules, Type type, Value value, Display display);

std::string figure_text(const Rules& rules, Type type, const Extent& extent, const FigureStyle& style);

// The same as a whole cell, which sorts by its middle.
Span figure_cell(const Rules& rules, Type type, const Extent& extent, const FigureStyle& style);

}  // namespace sw
