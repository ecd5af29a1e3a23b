#include "rules/access/summary.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "base/assert.h"
#include "base/ranges.h"

namespace sw {
namespace {

class AccessFinder {
 public:
  AccessFinder(const Rules& rules, const AccessVisitor& visit) : rules_(rules), visit_(visit) {}

  // Says whose the value is, if it is a reference.
  uint8_t formula(const Expr* expr) {
    if (!expr) return 0;
    ++nodes;
    const size_t in_sight = locals_.size();
    const uint8_t result = node(*expr);
    locals_.resize(in_sight);
    return expr->type.is_reference() ? result : 0;
  }

  void block(const Block& statements) {
    for (const Stmt* stmt : statements) statement(*stmt);
  }

  void function(const Function& called) {
    for (const Parameter& parameter : called.parameters) locals_.emplace_back(parameter.local, whose::own);
    formula(called.body);
  }

  size_t nodes = 0;

 private:
  void note(Access::Kind kind, const Expr* at, Id id = no_id, uint8_t owner = 0, Id detail = 0) {
    const bool of_this = owner != 0 && at && !at->operands.empty() && at->operands[0] && (*at)[0].node == Node::This;
    visit_({kind, id, detail, owner, of_this, undone_, at});
  }

  // Goes through the operands and arguments from `first` on, and says whose any of them may be.
  uint8_t operands(const Expr& expr, size_t first = 0) {
    uint8_t any = 0;
    for (size_t i = first; i < expr.operands.size(); ++i) any |= formula(expr.operands[i]);
    for (const Assignment& argument : expr.arguments) formula(argument.value);
    return any;
  }

  uint8_t subject(const Expr& expr) {
    const uint8_t owner = formula(expr.operands[0]);
    operands(expr, 1);
    return owner;
  }

  uint8_t loaded(const Expr& expr) {
    if (expr.type.is_reference()) note(Access::Exists, &expr, no_id, whose::anyone);
    return whose::anyone;
  }

  uint8_t node(const Expr& expr) {
    switch (expr.node) {
      case Node::Constant:
        if (expr.id != no_id) note(Access::Constant, &expr, expr.id);
        return 0;
      case Node::Local: return local(expr);
      case Node::Incoming: return loaded(expr);
      case Node::Self:
      case Node::This: return whose::own;
      case Node::World: return whose::world;
      case Node::Now: note(Access::Now, &expr); return 0;
      case Node::Exists:
        // Whether a family is in force does not depend on which of its instances is the newest.
        if (expr[0].node != Node::InForce) return operands(expr);
        note(Access::InForce, expr.operands[0], expr[0].id, subject(expr[0]));
        return 0;
      case Node::Operate:
      case Node::Clamp:
      case Node::Lerp:
      case Node::And:
      case Node::Or:
      case Node::If:
      case Node::Match:
      case Node::Same:
      case Node::Is:
      case Node::OrElse: return operands(expr);
      case Node::Outcome: operands(expr); return loaded(expr);
      case Node::Call: return call(expr);
      case Node::Let: locals_.emplace_back(expr.local, formula(expr.operands[0])); return formula(expr.operands[1]);
      case Node::Attribute:
        if (expr[0].type.tag == Type::Enum) note(Access::Attribute, &expr, expr.id);
        if (expr[0].type.tag == Type::Effect) note(Access::Setting, &expr, expr[0].type.of, 0, expr.id);
        return operands(expr);
      case Node::Listed: return linked(expr, subject(expr));
      case Node::Table: note(Access::Table, &expr, expr.id); return operands(expr);
      case Node::Member:
      case Node::Part: member(expr); return loaded(expr);
      case Node::Field: note(Access::Field, &expr, expr[0].type.of, subject(expr), expr.id); return loaded(expr);
      case Node::Property: note(access_of(expr.property), &expr, expr[0].type.of, subject(expr)); return loaded(expr);
      case Node::InForce: {
        const uint8_t owner = subject(expr);
        note(Access::InForce, &expr, expr.id, owner);
        note(Access::Order, &expr, expr.id, owner);
        return owner;
      }
      case Node::Query: return query(expr, gives_item(expr.query) || (expr.does & does::draw));
      case Node::Draw: note(Access::Draw, &expr); return operands(expr);
      case Node::Create:
        if (expr.preset != no_id) note(Access::Preset, &expr, expr.preset);
        note(Access::Create, &expr, expr.id);
        for (const Assignment& argument : expr.arguments) formula(argument.value);
        for (const Expr* effect : expr.operands) formula(effect);
        return whose::anyone;
      case Node::Apply: apply(expr); return whose::anyone;
      case Node::Emit: note(Access::Emit, &expr, expr.id, subject(expr)); return 0;
      case Node::Act:
        operands(expr);
        note(Access::Call, &expr, expr.id);
        return whose::anyone;
      case Node::Mean: explore(expr); return 0;
    }
    return 0;
  }

