#include "report/sweep/table_layout.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <sstream>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/grounds.h"
#include "report/values.h"

namespace sw {
namespace {

// What follows `shown`.
struct ShownWords {
  bool given = false;
  bool percent = false;
  bool with_sign = false;
  bool is_time = false;
  bool is_range = false;
  int decimals = -1;

  void restyle(FigureStyle& style) const {
    style.display.percent = percent || (style.display.percent && !is_time);
    if (decimals >= 0) style.display.decimals = decimals;
    style.with_sign = with_sign;
    style.is_time = is_time;
  }
};

// The first place of `wanted` that is in no brackets or quotes.
size_t find_outermost(std::string_view text, std::string_view wanted) {
  int depth = 0;
  bool in_quotes = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && !in_quotes && text.substr(i).starts_with(wanted)) return i;
    const char c = text[i];
    if (in_quotes && c == '\\') ++i;
    if (c == '"') in_quotes = !in_quotes;
    if (!in_quotes) depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
  }
  return std::string_view::npos;
}

// Takes `shown as signed percent with 1 decimal` off the end of a formula.
std::optional<ShownWords> take_shown_words(std::string& formula, Problems& problems) {
  const size_t start = std::min(find_outermost(formula, " shown as"), find_outermost(formula, " shown with"));
  if (start == std::string::npos) return ShownWords{};
  ShownWords shown{.given = true};
  const std::array<std::pair<std::string_view, bool*>, 4> styles{{{"percent", &shown.percent},
                                                                  {"signed", &shown.with_sign},
                                                                  {"range", &shown.is_range},
                                                                  {"time", &shown.is_time}}};
  const std::string tail = formula.substr(start + 1);
  std::istringstream words(tail);
  std::string word;
  bool is_whole = false;
  while (words >> word) {
    const auto style = std::ranges::find(styles, word, &std::pair<std::string_view, bool*>::first);
    is_whole = style != styles.end();
    if (is_whole) *style->second = true;
    if (is_whole || word == "shown" || word == "as") continue;
    constexpr int most_decimals = 12;
    is_whole = word == "with" && words >> shown.decimals >> word && shown.decimals >= 0 &&
               shown.decimals <= most_decimals && (word == "decimals" || word == "decimal");
    if (!is_whole) break;
  }
  formula.erase(start);
  if (is_whole) return shown;
  problems.wrong_call(
      join("cannot read ", quote(tail)),
      "write `shown as` and any of `percent`, `signed`, `range` and `time`, or `shown with 2 decimals`");
  return std::nullopt;
}

struct WrittenColumn {
  std::string label;
  std::string formula;
  ShownWords shown;
  size_t low = 0;
  size_t high = 0;
};

// A range is two columns to the sweep.
bool add_written_column(const std::string& text, SweepRequest& sweep, WrittenColumn& column, Problems& problems) {
  std::tie(column.label, column.formula) = split_column(text);
  const std::optional<ShownWords> shown = take_shown_words(column.formula, problems);
  if (!shown) return false;
  column.shown = *shown;
  const auto add = [&](const std::string& formula, SweepColumn::End end) {
    sweep.columns.push_back(column.label.empty() ? formula : join("\"", column.label, "\":", formula));
    sweep.ends.push_back(end);
    return sweep.columns.size() - 1;
  };
  const size_t dots = find_outermost(column.formula, "..");
  const bool has_ends = dots < find_outermost(column.formula, " in ");
  column.low = column.high = add(column.formula.substr(0, has_ends ? dots : SIZE_MAX),
                                 shown->is_range ? SweepColumn::Least : SweepColumn::Only);
  if (has_ends || shown->is_range)
    column.high =
        add(column.formula.substr(has_ends ? dots + 2 : 0), shown->is_range ? SweepColumn::Most : SweepColumn::Only);
  return true;
}

