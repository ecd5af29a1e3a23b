// Standard output and standard error, and what they can show.
#pragma once

#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>

namespace sw::cli {

// Makes a Windows console speak UTF-8 and understand colours.
void prepare_terminal();

bool is_terminal(std::FILE* stream);
bool wants_colour(std::FILE* stream);
std::string without_colour(std::string_view text);

// False if it could not all be written, as on a full disk.
bool print_result(std::string_view text);
void print_error(std::string_view text);
void print_problem(std::string message, std::string hint = {});

// One line on standard error, if that is a terminal and the work has taken long enough to be noticed.
class ProgressBar {
 public:
  void show(std::string_view doing, double done, double total);
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_ = is_terminal(stderr);
  bool visible_ = false;
  Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(300);
};

// From now on the first Ctrl-C only makes `interrupted` true. A second one ends the program.
void catch_interrupt();
bool interrupted();

}  // namespace sw::cli
