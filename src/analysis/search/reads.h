// All that some formulas can read, however indirectly, given the kinds and effects that may be present.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "analysis/search/activity.h"

namespace sw::search {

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
  Reads(const Rules& rules, const Activity& activity) : rules_(rules), activity_(activity) {}

  void add(const Expr* formula);
  void add(const Handler& handler);

  void add(const Admission& admission);

  // What decides whether an instance of the effect stays, and is in force.
  void add_presence(Id effect);

  // What decides how much a slot holds, and how much of it is used.
  void add_room(Id slot);

  // Whether an instance of the effect, by being there, can alter what is read.
  [[nodiscard]] bool feels(Id effect) const;

  std::set<Id> members;  // Read with their modifiers.
  std::set<Id> stored;   // Members whose stored value is read.
  std::set<Id> fields;
  std::set<Id> families;
  std::set<Id> ordered;  // Families in which it matters who is older.
  bool pools = false;
  bool time = false;  // `remaining` is read.

 private:
  void follow(const Expr* formula);
  void follow(const Block& block);
  void follow_family(Id family);
  void follow_activity(Id effect);
  void follow_field(Id field);
  void follow_member(Id member);
  void follow_bounds(Id member);
  void follow(const Admission& admission);
  void follow_room(Id slot);
  void follow_slot_users(Id slot);
  void visit(const Expr& expr);
  void drain();
  [[nodiscard]] std::vector<const Definition*> definitions(Id member) const;

  const Rules& rules_;
  const Activity& activity_;
  std::vector<const Expr*> formulas_;
  std::vector<Id> pending_families_;
  Block statements_;
  std::set<const void*> seen_;
  std::set<Id> rooms_;
};

}  // namespace sw::search
