// Hashing that is the same on every platform.
#pragma once

#include <bit>
#include <string_view>

#include "base/random.h"

namespace sw {

// Two independent 64-bit hashes of a stream of words.
struct Digest {
  uint64_t low = 0x243F6A8885A308D3;
  uint64_t high = 0x13198A2E03707344;

  void add(uint64_t word) {
    low = std::rotl((low ^ word) * 0x9E3779B97F4A7C15, 31) + (word >> 32);
    high = std::rotl((high + std::rotl(word, 17)) * 0xD6E8FEB86659FD93, 27) ^ low;
  }
  void add_text(std::string_view text) {
    add(text.size());
    for (size_t at = 0; at < text.size(); at += 8) {
      uint64_t word = 0;
      for (const char letter : text.substr(at, 8)) word = word << 8 | static_cast<unsigned char>(letter);
      add(word);
    }
  }
  [[nodiscard]] uint64_t finish() const { return scramble(low ^ scramble(high)); }
  friend bool operator==(const Digest&, const Digest&) = default;
};

}  // namespace sw
