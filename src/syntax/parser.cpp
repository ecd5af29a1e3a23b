// Tokens and items.
#include "syntax/parser.h"

#include <algorithm>

#include "base/limits.h"
#include "base/mentions.h"
#include "base/text.h"

namespace sw::syntax {

Parser::Nesting::Nesting(Parser& parser, bool in_brackets) : parser_(parser), was_in_brackets_(parser.in_brackets_) {
  parser.in_brackets_ = in_brackets;
  if (++parser.nesting_ > limits::nesting) {
    parser.error(parser.peek().place, join("this is nested past the limit of ", limits::nesting, " levels"),
                 "give a part of it a name of its own");
  }
}

Parser::Nesting::~Nesting() {
  parser_.in_brackets_ = was_in_brackets_;
  --parser_.nesting_;
}

Parser::Parser(Place text, Store& store, Diagnostics& diagnostics)
    : store_(store), diagnostics_(diagnostics), tokens_(tokenize(text, store.tokens, diagnostics)) {
  for (const Token& token : tokens_) unclosed_braces_ += token.is("{") - token.is("}");
}

const Token& Parser::peek(size_t ahead) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }

const Token& Parser::advance() {
  const Token& token = peek();
  at_ += token.kind != Token::End;
  return token;
}

// Whether a token belongs to the item that is being read.
bool Parser::goes_on(size_t ahead) const {
  return !lost_ && (in_brackets_ || !peek(ahead).starts_line || at_ + ahead == item_start_);
}

// Whichever word the grammar asks for at an editor's cursor could stand there.
void Parser::offer(std::string_view word) const {
  if (diagnostics_.mentions && !lost_) Suggestion(peek().text, diagnostics_.mentions).offer(word);
}

bool Parser::at(std::string_view text, size_t ahead) const {
  if (ahead == 0 && goes_on()) offer(text);
  return peek(ahead).is(text) && goes_on(ahead);
}

bool Parser::at_name(size_t ahead) const {
  return peek(ahead).kind == Token::Word && goes_on(ahead) && !is_reserved(peek(ahead).text);
}

bool Parser::touches_previous(size_t ahead) const {
  return at_ + ahead > 0 && at_ + ahead < tokens_.size() &&
         tokens_[at_ + ahead - 1].place.end == peek(ahead).place.begin;
}

bool Parser::at_item_end(size_t ahead) const {
  return !goes_on(ahead) || peek(ahead).kind == Token::End || peek(ahead).is(";") || peek(ahead).is("}");
}

// A line that can only be a new declaration shows that the one before it was cut short.
bool Parser::at_declaration() const {
  const Token& next = peek(1);
  return at_ != item_start_ && peek().starts_line && peek().kind == Token::Word && is_declaration_word(peek().text) &&
         !next.starts_line &&
         (next.kind == Token::Text ||
          (next.kind == Token::Word && !is_reserved(next.text) && unit_seconds(next.text) < 0));
}

