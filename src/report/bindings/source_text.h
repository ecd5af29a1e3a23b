// What the writers of source code share: identifiers that are free, comments that stay comments, and indentation.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "report/bindings/interface.h"

namespace sw {

// From `maxHP`, these give `max_hp`, `MaxHP` and `maxHP`. An underscore goes before a leading digit.
std::string snake_case(std::string_view name);
std::string pascal_case(std::string_view name);
std::string as_written(std::string_view name);

// The identifiers of one scope. A reserved word gets an underscore after it, and a clash a number.
class IdentifierScope {
 public:
  using Spelling = std::string (*)(std::string_view);

  // `reserved` is words with spaces between.
  IdentifierScope(Spelling spell, std::string_view reserved) : spell_(spell) { reserve(reserved); }

  IdentifierScope& reserve(std::string_view words);
  std::string claim(std::string_view name);

  // The order in which the rules declare them plays no part, so that moving a line never swaps two identifiers.
  template <typename Item>
  std::vector<std::string> claim_all(const std::vector<Item>& items) {
    std::vector<std::string_view> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(name_of(item));
    return claim_names(names);
  }

 private:
  static std::string_view name_of(const Named& named) { return named.name; }
  static std::string_view name_of(const Export& item) { return item.named->name; }
  static std::string_view name_of(const ExportedKind& exported) { return exported.kind->name; }
  std::vector<std::string> claim_names(const std::vector<std::string_view>& names);

  Spelling spell_;
  std::set<std::string, std::less<>> reserved_;
  std::set<std::string, std::less<>> taken_;
};

// The label and the doc as one printable line that ends in a full stop, or nothing. So no backslash ends it.
std::string summary_line(const Named& named);

// "Test game", or else the pack's name. It is printable.
std::string pack_heading(const Rules& rules);

// "arena_rules". The name alone might be that of a function of the C library.
std::string default_name_space(const Rules& rules);

class SourceText {
 public:
  explicit SourceText(size_t indent_width) : indent_width_(indent_width) {}

  template <typename... Parts>
  void line(const Parts&... parts) {
    add_line(join(parts...));
  }
  template <typename... Parts>
  void open(const Parts&... parts) {
    line(parts...);
    ++depth_;
  }
  void close(std::string_view end);
  void gap();  // At most one empty line, and none at the start of a block.

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_line(std::string_view content);

  std::string text_;
  size_t indent_width_;
  size_t depth_ = 0;
};

}  // namespace sw
