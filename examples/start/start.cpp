#include <cstdio>
#include <statwright/statwright.hpp>

int main() {
  const auto rules = statwright::Rules::load("examples/start/orc.stat");
  statwright::World world(rules);
  const auto orc = *world.create(rules.kind("entity"));
  world.apply(orc, rules.effect("rage"));
  std::printf("max_hp: %g\n", *world.get(orc, rules.member("max_hp")));
  if (world.error()) std::puts(world.error()->text.data);
}
