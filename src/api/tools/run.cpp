#include "api/tools/call.h"
#include "base/text.h"
#include "report/chronicle.h"

namespace sw {
namespace {

void refuse_unknown_scenario(const Rules& rules, std::string_view name, Problems& problems) {
  Suggestion suggestion(name);
  std::vector<std::string_view> names;
  for (const Action& action : rules.actions) {
    suggestion.consider(action.name);
    if (action.scenario) names.push_back(action.name);
  }
  problems.error(
      join("there is no scenario ", quote(name)),
      suggestion.hint(names.empty() ? "this pack has none, but statements will do: 'let e = entity(); wait 10'"
                                    : "choose " + list_names(names)));
}

// A scenario's name, a formula such as a call, or statements.
std::shared_ptr<Snippet> compile_scenario(const Session& session, std::string text, Problems& problems) {
  TypedTexts texts;
  Problems ignored;
  const auto statements = texts.parse(syntax::parse_statements, text, "", ignored);
  const auto formula = texts.parse(syntax::parse_formula, text, "", ignored);
  if (formula && (*formula)->shape == syntax::Shape::Name) {
    const std::string_view name = (*formula)->name.text;
    if (session.rules().find(Sort::Action, name) == no_id) {
      refuse_unknown_scenario(session.rules(), name, problems);
      return nullptr;
    }
    text = join(name, "()");
  }
  // `wait (3)` reads as a call too, and an event is no value.
  const auto has_value = [](const syntax::Stmt* stmt) {
    return stmt->verb == syntax::Stmt::Do && stmt->value->shape != syntax::Shape::Emit;
  };
  const bool is_formula = formula && (!statements || std::ranges::all_of(*statements, has_value));
  return session.compile(text, "SCENARIO", problems, is_formula ? SnippetRequest::Formula : SnippetRequest::Statements);
}

void run_scenario(Call& call) {
  const std::unique_ptr<Session> session = call.open_session();
  if (!session) return;
  const std::shared_ptr<Snippet> scenario = compile_scenario(*session, call.text("scenario"), call.problems);
  if (!scenario) return;
  const Timeline timeline = play(*session, *scenario, call.problems);
  add_timeline(call.reply, session->rules(), timeline, scenario->type);
  if (!call.format().empty()) call.print(timeline_text(session->rules(), timeline, scenario->type, call.style));
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .summary = "Play a scenario and print its timeline",
      .example = "statwright run mygame ambush\nstatwright run mygame 'wait 10 seconds' --who 'knight with poison'",
      .options = {options::pack,
                  {"scenario", Option::Text, "SCENARIO", "A scenario's name, a call, or statements", Option::Argument},
                  options::optional_who,
                  options::let,
                  options::statements,
                  options::without,
                  options::after,
                  options::seed},
      .run = run_scenario};
}

}  // namespace sw
