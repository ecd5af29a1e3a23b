// Checks the engine against the model. A case is one call, and the reads after it. On a disagreement RapidCheck
// shrinks the calls, and the pack and what is left of them are printed.
// Usage: oracle [CASES]
#include <rapidcheck.h>

#include <cstdlib>
#include <iostream>
#include <string>

#include "trial.h"

int main(int count, char** arguments) {
  const uint64_t cases = count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 10'000;
  constexpr int longest_sequence = 100;
  // Sequences average half the longest, and a few are cut short. RC_PARAMS, if it is set, wins.
  const std::string parameters = "seed=1 max_success=" + std::to_string(1 + cases / (longest_sequence / 2 - 3));
  setenv("RC_PARAMS", parameters.c_str(), 0);

  oracle::Tally tally;
  const auto agrees = [&] {
    const uint64_t pack = *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()));
    const auto call = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
    const auto calls = *rc::gen::resize(longest_sequence, rc::gen::container<std::vector<uint32_t>>(call));
    const std::string disagreement = oracle::run_trial(pack, calls, tally);
    if (!disagreement.empty()) RC_FAIL(disagreement);
  };
  if (!rc::check("the engine agrees with exact fractions", agrees)) return 1;

  std::cout << tally.calls << " calls on " << tally.packs << " packs, " << tally.refusals << " of them refused\n"
            << tally.values << " values and " << tally.faults << " faults agree\n"
            << "set aside as undecided: " << tally.undecided_values << " values, and " << tally.undecided_calls
            << " calls\n";
  // An oracle that set much aside would prove little.
  return 20 * tally.undecided_values < tally.values && 10 * tally.undecided_calls < tally.packs ? 0 : 1;
}