bool add_shown_column(ShownTable& table, const WrittenColumn& written, double infinite, Problems& problems) {
  const SweepColumn& low = table.data.sweep->columns[written.low];
  const SweepColumn& high = table.data.sweep->columns[written.high];
  const bool is_range = written.low != written.high;
  if ((is_range || written.shown.given) && (low.snippet->type != number_type || high.snippet->type != number_type))
    return problems.wrong_call(join(quote(written.formula), is_range
                                                                ? " is no range of numbers"
                                                                : " is no number, so it cannot be `shown as` one"));
  ShownColumn column{.name = written.label.empty() ? written.formula : written.label,
                     .title = low.title == high.title ? low.title : join(low.title, "–", in_sentence(high.title)),
                     .type = low.snippet->type,
                     .style = {.display = low.display, .infinite = infinite},
                     .low = written.low,
                     .high = written.high,
                     .is_chance = low.is_chance() && !is_range && !written.shown.with_sign};
  written.shown.restyle(column.style);
  table.columns.push_back(std::move(column));
  return true;
}

bool sort_rows(ShownTable& table, std::string key, Problems& problems) {
  const auto take_ending = [&](std::string_view word) {
    const bool found = key.ends_with(word);
    if (found) key.resize(key.size() - word.size());
    return found;
  };
  const bool descending = take_ending(" descending");
  take_ending(" ascending");

  // Numbers go by the middle of their range, and anything else by its words.
  std::vector<std::pair<double, std::string>> keys(table.data.rows);
  Suggestion suggestion(key);
  const auto fill = [&](const std::string& name, const std::string& title, const auto& key_of) {
    suggestion.consider(name);
    if (lower_case(name) != lower_case(key) && lower_case(title) != lower_case(key)) return false;
    for (size_t row = 0; row < keys.size(); ++row) keys[row] = key_of(row);
    return true;
  };
  bool found = false;
  for (const ShownColumn& column : table.columns) {
    found = found || fill(column.name, column.title, [&](size_t row) -> std::pair<double, std::string> {
              const auto [low, high] = table.extent(row, column);
              if (is_nothing(low) || is_nothing(high)) return {descending ? -infinity : infinity, ""};
              if (column.type == number_type) return {tidy(low / 2 + high / 2), ""};
              return {0, lower_case(table.cell(row, column).text)};
            });
  }
  for (size_t i = 0; i < table.axes().size(); ++i) {
    const Axis& axis = table.axes()[i];
    found = found || fill(axis.name, axis.title, [&](size_t row) -> std::pair<double, std::string> {
              const Point point = axis.point(table.data.position(row)[i]);
              if (axis.type == number_type) return {point.value, ""};
              return {0, lower_case(point.title)};
            });
  }
  if (!found) {
    return problems.wrong_call(join("--sort names no column or axis: ", quote(key)),
                               suggestion.hint("give a heading, and perhaps `descending` after it"));
  }
  std::ranges::stable_sort(table.order,
                           [&](size_t a, size_t b) { return descending ? keys[b] < keys[a] : keys[a] < keys[b]; });
  return true;
}

// Rows of one edition rest on the same things. With one row, or with a caption that may stand in the title's place, the
// cells are marked.
void mark_assumptions(ShownTable& table) {
  const Sweep& sweep = *table.data.sweep;
  std::map<std::vector<uint32_t>, std::vector<bool>> by_edition;
  for (size_t row = 0; row < table.data.rows; ++row) {
    std::vector<uint32_t> position = table.data.position(row);
    for (size_t i = 0; i < position.size(); ++i) position[i] = sweep.cost_of_step(i) > 0 ? position[i] : 0;
    const auto [known, fresh] = by_edition.try_emplace(position, sweep.columns.size());
    Problems ignored;
    const auto edition = fresh ? sweep.edition_at(position, ignored) : nullptr;
    for (size_t i = 0; edition && i < edition->columns.size(); ++i) {
      const Grounds grounds(*edition->pack, {edition->steps.get(), {edition->columns[i]}});
      known->second[i] = grounds.under(edition->columns[i]->formula).is_assumed;
    }
    for (ShownColumn& column : table.columns)
      column.is_assumed.push_back(known->second[column.low] || known->second[column.high]);
  }
  for (ShownColumn& column : table.columns) {
    if (table.data.rows == 1 || !table.caption.empty() || std::ranges::count(column.is_assumed, false) > 0) continue;
    column.title = table.rules().say("{} (assumed)", column.title);
    column.is_assumed.clear();
  }
}

}  // namespace

