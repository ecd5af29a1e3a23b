// A pack's reference pages: one for each stat, effect, kind, preset, enum with fields and table with keys, an index,
// and one for the rest. Nothing that is `not shown` has a page, a row or a link.
#pragma once

#include <memory>

#include "report/reference/worked_figures.h"

namespace sw {

class ReferenceWriter;

struct Page {
  std::string name;  // Safe as a file's name and an anchor. Unique even where case does not count.
  std::string title;
  std::string sort;               // "index", "stat", "effect", "enum", "table", "kind", "preset" or "rules"
  std::vector<Id> subjects = {};  // Members of one name share a page. Any other page has at most one.
  std::string group = {};         // Its family or kind, or else a word for its sort. It tells pages of one title apart.
  std::vector<std::string> categories = {};
};

struct PageContent {
  Document body;         // Its headings start at level 2.
  Figures infobox = {};  // Of an item or an enemy.
  Figures all_figures = {};
  std::vector<FigureTable> tables = {};
};

// Only the pages that are asked for are worked out.
class Reference {
 public:
  // The stand-in is the title of a pack that has no `pack` line.
  Reference(std::shared_ptr<const Pack> pack, const WorldOptions& options, const std::string& stand_in_title);
  ~Reference();

  [[nodiscard]] const Rules& rules() const;
  [[nodiscard]] const std::vector<Page>& pages() const;  // The index is first.
  PageContent content(const Page& page);

  // For an editor's own page. `kind` has the member.
  [[nodiscard]] Line formula(Id kind, Id member, bool typeset) const;
  [[nodiscard]] Line formula(const Expr& expr, bool typeset) const;
  [[nodiscard]] Document modifiers(Id kind, Id member) const;

 private:
  std::unique_ptr<ReferenceWriter> writer_;
};

}  // namespace sw
