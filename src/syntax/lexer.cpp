#include "syntax/lexer.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace sw::syntax {
namespace {

constexpr std::string_view left_quote = "\xE2\x80\x9C";
constexpr std::string_view right_quote = "\xE2\x80\x9D";
constexpr std::string_view en_dash = "\xE2\x80\x93";

struct Spelling {
  std::string_view written;
  std::string_view meaning;
};

// Signs that come with a formula pasted from a wiki.
constexpr Spelling pasted_signs[] = {
    {"\xC3\x97=", "*="},   {"\xC3\xB7=", "/="},    {"\xE2\x88\x92=", "-="}, {"\xE2\x80\x93=", "-="},
    {"\xC3\x97", "*"},     {"\xC2\xB7", "*"},      {"\xE2\x8B\x85", "*"},   {"\xE2\x88\x97", "*"},
    {"\xC3\xB7", "/"},     {"\xE2\x88\x95", "/"},  {"\xE2\x81\x84", "/"},   {"\xE2\x88\x92", "-"},
    {"\xE2\x80\x93", "-"}, {"\xE2\x89\xA4", "<="}, {"\xE2\x89\xA5", ">="},  {"\xE2\x89\xA0", "!="}};

// Habits from other languages and from print, each with what to type instead.
constexpr Spelling foreign_signs[] = {
    {"&&", "write `and`"},
    {"||", "write `or`"},
    {"**", "write `^` for a power"},
    {"//", "a comment starts with `#`; for whole division write `floor(a / b)`"},
    {"/*", "a comment starts with `#`"},
    {"<>", "write `!=`"},
    {"!", "write `not`"},
    {"?", "write `if C then A else B`"},
    {"%", "a percent sign touches its digits, as in `20%`; for a remainder write `mod(a, b)`"},
    {"'", "a label goes in double quotes"},
    {"\xE2\x80\x98", "a label goes in double quotes"},
    {"\xE2\x80\x99", "a label goes in double quotes"},
    {"\xE2\x80\x94", "write `-` for a minus"},
    {"\xC2\xB2", "write `^ 2`"},
    {"\xC2\xB3", "write `^ 3`"},
    {"\xC2\xBD", "write `1 / 2`"},
    {"\xE2\x88\x9A", "write `sqrt(x)`"},
    {"\xE2\x8C\x8A", "write `floor(x)`"},
    {"\xE2\x8C\x88", "write `ceil(x)`"},
    {"\xE2\x80\xA6", "write `..` for a range"}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class Lexer {
 public:
  Lexer(Place text, Diagnostics& diagnostics)
      : source_(text.source),
        text_(text.source->text().substr(0, text.end)),
        at_(text.begin),
        diagnostics_(diagnostics) {}

  Token next() {
    token_ = {};
    skip_space();
    begin_ = at_;
    token_.kind = scan();
    token_.place = place();
    if (token_.text.empty()) token_.text = token_.place.text();
    return token_;
  }

 private:
  [[nodiscard]] char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  [[nodiscard]] Place place() const { return {source_, begin_, at_}; }

  bool take(std::string_view wanted) {
    if (!text_.substr(at_).starts_with(wanted)) return false;
    at_ += static_cast<uint32_t>(wanted.size());
    return true;
  }

  Token::Kind bad(std::string message, std::string_view hint = {}) {
    diagnostics_.error(place(), std::move(message), std::string(hint));
    return Token::Bad;
  }

  void skip_space() {
    for (; at_ < text_.size(); ++at_) {
      if (peek() == '#') {
        if (peek(1) == '#' && peek(2) != '#' && token_.doc == 0) token_.doc = at_ + 1;
        at_ = static_cast<uint32_t>(std::min(text_.find('\n', at_), text_.size())) - 1;
      } else if (peek() == '\n') {
        token_.starts_line = true;
      } else if (peek() != ' ' && peek() != '\t' && peek() != '\f') {
        return;
      }
    }
  }

  Token::Kind scan() {
    if (at_ >= text_.size()) return Token::End;
    if (is_digit(peek())) return scan_number();
    if (is_letter(peek())) {
      while (is_letter(peek()) || is_digit(peek())) ++at_;
      if (at_ - begin_ <= limits::name_bytes) return Token::Word;
      return bad(join("this name is past the limit of ", limits::name_bytes, " characters"));
    }
    if (std::string_view("()[]{},:;").find(peek()) != std::string_view::npos) {
      ++at_;
      return Token::Sign;
    }
    if (take("\"")) return scan_text(false);
    if (take(left_quote) || take(right_quote)) return scan_text(true);
    for (const std::string_view sign : {"+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", ".."}) {
      if (peek() == sign[0] && take(sign)) return Token::Sign;
    }
    if (peek() == '.' && is_digit(peek(1))) {
      ++at_;
      skip_digits();
      return bad("a number cannot start with its point", join("write `0", place().text(), "`"));
    }
    for (const Spelling& sign : foreign_signs) {
      if (peek() == sign.written[0] && take(sign.written)) {
        return bad(join(quote(sign.written), " means nothing in a rules file"), sign.meaning);
      }
    }
    if (std::string_view("+-*/^=<>.@").find(peek()) != std::string_view::npos) {
      ++at_;
      return Token::Sign;
    }
    if (at_ > 0 && is_digit(text_[at_ - 1]) && is_digit(peek(en_dash.size())) && take(en_dash)) {
      return bad("this dash could be a minus, or could mark a range",
                 "write `-` to subtract, `uniform(1, 6)` to draw, or `1..6` for a range");
    }
    for (const Spelling& sign : pasted_signs) {
      if (!take(sign.written)) continue;
      token_.text = sign.meaning;
      return Token::Sign;
    }
    return scan_stranger();
  }

  Token::Kind scan_stranger() {
    const bool control = static_cast<unsigned char>(peek()) < ' ' || peek() == 0x7F;
    ++at_;
    while ((peek() & 0xC0) == 0x80) ++at_;
    if (control) return bad("this control character means nothing in a rules file");
    return bad(join(quote(place().text()), " means nothing in a rules file"),
               "names use a to z, digits and `_`; a \"Label\" may hold any character");
  }

  void skip_digits() {
    while (is_digit(peek()) || (peek() == '_' && is_digit(peek(1)))) ++at_;
  }

  Token::Kind scan_number() {
    skip_digits();
    if (peek() == 'd' && is_digit(peek(1))) {
      ++at_;
      skip_digits();
      return Token::Dice;
    }
    if (peek() == '.' && is_digit(peek(1))) {
      ++at_;
      skip_digits();
    }
    const size_t sign = peek(1) == '+' || peek(1) == '-';
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
      at_ += static_cast<uint32_t>(1 + sign);
      skip_digits();
    }
    const std::string_view digits = place().text();
    token_.percent = take("%");
    const std::optional<double> value = parse_decimal(digits, token_.percent ? -2 : 0);
    if (!value) return bad("this number is too large", "the largest is about 1.8e308");
    token_.number = *value;
    return Token::Number;
  }

  Token::Kind scan_text(bool curly) {
    const uint32_t first = at_;
    for (; at_ < text_.size() && peek() != '\n'; ++at_) {
      const uint32_t last = at_;
      if (take("\"") || (curly && (take(right_quote) || take(left_quote)))) {
        token_.text = text_.substr(first - 1, last - first + 1);
        if (last - first <= limits::text_bytes) return Token::Text;
        return bad(join("this text is past the limit of ", limits::text_bytes, " bytes"));
      }
      at_ += peek() == '\\' && at_ + 1 < text_.size() && peek(1) != '\n';
    }
    return bad("this text has no closing quote", "it must end with `\"` on the same line");
  }

  const Source* source_;
  std::string_view text_;
  uint32_t at_;
  uint32_t begin_ = 0;
  Token token_;
  Diagnostics& diagnostics_;
};

}  // namespace

