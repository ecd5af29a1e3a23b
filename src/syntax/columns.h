// A sheet's columns, as its rows' arguments refer to them. What a heading or a cell means depends on what the rules
// declare, so both stay text until the checker asks.
#pragma once

#include <deque>
#include <optional>

#include "base/value.h"
#include "syntax/ast.h"
#include "syntax/sheet.h"

namespace sw::syntax {

// Takes the unit off `10s` or `1,5 min`, and gives the language's word for it.
std::string_view take_short_unit(std::string& text);

// `yes`, `x`, `0` and the like, in lower case.
std::optional<bool> bool_in(const std::string& word);

// `1d8+2`, `d6` or `3-7`. Nothing if it is none of these, and a NaN if a `dice` cannot hold it.
std::optional<Value> dice_in(std::string text);

struct Columns;

struct Column {
  Columns* all = nullptr;
  size_t position = 0;  // In the sheet.
  Name target;          // Its heading as it is written, or what the block maps it to.
  const SheetSource::Mapping* mapping = nullptr;
  bool may_be_unknown = false;  // The row's name or key is read from it.
  bool mostly_percent = false;
  Id meaning = no_id;  // The member, parameter or field, once the headings have been looked up.

  // A cell as a formula, with the column's unit. Null after an error.
  [[nodiscard]] const Expr* formula(const Expr& cell, Diagnostics& diagnostics) const;
};

struct Columns {
  Column& add(size_t position, const Name& target, const SheetSource::Mapping* mapping = nullptr);
  // Null for an empty one.
  const Expr* cell(const Column& column, const Cell& cell);

  Store* store = nullptr;
  SheetSource source;
  Sheet sheet;
  std::deque<Column> list;
  bool of_table = false;
  bool looked_up = false;
  bool has_unknown = false;  // Its cells then wait until the headings are right.
};

}  // namespace sw::syntax
