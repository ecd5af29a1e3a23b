#include "report/wiki/markers.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "report/style.h"

namespace sw {
namespace {

constexpr size_t nowhere = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view marker_word = "statwright";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

size_t line_start(std::string_view text, size_t at) {
  const size_t start = at == 0 ? 0 : text.find_last_of("\r\n", at - 1) + 1;
  return start == 0 && text.starts_with(byte_order_mark) ? byte_order_mark.size() : start;
}

size_t line_end(std::string_view text, size_t at) { return std::min(text.find_first_of("\r\n", at), text.size()); }

size_t next_line(std::string_view text, size_t at) {
  const size_t end = line_end(text, at);
  return std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
}

// How much of a Markdown line is the indent, quotation marks and list markers before its content.
size_t container_width(std::string_view line) {
  size_t at = 0;
  while (true) {
    at = std::min(line.find_first_not_of(" \t>", at), line.size());
    const size_t digits = std::min(line.find_first_not_of("0123456789", at), line.size());
    const std::string_view signs = digits > at ? ".)" : "-+*";
    if (digits + 1 >= line.size() || signs.find(line[digits]) == nowhere || line[digits + 1] != ' ') return at;
    at = digits + 1;
  }
}

// Goes through a page from comment to comment, past all that shows its content as text.
class CommentScanner {
 public:
  CommentScanner(std::string_view text, Markup markup) : text_(text), lowered_(lower_case(text)), markup_(markup) {
    if (text.starts_with(byte_order_mark)) at_ = byte_order_mark.size();
  }

  // Where the next comment opens, or `nowhere`.
  size_t next() {
    while (at_ < text_.size()) {
      const bool is_markdown = markup_ == Markup::Markdown;
      if (std::exchange(is_line_start_, false) && is_markdown && skip_code_block()) {
        is_line_start_ = true;
        continue;
      }
      const char c = text_[at_];
      if (text_.substr(at_).starts_with("<!--"))
        return std::exchange(at_, std::min(text_.find("-->", at_ + 2), text_.size() - 3) + 3);
      if (c == '\r' || c == '\n') {
        at_ = next_line(text_, at_);
        is_line_start_ = true;
      } else if (c == '<') {
        at_ = past_element();
      } else if (is_markdown && c == '`') {
        at_ = past_code_span();
      } else {
        const bool escapes = is_markdown && c == '\\' && text_.substr(at_ + 1, 1).find_first_of("<`\\") == 0;
        at_ += escapes ? 2 : 1;
      }
    }
    return nowhere;
  }

 private:
  [[nodiscard]] size_t past_element() const {
    // In any other element, `<code>` among them, a comment is a comment.
    const std::vector<std::string_view> names =
        markup_ == Markup::Wiki
            ? std::vector<std::string_view>{"nowiki", "pre", "syntaxhighlight", "source", "math", "chem", "ce"}
            : std::vector<std::string_view>{"pre", "script", "style", "textarea"};
    const size_t name_end = std::min(lowered_.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at_ + 1), text_.size());
    const std::string_view name = std::string_view(lowered_).substr(at_ + 1, name_end - at_ - 1);
    if (std::ranges::count(names, name) == 0) return at_ + 1;
    const size_t tag_end = text_.find('>', name_end);
    if (tag_end == nowhere || text_[tag_end - 1] == '/' ||
        (tag_end > name_end && blanks.find(text_[name_end]) == nowhere))
      return at_ + 1;
    const size_t close = lowered_.find(join("</", name), tag_end);
    return close == nowhere ? at_ + 1 : close + 1;
  }

  // It ends at as many backticks, within its paragraph.
  [[nodiscard]] size_t past_code_span() const {
    const auto run_end = [&](size_t from) { return std::min(text_.find_first_not_of('`', from), text_.size()); };
    const size_t length = run_end(at_) - at_;
    for (size_t at = at_ + length; (at = text_.find_first_of("`\r\n", at)) != nowhere;) {
      if (text_[at] == '`') {
        if (run_end(at) - at == length) return at + length;
        at = run_end(at);
        continue;
      }
      at = next_line(text_, at);
      const std::string_view line = line_at(at);
      const std::string_view content = line.substr(container_width(line));
      const bool starts_item = line.substr(0, container_width(line)).find_first_not_of(" \t>") != nowhere;
      if (content.empty() || starts_item || content.starts_with("<!--") || content.starts_with("```") ||
          content.starts_with('#') || content.starts_with('|'))
        break;
    }
    return at_ + length;
  }

