#include "analysis/odds/odds.h"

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

std::string format_chance(double probability) {
  const double rest = 1 - probability;
  const int nines = rest > Odds::tolerance / 10 ? static_cast<int>(-std::log10(rest)) : 0;
  return format_number(100 * probability, std::max(4, nines + 2)) + "%";
}

}  // namespace sw
