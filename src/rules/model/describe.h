// Types and values in the words of the language.
#pragma once

#include <string>

#include "rules/model/rules.h"

namespace sw {

// As it is written in a declaration: "number", "set of element", "hero".
std::string type_name(const Rules& rules, Type type);
std::string domain_name(const Rules& rules, const Domain& domain);

// As it reads in a sentence: "a number", "true or false", "a `hero`".
std::string describe_type(const Rules& rules, Type type);

// "12.5", "77%", "true", "walking", "[fire, cold]". A reference gives its type's name, or "none".
std::string format_value(const Rules& rules, Type type, Value value, Display display = {});

// The same for a player, with labels in place of names: "[Fire, Cold]".
std::string label_value(const Rules& rules, Type type, Value value, Display display = {});

// The reverse of format_value, for what can be an index.
std::optional<Value> parse_index(const Rules& rules, Type type, std::string_view text);

// "Resist (Fire)".
std::string cell_label(const Rules& rules, const Member& cell);

// "1 second", "30 turns", "15 minutes". The first is in the rules' language, and the second as a rule would have it.
std::string format_duration(const Rules& rules, double units);
std::string written_duration(const Rules& rules, double units);

// Why `value` cannot be stored in `name`.
std::string describe_misfit(std::string_view name, const Domain& domain, Value value);

// "every 2 seconds of `poison`".
std::string describe_handler(const Handler& handler);

}  // namespace sw
