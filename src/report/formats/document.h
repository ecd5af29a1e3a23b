// A report before it has a format. It holds plain text only, so each format does all of its own escaping.
#pragma once

#include <string>
#include <vector>

#include "report/style.h"

namespace sw {

struct Span {
  enum Look : uint8_t { Plain, Strong, Good, Bad, Code, Math, Link };

  Span(std::string text_in, Look look_in = Plain, std::string detail_in = {})
      : text(std::move(text_in)), look(look_in), detail(std::move(detail_in)) {}
  Span(const char* text_in) : text(text_in) {}

  std::string text;
  Look look = Plain;
  std::string detail;  // The LaTeX, or the name of the page that is linked to.
};

using Line = std::vector<Span>;

std::string plain_text(const Line& line);

// A doc comment, in which `backticks` mark code and nothing else is markup.
Line doc_line(std::string_view doc);

struct Document {
  enum Sort : uint8_t { Heading, Paragraph, Bullet, Formula, Listing, Grid };

  struct Piece {
    Sort sort = Paragraph;
    int level = 1;  // Of a heading or a bullet.
    Line line;      // A listing is one span, of several lines. A grid's is its caption.
    std::string anchor = {};
    std::vector<std::vector<Line>> rows = {};  // The first is the heading.
    std::string alignment = {};                // `r` or `l` for each column.
  };

  void heading(int level, std::string text, std::string anchor = {}) {
    pieces.push_back({Heading, level, {std::move(text)}, std::move(anchor)});
  }
  void paragraph(Line line) { pieces.push_back({Paragraph, 1, std::move(line)}); }
  void bullet(Line line, int level = 1) { pieces.push_back({Bullet, level, std::move(line)}); }
  void formula(Span span) { pieces.push_back({Formula, 1, {std::move(span)}}); }
  void listing(std::string lines) { pieces.push_back({Listing, 1, {std::move(lines)}}); }
  void grid(std::vector<std::vector<Line>> rows, std::string alignment = {}, Line caption = {}) {
    pieces.push_back({Grid, 1, std::move(caption), {}, std::move(rows), std::move(alignment)});
  }

  std::vector<Piece> pieces;
};

// Where links lead: to anchors in the same document, or to pages of their own.
enum class Links : uint8_t { Inside, Pages };

std::string document_text(const Document& document, const Style& style);
std::string document_markdown(const Document& document, Links links = Links::Inside);
std::string document_wiki(const Document& document, Links links = Links::Inside);

// `format` is "text", "markdown" or "wiki".
std::string render_document(const Document& document, std::string_view format, const Style& style,
                            Links links = Links::Inside);

// One record. Its cells are already escaped, or are numbers.
std::string csv_record(const std::vector<std::string>& cells);

}  // namespace sw
