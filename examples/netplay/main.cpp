// A server and two clients in one process, over a bad link: netplay [--seed N] [--loss PERCENT]
// Whenever a client has no prediction under way, all that it reads is compared with what the server had.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <statwright/statwright.hpp>

#include "link.h"
#include "netplay_rules.h"

namespace netplay {
namespace {

using statwright::Entity;
using statwright::World;

constexpr int frames = 3600;
constexpr size_t pack_size = 6;

// Every value, explanation and timer that a player can look at.
std::string screen_of(World& world, Entity hero, const std::vector<Entity>& in_sight) {
  const statwright::Rules rules = world.rules();
  std::string text = std::to_string(*world.get(hero, rules.member("gold"))) + " gold\n";
  text += statwright::text_of(*world.explain(hero, rules.member("mana")));
  for (const Entity entity : in_sight) {
    text += std::to_string(entity.handle) + "\n";
    for (const char* stat : {"hp", "armor"}) text += statwright::text_of(*world.explain(entity, rules.member(stat)));
    const auto instances = *world.instances(entity);
    for (const statwright::Instance instance : instances) {
      const auto info = *world.inspect(instance);
      text += std::to_string(instance.handle) + " x" + std::to_string(info->stacks) + " " +
              std::to_string(info->remaining) + "\n";
    }
  }
  return text;
}

struct Player {
  Player(const statwright::Rules& rules, uint32_t seed, uint32_t loss)
      : replica(rules, as_replica()), down(seed, loss), up(seed + 1, loss), dice(seed + 2) {}

  static sw_world_options as_replica() {
    sw_world_options options{};
    options.replica = true;
    return options;
  }

  // On the server.
  statwright::Client client;
  Entity hero;
  std::map<int, std::string> true_screens;  // By frame.

  // On the client.
  World replica;
  Link down, up;
  std::mt19937 dice;
  int newest = -1;
  int unanswered = 0;
  int predicted = 0, corrected = 0, retracted = 0, told = 0, compared = 0, differences = 0;
};

class Server {
 public:
  Server(const statwright::Rules& loaded, uint32_t seed) : rules_(loaded), world_(loaded), dice_(seed) {
    world_.reseed(seed);
    world_.share(rules_.member("gold"), SW_TO_OWNER);
    world_.share(rules_.member("mana"), SW_TO_OWNER);
    party_ = *world_.create(rules_.kind("party"));
  }

  void admit(Player& player) {
    player.hero = *world_.create(rules_.kind("hero"),
                                 {rules_.member("party")(party_), rules_.member("strength")(12 + dice_() % 6)});
    player.client = *world_.add_client(SW_NOTICE_STARTED | SW_NOTICE_ENDED);
    world_.subscribe(player.client, rules_.member("hp"));
    world_.show(player.client, player.hero, SW_OWNED);
  }

  void hear(Player& player, int frame) {
    for (Link::Packet packet; player.up.receive(frame, packet);)
      check(world_.read_reply(player.client, packet.bytes), player);
    // A client may act only as its own hero.
    while (const sw_request* request = *world_.next_request(player.client)) {
      const statwright::Parameter actor = rules_.parameter(statwright::Action{request->action}, "a");
      world_.answer(player.client,
                    sw_arg_value(request->args, request->count, actor.id) == static_cast<double>(player.hero.handle));
    }
  }

  void play() {
    const std::vector<Entity> heroes = *world_.entities(rules_.kind("hero"));
    const std::vector<Entity> wolves = *world_.entities(rules_.kind("wolf"));
    for (const Entity wolf : wolves) {
      if (*world_.get(wolf, rules_.member("hp")) == 0) world_.destroy(wolf);
    }
    if (wolves.size() < pack_size && dice_() % 60 == 0)
      world_.create(rules_.kind("wolf"), {rules_.member("strength")(3 + dice_() % 3),
                                          rules_.member("prey")(heroes[dice_() % heroes.size()])});
    world_.advance(1.0 / 60);
  }

  // In place of a map, the others drift in and out of each player's sight.
  void tell(Player& player, int frame) {
    std::vector<Entity> in_sight;
    const std::vector<Entity> creatures = *world_.entities(rules_.kind("creature"));
    for (const Entity creature : creatures) {
      const bool is_near = (creature.handle + player.client.handle + static_cast<uint64_t>(frame) / 150) % 4 != 0;
      if (creature != player.hero) world_.show(player.client, creature, is_near ? SW_SEEN : SW_UNSEEN);
      if (creature == player.hero || is_near) in_sight.push_back(creature);
    }
    player.down.send(frame, *world_.write_update(player.client));
    player.true_screens[frame] = screen_of(world_, player.hero, in_sight);
  }

