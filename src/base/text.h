// Small helpers for building messages.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sw {

// A number for people: float noise is hidden, and the locale plays no part.
std::string format_number(double value, int digits = 12);
std::string format_decimals(double value, int decimals);  // Of a value below 1e15.

// Reads digits with an optional point and exponent, times 10^shift, correctly rounded. Nothing if it is too large.
// C libraries are not used, because they depend on the locale or lack the function.
std::optional<double> parse_decimal(std::string_view text, int shift = 0);

inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, double value) { out += format_number(value); }
inline void append(std::string& out, std::integral auto value) { out += std::to_string(value); }

template <typename... Parts>
std::string join(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

inline std::string quote(std::string_view name) { return join("`", name, "`"); }

// "`a`, `b` or `c`", cut short if the list is long.
std::string list_names(std::span<const std::string_view> names, std::string_view conjunction = "or");

struct Mentions;
struct Place;

// Finds the name that somebody most likely meant. At an editor's cursor, it lists all that they may mean.
class Suggestion {
 public:
  explicit Suggestion(std::string_view typed, Mentions* mentions = nullptr);

  void consider(std::string_view candidate, const Place* declared = nullptr);

  // For what could stand here, but would make a poor guess.
  void offer(std::string_view candidate, const Place* declared = nullptr);
  [[nodiscard]] bool is_at_cursor() const { return mentions_ != nullptr; }

  // "did you mean `name`?", or `otherwise` if no candidate came close.
  [[nodiscard]] std::string hint(std::string_view otherwise = {}) const;

 private:
  std::string_view typed_;
  Mentions* mentions_;
  std::string best_;
  size_t best_distance_ = std::string::npos;
};

}  // namespace sw
