#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "base/text.h"
#include "report/sweep/table_report.h"

namespace sw {
namespace {

// Each cell of a chart is an element, and viewers slow to a crawl not far past this many.
constexpr double most_chart_cells = 40'000;

void read_sampling_and_part(Call& call, SweepRequest& request) {
  const auto rows = [&](std::string_view option, size_t otherwise) {
    return static_cast<size_t>(std::min<uint64_t>(call.count(option, otherwise), SIZE_MAX));
  };
  request.trials = call.count("trials");
  request.skip = rows("skip", 0);
  request.take = rows("take", SIZE_MAX);
  if (request.trials > OddsOptions::most_trials)
    call.problems.wrong_call(join("`--trials` takes at most ", OddsOptions::most_trials));
  if ((call.has("skip") || call.has("take")) && !call.format().empty() && call.format() != "csv")
    call.problems.wrong_call("part of a table is given only as CSV or JSON");
  if ((call.has("skip") || call.has("take")) && call.has("sort"))
    call.problems.wrong_call("part of a table cannot be sorted");
}

void run_table(Call& call) {
  const bool chart = call.format() == "svg";
  TableRequest request{.sweep = {call.setup(), call.texts("over"), call.texts("column")},
                       .sort = call.texts("sort"),
                       .caption = call.text("caption"),
                       .most_cells = chart ? most_chart_cells : Sweep::most_cells,
                       .marks_assumptions = call.format() == "wiki" || call.format() == "markdown"};
  read_sampling_and_part(call, request.sweep);
  const size_t axes = request.sweep.over.size();
  if (axes == 0 || axes > 3)
    call.problems.wrong_call(join("a table has one to three axes, not ", axes), "give --over up to three times");
  if (request.sweep.columns.empty()) call.problems.wrong_call("a table needs a --column");
  if (chart && axes > 1 && !request.sort.empty()) call.problems.wrong_call("a heat map cannot be sorted");
  if (call.has("infinite")) request.infinite = call.number("infinite");
  if (request.infinite.value_or(1) <= 0) call.problems.wrong_call("`--infinite` must be more than 0");
  const std::shared_ptr<const Pack> pack = call.problems.failed() ? nullptr : call.open_pack();
  if (!pack) return;

  const std::optional<ShownTable> table = lay_out_table(pack, request, call.progress, call.problems);
  if (!table) return;
  for (const ShownColumn& column : table->columns) {
    if (!chart || column.type == number_type || column.type == bool_type) continue;
    call.problems.wrong_call(join("a chart shows numbers, and ", quote(column.name), " is not one"));
    return;
  }
  add_table_json(call.reply, *table);
  if (!call.format().empty()) call.print(render_table(*table, call.format(), call.style));
}

}  // namespace

Command table_command() {
  return {.name = "table",
          .summary = "Sweep up to three axes into a table or a chart",
          .example =
              "statwright table mygame hero --over 'level=1..30' --column max_hp\n"
              "statwright table mygame hero --over level --over foe=enemy --column 'Wins: odds(duel(self, foe))'",
          .options = {options::pack,
                      options::who,
                      {"over", Option::Texts, "AXIS",
                       "NAME= a range, a list, an enum, a kind or a family; up to 3 times", Option::Required},
                      {"column", Option::Texts, "FORMULA",
                       "'Label: formula shown as percent', or 'low..high'; repeatable", Option::Required},
                      {"sort", Option::Texts, "HEADING", "Order the rows by this; `descending` may follow; repeatable"},
                      {"caption", Option::Text, "TEXT", "The title of the table or chart"},
                      {"infinite", Option::Number, "N", "Show this and more as ∞ (default: the constant `infinite`)"},
                      {"trials", Option::Count, "N", "Estimate each `odds()` and `mean()` by playing it N times"},
                      {"skip", Option::Count, "N", "Leave out the first N rows"},
                      {"take", Option::Count, "N", "Work out at most N rows"},
                      options::let,
                      options::statements,
                      options::without,
                      options::after,
                      options::seed,
                      options::threads},
          .formats = {"text", "csv", "markdown", "wiki", "svg"},
          .run = run_table};
}

}  // namespace sw
