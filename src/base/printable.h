// Other people's text, made safe to show.
#pragma once

#include <string>
#include <string_view>

namespace sw {

// Control characters become spaces, so that a label can neither break a line, reverse it nor talk to the terminal.
// What is no character at all, such as a stray byte or U+FFFF, becomes U+FFFD.
std::string printable(std::string_view text);

// The same, but the ASCII controls in `kept` stay.
std::string printable_except(std::string_view kept, std::string_view text);

}  // namespace sw
