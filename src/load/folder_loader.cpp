#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "base/limits.h"
#include "load/loader.h"

namespace sw {
namespace {

namespace fs = std::filesystem;

fs::path from_utf8(const std::string& text) { return std::u8string(text.begin(), text.end()); }

// Both are resolved first, so that neither `..` nor a link leads outside unnoticed.
bool lies_inside(const fs::path& file, const std::string& root) {
  std::error_code problem;
  const fs::path folder = fs::canonical(from_utf8(root.empty() ? "." : root), problem);
  if (problem) return false;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(file, problem), problem);
  return !problem &&
         std::mismatch(folder.begin(), folder.end(), resolved.begin(), resolved.end()).first == folder.end();
}

}  // namespace

std::string FolderLoader::entry_file(const std::string& path) {
  std::error_code problem;
  if (!fs::is_directory(from_utf8(path), problem)) return path;
  return path + (path.ends_with('/') ? "" : "/") + "pack.stat";
}

bool FolderLoader::read(const FileRequest& request, std::string& bytes, std::string& problem) {
  std::error_code ignored;
  fs::path file = request.bundled ? fs::path() : from_utf8(request.path);
  for (size_t i = 0; request.bundled && i < roots_.size() && !fs::exists(file, ignored); ++i) {
    file = from_utf8(roots_[i]) / from_utf8(request.path);
  }
  const auto allows = [&](const std::string& root) { return lies_inside(file, root); };
  const auto refuse = [&](const char* why) {
    problem = why;
    return false;
  };
  if (!roots_.empty() && std::none_of(roots_.begin(), roots_.end(), allows))
    return refuse("it is outside the folders that may be read");
  if (!fs::exists(file, ignored)) return refuse("there is no such file");
  // A pipe or a device could keep a read waiting for ever.
  if (!fs::is_regular_file(file, ignored)) return refuse("it is not an ordinary file");
  std::ifstream stream(file, std::ios::binary);
  bytes.clear();
  // One block past the limit is enough for the caller to see that the file is too large.
  for (std::array<char, 16384> block{}; stream && bytes.size() <= limits::file_bytes;) {
    stream.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<size_t>(stream.gcount()));
  }
  return stream.eof() || stream.good() || refuse("it cannot be read");
}

}  // namespace sw
