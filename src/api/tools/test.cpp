#include <nlohmann/json.hpp>

#include "analysis/test_runner.h"
#include "api/tools/call.h"
#include "base/text.h"
#include "report/changes/balance_words.h"

namespace sw {
namespace {

Json test_result_json(const TestResult& result) {
  Json object{{"name", result.name}, {"passed", result.passed}};
  add_location(object, result.location);
  Json& diagnostics = object["diagnostics"] = Json::array();
  for (const Diagnostic& diagnostic : result.diagnostics) diagnostics.push_back(diagnostic_json(diagnostic));
  Json& figures = object["figures"] = Json::array();
  for (const BalanceFigure& figure : result.figures) figures.push_back(figure_json(figure));
  return object;
}

// Why a test failed is part of the result, and stands under its name. Its warnings are diagnostics like any other.
void print_test_result(Call& call, const TestResult& result) {
  const std::string verdict = result.passed ? call.style.paint(Ink::Good, "ok  ") : call.style.paint(Ink::Bad, "FAIL");
  call.print(join(verdict, "  ", printable(result.name), "\n"));
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity == Severity::Warning) {
      call.problems.add(diagnostic);
      continue;
    }
    std::string indented;
    for (const char c : render(diagnostic, call.style.colour)) {
      if (indented.empty() || indented.back() == '\n') indented += "      ";
      indented += c;
    }
    call.print(indented);
  }
}

void run_test(Call& call) {
  const std::vector<std::string> names = call.texts("pack");
  std::vector<PackAddress> addresses;
  for (const std::string& name : names) {
    if (const auto address = call.locate(name)) addresses.push_back(*address);
  }
  if (call.problems.failed()) return;

  const std::string filter = lower_case(call.text("filter"));
  const auto wanted = [&](const Test& test) { return lower_case(test.name).find(filter) != std::string::npos; };
  Json tests = Json::array();
  size_t passed = 0;
  for (size_t i = 0; i < addresses.size(); ++i) {
    const std::vector<TestResult> results =
        run_tests(call.files, addresses[i], wanted, call.budget.limits, call.progress, call.problems);
    if (results.empty() && filter.empty()) {
      call.problems.warning(join(quote(names[i]), " has no tests"), R"(write one as test "name" { expect ... })");
    }
    if (names.size() > 1 && !results.empty()) call.print(call.style.paint(Ink::Bold, names[i]) + "\n");
    for (const TestResult& result : results) {
      passed += result.passed;
      tests.push_back(test_result_json(result));
      print_test_result(call, result);
    }
  }

  const size_t failed = tests.size() - passed;
  if (failed > 0) call.problems.fail();
  if (tests.empty() && !filter.empty()) call.problems.error(join("no test's name holds ", quote(call.text("filter"))));
  call.reply["passed"] = passed;
  call.reply["failed"] = failed;
  call.reply["tests"] = std::move(tests);
  call.print(call.style.paint(failed > 0 ? Ink::Bad : Ink::Good, join(passed, " passed, ", failed, " failed")) + "\n");
}

}  // namespace

Command test_command() {
  return {.name = "test",
          .summary = "Run the tests that are written in packs",
          .example = "statwright test mygame\nstatwright test mygame --filter poison",
          .options = {{"pack", Option::Texts, "PACK", options::pack.help, Option::Argument},
                      {"filter", Option::Text, "TEXT", "Only the tests whose names hold this"},
                      options::threads},
          .run = run_test};
}

}  // namespace sw
