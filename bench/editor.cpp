// How long an editor waits for each answer on the largest bundled pack, after a keystroke.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>

#include "api/tools/tools.h"
#include "harness.h"

namespace bench {
namespace {

// The median of several. The cursor is on `evasion`, which each of the pack's variants and most of its tests use.
double milliseconds_to_answer(const std::string& question, const std::string& result) {
  const sw::Json files = sw::answer_request({{"command", "new"}, {"folder", "game"}, {"from", "shattered"}})["files"];
  const std::string path = "game/versions.stat";
  std::vector<double> times;
  for (int round = 0; round < 9; ++round) {
    sw::Json request = {{"command", "editor"}, {"question", question}, {"file", path},  {"line", 1},
                        {"column", 31},        {"to", "dodging"},      {"files", files}};
    // No two rounds have the same text, so nothing can be remembered.
    request["files"][path] = fmt::format("fn probe(c: creature) = {}+  c.evasion\nstat slip = {}\n{}", round,
                                         question == "problems" ? "nowhere" : "1", files[path].get<std::string>());
    const std::string text = request.dump();
    const std::clock_t start = std::clock();
    const std::string answer = sw::call_tools(text);
    times.push_back(1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    if (sw::Json::parse(answer)[result].empty()) fail(question + " gave nothing: " + answer);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void declare() {
  const std::pair<std::string, std::string> questions[] = {
      {"problems", "problems"}, {"completion", "items"}, {"hover", "item"},      {"definition", "ranges"},
      {"references", "ranges"}, {"rename", "edits"},     {"symbols", "symbols"}, {"formatting", "edits"}};
  for (const auto& question : questions) {
    const std::string name = "editor/" + question.first;
    add_count(name, [=] { return milliseconds_to_answer(question.first, question.second); });
    add_target({"editor: CPU ms for " + question.first, name, "", Target::AtMost, 100});
  }
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
