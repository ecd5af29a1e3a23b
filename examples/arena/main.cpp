// A small arena in the terminal: commands, saving and live reload. Run it from the repository's root: arena [SEED
// [CATALOGUE.po]]
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "game.h"

namespace arena {
namespace {

constexpr const char* save_file = "arena.save";
constexpr const char* help =
    "In a fight:  a attack, d defensive stance, p potion\n"
    "After one:   t take the loot, n next fight without it, c compare it again\n"
    "Any time:    sheet, why STAT, foe STAT, save, load, help, quit\n"
    "Edit examples/arena/arena.stat or packs/shattered as you play: the next command sees it.";

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

// Loads the rules, and tells when one of their files is no longer as it was.
class RulesFiles {
 public:
  explicit RulesFiles(std::string translation) : translation_(std::move(translation)) {}

  statwright::Rules load() {
    const sw_string folders[] = {sw_str("examples/arena"), sw_str("packs")};
    sw_load_options options{};
    options.folders = folders;
    options.folder_count = std::size(folders);
    options.translation = statwright::str(translation_);
    auto rules = statwright::Rules::load("examples/arena/arena.stat", options);
    for (size_t i = 0; i < rules.about().file_count; ++i) contents_[rules.about().files[i].data];
    for (auto& [path, bytes] : contents_) bytes = read_file(path);
    return rules;
  }

  [[nodiscard]] bool changed() const {
    for (const auto& [path, bytes] : contents_) {
      if (read_file(path) != bytes) return true;
    }
    return false;
  }

 private:
  std::string translation_;
  std::map<std::string, std::string> contents_;
};

void reload(Game& game, const statwright::Rules& edited) {
  arena_rules::Names names = arena_rules::bind(edited);
  if (!names.ok()) std::puts(names.error().c_str());
  if (!names.ok() || !game.check(game.world.reload(edited, SW_CLAMP_MISFITS))) {
    std::puts("The old rules stay.");
    return;
  }
  game.rules = edited;
  game.names = std::move(names);
  std::puts("Rules reloaded.");
}

// Written beside the old save first, so that a full disk does not cost that one.
void save(Game& game) {
  const auto bytes = game.world.save();
  if (!game.check(bytes)) return;
  const std::string draft = std::string(save_file) + ".new";
  std::ofstream file(draft, std::ios::binary);
  file << *bytes;
  file.close();
  std::error_code problem;
  if (file) std::filesystem::rename(draft, save_file, problem);
  std::printf(file && !problem ? "Saved to %s.\n" : "Could not write %s.\n", save_file);
}

void load(Game& game) {
  if (!std::ifstream(save_file)) {
    std::puts("There is no save yet.");
  } else if (game.check(game.world.load(read_file(save_file), SW_CLAMP_MISFITS))) {
    const auto runs = *game.world.entities(game.names.run);
    game.run = runs.empty() ? Entity{} : runs.front();
    game.run ? watch_player(game) : begin_run(game);
    std::puts("Loaded.");
  }
}

void play(Game& game, const std::string& command, const std::string& subject) {
  const bool fighting = game.foe() && !game.lost();
  const bool looting = !game.foe() && !all_beaten(game);
  const std::map<std::string, std::pair<bool, void (*)(Game&)>> commands = {
      {"a", {fighting, attack}},     {"d", {fighting, take_stance}}, {"p", {!game.lost(), drink}},
      {"t", {looting, take_loot}},   {"n", {looting, next_fight}},   {"c", {looting, compare_loot}},
      {"sheet", {true, show_sheet}}, {"save", {true, save}},         {"load", {true, load}}};
  if (const auto known = commands.find(command); known != commands.end()) {
    const auto& [allowed, carry_out] = known->second;
    allowed ? carry_out(game) : static_cast<void>(std::puts("Not now."));
  } else if (command == "why" || (command == "foe" && game.foe())) {
    show_explanation(game, command == "why" ? game.player() : game.foe(), subject);
  } else if (!command.empty()) {
    std::puts(help);
  }
}

void prompt(Game& game) {
  show_notices(game);
  show_status(game);
  if (game.lost() || all_beaten(game)) {
    std::printf("%s load or quit> ", game.lost() ? "You have fallen." : "You are the champion!");
  } else {
    const int potions = *game.world.get<int>(game.run, game.names.run.potions);
    std::printf("%s, (p)otion x%d, help> ", game.foe() ? "(a)ttack, (d)efend" : "(t)ake, (n)ext", potions);
  }
  std::fflush(stdout);
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  sw_world_options options{};
  options.seed = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : static_cast<uint64_t>(std::time(nullptr));
  options.notices = SW_NOTICE_ENDED;
  arena::RulesFiles files(argc > 2 ? arena::read_file(argv[2]) : "");
  arena::Game game(files.load(), options);
  if (game.world.error() || !game.names.ok()) {
    std::fprintf(stderr, "%s\nThe arena runs from the repository's root.\n",
                 game.world.error() ? game.world.error()->text.data : game.names.error().c_str());
    return 1;
  }

  std::puts(arena::help);
  arena::begin_run(game);
  std::string line;
  while (arena::prompt(game), std::getline(std::cin, line)) {
    std::string command;
    std::string subject;
    std::istringstream(line) >> command >> subject;
    if (command == "quit" || command == "q") break;
    if (files.changed()) arena::reload(game, files.load());
    arena::play(game, command, subject);
  }
}
