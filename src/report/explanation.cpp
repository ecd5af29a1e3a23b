#include "report/explanation.h"

#include <algorithm>
#include <utility>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/explanation_rows.h"
#include "report/figure_style.h"
#include "report/formats/document.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

constexpr size_t detail_width = 56;

// Details follow the formula on its line if they all fit, and otherwise stand under it.
std::vector<TextTable::Cell> detail_lines(const Waterfall::Row& row, Ink ink) {
  const std::string all = comma_list(row.details);
  if (!row.formula.empty() && !all.empty() && display_width(row.formula) + display_width(all) + 4 <= detail_width)
    return {{join(row.formula, "  (", all, ")"), ink}};
  std::vector<TextTable::Cell> lines;
  for (std::string& line : wrap_words(row.formula, detail_width)) lines.push_back({std::move(line), ink});
  const size_t formula_lines = lines.size();
  for (const std::string& detail : row.details) {
    if (lines.size() > formula_lines && display_width(lines.back().text + detail) + 2 <= detail_width) {
      add_to_list(lines.back().text, detail);
      continue;
    }
    for (std::string& line : wrap_words(detail, detail_width)) lines.push_back({std::move(line), Ink::Dim});
  }
  return lines;
}

std::string waterfall_text(const Rules& rules, const Waterfall& waterfall, const Style& style) {
  TextTable table("r", 2);
  std::string heading = join(style.paint(Ink::Bold, waterfall.title), "  ", style.paint(Ink::Accent, waterfall.value));
  std::string about = waterfall.context;
  add_to_list(about, brief_location(waterfall.location));
  if (!about.empty()) heading += "  " + style.paint(Ink::Dim, join("(", about, ")"));
  table.line(heading);
  for (const Waterfall::Row& row : waterfall.rows) {
    const bool applied = !row.value.empty();
    const Ink ink = applied ? Ink::Plain : Ink::Dim;
    const std::vector<TextTable::Cell> lines = detail_lines(row, ink);
    const bool same_file = row.location.line != 0 && row.location.file == waterfall.location.file;
    table.row({{applied ? row.value : "-", applied ? Ink::Accent : Ink::Dim},
               {row.operation, ink},
               {row.label, ink},
               lines.empty() ? TextTable::Cell{} : lines[0],
               {same_file ? rules.say("line {}", row.location.line) : brief_location(row.location), Ink::Dim}});
    for (size_t i = 1; i < lines.size(); ++i) table.row({{}, {}, {}, lines[i]});
  }
  std::string out = table.render(style);
  if (waterfall.is_one_draw)
    out +=
        "  " + style.paint(Ink::Warning, rules.say("This is one draw; `statwright odds` gives every outcome.")) + "\n";
  return out;
}

std::string whole_operation(const Waterfall::Row& row) {
  return row.operation == "=" ? "= " + row.value : row.operation;
}

// A page's readers have no use for lines of the rules, nor for what did not apply.
void add_waterfall(Document& page, const Voice& voice, const Waterfall& waterfall) {
  const Rules& rules = voice.rules;
  Rows rows = {{{rules.say("Source")}, {rules.say("Change")}, {rules.say("Total")}, {rules.say("Details")}}};
  for (const Waterfall::Row& row : waterfall.rows) {
    if (row.value.empty()) continue;
    const std::string all = comma_list(row.details);
    const std::string details =
        row.formula.empty() || all.empty() ? row.formula + all : join(row.formula, " (", all, ")");
    rows.push_back({{capitalized(row.label)},
                    {voice.marked(row.operation, row.is_assumed && row.line)},
                    {voice.marked(row.value, row.is_assumed && !row.line)},
                    {details}});
  }
  drop_empty_columns(rows);
  const size_t total = rows.size() > 2 ? 2 : 1;
  page.grid(std::move(rows), std::string(total, 'l') + 'r',
            {join(waterfall.title, waterfall.context.empty() ? "" : join(" (", waterfall.context, ")"), ": ",
                  voice.marked(waterfall.value, waterfall.is_assumed()))});
  if (waterfall.is_one_draw) page.paragraph({rules.say("This is one draw.")});
}

