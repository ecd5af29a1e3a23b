// Text files, as people really save them.
#pragma once

#include <string>
#include <string_view>

namespace sw::syntax {

// UTF-8 with `\n` line ends and ordinary spaces, from UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
std::string decode_text(std::string_view bytes);

}  // namespace sw::syntax
