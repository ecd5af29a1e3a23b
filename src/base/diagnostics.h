// Errors and warnings, in a designer's words.
#pragma once

#include <string>
#include <vector>

#include "base/source.h"

namespace sw {

struct Gaps;
struct Mentions;

enum class Severity : uint8_t { Error, Warning };

struct Diagnostic {
  // Another place that helps to understand the problem.
  struct Note {
    std::string message;
    Location location;
  };

  Severity severity = Severity::Error;
  std::string message;
  Location location;
  std::string hint;
  std::vector<Note> notes;

  Diagnostic& note(const Place& place, std::string text);
};

// `file:line:column: error: cause`, the line with a caret, the notes and the hint. `colour` adds ANSI codes.
std::string render(const Diagnostic& diagnostic, bool colour = false);

class Diagnostics {
 public:
  // The result is good until the next one is added. Repeats, those past the limit and those that `gaps` excuse are
  // dropped, though an error still counts.
  Diagnostic& error(const Place& place, std::string message, std::string hint = {});
  Diagnostic& warning(const Place& place, std::string message, std::string hint = {});

  [[nodiscard]] bool failed() const { return errors_ > 0; }
  [[nodiscard]] size_t errors() const { return errors_; }

  // Once this is true, searching for suggestions is wasted work.
  [[nodiscard]] bool full() const;

  // In order of file and line.
  [[nodiscard]] std::vector<Diagnostic> sorted() const;

  // Tells `mentions` what a name stands for.
  void mention(const Place& use, const Place& declared) const;

  const Gaps* gaps = nullptr;
  Mentions* mentions = nullptr;

 private:
  Diagnostic& add(Severity severity, const Place& place, std::string message, std::string hint);

  std::vector<Diagnostic> list_;
  Diagnostic dropped_;
  size_t errors_ = 0;
  size_t excused_errors_ = 0;
  size_t warnings_ = 0;
};

}  // namespace sw
