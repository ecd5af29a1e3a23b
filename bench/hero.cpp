// Change the strength of 100,000 heroes of the shattered pack, each with random gear and buffs, and read back their
// evasion, speed and accuracy. All three depend on strength, so nothing can be answered from a cache.
#include <algorithm>
#include <cmath>

#include "engine.h"

namespace bench {
namespace {

constexpr size_t hero_count = 100'000;

struct GearType {
  const char* name;
  int tier;
  double accuracy = 1;
  bool thrown = false;
};

constexpr GearType weapons[] = {{"dagger", 1},     {"hand_axe", 2, 1.32}, {"mace", 3, 1.28},
                                {"flail", 4, 0.8}, {"greatsword", 5},     {"javelin", 4, 1, true}};
constexpr GearType armors[] = {
    {"cloth_armor", 1}, {"leather_armor", 2}, {"mail_armor", 3}, {"scale_armor", 4}, {"plate_armor", 5}};

enum Glyph { NoGlyph, Stone, Swiftness, Flow, Bulk, Obfuscation, GlyphCount };
enum Ring { OfAccuracy, OfEvasion, OfHaste, OfMight, RingCount };
enum Buff { Blessed, Hexed, Dazed, Paralysed, Stance, Crippled, Stamina, Haste, Freerunning, Slowed, BuffCount };
enum Place { InWater, InDoorway, EnemyNear, PlaceCount };

constexpr const char* ring_names[] = {"ring_of_accuracy", "ring_of_evasion", "ring_of_haste", "ring_of_might"};
constexpr const char* buff_names[] = {"blessed",  "hexed",   "dazed", "paralysed",   "defensive_stance",
                                      "crippled", "stamina", "haste", "freerunning", "slowed"};
constexpr const char* place_names[] = {"in_water", "in_doorway", "enemy_near"};

struct Gear {
  const GearType* type;
  int level;
};

// The hand-written side has only the steps that this gear and these buffs can reach. The pack has more.
struct Hero {
  int level;
  double strength;
  Gear weapon;
  Gear armor;
  int augment;  // None, for evasion, for defense.
  int glyph;
  struct {
    int sort;
    int level;
  } rings[2];
  bool buffs[BuffCount];
  bool places[PlaceCount];
  int evasive_armor;

  int ring_bonus(Ring sort) const {
    int bonus = 0;
    for (const auto& ring : rings) {
      if (ring.sort == sort) bonus += ring.level + 1;
    }
    return bonus;
  }

  double spare_strength(const Gear& gear) const {
    const int relief = static_cast<int>((std::sqrt(8 * gear.level + 1) - 1) / 2);
    return strength + ring_bonus(OfMight) - ((gear.type->thrown ? 7 : 8) + 2 * gear.type->tier - relief);
  }

  double evasion() const {
    double value = 4 + level;
    const double spare = spare_strength(armor);
    if (const int bonus = ring_bonus(OfEvasion)) value *= std::pow(1.125, bonus);
    if (buffs[Stance]) value *= 3;
    if (buffs[Paralysed]) value *= 0.5;
    if (spare < 0) value *= std::pow(0.67, -spare);
    if (buffs[Freerunning] && spare > 0) value += evasive_armor * spare;
    if (augment) value += (augment == 1 ? 2 : -2) * (1 + armor.level);
    if (buffs[Blessed]) value *= 1.25;
    if (buffs[Hexed]) value *= 0.8;
    if (buffs[Dazed]) value *= 0.5;
    return glyph == Stone ? 0 : value;
  }

  double speed() const {
    double value = 1;
    if (buffs[Crippled]) value /= 2;
    if (buffs[Stamina]) value *= 1.5;
    if (buffs[Haste]) value *= 3;
    if (const int bonus = ring_bonus(OfHaste)) value *= std::pow(1.2, bonus);
    if (const double spare = spare_strength(armor); spare < 0) value /= std::pow(1.2, -spare);
    if (glyph == Swiftness && !places[EnemyNear]) value *= 1.2 + 0.04 * armor.level;
    if (glyph == Flow && places[InWater]) value *= 1.2 + 0.04 * armor.level;
    if (glyph == Bulk && places[InDoorway]) value /= 3;
    if (buffs[Freerunning]) value *= 2;
    if (buffs[Slowed]) value *= 0.5;
    return value;
  }

