// Measures each line of a tooltip by running its own formulas. An argument that is drawn makes that happen once for
// each way that it can fall, and each run widens the amounts.
#include "runtime/explain/tooltip.h"

#include <utility>

#include "base/ranges.h"
#include "base/text.h"
#include "compile/assembler.h"
#include "compile/modifiers.h"
#include "rules/access/summary.h"
#include "rules/model/constants.h"
#include "runtime/machine/outcomes.h"

namespace sw {
namespace {

void split_conjunction(const Expr* condition, std::vector<const Expr*>& parts) {
  if (!condition) return;
  if (condition->node != Node::And) return parts.push_back(condition);
  for (const Expr* operand : condition->operands) split_conjunction(operand, parts);
}

// Whether it reads what only one read of the member can tell.
bool rests_on_read(const Rules& rules, const Modifier& modifier, const Expr& formula) {
  const std::vector<Parameter>& context = rules.members[modifier.member].context;
  bool rests = false;
  walk(formula, [&](const Expr& part) {
    rests |= part.node == Node::Incoming ||
             (part.node == Node::Local &&
              (part.local == modifier.target || ranges::find(context, part.local, &Parameter::local) != context.end()));
  });
  return rests;
}

class TooltipMaker {
 public:
  TooltipMaker(Machine& machine, Id instance)
      : machine_(machine),
        state_(machine.state),
        rules_(*state_.rules),
        index_(instance),
        effect_id_(state_.instance(instance).effect),
        layout_(state_.layout(state_.instance(instance))),
        stands_(state_.instance(instance).life == Life::Alive),
        assembler_(rules_, *state_.program, code_) {}

  Status make(Tooltip& out) {
    const bool custom = state_.is_custom(instance());
    out = {custom ? no_id : effect_id_, instance().stacks, 0};
    custom ? plan_custom() : plan(rules_.effects[effect_id_]);
    SW_TRY(for_each_outcome([&] {
      const Bookmark start = state_.open();
      const Status status = measure_all(out);
      state_.roll_back(start);
      return status;
    }));
    for (Planned& entry : entries_) {
      if (!is_worth_showing(entry)) continue;
      if (entry.line.role == TooltipLine::Modifier && !custom) name_cell(entry.line);
      word_line(rules_, out.effect, stands_, entry.path, entry.phase, entry.line);
      out.lines.push_back(std::move(entry.line));
    }
    return Status::Ok;
  }

 private:
  struct Planned {
    TooltipLine line;
    const Expr* amount = nullptr;
    std::vector<const Expr*> tests;                   // Parts of its condition that can change, and can be tried now.
    std::vector<const Expr*> gates;                   // Those that its arguments decide once and for all.
    std::vector<std::pair<Id, const Expr*>> context;  // With null for a bool that must be true.
    const Path* path = nullptr;
    int phase = any_phase;
    const Clause* clause = nullptr;
    const Aura* aura = nullptr;
    uint32_t position = 0;  // Of its clause among its like, or its key.
    bool is_fixed = false;  // Its amount rests on the arguments alone.
    bool may_count = false;
  };

  [[nodiscard]] const Instance& instance() const { return state_.instance(index_); }

  Planned& add(TooltipLine::Role role, Id id, const Place& place) {
    return entries_.emplace_back(Planned{{.role = role, .id = id, .place = place}});
  }

  void plan_custom() {
    custom::each(state_.cells(instance()), [&](const CustomModifier& modifier, uint32_t /*offset*/) {
      Planned& entry = add(TooltipLine::Modifier, modifier.member, {});
      entry.line.change = modifier.change;
      entry.line.amount.widen(modifier.amount);
      for (size_t i = 0; i < modifier.context.size(); i += 2)
        entry.line.context.push_back({static_cast<Id>(modifier.context[i]), value_of(modifier.context[i + 1])});
    });
    add(TooltipLine::Time, no_id, {});
  }

