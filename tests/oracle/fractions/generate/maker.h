// Makes up a pack that loads. Two orders keep it sound:
// - A member reads only those before it, on any entity, and an effect's activity only those before all that it
//   modifies. So there are no loops.
// - The first members cannot fault, and settling reads only those.
#pragma once

#include "generate/dice.h"
#include "pack/pack.h"

namespace oracle {

Pack generate_pack(uint64_t seed);

// A value that the host or a default could give.
Formula constant(Dice& dice, Type type, const std::optional<Range>& range = {});

struct Variable {
  std::string name;
  Type type;
  bool assignable = false;
};

// What a formula or a statement may mention.
struct Scope {
  int members = 0;          // Those below this number.
  std::optional<int> kind;  // Of `self`.
  std::optional<int> effect;
  bool reads_parameters = true;
  bool may_fault = false;
  bool through_none = false;  // Where reading through none is no fault.
  bool draws = false;
  bool in_statement = false;
  int nesting = 0;  // Of reads inside the arguments and conditions of other reads.
  std::vector<Variable> variables;

  // Statements mostly reach only what is declared before them, so that they seldom set each other off for ever.
  int effects = 0;
  int events = 0;
  int actions = 0;
  bool may_cancel = false;
  bool may_return = false;

  void add(const std::vector<Parameter>& parameters, bool assignable = false) {
    for (const Parameter& parameter : parameters) variables.push_back({parameter.name, parameter.type, assignable});
  }
};

inline Scope lenient(Scope scope) {
  scope.through_none = true;
  return scope;
}

// The members before this one are the trace, the links and the lists, which take no modifiers.
inline constexpr int first_modifiable = 6;

// A way to an entity, an instance or an effect as a value.
struct Path {
  Formula formula;
  int of = 0;     // Its kind or family.
  Formula guard;  // Holds if it leads somewhere. It is absent if it always does.
};

// Either may be absent.
inline Formula both(const Formula& first, const Formula& second) {
  return first && second ? Formula{Op::And, {first, second}} : first ? first : second;
}

// What a query or a `for` goes through.
struct Source {
  Path path;
  Type item;
};

class Maker {
 public:
  explicit Maker(uint64_t seed) : dice_(seed) {}
  Pack make();

 private:
  // pack.cpp
  void add_kinds();
  void add_elements();
  void add_tables();
  void add_function(bool draws);
  void add_events();
  void add_presets();
  void add_actions();
  void fill_kinds();
  int some_kind();
  int sub_kind(int ancestor);
  std::string fresh(const char* stem) { return stem + std::to_string(++names_); }

  // members.cpp
  void add_layers();
  void add_layer();
  void add_members();
  void add_links();
  void add_member(Member::Form form, int kind, Type type = {}, bool is_indexed = false);
  std::vector<Parameter> indices(bool has_defaults);
  Formula cell_default(const Member& input);
  Pool pool(const Scope& scope);
  Step step(Type type, Scope scope);
  void alter(int member, Scope scope);
  Change change_for(Base base, Type type = {});
  Formula amount(Change change, Type type, const Scope& scope);

  // effects.cpp
  void plan_effect();
  void fill_effect(int index);
  void add_clauses(int index);
  void add_lifetime(int index);
  void add_pace(int index);
  Handler handler(Trigger trigger, int kind, std::optional<int> effect);
  Formula duration(const Scope& scope);

  // modifiers.cpp
  void add_modifier(Body& to, Scope bearer);
  void add_aura(Body& to, Scope bearer);
  Path path_root(const Scope& scope);
  Path extended(Path path, int hops, bool ends_in_list = false);

  // formulas.cpp
  Formula formula(Type type, const Scope& scope, int depth);
  Formula number(const Scope& scope, int depth);
  Formula condition(const Scope& scope, int depth);
  Formula set(const Scope& scope, int depth);
  Formula bounded(const Scope& scope, int low, int high);
  Formula divisor(const Scope& scope);
  Formula draw(const Scope& scope);
  Formula stored_value(Type type, const std::optional<Range>& range, const Scope& scope);
  std::vector<Formula> arguments(const std::vector<const Parameter*>& parameters, const Scope& scope);
  std::vector<Formula> arguments(const std::vector<Parameter>& parameters, const Scope& scope);

  // reads.cpp
  std::vector<Path> entities(const Scope& scope);
  std::optional<Path> entity(const Scope& scope, int kind = root_kind);
  std::optional<Path> instance(const Scope& scope);
  std::optional<int> family_on(int kind, const Scope& scope);
  Formula guarded(const Path& path, Formula read, Type type, const Scope& scope);
  Formula leaf(Type type, Scope scope);
  Formula member_read(Type type, const Scope& scope, std::optional<Path> from = {});
  std::vector<Formula> index_for(int member, const Scope& scope);
  Formula instance_read(Type type, const Scope& scope);
  Formula family_read(Type type, const Scope& scope);
  std::vector<std::string> fields(int family, Type type);

  // values.cpp
  Formula element_field(Type type, const Scope& scope);
  std::optional<Path> effect_value(const Scope& scope);
  Formula effect_constant(int family);
  Formula effect_read(Type type, const Scope& scope);

  // queries.cpp
  std::optional<Path> list(const Scope& scope, bool stored = false);
  std::optional<Source> source(const Scope& scope);
  Formula measure(const Variable& item, const Scope& scope);
  Formula test(const Variable& item, const Scope& scope);
  Formula query(Op op, const Source& from, Scope scope);
  Formula choice(const Source& from, const Scope& scope);
  Formula query_read(Type type, const Scope& scope);
  void add_loop(Block& to, const Scope& scope, int depth);

  // statements.cpp
  Block block(Scope scope, int depth, int most = 3);
  void add_statement(Block& to, Scope& scope, int depth);
  void add_control(Block& to, Scope& scope, int depth);
  void add_assignment(Block& to, const Scope& scope);
  void add_list_change(Block& to, const Scope& scope);
  Formula listed(int kind, const Scope& scope);
  void add_instance_change(Block& to, const Scope& scope);
  void add_apply(Block& to, const Scope& scope, int depth);
  void add_indirect_apply(Block& to, const Scope& scope);
  void add_emit(Block& to, const Scope& scope, int depth);
  void add_removal(Block& to, const Scope& scope);
  void add_guarded(Block& to, const Path& path, Block statements);
  void add_initial_value(Formula& creation, int member, const Scope& scope);
  Formula creation(const Scope& scope, int presets);
  std::vector<Formula> effect_arguments(int effect, const Scope& scope);

  Dice dice_;
  Pack pack_;
  int aura_odds_ = dice_.among({1, 4, 20});  // Auras meet each other only in a pack that is full of them.
  int names_ = 0;
  int before_pools_ = 0;      // How many members come before the first pool,
  int safe_members_ = 0;      // and how many cannot fault.
  std::vector<int> levels_;   // For each effect, the first member that it may modify.
  std::vector<Scope> needs_;  // For each function, the scope of its formula.
};

}  // namespace oracle
