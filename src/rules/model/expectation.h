// How `expect`, and so a goal, compares two numbers.
#pragma once

#include "rules/model/rules.h"

namespace sw {

struct Side {
  const Expr& formula;
  Value value;
};

// As the language does, except that a rare chance is not forgiven for being smaller than the noise of ordinary numbers.
bool holds_as_expected(Op comparison, Side left, Side right);

}  // namespace sw