Span ShownTable::cell(size_t row, const ShownColumn& column, int chance_decimals) const {
  const Extent value = extent(row, column);
  Span figure = figure_cell(rules(), column.type, value, column.style);
  const int decimals = column.style.display.decimals;
  if (column.is_chance && !is_nothing(value.low))
    figure.text = format_chance(value.low, decimals < 0 ? chance_decimals : decimals);
  if (column.type.tag == Type::Text && !is_nothing(value.low)) {
    // A text that the column itself spells out is numbered on from the pack's.
    const std::vector<std::string>& packs = rules().tree.texts;
    const std::vector<std::string>& spelt = data.sweep->columns[column.low].snippet->tree.texts;
    const size_t index = as_mask(value.low);
    if (index < packs.size() + spelt.size())
      figure.text = index < packs.size() ? packs[index] : spelt[index - packs.size()];
  }
  if (!column.is_assumed.empty() && column.is_assumed[row]) figure.text = rules().say("{} (assumed)", figure.text);
  return figure;
}

Span ShownTable::point(size_t axis, size_t index) const {
  const Point point = axes()[axis].point(index);
  if (!axis_styles[axis]) return point.title;
  return figure_cell(rules(), number_type, {point.value, point.value}, *axis_styles[axis]);
}

std::optional<ShownTable> lay_out_table(std::shared_ptr<const Pack> pack, const TableRequest& request,
                                        const Progress& progress, Problems& problems) {
  SweepRequest sweep = request.sweep;
  sweep.columns.clear();
  std::vector<WrittenColumn> columns(request.sweep.columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!add_written_column(request.sweep.columns[i], sweep, columns[i], problems)) return std::nullopt;
  }
  std::vector<WrittenColumn> axes;
  for (std::string& text : sweep.over) {
    auto [label, values] = split_column(text);
    const std::optional<ShownWords> shown = take_shown_words(values, problems);
    if (!shown) return std::nullopt;
    axes.push_back({std::move(label), text = std::move(values), *shown});
  }

  std::optional<SweepTable> data = make_table(std::move(pack), sweep, request.most_cells, progress, problems);
  if (!data) return std::nullopt;
  ShownTable table{.data = std::move(*data), .is_sorted = !request.sort.empty(), .caption = request.caption};
  const double infinite = request.infinite.value_or(infinite_from(table.rules()));
  for (const WrittenColumn& column : columns) {
    if (!add_shown_column(table, column, infinite, problems)) return std::nullopt;
  }
  for (size_t i = 0; i < axes.size(); ++i) {
    Axis& axis = table.data.sweep->axes[i];
    if (!axes[i].label.empty()) axis.title = axes[i].label;
    std::optional<FigureStyle>& style = table.axis_styles.emplace_back();
    if (!axes[i].shown.given) continue;
    if (axis.type != number_type) {
      problems.wrong_call(join(quote(axes[i].formula), " holds no numbers, so it cannot be `shown as` one"));
      return std::nullopt;
    }
    style = FigureStyle{.display = axis.display, .infinite = infinite};
    axes[i].shown.restyle(*style);
  }
  table.order.resize(table.data.rows);
  std::iota(table.order.begin(), table.order.end(), 0);
  // Each pass keeps the order of ties, so the first key goes last.
  for (const std::string& key : std::vector(request.sort.rbegin(), request.sort.rend())) {
    if (!sort_rows(table, key, problems)) return std::nullopt;
  }
  if (request.marks_assumptions) mark_assumptions(table);
  return table;
}

}  // namespace sw
