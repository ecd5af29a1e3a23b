// What a pack declares, after its changes are applied and its names and types are resolved. Immutable once built.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/display.h"
#include "base/phrase.h"
#include "base/text.h"
#include "rules/access/graph.h"
#include "rules/model/tree.h"
#include "syntax/clauses.h"

namespace sw {

struct Translation;

struct Named {
  std::string name;
  std::string label;  // As written, or as translated; may be empty.
  std::string doc;
  Place place;
  std::vector<std::string> former_names;  // Those that `rename` took away. They still resolve.
  const Source* origin = nullptr;         // Where it was first declared, before any `replace`.
  std::vector<std::string> lost_names;    // The parameters and `let` formulas that changes took from it.
  size_t steady_positions = SIZE_MAX;     // How many leading parameters, or inputs, no change has moved.
  std::vector<std::string> saved_names;   // Those after `was`, which only saves and `diff` know.
  Display display;

  // The label, or else the name as words: "Armor class".
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool answers_to(std::string_view wanted) const;
  [[nodiscard]] bool was(std::string_view wanted) const;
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

// A sheet may name a thing by any spelling of its name or label, or by its key. This keeps keys apart from those.
inline std::string key_spelling(std::string_view key) { return std::string("#").append(key); }

// The same for a name from a save, or from other rules.
template <typename List>
Id find_saved(const List& list, std::string_view name) {
  Id found = find_named(list, name);
  for (size_t i = 0; found == no_id && i < list.size(); ++i) found = list[i].was(name) ? static_cast<Id>(i) : no_id;
  return found;
}

struct Enum : Named {
  std::vector<Named> members;
  std::vector<Id> attributes;
  std::map<std::string, Id, std::less<>> spellings;  // For sheets: see `key_spelling`.
};

// A field of an enum.
struct Attribute : Named {
  Id of = no_id;
  Domain domain;
  std::vector<Value> values;  // For each member.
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

// Values by one key.
struct Curve {
  std::vector<double> keys;  // Rising.
  std::vector<double> values;

  [[nodiscard]] double at(double x, bool linear) const;
};

// With several keys, the values of all but the last are positions in `inner`.
struct Table : Named, Curve {
  bool linear = false;
  std::vector<Parameter> parameters;  // Its keys. A plain table has none written, and one number.
  std::vector<Curve> inner;
  Value otherwise = nothing;

  [[nodiscard]] bool is_plain() const {
    return parameters.empty() || (parameters.size() == 1 && parameters[0].local->domain.type == number_type);
  }
  [[nodiscard]] double look_up(double x) const { return at(x, linear); }
  [[nodiscard]] double look_up(std::span<const Value> key) const;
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
  bool by_priority = false;

  // Each may be null. They read Incoming and these four.
  const Expr* each = nullptr;
  const Expr* group = nullptr;
  const Expr* fold_formula = nullptr;  // In place of `fold`.
  const Expr* result = nullptr;
  const Local* amount = nullptr;
  const Local* rank = nullptr;
  const Local* total = nullptr;
  const Local* effect = nullptr;

  [[nodiscard]] std::array<const Expr*, 4> formulas() const { return {each, group, fold_formula, result}; }

  [[nodiscard]] bool takes(Change change) const;
  [[nodiscard]] bool takes_priority() const {
    return by_priority || base == LayerBase::Override || base == LayerBase::Sequence;
  }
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

enum class Form : uint8_t { Input, Stat, Roll, Pool, Link, Slot, List };
// These pass through steps and layers.
constexpr bool has_steps(Form form) { return form == Form::Input || form == Form::Stat || form == Form::Roll; }
constexpr bool is_input_or_stat(Form form) { return form == Form::Input || form == Form::Stat; }

enum class Refit : uint8_t { Keep, Shift, Scale };  // Keep also clamps.

// What a member is to all of its kind's descendants.
struct Member : Named {
  Id kind = no_id;         // That declares it.
  Form form = Form::Stat;  // There. A sub-kind may turn an input into a stat, and back.
  Type type;
  bool takes_context = false;
  std::vector<Parameter> context;
  Id position = no_id;  // In Kind::definitions.

