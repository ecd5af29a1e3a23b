#include <algorithm>

#include "pack.h"

namespace oracle {
namespace {

Formula figure_of(int hundredths) { return {Op::Constant, hundredths}; }

// What a formula may mention.
struct Scope {
  int members = 0;  // Those below this number.
  bool may_fault = false;
  bool incoming = false;
  bool in_effect = false;
  bool through_none = false;  // In a modifier, reading through none is no fault.
  bool source = false;
};

class PackMaker {
 public:
  explicit PackMaker(uint64_t seed) : dice_(seed) {}

  Pack make() {
    for (const Base base : {Flat, Percent, Factor, Override, Limits}) pack_.layers.push_back({base});
    for (int n = dice_.between(1, 4); n > 0; --n) pack_.layers.push_back(layer());
    pack_.pool = Pack::inputs + dice_.between(1, 4);
    pack_.on_raise = dice_.among({Refit::Keep, Refit::Shift, Refit::Scale});
    pack_.on_lower = dice_.among({Refit::Keep, Refit::Shift, Refit::Scale});
    const int members = pack_.pool + dice_.between(2, 5);
    for (int n = dice_.between(2, 7); n > 0; --n) lowest_targets_.push_back(dice_.between(1, pack_.pool + 1));
    while (std::ssize(pack_.members) < members) pack_.members.push_back(member(static_cast<int>(pack_.members.size())));
    for (const int lowest : lowest_targets_) pack_.effects.push_back(effect(lowest));
    if (dice_.one_in(2)) pack_.whenever = {Op::Less, 0, {{Op::Own, pack_.pool}, number({.members = pack_.pool}, 1)}};
    return pack_;
  }

 private:
  Formula read(const Scope& scope) {
    const int member = dice_.between(scope.members > pack_.pool + 1 ? Pack::marks : 1, std::max(1, scope.members - 1));
    if (member >= scope.members) return {Op::Stored, dice_.between(1, Pack::inputs - 1)};
    const std::vector<Step>& steps = pack_.members[member].steps;
    if (!steps.empty() && dice_.one_in(6)) return {Op::Before, member, {}, dice_.below(steps.size())};
    if (scope.source && dice_.one_in(3)) return {Op::Source, member};
    if (!dice_.one_in(5)) return {Op::Own, member};
    if ((scope.may_fault || scope.through_none) && dice_.one_in(3)) return {Op::Ally, member};
    return {Op::If, 0, {{Op::HasAlly}, {Op::Ally, member}, figure_of(dice_.figure())}};
  }

  Formula leaf(const Scope& scope) {
    if (scope.in_effect && dice_.one_in(3)) return {dice_.among({Op::Parameter, Op::Parameter, Op::Stacks})};
    if (scope.incoming && dice_.one_in(4)) return {Op::Incoming};
    if (dice_.one_in(10))
      return {dice_.among({Op::Depth, Op::Count, Op::SumOfParameters}), dice_.below(lowest_targets_.size())};
    return dice_.one_in(3) ? figure_of(dice_.figure()) : read(scope);
  }

  Formula divisor(const Scope& scope) {
    if (scope.may_fault && dice_.one_in(2)) return read(scope);
    return figure_of(dice_.among({200, 300, 400, 150, 700, -500, 10, 110}));
  }

  Formula number(const Scope& scope, int depth) {
    if (depth == 0 || dice_.one_in(4)) return leaf(scope);
    const auto part = [&] { return number(scope, depth - 1); };
    switch (dice_.between(0, 9)) {
      case 0: return {Op::If, 0, {condition(scope, depth - 1), part(), part()}};
      case 1: return {dice_.among({Op::Divide, Op::Divide, Op::Mod}), 0, {part(), divisor(scope)}};
      case 2: return {dice_.among({Op::Min, Op::Max, Op::Multiply}), 0, {part(), part()}};
      case 3: return {Op::Multiply, 0, {part(), figure_of(dice_.figure())}};
      case 4:
      case 5:
        return {dice_.among({Op::Floor, Op::Floor, Op::Ceil, Op::Round, Op::Round, Op::Trunc, Op::Abs, Op::Square}),
                0,
                {part()}};
      default: return {dice_.among({Op::Add, Op::Add, Op::Subtract}), 0, {part(), part()}};
    }
  }

  Formula condition(const Scope& scope, int depth) {
    if (depth > 0 && dice_.one_in(4)) {
      if (dice_.one_in(3)) return {Op::Not, 0, {condition(scope, depth - 1)}};
      return {dice_.among({Op::And, Op::Or}), 0, {condition(scope, depth - 1), condition(scope, depth - 1)}};
    }
    // Whether an effect is in force may hang on any member below its lowest target.
    const int effect = dice_.below(lowest_targets_.size());
    if (lowest_targets_[effect] < scope.members && dice_.one_in(4)) return {Op::InForce, effect};
    if (dice_.one_in(4)) return {Op::Alert};
    return {dice_.among({Op::Less, Op::Less, Op::AtMost, Op::Equal}), 0, {number(scope, depth), leaf(scope)}};
  }

  Formula amount(Change change, const Scope& scope) {
    if (change == Change::Divide) return divisor(scope);
    const bool scales = change == Change::Increase || change == Change::Reduce || change == Change::Multiply;
    if (!scales) return number(scope, dice_.between(0, 2));
    Formula share = figure_of(dice_.among({5, 10, 15, 20, 25, 50, 110, 115, 150}));
    return dice_.one_in(2) ? share : Formula{Op::Multiply, 0, {share, leaf(scope)}};
  }

