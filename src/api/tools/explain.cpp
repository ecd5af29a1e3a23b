#include <nlohmann/json.hpp>

#include "analysis/preset_places.h"
#include "api/tools/call.h"
#include "base/text.h"
#include "report/explanation.h"

namespace sw {
namespace {

// The explanation is good for as long as what this adds to `snippets`.
std::optional<FormulaExplanation> explain_text(Call& call, Session& session, const std::string& question, int depth,
                                               Grounds::Questions& snippets) {
  const std::shared_ptr<Snippet> formula = session.compile(question, "STAT", call.problems);
  if (!formula) return std::nullopt;
  snippets.push_back(formula);
  if (formula->type.tag == Type::Void || formula->type.tag == Type::Event) {
    call.problems.error("this has no value to explain", "`statwright run` shows what it does", formula->formula->place);
    return std::nullopt;
  }
  std::optional<FormulaExplanation> explained = explain_formula(session, *formula, depth, call.problems);
  if (explained) point_at_presets(session, explained->explanation);
  return explained;
}

void explain_side_by_side(Call& call, Session& session) {
  std::vector<std::string> questions = call.texts("beside");
  questions.insert(questions.begin(), call.text("stat"));
  Grounds::Questions snippets;
  std::vector<FormulaExplanation> columns;
  for (const std::string& question : questions) {
    std::optional<FormulaExplanation> explanation = explain_text(call, session, question, 1, snippets);
    if (!explanation) return;
    if (explanation->explanation.member == no_id) {
      call.problems.wrong_call(join("--beside compares stats, and ", quote(question), " is not one"));
      return;
    }
    columns.push_back(std::move(*explanation));
  }
  const EntityNames names(session);
  add_explanation(call.reply, session.rules(), names, columns[0], {});
  Json& others = call.reply["beside"] = Json::array();
  for (size_t i = 1; i < columns.size(); ++i)
    add_explanation(others.emplace_back(Json::object()), session.rules(), names, columns[i], {});
  if (!call.format().empty())
    call.print(render_side_by_side(Voice(session, call.format(), snippets), names, columns, call.format(), call.style));
}

void run_explain(Call& call) {
  constexpr uint64_t usual_depth = 3;
  constexpr uint64_t greatest_depth = 32;  // The core follows no further.
  const uint64_t depth = call.count("depth", usual_depth);
  if (depth < 1 || depth > greatest_depth) {
    call.problems.wrong_call(join("--depth must be from 1 to ", greatest_depth, ", not ", depth));
    return;
  }
  const std::unique_ptr<Session> session = call.open_session();
  if (!session) return;
  if (call.has("beside")) return explain_side_by_side(call, *session);
  const std::string question = call.text("stat");
  if (const auto cells = explain_cells(*session, question, static_cast<int>(depth), call.problems)) {
    const EntityNames names(*session);
    add_explanation(call.reply, session->rules(), names, *cells);
    if (!call.format().empty())
      call.print(render_explanation(Voice(*session, call.format()), names, *cells, call.format(), call.style));
    return;
  }
  Grounds::Questions snippets;
  const auto explanation = explain_text(call, *session, question, static_cast<int>(depth), snippets);
  if (!explanation) return;
  const EntityNames names(*session);
  add_explanation(call.reply, session->rules(), names, *explanation, question);
  if (!call.format().empty())
    call.print(render_explanation(Voice(*session, call.format(), snippets), names, *explanation, question,
                                  call.format(), call.style));
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "Show how a value came about, step by step",
          .example = "statwright explain mygame 'knight with rage' damage",
          .options = {options::pack,
                      options::who,
                      {"stat", Option::Text, "STAT", "A stat, with any arguments, or a formula", Option::Argument},
                      {"depth", Option::Count, "N", "Follow the stats that it reads this far; 1 is none (default 3)"},
                      {"beside", Option::Texts, "STAT", "Explain this too, in another column of one table; repeatable"},
                      options::let,
                      options::statements,
                      options::without,
                      options::after,
                      options::seed},
          .formats = {"text", "markdown", "wiki"},
          .run = run_explain};
}

}  // namespace sw
