#include "git.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/pack_files.h"
#include "arguments.h"
#include "base/text.h"
#include "repository.h"

namespace sw::cli {
namespace {

// Keeps the files that it was asked for.
class CommitLoader : public Loader {
 public:
  CommitLoader(Checkout checkout, std::vector<std::string> allowed)
      : checkout_(std::move(checkout)), allowed_(std::move(allowed)) {}

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override {
    if (!allows(request)) {
      problem = join(outside_folders, "; ", allow_advice);
      missed_any = true;
      return false;
    }
    if (const auto known = texts.find(request.path); known != texts.end()) {
      bytes = known->second;
    } else if (checkout_.read(whole_path(request.path), bytes, problem)) {
      texts[request.path] = bytes;
    } else {
      missed_any = true;
      return false;
    }
    return true;
  }

  PackFiles::Texts texts;
  bool missed_any = false;

 private:
  static fs::path whole_path(const std::string& path) {
    return fs::absolute(to_path(path.empty() ? "." : path)).lexically_normal();
  }

  // The links that count are the commit's. What it does not have is taken to be where it would be today.
  fs::path place_of(const std::string& path) {
    const fs::path whole = whole_path(path);
    return checkout_.resolve(whole).value_or(real_path(whole));
  }

  bool allows(const FileRequest& request) {
    if (!request.home) return true;
    const fs::path file = place_of(request.path);
    const auto holds = [&](const std::string& folder) { return lies_in(file, place_of(folder)); };
    return holds(*request.home) || std::ranges::any_of(allowed_, holds);
  }

  Checkout checkout_;
  std::vector<std::string> allowed_;
};

// A hook's environment names a repository in a way that holds only in the current folder, and for no submodule. This
// gives that repository, and leaves git to find its own way from then on.
std::optional<Repository> take_named_repository(const fs::path& git) {
  const Repository here{git, "."};
  const bool is_named = !environment("GIT_DIR").empty() || !environment("GIT_WORK_TREE").empty();
  const std::string top = is_named ? here.line({"rev-parse", "--show-toplevel"}) : "";
  const std::string store = is_named ? here.line({"rev-parse", "--absolute-git-dir"}) : "";
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"})
    unset_environment(name);
  if (top.empty()) return std::nullopt;
  return Repository{git, real_path(to_path(top)), {"--git-dir=" + store, "--work-tree=" + top}};
}

// The file's folder, unless a link that git tracks leads there: that link is part of the pack's past.
fs::path folder_with_past(const fs::path& git, const std::string& file) {
  fs::path here;
  for (const fs::path& part : fs::absolute(to_path(file)).lexically_normal()) {
    const std::vector<std::string> is_tracked{"--literal-pathspecs", "ls-files", "--", path_text(part)};
    if (is_link(here / part) && !Repository{git, here}.line(is_tracked).empty()) return real_path(here);
    here /= part;
  }
  return real_path(here).parent_path();
}

std::optional<Repository> find_repository(const fs::path& git, const std::string& file, Problems& problems) {
  const bool names_work_tree = !environment("GIT_WORK_TREE").empty();
  std::optional<Repository> named = take_named_repository(git);
  Repository repository{git, folder_with_past(git, file)};
  const std::string top = repository.line({"rev-parse", "--show-toplevel"});
  if (named && lies_in(repository.top, named->top) && (names_work_tree || top.empty())) return named;
  if (top.empty()) {
    problems.wrong_call(join("git cannot open a repository that holds ", quote(file)),
                        complaint_of(repository.run({"rev-parse", "--show-toplevel"})));
    return std::nullopt;
  }
  repository.top = real_path(to_path(top));

  // Typed in a project, a commit is that project's, even if the pack is in one of its submodules.
  for (Repository outer = repository; !lies_in(real_path("."), outer.top);) {
    const std::string above = outer.line({"rev-parse", "--show-superproject-working-tree"});
    if (above.empty()) break;
    outer.top = real_path(to_path(above));
    if (lies_in(real_path("."), outer.top)) return outer;
  }
  return repository;
}

std::string find_commit(const Repository& repository, const std::string& revision, Problems& problems) {
  const std::string unknown = join("git knows no commit ", quote(revision));
  // A word that starts with a dash would be one of git's own options.
  if (revision.starts_with('-')) {
    problems.wrong_call(unknown);
    return {};
  }
  const std::string object = repository.line({"rev-parse", "--verify", revision});
  const std::string wanted = (object.empty() ? revision : object) + "^{commit}";
  std::string commit = repository.line({"rev-parse", "--verify", wanted});
  if (!commit.empty()) return commit;
  if (repository.line({"rev-parse", "--is-shallow-repository"}) == "true") {
    problems.wrong_call(unknown + ", in a shallow clone: fetch it, or run `git fetch --unshallow`",
                        complaint_of(repository.run({"rev-list", "-1", revision, "--"})));
  } else {
    problems.wrong_call(unknown, complaint_of(repository.run({"rev-parse", "--quiet", "--verify", wanted})));
  }
  return {};
}

}  // namespace

bool add_files_from_git(Json& request, const std::vector<std::string>& allowed, Problems& problems) {
  const auto name = request["old"].get<std::string>();
  const auto revision = request["git"].get<std::string>();
  if (request.contains("new"))
    return problems.wrong_call("--git compares one pack with its own past, so it takes no NEW");

  FolderLoader disk;
  const std::optional<PackAddress> address = PackFiles(&disk).locate(name, problems);
  if (!address) return false;
  if (address->entry.bundled) {
    return problems.wrong_call(join(quote(name), " is built into the program, so git knows nothing of it"),
                               "name a file or a folder");
  }
  const std::optional<fs::path> git = find_program("git");
  if (!git) return problems.wrong_call("git could not be started", "--git needs it on the PATH");
  const std::optional<Repository> repository = find_repository(*git, address->entry.path, problems);
  const std::string commit = repository ? find_commit(*repository, revision, problems) : "";
  if (!repository || commit.empty()) return false;

  CommitLoader past({*repository, commit}, allowed);
  std::string bytes;
  std::string why_not;
  if (!past.read(address->entry, bytes, why_not)) {
    return problems.wrong_call(join(quote(address->entry.path), " is not in commit ", quote(revision)),
                               why_not == Checkout::absent ? "" : why_not);
  }
  // Only loading tells which files a pack was made of then. The call loads it again, but could not tell why one is
  // missing.
  PackFiles files(&past);
  const Loaded loaded = load(files, address->entry, address->selection);
  if (past.missed_any && !loaded.pack) {
    problems.add(loaded.diagnostics);
    return problems.error(join("the rules at ", quote(revision), " do not load"));
  }
  request["old-files"] = past.texts;
  return true;
}

}  // namespace sw::cli
