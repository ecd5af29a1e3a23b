#include "api/tools/call.h"
#include "base/text.h"
#include "report/balance/worth_report.h"

namespace sw {
namespace {

void run_worth(Call& call) {
  const WorthQuestion question{call.setup(), call.text("formula"), call.texts("input"),
                               call.count("points", WorthQuestion::default_points)};
  if (question.points < 1 || question.points > WorthQuestion::most_points)
    call.problems.wrong_call(join("`--points` must be from 1 to ", WorthQuestion::most_points));
  const std::shared_ptr<const Pack> pack = call.problems.failed() ? nullptr : call.open_pack();
  const std::optional<Worth> worth = pack ? find_worth(pack, question, call.progress, call.problems) : std::nullopt;
  if (!worth) return;
  add_worth_json(call.reply, *worth);
  if (!call.format().empty()) call.print(render_worth(*worth, call.format(), call.style));
}

}  // namespace

Command worth_command() {
  return {.name = "worth",
          .summary = "Tell what a point of each input is worth, and where the breakpoints are",
          .example =
              "statwright worth mygame knight 'odds(duel(self, rat))'\nstatwright worth mygame knight 'mean(damage)' "
              "--input strength",
          .options = {options::pack,
                      options::who,
                      {"formula", Option::Text, "FORMULA", "A number that depends on WHO, or 'Label: formula'",
                       Option::Argument},
                      {"input", Option::Texts, "NAME", "List every breakpoint of this input; repeatable"},
                      {"points", Option::Count, "N", "Look this many points up and down (default 100)"},
                      options::let,
                      options::statements,
                      options::without,
                      options::after,
                      options::seed,
                      options::threads},
          .formats = {"text", "csv", "markdown", "wiki", "svg"},
          .run = run_worth};
}

}  // namespace sw
