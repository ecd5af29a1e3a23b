// Text to a syntax tree. The parser reports what it cannot read and goes on with the next item.
#pragma once

#include "base/diagnostics.h"
#include "syntax/ast.h"

namespace sw::syntax {

inline Place all_of(const Source& source) { return {&source, 0, static_cast<uint32_t>(source.text().size())}; }

std::vector<Decl*> parse_file(const Source& source, Store& store, Diagnostics& diagnostics);
const Expr* parse_formula(Place text, Store& store, Diagnostics& diagnostics);
Block parse_statements(Place text, Store& store, Diagnostics& diagnostics);

// How many seconds a unit of time stands for: 0 for turns, and below 0 if the word is no unit.
double unit_seconds(std::string_view word);

}  // namespace sw::syntax
