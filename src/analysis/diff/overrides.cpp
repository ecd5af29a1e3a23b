#include "analysis/diff/overrides.h"

#include "analysis/diff/claims.h"
#include "analysis/wording/written.h"

namespace sw {
namespace {

// A target of `+=` still starts from its default.
void add_targets(const Block& statements, std::vector<const Expr*>& targets) {
  for (const Stmt* stmt : statements) {
    if (stmt->verb == Verb::Assign && stmt->change == Change::Set) targets.push_back(stmt->target);
    add_targets(stmt->body, targets);
    add_targets(stmt->otherwise, targets);
  }
}

// Each change by its text, and whether any rule goes by it.
std::map<std::string, bool> changes_in_use(const Comparison& comparison) {
  std::map<std::string, bool> used;
  for (const RuleChange& change : comparison.changes) used[change.text] = false;
  const Claims claims(comparison);
  for (const Claim& claim : claims.list) {
    for (const Id change : claim.changes) used[comparison.changes[change].text] = true;
  }
  return used;
}

void add_amended(const Comparison& comparison, const std::array<const Pack*, 2>& packs, std::vector<Id>& found) {
  if (&packs[0]->rules == &comparison.before.rules && &packs[1]->rules == &comparison.after.rules) return;
  const std::map<std::string, bool> written = changes_in_use(comparison);
  const std::map<std::string, bool> asked = changes_in_use(Comparison(packs[0]->rules, packs[1]->rules));
  for (Id id = 0; id < comparison.changes.size(); ++id) {
    const auto left = asked.find(comparison.changes[id].text);
    if (left == asked.end() || (written.at(left->first) && !left->second)) found.push_back(id);
  }
}

}  // namespace

std::set<Id> members_set_by(const Rules& rules, const Snippet& steps) {
  std::set<Id> members;
  std::vector<const Expr*> targets;
  add_targets(steps.body, targets);
  for (const Expr* target : targets) {
    if (target->node != Node::Member) continue;
    const Expr& owner = (*target)[0];
    const bool of_another = owner.node == Node::Local ? owner.local->name != "self" : owner.node == Node::Member;
    if (!of_another) members.insert(target->id);
  }
  const Expr* who = bound_value(steps, "self");
  if (!who || who->node != Node::Create) return members;
  for (const Assignment& argument : own_arguments(rules, *who)) members.insert(argument.id);
  return members;
}

std::vector<Id> overridden_changes(const Comparison& comparison, const std::array<const Pack*, 2>& packs,
                                   const Snippet& steps) {
  std::vector<Id> amended;
  add_amended(comparison, packs, amended);

  // A value is overridden with the constants that it names, unless something else reads those too.
  const Outline& outline = comparison.after;
  const Rules& rules = outline.rules;
  std::set<const Fact*> overridden;
  const auto add_given = [&](const Named& giver, const Named& target) {
    if (!outline.lists(giver) || !outline.lists(target)) return;
    for (const Fact& fact : outline.item(giver).facts) {
      if (fact.target == outline.item_of(target) && fact.role == Fact::Amount) overridden.insert(&fact);
    }
  };
  const Expr* who = bound_value(steps, "self");
  for (const Id id : members_set_by(packs[1]->rules, steps)) {
    // One cell leaves the others their default.
    if (id >= rules.members.size() || rules.members[id].form != Form::Input) continue;
    const Member& member = rules.members[id];
    for (const Fact& fact : outline.facts(outline.item(member), who ? who->type.of : no_id)) {
      if (fact.aspect == "base") overridden.insert(&fact);
    }
    if (who && who->preset != no_id) add_given(rules.presets[who->preset], member);
  }
  std::vector<const Expr*> targets;
  add_targets(steps.body, targets);
  for (const Expr* target : targets) {
    if (target->node == Node::Field) add_given(rules.effects[(*target)[0].type.of], rules.fields[target->id]);
  }
  Subjects found;
  merge_into(found, amended);
  if (overridden.empty()) return found;

  std::set<Id> hidden;
  std::set<Id> in_sight;
  const Claims claims(comparison);
  for (const Claim& claim : claims.list) {
    const bool is_hidden = std::ranges::any_of(claim.facts[1], [&](const Fact* of) { return overridden.contains(of); });
    (is_hidden ? hidden : in_sight).insert(claim.changes.begin(), claim.changes.end());
  }
  for (const Id change : hidden) {
    if (!in_sight.contains(change)) merge_into(found, {&change, 1});
  }
  return found;
}

}  // namespace sw
