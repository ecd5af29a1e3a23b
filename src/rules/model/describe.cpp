#include "rules/model/describe.h"

#include <array>
#include <charconv>

#include "base/dice.h"
#include "base/text.h"

namespace sw {
namespace {

std::string format_fixed(double value, int decimals) {
  const double scale = number::power(10, decimals);
  if (std::fabs(value) * scale > 1e15) return format_number(value);
  return format_decimals(tidy(number::round(value * scale) / scale), decimals);
}

std::string format_set(const Enum& of, Value value, bool labels) {
  std::string out;
  for (size_t i = 0; i < of.members.size(); ++i) {
    if ((as_mask(value) >> i) & 1)
      out += join(out.empty() ? "" : ", ", labels ? of.members[i].title() : of.members[i].name);
  }
  return join("[", out, "]");
}

std::string range_text(const Domain& domain) {
  return join(domain.low, "..", domain.high == infinity ? "" : format_number(domain.high));
}

}  // namespace

std::string type_name(const Rules& rules, Type type) {
  switch (type.tag) {
    case Type::Number: return "number";
    case Type::Bool: return "bool";
    case Type::Enum: return rules.enums[type.of].name;
    case Type::Set: return "set of " + rules.enums[type.of].name;
    case Type::Entity: return rules.kinds[type.of].name;
    case Type::Instance: return rules.effects[type.of].name;
    case Type::Event: return rules.events[type.of].name;
    case Type::None: return "none";
    case Type::Dice: return "dice";
    case Type::Text: return "text";
    case Type::Effect: return type.of == no_id ? "effect" : "effect " + rules.effects[type.of].name;
    case Type::Die: return "die";
    case Type::List: return "many " + rules.kinds[type.of].name;
    case Type::Error:
    case Type::Void: break;
  }
  return "nothing";
}

std::string domain_name(const Rules& rules, const Domain& domain) {
  const std::string name = domain.whole ? "int" : type_name(rules, domain.type);
  return domain.low == -infinity ? name : join(name, " in ", range_text(domain));
}

std::string describe_type(const Rules& rules, Type type) {
  const std::string name = type_name(rules, type);
  const bool vowel = std::string_view("aeiou").find(name[0]) != std::string_view::npos;
  switch (type.tag) {
    case Type::Number: return "a number";
    case Type::Bool: return "true or false";
    case Type::Instance: return join("an instance of ", quote(name));
    case Type::Event: return join("the outcome of ", quote(name));
    case Type::None: return "`none`";
    case Type::Text: return "a text";
    case Type::Die: return "a die of a `throw`";
    case Type::List: return join("a list of ", quote(rules.kinds[type.of].name));
    case Type::Error:
    case Type::Void: return "no value";
    case Type::Enum:
    case Type::Set:
    case Type::Dice:
    case Type::Effect:
    case Type::Entity: break;
  }
  return join(vowel ? "an " : "a ", quote(name));
}

std::string format_value(const Rules& rules, Type type, Value value, Display display) {
  if (type.is_choice() && value == no_choice) return "none";
  switch (type.tag) {
    case Type::Dice: return Dice::unpack(value).text();
    case Type::Effect: return rules.effects[static_cast<size_t>(value)].name;
    case Type::Text:
      return as_mask(value) < rules.tree.texts.size() ? rules.tree.texts[as_mask(value)]
                                                      : "a text that the rules do not have";
    case Type::List: return type_name(rules, type);
    case Type::Bool: return value != 0 ? "true" : "false";
    case Type::Enum: return rules.enums[type.of].members[static_cast<size_t>(value)].name;
    case Type::Set: return format_set(rules.enums[type.of], value, false);
    case Type::Die:
    case Type::Number: break;
    case Type::Error:
    case Type::Void:
    case Type::None:
    case Type::Entity:
    case Type::Instance:
    case Type::Event: return is_reference(value) ? type_name(rules, type) : "none";
  }
  const bool percent = display.percent && number::finite(value * 100);
  double shown = percent ? value * 100 : value;
  // What is left of 0.1 + 0.2 - 0.3 is noise, which significant digits alone would not hide.
  if (std::fabs(shown) < 1e-15) shown = 0;
  return join(display.decimals < 0 ? format_number(shown) : format_fixed(shown, display.decimals), percent ? "%" : "");
}

std::string label_value(const Rules& rules, Type type, Value value, Display display) {
  if (type.is_choice() && value == no_choice) return rules.say("none");
  if (type.tag == Type::Enum) return rules.enums[type.of].members[static_cast<size_t>(value)].title();
  if (type.tag == Type::Effect) return rules.effects[static_cast<size_t>(value)].title();
  return type.tag == Type::Set ? format_set(rules.enums[type.of], value, true)
                               : format_value(rules, type, value, display);
}

std::optional<Value> parse_index(const Rules& rules, Type type, std::string_view text) {
  if (type == bool_type) return text == "true" || text == "false" ? std::optional(truth(text == "true")) : std::nullopt;
  if (type.tag == Type::Enum) {
    if (const auto known = rules.enum_member_names.find(text); known != rules.enum_member_names.end()) {
      for (const auto& [of, position] : known->second) {
        if (of == type.of) return position;
      }
    }
    const Id position = find_saved(rules.enums[type.of].members, text);
    return position == no_id ? std::nullopt : std::optional<Value>(position);
  }
  int64_t whole = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (problem != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return static_cast<Value>(whole);
}

std::string cell_label(const Rules& rules, const Member& cell) {
  const Member& member = rules.members[cell.indexed];
  std::string label = member.title();
  for (size_t i = 0; i < member.context.size(); ++i) {
    const Type type = member.context[i].local->domain.type;
    label += i == 0 ? " (" : ", ";
    label += type.tag == Type::Enum ? rules.enums[type.of].members[as_mask(cell.arguments[i])].title()
                                    : format_value(rules, type, cell.arguments[i]);
  }
  return label + ')';
}

namespace {

// The largest of second, minute and hour that a duration is a whole number of, and how many, to six digits.
std::pair<double, double> in_largest_unit(const Rules& rules, double units) {
  double unit = 1;
  for (const double larger : {60.0, 3600.0}) {
    if (!rules.counts_turns && units >= larger && number::mod(units, larger) == 0) unit = larger;
  }
  const double count = units / unit;
  return {unit, count < 0 ? count : parse_decimal(format_number(count, 6)).value_or(count)};
}

}  // namespace

std::string written_duration(const Rules& rules, double units) {
  const auto [unit, count] = in_largest_unit(rules, units);
  const char* word = rules.counts_turns ? "turn" : unit == 1 ? "second" : unit == 60 ? "minute" : "hour";
  return join(count, " ", word, count == 1 ? "" : "s");
}

std::string format_duration(const Rules& rules, double units) {
  const auto [unit, count] = in_largest_unit(rules, units);
  if (rules.counts_turns) return rules.say_counted("{} turn", "{} turns", count);
  if (unit == 3600) return rules.say_counted("{} hour", "{} hours", count);
  if (unit == 60) return rules.say_counted("{} minute", "{} minutes", count);
  return rules.say_counted("{} second", "{} seconds", count);
}

std::string describe_misfit(std::string_view name, const Domain& domain, Value value) {
  if (domain.whole && !number::whole(value)) return join(quote(name), " must be a whole number, but would be ", value);
  return join(quote(name), " must be in ", range_text(domain), ", but would be ", value);
}

std::string describe_handler(const Handler& handler) {
  return join(quote(handler.place.excerpt()), " of ", quote(handler.owner->name));
}

}  // namespace sw
