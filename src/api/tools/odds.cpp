#include <nlohmann/json.hpp>

#include "analysis/odds/explorer.h"
#include "api/tools/call.h"
#include "base/text.h"
#include "report/odds/odds_report.h"

namespace sw {
namespace {

bool count_within(Call& call, std::string_view option, uint64_t most) {
  const uint64_t count = call.count(option, 1);
  return (count >= 1 && count <= most) || call.problems.wrong_call(join("`--", option, "` must be from 1 to ", most));
}

void run_odds(Call& call) {
  if (!count_within(call, "trials", OddsOptions::most_trials) ||
      !count_within(call, "max-states", OddsOptions::most_states))
    return;
  const std::unique_ptr<Session> session = call.open_session(Session::EveryWay);
  if (!session) return;
  const std::string formula = call.text("formula");
  std::shared_ptr<Snippet> snippet = session->compile(formula, "FORMULA", call.problems);
  // Whoever asks for the odds of a `dice` wants it thrown.
  if (snippet && snippet->type == dice_type) {
    Problems again;
    snippet = session->compile(formula, "FORMULA", again, SnippetRequest::Formula, number_type);
    if (!snippet) call.problems.add(again.list());
  }
  if (!snippet) return;

  session->explorer().options.max_states = call.count("max-states", OddsOptions::default_states);
  Odds odds;
  const Status status = session->follow(*snippet, *snippet->formula, call.count("trials"), odds);
  if (!session->check(status, call.problems)) return;
  for (const Odds::Mishap& objection : odds.objections()) call.problems.add(objection.failure.diagnostic());

  const OddsReport report(session->rules(), snippet->type, formula, odds);
  add_odds(call.reply, report);
  if (call.format() == "text") call.print(odds_text(report, call.style));
  if (call.format() == "csv") call.print(odds_csv(report));
  if (call.format() == "svg") call.print(odds_svg(report));
}

}  // namespace

Command odds_command() {
  return {
      .name = "odds",
      .summary = "The chance of every outcome of a roll, an action or a scenario",
      .example =
          "statwright odds rules.stat 'keep_highest(3, 4, 6)'\n"
          "statwright odds rules.stat 'duel(hero(level = 4), crab)' --trials 100000",
      .options = {options::pack,
                  {"formula", Option::Text, "FORMULA", "What to follow, such as 'attack(rat, hero)'", Option::Argument},
                  options::optional_who,
                  options::let,
                  options::statements,
                  options::without,
                  options::after,
                  {"trials", Option::Count, "N", "Estimate by playing it N times, instead of following every outcome"},
                  {"max-states", Option::Count, "N", "Give up on an exact answer past N states (default 2000000)"},
                  options::seed,
                  options::threads},
      .formats = {"text", "csv", "svg"},
      .run = run_odds};
}

}  // namespace sw
