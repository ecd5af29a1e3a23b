#include "hooks.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "git.h"
#include "terminal.h"

namespace sw::cli {
namespace {

std::filesystem::path path_from_utf8(const std::string& path) { return std::u8string(path.begin(), path.end()); }

bool write_file(const std::string& name, const std::string& text) {
  const std::filesystem::path path = path_from_utf8(name);
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (!error) {
    std::ofstream file(path, std::ios::binary);
    if (file << text << std::flush) return true;
    error.assign(errno, std::generic_category());
  }
  print_problem(join("cannot write ", quote(name), ": ", error.message()));
  return false;
}

}  // namespace

int prepare(Json& request) { return request.contains("git") ? add_files_from_git(request) : 0; }

bool write_files(const Json& files, bool overwrite) {
  for (const auto& file : files.items()) {
    std::error_code ignored;
    if (overwrite || !std::filesystem::exists(path_from_utf8(file.key()), ignored)) continue;
    print_problem(join(quote(file.key()), " is already there, so nothing was written"), "choose another folder");
    return false;
  }
  for (const auto& file : files.items()) {
    if (!write_file(file.key(), file.value().get<std::string>())) return false;
  }
  return true;
}

}  // namespace sw::cli
