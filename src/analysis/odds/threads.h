// Copies of a machine's thread, to go on from later.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/machine/machine.h"

namespace sw {

class SavedThreads {
 public:
  Id save(const Thread& thread) {
    frames_.insert(frames_.end(), thread.frames.begin(), thread.frames.end());
    registers_.insert(registers_.end(), thread.registers.begin(),
                      thread.registers.begin() + thread.frames.back().top());
    ends_.push_back({frames_.size(), registers_.size(), thread.holds});
    return size() - 1;
  }

  // Only into the thread that it came from, which therefore has the room. Its `wait_until` is left alone.
  void restore(Id saved, Thread& thread) const {
    const End before = saved == 0 ? End{} : ends_[saved - 1];
    const End& end = ends_[saved];
    thread.frames.truncate(end.frames - before.frames);
    std::copy(frames_.data() + before.frames, frames_.data() + end.frames, thread.frames.begin());
    std::copy(registers_.data() + before.registers, registers_.data() + end.registers, thread.registers.begin());
    thread.holds = end.holds;
  }

  [[nodiscard]] Id size() const { return static_cast<Id>(ends_.size()); }
  [[nodiscard]] size_t bytes() const {
    return frames_.size() * sizeof(Frame) + registers_.size() * sizeof(Value) + ends_.size() * sizeof(End);
  }

 private:
  struct End {
    size_t frames = 0;
    size_t registers = 0;
    uint32_t holds = 0;
  };

  std::vector<Frame> frames_;
  std::vector<Value> registers_;
  std::vector<End> ends_;
};

}  // namespace sw
