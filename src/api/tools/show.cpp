#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "report/character_sheet.h"

namespace sw {
namespace {

void run_show(Call& call) {
  const std::unique_ptr<Session> session = call.open_session();
  if (!session) return;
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
    call.print(character_text(session->rules(), character, names, session->title(), call.style));
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .summary = "Print a character sheet",
          .example = "statwright show mygame 'knight with [rage, poison]' --after '3 seconds'",
          .options = {options::pack, options::who, options::let, options::statements, options::after, options::seed},
          .run = run_show};
}

}  // namespace sw
