// Numbers the states of a chain, and gives each the edges of its move.
#pragma once

#include "analysis/odds/chain.h"
#include "analysis/odds/memo.h"

namespace sw::markov {

class States {
 public:
  explicit States(Chain& chain) : chain_(chain) {}

  void add_first(const Point& point, const Key& key);

  // Lets a state stand for the only one that it leads to. False if that one is known already.
  bool merge(Id state, Id shape, const Key& key);

  // Adds the states that are new. `from` is the state, or the one that it stands for.
  void open(Id state, const Point& from, const Memo& memo, const Memo::Transition& move);

  Point operator[](Id state) const { return points_[state]; }
  [[nodiscard]] size_t bytes() const { return points_.bytes(); }

 private:
  static constexpr Id block_size = 32;

  // How often states of a shape have been met again, in a sample.
  struct Meetings {
    uint32_t looks = 0;
    uint32_t repeats = 0;
  };

  // The outcomes of a move whose columns lie in one block.
  struct Segment {
    Id block;
    uint32_t lanes;  // A bit for each.
    uint32_t first_way;
    uint32_t first_outcome;  // In `outcomes_`.
    uint32_t count;
    bool is_last;
  };

  // One row's part of a block of columns.
  struct Block {
    uint32_t targets;
    uint32_t lanes;  // Those that have their target.
  };

  Id find_or_add(const Point& from, const Memo& memo, const Memo::Transition& move, const Key& rest, uint32_t outcome);
  void open_alone(Id state, const Point& from, const Memo& memo, const Memo::Transition& move);
  const Segment* segments_of(const Memo& memo, const Memo::Transition& move);
  Id column_of(const Key& change, Id pattern);

  Chain& chain_;
  DigestIndex index_;
  Points points_;
  std::vector<Meetings> meetings_;  // For each shape.
  std::vector<Chain::Way> ways_;

  // The shared targets form a table. Its rows are what a move leaves alone, and its columns what it changes the rest
  // to.
  DigestIndex column_index_;
  std::vector<Id> next_columns_;  // For each pattern, so that the columns of a move share few blocks.
  Id column_count_ = 0;
  DigestIndex block_index_;
  std::vector<Block> blocks_;

  // These go by the memo's numbers.
  uint32_t clearings_ = 0;
  std::vector<Id> first_segments_;  // At each move's first outcome.
  std::vector<Segment> segments_;
  std::vector<uint32_t> outcomes_;
};

}  // namespace sw::markov
