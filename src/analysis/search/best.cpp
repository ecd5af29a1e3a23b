#include "analysis/search/best.h"

#include "analysis/search/branch_and_bound.h"
#include "base/text.h"

namespace sw::search {

namespace {

struct Attempt {
  std::vector<Ranked> ranked;
  SearchOutcome outcome;
  bool samples = false;

  [[nodiscard]] bool certain() const {
    return outcome.finished && !outcome.findings.unsolved && !outcome.findings.out_of_bounds && !samples;
  }
};

Attempt attempt(const Problem& problem, size_t top, const Limits& limits, const Progress& progress, Problems& problems,
                bool is_step = false) {
  const std::optional<Plan> plan = Plan::make(problem, top == 1 || is_step, problems);
  if (!plan) return {};
  Ranking ranking(top);
  SearchOutcome outcome = branch_and_bound(problem, *plan, ranking, limits, progress);
  return {ranking.all(), std::move(outcome), plan->samples};
}

Goal part_of(const Problem& problem, const Goal& goal, const Expr& part) {
  return {goal.snippet, &part, &goal.snippet->lower_part(problem.session->pack(), part), part.place.excerpt()};
}

void split_requirement(const Problem& problem, const Goal& goal, std::vector<Goal>& parts) {
  if (goal.formula->node != Node::And) return parts.push_back(goal);
  for (const Expr* operand : goal.formula->operands)
    split_requirement(problem, part_of(problem, goal, *operand), parts);
}

// "`strength` reaches 16 at most", if the requirement compares something with a constant.
std::string nearest_miss(Problem problem, const Limits& limits, const Progress& progress) {
  const Goal requirement = problem.requirements[0];
  const Expr& formula = *requirement.formula;
  if (formula.node != Node::Operate || formula.op < Op::Less || formula.op > Op::GreaterEqual ||
      formula[1].node != Node::Constant)
    return {};
  problem.requirements.clear();
  problem.objective = part_of(problem, requirement, formula[0]);
  problem.sign = formula.op >= Op::Greater ? 1 : -1;
  Problems ignored;
  const Attempt reach = attempt(problem, 1, limits, progress, ignored);
  if (reach.ranked.empty() || !reach.certain()) return {};
  return join("the ", problem.sign > 0 ? "most" : "least", " that any build reaches is ", reach.ranked[0].score,
              ", as ", quote(problem.who_with(reach.ranked[0].build).text()));
}

// Drops each requirement without which there is still no build. What is left cannot be met together.
void explain_impossible(Problem problem, const Limits& limits, const Progress& progress, Problems& problems) {
  std::vector<Goal> needed;
  for (const Goal& requirement : problem.requirements) split_requirement(problem, requirement, needed);
  const auto constant =
      compile_snippet(problem.session->pack(), {.text = "0", .variables = problem.goal_variables()}).snippet;
  problem.objective = {constant, constant->formula, constant->entry, "0"};
  for (size_t i = needed.size(); i-- > 0 && needed.size() > 1;) {
    problem.requirements = needed;
    problem.requirements.erase(problem.requirements.begin() + static_cast<ptrdiff_t>(i));
    Problems ignored;
    const Attempt without = attempt(problem, 1, {limits.deadline, true}, progress, ignored);
    if (without.ranked.empty() && without.certain() && !without.outcome.findings.fault) needed = problem.requirements;
  }
  problem.requirements = needed;
  std::vector<std::string_view> texts;
  texts.reserve(needed.size());
  for (const Goal& requirement : needed) texts.push_back(requirement.text);
  if (needed.size() > 1) {
    problems.error(join("no build meets ", list_names(texts, "and"), " together"));
  } else {
    problems.error(join("no build meets ", quote(texts[0])), nearest_miss(problem, limits, progress),
                   needed[0].formula->place);
  }
}

void warn(Diagnostic diagnostic, std::string_view heading, Problems& problems) {
  diagnostic.severity = Severity::Warning;
  diagnostic.message = join(heading, ": ", diagnostic.message);
  problems.add(std::move(diagnostic));
}

void report_doubts(const Attempt& found, Problems& problems) {
  const Findings& findings = found.outcome.findings;
  if (findings.fault) warn(*findings.fault, "builds with this fault have no score, and are passed over", problems);
  if (findings.unsolved) warn(*findings.unsolved, "nothing is proven, since some builds could not be scored", problems);
  if (findings.out_of_bounds)
    problems.warning("nothing is proven, since a build did not score as the search expected",
                     "a formula may turn float noise into a large difference; if not, please report this");
  if (found.samples)
    problems.warning("nothing is proven, since `trials` gives only estimates", "leave it out for exact odds");
}

void explain_nothing(const Problem& problem, const Attempt& found, const Limits& limits, const Progress& progress,
                     Problems& problems) {
  const Findings& findings = found.outcome.findings;
  if (!found.outcome.finished) {
    problems.error("the search stopped before it found a build that counts");
  } else if (findings.unsolved || findings.fault) {
    problems.add(findings.unsolved ? *findings.unsolved : *findings.fault);
  } else if (problem.requirements.empty()) {
    problems.error("the rules refuse every way of spending the points");
  } else {
    explain_impossible(problem, limits, progress, problems);
  }
}

Result describe(const Problem& problem, const Ranked& ranked) {
  Result result{ranked.score, problem.who_with(ranked.build).text(), {}, {}, ranked.build};
  for (const Id choice : ranked.build.choices) result.effects.push_back(problem.choices[choice].text);
  for (size_t i = 0; i < problem.shares.size(); ++i) {
    if (const Share& share = problem.shares[i]; share.member != no_id)
      result.inputs.emplace_back(problem.rules().member(share.member).name, share.start + ranked.build.points[i]);
  }
  return result;
}

}  // namespace

bool check_nothing_is_drawn(const Problem& problem, Problems& problems) {
  if (problem.session->has_drawn()) {
    return problems.error("--let or --do draws random numbers, so the best build would depend on the seed",
                          "give the drawn values yourself, or create that entity inside `mean(...)` or `odds(...)`");
  }
  const Trial trial(problem.session->world());
  Value self = none;
  if (!problem.session->evaluate(*problem.creation, self, problems)) return false;
  return !Relevance(problem, self).seeded ||
         problems.error(
             "making or scoring a build draws random numbers that matter, so the best would depend on the seed",
             "give each drawn input and parameter a value, as in `goblin(grit = 7)`");
}

Best find_best(const Problem& problem, const BestOptions& options, const Progress& progress, Problems& problems) {
  constexpr double longest_seconds = 1e9;
  Limits limits;
  if (options.seconds) {
    const std::chrono::duration<double> allowed(std::min(*options.seconds, longest_seconds));
    limits.deadline = std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::nanoseconds>(allowed);
  }
  Best best{.bound = problem.sign * infinity};
  double room = 0;
  for (const Share& share : problem.shares) room += share.room;
  if (room < problem.points) {
    problems.error(
        join("--spend: the ranges of these inputs have room for only ", room, " of the ", problem.points, " points"));
    return best;
  }
  if (const Evaluation own = Evaluator(problem, *problem.session).create_and_score(problem.who, false);
      own.sort == Evaluation::Scored)
    best.start = own.score;

  const Attempt found = attempt(problem, options.top, limits, progress, problems, options.is_step);
  if (problems.failed()) return best;
  best.proven = found.certain();
  best.applied = found.outcome.findings.applied;
  best.bounded = found.outcome.findings.bounded;
  if (found.ranked.empty() && !options.is_step) {
    explain_nothing(problem, found, limits, progress, problems);
    return best;
  }
  report_doubts(found, problems);
  if (found.ranked.empty()) return best;
  for (const Ranked& ranked : found.ranked) best.results.push_back(describe(problem, ranked));
  if (!found.outcome.findings.unsolved && !found.outcome.findings.out_of_bounds && !found.samples)
    best.bound = tidy(problem.sign * std::max(found.outcome.bound, problem.sign * found.ranked[0].score));
  return best;
}

}  // namespace sw::search
