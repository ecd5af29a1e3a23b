// What went wrong while a tool answered a question.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/diagnostics.h"

namespace sw {

// Each way of adding an error gives false, so that a function can end with `return problems.error(...)`.
class Problems {
 public:
  // Repeats are dropped.
  bool add(Diagnostic diagnostic);
  bool add(std::span<const Diagnostic> diagnostics);

  // A problem in the rules, a fault or a refusal.
  bool error(std::string message, std::string hint = {}, const Place& place = {});
  void warning(std::string message, std::string hint = {}, const Place& place = {});

  // The question itself makes no sense: a missing file, a flag's bad value.
  bool wrong_call(std::string message, std::string hint = {});

  // The answer is no, and says why itself: a failed test, a limit that was passed.
  void fail();

  [[nodiscard]] bool failed() const { return exit_code_ != 0; }
  [[nodiscard]] int exit_code() const { return exit_code_; }
  [[nodiscard]] const std::vector<Diagnostic>& list() const { return list_; }

 private:
  std::vector<Diagnostic> list_;
  int exit_code_ = 0;
};

}  // namespace sw
