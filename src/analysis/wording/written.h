// What was written where the checker has spelled something out. The nodes are read back, and not the source text, so
// that a printer can still rename what they mention.
#pragma once

#include <optional>
#include <vector>

#include "rules/model/rules.h"

namespace sw {

// Without the conversions around it, which nobody wrote.
const Expr& unconverted(const Expr& expr);

// A few words that stand for many nodes.
struct Shorthand {
  enum Form : uint8_t {
    List,     // `subject.list`, as a condition.
    InList,   // `other in subject.list`
    InSet,    // `other in subject`, where `other` may be `none`.
    OneOf,    // `other in [items]`, for effects and enums too large for a set.
    Explode,  // `explode(subject, other)`. Without a subject, the dice are `literal`.
  };

  Form form;
  const Expr* subject = nullptr;
  const Expr* other = nullptr;
  const Expr* list = nullptr;  // See list_named.
  Value literal = 0;
  std::vector<const Expr*> items = {};
};

std::optional<Shorthand> shorthand_of(const Expr& expr);

// The `many` link of a List or an InList.
Id list_named(const Rules& rules, const Shorthand& shorthand);

// `pace AMOUNT when CONDITION`. The condition may be null.
struct Guarded {
  const Expr* amount;
  const Expr* when;
};

Guarded guarded_clause(const Clause& clause);

// A modifier in its parts. Each formula may be null, but for the amount.
struct WrittenModifier {
  // The root of its path, or where a link leads.
  struct Stop {
    const Local* variable = nullptr;  // Null unless a `for` names it.
    const Expr* where = nullptr;      // That of the last stop is part of `when`.
  };

  std::vector<Stop> stops;           // None without a path.
  std::vector<const Expr*> address;  // For each parameter of its member. Empty if it names none.
  const Expr* amount = nullptr;
  const Expr* when = nullptr;
};

WrittenModifier written_modifier(const Rules& rules, const Modifier& modifier);

// `gives APPLICATION to PATH where CONDITION`, with formulas that are the giver's. `where` may be null.
struct WrittenAura {
  const Expr* application;
  const Expr* where;
};

WrittenAura written_aura(const Rules& rules, const Aura& aura);

// `holder.list += items`, or `holder.resist += item` for every cell.
struct WholeAssignment {
  const Expr* holder;
  Id member = no_id;  // no_id if it adds or takes away nothing.
  Change change = Change::Add;
  std::vector<const Expr*> items = {};
};

WholeAssignment whole_assignment(const Rules& rules, const Stmt& batch);

// The entities that a Create puts in each stored list, in the order of the lists.
std::map<Id, std::vector<const Expr*>> listed_entities(const Rules& rules, const Expr& creation);

// The arguments of a Create, without those that its preset gave, and likewise the effects after `with`.
std::vector<Assignment> own_arguments(const Rules& rules, const Expr& creation);
std::vector<const Expr*> own_effects(const Rules& rules, const Expr& creation);

// Whether both were written at one place, as a default is, and its copy in a call.
bool same_place(const Expr& a, const Expr& b);

}  // namespace sw
