// Completes the user's own question, and words it for both packs.
#include <algorithm>

#include "analysis/character.h"
#include "analysis/diff/sides.h"
#include "analysis/wording/printer.h"

namespace sw {
namespace {

// Keeps the difference between a wrong call and a problem in the rules.
void pass_on(const Problems& found, std::string_view prefix, Problems& problems) {
  for (Diagnostic diagnostic : found.list()) {
    diagnostic.message.insert(0, prefix);
    found.exit_code() == 1 ? problems.add(diagnostic) : problems.wrong_call(diagnostic.message, diagnostic.hint);
  }
}

bool prepares(const Trial& trial, std::array<Sandbox*, 2> sandboxes, Problems& problems,
              std::array<std::unique_ptr<Sweep>, 2>& sweeps) {
  for (const int side : {1, 0}) {
    Problems found;
    sweeps[side] = Sweep::prepare(*sandboxes[side], trial.requests[side], found);
    if (sweeps[side]) continue;
    pass_on(found, side == 0 ? "in the old rules, " : "", problems);
    return false;
  }
  return true;
}

// Without a WHO, the first kind that the question makes sense for.
bool choose_kind(const Sides& sides, Trial& trial, std::array<Sandbox*, 2> sandboxes, Problems& problems,
                 std::array<std::unique_ptr<Sweep>, 2>& sweeps) {
  const std::vector<Kind>& kinds = sides[1].rules.kinds;
  std::vector<Id> order;
  for (Id kind = root_kind; kind < kinds.size(); ++kind) {
    if (sides.ids(kinds[kind])[0] != no_id) order.push_back(kind);
  }
  // Parents come last, since they are often mere outlines of their children.
  std::ranges::stable_partition(order, [&](Id kind) { return kinds[kind].last_descendant == kind; });

  Problems first;
  for (const Id kind : order) {
    trial.requests[0].setup.who = sides[0].rules.kinds[sides.ids(kinds[kind])[0]].name;
    trial.requests[1].setup.who = kinds[kind].name;
    Problems later;
    if (prepares(trial, sandboxes, kind == order[0] ? first : later, sweeps)) return true;
  }
  pass_on(first, "", problems);
  return false;
}

Influences influences_on_columns(const Outline& outline, const Sweep& sweep) {
  Influences influences(outline, sweep.who_kind, {});
  for (const SweepColumn& column : sweep.columns) {
    const std::deque<Expr>& nodes = column.snippet->tree.exprs;
    if (std::ranges::any_of(nodes, [](const Expr& node) { return node.node == Node::Create; })) continue;
    Printer(outline.rules, Printer::Canonical, [&](const Named& named) {
      influences.follow(outline.item_of(named));
      return std::string();
    }).formula(*column.snippet->formula);
  }
  return influences;
}

}  // namespace

std::string in_words_of(const Comparison& comparison, int side, std::string_view text) {
  const Sides sides(comparison);
  const auto translated = [&](std::string_view word) {
    const auto is_called = [&](const Item& item) { return item.named->name == word; };
    if (comparison.renames.empty() || std::ranges::any_of(sides[side].items, is_called)) return word;
    const auto other = std::ranges::find_if(sides[1 - side].items, is_called);
    if (other == sides[1 - side].items.end() || other->counterpart == no_id) return word;
    return std::string_view(sides[side].items[other->counterpart].named->name);
  };
  return respell(text, translated);
}

std::optional<Trial> plan_asked_trial(const Comparison& comparison, const SweepRequest& asked,
                                      std::array<Sandbox*, 2> sandboxes, Problems& problems) {
  const Sides sides(comparison);
  Trial trial{.requests = {asked, asked}, .who = asked.setup.who};
  for (const int side : {0, 1}) {
    SweepRequest& request = trial.requests[side];
    request.setup.who = in_words_of(comparison, side, request.setup.who);
    for (auto* texts : {&request.setup.steps, &request.over}) {
      for (std::string& text : *texts) text = in_words_of(comparison, side, text);
    }
    for (std::string& text : request.columns) {
      const std::string formula = split_column(text).second;
      text.replace(text.rfind(formula), formula.size(), in_words_of(comparison, side, formula));
    }
  }
  std::array<std::unique_ptr<Sweep>, 2> sweeps;
  const bool has_who = !asked.setup.who.empty();
  if (has_who ? !prepares(trial, sandboxes, problems, sweeps)
              : !choose_kind(sides, trial, sandboxes, problems, sweeps)) {
    return std::nullopt;
  }

  const Twins kind = {sweeps[0]->who_kind, sweeps[1]->who_kind};
  const auto uses_who = [](const SweepColumn& column) {
    return std::ranges::any_of(column.snippet->tree.exprs, [](const Expr& node) {
      return node.node == Node::Self || (node.node == Node::Local && node.local->name == "self");
    });
  };
  if (has_who || asked.columns.empty() || std::ranges::any_of(sweeps[1]->columns, uses_who)) {
    trial.who = trial.requests[1].setup.who;
    trial.bearer = sweeps[1]->who_title;
  }
  if (!has_who && asked.over.empty()) {
    sides.add_axes(trial, kind,
                   {influences_on_columns(sides[0], *sweeps[0]), influences_on_columns(sides[1], *sweeps[1])}, false);
  }
  for (const Definition* definition : sides[1].rules.kinds[kind[1]].definitions) {
    const Twins member = sides.ids(sides[1].rules.members[definition->member]);
    const bool has_defaults = !needs_context(sides[1].rules.members[definition->member]);
    if (asked.columns.empty() && has_defaults && sides.can_measure(kind, member)) {
      sides.add_measure(trial, kind, member, false);
    }
  }
  trial.stat.clear();
  trial.title.clear();
  return trial;
}

}  // namespace sw
