// What one `--column` shows.
#pragma once

#include <optional>

#include "analysis/precision.h"
#include "analysis/problems.h"
#include "load/snippet.h"

namespace sw {

struct SweepColumn {
  enum End : uint8_t { Only, Least, Most };  // Which of a formula's outcomes it shows.

  std::string name;  // Its label, or else its formula as it was given.
  std::string title;
  Display display;
  std::shared_ptr<Snippet> snippet;
  End end = Only;

  [[nodiscard]] bool is_chance() const { return sw::is_chance(*snippet->formula); }
};

// "Health: max_hp" as a label and a formula. The label may be in quotes, or missing.
std::pair<std::string, std::string> split_column(const std::string& text);

// Nothing, after an error, for a formula that has no one value to show.
std::optional<SweepColumn> make_column(const Rules& rules, const std::string& label, std::shared_ptr<Snippet> snippet,
                                       SweepColumn::End end, Problems& problems);

}  // namespace sw
