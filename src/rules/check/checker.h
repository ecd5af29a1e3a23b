// Turns syntax into the typed tree: resolves names and checks types. Packs and snippets share it.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "base/diagnostics.h"
#include "base/text.h"
#include "rules/model/rules.h"
#include "syntax/ast.h"

namespace sw {

// While a pack is being built its declarations come in any order, so each is completed when it is first needed.
enum class Need : uint8_t {
  Constant,
  Table,
  Function,
  Event,
  Signature,
  Action,
  Preset,
  Member,
  Field,
  Attribute,
  Binding,
  EnumValue
};

class Pending {
 public:
  virtual ~Pending() = default;

  // False if it is being completed right now, which means that it depends on itself.
  virtual bool require(Need need, Id id, Id detail, const Place& place) = 0;
};

// What a formula or statement can see and do.
struct Scope {
  std::string_view what = "a formula";   // For messages.
  uint8_t allowed = 0;                   // Of `does`.
  Id self = no_id;                       // The kind whose members bare names reach.
  const Local* self_variable = nullptr;  // In a snippet, `self` is a variable.
  Id effect = no_id;
  const Local* this_variable = nullptr;  // In a tether, so is the giver's `this`.
  std::span<const Parameter> context;    // The event's or the context's parameters.
  const Named* context_owner = nullptr;
  std::optional<Type> incoming;
  const Handler* handler = nullptr;
  Type* result = nullptr;  // Of the action, which its first `return` settles.
  bool result_is_written = false;
  bool in_layer = false;
  bool test = false;
};

// Of what a mistake has spoilt. As a hint or a written type, a plain Error only means that there is none.
inline constexpr Type unknown_type{Type::Error, 0};

inline constexpr uint8_t in_statements = does::draw | does::write | does::read_now | does::survey;
inline constexpr uint8_t in_scenarios = in_statements | does::wait | does::explore;

class Checker {
 public:
  Checker(const Rules& rules, Tree& tree, Diagnostics& diagnostics, Pending* pending, const Scope& scope)
      : rules_(rules), tree_(tree), diagnostics_(diagnostics), pending_(pending), scope_(scope) {}

  // `hint` only helps to resolve an enum's members; `wanted` must be met.
  const Expr* infer(const syntax::Expr& expr, Type hint = {});
  const Expr* check(const syntax::Expr& expr, Type wanted);
  const Expr* value(const syntax::Expr& expr, Type wanted = {});  // Either, for something that can be stored.
  const Expr* constant(const syntax::Expr& expr, Type wanted, std::string_view what);  // Gives a Constant.
  const Expr* storable(const Expr* expr);  // As `value`, for what was inferred.
  const Expr* creation(const syntax::Expr& expr);
  const Expr* effect_use(const syntax::Expr& expr, bool loosely);
  Block body(const syntax::Block& statements, const Place& place);

  // The amount of a step or modifier, which sees what its `when` found out.
  void guarded(const syntax::Expr* when, const syntax::Expr& amount, Type type, const Expr*& checked_when,
               const Expr*& checked_amount);

  const Expr* or_one(const Expr* when, const Expr* factor);  // For `pace F when C`.
  // For `increased by 20`. A step has no `target` to write before its operator.
  void warn_of_bare_share(std::string_view target, Change change, const syntax::Expr& amount);
  // Modifiers and auras (paths.cpp).
  struct Route;
  bool find_route(std::span<const syntax::Loop> loops, const syntax::Expr* path, Route& route);
  void modifier(const syntax::Modifier& written, Route* route, Modifier& out);
  void tether(const syntax::Aura& written, Aura& aura, Rules& rules);

  // Reads the member that `armor` or `resist(fire)` names, whatever else the name may mean.
  const Expr* own_member(Id id, const syntax::Expr& written);

