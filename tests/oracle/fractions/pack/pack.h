// A generated pack, in the oracle's own terms. It shares nothing with the engine but the text that `print` writes.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "pack/constructs.h"

namespace oracle {

// Every pack has one enum, one slot, the world's `trace`, which records the order in which handlers ran, the action
// `next_draw`, which shows where the generator stands, and for each stored list an action that gives its items.
inline constexpr const char* elements[] = {"fire", "cold", "acid"};
inline constexpr int element_count = 3;
inline constexpr int no_member = -1;  // The `none` of an enum, and of effects as values.
inline constexpr int slot_room = 3;
inline constexpr int trace_member = 0;
inline constexpr int next_draw_top = 999'999;

inline constexpr int root_kind = 0;
inline constexpr int world_kind = 1;

struct Type {
  enum Sort : uint8_t { Number, Bool, Element, Set, Entity, Instance, Effect };

  Sort sort = Number;
  int of = 0;  // The kind or the family.
};

struct Formula {
  Op op = Op::Absent;
  std::vector<Formula> operands;
  int number = 0;  // A constant's value, or which member, effect, event and so on is meant.
  std::string name;
  std::vector<Formula> arguments;

  explicit operator bool() const { return op != Op::Absent; }
};

enum class Change : uint8_t { Add, Subtract, Increase, Reduce, Multiply, Divide, Set, AtLeast, AtMost };

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  Act act = Act::Do;
  std::vector<Formula> operands;
  int number = 0;  // A family, or the sort of what is assigned.
  std::string name;
  Change change = Change::Set;
  Block body;
  Block otherwise;
};

// Of whole numbers.
struct Range {
  int low = 0;
  int high = 0;
};

struct Parameter {
  std::string name;
  Type type;
  Formula preset;  // Its default, if it has one.
  std::optional<Range> range;
  bool is_inherited = false;  // Named again, for a new default.
};

// The first five are also the standard layers' numbers.
enum Base : uint8_t { Flat, Percent, Factor, Override, Limits, Sequence };
inline constexpr int standard_layers = 5;
inline constexpr const char* base_words[] = {"flat", "percent", "factor", "override", "limits", "sequence"};

struct Layer {
  enum Fold : uint8_t { Sum, Product, Max, Min };
  enum Order : uint8_t { Applied, Strongest, Priority };

  std::string name;
  Base base = Flat;
  Order order = Applied;
  Formula group_by;
  Formula each;
  std::optional<Fold> fold;
  Formula fold_formula;
  Formula result;
};

struct Step {
  std::string name;
  std::optional<int> layer;
  Change change = Change::Set;
  Formula amount;
  Formula when;
};

// What a sub-kind does to a member that it inherits.
struct Alteration {
  enum How : uint8_t { NewDefault, Replacement, StepBefore, StepAfter };

  int kind = 0;
  How how = NewDefault;
  Formula base;
  Step step;
  std::string beside;
};

enum class Refit : uint8_t { Keep, Shift, Scale };

struct Pool {
  Formula low;
  Formula top;
  Formula starts;
  bool whole = false;
  Refit on_raise = Refit::Keep;
  Refit on_lower = Refit::Keep;
};

struct Member {
  enum Form : uint8_t { Input, Stat, Roll, Pool, Link, List };

  std::string name;
  Form form = Stat;
  int kind = root_kind;
  Type type;
  Formula base;  // An input's default, or the formula.
  std::optional<Range> range;
  std::vector<Parameter> context;
  std::vector<Step> steps;
  bool in_pipeline = false;
  std::vector<Alteration> alterations;  // A kind's come after its parent's.
  oracle::Pool pool;
  std::optional<int> by;  // The link that a list follows backwards.
};

// One of a member's values. The index has a number for each parameter.
struct Cell {
  int member = 0;
  std::vector<int> index;

  auto operator<=>(const Cell&) const = default;
};

// A `for` around a modifier.
struct Loop {
  std::string name;
  Formula path;
  Formula where;
};

struct Modifier {
  int member = 0;
  int layer = 0;
  Change change = Change::Add;
  Formula amount;
  Formula when;
  int priority = 0;
  std::optional<int> phase;
  std::vector<Loop> loops;  // Outermost first.
  Formula path{Op::ImpliedSelf};
  std::vector<Formula> arguments;
};

struct Aura {
  int effect = 0;
  std::vector<Formula> arguments;
  Formula path;
  Formula where;
};

enum class Trigger : uint8_t { Start, Expire, End, Every, Event, Applying, Again, Whenever, Change };

struct Handler {
  Trigger trigger = Trigger::Start;
  int subject = 0;  // The event, or the family that is being applied.
  Formula formula;  // The period, or what is watched.
  int priority = 0;
  bool always = false;
  std::optional<int> phase;
  Block body;
};

// What both kinds and effects hold, and add to their parents'.
struct Body {
  std::vector<Modifier> modifiers;
  std::vector<Aura> auras;
  std::vector<Handler> handlers;
};

