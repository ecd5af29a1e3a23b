// Source files, and places in them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sw {

class Source {
 public:
  // `text` is UTF-8.
  Source(std::string name, std::string text);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  // Lines count from 1.
  [[nodiscard]] uint32_t line_at(uint32_t offset) const;
  [[nodiscard]] uint32_t line_start(uint32_t line) const { return line_starts_[line - 1]; }

  // Of the pack that it is part of. A pack's number is above those of the packs that it uses.
  uint32_t pack_number = UINT32_MAX;

 private:
  std::string name_;
  std::string text_;
  std::vector<uint32_t> line_starts_;
};

// A stretch of a source, good for as long as its pack or snippet lives.
struct Place {
  const Source* source = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] std::string_view text() const { return source ? source->text().substr(begin, end - begin) : ""; }
  [[nodiscard]] Place to(const Place& last) const { return {source, begin, last.end < begin ? begin : last.end}; }
  [[nodiscard]] bool contains(const Place& inner) const {
    return source == inner.source && begin <= inner.begin && inner.end <= end;
  }

  // The text on one line, without comments.
  [[nodiscard]] std::string excerpt() const;
};

// A place that stands on its own. Columns and widths count characters, from 1; line 0 means no place.
struct Location {
  Location() = default;
  explicit Location(const Place& place);

  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t width = 0;
  std::string line_text;  // A very long line is cut down to the part around the place,
  uint32_t caret = 0;     // so this is the place's column within line_text.

  [[nodiscard]] std::string to_string() const;
};

}  // namespace sw
