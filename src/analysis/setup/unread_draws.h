// A hero with six rolled abilities can be made in millions of ways, but a question seldom reads them all.
#pragma once

#include "rules/model/rules.h"

namespace sw {

// A set-up's statements, in which each drawn input that nothing reads on the way to `question` is drawn by itself and
// forgotten. It can still fault, but no longer multiplies the states. New nodes go into `tree`.
Block set_unread_draws_aside(const Rules& rules, const Block& steps, const Expr& question, Tree& tree);

}  // namespace sw
