#include "analysis/setup/setup_plan.h"

#include "analysis/setup/written_out.h"
#include "base/text.h"

namespace sw {
namespace {

bool is_let(const syntax::Stmt* stmt) { return stmt->verb == syntax::Stmt::Let; }

const syntax::Stmt* first_return(const syntax::Block& statements) {
  for (const syntax::Stmt* stmt : statements) {
    if (stmt->verb == syntax::Stmt::Return) return stmt;
    for (const syntax::Block* inner : {&stmt->body, &stmt->otherwise}) {
      if (const syntax::Stmt* found = first_return(*inner)) return found;
    }
  }
  return nullptr;
}

// The formula has a source of its own, so that a column in a message counts from its start.
std::optional<syntax::Block> read_let(const TypedLet& let, std::string origin, TypedTexts& texts, Problems& problems) {
  const auto value = texts.parse(syntax::parse_formula, let.formula, std::move(origin), problems);
  if (!value) return std::nullopt;
  const Place& place = (*value)->place;
  const syntax::Name name{texts.store.texts.emplace_back(let.name), place};
  return syntax::Block{&texts.store.stmts.emplace_back(
      syntax::Stmt{.verb = syntax::Stmt::Let, .name = name, .value = *value, .place = place})};
}

// Whether a name means something where there is no `self`, and no step has bound it.
bool stands_alone(const Rules& rules, const Mention& mention) {
  const std::string_view name = mention.name;
  const auto is = [&](Sort sort) { return rules.find(sort, name) != no_id; };
  const auto is_called = [&](const Member& member) { return member.takes_context && member.answers_to(name); };
  switch (mention.use) {
    case Mention::Read:
    case Mention::Owner:
      return is(Sort::Constant) || is(Sort::Enum) || is(Sort::Kind) || is(Sort::Preset) ||
             rules.enum_member_names.contains(name) || name == "now";
    case Mention::Applied: return is(Sort::Effect) || is(Sort::Constant) || rules.call_names.contains(name);
    case Mention::Called: return rules.call_names.contains(name) || std::ranges::none_of(rules.members, is_called);
    case Mention::Changed:
    case Mention::Assigned: break;
  }
  return false;
}

}  // namespace

const syntax::Stmt* let_of(const syntax::Block& statements, std::string_view name) {
  const syntax::Stmt* last = nullptr;
  for (const syntax::Stmt* stmt : statements) last = is_let(stmt) && stmt->name.text == name ? stmt : last;
  return last;
}

const Expr* bound_value(const Snippet& steps, std::string_view name) {
  const Expr* last = nullptr;
  for (const Stmt* stmt : steps.body) last = stmt->verb == Verb::Let && stmt->local->name == name ? stmt->value : last;
  return last;
}

std::optional<SetupPlan> SetupPlan::read(const Rules& rules, const Setup& setup, TypedTexts& texts,
                                         Problems& problems) {
  SetupPlan plan;
  const auto add = [&](std::optional<syntax::Block> statements, Step::Turn turn) {
    if (!statements) return false;
    if (const syntax::Stmt* leaving = first_return(*statements)) {
      return problems.error("a question's set-up has nothing to `return` from", "write `if` and `else`",
                            leaving->place);
    }
    // A constant is set before anything runs, so its `let` is a step of its own.
    Step rest;
    for (const syntax::Stmt* stmt : *statements) {
      const bool sets_constant = is_let(stmt) && rules.find(Sort::Constant, stmt->name.text) != no_id;
      (sets_constant ? plan.steps.emplace_back() : rest).statements.push_back(stmt);
      if (!is_let(stmt)) rest.turn = turn;
    }
    if (!rest.statements.empty()) plan.steps.push_back(std::move(rest));
    return true;
  };
  for (const std::string& text : setup.steps) {
    const std::optional<TypedLet> let = split_let(text);
    auto statements = let ? read_let(*let, "--let " + let->name, texts, problems)
                          : texts.parse(syntax::parse_statements, text, "--do", problems);
    if (!add(std::move(statements), Step::InOrder)) return std::nullopt;
  }
  const std::optional<std::string> who = who_without(rules, setup.who, setup.without, problems);
  const bool sound =
      who && (who->empty() || add(read_let({"self", *who}, "WHO", texts, problems), Step::WhenReady)) &&
      (setup.after.empty() ||
       add(texts.parse(syntax::parse_statements, "wait " + setup.after, "--after", problems), Step::Last));
  return sound ? std::optional(std::move(plan)) : std::nullopt;
}

void SetupPlan::set_who(const std::string& name, TypedTexts& texts, Problems& problems) {
  std::erase_if(steps, [](const Step& step) { return let_of(step.statements, "self") != nullptr; });
  const std::optional<syntax::Block> who = read_let({"self", name}, "WHO", texts, problems);
  if (who) steps.insert(std::ranges::find(steps, Step::Last, &Step::turn), {*who});
}

size_t SetupPlan::binder_of(std::string_view name) const {
  size_t last = steps.size();
  for (size_t i = 0; i < steps.size(); ++i) last = let_of(steps[i].statements, name) ? i : last;
  return last;
}

bool SetupPlan::reads(std::string_view name) const {
  return std::ranges::any_of(steps, [&](const Step& step) {
    return std::ranges::count(mentions_in(step.statements), name, &Mention::name) > 0;
  });
}

// A name is that of the nearest earlier step that binds it; or else it has a meaning of its own; or else a later step
// binds it; or else it is taken for a member of WHO.
std::vector<size_t> SetupPlan::prerequisites(const Rules& rules, size_t step, const Variables& given) const {
  std::vector<size_t> needed;
  const auto find = [&](std::string_view name, size_t from) {
    while (from < steps.size() && !let_of(steps[from].statements, name)) ++from;
    return from;
  };
  for (const Mention& mention : mentions_in(steps[step].statements)) {
    const std::string_view name = mention.name;
    const auto assigns = [&](const Mention& other) { return other.name == name && other.use == Mention::Assigned; };
    size_t binder = find(name, 0);
    if (binder < step && mention.use != Mention::Called) {
      while (find(name, binder + 1) < step) binder = find(name, binder + 1);
      needed.push_back(binder);
      for (size_t between = binder + 1; between < step; ++between) {
        if (std::ranges::any_of(mentions_in(steps[between].statements), assigns)) needed.push_back(between);
      }
    } else if (!stands_alone(rules, mention) && std::ranges::count(given, name, &SnippetRequest::Variable::name) == 0) {
      binder = find(name, step + 1);
      if (binder == steps.size()) binder = find("self", 0);
      if (binder < steps.size() && binder != step) needed.push_back(binder);
    }
  }
  return needed;
}

SetupPlan SetupPlan::needed_for(const Rules& rules, size_t step, const Variables& given) const {
  std::vector<bool> needed(steps.size());
  for (std::vector<size_t> pending{step}; !pending.empty();) {
    const size_t next = pending.back();
    pending.pop_back();
    if (needed[next]) continue;
    needed[next] = true;
    std::ranges::copy(prerequisites(rules, next, given), std::back_inserter(pending));
  }
  SetupPlan part;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (needed[i]) part.steps.push_back(steps[i]);
  }
  return part;
}

