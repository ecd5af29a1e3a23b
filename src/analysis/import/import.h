// A pack that reads a game's own sheets, guessed from what they hold.
#pragma once

#include <optional>

#include "analysis/import/draft.h"
#include "analysis/import/given_sheet.h"
#include "analysis/pack_files.h"
#include "syntax/encoding.h"

namespace sw {

struct ImportedPack {
  importing::Draft draft;
  PackFiles::Texts files;  // `pack.stat`, and the sheets as they were given.
};

// The pack has been loaded, and holds no error. Nothing if that could not be done.
std::optional<ImportedPack> import_sheets(const std::vector<GivenSheet>& sheets, syntax::Encoding unmarked,
                                          Problems& problems);

}  // namespace sw
