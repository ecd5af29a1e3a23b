// Text to tokens.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.h"

namespace sw::syntax {

struct Token {
  // Bad is a token whose error has been reported.
  enum Kind : uint8_t { Word, Number, Dice, Text, Sign, Bad, End };

  Kind kind = End;
  bool starts_line = false;
  bool percent = false;
  std::string_view text;  // A sign pasted from a wiki has its typed spelling here.
  double number = 0;
  Place place;
  uint32_t doc = 0;  // Where the `##` lines before it begin, plus one.

  [[nodiscard]] bool is(std::string_view wanted) const { return (kind == Word || kind == Sign) && text == wanted; }
};

// Ends with an End token. `total` counts the tokens of a whole pack against its limit.
std::vector<Token> tokenize(Place text, size_t& total, Diagnostics& diagnostics);

bool is_reserved(std::string_view word);
bool is_name(std::string_view text);

// What a Text token says, without its quotes and escapes.
std::string text_of(const Token& token);

// What the `##` lines before a token say.
std::string doc_of(const Token& token);

}  // namespace sw::syntax
