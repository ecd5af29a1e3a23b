// A WHO in pieces, so that it can be written again with other inputs and effects.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/model/rules.h"

namespace sw::search {

struct Who {
  std::string name;  // Of a kind or a preset.
  bool brackets = false;
  std::vector<std::string> arguments;
  std::vector<std::string> effects;

  // `text` is a creation that has compiled, on one line. Nothing if it does not start with a name.
  static std::optional<Who> split(std::string_view text);

  // `position` is the input's among those of its kind.
  void set(const Named& input, size_t position, double value);
  [[nodiscard]] std::string text() const;
};

// A value as the language reads it back, to the last bit. It must not be a reference.
std::string literal(const Rules& rules, Type type, Value value);

}  // namespace sw::search
