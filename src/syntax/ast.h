// The syntax tree: what a file says, with no names looked up.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/display.h"
#include "base/gaps.h"
#include "base/operators.h"
#include "base/source.h"
#include "syntax/clauses.h"

namespace sw::syntax {

struct Name {
  std::string_view text;
  Place place;

  explicit operator bool() const { return !text.empty(); }
};

// What each shape's `items` and other fields hold.
enum class Shape : uint8_t {
  Error,
  Number,  // number
  Bool,    // number
  None,
  Name,  // name
  Self,
  This,
  Source,
  World,
  Operate,  // op [a] or [a, b]
  And,
  Or,
  In,
  Is,     // [a] name
  If,     // [condition, then, else]
  Match,  // [subject, key, result...]; the key of `else` is null
  Pick,   // [result, weight...]
  Dice,   // [count, sides]
  Unit,   // [a] name
  List,
  Call,   // [callee] arguments
  Dot,    // [a] name
  With,   // [creation, effect...]
  Query,  // name(variable in [source, where, each]); the last two may be null
  Range,  // [low, high]
  Every,  // name; `variable` is the word `effect` or `preset`, if that is there
  Let,    // variable = [value] in [body]; `type` if one is written
  Cell,   // name: a sheet's cell, which is read once the type of its `column` is known
  Text,   // name, without its quotes
  Apply,  // arguments [to, by, what]; the first two may be null
  Emit,   // name arguments [on], which may be null
};

struct Expr;
struct Column;

struct Argument {
  Name name;                       // Empty when it goes by position.
  const Expr* value = nullptr;     // Null for a sheet's empty cell.
  const Column* column = nullptr;  // If it is from a sheet.
  const Expr* cell = nullptr;      // The whole `resist(fire)`, if the name has an index.
};

struct TypeName {
  enum Form : uint8_t { Plain, Set, Many, Effect };

  Name name;
  Form form = Plain;
  const Expr* low = nullptr;
  const Expr* high = nullptr;
};

struct Expr {
  Shape shape = Shape::Error;
  Op op = Op::Add;
  bool percent = false;
  bool bracketed = false;
  uint32_t depth = 1;
  double number = 0;
  Name name;
  Name variable;
  const TypeName* type = nullptr;
  const Column* column = nullptr;
  std::vector<const Expr*> items;
  std::vector<Argument> arguments;
  Place place;

  const Expr& operator[](size_t index) const { return *items[index]; }
};

// What every declaration, parameter and step begins with.
struct Head {
  Name name;
  std::string label;
  std::string doc;
  std::vector<std::string> former_names;
  const Source* first_source = nullptr;  // Where the name was first declared, if this replaces that declaration.
  std::vector<std::string> lost_names;   // As in Named.
  size_t steady_positions = SIZE_MAX;
  std::vector<std::string> saved_names;
  Display display;
  std::string key;         // By which other sheets refer to a row,
  bool has_alias = false;  // and whether it also answers to its name in lower case.

  [[nodiscard]] const Source* origin() const { return first_source ? first_source : name.place.source; }
  [[nodiscard]] bool answers_to(std::string_view wanted) const {
    return name.text == wanted || std::find(former_names.begin(), former_names.end(), wanted) != former_names.end();
  }
};

struct Parameter : Head {
  TypeName type;
  const Expr* initial = nullptr;
};

struct Stmt;
using Block = std::vector<const Stmt*>;

struct Stmt {
  enum Verb : uint8_t {
    Let,     // name type value
    Assign,  // target change value
    Do,      // value
    If,      // value body otherwise
    While,
    Repeat,
    For,  // value: a Query, whose `each` is the order
    Return,
    Refuse,  // text
    Cancel,
    Remove,  // value `from` target `by` other
    Destroy,
    Batch,
    Wait,
    Expect,  // value `within` other; the value may be an In of a Range
    ExpectRefused,
  };

  Verb verb = Do;
  Change change = Change::Set;
  Name name;
  TypeName type;
  const Expr* target = nullptr;
  const Expr* value = nullptr;
  const Expr* other = nullptr;
  Block body;
  Block otherwise;
  std::string text;
  Place place;
};

struct Step : Head {
  bool layer = false;
  Change change = Change::Set;
  const Expr* amount = nullptr;
  const Expr* when = nullptr;
};

// One `for` around a modifier.
struct Loop {
  Name variable;
  const Expr* path = nullptr;
  const Expr* where = nullptr;
};

struct Modifier {
  std::vector<Loop> loops;      // Outermost first.
  const Expr* owner = nullptr;  // The path to the target, or null for the bearer.
  Name member;
  const Expr* call = nullptr;  // The target with its arguments, if it has some.
  Change change = Change::Add;
  const Expr* amount = nullptr;
  const Expr* when = nullptr;
  const Expr* priority = nullptr;
  Name layer;
  Place place;
};

struct Handler {
  enum Word : uint8_t { On, OnApplying, OnChange, Every, Whenever };

  Word word = On;
  Name subject;   // What follows `on`, or the family of `on applying`,
  Name variable;  // and its name for the instance.
  const Expr* formula = nullptr;
  const Expr* priority = nullptr;
  bool always = false;
  Block body;
  Place place;
};

// `gives EFFECT to PATH where C`
struct Aura {
  const Expr* effect = nullptr;
  const Expr* path = nullptr;
  const Expr* where = nullptr;
  Place place;
};

struct Clause {
  ClauseKind kind = ClauseKind::Uses;
  const Expr* formula = nullptr;
  const Expr* when = nullptr;
  std::vector<Name> names;  // Its slot, its effects, its event, or the word after `again`.
  bool on_source = false;
  std::string text;
  Place place;
};

struct Phase : Head {
  const Expr* duration = nullptr;
  std::vector<Modifier> modifiers;
  std::vector<Handler> handlers;
  Place place;
};

// What follows `from`: a sheet, and how to read it.
struct SheetSource {
  // `max_hp from "hitPointsMaximum" in ms`
  struct Mapping {
    Name target;
    Name heading;
    Name unit;
    double factor = 1;
    bool scales = false;  // It has a unit or a factor.
  };

