// All that a save holds, in words. It needs no rules, and nothing is loaded or settled that could hide a difference.
#pragma once

#include "runtime/saves/image.h"

namespace sw {

struct SaveFact {
  enum About : uint8_t { Fingerprint, Clock, Generator, Entity, Member, Instance, Timer, Order, Other };

  About about;
  std::string name;     // "hp", "time left". No two of a thing are alike.
  std::string value;    // Two values that differ in any bit have other words.
  uint64_t target = 0;  // If it is a reference: a position among the things, from 1.
};

struct SavedThing {
  std::string name;  // "goblin_2", "poison", "poison (2)", "place in pets".
  std::vector<SaveFact> facts;
};

// For each of the image's things.
std::vector<SavedThing> describe_things(const Image& image);

std::string exact_time(const Image& image, Ticks ticks);

}  // namespace sw
