#include "analysis/setup/unread_draws.h"

#include <algorithm>
#include <optional>
#include <set>

#include "rules/access/summary.h"

namespace sw {
namespace {

// The members that may be read or assigned: by the code itself, by what it calls, and by every kind and effect that it
// brings into play.
std::set<Id> members_in_play(const Rules& rules, const Block& steps, const Expr& question) {
  std::set<Id> members;
  std::set<std::pair<Access::Kind, Id>> seen;
  std::vector<Access> pending{{.kind = Access::Create, .id = world_kind}};
  const auto add = [&](const auto& code) {
    std::ranges::copy(summarize(rules, code).accesses, std::back_inserter(pending));
  };
  add(steps);
  add(question);
  while (!pending.empty()) {
    const auto [kind, id] = std::pair(pending.back().kind, pending.back().id);
    pending.pop_back();
    if (!seen.emplace(kind, id).second) continue;
    if (kind == Access::Call) add(rules.actions[id].body);
    if (kind == Access::Apply) add(rules.effects[id]);
    if (kind == Access::Create) {
      for (const Handler* handler : rules.kinds[id].handlers) add(*handler);
      for (const Definition* definition : rules.kinds[id].definitions) {
        if (definition->form == Form::Pool || definition->form == Form::Slot) add(*definition);
      }
    }
    const bool of_member =
        kind == Access::Member || kind == Access::Part || kind == Access::Bound || kind == Access::Assign;
    if (!of_member || !members.insert(id).second) continue;
    const Id declarer = rules.members[id].kind;
    for (Id heir = declarer; heir <= rules.kinds[declarer].last_descendant; ++heir) add(rules.definition(heir, id));
  }
  return members;
}

}  // namespace

Block set_unread_draws_aside(const Rules& rules, const Block& steps, const Expr& question, Tree& tree) {
  std::optional<std::set<Id>> in_play;
  Block out;
  for (const Stmt* step : steps) {
    if (step->verb != Verb::Let || step->value->node != Node::Create) {
      out.push_back(step);
      continue;
    }
    Expr& creation = tree.exprs.emplace_back(*step->value);
    creation.arguments.clear();
    // An argument that writes may change what the ones after it read.
    bool movable = true;
    for (const auto& [member, value] : step->value->arguments) {
      const Definition& input = rules.definition(creation.id, member);
      movable = movable && !(value->does & (does::write | does::wait));
      const bool drawn = movable && (value->does & does::draw) && input.form == Form::Input;
      if (drawn && !in_play) in_play = members_in_play(rules, steps, question);
      if (!drawn || in_play->contains(rules.whole_member(member))) {
        creation.arguments.push_back({member, value});
        continue;
      }
      const Local* forgotten = &tree.locals.emplace_back(Local{rules.member(member).name, input.domain});
      out.push_back(
          &tree.stmts.emplace_back(Stmt{.verb = Verb::Let, .local = forgotten, .value = value, .place = value->place}));
    }
    Stmt& let = tree.stmts.emplace_back(*step);
    let.value = &creation;
    out.push_back(&let);
  }
  return out;
}

}  // namespace sw
