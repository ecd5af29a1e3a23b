#include "scripting/value.h"

#include <array>

namespace scripting {

const Value& Value::operator[](std::string_view name) const {
  if (const auto* fields = as<Record>()) {
    for (const Field& field : *fields) {
      if (field.name == name) return field.value;
    }
  }
  return nil;
}

std::string Value::sort() const {
  constexpr std::array sorts = {"nothing",   "a bool",      "a number", "a number",     "a string",        "bytes",
                                "an entity", "an instance", "a list",   "named values", "rules or a world"};
  static_assert(sorts.size() + 1 == std::variant_size_v<variant>);
  const auto* foreign = as<Foreign>();
  return foreign ? foreign->what : sorts[index()];
}

}  // namespace scripting
