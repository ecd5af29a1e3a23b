// What a pack declares, after its changes are applied and its names and types are resolved. Immutable once built.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "rules/access/graph.h"
#include "rules/model/tree.h"
#include "syntax/clauses.h"

namespace sw {

struct Named {
  std::string name;
  std::string label;  // As written; may be empty.
  std::string doc;
  Place place;
  std::vector<std::string> former_names;  // Those that `rename` took away. They still resolve.
  const Source* origin = nullptr;         // Where it was first declared, before any `replace`.
  std::vector<std::string> lost_names;    // The parameters and `let` formulas that changes took from it.
  size_t steady_positions = SIZE_MAX;     // How many leading parameters, or inputs, no change has moved.

  // The label, or else the name as words: "Armor class".
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool answers_to(std::string_view wanted) const;
  // Whether it answers to this name only through a `rename`.
  [[nodiscard]] bool was_renamed_to(std::string_view wanted) const;
};

// The position of the item that answers to `name`, or no_id.
template <typename List>
Id find_named(const List& list, std::string_view name) {
  for (size_t i = 0; i < list.size(); ++i) {
    if (list[i].answers_to(name)) return static_cast<Id>(i);
  }
  return no_id;
}

struct Enum : Named {
  std::vector<Named> members;
};

struct Constant : Named {
  const Expr* formula = nullptr;
  Type type;
  Value value = 0;
};

struct Parameter : Named {
  const Local* local = nullptr;   // Has its type and range.
  const Expr* initial = nullptr;  // Its default, if it has one. A context's is a Constant.
};

struct Function : Named {
  std::vector<Parameter> parameters;
  const Expr* body = nullptr;
};

struct Table : Named {
  bool linear = false;
  std::vector<double> keys;  // Rising.
  std::vector<double> values;

  [[nodiscard]] double look_up(double x) const;
};

// The five standard layers have these numbers as their ids.
enum class LayerBase : uint8_t { Flat, Percent, Factor, Override, Limits, Sequence };
inline constexpr Id standard_layers = 5;

// These combine their amounts into one total, in whatever order.
constexpr bool has_total(LayerBase base) {
  return base == LayerBase::Flat || base == LayerBase::Percent || base == LayerBase::Factor;
}

enum class Fold : uint8_t { Sum, Product, Max, Min };

struct Layer : Named {
  LayerBase base = LayerBase::Flat;
  Fold fold = Fold::Sum;
  bool strongest_first = false;
  const Expr* each = nullptr;  // Of `amount`, `rank` and Incoming.
  const Local* amount = nullptr;
  const Local* rank = nullptr;

  [[nodiscard]] bool takes(Change change) const;
  [[nodiscard]] bool takes_priority() const { return base == LayerBase::Override || base == LayerBase::Sequence; }
};

// The standard layer that an operator goes into when none is named.
Id default_layer(Change change);

// One place in a member's list: a layer, or else a fixed step.
struct Step : Named {
  Id layer = no_id;
  Change change = Change::Set;
  const Expr* amount = nullptr;
  const Expr* when = nullptr;
};

enum class Form : uint8_t { Input, Stat, Roll, Pool, Link, Slot };
// These pass through steps and layers.
constexpr bool has_steps(Form form) { return form == Form::Input || form == Form::Stat || form == Form::Roll; }
constexpr bool is_input_or_stat(Form form) { return form == Form::Input || form == Form::Stat; }

enum class Refit : uint8_t { Keep, Shift, Scale };  // Keep also clamps.

struct Display {
  bool percent = false;
  int decimals = -1;  // Below 0: as many as it needs.
};

// What a member is to all of its kind's descendants.
struct Member : Named {
  Id kind = no_id;         // That declares it.
  Form form = Form::Stat;  // There. A sub-kind may turn an input into a stat, and back.
  Type type;
  Display display;
  bool takes_context = false;
  std::vector<Parameter> context;
  Id position = no_id;  // In Kind::definitions.
};

// How one kind computes or stores a member. Sub-kinds that change nothing share it.
struct Definition {
  Id member = no_id;
  Form form = Form::Stat;
  Domain domain;
  const Expr* base = nullptr;  // An input's constant default, a formula, a slot's room, or a pool's `starts` or null.
  std::vector<Step> steps;     // In order, the standard layers included.
  const Expr* low = nullptr;   // A pool's bounds; `high` may be null.
  const Expr* high = nullptr;
  bool has_top = false;
  bool columnar = false;  // See hoisting.h.
  std::vector<const Expr*> hoisted_reads;
  Refit on_raise = Refit::Keep;
  Refit on_lower = Refit::Keep;
  Place place;

