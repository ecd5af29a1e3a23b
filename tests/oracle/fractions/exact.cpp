#include "exact.h"

#include <algorithm>
#include <cmath>

namespace oracle {
namespace {

constexpr double agreement = 1e-11;

double forgiveness(double magnitude) { return std::min(std::max(magnitude * 0x1p-46, 0x1p-27), 0x1p-10); }

bool fits_a_double(const mpq_class& value) {
  return mpz_popcount(value.get_den_mpz_t()) == 1 && mpz_sizeinbase(value.get_num_mpz_t(), 2) <= 53;
}

}  // namespace

Exact::Exact(mpq_class value, double inherited_noise) : value_(std::move(value)), noise_(inherited_noise) {
  const double magnitude = std::fabs(approximate());
  if (magnitude > 1e15) throw Undecided{"a number past 1e15"};
  if (noise_ > 0 || !fits_a_double(value_)) noise_ += (magnitude + noise_) * 0x1p-52;
}

Exact Exact::ratio(int64_t numerator, int64_t denominator) { return {mpq_class(numerator) / denominator, 0}; }

int64_t Exact::times(int64_t factor) const {
  const mpq_class product = value_ * factor;
  if (product.get_den() != 1) throw Undecided{};
  return product.get_num().get_si();
}

bool Exact::matches(double engine) const {
  const double allowed = agreement * std::max(1.0, std::fabs(approximate()));
  if (noise_ > allowed) throw Undecided{};
  return std::fabs(engine - approximate()) <= allowed;
}

Exact operator+(const Exact& a, const Exact& b) { return {a.value_ + b.value_, a.noise_ + b.noise_}; }

Exact operator-(const Exact& a) {
  Exact negated = a;
  negated.value_ = -a.value_;
  return negated;
}

Exact operator*(const Exact& a, const Exact& b) {
  return {a.value_ * b.value_,
          std::fabs(a.approximate()) * b.noise_ + std::fabs(b.approximate()) * a.noise_ + a.noise_ * b.noise_};
}

Exact operator/(const Exact& a, const Exact& b) {
  if (b.value_ == 0 && b.noise_ == 0) throw Fault{};
  const double divisor = std::fabs(b.approximate());
  if (divisor <= 2 * b.noise_) throw Undecided{};
  return {a.value_ / b.value_, (a.noise_ + std::fabs(a.approximate()) / divisor * b.noise_) / (divisor - b.noise_)};
}

Exact least(const Exact& a, const Exact& b) {
  Exact result = a.value_ < b.value_ ? a : b;
  if (std::fabs(mpq_class(a.value_ - b.value_).get_d()) <= a.noise_ + b.noise_)
    result.noise_ = std::max(a.noise_, b.noise_);
  return result;
}

// The number rule must give the exact answer unless the truth is within its forgiveness of a boundary without being
// on it, or the noise has outgrown that forgiveness.
int compare(const Exact& a, const Exact& b) {
  const mpq_class difference = a.value_ - b.value_;
  const double forgiven = forgiveness(std::max(std::fabs(a.approximate()), std::fabs(b.approximate())));
  const double noise = a.noise_ + b.noise_;
  if (difference == 0 ? noise > forgiven : std::fabs(difference.get_d()) <= forgiven + noise) throw Undecided{};
  return sgn(difference);
}

int compare_raw(const Exact& a, const Exact& b) {
  const mpq_class difference = a.value_ - b.value_;
  const double noise = a.noise_ + b.noise_;
  if (noise > 0 && std::fabs(difference.get_d()) <= noise) throw Undecided{};
  return sgn(difference);
}

Exact round_down(const Exact& a) {
  mpz_class whole;
  mpz_fdiv_q(whole.get_mpz_t(), a.value_.get_num_mpz_t(), a.value_.get_den_mpz_t());
  Exact below(mpq_class(whole), 0);
  compare(a, below);
  compare(a, below + 1);
  return below;
}

}  // namespace oracle
