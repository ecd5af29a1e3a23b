// Draws, and the generator that makes them in play.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace sw {

enum class DrawKind : uint8_t { Dice, KeepHighest, KeepLowest, Exploding, Uniform, Triangular, Chance, Pick };

// A distribution, checked and ready to draw from.
struct Draw {
  DrawKind kind = DrawKind::Chance;
  int64_t count = 0;  // Dice thrown,
  int64_t keep = 0;   // and how many of them count.
  int64_t low = 0;    // The ends of one die, or of the whole draw.
  int64_t high = 0;
  double probability = 0;           // For Chance, within 0..1.
  std::span<const double> weights;  // For Pick. The outcome is a position in this list.

  int64_t times = 0;  // How often a die may explode.

  [[nodiscard]] bool is_dice() const { return kind <= DrawKind::Exploding; }
  [[nodiscard]] int64_t lowest() const { return is_dice() ? keep * low : low; }
  [[nodiscard]] int64_t highest() const { return is_dice() ? keep * high * (1 + times) : high; }
};

// In steps of the budget.
inline int64_t work_of(const Draw& draw) { return draw.count * (draw.keep == draw.count ? 2 : 16); }

// Fills `draw` from the arguments as the rules wrote them. Gives what is wrong with them, or an empty string.
std::string make_draw(DrawKind kind, std::span<const double> arguments, Draw& draw);

// Stands in for the generator: odds enumerate outcomes through it, and explanations find a roll's range.
class Chooser {
 public:
  virtual ~Chooser() = default;

  // Returning false suspends the machine, which asks for the same draw again when it is resumed.
  virtual bool choose(const Draw& draw, double& outcome) = 0;
};

// A bijection on 64 bits in which every input bit reaches every output bit (the SplitMix64 finalizer).
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// SplitMix64. Its state is one word, which a bookmark holds.
class Generator {
 public:
  explicit Generator(uint64_t state) : state_(state) {}

  [[nodiscard]] uint64_t state() const { return state_; }
  double sample(const Draw& draw);
  bool chance(double probability) { return fraction() < probability; }

 private:
  uint64_t next() { return scramble(state_ += 0x9E3779B97F4A7C15); }
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  int64_t below(int64_t bound);
  int64_t dice(const Draw& draw);
  int64_t exploding(const Draw& draw);
  int64_t pick(std::span<const double> weights);

  uint64_t state_;
};

}  // namespace sw
