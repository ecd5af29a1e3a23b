#include "api/tools/command.h"

namespace sw {

// Each is defined in the file of its name.
Command packs_command();
Command list_command();
Command new_command();
Command check_command();
Command test_command();
Command eval_command();
Command show_command();
Command explain_command();
Command run_command();
Command odds_command();
Command table_command();
Command diff_command();
Command history_command();
Command docs_command();
Command best_command();
Command upgrades_command();  // Beside best_command.

std::span<const Command> commands() {
  static const std::vector<Command> all{
      packs_command(),     // Looking around.
      list_command(),      //
      new_command(),       // Writing rules.
      check_command(),     //
      test_command(),      //
      eval_command(),      // Asking about a character.
      show_command(),      //
      explain_command(),   //
      run_command(),       //
      odds_command(),      // Balancing.
      table_command(),     // Reports.
      diff_command(),      //
      history_command(),   //
      docs_command(),      //
      best_command(),      // Finding builds.
      upgrades_command(),  //
  };
  return all;
}

}  // namespace sw
