#include "syntax/encoding.h"

#include <algorithm>
#include <cstdint>

namespace sw::syntax {
namespace {

// It stands for a byte that is no text. A real zero is none either: it shows UTF-16 without its mark.
constexpr char32_t unreadable = 0;

// Writes UTF-8, evening out the differences that nobody can see in an editor.
class TextWriter {
 public:
  explicit TextWriter(Spaces spaces) : evens_(spaces == Spaces::Evened) {}

  void put(char32_t c) {
    std::string& text = decoded.text;
    const bool second_half_of_line_end = c == '\n' && after_return_;
    after_return_ = c == '\r';
    if (second_half_of_line_end || c == 0xFEFF || (evens_ && (c == 0x200B || c == 0x2060))) return;
    if (c == '\r') c = '\n';
    if (evens_ && (c == 0xA0 || c == 0x202F || c == 0x3000 || (c >= 0x2000 && c <= 0x200A))) c = ' ';
    if (c == unreadable && !decoded.first_bad) decoded.first_bad = static_cast<uint32_t>(text.size());
    if (c == unreadable) c = 0xFFFD;
    const int extra = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    constexpr uint8_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(lead[extra] | c >> (6 * extra));
    for (int i = extra - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((c >> (6 * i)) & 0x3F));
  }

  DecodedText decoded;

 private:
  bool evens_;
  bool after_return_ = false;
};

bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }

// Takes one character off the front.
char32_t take_utf8(std::string_view& bytes) {
  const auto lead = static_cast<uint8_t>(bytes[0]);
  bytes.remove_prefix(1);
  const int extra = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
  if ((lead >= 0x80 && extra == 0) || lead > 0xF4) return unreadable;
  char32_t c = extra == 0 ? lead : lead & (0x3F >> extra);
  for (int n = 0; n < extra; ++n, bytes.remove_prefix(1)) {
    if (bytes.empty() || (bytes[0] & 0xC0) != 0x80) return unreadable;
    c = c << 6 | (bytes[0] & 0x3F);
  }
  constexpr char32_t least[] = {0, 0x80, 0x800, 0x10000};
  return c < least[extra] || c > 0x10FFFF || is_surrogate(c) ? unreadable : c;
}

void read_utf16(std::string_view bytes, bool big_endian, TextWriter& out) {
  const auto unit = [&](size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return unreadable;
    return static_cast<uint8_t>(bytes[at + big_endian]) | static_cast<uint8_t>(bytes[at + !big_endian]) << 8;
  };
  for (size_t i = 0; i < bytes.size(); i += 2) {
    char32_t c = unit(i);
    if ((c & 0xFC00) == 0xD800 && (unit(i + 2) & 0xFC00) == 0xDC00) {
      i += 2;
      c = 0x10000 + ((c & 0x3FF) << 10 | (unit(i) & 0x3FF));
    }
    out.put(is_surrogate(c) ? unreadable : c);
  }
}

void read_windows_1252(std::string_view bytes, TextWriter& out) {
  constexpr char16_t from_0x80[] = {0x20AC, 0,      0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                    0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0,      0x017D, 0,
                                    0,      0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                    0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0,      0x017E, 0x0178};
  for (const char c : bytes) {
    const auto byte = static_cast<uint8_t>(c);
    out.put(byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte);
  }
}

}  // namespace

DecodedText decode_text(std::string_view bytes, Encoding unmarked, Spaces spaces) {
  TextWriter out(spaces);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    read_utf16(bytes, bytes[0] == '\xFE', out);
    return std::move(out.decoded);
  }
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);  // The end-of-file mark of old Windows tools.
  if (unmarked == Encoding::Windows1252 && !bytes.starts_with("\xEF\xBB\xBF")) {
    read_windows_1252(bytes, out);
  } else {
    while (!bytes.empty()) out.put(take_utf8(bytes));
  }
  return std::move(out.decoded);
}

}  // namespace sw::syntax
