#ifndef _WIN32

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <future>
#include <sstream>

#include "system.h"

extern char** environ;

namespace sw::cli {
namespace {

class Pipe {
 public:
  Pipe() {
    if (pipe(ends_.data()) != 0) throw std::system_error(errno, std::generic_category());
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { close(ends_[0]); }

  [[nodiscard]] int entrance() const { return ends_[1]; }

  // Once the child has its copy of the entrance.
  [[nodiscard]] std::string drain() const {
    close(ends_[1]);
    std::string text;
    std::array<char, 16384> buffer{};
    while (const ssize_t count = read(ends_[0], buffer.data(), buffer.size())) {
      if (count < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category());
      if (count > 0) text.append(buffer.data(), count);
    }
    return text;
  }

 private:
  std::array<int, 2> ends_{};
};

}  // namespace

std::vector<std::string> typed_words(int argc, char** argv) { return {argv + 1, argv + argc}; }

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

void unset_environment(const char* name) { unsetenv(name); }

bool is_link(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

std::optional<fs::path> find_program(const std::string& name) {
  std::istringstream folders(environment("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path program = to_path(folder) / name;
    std::error_code ignored;
    if (program.is_absolute() && fs::is_regular_file(program, ignored) && access(program.c_str(), X_OK) == 0)
      return program;
  }
  return std::nullopt;
}

std::optional<Finished> run_program(const fs::path& program, const std::vector<std::string>& words) {
  std::string name = program.string();
  std::vector<std::string> copies = words;
  std::vector<char*> arguments{name.data()};
  for (std::string& word : copies) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const Pipe output;
  const Pipe errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.entrance(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.entrance(), STDERR_FILENO);
  posix_spawn_file_actions_addclose(&actions, output.entrance());
  posix_spawn_file_actions_addclose(&actions, errors.entrance());
  pid_t child = 0;
  const bool started = posix_spawn(&child, name.c_str(), &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);

  // Both are read at once, since the child waits when either is full.
  std::future<std::string> complaints = std::async(std::launch::async, &Pipe::drain, &errors);
  Finished finished{.output = output.drain(), .errors = complaints.get()};
  if (!started) return std::nullopt;
  int status = 1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status)) finished.exit_code = WEXITSTATUS(status);
  return finished;
}

}  // namespace sw::cli

#endif
