// A game in C, built with Emscripten's defaults, loads the deepest formulas that the language allows.
#include <statwright/statwright.h>
#include <stdio.h>

static char text[8192];

static void add(const char* part, int times) {
  while (times-- > 0) strcat(text, part);
}

static bool gives(sw_world* world, sw_entity entity, const char* name, double expected) {
  double value = 0;
  sw_get(world, entity, sw_find(sw_world_rules(world), SW_MEMBER, 0, sw_str(name)), &value);
  if (value != expected) printf("%s is %g, not %g\n", name, value, expected);
  return value == expected;
}

int main(void) {
  add("input x = 1\nstat chain = x", 1);
  add(" + x", 398);
  add("\nstat nest = ", 1);
  add("abs(", 48);
  add("-x", 1);
  add(")", 48);

  sw_rules* rules = sw_rules_parse(sw_str(text), NULL);
  sw_world* world = sw_world_new(rules, NULL);
  sw_entity entity = 0;
  printf("%s", sw_rules_about(rules)->report.data);
  sw_create(world, sw_find(rules, SW_KIND, 0, sw_str("entity")), NULL, 0, &entity);
  return gives(world, entity, "chain", 399) && gives(world, entity, "nest", 1) ? 0 : 1;
}
