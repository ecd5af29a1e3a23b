// Numbers the states of a chain, and finds those that a move leads to.
#pragma once

#include "analysis/odds/memo.h"

namespace sw {

class States {
 public:
  void add_first(const Point& point, const Key& key) {
    index_.find_or_add(key.digest(), 0);
    points_.add(point);
  }

  // Lets a state stand for another too, unless that one has a number already.
  bool add_alias(const Key& key, Id state) {
    return index_.find(key.digest()) == no_id && index_.find_or_add(key.digest(), state) == state;
  }

  // Gives each outcome's ending or state, which is added if it is new.
  void find_targets(const Point& from, const Memo& memo, const Memo::Transition& move, std::span<Id> targets);

  Point operator[](Id state) const { return points_[state]; }
  [[nodiscard]] Id size() const { return points_.size(); }
  [[nodiscard]] size_t bytes() const { return points_.bytes(); }

 private:
  static constexpr Id block_size = 32;

  const Id* columns_of(const Memo& memo, const Memo::Transition& move);
  Id block_at(const Key& rest, Id block);

  DigestIndex index_;
  Points points_;

  // Neighbouring states lead to mostly the same places, which the index scatters over all of memory. So targets are
  // also kept in a table, whose rows are what a move leaves alone, and whose columns are what it changes that to.
  uint32_t clearings_ = 0;
  DigestIndex column_index_;
  std::vector<Id> columns_;       // For each outcome of the memo, once it is needed.
  std::vector<Id> next_columns_;  // For each pattern, so that the columns of a move share few blocks.
  Id column_count_ = 0;
  DigestIndex block_index_;
  std::vector<Id> blocks_;
};

}  // namespace sw
