// host RULES save FILE     plays the whole game, and writes a save halfway
// host RULES resume FILE   plays the second half from such a save
// Both print the final hash.
#include <float.h>
#include <inttypes.h>

#include "game.h"

enum { rounds_a_half = 1000 };

static sw_world* play_and_save(const sw_rules* rules, const char* path) {
  sw_world* world = game_start(rules);
  game_play(world, rounds_a_half);
  sw_string save;
  game_check(world, sw_save(world, &save));
  FILE* file = fopen(path, "wb");
  if (!file || fwrite(save.data, 1, save.size, file) != save.size || fclose(file)) game_fail("cannot write the save");
  return world;
}

static sw_world* resume(const sw_rules* rules, const char* path) {
  static char bytes[1 << 20];
  FILE* file = fopen(path, "rb");
  if (!file) game_fail("cannot read the save");
  const sw_string save = {bytes, fread(bytes, 1, sizeof bytes, file)};
  fclose(file);
  sw_world* world = sw_world_new(rules, NULL);
  game_check(world, sw_load(world, save, 0));
  return world;
}

// Linking with -ffast-math sets this mode. The library must neither obey it nor lose it.
static void check_mode(void) {
#if defined(__FAST_MATH__) && FLT_EVAL_METHOD == 0  // The x87 has no such mode.
  volatile double least_normal = DBL_MIN;
  volatile double half = least_normal / 2;
  if (half * 0x1p100F > 0) game_fail("tiny numbers are not flushed to zero");
#endif
}

int main(int argc, char** argv) {
  if (argc != 4) game_fail("usage: host RULES save|resume FILE");
  sw_rules* rules = game_rules(argv[1]);
  sw_world* world = strcmp(argv[2], "save") == 0 ? play_and_save(rules, argv[3]) : resume(rules, argv[3]);
  game_play(world, rounds_a_half);
  check_mode();
  printf("%016" PRIx64 "\n", game_hash(world));
  sw_world_free(world);
  sw_rules_release(rules);
  return 0;
}
