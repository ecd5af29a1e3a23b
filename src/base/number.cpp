// ln, exp and powers from the four basic operations, carried in pairs of doubles so that the one rounding at the
// end is almost always the correct one.
#include "base/number.h"

#include <cstdint>

#include "base/value.h"

namespace sw::number {
namespace {

// The unevaluated sum high + low: about 106 bits.
struct Wide {
  double high = 0;
  double low = 0;
};

constexpr Wide ln2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

constexpr Wide renormalize(double large, double small) {
  const double sum = large + small;
  return {sum, small - (sum - large)};
}

constexpr Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// Splits each factor into halves whose products are exact; a fused multiply-add is not on every processor.
constexpr Wide exact_product(double a, double b) {
  const auto upper_half = [](double x) {
    const double scaled = x * 0x1.0000002p27;
    return scaled - (scaled - x);
  };
  const double a1 = upper_half(a);
  const double b1 = upper_half(b);
  const double a2 = a - a1;
  const double b2 = b - b1;
  const double product = a * b;
  return {product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2};
}

constexpr Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return renormalize(sum.high, sum.low + (a.low + b.low));
}

constexpr Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return renormalize(product.high, product.low + (a.high * b.low + a.low * b.high));
}

constexpr Wide operator/(Wide a, Wide b) {
  const double first = a.high / b.high;
  const Wide rest = a + Wide{-first} * b;
  return renormalize(first, rest.high / b.high);
}

// ln x = e ln 2 + 2 atanh(s), with x = m 2^e and s = (m - 1) / (m + 1), so that |s| < 0.172.
Wide wide_ln(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < 0.70710678118654752) {
    mantissa *= 2;
    exponent -= 1;
  }
  const Wide s = Wide{mantissa - 1} / exact_sum(mantissa, 1);
  const Wide square = s * s;
  double tail = 0;
  for (int odd = 29; odd >= 9; odd -= 2) tail = tail * square.high + 1.0 / odd;
  constexpr Wide leading[] = {Wide{1} / Wide{7}, Wide{1} / Wide{5}, Wide{1} / Wide{3}, Wide{1}};
  Wide series{tail};
  for (const Wide coefficient : leading) series = series * square + coefficient;
  return Wide{static_cast<double>(exponent)} * ln2 + Wide{2 * s.high, 2 * s.low} * series;
}

// exp x = 2^k exp r, with |r| <= ln 2 / 2.
double wide_exp(Wide x) {
  if (x.high > 710) return infinity;
  if (x.high < -746) return 0;
  const double k = std::floor(x.high / ln2.high + 0.5);
  const Wide r = x + Wide{-k} * ln2;
  double tail = 1;
  for (int n = 18; n >= 6; --n) tail = 1 + tail * r.high / n;
  constexpr Wide leading[] = {Wide{1} / Wide{24}, Wide{1} / Wide{6}, Wide{0.5}, Wide{1}, Wide{1}};
  Wide series{tail / 120};
  for (const Wide coefficient : leading) series = series * r + coefficient;
  return std::ldexp(series.high, static_cast<int>(k));
}

Wide repeated_product(double base, uint32_t count) {
  Wide result{1};
  for (Wide square{base};; square = square * square) {
    if (count & 1) result = result * square;
    if ((count >>= 1) == 0) return result;
  }
}

// By repeated multiplication, which is exact whenever the result fits in a double.
double whole_power(double base, int count) {
  const auto times = static_cast<uint32_t>(count < 0 ? -count : count);
  const auto finish = [count](Wide product) { return count < 0 ? (Wide{1} / product).high : product.high; };
  if (times <= 16 && base > 0x1p-50 && base < 0x1p50) return finish(repeated_product(base, times));
  // The exponent is kept apart, so that no partial product overflows.
  int exponent = 0;
  double mantissa = std::frexp(base, &exponent);
  if (mantissa < 0.70710678118654752) {
    mantissa *= 2;
    exponent -= 1;
  }
  return std::ldexp(finish(repeated_product(mantissa, times)), exponent * count);
}

}  // namespace

double ln(double x) { return x > 0 ? wide_ln(x).high : nothing; }

double exp(double x) { return wide_exp({x}); }

double power(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (base == 0) return exponent > 0 ? 0 : infinity;
  if (base < 0) {
    if (!whole(exponent)) return nothing;
    const double count = round(exponent);
    const double magnitude = power(-base, count);
    return std::fmod(count, 2) == 0 ? magnitude : -magnitude;
  }
  if (std::fabs(exponent) <= 1100 && exponent == static_cast<int>(exponent)) {
    return whole_power(base, static_cast<int>(exponent));
  }
  const Wide logarithm = wide_ln(base);
  const double estimate = logarithm.high * exponent;
  return std::fabs(estimate) > 800 ? wide_exp({estimate}) : wide_exp(logarithm * Wide{exponent});
}

double log10(double x) {
  const double estimate = ln(x) / 2.302585092994046;
  return finite(estimate) && power(10, round(estimate)) == x ? round(estimate) : estimate;
}

}  // namespace sw::number
