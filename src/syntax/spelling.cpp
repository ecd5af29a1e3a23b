#include "syntax/spelling.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/lexer.h"

namespace sw::syntax {
namespace {

// For U+00C0 to U+017F. A digit stands for one of the pairs.
constexpr std::string_view plain_letters =
    "aaaaaa1ceeeeiiiidnooooo ouuuuy43aaaaaa1ceeeeiiiidnooooo ouuuuy4yaaaaaaccccccccddddeeeeeeeeeegggg"
    "gggghhhhiiiiiiiiii55jjkkkllllllllllnnnnnnnnnoooooo22rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
constexpr std::string_view letter_pairs[] = {"ae", "oe", "ss", "th", "ij"};

bool is_lower_or_digit(char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); }

// In lower case, without accents or apostrophes. Letters of other scripts stay as they are.
std::string in_plain_letters(std::string_view words) {
  const std::string text = lower_case(words);
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto lead = static_cast<unsigned char>(text[i]);
    const bool two_bytes = lead >= 0xC2 && lead < 0xE0 && i + 1 < text.size();
    const unsigned code = two_bytes ? (lead & 0x1FU) << 6 | (static_cast<unsigned char>(text[i + 1]) & 0x3FU) : 0;
    if (text.compare(i, 3, "\xE2\x80\x99") == 0 || text.compare(i, 3, "\xE2\x80\x98") == 0) {
      i += 2;
    } else if (code >= 0xC0 && code < 0x180) {
      const char plain = plain_letters[code - 0xC0];
      out += plain >= '1' && plain <= '5' ? letter_pairs[plain - '1'] : std::string_view(&plain, 1);
      ++i;
    } else if (code == 0xB4 || code == 0x2BC || (code >= 0x300 && code < 0x370)) {
      ++i;
    } else if (text[i] != '\'') {
      out += text[i];
    }
  }
  return out;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return out;
}

std::string name_from(std::string_view words) {
  if (is_name(words)) return std::string(words);
  std::string name;
  for (const char c : in_plain_letters(words)) {
    if (is_lower_or_digit(c)) name += c;
    if (!is_lower_or_digit(c) && !name.empty() && !name.ends_with('_')) name += '_';
  }
  if (name.ends_with('_')) name.pop_back();
  if (name.find_first_not_of("0123456789_") == std::string::npos) return {};
  if (name[0] <= '9') name.insert(0, 1, '_');
  return is_reserved(name) ? name + '_' : name;
}

std::string any_spelling(std::string_view words) {
  std::string letters = in_plain_letters(words);
  std::erase_if(letters, [](char c) { return !is_lower_or_digit(c) && static_cast<unsigned char>(c) < 0x80; });
  return letters;
}

std::string token_spelling(std::string_view text) {
  const Source source({}, std::string(text));
  Diagnostics ignored;
  size_t total = 0;
  std::string out;
  for (const Token& token : tokenize({&source, 0, static_cast<uint32_t>(text.size())}, total, ignored)) {
    if (token.kind == Token::End || token.is(";")) continue;
    if (token.kind == Token::Number) {
      out += format_number(token.number, 17);
    } else {
      out += token.kind == Token::Text ? join("\"", text_of(token), "\"") : std::string(token.text);
    }
    out += ' ';
  }
  return out;
}

}  // namespace sw::syntax
