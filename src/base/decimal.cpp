// Decimal text to the nearest double.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/number.h"
#include "base/text.h"

namespace sw {
namespace {

// The value 0.d1 d2 d3... x 10^point, which can be doubled and halved without loss.
struct Decimal {
  std::vector<uint8_t> digits;
  int point = 0;

  void twice() {
    int carry = 0;
    for (size_t i = digits.size(); i-- > 0;) {
      carry += digits[i] * 2;
      digits[i] = static_cast<uint8_t>(carry % 10);
      carry /= 10;
    }
    if (carry == 0) return;
    digits.insert(digits.begin(), 1);
    ++point;
  }

  void halve() {
    int rest = 0;
    for (uint8_t& digit : digits) {
      rest = rest * 10 + digit;
      digit = static_cast<uint8_t>(rest / 2);
      rest %= 2;
    }
    if (rest != 0) digits.push_back(5);
    if (digits[0] != 0) return;
    digits.erase(digits.begin());
    --point;
  }

  [[nodiscard]] uint64_t leading(int count) const {
    uint64_t whole = 0;
    for (size_t i = 0; i < static_cast<size_t>(count); ++i) whole = whole * 10 + (i < digits.size() ? digits[i] : 0);
    return whole;
  }

  // The nearest whole number, with halves going to the even one.
  [[nodiscard]] uint64_t rounded() const {
    if (point < 0) return 0;
    const uint64_t whole = leading(point);
    const auto next = static_cast<size_t>(point);
    if (next >= digits.size() || digits[next] < 5) return whole;
    const bool half = digits[next] == 5 && std::all_of(digits.begin() + point + 1, digits.end(), std::logical_not{});
    return whole + (half ? whole & 1 : 1);
  }
};

Decimal read_digits(std::string_view text) {
  // No double lies further than this from a tie, so later digits only matter by not being zero.
  constexpr size_t enough = 800;
  Decimal decimal;
  bool fraction = false;
  for (const char c : text) {
    fraction |= c == '.';
    if (c < '0' || c > '9') continue;
    if (c == '0' && decimal.digits.empty()) {
      decimal.point -= fraction;
      continue;
    }
    decimal.point += !fraction;
    if (decimal.digits.size() < enough) {
      decimal.digits.push_back(static_cast<uint8_t>(c - '0'));
    } else if (c != '0') {
      decimal.digits.back() |= 1;
    }
  }
  return decimal;
}

int read_exponent(std::string_view text) {
  int exponent = 0;
  for (const char c : text) {
    if (c >= '0' && c <= '9') exponent = std::min(exponent * 10 + (c - '0'), 100'000'000);
  }
  return text.find('-') == std::string_view::npos ? exponent : -exponent;
}

}  // namespace

std::optional<double> parse_decimal(std::string_view text, int shift) {
  const size_t mark = std::min(text.find_first_of("eE"), text.size());
  Decimal decimal = read_digits(text.substr(0, mark));
  decimal.point += shift + read_exponent(text.substr(mark));
  if (decimal.digits.empty() || decimal.point < -330) return 0;
  if (decimal.point > 310) return std::nullopt;

  // When the digits and the power of ten are both exact, one operation rounds correctly.
  const int count = static_cast<int>(decimal.digits.size());
  if (const int tens = decimal.point - count; count <= 15 && std::abs(tens) <= 22) {
    double scale = 1;
    for (int i = 0; i < std::abs(tens); ++i) scale *= 10;
    const auto whole = static_cast<double>(decimal.leading(count));
    return tens < 0 ? whole / scale : whole * scale;
  }

  // Otherwise scale by twos until the whole part has 53 bits.
  int twos = 0;
  for (; decimal.point > 17 || (decimal.point > 0 && decimal.leading(decimal.point) >> 53); ++twos) decimal.halve();
  for (; twos > -1074 && (decimal.point <= 0 || decimal.leading(decimal.point) >> 52 == 0); --twos) decimal.twice();
  const double value = std::ldexp(static_cast<double>(decimal.rounded()), twos);
  return number::finite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace sw
