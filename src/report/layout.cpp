#include "report/layout.h"

#include <utf8proc.h>

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "base/text.h"
#include "load/bundle.h"
#include "load/files.h"
#include "report/style.h"
#include "syntax/encoding.h"
#include "syntax/parser.h"

namespace sw {
namespace {

using syntax::Token;

bool opens(const Token& token) { return token.is("(") || token.is("[") || token.is("{"); }
bool closes(const Token& token) { return token.is(")") || token.is("]") || token.is("}"); }
bool touch(const Token& left, const Token& right) { return left.place.end == right.place.begin; }

class Layout {
 public:
  Layout(const Source& source, const std::vector<Token>& tokens) : source_(source), tokens_(tokens) {}

  std::string text() {
    for (size_t i = 0; i < tokens_.size(); ++i) add(i);
    align_steps();
    align_numbers();
    return joined();
  }

 private:
  static constexpr size_t indent_step = 2;

  struct Piece {
    const Token* token;
    size_t spaces;  // Before it.
  };

  struct Line {
    size_t indent = 0;
    bool after_blank = false;
    const Token* bracket = nullptr;  // That it starts inside.
    std::vector<Piece> pieces;
    std::string_view comment;

    [[nodiscard]] std::string code(size_t count = SIZE_MAX) const {
      std::string out(indent, ' ');
      for (size_t i = 0; i < std::min(count, pieces.size()); ++i)
        out.append(pieces[i].spaces, ' ').append(pieces[i].token->place.text());
      return out;
    }
  };

  // An open bracket or brace, or the file.
  struct Level {
    const Token* opener = nullptr;
    size_t outer = 0;  // The indent of its closer,
    size_t inner = 0;  // of what it holds,
    size_t item = 0;   // and of the line on which its present item began.
  };

  [[nodiscard]] size_t indent_for(size_t i) const {
    const Token& token = tokens_[i];
    const Level& level = levels_.back();
    if (closes(token)) return level.outer;
    if (token.starts_item || token.is(";") || token.kind == Token::End) return level.inner;
    if (level.opener && !level.opener->is("{")) return level.inner;
    const bool carries_on_block = token.is("else") && tokens_[i - 1].is("}") && closed_.outer == level.item;
    return level.item + (carries_on_block || (token.is("{") && token.role != Token::FormulaBrace) ? 0 : indent_step);
  }

  [[nodiscard]] bool has_space_before(size_t i) const {
    const Token& token = tokens_[i];
    const Token& before = tokens_[i - 1];
    if (token.role == Token::Selection) return before.is("at") && before.role != Token::Selection;
    if (token.is(",") || token.is(";") || token.is(":") || token.is(")") || token.is("]")) return false;
    if (token.is(".") || token.is("..") || before.is(".") || before.is("(") || before.is("[")) return false;
    if (before.is("..")) return before.role == Token::OpenRange;
    if (before.role == Token::Prefix || (before.is("{") && token.is("}"))) return false;
    const bool follows_label = before.kind == Token::Text || (before.is("shown") && i > 2 && tokens_[i - 2].is("not"));
    if (token.is("(")) return token.role != Token::Arguments || follows_label;
    // A space would hide the warning that `min(x, 1,500)` holds two numbers.
    const bool may_be_thousands = before.is(",") && token.kind == Token::Number && token.text.size() == 3 && i > 1 &&
                                  tokens_[i - 2].kind == Token::Number && touch(tokens_[i - 2], before);
    return !(may_be_thousands && touch(before, token) && is_min_or_max(levels_.back().opener));
  }

  static bool is_min_or_max(const Token* opener) {
    return opener && opener->role == Token::Arguments && (opener[-1].is("min") || opener[-1].is("max"));
  }

