// Text to tokens.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.h"

namespace sw::syntax {

struct Token {
  // Bad is a token whose error has been reported.
  enum Kind : uint8_t { Word, Number, Dice, Text, Sign, Bad, End };

  // What the parser made of it, where a formatter could not tell.
  enum Role : uint8_t {
    Plain,
    Prefix,        // The sign of a number, or an operator with one operand.
    Arguments,     // The bracket before arguments or parameters.
    FormulaBrace,  // Of `match`, `pick` or a formula with `let` lines.
    OpenRange,     // A `..` with no top.
    StepColon,     // In a list of steps.
    Lost,          // Its item could not be read.
    Selection,     // Part of `@2024-05-05+hard`.
  };

  Kind kind = End;
  Role role = Plain;
  bool starts_item = false;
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
