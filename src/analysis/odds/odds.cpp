#include "analysis/odds/odds.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace sw {

std::vector<Odds::Mishap> Odds::objections() const {
  std::vector<Mishap> list = mishaps;
  for (Mishap& mishap : list) {
    mishap.failure.message += trials == 0 ? join(" (with a chance of ", format_chance(mishap.probability), ")")
                                          : join(" (in ", format_chance(mishap.probability), " of the trials)");
  }
  if (never_ends > 0) {
    Mishap& endless = list.emplace_back();
    endless.probability = never_ends;
    endless.failure.message =
        outcomes.empty() && mishaps.empty()
            ? "this never ends, whatever is drawn"
            : join("with a chance of ", format_chance(never_ends), ", this never ends, whatever is drawn afterwards");
    endless.failure.hint = "look for a loop that nothing can leave, such as a fight in which neither side can do harm";
  }
  return list;
}

Status Odds::check(Machine& machine) const {
  const std::vector<Mishap> list = objections();
  if (list.empty()) return Status::Ok;
  const Mishap& first = list.front();
  if (!first.failure.place.source) return machine.fail(first.status, first.failure.message, first.failure.hint);
  machine.failure = first.failure;
  return first.status;
}

std::string format_chance(double probability, std::optional<int> decimals) {
  // What is left unresolved of a certain outcome is no doubt about it.
  const double rest = 1 - probability;
  if (probability == 0 || rest <= Odds::tolerance) return probability == 0 ? "0%" : "100%";
  if (!decimals) return format_number(100 * probability, std::max(4, static_cast<int>(-std::log10(rest)) + 2)) + "%";
  const double per_percent = std::pow(10, *decimals);
  const double steps = number::round(100 * per_percent * probability);
  const double shown = std::clamp(steps, 1.0, 100 * per_percent - 1);
  return fmt::format("{}{:.{}f}%", steps < shown ? "<" : steps > shown ? ">" : "", shown / per_percent, *decimals);
}

}  // namespace sw
