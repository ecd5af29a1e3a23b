#include "report/wiki/data_module.h"

#include <fmt/format.h>

#include <bit>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/shown.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

constexpr std::string_view module_start =
    "-- Written by `statwright docs`. Read it with mw.loadData.\n"
    "local data = { effects = {}, presets = {}, enums = {}, tables = {}, constants = {} }\n";

std::string lua_table(const std::vector<std::string>& items) {
  return items.empty() ? "{}" : join("{ ", comma_list(items), " }");
}

std::string lua_value(const Rules& rules, Type type, Value value) {
  if (is_nothing(value) || type.is_reference() || (type.is_choice() && value == no_choice)) return "nil";
  if (type == number_type) return format_number(value, 15);
  if (type == bool_type) return value != 0 ? "true" : "false";
  if (type.tag != Type::Set) return lua_string(format_value(rules, type, value));
  std::vector<std::string> names;
  for (uint64_t mask = as_mask(value); mask != 0; mask &= mask - 1)
    names.push_back(lua_string(rules.enums[type.of].members[std::countr_zero(mask)].name));
  return lua_table(names);
}

std::string lua_entry(std::string_view key, const std::string& value) {
  return join("[", lua_string(key), "] = ", value);
}

std::string lua_figure(const Rules& rules, const Figure& figure, bool with_label) {
  std::vector<std::string> items;
  if (with_label) items.push_back("label = " + lua_string(plain_text(figure.label)));
  items.push_back("text = " + lua_string(plain_text(figure.text)));
  if (figure.value.fixed() && !is_nothing(figure.value.low))
    items.push_back("value = " + lua_value(rules, figure.type, figure.value.low));
  if (!figure.value.fixed()) {
    items.push_back("low = " + lua_value(rules, figure.type, figure.value.low));
    items.push_back("high = " + lua_value(rules, figure.type, figure.value.high));
  }
  if (figure.change) items.push_back("change = " + lua_string(spelling(*figure.change)));
  if (figure.basis.is_assumed) items.emplace_back("assumed = true");
  if (figure.is_conditional) items.emplace_back("conditional = true");
  if (figure.is_on_bearer) items.emplace_back("on_plain_bearer = true");
  return lua_entry(figure.key, lua_table(items));
}

std::string lua_curve(const Rules& rules, const Table& table, const Curve& curve, size_t depth) {
  const Type type = table.parameters.empty() ? number_type : table.parameters[depth].local->domain.type;
  std::vector<std::string> items;
  for (size_t i = 0; i < curve.keys.size(); ++i) {
    const bool is_last = depth + 1 >= table.parameters.size();
    items.push_back(join("[", lua_value(rules, type, curve.keys[i]), "] = ",
                         is_last
                             ? lua_value(rules, number_type, curve.values[i])
                             : lua_curve(rules, table, table.inner[static_cast<size_t>(curve.values[i])], depth + 1)));
  }
  return lua_table(items);
}

}  // namespace

// A wiki also reads a module as wikitext, in search of links, so none may form in it.
std::string lua_string(std::string_view text) {
  std::string out = "\"";
  for (const char c : printable(text)) {
    const bool is_markup = std::string_view("[]{}<~").find(c) != std::string_view::npos;
    out += is_markup ? fmt::format("\\{:03}", static_cast<int>(c))
                     : join(c == '"' || c == '\\' ? "\\" : "", std::string(1, c));
  }
  return out + "\"";
}

DataModule::DataModule(const Rules& rules) : rules_(rules) {
  for (const Constant& constant : rules.constants) {
    if (!constant.display.hidden)
      statements_.push_back("data.constants" +
                            lua_entry(constant.name, lua_value(rules, constant.type, constant.value)));
  }
  for (const Enum& declared : rules.enums) {
    if (!declared.display.hidden) add_enum(declared);
  }
  for (const Table& table : rules.tables) {
    if (!table.display.hidden) add_table(table);
  }
}

