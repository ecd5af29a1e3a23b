#include "load/loader.h"

#include <algorithm>

#include "base/text.h"

namespace sw {
namespace {

// The length of what a path starts from, which no `..` takes away: "/", "//", "C:/", "res://", "jar:file:///".
size_t root_length(std::string_view path) {
  constexpr std::string_view slashes = "/\\";
  const auto after_slashes = [&](size_t at) { return std::min(path.find_first_not_of(slashes, at), path.size()); };
  const size_t slash = path.find_first_of(slashes);
  if (slash == 0) return std::min<size_t>(2, after_slashes(0));
  if (path.size() > 1 && path[1] == ':') return slash == 2 ? 3 : 2;
  return slash != std::string_view::npos && path[slash - 1] == ':' ? after_slashes(slash) : 0;
}

}  // namespace

bool is_absolute(std::string_view path) { return root_length(path) > 0; }

std::string normal_path(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  std::vector<std::string_view> parts;
  std::string out = path.substr(0, root_length(path));
  for (std::string_view rest = std::string_view(path).substr(out.size()); !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.push_back(part);
    }
  }
  for (size_t i = 0; i < parts.size(); ++i) out += join(i > 0 ? "/" : "", parts[i]);
  return out;
}

bool is_inside(const std::string& path, const std::string& folder) {
  std::string prefix = normal_path(folder);
  if (!prefix.empty() && !prefix.ends_with('/')) prefix += '/';
  const std::string rest = path.starts_with(prefix) ? path.substr(prefix.size()) : "..";
  return rest != ".." && !rest.starts_with("../") && !is_absolute(rest);
}

}  // namespace sw
