#include "process.h"

#include <array>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

extern char** environ;
#endif

namespace sw::cli {

#ifdef _WIN32
namespace {

// Windows passes one string, which the program splits again by the C runtime's rules.
std::wstring command_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "\"" : " \"";
    size_t slashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(slashes + 1, '\\');
      slashes = c == '\\' ? slashes + 1 : 0;
      line += c;
    }
    line.append(slashes, '\\') += '"';
  }
  std::wstring wide(line.size() + 1, L'\0');
  MultiByteToWideChar(CP_UTF8, 0, line.c_str(), -1, wide.data(), static_cast<int>(wide.size()));
  return wide;
}

}  // namespace

std::optional<Finished> run_program(const std::vector<std::string>& words) {
  SECURITY_ATTRIBUTES inherited{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  if (!CreatePipe(&reading, &writing, &inherited, 0)) return std::nullopt;
  SetHandleInformation(reading, HANDLE_FLAG_INHERIT, 0);
  STARTUPINFOW startup{};
  startup.cb = sizeof(startup);
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdOutput = writing;
  PROCESS_INFORMATION process{};
  std::wstring line = command_line(words);
  const bool started =
      CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &process);
  CloseHandle(writing);

  Finished finished;
  std::array<char, 16384> buffer{};
  for (DWORD count = 0;
       started && ReadFile(reading, buffer.data(), static_cast<DWORD>(buffer.size()), &count, nullptr);) {
    finished.output.append(buffer.data(), count);
  }
  CloseHandle(reading);
  if (!started) return std::nullopt;
  DWORD exit_code = 1;
  WaitForSingleObject(process.hProcess, INFINITE);
  finished.succeeded = GetExitCodeProcess(process.hProcess, &exit_code) && exit_code == 0;
  CloseHandle(process.hThread);
  CloseHandle(process.hProcess);
  return finished;
}

#else

std::optional<Finished> run_program(const std::vector<std::string>& words) {
  std::vector<std::string> copies = words;
  std::vector<char*> arguments;
  arguments.reserve(copies.size() + 1);
  for (std::string& word : copies) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const bool started = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  Finished finished;
  std::array<char, 16384> buffer{};
  ssize_t count = 0;
  while (started && (count = read(ends[0], buffer.data(), buffer.size())) != 0) {
    if (count < 0 && errno != EINTR) break;
    if (count > 0) finished.output.append(buffer.data(), count);
  }
  close(ends[0]);
  if (!started) return std::nullopt;
  int status = 1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  finished.succeeded = count == 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return finished;
}

#endif

}  // namespace sw::cli
