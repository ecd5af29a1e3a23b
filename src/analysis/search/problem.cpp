#include "analysis/search/problem.h"

#include <algorithm>

#include "analysis/reach.h"
#include "analysis/search/choices.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw::search {

namespace {

bool read_who(Problem& problem, const std::string& text, Problems& problems) {
  problem.creation = problem.session->compile(text, "WHO", problems);
  if (!problem.creation) return false;
  const Expr& creation = *problem.creation->formula;
  if (creation.node != Node::Create)
    return problems.error("builds start from a kind or a preset", "write WHO like `entity() with [a, b]`",
                          creation.place);
  problem.who = Who::of(*problem.creation->written);
  problem.kind = creation.id;
  return true;
}

// Whether `build` with `left` more points, spent on the shares from `first` on, can be made. `tries` bounds the work.
bool find_creation(Problem& problem, Build& build, size_t first, int left, int& tries) {
  if (first == problem.shares.size()) {
    Problems ignored;
    const auto creation = problem.session->compile(problem.who_with(build).text(), "WHO", ignored);
    const Trial trial(problem.session->world());
    Value entity = none;
    --tries;
    if (!creation || problem.session->run(*creation, entity) != Status::Ok) return false;
    problem.creation = creation;
    return true;
  }
  int room_after = 0;
  for (size_t later = first + 1; later < problem.shares.size(); ++later) room_after += problem.shares[later].room;
  for (int points = std::min(left, problem.shares[first].room); points >= std::max(0, left - room_after) && tries > 0;
       --points) {
    build.points[first] = points;
    if (find_creation(problem, build, first + 1, left - points, tries)) return true;
  }
  return false;
}

// The search needs one entity to start from. WHO may be able to wear its own gear only once points are spent: most
// likely with all the points on every input at once, and if not, then with some true way of sharing them.
bool check_creation(Problem& problem, Problems& problems) {
  Problems as_written;
  {
    const Trial trial(problem.session->world());
    if (Value entity = none; problem.session->check(problem.session->run(*problem.creation, entity), as_written))
      return true;
  }
  Build build{.points = std::vector<int>(problem.shares.size())};
  int room = 0;
  for (const Share& share : problem.shares) room += share.room;
  int tries = most_points;
  return find_creation(problem, build, 0, room, tries) || find_creation(problem, build, 0, problem.points, tries) ||
         problems.add(as_written.list());
}

bool read_goal(const Problem& problem, const std::string& text, const std::string& flag, Type type, Goal& goal,
               Problems& problems) {
  const SnippetRequest request{.text = text, .name = flag, .variables = problem.goal_variables(), .expected = type};
  const CompiledSnippet compiled = compile_snippet(problem.session->pack(), request);
  problems.add(compiled.diagnostics);
  if (!compiled.snippet) return false;
  goal = {compiled.snippet, compiled.snippet->formula, compiled.snippet->entry,
          compiled.snippet->written->place.excerpt()};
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

bool read_spending(Problem& problem, std::string_view text, Problems& problems) {
  TypedTexts texts;
  Problems ignored;
  const std::optional<syntax::Spending> spending = texts.parse(syntax::parse_spending, text, "--spend", ignored);
  if (!spending)
    return problems.wrong_call(join("--spend cannot read ", quote(text)), "write it like `10 on strength, wisdom`");
  if (spending->points > most_points)
    return problems.wrong_call(join("--spend takes at most ", most_points, " points"));
  problem.points = static_cast<int>(spending->points);

  // The inputs are read from WHO without its effects, which may need the points.
  Session& session = *problem.session;
  Expr bare = *problem.creation->formula;
  bare.operands.clear();
  const Trial trial(session.world());
  Value entity = none;
  const Chunk& code = problem.creation->lower_part(session.pack(), problem.creation->tree.exprs.emplace_back(bare));
  return session.check(session.world().run(code, session.values(), entity), problems) &&
         std::ranges::all_of(spending->inputs, [&](const syntax::Name& input) {
           return read_share(problem, std::string(input.text), entity, problems);
         });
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
  if (!read_who(problem, question.who, problems)) return std::nullopt;
  read_goal(problem, question.objective, question.minimize ? "--minimize" : "--maximize", number_type,
            problem.objective, problems);
  for (const std::string& text : question.requirements)
    read_goal(problem, text, "--require", bool_type, problem.requirements.emplace_back(), problems);
  if (!question.choose.empty()) read_choices(problem, question.choose, problems);
  if (question.inventory) read_inventory(problem, *question.inventory, problems);
  if (!question.spend.empty()) read_spending(problem, question.spend, problems);
  if (problems.failed() || !check_creation(problem, problems)) return std::nullopt;
  problem.at_most = std::min(question.at_most, problem.choices.size());
  return problem;
}

}  // namespace sw::search
