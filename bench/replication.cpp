// A server's frame: 100 of its entities take damage, and each client is written an update and acknowledges it.
#include "engine.h"
#include "runtime/replication/packet.h"

namespace bench {
namespace {

constexpr size_t hurt = 100;

constexpr const char* rules = R"(
input strength = 10
stat max_hp = 1_000_000 * strength
pool hp in 0..max_hp
effect armor(level = 1) { max_hp += level }
)";

class Host {
 public:
  Host(size_t entities, size_t clients) : engine_(load_rules(rules)), hp_(engine_.member("hp")) {
    for (size_t i = 0; i < entities; ++i) engine_.apply(entities_.emplace_back(engine_.create()), "armor");
    const sw_world_options options{.size = sizeof options, .replica = true};
    replica_.reset(sw_world_new(sw_world_rules(engine_.world()), &options), sw_world_free);
    for (size_t i = 0; i < clients; ++i) {
      engine_.check(sw_add_client(engine_.world(), 0, &clients_.emplace_back()));
      engine_.check(sw_show(engine_.world(), clients_.back(), SW_ANY, SW_SEEN));
    }
    if (clients > 0) send(true);
  }

  // Others each frame, spread over the world, by amounts that are not whole.
  void damage() {
    amount_ += 0.37;
    first_ = (first_ + 1) % (entities_.size() / hurt);
    for (size_t i = first_; i < entities_.size(); i += entities_.size() / hurt)
      engine_.check(sw_set(engine_.world(), entities_[i], hp_, 9e6 - amount_));
  }

  // Gives the size of an update. All clients see the same, so one replica can reply for them all.
  size_t send(bool with_replica) {
    engine_.check(sw_advance(engine_.world(), SW_TICKS_PER_UNIT / 60));
    sw_string update{};
    for (const sw_client client : clients_) engine_.check(sw_write_update(engine_.world(), client, &update));
    if (clients_.empty()) return 0;
    const size_t size = update.size;
    ++updates_;
    if (with_replica && sw_read_update(replica_.get(), update) != SW_OK) fail(sw_error(replica_.get())->text.data);
    // The client's own work is no part of the server's frame.
    const std::string reply =
        sw::packet::write_reply({updates_, updates_}, sw_rules_about(sw_world_rules(engine_.world()))->fingerprint);
    for (const sw_client client : clients_)
      engine_.check(sw_read_reply(engine_.world(), client, {reply.data(), reply.size()}));
    return size;
  }

 private:
  Engine engine_;
  sw_id hp_;
  std::vector<sw_entity> entities_;
  std::vector<sw_client> clients_;
  std::shared_ptr<sw_world> replica_;
  size_t first_ = 0;
  double amount_ = 0;
  uint64_t updates_ = 0;
};

void add_frame(const std::string& name, size_t entities, size_t clients, bool with_replica = false) {
  add_timing("replication/" + name, hurt, [=] {
    return Contestant{[with_replica, host = std::make_shared<Host>(entities, clients)] {
      host->damage();
      host->send(with_replica);
    }};
  });
}

// After an hour's play, when the counters have grown.
double bytes_of_frame(size_t entities, bool with_damage) {
  Host host(entities, 1);
  for (int frame = 0; frame < 60 * 3600; ++frame) host.send(true);
  if (with_damage) host.damage();
  return static_cast<double>(host.send(true)) / (with_damage ? hurt : 1);
}

void declare() {
  add_frame("no_client", 1'000, 0);
  add_frame("among_1000", 1'000, 1);
  add_frame("among_10000", 10'000, 1);
  add_frame("64_clients", 1'000, 64);
  add_frame("and_client_among_1000", 1'000, 1, true);
  add_frame("and_client_among_10000", 10'000, 1, true);
  add_count("replication/bytes_each", [] { return bytes_of_frame(10'000, true); });
  add_count("replication/idle_bytes", [] { return bytes_of_frame(1'000, false); });
  add_target({"replication: a frame among 10,000 over one among 1,000", "replication/among_10000",
              "replication/among_1000", Target::AtMost, 1.2});
  add_target({"replication: the same with the client's own work", "replication/and_client_among_10000",
              "replication/and_client_among_1000", Target::AtMost, 1.2});
  add_target({"replication: bytes for each entity that took damage", "replication/bytes_each", "", Target::AtMost, 16});
  add_target(
      {"replication: bytes of a frame in which nothing changed", "replication/idle_bytes", "", Target::AtMost, 15});
  add_target({"replication: a frame with 64 clients over one with one", "replication/64_clients",
              "replication/among_1000", Target::AtMost, 8});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
