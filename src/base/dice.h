// A `dice` value: two terms and a bonus, packed into a whole number. The term with more sides comes first, so that
// equal dice have equal bits.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace sw {

struct Dice {
  struct Term {
    int count = 0;
    int sides = 1;
  };
  enum Part : uint8_t { Low, High, Mean, Bonus, FirstCount, FirstSides, SecondCount, SecondSides };

  static Dice unpack(double value);
  // Each gives a NaN for what a `dice` cannot hold.
  static double of(double count, double sides);
  static double of(double bonus);
  static double sum(double a, double b);
  static bool is_packed(double value);

  [[nodiscard]] double pack() const;
  [[nodiscard]] double part(Part which) const;
  [[nodiscard]] std::string text() const;  // "2d6 + 1d4 - 1"

  std::array<Term, 2> terms;
  int bonus = 0;
};

}  // namespace sw
