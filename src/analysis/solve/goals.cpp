#include "analysis/solve/goals.h"

#include "analysis/precision.h"
#include "analysis/reach.h"
#include "base/text.h"
#include "rules/model/expectation.h"

namespace sw::solve {
namespace {

bool is_range(const syntax::Expr& condition) {
  return condition.shape == syntax::Shape::In && condition[1].shape == syntax::Shape::Range;
}

bool may_have_figure(const syntax::Expr& condition) {
  return is_range(condition) ||
         (condition.shape == syntax::Shape::Operate && is_comparison(condition.op) && condition.op != Op::NotEqual);
}

// The figure, what it is compared with, and then the top of its range or what it is within.
std::vector<const syntax::Expr*> parts_of(const Goal& goal) {
  const syntax::Expr& condition = *goal.condition;
  if (!goal.has_figure) return {&condition};
  if (is_range(condition)) return {&condition[0], &condition[1][0], &condition[1][1]};
  if (goal.within) return {&condition[0], &condition[1], goal.within};
  return {&condition[0], &condition[1]};
}

// It is met just when an `expect` of it would pass.
Reading reading_of(const Goal& goal, const std::vector<Side>& parts) {
  const double figure = parts[0].value;
  if (!goal.has_figure) return {figure, 1, infinity, figure != 0};
  const double wanted = parts[1].value;
  const double last = parts.back().value;
  const auto holds = [&](Op op, size_t part) { return holds_as_expected(op, parts[0], parts[part]); };
  if (is_range(*goal.condition)) return {figure, wanted, last, holds(Op::GreaterEqual, 1) && holds(Op::LessEqual, 2)};
  if (goal.within) return {figure, wanted - last, wanted + last, std::fabs(figure - wanted) <= last};
  const Op op = goal.condition->op;
  if (op == Op::Equal) return {figure, wanted, wanted, holds(op, 1)};
  if (op == Op::Less || op == Op::LessEqual) return {figure, -infinity, wanted, holds(op, 1)};
  return {figure, wanted, infinity, holds(op, 1)};
}

// An `expect` also looks into `!=` and functions for figures, but it cannot follow every way that draws can go.
Status answer_part(Session& session, const Goal& goal, const Snippet& part, Value& value) {
  if (goal.has_figure || session.has_drawn() || (part.formula->does & does::draw))
    return session.answer(part, value, Session::EveryWay);
  Problems none_left;
  const auto expect = session.compile("expect " + goal.text, "--goal", none_left, SnippetRequest::Statements);
  const Status status = session.run(*expect, value);
  value = truth(status == Status::Ok);
  return status == Status::Expectation ? Status::Ok : status;
}

}  // namespace

bool Goals::read(std::span<const std::string> texts, Problems& problems) {
  for (const std::string& text : texts) {
    const auto statements = texts_.parse(syntax::parse_statements, "expect " + text, "--goal", problems);
    if (!statements) return false;
    const syntax::Stmt& goal = *statements->front();
    if (statements->size() > 1 || goal.verb != syntax::Stmt::Expect) {
      return problems.wrong_call(join("--goal takes one condition, not ", quote(text)),
                                 "write it like --goal 'odds(duel(hero, rat)) >= 60%'");
    }
    const bool may_have_room = goal.value->shape == syntax::Shape::Operate && goal.value->op == Op::Equal;
    if (goal.other && !may_have_room)
      return problems.error("`within` goes with `==` between two numbers", "write `A == B within 1%`",
                            goal.other->place);
    if (goal.value->shape == syntax::Shape::Range)
      return problems.error("a range goes with one number in each goal", "give --goal again", goal.value->place);
    add(*goal.value, goal.other);
  }
  return true;
}

void Goals::add(const syntax::Expr& condition, const syntax::Expr* within) {
  if (condition.shape == syntax::Shape::And) {
    for (const syntax::Expr* part : condition.items) add(*part, nullptr);
    return;
  }
  list.push_back(
      {join(condition.place.excerpt(), within ? " within " + within->place.excerpt() : ""), &condition, within});
}

bool Goals::check(const std::shared_ptr<const Pack>& pack, const Setup& setup, Problems& problems) {
  const std::optional<SetupPlan> plan = SetupPlan::read(pack->rules, setup, texts_, problems);
  const std::shared_ptr<Snippet> steps = plan ? plan->compile(*pack, {}, problems) : nullptr;
  if (!steps) return false;
  SnippetRequest request;
  for (const Local* variable : steps->variables) request.variables.push_back({variable->name, variable->domain.type});
  const auto compile = [&](const syntax::Expr& part, Type expected) {
    request.written = &part;
    request.expected = expected;
    return compile_snippet(*pack, request);
  };

  for (Goal& goal : list) {
    const syntax::Expr& condition = *goal.condition;
    goal.has_figure = may_have_figure(condition) &&
                      (is_range(condition) || goal.within || compile(condition[0], number_type).snippet);
    if (const auto whole = may_have_figure(condition) ? nullptr : compile(condition, {}).snippet;
        whole && whole->type == number_type) {
      return problems.error("a goal says what this should be", join("write `", goal.text, " == 10`, or `>= 10`"),
                            condition.place);
    }
    for (const syntax::Expr* part : parts_of(goal)) {
      const CompiledSnippet compiled = compile(*part, goal.has_figure ? number_type : bool_type);
      if (!problems.add(compiled.diagnostics)) return false;
      const Expr& formula = *compiled.snippet->formula;
      const bool is_percent = formula.place.text().ends_with('%') || is_share(pack->rules, formula);
      goal.percent |= goal.has_figure && part != goal.within && is_percent;
      const Summary reach = reach_of(pack->rules, formula);
      goal.samples |= std::ranges::count(reach.all(Access::Explore), Id{1}, &Access::detail) > 0;
    }
  }
  return true;
}

Measurement Goals::measure(const std::shared_ptr<const Pack>& pack, const Setup& setup, const Progress& progress,
                           Problems& problems) const {
  Measurement measured;
  std::unique_ptr<Session> session;
  for (const Goal& goal : list) {
    std::vector<Side> parts;
    std::vector<std::shared_ptr<Snippet>> kept;
    for (const syntax::Expr* written : parts_of(goal)) {
      if (!session) session = Session::open(pack, setup, problems, progress, Session::EveryWay);
      if (!session) return {Measurement::Faulted};
      const CompiledSnippet part =
          compile_snippet(session->pack(), {.variables = session->variables(),
                                            .expected = goal.has_figure ? number_type : bool_type,
                                            .written = written});
      if (!problems.add(part.diagnostics)) return {Measurement::Faulted};
      parts.push_back({*kept.emplace_back(part.snippet)->formula, 0});
      const Status status = answer_part(*session, goal, *part.snippet, parts.back().value);
      if (!session->check(status, problems))
        return {status == Status::Budget || status == Status::Memory ? Measurement::Unknown : Measurement::Faulted};
      // No part may see what another has done.
      if (part.snippet->formula->does & (does::write | does::wait)) session = nullptr;
    }
    measured.readings.push_back(reading_of(goal, parts));
  }
  return measured;
}

}  // namespace sw::solve