  std::string file;
  Name name_pattern;
  Name key;
  std::vector<Mapping> mappings;
  std::vector<Name> ignored;
  size_t skipped = 0;
  bool ignores_others = false;
  bool skips_unnamed = false;
  bool sideways = false;
};

struct Decl;

struct PackLine {};
struct ClockLine {};
struct SheetsLine {};  // `sheets in "windows-1252"`

struct Use {
  std::string target;
  std::string selection;  // "@base+hard"
  bool bundled = false;
};

struct Enum {
  struct Member : Head {
    std::vector<Argument> arguments;
    std::vector<Argument> settings;  // From `set move.ember.power = ...`.
  };

  std::vector<Parameter> fields;
  std::vector<Member> members;
  SheetSource sheet;
};

struct Constant {
  TypeName type;
  const Expr* formula = nullptr;
};

struct Function {
  std::vector<Parameter> parameters;
  const Expr* body = nullptr;
  TypeName result;
};

struct Table {
  std::vector<Parameter> keys;  // None for the one number of a plain table.
  bool linear = false;
  bool grid = false;
  const Expr* otherwise = nullptr;
  std::vector<const Expr*> entries;  // Each is its keys and then its value, which is null for an empty cell.
  SheetSource sheet;
  std::vector<std::string> columns;
};

struct Layer {
  Name base;
  Name order;
  Name fold;  // Its word, or else the start of its formula.
  const Expr* fold_formula = nullptr;
  const Expr* each = nullptr;
  const Expr* group = nullptr;
  const Expr* result = nullptr;
};

struct Pipeline {
  std::vector<Step> steps;
};

struct Kind {
  Name parent;
  std::vector<Decl*> body;
};

// The keyword tells an input, stat, roll, pool, link and slot apart. A pool's bounds are in its type.
struct Member {
  std::vector<Parameter> context;
  TypeName type;
  const Expr* formula = nullptr;
  Name pipeline;
  bool copied_pipeline = false;  // A change to its steps made a pipeline's steps its own.
  bool has_steps = false;
  std::vector<Step> steps;
  std::vector<Argument> cell_defaults;  // From `set resist(fire) = ...`.
  Name by;                              // The link that a `many` link is the reverse of.
  Name on_raise;
  Name on_lower;
};

struct Effect {
  struct Parent {
    Name name;
    std::vector<Argument> arguments;
  };

  bool abstract = false;
  std::vector<Parameter> parameters;
  std::vector<Parameter> lets;
  std::vector<Parent> parents;
  std::vector<Argument> settings;  // From `set effect.parameter = ...`.
  Name bearer;
  Name source;
  std::vector<Modifier> modifiers;
  std::vector<Handler> handlers;
  std::vector<Clause> clauses;
  std::vector<Aura> auras;
  std::vector<Phase> phases;
};

// A modifier, a `for` or a `gives` in the body of a kind.
struct Innate {
  std::vector<Modifier> modifiers;
  std::vector<Aura> auras;
};

struct Preset {
  const Expr* creation = nullptr;
};

// `effects NAME from "file"` or `presets NAME from "file"`.
struct Rows {
  SheetSource sheet;
};

struct Event {
  std::vector<Parameter> parameters;
};

// Also a scenario.
struct Action {
  std::vector<Parameter> parameters;
  Block body;
  TypeName result;
};

// Its label is its name.
struct Test {
  std::string at;
  Block body;
};

// A revision or a variant.
struct Changes {
  std::string date;
  std::vector<Name> parents;
  std::vector<Decl*> body;
};

struct Edit {
  enum Verb : uint8_t { Replace, Remove, Rename, Set, ReplaceStep, InsertStep, RemoveStep };

  Verb verb = Replace;
  Name keyword;  // Narrows the search, as in `remove enum movement`.
  std::vector<Name> path;
  Name other;  // The new name, or the step to insert beside.
  bool before = false;
  const Step* step = nullptr;
  const Expr* value = nullptr;
  const Expr* cell = nullptr;  // As in Argument.
  Decl* replacement = nullptr;
};

struct Decl : Head {
  Name keyword;
  Place extent;
  Name owner;  // The kind in `stat hero.luck = 1`.
  bool removed = false;
  bool from_change = false;   // It was added by a revision or variant, or to a kind from outside.
  bool changed_form = false;  // It was replaced, and became an input or stopped being one.
  std::variant<PackLine, ClockLine, SheetsLine, Use, Enum, Constant, Function, Table, Layer, Pipeline, Kind, Member,
               Handler, Innate, Effect, Preset, Rows, Event, Action, Test, Changes, Edit>
      body;

  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&body);
  }
  template <typename T>
  T* as() {
    return std::get_if<T>(&body);
  }
};

// Owns the nodes of a pack or of a snippet.
struct Store {
  std::deque<Expr> exprs;
  std::deque<Stmt> stmts;
  std::deque<Step> steps;
  std::deque<TypeName> types;
  std::vector<std::shared_ptr<const void>> sheets;
  std::deque<Decl> decls;
  std::deque<std::string> texts;
  Gaps gaps;
  size_t tokens = 0;
  size_t declarations = 0;
};

}  // namespace sw::syntax
