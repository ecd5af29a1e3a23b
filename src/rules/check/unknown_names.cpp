// Looking up names that may not be there, and saying what could have been meant.
#include <algorithm>

#include "base/ranges.h"
#include "rules/check/checker.h"
#include "syntax/columns.h"

namespace sw {
namespace {

std::string_view sort_name(Sort sort) {
  constexpr std::string_view names[] = {"enum",     "kind",  "effect", "preset", "constant",
                                        "function", "table", "action", "event",  "layer"};
  return names[static_cast<int>(sort)];
}

}  // namespace

bool Checker::is_in_gap(const Named& named) const {
  return diagnostics_.gaps && diagnostics_.gaps->names.contains(named.name);
}

void Checker::consider_members(Id kind, Suggestion& suggestion, bool slots) const {
  for (; kind != no_id; kind = rules_.kinds[kind].parent) {
    for (const auto& [name, id] : slots ? rules_.kinds[kind].slots : rules_.kinds[kind].members)
      suggestion.consider(name, &rules_.members[id].place);
  }
}

// The nearest come first.
void Checker::consider_names_in_sight(Suggestion& suggestion) const {
  for (size_t i = locals_.size(); i-- > 0;) suggestion.consider(locals_[i]->name, &locals_[i]->place);
  for (const Parameter& parameter : scope_.context) suggestion.consider(parameter.name, &parameter.place);
  if (scope_.effect != no_id) {
    for (const Binding& binding : rules_.effects[scope_.effect].bindings)
      suggestion.consider(rules_.fields[binding.field].name, &rules_.fields[binding.field].place);
    for (const std::string_view known : std::span(property_names).first(6)) suggestion.consider(known);
    suggestion.offer("this");
  }
  if (scope_.incoming) suggestion.offer("value");
  consider_members(self_kind(), suggestion);
  for (const auto* names : {&rules_.value_names, &rules_.type_names}) {
    for (const auto& [name, symbol] : *names) suggestion.consider(name, &rules_.named(symbol).place);
  }
  for (const std::string_view known : {"true", "false", "none", "self", "source", "world"}) suggestion.consider(known);
  if (!suggestion.is_at_cursor()) return;
  for (const auto& [name, symbol] : rules_.call_names) suggestion.offer(name, &rules_.named(symbol).place);
  for (const Enum& of : rules_.enums) {
    for (const Named& choice : of.members) suggestion.offer(choice.name, &choice.place);
  }
  consider_built_ins(suggestion);
  for (const std::string_view word : {"if", "match", "pick"}) suggestion.offer(word);
  if (!(scope_.allowed & does::write)) return;
  for (const std::string_view word : {"apply", "emit", "every", "now"}) suggestion.offer(word);
}

// The first kind that declares such a member, for a hint.
const Kind* Checker::kind_with(std::string_view member) const {
  const auto found = ranges::find_if(rules_.kinds, [&](const Kind& kind) { return kind.members.contains(member); });
  return found == rules_.kinds.end() ? nullptr : &*found;
}

Id Checker::find(Sort sort, const syntax::Name& name) {
  const Id id = rules_.find(sort, name.text);
  if (id != no_id) mention(name, rules_.named({sort, id}));
  if (id != no_id || diagnostics_.full()) return id;
  Suggestion suggestion(name.text, diagnostics_.mentions);
  for (const auto& [known, symbol] : rules_.name_space(sort)) {
    if (symbol.sort == sort) suggestion.consider(known, &rules_.named(symbol).place);
  }
  if (sort == Sort::Effect && (find_local(name.text) || kind_with(name.text) ||
                               (scope_.effect != no_id && rules_.find_field(scope_.effect, name.text) != no_id))) {
    error(name.place, join(quote(name.text), " is not the name of an effect"),
          "here an effect is named; only `apply` takes one that a formula gives");
    return no_id;
  }
  const bool gone = std::find(rules_.removed.begin(), rules_.removed.end(), name.text) != rules_.removed.end();
  error(name.place, join("there is no ", sort_name(sort), " named ", quote(name.text)),
        gone ? "a revision, variant or mod removed it" : suggestion.hint());
  return no_id;
}

Id Checker::find_member(Id kind, const syntax::Name& name, bool slot) {
  const Id id = rules_.find_member(kind, name.text, slot);
  if (id != no_id) mention(name, rules_.members[id]);
  if (id != no_id || diagnostics_.full()) return id;
  Suggestion suggestion(name.text, diagnostics_.mentions);
  consider_members(kind, suggestion, slot);
  std::string hint = suggestion.hint(slot ? join("declare it with `slot ", name.text, " holds 1`") : "");
  if (const Kind* other = slot ? nullptr : kind_with(name.text)) {
    hint = other == rules_.kinds.data() ? join("the world has: read it as `world.", name.text, "`")
                                        : join(quote(other->name), " has; test with `is ", other->name,
                                               "`, or write the effect `for ", other->name, "`");
  } else if (std::find(rules_.removed.begin(), rules_.removed.end(), name.text) != rules_.removed.end()) {
    hint = "a revision, variant or mod removed it";
  }
  error(name.place,
        join(quote(rules_.kinds[kind].name), " has no ", slot ? "slot" : "member", " named ", quote(name.text)), hint);
  return no_id;
}

Id Checker::find_field(Id effect, const syntax::Argument& argument, size_t position) {
  const Effect& of = rules_.effects[effect];
  if (!argument.name) {
    if (!is_steady(of, position, argument.value->place)) return no_id;
    if (position < of.parameters.size()) return of.parameters[position];
    error(argument.value->place, is_in_gap(of) ? ""
                                               : join(quote(of.name), " takes ", of.parameters.size(), " argument",
                                                      of.parameters.size() == 1 ? "" : "s"));
    return no_id;
  }
  if (argument.column) {
    return column_meaning(*argument.column, of, "parameter", [&] {
      Candidates fields;
      for (const Binding& binding : of.bindings) fields.emplace_back(&rules_.fields[binding.field], binding.field);
      return fields;
    });
  }
  const Id id = rules_.find_field(effect, argument.name.text);
  if (id != no_id) mention(argument.name, rules_.fields[id]);
  if (id != no_id || is_in_gap(of)) return id;
  Suggestion suggestion(argument.name.text, diagnostics_.mentions);
  std::vector<std::string_view> names;
  for (const Id parameter : of.parameters)
    suggestion.consider(names.emplace_back(rules_.fields[parameter].name), &rules_.fields[parameter].place);
  error(argument.name.place, join(quote(of.name), " has no parameter named ", quote(argument.name.text)),
        suggestion.hint(names.empty() ? "it has no parameters" : join("it has ", list_names(names, "and"))));
  return no_id;
}

const Expr* Checker::unknown_name(const syntax::Name& name, Type hint) {
  if (diagnostics_.full()) return error(name.place);
  Suggestion suggestion(name.text, diagnostics_.mentions);
  const auto was_so = [&](const Named& named) { return named.was(name.text); };
  if (const auto renamed = ranges::find_if(rules_.members, was_so); renamed != rules_.members.end())
    return error(name.place, join("unknown name ", quote(name.text)), join("it is now ", quote(renamed->name)));
  if (hint.tag == Type::Enum) {
    std::vector<std::string_view> names;
    for (const Named& choice : rules_.enums[hint.of].members)
      suggestion.consider(names.emplace_back(choice.name), &choice.place);
    if (suggestion.is_at_cursor()) consider_names_in_sight(suggestion);
    return error(name.place, join(quote(name.text), " is not a member of ", quote(rules_.enums[hint.of].name)),
                 suggestion.hint(join("choose ", list_names(names))));
  }
  const Kind* owner = kind_with(name.text);
  if (owner && scope_.self != no_id) {
    find_member(self_kind(), name);
    return error(name.place);
  }
  if (owner || rules_.find(Sort::Effect, name.text) != no_id) {
    return error(name.place, join(quote(name.text), " belongs to an entity, and nothing here says whose"),
                 join("name the entity, as in `", owner == rules_.kinds.data() ? "world" : "who", ".", name.text, "`"));
  }
  if (rules_.call_names.contains(name.text)) {
    return error(name.place, join(quote(name.text), " must be called"), join("write `", name.text, "(...)`"));
  }
  consider_names_in_sight(suggestion);
  std::string advice = suggestion.hint();
  if (number_cell_ && advice.empty())
    return error(name.place, join(quote(name.text), " is no number"),
                 join("the column ", quote(number_cell_->column->target.text), " holds numbers or formulas"));
  const bool die =
      name.text.size() > 1 && name.text[0] == 'd' && name.text.find_first_not_of("0123456789", 1) == std::string::npos;
  if (die) advice = join("one die is written `1", name.text, "`");
  if (name.text == "target" && scope_.incoming)
    advice = "to read the target, name it: `for m in party.members { m.attack += m.level }`";
  if (scope_.in_layer && suggestion.hint().empty()) {
    std::vector<std::string_view> names{"value"};
    for (const Local* local : locals_) names.push_back(local->name);
    advice = join("besides constants, this line can read ", list_names(names, "and"));
  }
  if (name.text == "value") advice = "`value` is what enters a step or layer, and has no meaning elsewhere";
  if (std::find(rules_.removed.begin(), rules_.removed.end(), name.text) != rules_.removed.end()) {
    advice = "a revision, variant or mod removed it";
  }
  return error(name.place, join("unknown name ", quote(name.text)), advice);
}

}  // namespace sw
