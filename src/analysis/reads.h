// All that some formulas can read, however indirectly, among a population of kinds and effects.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "analysis/reach.h"

namespace sw {

// What decides whether an effect lands, and how: its clauses and its defaults. Constants are left out.
struct Admission {
  std::vector<Id> slots;
  std::vector<const Expr*> formulas;

  friend auto operator<=>(const Admission&, const Admission&) = default;
};

// If `counts` is given, only the requirements that pass it are kept.
Admission admission_of(const Effect& effect, const std::function<bool(const Clause&)>& counts = {});

class Reads {
 public:
  enum Span : uint8_t {
    Instant,  // What the formulas read while the world stands still.
    History,  // Also what decided the stored values and instances that they find, and what their actions read.
  };

  Reads(const Rules& rules, const Population& population, Span span = History)
      : rules_(rules), population_(population), span_(span) {}

  // `kind` is that of the entity which it belongs to, or no_id for any.
  void add(const Expr* formula, Id kind = no_id);
  void add_member(Id member, Id of_kind);
  void add(const Handler& handler);
  void add(const Admission& admission);

  // What decides whether an instance of the effect stays, and is in force.
  void add_presence(Id effect);

  // What decides how much a slot holds, and how much of it is used.
  void add_room(Id slot);

  // Whether an instance of the effect, by being there, can alter what is read.
  [[nodiscard]] bool feels(Id effect) const;

  std::map<Id, std::set<Id>> members;  // Read with their modifiers, and on which kinds.
  std::map<Id, std::set<Id>> stored;   // The same for those whose stored value is read.
  std::set<Id> fields;
  std::set<Id> families;
  std::set<Id> ordered;             // Families in which it matters who is older.
  std::set<Access::Kind> accesses;  // The sorts that were met on the way.
  bool pools = false;
  bool now = false;
  bool elapsed = false;
  bool remaining = false;

 private:
  void schedule(std::function<void()> job);
  template <typename Code>
  void add_code(const Code& code, Id kind);
  void visit(const Access& access, Id own_kind);
  void add_application(const Access& apply);
  void add_family(Id family);
  void add_field(Id field);
  void add_link(Id link);
  void add_path(const Path& path);
  [[nodiscard]] bool may_fail(const Expr& query) const;
  void add_slot_users(Id slot);
  [[nodiscard]] std::vector<Id> kinds_with(Id member, Id kind) const;

  const Rules& rules_;
  const Population& population_;
  Span span_;
  std::deque<std::function<void()>> jobs_;
  std::set<std::pair<const void*, Id>> seen_;
  std::set<Id> rooms_;
};

}  // namespace sw
