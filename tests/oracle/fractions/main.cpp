// Checks the engine against the model. A case is one call, and the reads after it. On a disagreement RapidCheck
// shrinks the calls, and the pack and what is left of them are printed.
// Usage: oracle [CASES [SEED]]
#include <rapidcheck.h>

#include <cstdlib>
#include <iostream>

#include "trial.h"

int main(int count, char** arguments) {
  const uint64_t cases = count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 10'000;
  constexpr int longest_sequence = 100;
  rc::detail::TestParams parameters;
  parameters.seed = count > 2 ? std::strtoull(arguments[2], nullptr, 10) : 1;
  parameters.maxSuccess = 20;
  rc::detail::TestListenerAdapter quiet;

  oracle::Tally tally;
  const auto agrees = [&] {
    const uint64_t pack = *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()));
    const auto call = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
    const auto calls = *rc::gen::resize(longest_sequence, rc::gen::container<std::vector<uint32_t>>(call));
    const std::string disagreement = oracle::run_trial(pack, calls, tally);
    if (!disagreement.empty()) RC_FAIL(disagreement);
  };
  for (; tally.calls < cases; parameters.seed += 1'000'003) {
    const rc::detail::TestResult result = rc::detail::checkTestable(agrees, rc::detail::TestMetadata{}, parameters, quiet);
    if (result.is<rc::detail::SuccessResult>()) continue;
    rc::detail::printResultMessage(result, std::cout);
    return 1;
  }

  std::cout << tally.calls << " calls on " << tally.packs << " packs, " << tally.refusals << " of them refused\n"
            << tally.values << " values and " << tally.faults << " faults agree\n"
            << "set aside as undecided: " << tally.undecided_values << " values, and " << tally.undecided_calls << " calls\n";
  // An oracle that set much aside would prove little.
  return 20 * tally.undecided_values < tally.values && 10 * tally.undecided_calls < tally.packs ? 0 : 1;
}