  // Takes the comments and blank lines before a token, and says whether a blank line is the last of them.
  bool add_comments(size_t i) {
    const uint32_t begin = i == 0 ? 0 : tokens_[i - 1].place.end;
    std::string_view gap = Place{&source_, begin, tokens_[i].place.begin}.text();
    bool blank = false;
    for (bool trails = i > 0; !gap.empty(); trails = false) {
      const size_t end = gap.find('\n');
      std::string_view comment = gap.substr(0, end);
      gap.remove_prefix(std::min(comment.size() + 1, gap.size()));
      comment.remove_prefix(std::min(comment.find('#'), comment.size()));
      comment = comment.substr(0, comment.find_last_not_of(" \t\f") + 1);
      if (trails) {
        lines_.back().comment = comment;
      } else if (comment.empty()) {
        blank |= end != std::string_view::npos;
      } else {
        start_line(closes(tokens_[i]) ? levels_.back().inner : indent_for(i), std::exchange(blank, false));
        lines_.back().comment = comment;
      }
    }
    return blank;
  }

  void start_line(size_t indent, bool after_blank) {
    const bool is_first =
        lines_.empty() || (!lines_.back().pieces.empty() && opens(*lines_.back().pieces.back().token));
    lines_.push_back({indent, after_blank && !is_first, levels_.back().opener});
  }

  void add(size_t i) {
    const Token& token = tokens_[i];
    const bool after_blank = add_comments(i);
    if (token.kind == Token::End) return;
    const bool is_first = i == 0 || token.starts_line;
    if (is_first) start_line(indent_for(i), after_blank && !closes(token));
    Line& line = lines_.back();
    line.pieces.push_back({&token, !is_first && has_space_before(i) ? 1U : 0U});
    if (token.starts_item) levels_.back().item = is_first ? line.indent : std::max(line.indent, levels_.back().outer);
    if (closes(token)) {
      closed_ = levels_.back();
      levels_.pop_back();
    } else if (opens(token)) {
      // A block belongs to its whole item, however many lines the heading took.
      const bool is_block = token.is("{") && token.role != Token::FormulaBrace;
      const size_t outer = is_block ? levels_.back().item : line.indent;
      levels_.push_back({&token, outer, outer + indent_step, outer + indent_step});
    }
  }

  // The operators of those steps of one list that have a line to themselves.
  void align_steps() {
    std::map<const Token*, std::vector<std::pair<Line*, size_t>>> lists;
    for (Line& line : lines_) {
      const auto is_colon = [](const Piece& piece) { return piece.token->role == Token::StepColon; };
      const auto starts_item = [](const Piece& piece) { return piece.token->starts_item; };
      const auto colon = std::ranges::find_if(line.pieces, is_colon);
      if (colon == line.pieces.end() || colon + 1 == line.pieces.end() || !starts_item(line.pieces[0]) ||
          std::any_of(line.pieces.begin() + 1, colon, starts_item) ||
          std::any_of(colon + 1, line.pieces.end(), is_colon))
        continue;
      lists[line.bracket].emplace_back(&line, static_cast<size_t>(colon + 1 - line.pieces.begin()));
    }
    for (const auto& [brace, steps] : lists) {
      size_t width = 0;
      for (const auto& [line, count] : steps) width = std::max(width, display_width(line->code(count)));
      for (const auto& [line, count] : steps) line->pieces[count].spaces += width - display_width(line->code(count));
    }
  }

  static bool is_listed_number(const Line& line, size_t i) {
    return i > 0 && line.pieces[i].token->kind == Token::Number && line.pieces[i - 1].token->is(",");
  }

  static bool differ_only_in_listed_numbers(const Line& a, const Line& b) {
    if (b.after_blank || a.indent != b.indent || a.pieces.size() != b.pieces.size()) return false;
    size_t numbers = 0;
    for (size_t i = 0; i < a.pieces.size(); ++i) {
      const bool is_number = is_listed_number(a, i) && is_listed_number(b, i) && a.pieces[i].spaces > 0;
      if (!is_number && a.pieces[i].token->text != b.pieces[i].token->text) return false;
      if (a.pieces[i].spaces != b.pieces[i].spaces) return false;
      numbers += is_number;
    }
    return numbers >= 3;
  }

