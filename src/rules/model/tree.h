// The typed tree: the one meaning of a formula or statement. Register code is lowered from it; tools read it.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/operators.h"
#include "base/random.h"
#include "base/source.h"
#include "base/value.h"

namespace sw {

struct Type {
  // Error stands in after a mistake was reported, and fits everywhere. Event is what `emit` gives, Die an item of a
  // `throw`, and List a `many` link: none of these three can be stored.
  enum Tag : uint8_t {
    Error,
    Void,
    Number,
    Bool,
    Enum,
    Set,
    Entity,
    Instance,
    None,
    Event,
    Dice,
    Text,
    Effect,
    Die,
    List
  };

  Tag tag = Error;
  Id of = no_id;          // The enum, kind, effect or event. An Effect of no_id is any effect.
  bool optional = false;  // An Enum that may be `none`, as every Effect may.

  [[nodiscard]] bool is_reference() const { return tag == Entity || tag == Instance || tag == None; }
  [[nodiscard]] Addends addends() const {
    return tag == Set ? Addends::Sets : (tag == Dice ? Addends::Dice : Addends::Numbers);
  }
  [[nodiscard]] bool is_choice() const { return tag == Enum || tag == Effect; }
  friend bool operator==(const Type& a, const Type& b) { return a.tag == b.tag && a.of == b.of; }
};

constexpr Type effect_type(Id family) { return {Type::Effect, family, true}; }

inline constexpr Type dice_type{Type::Dice};
inline constexpr Type number_type{Type::Number};
inline constexpr Type bool_type{Type::Bool};

// What may be stored in an input or a parameter.
struct Domain {
  Type type;
  bool whole = false;
  double low = -infinity;
  double high = infinity;

  [[nodiscard]] bool restricts() const { return whole || low != -infinity || high != infinity; }

  // Whether a number fits. If it does, float noise is taken off it.
  bool admit(Value& value) const {
    Value kept = value;
    if (whole && kept != std::floor(kept)) {
      if (!number::whole(kept)) return false;
      kept = number::round(kept);
    }
    if (kept < low || kept > high) {
      if (number::less(kept, low) || number::less(high, kept)) return false;
      kept = kept < low ? low : high;
    }
    value = kept;
    return true;
  }
};

struct Expr;

// A variable, or a parameter of a function, action, event or context. It is known by its address.
struct Local {
  std::string name;
  Domain domain;
  Place place;
  bool assignable = false;
  const Expr* presets = nullptr;  // In a loop over presets it counts them, and its name stands for this Match of it.
};

enum class Property : uint8_t { Stacks, Elapsed, Remaining, Active, Source, Bearer, Effect };
enum class Query : uint8_t { Count, Sum, Min, Max, Newest, Oldest, Product, Any, All, Highest, Lowest, Pick };

constexpr bool gives_item(Query query) {
  return query == Query::Newest || query == Query::Oldest || query == Query::Highest || query == Query::Lowest ||
         query == Query::Pick;
}

// What a query goes through, with its `id` and its operands `first` and `second`.
enum class Over : uint8_t {
  Instances,  // Of family id, on entity `first`.
  Members,    // Of enum id; only those in the set `first`, if that is not null.
  Range,      // From `first` to `second`.
  Linked,     // The entities in `many` link id of entity `first`.
  Entities,   // All of kind id.
  Effects,    // Those of family id that can be applied.
  Throws,     // `first` results of the formula `second`.
};

enum class DiePart : uint8_t { Face, Rank, Alike };

enum class Part : uint8_t { Base, Before, After, PoolMin, PoolMax };

constexpr bool is_bound(Part part) { return part == Part::PoolMin || part == Part::PoolMax; }

// What each node's `operands` and other fields hold.
enum class Node : uint8_t {
  Constant,  // value. `id` is the named constant that it came from, if any.
  Local,     // local
  Incoming,  // `value`: what enters a step or layer.
  Self,
  This,
  World,
  Now,
  Operate,    // op [a] or [a, b]
  Clamp,      // [x, low, high]
  Lerp,       // [a, b, t]
  And,        // [a, b]
  Or,         // [a, b]
  If,         // [condition, then, else]
  Match,      // [subject, key, result, key, result..., else]; `else` may be null
  Call,       // function id [an argument for each parameter]
  Table,      // table id [a value for each key]
  Let,        // local = [value] in [body]
  Attribute,  // attribute id of [an enum's member], or constant field id of [an effect]
  Listed,     // The edge by which stored list id of [entity] holds [entity], or none.
  Exists,     // [reference]
  Same,       // [reference, reference]
  Is,         // [reference or effect]; id is a kind, or else a family
  Member,     // member id [entity], or with explicit arguments [entity, one for each context parameter]
  Part,       // part of member id, operands as for Member; `step` names the step or layer for Before and After
  Field,      // field id [instance]
  Property,   // property [instance]
  InForce,    // The newest instance in force of family id on [entity], or none.
  OrElse,     // [a Field or Property of an InForce]: `value` if that family has no instance in force.
  Query,      // query, as `over` says, binding `local`: [first, where, each, second]; any may be null
  Draw,       // draw [arguments]; for Pick [result, weight, result, weight...]
  Create,     // kind id, `arguments` by member, then [Apply...], whose bearer is null; `preset` if one was named
  Apply,      // effect id, `arguments` by field: [bearer, source]; source may be null. A third operand is the effect of
  // family id to apply, or the instance to copy. `flags` are apply_flags.
  Emit,     // event id [entity, an argument for each parameter]
  Outcome,  // parameter number id of [event]; no_id is `cancelled`. Or DiePart id of [die].
  Act,      // action id [an argument for each parameter]
  Mean,     // `mean`, or `odds` when the formula is a bool: [formula, trials]; trials may be null
};

// What evaluating a formula may do besides reading.
namespace does {
inline constexpr uint8_t draw = 1;
inline constexpr uint8_t write = 2;
inline constexpr uint8_t wait = 4;
inline constexpr uint8_t read_now = 8;
inline constexpr uint8_t explore = 16;
inline constexpr uint8_t survey = 32;  // Goes through all entities of a kind.
}  // namespace does

namespace apply_flags {
inline constexpr uint8_t result_taken = 1;  // A refusal gives none, instead of refusing the whole operation.
inline constexpr uint8_t start_later = 2;   // Part of a creation: gives the instance only if it has yet to start.
inline constexpr uint8_t given = 4;         // By an aura, so it stands apart from all others of its effect.
}  // namespace apply_flags

struct Assignment {
  Id id;
  const Expr* value;
};

struct Expr {
  Node node = Node::Constant;
  Op op = Op::Add;
  Property property = Property::Stacks;
  Query query = Query::Count;
  Over over = Over::Instances;
  Part part = Part::Base;
  DrawKind draw = DrawKind::Chance;
  uint8_t does = 0;
  uint8_t flags = 0;
  bool derived = false;  // It spells out what is written at its place, and people should be shown that.
  uint16_t depth = 1;    // Depth and size count functions as if written out.
  uint32_t size = 1;
  Type type;
  Id id = no_id;
  Id preset = no_id;
  Value value = 0;
  const Local* local = nullptr;
  std::string_view step;
  std::vector<const Expr*> operands;
  std::vector<Assignment> arguments;
  Place place;

