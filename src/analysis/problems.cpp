#include "analysis/problems.h"

#include <algorithm>

#include "analysis/command_limits.h"

namespace sw {

bool Problems::add(Diagnostic diagnostic) {
  const bool is_error = diagnostic.severity == Severity::Error;
  if (is_error) fail();
  name_limit_flag(diagnostic);
  const Location& at = diagnostic.location;
  const bool repeated = std::any_of(list_.begin(), list_.end(), [&](const Diagnostic& earlier) {
    return earlier.location.line == at.line && earlier.location.column == at.column &&
           earlier.location.file == at.file && earlier.message == diagnostic.message;
  });
  if (!repeated) list_.push_back(std::move(diagnostic));
  return !is_error;
}

bool Problems::add(std::span<const Diagnostic> diagnostics) {
  bool fine = true;
  for (const Diagnostic& diagnostic : diagnostics) fine = add(diagnostic) && fine;
  return fine;
}

bool Problems::error(std::string message, std::string hint, const Place& place) {
  return add(Diagnostic{Severity::Error, std::move(message), Location(place), std::move(hint), {}});
}

void Problems::warning(std::string message, std::string hint, const Place& place) {
  add(Diagnostic{Severity::Warning, std::move(message), Location(place), std::move(hint), {}});
}

bool Problems::wrong_call(std::string message, std::string hint) {
  exit_code_ = 2;
  return error(std::move(message), std::move(hint));
}

void Problems::fail() { exit_code_ = std::max(exit_code_, 1); }

}  // namespace sw
