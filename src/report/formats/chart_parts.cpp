#include "report/formats/chart_parts.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/formats/escape.h"

namespace sw::chart {

double Interval::share(double value) const {
  // Halves, because the width of an interval may itself be too large for a double.
  return high > low ? std::clamp((value / 2 - low / 2) / (high / 2 - low / 2), 0.0, 1.0) : 0.5;
}

Interval extent_of(const std::vector<double>& values) {
  Interval extent{NAN, NAN};
  for (const double value : values) extent = {std::fmin(extent.low, value), std::fmax(extent.high, value)};
  return std::isnan(extent.low) ? Interval{0, 0} : extent;
}

std::string tick_text(double value, bool percent) {
  return percent ? format_number(value * 100, 10) + "%" : format_number(value, 10);
}

double widest_label(const std::vector<std::string>& labels, double size) {
  double widest = 0;
  for (const std::string& label : labels) widest = std::max(widest, text_width(shorten(label, longest_label), size));
  return widest;
}

Svg titled_canvas(const std::string& title, double width, double height) {
  const std::string shown = shorten(title, 3 * longest_label);
  Svg svg(std::max(width, text_width(shown, title_size) + 2 * margin), height, title);
  svg.text({margin, margin + 6}, shown, {.size = title_size, .bold = true});
  return svg;
}

}  // namespace sw::chart
