// Text for a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/printable.h"

namespace sw {

enum class Ink : uint8_t { Plain, Bold, Dim, Good, Bad, Warning, Accent };

struct Style {
  bool colour = false;

  // The text made printable, in colour if that is on.
  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const;
};

// A whole report made printable, but for its line ends, tabs and, if `style` has colour, the codes of Style::paint.
std::string printable_report(std::string_view text, const Style& style);

// In terminal columns.
size_t display_width(std::string_view text);

// "1 test", "3 tests".
std::string counted(size_t count, std::string_view noun);

std::string lower_case(std::string_view text);

// An empty item is left out.
void add_to_list(std::string& list, std::string_view item, std::string_view separator = ", ");

// A word that is too long keeps a line to itself.
std::vector<std::string> wrap_words(std::string_view text, size_t width);

}  // namespace sw
