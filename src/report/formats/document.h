// A report before it has a format. It holds plain text only, so each format does all of its own escaping.
#pragma once

#include <string>
#include <vector>

#include "report/style.h"

namespace sw {

struct Span {
  // A Figure starts a cell, and its detail is the number that a wiki sorts it by.
  enum Look : uint8_t { Plain, Strong, Good, Bad, Code, Math, Link, Figure };

  Span(std::string text_in, Look look_in = Plain, std::string detail_in = {})
      : text(std::move(text_in)), look(look_in), detail(std::move(detail_in)) {}
  Span(const char* text_in) : text(text_in) {}

  std::string text;
  Look look = Plain;
  std::string detail;  // The LaTeX, or the page that is linked to: its name, or on a wiki its title.
};

using Line = std::vector<Span>;

using Rows = std::vector<std::vector<Line>>;  // The first is the heading.

std::string plain_text(const Line& line);

// Their words stay.
void drop_links(Line& line);

// Those with nothing under their heading.
void drop_empty_columns(Rows& rows);

// A doc comment, in which `backticks` mark code and nothing else is markup.
Line doc_line(std::string_view doc);

struct Document {
  enum Sort : uint8_t { Heading, Paragraph, Bullet, Formula, Listing, Grid };

  struct Piece {
    Sort sort = Paragraph;
    int level = 1;  // Of a heading or a bullet.
    Line line;      // A listing is one span, of several lines. A grid's is its caption.
    std::string anchor = {};
    Rows rows = {};
    std::string alignment = {};  // `r` or `l` for each column.
    bool sortable = false;       // By a wiki's readers.
    Line words = {};             // A formula as it reads where nothing typesets it.
  };

  void heading(int level, std::string text, std::string anchor = {}) {
    pieces.push_back({Heading, level, {std::move(text)}, std::move(anchor)});
  }
  void paragraph(Line line) { pieces.push_back({Paragraph, 1, std::move(line)}); }
  void bullet(Line line, int level = 1) { pieces.push_back({Bullet, level, std::move(line)}); }
  void formula(Line words, const Span& typeset);  // A paragraph, unless the span is Math.
  void listing(std::string lines) { pieces.push_back({Listing, 1, {std::move(lines)}}); }
  void grid(Rows rows, std::string alignment = {}, Line caption = {}, bool sortable = false) {
    pieces.push_back({Grid, 1, std::move(caption), {}, std::move(rows), std::move(alignment), sortable});
  }

  void set_formulas_in_words();

  template <typename Visit>
  void each_line(const Visit& visit) {
    for (Piece& piece : pieces) {
      visit(piece.line);
      visit(piece.words);
      for (std::vector<Line>& row : piece.rows) {
        for (Line& cell : row) visit(cell);
      }
    }
  }

  std::vector<Piece> pieces;
};

// Where links lead: to anchors in the same document, or to pages of their own.
enum class Links : uint8_t { Inside, Pages };

std::string document_text(const Document& document, const Style& style);
std::string document_markdown(const Document& document, Links links = Links::Inside);
std::string document_wiki(const Document& document, Links links = Links::Inside);

// For the middle of somebody's sentence. `format` is "markdown" or "wiki".
std::string render_line(const Line& line, std::string_view format, Links links = Links::Pages);

// `format` is "text", "markdown" or "wiki".
std::string render_document(const Document& document, std::string_view format, const Style& style,
                            Links links = Links::Inside);

// One record. Its cells are already escaped, or are numbers.
std::string csv_record(const std::vector<std::string>& cells);

}  // namespace sw
