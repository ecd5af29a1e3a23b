// Each function here undoes one in rules/check.
#include "analysis/wording/written.h"

#include <algorithm>
#include <utility>

#include "base/dice.h"

namespace sw {
namespace {

bool is_op(const Expr& expr, Op op) { return expr.node == Node::Operate && expr.op == op; }

// A formula without the unnamed `let`s around it, which keep a value that is needed twice.
class Unbound {
 public:
  explicit Unbound(const Expr& expr) : body(&expr) {
    for (; body->node == Node::Let && body->local->name.empty(); body = body->operands[1]) lets_.push_back(body);
  }

  [[nodiscard]] const Expr* resolve(const Expr& use) const {
    const auto found = std::ranges::find(lets_, use.node == Node::Local ? use.local : nullptr, &Expr::local);
    return found == lets_.end() ? &use : (*found)->operands[0];
  }

  const Expr* body;

 private:
  std::vector<const Expr*> lets_;
};

// What `local == a or local == b` compares with. False for any other formula.
bool read_choices(const Expr& test, const Local* local, std::vector<const Expr*>& items) {
  if (test.node == Node::And) return read_choices(test[1], local, items);  // After a test for `none`.
  if (test.node == Node::Or) return read_choices(test[0], local, items) && read_choices(test[1], local, items);
  if (!is_op(test, Op::Equal) || test[0].node != Node::Local || test[0].local != local) return false;
  items.push_back(test.operands[1]);
  return true;
}

// A `dice` is thrown as the sum of a draw for each term, and the bonus.
struct Throw {
  const Expr* dice = nullptr;   // Null for a literal.
  const Expr* times = nullptr;  // Null unless it explodes.
  Value literal = 0;
};

std::optional<Throw> throw_of(const Expr& expr) {
  const Unbound sum(expr);
  std::vector<const Expr*> terms;
  const Expr* first = sum.body;
  for (; is_op(*first, Op::Add); first = first->operands[0]) {
    // Another throw is at the start of this sum.
    if ((*first)[0].derived) return std::nullopt;
    terms.push_back(first->operands[1]);
  }
  if (first->node != Node::Draw || first->operands.size() < 2) return std::nullopt;
  const Expr& count = (*first)[0];
  Throw out{.times = first->draw == DrawKind::Exploding ? sum.resolve((*first)[2]) : nullptr};
  if (is_op(count, Op::DicePart) && count[1].value == static_cast<Value>(Dice::FirstCount)) {
    out.dice = sum.resolve(count[0]);
    return out;
  }
  if (!out.times) return std::nullopt;
  terms.push_back(first);
  for (const Expr* term : terms) {
    const bool is_bonus = term->node == Node::Constant;
    out.literal =
        Dice::sum(out.literal, is_bonus ? Dice::of(term->value) : Dice::of((*term)[0].value, (*term)[1].value));
  }
  return out;
}

// An aura's formula is wrapped in `let`s that say who the target and the giver are.
bool is_from_tether(const Expr& let) {
  return let.node == Node::Let && let.derived && let[0].place.contains(let.place) &&
         (let[0].node == Node::Self || let[0].node == Node::Field || let[0].node == Node::Property) &&
         let[0].place.begin < let.place.begin;
}

// Null if it is no conversion.
const Expr* converted_by(const Expr& expr) {
  if (!expr.derived) return nullptr;
  if (is_from_tether(expr)) return expr.operands[1];
  if (is_op(expr, Op::Chosen) || is_op(expr, Op::DiceOf) || (is_op(expr, Op::Greater) && expr[0].type.is_choice()))
    return expr.operands[0];
  const std::optional<Throw> thrown = throw_of(expr);
  return thrown && !thrown->times ? thrown->dice : nullptr;
}

// The comparisons that stand for `resist(fire)`. Each has its argument's place on both sides, as no written one can.
bool is_address(const Expr& test) {
  if (test.node == Node::And) return is_address(test[0]) && is_address(test[1]);
  return (test.node == Node::Same || is_op(test, Op::Equal)) && test[0].node == Node::Local &&
         same_place(test[0], test[1]);
}

void read_address(const Expr& test, const Member& member, std::vector<const Expr*>& address) {
  if (test.node == Node::And) {
    for (const Expr* part : test.operands) read_address(*part, member, address);
    return;
  }
  address.resize(member.context.size());
  const auto parameter = std::ranges::find(member.context, test[0].local, &Parameter::local);
  address[static_cast<size_t>(parameter - member.context.begin())] = test.operands[1];
}

// Takes the left side off `both(left, rest)`, if that is what `is_left` looks for.
template <typename Test>
const Expr* take_left(const Expr*& both, const Test& is_left) {
  if (!both) return nullptr;
  if (is_left(*both)) return std::exchange(both, nullptr);
  if (both->node != Node::And || !is_left((*both)[0])) return nullptr;
  return std::exchange(both, both->operands[1])->operands[0];
}

const Local* if_named(const Local* variable) { return variable->name.empty() ? nullptr : variable; }

// Where a formula asks about the way to the target, both go that way again, a `let` or a query for each stop.
void retrace(const Modifier& modifier, WrittenModifier& out) {
  const auto reaches_target = [&](const Expr& test) {
    return test.node != Node::And && test.place.begin == modifier.place.begin && test.place.end == modifier.place.end;
  };
  for (WrittenModifier::Stop& stop : std::span(out.stops).first(out.stops.size() - 1)) {
    stop.variable = if_named(out.amount->local);
    out.amount = out.amount->operands[1];
    const Expr& is_wanted_and_rest = out.when->node == Node::Let ? (*out.when)[1] : (*out.when)[0][1];
    out.when = is_wanted_and_rest.operands[1];
    if (out.when->node != Node::And || reaches_target((*out.when)[0])) continue;
    stop.where = out.when->operands[0];
    out.when = out.when->operands[1];
  }
  take_left(out.when, reaches_target);
}

}  // namespace

bool same_place(const Expr& a, const Expr& b) {
  return &a == &b || (a.place.source && a.place.source == b.place.source && a.place.begin == b.place.begin);
}

const Expr& unconverted(const Expr& expr) {
  const Expr* written = &expr;
  while (const Expr* inner = converted_by(*written)) written = inner;
  return *written;
}

std::optional<Shorthand> shorthand_of(const Expr& expr) {
  if (!expr.derived) return std::nullopt;
  if (const std::optional<Throw> thrown = throw_of(expr))
    return Shorthand{Shorthand::Explode, thrown->dice, thrown->times, nullptr, thrown->literal};
  if (expr.node == Node::Exists) {
    const Expr& found = expr[0];
    if (found.node == Node::Listed) return Shorthand{Shorthand::InList, found.operands[0], found.operands[1], &found};
    if (found.node == Node::Query && found.over == Over::Linked && !found.operands[1])
      return Shorthand{Shorthand::List, found.operands[0], nullptr, &found};
  }
  if (std::vector<const Expr*> items;
      expr.node == Node::Let && expr.local->name.empty() && read_choices(expr[1], expr.local, items))
    return Shorthand{.form = Shorthand::OneOf, .other = expr.operands[0], .items = std::move(items)};
  const Unbound test(expr);
  const Expr& both = *test.body;
  if (both.node != Node::And) return std::nullopt;
  if (&both != &expr && both[0].node == Node::Is && both[1].node == Node::And)
    return Shorthand{Shorthand::InList, both[1][0].operands[1], expr.operands[0], &both};
  if (is_op(both[1], Op::Subset) && is_op(both[1][0], Op::SetOf) && same_place(both[0], both[1][0][0]))
    return Shorthand{Shorthand::InSet, both[1].operands[1], test.resolve(both[1][0][0])};
  return std::nullopt;
}

Id list_named(const Rules& rules, const Shorthand& shorthand) {
  const Expr& list = *shorthand.list;
  if (list.node != Node::And) return list.id;
  // All that is left of a list with `by` is its items' kind, and their link.
  const auto& definitions = rules.kinds[shorthand.subject->type.of].definitions;
  const auto found = std::ranges::find_if(definitions, [&](const Definition* definition) {
    const Member& member = rules.members[definition->member];
    return member.reverses == list[1][0][0].id && member.type.of == list[0].id;
  });
  return (*found)->member;
}

Guarded guarded_clause(const Clause& clause) {
  const Expr* formula = clause.formula;
  if (!formula || !formula->derived || formula->node != Node::If) return {formula, nullptr};
  return {formula->operands[1], formula->operands[0]};
}

WrittenModifier written_modifier(const Rules& rules, const Modifier& modifier) {
  WrittenModifier out{.amount = modifier.amount, .when = modifier.when};
  if (modifier.path) {
    out.stops.resize(modifier.path->hops.size() + 1);
    out.stops.back().variable = if_named(modifier.target);
    if (out.when && out.when->node == Node::Let && out.amount->node == Node::Let &&
        out.amount->local == out.when->local)
      retrace(modifier, out);
  }
  if (const Expr* address = take_left(out.when, is_address))
    read_address(*address, rules.members[modifier.member], out.address);
  return out;
}

WrittenAura written_aura(const Rules& rules, const Aura& aura) {
  const Effect& tether = rules.effects[aura.tether];
  const Expr& active = *tether.formula(ClauseKind::ActiveWhen);
  const auto gives = [](const Handler* handler) { return handler->trigger == Trigger::Whenever && !handler->always; };
  const Handler& giving = **std::ranges::find_if(tether.handlers, gives);
  return {giving.body[0]->otherwise[0]->value, active.node == Node::And ? active.operands[1] : nullptr};
}

WholeAssignment whole_assignment(const Rules& rules, const Stmt& batch) {
  WholeAssignment out{batch.body[0]->value};
  for (const Stmt* step : std::span(batch.body).subspan(1)) {
    while (step->verb == Verb::For) step = step->body[0];
    if (step->verb == Verb::Assign) std::tie(out.member, out.change) = std::pair(step->target->id, step->change);
    if (step->verb == Verb::Let) out.items.push_back(step->value);
    if (step->verb == Verb::Do) out.member = rules.effects[step->value->id].serves;
    if (step->verb == Verb::Remove) std::tie(out.member, out.change) = std::pair(step->value->id, Change::Subtract);
    if (step->verb == Verb::RemoveFamily)
      std::tie(out.member, out.change) = std::pair(rules.effects[step->family].serves, Change::Set);
  }
  return out;
}

std::map<Id, std::vector<const Expr*>> listed_entities(const Rules& rules, const Expr& creation) {
  std::map<Id, std::vector<const Expr*>> lists;
  for (const Expr* apply : creation.operands) {
    const Effect& effect = rules.effects[apply->id];
    if (effect.purpose == Effect::Edge) lists[effect.serves].push_back(apply->operands[1]);
  }
  return lists;
}

std::vector<Assignment> own_arguments(const Rules& rules, const Expr& creation) {
  std::vector<Assignment> kept = creation.arguments;
  if (creation.preset == no_id) return kept;
  for (const Assignment& given : rules.presets[creation.preset].creation->arguments) {
    std::erase_if(kept, [&](const Assignment& argument) { return same_place(*argument.value, *given.value); });
  }
  return kept;
}

std::vector<const Expr*> own_effects(const Rules& rules, const Expr& creation) {
  std::vector<const Expr*> kept = creation.operands;
  std::erase_if(kept, [&](const Expr* apply) { return rules.effects[apply->id].purpose != Effect::Declared; });
  if (creation.preset == no_id) return kept;
  for (const Expr* given : rules.presets[creation.preset].creation->operands) {
    std::erase_if(kept, [&](const Expr* apply) { return same_place(*apply, *given); });
  }
  return kept;
}

}  // namespace sw