  const Expr& operator[](size_t index) const { return *operands[index]; }
};

enum class Verb : uint8_t {
  Let,     // local = value
  Assign,  // target change value; the target is a Local, Member, Field or Property
  Do,      // value: an Apply, Emit, Act or Create whose result nobody takes
  If,      // value, body, otherwise
  While,   // value, body
  Repeat,  // value, body
  For,     // value: a Query, whose local the body sees, and whose `each` is the order
  Return,  // value, which may be null
  Refuse,  // text
  Cancel,
  Remove,         // value: an instance
  RemoveFamily,   // family from target, by value, which may be null
  Destroy,        // value
  Batch,          // body
  Wait,           // value
  Expect,         // value, and perhaps a target: after `==` what it is `within`, after `>=` the top of a range
  ExpectRefused,  // body
};

struct Stmt;
using Block = std::vector<const Stmt*>;

struct Stmt {
  Verb verb = Verb::Do;
  Change change = Change::Set;
  bool derived = false;  // As for an Expr.
  Id family = no_id;
  const Local* local = nullptr;
  const Expr* target = nullptr;
  const Expr* value = nullptr;
  Block body;
  Block otherwise;
  std::string text;
  Place place;
};

// Whether a statement is `expect X in LOW..HIGH`.
inline bool expects_range(const Stmt& expect) { return expect.target && expect.value->op == Op::GreaterEqual; }

// Owns the nodes of a pack or of a snippet.
struct Tree {
  std::deque<Expr> exprs;
  std::deque<Stmt> stmts;
  std::deque<Local> locals;
  std::map<std::string, Id, std::less<>> text_numbers;
  std::vector<std::string> texts;  // Those of a snippet are numbered on from those of its pack.
  size_t written_out = 0;          // The nodes that its calls, presets and defaults stand for.
};

}  // namespace sw
