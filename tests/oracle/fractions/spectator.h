// A client of the engine's world, over a link that loses, delays and repeats packets. Whenever it takes an update, all
// that it can read must be as it was on the server when that was written.
#pragma once

#include <map>
#include <set>

#include "engine.h"
#include "generate/dice.h"

namespace oracle {

class Spectator {
 public:
  Spectator(sw_world* server, uint32_t seed);

  // Hides some members from all clients, and shares some others by name.
  static std::map<sw_id, sw_audience> choose_audiences(sw_world* server, uint32_t seed);

  void note_load() { others_ = std::min(others_, least_named_); }

  // One frame. Gives how many values were compared.
  uint64_t exchange(const std::map<sw_id, sw_audience>& audiences);

 private:
  // By handle, id and what of it was read.
  using Picture = std::map<std::tuple<sw_handle, sw_id, std::string>, std::string>;
  using Sights = std::map<sw_entity, sw_sight>;

  struct Packet {
    std::string bytes;
    int number = 0;
    int due = 0;
    Sights sights;
    Picture picture;
  };

  void change_sights();
  void send(Packet packet, std::vector<Packet>& link);
  std::vector<Packet> take_due(std::vector<Packet>& link) const;
  void predict_something();
  void follow_notices();
  uint64_t compare(const Packet& update, const std::map<sw_id, sw_audience>& audiences);
  static Picture picture_of(sw_world* world, const Sights& sights);

  sw_world* server_;
  std::unique_ptr<sw_world, decltype(&sw_world_free)> replica_;
  sw_client client_ = 0;
  Dice dice_;
  sw_sight others_ = SW_UNSEEN;
  sw_sight least_named_ = SW_OWNED;
  Sights named_;
  std::vector<Packet> updates_;
  std::vector<Packet> replies_;
  std::set<sw_entity> announced_;  // By the replica's notices.
  int frame_ = 0;
  int newest_ = 0;
  int predictions_ = 0;
};

}  // namespace oracle
