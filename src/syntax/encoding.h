// Text files, as people really save them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sw::syntax {

// What a file without a byte-order mark is. Nothing is guessed.
enum class Encoding : uint8_t { Utf8, Windows1252 };

struct DecodedText {
  std::string text;                   // UTF-8, with `\n` line ends and ordinary spaces.
  std::optional<uint32_t> first_bad;  // Where the first byte that is no text stands in it, as U+FFFD.
};

DecodedText decode_text(std::string_view bytes, Encoding unmarked = Encoding::Utf8);

}  // namespace sw::syntax
