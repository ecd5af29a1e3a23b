#include "analysis/test_runner.h"

#include <map>

#include "analysis/session.h"
#include "analysis/setup/settings.h"
#include "base/text.h"

namespace sw {
namespace {

// A pack's tests, and the other revisions and variants of it that they ask for.
class TestSuite {
 public:
  struct Compiled {
    std::shared_ptr<const Pack> pack;
    std::shared_ptr<Snippet> snippet;  // Null after an error.
  };

  TestSuite(PackFiles& files, const PackAddress& address, std::shared_ptr<const Pack> pack)
      : files_(files), address_(address), pack_(std::move(pack)) {}

  Compiled compile(size_t position, Problems& problems) {
    const Test& test = pack_->tests[position];
    const std::shared_ptr<const Pack> pack = test.at ? rules_for(test, problems) : pack_;
    if (!pack || pack->stage == Pack::Read) return {};
    const CompiledSnippet compiled = compile_test(*pack, pack->tests.at(position));
    problems.add(compiled.diagnostics);
    return {pack, compiled.snippet};
  }

 private:
  std::shared_ptr<const Pack> rules_for(const Test& test, Problems& problems) {
    const auto [other, is_new] = others_.try_emplace(test.at->to_string());
    if (is_new) other->second = load(files_, address_.entry, *test.at, files_.translation);
    const Gaps& gaps = pack_->syntax->gaps;
    for (Diagnostic diagnostic : other->second.diagnostics) {
      if (diagnostic.severity != Severity::Error) continue;
      if (diagnostic.location.line == 0) {
        if (gaps.any_name || !gaps.names.empty()) continue;
        diagnostic.location = Location(test.place);
      } else {
        diagnostic.note(test.place, join("in the rules at ", quote(other->first), ", which this test asks for"));
      }
      problems.add(std::move(diagnostic));
    }
    // Settings belong to today's rules, and not to those of a revision that the test names.
    if (!other->second.pack || !test.at->revision.empty()) return other->second.partial;
    return with_settings(other->second.pack, address_.settings, problems);
  }

  PackFiles& files_;
  PackAddress address_;
  std::shared_ptr<const Pack> pack_;
  std::map<std::string, Loaded> others_;
};

}  // namespace

std::shared_ptr<const Pack> check_pack(PackFiles& files, const PackAddress& address, Problems& problems) {
  const Loaded loaded = files.load(address);
  problems.add(loaded.diagnostics);
  const std::shared_ptr<const Pack> pack = with_settings(loaded.pack, address.settings, problems);
  const std::shared_ptr<const Pack>& checked = pack ? pack : loaded.partial;
  TestSuite suite(files, address, checked);
  for (size_t i = 0; checked->stage != Pack::Read && i < checked->tests.size(); ++i) {
    if (problems.list().size() >= limits::diagnostics) {
      problems.error(join("stopped at the limit of ", limits::diagnostics, " problems"));
      break;
    }
    suite.compile(i, problems);
  }
  return pack;
}

std::vector<TestResult> run_tests(PackFiles& files, const PackAddress& address,
                                  const std::function<bool(const Test&)>& filter, const CommandLimits& limits,
                                  const Progress& progress, Problems& problems) {
  const std::shared_ptr<const Pack> pack = files.open(address, problems);
  if (!pack) return {{.name = join(address.entry.path, " does not load")}};

  TestSuite suite(files, address, pack);
  std::vector<TestResult> results;
  for (size_t i = 0; i < pack->tests.size(); ++i) {
    const Test& test = pack->tests[i];
    if (!filter(test)) continue;
    progress.report("tests", static_cast<double>(i), static_cast<double>(pack->tests.size()));
    if (progress.cancelled()) {
      problems.error("the tests were cancelled");
      break;
    }
    Problems found;
    if (const TestSuite::Compiled compiled = suite.compile(i, found); compiled.snippet) {
      CommandBudget budget(limits);
      const std::unique_ptr<Session> session =
          Session::open(compiled.pack, {.world = budget.world_options()}, found, progress);
      Value ignored = 0;
      if (session) session->evaluate(*compiled.snippet, ignored, found);
    }
    results.push_back({test.name, Location(test.place), !found.failed(), found.list()});
  }
  return results;
}

}  // namespace sw
