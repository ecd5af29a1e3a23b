// A pack's files as one text. docs/shipping.md describes the format.
#pragma once

#include <optional>
#include <span>

#include "base/diagnostics.h"

namespace sw {

// A rules file or a sheet. The first is the entry.
struct BundlePart {
  std::string name;           // From the entry's folder, or as "demo/pack.stat" if it is `named`.
  bool named = false;         // It is of a pack that `use` asks for by name, which other files may ask for too.
  std::vector<size_t> reads;  // The part that each of its `use` lines stands for, and then each of its sheets.
  std::string_view text;
};

bool is_bundle(std::string_view text);

// Nothing after an error.
std::optional<std::vector<BundlePart>> read_bundle(const Source& source, Diagnostics& diagnostics);

std::string write_bundle(std::span<const BundlePart> parts);

}  // namespace sw
