// The order in which a pack is made, and its smaller declarations.
#include "generate/maker.h"

namespace oracle {

Pack generate_pack(uint64_t seed) { return Maker(seed).make(); }

Pack Maker::make() {
  add_elements();
  add_kinds();
  add_tables();
  for (int n = dice_.between(4, 8); n > 0; --n) plan_effect();
  add_events();
  add_layers();
  add_members();
  add_presets();
  add_actions();
  for (int effect = 0; effect < size_of(pack_.effects); ++effect) fill_effect(effect);
  fill_kinds();
  return pack_;
}

void Maker::add_elements() {
  pack_.element_fields = {{"weight", {}, constant(dice_, {})},
                          {"foes", {Type::Set}, constant(dice_, {Type::Set})},
                          {"next", {Type::Element}, {Op::Literal, {}, no_member, "none"}}};
  for (int i = 0; i < element_count; ++i) {
    std::vector<Formula>& given = pack_.element_arguments.emplace_back();
    for (const Parameter& field : pack_.element_fields) {
      if (!dice_.one_in(3)) given.push_back({Op::Argument, {constant(dice_, field.type)}, 0, field.name});
    }
  }
  const Formula borrowed{Op::ElementField, {{Op::Literal, {}, 2, "element.acid"}}, 0, "weight"};
  if (dice_.one_in(3)) pack_.element_arguments[0] = {{Op::Positional, {{Op::Negate, {borrowed}}}, 0, "weight"}};
}

void Maker::fill_kinds() {
  for (int kind = world_kind + 1; kind < size_of(pack_.kinds); ++kind) {
    const Scope bearer{.members = first_modifiable, .kind = kind};
    for (int n = dice_.between(-1, 2); n > 0; --n) add_modifier(pack_.kinds[kind], bearer);
    if (dice_.one_in(2 * aura_odds_)) add_aura(pack_.kinds[kind], bearer);
  }
  for (int n = dice_.between(0, 3); n > 0; --n) {
    const int kind = some_kind();
    const Trigger trigger = dice_.among(
        {Trigger::Event, Trigger::Event, Trigger::Every, Trigger::Applying, Trigger::Whenever, Trigger::Change});
    pack_.kinds[kind].handlers.push_back(handler(trigger, kind, std::nullopt));
  }
}

void Maker::add_kinds() {
  pack_.kinds = {{{}, "entity"}, {{}, "world"}};
  for (int n = dice_.between(1, 3); n > 0; --n) {
    const int parent = sub_kind(root_kind);
    pack_.kinds.push_back({{}, "k" + std::to_string(pack_.kinds.size()), parent});
  }
}

// The root is favoured, so that most rules meet most entities.
int Maker::some_kind() { return dice_.one_in(2) ? sub_kind(root_kind) : root_kind; }

int Maker::sub_kind(int ancestor) {
  return dice_.among(those(pack_.kinds.size(), [&](int kind) { return pack_.is_a(kind, ancestor); }));
}

void Maker::add_tables() {
  const auto table = [&](bool linear) {
    Table made{linear};
    int key = 50 * dice_.between(0, 4);
    for (int n = dice_.between(2, 4); n > 0; --n, key += 50 * dice_.between(1, 8))
      made.rows.emplace_back(key, dice_.figure());
    return made;
  };
  pack_.tables = {table(false), table(true)};
  const bool linear = dice_.one_in(2);
  for (int i = 0; i < element_count; ++i)
    pack_.chart.by_element.push_back(i > 0 && dice_.one_in(4) ? Table{} : table(linear));
  pack_.chart.otherwise = dice_.figure();
}

// It reads the members that have been made so far.
void Maker::add_function(bool draws) {
  Function made;
  made.parameters = {{fresh("x")}, {fresh("who"), {Type::Entity}}, {fresh("y"), {}, constant(dice_, {})}};
  Scope scope{.members = size_of(pack_.members), .draws = draws};
  scope.add(made.parameters);
  made.formula = number(scope, 2);
  pack_.functions.push_back(made);
  needs_.push_back(scope);
}

void Maker::add_events() {
  for (int n = dice_.between(1, 2); n > 0; --n) {
    Event made;
    made.parameters.push_back({fresh("size"), {}, dice_.one_in(4) ? draw({}) : constant(dice_, {})});
    const Type other{dice_.among({Type::Entity, Type::Entity, Type::Set, Type::Element, Type::Bool})};
    made.parameters.push_back({fresh("about"), other, constant(dice_, other)});
    pack_.events.push_back(made);
  }
}

void Maker::add_presets() {
  const Scope scope{.members = size_of(pack_.members), .draws = true};
  for (int n = dice_.between(1, 3); n > 0; --n) pack_.presets.push_back(creation(scope, size_of(pack_.presets)));
}

void Maker::add_actions() {
  for (int n = dice_.between(2, 3); n > 0; --n) {
    Action made;
    made.parameters = {{fresh("who"), {Type::Entity, some_kind()}},
                       {fresh("who"), {Type::Entity}},
                       {fresh("x"), {}, dice_.one_in(4) ? draw({}) : constant(dice_, {})}};
    const Type value{Type::Effect, dice_.below(pack_.effects.size())};
    if (dice_.one_in(2)) made.parameters.push_back({fresh("which"), value, constant(dice_, value)});
    Scope scope{.members = size_of(pack_.members),
                .draws = true,
                .in_statement = true,
                .effects = size_of(pack_.effects),
                .events = size_of(pack_.events),
                .actions = size_of(pack_.actions),
                .may_return = true};
    scope.add(made.parameters);
    if (dice_.one_in(2)) add_list_change(made.body, scope);
    for (int left = dice_.between(2, 5); left > 0; --left) add_statement(made.body, scope, 2);
    made.body.push_back({Act::Return, {number(scope, 1)}});
    pack_.actions.push_back(made);
  }
}

}  // namespace oracle
