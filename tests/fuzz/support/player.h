// Plays with a world through the C API, under any rules, and holds each call to the API's promises.
#pragma once

#include <vector>

#include "fuzz.h"

namespace fuzz {

class Player {
 public:
  // `world` may already hold things. sw_reload takes it to `other_rules` and back, if there are any.
  Player(World world, Choices& choices, const sw_rules* other_rules = nullptr);

  // Makes each kind and preset, applies each effect, emits each event, calls each action, and lets time pass.
  void tour();

  // Makes the calls that the choices spell, right and wrong ones.
  void play();

  // Reads and explains every member. A copy made by saving has no caches, and must give the same answers.
  void audit();

 private:
  [[nodiscard]] sw_world* world() const { return world_.get(); }
  [[nodiscard]] const sw_rules* rules() const { return sw_world_rules(world()); }
  [[nodiscard]] std::vector<sw_id> all(sw_sort sort, sw_id owner = 0) const;

  // Choosing what to pass (player.cpp).
  sw_id some(sw_sort sort, sw_id owner = 0);
  sw_handle some(const std::vector<sw_handle>& handles);
  double value_for(sw_id id);
  std::vector<sw_arg> arguments(sw_sort sort, sw_id owner);

  // Makes a call. If it fails it must say why, and have changed nothing.
  template <typename Call>
  bool attempt(std::string_view name, const Call& call) {
    const uint64_t before = hash();
    return judge(name, call(), before);
  }
  bool judge(std::string_view name, sw_status status, uint64_t hash_before);
  uint64_t hash();

  // The calls (player_calls.cpp).
  void create(sw_id kind_or_preset);
  void apply(sw_entity entity, sw_id effect);
  void emit(sw_entity entity, sw_id event);
  void call(sw_id action);
  void advance(sw_ticks ticks);
  void read(sw_entity entity, sw_id member);
  void write(sw_entity entity, sw_id member);
  void use_crowd(sw_id member);
  void add_modifiers(sw_entity entity, sw_id member);
  void use_instance(sw_entity bearer, sw_instance instance);
  void open_scope();
  void close_scope();
  void use_whole_state(sw_entity entity);

  struct Scope {
    bool preview;
    uint64_t hash_before;
  };

  World world_;
  Choices& choices_;
  const sw_rules* other_rules_;
  std::vector<sw_entity> entities_;  // Stale ones stay.
  std::vector<sw_instance> instances_;
  std::vector<Scope> scopes_;
  std::unique_ptr<sw_snapshot, decltype(&sw_snapshot_free)> snapshot_;
  uint64_t snapshot_hash_ = 0;
  std::string save_;
};

}  // namespace fuzz
