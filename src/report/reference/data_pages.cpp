// The pages of enums with fields and of tables with keys.
#include <array>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/writer.h"
#include "report/values.h"

namespace sw {
namespace {

// Calls `visit` with the keys and the value of each entry, in rising order.
template <typename Visit>
void each_entry(const Table& table, const Curve& curve, std::vector<Value>& key, const Visit& visit) {
  for (size_t i = 0; i < curve.keys.size(); ++i) {
    key.push_back(curve.keys[i]);
    if (key.size() == table.parameters.size()) {
      visit(key, curve.values[i]);
    } else {
      each_entry(table, table.inner[static_cast<size_t>(curve.values[i])], key, visit);
    }
    key.pop_back();
  }
}

}  // namespace

Document ReferenceWriter::enum_page(const Enum& declared) const {
  Document page;
  if (!declared.doc.empty()) page.paragraph(doc_line(declared.doc));
  const std::vector<const Attribute*> fields = shown_fields(rules_, declared);
  Rows rows = {{{declared.title()}}};
  for (const Attribute* field : fields) rows[0].push_back({field->title()});
  rows[0].push_back(say("About"));
  for (size_t i = 0; i < declared.members.size(); ++i) {
    if (declared.members[i].display.hidden) continue;
    std::vector<Line>& row = rows.emplace_back(std::vector<Line>{{declared.members[i].title()}});
    for (const Attribute* field : fields) {
      const Type type = field->domain.type;
      const bool is_blank =
          type.is_choice() ? field->values[i] == no_choice : type.tag == Type::Set && field->values[i] == 0;
      row.push_back(is_blank ? Line() : prose_.value(type, field->values[i], field->display));
    }
    row.push_back(doc_line(declared.members[i].doc));
  }
  add_grid(page, std::move(rows), true);
  for (const Attribute* field : fields) {
    if (field->doc.empty()) continue;
    Line line = doc_line(field->doc);
    line.insert(line.begin(), {{field->title(), Span::Strong}, ": "});
    page.bullet(std::move(line));
  }
  return page;
}

// Two keys make a grid if the second has few enough values to head its columns. Otherwise each entry has a row.
Rows ReferenceWriter::table_rows(const Table& table) const {
  constexpr size_t most_columns = 24;
  const auto key_type = [&](size_t i) { return table.parameters[i].local->domain.type; };
  const bool is_grid = table.parameters.size() == 2 && key_type(1).tag == Type::Enum &&
                       rules_.enums[key_type(1).of].members.size() <= most_columns;
  Rows rows(1);
  if (is_grid) {
    rows[0] = {{join(table.parameters[0].title(), " \\ ", table.parameters[1].title())}};
    const std::vector<Named>& columns = rules_.enums[key_type(1).of].members;
    for (const Named& column : columns) rows[0].push_back({column.title()});
    for (const Value first : table.keys) {
      rows.push_back({prose_.value(key_type(0), first)});
      for (size_t i = 0; i < columns.size(); ++i)
        rows.back().push_back(prose_.value(number_type, table.look_up(std::array{first, static_cast<Value>(i)})));
    }
    return rows;
  }
  for (const Parameter& key : table.parameters) rows[0].push_back({key.title()});
  rows[0].push_back(say("Value"));
  std::vector<Value> key;
  each_entry(table, table, key, [&](const std::vector<Value>& keys, Value result) {
    std::vector<Line>& row = rows.emplace_back();
    for (size_t i = 0; i < keys.size(); ++i) row.push_back(prose_.value(key_type(i), keys[i]));
    row.push_back(prose_.value(number_type, result));
  });
  return rows;
}

Document ReferenceWriter::table_page(const Table& table) const {
  Document page;
  if (!table.doc.empty()) page.paragraph(doc_line(table.doc));
  for (const Parameter& key : table.parameters) {
    if (key.local->domain.type != number_type) continue;
    const bool between = table.linear && &key == &table.parameters.back();
    page.paragraph(between ? say("Straight lines join the rows of {}.", in_sentence(key))
                           : say("A row holds until the next {}.", in_sentence(key)));
  }
  if (!is_nothing(table.otherwise)) page.paragraph(say("What is not listed is {}.", join(table.otherwise)));
  add_grid(page, table_rows(table));
  return page;
}

}  // namespace sw