  void plan(const Effect& effect) {
    for (const Id field : effect.parameters) {
      if (!rules_.fields[field].domain.type.is_reference())
        add(TooltipLine::Parameter, field, rules_.fields[field].place);
    }
    for (const Modifier* modifier : modifiers_in_order(rules_, effect_id_)) plan_modifier(effect, *modifier);
    for (const Id aura : effect.auras) plan_aura(rules_.auras[aura]);
    add(TooltipLine::Time, no_id,
        effect.has(ClauseKind::Lasts) ? effect.all(ClauseKind::Lasts)[0].place : effect.place);
    for (Id phase = 0; phase < effect.phases.size(); ++phase) add(TooltipLine::Time, phase, effect.phases[phase].place);
    const auto add_clauses = [&](ClauseKind kind, TooltipLine::Role role) {
      for (uint32_t position = 0; const Clause& clause : effect.all(kind)) {
        Planned& entry = add(role, clause.subject, clause.place);
        entry.clause = &clause;
        entry.position = kind == ClauseKind::Excludes ? keys::family(clause.subject) : position++;
        if (info_of(kind).quantity != Quantity::Condition) continue;
        entry.tests = {clause.formula};
        entry.line.condition = as_written(effect, *clause.formula);
      }
    };
    add_clauses(ClauseKind::LastsEvents, TooltipLine::Charges);
    add_clauses(ClauseKind::LastsWhile, TooltipLine::While);
    add_clauses(ClauseKind::Requires, TooltipLine::Requirement);
    add_clauses(ClauseKind::ActiveWhen, TooltipLine::Requirement);
    add_clauses(ClauseKind::Uses, TooltipLine::Slot);
    add_clauses(ClauseKind::Excludes, TooltipLine::Exclusion);
    // What excludes it gets a line only while that is in the way.
    for (const uint32_t key : layout_.conflicts) {
      if (key >= keys::exclusion(0)) add(TooltipLine::Exclusion, no_id, effect.place).position = key;
    }
  }

  void plan_aura(const Aura& aura) {
    Planned& entry = add(TooltipLine::Aura, aura.given, aura.place);
    entry.aura = &aura;
    entry.path = &aura.path;
    entry.line.formula = aura.use.excerpt();
    if (aura.where.source) entry.line.condition = aura.where.excerpt();
  }

  void plan_modifier(const Effect& effect, const Modifier& modifier) {
    Planned& entry = add(TooltipLine::Modifier, modifier.member, modifier.place);
    entry.line.change = modifier.change;
    entry.line.formula = modifier.amount->place.excerpt();
    entry.path = modifier.path ? &*modifier.path : nullptr;
    entry.phase = modifier.phase;
    if (!rests_on_read(rules_, modifier, *modifier.amount)) entry.amount = modifier.amount;
    entry.is_fixed = is_fixed(effect, *modifier.amount) && layout_.scales.empty();
    std::vector<const Expr*> parts;
    split_conjunction(modifier.when, parts);
    bool spelt_out = false;
    for (const Expr* part : parts) {
      const bool rests = rests_on_read(rules_, modifier, *part);
      if (rests && take_context(modifier, *part, entry)) continue;
      if (!rests && is_fixed(effect, *part)) {
        entry.gates.push_back(part);
        continue;
      }
      if (!rests) entry.tests.push_back(part);
      spelt_out |= part->derived;
      std::string& condition = entry.line.condition;
      const std::string text = as_written(effect, *part);
      condition += join(condition.empty() ? "" : " and ",
                        part->node == Node::Or && parts.size() > 1 && !text.starts_with('(') ? "(" + text + ")" : text);
    }
    if (spelt_out) entry.line.condition = modifier.condition;
  }

  // Knows `crit`, `element == fire` and `fire in tags`.
  bool take_context(const Modifier& modifier, const Expr& test, Planned& entry) const {
    const bool compares = test.node == Node::Operate && (test.op == Op::Equal || test.op == Op::Subset);
    const bool given_first = compares && test.op == Op::Equal && rests_on_read(rules_, modifier, test[0]);
    const Expr& given = compares ? test[given_first ? 0 : 1] : test;
    const Expr* const wanted = compares ? test.operands[given_first ? 1 : 0] : nullptr;
    const std::vector<Parameter>& context = rules_.members[modifier.member].context;
    const auto parameter = ranges::find(context, given.local, &Parameter::local);
    if (given.node != Node::Local || parameter == context.end() ||
        (wanted && rests_on_read(rules_, modifier, *wanted)) ||
        (compares && test.op == Op::Equal && given.type.tag == Type::Set))
      return false;
    entry.context.emplace_back(static_cast<Id>(parameter - context.begin()), wanted);
    return true;
  }

  // Whether nothing but the effect's own arguments can move it.
  [[nodiscard]] bool is_fixed(const Effect& effect, const Expr& formula) const {
    bool fixed = true;
    for_each_access(rules_, formula, [&](const Access& access) {
      const Binding* binding = access.kind == Access::Field && access.of_this ? effect.binding(access.detail) : nullptr;
      fixed =
          fixed && (binding ? binding->stored || is_fixed(effect, *binding->formula) : access.kind < Access::Member);
    });
    return fixed;
  }