  static Access::Kind access_of(Property property) {
    switch (property) {
      case Property::Elapsed: return Access::Elapsed;
      case Property::Remaining: return Access::Remaining;
      case Property::Active: return Access::Active;
      case Property::Stacks:
      case Property::Source:
      case Property::Effect:
      case Property::Bearer: break;
    }
    return Access::Instance;
  }

  uint8_t local(const Expr& expr) {
    const auto found =
        std::find_if(locals_.rbegin(), locals_.rend(), [&](const auto& known) { return known.first == expr.local; });
    return found == locals_.rend() ? loaded(expr) : found->second;
  }

  uint8_t call(const Expr& expr) {
    const Function& function = rules_.functions[expr.id];
    note(Access::Function, &expr, expr.id);
    std::vector<uint8_t> owners;
    owners.reserve(expr.operands.size());
    for (const Expr* argument : expr.operands) owners.push_back(formula(argument));
    for (size_t i = 0; i < owners.size(); ++i) locals_.emplace_back(function.parameters[i].local, owners[i]);
    return formula(function.body);
  }

  void member(const Expr& expr) {
    const uint8_t owner = subject(expr);
    if (expr.node == Node::Part && is_bound(expr.part))
      return note(Access::Bound, &expr, expr.id, owner, expr.part == Part::PoolMax);
    note(expr.node == Node::Part ? Access::Part : Access::Member, &expr, expr.id, owner);
    if (rules_.members[expr.id].form == Form::Roll) note(Access::Draw, &expr);
  }

  void apply(const Expr& expr) {
    const uint8_t owner = subject(expr);
    if (expr.operands.size() < 3) return note(Access::Apply, &expr, expr.id, owner);
    for (const Id effect : rules_.family_members(expr.id)) note(Access::Apply, &expr, effect, owner);
    if (expr[2].type.tag != Type::Instance) return;
    // A copy reads all that the original stores.
    const uint8_t holder = formula(expr.operands[2]);
    for (const Access::Kind read : {Access::Instance, Access::Instances, Access::Remaining})
      visit_({read, expr.id, 0, holder, false, undone_, &expr});
    for (const Id effect : rules_.family_members(expr.id)) {
      for (const Id field : rules_.effects[effect].parameters)
        visit_({Access::Field, effect, field, holder, false, undone_, &expr});
    }
  }

  uint8_t linked(const Expr& expr, uint8_t owner) {
    note(Access::Linked, &expr, expr.id, owner);
    note(Access::Exists, &expr, no_id, whose::anyone);
    return whose::anyone;
  }

  uint8_t query(const Expr& expr, bool in_order) {
    uint8_t owner = formula(expr.operands[0]);
    switch (expr.over) {
      case Over::Instances:
        note(Access::Instances, &expr, expr.id, owner);
        if (in_order) note(Access::Order, &expr, expr.id, owner);
        break;
      case Over::Linked: owner = linked(expr, owner); break;
      case Over::Entities: note(Access::Entities, &expr, expr.id, owner = whose::anyone); break;
      case Over::Members:
      case Over::Effects: note(Access::Choices, &expr, expr.id, 0, expr.over == Over::Effects); break;
      case Over::Range:
      case Over::Throws: break;
    }
    if (expr.query == Query::Pick) note(Access::Draw, &expr);
    locals_.emplace_back(expr.local, owner);
    operands(expr, 1);
    return owner;
  }

  void explore(const Expr& expr) {
    note(Access::Explore, &expr, no_id, 0, expr.operands[1] != nullptr);
    formula(expr.operands[1]);
    const bool outer = std::exchange(undone_, true);
    formula(expr.operands[0]);
    undone_ = outer;
  }

  void assignment(const Stmt& stmt) {
    const Expr& target = *stmt.target;
    formula(stmt.value);
    if (target.node == Node::Local) return;
    // Even `=` may need what is there: a pool's bounds, or the limit of the stacks.
    formula(&target);
    const uint8_t owner = formula(target.operands[0]);
    if (target.node == Node::Member) return note(Access::Assign, &target, target.id, owner);
    if (target.node == Node::Field) return note(Access::AssignField, &target, target[0].type.of, owner, target.id);
    SW_ASSERT(target.node == Node::Property);
    note(Access::Adjust, &target, target[0].type.of, owner);
  }

  void statement(const Stmt& stmt) {
    ++nodes;
    switch (stmt.verb) {
      case Verb::Assign: return assignment(stmt);
      case Verb::For: query(*stmt.value, true); return block(stmt.body);
      case Verb::Remove: return note(Access::Remove, stmt.value, stmt.value->type.of, formula(stmt.value));
      case Verb::RemoveFamily: {
        const uint8_t owner = formula(stmt.target);
        formula(stmt.value);
        note(Access::Instances, nullptr, stmt.family, owner);
        return note(Access::Remove, nullptr, stmt.family, owner);
      }
      case Verb::Destroy: return note(Access::Destroy, stmt.value, no_id, formula(stmt.value));
      case Verb::Refuse: return note(Access::Refuse, nullptr);
      case Verb::Cancel: return note(Access::Cancel, nullptr);
      case Verb::Wait: note(Access::Wait, stmt.value); break;
      case Verb::Let:
      case Verb::Do:
      case Verb::If:
      case Verb::While:
      case Verb::Repeat:
      case Verb::Return:
      case Verb::Batch:
      case Verb::Expect:
      case Verb::ExpectRefused: break;
    }
    formula(stmt.value);
    formula(stmt.target);
    block(stmt.body);
    block(stmt.otherwise);
  }