  // If its parameters are an index, it has a cell for each combination, of which the last changes fastest.
  Id first_cell = no_id;
  Id cell_count = 0;
  Id indexed = no_id;            // Of a cell: the member that it belongs to,
  std::vector<Value> arguments;  // and its index.

  Id reverses = no_id;  // A List holds those whose link this is and leads here,
  Id edge = no_id;      // or else the sources of its holder's instances of this effect.

  [[nodiscard]] bool stores_cells() const { return takes_context && (form == Form::Input || form == Form::Pool); }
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
  std::vector<Value> cell_defaults;  // Of an input with an index.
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
  std::vector<const Expr*> innate;  // An Apply for its own body's modifiers, and for each ancestor's.
};

inline constexpr Id world_kind = 0;
inline constexpr Id root_kind = 1;

// A parameter or a `let` of an effect.
struct Field : Named {
  Id effect = no_id;  // That declares it.
  Domain domain;
  bool names_member = false;  // Its type is `stat`. Its formula reads that member.
};

// What a field is to one effect.
struct Binding {
  Id field = no_id;
  bool stored = false;            // A parameter that is set on applying; otherwise a live formula.
  const Expr* formula = nullptr;  // The default, which may be null, or the live formula.
  bool required = false;          // A parameter without a default.
};

// The way from an instance to other entities.
struct Path {
  enum Root : uint8_t { Bearer, Source, World };
  struct Hop {
    Id link;  // Single or `many`.
    Id kind;  // It goes on only to entities of this kind.
  };

  Root root = Bearer;
  Id root_kind = no_id;
  std::vector<Hop> hops;

  [[nodiscard]] Id end_kind() const { return hops.empty() ? root_kind : hops.back().kind; }
};

// `gives`. Each entity on the path bears a tether to the giver, whose own handlers give the effect and take it back.
struct Aura {
  Id effect = no_id;  // That declares it.
  Id tether = no_id;
  Id given = no_id;
  Path path;
  std::vector<Assignment> arguments;  // As the giver works them out. One that reads the target is null.
  Place use;                          // "rallied(bonus = level)"
  Place where;
  Place place;
};

// A tether's name is its giver's, this, and that of what it gives, with a `+` for each earlier one of that name.
inline constexpr std::string_view tether_word = " gives ";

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
  const Expr* address = nullptr;  // The part of `when` that stands for the arguments in `resist(fire) += 1`.
  std::string condition;          // The rest of it, as written.
  std::optional<Path> path;
  const Local* target = nullptr;  // The entity at the end of the path.
};

struct Clause {
  ClauseKind kind = ClauseKind::Uses;
  const Expr* formula = nullptr;  // Null if it was left out, as it may be in `uses` and `only strongest`.
  Id subject = no_id;             // The slot, the family that is excluded, replaced or the rivals, or the event.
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
  // The others are made by the engine, come after all that are declared, and are never shown or named.
  enum Purpose : uint8_t {
    Declared,
    Innate,  // Holds the modifiers and auras of a kind's body. Each entity of the kind bears one.
    Edge,    // One item of a stored list: its source.
    Tether,  // See Aura. Its parameters are the giver and what it gave.
  };

  Purpose purpose = Declared;
  Id serves = no_id;  // That kind, member or aura.
  bool abstract = false;
  Id bearer = root_kind;
  Id source = no_id;  // The kind of source that it must be given, if any.
  std::vector<Id> parents;
  std::vector<Id> children;
  std::vector<Id> families;  // Itself and all its ancestors, sorted.

  std::vector<Binding> bindings;  // In the order that defaults are filled in.
  std::vector<Id> parameters;     // The stored fields, in the order of positional arguments.
  std::vector<const Modifier*> modifiers;
  std::vector<const Modifier*> far_modifiers;  // Those with a path.
  std::vector<Id> auras;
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
  uint64_t fingerprint = 0;                        // See fingerprint.h.
  std::shared_ptr<const Translation> translation;  // May be null. Labels, docs and reasons are in its language already.