  // "strength >= 18" for `strength >= needed`, where the effect binds that to a constant or a formula of its own.
  [[nodiscard]] std::string as_written(const Effect& effect, const Expr& condition) const {
    std::vector<std::pair<Place, std::string>> bound;
    walk(condition, [&](const Expr& part) {
      if (part.node != Node::Field || part[0].node != Node::This || !condition.place.contains(part.place)) return;
      const Binding* binding = effect.binding(part.id);
      const FieldCode* code = machine_.field_code(instance(), part.id);
      if (!binding || !code) return;
      const Value given = code->cell == no_id ? code->formula.constant : value_of(state_.cell(instance(), code->cell));
      if (number::finite(given) && !part.type.is_reference())
        bound.emplace_back(part.place,
                           word_amount(rules_, Change::Set, {given, given}, part.type, rules_.fields[part.id].display));
      else if (&part == &condition && !binding->stored)
        bound.emplace_back(part.place, binding->formula->place.excerpt());
    });
    ranges::sort(bound, {}, [](const auto& each) { return each.first.begin; });
    std::string text(condition.place.text());
    for (uint32_t limit = condition.place.end; !bound.empty(); bound.pop_back()) {
      const auto& [place, words] = bound.back();
      if (place.end > limit) continue;
      text.replace(place.begin - condition.place.begin, place.end - place.begin, words);
      limit = place.begin;
    }
    const Source source({}, text);
    return Place{&source, 0, static_cast<uint32_t>(text.size())}.excerpt();
  }

  template <typename Run>
  Status for_each_outcome(const Run& run) {
    Outcomes outcomes;
    Chooser* const outer = std::exchange(machine_.chooser, &outcomes);
    Status status = Status::Ok;
    do {
      status = run();
    } while (status == Status::Ok && outcomes.next());
    machine_.chooser = outer;
    return status;
  }

  // `nothing` if it faults or reads through none: one line that cannot be told must not cost the others.
  Status evaluate(const Expr& formula, Value& value) {
    const Status status =
        machine_.evaluate(assembler_.formula(&formula, {}, Role::Modifier), instance().bearer, index_, {}, value);
    if (status == Status::Fault) value = nothing;
    return status == Status::Fault ? Status::Ok : status;
  }

  Status all_hold(std::span<const Expr* const> tests, bool& hold) {
    for (size_t i = 0; hold && i < tests.size(); ++i) {
      Value value = 0;
      SW_TRY(evaluate(*tests[i], value));
      hold = value == 1;
    }
    return Status::Ok;
  }

  // Requirements are tried before the instance lands, as in applying it, and all else as it is once it stands.
  Status measure_all(Tooltip& out) {
    const Status prepared = stands_ ? Status::Ok : machine_.prepare(index_);
    const auto is_checked_first = [](const Planned& entry) {
      return entry.line.role >= TooltipLine::Slot || (entry.clause && entry.clause->kind == ClauseKind::Requires);
    };
    const Failure unprepared = machine_.failure;
    for (Planned& entry : entries_) {
      if (is_checked_first(entry)) SW_TRY(check(entry));
    }
    // A duration may rest on a requirement, and then cannot be told until that is met.
    is_timed_ = prepared == Status::Ok;
    const auto is_unmet = [](const Planned& entry) { return !entry.line.holds; };
    if (!is_timed_ && (prepared != Status::Fault || ranges::none_of(entries_, is_unmet))) {
      machine_.failure = unprepared;
      return prepared;
    }
    if (!stands_ && is_timed_) {
      SW_TRY(machine_.checked(state_.attach(index_)));
      if (layout_.max_stacks.chunk) SW_TRY(machine_.store_stacks(index_, instance().stacks));
    }
    out.stacks = instance().stacks;
    out.remaining = std::max(out.remaining, state_.time_left(instance()));
    for (Planned& entry : entries_) {
      if (!is_checked_first(entry)) SW_TRY(measure(entry));
    }
    return Status::Ok;
  }

  Status check(Planned& entry) {
    TooltipLine& line = entry.line;
    Status status = Status::Ok;
    if (line.role == TooltipLine::Requirement) {
      bool holds = true;
      SW_TRY(all_hold(entry.tests, holds));
      if (!holds) status = machine_.refuse_for(index_, *entry.clause);
    } else if (line.role == TooltipLine::Slot) {
      Value count = 0;
      status = machine_.evaluate(layout_.uses[entry.position], instance().bearer, index_, {}, count);
      if (status == Status::Ok) line.amount.widen(count);
      if (status == Status::Ok && !stands_) status = machine_.check_slot(index_, *entry.clause);
    } else if (!stands_) {
      status = machine_.check_conflict(index_, entry.position);
    }
    if (status != Status::Refused) return status;
    const Refusal& refusal = machine_.failure.refusal;
    line.holds = false;
    line.why_not = line.role == TooltipLine::Requirement ? entry.clause->reason : refusal.reason;
    line.obstacle = refusal.instance;
    if (line.role == TooltipLine::Exclusion && line.id == no_id)
      line.id = state_.instance(index_of(refusal.instance)).effect;
    return Status::Ok;
  }

