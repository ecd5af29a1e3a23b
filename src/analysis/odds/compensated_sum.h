#pragma once

#include <cstddef>
#include <vector>

namespace sw {

// Keeps what each addition rounds off, so that a million chances lose no more digits than two.
class CompensatedSum {
 public:
  CompensatedSum() = default;
  explicit CompensatedSum(double first) : sum_(first) {}

  void add(double term) {
    const double next = sum_ + term;
    const double taken = next - sum_;
    lost_ += (sum_ - (next - taken)) + (term - taken);
    sum_ = next;
  }
  [[nodiscard]] double value() const { return sum_ + lost_; }

 private:
  double sum_ = 0;
  double lost_ = 0;
};

inline std::vector<double> values_of(const std::vector<CompensatedSum>& sums) {
  std::vector<double> values(sums.size());
  for (size_t i = 0; i < sums.size(); ++i) values[i] = sums[i].value();
  return values;
}

}  // namespace sw
