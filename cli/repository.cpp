#include "repository.h"

#include <algorithm>
#include <sstream>

#include "base/text.h"

namespace sw::cli {
namespace {

constexpr std::string_view folder_mode = "040000";
constexpr std::string_view link_mode = "120000";
constexpr std::string_view submodule_mode = "160000";
constexpr int most_links = 40;

bool fail_because(std::string& problem, std::string why) {
  problem = std::move(why);
  return false;
}

fs::path joined(fs::path start, fs::path::iterator from, const fs::path::iterator& to) {
  for (; from != to; ++from) start /= *from;
  return start;
}

}  // namespace

Finished Repository::run(std::vector<std::string> words) const {
  words.insert(words.begin(), options.begin(), options.end());
  words.insert(words.begin(), {"-C", path_text(top)});
  return run_program(program, words).value_or(Finished{.errors = join(quote(path_text(program)), " did not start")});
}

std::string Repository::line(std::vector<std::string> words) const {
  const Finished finished = run(std::move(words));
  return finished.exit_code == 0 ? finished.output.substr(0, finished.output.find_first_of("\r\n")) : "";
}

std::string complaint_of(const Finished& finished) {
  const std::string words = finished.errors.substr(0, finished.errors.find_last_not_of("\r\n") + 1);
  return words.empty() ? "" : "git says: " + words;
}

fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool Checkout::read(const fs::path& path, std::string& bytes, std::string& problem) {
  Found found;
  if (!find(path, most_links, found, problem)) return false;
  const auto& [commit, entry, here] = found;
  if (entry.mode == folder_mode || entry.mode == submodule_mode) return fail_because(problem, "it was a folder");

  // Git from 2.43 on takes the attributes from the commit. An older one ignores the setting, and uses today's.
  Finished shown =
      commit.repository.run({"-c", "attr.tree=" + commit.id, "cat-file", "--filters",
                             "--path=" + path_text(here.lexically_relative(commit.repository.top)), entry.object});
  if (shown.exit_code != 0) return fail_because(problem, complaint_of(shown));
  bytes = std::move(shown.output);
  return true;
}

std::optional<fs::path> Checkout::resolve(const fs::path& path) {
  Found found;
  std::string ignored;
  return find(path, most_links, found, ignored) ? std::optional(found.path) : std::nullopt;
}

const Checkout::Tree* Checkout::list(const Repository& repository, const std::string& object, std::string& problem) {
  if (const auto known = trees_.find(object); known != trees_.end()) return &known->second;
  const Finished listed = repository.run({"ls-tree", "-z", "--full-tree", object});
  if (listed.exit_code != 0) {
    problem = complaint_of(listed);
    return nullptr;
  }
  Tree& tree = trees_[object];
  std::istringstream rows(listed.output);
  Entry entry;
  for (std::string type, name; rows >> entry.mode >> type >> entry.object && std::getline(rows.ignore(), name, '\0');) {
    tree[name] = entry;
  }
  return &tree;
}

bool Checkout::find(const fs::path& path, int links_left, Found& result, std::string& problem) {
  // Today's disk leads as far as the work tree. From there on only the commit counts, as a link may have moved since.
  fs::path outer;
  auto part = path.begin();
  while (part != path.end() && !(outer.is_absolute() && lies_in(real_path(outer), root_.repository.top)))
    outer /= *part++;
  if (!lies_in(real_path(outer), root_.repository.top))
    return fail_because(problem, "it lies outside the repository, so git does not know its past");
  const fs::path inner = joined(real_path(outer), part, path.end()).lexically_relative(root_.repository.top);

  Commit commit = root_;
  Entry entry{std::string(folder_mode), commit.id};
  fs::path here = root_.repository.top;
  for (part = inner.begin(); part != inner.end();) {
    if (*part == "." || part->empty()) {
      ++part;
      continue;
    }
    if (*part == "..") return find(joined(here.parent_path(), ++part, inner.end()), links_left, result, problem);
    const bool is_submodule = entry.mode == submodule_mode;
    if (is_submodule) commit = {{commit.repository.program, here}, entry.object};
    if (!is_submodule && entry.mode != folder_mode) return fail_because(problem, absent);
    const Tree* tree = list(commit.repository, entry.object, problem);
    if (!tree && is_submodule) {
      problem = join("the submodule ", quote(path_text(here.lexically_relative(root_.repository.top))),
                     " must be checked out, and have fetched commit ", entry.object, "; ", problem);
    }
    if (!tree) return false;
    const auto found = tree->find(path_text(*part));
    if (found == tree->end()) return fail_because(problem, absent);
    entry = found->second;
    if (entry.mode == link_mode) {
      if (links_left == 0) return fail_because(problem, "its links go round in a circle");
      const Finished target = commit.repository.run({"cat-file", "blob", entry.object});
      if (target.exit_code != 0) return fail_because(problem, complaint_of(target));
      return find(joined(here / to_path(target.output), ++part, inner.end()), links_left - 1, result, problem);
    }
    here /= *part++;
  }
  result = {commit, entry, here};
  return true;
}

}  // namespace sw::cli
