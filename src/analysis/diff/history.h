// What each revision of a pack changed.
#pragma once

#include "analysis/diff/changes.h"
#include "analysis/pack_files.h"
#include "analysis/progress.h"

namespace sw {

struct RevisionChanges {
  std::string name;
  std::string label;
  std::string doc;
  std::string date;
  std::vector<RuleChange> changes;
  std::vector<Rename> renames;
};

struct PackHistory {
  std::string title;
  std::vector<RevisionChanges> revisions;  // Oldest first, up to the one that the address selects.
};

// Nothing after an error. Variants are left out, since they are written against the newest rules.
std::optional<PackHistory> read_history(PackFiles& files, const PackAddress& address, const Progress& progress,
                                        Problems& problems);

}  // namespace sw
