// Declared types, ranges and defaults.
#include "base/limits.h"
#include "base/mentions.h"
#include "rules/check/checker.h"
#include "rules/model/describe.h"

namespace sw {

Domain Checker::domain(const syntax::TypeName& type) {
  Domain out;
  const std::string_view word = type.name.text;
  if (type.form == syntax::TypeName::Effect) {
    const Id family = find(Sort::Effect, type.name);
    if (family == no_id) return {unknown_type};
    out.type = effect_type(family);
  } else if (const auto declared = rules_.type_names.find(word); declared != rules_.type_names.end()) {
    mention(type.name, rules_.named(declared->second));
    out.type = {declared->second.sort == Sort::Enum ? Type::Enum : Type::Entity, declared->second.id};
  } else if (word == "number" || word == "int" || (word.empty() && type.low)) {
    out = {number_type, word == "int"};
  } else if (word == "bool") {
    out.type = bool_type;
  } else if (const Id effect = rules_.find(Sort::Effect, word); effect != no_id) {
    mention(type.name, rules_.effects[effect]);
    out.type = {Type::Instance, effect};
  } else if (word == "dice" || word == "text") {
    out.type.tag = word == "dice" ? Type::Dice : Type::Text;
  } else if (word == "stat") {
    error(type.name.place, "only a parameter of an effect can have the type `stat`");
    return out;
  } else if (!word.empty()) {
    Suggestion suggestion(word, diagnostics_.mentions);
    for (const std::string_view known : {"number", "int", "bool", "dice", "text"}) suggestion.consider(known);
    for (const auto& [known, symbol] : rules_.type_names) suggestion.consider(known, &rules_.named(symbol).place);
    for (const Effect& family : rules_.effects) suggestion.offer(family.name, &family.place);
    error(type.name.place, join("there is no type named ", quote(word)),
          suggestion.hint(
              "a type is `number`, `int`, `bool`, `dice`, `text`, an enum, `set of` an enum, a kind or an effect"));
    return {unknown_type};
  }
  if (type.form == syntax::TypeName::Many) {
    error(type.name.place, "only a link can lead to many", join("write `link NAME: many ", word, "`"));
    return {};
  }
  if (type.form == syntax::TypeName::Set) {
    if (out.type.tag != Type::Enum) {
      error(type.name.place, join("a set holds members of an enum, and ", quote(word), " is not one"));
      return {};
    }
    if (rules_.enums[out.type.of].members.size() > limits::set_members) {
      error(type.name.place, join("a set's enum is limited to ", limits::set_members, " members"));
    }
    out.type.tag = Type::Set;
  }
  if (!type.low) return out;
  if (out.type != number_type) error(type.low->place, "only numbers have a range");
  const Expr* low = constant(*type.low, number_type, "the end of a range");
  const Expr* high = type.high ? constant(*type.high, number_type, "the end of a range") : nullptr;
  if (low->type.tag == Type::Error || (high && high->type.tag == Type::Error)) return out;
  out.low = out.whole ? number::ceil(low->value) : low->value;
  if (high) out.high = out.whole ? number::floor(high->value) : high->value;
  if (out.low <= out.high) return out;
  error(type.low->place, "this range is empty", "the lower end comes first");
  return {out.type, out.whole};
}

const Expr* Checker::initial(const syntax::Expr* expr, const syntax::Name& name, Domain& domain) {
  if (expr && expr->shape == syntax::Shape::None) domain.type.optional = domain.type.is_choice();
  if (domain.type == unknown_type) return expr ? error(expr->place) : nullptr;
  const Expr* checked = expr ? value(*expr, domain.type) : nullptr;
  if (domain.type.tag == Type::Error) domain.type = checked ? checked->type : number_type;
  if (domain.type.tag == Type::None) {
    error(name.place, join("`none` does not say what ", quote(name.text), " would hold"),
          join("give it a type, as in `", name.text, ": entity = none`"));
    domain.type = {};
  }
  if (checked) check_fits(*checked, name.text, domain);
  return checked;
}

// The same for a `let`, which may also keep a die or the outcome of an event.
const Expr* Checker::local_value(const syntax::Expr& expr, const syntax::Name& name, Domain& domain) {
  const bool may_be_either =
      expr.shape == syntax::Shape::Emit || (expr.shape == syntax::Shape::Query && expr[0].shape == syntax::Shape::Call);
  if (domain.type.tag != Type::Error || !may_be_either) return initial(&expr, name, domain);
  const Expr* checked = infer(expr);
  domain.type = checked->type;
  return checked;
}

void Checker::check_fits(const Expr& expr, std::string_view name, const Domain& domain) {
  Value value = expr.value;
  if (expr.node != Node::Constant || expr.type != number_type || domain.admit(value)) return;
  error(expr.place, describe_misfit(name, domain, value));
}

const Local* Checker::declare(std::string_view name, const Domain& domain, const Place& place, bool assignable) {
  if (diagnostics_.mentions && place.text() == name) {
    const bool is_known = domain.type.tag != Type::Error;
    diagnostics_.mentions->variables.push_back({place, std::string(name), is_known ? domain_name(rules_, domain) : ""});
  }
  return &tree_.locals.emplace_back(Local{std::string(name), domain, place, assignable});
}

}  // namespace sw