  [[nodiscard]] bool stored() const { return form == Form::Input || form == Form::Pool || form == Form::Link; }
  [[nodiscard]] bool lists(Id layer) const;

  // How many steps a Part node goes through, or no_id if this kind has removed the step that it names.
  [[nodiscard]] Id stop_for(const Expr& part) const;
};

inline constexpr int any_phase = -1;

enum class Trigger : uint8_t { Start, Expire, End, Again, Every, Event, Applying, Whenever, Change };

// Settling looks at the formulas of these.
constexpr bool is_watcher(Trigger trigger) { return trigger == Trigger::Whenever || trigger == Trigger::Change; }

struct Handler {
  Trigger trigger = Trigger::Start;
  Id subject = no_id;             // The event, or the family for Applying.
  const Expr* formula = nullptr;  // The period, the condition, or the formula that is watched.
  int priority = 0;
  int phase = any_phase;
  bool always = false;
  std::vector<const Local*> parameters;  // The event's; `e`; `new`; or `old` and `new`.
  Block body;
  const Named* owner = nullptr;  // The kind or effect that it is written in.
  Place place;                   // Its heading.
};

// Lets a table keyed by strings be asked with a string_view.
struct NameHash {
  using is_transparent = void;
  size_t operator()(std::string_view name) const { return std::hash<std::string_view>{}(name); }
};
template <typename T>
using NameMap = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

// Kinds are numbered parents first, so a kind's descendants are the ids from its own to `last_descendant`.
struct Kind : Named {
  Id parent = no_id;
  Id last_descendant = no_id;
  std::vector<const Definition*> definitions;  // Inherited ones first.
  std::vector<const Handler*> handlers;
  NameMap<Id> members;  // Its own; see Rules::find_member.
  NameMap<Id> slots;
};

inline constexpr Id world_kind = 0;
inline constexpr Id root_kind = 1;

// A parameter or a `let` of an effect.
struct Field : Named {
  Id effect = no_id;  // That declares it.
  Domain domain;
};

// What a field is to one effect.
struct Binding {
  Id field = no_id;
  bool stored = false;            // A parameter that is set on applying; otherwise a live formula.
  const Expr* formula = nullptr;  // The default, which may be null, or the live formula.
  bool required = false;          // A parameter without a default.
};

struct Modifier {
  Id effect = no_id;  // That declares it.
  Id member = no_id;
  Id layer = no_id;
  Change change = Change::Add;
  const Expr* amount = nullptr;
  const Expr* when = nullptr;
  int priority = 0;
  int phase = any_phase;
  Place place;
};

struct Clause {
  ClauseKind kind = ClauseKind::Uses;
  const Expr* formula = nullptr;  // Null if it was left out, as it may be in `uses` and `only strongest`.
  Id subject = no_id;             // The slot, the family that is excluded or is the rivals, or the event.
  bool on_source = false;         // The events are counted there.
  std::string reason;             // Of `requires`; may be empty.
  Place place;
};

struct Phase : Named {
  const Expr* duration = nullptr;  // Null for `forever`.
};

enum class Again : uint8_t { Refresh, Restart, Extend, Ignore, Separate, Handler };

// Everything here includes what the effect inherits.
struct Effect : Named {
  bool abstract = false;
  Id bearer = root_kind;
  Id source = no_id;  // The kind of source that it must be given, if any.
  std::vector<Id> parents;
  std::vector<Id> children;
  std::vector<Id> families;  // Itself and all its ancestors, sorted.

  std::vector<Binding> bindings;  // In the order that defaults are filled in.
  std::vector<Id> parameters;     // The stored fields, in the order of positional arguments.
  std::vector<const Modifier*> modifiers;
  std::vector<const Handler*> handlers;

