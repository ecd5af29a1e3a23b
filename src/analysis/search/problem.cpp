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

// It is the same for every build, so it is worked out first.
bool read_wait(Problem& problem, const std::string& text, Problems& problems) {
  Session& session = *problem.session;
  const auto duration = session.compile(text, "--after", problems, SnippetRequest::Formula, number_type);
  if (!duration) return false;
  if (duration->formula->does & (does::draw | does::write | does::wait))
    return problems.error("this time cannot draw or create anything", "write its value", duration->formula->place);
  Value time = 0;
  if (!session.evaluate(*duration, time, problems)) return false;
  if (time < 0) return problems.error("time cannot go back", {}, duration->formula->place);
  problem.wait = session.compile("wait " + literal(session.rules(), number_type, time), "--after", problems,
                                 SnippetRequest::Statements);
  return problem.wait != nullptr;
}

bool add_share(Problem& problem, Id member, Value entity, Problems& problems) {
  const Rules& rules = problem.rules();
  const Member& input = rules.member(member);
  if (std::ranges::count(problem.shares, member, &Share::member) > 0)
    return problems.wrong_call(join("--spend names ", quote(input.name), " twice"));
  Share share{.member = member, .position = input.indexed == no_id ? 0 : SIZE_MAX};
  if (!problem.session->check(problem.session->world().get_base(entity, member, share.start), problems)) return false;
  const double room =
      std::min<double>(rules.definition(problem.kind, member).domain.high - share.start, problem.points);
  share.room = static_cast<int>(number::floor(room));
  for (Id earlier = 0; input.indexed == no_id && earlier < input.position; ++earlier)
    share.position += rules.kinds[problem.kind].definitions[earlier]->form == Form::Input;
  problem.shares.push_back(share);
  return true;
}

// An input with an index stands for each of its cells.
bool read_shares(Problem& problem, const CallText& written, Value entity, Problems& problems) {
  const Rules& rules = problem.rules();
  const auto takes_points = [](const Definition& of) {
    return of.form == Form::Input && of.domain.type == number_type;
  };
  const Id id = rules.find_member(problem.kind, written.callee);
  if (id == no_id || !takes_points(rules.definition(problem.kind, id))) {
    Suggestion suggestion(written.callee);
    for (const Definition* definition : rules.kinds[problem.kind].definitions) {
      if (takes_points(*definition)) suggestion.consider(rules.members[definition->member].name);
    }
    return problems.error(join("--spend: ", quote(written.callee), " is not an input of ",
                               quote(rules.kinds[problem.kind].name), " that holds a number"),
                          suggestion.hint());
  }
  const Member& input = rules.members[id];
  if (written.brackets) {
    const Id cell = rules.find_saved_member(problem.kind, written.text());
    return cell != no_id
               ? add_share(problem, cell, entity, problems)
               : problems.error(join("--spend: there is no cell ", quote(written.text())), cell_hint(rules, input));
  }
  if (input.cell_count == 0) return add_share(problem, id, entity, problems);
  for (Id cell = input.first_cell; cell < input.first_cell + input.cell_count; ++cell) {
    if (!add_share(problem, cell, entity, problems)) return false;
  }
  return true;
}

// Points replace the argument that has their cell's name. One that spells its index otherwise has to be overruled.
void name_cells(Problem& problem) {
  CallText& head = problem.who.head;
  for (CallText::Argument& argument : head.arguments) {
    if (!argument.name.ends_with(')')) continue;
    const Id cell = problem.rules().find_saved_member(problem.kind, argument.name);
    if (cell == no_id) {
      head = {head.text()};
      return;
    }
    argument.name = problem.rules().member(cell).name;
  }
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
  if (spending->at_most) problem.shares.push_back({.room = problem.points});

  // The inputs are read from WHO without its effects, which may need the points.
  Session& session = *problem.session;
  Expr bare = *problem.creation->formula;
  bare.operands.clear();
  name_cells(problem);
  const Trial trial(session.world());
  Value entity = none;
  const Chunk& code = problem.creation->lower_part(session.pack(), problem.creation->tree.exprs.emplace_back(bare));
  return session.check(session.world().run(code, session.values(), entity), problems) &&
         std::ranges::all_of(spending->inputs, [&](const syntax::Expr* input) {
           return read_shares(problem, CallText::of(*input), entity, problems);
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
    if (build.points[i] > 0 && shares[i].member != no_id)
      result.set(rules().member(shares[i].member), shares[i].position, shares[i].start + build.points[i]);
  }
  for (const Id choice : build.choices) result.effects.push_back(choices[choice].text);
  return result;
}

Id Problem::first_twin(Id choice) const {
  while (choices[choice].twin != no_id) choice = choices[choice].twin;
  return choice;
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

void read_objective(Problem& problem, const std::string& text, bool minimize, Problems& problems) {
  problem.sign = minimize ? -1 : 1;
  read_goal(problem, text, minimize ? "--minimize" : "--maximize", number_type, problem.objective, problems);
  const Expr* objective = problem.objective.formula;
  if (objective && objective->node == Node::Mean) objective = objective->operands[0];
  if (!minimize && objective && objective->node == Node::Member &&
      problem.rules().members[objective->id].display.lower_is_better) {
    problems.warning(join("for ", quote(problem.rules().members[objective->id].name),
                          " lower is better, so this finds the worst build"),
                     "for the best, write --minimize");
  }
}

std::optional<Problem> read_question(Session& session, const Question& question, Problems& problems) {
  Problem problem;
  problem.session = &session;

  const Trial trial(session.world());
  if (!read_who(problem, question.who, problems)) return std::nullopt;
  read_objective(problem, question.objective, question.minimize, problems);
  for (const std::string& text : question.requirements)
    read_goal(problem, text, "--require", bool_type, problem.requirements.emplace_back(), problems);
  if (!question.after.empty()) read_wait(problem, question.after, problems);
  if (!question.choose.empty()) read_choices(problem, question.choose, problems);
  if (question.inventory) read_inventory(problem, *question.inventory, problems);
  if (!question.spend.empty()) read_spending(problem, question.spend, problems);
  if (problems.failed() || !check_creation(problem, problems)) return std::nullopt;
  problem.at_most = std::min(question.at_most, problem.choices.size());
  return problem;
}

}  // namespace sw::search
