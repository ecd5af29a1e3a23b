#include "analysis/check_history.h"

#include <algorithm>

#include "base/text.h"

namespace sw {
namespace {

// In bytes of rules and sheets, so that what is checked does not depend on the machine.
constexpr size_t usual_reading = size_t{16} << 20;

struct OtherRules {
  Selection selection;
  Place place;  // Of the variant, or of the first revision that is left out.
  std::vector<Diagnostic> diagnostics = {};
  bool loaded = false;
};

// Those of the packs that it uses are for their authors to check, and a mod need not fit them all.
std::vector<OtherRules> other_rules_of(const Pack& pack) {
  const auto is_its_own = [&](const Named& changes) {
    return changes.place.source->pack_number == pack.sources.front().pack_number;
  };
  std::vector<OtherRules> past;
  std::string before = "base";
  for (const Revision& revision : pack.revisions) {
    if (!revision.applied) continue;
    if (is_its_own(revision)) past.push_back({{before}, revision.place});
    before = revision.name;
  }
  std::vector<OtherRules> others;
  for (const auto& variant : pack.variants) {
    if (is_its_own(variant) && !variant.applied) others.push_back({{"", {variant.name}}, variant.place});
  }
  others.insert(others.end(), past.rbegin(), past.rend());
  return others;
}

// Today's game runs whatever its past was like, so a mistake there is a warning, and a warning there is nothing.
void report_other_rules(OtherRules& other, Problems& problems) {
  const bool is_past = other.selection.variants.empty();
  for (Diagnostic& diagnostic : other.diagnostics) {
    if (is_past && diagnostic.severity != Severity::Error) continue;
    if (is_past) {
      diagnostic.severity = Severity::Warning;
      diagnostic.message.insert(0, join("the rules do not load at ", quote(other.selection.revision), ": "));
    }
    diagnostic.note(other.place, is_past ? "that is, before this revision" : "with this variant");
    if (problems.list().size() < limits::diagnostics) problems.add(std::move(diagnostic));
    if (is_past) break;
  }
}

}  // namespace

std::vector<std::string> check_history(const Pack& pack, bool all, const Progress& progress, Problems& problems) {
  std::vector<OtherRules> others = other_rules_of(pack);
  size_t size = 1;
  for (const Source& source : pack.sources) size += source.text().size();
  const size_t count = all ? others.size() : std::min(others.size(), usual_reading / size);
  parallel_for(count, progress, "Checking variants and revisions", [&](size_t index, unsigned) {
    others[index].diagnostics = reselect(pack, others[index].selection).diagnostics;
    return others[index].loaded = true;
  });
  std::vector<std::string> left;
  for (OtherRules& other : others) {
    report_other_rules(other, problems);
    if (!other.loaded) left.push_back(other.selection.to_string());
  }
  return left;
}

}  // namespace sw
