// Writing a reply's files, without harm to what is there.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "analysis/problems.h"

namespace sw::cli {

enum class Owner : uint8_t {
  User,     // They are there to be edited, and are never replaced.
  Program,  // A later run replaces them, unless somebody has changed them since.
  Bundler,  // A later run replaces any bundle, as nobody edits one.
};

// `files` is path to text, and each path lies in `folder`. If any would replace somebody's work or pass through a
// link, none is written.
bool write_files(const std::string& folder, const std::map<std::string, std::string>& files, Owner owner,
                 Problems& problems);

bool write_bundle_file(const std::string& path, const std::string& text, Problems& problems);

// Puts a text in the place of a file that a user has named. `was` is the `short_code` of what that must still hold, or
// nothing if it must not exist.
bool replace_file(const std::string& path, const std::string& text, const std::optional<std::string>& was,
                  Problems& problems);

}  // namespace sw::cli
