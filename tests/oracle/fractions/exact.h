// Exact fractions that also know how far a float computed the same way could have strayed.
#pragma once

#include <gmpxx.h>

#include <cstdint>

namespace oracle {

// Thrown where the language promises no result: the answer hangs on float noise, or the reference does not say.
struct Undecided {
  const char* why = "float noise";
};

// Thrown where the language says that a read or an operation fails.
struct Fault {};

class Exact {
 public:
  Exact(int whole = 0) : value_(whole) {}
  static Exact ratio(int64_t numerator, int64_t denominator);
  static Exact hundredths(int count) { return ratio(count, 100); }

  [[nodiscard]] double approximate() const { return value_.get_d(); }
  [[nodiscard]] int whole() const { return static_cast<int>(approximate()); }  // Of what is known to be whole.
  [[nodiscard]] bool is_plain() const { return noise_ == 0; }                  // The engine has the very same number.
  [[nodiscard]] int64_t times(int64_t factor) const;                           // Undecided unless that is whole.

  // Whether the engine's number is within one part in 10^11, or that much of 1.
  [[nodiscard]] bool matches(double engine) const;

  friend Exact operator+(const Exact& a, const Exact& b);
  friend Exact operator-(const Exact& a);
  friend Exact operator-(const Exact& a, const Exact& b) { return a + -b; }
  friend Exact operator*(const Exact& a, const Exact& b);
  friend Exact operator/(const Exact& a, const Exact& b);
  friend Exact least(const Exact& a, const Exact& b);
  friend Exact greatest(const Exact& a, const Exact& b) { return -least(-a, -b); }
  friend Exact round_down(const Exact& a);

  // -1, 0 or 1. The first is the language's comparison, which forgives noise; the second is that of sorting, which
  // does not; the third is for choices that lead to the same number when it is close.
  friend int compare(const Exact& a, const Exact& b);
  friend int compare_raw(const Exact& a, const Exact& b);
  friend int compare_exactly(const Exact& a, const Exact& b) { return sgn(a.value_ - b.value_); }

 private:
  Exact(mpq_class value, double inherited_noise);

  mpq_class value_;
  double noise_ = 0;
};

}  // namespace oracle
