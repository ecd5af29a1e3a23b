// From the typed tree of a goal to a circuit that bounds it in every build. What is not understood becomes unknown.
#pragma once

#include <functional>
#include <map>

#include "analysis/search/circuit.h"
#include "analysis/search/possible_instances.h"

namespace sw::search {

// `formula` may be null.
bool mentions(const Expr* formula, const Local* local);

inline bool reads_rank(const Layer& layer) { return mentions(layer.each, layer.rank); }

class Model {
 public:
  // `self` is the starting entity, in the session's world. Entities that the goals create are left in that world.
  Model(const Problem& problem, const Relevance& relevance, Value self, Circuit& circuit);

  // Each gives a gate.
  Id goal(const Goal& goal);
  Id room(Id slot);
  Id slot_use(const PossibleInstance& instance, const Clause& use);
  Id amount(const PossibleInstance& instance, const Modifier& modifier);  // As its layer ranks it.

  // Whether every choice of the effect meets the requirement, whatever else the build has.
  bool always_holds(Id effect, const Clause& requirement);

  const std::vector<PossibleInstance>& instances(Value entity);

 private:
  // A value. A reference's gate tells whether it exists, and the other fields what it is, as far as that is known.
  struct Symbol {
    Id gate = no_id;
    Value entity = nothing;
    const PossibleInstance* instance = nullptr;
    Id family = no_id;  // The newest instance of it that is in force on `entity`.
    Id rank = no_id;    // Of a die, whose gate is its face.
    Id alike = no_id;

    [[nodiscard]] bool is_entity() const { return is_reference(entity) && family == no_id; }
  };

  struct Scope {
    Value self = none;
    const PossibleInstance* instance = nullptr;
    Id incoming = no_id;
    std::vector<std::pair<const Local*, Symbol>> locals;
  };

  // What may go into one layer of one member.
  struct Modifiers {
    std::vector<Term> terms;
    bool complete = true;  // No handler can add others.
    bool placed = true;    // Their age follows from the order of the choices.
  };

  // One that a query may come to.
  struct Item {
    Symbol value;
    Id when = no_id;
  };

  using Context = std::vector<Symbol>;
  using TermMaker = std::function<void(const PossibleInstance&, Term&)>;

  // Formulas.
  Symbol evaluate(const Expr& expr, const Scope& scope);
  Symbol evaluate_node(const Expr& expr, const Scope& scope);
  Id gate(const Expr& expr, const Scope& scope) { return evaluate(expr, scope).gate; }
  Id condition(const Expr* expr, const Scope& scope) { return expr ? gate(*expr, scope) : circuit_.constant(1); }
  Id both(Id a, Id b);
  Id admitted(Id gate, const Domain& domain);
  Symbol unknown(Type type);
  Id within(Interval range);
  bool spend(size_t gates);
  [[nodiscard]] bool sees_a_draw(const Scope& scope) const;
  Symbol known(Type type, Value value);
  Symbol branch(Id condition, const Expr& then, const std::function<Symbol()>& otherwise, const Scope& scope);
  Symbol match(const Expr& expr, Id subject, size_t key, const Scope& scope);
  Symbol call(const Expr& expr, const Scope& scope);
  Symbol compare(const Expr& expr, const Scope& scope);
  Symbol create(const Expr& expr);
  Symbol mean(const Expr& expr, const Scope& scope);
  Id draw(const Expr& expr, const Scope& scope);
  Id exploding(Id count, Id sides, Id times);

  // Constant data.
  Id select(Id index, double first, size_t count, const std::function<Id(size_t)>& option);
  Id attribute(const Expr& expr, const Scope& scope);
  Id look_up(const Table& table, const Curve& curve, std::span<const Id> keys);

  // Queries.
  Symbol query(const Expr& expr, const Scope& scope);
  std::optional<std::vector<Item>> items_of(const Expr& query, const Scope& scope);
  std::optional<std::vector<Item>> whole_numbers(Id low, Id high);
  std::optional<std::vector<Item>> dice_of(const Expr& query, const Scope& scope);
  Symbol over_items(const Expr& expr, std::vector<Item> items, const Scope& scope);
  Symbol winner(const Expr& expr, const std::vector<Item>& items, const std::vector<Id>& amounts);
  Symbol over_instances(const Expr& expr, const Scope& scope);
  Symbol listed(const Expr& expr, const Scope& scope);
  std::vector<Value> linked(Value entity, Id link);

  // Instances.
  Id active(const PossibleInstance& instance);
  Id stacks(const PossibleInstance& instance);
  Symbol field(const PossibleInstance& instance, Id field);
  Symbol property(const PossibleInstance& instance, const Expr& expr);
  Symbol of_instance(const Expr& expr, const Scope& scope, Id fallback);
  Symbol in_force(const Expr& expr, const Scope& scope);
  Id presence(const PossibleInstance& instance);
  Id gather(Value entity, Id family, TermList list, const TermMaker& make, Id fallback = no_id);

  // Members.
  Symbol member(const Expr& expr, const Scope& scope);
  Symbol stored(Value entity, const Definition& definition, const Context& context);
  Symbol stored_cell(Value entity, Id cell, const Domain& domain);
  static Scope scope_of(Value entity, const Member& member, const Context& context);
  Id pool(const Definition& definition, const Expr& expr, const Scope& scope);
  Id through(Value entity, const Definition& definition, const Context& context, size_t steps);
  Id step(const Step& step, Type type, const Scope& scope);

  // Layers.
  Id layer(Id member, Id layer, const Scope& scope);
  Modifiers modifiers(Id member, Id layer, const Scope& scope);
  void add_term(const PossibleInstance& instance, const Modifier& modifier, const Scope& scope, Modifiers& found);
  bool reaches(const PossibleInstance& instance, const Path& path, Value target);
  Id scaled(const PossibleInstance& instance, const Modifier& modifier, Id written);
  Id layer_formula(const Layer& layer, const Expr& formula, const Term& term, Id rank, const Scope& scope);
  Id totalled(const Layer& layer, Change how, Modifiers found, const Scope& scope);
  Id grouped(const Layer& layer, Modifiers found, const Scope& scope);
  Id signed_gate(Change change, Id written);
  Id folded(const Layer& layer, Modifiers found, const Scope& scope);
  Id limited(std::vector<Term> terms, Id value);
  Id sequenced(const std::vector<Term>& terms, Id value);
  void find_tiers(TermList& list) const;

  const Problem& problem_;
  const Rules& rules_;
  const Relevance& relevance_;
  World& world_;
  Value self_;
  Circuit& circuit_;
  const Goal* goal_ = nullptr;
  std::map<uint64_t, std::vector<PossibleInstance>> instances_;
  std::map<const PossibleInstance*, Id> activity_;
  std::map<std::vector<uint64_t>, Id> members_;  // no_id while it is being worked out.
  size_t depth_ = 0;
  size_t work_ = 0;
  size_t cases_ = 0;
  size_t calls_ = 0;        // How deep it is in the pack's own formulas.
  bool entangled_ = false;  // A draw is in sight, so what is not understood may depend on it.
  size_t doubts_ = 0;       // Counts the reads that may go through `none`, which takes a modifier out of force.
};

}  // namespace sw::search
