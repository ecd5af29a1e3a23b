#include "base/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "base/mentions.h"

namespace sw {
namespace {

constexpr size_t longest_suggestion = 64;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Edits between two words, where swapping neighbours is one edit and case is free.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::array<size_t, longest_suggestion + 1>, 3> rows{};
  for (size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (lower(a[i - 1]) != lower(b[j - 1]))});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

// Apple's systems have std::to_chars for doubles only since 2023. printf gives the same, but for the host's locale's
// decimal mark.
std::string with_point(std::string printed) {
  constexpr std::string_view digits = "0123456789";
  const size_t mark = printed.find_first_not_of(digits, printed.find_first_of(digits));
  if (mark == std::string::npos || printed[mark] == 'e') return printed;
  return printed.replace(mark, printed.find_first_of(digits, mark) - mark, ".");
}

}  // namespace

std::string format_number(double value, int digits) {
  if (std::fabs(value) <= 0x1p53 && value == std::floor(value)) return std::to_string(static_cast<long long>(value));
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return with_point(text.data());
}

std::string format_decimals(double value, int decimals) {
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
  return with_point(text.data());
}

std::string list_names(std::span<const std::string_view> names, std::string_view conjunction) {
  constexpr size_t most = 12;
  std::string out;
  for (size_t i = 0; i < names.size() && i < most; ++i) {
    if (i > 0) out += i + 1 == names.size() ? join(" ", conjunction, " ") : ", ";
    out += quote(names[i]);
  }
  return names.size() > most ? join(out, " and ", names.size() - most, " more") : out;
}

Suggestion::Suggestion(std::string_view typed, Mentions* mentions)
    : typed_(typed), mentions_(typed == Mentions::cursor ? mentions : nullptr) {}

void Suggestion::offer(std::string_view candidate, const Place* declared) {
  if (mentions_) mentions_->offers.push_back({std::string(candidate), declared ? *declared : Place{}});
}

void Suggestion::consider(std::string_view candidate, const Place* declared) {
  offer(candidate, declared);
  const size_t allowed = typed_.size() < 3 ? 0 : (typed_.size() + 1) / 3;
  if (candidate == typed_ || std::max(candidate.size(), typed_.size()) > longest_suggestion) return;
  if (candidate.size() > typed_.size() + allowed || candidate.size() + allowed < typed_.size()) return;
  const size_t distance = edit_distance(typed_, candidate);
  // Ties go to the first in the alphabet, so that no hash table's order shows.
  if (distance <= allowed && (distance < best_distance_ || (distance == best_distance_ && candidate < best_))) {
    best_distance_ = distance;
    best_ = candidate;
  }
}

std::string Suggestion::hint(std::string_view otherwise) const {
  return best_.empty() ? std::string(otherwise) : join("did you mean ", quote(best_), "?");
}

}  // namespace sw
