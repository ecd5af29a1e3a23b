// What a problem's answer can depend on, and so which short cuts are safe.
#pragma once

#include "analysis/reads.h"
#include "analysis/search/activity.h"
#include "analysis/search/problem.h"

namespace sw::search {

// Oldest first, with those of the engine's own effects.
std::vector<Value> all_instances_on(World& world, Value entity);

// Oldest first, with the world's own.
std::vector<Value> all_entities(World& world);

class Relevance {
 public:
  // `self` is the starting entity, in the session's world.
  Relevance(const Problem& problem, Value self);
  Relevance(const Relevance&) = delete;
  Relevance& operator=(const Relevance&) = delete;

  // Whether having the effect can make any difference to a build.
  [[nodiscard]] bool matters(Id effect) const;

  // The effects that a choice of this one may end, other than chosen ones that it `replaces`.
  [[nodiscard]] const std::vector<Id>& displaced_by(Id effect) const { return displaced_[effect]; }

  // Whether all builds, and all parts of a goal, find the same entities at the end of a link or in a list.
  [[nodiscard]] bool is_fixed(Id link) const;

  Activity building;                  // While entities are made,
  Activity scoring;                   // and with all that the goals go on to do.
  Reads reads;                        // Of the goals, of the choices' clauses, and of the handlers that matter.
  std::vector<bool> handler_matters;  // For each of `scoring.handlers`.

  bool modelled = true;        // See coverage.h.
  bool acts = false;           // A goal calls an action or a scenario, or time passes before it.
  bool samples = false;        // A goal plays trials.
  bool handled = false;        // A handler that matters may run while a build is made.
  bool seeded = false;         // Making a build draws something that matters,
  bool choices_draw = false;   // and what it draws may turn on any choice, and on their order.
  bool replays = false;        // Putting effects on one by one may differ from creating the entity with them.
  bool late_refusals = false;  // A refused build may become acceptable with one more effect.

 private:
  [[nodiscard]] bool touches(const LiveHandler& live) const;
  void find_handlers_that_matter();
  void find_displaced();
  void read_everything();
  void find_draws();
  [[nodiscard]] bool draws_lifetime_that_shows(Id effect) const;
  [[nodiscard]] bool draws_period_that_shows(const std::vector<const Handler*>& handlers) const;
  [[nodiscard]] bool draws_time_that_shows(const Summary& reach) const;
  [[nodiscard]] bool is_born_of_chance() const;

  const Problem& problem_;
  const Rules& rules_;
  std::vector<bool> has_handler_that_matters_;
  std::vector<std::vector<Id>> displaced_;
};

}  // namespace sw::search
