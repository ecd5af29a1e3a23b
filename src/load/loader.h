// How files reach the core.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"

namespace sw {

struct FileRequest {
  std::string path;      // With forward slashes, and no `.` or inner `..`.
  bool bundled = false;  // Part of a pack that was named, not of a file: `use demo` asks for "demo/pack.stat".

  // Set when rules are loaded: the folder of their entry file. A loader gives nothing outside it, unless its owner has
  // named further folders.
  std::optional<std::string> home;

  uint64_t most_bytes = limits::pack_bytes;  // A loader may stop once it has more than this.
};

// Whether a path starts at a root, a drive or a scheme, such as `res://`.
bool is_absolute(std::string_view path);

// Forward slashes, without `.`, an inner `..` or a final slash, so that one file has one name.
std::string normal_path(std::string path);

// Goes by the names alone, for files that are not on a disk.
bool is_inside(const std::string& path, const std::string& folder);

// Why a loader refuses a file. The loader adds how to allow it.
inline constexpr std::string_view outside_folders = "it is outside the folders that these rules may read";

class Loader {
 public:
  virtual ~Loader() = default;

  // Gives the file's bytes, in any encoding that people save, or else false and a few words on why not.
  virtual bool read(const FileRequest& request, std::string& bytes, std::string& problem) = 0;

  // For "did you mean".
  virtual std::vector<std::string> bundled_names() { return {}; }
};

// Reads from disk, and only inside a request's home and these folders, whatever `..` or a symbolic link may say.
class FolderLoader : public Loader {
 public:
  // A bundled pack is a folder directly inside one of `folders`. `advice` tells a user how to name another.
  explicit FolderLoader(std::vector<std::string> folders = {}, std::string advice = {})
      : folders_(std::move(folders)), advice_(std::move(advice)) {}

  // Whether a file, which need not exist, may be read for a request. If not, `problem` says so.
  bool allows(const FileRequest& request, const std::string& path, std::string& problem) const;

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override;

  // A folder's `pack.stat`; any other path as it is.
  static std::string entry_file(const std::string& path);

 private:
  std::vector<std::string> folders_;
  std::string advice_;
};

}  // namespace sw
