// A pack's declarations while revisions, variants and mods are being applied to them.
#pragma once

#include <map>
#include <unordered_map>

#include "base/diagnostics.h"
#include "syntax/ast.h"

namespace sw {

class Draft {
 public:
  Draft(syntax::Store& store, Diagnostics& diagnostics) : store_(store), diagnostics_(diagnostics) {}

  // Adds a declaration, or carries out a change.
  void take(syntax::Decl& decl);

  // Carries out a change to one member: `replace`, `set`, or a change of its steps. Sub-kinds use this too.
  void edit_member(syntax::Decl& member, const syntax::Edit& edit);

  // A member's whole list: its pipeline, its own steps, and the standard layers that they leave out.
  std::vector<syntax::Step> all_steps(const syntax::Member& member);

  [[nodiscard]] bool is_within_limits() const;
  Gaps& gaps() { return store_.gaps; }

  std::vector<syntax::Decl*> declarations;  // Some may be marked as removed.
  std::vector<std::string> removed;
  const syntax::Decl* pack_line = nullptr;
  bool counts_turns = false;

 private:
  syntax::Decl* find(std::string_view name, std::string_view keyword);
  syntax::Decl* find_or_report(const syntax::Name& name, std::string_view keyword, std::string_view verb);
  syntax::Decl* find_target(const syntax::Edit& edit);
  syntax::Decl* find_kind(const syntax::Name& name);
  bool starts_with_kind(syntax::Edit& edit);
  bool has_keyword(const syntax::Decl& target, const syntax::Edit& edit);
  bool descends_from(const syntax::Decl& effect, const syntax::Decl& ancestor);
  void rename_part(syntax::Decl& target, syntax::Head& part, const syntax::Name& name);
  void check_pipeline_is_shared(const syntax::Decl& pipeline, const Place& place);
  bool spend(size_t steps, const Place& place);
  void add(syntax::Decl& decl);
  void carry_out(syntax::Decl& decl);
  void edit_in_kind(syntax::Decl& kind, syntax::Decl& change);
  void edit_whole(syntax::Decl& target, const syntax::Edit& edit);
  void edit_inside(syntax::Decl& target, const syntax::Edit& edit);
  void edit_steps(std::vector<syntax::Step>& steps, const syntax::Name& owner, const syntax::Edit& edit);
  void replace(syntax::Decl& target, const syntax::Decl& replacement);

  syntax::Store& store_;
  Diagnostics& diagnostics_;
  std::unordered_map<std::string_view, std::vector<syntax::Decl*>> by_name_;
  std::map<std::string, std::string_view, std::less<>> aliases_;
  std::unordered_multimap<const syntax::Decl*, const syntax::Decl*> pipeline_copies_;  // To the members that made one.
  size_t steps_ = 0;
};

// The member that a line in a kind's body changes.
const syntax::Name& edited_member(const syntax::Edit& edit);

bool edits_steps(const syntax::Edit& edit);

// The named things inside a declaration that `rename` and `remove` can reach.
std::vector<syntax::Head*> parts_of(syntax::Decl& decl);
syntax::Head* find_part(syntax::Decl& decl, std::string_view name);

// Roughly what a copy costs, in the parts that limits::pack_size counts.
size_t weight_of(const syntax::Head& head);
size_t weight_of(const std::vector<syntax::Step>& steps);

inline constexpr std::string_view standard_layer_names[] = {"flat", "percent", "factor", "override", "limits"};

}  // namespace sw
