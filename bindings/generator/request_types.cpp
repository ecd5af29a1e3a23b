// Writes the TypeScript types of the JSON call's requests, from the table of commands.
//
//   request_types FILE [--check]
#include <fstream>
#include <iostream>
#include <iterator>

#include "api/tools/command.h"
#include "base/text.h"

namespace {

constexpr std::string_view how_to_update = "cmake --build build/release --target update_request_types";

std::string_view type_of(sw::Option::Type type) {
  switch (type) {
    case sw::Option::Flag: return "boolean";
    case sw::Option::Text: return "string";
    case sw::Option::Texts: return "string | string[]";
    case sw::Option::Count:
    case sw::Option::Number: return "number";
    case sw::Option::Files: break;
  }
  return "Files";
}

std::string source() {
  std::string text = sw::join("// Generated from src/api/tools by `", how_to_update, "`. Do not edit.\n",
                              "import type { Files } from \"../tools.js\";\n\nexport interface Requests {\n");
  for (const sw::Command& command : sw::commands()) {
    text += sw::join("  \"", command.name, "\": {\n");
    for (const sw::Option& option : command.options) {
      text += sw::join("    \"", option.name, option.required() ? "\": " : "\"?: ", type_of(option.type), ";\n");
    }
    text += "    \"format\"?: ";
    for (const std::string_view format : command.formats) text += sw::join("\"", format, "\" | ");
    text += "\"json\";\n  };\n";
  }
  return text + "}\n";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2) return (std::ofstream(argv[1], std::ios::binary) << source()).flush() ? 0 : 1;
  if (argc != 3) return 2;
  std::ifstream file(argv[1]);
  if (std::string(std::istreambuf_iterator<char>(file), {}) == source()) return 0;
  std::cout << argv[1] << " is out of date: run " << how_to_update << "\n";
  return 1;
}
