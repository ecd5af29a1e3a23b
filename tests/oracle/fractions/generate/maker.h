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

inline Formula hundredths(int count) { return {Op::Number, {}, count}; }
inline Formula whole_number(int value) { return hundredths(100 * value); }
inline Formula variable(const std::string& name) { return {Op::Variable, {}, 0, name}; }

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

// A way to an entity or an instance.
struct Path {
  Formula formula;
  int of = 0;     // Its kind or family.
  Formula guard;  // Holds if it leads somewhere. It is absent if it always does.
};

class Maker {
 public:
  explicit Maker(uint64_t seed) : dice_(seed) {}
  Pack make();

 private:
  // pack.cpp
  void add_kinds();
  void add_tables();
  void add_function(bool draws);
  void add_events();
  void add_presets();
  void add_actions();
  int some_kind();
  int sub_kind(int ancestor);
  std::string fresh(const char* stem) { return stem + std::to_string(++names_); }

  // members.cpp
  void add_layers();
  void add_members();
  void add_member(Member::Form form, int kind, Type type = {});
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
  void add_modifier(int index);
  Handler handler(Trigger trigger, int kind, std::optional<int> effect);
  Formula duration(const Scope& scope);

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
  Formula member_read(Type type, const Scope& scope);
  Formula instance_read(Type type, const Scope& scope);
  Formula family_read(Type type, const Scope& scope);
  Formula query(Op op, const Path& bearer, int family, Scope scope);
  std::vector<std::string> fields(int family, Type type);

  // statements.cpp
  Block block(Scope scope, int depth, int most = 3);
  void add_statement(Block& to, Scope& scope, int depth);
  void add_control(Block& to, Scope& scope, int depth);
  void add_assignment(Block& to, const Scope& scope);
  void add_instance_change(Block& to, const Scope& scope);
  void add_apply(Block& to, const Scope& scope, int depth);
  void add_emit(Block& to, const Scope& scope, int depth);
  void add_removal(Block& to, const Scope& scope);
  void add_guarded(Block& to, const Path& path, Block statements);
  Formula creation(const Scope& scope, int presets);
  std::vector<Formula> effect_arguments(int effect, const Scope& scope);

  Dice dice_;
  Pack pack_;
  int names_ = 0;
  int before_pools_ = 0;      // How many members come before the first pool,
  int safe_members_ = 0;      // and how many cannot fault.
  std::vector<int> levels_;   // For each effect, the first member that it may modify.
  std::vector<Scope> needs_;  // For each function, the scope of its formula.
};

}  // namespace oracle
