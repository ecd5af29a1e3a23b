#include "report/formats/document.h"

#include <algorithm>

#include "base/text.h"
#include "report/formats/escape.h"
#include "report/text_table.h"

namespace sw {
namespace {

using Piece = Document::Piece;

bool is_right_aligned(const Piece& grid, size_t column) {
  return column < grid.alignment.size() && grid.alignment[column] == 'r';
}

template <typename Write>
std::string each_line(std::string_view text, const Write& write) {
  std::string out;
  for (size_t from = 0; from <= text.size();) {
    const size_t end = std::min(text.find('\n', from), text.size());
    out += write(text.substr(from, end - from)) + '\n';
    from = end + 1;
  }
  return out;
}

// A blank line stands between pieces, except within a list.
template <typename Write>
std::string each_piece(const Document& document, const Write& write) {
  std::string out;
  const Piece* last = nullptr;
  for (const Piece& piece : document.pieces) {
    if (last && (last->sort != Document::Bullet || piece.sort != Document::Bullet)) out += '\n';
    out += write(piece);
    last = &piece;
  }
  return out;
}

// Neighbouring plain spans are escaped as one, so that markup cannot form where they meet.
Line merged(const Line& line) {
  Line out;
  for (Span span : line) {
    if (span.look == Span::Good || span.look == Span::Bad || span.look == Span::Figure) span.look = Span::Plain;
    if (!out.empty() && out.back().look == Span::Plain && span.look == Span::Plain) {
      out.back().text += span.text;
    } else if (!span.text.empty()) {
      out.push_back(std::move(span));
    }
  }
  return out;
}

// What is markup only at the start of a line is left alone after another span.
std::string escape_inside(std::string (*escape)(std::string_view), const Span& span, const Line& line) {
  const bool is_first = &span == line.data();
  return is_first || span.look != Span::Plain ? escape(span.text) : escape(join(",", span.text)).substr(1);
}

std::string markdown_line(const Line& written, Links links) {
  const Line line = merged(written);
  std::string out;
  for (const Span& span : line) {
    const bool fits_code = span.text.find_first_of("`|") == std::string::npos;
    if ((span.look == Span::Code || span.look == Span::Math) && fits_code) {
      out += join("`", printable(span.text), "`");
    } else if (span.look == Span::Link) {
      out += join("[", markdown_text(span.text), "](", links == Links::Inside ? "#" : "", span.detail,
                  links == Links::Inside ? ")" : ".md)");
    } else {
      const std::string text = escape_inside(markdown_text, span, line);
      out += span.look == Span::Strong ? join("**", text, "**") : text;
    }
  }
  return out;
}

std::string markdown_grid(const Piece& grid, Links links) {
  std::string out = grid.line.empty() ? "" : markdown_line(grid.line, links) + "\n\n";
  for (const auto& row : grid.rows) {
    for (const Line& cell : row) out += join("| ", markdown_line(cell, links), " ");
    out += "|\n";
    if (&row != grid.rows.data()) continue;
    for (size_t i = 0; i < row.size(); ++i) out += is_right_aligned(grid, i) ? "|--:" : "|---";
    out += "|\n";
  }
  return out;
}

std::string fenced(std::string_view language, std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return join(fence, language, "\n", each_line(text, printable), fence, "\n");
}

std::string wiki_line(const Line& written, Links links) {
  const Line line = merged(written);
  std::string out;
  for (const Span& span : line) {
    const std::string text = escape_inside(wiki_text, span, line);
    switch (span.look) {
      case Span::Strong: out += join("'''", text, "'''"); break;
      case Span::Code: out += join("<code>", text, "</code>"); break;
      case Span::Math: out += join("<math>", span.detail, "</math>"); break;
      case Span::Link:
        out += links == Links::Pages && span.detail == text
                   ? join("[[", text, "]]")
                   : join(links == Links::Inside ? "[[#" : "[[", span.detail, "|", text, "]]");
        break;
      default: out += text;
    }
  }
  return out;
}

std::string wiki_grid(const Piece& grid, Links links) {
  // A table of figures is aligned as a whole, which keeps its rows easy to edit.
  const bool figures = static_cast<size_t>(std::ranges::count(grid.alignment, 'r')) * 2 > grid.rows[0].size();
  std::string out = join("{| class=\"wikitable", grid.sortable ? " sortable\"" : "\"",
                         figures ? " style=\"text-align: right\"" : "", "\n");
  if (!grid.line.empty()) out += join("|+ ", wiki_line(grid.line, links), "\n");
  for (const auto& row : grid.rows) {
    const bool heading = &row == grid.rows.data();
    out += heading ? "" : "|-\n";
    for (size_t i = 0; i < row.size(); ++i) {
      out += heading ? (i == 0 ? "! " : " !! ") : (i == 0 ? "| " : " || ");
      std::string attributes;
      if (!heading && is_right_aligned(grid, i) != figures)
        attributes = join("style=\"text-align: ", figures ? "left" : "right", "\" ");
      const bool has_key = !row[i].empty() && row[i][0].look == Span::Figure && row[i][0].detail != plain_text(row[i]);
      if (grid.sortable && has_key) attributes += join("data-sort-value=\"", row[i][0].detail, "\" ");
      out += join(attributes, attributes.empty() ? "" : "| ", wiki_line(row[i], links));
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out + "|}\n";
}

std::string painted_line(const Line& line, const Style& style) {
  std::string out;
  for (const Span& span : line) {
    const Ink ink = span.look == Span::Strong ? Ink::Bold
                    : span.look == Span::Good ? Ink::Good
                    : span.look == Span::Bad  ? Ink::Bad
                                              : Ink::Plain;
    out += style.paint(ink, span.text);
  }
  return out;
}

std::string text_grid(const Piece& grid, const Style& style) {
  TextTable table(grid.alignment);
  if (!grid.line.empty()) table.line(painted_line(grid.line, style));
  for (const auto& row : grid.rows) {
    std::vector<TextTable::Cell> cells;
    cells.reserve(row.size());
    for (const Line& cell : row) cells.push_back({plain_text(cell), &row == grid.rows.data() ? Ink::Bold : Ink::Plain});
    table.row(std::move(cells));
  }
  return table.render(style);
}

}  // namespace

std::string plain_text(const Line& line) {
  std::string out;
  for (const Span& span : line) out += span.text;
  return out;
}

void drop_links(Line& line) {
  for (Span& span : line) span.look = span.look == Span::Link ? Span::Plain : span.look;
}

void drop_empty_columns(Rows& rows) {
  for (size_t column = rows[0].size(); column-- > 0;) {
    const auto is_empty = [&](const std::vector<Line>& row) { return plain_text(row[column]).empty(); };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_empty)) continue;
    for (std::vector<Line>& row : rows) row.erase(row.begin() + static_cast<ptrdiff_t>(column));
  }
}

void Document::formula(Line words, const Span& typeset) {
  if (typeset.look != Span::Math) return paragraph(std::move(words));
  pieces.push_back({.sort = Formula, .line = {typeset}, .words = std::move(words)});
}

void Document::set_formulas_in_words() {
  for (Piece& piece : pieces) {
    if (piece.sort == Formula) piece = {.line = std::move(piece.words)};
  }
}

Line doc_line(std::string_view doc) {
  Line line;
  while (true) {
    const size_t open = doc.find('`');
    const size_t close = open == std::string_view::npos ? open : doc.find('`', open + 1);
    if (close == std::string_view::npos) break;
    line.emplace_back(std::string(doc.substr(0, open)));
    line.emplace_back(std::string(doc.substr(open + 1, close - open - 1)), Span::Code);
    doc.remove_prefix(close + 1);
  }
  line.emplace_back(std::string(doc));
  return line;
}

std::string document_text(const Document& document, const Style& style) {
  return each_piece(document, [&](const Piece& piece) {
    const std::string text = plain_text(piece.line);
    switch (piece.sort) {
      case Document::Heading: {
        const std::string rule(display_width(printable(text)), piece.level == 1 ? '=' : '-');
        return join(style.paint(Ink::Bold, text), "\n", piece.level <= 2 ? rule + "\n" : "");
      }
      case Document::Bullet:
        return join(std::string(2 * (piece.level - 1), ' '), piece.level == 1 ? "- " : "  ",
                    painted_line(piece.line, style), "\n");
      case Document::Formula:
      case Document::Listing: return each_line(text, [](std::string_view line) { return "    " + printable(line); });
      case Document::Grid: return text_grid(piece, style);
      default: return painted_line(piece.line, style) + "\n";
    }
  });
}

std::string document_markdown(const Document& document, Links links) {
  return each_piece(document, [&](const Piece& piece) {
    const std::string line = markdown_line(piece.line, links);
    switch (piece.sort) {
      case Document::Heading: {
        const std::string anchor = piece.anchor.empty() ? "" : join("<a id=\"", piece.anchor, "\"></a>\n\n");
        return join(anchor, std::string(piece.level, '#'), " ", line, "\n");
      }
      case Document::Bullet: return join(std::string(2 * (piece.level - 1), ' '), "- ", line, "\n");
      case Document::Formula: return fenced("math", piece.line[0].detail);
      case Document::Listing: return fenced("", piece.line[0].text);
      case Document::Grid: return markdown_grid(piece, links);
      default: return line + "\n";
    }
  });
}

std::string document_wiki(const Document& document, Links links) {
  return each_piece(document, [&](const Piece& piece) {
    const std::string line = wiki_line(piece.line, links);
    switch (piece.sort) {
      case Document::Heading: {
        // The top level belongs to the page's own name.
        const std::string marks(links == Links::Inside ? piece.level + 1 : std::max(piece.level, 2), '=');
        const std::string anchor = piece.anchor.empty() ? "" : join("<span id=\"", piece.anchor, "\"></span>\n");
        return join(anchor, marks, " ", line, " ", marks, "\n");
      }
      case Document::Bullet: return join(std::string(piece.level, '*'), " ", line, "\n");

      case Document::Listing: {
        const auto escaped = [](std::string_view text) { return wiki_text(join(",", text)).substr(1); };
        return join("<pre>\n", each_line(piece.line[0].text, escaped), "</pre>\n");
      }
      case Document::Grid: return wiki_grid(piece, links);
      default: return line + "\n";
    }
  });
}

std::string render_line(const Line& line, std::string_view format, Links links) {
  return format == "wiki" ? wiki_line(line, links) : markdown_line(line, links);
}

std::string render_document(const Document& document, std::string_view format, const Style& style, Links links) {
  if (format == "markdown") return document_markdown(document, links);
  return format == "wiki" ? document_wiki(document, links) : document_text(document, style);
}

std::string csv_record(const std::vector<std::string>& cells) {
  std::string out;
  for (const std::string& cell : cells) out += &cell == cells.data() ? cell : "," + cell;
  return out + "\n";
}

}  // namespace sw
