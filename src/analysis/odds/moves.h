// Joins steps into moves, so that only the states between moves are kept. A move is a run of statements up to one that
// draws, or such a statement with all that follows from its draws, as a whole blow is. Moves are remembered as steps
// are. Where a move ends changes no answer, only how many states there are and how many share a move.
#pragma once

#include "analysis/odds/stepper.h"

namespace sw::markov {

class Moves {
 public:
  Moves(Stepper& stepper, Inquiry& inquiry) : stepper_(stepper), inquiry_(inquiry), memo_(stepper.facts()) {}

  Moves(const Moves&) = delete;
  Moves& operator=(const Moves&) = delete;

  // The move is good until the next is asked for. False if the inquiry gave up.
  bool from(const Point& start, Memo::Transition& move) { return memo_.find(start, move) || work_out(start, move); }

  [[nodiscard]] const Memo& memo() const { return memo_; }

 private:
  // One way through the move.
  struct Path {
    double chance = 1;
    uint32_t draws = 0;
    bool has_number = false;  // One of its draws did more than choose between two branches.
  };

  bool work_out(const Point& start, Memo::Transition& move);
  bool run_to_draw(bool& draws);
  bool follow_draws();
  bool follow(const Path& path);
  [[nodiscard]] bool ends_here(const Point& point, const Path& path) const;
  [[nodiscard]] Point here() const { return (*here_)[0]; }
  void advance(const Memo::Transition& step);
  void arrive(double chance);

  Stepper& stepper_;
  Inquiry& inquiry_;
  Memo memo_;
  std::vector<bool> leads_to_draw_;  // For each shape at a statement: whether that has been seen to.

  // Of the move in hand.
  Point start_;
  SlotSet touched_;
  std::array<Points, 2> lists_;  // Of one point each, which take turns.
  Points* here_ = lists_.data();
  Points* next_ = here_ + 1;
  uint64_t followed_ = 0;
  Points waiting_;  // At draws.
  std::vector<Path> waiting_paths_;
  DigestIndex waiting_index_;
  Points results_;
  std::vector<CompensatedSum> chances_;
  DigestIndex result_index_;
};

}  // namespace sw::markov
