// Cuts a case down for people to read. A cut is kept if the pack still loads and the two sides still disagree.
#include "generate/maker.h"
#include "trial.h"

namespace oracle {
namespace {

class Shrinker {
 public:
  explicit Shrinker(Case failed) : case_(std::move(failed)) {}

  Case run() {
    do {
      has_shrunk_ = false;
      while (case_.calls.size() > 1 &&
             cut(case_.calls, {case_.calls.begin(), case_.calls.end() - 1 - case_.calls.size() / 8}))
        continue;
      thin(case_.calls);
      pack(case_.pack);
    } while (has_shrunk_);
    return case_;
  }

 private:
  template <typename Part>
  bool cut(Part& part, Part smaller) {
    std::swap(part, smaller);
    Tally ignored;
    if (run_trial(case_, ignored).sort == Verdict::Disagreed) return has_shrunk_ = true;
    std::swap(part, smaller);
    return false;
  }

  template <typename Item>
  void thin(std::vector<Item>& items, size_t kept_at_end = 0) {
    if (items.size() > kept_at_end + 1) cut(items, {items.end() - static_cast<ptrdiff_t>(kept_at_end), items.end()});
    for (size_t i = items.size() - kept_at_end; i-- > 0;) {
      std::vector<Item> fewer = items;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
      cut(items, fewer);
    }
  }

  template <typename Clause>
  void drop(Clause& clause) {
    if (clause) cut(clause, {});
  }

  // The loader turns down a part of the wrong type.
  void formula(Formula& of) {
    if (of.operands.empty() && of.arguments.empty()) return;
    const bool is_source = of.op >= Op::Family && of.op <= Op::Listed;
    if (of.op != Op::With && of.op != Op::Exists && !is_source) {
      if (cut(of, whole_number(1)) || cut(of, truth_value(true))) return;
    }
    if (of.op == Op::IsSome) return;
    if (of.op == Op::If && (cut(of, of.operands[1]) || cut(of, of.operands[2]))) return formula(of);
    thin(of.arguments);
    if (of.op == Op::Create || of.op == Op::Preset || of.op == Op::Listed) thin(of.operands);
    for (Formula& argument : of.arguments) formula(argument.operands[0]);
    for (Formula& operand : of.operands) formula(operand);
  }

  void optional(Formula& of) {
    drop(of);
    formula(of);
  }

  void block(Block& of, size_t kept_at_end = 0) {
    thin(of, kept_at_end);
    for (Statement& statement : of) {
      block(statement.body);
      block(statement.otherwise);
      for (Formula& operand : statement.operands) formula(operand);
    }
  }

  void body(Body& of) {
    thin(of.handlers);
    thin(of.modifiers);
    thin(of.auras);
    for (Handler& handler : of.handlers) {
      block(handler.body);
      formula(handler.formula);
    }
    for (Modifier& modifier : of.modifiers) {
      thin(modifier.arguments);
      for (Formula& argument : modifier.arguments) formula(argument.operands[0]);
      for (Loop& loop : modifier.loops) optional(loop.where);
      optional(modifier.when);
      formula(modifier.amount);
    }
    for (Aura& aura : of.auras) {
      thin(aura.arguments);
      for (Formula& argument : aura.arguments) formula(argument.operands[0]);
      optional(aura.where);
    }
  }

  void effect(Effect& of) {
    body(of);
    for (Formula* clause :
         {&of.uses, &of.requirement, &of.active_when, &of.lasts, &of.lasts_while, &of.most_stacks, &of.scaled_by})
      optional(*clause);
    drop(of.replaces);
    drop(of.paces);
    if (of.paces) {
      for (Pace& pace : *of.paces) optional(pace.when);
    }
    drop(of.excludes);
    drop(of.only_strongest);
    drop(of.lasts_events);
    drop(of.again);
    drop(of.per_source);
    const auto is_in_a_phase = [](const auto& part) { return part.phase.has_value(); };
    if (std::ranges::none_of(of.modifiers, is_in_a_phase) && std::ranges::none_of(of.handlers, is_in_a_phase))
      drop(of.phases);
    for (Parameter& parameter : of.parameters) formula(parameter.preset);
    for (LiveFormula& live : of.live) formula(live.formula);
  }

  void pack(Pack& of) {
    for (Action& action : of.actions) block(action.body, 1);
    for (Kind& kind : of.kinds) body(kind);
    for (Layer& layer : of.layers) {
      for (Formula* part : {&layer.group_by, &layer.each, &layer.fold_formula, &layer.result}) drop(*part);
    }
    for (Effect& each : of.effects) effect(each);
    for (Formula& preset : of.presets) formula(preset);
    for (Function& function : of.functions) formula(function.formula);
    for (Member& member : of.members) {
      thin(member.alterations);
      thin(member.steps);
      for (Formula* part : {&member.base, &member.pool.low, &member.pool.starts}) formula(*part);
    }
  }

  Case case_;
  bool has_shrunk_ = false;
};

}  // namespace

Case shrink(Case failed) { return Shrinker(std::move(failed)).run(); }

}  // namespace oracle
