// Text files, as people really save them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sw::syntax {

// What a file without a byte-order mark is. Nothing is guessed.
enum class Encoding : uint8_t { Utf8, Windows1252 };

// In a translation, no-break, wide and zero-width spaces are meant.
enum class Spaces : uint8_t { Evened, Kept };

struct DecodedText {
  std::string text;                   // UTF-8, with `\n` line ends.
  std::optional<uint32_t> first_bad;  // Where the first byte that is no text stands in it, as U+FFFD.
};

DecodedText decode_text(std::string_view bytes, Encoding unmarked = Encoding::Utf8, Spaces spaces = Spaces::Evened);

}  // namespace sw::syntax
