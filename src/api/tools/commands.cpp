#include "api/tools/command.h"

#include <utility>

namespace sw {

// Each is defined in the file of its name.
Command packs_command();
Command list_command();
Command new_command();
Command import_command();
Command check_command();
Command fmt_command();
Command editor_command();
Command test_command();
Command eval_command();
Command show_command();
Command explain_command();
Command run_command();
Command odds_command();
Command solve_command();
Command worth_command();
Command table_command();
Command diff_command();
Command history_command();
Command docs_command();
Command compare_command();
Command strings_command();
Command bundle_command();
Command bindings_command();
Command best_command();
Command upgrades_command();  // These two are beside best_command.
Command frontier_command();

namespace {

Command loading_untranslated(Command command) {
  command.loads_rules = true;
  command.options.push_back(options::set);
  return command;
}

Command loading_rules(Command command) {
  command.options.push_back(options::translation);
  return loading_untranslated(std::move(command));
}

Command running_rules(Command command) {
  command.options.insert(command.options.end(), options::limit_options.begin(), options::limit_options.end());
  return loading_rules(std::move(command));
}

Command reading_saves(Command command) {
  command.options.insert(command.options.end(), {options::save, options::drop_misfits});
  return running_rules(std::move(command));
}

}  // namespace

std::span<const Command> commands() {
  static const std::vector<Command> all{
      packs_command(),                          // Looking around.
      loading_rules(list_command()),            //
      new_command(),                            // Writing rules.
      import_command(),                         //
      loading_rules(check_command()),           //
      fmt_command(),                            //
      loading_rules(editor_command()),          //
      running_rules(test_command()),            //
      reading_saves(eval_command()),            // Asking about a character.
      reading_saves(show_command()),            //
      reading_saves(explain_command()),         //
      reading_saves(run_command()),             //
      reading_saves(odds_command()),            // Balancing.
      running_rules(solve_command()),           //
      running_rules(worth_command()),           //
      running_rules(table_command()),           // Reports.
      running_rules(diff_command()),            //
      loading_rules(history_command()),         //
      running_rules(docs_command()),            //
      running_rules(best_command()),            // Finding builds.
      running_rules(upgrades_command()),        //
      running_rules(frontier_command()),        //
      compare_command(),                        // Debugging.
      loading_untranslated(strings_command()),  // Shipping.
      loading_untranslated(bundle_command()),   //
      loading_rules(bindings_command()),        // For programmers.
  };
  return all;
}

}  // namespace sw
