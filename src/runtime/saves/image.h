// A world's true state by name, owing nothing to one pack's ids or layout. A save is an image written out, and hot
// reload is an image taken under the old rules and restored under the new. docs/saves.md describes the format.
#pragma once

#include <string>
#include <vector>

#include "runtime/machine/machine.h"
#include "runtime/state/census.h"

namespace sw {

inline constexpr uint32_t save_format_version = 2;
inline constexpr uint32_t numerics_version = 1;

// Its names point into the rules, the world or the save that it was made from.
struct Image {
  struct Datum {
    enum Tag : uint8_t { Number, Bool, Enum, Set, Reference, Unseen, Dice, Text, Effect };

    Tag tag = Number;
    double number = 0;
    uint64_t whole = 0;                   // A bool, a dice, or a thing's position counted from 1, with 0 for none.
    std::vector<std::string_view> names;  // An Enum or an Effect that is none has none.
  };

  struct Slot {
    std::string_view name;
    Datum datum;
  };

  // What a handler keeps: a timer, or what it last saw. Handlers have no names, so their headings stand in.
  struct Memory {
    enum Word : uint8_t { Every, Whenever, OnChange };

    std::string_view owner;
    Word word = Every;
    std::string heading;
    Ticks left = never;
    Datum seen;
  };

  struct Count {
    std::string_view event;
    uint64_t left = 0;
  };

  struct Modifier {
    std::string_view member;
    std::string_view layer;
    Change change = Change::Add;
    int64_t priority = 0;
    Datum amount;
    std::string_view label;
    std::vector<Slot> context;
  };

  struct Thing {
    enum Sort : uint8_t { Entity, Instance, Modifiers };

    Sort sort = Entity;
    std::string_view name;  // Of its kind or effect.
    std::vector<Slot> values;
    std::vector<Memory> memories;
    uint64_t user_data = 0;

    std::vector<Slot> tops;  // Of pools that shift or scale.

    uint64_t bearer = 0;
    uint64_t source = 0;
    uint64_t stacks = 1;
    Ticks elapsed = 0;
    Ticks left = never;
    uint64_t phase = 0;
    std::vector<Ticks> phase_ends;  // For each phase but the last: the time left until it ends, or 0 if it has.
    std::vector<Count> counts;
    bool given = false;
    uint64_t tether = 0;  // That holds it, if an aura gave it.
    bool paced = false;
    double pace = 1;
    Ticks paced_for = 0;  // Since that last changed.
    std::vector<Modifier> modifiers;

    Value reference = none;  // What it was when the image was taken. Never written out.
  };

  bool whole_world = true;
  bool counts_turns = false;
  Ticks now = 0;
  uint64_t generator = 0;
  uint64_t fingerprint = 0;   // Of its rules; 0 in format 1.
  std::vector<Thing> things;  // Oldest first.
};

// Of what the census lists: the whole world, or one entity and what it bears.
Image take_image(const State& state, const Census& census);

std::string write_image(const Image& image);

// Gives what is wrong with the bytes, or an empty string.
std::string read_image(std::string_view bytes, Image& image);

// What to do with a save that no longer fits the rules, instead of failing.
struct LoadOptions {
  bool drop_misfits = false;
  bool clamp_misfits = false;
  bool same_rules = false;  // Fail unless the fingerprints are equal.
};

struct Restoring {
  LoadOptions options;
  bool keep_handles = false;  // The state's free lists must already be in the order that gives them.
  std::vector<std::string> misfits;
  bool has_lost = false;  // Some misfit could not be kept.
  Value first = none;     // The first thing that was restored.
};

// Adds the image's things to the machine's state, without running a handler and without settling.
Status restore_image(const Image& image, Machine& machine, Restoring& restoring);

// Whether restore_image would make this thing. Gives its kind or effect, or no_id.
Id restored_as(const Rules& rules, const Image& image, const Image::Thing& thing);

// What a member, or an interest, has become under other rules. A member may have moved down into several kinds.
std::vector<Id> carry_over_member(Id member, const Rules& from, const Rules& to);
Interest carry_over(const Interest& interest, const Rules& from, const Rules& to);

Image::Memory::Word word_of(Trigger trigger);

}  // namespace sw