  std::vector<Clause> clauses;  // By kind, and then as written. One `excludes` stands for each family.
  std::vector<Phase> phases;
  std::vector<Id> excluded_by;  // The effects whose `excludes` names this one as a family.
  Id rivals = no_id;            // The family in which only the strongest is active.
  Again again = Again::Refresh;
  bool per_source = false;

  [[nodiscard]] std::span<const Clause> all(ClauseKind kind) const;
  [[nodiscard]] bool has(ClauseKind kind) const { return !all(kind).empty(); }
  // Of a clause that comes once. Null if there is none.
  [[nodiscard]] const Expr* formula(ClauseKind kind) const { return has(kind) ? all(kind)[0].formula : nullptr; }
  [[nodiscard]] bool watches() const;  // Settling has to look at its instances.
  [[nodiscard]] bool may_be_inactive() const { return has(ClauseKind::ActiveWhen) || rivals != no_id; }
  [[nodiscard]] bool is_a(Id family) const;
  [[nodiscard]] const Binding* binding(Id field) const;
};

// In an Apply's arguments, this id stands for `stacks = N`.
inline constexpr Id stacks_field = no_id - 1;

struct Preset : Named {
  const Expr* creation = nullptr;  // A Create.
};

struct Event : Named {
  std::vector<Parameter> parameters;
};

struct Action : Named {
  bool scenario = false;
  std::vector<Parameter> parameters;
  Type result{Type::Void};
  Block body;
};

enum class Sort : uint8_t { Enum, Kind, Effect, Preset, Constant, Function, Table, Action, Event, Layer };

struct Symbol {
  Sort sort;
  Id id;
};

struct Rules {
  std::string name;
  std::string title;
  std::string doc;
  bool counts_turns = false;

  std::vector<Enum> enums;
  std::vector<Constant> constants;
  std::vector<Function> functions;
  std::vector<Table> tables;
  std::vector<Layer> layers;
  std::vector<Kind> kinds;
  std::vector<Member> members;
  std::vector<Field> fields;
  std::vector<Effect> effects;
  std::vector<Preset> presets;
  std::vector<Event> events;
  std::vector<Action> actions;
  Graph graph;

  // What `remove` took away, as written ("torso_chance", "hero.speed"). It explains what an old save holds.
  std::vector<std::string> removed;

  // The name spaces. Members and slots are in their kinds.
  NameMap<Symbol> type_names;
  NameMap<Symbol> value_names;
  NameMap<Symbol> call_names;
  NameMap<Symbol> event_names;
  NameMap<Symbol> layer_names;
  NameMap<std::vector<std::pair<Id, Id>>> enum_member_names;  // Each enum that has it, rising, and its position there.

  Tree tree;
  std::deque<Definition> definitions;
  std::deque<Modifier> modifiers;
  std::deque<Handler> handlers;

  // Each gives no_id if there is no such thing. Former names are found too.
  [[nodiscard]] Id find(Sort sort, std::string_view wanted) const;
  [[nodiscard]] Id find_member(Id kind, std::string_view wanted, bool slot = false) const;
  [[nodiscard]] Id find_field(Id effect, std::string_view wanted) const;

  [[nodiscard]] bool is_plain_value(Type type, Value value) const;  // Of this type, and no reference.
  [[nodiscard]] const NameMap<Symbol>& name_space(Sort sort) const;
  [[nodiscard]] const Named& named(Symbol symbol) const;
  [[nodiscard]] bool fits(Type given, Type wanted) const;
  [[nodiscard]] bool is_a(Id kind, Id ancestor) const {
    return kind >= ancestor && kind <= kinds[ancestor].last_descendant;
  }
  [[nodiscard]] const Definition& definition(Id kind, Id member) const {
    return *kinds[kind].definitions[members[member].position];
  }

  // The effects of a family that can be applied, in order of declaration.
  [[nodiscard]] std::vector<Id> family_members(Id family) const;

  // Why such a modifier cannot go on a member of this kind, or an empty string.
  [[nodiscard]] std::string modifier_problem(Id kind, Id member, Change change, Id layer, bool has_priority) const;
};

// Why a value of this type cannot be changed in this way, or an empty string.
std::string change_problem(Type type, Change change);

}  // namespace sw
