#include "compile/modifiers.h"

#include <iterator>
#include <map>
#include "rules/model/constants.h"

namespace sw {
namespace {

// A value that needs no code: a cell of the instance, or else a constant. With neither, it does need some.
struct Known {
  Id cell = no_id;
  Value constant = nothing;

  [[nodiscard]] bool present() const { return cell != no_id || !is_nothing(constant); }
};

Known known_value(const Rules& rules, const Expr& expr, const EffectLayout& layout) {
  if (expr.type.is_reference()) return {};
  if (expr.node != Node::Field || expr[0].node != Node::This)
    return {.constant = constant_value(rules, expr).value_or(nothing)};
  const FieldCode& field = *ranges::find(layout.fields, expr.id, &FieldCode::field);
  return {field.cell, field.cell == no_id ? field.formula.constant : nothing};
}

bool may_arrive_twice(const Rules& rules, const Path& path) {
  const auto is_many = [&](const Path::Hop& hop) { return rules.members[hop.link].form == Form::List; };
  return !path.hops.empty() && std::any_of(path.hops.begin(), path.hops.end() - 1, is_many);
}

ContextTest context_test(const Rules& rules, const Modifier& modifier, const Expr& test, const EffectLayout& layout) {
  const bool of_set = test.node == Node::Operate && test.op == Op::Subset;
  const bool of_enum = test.node == Node::Operate && test.op == Op::Equal && test[0].type.tag == Type::Enum;
  if (!of_set && !of_enum) return {};
  const bool given_first = of_enum && test[0].node == Node::Local;
  const Expr& given = test[given_first ? 0 : 1];
  const Expr& other = test[given_first ? 1 : 0];
  const std::vector<Parameter>& context = rules.members[modifier.member].context;
  const auto parameter = ranges::find(context, given.local, &Parameter::local);
  const bool single = other.node == Node::Operate && other.op == Op::SetOf;
  const Known wanted = known_value(rules, single ? other[0] : other, layout);
  if (given.node != Node::Local || parameter == context.end() || !wanted.present()) return {};
  const ContextTest::Form on_set = single ? ContextTest::Has : ContextTest::HasAll;
  return {of_enum ? ContextTest::Is : on_set, static_cast<Register>(first_context + (parameter - context.begin())),
          wanted.cell, wanted.constant};
}

}  // namespace

ModifierCode plan_modifier(const Rules& rules, const Modifier& modifier, const EffectLayout& layout) {
  ModifierCode code{
      .modifier = &modifier,
      .by_path = modifier.path.has_value(),
      .scaled = !layout.scales.empty() && is_scalable(modifier.change, rules.members[modifier.member].type),
      .guarded = layout.conditional || modifier.phase != any_phase,
      .change = modifier.change,
      .priority = modifier.priority};
  // A far modifier has to be told of changes to its instance, unless it is the same whatever happens.
  code.guarded |= code.by_path && (modifier.when || code.scaled || may_arrive_twice(rules, *modifier.path) ||
                                   !constant_value(rules, *modifier.amount));
  const Expr* first = modifier.when;
  while (first && first->node == Node::And) first = &(*first)[0];
  // Whether it is in force comes first, and may fault.
  if (first && !code.guarded) code.test = context_test(rules, modifier, *first, layout);
  if (modifier.when && (first != modifier.when || code.test.form == ContextTest::None)) return code;

  const Known amount = known_value(rules, *modifier.amount, layout);
  code.cell = amount.cell;
  code.amount.constant = amount.constant;
  code.codeless = amount.present() && !modifier.when && !code.guarded && !code.scaled &&
                  modifier.layer < standard_layers && modifier.amount->type == number_type;
  return code;
}

std::vector<const Modifier*> modifiers_in_order(const Rules& rules, Id effect) {
  const Effect& of = rules.effects[effect];
  if (of.far_modifiers.empty()) return of.modifiers;
  std::map<Id, size_t> ranks;
  const auto rank_parents_first = [&](const auto& again, Id id) -> void {
    if (ranks.contains(id)) return;
    for (const Id parent : rules.effects[id].parents) again(again, parent);
    ranks.emplace(id, ranks.size());
  };
  rank_parents_first(rank_parents_first, effect);
  const auto order = [&](const Modifier* line) {
    return std::tuple(line->phase, ranks[line->effect], line->place.begin);
  };
  std::vector<const Modifier*> all;
  std::merge(of.modifiers.begin(), of.modifiers.end(), of.far_modifiers.begin(), of.far_modifiers.end(),
             std::back_inserter(all), [&](const Modifier* a, const Modifier* b) { return order(a) < order(b); });
  return all;
}

Shares shares_of(const ModifierCode& code) {
  if (!code.codeless) return {.percent = nothing};
  if (code.cell != no_id) return {};
  const Value amount = signed_amount(code.change, code.amount.constant);
  switch (static_cast<LayerBase>(code.modifier->layer)) {
    case LayerBase::Flat: return {.flat = amount};
    case LayerBase::Percent: return {.flat = 0, .percent = amount};
    case LayerBase::Factor: return {.flat = 0, .factor = amount};
    case LayerBase::Override:
    case LayerBase::Limits:
    case LayerBase::Sequence: break;
  }
  return {};
}

}  // namespace sw
