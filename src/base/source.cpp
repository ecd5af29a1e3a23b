#include "base/source.h"

#include <algorithm>

#include "base/text.h"

namespace sw {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

uint32_t count_characters(std::string_view text) {
  return static_cast<uint32_t>(std::count_if(text.begin(), text.end(), starts_character));
}

}  // namespace

Source::Source(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)), line_starts_{0} {
  for (uint32_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(i + 1);
  }
}

uint32_t Source::line_at(uint32_t offset) const {
  return static_cast<uint32_t>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) -
                               line_starts_.begin());
}

std::string Place::excerpt() const {
  std::string out;
  bool comment = false;
  bool quoted = false;
  bool escaped = false;
  for (const char c : text()) {
    comment = (c == '#' && !quoted) || (comment && c != '\n');
    if (comment) continue;
    quoted = c != '\n' && quoted != (c == '"' && !escaped);
    escaped = c == '\\' && !escaped;
    if (c != ' ' && c != '\t' && c != '\n') {
      out += c;
    } else if (!out.empty() && out.back() != ' ') {
      out += ' ';
    }
  }
  return out;
}

Location::Location(const Place& place) {
  if (!place.source) return;
  constexpr size_t margin = 160;
  const std::string_view text = place.source->text();
  file = place.source->name();
  line = place.source->line_at(place.begin);
  const size_t start = place.source->line_start(line);
  column = 1 + count_characters(text.substr(start, place.begin - start));

  size_t first = std::max(start + margin, size_t{place.begin}) - margin;
  size_t last = std::min({text.find('\n', place.begin), text.size(), place.begin + margin});
  while (first < place.begin && !starts_character(text[first])) ++first;
  while (last < text.size() && !starts_character(text[last])) ++last;
  line_text = text.substr(first, last - first);
  caret = 1 + count_characters(text.substr(first, place.begin - first));
  width = std::max(1U, count_characters(text.substr(place.begin, std::min<size_t>(place.end, last) - place.begin)));
}

std::string Location::to_string() const { return line == 0 ? file : join(file, ":", line, ":", column); }

}  // namespace sw
