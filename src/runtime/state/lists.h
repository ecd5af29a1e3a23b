// The hot half of lists.cpp: adding to and taking from a short list.
#pragma once

#include "runtime/state/state.h"

namespace sw {

// With up to this much room, walking a list beats searching it and calling memmove. Only longer lists have gaps.
inline constexpr uint32_t short_list = 24;

inline bool is_long(const Entity& of) { return of.entry_room > short_list; }

inline void set_bit(uint64_t& word, Id row, bool value) {
  word = (word & ~(uint64_t{1} << (row % 64))) | uint64_t{value} << (row % 64);
}

[[gnu::always_inline]] inline bool State::precedes(const Entry& a, const Entry& b) const {
  if (a.key != b.key) return a.key < b.key;
  const bool goes_by_age = a.key < keys::event(0) || (a.key >= keys::modifier(0, 0) &&
                                                      keys::layer_of(a.key) <= static_cast<Id>(LayerBase::Factor));
  if (!goes_by_age) return precedes_by_priority(a, b);
  return a.instance == b.instance ? a.item < b.item : instance(a.instance).age < instance(b.instance).age;
}

[[gnu::always_inline]] inline void State::add_entries(Entity& on, std::span<const EffectLayout::Entry> added,
                                                      Id index) {
  Entry* const first = storage.entries.items.begin() + on.entries;
  Entry* last = first + on.entry_count;
  const bool in_short_list = !is_long(on);
  if (in_short_list) on.entry_count += static_cast<uint32_t>(added.size());
  for (const auto& [key, item, row] : added) {
    if (row != no_id) set_bit(modified_word(on, row / 64), row, true);
    if (!in_short_list) [[unlikely]] {
      add_to_long_list(on, key, index, item);
      continue;
    }
    Entry* at = last++;
    for (; at != first && at[-1].key > key; --at) *at = at[-1];
    for (; at != first && at[-1].key == key && precedes({key, index, item}, at[-1]); --at) *at = at[-1];
    *at = {key, index, item};
  }
}

[[gnu::always_inline]] inline void State::remove_entries(Entity& on, std::span<const EffectLayout::Entry> removed,
                                                         Id index) {
  Entry* const first = storage.entries.items.begin() + on.entries;
  for (const auto& [key, item, row] : removed) {
    if (is_long(on)) [[unlikely]] {
      remove_from_long_list(on, key, index, item);
      const Id member = keys::member_of(key);
      if (row != no_id && !has_entries(on, keys::modifier(member, 0), keys::modifier(member + 1, 0) - 2))
        set_bit(modified_word(on, row / 64), row, false);
      continue;
    }
    Entry* const last = first + --on.entry_count;
    Entry* at = last;
    while (at->instance != index || at->key != key || at->item != item) --at;
    std::copy(at + 1, last + 1, at);
    if (row == no_id) continue;
    const bool still_modified = (at != first && keys::same_member(at[-1].key, key)) ||
                                (at != first + on.entry_count && keys::same_member(at->key, key));
    if (!still_modified) set_bit(modified_word(on, row / 64), row, false);
  }
}

}  // namespace sw
