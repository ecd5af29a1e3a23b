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

Svg titled_canvas(const ChartTitle& title, double width, double height) {
  const std::string text = shorten(title.text, 3 * longest_label);
  const std::string note = shorten(title.note, 3 * longest_label);
  const double needed = std::max(text_width(text, title_size), text_width(note)) + 2 * margin;
  Svg svg(std::max(width, needed), height, title.text);
  svg.text({margin, margin + (note.empty() ? 12 : 4)}, text, {.size = title_size, .bold = true});
  if (!note.empty()) svg.text({margin, margin + 25}, note, {.colour = ink::faint});
  return svg;
}

}  // namespace sw::chart