  [[nodiscard]] std::string_view line_at(size_t start) const {
    return text_.substr(start, line_end(text_, start) - start);
  }

  // At the start of a line: goes past it if it is indented code, and past the whole block if it opens a fence.
  bool skip_code_block() {
    const std::string_view line = line_at(at_);
    const size_t width = container_width(line);
    const std::string_view content = line.substr(width);
    const bool may_start_code = std::exchange(is_after_gap_, content.empty() || content.starts_with('#'));
    if (content.empty()) return false;
    const size_t quotes = line.substr(0, line.find_first_not_of(" \t>")).rfind('>') + 1;
    size_t indent = 0;
    for (size_t i = quotes + (quotes > 0 && line[quotes] == ' '); line[i] == ' ' || line[i] == '\t'; ++i)
      indent += line[i] == ' ' ? 1 : 4 - indent % 4;
    while (may_start_code && !item_indents_.empty() && indent < item_indents_.back()) item_indents_.pop_back();
    constexpr size_t code_indent = 4;
    if (may_start_code && indent >= code_indent + (item_indents_.empty() ? 0 : item_indents_.back())) {
      is_after_gap_ = true;
      at_ = next_line(text_, at_);
      return true;
    }
    if (const size_t marker = line.find_first_not_of(" \t>"); marker < width) {
      while (!item_indents_.empty() && indent < item_indents_.back()) item_indents_.pop_back();
      item_indents_.push_back(indent + width - marker);
    }

    // A footnote, an admonition, a tab and a definition go on in paragraphs that are indented as code otherwise is.
    const bool is_footnote = content.starts_with("[^") && content.find("]:") != nowhere;
    if (is_footnote || content.starts_with("!!!") || content.starts_with("???") || content.starts_with("=== \"") ||
        content.starts_with(": ")) {
      while (!item_indents_.empty() && indent < item_indents_.back()) item_indents_.pop_back();
      item_indents_.push_back(indent + code_indent);
    }

    const std::string_view fence = content.substr(0, content.find_first_not_of(content[0]));
    const bool opens =
        fence.size() >= 3 && (fence[0] == '~' || (fence[0] == '`' && content.find('`', fence.size()) == nowhere));
    if (!opens) return false;
    for (bool closed = false; !closed && (at_ = next_line(text_, at_)) < text_.size();) {
      const std::string_view inner = line_at(at_);
      const size_t start = std::min(inner.find_first_not_of(quotes > 0 ? " \t>" : " \t"), inner.size());
      const std::string_view rest = trimmed(inner.substr(start));
      closed = start < width + code_indent && rest.starts_with(fence) && rest.find_first_not_of(fence[0]) == nowhere;
    }
    at_ = next_line(text_, at_);
    return is_after_gap_ = true;
  }

  std::string_view text_;
  std::string lowered_;
  Markup markup_;
  size_t at_ = 0;
  bool is_line_start_ = true;
  bool is_after_gap_ = true;
  std::vector<size_t> item_indents_;  // Of the content of each open item of a list.
};

// Where the value starts if the text begins with `key:`, or else 0.
size_t past_key(std::string_view text) {
  const size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  return end != 0 && end != nowhere && text[end] == ':' ? end + 1 : 0;
}

// A field ends at a line end or a semicolon that is in no brackets or quotes, and that another key follows.
std::vector<PageQuestion::Field> split_fields(std::string_view text) {
  std::vector<PageQuestion::Field> fields(1);
  int depth = 0;
  bool in_quotes = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool ends_line = c == '\n' || c == '\r';
    if (i == 0 || ends_line || (c == ';' && depth <= 0 && !in_quotes)) {
      // In a quotation, each line starts with `>`.
      const size_t start = std::min(text.find_first_not_of(ends_line ? " \t\r\n>" : " \t\r\n;", i), text.size());
      const size_t key = i == 0 || depth <= 0 ? past_key(text.substr(start)) : 0;
      if (key > 0) {
        if (i > 0) fields.emplace_back();
        fields.back().key = text.substr(start, key - 1);
        depth = 0;
      }
      if (key > 0 || ends_line) {
        fields.back().value += ' ';
        in_quotes = false;
        i = start + key - 1;
        continue;
      }
    }
    if (c == '"') in_quotes = !in_quotes;
    if (!in_quotes) depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    fields.back().value += c;
  }
  for (PageQuestion::Field& field : fields) field.value = std::string(trimmed(field.value));
  return fields;
}

