// A pack's reference pages: one for each stat, effect, enum with fields and table with keys, an index, and one for the
// rest. Nothing that is `not shown` has a page, a row or a link.
#pragma once

#include "report/formats/document.h"
#include "rules/model/rules.h"

namespace sw {

struct Page {
  std::string name;  // Safe as a file's name, an anchor and a wiki's title. Unique even where case does not count.
  std::string title;
  std::string sort;  // "index", "stat", "effect", "enum", "table" or "rules"
  Document body;     // Its headings start at level 2.
};

std::vector<Page> reference_pages(const Rules& rules);

// `format` is "markdown", "wiki", "text" or "csv". With Links::Pages there should be one page.
std::string render_pages(const std::vector<const Page*>& pages, std::string_view format, const Style& style,
                         Links links);

}  // namespace sw
