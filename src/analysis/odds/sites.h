// The points in the code where a machine stops, and what of its thread still matters there.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "runtime/machine/machine.h"
#include "runtime/state/census.h"

namespace sw {

// Looking a state up pays only where paths meet, which is rare while a drawn number is still held in a variable, or
// just after they have met. So a site where few states repeat is passed over, for longer each time.
class MergeRecord {
 public:
  explicit MergeRecord(bool at_draw) : enough_(at_draw ? window / 16 : 2 * window / 3) {}

  bool resting() {
    if (rest_ == 0) return false;
    --rest_;
    return true;
  }

  void note(bool repeated) {
    repeats_ += repeated;
    if (++looks_ < window) return;
    last_rest_ = repeats_ >= enough_ ? 0 : std::max(window, 4 * last_rest_);
    rest_ = last_rest_;
    looks_ = repeats_ = 0;
  }

 private:
  static constexpr uint64_t window = 512;

  uint64_t enough_;
  uint64_t looks_ = 0;
  uint64_t repeats_ = 0;
  uint64_t rest_ = 0;
  uint64_t last_rest_ = 0;
};

struct Site {
  // Combines a running value with a register, or with a constant if `other` is `own`.
  struct Operation {
    Op op;
    Register other;
    Value constant;
    bool reversed;
  };

  bool studied = false;
  std::vector<Register> live;
  bool lone_draw = false;               // A draw that only arithmetic follows, until its statement acts.
  MergeRecord statement_merges{false};  // A statement that begins with a draw stops twice at one site.
  MergeRecord draw_merges{true};

  // For a draw whose statement only passes it through some arithmetic, into the register `moved`.
  const Instruction* landing = nullptr;  // Where the machine stops in the next statement.
  MergeRecord* landing_merges = nullptr;
  Register moved = 0;
  std::vector<Operation> arithmetic;
};

class Sites {
 public:
  Site& at(const Frame& frame) {
    Recent& recent = recent_[reinterpret_cast<uintptr_t>(frame.next) / sizeof(Instruction) % recent_.size()];
    if (recent.next != frame.next) recent = {frame.next, &look_up(frame)};
    return *recent.site;
  }

  // Visits, for each frame, the frame and then each value of it that can still be read.
  template <typename VisitFrame, typename VisitValue>
  void for_each_live(const Thread& thread, VisitFrame visit_frame, VisitValue visit_value) {
    for (const Frame* frame = thread.frames.begin(); frame != thread.frames.end(); ++frame) {
      visit_frame(*frame);
      const uint32_t awaited = frame + 1 == thread.frames.end() ? no_id : frame[1].result;
      for (const Register r : at(*frame).live) {
        if (frame->base + r != awaited) visit_value(thread.registers[frame->base + r]);
      }
      for (uint32_t r = frame->top() - frame->listed; r < frame->top(); ++r) visit_value(thread.registers[r]);
    }
  }

 private:
  struct Recent {
    const Instruction* next = nullptr;
    Site* site = nullptr;
  };

  Site& look_up(const Frame& frame);

  std::array<Recent, 256> recent_{};
  std::unordered_map<const Instruction*, Site> sites_;
};

// A handler runs on after its entity or instance has died, and can still read it. No census lists those.
void digest_departed(const Machine& machine, const Census& census, const Frame& frame, Digest& out);

}  // namespace sw
