// Taking apart what a user typed, before any of it is compiled.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sw {

// Letters, digits and underscores. Bytes outside ASCII count too, and are left for the compiler to judge.
bool is_name_character(char c);

std::string without_margins(std::string_view text);

// Where `wanted` first stands outside brackets and quotes, or npos.
size_t find_outside_brackets(std::string_view text, std::string_view wanted, size_t from = 0);

// Cuts at the commas that are outside all brackets. Pieces lose their margins, and empty ones are left out.
std::vector<std::string> split_list(std::string_view text);

}  // namespace sw
