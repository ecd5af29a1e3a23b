// The oracle's own source of choices. Draws from it are never two arguments of one call, whose order compilers differ
// on, so a seed means the same pack and calls everywhere.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace oracle {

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

  template <typename T>
  T among(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  // In hundredths. It favours the figures that games use, which are also those that land on boundaries.
  int figure() {
    if (one_in(2)) return 100 * between(-2, 12);
    return one_in(4) ? between(-500, 2000) : among({10, 20, 30, 70, 50, 25, 110, 115, 150, 35, 250, -50});
  }

 private:
  std::mt19937_64 bits_;
};

// The numbers below `count` that pass a test.
template <typename Test>
std::vector<int> those(size_t count, Test test) {
  std::vector<int> found;
  for (int i = 0; i < static_cast<int>(count); ++i) {
    if (test(i)) found.push_back(i);
  }
  return found;
}

}  // namespace oracle
