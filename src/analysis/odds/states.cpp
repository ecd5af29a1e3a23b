#include "analysis/odds/states.h"

#include "analysis/odds/chain.h"

namespace sw {

void States::find_targets(const Point& from, const Memo& memo, const Memo::Transition& move, std::span<Id> targets) {
  constexpr uint32_t fewest_for_table = 4;
  const Key rest = memo.key_of_rest(from, move);
  const auto key_of = [&](uint32_t i) { return (rest + memo.key_of_change(move.first + i)).digest(); };
  const auto look_up = [&](uint32_t i) {
    if (memo.shape(move.first + i) & Chain::ending_bit) return memo.shape(move.first + i);
    const Id state = index_.find_or_add(key_of(i), size());
    if (state == size()) memo.follow(from, move, move.first + i, points_);
    return state;
  };
  if (!move.is_kept() || move.count < fewest_for_table) {
    for (uint32_t i = 0; i < move.count; ++i) index_.prepare(key_of(i));
    for (uint32_t i = 0; i < move.count; ++i) targets[i] = look_up(i);
    return;
  }

  // Where few states share their rows, the table starts again before it outgrows the index.
  if (blocks_.size() * sizeof(Id) > std::max<size_t>(2 * index_.bytes(), 1 << 22)) {
    block_index_.clear();
    blocks_.clear();
  }
  const Id* const columns = columns_of(memo, move);
  for (uint32_t i = 0; i < move.count;) {
    const Id block = columns[i] / block_size;
    const Id first = block_at(rest, block);
    for (; i < move.count && columns[i] / block_size == block; ++i) {
      Id& known = blocks_[first + columns[i] % block_size];
      if (known == no_id) known = look_up(i);
      targets[i] = known;
    }
  }
}

const Id* States::columns_of(const Memo& memo, const Memo::Transition& move) {
  if (std::exchange(clearings_, memo.clearings()) != memo.clearings()) {
    column_index_.clear();
    columns_.clear();
    next_columns_.clear();
    column_count_ = 0;
    block_index_.clear();
    blocks_.clear();
  }
  if (columns_.size() < move.first + move.count) columns_.resize(move.first + move.count, no_id);
  Id* const columns = &columns_[move.first];
  if (columns[0] != no_id) return columns;
  if (next_columns_.size() <= move.pattern) next_columns_.resize(move.pattern + 1);
  Id& next = next_columns_[move.pattern];
  for (uint32_t i = 0; i < move.count; ++i) {
    const Id fresh = next % block_size == 0 ? column_count_ : next;
    columns[i] = column_index_.find_or_add(memo.key_of_change(move.first + i).digest(), fresh);
    if (columns[i] != fresh) continue;
    if (fresh == column_count_) column_count_ += block_size;
    next = fresh + 1;
  }
  return columns;
}

// Where a row's part for one block of columns begins.
Id States::block_at(const Key& rest, Id block) {
  const Id first =
      block_index_.find_or_add((rest + Key::of(Key::Block, block)).digest(), static_cast<Id>(blocks_.size()));
  if (first == blocks_.size()) blocks_.resize(blocks_.size() + block_size, no_id);
  return first;
}

}  // namespace sw
