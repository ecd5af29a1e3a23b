// What a client may know of an entity, and what it must be sent in order to work that out.
#pragma once

#include <vector>

#include "compile/program.h"
#include "rules/access/summary.h"

namespace sw {

// How well a client knows an entity, or the least that it must in order to be sent something. An entity is Implied if
// it is not shown, but a number that is shown rests on it. The client then gets only what such numbers can read.
enum class Sight : uint8_t { Unseen, Implied, Seen, Owned, Never };

// The host's word on one member.
struct Audience {
  Id member = no_id;
  Sight needs = Sight::Seen;

  friend bool operator==(const Audience&, const Audience&) = default;
};

// The server and its clients each work this out from the same rules and audiences.
struct Sharing {
  struct Row {
    Sight sent = Sight::Never;  // If it is true state.
    Id owner = no_id;           // Then the row of the member that stores it, or no_id for a pool's last top.
    bool followed = false;      // It leads to an entity that a number may rest on.
    Sight readable = Sight::Seen;
    Sight computable = Sight::Seen;  // Below this a client lacks something that it rests on.
  };

  struct Kind {
    std::vector<Row> rows;
    std::vector<Id> told;  // The rows that may be read but cannot be worked out, so that the server sends their values.
    bool told_reach_far = false;  // One of them can change while its entity does not.
    std::vector<Id> followed_links;
    std::vector<Id> followed_lists;
  };

  struct Effect {
    Sight sent = Sight::Seen;
    bool follows_source = false;
    std::vector<Id> followed_cells;
    Sight computable = Sight::Seen;  // Whether it is in force. For a family, whether any of it is.
  };

  Sharing(const Rules& rules, const Program& program, std::vector<Audience> audiences_in = {});

  // The sight of its own entity that a formula needs, in order to make this access and get the server's value.
  [[nodiscard]] Sight needs(const Access& access) const;

  std::vector<Audience> audiences;
  std::vector<Kind> kinds;
  std::vector<Effect> effects;
  std::vector<bool> implied_members;      // Those that something may read from outside.
  std::vector<Sight> computable_members;  // In any kind.
  std::vector<Sight> computable_fields;   // In any effect.
  bool follows_anything = false;
};

// Whether lists or paths go by this link or list. It cannot be hidden then, since the numbers at their ends would be
// wrong.
bool is_on_paths(const Rules& rules, const Program& program, Id member);

}  // namespace sw