  std::vector<Enum> enums;
  std::vector<Constant> constants;
  std::vector<Function> functions;
  std::vector<Table> tables;
  std::vector<Layer> layers;
  std::vector<Kind> kinds;
  std::vector<Member> members;
  std::deque<Member> cells;  // Their ids follow those of the members. Only hosts, saves and creations name them.
  std::vector<Attribute> attributes;
  std::vector<Aura> auras;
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

  std::multimap<std::string, Symbol, std::less<>> spellings;  // Of effects and presets, as for an enum's members.

  Tree tree;
  std::deque<Definition> definitions;
  std::deque<Modifier> modifiers;
  std::deque<Handler> handlers;

  // Each gives no_id if there is no such thing. Former names are found too.
  [[nodiscard]] Id find(Sort sort, std::string_view wanted) const;
  [[nodiscard]] Id find_member(Id kind, std::string_view wanted, bool slot = false) const;
  [[nodiscard]] Id find_field(Id effect, std::string_view wanted) const;

  // These also know `was`, and the second finds a cell as `resist(fire)`.
  [[nodiscard]] Id find_saved(Sort sort, std::string_view wanted) const;
  [[nodiscard]] Id find_saved_member(Id kind, std::string_view wanted) const;
  [[nodiscard]] Id find_saved_field(Id effect, std::string_view wanted) const;
  [[nodiscard]] Id find_cell(Id member, std::string_view wanted) const;  // By what stands in the brackets.
  [[nodiscard]] Id find_attribute(Id of, std::string_view wanted) const;

  // A member or a cell.
  [[nodiscard]] const Member& member(Id id) const {
    return id < members.size() ? members[id] : cells[id - members.size()];
  }
  // The member that a cell belongs to, or else the member itself.
  [[nodiscard]] Id whole_member(Id id) const { return id < members.size() ? id : member(id).indexed; }
  // How many values an index of this domain has, and the first of them. None if it cannot be an index.
  [[nodiscard]] std::pair<size_t, Value> index_range(const Domain& domain) const;
  [[nodiscard]] Id cell_at(const Member& member, std::span<const Value> index) const;
  [[nodiscard]] size_t declared_effects() const;

  [[nodiscard]] bool is_plain_value(Type type, Value value) const;  // Of this type, and no reference.
  [[nodiscard]] const NameMap<Symbol>& name_space(Sort sort) const;
  [[nodiscard]] const Named& named(Symbol symbol) const;
  [[nodiscard]] bool fits(Type given, Type wanted) const;
  [[nodiscard]] bool is_a(Id kind, Id ancestor) const {
    return kind >= ancestor && kind <= kinds[ancestor].last_descendant;
  }
  [[nodiscard]] const Definition& definition(Id kind, Id member) const {
    return *kinds[kind].definitions[this->member(member).position];
  }

  // The effects of a family that can be applied, in order of declaration.
  [[nodiscard]] std::vector<Id> family_members(Id family) const;

  // Why such a modifier cannot go on a member of this kind, or an empty string.
  [[nodiscard]] std::string modifier_problem(Id kind, Id member, Change change, Id layer, bool has_priority) const;

  // A phrase in the rules' language, with a part for each `{}`.
  template <typename... Parts>
  [[nodiscard]] std::string say(Phrase phrase, const Parts&... parts) const {
    return fill_phrase(phrase, phrase, 1, {join(parts)...});
  }
  // The same for words that go by a number. That is the first part.
  template <typename... Parts>
  [[nodiscard]] std::string say_counted(Phrase one, Phrase many, double amount, const Parts&... parts) const {
    return fill_phrase(one, many, amount, {join(amount), join(parts)...});
  }
  [[nodiscard]] std::string fill_phrase(Phrase one, Phrase many, double amount,
                                        std::initializer_list<std::string> parts) const;
};

// Whether `scaled by` changes such a modifier.
constexpr bool is_scalable(Change change, Type type) {
  return type.tag == Type::Number && change != Change::Set && change != Change::AtLeast && change != Change::AtMost;
}

// Why a value of this type cannot be changed in this way, or an empty string.
std::string change_problem(Type type, Change change);

}  // namespace sw
