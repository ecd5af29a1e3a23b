// `best` and `upgrades`, which take the same question.
#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "base/text.h"
#include "load/files.h"
#include "report/search/builds.h"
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

// Gives `answer` the problem, unless there is an error.
template <typename Answer>
void with_build_problem(Call& call, Answer answer) {
  Problems& problems = call.problems;
  if (call.has("maximize") == call.has("minimize")) problems.wrong_call("give either --maximize or --minimize");
  if (call.text("choose").empty() && call.text("spend").empty())
    problems.wrong_call("there is nothing to choose from", "give --choose, --spend or both");
  if (call.count("top", 1) == 0) problems.wrong_call("--top must be at least 1");
  if (call.number("limit") < 0) problems.wrong_call("--limit must not be negative");

  search::Question question{.who = call.text("who"),
                            .objective = call.text(call.has("minimize") ? "minimize" : "maximize"),
                            .minimize = call.has("minimize"),
                            .requirements = call.texts("require"),
                            .spend = call.text("spend"),
                            .after = call.text("after"),
                            .at_most = static_cast<size_t>(std::min<uint64_t>(call.count("at-most", no_id), no_id))};
  Setup setup = call.setup();
  setup.who.clear();
  setup.after.clear();
  const std::shared_ptr<const Pack> pack = problems.failed() ? nullptr : call.open_pack();
  if (!pack || !read_choose_option(call, *pack, question)) return;
  const std::unique_ptr<Session> session = Session::open(pack, setup, problems, call.progress);
  if (!session) return;
  const auto problem = search::read_question(*session, question, problems);
  if (problem && search::check_nothing_is_drawn(*problem, problems)) answer(*problem);
}

size_t top_option(const Call& call, uint64_t otherwise) {
  return static_cast<size_t>(std::min<uint64_t>(call.count("top", otherwise), no_id));
}

void run_best(Call& call) {
  with_build_problem(call, [&](const search::Problem& problem) {
    search::BestOptions options{.top = top_option(call, 1)};
    if (call.has("limit")) options.seconds = call.number("limit");
    const search::Best best = search::find_best(problem, options, call.progress, call.problems);
    search::add_json(call.reply, problem.rules(), best);
    if (!best.results.empty()) call.print(search::render(problem, best, call.style));
  });
}

void run_upgrades(Call& call) {
  with_build_problem(call, [&](const search::Problem& problem) {
    search::Upgrades upgrades = search::find_upgrades(problem, call.progress, call.problems);
    upgrades.results.resize(std::min(upgrades.results.size(), top_option(call, no_id)));
    search::add_json(call.reply, upgrades);
    if (!call.problems.failed()) call.print(search::render(problem, upgrades, call.style));
  });
}

std::vector<Option> build_options(std::initializer_list<Option> own) {
  std::vector<Option> all{
      options::pack,
      options::who,
      {"maximize", Option::Text, "FORMULA", "What should be as high as it can be"},
      {"minimize", Option::Text, "FORMULA", "What should be as low as it can be"},
      {"choose", Option::Text, "EFFECTS", "A list such as '[ring, blessed]', or an inventory sheet (.csv or .tsv)"},
      {"require", Option::Texts, "COND", "A condition that a build must meet; repeatable"}};
  all.insert(all.end(), own);
  all.insert(all.end(), {options::let, options::statements, options::after, options::seed, options::threads});
  return all;
}

}  // namespace

Command best_command() {
  return {
      .name = "best",
      .summary = "Find the best build, and prove it",
      .example = "statwright best mygame 'knight' --maximize damage --choose '[weapon, ring]' --require 'speed >= 1'",
      .options = build_options({
          {"spend", Option::Text, "'N on A, B'", "Share N more points among these inputs"},
          {"at-most", Option::Count, "N", "Take no more than N effects"},
          {"top", Option::Count, "N", "Show the N best builds (default 1)"},
          {"limit", Option::Number, "SECONDS", "Stop then, and give the best so far"},
      }),
      .run = run_best,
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
