#include "load/loader.h"

#include <algorithm>

#include "base/text.h"

namespace sw {
namespace {

bool is_absolute(const std::string& path) { return path.starts_with('/') || (path.size() > 1 && path[1] == ':'); }

}  // namespace

std::string normal_path(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  std::vector<std::string_view> parts;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.push_back(part);
    }
  }
  std::string out = path.substr(0, std::min<size_t>(2, path.find_first_not_of('/')));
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