  // Sheets (sheet_cells.cpp). What a column stands for, or no_id if it is unknown. The first call looks up the whole
  // sheet's headings, among the things that `candidates` gives.
  using Candidates = std::vector<std::pair<const Named*, Id>>;
  Id column_meaning(const syntax::Column& column, const Named& owner, std::string_view what,
                    const std::function<Candidates()>& candidates);
  Id member_in_cell(const syntax::Expr& cell, Id kind);

  Domain domain(const syntax::TypeName& type);

  // Completes a domain that left its type out from its default, and checks the default against it.
  const Expr* initial(const syntax::Expr* expr, const syntax::Name& name, Domain& domain);
  void check_fits(const Expr& expr, std::string_view name, const Domain& domain);

  const Local* declare(std::string_view name, const Domain& domain, const Place& place, bool assignable);
  void show(const Local* local) { locals_.push_back(local); }

  // Whether a mistake elsewhere has left it incomplete, so that its users are not at fault.
  [[nodiscard]] bool is_in_gap(const Named& named) const;

  // Each reports a name that it cannot find, and gives no_id.
  Id find(Sort sort, const syntax::Name& name);
  Id find_member(Id kind, const syntax::Name& name, bool slot = false);
  Id given_cell(const syntax::Argument& argument, Id member);
  Id find_field(Id effect, const syntax::Argument& argument, size_t position);

 private:
  struct Fact {
    const Expr* path;
    Type type;
  };

  // Formulas (formulas.cpp).
  const Expr* add(Expr expr);
  const Expr* make(Node node, Type type, const Place& place, std::vector<const Expr*> operands = {}, Id id = no_id);
  const Expr* literal(Type type, Value value, const Place& place);
  const Expr* operate(Op op, Type type, const Place& place, std::vector<const Expr*> operands);
  const Expr* error(const Place& place, std::string message = {}, std::string hint = {});
  bool require(Need need, Id id, const Place& place, Id detail = 0);
  bool write_out(size_t nodes, const Place& place);
  bool allow(uint8_t does, const Place& place);
  const Expr* raw(const syntax::Expr& expr, Type hint);
  const Expr* operation(const syntax::Expr& expr, Type hint);
  std::pair<const Expr*, const Expr*> pair(const syntax::Expr& left, const syntax::Expr& right, Type hint);
  const Expr* equality(const syntax::Expr& expr);
  const Expr* logic(const syntax::Expr& expr);
  const Expr* membership(const syntax::Expr& expr);
  const Expr* is_among(const Expr* choice, std::span<const syntax::Expr* const> items);
  const Expr* kind_test(const syntax::Expr& expr);
  const Expr* set_literal(const syntax::Expr& expr, Type hint);
  const Expr* duration(const syntax::Expr& expr);
  const Expr* conditional(const syntax::Expr& expr, Type hint);
  const Expr* match(const syntax::Expr& expr, Type hint);
  const Expr* pick(const syntax::Expr& expr, Type hint);
  const Expr* branch(const syntax::Expr& expr, Type hint, Type& common);

  void unify(std::span<const Expr*> results, size_t step, Type type);
  const Expr* let_formula(const syntax::Expr& expr, Type hint);
  const Expr* local_value(const syntax::Expr& expr, const syntax::Name& name, Domain& domain);
  const Expr* text(const syntax::Expr& expr);
  const Expr* both(const Expr* first, const Expr* second);
  const Expr* bound(const Local* local, const Expr* value, const Expr* body);
  const Expr* derived(const Expr* expr, const Place& place);
  // Gives `body` a formula for the value, which is computed once however often it is read.
  template <typename Body>
  const Expr* with_value(const Expr* value, const Body& body) {
    if (value->node == Node::Constant || value->node == Node::Local) return body(value);
    const Local* local = declare({}, {value->type}, value->place, false);
    return bound(local, value, body(variable(local, value->place)));
  }

  // Conversions (conversions.cpp).
  const Expr* convert(const Expr* expr, Type wanted);
  const Expr* as_condition(const Expr* expr);
  const Expr* as_number(const Expr* expr);

