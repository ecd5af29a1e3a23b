// What a formula or a statement reads and does. This is the only walk that knows what each node means for that: the
// dependency graph and the tools all start from its accesses.
#pragma once

#include <functional>
#include <vector>

#include "rules/model/rules.h"

namespace sw {

// Whose entity or instance a reference may be, as a set of these.
namespace whose {
inline constexpr uint8_t own = 1;     // The entity that the formula belongs to.
inline constexpr uint8_t world = 2;   // The world's own entity.
inline constexpr uint8_t anyone = 4;  // It was loaded from somewhere, so it may also be one of the other two.
}  // namespace whose

struct Access {
  enum Kind : uint8_t {
    // It names a declaration. A function's body is summed up where it is called.
    Constant,
    Function,
    Table,
    Preset,
    Attribute,  // Field id of an enum.
    Setting,    // Constant field `detail` of an effect of family id, as a value.
    Choices,    // It goes through the members of enum id, or if `detail` is 1 the effects of family id.
    // It reads.
    Member,     // The value of member id,
    Part,       // or its base or its value part-way, as `at` says.
    Bound,      // Of pool id: the bottom, or if `detail` is 1 the top.
    Field,      // Field `detail` of an instance of family id.
    Instance,   // The stacks, source, bearer or effect of an instance of family id.
    Active,     // Whether an instance of family id is in force.
    InForce,    // Whether any instance of family id is.
    Instances,  // Which instances of family id there are, in force or not.
    Order,      // Which of the instances of family id is the older.
    Elapsed,    // Of an instance of family id.
    Remaining,  // The same.
    Linked,     // Which entities are in `many` link id, and in what order.
    Entities,   // Which entities of kind id there are, and in what order.
    Now,
    Exists,  // Whether a reference that was loaded from somewhere still leads anywhere.
    // It does.
    Draw,         // Also by reading a roll.
    Assign,       // Member id.
    AssignField,  // Field `detail` of an instance of family id.
    Adjust,       // The stacks or the time left of an instance of family id, which may end it.
    Apply,        // Effect id. `at` has no bearer if it is part of a creation, and is null for a tether.
    Remove,       // Instances of family id.
    Emit,         // Event id.
    Create,       // Kind id.
    Destroy,
    Call,  // Action id, whose body has a summary of its own.
    Refuse,
    Cancel,
    Wait,
    Explore,  // `odds` or `mean`; `detail` is 1 if it is by trials.
  };

  Kind kind = Constant;
  Id id = no_id;
  Id detail = 0;
  uint8_t whose = 0;         // The entity or instance that it is about.
  bool of_this = false;      // That is `this`, so of exactly the effect that the formula runs for.
  bool undone = false;       // It lies inside `odds` or `mean`.
  const Expr* at = nullptr;  // Null for a statement that has no formula.

  // The kind whose entities it may be about: the subject's, or for an instance its bearer's.
  [[nodiscard]] Id subject_kind(const Rules& rules) const;
};

// Labels for a switch that has no use for a whole group.
#define SW_NAMING_ACCESSES \
  case Access::Constant:   \
  case Access::Function:   \
  case Access::Table:      \
  case Access::Attribute:  \
  case Access::Setting:    \
  case Access::Choices:    \
  case Access::Preset
#define SW_READING_ACCESSES \
  case Access::Member:      \
  case Access::Part:        \
  case Access::Bound:       \
  case Access::Field:       \
  case Access::Instance:    \
  case Access::Active:      \
  case Access::InForce:     \
  case Access::Instances:   \
  case Access::Order:       \
  case Access::Elapsed:     \
  case Access::Remaining:   \
  case Access::Linked:      \
  case Access::Entities:    \
  case Access::Now:         \
  case Access::Exists

using AccessVisitor = std::function<void(const Access&)>;

// Each access where it is written, repeats and all. Gives how many nodes that went through.
size_t for_each_access(const Rules& rules, const Expr& formula, const AccessVisitor& visit);
size_t for_each_access(const Rules& rules, const Block& statements, const AccessVisitor& visit);
// Those of a call by the host, whose arguments count as `own`.
void for_each_access(const Rules& rules, const Function& function, const AccessVisitor& visit);

// Each access once, but each application as often as it is written. It covers the code itself and the functions that
// it calls. What the members that it reads go on to read, and what it sets off, have summaries of their own.
struct Summary {
  std::vector<Access> accesses;  // By kind, and then by id.

  [[nodiscard]] std::span<const Access> all(Access::Kind kind) const;
  [[nodiscard]] bool has(Access::Kind kind) const { return !all(kind).empty(); }
};

Summary summarize(const Rules& rules, const Expr& formula);
Summary summarize(const Rules& rules, const Block& statements);
Summary summarize(const Rules& rules, const Handler& handler);
Summary summarize(const Rules& rules, const Definition& definition);  // Without the modifiers of effects.
Summary summarize(const Rules& rules, const Effect& effect);          // All of it, handlers too.

// Every formula of an effect, with when it is worked out: defaults and `let` formulas, clauses, phases, modifiers near
// and far, and the headings of handlers.
void for_each_formula(const Effect& effect, const std::function<void(const Expr&, Timing)>& visit);

// Every formula of a member: its base, its bounds, its steps, and those of the layers that it lists.
void for_each_formula(const Rules& rules, const Definition& definition, const std::function<void(const Expr&)>& visit);

}  // namespace sw