 private:
  void check(statwright::Status result, Player& player) {
    if (result.ok()) return;
    std::puts(world_.error()->text.data);
    ++player.differences;
  }

  statwright::Rules rules_;
  World world_;
  std::mt19937 dice_;
  Entity party_;
};

void take_updates(Player& player, int frame) {
  World& world = player.replica;
  for (Link::Packet packet; player.down.receive(frame, packet);) {
    if (!world.read_update(packet.bytes).ok()) {
      std::puts(world.error()->text.data);
      ++player.differences;
    }
    while (const sw_notice* notice = world.poll()) {
      player.told += notice->kind == SW_NOTICE_STORED;
      player.corrected += notice->kind == SW_NOTICE_CORRECTED;
      player.retracted += notice->kind == SW_NOTICE_RETRACTED;
      player.unanswered -= notice->kind == SW_NOTICE_ANSWERED;
    }
    if (packet.sent <= player.newest) continue;
    player.newest = packet.sent;
    if (player.unanswered > 0) continue;
    ++player.compared;
    player.differences += screen_of(world, player.hero, *world.entities(world.rules().kind("creature"))) !=
                          player.true_screens[packet.sent];
    player.true_screens.erase(player.true_screens.begin(), player.true_screens.find(packet.sent));
  }
}

void act(Player& player) {
  World& world = player.replica;
  const statwright::Rules rules = world.rules();
  const std::vector<Entity> wolves = *world.entities(rules.kind("wolf"));
  if (wolves.empty() || player.dice() % 40 != 0) return;
  constexpr const char* moves[] = {"strike", "strike", "strike", "ignite", "shout"};
  const statwright::Action move = rules.action(moves[player.dice() % std::size(moves)]);
  std::vector<sw_arg> args{rules.parameter(move, "a")(player.hero)};
  if (const statwright::Parameter target = rules.parameter(move, "d")) args.push_back(target(wolves.front()));
  if (!world.predict(move, args).ok()) return;
  ++player.unanswered;
  ++player.predicted;
}

int run(uint32_t seed, uint32_t loss) {
  const auto rules = statwright::Rules::parse(rules_text);
  if (!rules.ok()) {
    std::fputs(rules.about().report.data, stderr);
    return 1;
  }
  Server server(rules, seed);
  Player players[] = {{rules, 10 * seed + 1, loss}, {rules, 10 * seed + 5, loss}};
  for (Player& player : players) server.admit(player);
  for (int frame = 0; frame < frames; ++frame) {
    for (Player& player : players) server.hear(player, frame);
    server.play();
    for (Player& player : players) {
      server.tell(player, frame);
      player.replica.advance(1.0 / 60);
      take_updates(player, frame);
      act(player);
      player.up.send(frame, *player.replica.write_reply());
    }
  }
  int differences = 0;
  for (const Player& player : players) {
    std::printf(
        "client %d: %zu bytes a frame, %d screens compared, %d changes of health told, %d predictions, %d corrected, "
        "%d retracted\n",
        static_cast<int>(player.client.handle), player.down.bytes_sent / frames, player.compared, player.told,
        player.predicted, player.corrected, player.retracted);
    differences += player.differences;
  }
  if (std::any_of(std::begin(players), std::end(players), [](const Player& player) { return player.compared == 0; })) {
    std::printf("%d frames, but too few packets came through to compare anything\n", frames);
    return 1;
  }
  std::printf("%d frames, %d differences\n", frames, differences);
  return differences == 0 ? 0 : 1;
}

}  // namespace
}  // namespace netplay

int main(int argc, char** argv) {
  std::map<std::string, unsigned long> options{{"--seed", 1}, {"--loss", 30}};
  for (int i = 1; i < argc; i += 2) {
    char* end = nullptr;
    const auto option = options.find(argv[i]);
    if (option != options.end() && i + 1 < argc) option->second = std::strtoul(argv[i + 1], &end, 10);
    if (end && end != argv[i + 1] && *end == '\0' && options["--loss"] <= 100) continue;
    std::fputs("Usage: netplay [--seed N] [--loss PERCENT]\n", stderr);
    return 2;
  }
  return netplay::run(static_cast<uint32_t>(options["--seed"]), static_cast<uint32_t>(options["--loss"]));
}