  // Three or more lines that are a table of figures get columns.
  void align_numbers() {
    for (size_t first = 0, end = 0; first < lines_.size(); first = end) {
      for (end = first + 1; end < lines_.size() && differ_only_in_listed_numbers(lines_[first], lines_[end]);) ++end;
      const std::span<Line> rows = std::span(lines_).subspan(first, end - first);
      for (size_t i = 0; rows.size() >= 3 && i < rows[0].pieces.size(); ++i) {
        size_t width = 0;
        for (const Line& row : rows) width = std::max(width, row.pieces[i].token->text.size());
        for (Line& row : rows) row.pieces[i].spaces += width - row.pieces[i].token->text.size();
      }
    }
  }

  // Within a paragraph of one block, the comments after code start in one column.
  [[nodiscard]] std::string joined() const {
    const auto has_both = [&](size_t i) { return !lines_[i].pieces.empty() && !lines_[i].comment.empty(); };
    const auto goes_on = [&](size_t i) { return !lines_[i].after_blank && lines_[i].indent == lines_[i - 1].indent; };
    std::string out;
    size_t column = 0;
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (i == 0 || !goes_on(i)) {
        column = 0;
        for (size_t k = i; k < lines_.size() && (k == i || goes_on(k)); ++k)
          column = std::max(column, has_both(k) ? display_width(lines_[k].code()) : 0);
      }
      const std::string code = lines_[i].code();
      out += join(lines_[i].after_blank ? "\n" : "", code,
                  std::string(has_both(i) ? column + 2 - display_width(code) : 0, ' '), lines_[i].comment, "\n");
    }
    return out;
  }

  const Source& source_;
  const std::vector<Token>& tokens_;
  std::vector<Line> lines_;
  std::vector<Level> levels_{{}};
  Level closed_;
};

std::string in_utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto put = [&](int32_t unit) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) bytes += static_cast<char>(unit >> shift);
  };
  for (int32_t code = 0; !text.empty();) {
    text.remove_prefix(static_cast<size_t>(
        utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), static_cast<ptrdiff_t>(text.size()), &code)));
    if (code > 0xFFFF) put(0xD800 + ((code - 0x10000) >> 10));
    put(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
  return bytes;
}

std::string saved_like(std::string_view original, std::string_view text) {
  const bool is_utf16 = original.starts_with("\xFF\xFE") || original.starts_with("\xFE\xFF");
  const size_t line_end = original.find('\n');
  const size_t unit = is_utf16 ? 2 : 1;
  const bool has_returns = line_end != std::string_view::npos && line_end >= unit && original[line_end - unit] == '\r';
  std::string out = is_utf16 || original.starts_with("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" : "";
  for (const char c : text) out += c == '\n' && has_returns ? "\r\n" : std::string(1, c);
  return is_utf16 ? in_utf16(out, original[0] == '\xFE') : out;
}

}  // namespace

std::optional<std::string> laid_out(const std::string& name, std::string_view bytes, Problems& problems) {
  if (bytes.size() > limits::file_bytes) {
    problems.error(join(quote(name), " is past the limit of ", limits::file_bytes >> 20, " MiB"));
    return std::nullopt;
  }
  syntax::DecodedText decoded = syntax::decode_text(bytes);
  const Source source(name, std::move(decoded.text));
  if (is_bundle(source.text())) return std::string(bytes);
  Diagnostics diagnostics;
  if (decoded.first_bad) {
    report_bad_byte({&source, *decoded.first_bad, *decoded.first_bad + 3}, bytes, std::nullopt, diagnostics);
  } else {
    syntax::Store store;
    syntax::Parser parser(syntax::all_of(source), store, diagnostics);
    parser.file();
    if (!diagnostics.failed()) return saved_like(bytes, Layout(source, parser.tokens()).text());
  }
  for (const Diagnostic& diagnostic : diagnostics.sorted()) {
    if (diagnostic.severity == Severity::Error) problems.add(diagnostic);
  }
  return std::nullopt;
}

}  // namespace sw
