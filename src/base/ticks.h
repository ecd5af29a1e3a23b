// The clock counts whole ticks, so that thirds, milliseconds and the usual frame rates add up exactly.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

namespace sw {

using Ticks = int64_t;

inline constexpr Ticks ticks_per_unit = 705'600'000;
inline constexpr Ticks never = INT64_MAX;

// The last instant, and the longest duration. Two of them add up without overflow.
inline constexpr double max_units = 6e9;
inline constexpr Ticks max_ticks = static_cast<Ticks>(max_units) * ticks_per_unit;

// Nothing if the duration is negative or too long.
inline std::optional<Ticks> to_ticks(double units) {
  if (!(units >= -0.5 / ticks_per_unit && units <= max_units)) return std::nullopt;
  // Whole units are scaled apart from the fraction, because their product may not fit in a double.
  const auto whole = static_cast<Ticks>(units);
  const double fraction = units - static_cast<double>(whole);
  return whole * ticks_per_unit + (fraction == 0 ? 0 : std::llround(fraction * ticks_per_unit));
}

// A period that falls between two ticks takes the shorter, so that eleven elevenths still fit in a second. 0 if it
// is too short or too long.
inline Ticks to_period(double units) {
  const Ticks nearest = to_ticks(units).value_or(0);
  return nearest - (nearest > 0 && static_cast<double>(nearest) - units * ticks_per_unit > 0.001 + units * 1e-6);
}

inline double to_units(Ticks ticks) { return static_cast<double>(ticks) / ticks_per_unit; }

}  // namespace sw
