#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "report/formats/chart_parts.h"
#include "report/formats/escape.h"

namespace sw {
namespace {

constexpr double plot_width = 600;

// Series that can share a scale.
struct Panel {
  std::vector<size_t> members;
  chart::Interval extent;
  bool percent;
  bool whole = true;
  std::vector<double> ticks = {};
};

std::vector<Panel> share_scales(const std::vector<Series>& series) {
  const auto size = [](chart::Interval of) { return std::max(std::fabs(of.low), std::fabs(of.high)); };
  std::vector<Panel> panels;
  for (size_t i = 0; i < series.size(); ++i) {
    const chart::Interval range = chart::extent_of(series[i].values);
    auto panel = std::ranges::find_if(panels, [&](const Panel& other) {
      const bool alike = size(range) <= 8 * size(other.extent) && size(other.extent) <= 8 * size(range);
      return other.percent == series[i].percent && (alike || other.percent || size(range) == 0);
    });
    if (panel == panels.end()) panel = panels.insert(panel, {{}, range, series[i].percent});
    panel->members.push_back(i);
    panel->extent = {std::min(panel->extent.low, range.low), std::max(panel->extent.high, range.high)};
    const auto is_whole = [](double value) { return std::isnan(value) || value == std::floor(value); };
    panel->whole = panel->whole && !panel->percent && std::ranges::all_of(series[i].values, is_whole);
  }
  for (Panel& panel : panels) {
    auto [low, high] = panel.extent;
    // A scale that starts near 0 had better start at it.
    if (low < high / 2) low = std::min(low, 0.0);
    panel.ticks = round_ticks(low, high, 5, panel.whole);
    panel.extent = {panel.ticks.front(), panel.ticks.back()};
  }
  return panels;
}

double widest_title(const std::vector<Series>& series) {
  std::vector<std::string> titles(series.size());
  std::ranges::transform(series, titles.begin(), &Series::title);
  return chart::widest_label(titles, 13);
}

class LinePlot {
 public:
  LinePlot(Svg& svg, const ChartAxis& axis, Svg::Point corner, double height, const Panel& panel)
      : svg_(svg),
        axis_(axis),
        corner_(corner),
        height_(height),
        panel_(panel),
        span_(chart::extent_of(axis.positions)) {}

  void draw_frame() {
    for (const double tick : panel_.ticks) {
      svg_.line({corner_.x, y(tick)}, {corner_.x + plot_width, y(tick)}, tick == 0 ? ink::faint : ink::grid);
      svg_.text({corner_.x - 8, y(tick)}, chart::tick_text(tick, panel_.percent),
                {.anchor = Anchor::End, .colour = ink::faint});
    }
    const bool whole = std::ranges::all_of(axis_.positions, [](double at) { return at == std::floor(at); });
    const double room = chart::widest_label(axis_.labels) + 24;
    std::vector<double> ticks =
        round_ticks(span_.low, span_.high, static_cast<int>(std::clamp(plot_width / room, 2.0, 8.0)), whole);
    const double noise = (ticks[1] - ticks[0]) * 1e-6;
    std::erase_if(ticks, [&](double tick) { return tick < span_.low - noise || tick > span_.high + noise; });
    if (ticks.empty() || x(ticks[0]) - corner_.x > room) ticks.insert(ticks.begin(), span_.low);

    const double bottom = corner_.y + height_;
    for (const double tick : ticks) {
      svg_.line({x(tick), bottom}, {x(tick), bottom + 5}, ink::faint);
      svg_.text({x(tick), bottom + 16}, chart::tick_text(tick, axis_.percent),
                {.anchor = Anchor::Middle, .colour = ink::faint});
    }
    svg_.text({corner_.x + plot_width / 2, bottom + 38}, shorten(axis_.title, 2 * chart::longest_label),
              {.size = 13, .anchor = Anchor::Middle});
  }

  // Each line is named at its right end, where the eye leaves it.
  void draw_lines(const std::vector<Series>& series) {
    std::vector<std::pair<double, size_t>> ends;
    ends.reserve(panel_.members.size());
    for (const size_t index : panel_.members) ends.emplace_back(draw_line(series[index], index), index);
    std::ranges::sort(ends);
    constexpr double spacing = 16;
    for (size_t i = 1; i < ends.size(); ++i) ends[i].first = std::max(ends[i].first, ends[i - 1].first + spacing);
    double lowest = corner_.y + height_;
    for (size_t i = ends.size(); i-- > 0; lowest = ends[i].first - spacing) {
      ends[i].first = std::min(ends[i].first, lowest);
      svg_.text({corner_.x + plot_width + 10, ends[i].first},
                shorten(series[ends[i].second].title, chart::longest_label),
                {.size = 13, .colour = ink::series(ends[i].second), .bold = true});
    }
  }

 private:
  [[nodiscard]] double x(double value) const { return corner_.x + span_.share(value) * plot_width; }
  [[nodiscard]] double y(double value) const { return corner_.y + (1 - panel_.extent.share(value)) * height_; }

