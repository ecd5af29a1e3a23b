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
  int points = 0;  // To spend on the `shares`, which start at 3 and stop at 6.
  size_t at_most = 0;
  size_t top = 1;
  bool ordered = true;  // False if the rules give order no part.
  std::vector<std::string> shares{"a", "b"};
  std::string kind = "entity";
  std::vector<std::string> given;  // Its arguments.
  std::vector<std::string> steps;  // The set-up.
  std::string after;               // The time that passes before a build is scored.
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

// Enums' fields, keyed tables, cells, queries, dice, effects as values, and layers that group and round.
Puzzle tabled(uint64_t seed);

// Effects that replace others, are limited in number, scaled or paced.
Puzzle replacing(uint64_t seed);

// A ship among others: lists, modifiers through links, and auras.
Puzzle linked(uint64_t seed);

}  // namespace puzzles
