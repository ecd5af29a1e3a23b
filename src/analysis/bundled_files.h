#pragma once

#include <span>
#include <string_view>

namespace sw {

struct BundledFile {
  std::string_view path;  // Such as "NAME/pack.stat".
  std::string_view text;
};

// Every rules file and sheet under packs/, sorted by path. The build writes the definition.
std::span<const BundledFile> bundled_files();

}  // namespace sw
