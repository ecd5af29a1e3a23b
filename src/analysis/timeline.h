// What happens while a scenario plays: when, to whom, and why.
#pragma once

#include <string>
#include <vector>

#include "analysis/character.h"
#include "analysis/session.h"

namespace sw {

struct Timeline {
  static constexpr size_t nobody = SIZE_MAX;
  static constexpr size_t most_entities = 100;
  static constexpr size_t most_happenings = 20'000;

  struct Actor {
    Value entity = none;
    std::string name;
    Character first_seen;
    bool was_there = false;  // Before the scenario began.
  };

  struct Sample {
    Ticks time = 0;
    Value value = 0;
  };

  // A list changes an entity at a time: one that comes is the notice's `after`, and one that goes its `before`.
  struct Happening {
    Notice notice;
    size_t actor = nobody;
    size_t instance = 0;  // Counted from 1; 0 if it is not about an effect.
    std::string cause;    // The statement or handler as written, the effects behind a change, or a fault's message.
    Location location;
    std::string context;           // Of a fault: what was running.
    std::vector<Value> arguments;  // Of an event.
    size_t cells = 1;              // That changed in this same way. The notice has the first.
    EffectReading effect;          // Once settled, if an effect that started or was renewed is still there.
    std::vector<Sample> course;    // Of a change that time alone makes: the way from `before` to `after`.
  };

  std::vector<Actor> actors;
  std::vector<Happening> happenings;
  std::vector<Value> instances;  // By their number, less one.
  bool finished = false;
  Value value = 0;
  Ticks end = 0;
};

// Whether its id is an effect.
bool is_about_effect(const Notice& notice);

// Faults go to `problems`; all that happened before a failure is kept.
Timeline play(Session& session, const Snippet& scenario, Problems& problems);

}  // namespace sw
