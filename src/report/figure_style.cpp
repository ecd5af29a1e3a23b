#include "report/figure_style.h"

#include "analysis/odds/odds.h"
#include "analysis/sweep/axis.h"
#include "base/text.h"
#include "report/values.h"

namespace sw {
namespace {

std::string styled_number(const Rules& rules, Value value, const FigureStyle& style) {
  const std::string text = value >= style.infinite    ? "∞"
                           : value <= -style.infinite ? "-∞"
                           : style.is_time            ? format_duration(rules, value)
                                                      : figure_text(rules, number_type, value, style.display);
  return style.with_sign && value > 0 ? "+" + text : text;
}

}  // namespace

double infinite_from(const Rules& rules) {
  for (const char* name : {"infinite", "infinity"}) {
    const Id id = rules.find(Sort::Constant, name);
    if (id != no_id && rules.constants[id].type == number_type && rules.constants[id].value > 0)
      return rules.constants[id].value;
  }
  return infinity;
}

std::string figure_text(const Rules& rules, Type type, Value value, Display display) {
  if (is_nothing(value)) return "—";
  if (type.is_choice()) return choice_title(rules, type, value);
  const std::string text = brief_value(rules, type, value, display);
  const bool rounded_to_all = display.percent && display.decimals < 0 && text == "100%" && number::less(value, 1);
  return rounded_to_all ? format_chance(value, 2) : text;
}

std::string figure_text(const Rules& rules, Type type, const Extent& extent, const FigureStyle& style) {
  if (is_nothing(extent.low) || is_nothing(extent.high)) return "—";
  if (type != number_type) {
    const std::string low = figure_text(rules, type, extent.low, style.display);
    return extent.fixed() ? low : rules.say("{} or {}", low, figure_text(rules, type, extent.high, style.display));
  }
  std::string low = styled_number(rules, extent.low, style);
  const std::string high = styled_number(rules, extent.high, style);
  if (low == high) return low;
  // A dash beside a sign or a unit would be misread.
  const bool is_bare = extent.low >= 0 && extent.high >= 0 && !style.with_sign && !style.is_time;
  return is_bare ? join(low, "–", high) : rules.say("{} to {}", low, high);
}

Span figure_cell(const Rules& rules, Type type, const Extent& extent, const FigureStyle& style) {
  std::string text = figure_text(rules, type, extent, style);
  if (type != number_type || is_nothing(extent.low) || is_nothing(extent.high)) return text;
  const std::string key = format_number(extent.low / 2 + extent.high / 2);
  // A wiki reads plain digits by itself.
  const bool is_plain = text.find_first_not_of("-.0123456789") == std::string::npos;
  return {text, Span::Figure, is_plain ? text : key};
}

}  // namespace sw
