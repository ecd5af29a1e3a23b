// The typed tree as rules text again. Layout, comments and spare brackets are gone, so equal rules print alike.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/wording/written.h"

namespace sw {

// How tightly a formula holds together, loosest first.
enum class Grip : uint8_t { If, Or, And, Not, Compare, Sum, Product, Negate, Power, Whole };

Grip grip_of(const Expr& expr);

// Labels for a switch: the operators on numbers that are written as calls.
#define SW_CALLED_OPERATORS \
  case Op::Floor:           \
  case Op::Ceil:            \
  case Op::Trunc:           \
  case Op::Round:           \
  case Op::RoundEven:       \
  case Op::Abs:             \
  case Op::Sign:            \
  case Op::Sqrt:            \
  case Op::Ln:              \
  case Op::Exp:             \
  case Op::Log10:           \
  case Op::Mod:             \
  case Op::Min:             \
  case Op::Max

// A number as it was written if that says more than its digits, as "20%" and "15 minutes" do. It reads back exactly.
std::string literal_text(const Expr& constant);

// Whether the member, field or property that `expr` reads needs nothing before its name.
bool has_implied_owner(const Expr& expr);

class Printer {
 public:
  enum Mode : uint8_t {
    AsRules,    // Text that loads again.
    ForPeople,  // The same with × for *.
    Canonical,  // For comparing: locals are numbered, and numbers have one spelling.
  };

  // Called for each declaration that is mentioned. Without it, each goes by its own name.
  using Naming = std::function<std::string(const Named&)>;

  explicit Printer(const Rules& rules, Mode mode = AsRules, Naming naming = {})
      : rules_(rules), mode_(mode), naming_(std::move(naming)) {}

  // In brackets if it holds together less tightly than `needed`.
  std::string formula(const Expr& expr, Grip needed = Grip::If);

  // A line for each statement, indented where they nest.
  std::string block(const Block& body);
  std::string braces(const Block& body);  // The same, to follow a heading.

  // "+35", "× 1.25", "at least 6".
  std::string change(Change how, const Expr& amount);

  std::string name(const Named& named) { return naming_ ? naming_(named) : named.name; }
  std::string local(const Local& variable);
  std::string value(Type type, Value constant);
  std::string type(Type of);
  std::string domain(const Domain& of);
  std::string parameters(const std::vector<Parameter>& list);

  // "on struck", "every 2 seconds".
  std::string heading(const Handler& handler);

  // With the clock's unit.
  std::string duration(const Expr& expr);

  // An Apply's effect and arguments: "plate(level = 3)".
  std::string effect(const Expr& apply);

  // A member, or a cell: "resist(fire)".
  std::string member_name(Id id);

  // "[a, b]"
  std::string items(const std::vector<const Expr*>& list);

  // "party.members"
  std::string route(const Path& way);

  // What a modifier goes to. Its amount and its condition are in `written_modifier`.
  struct ModifierWords {
    std::vector<std::string> loops;  // "for m in ship.modules", outermost first.
    std::string owner;               // "m" or "ship". Empty without a path.
    std::string index;               // "(fire)", or empty.
    std::string target;              // "m.resist(fire)"
  };
  ModifierWords modifier_words(const Modifier& modifier);

  // Whole lines: "ship.speed *= 2 when online", "gives rallied to party.members", "order priority".
  std::string modifier(const Modifier& entry);
  std::string aura(const Aura& entry);
  std::vector<std::string> layer_lines(const Layer& layer);

  // For a formula that is to be worked out away from its entity: the names that `self` and `this` have there.
  Printer& from_outside(std::string self, std::string instance) {
    self_ = std::move(self);
    this_ = std::move(instance);
    return *this;
  }

  // Canonical text numbers locals by first mention. This gives parameters their numbers by position instead.
  void declare(const std::vector<const Local*>& list);

 private:
  std::string bare(const Expr& expr);
  std::string constant(const Expr& expr);
  std::string operation(const Expr& expr);
  std::string set_literal(const Expr& expr);
  std::string choices(const Expr& expr, size_t first);
  std::string member(const Expr& expr);
  std::string part(const Expr& expr);
  std::string owner(const Expr& expr);
  std::string family(const Expr& expr);
  std::string member_of(const Expr& entity, Id id);
  std::string attribute(const Expr& expr);
  std::string shorthand(const Shorthand& written);
  std::string let(const Local& variable, const Expr& first);
  std::string let_formula(const Expr& expr);
  std::string source(const Expr& query);
  std::string links(const Path& way, std::string start, size_t from, size_t to);
  std::string whole_change(const Stmt& stmt);
  std::string query(const Expr& expr);
  std::string draw(const Expr& expr);
  std::string creation(const Expr& expr);
  std::string arguments(const Expr& expr, size_t first = 0);
  std::string named_arguments(const Expr& expr, const std::vector<Parameter>& list);
  std::string assignments(std::vector<std::string> pairs);
  std::string path(std::string_view word, const Expr* entity);
  std::string statement(const Stmt& stmt);

  const Rules& rules_;
  Mode mode_;
  Naming naming_;
  std::string self_;
  std::string this_;
  std::vector<const Local*> locals_;
};

}  // namespace sw
