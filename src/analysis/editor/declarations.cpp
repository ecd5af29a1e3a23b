#include "analysis/editor/declarations.h"

#include <algorithm>

#include "base/text.h"
#include "rules/model/describe.h"

namespace sw::editor {
namespace {

class DeclarationLister {
 public:
  using Visit = std::function<void(const Place&, Declaration)>;

  DeclarationLister(const Rules& rules, const Visit& visit) : rules_(rules), visit_(visit) {}

  void list() {
    for (const Constant& constant : rules_.constants) add_constant(constant);
    for (const Enum& of : rules_.enums) add_enum(of);
    for (const Kind& kind : rules_.kinds) {
      const bool has_parent = kind.parent != no_id && kind.parent != root_kind;
      add(kind, "kind", kind.name + (has_parent ? ": " + rules_.kinds[kind.parent].name : ""));
    }
    for (Id id = 0; id < rules_.members.size(); ++id) add_member(id);
    for (const Definition& definition : rules_.definitions) {
      for (const Step& step : definition.steps) {
        if (step.layer == no_id) add(step, "step", join(rules_.members[definition.member].name, ".", step.name));
      }
    }
    for (const Effect& effect : rules_.effects) {
      if (effect.purpose == Effect::Declared) add_effect(effect);
    }
    for (const Preset& preset : rules_.presets)
      add(preset, "preset", preset.name, {preset.creation ? preset.creation->type : Type{}});
    for (const Function& function : rules_.functions)
      add(function, "fn", call(function, function.parameters), {function.body ? function.body->type : Type{}});
    for (const Table& table : rules_.tables)
      add(table, "table", table.parameters.empty() ? table.name + "(x)" : call(table, table.parameters), {number_type});
    for (const Action& action : rules_.actions)
      add(action, action.scenario ? "scenario" : "action", call(action, action.parameters), {action.result});
    for (const Event& event : rules_.events) add(event, "event", call(event, event.parameters));
    for (const Layer& layer : rules_.layers)
      add(layer, "layer", join(layer.name, ": ", rules_.layers[static_cast<Id>(layer.base)].name));
  }

 private:
  [[nodiscard]] std::string type_of(const Domain& domain) const {
    const bool has_none = domain.type.tag == Type::Error || domain.type.tag == Type::Void;
    return has_none ? "" : domain_name(rules_, domain);
  }

  [[nodiscard]] std::string typed(const std::string& name, const Domain& domain) const {
    const std::string type = type_of(domain);
    return type.empty() ? name : join(name, ": ", type);
  }

  // A long formula is better read where it stands.
  static std::string given(const Expr* formula) {
    constexpr size_t longest = 80;
    if (!formula || formula->place.text().empty() || formula->place.text().size() > longest) return {};
    return " = " + formula->place.excerpt();
  }

  void add(const Named& named, std::string_view sort, const std::string& head, const Domain& domain = {},
           const std::string& tail = {}, std::optional<std::string> value = {}) {
    if (!named.place.source) return;
    visit_(named.place, {named.name, std::string(sort), join(sort, " ", typed(head, domain), tail), named.label,
                         named.doc, type_of(domain), std::move(value), named.former_names});
  }

  std::string call(const Named& callee, const std::vector<Parameter>& parameters) {
    std::string list;
    for (const Parameter& parameter : parameters) {
      add(parameter, "parameter", parameter.name, parameter.local->domain, given(parameter.initial));
      list += join(list.empty() ? "" : ", ", typed(parameter.name, parameter.local->domain), given(parameter.initial));
    }
    return join(callee.name, "(", list, ")");
  }

  void add_constant(const Constant& constant) {
    if (constant.type.tag == Type::Error) return add(constant, "const", constant.name);
    const std::string value = format_value(rules_, constant.type, constant.value, constant.display);
    add(constant, "const", constant.name, {constant.type}, " = " + value, value);
  }

  void add_enum(const Enum& of) {
    add(of, "enum", of.name);
    for (const Id id : of.attributes)
      add(rules_.attributes[id], "field", join(of.name, ".", rules_.attributes[id].name), rules_.attributes[id].domain);
    for (size_t i = 0; i < of.members.size(); ++i) {
      std::string values;
      for (const Id id : of.attributes) {
        const Attribute& field = rules_.attributes[id];
        if (field.domain.type.tag == Type::Error || !rules_.is_plain_value(field.domain.type, field.values[i]))
          continue;
        values += join(values.empty() ? "(" : ", ", field.name, " = ",
                       format_value(rules_, field.domain.type, field.values[i], field.display));
      }
      const Named& member = of.members[i];
      visit_(member.place, {member.name, "member", join(of.name, ".", member.name, values, values.empty() ? "" : ")"),
                            member.label, member.doc, of.name, std::nullopt, member.former_names});
    }
  }

  void add_member(Id id) {
    constexpr std::string_view words[] = {"input", "stat", "roll", "pool", "link", "slot", "link"};
    const Member& member = rules_.members[id];
    const Definition& definition = rules_.definition(member.kind, id);
    Domain domain = definition.domain;
    domain.type = member.type;
    const std::string owner = member.kind == root_kind ? "" : rules_.kinds[member.kind].name + ".";
    std::string tail = has_steps(member.form) ? given(definition.base) : "";
    if (!tail.empty() && std::ranges::count(definition.steps, no_id, &Step::layer) > 0) tail += " { ... }";
    if (definition.low)
      tail =
          join(" in ", definition.low->place.excerpt(), "..", definition.high ? definition.high->place.excerpt() : "");
    add(member, words[static_cast<size_t>(member.form)],
        owner + (member.context.empty() ? member.name : call(member, member.context)), domain, tail);
  }

