// Which handlers can run while a build is made or scored, and what they may do. Entities are not told apart: what may
// happen to one is taken to happen to all.
#pragma once

#include <utility>
#include <vector>

#include "analysis/reach.h"
#include "analysis/search/application.h"

namespace sw::search {

struct LiveHandler {
  const Handler* handler = nullptr;
  Id effect = no_id;  // no_id for a kind's.
  Summary reach;
};

class Activity : public Population {
 public:
  explicit Activity(const Rules& rules);

  void add_kind(Id kind);

  // An effect that comes a second time may meet itself.
  void add_effect(Id effect);

  // All that some code does; or only the creations in it, and the effects that those are born with.
  void add(const Summary& reach);
  void add_births(const Summary& reach);

  // Says how an effect, which is added separately, may be applied.
  void add_application(Application application) { applications_.push_back(std::move(application)); }

  // Time passes, so that whatever has a duration may end, or pass a phase.
  void add_time();

  // Follows handlers, and what they set off, until there is nothing new.
  void close();

  std::vector<bool> repeated;
  std::vector<bool> worn;       // Effects that the entity may bear before any choice,
  std::vector<bool> chosen;     // and those of the choices.
  std::vector<bool> added;      // Effects that code may apply,
  std::vector<bool> removable;  // and those that may end, be cancelled, or have their stacks set.
  std::vector<bool> fleeting;   // Of those, the ones that may end or pass a phase as they start.
  std::vector<bool> written_members;
  std::vector<bool> written_fields;
  std::vector<LiveHandler> handlers;
  bool creates = false;  // Entities other than the one that is built, and those that come with it.
  bool destroys = false;

 private:
  [[nodiscard]] bool can_run(const Handler& handler, Id effect) const;
  void unsettle(Id family);
  void review_applications();
  void review_replacements();

  const Rules* rules_;
  std::vector<bool> present_;
  std::vector<bool> events_;
  std::vector<Application> applications_;
  std::vector<LiveHandler> dormant_;
  bool waits_ = false;
};

}  // namespace sw::search
