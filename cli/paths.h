// Paths are UTF-8 everywhere in the program, whatever the system's code page.
#pragma once

#include <filesystem>
#include <string>

namespace sw::cli {

namespace fs = std::filesystem;

inline fs::path to_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

inline std::string path_text(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace sw::cli
