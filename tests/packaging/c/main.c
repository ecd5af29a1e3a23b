#include <statwright/statwright.h>
#include <stdio.h>

int main(void) {
  const char* text = "input strength = 12\nstat max_hp = 20 + 5 * strength\neffect rage { strength += 4 }";
  sw_rules* rules = sw_rules_parse(sw_str(text), NULL);
  sw_world* world = sw_world_new(rules, NULL);
  const sw_id max_hp = sw_find(rules, SW_MEMBER, 0, sw_str("max_hp"));
  sw_entity orc;
  double calm;
  double raging;
  sw_create(world, sw_find(rules, SW_KIND, 0, sw_str("entity")), NULL, 0, &orc);
  sw_get(world, orc, max_hp, &calm);
  sw_apply(world, orc, sw_find(rules, SW_EFFECT, 0, sw_str("rage")), NULL, 0, 0, NULL);
  sw_get(world, orc, max_hp, &raging);
  printf("%g %g\n", calm, raging);
  sw_world_free(world);
  sw_rules_release(rules);
  return 0;
}
