#include "api/tools/call.h"
#include "base/text.h"
#include "report/explanation.h"

namespace sw {
namespace {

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
  const std::string question = call.text("stat");
  if (const auto cells = explain_cells(*session, question, static_cast<int>(depth), call.problems)) {
    const EntityNames names(*session);
    add_explanation(call.reply, session->rules(), names, *cells);
    if (!call.format().empty()) call.print(explanation_text(session->rules(), names, *cells, call.style));
    return;
  }
  const std::shared_ptr<Snippet> formula = session->compile(question, "STAT", call.problems);
  if (!formula) return;
  if (formula->type.tag == Type::Void || formula->type.tag == Type::Event) {
    call.problems.error("this has no value to explain", "`statwright run` shows what it does", formula->formula->place);
    return;
  }
  const auto explanation = explain_formula(*session, *formula, static_cast<int>(depth), call.problems);
  if (!explanation) return;
  const EntityNames names(*session);
  add_explanation(call.reply, session->rules(), names, *explanation, question);
  if (!call.format().empty())
    call.print(explanation_text(session->rules(), names, {&*explanation, 1}, question, call.style));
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
                      options::let,
                      options::statements,
                      options::after,
                      options::seed},
          .run = run_explain};
}

}  // namespace sw
