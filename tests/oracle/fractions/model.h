// A world as docs/language.md describes it, in the plainest way: nothing is cached, and every value is an exact
// fraction.
#pragma once

#include "exact.h"
#include "pack.h"

namespace oracle {

inline constexpr int nobody = -1;

struct Creature {
  bool exists = true;
  bool alert = false;
  int ally = nobody;
  std::vector<Exact> stored;  // For each member.
  Exact last_top;
  bool whenever_held = false;
};

struct Instance {
  int effect = 0;
  int bearer = 0;
  int source = nobody;
  int parameter = 1;
  int stacks = 1;
  int phase = 0;
  std::optional<int> ends;
  std::optional<int> phase_ends;
  std::optional<int> next_beat;
};

struct Model {
  // What the names in a formula mean.
  struct Place {
    int self = 0;
    const Instance* instance = nullptr;
    bool in_modifier = false;
    Exact incoming;
    Exact amount;
    int rank = 0;
  };

  // Reading. Each may throw Fault or Undecided.
  [[nodiscard]] Exact read(int who, int member, std::optional<int> before_step = {}) const;
  [[nodiscard]] Exact number(const Formula& formula, const Place& place) const;
  [[nodiscard]] bool holds(const Formula& condition, const Place& place) const;
  [[nodiscard]] bool is_active(const Instance& instance) const;
  [[nodiscard]] bool exists(int who) const { return who != nobody && creatures[who].exists; }
  [[nodiscard]] Exact top(int who) const { return number(pack->members[pack->pool].base, {who}); }

  // Changing. Only `advance` settles by itself.
  void create();
  void destroy(int who);
  void store(int who, int member, const Exact& value);
  bool apply(int effect, int bearer, int source, int parameter);  // False if it is refused.
  void remove(int effect, int bearer);
  void advance(int quarters);
  void settle();

  const Pack* pack;
  int now = 0;
  int depth = 1;
  std::vector<Creature> creatures;  // Oldest first, as are the instances.
  std::vector<Instance> instances;
};

}  // namespace oracle
