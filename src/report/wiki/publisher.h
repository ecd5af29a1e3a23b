// Reference pages in each format, and all that a wiki needs around them.
#pragma once

#include <map>

#include "analysis/problems.h"
#include "report/reference/reference.h"

namespace sw {

struct WikiOptions {
  std::string prefix;         // Of every title.
  std::string template_name;  // The wiki's own infobox, in which `{group}` stands for a page's group. May be empty.
  bool math = false;          // Whether a dump may use <math>.
};

class Publisher {
 public:
  Publisher(Reference& reference, WikiOptions options);

  [[nodiscard]] const std::string& title_of(const Page& page) const { return titles_.at(page.name); }

  // `format` is "markdown", "wiki", "text" or "csv". With Links::Pages there should be one page.
  std::string pages(const std::vector<const Page*>& chosen, std::string_view format, const Style& style, Links links);

  // The call of the template for each page that has figures. Empty if none has.
  std::string infobox_calls(const std::vector<const Page*>& chosen);

  // For an editor's page: on a wiki the call of `template_name`, if there is one, and otherwise a table.
  std::string infobox(const Page& page, std::string_view format, bool with_links);

  std::string data_module(const std::vector<const Page*>& chosen);

  // MediaWiki's XML: the pages, their categories, the infobox and the data module.
  std::string dump(const std::vector<const Page*>& chosen, Problems& problems);

  // A part of a page, with its links made good for the format, or else left as text.
  [[nodiscard]] std::string part(Document document, std::string_view format, bool with_links) const;

 private:
  [[nodiscard]] Line with_titles(Line line) const;
  [[nodiscard]] Document with_titles(Document document) const;
  [[nodiscard]] std::string game() const;
  [[nodiscard]] std::string category(const std::string& label) const;
  [[nodiscard]] std::string infobox_call(const Page& page, const Figures& figures) const;
  [[nodiscard]] std::string infobox_table(const Page& page, const Figures& figures) const;
  [[nodiscard]] std::string wiki_page(const Page& page, PageContent content, bool calls_template, bool math) const;

  Reference& reference_;
  WikiOptions options_;
  std::map<std::string, std::string> titles_;
};

}  // namespace sw
