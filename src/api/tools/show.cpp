#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "report/character_sheet.h"
#include "report/saves/save_reports.h"

namespace sw {
namespace {

void show_roster(Call& call, Session& session) {
  const std::vector<RosterEntry> roster = read_roster(session.world());
  const EntityNames names(session);
  const Ticks now = session.world().now();
  add_roster(call.reply, session.rules(), roster, now, names);
  if (!call.format().empty()) call.print(roster_text(session.rules(), roster, now, names, call.style));
}

void run_show(Call& call) {
  if (call.text("who").empty() && call.texts("save").empty()) {
    call.problems.wrong_call("WHO is required", "name an entity, or pass `--save FILE` to list those of a save");
    return;
  }
  const std::unique_ptr<Session> session = call.open_session();
  if (!session) return;
  if (call.text("who").empty()) {
    show_roster(call, *session);
    if (session->self() == none) return;
    call.print("\n");
  }
  const Character character = read_character(session->world(), session->self());
  for (const SheetEntry& entry : character.members) {
    if (entry.fault) call.problems.add(*entry.fault);
    for (const MemberReading& cell : entry.cells) {
      if (!cell.fault) continue;
      Diagnostic fault = *cell.fault;
      // A stat may well mean nothing in a context that the game never asks for.
      if (entry.form == Form::Stat) fault.severity = Severity::Warning;
      call.problems.add(std::move(fault));
    }
  }
  const EntityNames names(*session);
  call.reply["label"] = session->title();
  add_character(call.reply, session->rules(), character, names);
  if (!call.format().empty())
    call.print(render_character(Voice(*session, call.format()), character, names, session->title(), call.format(),
                                call.style));
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .summary = "Print a character sheet, or list the entities of a save",
          .example =
              "statwright show mygame 'knight with [rage, poison]' --after '3 seconds'\n"
              "statwright show mygame --save world.save\nstatwright show mygame goblin_2 --save world.save",
          .options = {options::pack,
                      {"who", Option::Text, "WHO", options::who.help, Option::OptionalArgument},
                      options::let,
                      options::statements,
                      options::without,
                      options::after,
                      options::seed},
          .formats = {"text", "markdown", "wiki"},
          .run = run_show};
}

}  // namespace sw