  const Rules& rules_;
  const AccessVisitor& visit_;
  std::vector<std::pair<const Local*, uint8_t>> locals_;
  bool undone_ = false;
};

// Collects the accesses of several pieces of code.
class Collector {
 public:
  explicit Collector(const Rules& rules) : rules_(rules) {}

  template <typename Code>
  Collector& add(const Code& code) {
    for_each_access(rules_, code, [&](const Access& access) { found_.insert(access); });
    return *this;
  }

  void add(const Access& access) { found_.insert(access); }

  [[nodiscard]] Summary summary() const { return {{found_.begin(), found_.end()}}; }

 private:
  struct ByMeaning {
    static auto key(const Access& access) {
      // What these stand for depends on how they are written.
      const bool by_place = access.at && (access.kind == Access::Apply || access.kind == Access::Part);
      return std::tuple(access.kind, access.id, access.detail, access.whose, access.of_this, access.undone,
                        by_place ? access.at->place.begin : 0, by_place ? access.at : nullptr);
    }
    bool operator()(const Access& a, const Access& b) const { return key(a) < key(b); }
  };

  const Rules& rules_;
  std::set<Access, ByMeaning> found_;
};

}  // namespace

Id Access::subject_kind(const Rules& rules) const {
  const Type subject = (*at)[at->node == Node::Apply && kind != Apply ? 2 : 0].type;
  return subject.tag == Type::Entity ? subject.of : rules.effects[subject.of].bearer;
}

size_t for_each_access(const Rules& rules, const Expr& formula, const AccessVisitor& visit) {
  AccessFinder finder(rules, visit);
  finder.formula(&formula);
  return finder.nodes;
}

size_t for_each_access(const Rules& rules, const Block& statements, const AccessVisitor& visit) {
  AccessFinder finder(rules, visit);
  finder.block(statements);
  return finder.nodes;
}

void for_each_access(const Rules& rules, const Function& function, const AccessVisitor& visit) {
  AccessFinder(rules, visit).function(function);
}

std::span<const Access> Summary::all(Access::Kind kind) const {
  return ranges::equal_range(accesses, kind, {}, &Access::kind);
}

Summary summarize(const Rules& rules, const Expr& formula) { return Collector(rules).add(formula).summary(); }
Summary summarize(const Rules& rules, const Block& statements) { return Collector(rules).add(statements).summary(); }

Summary summarize(const Rules& rules, const Handler& handler) {
  Collector collector(rules);
  if (handler.formula) collector.add(*handler.formula);
  return collector.add(handler.body).summary();
}

Summary summarize(const Rules& rules, const Definition& definition) {
  Collector collector(rules);
  for_each_formula(rules, definition, [&](const Expr& formula) { collector.add(formula); });
  return collector.summary();
}

Summary summarize(const Rules& rules, const Effect& effect) {
  Collector collector(rules);
  for_each_formula(effect, [&](const Expr& formula, Timing /*any*/) { collector.add(formula); });
  for (const Handler* handler : effect.handlers) collector.add(handler->body);
  for (const Id aura : effect.auras) {
    for (const Access::Kind kind : {Access::Apply, Access::Remove})
      collector.add(Access{kind, rules.auras[aura].tether, 0, whose::anyone});
  }
  return collector.summary();
}

void for_each_formula(const Effect& effect, const std::function<void(const Expr&, Timing)>& visit) {
  const auto offer = [&](const Expr* formula, Timing timing) {
    if (formula) visit(*formula, timing);
  };
  for (const Binding& binding : effect.bindings)
    offer(binding.formula, binding.stored ? Timing::OnApplying : Timing::Live);
  for (const Clause& clause : effect.clauses) offer(clause.formula, info_of(clause.kind).timing);
  for (const Phase& phase : effect.phases) offer(phase.duration, Timing::OnApplying);
  for (const auto* modifiers : {&effect.modifiers, &effect.far_modifiers}) {
    for (const Modifier* modifier : *modifiers) {
      offer(modifier->when, Timing::Live);
      offer(modifier->amount, Timing::Live);
    }
  }
  for (const Handler* handler : effect.handlers)
    offer(handler->formula, is_watcher(handler->trigger) ? Timing::InSettling : Timing::OnChanges);
}

void for_each_formula(const Rules& rules, const Definition& definition, const std::function<void(const Expr&)>& visit) {
  const auto offer = [&](const Expr* formula) {
    if (formula) visit(*formula);
  };
  for (const Expr* formula : {definition.base, definition.low, definition.high}) offer(formula);
  for (const Step& step : definition.steps) {
    offer(step.when);
    offer(step.amount);
    if (step.layer != no_id) ranges::for_each(rules.layers[step.layer].formulas(), offer);
  }
}

}  // namespace sw
