// Checks and runs the tests that are written in a pack.
#pragma once

#include <string>
#include <vector>

#include "analysis/command_limits.h"
#include "analysis/pack_files.h"
#include "analysis/progress.h"

namespace sw {

struct TestResult {
  std::string name;
  Location location;
  bool passed = false;
  std::vector<Diagnostic> diagnostics;
};

// Loads a pack and compiles each of its tests, against the rules that the test names. Null if the pack does not load.
std::shared_ptr<const Pack> check_pack(PackFiles& files, const PackAddress& address, Problems& problems);

// Runs the tests that `filter` accepts, each in a fresh world and on a budget of its own. A pack that does not load is
// one failed result, and its diagnostics go to `problems`.
std::vector<TestResult> run_tests(PackFiles& files, const PackAddress& address,
                                  const std::function<bool(const Test&)>& filter, const CommandLimits& limits,
                                  const Progress& progress, Problems& problems);

}  // namespace sw
