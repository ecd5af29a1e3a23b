// How files reach the core.
#pragma once

#include <string>
#include <vector>

namespace sw {

struct FileRequest {
  std::string path;      // With forward slashes, and no `.` or inner `..`.
  bool bundled = false;  // Part of a pack that was named, not of a file: `use demo` asks for "demo/pack.stat".
};

class Loader {
 public:
  virtual ~Loader() = default;

  // Gives the file's bytes, in any encoding that people save, or else false and a few words on why not.
  virtual bool read(const FileRequest& request, std::string& bytes, std::string& problem) = 0;

  // For "did you mean".
  virtual std::vector<std::string> bundled_names() { return {}; }
};

// Reads from disk, and only inside its roots, whatever `..` or a symbolic link may say.
class FolderLoader : public Loader {
 public:
  // With no roots it reads anywhere. A bundled pack is a folder directly inside a root.
  explicit FolderLoader(std::vector<std::string> roots = {}) : roots_(std::move(roots)) {}

  bool read(const FileRequest& request, std::string& bytes, std::string& problem) override;

  // A folder's `pack.stat`; any other path as it is.
  static std::string entry_file(const std::string& path);

 private:
  std::vector<std::string> roots_;
};

}  // namespace sw
