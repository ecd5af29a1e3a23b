// A pack's figures as Lua, for a wiki's own templates.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/reference/reference.h"

namespace sw {

std::string lua_string(std::string_view text);

class DataModule {
 public:
  explicit DataModule(const Rules& rules);

  // An effect's or a preset's page.
  void add(const Page& page, const std::string& wiki_title, const PageContent& content);

  // One module, for `mw.loadData`.
  [[nodiscard]] std::string text() const;

  // The same by title, and in several modules if one would be too large for a wiki's page.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> modules(const std::string& title) const;

 private:
  void add_enum(const Enum& declared);
  void add_table(const Table& table);

  const Rules& rules_;
  std::vector<std::string> statements_;
};

}  // namespace sw
