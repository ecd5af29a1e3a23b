// The order in which a pack is made, and its smaller declarations.
#include "generate/maker.h"

namespace oracle {

Pack generate_pack(uint64_t seed) { return Maker(seed).make(); }

Pack Maker::make() {
  add_kinds();
  add_layers();
  add_tables();
  add_events();
  for (int n = dice_.between(4, 8); n > 0; --n) plan_effect();
  add_members();
  add_presets();
  add_actions();
  for (int effect = 0; effect < size_of(pack_.effects); ++effect) fill_effect(effect);
  for (int n = dice_.between(0, 3); n > 0; --n) {
    const int kind = some_kind();
    const Trigger trigger = dice_.among(
        {Trigger::Event, Trigger::Event, Trigger::Every, Trigger::Applying, Trigger::Whenever, Trigger::Change});
    pack_.kinds[kind].handlers.push_back(handler(trigger, kind, std::nullopt));
  }
  return pack_;
}

void Maker::add_kinds() {
  pack_.kinds = {{"entity"}, {"world"}};
  for (int n = dice_.between(1, 3); n > 0; --n) {
    const int parent = sub_kind(root_kind);
    pack_.kinds.push_back({"k" + std::to_string(pack_.kinds.size()), parent});
  }
}

// The root is favoured, so that most rules meet most entities.
int Maker::some_kind() { return dice_.one_in(2) ? sub_kind(root_kind) : root_kind; }

int Maker::sub_kind(int ancestor) {
  return dice_.among(those(pack_.kinds.size(), [&](int kind) { return pack_.is_a(kind, ancestor); }));
}

void Maker::add_tables() {
  for (const bool linear : {false, true}) {
    Table made{linear};
    int key = 50 * dice_.between(0, 4);
    for (int n = dice_.between(2, 4); n > 0; --n, key += 50 * dice_.between(1, 8))
      made.rows.emplace_back(key, dice_.figure());
    pack_.tables.push_back(made);
  }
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
    Scope scope{.members = size_of(pack_.members),
                .draws = true,
                .in_statement = true,
                .effects = size_of(pack_.effects),
                .events = size_of(pack_.events),
                .actions = size_of(pack_.actions),
                .may_return = true};
    scope.add(made.parameters);
    for (int left = dice_.between(2, 5); left > 0; --left) add_statement(made.body, scope, 2);
    made.body.push_back({Act::Return, {number(scope, 1)}});
    pack_.actions.push_back(made);
  }
}

}  // namespace oracle
