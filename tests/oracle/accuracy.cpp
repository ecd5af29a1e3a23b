// The engine's own `^`, `ln` and `exp` against MPFR, and its reading of decimals against the C library.
// Usage: accuracy [CASES], for each row.
#include <mpfr.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <string>

#include "base/number.h"
#include "base/text.h"

namespace {

constexpr double allowed_ulps = 0.501;

class Precise {
 public:
  explicit Precise(double value = 0) {
    mpfr_init2(number_, 200);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  ~Precise() { mpfr_clear(number_); }
  Precise(const Precise&) = delete;
  Precise& operator=(const Precise&) = delete;

  mpfr_ptr get() { return number_; }

 private:
  mpfr_t number_;
};

class Inputs {
 public:
  double between(double low, double high) { return low + (high - low) * static_cast<double>(bits_() >> 11) * 0x1p-53; }
  int whole(int low, int high) { return low + static_cast<int>(bits_() % static_cast<uint64_t>(high - low + 1)); }
  double of_any_size(int most_exponent) {
    const double mantissa = between(1, 2);
    return std::ldexp(mantissa, whole(-most_exponent, most_exponent));
  }
  double near_one() {
    const double offset = between(-1, 1);
    return 1 + std::ldexp(offset, -whole(1, 50));
  }

 private:
  std::mt19937_64 bits_{1};
};

enum class Function { Ln, Exp, Power };

struct Arguments {
  double x;
  double y = 0;
};

// In units of the last place. A result that a double can hold must be exact, and one too large must be infinite.
double error_of(Function function, Arguments arguments) {
  const auto [x, y] = arguments;
  Precise truth(x);
  double got = 0;
  if (function == Function::Ln) {
    mpfr_log(truth.get(), truth.get(), MPFR_RNDN);
    got = sw::number::ln(x);
  } else if (function == Function::Exp) {
    mpfr_exp(truth.get(), truth.get(), MPFR_RNDN);
    got = sw::number::exp(x);
  } else {
    mpfr_pow(truth.get(), truth.get(), Precise(y).get(), MPFR_RNDN);
    got = sw::number::power(x, y);
  }
  const double nearest = mpfr_get_d(truth.get(), MPFR_RNDN);
  if (std::isinf(nearest) || !std::isfinite(got) || mpfr_cmp_d(truth.get(), nearest) == 0)
    return got == nearest ? 0 : HUGE_VAL;
  // Below the normal range a result is rounded twice, which may cost the one smallest step.
  if (std::fabs(nearest) < 0x1p-1022) return std::fabs(got - nearest) <= 0x1p-1074 ? 0 : HUGE_VAL;
  const mpfr_exp_t exponent = mpfr_get_exp(truth.get());
  mpfr_sub_d(truth.get(), truth.get(), got, MPFR_RNDN);
  mpfr_mul_2si(truth.get(), truth.get(), 53 - exponent, MPFR_RNDN);
  return std::fabs(mpfr_get_d(truth.get(), MPFR_RNDN));
}

bool measure(const char* name, Function function, long cases, const std::function<Arguments()>& next) {
  double worst = 0;
  Arguments worst_at{};
  long misrounded = 0;
  for (long i = 0; i < cases; ++i) {
    const Arguments arguments = next();
    const double error = error_of(function, arguments);
    misrounded += error > 0.5;
    if (error > worst) {
      worst = error;
      worst_at = arguments;
    }
  }
  std::printf("%-34s worst %.5f ulp, %ld of %ld not the nearest double\n", name, worst, misrounded, cases);
  if (worst > allowed_ulps) std::printf("  too far off at %a, %a\n", worst_at.x, worst_at.y);
  return worst <= allowed_ulps;
}

std::string some_digits(Inputs& inputs) {
  std::string text;
  for (int n = inputs.whole(1, 25); n > 0; --n) text += static_cast<char>('0' + inputs.whole(0, 9));
  return text;
}

// Ordinary decimals, decimals of any size, and those at or beside the halfway point between two doubles.
std::string some_decimal(Inputs& inputs) {
  const int sort = inputs.whole(0, 2);
  std::string text = some_digits(inputs) + ".";
  text += some_digits(inputs);
  if (sort == 0) return text;
  if (sort == 1) return text + "e" + std::to_string(inputs.whole(-350, 320));
  const double below = inputs.of_any_size(inputs.whole(0, 1) == 0 ? 60 : 1022);
  Precise halfway(below);
  mpfr_add_d(halfway.get(), halfway.get(), std::nextafter(below, HUGE_VAL), MPFR_RNDN);
  mpfr_div_2si(halfway.get(), halfway.get(), 1, MPFR_RNDN);
  char digits[900];
  mpfr_snprintf(digits, sizeof digits, "%.*Re", inputs.whole(0, 1) == 0 ? 800 : inputs.whole(16, 60), halfway.get());
  return digits;
}

bool decimals_agree(Inputs& inputs, long cases) {
  long wrong = 0;
  for (long i = 0; i < cases; ++i) {
    const std::string text = some_decimal(inputs);
    if (sw::parse_decimal(text).value_or(HUGE_VAL) == std::strtod(text.c_str(), nullptr)) continue;
    if (wrong++ == 0) std::printf("  misread %s\n", text.c_str());
  }
  std::printf("%-34s %ld of %ld differ from strtod\n", "decimals", wrong, cases);
  return wrong == 0;
}

}  // namespace

int main(int count, char** arguments) {
  const long cases = count > 1 ? std::strtol(arguments[1], nullptr, 10) : 5000;
  Inputs in;
  bool good = true;
  const auto row = [&](const char* name, Function function, const std::function<Arguments()>& next) {
    good = measure(name, function, cases, next) && good;
  };
  row("ln, any size", Function::Ln, [&] { return Arguments{in.of_any_size(1023)}; });
  row("ln, 0 to 4", Function::Ln, [&] { return Arguments{in.between(0x1p-20, 4)}; });
  row("ln, near 1", Function::Ln, [&] { return Arguments{in.near_one()}; });
  row("exp, whole range", Function::Exp, [&] { return Arguments{in.between(-750, 715)}; });
  row("exp, near 0", Function::Exp, [&] { return Arguments{in.near_one() - 1}; });
  row("^, whole base and power", Function::Power,
      [&] { return Arguments{in.whole(-40, 40) + 0.0, in.whole(0, 60) + 0.0}; });
  row("^, whole power", Function::Power, [&] { return Arguments{in.between(0.5, 2), in.whole(-1200, 1200) + 0.0}; });
  row("^, as in games", Function::Power, [&] { return Arguments{in.between(0.01, 100), in.between(-30, 30)}; });
  row("^, any size of result", Function::Power, [&] {
    const double base = in.whole(0, 1) == 0 ? in.of_any_size(1023) : in.near_one();
    return Arguments{base, base == 1 ? 2 : in.between(-750, 715) / std::log(base)};
  });
  return decimals_agree(in, cases) && good ? 0 : 1;
}