  // Gives the height at which it ends. A missing value leaves a gap.
  double draw_line(const Series& one, size_t index) {
    std::vector<size_t> order(one.values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t i) { return axis_.positions[i]; });
    std::vector<Svg::Point> stretch;
    const auto finish_stretch = [&] {
      if (stretch.size() > 1) svg_.line(stretch, ink::series(index), 2, index < ink::series_colours ? "" : "6 3");
      stretch.clear();
    };
    double end = corner_.y + height_;
    for (const size_t i : order) {
      if (std::isnan(one.values[i])) {
        finish_stretch();
        continue;
      }
      stretch.push_back({x(axis_.positions[i]), end = y(one.values[i])});
      if (order.size() > 60) continue;
      svg_.dot(stretch.back(), 2.8, ink::series(index),
               join(one.title, " at ", axis_.title, " ", axis_.labels[i], ": ", one.texts[i]));
    }
    finish_stretch();
    return end;
  }

  Svg& svg_;
  const ChartAxis& axis_;
  Svg::Point corner_;
  double height_;
  const Panel& panel_;
  chart::Interval span_;
};

}  // namespace

std::string line_chart(const ChartTitle& title, const ChartAxis& axis, const std::vector<Series>& series) {
  const std::vector<Panel> panels = share_scales(series);
  constexpr double foot = 66;
  const auto height_of = [&](const Panel& panel) {
    return std::max(panels.size() == 1 ? 340.0 : 200.0, 16.0 * static_cast<double>(panel.members.size()));
  };
  double left = 0;
  double height = chart::title_height + 8;
  for (const Panel& panel : panels) {
    for (const double tick : panel.ticks) left = std::max(left, text_width(chart::tick_text(tick, panel.percent)));
    height += height_of(panel) + foot;
  }
  left += chart::margin + 8;

  Svg svg = chart::titled_canvas(title, left + plot_width + 10 + widest_title(series) + chart::margin, height);
  double top = chart::title_height + 8;
  for (const Panel& panel : panels) {
    LinePlot plot(svg, axis, {left, top}, height_of(panel), panel);
    plot.draw_frame();
    plot.draw_lines(series);
    top += height_of(panel) + foot;
  }
  return svg.finish();
}

std::string bar_chart(const ChartTitle& title, const ChartAxis& axis, const std::vector<Series>& series) {
  constexpr double row = 22;
  constexpr double bars_width = 220;
  const double width = series.size() == 1 ? 2 * bars_width : bars_width;
  const double left = chart::margin + std::max(chart::widest_label(axis.labels), chart::widest_label({axis.title}, 13));
  const double top = chart::title_height + 26;
  const double bottom = top + row * static_cast<double>(axis.labels.size());

  // Each series has a column of bars, with its figures before them.
  const auto figures_width = [](const Series& one) { return chart::widest_label(one.texts) + 24; };
  const auto column_width = [&](const Series& one) {
    return std::max(figures_width(one) + width, chart::widest_label({one.title}, 13) + 24);
  };
  double right = left;
  for (const Series& one : series) right += column_width(one);

  Svg svg = chart::titled_canvas(title, right + chart::margin, bottom + chart::margin);
  svg.text({left, top - 16}, shorten(axis.title, chart::longest_label),
           {.size = 13, .anchor = Anchor::End, .bold = true});
  for (size_t i = 0; i < axis.labels.size(); ++i) {
    const double y = top + row * static_cast<double>(i);
    svg.line({chart::margin, y}, {right, y}, ink::grid);
    svg.text({left, y + row / 2}, shorten(axis.labels[i], chart::longest_label), {.anchor = Anchor::End});
  }
  double start = left;
  for (size_t index = 0; index < series.size(); start += column_width(series[index++])) {
    const Series& one = series[index];
    const chart::Interval range = chart::extent_of(one.values);
    const chart::Interval scale{std::min(range.low, 0.0),
                                std::max(range.high, one.percent && range.high > 0.5 ? 1.0 : 0.0)};
    const auto x = [&](double value) { return start + figures_width(one) + scale.share(value) * width; };
    svg.text({start + 18, top - 16}, shorten(one.title, chart::longest_label),
             {.size = 13, .colour = ink::series(index), .bold = true});
    for (size_t i = 0; i < one.values.size(); ++i) {
      const double y = top + row * static_cast<double>(i);
      svg.text({start + figures_width(one) - 6, y + row / 2}, one.texts[i],
               {.anchor = Anchor::End, .colour = ink::faint});
      if (std::isnan(one.values[i])) continue;
      svg.rect({std::min(x(0), x(one.values[i])), y + 4}, std::fabs(x(one.values[i]) - x(0)), row - 8,
               ink::series(index), join(axis.labels[i], ": ", one.texts[i]));
    }
  }
  return svg.finish();
}

}  // namespace sw
