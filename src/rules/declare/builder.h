// Builds Rules in two passes: first every name and the shape of every kind and effect, then all formulas.
// Shared by the files of this folder.
#pragma once

#include <array>
#include <deque>

#include "rules/check/checker.h"
#include "rules/declare/build.h"

namespace sw {

class Builder : Pending {
 public:
  Builder(Draft& draft, Rules& rules, Diagnostics& diagnostics)
      : draft_(draft), rules_(rules), diagnostics_(diagnostics) {}

  bool build();

 private:
  enum class Progress : uint8_t { Waiting, Started, Done };

  // Something whose type or value is worked out when it is first needed.
  struct Task {
    const syntax::Decl* decl = nullptr;
    const syntax::Expr* formula = nullptr;  // What its type comes from, if it is one formula.
    Progress progress = Progress::Waiting;
    bool used_early = false;  // Something read its type before it was known, and got a guess.
  };

  // A member as one kind has it, after that kind's changes.
  struct MemberDraft {
    Id kind;
    syntax::Decl decl;
    Definition* definition;
    std::vector<syntax::Step> steps;
  };

  // Where a field of an effect gets its default or formula. Children share it until they give their own.
  struct BindingDraft {
    Id effect;
    Id field;
    const syntax::Expr* written;
    const syntax::Parameter* declaration;
    const Expr* formula = nullptr;
    Progress progress = Progress::Waiting;
  };

  // A field of one member of an enum.
  struct ValueDraft {
    const syntax::Expr* written = nullptr;
    Progress progress = Progress::Waiting;
  };

  struct EffectDraft {
    std::vector<BindingDraft*> bindings;
    std::array<std::vector<Id>, std::size(clause_table)> clause_owners;  // For each kind, the effects whose count.
    std::vector<Id> phase_owners;
    std::vector<const Modifier*> phase_modifiers;  // Its own.
    std::vector<const Handler*> phase_handlers;
    uint32_t depth = 0;
    bool is_orphan = false;  // It or an ancestor names a parent or a kind that is not there.
    Progress progress = Progress::Waiting;
  };

  // Names and tasks (build.cpp).
  Checker checker(const Scope& scope = {}) { return {rules_, rules_.tree, diagnostics_, this, scope}; }
  std::vector<Task>& tasks(Need need) { return tasks_[static_cast<size_t>(need)]; }
  void declare_all();
  void declare(const syntax::Decl& decl);
  template <typename T>
  T& add_named(std::vector<T>& list, Sort sort, const syntax::Decl& decl);
  void report_duplicate(std::string_view name, const Place& place, const Named& earlier, std::string hint = {});
  bool require(Need need, Id id, Id detail, const Place& place) override;
  void complete(Need need, Id id, Task& task);
  void complete_in_order();
  bool spend(size_t work, const Place& place);
  int priority(const syntax::Expr* expr);

  // Enums and tables (data.cpp).
  void declare_enum(const syntax::Decl& decl);
  void complete_attribute(Id id);
  bool complete_enum_value(Id attribute, Id member);
  void complete_table(Table& table, const syntax::Table& written);
  void check_table_is_whole(const Table& table, const Curve& curve, std::vector<std::string>& key);

  // Functions, layers, events and actions (globals.cpp).
  void declare_layer(const syntax::Decl& decl);
  void complete_layer(Layer& layer, const syntax::Layer& written);
  void complete_function(Function& function, const syntax::Function& written);
  void complete_action(Action& action, const syntax::Action& written, const Task& task);
  std::vector<Parameter> parameters(const std::vector<syntax::Parameter>& written, bool assignable, bool constant);

  // Kinds and members (kinds.cpp).
  void declare_kinds();
  void report_unplaced_kinds();
  void add_kind(const syntax::Decl* decl, Id parent, size_t depth);
  void fill_kind(Id id, const std::vector<syntax::Decl*>& body);
  void count_steady_inputs(Id id, const std::vector<syntax::Decl*>& body);
  void add_member(Id kind, const syntax::Decl& decl);
  void change_member(Id kind, const syntax::Decl& line);
  MemberDraft& add_member_draft(Id kind, Id member, const syntax::Decl& decl);
  void list_steps(MemberDraft& draft);
  void complete_member(Id id, const Task& task);
  bool restates(const syntax::Parameter& written, const Parameter& declared);
  void complete_definition(MemberDraft& draft);
  void complete_list(Id id, const syntax::Member& written);
  void add_cells(Id id);
  void complete_cell_defaults(Definition& definition);
  void complete_pool(MemberDraft& draft);
  void complete_kind_handlers();
  Scope member_scope(Id kind, Id member, std::string_view what);

