// What pages are called on a wiki.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/reference/reference.h"

namespace sw {

// A label as a title that MediaWiki takes as it stands, and reads as no namespace, other wiki or relative path.
std::string wiki_title(std::string_view label);

// Why titles cannot start with this, or an empty string. A prefix may name a namespace or a parent page.
std::string prefix_problem(std::string_view prefix);

// From each page's name to its title, which is its label. Pages of one label get their group in brackets.
std::map<std::string, std::string> wiki_titles(const std::vector<Page>& pages, const std::string& prefix);

}  // namespace sw
