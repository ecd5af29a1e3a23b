#include "analysis/sweep/planner.h"
#include <algorithm>
#include "analysis/typed_text.h"
#include "base/text.h"

namespace sw {

bool SweepPlanner::plan() {
  for (const std::string& text : request_.over) {
    if (!add_axis(text)) return false;
  }
  waiting_ = request_.setup.steps;
  add_ready_steps();
  if (!find_who() || !settle_axes() || !add_who()) return false;
  add_ready_steps();
  if (!waiting_.empty()) return add_step(waiting_.front(), problems_);
  return add_assignments() && add_wait() && add_columns() && check_axes_are_used();
}

Id SweepPlanner::bind(const std::string& name, Type type) {
  // A later name hides an earlier one, which snippets that are already compiled still use.
  for (auto& variable : sweep_.variables_) {
    if (variable.name == name) variable.name += " (hidden)";
  }
  sweep_.variables_.push_back({name, type});
  return static_cast<Id>(sweep_.variables_.size() - 1);
}

std::shared_ptr<Snippet> SweepPlanner::compile(const std::string& text, const std::string& name, Problems& problems,
                                               SnippetRequest::Form form) {
  CompiledSnippet compiled = compile_snippet(sandbox_.pack(), {text, name, form, sweep_.variables_});
  if (!compiled.snippet) {
    problems.add(compiled.diagnostics);
    return nullptr;
  }
  const std::vector<const Local*>& locals = compiled.snippet->variables;
  used_.resize(locals.size());
  for (const Expr& expr : compiled.snippet->tree.exprs) {
    const auto found = std::ranges::find(locals, expr.local);
    if (expr.node == Node::Local && found != locals.end()) used_[found - locals.begin()] = true;
  }
  return compiled.snippet;
}

bool SweepPlanner::add_statement(const std::string& text, const std::string& name, Problems& problems) {
  auto snippet = compile(text, name, problems, SnippetRequest::Statements);
  if (snippet) sweep_.tasks_.push_back({{}, {snippet}});
  return snippet != nullptr;
}

// Steps run in order, but one that needs a later name waits for it. Statements never overtake each other.
void SweepPlanner::add_ready_steps() {
  for (bool progress = true; progress;) {
    progress = false;
    bool blocked = false;
    for (size_t i = 0; i < waiting_.size() && !progress; ++i) {
      const bool statement = name_bound_by(waiting_[i]).empty();
      Problems put_off;
      progress = !(statement && blocked) && add_step(waiting_[i], put_off);
      if (progress) waiting_.erase(waiting_.begin() + static_cast<ptrdiff_t>(i));
      blocked = blocked || statement;
    }
  }
}

bool SweepPlanner::add_step(const std::string& text, Problems& problems) {
  const std::string name(name_bound_by(text));
  if (name.empty()) return add_statement(text, "--do", problems);
  auto snippet = compile(without_margins(text.substr(text.find('=') + 1)), "--let " + name, problems);
  if (!snippet) return false;
  sweep_.tasks_.push_back({{}, {snippet}, bind(name, snippet->type)});
  return true;
}

bool SweepPlanner::add_assignments() {
  for (size_t i = 0; i < roles_.size(); ++i) {
    const Role& role = roles_[i];
    if (role.does == Role::Variable || role.variable == no_id) continue;
    // From here on the name means the member again, with its modifiers.
    const std::string variable = sweep_.variables_[role.variable].name = join("swept_", i);
    if (role.does == Role::Input && who_->formula->node == Node::Create) continue;
    const bool of_world = role.does == Role::WorldInput;
    const std::string target = role.does == Role::Assignment
                                   ? sweep_.axes[i].name
                                   : join(of_world ? "world." : "self.", rules_.members[role.member].name);
    auto snippet = compile(join(target, " = ", variable), "--over", problems_, SnippetRequest::Statements);
    if (!snippet) return false;
    sweep_.tasks_.insert(sweep_.tasks_.begin() + static_cast<ptrdiff_t>(turn_to_assign(target)), Task{{}, {snippet}});
    if (of_world && sweep_.axes[i].name.find('.') == std::string::npos && !is_member_of_who(sweep_.axes[i].name)) {
      sweep_.variables_[role.variable].name = sweep_.axes[i].name;
    }
  }
  return true;
}

// As soon as its owner has a name, so that the steps after that see the swept value. A path through a link comes last,
// since any step may set the link.
size_t SweepPlanner::turn_to_assign(std::string_view target) const {
  const std::string_view owner = target.substr(0, target.rfind('.'));
  if (owner == "world") return 0;
  for (size_t turn = 0; turn < sweep_.tasks_.size(); ++turn) {
    const Id variable = sweep_.tasks_[turn].variable;
    if (variable != no_id && sweep_.variables_[variable].name == owner) return turn + 1;
  }
  return sweep_.tasks_.size();
}

bool SweepPlanner::add_wait() {
  const std::string& after = request_.setup.after;
  return after.empty() || add_statement(join("wait ", after), "--after", problems_);
}

bool SweepPlanner::add_columns() {
  for (const std::string& text : request_.columns) {
    const auto [label, formula] = split_column(text);
    auto snippet = compile(formula, "--column", problems_);
    std::optional<SweepColumn> column = snippet ? make_column(rules_, label, snippet, problems_) : std::nullopt;
    if (!column) return false;
    sweep_.columns.push_back(std::move(*column));
  }
  return true;
}

std::unique_ptr<Sweep> Sweep::prepare(Sandbox& sandbox, const SweepRequest& request, Problems& problems) {
  auto sweep = std::make_unique<Sweep>();
  return SweepPlanner(sandbox, request, *sweep, problems).plan() ? std::move(sweep) : nullptr;
}

}  // namespace sw
