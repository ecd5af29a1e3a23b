#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/formats/escape.h"
#include "report/formats/svg.h"
#include "report/odds/odds_report.h"
#include "report/values.h"

namespace sw {
namespace {

constexpr size_t most_chart_bars = 80;

std::string chart_caption(const OddsReport& report) {
  std::string caption = report.method();
  if (report.numeric()) {
    if (report.odds.has_mean) caption += ". Mean " + brief_number(report.summary->mean);
    if (report.odds.has_deviation) caption += ", standard deviation " + brief_number(report.summary->deviation);
  }
  double mishaps = 0;
  for (const Odds::Mishap& mishap : report.odds.mishaps) mishaps += mishap.probability;
  if (mishaps > 0) caption += ". Faults or is refused: " + format_chance(mishaps);
  if (report.odds.never_ends > 0) caption += ". Never ends: " + format_chance(report.odds.never_ends);
  return caption + ".";
}

}  // namespace

std::string odds_svg(const OddsReport& report) {
  constexpr double width = 760;
  constexpr double height = 400;
  constexpr double left = 64;
  constexpr double right = width - 40;
  constexpr double top = 72;
  constexpr double bottom = height - 40;

  Svg svg(width, height, "Odds of " + report.formula);
  svg.text({left, 22}, shorten(report.formula, 72), {.size = 15, .bold = true});
  svg.text({left, 44}, chart_caption(report), {.colour = ink::faint});

  const std::vector<OddsBar> bars = histogram(report, most_chart_bars);
  if (bars.empty()) return svg.finish();
  const std::vector<double> ticks = round_ticks(0, 100 * std::ranges::max(bars, {}, &OddsBar::chance).chance);
  const auto y_of = [&](double percent) { return bottom - (bottom - top) * percent / ticks.back(); };
  for (const double tick : ticks) {
    svg.line({left, y_of(tick)}, {right, y_of(tick)}, ink::grid);
    svg.text({left - 8, y_of(tick)}, format_number(tick) + "%", {.anchor = Anchor::End, .colour = ink::faint});
  }

  const double pitch = (right - left) / static_cast<double>(bars.size());
  double label_width = 0;
  for (const OddsBar& bar : bars) label_width = std::max(label_width, text_width(shorten(bar.label, 24)));
  const auto labelled = static_cast<size_t>(std::ceil((label_width + 10) / pitch));
  for (size_t i = 0; i < bars.size(); ++i) {
    const OddsBar& bar = bars[i];
    const double x = left + pitch * static_cast<double>(i);
    const double y = y_of(100 * bar.chance);
    std::string tooltip = join(bar.label, ": ", format_chance(bar.chance));
    if (report.numeric())
      tooltip += join(", at least ", format_chance(bar.at_least), ", at most ", format_chance(bar.at_most));
    svg.rect({x + 0.08 * pitch, y}, 0.84 * pitch, bottom - y, ink::series(0), tooltip);
    if (i % labelled == 0) svg.text({x + pitch / 2, bottom + 16}, shorten(bar.label, 24), {.anchor = Anchor::Middle});
  }
  return svg.finish();
}

}  // namespace sw