  void add_effect(const Effect& effect) {
    std::string list;
    for (const Id id : effect.parameters) {
      list += join(list.empty() ? "(" : ", ", typed(rules_.fields[id].name, rules_.fields[id].domain),
                   given(effect.binding(id)->formula));
    }
    std::string head = join(effect.name, list, list.empty() ? "" : ")");
    for (size_t i = 0; i < effect.parents.size(); ++i)
      head += join(i == 0 ? ": " : ", ", rules_.effects[effect.parents[i]].name);
    if (effect.bearer != root_kind) head += " for " + rules_.kinds[effect.bearer].name;
    add(effect, "effect", head);
    for (const Binding& binding : effect.bindings) {
      const Field& field = rules_.fields[binding.field];
      if (&rules_.effects[field.effect] != &effect) continue;
      add(field, binding.stored || field.names_member ? "parameter" : "let", join(effect.name, ".", field.name),
          field.names_member ? Domain{} : field.domain, field.names_member ? ": stat" : given(binding.formula));
    }
  }

  const Rules& rules_;
  const Visit& visit_;
};

struct BuiltInWord {
  std::string_view signature;
  std::string_view doc;
};

constexpr BuiltInWord built_in_words[] = {
    {"floor(x)", "Rounds down."},
    {"ceil(x)", "Rounds up."},
    {"trunc(x)", "Rounds towards 0."},
    {"round(x)", "Rounds to the nearest whole number. Halves go up."},
    {"round_even(x)", "Rounds to the nearest whole number. Halves go to the even neighbour."},
    {"abs(x)", "The number without its sign."},
    {"sign(x)", "-1, 0 or 1."},
    {"sqrt(x)", "The square root."},
    {"ln(x)", "The natural logarithm."},
    {"log10(x)", "The logarithm to base 10."},
    {"exp(x)", "e to the power of x."},
    {"mod(a, b)", "The remainder, which has the sign of b."},
    {"min(a, b, ...)", "The least of some numbers, or of a query's. After a pool, its lower bound."},
    {"max(a, b, ...)", "The greatest of some numbers, or of a query's. After a pool, its top."},
    {"clamp(x, lo, hi)", "x, kept between lo and hi."},
    {"lerp(a, b, t)", "a where t is 0, and b where it is 1."},
    {"dice(n, sides)", "The sum of n dice."},
    {"keep_highest(k, n, sides)", "The sum of the highest k of n dice."},
    {"keep_lowest(k, n, sides)", "The sum of the lowest k of n dice."},
    {"explode(dice, times = 20)", "Throws the dice, and once more each that shows its top face."},
    {"throw(n, formula)", "n results of a formula, for a query to go through."},
    {"uniform(lo, hi)", "A whole number from lo to hi, each as likely."},
    {"triangular(lo, hi)", "A whole number from lo to hi, most likely one in the middle."},
    {"chance(p)", "True with the chance p."},
    {"odds(condition)", "The chance that a condition holds."},
    {"mean(formula)", "The average of a formula, or of dice."},
    {"count(x in source where condition)", "How many there are."},
    {"sum(x in source: formula)", "A formula added up over all."},
    {"product(x in source: formula)", "A formula multiplied over all."},
    {"any(x in source: condition)", "Whether it holds for at least one."},
    {"all(x in source: condition)", "Whether it holds for each."},
    {"highest(x in source: formula)", "The one for which a formula is highest."},
    {"lowest(x in source: formula)", "The one for which a formula is lowest."},
    {"newest(x in source)", "The last one."},
    {"oldest(x in source)", "The first one."},
    {"pick(x in source: weight)", "One at random."},
    {"before(step)", "The value that enters a step or layer."},
    {"after(step)", "The value that leaves a step or layer."},
    {"base", "The value before any step or modifier."},
    {"value", "What enters this step or layer."},
    {"now", "The time on the clock."},
    {"self", "The entity that this belongs to, or that bears this effect."},
    {"this", "This instance of the effect."},
    {"source", "The entity that gave this instance."},
    {"bearer", "The entity that bears an instance."},
    {"stacks", "How many times over an instance counts."},
    {"elapsed", "The time since an instance started."},
    {"remaining", "The time that an instance has left."},
    {"active", "Whether an instance is in force."},
    {"cancelled", "Whether a handler cancelled the event."},
    {"old", "In `on change`, the value before."},
    {"new", "In `on change`, the value now. In `on again`, the instance that is landing."},
    {"target", "In `gives`, the entity that would get the effect."},
    {"amount", "In a layer, one modifier's amount."},
    {"rank", "In a layer, how many modifiers came before. Of a die, how many are ahead of it."},
    {"total", "In a layer, what the modifiers have come to."},
    {"low", "The least that dice can give."},
    {"high", "The most that dice can give."},
    {"face", "What a die shows."},
    {"alike", "How many dice of the throw show the same face."}};

}  // namespace

void for_each_declaration(const Rules& rules, const std::function<void(const Place&, Declaration)>& visit) {
  DeclarationLister(rules, visit).list();
}

std::optional<Declaration> built_in(std::string_view name) {
  const auto* found = std::ranges::find_if(built_in_words, [&](const BuiltInWord& word) {
    return word.signature.substr(0, word.signature.find('(')) == name;
  });
  if (found == std::end(built_in_words)) return std::nullopt;
  return Declaration{.name = std::string(name),
                     .sort = found->signature == name ? "property" : "function",
                     .signature = std::string(found->signature),
                     .doc = std::string(found->doc)};
}

}  // namespace sw::editor
