// What an editor shows of a declared name, or of one of the language's own.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rules/model/rules.h"

namespace sw::editor {

struct Declaration {
  std::string name;
  std::string sort;       // Its keyword, or a word such as "parameter".
  std::string signature;  // "stat hero.aim(distance: number = 1): number"
  std::string label;
  std::string doc;
  std::string type;
  std::optional<std::string> value;  // Of a constant.
  std::vector<std::string> former_names;
};

// The rules may have errors.
void for_each_declaration(const Rules& rules, const std::function<void(const Place&, Declaration)>& visit);

// A function, property or variable of the language.
std::optional<Declaration> built_in(std::string_view name);

}  // namespace sw::editor
