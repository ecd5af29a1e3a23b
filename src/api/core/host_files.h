// Reads files as sw_load_options says: from the host's callback or from disk.
#pragma once

#include <algorithm>

#include "api/core/boundary.h"
#include "base/ranges.h"
#include "base/text.h"
#include "load/loader.h"

namespace sw::api {

class HostFiles : public Loader {
 public:
  explicit HostFiles(const sw_load_options& options)
      : options_(options), disk_(folders(options), std::string(advice)) {}

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override {
    if (!read_anywhere(request, bytes, problem)) return false;
    paths_.push_back(place_of(request));
    return true;
  }

  // Of all that was read.
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

 private:
  static constexpr std::string_view advice =
      "to allow that, list its folder and the entry file's in the option `folders`";

  static std::vector<std::string> folders(const sw_load_options& options) {
    std::vector<std::string> roots;
    for (const sw_string& folder : std::span(options.folders, options.folder_count)) roots.emplace_back(view(folder));
    return roots;
  }

  bool read_anywhere(const FileRequest& request, std::string& bytes, std::string& problem) {
    // Where the host names folders, they are all that can be read: the entry's path may be a stranger's too.
    const std::vector<std::string> named = folders(options_);
    if (!options_.read)
      return disk_.read(named.empty() ? request : FileRequest{request.path, request.bundled, named[0]}, bytes, problem);

    const auto holds = [&](const std::string& folder) { return is_inside(request.path, folder); };
    // A pack that is asked for by name has its own folder for a home.
    const std::string top = request.path.substr(0, request.path.find('/'));
    if (request.bundled && !top.empty() && top != ".." && request.path == top + "/pack.stat") packs_.push_back(top);
    const bool is_at_home = !request.home || (request.bundled ? ranges::any_of(packs_, holds) : holds(*request.home));
    if (!is_at_home && ranges::none_of(named, holds)) {
      problem = join(outside_folders, "; ", advice);
      return false;
    }
    sw_string answer{};
    const bool found = options_.read(options_.user, lend(request.path), request.bundled, &answer);
    (found ? bytes : problem) = view(answer);
    if (!found && problem.empty()) problem = "the host has no such file";
    return found;
  }

  // A pack that was named lies in the first folder that has it.
  [[nodiscard]] std::string place_of(const FileRequest& request) const {
    if (options_.read || !request.bundled) return request.path;
    for (const std::string& folder : folders(options_)) {
      std::string bytes;
      std::string problem;
      if (FolderLoader({folder}).read(request, bytes, problem)) return folder + "/" + request.path;
    }
    return request.path;
  }

  sw_load_options options_;
  FolderLoader disk_;
  std::vector<std::string> packs_;
  std::vector<std::string> paths_;
};

inline bool read_load_options(const sw_load_options* given, sw_load_options& out) {
  return read_options(given, out) && (out.folders || out.folder_count == 0);
}

}  // namespace sw::api
