// The words of a packet, and its check. For packet_writer.cpp and packet_reader.cpp, which must agree.
#pragma once

#include <bit>
#include <cstring>
#include <string_view>

#include "base/random.h"

namespace sw::packet {

// Raise these when the format changes, or the order of rows or cells.
inline constexpr char update_tag = '\xB1';
inline constexpr char reply_tag = '\xB2';

// The low two bits of a word's whole number.
enum Word : uint8_t { Integer, WholeNumber, Raw, Never };

constexpr uint64_t fold_sign(int64_t value) {
  return static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63);
}
constexpr int64_t unfold_sign(uint64_t folded) { return static_cast<int64_t>(folded >> 1 ^ (0 - (folded & 1))); }

static_assert(std::endian::native == std::endian::little, "raw words and labels are copied as they lie in memory");

// Catches damage, not forgery. Each client's packet needs one, so it takes two words at a time.
inline uint32_t check_of(std::string_view bytes) {
  uint64_t sums[2] = {bytes.size(), 0x9E3779B97F4A7C15};
  const auto add = [&](const char* block, size_t size) {
    uint64_t words[2] = {};
    if (size > 0) std::memcpy(words, block, size);
    for (const int i : {0, 1}) sums[i] = std::rotl((sums[i] ^ words[i]) * 0xD6E8FEB86659FD93, 29);
  };
  for (; bytes.size() >= sizeof sums; bytes.remove_prefix(sizeof sums)) add(bytes.data(), sizeof sums);
  add(bytes.data(), bytes.size());
  return static_cast<uint32_t>(scramble(sums[0] ^ scramble(sums[1])));
}

}  // namespace sw::packet
