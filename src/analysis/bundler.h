// Makes the one file that a game ships.
#pragma once

#include "analysis/pack_files.h"

namespace sw {

struct Bundled {
  std::string text;
  std::vector<std::string> files;  // As it names them.
  std::vector<std::string> read;   // The paths that it was made from.
};

// Every line keeps its number, so that a fault in the shipped game names a place in the sources. Nothing after an
// error.
std::optional<Bundled> bundle_pack(PackFiles& files, const PackAddress& address, Problems& problems);

}  // namespace sw
