#include "analysis/reach.h"

#include <algorithm>
#include <unordered_set>

namespace sw {
namespace {

// Code waits in lists, since a chain of actions may be far longer than the stack is deep.
class Closure {
 public:
  enum Extent : uint8_t { Lasting, Direct, Everything };

  Closure(const Rules& rules, Extent extent) : rules_(rules), extent_(extent) {}

  void add(const Expr* formula) {
    if (formula && formula->node != Node::Constant && is_new(formula)) formulas_.push_back(formula);
  }

  void add(const Block& block) {
    if (is_new(&block)) blocks_.push_back(&block);
  }

  void add(const Handler& handler) {
    add(handler.formula);
    add(handler.body);
  }

  void add(const Kind& kind) {
    if (!is_new(&kind)) return;
    for (const Definition* definition : kind.definitions)
      for_each_formula(rules_, *definition, [&](const Expr& formula) { add(&formula); });
    for (const Handler* handler : kind.handlers) add(*handler);
  }

  void add(const Effect& effect) {
    if (!is_new(&effect)) return;
    for_each_formula(effect, [&](const Expr& formula, Timing /*any*/) { add(&formula); });
    for (const Handler* handler : effect.handlers) add(*handler);
    for (const Id aura : effect.auras) add(rules_.effects[rules_.auras[aura].tether]);
  }

  void run(const AccessVisitor& visit) {
    const AccessVisitor note = [&](const Access& access) {
      if (access.undone && extent_ == Lasting) return;
      visit(access);
      follow(access);
    };
    const auto take = [&](auto& list) {
      const auto* code = list.back();
      list.pop_back();
      for_each_access(rules_, *code, note);
    };
    while (!formulas_.empty() || !blocks_.empty()) formulas_.empty() ? take(blocks_) : take(formulas_);
  }

  Summary summary() {
    Summary out;
    run([&](const Access& access) { out.accesses.push_back(access); });
    std::ranges::stable_sort(out.accesses, {}, [](const Access& access) { return std::pair(access.kind, access.id); });
    return out;
  }

 private:
  bool is_new(const void* code) { return seen_.insert(code).second; }

  void follow(const Access& access) {
    switch (access.kind) {
      case Access::Call: return add(rules_.actions[access.id].body);
      case Access::Apply: return extent_ == Everything ? add(rules_.effects[access.id]) : add_application(access);
      case Access::Create:
        if (extent_ == Everything) add(rules_.kinds[access.id]);
        return;
      // These run no code but that of the kinds and effects which are there already.
      SW_NAMING_ACCESSES:
      SW_READING_ACCESSES:
      case Access::Draw:
      case Access::Assign:
      case Access::AssignField:
      case Access::Adjust:
      case Access::Remove:
      case Access::Emit:
      case Access::Destroy:
      case Access::Refuse:
      case Access::Cancel:
      case Access::Wait:
      case Access::Explore: return;
    }
  }

  void add_application(const Access& apply) {
    const Effect& effect = rules_.effects[apply.id];
    for (const Binding& binding : effect.bindings) {
      if (std::ranges::count(apply.at->arguments, binding.field, &Assignment::id) == 0) add(binding.formula);
    }
    // A new entity is not a matter of chance just for bearing something with a drawn duration.
    if (!has_bearer(apply)) return;
    for (const Clause& clause : effect.clauses) {
      if (info_of(clause.kind).timing == Timing::OnApplying) add(clause.formula);
    }
    for (const Phase& phase : effect.phases) add(phase.duration);
  }

  const Rules& rules_;
  Extent extent_;
  std::vector<const Expr*> formulas_;
  std::vector<const Block*> blocks_;
  std::unordered_set<const void*> seen_;
};

}  // namespace

Summary reach_of(const Rules& rules, const Expr& formula) {
  Closure closure(rules, Closure::Direct);
  closure.add(&formula);
  return closure.summary();
}

Summary reach_of(const Rules& rules, const Handler& handler) {
  Closure closure(rules, Closure::Direct);
  closure.add(handler);
  return closure.summary();
}

Summary lasting_reach_of(const Rules& rules, const Expr& formula) {
  Closure closure(rules, Closure::Lasting);
  closure.add(&formula);
  return closure.summary();
}

void for_each_reachable(const Rules& rules, std::span<const Expr* const> formulas, const Population& population,
                        const AccessVisitor& visit) {
  Closure closure(rules, Closure::Everything);
  for (const Expr* formula : formulas) closure.add(formula);
  for (Id kind = 0; kind < rules.kinds.size(); ++kind) {
    if (population.kinds[kind]) closure.add(rules.kinds[kind]);
  }
  for (const Id effect : population.effects) closure.add(rules.effects[effect]);
  closure.run(visit);
}

bool acts(const Summary& reach) {
  return reach.has(Access::Call) || reach.has(Access::Emit) ||
         std::ranges::any_of(reach.all(Access::Apply), has_bearer);
}

}  // namespace sw
