#include "report/json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/setup/typed_text.h"
#include "rules/model/describe.h"

namespace sw {

Json number_json(double value) {
  if (!number::finite(value)) return nullptr;
  if (std::fabs(value) <= 0x1p53 && value == std::floor(value)) return static_cast<int64_t>(value);
  return value;
}

Json value_json(const Rules& rules, Type type, Value value) {
  switch (type.tag) {
    case Type::Number:
    case Type::Die: return number_json(value);
    case Type::Bool: return value != 0;
    case Type::Enum:
    case Type::Effect: return value == no_choice ? Json() : Json(format_value(rules, type, value));
    case Type::Dice:
    case Type::Text: return format_value(rules, type, value);
    case Type::Set: {
      Json names = Json::array();
      const size_t count = type.of == no_id ? 0 : rules.enums[type.of].members.size();
      for (size_t i = 0; i < count; ++i) {
        if ((as_mask(value) >> i) & 1) names.push_back(rules.enums[type.of].members[i].name);
      }
      return names;
    }
    case Type::Entity:
    case Type::Instance: return is_reference(value) ? Json(type_name(rules, type)) : Json();
    case Type::Error:
    case Type::Void:
    case Type::None:
    case Type::Event:
    case Type::List: break;
  }
  return nullptr;
}

Json extent_json(const Rules& rules, Type type, const Extent& extent) {
  if (extent.fixed()) return value_json(rules, type, extent.low);
  return {{"low", value_json(rules, type, extent.low)}, {"high", value_json(rules, type, extent.high)}};
}

Json effect_call_json(const Rules& rules, std::string_view text) {
  TypedTexts texts;
  Problems ignored;
  const auto written = texts.parse(syntax::parse_formula, text, "", ignored);
  const CallText call = written ? CallText::of(**written) : CallText();
  const Id effect = rules.find(Sort::Effect, call.callee);
  if (effect == no_id) return {};
  const std::vector<Id>& parameters = rules.effects[effect].parameters;
  Json arguments = Json::object();
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const auto& [name, value] = call.arguments[i];
    arguments[name.empty() && i < parameters.size() ? rules.fields[parameters[i]].name : name] = value;
  }
  return {{"name", call.callee}, {"arguments", std::move(arguments)}};
}

Json time_json(Ticks ticks) { return ticks == never ? Json() : number_json(to_units(ticks)); }

void add_location(Json& object, const Location& location) {
  object["file"] = location.file;
  object["line"] = location.line;
  object["column"] = location.column;
}

Json named_json(const Named& named) {
  Json object{{"name", named.name}, {"label", named.title()}, {"doc", named.doc}};
  add_location(object, Location(named.place));
  return object;
}

void add_domain(Json& object, const Rules& rules, const Domain& domain) {
  const auto describe = [&](std::string_view type, const auto& list) {
    object["type"] = type;
    if (domain.type.of < list.size()) object["of"] = list[domain.type.of].name;
  };
  switch (domain.type.tag) {
    case Type::Number: object["type"] = domain.whole ? "int" : "number"; break;
    case Type::Bool: object["type"] = "bool"; break;
    case Type::Enum: describe("enum", rules.enums); break;
    case Type::Set: describe("set", rules.enums); break;
    case Type::Entity: describe("entity", rules.kinds); break;
    case Type::Instance: describe("effect", rules.effects); break;
    case Type::Event: describe("event", rules.events); break;
    case Type::Effect: describe("effect_value", rules.effects); break;
    case Type::List: describe("list", rules.kinds); break;
    case Type::Dice: object["type"] = "dice"; break;
    case Type::Text: object["type"] = "text"; break;
    case Type::Die: object["type"] = "number"; break;
    case Type::Error:
    case Type::Void:
    case Type::None: object["type"] = "none"; break;
  }
  if (domain.type.is_choice() && domain.type.optional) object["optional"] = true;
  if (domain.low != -infinity) object["min"] = number_json(domain.low);
  if (domain.high != infinity) object["max"] = number_json(domain.high);
}

Json diagnostic_json(const Diagnostic& diagnostic, bool colour) {
  Json notes = Json::array();
  for (const Diagnostic::Note& note : diagnostic.notes) {
    notes.push_back({{"message", note.message}});
    add_location(notes.back(), note.location);
  }
  Json object{{"severity", diagnostic.severity == Severity::Error ? "error" : "warning"},
              {"message", diagnostic.message}};
  add_location(object, diagnostic.location);
  object["width"] = diagnostic.location.width;
  object["hint"] = diagnostic.hint;
  object["notes"] = std::move(notes);
  object["text"] = render(diagnostic, colour);
  return object;
}

std::string dump(const Json& json, int indent) {
  std::string text = json.dump(indent, ' ', false, Json::error_handler_t::replace);
  // JSON lets DEL and the C1 controls stand unescaped, and a terminal would obey them.
  std::string out;
  size_t done = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_c1 = text[i] == '\xC2' && (text[i + 1] & 0xE0) == 0x80;
    if (!is_c1 && text[i] != '\x7F') continue;
    out.append(text, done, i - done);
    if (is_c1) ++i;
    out += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[i]));
    done = i + 1;
  }
  return text.replace(0, done, out);
}

}  // namespace sw
