// Values for people to read at a glance. format_value, in rules/model/describe.h, keeps all the digits that matter.
#pragma once

#include <string>

#include "rules/model/describe.h"
#include "runtime/explain/explain.h"

namespace sw {

// Four significant digits, and never fewer than two decimals' worth: "28.03", "1.602", "1234.57", "0.00001".
// Close to 1 it has more: "1.0004".
std::string brief_number(double value);

// As format_value, but texts are in quotes, and numbers are brief unless the display fixes their decimals.
std::string brief_value(const Rules& rules, Type type, Value value, Display display = {});

// "3 to 12" for a range; one value otherwise.
std::string brief_extent(const Rules& rules, Type type, const Extent& extent, Display display = {});

// That of the member, parameter or field which is all that a formula reads.
Display display_of(const Rules& rules, const Expr& formula);

// The cells of an input whose default a `set` line has made other than its formula says, each with that default.
std::vector<Argument> cells_set_apart(const Rules& rules, const Definition& definition);

// "resist(fire) = 60%, resist(cold) = 10%", or empty.
std::string cells_set_apart_text(const Rules& rules, const Definition& definition);

// "20 minutes left"; empty for `never`.
std::string time_left(const Rules& rules, Ticks remaining);

// "armor.stat:12", without the folders.
std::string brief_location(const Location& location);

}  // namespace sw
