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

std::string table_csv(const ShownTable& table) {
  const Rules& rules = table.rules();
  std::vector<std::string> cells;
  for (const Axis& axis : table.axes()) cells.push_back(csv_cell(axis.name));
  for (const ShownColumn& column : table.columns) {
    cells.push_back(csv_cell(column.low == column.high ? column.name : column.name + " low"));
    if (column.low != column.high) cells.push_back(csv_cell(column.name + " high"));
  }
  std::string out = csv_record(cells);
  const std::vector<SweepColumn>& columns = table.data.sweep->columns;
  for (const size_t row : table.order) {
    cells.clear();
    const std::vector<uint32_t> position = table.data.position(row);
    for (size_t i = 0; i < position.size(); ++i) {
      const Axis& axis = table.axes()[i];
      const bool values = axis.of == Axis::Values;
      cells.push_back(values ? csv_value(rules, axis.type, axis.value(position[i]))
                             : csv_cell(axis.points[position[i]].text));
    }
    for (size_t i = 0; i < columns.size(); ++i)
      cells.push_back(csv_value(rules, columns[i].snippet->type, table.data.cell(row, i)));
    out += csv_record(cells);
  }
  return out;
}

char alignment_of(Type type) { return type == number_type ? 'r' : 'l'; }

// A grid or a heat map shows two axes. A third has one for each of its points.
size_t layer_count(const ShownTable& table) {
  return table.axes().size() > 2 ? static_cast<size_t>(table.axes()[2].size()) : 1;
}

std::string layer_title(const ShownTable& table, const std::string& title, size_t layer) {
  if (table.axes().size() < 3) return title;
  const Axis& axis = table.axes()[2];
  const std::string point = table.point(2, layer).text;
  if (axis.of != Axis::Effects) return join(title, " (", in_sentence(axis.title), ": ", point, ")");
  return axis.point(layer).effect == no_id ? table.rules().say("{} (no {})", title, in_sentence(axis.title))
                                           : table.rules().say("{} (with {})", title, point);
}

// One formula: the first axis runs down and the second across.
Document grid_document(const ShownTable& table) {
  const Axis& down = table.axes()[0];
  const Axis& across = table.axes()[1];
  const ShownColumn& column = table.columns[0];
  const auto width = static_cast<size_t>(across.size());
  const size_t layers = layer_count(table);
  Document document;
  for (size_t layer = 0; layer < layers; ++layer) {
    Rows rows = {{{join(down.title, " / ", across.title)}}};
    for (size_t i = 0; i < width; ++i) rows[0].push_back({table.point(1, i)});
    for (size_t i = 0; i < table.data.rows / layers; ++i) {
      if (i % width == 0) rows.push_back({{table.point(0, i / width)}});
      rows.back().push_back({table.cell(i * layers + layer, column)});
    }
    document.grid(std::move(rows), alignment_of(down.type) + std::string(width, alignment_of(column.type)),
                  {layer_title(table, table.caption.empty() ? column.title : table.caption, layer)});
  }
  return document;
}

Document list_document(const ShownTable& table) {
  Rows rows(1);
  std::string alignment;
  for (const Axis& axis : table.axes()) {
    rows[0].push_back({axis.title});
    alignment += alignment_of(axis.type);
  }
  for (const ShownColumn& column : table.columns) {
    rows[0].push_back({column.title});
    alignment += alignment_of(column.type);
  }
  for (const size_t row : table.order) {
    std::vector<Line>& cells = rows.emplace_back();
    const std::vector<uint32_t> position = table.data.position(row);
    for (size_t i = 0; i < position.size(); ++i) cells.push_back({table.point(i, position[i])});
    for (const ShownColumn& column : table.columns) cells.push_back({table.cell(row, column)});
  }
  Document document;
  document.grid(std::move(rows), alignment, table.caption.empty() ? Line() : Line{table.caption}, table.is_sorted);
  return document;
}

