// Text to a syntax tree. The parser reports what it cannot read and goes on with the next item.
#pragma once

#include "base/diagnostics.h"
#include "syntax/ast.h"

namespace sw::syntax {

struct Token;

inline Place all_of(const Source& source) { return {&source, 0, static_cast<uint32_t>(source.text().size())}; }

std::vector<Decl*> parse_file(const Source& source, Store& store, Diagnostics& diagnostics);
const Expr* parse_formula(Place text, Store& store, Diagnostics& diagnostics);
Block parse_statements(Place text, Store& store, Diagnostics& diagnostics);

// A file's tokens, with the roles that parsing gave them.
std::vector<Token> parsed_tokens(const Source& source, Mentions* mentions = nullptr);

// `level=1..30 step 2`, `foe=[rat, crab]` or `weapon`.
struct Axis {
  std::string name;  // Before the `=`; it may have dots and an index in it, or be empty.
  Place values;
  bool range = false;  // The items are then its ends and its step, as far as they are given.
  std::vector<const Expr*> items;
};
Axis parse_axis(Place text, Store& store, Diagnostics& diagnostics);

// `10 on strength, wisdom`, or `up to 10 on` them.
struct Spending {
  bool at_most = false;
  double points = 0;
  std::vector<const Expr*> inputs;
};
Spending parse_spending(Place text, Store& store, Diagnostics& diagnostics);

// How many seconds a unit of time stands for: 0 for turns, and below 0 if the word is no unit.
double unit_seconds(std::string_view word);

}  // namespace sw::syntax