std::string render_waterfalls(const Voice& voice, const std::vector<Waterfall>& list, const std::string& last_words,
                              std::string_view format, const Style& style) {
  if (format != "text") {
    Document page;
    for (const Waterfall& waterfall : list) add_waterfall(page, voice, waterfall);
    if (!last_words.empty()) page.paragraph({last_words});
    return render_document(page, format, style);
  }
  std::string out;
  for (const Waterfall& waterfall : list) add_to_list(out, waterfall_text(voice.rules, waterfall, style), "\n");
  if (!last_words.empty()) add_to_list(out, style.paint(Ink::Dim, last_words) + "\n", "\n");
  return out;
}

}  // namespace

Display display_of(const Parameter& parameter) {
  if (parameter.display.percent) return parameter.display;
  return {.percent = parameter.initial && parameter.initial->place.text().ends_with('%')};
}

const Member& subject_of(const Rules& rules, const Explanation& explanation) {
  const Member& member = rules.members[explanation.member];
  const Id cell = member.cell_count > 0 ? rules.cell_at(member, explanation.context) : no_id;
  return cell == no_id ? member : rules.member(cell);
}

std::string render_explanation(const Voice& voice, const EntityNames& names, const FormulaExplanation& asked,
                               std::string_view question, std::string_view format, const Style& style) {
  return render_waterfalls(voice, waterfalls(voice, names, {&asked, 1}, question), {}, format, style);
}

std::string render_explanation(const Voice& voice, const EntityNames& names, const CellExplanations& asked,
                               std::string_view format, const Style& style) {
  const Rules& rules = voice.rules;
  const auto others = static_cast<double>(asked.other_cells);
  std::string rest;
  if (others > 0 && asked.like_last) {
    rest = rules.say_counted("Left out: {} cell with the value of {}", "Left out: {} cells with the value of {}",
                             others, voice.name(subject_of(rules, asked.cells.back().explanation)));
  } else if (others > 0) {
    rest = rules.say_counted("Left out: {} cell, at its default", "Left out: {} cells, each at its default", others);
  }
  return render_waterfalls(voice, waterfalls(voice, names, asked.cells, {}), rest, format, style);
}

std::string render_side_by_side(const Voice& voice, const EntityNames& names, std::span<const FormulaExplanation> asked,
                                std::string_view format, const Style& style) {
  const Rules& rules = voice.rules;
  // One instance, or one fixed step, keeps its row across the columns.
  using Origin = std::pair<uint64_t, std::string>;
  std::vector<Origin> sources(2);
  Rows rows = {{{rules.say("Source")}}, {{rules.say("Base")}}};
  std::vector<Line> changes = {{rules.say("Change")}};
  std::vector<Line> totals = {{{rules.say("Total"), Span::Strong}}};
  for (const FormulaExplanation& one : asked) {
    const Waterfall waterfall = waterfalls(voice, names, {&one, 1}, {})[0];
    for (std::vector<Line>& row : rows) row.emplace_back();
    rows[0].back() = {waterfall.title};
    rows[1].back() = {voice.marked(waterfall.rows[0].value, waterfall.rows[0].is_assumed)};
    const Explanation& whole = one.explanation;
    const Value moved = tidy(whole.value.low - whole.base.low);
    const FigureStyle look{.display = rules.members[whole.member].display, .with_sign = true};
    const bool is_figure = one.type == number_type && whole.value.fixed() && whole.base.fixed();
    changes.push_back({is_figure ? figure_text(rules, one.type, {moved, moved}, look) : ""});
    totals.push_back({{voice.marked(waterfall.value, waterfall.is_assumed()), Span::Strong}});
    // Each column has to read downwards. Sums may change places, and anything else out of turn gets another row.
    size_t first_free = 2;
    size_t past_all = 2;
    for (const Waterfall::Row& row : waterfall.rows) {
      if (!row.line || !row.line->applied) continue;
      const bool is_sum = row.line->change == Change::Add || row.line->change == Change::Subtract;
      const Origin source(row.modifier ? bits_of(row.modifier->instance) : 0, row.label);
      size_t at = is_sum ? first_free : past_all;
      while (at < sources.size() && (sources[at] != source || !rows[at].back().empty())) ++at;
      if (at == sources.size()) {
        sources.push_back(source);
        rows.emplace_back(rows[0].size())[0] = {row.label};
      }
      rows[at].back() = {voice.marked(whole_operation(row), row.is_assumed)};
      past_all = std::max(past_all, at + 1);
      if (!is_sum) first_free = past_all;
    }
  }
  rows.push_back(std::move(changes));
  rows.push_back(std::move(totals));
  Document page;
  page.grid(std::move(rows), 'l' + std::string(asked.size(), 'r'));
  return render_document(page, format, style);
}

}  // namespace sw
