#include "report/sweep/table_report.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/formats/chart.h"
#include "report/formats/document.h"
#include "report/formats/escape.h"
#include "report/values.h"

namespace sw {
namespace {

std::string cell_text(const SweepTable& table, size_t row, size_t index, int chance_decimals = 1) {
  const SweepColumn& column = table.sweep->columns[index];
  const Value value = table.cell(row, index);
  if (column.is_chance() && !is_nothing(value)) return format_chance(value, chance_decimals);
  return figure_text(table.pack->rules, column.snippet->type, value, column.display);
}

std::string table_csv(const SweepTable& table) {
  const Sweep& sweep = *table.sweep;
  const Rules& rules = table.pack->rules;
  std::vector<std::string> cells;
  cells.reserve(sweep.axes.size() + sweep.columns.size());
  for (const Axis& axis : sweep.axes) cells.push_back(csv_cell(axis.name));
  for (const SweepColumn& column : sweep.columns) cells.push_back(csv_cell(column.name));
  std::string out = csv_record(cells);
  for (size_t row = 0; row < table.rows; ++row) {
    cells.clear();
    const std::vector<uint32_t> position = table.position(row);
    for (size_t i = 0; i < position.size(); ++i) {
      const Axis& axis = sweep.axes[i];
      const bool values = axis.of == Axis::Values;
      cells.push_back(values ? csv_value(rules, axis.type, axis.value(position[i]))
                             : csv_cell(axis.points[position[i]].text));
    }
    for (size_t i = 0; i < sweep.columns.size(); ++i) {
      cells.push_back(csv_value(rules, sweep.columns[i].snippet->type, table.cell(row, i)));
    }
    out += csv_record(cells);
  }
  return out;
}

char alignment_of(Type type) { return type == number_type ? 'r' : 'l'; }

// One formula over two axes: the first runs down and the second across.
Document grid_document(const SweepTable& table) {
  const Axis& down = table.sweep->axes[0];
  const Axis& across = table.sweep->axes[1];
  const SweepColumn& column = table.sweep->columns[0];
  const auto width = static_cast<size_t>(across.size());
  std::vector<std::vector<Line>> rows = {{{join(down.title, " / ", across.title)}}};
  for (size_t i = 0; i < width; ++i) rows[0].push_back({across.point(i).title});
  for (size_t row = 0; row < table.rows; ++row) {
    if (row % width == 0) rows.push_back({{down.point(row / width).title}});
    rows.back().push_back({cell_text(table, row, 0)});
  }
  Document document;
  const std::string alignment = alignment_of(down.type) + std::string(width, alignment_of(column.snippet->type));
  document.grid(std::move(rows), alignment, {column.title});
  return document;
}

Document list_document(const SweepTable& table) {
  const Sweep& sweep = *table.sweep;
  std::vector<std::vector<Line>> rows(1);
  std::string alignment;
  for (const Axis& axis : sweep.axes) {
    rows[0].push_back({axis.title});
    alignment += alignment_of(axis.type);
  }
  for (const SweepColumn& column : sweep.columns) {
    rows[0].push_back({column.title});
    alignment += alignment_of(column.snippet->type);
  }
  for (size_t row = 0; row < table.rows; ++row) {
    std::vector<Line>& cells = rows.emplace_back();
    const std::vector<uint32_t> position = table.position(row);
    for (size_t i = 0; i < position.size(); ++i) cells.push_back({sweep.axes[i].point(position[i]).title});
    for (size_t i = 0; i < sweep.columns.size(); ++i) cells.push_back({cell_text(table, row, i)});
  }
  Document document;
  document.grid(std::move(rows), alignment);
  return document;
}

std::string table_svg(const SweepTable& table) {
  const Sweep& sweep = *table.sweep;
  std::vector<ChartAxis> axes;
  std::vector<std::string> axis_titles;
  for (const Axis& axis : sweep.axes) {
    ChartAxis& drawn = axes.emplace_back(ChartAxis{.title = axis.title, .percent = axis.display.percent});
    for (size_t i = 0; i < static_cast<size_t>(axis.size()); ++i) {
      drawn.labels.push_back(axis.point(i).title);
      if (axis.type == number_type) drawn.positions.push_back(axis.value(i));
    }
    axis_titles.push_back(in_sentence(axis.title));
  }
  std::vector<Series> series;
  for (size_t i = 0; i < sweep.columns.size(); ++i) {
    Series& one =
        series.emplace_back(Series{.title = sweep.columns[i].title, .percent = sweep.columns[i].display.percent});
    for (size_t row = 0; row < table.rows; ++row) {
      one.values.push_back(table.cell(row, i));
      one.texts.push_back(cell_text(table, row, i, axes.size() == 1 ? 1 : 0));
    }
  }

  std::vector<std::string> subjects(series.size());
  std::ranges::transform(series, subjects.begin(), [](const Series& one) { return in_sentence(one.title); });
  subjects[0] = series[0].title;
  const ChartTitle title{join(and_list(subjects, 2), " by ", and_list(axis_titles)), sweep.who_title};
  if (axes.size() > 1) return heat_map(title, axes[0], axes[1], series);
  return axes[0].positions.empty() ? bar_chart(title, axes[0], series) : line_chart(title, axes[0], series);
}

}  // namespace

std::string figure_text(const Rules& rules, Type type, Value value, Display display) {
  if (is_nothing(value)) return "—";
  if (type.is_choice()) return choice_title(rules, type, value);
  const std::string text = brief_value(rules, type, value, display);
  const bool rounded_to_all = display.percent && display.decimals < 0 && text == "100%" && number::less(value, 1);
  return rounded_to_all ? format_chance(value, 2) : text;
}

std::string csv_value(const Rules& rules, Type type, Value value) {
  if (is_nothing(value)) return "";
  return type == number_type ? format_number(value, 15) : csv_cell(format_value(rules, type, value));
}

Json point_json(const Rules& rules, const Axis& axis, const Point& point) {
  return axis.of == Axis::Values ? value_json(rules, axis.type, point.value) : Json(point.text);
}

void add_table_json(Json& reply, const SweepTable& table) {
  const Sweep& sweep = *table.sweep;
  const Rules& rules = table.pack->rules;
  Json names = Json::array();
  Json axes = Json::array();
  Json headings = Json::array();
  for (const Axis& axis : sweep.axes) {
    names.push_back(axis.name);
    Json points = Json::array();
    for (size_t i = 0; i < static_cast<size_t>(axis.size()); ++i) {
      const Point point = axis.point(i);
      points.push_back({{"text", point.text}, {"title", point.title}});
      if (axis.of == Axis::Effects) points.back()["call"] = effect_call_json(rules, point.text);
    }
    constexpr std::array sorts = {"values", "entities", "effects"};
    axes.push_back({{"name", axis.name}, {"title", axis.title}, {"of", sorts[axis.of]}, {"points", std::move(points)}});
    for (const Id rival : axis.of == Axis::Effects ? rivals_of(rules, axis) : std::vector<Id>())
      axes.back()["rivals"].push_back(rules.effects[rival].name);
  }
  for (const SweepColumn& column : sweep.columns) {
    names.push_back(column.name);
    headings.push_back({{"title", column.title}, {"percent", column.display.percent}});
  }
  Json rows = Json::array();
  for (size_t row = 0; row < table.rows; ++row) {
    Json cells = Json::array();
    const std::vector<uint32_t> position = table.position(row);
    for (size_t i = 0; i < position.size(); ++i) {
      cells.push_back(point_json(rules, sweep.axes[i], sweep.axes[i].point(position[i])));
    }
    for (size_t i = 0; i < sweep.columns.size(); ++i) {
      const Value value = table.cell(row, i);
      cells.push_back(is_nothing(value) ? Json() : value_json(rules, sweep.columns[i].snippet->type, value));
    }
    rows.push_back(std::move(cells));
  }
  reply["columns"] = std::move(names);
  reply["rows"] = std::move(rows);
  reply["axes"] = std::move(axes);
  reply["headings"] = std::move(headings);
}

std::string render_table(const SweepTable& table, std::string_view format, const Style& style) {
  if (format == "csv") return table_csv(table);
  if (format == "svg") return table_svg(table);
  const bool is_grid = table.sweep->axes.size() == 2 && table.sweep->columns.size() == 1;
  return render_document(is_grid ? grid_document(table) : list_document(table), format, style);
}

}  // namespace sw
