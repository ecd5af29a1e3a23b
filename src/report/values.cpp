#include "report/values.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "report/style.h"
#include "rules/model/constants.h"

namespace sw {

std::string brief_number(double value) {
  const double size = std::fabs(value);
  const auto decimals_for = [](double part, int digits) {
    return digits - 1 - static_cast<int>(std::floor(std::log10(part)));
  };
  constexpr double least = 1e-9;
  int decimals = 2;
  // What tells a factor from 1 is all that it does.
  if (const double gain = std::fabs(size - 1); gain < 0.01 && gain >= least) {
    decimals = decimals_for(gain, 2);
  } else if (size < 1e-4 && size >= least) {
    decimals = decimals_for(size, 4);
  } else if (size < 10 || size >= 1e15 || !number::finite(value)) {
    return format_number(value, 4);
  }
  std::string text = fmt::format("{:.{}f}", value, decimals);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string brief_value(const Rules& rules, Type type, Value value, Display display) {
  if (type.tag == Type::Text) return join("\"", format_value(rules, type, value), "\"");
  if (type.tag != Type::Number || display.decimals >= 0) return format_value(rules, type, value, display);
  return display.percent ? brief_number(value * 100) + "%" : brief_number(value);
}

std::string brief_extent(const Rules& rules, Type type, const Extent& extent, Display display) {
  std::string low = brief_value(rules, type, extent.low, display);
  if (extent.fixed()) return low;
  return join(low, type.tag == Type::Bool ? " or " : " to ", brief_value(rules, type, extent.high, display));
}

Display display_of(const Rules& rules, const Expr& formula) {
  if (formula.node == Node::Member || formula.node == Node::Part) return rules.members[formula.id].display;
  if (formula.node == Node::OrElse) return display_of(rules, formula[0]);
  if (formula.node == Node::Attribute && formula[0].type.tag == Type::Enum) return rules.attributes[formula.id].display;
  return formula.node == Node::Field || formula.node == Node::Attribute ? rules.fields[formula.id].display : Display{};
}

std::vector<Argument> cells_set_apart(const Rules& rules, const Definition& definition) {
  const Member& member = rules.members[definition.member];
  std::vector<Argument> cells;
  std::vector<KnownLocal> index(member.context.size());
  for (Id offset = 0; offset < definition.cell_defaults.size(); ++offset) {
    const Id cell = member.first_cell + offset;
    for (size_t i = 0; i < index.size(); ++i) index[i] = {member.context[i].local, rules.member(cell).arguments[i]};
    const std::optional<Value> usual = constant_value(rules, *definition.base, nullptr, {}, index);
    const Value given = definition.cell_defaults[offset];
    if (!usual || (member.type == number_type ? !number::equal(*usual, given) : *usual != given))
      cells.push_back({cell, given});
  }
  return cells;
}

std::string cells_set_apart_text(const Rules& rules, const Definition& definition) {
  std::string text;
  for (const auto& [id, value] : cells_set_apart(rules, definition)) {
    const Member& cell = rules.member(id);
    add_to_list(text, join(cell.name, " = ", brief_value(rules, cell.type, value, cell.display)));
  }
  return text;
}

std::string time_left(const Rules& rules, Ticks remaining) {
  return remaining == never ? "" : rules.say("{} left", format_duration(rules, to_units(remaining)));
}

std::string brief_location(const Location& location) {
  // A formula on the command line has a name such as "WHO", and only one line.
  if (location.line == 0 || location.file.find('.') == std::string::npos) return {};
  return join(location.file.substr(location.file.rfind('/') + 1), ":", location.line);
}

}  // namespace sw
