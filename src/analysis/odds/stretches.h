// A stretch runs from where the machine is to where it next acts. The world stands still in it, so all its draws fold
// into one distribution over threads.
#pragma once

#include <functional>
#include <map>

#include "analysis/odds/aggregate.h"
#include "analysis/odds/compensated_sum.h"
#include "analysis/odds/inquiry.h"
#include "analysis/odds/threads.h"

namespace sw {

class Stretches {
 public:
  // Told of each way out, with the machine standing there: Suspended if it is about to act. Ways that are alike may
  // come more than once. Gives false to stop.
  using Exit = std::function<bool(Status status, Value result, double chance)>;

  // Takes over the machine's draws.
  Stretches(Machine& machine, Inquiry& inquiry);
  ~Stretches();
  Stretches(const Stretches&) = delete;
  Stretches& operator=(const Stretches&) = delete;

  // Uses the machine's thread up. False if `exit` stopped it, or the inquiry gave up.
  bool fold(const Exit& exit);

  // Whether the suspended machine would stop at once, for one of several outcomes to be chosen.
  [[nodiscard]] bool is_at_choice() const;

  // Resumes the machine with a full allowance of work.
  Status run(Value& result);

 private:
  // Threads that have made equally many choices, and wait at the next.
  struct Wave {
    SavedThreads threads;
    std::vector<CompensatedSum> chances;
    DigestIndex index;
  };

  // One of them, and where its outcomes go.
  struct Fork {
    const Wave& wave;
    Id thread;
    Wave& next;
    const Exit& exit;
  };

  [[nodiscard]] bool has_term() const;
  bool follow_waves(Wave& wave, const Exit& exit);
  Status run_to_act(Value& result);
  bool go_on(double chance, Wave& next, const Exit& exit);
  Value* come_back(const Fork& fork);
  template <typename Set>
  bool take(const Fork& fork, double chance, Set set);

  bool follow_draw(const Fork& fork);
  bool follow_face(const Fork& fork);
  bool follow_throw(const Fork& fork);
  std::vector<Face> find_faces(const Fork& fork, const Chunk::Throw& pool);
  bool find_terms(const Fork& fork, const Chunk::Throw& pool, Aggregate& aggregate);

  Machine& machine_;
  Inquiry& inquiry_;
  DrawCatcher catcher_;
  std::vector<double> showing_;
  std::map<const Chunk::Throw*, Aggregate::Reads> reads_of_dice_;
  int folds_ = 0;  // Under way, for dice within dice.
};

}  // namespace sw