  double accuracy() const {
    double value = 9 + level;
    if (const int bonus = ring_bonus(OfAccuracy)) value *= std::pow(1.3, bonus);
    if (buffs[Blessed]) value *= 1.25;
    if (buffs[Hexed]) value *= 0.8;
    value *= weapon.type->accuracy;
    if (weapon.type->thrown) value *= 0.5;
    if (const double spare = spare_strength(weapon); spare < 0) value /= std::pow(1.5, -spare);
    return value;
  }
};

// Each step stores the other column of strengths, so that every one changes.
struct Army {
  Army() {
    Dice dice;
    for (Hero& hero : heroes) {
      strengths[0].push_back(10 + dice.below(10));
      strengths[1].push_back(strengths[0].back() + 1);
      hero.level = 1 + dice.below(30);
      hero.weapon = {&weapons[dice.below(std::size(weapons))], dice.below(7)};
      hero.armor = {&armors[dice.below(std::size(armors))], dice.below(7)};
      hero.augment = dice.below(3);
      hero.glyph = dice.below(GlyphCount);
      for (auto& ring : hero.rings) ring = {dice.below(RingCount), dice.below(5)};
      for (bool& buff : hero.buffs) buff = dice.one_in(4);
      for (bool& place : hero.places) place = dice.one_in(2);
      hero.evasive_armor = dice.below(4);
    }
  }

  const double* next_strengths() { return strengths[steps++ % 2].data(); }

  std::vector<Hero> heroes = std::vector<Hero>(hero_count);
  std::vector<double> strengths[2];
  std::vector<double> results = std::vector<double>(3 * hero_count);  // Evasions, then speeds, then accuracies.
  size_t steps = 0;
};

sw_entity enlist(const Engine& engine, const Hero& hero) {
  const sw_entity entity = engine.create("hero");
  engine.check(sw_set(engine.world(), entity, engine.member("level"), hero.level));
  for (int i = 0; i < PlaceCount; ++i) {
    engine.check(sw_set(engine.world(), entity, engine.member(place_names[i]), hero.places[i]));
  }
  engine.apply(entity, hero.weapon.type->name, {{"level", 1.0 * hero.weapon.level}});
  engine.apply(entity, hero.armor.type->name,
               {{"level", 1.0 * hero.armor.level}, {"augment", 1.0 * hero.augment}, {"glyph", 1.0 * hero.glyph}});
  for (const auto& ring : hero.rings) engine.apply(entity, ring_names[ring.sort], {{"level", 1.0 * ring.level}});
  for (int i = 0; i < BuffCount; ++i) {
    if (hero.buffs[i]) engine.apply(entity, buff_names[i]);
  }
  if (hero.evasive_armor) engine.apply(entity, "evasive_armor", {{"rank", 1.0 * hero.evasive_armor}});
  return entity;
}

Contestant with_engine(const Engine& engine) {
  const auto army = std::make_shared<Army>();
  std::vector<sw_entity> entities;
  for (const Hero& hero : army->heroes) entities.push_back(enlist(engine, hero));
  const auto member = [&](const char* name) { return engine.id(SW_MEMBER, name, engine.id(SW_KIND, "hero")); };
  const sw_id strength = member("strength");
  const std::vector<sw_id> stats = {member("evasion"), member("speed"), member("accuracy")};
  const auto step = [=] {
    engine.check(sw_set_many(engine.world(), entities.data(), hero_count, strength, army->next_strengths()));
    for (size_t i = 0; i < stats.size(); ++i) {
      engine.check(sw_get_many(engine.world(), entities.data(), hero_count, stats[i], &army->results[i * hero_count]));
    }
  };
  return {step, [army] { return army->results; }};
}

Contestant with_ordinary_code() {
  const auto army = std::make_shared<Army>();
  const auto step = [army] {
    const double* strengths = army->next_strengths();
    for (size_t i = 0; i < hero_count; ++i) {
      Hero& hero = army->heroes[i];
      hero.strength = strengths[i];
      army->results[i] = hero.evasion();
      army->results[hero_count + i] = hero.speed();
      army->results[2 * hero_count + i] = hero.accuracy();
    }
  };
  return {step, [army] { return army->results; }};
}

void declare() {
  add_engine_timings("hero", hero_count, "use shattered\n", unborne_effects("hero", {"evasion", "speed", "accuracy"}),
                     with_engine);
  add_timing("hero/ordinary", hero_count, with_ordinary_code);
  add_script("hero/lua", hero_count, "lua5.4 bench/lua/hero.lua");
  add_script("hero/luajit", hero_count, "luajit bench/lua/hero.lua");
  add_target({"hero: times as fast as ordinary C++", "hero/ordinary", "hero/engine", Target::AtLeast, {}, 1});
  add_target({"hero: times as fast as Lua 5.4", "hero/lua", "hero/engine", Target::AtLeast, 3});
  add_target({"hero: times as fast as LuaJIT", "hero/luajit", "hero/engine"});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