  Status measure(Planned& entry) {
    TooltipLine& line = entry.line;
    if (line.role == TooltipLine::Modifier) return measure_modifier(entry);
    if (line.role == TooltipLine::Aura) return measure_aura(entry);
    if (line.role == TooltipLine::Parameter) {
      const Value value = value_of(state_.cell(instance(), machine_.field_code(instance(), line.id)->cell));
      if (!is_nothing(value)) line.amount.widen(value);
    }
    if (line.role == TooltipLine::Charges && is_timed_)
      line.amount.widen(static_cast<Value>(state_.cell(instance(), layout_.first_count_cell + entry.position)));
    if (line.role == TooltipLine::Time && is_timed_) {
      const auto end_of = [&](Id phase) {
        const bool is_last = phase >= layout_.first_count_cell - layout_.first_phase_cell;
        const Ticks end =
            is_last ? never : static_cast<Ticks>(state_.cell(instance(), layout_.first_phase_cell + phase));
        return std::max(std::min(end, instance().ends), state_.now_of(instance()));
      };
      const Ticks from = line.id == no_id || line.id == 0 ? state_.now_of(instance()) : end_of(line.id - 1);
      if (end_of(line.id) != never) line.amount.widen(to_units(end_of(line.id) - from));
    }
    return all_hold(entry.tests, line.holds);
  }

  Status measure_aura(Planned& entry) {
    std::optional<std::vector<Argument>>& known = entry.line.arguments;
    const bool is_first = !std::exchange(entry.may_count, true);
    if (is_first) known.emplace();
    for (size_t i = 0; known && i < entry.aura->arguments.size(); ++i) {
      const Assignment& argument = entry.aura->arguments[i];
      Value value = nothing;
      if (argument.value) SW_TRY(evaluate(*argument.value, value));
      if (is_first) known->push_back({argument.id, value});
      if (is_nothing(value) || bits_of(value) != bits_of((*known)[i].value)) known.reset();
    }
    return Status::Ok;
  }

  Status measure_modifier(Planned& entry) {
    TooltipLine& line = entry.line;
    bool may_count = true;
    SW_TRY(all_hold(entry.gates, may_count));
    if (!may_count) return Status::Ok;
    // Of arguments that are drawn, the first way stands for all.
    for (const auto& [position, wanted] :
         std::exchange(entry.may_count, true) ? decltype(entry.context)() : entry.context) {
      Value value = 1;
      if (wanted) SW_TRY(evaluate(*wanted, value));
      if (!is_nothing(value)) line.context.push_back({position, value});
    }
    SW_TRY(all_hold(entry.tests, line.holds));
    line.holds = line.holds && (!stands_ || entry.phase == any_phase || entry.phase == instance().phase);
    if (!entry.amount) return Status::Ok;
    return for_each_outcome([&] {
      Value amount = 0;
      SW_TRY(evaluate(*entry.amount, amount));
      const bool scaled = !layout_.scales.empty() && is_scalable(line.change, rules_.member(line.id).type);
      const Status status = scaled ? machine_.scale(index_, line.change, {}, amount) : Status::Ok;
      if (status == Status::Ok && number::finite(amount)) line.amount.widen(amount);
      return status == Status::Fault ? Status::Ok : status;
    });
  }

  // A family's modifier that this item's arguments leave at "+0" is no line of its own.
  [[nodiscard]] bool is_worth_showing(const Planned& entry) const {
    const TooltipLine& line = entry.line;
    if (line.role == TooltipLine::Exclusion) return line.id != no_id;
    if (line.role == TooltipLine::Aura || line.role == TooltipLine::While || line.role == TooltipLine::Requirement)
      return true;
    if (line.role == TooltipLine::Parameter) return line.amount.seen();
    if (line.role != TooltipLine::Modifier) return line.amount.seen() && line.amount.high > 0;
    const bool multiplies = line.change == Change::Multiply || line.change == Change::Divide;
    const bool is_idle = line.change <= Change::Divide && line.amount.fixed() && line.amount.low == truth(multiplies);
    return entry.may_count && !(entry.is_fixed && is_idle);
  }

  void name_cell(TooltipLine& line) const {
    const Member& member = rules_.members[line.id];
    std::vector<Value> index(member.context.size(), nothing);
    for (const auto& [position, value] : line.context) index[position] = value;
    if (member.cell_count == 0 || line.context.size() != index.size() || ranges::any_of(index, is_nothing)) return;
    if (const Id cell = rules_.cell_at(member, index); cell != no_id) line.id = cell;
  }

  Machine& machine_;
  State& state_;
  const Rules& rules_;
  Id index_;
  Id effect_id_;
  const EffectLayout& layout_;
  bool stands_;
  bool is_timed_ = true;
  Code code_;
  Assembler assembler_;
  std::vector<Planned> entries_;
};

}  // namespace

Status make_tooltip(Machine& machine, Id instance, Tooltip& out) { return TooltipMaker(machine, instance).make(out); }

}  // namespace sw