  // Dice as values (dice.cpp).
  const Expr* dice_operation(Op op, const Place& place, std::vector<const Expr*> operands);
  const Expr* dice_sum(const syntax::Expr& expr);
  const Expr* dice_part(const Expr* dice, Dice::Part part, const Place& place);
  const Expr* thrown(const Expr* dice, const Expr* times, const Place& place);
  const Expr* explode(const syntax::Expr& expr);
  const Expr* dice_dot(const Expr* subject, const syntax::Name& name, const Place& place);

  // Queries and lists (queries.cpp).
  const Expr* query(const syntax::Name& word, const syntax::Name& variable, const syntax::Expr& over,
                    const syntax::Expr* where, const syntax::Expr* each, const Place& place);
  Type source(const syntax::Expr& over, Expr& query);
  const Expr* first_in(const Expr& list, const Local* item, const Expr* where);
  const Expr* holds(const Expr& list, const Expr* entity, const Place& place);
  const Expr* addition(Id list, const Expr* holder, const Expr* entity);
  std::vector<const Expr*> additions(Id list, const Expr* holder, const syntax::Expr& items);
  void list_assignment(const syntax::Stmt& stmt, const Expr& list, Stmt& out);

  // Sheets (sheet_cells.cpp).
  const Expr* sheet_cell(const syntax::Expr& cell, Type wanted);
  const Expr* choice_in_cell(std::string_view text, Type wanted, const Place& place);
  void mention_index(const Place& place, Id cell);
  const Expr* set_in_cell(const syntax::Expr& cell, Type wanted);
  [[nodiscard]] Candidates members_and_cells(Id kind);

  // Paths (paths.cpp).
  bool extend_route(const syntax::Expr& path, Route& route);
  const Expr* address(const syntax::Expr& call, const Member& member);
  const Expr* route_step(const Route& route, size_t stop, const Expr* rest);

  // Names that are not found (unknown_names.cpp).
  const Expr* unknown_name(const syntax::Name& name, Type hint);
  void consider_members(Id kind, Suggestion& suggestion, bool slots = false) const;
  void consider_names_in_sight(Suggestion& suggestion) const;
  [[nodiscard]] const Kind* kind_with(std::string_view member) const;

  // Names (names.cpp).
  void mention(const syntax::Name& name, const Named& named) const { diagnostics_.mention(name.place, named.place); }
  const Expr* mentioned(const Place& place, const Expr* choice) const;
  const Expr* name(const syntax::Expr& expr, Type hint, bool called = false);
  const Expr* near_name(const syntax::Name& name, bool called);
  const Expr* name_upset_by_change(const syntax::Name& name);
  const Expr* global_name(const syntax::Name& name);
  const Expr* enum_member(Id of, const syntax::Name& name);
  const Expr* keyword(const syntax::Expr& expr);
  const Expr* self(const Place& place);
  const Expr* this_instance(const Place& place);
  const Expr* effect_value(const syntax::Name& name);
  const Expr* choice_dot(const Expr* choice, const syntax::Name& name, const Place& place);
  const Expr* variable(const Local* local, const Place& place);
  const Expr* dot(const syntax::Expr& expr, bool called = false);
  const Expr* entity_dot(const Expr* entity, const syntax::Name& name, const Place& place, bool called);
  const Expr* instance_dot(const Expr* instance, const syntax::Name& name, const Place& place);
  const Expr* outcome_dot(const Expr* outcome, const syntax::Name& name, const Place& place);
  const Expr* member_part(const Expr& member, const syntax::Name& name, const Place& place);
  const Expr* member(const Expr* entity, Id id, const Place& place, bool called);
  const Expr* family(const Expr* entity, Id effect, const Place& place);
  [[nodiscard]] const Local* find_local(std::string_view name) const;
  [[nodiscard]] bool needs_hint(const syntax::Expr& expr) const;
  void learn(const Expr& condition, bool holds);
  const Expr* narrowed(const Expr* expr);
  [[nodiscard]] Id self_kind() const;

