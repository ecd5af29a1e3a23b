// What only a tool's question holds: an axis, and points to spend.
#include <cmath>

#include "syntax/parser.h"

namespace sw::syntax {

Axis Parser::lone_axis() {
  in_brackets_ = true;
  Axis axis;
  // As in a `set` line, a word may say what sort of declaration is meant: `preset rat.hp`.
  const bool has_word = (at("preset") || at("kind") || at("effect")) && at_name(1) && at(".", 2);
  size_t after_name = has_word ? 2 : 1;
  while (peek(after_name).is(".")) after_name += 2;
  if (peek(after_name).is("(")) {
    while (peek(after_name).kind != Token::End && !peek(after_name).is(")")) ++after_name;
    ++after_name;
  }
  if (peek().kind == Token::Word && peek(after_name).is("=")) {
    if (has_word) axis.name = std::string(advance().text) + " ";
    while (at_ < after_name) axis.name += advance().is(",") ? ", " : tokens_[at_ - 1].text;
    advance();
  }
  const Token& first = peek();
  if (first.kind != Token::End) axis.items.push_back(first.is("every") && peek(1).is("effect") ? every() : formula());
  axis.range = take("..");
  if (axis.range && peek().kind != Token::End) axis.items.push_back(formula());
  if (axis.range && take("step")) axis.items.push_back(formula());
  while (!axis.range && take(",") && peek().kind != Token::End) axis.items.push_back(formula());
  if (peek().kind != Token::End) expected("the end of the axis", "write it as in 'level=1..30' or 'foe=[rat, crab]'");
  axis.values = since(first);
  if (!axis.range && axis.items.size() == 1 && axis.items[0]->shape == Shape::List) axis.items = axis.items[0]->items;
  if (!axis.range) check_commas(axis.items);
  return axis;
}

// In `1,500, 2,500` and `0,5, 1,5`, the commas that have no space after them look like parts of numbers.
void Parser::check_commas(const std::vector<const Expr*>& items) {
  const auto joins_digits = [&](size_t i) {
    return items[i]->shape == Shape::Number && items[i - 1]->place.end + 1 == items[i]->place.begin;
  };
  bool spaced = false;
  bool paired = items.size() % 2 == 0;
  for (size_t i = 1; i < items.size(); ++i) {
    spaced |= !joins_digits(i);
    paired &= joins_digits(i) == (i % 2 == 1);
  }
  for (size_t i = 1; i < items.size(); ++i) {
    const std::string_view text = items[i]->place.text();
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    if (!joins_digits(i) || !((spaced && (paired || digits == 3)) || (digits > 1 && text[0] == '0'))) continue;
    error(items[i - 1]->place.to(items[i]->place), "a number cannot hold a comma",
          "write `1500` or `1_500`, and `0.5` for a half; for two numbers, put a space after the comma");
  }
}

Spending Parser::lone_spending() {
  in_brackets_ = true;
  Spending spending{take("up")};
  if (spending.at_most) expect("to");
  spending.points = peek().number;
  if (peek().kind != Token::Number || spending.points != std::floor(spending.points)) expected("a whole number");
  advance();
  expect("on");
  do {
    spending.inputs.push_back(formula());
  } while (take(",") && peek().kind != Token::End);
  if (peek().kind != Token::End) expected("a comma");
  return spending;
}

Axis parse_axis(Place text, Store& store, Diagnostics& diagnostics) {
  return Parser(text, store, diagnostics).lone_axis();
}

Spending parse_spending(Place text, Store& store, Diagnostics& diagnostics) {
  return Parser(text, store, diagnostics).lone_spending();
}

}  // namespace sw::syntax
