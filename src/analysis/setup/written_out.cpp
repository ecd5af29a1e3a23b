#include "analysis/setup/written_out.h"

#include <algorithm>
#include <map>

#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"

namespace sw {
namespace {

std::string_view name_before_brackets(std::string_view call) { return call.substr(0, call.find('(')); }

bool is_in_any(const Effect& effect, std::span<const Id> families) {
  return effect.purpose == Effect::Declared && std::ranges::any_of(families, [&](Id of) { return effect.is_a(of); });
}

}  // namespace

std::string argument_text(const Rules& rules, const Expr& value) {
  // A `const` keeps its name, since the question may set it.
  const bool plain = value.node == Node::Constant && value.id == no_id && !value.type.is_reference();
  return plain ? literal(rules, value.type, value.value) : Printer(rules).formula(value);
}

std::vector<const Expr*> worn_by(const Rules& rules, const Expr& creation) {
  std::vector<const Expr*> worn = creation.operands;
  std::erase_if(worn, [&](const Expr* apply) { return rules.effects[apply->id].purpose != Effect::Declared; });
  return worn;
}

Who written_out(const Rules& rules, const Expr& creation) {
  Who who{{.callee = rules.kinds[creation.id].name, .brackets = true}};
  for (const auto& [member, value] : creation.arguments)
    who.head.arguments.push_back({rules.member(member).name, argument_text(rules, *value)});
  std::map<Id, std::vector<std::string>> lists;
  for (const Expr* apply : creation.operands) {
    const Effect& effect = rules.effects[apply->id];
    if (effect.purpose == Effect::Edge) lists[effect.serves].push_back(argument_text(rules, (*apply)[1]));
  }
  for (const auto& [list, items] : lists)
    who.head.arguments.push_back({rules.members[list].name, join("[", comma_list(items), "]")});
  for (const Expr* apply : worn_by(rules, creation)) {
    CallText call{rules.effects[apply->id].name};
    for (const auto& [field, value] : apply->arguments) {
      call.arguments.push_back(
          {field == stacks_field ? "stacks" : rules.fields[field].name, argument_text(rules, *value)});
    }
    who.effects.push_back(call.text());
  }
  return who;
}

std::vector<Id> leave_off(const Rules& rules, Who& who, std::span<const Id> families) {
  const std::string_view name = name_before_brackets(who.head.callee);
  const Id preset = rules.find(Sort::Preset, name);
  if (preset == no_id) return {};
  Expr kept = *rules.presets[preset].creation;
  std::vector<Id> gone;
  for (const Expr* apply : std::exchange(kept.operands, {}))
    is_in_any(rules.effects[apply->id], families) ? gone.push_back(apply->id) : kept.operands.push_back(apply);
  if (gone.empty()) return {};
  const Who whole = written_out(rules, kept);
  who.head.callee.replace(0, name.size(), whole.head.text());
  who.head.brackets = false;
  who.effects.insert(who.effects.begin(), whole.effects.begin(), whole.effects.end());
  return gone;
}

std::vector<Id> take_off(const Rules& rules, Who& who, std::span<const Id> families) {
  std::vector<Id> gone = leave_off(rules, who, families);
  for (std::string& call : std::exchange(who.effects, {})) {
    const Id id = rules.find(Sort::Effect, name_before_brackets(call));
    id != no_id&& is_in_any(rules.effects[id], families) ? gone.push_back(id) : who.effects.push_back(std::move(call));
  }
  return gone;
}

std::optional<std::string> who_without(const Rules& rules, const std::string& who, std::span<const std::string> names,
                                       Problems& problems) {
  if (names.empty()) return who;
  std::vector<Id> families;
  for (const std::string& name : names) {
    if (families.emplace_back(rules.find(Sort::Effect, name)) != no_id) continue;
    Suggestion suggestion(name);
    for (const Effect& effect : rules.effects) suggestion.consider(effect.name);
    problems.wrong_call(join("there is no effect ", quote(name), " to leave off"), suggestion.hint({}));
    return std::nullopt;
  }
  TypedTexts texts;
  Who parts;
  if (!who.empty()) {
    const auto written = texts.parse(syntax::parse_formula, who, "WHO", problems);
    if (!written) return std::nullopt;
    parts = Who::of(**written);
  }
  if (rules.find(Sort::Preset, name_before_brackets(parts.head.callee)) == no_id) {
    problems.wrong_call("--without needs a WHO that starts from a preset",
                        "for any other, write --do 'remove EFFECT from self'");
    return std::nullopt;
  }
  leave_off(rules, parts, families);
  return parts.text();
}

}  // namespace sw
