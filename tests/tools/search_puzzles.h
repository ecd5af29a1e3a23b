// Seeded packs with a question about each, small enough to be answered by trying everything.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace puzzles {

struct Puzzle {
  std::string rules;
  std::vector<std::string> worn;     // What the entity starts with.
  std::vector<std::string> choices;  // Written as the search prints them.
  std::string objective;
  bool minimize = false;
  std::vector<std::string> requirements;
  int points = 0;  // To spend on `a` and `b`, which start at 3 and stop at 6.
  size_t at_most = 0;
  size_t top = 1;
  bool ordered = true;  // False if the rules give order no part.
};

// Negative amounts, caps, conditions, overrides, set bonuses, layers that rank, slots and clauses. With `handlers`,
// also pools, snapshots, effects that meet themselves, and handlers.
Puzzle tangled(uint64_t seed, bool handlers);

// Functions, contexts, enums, sets, opponents and the world, with effects that end or react while a scenario plays.
Puzzle worldly(uint64_t seed);

// Effects and phases that may last no time, by their own clauses, a draw or a handler, and handlers that see them end.
Puzzle fleeting(uint64_t seed);

// More choices, in slots, under formulas that multiply: where planes do the pruning.
Puzzle smooth(uint64_t seed);

}  // namespace puzzles
