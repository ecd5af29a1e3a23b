#include "base/printable.h"

#include <bit>
#include <cstdint>

namespace sw {
namespace {

struct Decoded {
  uint32_t code;
  size_t size;
};

constexpr Decoded stray_byte{0xFFFF, 1};

Decoded first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return stray_byte;
  uint32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return stray_byte;
    code = code << 6 | (byte & 0x3F);
  }
  const bool overlong = code < (size == 2 ? 0x80U : size == 3 ? 0x800U : 0x10000U);
  return overlong ? stray_byte : Decoded{code, size};
}

// C0 and C1; the line and paragraph separators; and those that set the direction of all that follows.
bool is_control_character(uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

// XML refuses a whole document for one of these.
bool is_no_character(uint32_t code) {
  return (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
}

}  // namespace

std::string printable(std::string_view text) { return printable_except("", text); }

std::string printable_except(std::string_view kept, std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (is_control_character(code) && kept.find(text[0]) == std::string_view::npos) {
      out += ' ';
    } else {
      out += is_no_character(code) ? "\xEF\xBF\xBD" : text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return out;
}

}  // namespace sw
