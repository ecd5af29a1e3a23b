#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sw::cli {

struct Finished {
  bool succeeded = false;
  std::string output;
};

// Runs a program from the PATH with these very words: no shell reads them. What it prints as errors is dropped.
// Nothing if it could not be started.
std::optional<Finished> run_program(const std::vector<std::string>& words);

}  // namespace sw::cli