  Layer layer() {
    Layer made{dice_.among({Flat, Flat, Percent, Factor, Override, Limits, Sequence, Sequence})};
    if (made.base > Factor) return made;
    made.strongest_first = dice_.one_in(2);
    if (dice_.one_in(2)) made.fold = dice_.among({Layer::Sum, Layer::Product, Layer::Max, Layer::Min});
    const Formula shared{Op::Divide, 0, {{Op::Amount}, {Op::Add, 0, {{Op::Rank}, figure_of(100)}}}};
    const Formula capped{Op::If, 0, {{Op::Less, 0, {{Op::Rank}, figure_of(200)}}, {Op::Amount}, figure_of(100)}};
    if (!dice_.one_in(4)) made.each = dice_.among({shared, Formula{Op::Floor, 0, {shared}}, capped});
    return made;
  }

  Member member(int index) {
    Scope scope{.members = index, .may_fault = index > pack_.pool};
    if (index == Pack::marks) return {Member::Input, figure_of(0)};
    if (index == pack_.pool) {
      return {Member::Pool, {Op::Add, 0, {figure_of(1000), {Op::Abs, 0, {{Op::Own, dice_.between(1, index - 1)}}}}}};
    }
    Member made = index < Pack::inputs ? Member{Member::Input, figure_of(dice_.figure())}
                                       : Member{Member::Stat, number(scope, 3)};
    scope.incoming = true;
    for (int n = dice_.between(0, 4); n > 0; --n) {
      Step step;
      const int listed = dice_.one_in(3) ? dice_.below(standard_layers)
                                         : dice_.between(standard_layers, static_cast<int>(pack_.layers.size()) - 1);
      if (dice_.one_in(2) && std::ranges::count(made.steps, listed, &Step::layer) == 0) {
        step.layer = listed;
      } else {
        step.change = change_for(Sequence);
        step.amount = amount(step.change, scope);
        if (dice_.one_in(2)) step.when = condition(scope, 1);
      }
      made.steps.push_back(step);
    }
    return made;
  }

  Change change_for(Base base) {
    switch (base) {
      case Flat: return dice_.among({Change::Add, Change::Subtract});
      case Percent: return dice_.among({Change::Increase, Change::Reduce});
      case Factor: return dice_.among({Change::Multiply, Change::Divide});
      case Override: return Change::Set;
      case Limits: return dice_.among({Change::AtLeast, Change::AtMost});
      default: return change_for(dice_.among({Flat, Flat, Flat, Percent, Percent, Factor, Factor, Override, Limits}));
    }
  }

  void add_modifier(Effect& to, int lowest) {
    Modifier made;
    made.member = dice_.between(lowest, static_cast<int>(pack_.members.size()) - 1);
    if (made.member == pack_.pool) ++made.member;
    made.layer = dice_.among({Flat, Flat, Percent, Percent, Factor, Factor, Override, Limits});
    for (const Step& step : pack_.members[made.member].steps) {
      if (step.layer && !dice_.one_in(3)) made.layer = *step.layer;
    }
    // The language does not order two modifiers of one instance in one layer.
    for (const Modifier& other : to.modifiers) {
      if (other.member == made.member && other.layer == made.layer) return;
    }
    const Base base = pack_.layers[made.layer].base;
    const Scope scope{made.member, made.member > pack_.pool, base != Sequence, true, true, to.has_source};
    made.change = change_for(base);
    made.amount = amount(made.change, scope);
    if (dice_.one_in(3)) made.when = condition(scope, 1);
    if (base == Override || base == Sequence) made.priority = dice_.between(0, 2);
    if (!to.phases.empty() && !dice_.one_in(3)) made.phase = dice_.below(to.phases.size());
    to.modifiers.push_back(made);
  }

  Effect effect(int lowest) {
    const Scope safe{.members = pack_.pool + 1};
    Effect made;
    made.again = dice_.among({Effect::Refresh, Effect::Restart, Effect::Extend, Effect::Ignore, Effect::Separate,
                              Effect::Separate, Effect::Separate});
    made.has_source = dice_.one_in(3);
    made.uses_slot = made.again == Effect::Separate && dice_.one_in(3);
    made.only_strongest = made.again == Effect::Separate && dice_.one_in(3);
    made.lasts_while_alert = dice_.one_in(10);
    made.lasts_while_source = made.has_source && dice_.one_in(2);
    if (made.again <= Effect::Restart && dice_.one_in(2)) made.most_stacks = dice_.between(2, 4);
    if (made.again == Effect::Extend || dice_.one_in(2)) made.lasts = dice_.between(1, 24);
    if (made.again != Effect::Extend && dice_.one_in(4)) made.phases = {dice_.between(1, 8), dice_.between(1, 8)};
    if (dice_.one_in(3)) made.period = dice_.between(1, 6);
    made.drain = number({.members = safe.members, .in_effect = true}, 1);
    made.marks_expiry = (made.lasts || !made.phases.empty()) && dice_.one_in(3);
    if (made.again == Effect::Separate && dice_.one_in(5)) made.requirement = condition({.members = lowest}, 1);
    if (!made.only_strongest && dice_.one_in(3))
      made.active_when = condition({.members = lowest, .in_effect = true}, 1);
    for (int n = dice_.between(1, 5); n > 0; --n) add_modifier(made, lowest);
    return made;
  }

  Dice dice_;
  Pack pack_;
  std::vector<int> lowest_targets_;  // For each effect.
};

}  // namespace

int Dice::figure() {
  if (one_in(2)) return 100 * between(-2, 12);
  return one_in(4) ? between(-500, 2000) : among({10, 20, 30, 70, 50, 25, 110, 115, 150, 35, 250, -50});
}

Pack generate_pack(uint64_t seed) { return PackMaker(seed).make(); }

}  // namespace oracle
