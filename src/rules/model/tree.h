// The typed tree: the one meaning of a formula or statement. Register code is lowered from it; tools read it.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "base/operators.h"
#include "base/random.h"
#include "base/source.h"
#include "base/value.h"

namespace sw {

struct Type {
  // Error stands in after a mistake was reported, and fits everywhere. Event is what `emit` gives.
  enum Tag : uint8_t { Error, Void, Number, Bool, Enum, Set, Entity, Instance, None, Event };

  Tag tag = Error;
  Id of = no_id;  // The enum, kind, effect or event.

  [[nodiscard]] bool is_reference() const { return tag == Entity || tag == Instance || tag == None; }
  friend bool operator==(const Type&, const Type&) = default;
};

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

// A variable, or a parameter of a function, action, event or context. It is known by its address.
struct Local {
  std::string name;
  Domain domain;
  Place place;
  bool assignable = false;
};

enum class Property : uint8_t { Stacks, Elapsed, Remaining, Active, Source, Bearer };
enum class Query : uint8_t { Count, Sum, Min, Max, Newest, Oldest };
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
  Operate,   // op [a] or [a, b]
  Clamp,     // [x, low, high]
  Lerp,      // [a, b, t]
  And,       // [a, b]
  Or,        // [a, b]
  If,        // [condition, then, else]
  Match,     // [subject, key, result, key, result..., else]; `else` may be null
  Call,      // function id [an argument for each parameter]
  Table,     // table id [x]
  Exists,    // [reference]
  Same,      // [reference, reference]
  Is,        // [reference]; id is a kind, or for an instance a family
  Member,    // member id [entity], or with explicit arguments [entity, one for each context parameter]
  Part,      // part of member id, operands as for Member; `step` names the step or layer for Before and After
  Field,     // field id [instance]
  Property,  // property [instance]
  InForce,   // The newest instance in force of family id on [entity], or none.
  OrElse,    // [a Field or Property of an InForce]: `value` if that family has no instance in force.
  Query,     // query over family id, binding `local`: [entity, where, each]; the last two may be null
  Draw,      // draw [arguments]; for Pick [result, weight, result, weight...]
  Create,    // kind id, `arguments` by member, then [Apply...], whose bearer is null; `preset` if one was named
  Apply,     // effect id, `arguments` by field: [bearer, source]; source may be null
  Emit,      // event id [entity, an argument for each parameter]
  Outcome,   // parameter number id of [event]; no_id is `cancelled`
  Act,       // action id [an argument for each parameter]
  Mean,      // `mean`, or `odds` when the formula is a bool: [formula, trials]; trials may be null
};

// What evaluating a formula may do besides reading.
namespace does {
inline constexpr uint8_t draw = 1;
inline constexpr uint8_t write = 2;
inline constexpr uint8_t wait = 4;
inline constexpr uint8_t read_now = 8;
inline constexpr uint8_t explore = 16;
}  // namespace does

struct Expr;

struct Assignment {
  Id id;
  const Expr* value;
};

struct Expr {
  Node node = Node::Constant;
  Op op = Op::Add;
  Property property = Property::Stacks;
  Query query = Query::Count;
  Part part = Part::Base;
  DrawKind draw = DrawKind::Chance;
  uint8_t does = 0;
  uint16_t depth = 1;  // Depth and size count functions as if written out.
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
  For,     // value: a Query, whose local the body sees
  Return,  // value, which may be null
  Refuse,  // text
  Cancel,
  Remove,         // value: an instance
  RemoveFamily,   // family from target, by value, which may be null
  Destroy,        // value
  Batch,          // body
  Wait,           // value
  Expect,         // value, `within` target, which may be null
  ExpectRefused,  // body
};

struct Stmt;
using Block = std::vector<const Stmt*>;

struct Stmt {
  Verb verb = Verb::Do;
  Change change = Change::Set;
  Id family = no_id;
  const Local* local = nullptr;
  const Expr* target = nullptr;
  const Expr* value = nullptr;
  Block body;
  Block otherwise;
  std::string text;
  Place place;
};

// Owns the nodes of a pack or of a snippet.
struct Tree {
  std::deque<Expr> exprs;
  std::deque<Stmt> stmts;
  std::deque<Local> locals;
  size_t written_out = 0;  // The nodes that its calls, presets and defaults stand for.
};

}  // namespace sw
