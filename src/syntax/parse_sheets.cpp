// The block that says how to read a sheet.
#include <cmath>
#include "base/limits.h"
#include "base/text.h"
#include "syntax/parse.h"
#include "syntax/parser.h"

namespace sw::syntax {

SheetSource Parser::sheet_source() {
  SheetSource out{text("the sheet's file name")};
  if (peek().is("{")) braces([&] { sheet_line(out); });
  return out;
}

Name Parser::heading() {
  const Place place = peek().place;
  const Name out{store_.texts.emplace_back(text("a column's heading")), place};
  if (!out) error(place, "this heading is empty");
  return out;
}

void Parser::sheet_line(SheetSource& out) {
  const Token& first = peek();
  const auto once = [&](Name& line) {
    if (line) error(first.place, join("this block already has ", quote(first.text)));
    line = heading();
  };
  if (at("name") && at("from", 1)) {
    at_ += 2;
    return once(out.name_pattern);
  }
  if (at("from", 1) || at("(", 1)) return sheet_mapping(out.mappings.emplace_back());
  if (take("key")) return once(out.key);
  if (take("sideways")) {
    out.sideways = true;
  } else if (take("ignore")) {
    do {
      take("others") ? void(out.ignores_others = true) : out.ignored.push_back(heading());
    } while (take(","));
  } else if (take("skip")) {
    if (take("unnamed")) {
      out.skips_unnamed = true;
    } else if (peek().kind == Token::Number && peek().number == std::floor(peek().number) &&
               peek().number <= limits::columns) {
      out.skipped = static_cast<size_t>(advance().number);
    } else {
      expected("a number of rows, or `unnamed`");
    }
  } else {
    expected("a line about the sheet",
             "write `max_hp from \"HP\"`, `name from`, `key`, `ignore`, `skip` or `sideways`");
  }
}

void Parser::sheet_mapping(SheetSource::Mapping& out) {
  out.target.place = effect_use()->place;
  out.target.text = out.target.place.text();
  expect("from");
  out.heading = heading();
  out.scales = at("in") || at("times");
  if (take("in")) {
    if (!at("percent") && unit_seconds(peek().text) < 0)
      expected("a unit", "write `in ms`, `in seconds` or `in percent`");
    out.unit = name("a unit");
  }
  if (!take("times")) return;
  if (at("-")) mark(Token::Prefix);
  const double sign = take("-") ? -1 : 1;
  if (peek().kind != Token::Number) return expected("a number", "write `times 0.1`");
  out.factor = sign * advance().number;
  if (take("/") && (peek().kind != Token::Number || peek().number == 0)) expected("a number above 0");
  if (!lost_ && tokens_[at_ - 1].is("/")) out.factor /= advance().number;
}

}  // namespace sw::syntax
