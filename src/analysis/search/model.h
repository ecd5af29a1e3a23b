// From the typed tree of a goal to a circuit that bounds it in every build. What is not understood becomes unknown.
#pragma once

#include <functional>
#include <map>

#include "analysis/search/circuit.h"
#include "analysis/search/possible_instances.h"

namespace sw::search {

bool reads_rank(const Layer& layer);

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
  Symbol known(Type type, Value value);
  Symbol branch(Id condition, const Expr& then, const std::function<Symbol()>& otherwise, const Scope& scope);
  Symbol match(const Expr& expr, Id subject, size_t key, const Scope& scope);
  Symbol call(const Expr& expr, const Scope& scope);
  Symbol compare(const Expr& expr, const Scope& scope);
  Symbol create(const Expr& expr);
  Symbol mean(const Expr& expr, const Scope& scope);
  Id draw(const Expr& expr, const Scope& scope);

  // Instances.
  Id active(const PossibleInstance& instance);
  Id stacks(const PossibleInstance& instance);
  Symbol field(const PossibleInstance& instance, Id field);
  Symbol property(const PossibleInstance& instance, const Expr& expr);
  Symbol of_instance(const Expr& expr, const Scope& scope, Id fallback);
  Symbol in_force(const Expr& expr, const Scope& scope);
  Symbol query(const Expr& expr, const Scope& scope);
  Id presence(const PossibleInstance& instance);
  Id gather(Value entity, Id family, TermList list, const TermMaker& make, Id fallback = no_id);

  // Members.
  Symbol member(const Expr& expr, const Scope& scope);
  Symbol stored(Value entity, const Definition& definition);
  Id pool(const Definition& definition, const Expr& expr, const Scope& scope);
  Id through(Value entity, const Definition& definition, const Context& context, size_t steps);
  Id step(const Step& step, Type type, const Scope& scope);
  Id layer(Id member, Id layer, const Scope& scope);
  Modifiers modifiers(Id member, Id layer, const Scope& scope);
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
  size_t calls_ = 0;   // How deep it is in the pack's own formulas.
  size_t doubts_ = 0;  // Counts the reads that may go through `none`, which takes a modifier out of force.
};

}  // namespace sw::search
