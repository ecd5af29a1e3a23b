// Seeded rules with one small action, `play()`, that has few enough paths for each to be played.
#pragma once

#include <cstdint>
#include <string>

namespace actions {

// Locals that move in branches and loops, and handlers that go on after they remove their effect or destroy their
// entity. Branches often leave worlds that are nearly alike.
std::string small_action(uint64_t seed);

}  // namespace actions
