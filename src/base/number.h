// The number rule: rounding and comparing forgive float noise.
#pragma once

#include <cmath>

#include "base/exact.h"

namespace sw::number {

// These two are written out so that every platform, and vector code, agrees on which of two zeros wins.
inline double min(double a, double b) { return b < a ? b : a; }
inline double max(double a, double b) { return a < b ? b : a; }

inline bool finite(double x) { return std::fabs(x) <= 0x1.fffffffffffffp1023; }

inline double tolerance(double magnitude) { return min(max(magnitude * 0x1p-46, 0x1p-27), 0x1p-10); }
inline double tolerance(double a, double b) { return tolerance(max(std::fabs(a), std::fabs(b))); }

inline bool equal(double a, double b) { return std::fabs(a - b) <= tolerance(a, b); }
inline bool less(double a, double b) { return a - b < -tolerance(a, b); }

inline double floor(double x) {
  const double above = std::ceil(x);
  return above - x <= tolerance(std::fabs(x)) ? above : std::floor(x);
}
inline double ceil(double x) { return -floor(-x); }
inline double trunc(double x) { return x < 0 ? ceil(x) : floor(x); }

inline double round(double x) {
  const double below = std::floor(x);
  return x - below >= 0.5 - tolerance(std::fabs(x)) ? below + 1 : below;
}

inline double round_even(double x) {
  const double below = std::floor(x);
  const bool half = std::fabs(x - below - 0.5) <= tolerance(std::fabs(x));
  return half && std::floor(below / 2) * 2 == below ? below : round(x);
}

inline double sign(double x) { return equal(x, 0) ? 0 : std::copysign(1.0, x); }
inline bool whole(double x) { return equal(x, round(x)); }

// fmod is exact, so it is the same in every C library.
inline double mod(double a, double b) {
  double rest = std::fmod(a, b);
  const double noise = tolerance(std::fabs(a));
  if (std::fabs(rest) <= noise || std::fabs(b) - std::fabs(rest) <= noise) return 0;
  if ((rest < 0) != (b < 0)) rest += b;
  return rest;
}

// C libraries disagree on the last bit of these. Outside their domain they give a NaN or an infinity.
double ln(double x);
double log10(double x);  // Exact for a power of ten.
double exp(double x);
double power(double base, double exponent);

}  // namespace sw::number
