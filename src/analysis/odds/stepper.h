// Drives a machine from one state to the next, and takes it back.
#pragma once

#include "analysis/odds/stretches.h"

namespace sw {

class Stepper {
 public:
  // A moment to come back to.
  struct Checkpoint {
    Bookmark bookmark;
    uint64_t world = 0;
    Ticks wait_until = 0;
    Id thread = 0;
    uint32_t first_awake = 0;
    uint32_t end_awake = 0;
  };

  enum class Stop : uint8_t { Statement, Draw, End };

  // Takes the machine over. Its state is put back, and its thread too, when the stepper goes.
  Stepper(Machine& machine, Inquiry& inquiry, Endings& endings);
  ~Stepper();
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  // Checkpoints are dropped newest first.
  Checkpoint checkpoint();
  void drop(const Checkpoint& checkpoint);
  void go_back(const Checkpoint& checkpoint);
  void go_back_to_start() { go_back(start_); }

  // These come back to a draw, and go on from one of its outcomes.
  void take_outcome(const Checkpoint& checkpoint, double outcome);
  void take_exit(const Checkpoint& checkpoint, const Stretch& stretch, Id exit);

  // Gives the machine a full allowance of statements.
  void refill();

  Stop step() {
    machine_.pause_at_statement = true;
    catcher_.caught = false;
    status_ = machine_.resume(result_);
    if (status_ != Status::Suspended) return Stop::End;
    return catcher_.caught ? Stop::Draw : Stop::Statement;
  }

  // About the last stop.
  Id ending() { return endings_.number(machine_, status_, result_); }
  [[nodiscard]] const Failure& failure() const { return machine_.failure; }
  Site& site() { return inquiry_.sites.at(machine_.thread.frames.back()); }
  [[nodiscard]] const Draw& draw() const { return catcher_.draw; }
  [[nodiscard]] bool is_settled() const { return !state_.unsettled(); }
  Thread& thread() { return machine_.thread; }
  std::shared_ptr<const Stretch> stretch();

  // The same for states with the same future. If memory runs out, the inquiry gives up.
  Digest key();

  [[nodiscard]] size_t writes() const { return state_.here().undos - start_.bookmark.undos; }
  [[nodiscard]] size_t bytes() const { return threads_.bytes(); }

 private:
  void rewind(const Checkpoint& checkpoint);
  void notice_changes();
  bool survey();

  Machine& machine_;
  State& state_;
  Inquiry& inquiry_;
  Endings& endings_;
  DrawCatcher catcher_;
  Stretches stretches_;
  const TimeUse time_use_;

  Status status_ = Status::Ok;
  Value result_ = 0;

  SavedThreads threads_;
  std::vector<Owner> awake_;  // Entities that were yet to settle, which the journal does not record.
  Checkpoint start_;

  // Each change of the world gets a number, so that an unchanged world is digested only once.
  uint64_t world_ = 1;
  uint64_t last_world_ = 1;
  uint32_t undos_ = 0;
  uint64_t surveyed_world_ = 0;
  Census census_;
  Digest world_digest_;
};

}  // namespace sw