bool Parser::take(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

bool Parser::take_from_any_line(std::string_view text) {
  offer(text);
  if (lost_ || !peek().is(text)) return false;
  advance();
  return true;
}

bool Parser::expect(std::string_view text, std::string_view hint) {
  if (take(text)) return true;
  expected(quote(text), hint);
  return false;
}

void Parser::close(std::string_view closer, const Token& opener) {
  if (take_from_any_line(closer)) return;
  if (peek().starts_line || peek().kind == Token::End) {
    error(opener.place, join("this ", quote(opener.text), " is never closed"), join("add a ", quote(closer)));
  }
  if (peek().is("order"))
    expected(quote(closer), "`order by` belongs to the statement `for`; for one item, write `highest` or `lowest`");
  expected(quote(closer), peek().is("=") ? "to compare, write `==`" : "");
}

void Parser::error(const Place& place, std::string message, std::string_view hint) {
  if (!lost_) diagnostics_.error(place, std::move(message), std::string(hint));
  lost_ = true;
}

void Parser::expected(std::string_view what, std::string_view hint) {
  const Token& found = peek();
  lost_ |= follows_from_reported();
  if (lost_) return;
  if (at_ > item_start_ && (found.starts_line || found.kind == Token::End)) {
    const Place last = tokens_[at_ - 1].place;
    error({last.source, last.end, last.end}, join("expected ", what, " after ", quote(last.text())), hint);
  } else if (found.kind == Token::End) {
    error(found.place, join("expected ", what, ", but there is nothing here"), hint);
  } else {
    error(found.place, join("expected ", what, ", but found ", quote(found.place.text())), hint);
  }
}

Place Parser::since(const Token& first) const {
  return at_ == 0 ? first.place : first.place.to(tokens_[at_ - 1].place);
}

Name Parser::name(std::string_view what) {
  const Token& token = peek();
  if (lost_ || token.kind != Token::Word || at_declaration()) {
    expected(what);
    return {{}, token.place};
  }
  if (is_reserved(token.text)) {
    error(token.place, join(quote(token.text), " is a reserved word, and cannot be ", what), "choose another name");
  }
  advance();
  return {token.text, token.place};
}

Name Parser::one_of(std::initializer_list<std::string_view> words) {
  Suggestion suggestion(peek().text);
  for (const std::string_view word : words) {
    if (at(word)) return {word, advance().place};
    suggestion.consider(word);
  }
  expected(list_names({words.begin(), words.size()}), suggestion.hint());
  return {};
}

std::string Parser::text(std::string_view what) {
  if (!lost_ && peek().kind == Token::Text) return text_of(advance());
  expected(join(what, " in double quotes"));
  return {};
}

void Parser::head(Head& out, std::string_view what) {
  if (out.doc.empty()) out.doc = doc_of(peek());
  out.name = name(what);
  label(out);
}

// What may follow a declared name.
void Parser::label(Head& out) {
  if (goes_on() && peek().kind == Token::Text) {
    if (!out.label.empty()) return error(peek().place, "this already has a label");
    out.label = text_of(advance());
  }
  while (at("was") && at_name(1) && take("was")) out.saved_names.emplace_back(advance().text);
  if (at("not") && at("shown", 1)) display(out.display);
}

// Reads items up to a `}`, or to the end of the file. False if a broken one could not be dropped.
bool Parser::items(bool braced, bool commas, const std::function<void()>& item, const Drop& drop) {
  const size_t outer_start = item_start_;
  const size_t first_item = at_;
  bool sound = true;
  while (!diagnostics_.full()) {
    while (peek().is(";")) advance();
    if (peek().kind == Token::End || (braced && (peek().is("}") || has_left_block(outer_start, first_item)))) break;
    const size_t first = item_start_ = at_;
    tokens_[first].starts_item = true;
    item();
    if (commas && take(",")) continue;
    if (!at_item_end()) {
      std::string_view hint = "is an operator missing? Two items on one line need a `;` between them";
      if (peek().is("=")) hint = "to compare, write `==`";
      if (peek().is("was")) hint = "`was` follows the name and its label, as in `input might was strength = 10`";
      if (peek().is("higher")) hint = "higher is better unless a member says `lower is better`";
      if (peek().is("up")) hint = "`up to` follows `again extend` or `again separate`";
      if (peek().is("x")) hint = "to multiply, write `*`";
      if (peek().is(",") && peek(1).kind == Token::Number) hint = "a number holds no comma: write `1.5` or `1_500`";
      expected(commas ? "a comma or a new line" : "the end of the line", hint);
    }
    if (store_.declarations > limits::declarations) break;
    if (!lost_) continue;
    recover(first);
    for (size_t i = first; i < at_; ++i) tokens_[i].role = Token::Lost;
    ++broken_items_;
    drop ? drop(first) : void(sound = false);
  }
  item_start_ = outer_start;
  return sound;
}

void Parser::braces(const std::function<void()>& item, bool commas, const Drop& drop) {
  const Token& opener = peek();
  if (!take_from_any_line("{")) return expected("`{`", opener.is("=") ? "to compare, write `==`" : "");
  const Nesting nesting(*this, false);
  if (lost_) return;
  const size_t first_item = at_;
  const bool sound = items(true, commas, item, drop);
  if (!lost_ && (peek().kind == Token::End || has_left_block(item_start_, first_item))) {
    // What it holds is kept, so that what follows is not taken for more of it.
    diagnostics_.error(opener.place, "this `{` is never closed", "add a `}`");
    --unclosed_braces_;
    ++broken_items_;
  } else {
    close("}", opener);
  }
  lost_ |= !sound;
}

// Reads what follows an opening bracket.
void Parser::bracketed_list(std::string_view closer, const std::function<void()>& item) {
  mark(Token::Arguments);
  const Token& opener = advance();
  const Nesting nesting(*this, true);
  while (!lost_ && !peek().is(closer) && peek().kind != Token::End && !at_declaration()) {
    item();
    if (!take(",")) break;
  }
  close(closer, opener);
}

const Expr* Parser::lone_formula() {
  in_brackets_ = true;
  const Expr* result = formula();
  if (peek().kind != Token::End) expected("the end of the formula", peek().is("=") ? "to compare, write `==`" : "");
  return result;
}

Block Parser::lone_statements() {
  Block body;
  items(false, false, [&] { body.push_back(statement()); });
  return body;
}

std::vector<Decl*> Parser::file() {
  std::vector<Decl*> list;
  items(false, false, [&] { list.push_back(declaration()); }, drop_last(list));
  if (lost_ && !list.empty()) list.pop_back();
  warn_of_repeated_sets(list);
  return list;
}

std::vector<Decl*> parse_file(const Source& source, Store& store, Diagnostics& diagnostics) {
  return Parser(all_of(source), store, diagnostics).file();
}

std::vector<Token> parsed_tokens(const Source& source, Mentions* mentions) {
  Store store;
  Diagnostics ignored;
  ignored.mentions = mentions;
  Parser parser(all_of(source), store, ignored);
  parser.file();
  return parser.tokens();
}

const Expr* parse_formula(Place text, Store& store, Diagnostics& diagnostics) {
  return Parser(text, store, diagnostics).lone_formula();
}

Block parse_statements(Place text, Store& store, Diagnostics& diagnostics) {
  return Parser(text, store, diagnostics).lone_statements();
}

}  // namespace sw::syntax
