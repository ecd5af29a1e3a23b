// Makes the same calls on the engine and on the model, and compares what they then say.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace oracle {

struct Tally {
  uint64_t packs = 0;
  uint64_t calls = 0;
  uint64_t refusals = 0;
  uint64_t values = 0;
  uint64_t faults = 0;
  uint64_t undecided_values = 0;
  uint64_t undecided_calls = 0;  // Each cuts its sequence short.
};

// Each number is the seed of one call. Gives an empty string, or the pack, the calls and the disagreement.
std::string run_trial(uint64_t pack_seed, const std::vector<uint32_t>& calls, Tally& tally);

}  // namespace oracle
