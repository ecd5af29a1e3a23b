#include "analysis/diff/balance.h"

#include <deque>

#include "analysis/diff/asked.h"
#include "analysis/diff/moves.h"
#include "base/text.h"

namespace sw {
namespace {

using TestVersions = std::array<const Test*, 2>;  // In the old pack and in the new. One may be null.

// One that names a revision is not about either rules.
std::vector<TestVersions> pair_tests(const std::array<TestSuite, 2>& suites) {
  std::vector<TestVersions> pairs;
  std::multimap<std::string_view, size_t> unpaired;
  for (const int side : {1, 0}) {
    for (const Test& test : suites[side].tests()) {
      if (test.at && !test.at->revision.empty()) continue;
      const auto [twin, end] = unpaired.equal_range(test.name);
      if (side == 0 && twin != end) {
        pairs[twin->second][0] = &test;
        unpaired.erase(twin);
        continue;
      }
      if (side == 1) unpaired.emplace(test.name, pairs.size());
      pairs.emplace_back()[side] = &test;
    }
  }
  return pairs;
}

std::string first_error(const Problems& problems) {
  const auto error = std::ranges::find(problems.list(), Severity::Error, &Diagnostic::severity);
  return error == problems.list().end() ? "" : error->message;
}

// Figures of one formula in one turn are paired in their order.
void pair_figures(const std::string& test, std::array<std::vector<BalanceFigure>, 2>& figures,
                  const BalanceChanges::Stop& stop, const Comparison& comparison, BalanceChanges& changes) {
  std::map<std::string, std::deque<size_t>> old_ones;
  const auto key_of = [&](const BalanceFigure& figure) {
    return in_words_of(comparison, 1, join(figure.formula, " for ", figure.turn));
  };
  for (size_t i = 0; i < figures[0].size(); ++i) old_ones[key_of(figures[0][i])].push_back(i);
  std::vector<bool> paired(figures[0].size());
  for (BalanceFigure& after : figures[1]) {
    BalanceChanges::Move move{test};
    if (std::deque<size_t>& alike = old_ones[key_of(after)]; !alike.empty()) {
      move.before = figures[0][alike.front()];
      paired[alike.front()] = true;
      alike.pop_front();
    }
    if (move.before && same_figure(move.before->value, after.value, after.percent) &&
        move.before->holds == after.holds) {
      ++changes.steady;
      continue;
    }
    move.after = std::move(after);
    changes.moved.push_back(std::move(move));
  }
  for (size_t i = 0; i < paired.size() && !stop.in_new; ++i) {
    if (!paired[i]) changes.moved.push_back({test, std::move(figures[0][i])});
  }
}

}  // namespace

std::optional<BalanceChanges> compare_balance(std::array<TestSuite, 2>& suites, const Comparison& comparison,
                                              const CommandLimits& limits, const Progress& progress) {
  BalanceChanges changes;
  const std::vector<TestVersions> pairs = pair_tests(suites);
  for (size_t i = 0; i < pairs.size(); ++i) {
    progress.report("Comparing balance", static_cast<double>(i), static_cast<double>(pairs.size()));
    const TestVersions& versions = pairs[i];
    const Test& latest = *versions[versions[1] ? 1 : 0];
    std::array<Problems, 2> problems;
    std::array<TestSuite::Compiled, 2> compiled;
    bool is_balance = false;
    for (const int side : {0, 1}) {
      compiled[side] = suites[side].compile(latest, problems[side]);
      if (!compiled[side].snippet && side == 0) {
        problems[0] = {};
        Problems ignored;
        if (versions[0]) compiled[0] = suites[0].compile(*versions[0], ignored);
        if (ignored.failed()) compiled[0].snippet = nullptr;
      }
      // Rules that did not load whole can be checked, but not run.
      if (problems[side].failed()) compiled[side].snippet = nullptr;
      const auto& [pack, snippet] = compiled[side];
      is_balance |= snippet && has_balance_statement(pack->rules, snippet->body);
    }
    // A test may have gone together with what it was about.
    if (!is_balance || (!versions[1] && !compiled[1].snippet)) continue;

    std::array<std::vector<BalanceFigure>, 2> figures;
    for (const int side : {0, 1}) {
      if (compiled[side].snippet) figures[side] = suites[side].run(compiled[side], limits, progress, problems[side]);
    }
    if (progress.cancelled()) return std::nullopt;
    const BalanceChanges::Stop stop{latest.name, first_error(problems[problems[1].failed() ? 1 : 0]),
                                    problems[0].failed(), problems[1].failed()};
    if (stop.in_old || stop.in_new) changes.stopped.push_back(stop);
    pair_figures(latest.name, figures, stop, comparison, changes);
  }
  return changes;
}

}  // namespace sw
