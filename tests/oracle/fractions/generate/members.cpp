// Layers, and members with their steps.
#include "generate/maker.h"

namespace oracle {

void Maker::add_layers() {
  for (const Base base : {Flat, Percent, Factor, Override, Limits}) pack_.layers.push_back({base_words[base], base});
  for (int n = dice_.between(1, 4); n > 0; --n) add_layer();
}

void Maker::add_layer() {
  Layer& made = pack_.layers.emplace_back(
      Layer{fresh("layer"), dice_.among({Flat, Flat, Percent, Factor, Factor, Override, Limits, Sequence, Sequence})});
  if (made.base > Factor) return;
  const Formula amount = variable("amount");
  const Formula total = variable("total");
  const Formula value = variable("value");
  const Formula shared{Op::Divide, {amount, {Op::Add, {variable("rank"), whole_number(1)}}}};
  const Formula capped{Op::If,
                       {{Op::Less, {variable("rank"), whole_number(dice_.between(1, 2))}}, amount, whole_number(1)}};
  const Formula is_favourite{Op::Equal, {variable("effect"), effect_constant(size_of(pack_.effects) - 1)}};
  made.order = dice_.among({Layer::Applied, Layer::Strongest, Layer::Priority});
  if (dice_.one_in(2)) {
    made.group_by = dice_.among({variable("effect"), variable("effect"), is_favourite, Formula{Op::Sign, {amount}},
                                 Formula{Op::AtLeast, {amount, dice_.one_in(2) ? value : whole_number(1)}}});
  }
  if (!dice_.one_in(4)) {
    made.each = dice_.among({shared, shared, Formula{Op::Floor, {shared}}, capped,
                             Formula{Op::If, {is_favourite, {Op::Min, {amount, value}}, shared}}});
  }
  if (dice_.one_in(3)) {
    made.fold = dice_.among({Layer::Sum, Layer::Product, Layer::Max, Layer::Min});
  } else if (dice_.one_in(2)) {
    const Formula sixteenths{Op::Round, {{Op::Multiply, {{Op::Multiply, {whole_number(16), total}}, amount}}}};
    made.fold_formula = dice_.among({made.base == Factor ? Formula{Op::Divide, {sixteenths, whole_number(16)}} : shared,
                                     Formula{Op::Add, {{Op::Divide, {total, whole_number(2)}}, shared}}});
  }
  if (dice_.one_in(3))
    made.result = {dice_.among({Op::Ceil, Op::Abs}), {{dice_.among({Op::Multiply, Op::Subtract}), {value, total}}}};
}

void Maker::add_links() {
  const auto add_list = [&](int kind, int of, std::optional<int> by) {
    pack_.members.push_back(
        {.name = fresh("list"), .form = Member::List, .kind = kind, .type = {Type::Entity, of}, .by = by});
  };
  add_member(Member::Link, root_kind, {Type::Entity});
  const int owner = dice_.one_in(3) ? world_kind : some_kind();
  const int linked = some_kind();
  add_member(Member::Link, owner, {Type::Entity, linked});
  add_list(root_kind, root_kind, 1);
  add_list(root_kind, some_kind(), std::nullopt);
  if (owner == world_kind || dice_.one_in(2)) return add_list(world_kind, some_kind(), std::nullopt);
  add_list(linked, sub_kind(owner), 2);
}

std::vector<Parameter> Maker::indices(bool has_defaults) {
  std::vector<Parameter> made;
  for (int n = dice_.one_in(4) ? 2 : 1; n > 0; --n) {
    Parameter& added = made.emplace_back(
        Parameter{fresh("at"), {dice_.among({Type::Element, Type::Element, Type::Bool, Type::Number})}});
    if (added.type.sort == Type::Number) added.range = dice_.among({Range{1, 3}, Range{-1, 0}});
    if (has_defaults) added.preset = constant(dice_, added.type, added.range);
  }
  return made;
}

// A constant, which may read the index.
Formula Maker::cell_default(const Member& input) {
  Formula usual = constant(dice_, input.type, input.range);
  if (input.context.empty() || dice_.one_in(2)) return usual;
  const Parameter& by = dice_.among(input.context);
  const Formula is_special{Op::Equal, {variable(by.name), constant(dice_, by.type, by.range)}};
  return {Op::If, {is_special, constant(dice_, input.type, input.range), usual}};
}

void Maker::add_members() {
  const auto add_stats = [&](int low, int high) {
    for (int n = dice_.between(low, high); n > 0; --n) {
      const Type type{dice_.one_in(5) ? dice_.among({Type::Bool, Type::Element, Type::Set}) : Type::Number};
      const bool is_indexed = dice_.one_in(6);
      add_member(Member::Stat, some_kind(), type, is_indexed);
    }
  };
  safe_members_ = std::numeric_limits<int>::max();
  pack_.members.push_back({"trace", Member::Input, world_kind, {}, whole_number(0)});
  add_links();
  add_member(Member::Input, world_kind);
  add_member(Member::Input, root_kind);
  add_member(Member::Input, root_kind, {Type::Bool});
  add_member(Member::Input, root_kind);
  add_member(Member::Input, root_kind, {dice_.one_in(6) ? Type::Bool : Type::Number}, true);
  const int tagged = some_kind();
  add_member(Member::Input, tagged, {dice_.among({Type::Element, Type::Set})});
  add_member(Member::Input, some_kind());
  add_member(Member::Input, root_kind, {Type::Effect, dice_.below(pack_.effects.size())});
  if (dice_.one_in(2)) add_member(Member::Stat, world_kind);
  add_function(false);
  add_stats(1, 3);
  before_pools_ = size_of(pack_.members);
  add_member(Member::Pool, root_kind);
  add_stats(0, 1);
  if (dice_.one_in(2)) add_member(Member::Pool, some_kind(), {}, true);
  safe_members_ = size_of(pack_.members);
  add_stats(2, 3);
  add_function(true);
  for (int n = dice_.between(1, 2); n > 0; --n) add_member(Member::Roll, some_kind());
}

void Maker::add_member(Member::Form form, int kind, Type type, bool is_indexed) {
  static const char* const stems[] = {"input", "stat", "roll", "pool", "link"};
  const int index = size_of(pack_.members);
  Member made{stems[form] + std::to_string(index), form, kind, type};
  Scope scope{.members = index, .kind = kind, .may_fault = index >= safe_members_, .draws = form == Member::Roll};
  if (is_indexed) {
    made.context = indices(dice_.one_in(3));
  } else if (form == Member::Stat || form == Member::Roll) {
    for (int n = dice_.one_in(3) ? dice_.between(1, 2) : 0; n > 0; --n) {
      const Type of{dice_.among({Type::Number, Type::Number, Type::Element, Type::Set})};
      made.context.push_back({fresh("at"), of, constant(dice_, of)});
    }
  }
  scope.add(made.context);
  if (form == Member::Pool) made.pool = pool(scope);
  if (form == Member::Input) {
    if (type.sort == Type::Number && dice_.one_in(4)) made.range = Range{0, 12};
    made.base = cell_default(made);
  }
  if (form == Member::Pool || form == Member::Link || type.sort == Type::Effect) {
    pack_.members.push_back(made);
    return;
  }
  if (form != Member::Input)
    made.base = form == Member::Roll ? Formula{Op::Add, {draw(scope), number(scope, 1)}} : formula(type, scope, 2);
  for (int n = dice_.between(0, type.sort == Type::Number ? 3 : 1); n > 0; --n) {
    const int listed =
        dice_.one_in(3) ? dice_.below(standard_layers) : dice_.between(standard_layers, size_of(pack_.layers) - 1);
    const bool may_list = type.sort == Type::Number && std::ranges::count(made.steps, listed, &Step::layer) == 0;
    made.steps.push_back(may_list && dice_.one_in(2) ? Step{pack_.layers[listed].name, listed} : step(type, scope));
  }
  made.in_pipeline = kind == root_kind && dice_.one_in(6);
  pack_.members.push_back(made);
  if (kind != world_kind) alter(index, scope);
}

// A top is never below its bottom, and is never 0, from which nothing can scale.
Pool Maker::pool(const Scope& scope) {
  Pool made{.low = whole_number(0), .whole = dice_.one_in(4)};
  if (dice_.one_in(8)) return made;
  const Formula room{Op::Abs, {member_read({}, scope)}};
  made.top = {Op::Add, {whole_number(10), made.whole ? Formula{Op::Floor, {room}} : room}};
  if (dice_.one_in(4)) made.starts = bounded(scope, 0, 15);
  made.on_raise = dice_.among({Refit::Keep, Refit::Shift, Refit::Scale});
  made.on_lower = dice_.among({Refit::Keep, Refit::Shift, Refit::Scale});
  if (made.on_raise != Refit::Scale && made.on_lower != Refit::Scale && dice_.one_in(3))
    made.low = bounded(scope, -5, 5);
  return made;
}

Step Maker::step(Type type, Scope scope) {
  scope.variables.push_back({"value", type});
  Step made{fresh("step"), std::nullopt, change_for(Sequence, type)};
  made.amount = amount(made.change, type, scope);
  if (dice_.one_in(2)) made.when = condition(scope, 1);
  return made;
}

void Maker::alter(int member, Scope scope) {
  Member& of = pack_.members[member];
  for (int kind = of.kind + 1; kind < size_of(pack_.kinds); ++kind) {
    if (!pack_.is_a(kind, of.kind) || !dice_.one_in(5)) continue;
    scope.kind = kind;
    Alteration made{kind, dice_.among({Alteration::NewDefault, Alteration::NewDefault, Alteration::Replacement,
                                       Alteration::StepBefore, Alteration::StepAfter})};
    if (made.how == Alteration::NewDefault && !pack_.is_assignable(member)) made.how = Alteration::Replacement;
    if (made.how == Alteration::Replacement && (of.form == Member::Roll || of.range)) continue;
    if (made.how == Alteration::NewDefault) {
      made.base = cell_default(of);
    } else if (made.how == Alteration::Replacement) {
      made.base = formula(of.type, scope, 2);
    } else {
      made.step = step(of.type, scope);
      made.beside = dice_.among(pack_.steps_with_standard_layers(member)).name;
    }
    of.alterations.push_back(made);
  }
}

Change Maker::change_for(Base base, Type type) {
  if (type.sort == Type::Bool || type.sort == Type::Element) return Change::Set;
  switch (base) {
    case Flat: return dice_.among({Change::Add, Change::Subtract});
    case Percent: return dice_.among({Change::Increase, Change::Reduce});
    case Factor: return dice_.among({Change::Multiply, Change::Divide});
    case Override: return Change::Set;
    case Limits: return dice_.among({Change::AtLeast, Change::AtMost});
    case Sequence: break;
  }
  if (type.sort == Type::Set) return change_for(dice_.among({Flat, Flat, Override}));
  return change_for(dice_.among({Flat, Flat, Flat, Percent, Percent, Factor, Factor, Override, Limits}));
}

Formula Maker::amount(Change change, Type type, const Scope& scope) {
  if (change == Change::Divide) return divisor(scope);
  const bool scales = change == Change::Increase || change == Change::Reduce || change == Change::Multiply;
  if (!scales) return formula(type, scope, dice_.between(0, 2));
  Formula share = hundredths(dice_.among({5, 10, 15, 20, 25, 50, 110, 115, 150}));
  return dice_.one_in(2) ? share : Formula{Op::Multiply, {share, leaf({}, scope)}};
}

}  // namespace oracle
