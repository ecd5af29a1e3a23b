#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "base/ranges.h"
#include "base/text.h"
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

bool FolderLoader::allows(const FileRequest& request, const std::string& path, std::string& problem) const {
  const auto holds = [&](const std::string& folder) { return lies_inside(from_utf8(path), folder); };
  if (!request.home || (!request.bundled && holds(*request.home)) || ranges::any_of(folders_, holds)) return true;
  problem = join(outside_folders, advice_.empty() ? "" : "; ", advice_);
  return false;
}

bool FolderLoader::read(const FileRequest& request, std::string& bytes, std::string& problem) {
  std::error_code ignored;
  std::string path = request.bundled ? "" : request.path;
  for (size_t i = 0; request.bundled && i < folders_.size() && !fs::exists(from_utf8(path), ignored); ++i)
    path = join(folders_[i].empty() ? "." : folders_[i], "/", request.path);
  if (!allows(request, path, problem)) return false;

  const fs::path file = from_utf8(path);
  const auto refuse = [&](const char* why) {
    problem = why;
    return false;
  };
  if (!fs::exists(file, ignored)) return refuse("there is no such file");
  // A pipe or a device could keep a read waiting for ever.
  if (!fs::is_regular_file(file, ignored)) return refuse("it is not an ordinary file");
  std::ifstream stream(file, std::ios::binary);
  bytes.clear();
  // One block past the limit is enough for the caller to see that the file is too large.
  for (std::array<char, 16384> block{}; stream && bytes.size() <= request.most_bytes;) {
    stream.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<size_t>(stream.gcount()));
  }
  return stream.eof() || stream.good() || refuse("it cannot be read");
}

}  // namespace sw
