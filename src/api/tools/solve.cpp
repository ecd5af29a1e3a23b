#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "base/text.h"
#include "report/balance/solution.h"

namespace sw {
namespace {

void run_solve(Call& call) {
  solve::Question question{call.setup(), call.texts("vary"), call.texts("goal")};
  if (const uint64_t tries = call.count("tries", 1); tries < 1 || tries > solve::Question::most_tries) {
    call.problems.wrong_call(join("`--tries` must be from 1 to ", solve::Question::most_tries));
  } else if (call.has("tries")) {
    question.tries = static_cast<size_t>(tries);
  }
  const std::shared_ptr<const Pack> pack = call.problems.failed() ? nullptr : call.open_pack();
  const auto solution = pack ? solve::solve(pack, question, call.progress, call.problems) : std::nullopt;
  if (!solution) return;

  // The answer rests on what `--set` changed, so that goes into the revision too.
  std::vector<SetLine> settings =
      read_settings(*pack, call.texts("set"), call.problems).value_or(std::vector<SetLine>());
  for (size_t i = 0; i < solution->variables.size(); ++i) {
    const auto is_it = [&](const SetLine& of) { return of.identity == solution->variables[i].tunable.identity; };
    if (solution->changes(i)) std::erase_if(settings, is_it);
  }
  const std::string revision = revision_text(*pack, lines_of(settings) + solution->lines);
  solve::add_json(call.reply, *solution, revision);
  call.print(solve::render(*solution, revision, call.style));
  if (!solution->answer.met) call.problems.fail();
}

}  // namespace

Command solve_command() {
  return {
      .name = "solve",
      .summary = "Find the values that meet a goal, and write the revision",
      .example =
          "statwright solve mygame --vary 'rat.strength in 1..20' --goal 'odds(duel(knight, rat)) in 70%..80%'\n"
          "statwright solve mygame --vary 'hp_per_level in 0..20' --goal 'hero(level = 10).max_hp == 120'",
      .options = {options::pack,
                  {"vary", Option::Texts, "'NAME in A..B'",
                   "What may change, as for --set; add `step 1` for whole values; repeatable", Option::Required},
                  {"goal", Option::Texts, "COND", "What should hold, as after `expect`; repeatable", Option::Required},
                  {"tries", Option::Count, "N", "Try up to N values, however long that takes"},
                  options::optional_who,
                  options::let,
                  options::statements,
                  options::without,
                  options::after,
                  options::seed,
                  options::threads},
      .run = run_solve,
      .interruptible = true};
}

}  // namespace sw
