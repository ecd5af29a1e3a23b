// How much work and memory one command may take, and the flags that say so.
#pragma once

#include "base/diagnostics.h"
#include "runtime/world/world.h"

namespace sw {

struct CommandLimits {
  // With this many whole calls, a runaway ends in about a minute on one core.
  static constexpr uint64_t calls = 20;

  uint64_t work = calls * limits::call_work;
  uint64_t call_work = limits::call_work;
  uint64_t memory = limits::world_bytes;
};

// One command's budget, or one test's. It must outlive the worlds that draw on it.
class CommandBudget {
 public:
  explicit CommandBudget(const CommandLimits& limits_in);

  [[nodiscard]] WorldOptions world_options();

  // Whether it has run out is certain only once its worlds are gone.
  [[nodiscard]] bool is_spent() const { return work.left < 0; }

  // The error that ends the command, with a place if one of `found` tells where the budget ran out.
  [[nodiscard]] Diagnostic error(std::span<const Diagnostic> found) const;

  const CommandLimits limits;
  SharedWork work;
};

// The core names its limits as a host sets them. Whoever uses the tools has flags instead.
void name_limit_flag(Diagnostic& diagnostic);

}  // namespace sw
