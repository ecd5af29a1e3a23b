#include "base/diagnostics.h"

#include <algorithm>
#include <tuple>

#include "base/gaps.h"
#include "base/limits.h"
#include "base/mentions.h"
#include "base/printable.h"
#include "base/text.h"

namespace sw {
namespace {

// A message may have several lines. A tab, even in the source line, would move the caret.
std::string harmless(std::string_view text) { return printable_except("\n", text); }

class Renderer {
 public:
  explicit Renderer(bool colour) : colour_(colour) {}

  void heading(const Location& at, std::string_view word, std::string_view code, std::string_view message) {
    if (!at.file.empty()) out += join(printable(at.to_string()), ": ");
    out += join(paint(code, join(word, ":")), " ", paint("1", harmless(message)), "\n");
    if (at.line == 0) return;
    const std::string line = printable(at.line_text);
    const std::string number = join(" ", at.line, " ");
    out += join(paint("34", number + "|"), " ", line, "\n", paint("34", std::string(number.size(), ' ') + "|"),
                std::string(at.caret, ' '), paint(code, std::string(at.width, '^')), "\n");
  }

  [[nodiscard]] std::string paint(std::string_view code, std::string_view text) const {
    return colour_ ? join("\x1B[", code, "m", text, "\x1B[0m") : std::string(text);
  }

  std::string out;

 private:
  bool colour_;
};

}  // namespace

Diagnostic& Diagnostic::note(const Place& place, std::string text) {
  notes.push_back({std::move(text), Location(place)});
  return *this;
}

std::string render(const Diagnostic& diagnostic, bool colour) {
  Renderer renderer(colour);
  const bool error = diagnostic.severity == Severity::Error;
  renderer.heading(diagnostic.location, error ? "error" : "warning", error ? "1;31" : "1;33", diagnostic.message);
  for (const Diagnostic::Note& note : diagnostic.notes) renderer.heading(note.location, "note", "1;36", note.message);
  if (!diagnostic.hint.empty())
    renderer.out += join("  ", renderer.paint("1;32", "hint:"), " ", harmless(diagnostic.hint), "\n");
  return renderer.out;
}

Diagnostic& Diagnostics::error(const Place& place, std::string message, std::string hint) {
  ++errors_;
  if (gaps && gaps->excuse(place)) {
    ++excused_errors_;
    return dropped_ = {};
  }
  return add(Severity::Error, place, std::move(message), std::move(hint));
}

Diagnostic& Diagnostics::warning(const Place& place, std::string message, std::string hint) {
  // Warnings get half of the room, so that they cannot crowd out an error.
  if ((gaps && gaps->excuse(place)) || ++warnings_ > limits::diagnostics / 2) return dropped_ = {};
  return add(Severity::Warning, place, std::move(message), std::move(hint));
}

void Diagnostics::mention(const Place& use, const Place& declared) const {
  if (mentions && use.source && declared.source) mentions->uses.push_back({use, declared});
}

bool Diagnostics::full() const { return errors_ > 4 * limits::diagnostics || list_.size() >= limits::diagnostics; }

Diagnostic& Diagnostics::add(Severity severity, const Place& place, std::string message, std::string hint) {
  if (full()) return dropped_ = {};
  Location location(place);
  for (const Diagnostic& earlier : list_) {
    const Location& at = earlier.location;
    if (at.line == location.line && at.column == location.column && at.file == location.file &&
        earlier.message == message) {
      return dropped_ = {};
    }
  }
  return list_.emplace_back(Diagnostic{severity, std::move(message), std::move(location), std::move(hint), {}});
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::vector<Diagnostic> out = list_;
  std::stable_sort(out.begin(), out.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.location.file, a.location.line, a.location.column) <
           std::tie(b.location.file, b.location.line, b.location.column);
  });
  if (errors_ - excused_errors_ > 4 * limits::diagnostics || list_.size() >= limits::diagnostics)
    out.push_back({.message = join("stopped at the limit of ", limits::diagnostics, " problems")});
  return out;
}

}  // namespace sw