// A code for all of an answer but its numbers' digits, which are the rules' to change, and its spacing. So a lone
// number needs none.
std::string seal_of(std::string_view answer) {
  const auto is_digit = [&](size_t at) { return at < answer.size() && answer[at] >= '0' && answer[at] <= '9'; };
  std::string shape;
  for (size_t at = 0; at < answer.size(); ++at) {
    const char c = answer[at];
    if (is_digit(at) || (c == '-' && is_digit(at + 1))) {
      while (is_digit(at + 1) || (answer.substr(at + 1).starts_with('.') && is_digit(at + 2))) ++at;
      shape += '0';
    } else if (c == '\r' || c == '\n') {
      // With the marks of the quotation that it is in.
      at = std::min(answer.find_first_not_of(" \t\r\n>", at), answer.size()) - 1;
      shape += '\n';
    } else if (blanks.find(c) == nowhere && c != '\\' && (c != '-' || !shape.ends_with('-'))) {
      shape += c;  // A Markdown formatter draws rules longer, and has its own idea of what needs a backslash.
    }
  }
  return shape.empty() || shape == "0" ? "" : short_code(shape);
}

// Comments are gone before wikitext is parsed, so an answer's own characters meet those around its markers.
std::string fitted_to_wikitext(std::string_view answer, std::string_view page_before) {
  std::string line;
  int templates = 0;
  for (size_t at = 0; at < page_before.size(); ++at) {
    const std::string_view rest = page_before.substr(at);
    if (rest.starts_with("<!--")) {
      at = std::min(page_before.find("-->", at + 2), page_before.size()) + 2;
    } else if (rest[0] == '\r' || rest[0] == '\n') {
      line.clear();
    } else {
      const bool is_pair = rest.starts_with("{{") || rest.starts_with("}}");
      if (is_pair) templates = std::max(templates + (rest[0] == '{' ? 1 : -1), 0);
      line += rest[0];
      at += is_pair;
    }
  }
  // `|-` starts a row, and `|+` a caption.
  const bool starts_cell = trimmed(line) == "|" && line.ends_with('|');
  std::string out = starts_cell && answer.find_first_of("-+") == 0 ? " " : "";
  // In a template's argument `=` would end a name, and in a line of `;` a `:` the term.
  const bool is_term = line.substr(0, line.find_first_not_of("*#:;")).ends_with(';');
  const bool is_math = answer.starts_with("<math>");
  for (const char c : answer) {
    const bool is_markup = !is_math && ((c == '=' && templates > 0) || (c == ':' && is_term));
    out += is_markup ? join("&#", static_cast<int>(c), ";") : std::string(1, c);
  }
  return out;
}

// What a marker has after its word, and whether it closes an answer. Nothing for any other comment.
std::optional<std::pair<std::string_view, bool>> marker_in(std::string_view comment) {
  comment.remove_prefix(std::min(comment.find_first_not_of("- \t\r\n"), comment.size()));
  const bool closes = comment.starts_with('/');
  comment = trimmed(comment.substr(closes ? 1 : 0));
  if (lower_case(comment.substr(0, marker_word.size())) != marker_word) return std::nullopt;
  std::string_view rest = comment.substr(marker_word.size());
  const bool is_exact = comment.starts_with(marker_word) && !rest.starts_with(':');
  if (rest.find_first_not_of(" \t\r\n:") == 0) return std::nullopt;
  rest = trimmed(rest.substr(rest.starts_with(':') ? 1 : 0));
  // "Statwright keeps this page current" is a remark.
  if (!closes && !is_exact && past_key(lower_case(rest)) == 0) return std::nullopt;
  return std::pair(rest, closes);
}

// With its `<!--` at `start`.
std::string_view comment_at(std::string_view text, size_t start) {
  const size_t close = text.find("-->", start + 2);
  return text.substr(start + 4, close < start + 4 ? 0 : close - start - 4);
}

std::string with_line_feeds(std::string_view text) {
  std::string out;
  for (size_t start = 0; start < text.size(); start = next_line(text, start))
    out += join(text.substr(start, line_end(text, start) - start), line_end(text, start) < text.size() ? "\n" : "");
  return out;
}

// That of the question's own line, or of the one before if it is the last.
std::string_view line_break_near(std::string_view text, size_t at) {
  size_t found = text.find_first_of("\r\n", at);
  if (found == nowhere) found = text.find_last_of("\r\n");
  if (found == nowhere) return "\n";
  if (text[found] == '\n') return found > 0 && text[found - 1] == '\r' ? "\r\n" : "\n";
  return text.substr(found).starts_with("\r\n") ? "\r\n" : "\r";
}

}  // namespace

