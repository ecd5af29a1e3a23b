// What ten times the items and the stats cost `diff`, after one constant changes.
#include <fmt/core.h>

#include <ctime>
#include <nlohmann/json.hpp>

#include "api/tools/tools.h"
#include "harness.h"

namespace bench {
namespace {

// The stats form a tree. The constant is in its root, so that every stat moves, and in every item, half of which have
// a level to sweep and a condition.
std::string game(int items, double growth) {
  const int stats = items / 5;
  std::string text = fmt::format("const growth = {}\ninput level: int in 1..20 = 1\n", growth);
  for (int i = 0; i < stats; ++i) {
    text += fmt::format("stat stat_{} = {} + {}\n", i, i + 1,
                        i ? fmt::format("stat_{} / 2", (i - 1) / 10) : "level * growth");
  }
  for (int i = 0; i < items; ++i) {
    text += i % 2
                ? fmt::format("effect item_{} {{ stat_{} += {} * growth }}\n", i, i % stats, 1 + i % 7)
                : fmt::format("effect item_{}(grade: int in 0..5 = 0) {{ stat_{} += grade * growth when level > 3 }}\n",
                              i, i % stats);
  }
  return text;
}

// All of the command, loading included. It takes too long to be repeated as a timing is.
double seconds_to_compare(int items) {
  const sw::Json request = {{"command", "diff"},
                            {"old", "old.stat"},
                            {"new", "new.stat"},
                            {"fail-over", "25%"},
                            {"threads", 1},
                            {"format", "text"},
                            {"files", {{"old.stat", game(items, 1)}, {"new.stat", game(items, 1.1)}}}};
  const std::string text = request.dump();
  const std::clock_t start = std::clock();
  const std::string answer = sw::call_tools(text);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const sw::Json reply = sw::Json::parse(answer);
  if (reply["ok"] != true) fail(reply["diagnostics"].dump());
  if (reply["outcomes"].size() < static_cast<size_t>(items)) fail("`diff` left items out");
  return seconds;
}

void declare() {
  for (const int items : {1'000, 10'000}) {
    add_count(fmt::format("diff/seconds_{}", items), [=] { return seconds_to_compare(items); });
  }
  add_target({"diff: CPU seconds for 10,000 items and 2,000 stats", "diff/seconds_10000", "", Target::AtMost});
  add_target(
      {"diff: time for those, over that for a tenth", "diff/seconds_10000", "diff/seconds_1000", Target::AtMost, 15});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
