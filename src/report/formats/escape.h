// Labels are other people's text. Each of these makes one stay plain text in a format.
#pragma once

#include <string>
#include <string_view>

namespace sw {

// A whole cell of text. What a spreadsheet might run gets an apostrophe before it, so do not pass numbers.
std::string csv_cell(std::string_view text);

// Excel reads a file in the system's code page unless it starts with a byte-order mark. Plain ASCII needs none.
std::string csv_file(std::string records);

// These are safe anywhere in a line: in a heading, an item or a cell. Line ends become spaces.
std::string markdown_text(std::string_view text);
std::string wiki_text(std::string_view text);

// Safe in elements and in attributes.
std::string xml_text(std::string_view text);

// A file's name as a shell needs it typed.
std::string shell_word(std::string_view name);

// The text, cut to `width` columns with an ellipsis if it is wider.
std::string shorten(std::string_view text, size_t width);

}  // namespace sw