struct Kind : Body {
  std::string name;
  std::optional<int> parent;
};

struct Pace {
  Formula rate;
  Formula when;
};

struct Again {
  enum How : uint8_t { Refresh, Restart, Extend, Ignore, Separate };

  How how = Refresh;
  Formula up_to;
};

struct EventCount {
  Formula count;
  int event = 0;
  bool on_source = false;
};

// A `let`, or an argument that the effect binds for its parent.
struct LiveFormula {
  std::string name;
  Formula formula;
  bool binds = false;
};

struct Effect : Body {
  bool is_abstract = false;
  std::vector<int> parents;
  std::vector<int> lineage;  // Its ancestors, eldest first, and then itself.
  int bearer = root_kind;
  std::optional<int> source;
  std::vector<Parameter> parameters;
  std::vector<LiveFormula> live;

  // The clauses, each of which replaces a parent's.
  Formula uses;
  Formula requirement;
  std::optional<int> excludes;
  Formula active_when;
  std::optional<Formula> only_strongest;
  Formula lasts;
  std::optional<EventCount> lasts_events;
  Formula lasts_while;
  std::optional<std::vector<Formula>> phases;  // An absent duration is `forever`.
  std::optional<Again> again;
  bool per_source = false;
  Formula most_stacks;
  std::optional<std::vector<int>> replaces;
  std::optional<std::vector<Pace>> paces;
  Formula scaled_by;
};

struct Table {
  bool linear = false;
  std::vector<std::pair<int, int>> rows;  // In hundredths, by rising key.
};

// Its keys are an element and a number.
struct KeyedTable {
  std::vector<Table> by_element;  // One with no rows is missing.
  int otherwise = 0;
};

struct Function {
  std::vector<Parameter> parameters;
  Formula formula;
};

struct Event {
  std::vector<Parameter> parameters;
};

struct Action {
  std::vector<Parameter> parameters;
  Block body;
};

struct Pack {
  std::vector<Parameter> element_fields;
  std::vector<std::vector<Formula>> element_arguments;
  std::vector<Kind> kinds;
  std::vector<Layer> layers;
  std::vector<Table> tables;
  KeyedTable chart;
  std::vector<Function> functions;
  std::vector<Member> members;
  std::vector<Effect> effects;
  std::vector<Event> events;
  std::vector<Action> actions;
  std::vector<Formula> presets;

  [[nodiscard]] bool is_a(int kind, int ancestor) const;
  [[nodiscard]] bool has(int kind, int member) const { return is_a(kind, members[member].kind); }
  [[nodiscard]] bool is_assignable(int member) const;  // In every kind that has it.
  [[nodiscard]] int kind_made_by(const Formula& creation) const;
  [[nodiscard]] std::vector<const Body*> bodies_of_kind(int kind) const;
  [[nodiscard]] std::vector<const Handler*> handlers_of_kind(int kind) const;
  [[nodiscard]] std::vector<Step> steps_with_standard_layers(int member) const;

  // cells.cpp
  [[nodiscard]] bool is_indexed(int member) const;
  [[nodiscard]] bool has_default_cell(int member) const;
  [[nodiscard]] std::vector<Cell> cells_of(int member) const;
  [[nodiscard]] std::vector<Formula> index_of(const Cell& cell) const;  // As constant arguments.

  [[nodiscard]] bool in_family(int effect, int family) const;
  [[nodiscard]] std::vector<int> applicable(int family) const;
  [[nodiscard]] std::vector<const Body*> bodies_of_effect(int effect) const;
  [[nodiscard]] std::vector<const Parameter*> parameters_of(int effect) const;  // Those that it leaves unbound.
  [[nodiscard]] const Formula* live_formula(int effect, const std::string& name) const;
  [[nodiscard]] std::vector<const Handler*> handlers_of_effect(int effect) const;

  // Whose clause of this sort the effect has: its own, or else the nearest ancestor's.
  template <typename Clause>
  [[nodiscard]] int giver_of(int effect, Clause Effect::* sort) const {
    int giver = effect;
    for (const int ancestor : effects[effect].lineage) {
      if (effects[ancestor].*sort) giver = ancestor;
    }
    return giver;
  }

  template <typename Clause>
  [[nodiscard]] const Clause& clause(int effect, Clause Effect::* sort) const {
    return effects[giver_of(effect, sort)].*sort;
  }
};

template <typename List>
int size_of(const List& list) {
  return static_cast<int>(list.size());
}

inline Formula hundredths(int count) { return {Op::Number, {}, count}; }
inline Formula whole_number(int value) { return hundredths(100 * value); }
inline Formula truth_value(bool value) { return {Op::Literal, {}, value, value ? "true" : "false"}; }
inline Formula element(int which) { return {Op::Literal, {}, which, elements[which]}; }
inline Formula variable(const std::string& name) { return {Op::Variable, {}, 0, name}; }

std::string print(const Pack& pack);
std::string print(const Formula& formula);

}  // namespace oracle
