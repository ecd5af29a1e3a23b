#include "report/wiki/titles.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

// Of MediaWiki's 255 bytes, the rest are for a prefix and a bracket.
constexpr size_t longest_label = 90;
constexpr size_t longest_prefix = 60;

// Equal for titles that a wiki, or a reader, would take for one.
std::string folded_title(const std::string& title) {
  utf8proc_uint8_t* folded = utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(title.c_str()));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, &std::free);
  return folded ? reinterpret_cast<const char*>(folded) : title;
}

// A wiki does the same, in any script.
std::string with_capital(const std::string& title) {
  utf8proc_int32_t first = 0;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(title.data());
  const utf8proc_ssize_t length = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(title.size()), &first);
  std::array<utf8proc_uint8_t, 4> capital{};
  const utf8proc_ssize_t written = utf8proc_encode_char(utf8proc_totitle(first), capital.data());
  return std::string(capital.begin(), capital.begin() + written) + title.substr(static_cast<size_t>(length));
}

std::string_view stand_in_for(std::string_view text, size_t at) {
  const char after = at + 1 < text.size() ? text[at + 1] : ' ';
  switch (text[at]) {
    case '[':
    case '{':
    case '<': return "(";
    case ']':
    case '}':
    case '>': return ")";
    case '|':
    case ':': return " - ";
    case '#':
    case '_': return " ";
    case '/': return at == 0 || text[at - 1] == '.' || after == '.' || after == ' ' ? " - " : "/";
    // What could be read as an escape, or as a signature, is broken up.
    case '%': return after == ' ' ? "%" : "% ";
    case '&': return text.find(';', at) == std::string_view::npos ? "&" : "& ";
    case '~': return after == '~' ? "" : "~";
    default: return text.substr(at, 1);
  }
}

// Items and enemies are what readers look for first.
int claim_to_label(const Page& page) {
  return page.sort == "index" ? 0 : page.sort == "preset" ? 1 : page.sort == "stat" ? 2 : page.sort == "effect" ? 3 : 4;
}

}  // namespace

std::string wiki_title(std::string_view label) {
  const std::string text = printable(label);
  std::string title;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool starts_character = (static_cast<unsigned char>(text[i]) & 0xC0U) != 0x80;
    if (starts_character && title.size() >= longest_label) break;
    const bool is_lost = text.compare(i, 3, "\uFFFD") == 0;
    if (is_lost) i += 2;
    for (const char c : is_lost ? "?" : stand_in_for(text, i)) {
      if (c != ' ' || (!title.empty() && title.back() != ' ')) title += c;
    }
  }
  title.erase(title.find_last_not_of(' ') + 1);
  return title.find_first_not_of('.') == std::string::npos ? "Untitled" : with_capital(title);
}

std::string prefix_problem(std::string_view prefix) {
  if (prefix.size() > longest_prefix) return join("it is longer than ", longest_prefix, " bytes");
  if (printable(prefix) != prefix) return "it holds a control character";
  if (const size_t bad = prefix.find_first_of("#<>[]|{}%&~"); bad != std::string_view::npos)
    return join("a title cannot hold ", quote(prefix.substr(bad, 1)));
  const bool is_relative = !prefix.empty() && std::string_view(":/. _").find(prefix[0]) != std::string_view::npos;
  return is_relative ? join("a title cannot start with ", quote(prefix.substr(0, 1))) : "";
}

std::map<std::string, std::string> wiki_titles(const std::vector<Page>& pages, const std::string& prefix) {
  std::vector<const Page*> order(pages.size());
  std::ranges::transform(pages, order.begin(), [](const Page& page) { return &page; });
  std::ranges::stable_sort(order, {}, [](const Page* page) { return claim_to_label(*page); });
  std::set<std::string> taken;
  if (prefix.empty()) taken = {"main page"};
  std::map<std::string, std::string> titles;
  const auto claim = [&](const Page& page, const std::string& title) {
    const bool is_free = taken.insert(folded_title(title)).second;
    if (is_free) titles[page.name] = prefix + title;
    return is_free;
  };
  // A label that is somebody's own is not given away to tell two others apart.
  std::erase_if(order, [&](const Page* page) {
    return claim(
        *page, wiki_title(page->sort == "rules" ? join(pages[0].title, " - ", in_sentence(page->title)) : page->title));
  });
  for (const Page* page : order) {
    const std::string label = wiki_title(page->title);
    const std::string group = in_sentence(wiki_title(page->group.empty() ? page->sort : page->group));
    bool claimed = claim(*page, join(label, " (", group, ")"));
    for (int number = 2; !claimed; ++number) claimed = claim(*page, join(label, " (", group, " ", number, ")"));
  }
  return titles;
}

}  // namespace sw
