// The builds that no other beats on two goals at once, and the choices that none of them takes.
#pragma once

#include <array>

#include "analysis/search/searcher.h"

namespace sw::search {

struct Rated {
  Build build;
  std::string who;
  std::array<double, 2> scores = {};  // The second is 0 if there is but one goal.
};

struct Frontier {
  struct Member : Rated {
    std::vector<Rated> ties;  // Others with the same scores, none of which only adds to another.

    // It has the best weighted sum while a unit of the second goal counts for this many of the first. A build may be on
    // the frontier without that, as a compromise.
    std::optional<std::array<double, 2>> rates;
  };

  struct Outclassed {
    Id choice = no_id;
    std::optional<Rated> with;  // The best build that has it, as near to a member as such a build was found,
    size_t member = 0;          // and that member, which is as good or better on both goals.
    std::vector<Id> rivals;     // What the member has in its place.
  };

  std::vector<Member> members;  // From the best on the first goal to the best on the second.
  bool proven = false;          // There are no others.
  bool knows_ties = false;      // Only then is anything said to be outclassed.
  std::vector<Outclassed> outclassed;
};

// `goals` are one or two problems that differ only in their objectives. If there is no member, `problems` says why.
Frontier find_frontier(std::span<const Problem> goals, std::optional<double> seconds, const Progress& progress,
                       Problems& problems);

// Nothing if the build is refused, misses a requirement or has no score.
std::optional<Rated> rate(std::span<const Problem> goals, const Build& build);

// outclassed.cpp. False if it was cancelled.
bool find_outclassed(Searcher& searcher, Frontier& frontier);

}  // namespace sw::search
