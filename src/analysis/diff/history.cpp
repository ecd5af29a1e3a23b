#include "analysis/diff/history.h"

#include "base/text.h"

namespace sw {

std::optional<PackHistory> read_history(PackFiles& files, const PackAddress& address, const Progress& progress,
                                        Problems& problems) {
  const auto load = [&](const Selection& selection) { return files.open_past({address.entry, selection}, problems); };
  const std::shared_ptr<const Pack> whole = files.open(address, problems);
  if (!whole) return std::nullopt;

  PackHistory history{whole->rules.title.empty() ? whole->rules.name : whole->rules.title};
  std::shared_ptr<const Pack> before;
  for (const Revision& revision : whole->revisions) {
    if (!revision.applied) continue;
    progress.report("Reading revisions", static_cast<double>(history.revisions.size()),
                    static_cast<double>(whole->revisions.size()));
    if (progress.cancelled()) {
      problems.error("the history was cancelled");
      return std::nullopt;
    }
    if (!before) before = load({"base"});
    std::shared_ptr<const Pack> after = before ? load({revision.name}) : nullptr;
    if (!after) {
      problems.error(join("the rules ", before ? "at" : "before", " revision ", quote(revision.name), " do not load"));
      return std::nullopt;
    }
    Comparison comparison(before->rules, after->rules);
    history.revisions.push_back({revision.name, revision.title(), revision.doc, revision.date,
                                 std::move(comparison.changes), std::move(comparison.renames)});
    before = std::move(after);
  }
  if (!address.settings.empty()) {
    before = load(address.selection);
    Comparison comparison(before->rules, whole->rules);
    history.revisions.push_back({.label = "Set for this command", .changes = std::move(comparison.changes)});
  }
  return history;
}

}  // namespace sw
