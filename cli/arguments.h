// Reading the command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/tools/command.h"

namespace sw::cli {

inline constexpr std::string_view allow_advice = "to allow that, name its folder with `--allow FOLDER`";

struct Arguments {
  struct Given {
    const Option* option;
    std::string text;
  };

  const Command* command = nullptr;
  std::vector<Given> given;          // In the order that they were typed.
  std::vector<std::string> allowed;  // Folders. No request can name them, since it may be a stranger's.
  std::string format;                // "json" for --json.
};

// Nothing if all that there was to do is done, such as printing help or a mistake; then `exit_code` is set.
std::optional<Arguments> parse_arguments(std::vector<std::string> words, int& exit_code);

}  // namespace sw::cli
