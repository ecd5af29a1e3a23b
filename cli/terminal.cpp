#include "terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "base/diagnostics.h"
#include "report/style.h"
#include "system.h"

namespace sw::cli {
namespace {

std::atomic<bool> got_interrupt = false;

void on_interrupt(int /*signal*/) {
  got_interrupt = true;
  std::signal(SIGINT, SIG_DFL);
}

}  // namespace

void prepare_terminal() {
#ifdef _WIN32
  // A report is the same bytes on every system.
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stdin), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
    DWORD mode = 0;
    if (GetConsoleMode(GetStdHandle(stream), &mode)) {
      SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
#endif
}

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
  return _isatty(_fileno(stream)) != 0;
#else
  return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
#endif
}

bool wants_colour(std::FILE* stream) { return is_terminal(stream) && environment("NO_COLOR").empty(); }

std::string without_colour(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("\x1B[")) {
      i = std::min(text.find('m', i), text.size());
    } else {
      out += text[i];
    }
  }
  return out;
}

bool print_result(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
}

void print_error(std::string_view text) {
  const std::string shown = wants_colour(stderr) ? std::string(text) : without_colour(text);
  std::fwrite(shown.data(), 1, shown.size(), stderr);
  std::fflush(stderr);  // Windows buffers it, and would show it after the result.
}

void print_problem(std::string message, std::string hint) {
  print_error(render({.message = std::move(message), .hint = std::move(hint)}, true));
}

void ProgressBar::show(std::string_view doing, double done, double total) {
  if (!enabled_ || Clock::now() < next_) return;
  next_ = Clock::now() + std::chrono::milliseconds(100);
  visible_ = true;
  std::string line = fmt::format("{:.0f} {}", done, printable(doing));
  if (total > 0) {
    constexpr int width = 24;
    const double share = std::clamp(done / total, 0.0, 1.0);
    line.clear();
    for (int i = 0; i < width; ++i) line += i < share * width ? "█" : "░";
    line += fmt::format(" {:3.0f}%  {}", share * 100, printable(doing));
  }
  std::fputs(fmt::format("\r{}\x1B[K", line).c_str(), stderr);
}

void ProgressBar::erase() {
  if (visible_) std::fputs("\r\x1B[K", stderr);
  visible_ = false;
}

void catch_interrupt() { std::signal(SIGINT, on_interrupt); }
bool interrupted() { return got_interrupt; }

}  // namespace sw::cli
