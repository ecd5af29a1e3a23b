#include <statwright/statwright.h>
#include <stdio.h>

int main(void) {
  sw_rules* rules = sw_rules_load(sw_str("examples/start/orc.stat"), NULL);
  sw_world* world = sw_world_new(rules, NULL);
  sw_entity orc;
  double max_hp;
  sw_create(world, sw_find(rules, SW_KIND, 0, sw_str("entity")), NULL, 0, &orc);
  sw_apply(world, orc, sw_find(rules, SW_EFFECT, 0, sw_str("rage")), NULL, 0, 0, NULL);
  sw_get(world, orc, sw_find(rules, SW_MEMBER, 0, sw_str("max_hp")), &max_hp);
  sw_error(world) ? puts(sw_error(world)->text.data) : printf("max_hp: %g\n", max_hp);
  sw_world_free(world);
  sw_rules_release(rules);
}
