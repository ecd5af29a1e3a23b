// The JSON forms that every reply shares. Include <nlohmann/json.hpp> to use them, from source files only.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/diagnostics.h"
#include "runtime/explain/explain.h"

namespace sw {

using Json = nlohmann::ordered_json;

// A whole number has no decimal point, and one that is not finite is null.
Json number_json(double value);

// A number, a bool, a text, dice as written, the name of an enum's member or an effect, a list of names for a set, and
// for a reference its type's name. `none` is null.
Json value_json(const Rules& rules, Type type, Value value);

// A value, or for a range its `low` and `high`.
Json extent_json(const Rules& rules, Type type, const Extent& extent);

// `name` and `arguments`, from each parameter's name to its formula, for the text of an effect: "ring(2)".
Json effect_call_json(const Rules& rules, std::string_view text);

// Null for `never`.
Json time_json(Ticks ticks);

// Adds `file`, `line` and `column`.
void add_location(Json& object, const Location& location);

// `name`, `label`, `doc`, and the place.
Json named_json(const Named& named);

// Adds `type`, and where they apply `of`, `min` and `max`.
void add_domain(Json& object, const Rules& rules, const Domain& domain);

Json diagnostic_json(const Diagnostic& diagnostic, bool colour = false);

// Bytes that are not UTF-8 are replaced. An `indent` below 0 gives one line.
std::string dump(const Json& json, int indent = -1);

}  // namespace sw
