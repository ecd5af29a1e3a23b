#include "analysis/test_runner.h"

#include "analysis/session.h"
#include "analysis/setup/settings.h"
#include "base/text.h"

namespace sw {

TestSuite::Compiled TestSuite::compile(const Test& test, Problems& problems) {
  const std::shared_ptr<const Pack> pack = test.at ? rules_for(test, problems) : pack_;
  if (!pack || pack->stage == Pack::Read) return {};
  // Other rules of the same files have their own copy of it.
  const auto listed = std::ranges::find(tests(), test.declaration, &Test::declaration);
  const CompiledSnippet compiled =
      compile_test(*pack, listed == tests().end() ? test : pack->tests.at(listed - tests().begin()));
  problems.add(compiled.diagnostics);
  return {pack, compiled.snippet};
}

std::shared_ptr<const Pack> TestSuite::rules_for(const Test& test, Problems& problems) {
  Selection selection = purpose_ == Measure ? address_.selection : Selection{test.at->revision};
  selection.variants.insert(selection.variants.end(), test.at->variants.begin(), test.at->variants.end());
  const auto [other, is_new] = others_.try_emplace(selection.to_string());
  if (is_new) other->second = load(files_, address_.entry, selection, files_.translation);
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

std::vector<BalanceFigure> TestSuite::run(const Compiled& test, const CommandLimits& limits, const Progress& progress,
                                          Problems& problems) const {
  CommandBudget budget(limits);
  FigureNotes notes(problems, purpose_ == Measure);
  const std::unique_ptr<Session> session =
      Session::open(test.pack, {.world = budget.world_options()}, problems, progress);
  if (!session) return {};
  session->world().machine.examiner = &notes;
  Value ignored = 0;
  const bool ended = session->evaluate(*test.snippet, ignored, problems);
  if (ended && notes.saw_nothing() && has_balance_statement(test.pack->rules, test.snippet->body)) {
    problems.warning("this test checks nothing, since no `expect` is reached", "does a `where` leave out everything?",
                     test.snippet->entry->place);
  }
  return notes.finish();
}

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
    suite.compile(checked->tests[i], problems);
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
    const TestSuite::Compiled compiled = suite.compile(test, found);
    std::vector<BalanceFigure> figures;
    if (compiled.snippet && !found.failed()) figures = suite.run(compiled, limits, progress, found);
    results.push_back({test.name, Location(test.place), !found.failed(), found.list(), std::move(figures)});
  }
  return results;
}

}  // namespace sw
