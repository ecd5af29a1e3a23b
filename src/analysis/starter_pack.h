// The files that a new pack starts from.
#pragma once

#include <string>

#include "analysis/pack_files.h"

namespace sw {

// A small commented pack, named after its folder. Paths are within that folder.
PackFiles::Texts starter_pack(const std::string& folder);

// A bundled pack's files, likewise; empty if there is no such pack.
PackFiles::Texts copy_of_bundled(const std::string& name);

}  // namespace sw