std::string short_code(std::string_view text) {
  uint32_t hash = 0x811C9DC5;  // FNV-1a
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x01000193;
  return fmt::format("{:08x}", hash);
}

std::optional<PageQuestions> find_questions(const Source& page, Markup markup, Problems& problems) {
  const std::string_view text = page.text();
  std::vector<PageQuestion> questions;
  std::set<size_t> read;
  bool is_open = false;
  bool is_sound = true;
  CommentScanner scanner(text, markup);
  for (size_t start = 0; (start = scanner.next()) != nowhere;) {
    const auto marker = marker_in(comment_at(text, start));
    if (!marker) continue;
    read.insert(start);
    const auto [inside, closes] = *marker;
    const size_t close = text.find("-->", start + 2);
    const Place place{&page, static_cast<uint32_t>(start),
                      static_cast<uint32_t>(close == nowhere ? start + 4 : close + 3)};
    if (close == nowhere || inside.find("<!--") != nowhere) {
      is_sound = problems.error("this marker has no `-->`", {}, {&page, place.begin, place.begin + 4});
    } else if (closes && !is_open) {
      is_sound = problems.error("this ends an answer, but no question comes before it",
                                "delete it, or put the question back", place);
    } else if (closes) {
      questions.back().answer_end = start;
      questions.back().end = place.end;
      questions.back().seal = inside;
    } else {
      questions.push_back({split_fields(inside), place, place.end, place.end});
    }
    is_open = !closes;
  }
  if (!is_sound) return std::nullopt;
  PageQuestions out{std::move(questions)};
  for (size_t start = 0; (start = text.find("<!--", start)) != nowhere; start += 4) {
    constexpr size_t enough = 200;  // To tell a marker by.
    const auto marker = read.contains(start) ? std::nullopt : marker_in(comment_at(text.substr(start, enough), 0));
    if (marker && !marker->second)
      out.unasked.push_back({&page, static_cast<uint32_t>(start), static_cast<uint32_t>(start + 4)});
  }
  return out;
}

std::optional<std::string> place_answer(const PageQuestion& question, const Answer& answer, Markup markup,
                                        Problems& problems) {
  const Place& place = question.place;
  const std::string_view text = place.source->text();
  const std::string_view old = text.substr(place.end, question.answer_end - place.end);
  const size_t start = line_start(text, place.begin);
  const std::string_view before = text.substr(start, place.begin - start);
  const std::string_view after = text.substr(question.end, line_end(text, question.end) - question.end);
  const bool is_markdown = markup == Markup::Markdown;

  std::string fresh =
      is_markdown || answer.is_block ? answer.text : fitted_to_wikitext(answer.text, text.substr(0, place.begin));
  if (answer.is_block) {
    if (before.find_first_not_of(is_markdown ? " \t>" : " \t") != nowhere || !trimmed(after).empty()) {
      problems.error("this answer takes several lines, so its question needs a line to itself", {}, place);
      return std::nullopt;
    }
    // Markdown needs a gap on both sides of a table, and the indent of the list or quotation that it is in.
    const std::string indent(is_markdown ? before : "");
    const std::string lines = is_markdown ? join("\n", answer.text, "\n") : answer.text;
    fresh = "\n";
    for (size_t at = 0; at < lines.size(); at = next_line(lines, at)) {
      const std::string line = indent + lines.substr(at, line_end(lines, at) - at);
      fresh += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    fresh += indent;
  } else if (is_markdown && container_width(join(before, "<")) == before.size()) {
    problems.warning("Markdown takes a line that starts with a comment for HTML, and sets it apart",
                     "put a word before the question", place);
  }

  const std::string seal = seal_of(fresh);
  const bool is_current = with_line_feeds(old) == fresh;
  if (is_current && question.seal == seal && question.end != place.end)
    return std::string(text.substr(place.end, question.end - place.end));
  if (!is_current && old.find_first_not_of(" \t\r\n>") != nowhere && seal_of(old) != question.seal) {
    problems.error("somebody has written inside this answer, so it was left as it is",
                   "move those words out, delete the answer with its `<!-- /statwright -->`, and refresh again", place);
    return std::nullopt;
  }
  std::string out;
  const std::string_view line_break = line_break_near(text, place.end);
  for (const char c : fresh) out += c == '\n' ? line_break : std::string_view(&c, 1);
  return join(out, "<!-- /", marker_word, seal.empty() ? "" : " ", seal, " -->");
}

}  // namespace sw