std::vector<Token> tokenize(Place text, size_t& total, Diagnostics& diagnostics) {
  Lexer lexer(text, diagnostics);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
    total += tokens.back().kind != Token::End;
    if (total > limits::pack_tokens) {
      diagnostics.error(tokens.back().place,
                        join("the pack is past the limit of ", limits::pack_tokens, " words and signs"));
    }
    if (total > limits::pack_tokens || diagnostics.full()) return {Token{.place = {text.source, text.end, text.end}}};
  } while (tokens.back().kind != Token::End);
  return tokens;
}

bool is_reserved(std::string_view word) {
  static constexpr std::string_view words[] = {"if",    "then", "else", "when",  "and",    "or",   "not",
                                               "in",    "is",   "with", "match", "pick",   "let",  "true",
                                               "false", "none", "self", "this",  "source", "world"};
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

bool is_name(std::string_view text) {
  return !text.empty() && text.size() <= limits::name_bytes && is_letter(text[0]) && !is_reserved(text) &&
         std::all_of(text.begin(), text.end(), [](char c) { return is_letter(c) || is_digit(c); });
}

std::string text_of(const Token& token) {
  std::string out;
  // The first byte belongs to the opening quote.
  for (size_t i = 1; i < token.text.size(); ++i) {
    const char next = i + 1 < token.text.size() ? token.text[i + 1] : '\0';
    const bool escape = token.text[i] == '\\' && (next == '"' || next == '\\' || next == 'n');
    i += escape;
    out += escape && next == 'n' ? '\n' : token.text[i];
  }
  return out;
}

std::string doc_of(const Token& token) {
  std::string doc;
  if (token.doc == 0) return doc;
  std::string_view rest = Place{token.place.source, token.doc - 1, token.place.begin}.text();
  while (!rest.empty()) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with("##") || line.starts_with("###")) continue;
    line.remove_prefix(std::min(line.find_first_not_of(" \t", 2), line.size()));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (!doc.empty() && (line.empty() || !doc.ends_with('\n'))) doc += line.empty() ? "\n" : " ";
    doc += line;
  }
  return doc;
}

}  // namespace sw::syntax
