// Going on after a mistake: where the next item starts, and what was lost with the broken one.
#include <algorithm>
#include <utility>

#include "syntax/parser.h"

namespace sw::syntax {
namespace {

size_t indent_of(const Token& token) {
  const Source& source = *token.place.source;
  const std::string_view line = source.text().substr(source.line_start(source.line_at(token.place.begin)));
  return line.find_first_not_of(" \t");
}

}  // namespace

// Only while some `{` has no `}` does the layout have a say in where a block ends.
bool Parser::has_left_block(size_t owner, size_t first) const {
  const Token& next = peek();
  if (unclosed_braces_ <= 0 || !next.starts_line) return false;
  const size_t outer = indent_of(tokens_[owner]);
  if (next.is("}")) return indent_of(next) < outer;
  const bool is_indented = first < at_ && (!tokens_[first].starts_line || indent_of(tokens_[first]) > outer);
  return indent_of(next) <= outer && (is_indented || (first == at_ && at_declaration()));
}

// Skips the rest of the item that began at token `first`, with any braces and brackets that it opened.
void Parser::recover(size_t first) {
  const size_t failed_at = std::max(at_, first + 1);
  int braces = 0;
  int brackets = 0;
  size_t body = 0;
  for (at_ = first; peek().kind != Token::End; ++at_) {
    const Token& token = peek();
    if (at_ >= failed_at && braces == 0) {
      const bool continues = token.is("when") || token.is("then") || token.is("else") || token.is("{") ||
                             (brackets > 0 && !at_declaration());
      if (token.is(";") || (token.is("}") && nesting_ > 0) || (token.starts_line && !continues)) break;
    }
    if (at_ >= failed_at && braces > 0 && has_left_block(first, body)) break;
    if (braces == 0) body = at_ + 1;
    braces = std::max(0, braces + token.is("{") - token.is("}"));
    brackets += (token.is("(") || token.is("[")) - (token.is(")") || token.is("]"));
  }
  // With a `}` too many, the lines below that are indented were its block.
  const size_t outer = nesting_ == 0 ? 0 : indent_of(tokens_[first]);
  if (unclosed_braces_ < 0 && peek().kind != Token::End && peek().starts_line) {
    size_t end = at_;
    while (tokens_[end].kind != Token::End && (!tokens_[end].starts_line || indent_of(tokens_[end]) > outer)) ++end;
    if (tokens_[end].is("}") && indent_of(tokens_[end]) == outer) {
      at_ = end + 1;
      ++unclosed_braces_;
    }
  }
  lost_ = false;
}

// A sign that means nothing has been reported, and is why the rest of its line makes no sense. So is a `}` whose `{`
// was left out of a broken item.
bool Parser::follows_from_reported() const {
  if (peek().is("}") && nesting_ == 0 && unclosed_braces_ < 0 && broken_items_ > 0) return true;
  for (size_t ahead = 0; ahead < 3 && (ahead == 0 || !peek(ahead).starts_line); ++ahead) {
    if (peek(ahead).kind == Token::Bad) return true;
  }
  return false;
}

// The item could not be read, so any word that stands where names are declared may have been one.
void Parser::note_lost_names(size_t first, bool all) {
  const Token& start = tokens_[first];
  Gaps& gaps = store_.gaps;
  gaps.any_name |= start.is("use") || start.is("clock");
  bool awaits_name = false;
  for (size_t i = first; i < at_; ++i) {
    const Token& token = tokens_[i];
    const Token& before = tokens_[std::max(i, first + 1) - 1];
    awaits_name |= i > first && (is_declaration_word(before.text) || before.is("let"));
    const Token& after = tokens_[i + 1];
    all |= token.is("enum");
    gaps.any_name |= token.kind == Token::Text && (before.is("from") || token.text.ends_with(".stat"));
    if (token.kind != Token::Word || is_reserved(token.text)) continue;
    const bool follows_keyword = std::exchange(awaits_name, false) || (i == first + 1 && !after.is(".")) ||
                                 (before.is("to") && start.is("rename"));
    const bool is_owned = before.is(".") && (i <= first + 4 || is_declaration_word(tokens_[i - 3].text));
    const bool has_heading = after.is(":") || (after.kind == Token::Text && !is_declaration_word(token.text)) ||
                             (after.is("=") && (i == first || start.is("replace")));
    if (all || follows_keyword || is_owned || has_heading) gaps.add(token.text, token.place);
  }
}

}  // namespace sw::syntax
