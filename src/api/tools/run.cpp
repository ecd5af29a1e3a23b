#include <algorithm>
#include <array>

#include "analysis/typed_text.h"
#include "api/tools/call.h"
#include "base/text.h"
#include "report/chronicle.h"

namespace sw {
namespace {

bool looks_like_statements(std::string_view text) {
  constexpr std::array<std::string_view, 12> words{"let",    "wait", "apply", "remove", "emit",  "destroy",
                                                   "repeat", "for",  "while", "expect", "batch", "if"};
  return text.find_first_of(";{\n") != std::string_view::npos ||
         std::find(words.begin(), words.end(), text.substr(0, text.find(' '))) != words.end();
}

// A scenario's name, a call, or statements.
std::shared_ptr<Snippet> compile_scenario(const Session& session, std::string text, Problems& problems) {
  const Rules& rules = session.rules();
  if (rules.find(Sort::Action, text) != no_id) {
    text += "()";
  } else if (std::all_of(text.begin(), text.end(), is_name_character)) {
    Suggestion suggestion(text);
    std::vector<std::string_view> names;
    for (const Action& action : rules.actions) {
      suggestion.consider(action.name);
      if (action.scenario) names.push_back(action.name);
    }
    problems.error(
        join("there is no scenario ", quote(text)),
        suggestion.hint(names.empty() ? "this pack has none, but statements will do: 'let e = entity(); wait 10'"
                                      : "choose " + list_names(names)));
    return nullptr;
  }

  Problems as_formula;
  Problems as_statements;
  std::shared_ptr<Snippet> snippet = session.compile(text, "SCENARIO", as_formula);
  if (!snippet) snippet = session.compile(text, "SCENARIO", as_statements, SnippetRequest::Statements);
  const bool is_formula = snippet ? !as_formula.failed() : !looks_like_statements(text);
  problems.add((is_formula ? as_formula : as_statements).list());
  return snippet;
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
                  options::after,
                  options::seed},
      .run = run_scenario};
}

}  // namespace sw
