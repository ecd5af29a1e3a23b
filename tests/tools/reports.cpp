// What only a host can ask of the reports. The rest is in tests/cli/ and tests/reports/.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "api/tools/tools.h"

namespace sw {
namespace {

TEST(Reports, DiffReadsEachSideFromItsOwnFiles) {
  const Json reply = Json::parse(call_tools(R"({"command": "diff", "old": "a.stat",
      "old-files": {"a.stat": "stat speed = 2"}, "new-files": {"a.stat": "stat speed = 3"}})"));
  ASSERT_EQ(reply["ok"], true) << reply;
  EXPECT_EQ(reply["changes"][0]["text"], "Speed: 2 → 3");
  EXPECT_EQ(reply["outcomes"][0]["biggest_share"]["share"], 0.5);
}

TEST(Reports, OnlyTheCommandLineRunsGit) {
  const Json reply = Json::parse(call_tools(R"({"command": "diff", "old": "a.stat", "git": "HEAD",
      "files": {"a.stat": "stat speed = 2"}})"));
  EXPECT_EQ(reply["exit_code"], 2);
}

TEST(Reports, TableTellsItsProgressAndCanBeCancelled) {
  double rows_done = 0;
  ToolsHost host;
  host.progress.threads = 1;
  host.progress.on_report = [&](std::string_view, double done, double total) {
    EXPECT_EQ(total, 100);
    rows_done = done;
  };
  host.progress.is_cancelled = [&] { return rows_done >= 3; };
  const Json reply = Json::parse(call_tools(R"({"command": "table", "pack": "a.stat", "who": "entity",
      "over": "n=1..100", "column": "n * speed", "files": {"a.stat": "stat speed = 2"}})",
                                            host));
  EXPECT_EQ(rows_done, 3);
  EXPECT_EQ(reply["ok"], false);
  EXPECT_FALSE(reply.contains("rows"));
}

TEST(Reports, HistoryCanBeCancelled) {
  ToolsHost host;
  host.progress.is_cancelled = [] { return true; };
  const Json reply = Json::parse(call_tools(R"({"command": "history", "pack": "a.stat",
      "files": {"a.stat": "stat speed = 2; revision fast { replace stat speed = 3 }"}})",
                                            host));
  EXPECT_EQ(reply["diagnostics"][0]["message"], "the history was cancelled");
  EXPECT_FALSE(reply.contains("revisions"));
}

}  // namespace
}  // namespace sw
