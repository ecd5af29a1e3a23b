// Works the cases of probes out in one pack.
#pragma once

#include "analysis/diff/probes.h"
#include "analysis/diff/tally.h"

namespace sw {

// What one case gave.
struct Sample {
  Value value = nothing;     // Its mean, if it is drawn.
  Value farthest = nothing;  // From 0, of all that can be drawn. `nothing` if there is no end to that.
  double chance = 1;         // That it is not 0, if it is drawn.
  uint64_t digest = 0;       // Of the whole distribution.
  uint64_t states = 0;       // That it took to follow its draws.
  uint64_t writes = 0;       // That it took, or else the last case that was run in the plain way.
  bool drawn = false;
  bool too_large = false;  // Whether it would fail is not known.
};

// A question that nobody asked must not take long.
inline constexpr uint64_t most_probe_states = 10'000;

// For one thread. Probes with the same stage should come one after another.
class ProbeRunner {
 public:
  ProbeRunner(std::shared_ptr<const Pack> pack, int side, Setup setup)
      : pack_(std::move(pack)), side_(side), setup_(std::move(setup)) {}

  // If this fails, so does each case.
  void prepare(const Probe& probe);
  Sample run(std::span<const uint32_t> position, uint64_t most_states = most_probe_states);

  std::vector<Diagnostic> failures;  // Why the last case failed.

 private:
  std::shared_ptr<const Pack> pack_;
  int side_;
  Setup setup_;
  bool staged_ = false;
  std::unique_ptr<Session> session_;
  std::vector<Diagnostic> stage_failures_;
  const Probe* probe_ = nullptr;
  std::shared_ptr<Snippet> snippet_;
  std::vector<Value> values_;
  uint64_t writes_ = 0;
  bool draws_ = false;  // Its cases are followed as odds, and not run in the plain way first.
};

}  // namespace sw
