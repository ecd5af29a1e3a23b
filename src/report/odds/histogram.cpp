#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/odds/odds_report.h"

namespace sw {
namespace {

constexpr double folded_tail = 1e-4;

// The smallest of 1, 2, 5, 10, 20... or of their tenths, hundredths... that is not below `least`.
double round_bar_width(double least) {
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

std::vector<OddsBar> bar_for_each(const OddsReport& report) {
  std::vector<OddsBar> bars;
  for (size_t i = 0; i < report.odds.outcomes.size(); ++i) {
    const auto [value, probability] = report.odds.outcomes[i];
    bars.push_back({report.value_text(value), probability, report.summary->at_least[i], report.summary->at_most[i]});
  }
  return bars;
}

}  // namespace

std::vector<OddsBar> histogram(const OddsReport& report, size_t most) {
  const std::vector<Odds::Outcome>& outcomes = report.odds.outcomes;
  if (!report.numeric() || outcomes.size() <= most) return bar_for_each(report);

  const OddsSummary& summary = *report.summary;
  const double tail = folded_tail * summary.at_most.back();
  size_t first = 0;
  size_t last = outcomes.size() - 1;
  while (first + 1 < last && summary.at_most[first] < tail) ++first;
  while (first + 1 < last && summary.at_least[last] < tail) --last;

  const bool whole =
      std::ranges::all_of(outcomes, [](const auto& each) { return each.value == std::floor(each.value); });
  const auto count = static_cast<double>(most);
  const double width =
      round_bar_width(std::max(outcomes[last].value / count - outcomes[first].value / count, whole ? 1 : 1e-300));
  const auto band = [&](size_t outcome) { return number::floor(outcomes[outcome].value / width); };
  const auto bands = static_cast<size_t>(band(last) - band(first)) + 1;

  const auto text = [](double end) { return format_number(end, end == std::floor(end) ? 15 : 6); };

  std::vector<OddsBar> bars(bands);
  size_t next = 0;
  for (size_t i = 0; i < bands; ++i) {
    const double own_band = band(first) + static_cast<double>(i);
    const size_t begin = next;
    for (; next < outcomes.size() && (i + 1 == bands || band(next) <= own_band); ++next) {
      bars[i].chance += outcomes[next].probability;
    }
    bars[i].at_least = summary.at_least[std::min(begin, last)];
    bars[i].at_most = summary.at_most[next - 1];
    const double low = i == 0 ? outcomes.front().value : own_band * width;
    const bool closed = whole || i + 1 == bands;
    const double high = i + 1 == bands ? outcomes.back().value : (own_band + 1) * width - truth(whole);
    bars[i].label = low == high ? text(low) : join(text(low), closed ? " to " : " to under ", text(high));
  }
  return bars;
}

}  // namespace sw
