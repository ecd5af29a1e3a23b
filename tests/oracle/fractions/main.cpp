// Checks the engine against the model, on packs numbered from FIRST. A disagreement is printed, and if no client had a
// part, shrunk first. Every fourth is also replicated, and with ORACLE_CLIENTS set in the environment, all are.
// Usage: oracle [PACKS [FIRST]]
#include <cstdlib>
#include <iostream>

#include "generate/maker.h"
#include "trial.h"

namespace oracle {
namespace {

constexpr uint64_t usual_packs = 300;
constexpr int calls_per_pack = 60;

bool agrees(uint64_t seed, Tally& tally) {
  Case tried{generate_pack(seed)};
  std::mt19937 bits(seed);
  std::generate_n(std::back_inserter(tried.calls), calls_per_pack, std::ref(bits));
  // A client reads everything, which would leave no cache of the server's empty.
  if (seed % 4 == 0 || std::getenv("ORACLE_CLIENTS")) tried.clients_seed = static_cast<uint32_t>(seed);
  Verdict verdict = run_trial(tried, tally);
  if (verdict.sort == Verdict::Agreed) return true;
  std::cout << "Pack " << seed << " fails. To see it again: oracle 1 " << seed << "\n" << std::flush;
  if (tried.clients_seed == 0 && verdict.sort == Verdict::Disagreed) verdict = run_trial(shrink(tried), tally);
  std::cout << verdict.story;
  return false;
}

bool report(const Tally& tally) {
  const bool complete = report_coverage(std::cout);
  std::cout << tally.calls << " calls on " << tally.packs << " packs\n"
            << tally.values << " values and " << tally.faults << " faults agree\n"
            << tally.replicated_values << " values agree on clients\n"
            << "set aside: " << tally.undecided_values << " values\n";
  uint64_t undecided_calls = 0;
  for (const auto& [why, count] : tally.undecided_calls) {
    std::cout << "set aside: " << count << " calls, for " << why << "\n";
    undecided_calls += count;
  }
  // An oracle that set much aside would prove little. A shorter run than the usual cannot reach every construct.
  return tally.packs < usual_packs ||
         (complete && tally.replicated_values > 10 * tally.calls / 4 && 100 * tally.undecided_values < tally.values &&
          20 * undecided_calls < tally.calls);
}

}  // namespace
}  // namespace oracle

int main(int count, char** arguments) {
  const uint64_t packs = count > 1 ? std::strtoull(arguments[1], nullptr, 10) : oracle::usual_packs;
  const uint64_t first = count > 2 ? std::strtoull(arguments[2], nullptr, 10) : 1;
  oracle::Tally tally;
  for (uint64_t seed = first; seed < first + packs; ++seed) {
    if (!oracle::agrees(seed, tally)) return 1;
  }
  return oracle::report(tally) ? 0 : 1;
}
