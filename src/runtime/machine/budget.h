// What stops rules that would run for too long. A step of work is an instruction, or about as much: a modifier that is
// folded, half a die.
#pragma once

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>

#include "base/limits.h"

namespace sw {

// The work that is left to a whole command, for all its calls, worlds and threads.
struct SharedWork {
  explicit SharedWork(uint64_t limit_in) : limit(limit_in), left(static_cast<int64_t>(limit_in)) {}

  uint64_t limit;
  std::atomic<int64_t> left;
  std::string advice;  // How to raise the limit.
};

struct WorkLimits {
  uint64_t statements = limits::operation_statements;  // In one operation.
  uint64_t firings = limits::firings;                  // In one advance.
  uint64_t steps = limits::call_work;                  // In one call.
  SharedWork* shared = nullptr;

  // One runaway timer has to be stopped while the call still has enough left to go on without it.
  [[nodiscard]] int64_t operation_steps() const { return static_cast<int64_t>(steps / 8); }
};

class Budget {
 public:
  Budget() { begin_call(); }
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget() {
    if (limits.shared) limits.shared->left -= unshared_ + allowed_ - left();
  }

  [[gnu::always_inline]] void begin_call() {
    if (limits.shared) [[unlikely]]
      share();
    else
      allowed_ = static_cast<int64_t>(limits.steps);
    after_operation_ = allowed_;
    steps = 0;
    begin_operation();
  }

  void begin_operation() {
    const int64_t in_call = left();
    steps = std::min(in_call, limits.operation_steps());
    after_operation_ = in_call - steps;
    statements = limits.statements;
  }

  [[nodiscard]] bool call_is_spent() const { return left() < 0; }
  [[nodiscard]] bool command_is_spent() const {
    return call_is_spent() && allowed_ < static_cast<int64_t>(limits.steps);
  }
  void end_call() {
    steps = -1;
    after_operation_ = 0;
  }

  WorkLimits limits;
  int64_t steps = 0;        // Left to this operation. It has run out once this is below 0.
  uint64_t statements = 0;  // The same, but counted whatever is cached.

 private:
  [[nodiscard]] int64_t left() const { return after_operation_ + steps; }

  // Threads would slow each other down if they told of every small call.
  void share() {
    constexpr int64_t batch = 1 << 16;
    unshared_ += allowed_ - left();
    if (unshared_ >= batch) limits.shared->left -= std::exchange(unshared_, 0);
    allowed_ =
        std::min(static_cast<int64_t>(limits.steps), limits.shared->left.load(std::memory_order_relaxed) - unshared_);
  }

  int64_t allowed_ = 0;          // To this call.
  int64_t after_operation_ = 0;  // What the call has besides `steps`.
  int64_t unshared_ = 0;
};

}  // namespace sw
