// What the charts share.
#pragma once

#include "report/formats/chart.h"
#include "report/formats/svg.h"

namespace sw::chart {

inline constexpr double margin = 20;
inline constexpr double title_size = 17;
inline constexpr double title_height = 62;
inline constexpr size_t longest_label = 40;  // In characters.

struct Interval {
  double low;
  double high;

  // Where a value lies, from 0 at `low` to 1 at `high`.
  [[nodiscard]] double share(double value) const;
};

// Of the values that are not missing; 0 to 0 if all are.
Interval extent_of(const std::vector<double>& values);

std::string tick_text(double value, bool percent);
double widest_label(const std::vector<std::string>& labels, double size = 12);

// A canvas with its title drawn, widened if the title needs that.
Svg titled_canvas(const ChartTitle& title, double width, double height);

}  // namespace sw::chart
