#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/odds/odds_report.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

constexpr size_t most_text_rows = 40;
constexpr double widest_text_bar = 32;

std::string chance_cell(double chance) { return format_chance(chance, 2); }

std::string text_bar(double share) {
  static constexpr std::string_view eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto length = static_cast<size_t>(std::lround(share * widest_text_bar * 8));
  std::string bar;
  for (size_t i = 0; i < length / 8; ++i) bar += "█";
  return bar.append(eighths[length % 8]);
}

std::string figures_text(const OddsReport& report, const Style& style) {
  const OddsSummary& summary = *report.summary;
  std::string mean = format_number(summary.mean, 6);
  if (const Interval interval = mean_interval(report.odds, summary);
      report.sampled() && number::finite(interval.high)) {
    mean += join(" ± ", format_number(interval.high - summary.mean, 2), " (95% confidence)");
  }
  std::string percentiles;
  for (size_t i = 0; i < OddsSummary::percents.size(); ++i) {
    const int percent = OddsSummary::percents[i];
    if (percent == 5 || percent == 95 || percent % 25 == 0) {
      percentiles += join(percentiles.empty() ? "" : "   ", percent, "%: ", brief_number(summary.percentiles[i]));
    }
  }
  const std::vector<Odds::Outcome>& outcomes = report.odds.outcomes;
  const bool complete = !report.sampled() && report.odds.unresolved == 0;

  TextTable table;
  const std::string unbounded = "none found: the rarest outcomes are too large to leave out";
  table.row({{"Mean"}, {report.odds.has_mean ? mean : unbounded, Ink::Bold}});
  table.row({{"Spread"},
             {report.odds.has_deviation ? brief_number(summary.deviation) + " (standard deviation)" : unbounded}});
  table.row({{complete ? "Range" : "Range seen"}, {join(outcomes.front().value, " to ", outcomes.back().value)}});
  table.row({{"Percentiles"}, {percentiles}});
  return table.render(style);
}

std::string bars_text(const OddsReport& report, const Style& style) {
  const std::vector<OddsBar> bars = histogram(report, most_text_rows);
  const double tallest = bars.empty() ? 1 : std::ranges::max(bars, {}, &OddsBar::chance).chance;
  const bool numeric = report.numeric();
  const bool intervals = report.sampled() && !numeric;

  TextTable table(numeric ? "rrrrr" : "lrrrr");
  table.row({{"value", Ink::Dim},
             {"chance", Ink::Dim},
             {intervals ? "95% confidence" : "", Ink::Dim},
             {numeric ? "at least" : "", Ink::Dim},
             {numeric ? "at most" : "", Ink::Dim}});
  for (const OddsBar& bar : bars) {
    const Interval interval = intervals ? chance_interval(bar.chance, report.odds.trials) : Interval{};
    table.row({{bar.label},
               {numeric ? chance_cell(bar.chance) : format_chance(bar.chance)},
               {intervals ? join(chance_cell(interval.low), " to ", chance_cell(interval.high)) : ""},
               {numeric ? chance_cell(bar.at_least) : ""},
               {numeric ? chance_cell(bar.at_most) : ""},
               {text_bar(bar.chance / tallest), Ink::Accent}});
  }
  for (const Odds::Mishap& mishap : report.odds.mishaps) {
    table.row(
        {{mishap.status == Status::Refused ? "refused" : "fault", Ink::Bad}, {format_chance(mishap.probability)}});
  }
  if (report.odds.never_ends > 0) table.row({{"never ends", Ink::Bad}, {format_chance(report.odds.never_ends)}});
  return table.render(style);
}

}  // namespace

std::string odds_text(const OddsReport& report, const Style& style) {
  std::string method = report.method();
  if (report.odds.unresolved > 0) method += fmt::format(", but for a chance of {:.0e}", report.odds.unresolved);
  std::string out = join(style.paint(Ink::Bold, report.formula), "\n", style.paint(Ink::Dim, method), "\n\n");
  if (report.numeric()) {
    if (!report.odds.objections().empty()) out += "When it gives a value:\n";
    out += figures_text(report, style) + "\n";
  }
  return out + bars_text(report, style);
}

}  // namespace sw