void DataModule::add_enum(const Enum& declared) {
  const std::string path = join("data.enums[", lua_string(declared.name), "]");
  statements_.push_back(path + " = {}");
  for (size_t i = 0; i < declared.members.size(); ++i) {
    if (declared.members[i].display.hidden) continue;
    std::vector<std::string> fields;
    for (const Attribute* field : shown_fields(rules_, declared))
      fields.push_back(lua_entry(field->name, lua_value(rules_, field->domain.type, field->values[i])));
    const std::string title = "title = " + lua_string(declared.members[i].title());
    statements_.push_back(path + lua_entry(declared.members[i].name, lua_table({title, join("order = ", i + 1),
                                                                                "fields = " + lua_table(fields)})));
  }
}

void DataModule::add_table(const Table& table) {
  const std::string rows = "rows = " + lua_curve(rules_, table, table, 0);
  statements_.push_back(
      "data.tables" +
      lua_entry(table.name, lua_table({rows, join("linear = ", table.linear ? "true" : "false"),
                                       "otherwise = " + lua_value(rules_, number_type, table.otherwise)})));
}

void DataModule::add(const Page& page, const std::string& wiki_title, const PageContent& content) {
  const bool is_effect = page.sort == "effect";
  const Named& named =
      is_effect ? static_cast<const Named&>(rules_.effects[page.subjects[0]]) : rules_.presets[page.subjects[0]];
  std::vector<std::string> families;
  if (is_effect) {
    const Effect& effect = rules_.effects[page.subjects[0]];
    if (effect.abstract) return;
    for (const Id family : effect.families) {
      if (family != page.subjects[0] && is_shown(rules_, rules_.effects[family]))
        families.push_back(lua_entry(rules_.effects[family].name, "true"));
    }
  } else {
    for (Id kind = rules_.presets[page.subjects[0]].creation->id; kind != no_id; kind = shown_parent(rules_, kind))
      families.push_back(lua_entry(rules_.kinds[kind].name, "true"));
  }
  std::vector<std::string> order;
  order.reserve(content.infobox.size());
  for (const Figure& figure : content.infobox) order.push_back(lua_string(figure.key));
  std::string text = join("data.", page.sort, "s[", lua_string(named.name), "] = {\n  title = ", lua_string(page.title),
                          ", page = ", lua_string(wiki_title), ", group = ", lua_string(page.group),
                          ",\n  about = ", lua_string(named.doc), ",\n  is = ", lua_table(families),
                          ",\n  order = ", lua_table(order), ",\n  figures = {\n");
  for (const Figure& figure : content.all_figures) text += join("    ", lua_figure(rules_, figure, true), ",\n");
  for (const Figure& figure : content.infobox) {
    if (!find_figure(content.all_figures, figure.key)) text += join("    ", lua_figure(rules_, figure, true), ",\n");
  }
  text += "  },\n  by = {\n";
  for (const FigureTable& table : content.tables) {
    text += join("    [", lua_string(table.key), "] = {\n");
    for (size_t i = 0; i < table.points.size(); ++i) {
      std::vector<std::string> figures;
      figures.reserve(table.columns.size());
      for (const Figure& column : table.columns)
        figures.push_back(lua_figure(rules_, *find_figure(table.rows[i], column.key), false));
      text += join("      [", lua_value(rules_, table.type, table.points[i]), "] = ", lua_table(figures), ",\n");
    }
    text += "    },\n";
  }
  statements_.push_back(text + "  },\n}");
}

std::string DataModule::text() const {
  std::string out(module_start);
  for (const std::string& statement : statements_) out += statement + "\n";
  return out + "return data\n";
}

std::vector<std::pair<std::string, std::string>> DataModule::modules(const std::string& title) const {
  constexpr size_t most_bytes = 1'000'000;  // Half of what MediaWiki takes by default.
  std::vector<std::string> parts(1);
  for (const std::string& statement : statements_) {
    if (!parts.back().empty() && parts.back().size() + statement.size() > most_bytes) parts.emplace_back();
    parts.back() += statement + "\n";
  }
  if (parts.size() == 1) return {{title, text()}};
  std::vector<std::pair<std::string, std::string>> out = {{title, std::string(module_start)}};
  for (size_t i = 0; i < parts.size(); ++i) {
    out.emplace_back(join(title, "/", i + 1), join("return function(data)\n", parts[i], "end\n"));
    out[0].second += join("require(", lua_string(out.back().first), ")(data)\n");
  }
  out[0].second += "return data\n";
  return out;
}

}  // namespace sw
