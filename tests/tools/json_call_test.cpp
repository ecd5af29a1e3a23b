// What only a host can do to the JSON call. The pages in tests/cli cover the commands themselves.

#include <gtest/gtest.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "analysis/session.h"
#include "api/tools/command.h"
#include "api/tools/tools.h"
#include "statwright/tools.h"

namespace sw {
namespace {

Json reply_to_text(std::string_view request, const ToolsHost& host = {}) {
  return Json::parse(call_tools(request, host));
}

Json reply_to(const Json& request, const ToolsHost& host = {}) { return reply_to_text(request.dump(), host); }

std::string first_message(const Json& reply) { return reply.at("diagnostics").at(0).at("message"); }

TEST(JsonCall, AnswersAMalformedRequestAsAWrongCall) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "the request is not valid JSON"},
      {R"({"command": "packs")", "the request is not valid JSON"},
      {"{\"command\": \"\xFF\xFE\"}", "the request is not valid JSON"},
      {R"({"command": "eval", "seed": 1e999})", "the request is not valid JSON"},
      {std::string(100'000, '['), "the request is past the limit of 16 levels of nesting"},
      {"[1]", "the request is not a JSON object"},
      {"{}", "the request names no `command`"},
      {R"({"command": 7})", "the request names no `command`"},
      {R"({"command": "explian"})", "there is no command `explian`"},
      {R"({"command": "check"})", "`check` needs `pack`"},
      {R"({"command": "test", "pack": []})", "`test` needs `pack`"},
      {R"({"command": "test", "pack": [null]})", "`pack` must be a list of texts, not [null]"},
      {R"({"command": "packs", "pack": "x"})", "`packs` takes no `pack`"},
      {R"({"command": "packs", "format": "svg"})", "`packs` has no format `svg`"},
      {R"({"command": "packs", "files": {"a": 1}})",
       R"(`files` must be an object from each file's path to its text, or to {"base64": its bytes}, not {"a":1})"},
  };
  for (const auto& [request, message] : cases) {
    const Json reply = reply_to_text(request);
    EXPECT_EQ(reply["ok"], false) << message;
    EXPECT_EQ(reply["exit_code"], 2) << message;
    EXPECT_EQ(first_message(reply), message);
  }
}

TEST(JsonCall, TakesSixteenLevelsOfNestingAndNoMore) {
  // The request itself is the first level. No option takes such a value, so one that is read is refused for its type.
  const auto message_at = [](size_t levels, const std::string& open, char close) {
    std::string request = R"({"command": "packs", "colour": )";
    for (size_t level = 1; level < levels; ++level) request += open;
    return first_message(reply_to_text(request + "0" + std::string(levels - 1, close) + "}"));
  };
  for (const auto& [open, close] : {std::pair{"[", ']'}, std::pair{R"({"a":)", '}'}}) {
    EXPECT_TRUE(message_at(16, open, close).starts_with("`colour` must be true or false")) << open;
    EXPECT_EQ(message_at(17, open, close), "the request is past the limit of 16 levels of nesting") << open;
  }
}

TEST(JsonCall, CountsNoBracketsInsideTextsAsNesting) {
  const std::string deep(40, '[');
  // An escaped quote does not end a text, and a quote after an escaped backslash does.
  const Json files{{"a.stat", "# \"" + deep + "\\"}, {"b.stat", deep}};
  EXPECT_EQ(reply_to({{"command", "eval"}, {"files", files}, {"pack", "a.stat"}, {"formula", "6 * 7"}})["value"], 42);
}

TEST(JsonCall, RefusesTheWrongTypeForEveryOptionOfEveryCommand) {
  for (const Command& command : commands()) {
    for (const Option& option : command.options) {
      const std::string name(option.name);
      const Json reply = reply_to({{"command", command.name}, {name, Json::array({Json::object()})}});
      EXPECT_EQ(reply["exit_code"], 2);
      EXPECT_TRUE(first_message(reply).starts_with("`" + name + "` must be ")) << command.name << " " << name;
    }
  }
}

TEST(JsonCall, FollowsEachEditOfFilesInMemory) {
  Json request{{"command", "eval"}, {"pack", "game"}, {"formula", "twice"}, {"who", "entity()"}};
  request["files"]["./game/pack.stat"] = "use \"part.stat\"\nstat twice = 2 * base";
  for (const int base : {3, 4, 3}) {
    request["files"]["game/part.stat"] = "const base = " + std::to_string(base);
    EXPECT_EQ(reply_to(request)["value"], 2 * base);
  }
  request["files"].erase("game/part.stat");
  EXPECT_EQ(reply_to(request)["exit_code"], 1);
}

TEST(JsonCall, TakesAFileAsBytes) {
  // From base64(1), with each length of padding: "const n = 7" and up to two more digits, then the first in UTF-16.
  const std::vector<std::pair<std::string, int>> cases{{"Y29uc3QgbiA9IDc=", 7},
                                                       {"Y29uc3QgbiA9IDc4", 78},
                                                       {"Y29uc3QgbiA9IDc4OQ==", 789},
                                                       {"//5jAG8AbgBzAHQAIABuACAAPQAgADcA", 7}};
  for (const auto& [base64, value] : cases) {
    const Json files{{"a.stat", {{"base64", base64}}}, {"empty.csv", {{"base64", ""}}}};
    EXPECT_EQ(reply_to({{"command", "eval"}, {"files", files}, {"pack", "a.stat"}, {"formula", "n"}})["value"], value);
    const Json texts{{"a.stat", "const n = " + std::to_string(value)}};
    const Json diff = reply_to({{"command", "diff"}, {"old", "a.stat"}, {"old-files", files}, {"files", texts}});
    EXPECT_EQ(diff.at("changes"), Json::array()) << base64;
  }
}

TEST(JsonCall, RefusesBytesThatAreNotBase64) {
  for (const char* file : {R"({"base64": "QQ"})", R"({"base64": "Q==="})", R"({"base64": "QQ=Q"})",
                           R"({"base64": "QU-_"})", R"({"base64": "QUé"})", R"({"base64": 1})", R"({"hex": "41"})",
                           R"({"base64": "QQ==", "text": "A"})", R"(["base64"])"}) {
    const Json reply = reply_to({{"command", "packs"}, {"files", {{"a.stat", Json::parse(file)}}}});
    EXPECT_EQ(reply["exit_code"], 2) << file;
    EXPECT_TRUE(first_message(reply).starts_with("`files` must be ")) << file;
  }
}

TEST(JsonCall, ReadsTheDiskOnlyThroughItsHost) {
  Json request{{"command", "check"}, {"pack", "tests/acceptance/pitfalls.stat"}};
  FolderLoader disk;
  const ToolsHost host{&disk, {}};
  EXPECT_EQ(reply_to(request, host)["exit_code"], 0);
  EXPECT_EQ(reply_to(request)["exit_code"], 2);

  request["pack"] = "mine.stat";
  request["files"]["mine.stat"] = "use \"tests/acceptance/pitfalls.stat\"";
  EXPECT_EQ(reply_to(request, host)["exit_code"], 1);
}

TEST(JsonCall, GivesTextOnlyWhenAFormatIsAskedFor) {
  Json request{{"command", "eval"}, {"pack", "a.stat"}, {"files", {{"a.stat", ""}}}, {"formula", "0.1 + 0.2"}};
  EXPECT_FALSE(reply_to(request).contains("text"));
  request["format"] = "text";
  const Json reply = reply_to(request);
  EXPECT_EQ(reply["text"], "0.3\n");
  EXPECT_EQ(reply["value"], 0.1 + 0.2);
}

TEST(JsonCall, ReportsProgressAndCanBeCancelled) {
  const Json request{{"command", "test"},
                     {"pack", "a.stat"},
                     {"files", {{"a.stat", "test \"a\" { expect true }\ntest \"b\" { expect true }"}}}};
  int reports = 0;
  ToolsHost host;
  host.progress.on_report = [&](std::string_view, double, double) { ++reports; };
  host.progress.is_cancelled = [&] { return reports > 1; };
  const Json reply = reply_to(request, host);
  EXPECT_EQ(reply["passed"], 1);
  EXPECT_EQ(reply["exit_code"], 1);
  EXPECT_EQ(first_message(reply), "the tests were cancelled");
}

TEST(JsonCall, AnswersWhenMemoryRunsOutWhileThreadsAreAtWork) {
  const Json files{{"a.stat", "input a = 0\neffect one { a += 1 }\neffect two { a += 2 }\neffect six { a += 6 }"}};
  ToolsHost host;
  host.progress.threads = 3;
  host.progress.on_report = [](std::string_view, double, double) { throw std::bad_alloc(); };
  const Json request{{"command", "best"}, {"files", files},  {"pack", "a.stat"},
                     {"who", "entity()"}, {"maximize", "a"}, {"choose", "[one, two, six]"}};
  const Json reply = reply_to(request, host);
  EXPECT_EQ(reply["exit_code"], 1);
  EXPECT_TRUE(first_message(reply).starts_with("the tools could not finish: "));
}

TEST(JsonCall, GivesAWholeReplyToOptionsThatAreNotSized) {
  const sw_tools_options unsized{};
  char* text = sw_tools_call(sw_str(R"({"command": "packs"})"), &unsized);
  const Json reply = Json::parse(text);
  sw_tools_free(text);
  const auto keys = [](const Json& object) {
    std::vector<std::string> names;
    for (const auto& item : object.items()) names.push_back(item.key());
    return names;
  };
  const Json usual = reply_to_text("{}");
  EXPECT_EQ(reply["exit_code"], 2);
  EXPECT_EQ(keys(reply), keys(usual));
  EXPECT_EQ(keys(reply["diagnostics"][0]), keys(usual["diagnostics"][0]));
}

TEST(Session, ACopyHasTheSameNamesAndAWorldOfItsOwn) {
  Problems problems;
  const auto original = Session::open(load_text("input level = 1").pack, {.who = "entity(level = 5)"}, problems);
  ASSERT_TRUE(original);
  const auto twin = original->copy(problems);
  const auto raise = original->compile("level += 1", "test", problems, SnippetRequest::Statements);
  const auto level = original->compile("level", "test", problems);
  ASSERT_TRUE(twin && raise && level);
  Value value = 0;
  EXPECT_TRUE(twin->evaluate(*raise, value, problems) && twin->evaluate(*level, value, problems));
  EXPECT_EQ(value, 6);
  EXPECT_TRUE(original->evaluate(*level, value, problems));
  EXPECT_EQ(value, 5);
}

TEST(ParallelFor, VisitsEachIndexOnceAndStopsWhenTold) {
  for (const unsigned threads : {1U, 3U}) {
    const Progress progress{.threads = threads};
    std::vector<std::atomic<int>> visits(1000);
    EXPECT_TRUE(parallel_for(visits.size(), progress, "", [&](size_t index, unsigned worker) {
      ++visits[index];
      return worker < threads;
    }));
    for (const std::atomic<int>& count : visits) EXPECT_EQ(count, 1);
    EXPECT_FALSE(parallel_for(visits.size(), progress, "", [](size_t index, unsigned) { return index != 10; }));
  }
}

}  // namespace
}  // namespace sw
