// Finding rules files on disk.
#pragma once

#include <string>
#include <vector>

namespace sw::cli {

// All below a folder, in order. Hidden folders and `node_modules` are passed over, and links to folders not followed.
std::vector<std::string> rules_files_in(const std::string& folder);

// The nearest folder above a file that has a `pack.stat`, or else nothing.
std::string pack_folder_of(const std::string& file);

// Those that may use a file, where no project says how far to look.
std::vector<std::string> rules_files_near(const std::string& file);

}  // namespace sw::cli