  // Calls (calls.cpp).
  const Expr* call(const syntax::Expr& expr, Type hint);
  bool is_steady(const Named& callee, size_t position, const Place& place);
  bool has_no_named_argument(const syntax::Expr& call);
  bool hides_by_rename(const Named& callee, const syntax::Name& word);
  const Expr* declared_call(Symbol symbol, const syntax::Expr& expr);
  const Expr* context_call(const Expr& member, const syntax::Expr& expr);
  const Expr* step_call(const syntax::Expr& expr);
  static void consider_built_ins(Suggestion& suggestion);
  const Expr* built_in(const syntax::Expr& expr);
  const Expr* mean(const syntax::Expr& expr);
  bool arguments(const Named& callee, std::span<const Parameter> parameters, const syntax::Expr& expr,
                 std::vector<const Expr*>& out, bool fill = true);

  // Creating, applying and emitting (creations.cpp).
  bool build_creation(const syntax::Expr& expr, Expr& out);
  void creation_arguments(const syntax::Expr& expr, Expr& out);
  bool effect_arguments(Id effect, const Place& place, std::span<const syntax::Argument> given, bool loosely,
                        Expr& out);
  bool applied_value(const syntax::Expr& what, Expr& out);
  const Expr* apply(const syntax::Expr& expr);
  const Expr* emit(const syntax::Expr& expr);
  const Expr* target(const syntax::Expr* expr, const Place& place, std::string_view word);

  // Statements (statements.cpp).
  Block block(const syntax::Block& statements);
  const Stmt* statement(const syntax::Stmt& stmt);
  void let(const syntax::Stmt& stmt, Stmt& out);
  void assignment(const syntax::Stmt& stmt, Stmt& out);
  const Expr* every_cell(const syntax::Stmt& stmt);
  void assign_every_cell(Stmt& out);
  const Expr* kept_in(Stmt& batch, const Expr* value);
  const Domain* assignable(const Expr& target);
  void warn_of_lasting_change(const Stmt& assignment);
  void if_statement(const syntax::Stmt& stmt, Stmt& out);
  void return_statement(const syntax::Stmt& stmt, Stmt& out);
  void removal(const syntax::Stmt& stmt, Stmt& out);

  // What only tests do (test_statements.cpp).
  void expectation(const syntax::Stmt& stmt, Stmt& out);
  void for_presets(const syntax::Stmt& stmt, Stmt& out);
  const Expr* preset_in_turn(const Local& counter, const Place& place);

  const Rules& rules_;
  Tree& tree_;
  Diagnostics& diagnostics_;
  Pending* pending_;
  Scope scope_;
  const syntax::Expr* number_cell_ = nullptr;  // The cell being checked, if it is one word where a number is wanted.
  std::vector<const Local*> locals_;
  std::vector<Fact> facts_;                  // What `is` has found out on the way here.
  std::vector<const Expr*> returned_nones_;  // While nothing has said what they are none of.
  bool returned_ = false;
};

// A path while it is being checked. The first stop is its root.
struct Checker::Route {
  struct Stop {
    Id link = no_id;
    Id kind = no_id;
    Place place;
    const syntax::Loop* loop = nullptr;  // That names it.
    const Local* variable = nullptr;
    const Expr* where = nullptr;
  };

  [[nodiscard]] Path path() const;

  Path::Root root = Path::Bearer;
  std::vector<Stop> stops;
};

// A creation, or the variable of a loop over presets.
inline bool is_new_entity(const Expr& expr) {
  return expr.node == Node::Create || (expr.node == Node::Match && expr[0].local && expr[0].local->presets);
}

inline constexpr std::string_view property_names[] = {"stacks", "elapsed", "remaining", "active",
                                                      "source", "bearer",  "effect"};

inline constexpr std::string_view query_words[] = {"count",   "sum", "min", "max",     "newest", "oldest",
                                                   "product", "any", "all", "highest", "lowest", "pick"};

}  // namespace sw
