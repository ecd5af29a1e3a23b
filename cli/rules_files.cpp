#include "rules_files.h"

#include <algorithm>

#include "load/loader.h"
#include "paths.h"
#include "report/style.h"

namespace sw::cli {
namespace {

void list_rules_files(const fs::path& folder, bool deep, std::vector<std::string>& found) {
  std::error_code error;
  const fs::path start = folder.empty() ? "." : folder;
  for (fs::recursive_directory_iterator at(start, fs::directory_options::skip_permission_denied, error), end;
       !error && at != end; at.increment(error)) {
    const std::string name = path_text(at->path().filename());
    const bool hidden = name.starts_with('.');
    if (!deep || hidden || name == "node_modules") at.disable_recursion_pending();
    if (std::error_code ignored; !hidden && lower_case(name).ends_with(".stat") && at->is_regular_file(ignored))
      found.push_back(normal_path(path_text(at->path())));
  }
  std::ranges::sort(found);
}

}  // namespace

std::vector<std::string> rules_files_in(const std::string& folder) {
  std::vector<std::string> found;
  list_rules_files(to_path(folder), true, found);
  return found;
}

std::string pack_folder_of(const std::string& file) {
  for (fs::path path = to_path(file); path.has_relative_path();) {
    path = path.parent_path();
    if (std::error_code ignored; fs::exists(path / "pack.stat", ignored)) return path.empty() ? "." : path_text(path);
  }
  return {};
}

std::vector<std::string> rules_files_near(const std::string& file) {
  if (const std::string folder = pack_folder_of(file); !folder.empty()) return rules_files_in(folder);
  std::vector<std::string> found;
  const fs::path folder = to_path(file).parent_path();
  list_rules_files(folder, false, found);
  if (folder.has_relative_path()) list_rules_files(folder.parent_path(), false, found);
  return found;
}

}  // namespace sw::cli
