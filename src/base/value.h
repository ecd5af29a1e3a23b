// Every value is a double. Bools are 0 or 1, an enum is its member's position, and a set has a bit for each member.
// The rules can never make a NaN, so NaNs are free to carry references. That lets hashes, saves and odds tell a
// reference from a number without knowing its type.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "base/exact.h"

namespace sw {

using Value = double;

// A position in one of the tables of Rules, or of a world.
using Id = uint32_t;
inline constexpr Id no_id = 0xFFFFFFFF;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr uint64_t bits_of(Value value) { return std::bit_cast<uint64_t>(value); }
constexpr Value value_of(uint64_t bits) { return std::bit_cast<Value>(bits); }

// A handle is a reference as the host sees it: a bit that marks instances, a serial number and an index. 0 is none.
using Handle = uint64_t;
inline constexpr int index_bits = 23;
inline constexpr int serial_bits = 28;
inline constexpr uint32_t index_mask = (1U << index_bits) - 1;
inline constexpr uint32_t serial_mask = (1U << serial_bits) - 1;
inline constexpr uint64_t quiet_nan = 0x7FF8'0000'0000'0000;
inline constexpr uint64_t payload_mask = (uint64_t{1} << (index_bits + serial_bits)) - 1;

inline constexpr Value none = 0;
// The `none` of an enum's member, or of an effect as a value.
inline constexpr Value no_choice = -1;

// Marks a parameter that is not filled in yet, and the amount of a modifier that is not in force.
inline constexpr Value nothing = value_of(quiet_nan);
constexpr bool is_nothing(Value value) { return bits_of(value) == quiet_nan; }

constexpr Value make_reference(bool instance, uint32_t serial, uint32_t index) {
  return value_of(quiet_nan | uint64_t{instance} << 63 | uint64_t{serial} << index_bits | index);
}
constexpr bool is_reference(Value value) { return (bits_of(value) << 1) > (quiet_nan << 1); }
constexpr bool is_instance(Value reference) { return bits_of(reference) >> 63; }
constexpr uint32_t index_of(Value reference) { return bits_of(reference) & index_mask; }
constexpr uint32_t serial_of(Value reference) { return (bits_of(reference) >> index_bits) & serial_mask; }

constexpr Handle entity_handle(uint32_t serial, uint32_t index) { return Handle{serial} << index_bits | index; }
constexpr Handle instance_handle(uint32_t serial, uint32_t index) {
  return Handle{1} << (index_bits + serial_bits) | entity_handle(serial, index);
}

constexpr Handle to_handle(Value reference) {
  if (!is_reference(reference)) return 0;
  return (bits_of(reference) & payload_mask) | (bits_of(reference) >> 63) << (index_bits + serial_bits);
}

// Anything that could not be a handle becomes a reference that never resolves, so that it reads as stale.
constexpr Value from_handle(Handle handle) {
  if (handle == 0) return none;
  const uint64_t instance = handle >> (index_bits + serial_bits);
  if (instance > 1 || (handle & payload_mask) == 0) return make_reference(false, 0, index_mask);
  return value_of(quiet_nan | instance << 63 | (handle & payload_mask));
}

// Stored and reported values never hold a negative zero, so that equal states have equal bits.
constexpr Value tidy(Value value) { return bits_of(value) << 1 == 0 ? 0 : value; }

}  // namespace sw
