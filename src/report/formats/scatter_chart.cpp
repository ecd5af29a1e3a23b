#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/formats/chart_parts.h"
#include "report/formats/escape.h"

namespace sw {

std::string scatter_chart(const ChartTitle& title, const Series& across, const Series& up,
                          const std::vector<std::string>& labels) {
  constexpr Svg::Point plot{600, 340};
  constexpr double row = 18;
  constexpr double elbow_room = 22;
  constexpr size_t longest_entry = 140;
  const auto ticks_of = [](const Series& of) {
    const chart::Interval extent = chart::extent_of(of.values);
    const bool whole = !of.percent && std::ranges::all_of(of.values, [](double at) { return at == std::floor(at); });
    return round_ticks(extent.low, extent.high, 6, whole);
  };
  const std::vector<double> x_ticks = ticks_of(across);
  const std::vector<double> y_ticks = ticks_of(up);
  double left = 0;
  for (const double tick : y_ticks) left = std::max(left, text_width(chart::tick_text(tick, up.percent)));
  left += chart::margin + 34;
  const double top = chart::title_height + 16;
  const double bottom = top + plot.y;
  const auto x = [&](double at) { return left + chart::Interval{x_ticks.front(), x_ticks.back()}.share(at) * plot.x; };
  const auto y = [&](double at) {
    return bottom - chart::Interval{y_ticks.front(), y_ticks.back()}.share(at) * plot.y;
  };

  // A point is numbered, and named under the plot, if there is room beside it.
  std::vector<Svg::Point> points;
  std::vector<size_t> numbered;
  double width = left + plot.x + 2 * chart::margin;
  for (size_t i = 0; i < labels.size(); ++i) {
    const Svg::Point& at = points.emplace_back(Svg::Point{x(across.values[i]), y(up.values[i])});
    const Svg::Point* last = numbered.empty() ? nullptr : &points[numbered.back()];
    if (last && std::hypot(at.x - last->x, at.y - last->y) < elbow_room) continue;
    numbered.push_back(i);
    width = std::max(width, left + text_width(shorten(labels[i], longest_entry)) + chart::margin);
  }

  const double legend = bottom + 70;
  Svg svg = chart::titled_canvas(title, width, legend + row * static_cast<double>(numbered.size()) + chart::margin);
  for (const double tick : y_ticks) {
    svg.line({left, y(tick)}, {left + plot.x, y(tick)}, ink::grid);
    svg.text({left - 8, y(tick)}, chart::tick_text(tick, up.percent), {.anchor = Anchor::End, .colour = ink::faint});
  }
  for (const double tick : x_ticks) {
    svg.line({x(tick), top}, {x(tick), bottom}, ink::grid);
    svg.text({x(tick), bottom + 16}, chart::tick_text(tick, across.percent),
             {.anchor = Anchor::Middle, .colour = ink::faint});
  }
  svg.text({left + plot.x / 2, bottom + 38}, shorten(across.title, 2 * chart::longest_label),
           {.size = 13, .anchor = Anchor::Middle});
  svg.text({chart::margin + 4, top + plot.y / 2}, shorten(up.title, chart::longest_label),
           {.size = 13, .anchor = Anchor::Middle, .angle = -90});
  if (points.size() > 1) svg.line(points, ink::series(0), 1, "4 3");
  for (size_t i = 0; i < points.size(); ++i)
    svg.dot(points[i], 4, ink::series(0), join(labels[i], ": ", up.texts[i], " and ", across.texts[i]));
  for (size_t n = 0; n < numbered.size(); ++n) {
    const size_t i = numbered[n];
    const double line = legend + row * static_cast<double>(n);
    svg.text({points[i].x + 7, points[i].y - 9}, join(i + 1), {.bold = true});
    svg.text({left - 8, line}, join(i + 1), {.anchor = Anchor::End, .bold = true});
    svg.text({left, line}, shorten(labels[i], longest_entry));
  }
  return svg.finish();
}

}  // namespace sw
