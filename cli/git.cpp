#include "git.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "analysis/pack_files.h"
#include "base/text.h"
#include "process.h"
#include "terminal.h"

namespace sw::cli {
namespace {

constexpr int git_wrong_call = 2;

std::filesystem::path real_path(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path path = std::u8string(name.begin(), name.end());
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

// Reads files as a commit has them, and keeps those that it was asked for.
class CommitLoader : public Loader {
 public:
  CommitLoader(std::filesystem::path folder, std::string commit)
      : folder_(std::move(folder)), commit_(std::move(commit)) {}

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override {
    if (!texts.contains(request.path)) {
      const std::string relative = path_text(real_path(request.path).lexically_relative(folder_));
      const auto shown =
          run_program({"git", "-C", path_text(folder_), "cat-file", "blob", join(commit_, ":./", relative)});
      if (!shown || !shown->succeeded) {
        problem = "that commit does not have it";
        return false;
      }
      texts[request.path] = shown->output;
    }
    bytes = texts[request.path];
    return true;
  }

  PackFiles::Texts texts;

 private:
  std::filesystem::path folder_;
  std::string commit_;
};

int refuse_git(std::string message, std::string hint = {}) {
  print_problem(std::move(message), std::move(hint));
  return git_wrong_call;
}

}  // namespace

int add_files_from_git(Json& request) {
  const auto name = request["old"].get<std::string>();
  const auto revision = request["git"].get<std::string>();
  if (request.contains("new")) return refuse_git("--git compares one pack with its own past, so it takes no NEW");

  FolderLoader disk;
  Problems problems;
  const std::optional<PackAddress> address = PackFiles(&disk).locate(name, problems);
  if (!address) return refuse_git(problems.list().front().message, problems.list().front().hint);
  if (address->entry.bundled) {
    return refuse_git(join(quote(name), " is built into the program, so git knows nothing of it"),
                      "name a file or a folder");
  }

  const std::filesystem::path folder = real_path(address->entry.path).parent_path();
  const auto git = [&](const std::string& flag, const std::string& argument) {
    return run_program({"git", "-C", path_text(folder), "rev-parse", flag, argument});
  };
  const std::optional<Finished> repository = git("--quiet", "--show-toplevel");
  if (!repository) return refuse_git("git could not be started", "--git needs it on the PATH");
  if (!repository->succeeded) return refuse_git(join(quote(name), " is not in a git repository"));
  // A word that starts with a dash would be one of git's own options.
  const auto commit = revision.starts_with('-') ? std::nullopt : git("--verify", revision + "^{commit}");
  if (!commit || !commit->succeeded) return refuse_git(join("git knows no commit ", quote(revision)));

  // Only loading tells which files a pack was made of then. Its errors are told when the call loads it again.
  CommitLoader past(folder, commit->output.substr(0, commit->output.find_first_of("\r\n")));
  PackFiles files(&past);
  load(files, address->entry, address->selection);
  if (past.texts.empty()) return refuse_git(join(quote(address->entry.path), " is not in commit ", quote(revision)));
  request["old-files"] = past.texts;
  return 0;
}

}  // namespace sw::cli
