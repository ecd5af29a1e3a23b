#include <cstdio>
#include <statwright/statwright.hpp>

int main() {
  const auto rules = statwright::Rules::parse(R"(
    input strength = 12
    stat max_hp = 20 + 5 * strength
    effect rage { strength += 4 }
  )");
  statwright::World world(rules);
  const auto orc = *world.create(rules.kind("entity"));
  const double calm = *world.get(orc, rules.member("max_hp"));
  world.apply(orc, rules.effect("rage"));
  std::printf("%g %g\n", calm, *world.get(orc, rules.member("max_hp")));
}
