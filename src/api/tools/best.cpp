// `best`, `upgrades` and `frontier`, which take the same question.
#include <nlohmann/json.hpp>

#include "analysis/setup/written_out.h"
#include "api/tools/call.h"
#include "base/text.h"
#include "load/files.h"
#include "report/search/builds.h"
#include "report/search/frontier_report.h"
#include "syntax/encoding.h"

namespace sw {
namespace {

bool read_choose_option(Call& call, const Pack& pack, search::Question& question) {
  const std::string choose = call.text("choose");
  if (const std::string name = lower_case(choose); !name.ends_with(".csv") && !name.ends_with(".tsv")) {
    question.choose = choose;
    return true;
  }
  std::string bytes;
  std::string why_not;
  if (!call.files.read({normal_path(choose)}, bytes, why_not))
    return call.problems.wrong_call(join("cannot read ", quote(choose), ": ", why_not));
  syntax::DecodedText decoded = syntax::decode_text(bytes, sheet_encoding(pack));
  const Source& sheet = question.inventory.emplace(choose, std::move(decoded.text));
  if (!decoded.first_bad) return true;
  Diagnostics diagnostics;
  report_bad_byte({&sheet, *decoded.first_bad, *decoded.first_bad + 3}, bytes, sheet_encoding(pack), diagnostics);
  call.problems.add(diagnostics.sorted());
  return false;
}

struct Objective {
  std::string text;
  bool minimize;
};

std::vector<Objective> objectives_of(const Call& call) {
  std::vector<Objective> list;
  for (const bool minimize : {false, true}) {
    for (std::string& text : call.texts(minimize ? "minimize" : "maximize"))
      list.push_back({std::move(text), minimize});
  }
  return list;
}

// Gives `answer` the problem of the first objective, unless there is an error.
template <typename Answer>
void with_build_problem(Call& call, size_t most_objectives, Answer answer) {
  Problems& problems = call.problems;
  std::vector<Objective> objectives = objectives_of(call);
  if (objectives.empty() || objectives.size() > most_objectives) {
    problems.wrong_call(most_objectives == 1 ? "give either --maximize or --minimize"
                                             : "give one or two goals, each with --maximize or --minimize");
    objectives.resize(1);
  }
  if (call.text("choose").empty() && call.text("spend").empty())
    problems.wrong_call("there is nothing to choose from", "give --choose, --spend or both");
  if (call.count("top", 1) == 0) problems.wrong_call("--top must be at least 1");
  if (call.number("limit") < 0) problems.wrong_call("--limit must not be negative");

  search::Question question{.who = call.text("who"),
                            .objective = objectives[0].text,
                            .minimize = objectives[0].minimize,
                            .requirements = call.texts("require"),
                            .spend = call.text("spend"),
                            .after = call.text("after"),
                            .at_most = static_cast<size_t>(std::min<uint64_t>(call.count("at-most", no_id), no_id))};
  Setup setup = call.setup();
  setup.who.clear();
  setup.after.clear();
  setup.without.clear();
  const std::shared_ptr<const Pack> pack = problems.failed() ? nullptr : call.open_pack();
  if (!pack || !read_choose_option(call, *pack, question)) return;
  const std::optional<std::string> who = who_without(pack->rules, question.who, call.texts("without"), problems);
  if (!who) return;
  question.who = *who;
  const std::unique_ptr<Session> session = Session::open(pack, setup, problems, call.progress);
  if (!session) return;
  const auto problem = search::read_question(*session, question, problems);
  if (problem && search::check_nothing_is_drawn(*problem, problems)) answer(*problem);
}

size_t top_option(const Call& call, uint64_t otherwise) {
  return static_cast<size_t>(std::min<uint64_t>(call.count("top", otherwise), no_id));
}

void run_best(Call& call) {
  with_build_problem(call, 1, [&](const search::Problem& problem) {
    search::BestOptions options{.top = top_option(call, 1)};
    if (call.has("limit")) options.seconds = call.number("limit");
    const search::Best best = search::find_best(problem, options, call.progress, call.problems);
    search::add_json(call.reply, problem.rules(), best);
    if (!best.results.empty()) call.print(search::render(problem, best, call.style));
  });
}

void run_upgrades(Call& call) {
  with_build_problem(call, 1, [&](const search::Problem& problem) {
    search::Upgrades upgrades = search::find_upgrades(problem, call.progress, call.problems);
    upgrades.results.resize(std::min(upgrades.results.size(), top_option(call, no_id)));
    search::add_json(call.reply, upgrades);
    if (!call.problems.failed()) call.print(search::render(problem, upgrades, call.style));
  });
}

void run_frontier(Call& call) {
  const std::vector<Objective> objectives = objectives_of(call);
  if (call.format() == "svg" && objectives.size() == 1) call.problems.wrong_call("a chart needs two goals");
  with_build_problem(call, 2, [&](const search::Problem& problem) {
    std::vector<search::Problem> goals(objectives.size(), problem);
    if (goals.size() > 1) {
      search::read_objective(goals[1], objectives[1].text, objectives[1].minimize, call.problems);
      if (call.problems.failed() || !search::check_nothing_is_drawn(goals[1], call.problems)) return;
    }
    const auto seconds = call.has("limit") ? std::optional(call.number("limit")) : std::nullopt;
    const search::Frontier frontier = search::find_frontier(goals, seconds, call.progress, call.problems);
    search::add_json(call.reply, goals, frontier);
    if (!frontier.members.empty() && !call.format().empty())
      call.print(search::render(goals, frontier, call.format(), call.style));
  });
}

constexpr Option spend_option{"spend", Option::Text, "'N on A, B'", "Share N more points among these inputs"};
constexpr Option at_most_option{"at-most", Option::Count, "N", "Take no more than N effects"};
constexpr Option limit_option{"limit", Option::Number, "SECONDS", "Stop then, and give the best so far"};

std::vector<Option> build_options(std::initializer_list<Option> own, Option::Type goals = Option::Text) {
  std::vector<Option> all{
      options::pack,
      options::who,
      {"maximize", goals, "FORMULA", "What should be as high as it can be"},
      {"minimize", goals, "FORMULA", "What should be as low as it can be"},
      {"choose", Option::Text, "EFFECTS", "A list such as '[ring, blessed]', or an inventory sheet (.csv or .tsv)"},
      {"require", Option::Texts, "COND", "A condition that a build must meet; repeatable"}};
  all.insert(all.end(), own);
  all.insert(all.end(),
             {options::let, options::statements, options::without, options::after, options::seed, options::threads});
  return all;
}

}  // namespace

Command best_command() {
  return {
      .name = "best",
      .summary = "Find the best build, and prove it",
      .example = "statwright best mygame 'knight' --maximize damage --choose '[weapon, ring]' --require 'speed >= 1'",
      .options = build_options({
          spend_option,
          at_most_option,
          {"top", Option::Count, "N", "Show the N best builds (default 1)"},
          limit_option,
      }),
      .run = run_best,
      .interruptible = true};
}

Command frontier_command() {
  return {.name = "frontier",
          .summary = "Find the best builds for each mix of two goals, and the items that none picks",
          .example = "statwright frontier mygame hero --maximize 'mean(damage)' --maximize armor --choose gear",
          .options = build_options({spend_option, at_most_option, limit_option}, Option::Texts),
          .formats = {"text", "csv", "markdown", "wiki", "svg"},
          .run = run_frontier,
          .interruptible = true};
}

Command upgrades_command() {
  return {.name = "upgrades",
          .summary = "Rank every single addition or swap by its gain",
          .example = "statwright upgrades mygame 'knight with [sword]' --maximize damage --choose '[weapon, ring]'",
          .options = build_options({
              {"spend", Option::Text, "'N on A, B'", "Also try N more points on each of these inputs"},
              {"top", Option::Count, "N", "Show only the N best steps"},
          }),
          .run = run_upgrades,
          .interruptible = true};
}

}  // namespace sw
