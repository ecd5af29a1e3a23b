// A generated pack, in the oracle's own terms. It shares nothing with the engine but the text that `print` writes.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace oracle {

enum class Op : uint8_t {
  // Leaves. `number` is hundredths for a Constant, or else a member or an effect.
  Constant,
  Own,
  Stored,
  Before,
  Ally,
  Source,
  Depth,
  Incoming,
  Amount,
  Rank,
  Parameter,
  Stacks,
  Count,
  SumOfParameters,
  // Numbers.
  Add,
  Subtract,
  Multiply,
  Divide,
  Square,
  Min,
  Max,
  Mod,
  Abs,
  Floor,
  Ceil,
  Round,
  Trunc,
  If,
  // Conditions.
  Alert,
  HasAlly,
  InForce,
  Less,
  AtMost,
  Equal,
  And,
  Or,
  Not,
};

struct Formula {
  Op op = Op::Constant;
  int number = 0;
  std::vector<Formula> operands;
  int step = 0;  // For Before.
};

enum class Change : uint8_t { Add, Subtract, Increase, Reduce, Multiply, Divide, Set, AtLeast, AtMost };

// The first five are also the standard layers' numbers.
enum Base : uint8_t { Flat, Percent, Factor, Override, Limits, Sequence };
inline constexpr int standard_layers = 5;

struct Layer {
  enum Fold : uint8_t { Sum, Product, Max, Min };

  Base base = Flat;
  bool strongest_first = false;
  std::optional<Formula> each;
  std::optional<Fold> fold;
};

struct Step {
  std::optional<int> layer;
  Change change = Change::Set;
  Formula amount;
  std::optional<Formula> when;
};

// A member reads only those before it, on any entity, so there are no loops. Only those after the pool can fault.
struct Member {
  enum Form : uint8_t { Input, Stat, Pool };

  Form form = Stat;
  Formula base;  // An input's default, or the pool's top.
  std::vector<Step> steps;
};

struct Modifier {
  int member = 0;
  int layer = 0;
  Change change = Change::Add;
  Formula amount;
  std::optional<Formula> when;
  int priority = 0;
  std::optional<int> phase;
};

// Times are in quarters of a second. Every effect has one whole parameter, `p`.
struct Effect {
  enum Again : uint8_t { Refresh, Restart, Extend, Ignore, Separate };

  std::vector<Modifier> modifiers;
  Again again = Refresh;
  bool has_source = false;
  bool uses_slot = false;
  bool only_strongest = false;
  bool lasts_while_alert = false;
  bool lasts_while_source = false;
  int most_stacks = 1;
  std::optional<int> lasts;
  std::vector<int> phases;
  std::optional<int> period;
  Formula drain;  // What each period takes from the pool.
  bool marks_expiry = false;
  std::optional<Formula> requirement;
  std::optional<Formula> active_when;
};

enum class Refit : uint8_t { Keep, Shift, Scale };

// Besides its members `m0`, `m1`..., every pack has `alert`, the link `ally`, a slot, and the world's `depth`.
struct Pack {
  static constexpr int slot_room = 2;
  static constexpr int marks = 0;  // The member that handlers count in. Only those after the pool read it.
  static constexpr int inputs = 4;

  std::vector<Layer> layers;
  std::vector<Member> members;
  std::vector<Effect> effects;
  int pool = 0;
  Refit on_raise = Refit::Keep;
  Refit on_lower = Refit::Keep;
  std::optional<Formula> whenever;
};

class Dice {
 public:
  explicit Dice(uint64_t seed) : bits_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(bits_() % static_cast<uint64_t>(high - low + 1)); }
  int below(size_t count) { return between(0, static_cast<int>(count) - 1); }
  bool one_in(int count) { return between(1, count) == 1; }

  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  // In hundredths. It favours the figures that games use, which are also those that land on boundaries.
  int figure();

 private:
  std::mt19937_64 bits_;
};

Pack generate_pack(uint64_t seed);
std::string print(const Pack& pack);

}  // namespace oracle