// A range is drawn as its two ends.
std::vector<Series> chart_series(const ShownTable& table) {
  const Rules& rules = table.rules();
  std::vector<ShownColumn> lines;
  for (const ShownColumn& column : table.columns) {
    lines.push_back(column);
    if (column.low == column.high) continue;
    lines.back().high = column.low;
    lines.back().title = rules.say("{}, lowest", column.title);
    lines.push_back(column);
    lines.back().low = column.high;
    lines.back().title = rules.say("{}, highest", column.title);
  }
  std::vector<Series> series;
  const size_t layers = layer_count(table);
  for (const ShownColumn& line : lines) {
    for (size_t layer = 0; layer < layers; ++layer) {
      Series& one = series.emplace_back(
          Series{.title = layer_title(table, line.title, layer), .percent = line.style.display.percent});
      for (size_t i = layer; i < table.order.size(); i += layers) {
        // One infinite value would flatten all the others.
        const Value value = table.data.cell(table.order[i], line.low);
        one.values.push_back(std::fabs(value) >= line.style.infinite ? nothing : value);
        one.texts.push_back(table.cell(table.order[i], line, table.axes().size() == 1 ? 1 : 0).text);
      }
    }
  }
  return series;
}

std::string table_svg(const ShownTable& table) {
  std::vector<ChartAxis> axes;
  std::vector<std::string> axis_titles;
  for (const Axis& axis : table.axes()) {
    ChartAxis& drawn = axes.emplace_back(ChartAxis{.title = axis.title, .percent = axis.display.percent});
    for (size_t i = 0; i < static_cast<size_t>(axis.size()); ++i) {
      drawn.labels.push_back(table.point(axes.size() - 1, table.is_sorted ? table.order[i] : i).text);
      if (axis.type == number_type && !table.is_sorted) drawn.positions.push_back(axis.value(i));
    }
    axis_titles.push_back(in_sentence(axis.title));
  }
  std::vector<std::string> subjects;
  subjects.reserve(table.columns.size());
  for (const ShownColumn& column : table.columns)
    subjects.push_back(subjects.empty() ? column.title : in_sentence(column.title));
  const std::string usual = table.rules().say("{} by {}", and_list(subjects, 2), and_list(axis_titles));
  const ChartTitle title{table.caption.empty() ? usual : table.caption, table.data.sweep->who_title};
  const std::vector<Series> series = chart_series(table);
  if (axes.size() > 1) return heat_map(title, axes[0], axes[1], series);
  return axes[0].positions.empty() ? bar_chart(title, axes[0], series) : line_chart(title, axes[0], series);
}

}  // namespace

std::string csv_value(const Rules& rules, Type type, Value value) {
  if (is_nothing(value)) return "";
  return type == number_type ? format_number(value, 15) : csv_cell(format_value(rules, type, value));
}

Json point_json(const Rules& rules, const Axis& axis, const Point& point) {
  return axis.of == Axis::Values ? value_json(rules, axis.type, point.value) : Json(point.text);
}

void add_table_json(Json& reply, const ShownTable& table) {
  const Sweep& sweep = *table.data.sweep;
  const Rules& rules = table.rules();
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
  for (const ShownColumn& column : table.columns) {
    names.push_back(column.name);
    headings.push_back({{"title", column.title}, {"percent", column.style.display.percent}});
  }
  Json rows = Json::array();
  for (const size_t row : table.order) {
    Json cells = Json::array();
    const std::vector<uint32_t> position = table.data.position(row);
    for (size_t i = 0; i < position.size(); ++i) {
      cells.push_back(point_json(rules, sweep.axes[i], sweep.axes[i].point(position[i])));
    }
    for (const ShownColumn& column : table.columns) {
      const auto end = [&](size_t index) {
        const Value value = table.data.cell(row, index);
        return is_nothing(value) ? Json() : value_json(rules, column.type, value);
      };
      cells.push_back(column.low == column.high ? end(column.low)
                                                : Json{{"low", end(column.low)}, {"high", end(column.high)}});
    }
    rows.push_back(std::move(cells));
  }
  reply["columns"] = std::move(names);
  reply["rows"] = std::move(rows);
  reply["axes"] = std::move(axes);
  reply["headings"] = std::move(headings);
}

std::string render_table(const ShownTable& table, std::string_view format, const Style& style) {
  if (format == "csv") return table_csv(table);
  if (format == "svg") return table_svg(table);
  const bool is_grid = table.axes().size() > 1 && table.columns.size() == 1 && !table.is_sorted;
  return render_document(is_grid ? grid_document(table) : list_document(table), format, style);
}

}  // namespace sw
