// Worlds on separate threads share one Rules, and each ends as it would have alone.
#include <pthread.h>

#include "../determinism/host/game.h"

enum { thread_count = 4 };

typedef struct player {
  sw_rules* rules;
  uint64_t hash;
} player;

// Besides playing, this uses the calls that might be tempted to cache something in the rules.
static void* play(void* argument) {
  player* self = argument;
  sw_world* world = game_start(self->rules);
  game_play(world, 100);

  const sw_id hero = sw_find(self->rules, SW_KIND, 0, sw_str("hero"));
  const sw_id evasion = sw_find(self->rules, SW_MEMBER, hero, sw_str("evasion"));
  if (!sw_describe(self->rules, evasion)) game_fail("evasion is not described");
  sw_entity entity;
  game_check(world, sw_create(world, hero, NULL, 0, &entity));
  game_check(world, sw_explain(world, entity, evasion, NULL, 0, 3, NULL));
  double value;
  game_check(world, sw_get_many(world, &entity, 1, evasion, &value));
  sw_string save;
  game_check(world, sw_save(world, &save));

  self->hash = game_hash(world);
  sw_world_free(world);
  sw_rules_release(self->rules);
  return NULL;
}

int main(void) {
  const char* path = "tests/determinism/shattered.stat";
  player alone = {game_rules(path), 0};
  play(&alone);

  sw_rules* shared = game_rules(path);
  pthread_t threads[thread_count];
  player players[thread_count];
  for (int i = 0; i < thread_count; ++i) {
    players[i].rules = sw_rules_retain(shared);
    if (pthread_create(&threads[i], NULL, play, &players[i])) game_fail("cannot start a thread");
  }
  sw_rules_release(shared);
  for (int i = 0; i < thread_count; ++i) {
    pthread_join(threads[i], NULL);
    if (players[i].hash != alone.hash) game_fail("a world on a thread ended otherwise than the one alone");
  }
  return 0;
}
