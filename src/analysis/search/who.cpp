#include "analysis/search/who.h"

#include <fmt/format.h>

#include <algorithm>
#include "analysis/typed_text.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw::search {

namespace {

int nesting_step(char c) { return c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0; }

void skip_spaces(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); }

std::string_view take_name(std::string_view& text) {
  skip_spaces(text);
  const std::string_view name = text.substr(0, std::ranges::find_if_not(text, is_name_character) - text.begin());
  text.remove_prefix(name.size());
  skip_spaces(text);
  return name;
}

// Gives what is inside the brackets that `text` starts with.
std::string_view take_brackets(std::string_view& text) {
  size_t end = 0;
  for (int depth = 1; depth > 0 && end + 1 < text.size();) depth += nesting_step(text[++end]);
  const std::string_view inside = text.substr(1, end - 1);
  text.remove_prefix(end + 1);
  return inside;
}

}  // namespace

std::string literal(const Rules& rules, Type type, Value value) {
  return type.tag == Type::Number ? fmt::format("{}", tidy(value)) : format_value(rules, type, value);
}

std::optional<Who> Who::split(std::string_view text) {
  Who who;
  who.name = take_name(text);
  if (who.name.empty()) return std::nullopt;
  who.brackets = text.starts_with('(');
  if (who.brackets) who.arguments = split_list(take_brackets(text));
  while (take_name(text) == "with") {
    if (text.starts_with('[')) {
      for (std::string& effect : split_list(take_brackets(text))) who.effects.push_back(std::move(effect));
    } else {
      std::string effect(take_name(text));
      if (text.starts_with('(')) effect += join("(", take_brackets(text), ")");
      who.effects.push_back(std::move(effect));
    }
  }
  return who;
}

void Who::set(const Named& input, size_t position, double value) {
  const std::string number = fmt::format("{}", tidy(value));
  for (size_t i = 0; i < arguments.size(); ++i) {
    std::string_view rest = arguments[i];
    const std::string_view word = take_name(rest);
    const bool named = rest.starts_with('=') && !rest.starts_with("==");
    if (named ? input.answers_to(word) : i == position) {
      arguments[i] = named ? join(input.name, " = ", number) : number;
      return;
    }
  }
  arguments.push_back(join(input.name, " = ", number));
}

std::string Who::text() const {
  std::string out = name;
  if (brackets || !arguments.empty()) out += join("(", comma_list(arguments), ")");
  if (!effects.empty()) out += join(" with [", comma_list(effects), "]");
  return out;
}

}  // namespace sw::search
