// Formulas as LaTeX, in the subset that both MediaWiki's <math> and Markdown's $ accept.
#pragma once

#include <string>

#include "rules/model/rules.h"

namespace sw {

std::string latex_formula(const Rules& rules, const Expr& expr);

// "\times 1.25", "\geq 6".
std::string latex_change(const Rules& rules, Change how, const Expr& amount);

// A name as words. Labels are never used, because <math> has no way to escape what they may hold.
std::string latex_name(std::string_view name);

// Whether a formula is arithmetic, and so reads better typeset than as rules text.
bool is_worth_typesetting(const Expr& expr);

}  // namespace sw