std::shared_ptr<Snippet> SetupPlan::compile(const Pack& pack, const Variables& given, Problems& problems) const {
  std::vector<SnippetStep> written;
  std::vector<std::vector<size_t>> waits_for;
  for (size_t i = 0, statement = steps.size(); i < steps.size(); ++i) {
    written.push_back({steps[i].statements, prerequisites(pack.rules, i, given)});
    std::vector<size_t>& earlier = waits_for.emplace_back(written.back().needs);
    if (steps[i].turn == Step::InOrder && statement < i) earlier.push_back(statement);
    if (steps[i].turn == Step::InOrder) statement = i;
    for (size_t other = 0; steps[i].turn == Step::Last && other < i; ++other) earlier.push_back(other);
  }

  std::vector<size_t> order;
  std::vector<bool> done(steps.size());
  const auto is_pending = [&](size_t step) { return !done[step]; };
  while (order.size() < steps.size()) {
    size_t next = 0;
    while (next < steps.size() && (done[next] || std::ranges::any_of(waits_for[next], is_pending))) ++next;
    if (next == steps.size()) {
      // Steps wait for each other. The first on that loop goes ahead, and the checker says which name it lacks.
      size_t at = std::find(done.begin(), done.end(), false) - done.begin();
      for (size_t hops = 0; hops < 2 * steps.size(); ++hops) {
        at = *std::ranges::find_if(waits_for[at], is_pending);
        if (hops >= steps.size()) next = std::min(next, at);
      }
    }
    done[next] = true;
    order.push_back(next);
  }
  const CompiledSnippet compiled = compile_steps(pack, given, written, order);
  problems.add(compiled.diagnostics);
  return compiled.snippet;
}

}  // namespace sw
