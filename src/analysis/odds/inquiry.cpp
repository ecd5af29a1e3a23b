#include "analysis/odds/inquiry.h"

#include <utility>

#include "base/text.h"

namespace sw {

bool Inquiry::check() {
  if (given_up()) return false;
  // Most steps are remembered ones, for which no machine pays.
  options.progress.spend(work_per_step * (steps_ - std::exchange(paid_steps_, steps_)));
  if (options.progress.cancelled()) return give_up(Status::Unfinished, "the odds were cancelled");
  if (steps_ > options.max_states * steps_per_state) return outgrow("its statements run too often");
  options.progress.report("states", static_cast<double>(states), 0);
  next_check_ = steps_ + steps_per_check;
  return true;
}

bool Inquiry::outgrow(std::string_view detail) {
  return give_up(Status::Budget,
                 join("exact odds for this are past the limit of ", options.max_states, " states: ", detail),
                 "for an estimate, give `statwright odds` the flag `--trials 100000`, or write "
                 "`odds(..., trials = 100_000)`; `--max-states` raises the limit");
}

bool Inquiry::run_out_of_memory() { return give_up(Status::Memory, "there is not enough memory for these odds"); }

bool Inquiry::run_out_of_work(const Failure& failure) { return give_up(Status::Budget, failure.message, failure.hint); }

bool Inquiry::give_up(Status status, std::string message, std::string hint) {
  if (given_up()) return false;
  status_ = status;
  message_ = std::move(message);
  hint_ = std::move(hint);
  next_check_ = 0;
  return false;
}

}  // namespace sw
