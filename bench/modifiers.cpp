// Two rows against the textbook: apply, read, remove, read; and a read of a value that is already known.
#include "engine.h"
#include "textbook.h"

namespace bench {
namespace {

using textbook::Character;
using textbook::Modifier;

constexpr size_t unit_count = 1'000;
constexpr size_t hot_count = 64;

constexpr const char* rules = R"(
input damage = 10
effect sword { damage += 7 }
effect training { damage += 2 }
effect amulet { damage increased by 25% }
effect blessing { damage *= 1.5 }
effect rage { damage increased by 50% }
)";

class DamageEffect : public textbook::Effect {
 public:
  DamageEffect(Modifier::Order order, double amount) : modifier_{order, amount, this} {}
  void start(Character& bearer) override { bearer.damage.add(modifier_); }
  void end(Character& bearer) override { bearer.damage.remove_from(this); }

 private:
  Modifier modifier_;
};

std::vector<sw_entity> equipped_entities(const Engine& engine, size_t count) {
  std::vector<sw_entity> entities(count);
  for (sw_entity& entity : entities) {
    entity = engine.create();
    for (const char* effect : {"sword", "training", "amulet", "blessing"}) engine.apply(entity, effect);
  }
  return entities;
}

std::shared_ptr<std::vector<Character>> equipped_characters(size_t count) {
  auto characters = std::make_shared<std::vector<Character>>(count);
  for (Character& character : *characters) {
    character.apply(std::make_unique<DamageEffect>(Modifier::Flat, 7));
    character.apply(std::make_unique<DamageEffect>(Modifier::Flat, 2));
    character.apply(std::make_unique<DamageEffect>(Modifier::Percent, 0.25));
    character.apply(std::make_unique<DamageEffect>(Modifier::Factor, 1.5));
  }
  return characters;
}

// A contestant whose step writes so many readings.
template <class Step>
Contestant reading(size_t count, const Step& step) {
  const auto readings = std::make_shared<std::vector<double>>(count);
  return {[readings, step] { step(readings->data()); }, [readings] { return *readings; }};
}

Contestant apply_with_engine(const Engine& engine) {
  const sw_id damage = engine.member("damage");
  const sw_id rage = engine.effect("rage");
  return reading(2 * unit_count, [=, entities = equipped_entities(engine, unit_count)](double* out) {
    for (const sw_entity entity : entities) {
      sw_instance instance;
      engine.check(sw_apply(engine.world(), entity, rage, nullptr, 0, 0, &instance));
      engine.check(sw_get(engine.world(), entity, damage, out++));
      engine.check(sw_remove(engine.world(), instance));
      engine.check(sw_get(engine.world(), entity, damage, out++));
    }
  });
}

Contestant apply_with_textbook() {
  return reading(2 * unit_count, [characters = equipped_characters(unit_count)](double* out) {
    for (Character& character : *characters) {
      textbook::Effect* rage = character.apply(std::make_unique<DamageEffect>(Modifier::Percent, 0.5));
      *out++ = character.damage.value();
      character.remove(rage);
      *out++ = character.damage.value();
    }
  });
}

Contestant read_with_engine(const Engine& engine) {
  const sw_id damage = engine.member("damage");
  return reading(hot_count, [=, entities = equipped_entities(engine, hot_count)](double* out) {
    for (const sw_entity entity : entities) engine.check(sw_get(engine.world(), entity, damage, out++));
  });
}

Contestant read_with_textbook() {
  return reading(hot_count, [characters = equipped_characters(hot_count)](double* out) {
    for (Character& character : *characters) *out++ = character.damage.value();
  });
}

// What any library's call costs: the textbook's read, where the compiler cannot inline it.
Contestant read_with_call() {
  static double (*volatile const read)(Character&) = [](Character& character) { return character.damage.value(); };
  return reading(hot_count, [characters = equipped_characters(hot_count)](double* out) {
    for (Character& character : *characters) *out++ = read(character);
  });
}

void declare() {
  const std::string unborne = unborne_effects("entity", {"damage"});
  add_engine_timings("apply", unit_count, rules, unborne, apply_with_engine);
  add_timing("apply/textbook", unit_count, apply_with_textbook);
  add_target({"apply: time over the textbook's", "apply/engine", "apply/textbook", Target::AtMost, 2.5, 1});

  add_engine_timings("read", hot_count, rules, unborne, read_with_engine);
  add_timing("read/textbook", hot_count, read_with_textbook);
  add_target({"read: time over the textbook's inlined read", "read/engine", "read/textbook", Target::AtMost, 4, 2});
  add_timing("read/textbook_called", hot_count, read_with_call);
  add_target({"read: time over the textbook's read through a call", "read/engine", "read/textbook_called"});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
