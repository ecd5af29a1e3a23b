// The seeded game that every target plays. The rules decide what happens, in their actions `setup` and `play`.
#ifndef DETERMINISM_GAME_H
#define DETERMINISM_GAME_H

#include <statwright/statwright.h>
#include <stdio.h>
#include <stdlib.h>

static inline void game_fail(const char* why) {
  fprintf(stderr, "%s\n", why);
  exit(1);
}

static inline void game_check(sw_world* world, sw_status status) {
  if (status != SW_OK) game_fail(sw_error(world)->text.data);
}

// Paths start at the repository's root.
static inline sw_rules* game_rules(const char* path) {
  const sw_string folders[] = {sw_str("packs"), sw_str("tests/determinism")};
  sw_load_options options = {.size = sizeof options, .folders = folders, .folder_count = 2};
  sw_rules* rules = sw_rules_load(sw_str(path), &options);
  if (!sw_rules_about(rules)->ok) game_fail(sw_rules_about(rules)->report.data);
  return rules;
}

static inline void game_call(sw_world* world, const char* action) {
  game_check(world, sw_call(world, sw_find(sw_world_rules(world), SW_ACTION, 0, sw_str(action)), NULL, 0, NULL));
}

static inline sw_world* game_start(const sw_rules* rules) {
  sw_world_options options = {.size = sizeof options, .seed = 2024};
  sw_world* world = sw_world_new(rules, &options);
  game_call(world, "setup");
  return world;
}

static inline void game_play(sw_world* world, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    game_call(world, "play");
    game_check(world, sw_advance(world, SW_TICKS_PER_UNIT * 7 / 3));
    for (const sw_notice* notice; (notice = sw_poll(world));) {
      if (notice->kind == SW_NOTICE_FAULT) game_fail(notice->fault->text.data);
    }
  }
}

static inline uint64_t game_hash(sw_world* world) {
  uint64_t hash;
  game_check(world, sw_hash(world, &hash));
  return hash;
}

#endif
