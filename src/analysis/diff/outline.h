// A pack taken apart into its declarations, and each of those into facts that can be compared one by one.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "rules/model/rules.h"

namespace sw {

// In the order that reports list them. The last four are told as facts of their owners.
enum class ItemSort : uint8_t {
  Clock,
  Kind,
  Member,
  Effect,
  Preset,
  Constant,
  Function,
  Table,
  Action,
  Event,
  Layer,
  Enum,
  EnumMember,
  Attribute,
  Field,
  Step,
};

struct Fact {
  // How a change to it can be seen.
  enum Role : uint8_t {
    Shape,     // In no way that is known, so such a change is always told as unmeasured.
    Defaults,  // By leaving its parameters out.
    Amount,    // In the value of its item, or of its target.
    Formula,   // By working out its one formula.
    Deed,      // In what its statements do.
  };

  // For comparing. Declarations appear as their identities, and locals as numbers.
  std::string aspect;  // Which question about the item this answers.
  std::string key;
  std::string body_key;
  std::string frame;     // The part of `key` that only counts among other facts, such as a priority.
  std::string sequence;  // If not empty, the order among the facts that share it is a rule too.

  // For people, as in: step "Haste" | × 3 | when haste.
  std::string about;
  std::string text;
  std::string condition;
  std::string body;     // Statements, a line each.
  bool minor = false;   // Goes without saying when a new item is introduced.
  bool echo = false;    // When it comes or goes, another fact or item tells of that.
  bool hidden = false;  // It is about something that is `not shown`.

  // For measuring.
  Role role = Shape;
  const Expr* formula = nullptr;
  const Expr* when = nullptr;
  std::vector<const Expr*> others;  // Defaults, arguments, and conditions along a path.
  const Path* path = nullptr;       // Of a modifier that reaches other entities, or of an aura.
  Id given = no_id;                 // The effect that an aura gives.
  Id replaced = no_id;              // The family that its effect replaces.
  bool conditional = false;         // Its formula is only worked out where a modifier is in force.
  bool at_load = false;             // Its formula is worked out as the pack loads, so no probe runs it.
  bool scales = false;              // It goes into every modifier of its effect.
  const Block* statements = nullptr;
  const Handler* handler = nullptr;
  int phase = any_phase;
  Id target = no_id;         // The member that a modifier changes, or the member, field or enum member with a value.
  std::vector<Id> mentions;  // Items.

  // What comparing has found.
  const Fact* twin = nullptr;
  bool changed = false;
  std::vector<Id> changes;  // Those of Comparison::changes that tell of it.

  [[nodiscard]] std::vector<const Expr*> formulas() const;
};

using Facts = std::vector<Fact>;

// Anything that has a name, and so can be renamed.
struct Item {
  ItemSort sort;
  const Named* named;
  Id id;             // In its table of Rules. A step has its member's.
  Id owner = no_id;  // The item that it is declared in.

  // Both are shared with its counterpart in the other pack, so that a rename shows in no fact.
  std::string identity = {};
  const Named* alias = nullptr;

  Facts facts = {};  // With all that it inherits. A member's are in Outline::definitions.
  Id counterpart = no_id;
};

class Outline {
 public:
  explicit Outline(const Rules& rules_in);

  // Fills in the facts, with the identities and aliases as they now stand.
  void gather_facts();

  // The effects that the engine makes, and their fields, are no items.
  [[nodiscard]] bool lists(const Named& named) const { return positions_.contains(&named); }
  [[nodiscard]] Id item_of(const Named& named) const { return positions_.at(&named); }
  [[nodiscard]] const Item& item(const Named& named) const { return items[item_of(named)]; }

  // A member's facts as `kind` has it, or as the member's own kind does if `kind` lacks it.
  [[nodiscard]] const Definition& definition(Id kind, Id member) const;
  [[nodiscard]] const Facts& facts(const Item& item, Id kind = no_id) const;

  // Each distinct set of facts that an item has: a member has one for every kind that alters it.
  [[nodiscard]] std::vector<const Facts*> all_facts(const Item& item) const;

  // The kinds or effects that it inherits from directly, as items.
  [[nodiscard]] std::vector<Id> parents(const Item& item) const;

  const Rules& rules;
  std::vector<Item> items;  // Owners come before what they own.
  std::map<const Definition*, Facts> definitions;
  std::set<const Named*> ordered;  // The enums and families whose members something goes through in order.
  std::set<Id> read_fields;

 private:
  Id add(ItemSort sort, const Named& named, Id id, Id owner = no_id);
  void add_steps(Id member);
  void note_uses();
  [[nodiscard]] std::vector<const Definition*> distinct_definitions(Id member) const;

  std::unordered_map<const Named*, Id> positions_;
};

Facts item_facts(const Outline& outline, const Item& item);
Facts definition_facts(const Outline& outline, const Definition& definition);

}  // namespace sw
