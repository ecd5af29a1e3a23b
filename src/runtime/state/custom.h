// Modifiers that the host makes up. A group of them is an instance whose cells hold them, labels and all, so that the
// journal and snapshots need to know nothing about them.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "rules/model/rules.h"

namespace sw {

// A modifier that no rules file mentions, such as one on generated loot.
struct CustomModifier {
  Id member = no_id;
  Change change = Change::Add;
  Id layer = no_id;  // no_id: the operator's standard layer.
  int priority = 0;
  Value amount = 0;
  std::string_view label;
  std::span<const uint64_t>
      context;  // Pairs of a parameter's position and the bits of what it must be, or as a set hold.

  // Whether it counts where its member is read with these arguments.
  [[nodiscard]] bool counts_in(const Rules& rules, const Value* arguments) const;
};

// The first cell holds the number of cells, and the modifiers follow it.
namespace custom {

inline constexpr uint32_t first = 1;

// Why an entity of this kind cannot have such a modifier, or an empty string. Its member and layer must exist.
std::string problem(const Rules& rules, Id kind, const CustomModifier& modifier);

inline uint32_t size_of(const CustomModifier& modifier) {
  return 3 + static_cast<uint32_t>(modifier.context.size() + (modifier.label.size() + 7) / 8);
}

inline void write(const CustomModifier& modifier, uint64_t* cells) {
  cells[size_of(modifier) - 1] = 0;
  cells[0] = modifier.member | uint64_t{modifier.layer} << 32 | uint64_t{static_cast<uint8_t>(modifier.change)} << 48 |
             uint64_t{modifier.context.size() / 2} << 56;
  cells[1] = static_cast<uint32_t>(modifier.priority) | uint64_t{modifier.label.size()} << 32;
  cells[2] = bits_of(modifier.amount);
  cells = std::copy(modifier.context.begin(), modifier.context.end(), cells + 3);
  if (!modifier.label.empty()) std::memcpy(cells, modifier.label.data(), modifier.label.size());
}

inline CustomModifier read(const uint64_t* cells) {
  const std::span<const uint64_t> context(cells + 3, static_cast<size_t>(2 * (cells[0] >> 56)));
  return {static_cast<Id>(cells[0]),
          static_cast<Change>((cells[0] >> 48) & 0xFF),
          static_cast<Id>((cells[0] >> 32) & 0xFFFF),
          static_cast<int32_t>(cells[1]),
          value_of(cells[2]),
          {reinterpret_cast<const char*>(cells + 3 + context.size()), static_cast<size_t>(cells[1] >> 32)},
          context};
}

// Calls `visit` with each modifier of a group, and its offset.
template <typename Visit>
void each(const uint64_t* cells, const Visit& visit) {
  for (uint32_t at = first; at < cells[0]; at += size_of(read(cells + at))) visit(read(cells + at), at);
}

}  // namespace custom
}  // namespace sw
