#include "analysis/odds/states.h"

#include <algorithm>

namespace sw::markov {

void States::add_first(const Point& point, const Key& key) {
  index_.find_or_add(key.digest(), 0);
  points_.add(point);
  chain_.add_state();
}

// Looking it up pays only where paths meet, which in most places they never do. Equal states have equal keys, so those
// whose key ends in zeros are a fair sample.
bool States::merge(Id state, Id shape, const Key& key) {
  constexpr uint32_t window = 64;
  if (shape >= meetings_.size()) meetings_.resize(shape + 1);
  auto& [looks, repeats] = meetings_[shape];
  const bool is_sampled = key.low % 16 == 0;
  if (!is_sampled && looks >= window && 16 * repeats < looks) return true;
  const bool is_new = index_.find(key.digest()) == no_id;
  if (is_new) index_.find_or_add(key.digest(), state);
  looks += is_sampled;
  repeats += is_sampled && !is_new;
  if (looks == 2 * window) {
    looks /= 2;
    repeats /= 2;
  }
  return is_new;
}

Id States::find_or_add(const Point& from, const Memo& memo, const Memo::Transition& move, const Key& rest,
                       uint32_t outcome) {
  if (memo.shape(outcome) & Chain::ending_bit) return memo.shape(outcome);
  const Id state = index_.find_or_add((rest + memo.key_of_change(outcome)).digest(), points_.size());
  if (state == points_.size()) {
    memo.follow(from, move, outcome, points_);
    chain_.add_state();
  }
  return state;
}

void States::open(Id state, const Point& from, const Memo& memo, const Memo::Transition& move) {
  // Where few states share their rows, the table is mostly gaps.
  const bool table_pays = chain_.targets() < chain_.transitions() + (1 << 20);
  if (!move.is_kept() || move.count < 4 || !table_pays) return open_alone(state, from, memo, move);

  const Key rest = memo.key_of_rest(from, move);
  for (const Segment* segment = segments_of(memo, move);; ++segment) {
    const Key key = rest + Key::of(Key::Block, segment->block);
    const Id number = block_index_.find_or_add(key.digest(), static_cast<Id>(blocks_.size()));
    if (number == blocks_.size()) blocks_.push_back({chain_.add_block(block_size), 0});
    Block& block = blocks_[number];
    const uint32_t missing = segment->lanes & ~block.lanes;
    block.lanes |= missing;
    // The ways are in the order of their lanes.
    const auto for_each_missing = [&](auto visit) {
      for (uint32_t left = missing; left != 0; left &= left - 1) {
        const auto lane = static_cast<uint32_t>(std::countr_zero(left));
        const auto before = static_cast<uint32_t>(std::popcount(segment->lanes & ((1U << lane) - 1)));
        visit(lane, outcomes_[segment->first_outcome + before]);
      }
    };
    for_each_missing(
        [&](uint32_t, uint32_t outcome) { index_.prepare((rest + memo.key_of_change(outcome)).digest()); });
    for_each_missing([&](uint32_t lane, uint32_t outcome) {
      chain_.target(block.targets, lane) = find_or_add(from, memo, move, rest, outcome);
    });
    chain_.add_run(state, {block.targets, segment->first_way, segment->first_way + segment->count});
    if (segment->is_last) return;
  }
}

void States::open_alone(Id state, const Point& from, const Memo& memo, const Memo::Transition& move) {
  const Key rest = memo.key_of_rest(from, move);
  ways_.resize(move.count);
  for (uint32_t i = 0; i < move.count; ++i) {
    index_.prepare((rest + memo.key_of_change(move.first + i)).digest());
    ways_[i] = {memo.chances(move)[i], i};
  }
  const uint32_t first_way = chain_.add_ways(ways_);
  const uint32_t block = chain_.add_block(move.count);
  for (uint32_t i = 0; i < move.count; ++i)
    chain_.target(block, i) = find_or_add(from, memo, move, rest, move.first + i);
  chain_.add_run(state, {block, first_way, first_way + move.count});
}

const States::Segment* States::segments_of(const Memo& memo, const Memo::Transition& move) {
  if (std::exchange(clearings_, memo.clearings()) != memo.clearings()) {
    first_segments_.clear();
    segments_.clear();
    outcomes_.clear();
  }
  if (first_segments_.size() <= move.first) first_segments_.resize(move.first + 1, no_id);
  Id& first = first_segments_[move.first];
  if (first != no_id) return &segments_[first];
  first = static_cast<Id>(segments_.size());

  std::vector<std::pair<Id, uint32_t>> columns(move.count);
  for (uint32_t i = 0; i < move.count; ++i)
    columns[i] = {column_of(memo.key_of_change(move.first + i), move.pattern), i};
  std::ranges::sort(columns);
  for (size_t at = 0; at < columns.size();) {
    Segment segment{.block = columns[at].first / block_size, .first_outcome = static_cast<uint32_t>(outcomes_.size())};
    ways_.clear();
    for (; at < columns.size() && columns[at].first / block_size == segment.block; ++at) {
      const auto [column, i] = columns[at];
      ways_.push_back({memo.chances(move)[i], column % block_size});
      outcomes_.push_back(move.first + i);
      segment.lanes |= 1U << (column % block_size);
      ++segment.count;
    }
    segment.first_way = chain_.add_ways(ways_);
    segment.is_last = at == columns.size();
    segments_.push_back(segment);
  }
  return &segments_[first];
}

Id States::column_of(const Key& change, Id pattern) {
  if (next_columns_.size() <= pattern) next_columns_.resize(pattern + 1);
  Id& next = next_columns_[pattern];
  const Id fresh = next % block_size == 0 ? column_count_ : next;
  const Id column = column_index_.find_or_add(change.digest(), fresh);
  if (column != fresh) return column;
  if (fresh == column_count_) column_count_ += block_size;
  next = fresh + 1;
  return column;
}

}  // namespace sw::markov
