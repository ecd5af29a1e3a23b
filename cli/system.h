// What Windows does in a way of its own. All text is UTF-8.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "paths.h"

namespace sw::cli {

// The words after the program's name.
std::vector<std::string> typed_words(int argc, char** argv);

// Empty if it is not set.
std::string environment(const char* name);
void unset_environment(const char* name);

// A symbolic link, or on Windows also a junction.
bool is_link(const fs::path& path);

struct Finished {
  int exit_code = 1;
  std::string output;
  std::string errors;
};

// Looks in the PATH's absolute folders only: the current one may hold a stranger's files.
std::optional<fs::path> find_program(const std::string& name);

// Runs it with these very words: no shell reads them. Nothing if it could not be started.
std::optional<Finished> run_program(const fs::path& program, const std::vector<std::string>& words);

}  // namespace sw::cli
