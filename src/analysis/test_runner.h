// Checks and runs the tests that are written in a pack.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/balance_statements.h"
#include "analysis/command_limits.h"
#include "analysis/pack_files.h"
#include "analysis/progress.h"
#include "load/snippet.h"

namespace sw {

struct TestResult {
  std::string name;
  Location location;
  bool passed = false;
  std::vector<Diagnostic> diagnostics;
  std::vector<BalanceFigure> figures;
};

// A pack's tests, and the other revisions and variants of it that they ask for.
class TestSuite {
 public:
  // To measure, a test goes on past every failed `expect`, and its variants add to the pack's own selection.
  enum Purpose : uint8_t { Judge, Measure };

  struct Compiled {
    std::shared_ptr<const Pack> pack;
    std::shared_ptr<Snippet> snippet;  // Null after an error.
  };

  TestSuite(PackFiles& files, PackAddress address, std::shared_ptr<const Pack> pack, Purpose purpose = Judge)
      : files_(files), address_(std::move(address)), pack_(std::move(pack)), purpose_(purpose) {}

  [[nodiscard]] const std::vector<Test>& tests() const { return pack_->tests; }

  // The test may be another pack's.
  Compiled compile(const Test& test, Problems& problems);

  // In a fresh world, and on a budget of its own.
  std::vector<BalanceFigure> run(const Compiled& test, const CommandLimits& limits, const Progress& progress,
                                 Problems& problems) const;

 private:
  std::shared_ptr<const Pack> rules_for(const Test& test, Problems& problems);

  PackFiles& files_;
  PackAddress address_;
  std::shared_ptr<const Pack> pack_;
  Purpose purpose_;
  std::map<std::string, Loaded> others_;
};

// Loads a pack and compiles each of its tests, against the rules that the test names. Null if the pack does not load.
std::shared_ptr<const Pack> check_pack(PackFiles& files, const PackAddress& address, Problems& problems);

// Runs the tests that `filter` accepts. A pack that does not load is one failed result, and its diagnostics go to
// `problems`.
std::vector<TestResult> run_tests(PackFiles& files, const PackAddress& address,
                                  const std::function<bool(const Test&)>& filter, const CommandLimits& limits,
                                  const Progress& progress, Problems& problems);

}  // namespace sw
