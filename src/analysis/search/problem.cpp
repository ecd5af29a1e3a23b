#include "analysis/search/problem.h"

#include <algorithm>

#include "analysis/reach.h"
#include "analysis/search/choices.h"
#include "analysis/typed_text.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw::search {

namespace {

std::string on_one_line(const Snippet& snippet) {
  return Place{snippet.source.get(), 0, static_cast<uint32_t>(snippet.source->text().size())}.excerpt();
}

bool read_who(Problem& problem, const std::string& text, Value& entity, Problems& problems) {
  const auto snippet = problem.session->compile(text, "WHO", problems);
  if (!snippet) return false;
  const std::optional<Who> who = Who::split(on_one_line(*snippet));
  if (snippet->formula->node != Node::Create || !who)
    return problems.error("builds start from a kind or a preset", "write WHO like `entity() with [a, b]`",
                          snippet->formula->place);
  problem.who = *who;
  problem.creation = snippet;
  problem.kind = snippet->formula->id;
  return problem.session->evaluate(*snippet, entity, problems);
}

bool read_goal(const Problem& problem, const std::string& text, const std::string& flag, Type type, Goal& goal,
               Problems& problems) {
  const SnippetRequest request{.text = text, .name = flag, .variables = problem.goal_variables(), .expected = type};
  const CompiledSnippet compiled = compile_snippet(problem.session->pack(), request);
  problems.add(compiled.diagnostics);
  if (!compiled.snippet) return false;
  goal = {compiled.snippet, compiled.snippet->formula, compiled.snippet->entry, on_one_line(*compiled.snippet)};
  if (lasting_reach_of(problem.rules(), *goal.formula).has(Access::Draw))
    return problems.error("this is a matter of chance, so it cannot tell one build from another",
                          "put it inside `mean(...)`, or a condition inside `odds(...)`", goal.formula->place);
  return true;
}

bool read_share(Problem& problem, const std::string& name, Value entity, Problems& problems) {
  const Rules& rules = problem.rules();
  const auto takes_points = [](const Definition& of) {
    return of.form == Form::Input && of.domain.type == number_type;
  };
  Share share{rules.find_member(problem.kind, name)};
  if (share.member == no_id || !takes_points(rules.definition(problem.kind, share.member))) {
    Suggestion suggestion(name);
    for (const Definition* definition : rules.kinds[problem.kind].definitions) {
      if (takes_points(*definition)) suggestion.consider(rules.members[definition->member].name);
    }
    return problems.error(join("--spend: ", quote(name), " is not an input of ", quote(rules.kinds[problem.kind].name),
                               " that holds a number"),
                          suggestion.hint());
  }
  for (const Share& earlier : problem.shares) {
    if (earlier.member == share.member) return problems.wrong_call(join("--spend names ", quote(name), " twice"));
  }
  if (!problem.session->check(problem.session->world().get_base(entity, share.member, share.start), problems))
    return false;
  const double room =
      std::min<double>(rules.definition(problem.kind, share.member).domain.high - share.start, problem.points);
  share.room = static_cast<int>(number::floor(room));
  for (Id earlier = 0; earlier < rules.members[share.member].position; ++earlier)
    share.position += rules.kinds[problem.kind].definitions[earlier]->form == Form::Input;
  problem.shares.push_back(share);
  return true;
}

bool read_spending(Problem& problem, std::string_view text, Value entity, Problems& problems) {
  const size_t on = text.find(" on ");
  const std::string count = without_margins(text.substr(0, on));
  const std::vector<std::string> names = split_list(on == std::string_view::npos ? "" : text.substr(on + 4));
  if (names.empty() || count.empty() || count.find_first_not_of("0123456789") != std::string_view::npos)
    return problems.wrong_call(join("--spend cannot read ", quote(text)), "write it like `10 on strength, wisdom`");
  const double points = parse_decimal(count).value_or(infinity);
  if (points > most_points) return problems.wrong_call(join("--spend takes at most ", most_points, " points"));
  problem.points = static_cast<int>(points);
  return std::all_of(names.begin(), names.end(),
                     [&](const std::string& name) { return read_share(problem, name, entity, problems); });
}

}  // namespace

std::vector<SnippetRequest::Variable> Problem::goal_variables() const {
  std::vector<SnippetRequest::Variable> variables = session->variables();
  variables.push_back({"self", {Type::Entity, kind}});
  return variables;
}

Who Problem::who_with(const Build& build) const {
  Who result = who;
  for (size_t i = 0; i < build.points.size(); ++i) {
    if (build.points[i] > 0)
      result.set(rules().members[shares[i].member], shares[i].position, shares[i].start + build.points[i]);
  }
  for (const Id choice : build.choices) result.effects.push_back(choices[choice].text);
  return result;
}

std::optional<Problem> read_question(Session& session, const Question& question, Problems& problems) {
  Problem problem;
  problem.session = &session;
  problem.sign = question.minimize ? -1 : 1;

  const Trial trial(session.world());
  Value entity = none;
  if (!read_who(problem, question.who, entity, problems)) return std::nullopt;
  read_goal(problem, question.objective, question.minimize ? "--minimize" : "--maximize", number_type,
            problem.objective, problems);
  for (const std::string& text : question.requirements)
    read_goal(problem, text, "--require", bool_type, problem.requirements.emplace_back(), problems);
  if (!question.choose.empty()) read_choices(problem, question.choose, problems);
  if (question.inventory) read_inventory(problem, *question.inventory, problems);
  if (!question.spend.empty()) read_spending(problem, question.spend, entity, problems);
  if (problems.failed()) return std::nullopt;
  problem.at_most = std::min(question.at_most, problem.choices.size());
  return problem;
}

}  // namespace sw::search
