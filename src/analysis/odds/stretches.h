// A stretch runs from a draw to where the machine next acts. The world stands still in it, so all its draws fold into
// one distribution over threads, which holds for as long as what the stretch reads stays the same.
#pragma once

#include <memory>

#include "analysis/odds/compensated_sum.h"
#include "analysis/odds/endings.h"
#include "analysis/odds/inquiry.h"
#include "analysis/odds/read_set.h"
#include "analysis/odds/threads.h"

namespace sw {

struct Stretch {
  std::vector<double> chances;
  std::vector<Id> exits;  // For each chance: a saved thread, or an ending with Chain::ending_bit.
  SavedThreads threads;
};

class Stretches {
 public:
  Stretches(Machine& machine, DrawCatcher& catcher, Inquiry& inquiry, Endings& endings)
      : machine_(machine), catcher_(catcher), inquiry_(inquiry), endings_(endings) {}

  // The machine has just been caught at a draw, and `census` is of its world. Its thread is used up. Null if the
  // inquiry gave up.
  std::shared_ptr<const Stretch> from_here(const Census& census);

 private:
  // Threads that have made equally many draws, and wait at the next.
  struct Wave {
    SavedThreads threads;
    std::vector<CompensatedSum> chances;
    DigestIndex index;
  };

  bool work_out(Stretch& stretch);
  bool branch(const Wave& wave, Id thread, Wave& next, Stretch& stretch);
  Status run(Value& result);
  void note_instances(bool at_start);

  Machine& machine_;
  DrawCatcher& catcher_;
  Inquiry& inquiry_;
  Endings& endings_;

  DigestIndex remembered_;
  std::vector<std::shared_ptr<const Stretch>> memory_;
  size_t memory_bytes_ = 0;

  // Of the stretch that is being worked out.
  DigestIndex exit_index_;
  std::vector<CompensatedSum> exit_chances_;
  std::vector<uint64_t> known_instances_;
  bool finds_instances_ = false;
};

}  // namespace sw
