#ifdef _WIN32

#include <windows.h>
// It needs the one above.
#include <shellapi.h>

#include <array>
#include <future>
#include <sstream>

#include "system.h"

namespace sw::cli {
namespace {

std::string narrow(std::wstring_view wide) {
  const int size = static_cast<int>(wide.size());
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), 3 * size, nullptr, nullptr));
  return text;
}

std::wstring widen(std::string_view text) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

// Windows passes one string, which the program splits again by the C runtime's rules.
std::wstring command_line(const fs::path& program, const std::vector<std::string>& words) {
  std::string line = '"' + path_text(program) + '"';
  for (const std::string& word : words) {
    line += " \"";
    size_t slashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(slashes + 1, '\\');
      slashes = c == '\\' ? slashes + 1 : 0;
      line += c;
    }
    line.append(slashes, '\\') += '"';
  }
  return widen(line);
}

class Pipe {
 public:
  Pipe() {
    SECURITY_ATTRIBUTES inherited{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
    if (!CreatePipe(&exit_, &entrance_, &inherited, 0))
      throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
    SetHandleInformation(exit_, HANDLE_FLAG_INHERIT, 0);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { CloseHandle(exit_); }

  [[nodiscard]] HANDLE entrance() const { return entrance_; }

  // Once the child has its copy of the entrance.
  [[nodiscard]] std::string drain() const {
    CloseHandle(entrance_);
    std::string text;
    std::array<char, 16384> buffer{};
    for (DWORD count = 0; ReadFile(exit_, buffer.data(), static_cast<DWORD>(buffer.size()), &count, nullptr);) {
      text.append(buffer.data(), count);
    }
    return text;
  }

 private:
  HANDLE entrance_ = nullptr;
  HANDLE exit_ = nullptr;
};

}  // namespace

// `argv` is in the system's code page, and has lost whatever that lacks.
std::vector<std::string> typed_words(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) words.push_back(narrow(wide[i]));
  LocalFree(wide);
  return words;
}

std::string environment(const char* name) {
  const wchar_t* value = _wgetenv(widen(name).c_str());
  return value ? narrow(value) : "";
}

void unset_environment(const char* name) { _wputenv(widen(std::string(name) + "=").c_str()); }

// MinGW's std::filesystem knows of no links. Other reparse points, such as files in the cloud, are not links.
bool is_link(const fs::path& path) {
  WIN32_FIND_DATAW found{};
  const HANDLE search = FindFirstFileW(path.c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(found.dwReserved0);
}

std::optional<fs::path> find_program(const std::string& name) {
  std::istringstream folders(environment("PATH"));
  for (std::string folder; std::getline(folders, folder, ';');) {
    std::erase(folder, '"');
    fs::path program = to_path(folder) / (name + ".exe");
    std::error_code ignored;
    if (program.is_absolute() && fs::is_regular_file(program, ignored)) return program;
  }
  return std::nullopt;
}

std::optional<Finished> run_program(const fs::path& program, const std::vector<std::string>& words) {
  const Pipe output;
  const Pipe errors;
  STARTUPINFOW startup{};
  startup.cb = sizeof(startup);
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdOutput = output.entrance();
  startup.hStdError = errors.entrance();
  PROCESS_INFORMATION process{};
  std::wstring line = command_line(program, words);
  const bool started =
      CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &process);

  // Both are read at once, since the child waits when either is full.
  std::future<std::string> complaints = std::async(std::launch::async, &Pipe::drain, &errors);
  Finished finished{.output = output.drain(), .errors = complaints.get()};
  if (!started) return std::nullopt;
  DWORD exit_code = 1;
  WaitForSingleObject(process.hProcess, INFINITE);
  GetExitCodeProcess(process.hProcess, &exit_code);
  finished.exit_code = static_cast<int>(exit_code);
  CloseHandle(process.hThread);
  CloseHandle(process.hProcess);
  return finished;
}

}  // namespace sw::cli

#endif
