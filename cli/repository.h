// Asking git about a work tree and its commits.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "system.h"

namespace sw::cli {

struct Repository {
  fs::path program;  // Git itself.
  fs::path top;      // Of the work tree, or any folder in it.
  std::vector<std::string> options = {};

  [[nodiscard]] Finished run(std::vector<std::string> words) const;

  // The first line of the answer, or empty if git failed.
  [[nodiscard]] std::string line(std::vector<std::string> words) const;
};

// "git says: ...", or empty if it said nothing.
std::string complaint_of(const Finished& finished);

fs::path real_path(const fs::path& path);
bool lies_in(const fs::path& path, const fs::path& folder);

// Reads files as checking a commit out would leave them: through its own links and submodules, and through filters.
class Checkout {
 public:
  static constexpr const char* absent = "that commit does not have it";

  Checkout(Repository repository, std::string commit) : root_{std::move(repository), std::move(commit)} {}

  // `path` is absolute. False, with a few words on why not.
  bool read(const fs::path& path, std::string& bytes, std::string& problem);

  // Where the commit's links lead a file or a folder. Nothing if it was not there.
  std::optional<fs::path> resolve(const fs::path& path);

 private:
  struct Commit {
    Repository repository;
    std::string id;
  };
  struct Entry {
    std::string mode;
    std::string object;
  };
  using Tree = std::map<std::string, Entry>;
  struct Found {
    Commit commit;
    Entry entry;
    fs::path path;
  };

  bool find(const fs::path& path, int links_left, Found& result, std::string& problem);
  const Tree* list(const Repository& repository, const std::string& object, std::string& problem);

  Commit root_;
  std::map<std::string, Tree> trees_;
};

}  // namespace sw::cli