  // The families and fields of effects (families.cpp).
  void declare_family(Id id);
  void inherit_kinds(Id id);
  void inherit_fields(Id id, const syntax::Effect::Parent& written, Id parent);
  void add_field(Id id, const syntax::Parameter& written, bool stored);
  void order_parameters(Id id);
  void check_inherited_type(Id id, const syntax::Parameter& written);
  BindingDraft*& binding_draft(Id id, Id field);
  Binding& binding_of(Id id, Id field);
  void rebind(Id id, Id field, const syntax::Expr* formula, bool stored);
  bool complete_binding(BindingDraft& draft);
  Scope effect_scope(Id id, std::string_view what, uint8_t allowed = 0);

  // Modifiers, handlers and clauses (effects.cpp).
  void complete_effect(Id id);
  void inherit_body(Id id);
  void inherit_clauses(Id id);
  template <typename Owners>
  std::vector<Id> inherited_owners(Id id, const Owners& owners_of, std::string_view once);
  void add_clause(Id id, const syntax::Clause& clause);
  void add_phases(Id id);
  const Handler* handler(const syntax::Handler& written, Id kind, Id effect, int phase);
  void name_trigger(const syntax::Handler& written, Handler& out, Scope& scope);

  const syntax::Effect& written_effect(Id id) { return *effect_decls_[id]->as<syntax::Effect>(); }

  // Names as sheets spell them (spellings.cpp).
  void declare_spellings();
  void check_saved_names();
  void spell_members(Id of, std::span<const syntax::Enum::Member> members);

  // Modifiers (modifiers.cpp).
  const Modifier* modifier(Id effect, const syntax::Modifier& written, int phase);
  const Modifier* checked_modifier(Id effect, Id bearer, const syntax::Modifier& written, int phase);
  const Expr* named_member(BindingDraft& draft);
  const syntax::Expr* spelt_out(Id member, const Place& place);
  void place_modifiers(Id effect);
  void check_stat_parameters();
  void warn_of_modifier(const Modifier& modifier, const syntax::Modifier& written);

  // The effects that the engine makes for itself (hidden_effects.cpp).
  void declare_hidden_effects();
  syntax::Effect& add_hidden_effect(Effect::Purpose purpose, Id serves, const Named& owner, const std::string& prefix,
                                    const std::string& suffix);
  void complete_auras();

  Draft& draft_;
  Rules& rules_;
  Diagnostics& diagnostics_;
  std::array<std::vector<Task>, static_cast<size_t>(Need::Binding)> tasks_;
  std::vector<std::vector<ValueDraft>> enum_values_;  // For each attribute and member.
  std::vector<const syntax::Parameter*> attribute_decls_;
  std::deque<syntax::Decl> hidden_decls_;
  std::deque<syntax::Expr> spelt_out_;
  std::vector<std::pair<Id, Place>> unreadable_fields_;  // Of type `stat`, where they name what is not one number.
  std::vector<const syntax::Aura*> aura_decls_;
  std::vector<std::vector<const syntax::Innate*>> kind_innates_;
  std::unordered_map<const Modifier*, const syntax::Modifier*> open_modifiers_;  // Their target is a `stat` parameter.
  std::vector<const syntax::Decl*> layer_decls_;
  std::vector<const syntax::Decl*> effect_decls_;
  std::vector<EffectDraft> effect_drafts_;
  std::vector<Id> effect_order_;  // Parents first.
  std::deque<BindingDraft> binding_drafts_;
  std::vector<BindingDraft*> field_declarations_;
  std::deque<MemberDraft> member_drafts_;
  std::vector<std::vector<MemberDraft*>> kind_members_;  // As Kind::definitions.
  std::vector<std::vector<const syntax::Handler*>> kind_handlers_;
  std::vector<const syntax::Decl*> kind_decls_;
  std::vector<size_t> steady_for_sub_kinds_;  // A kind's new last input moves only the inputs of its sub-kinds.
  std::vector<const syntax::Decl*> unplaced_kinds_;
  size_t work_ = 0;
  uint32_t depth_ = 0;
  bool fields_lost_ = false;  // An effect lacks a field of its parent, so no formula about it can be checked.
};

// A guess from its shape alone, for a formula that is needed while it is being checked.
Type likely_type(const syntax::Expr& expr);

}  // namespace sw
