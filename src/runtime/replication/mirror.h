// Puts a server's records into a client's state, each thing under the handle that it has there.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "runtime/replication/packet.h"

namespace sw {

class Mirror : public Teller {
 public:
  explicit Mirror(State& state);

  // Gives Memory, or BadPacket if a record does not fit what is there. The state is then fit only for `forget_all`.
  // Adds a notice for each entity that comes into sight, and for each that leaves it.
  Status apply(const packet::Update& update, std::vector<Notice>& came, std::vector<Notice>& went);
  [[nodiscard]] bool forget_all(std::vector<Notice>& went);

  [[nodiscard]] const Sharing& sharing() const { return sharing_; }
  [[nodiscard]] Sight sight(Id entity) const { return entity < sights_.size() ? sights_[entity] : Sight::Owned; }
  [[nodiscard]] const Sharing::Row& row(Id entity, Id position) const {
    return sharing_.kinds[state_.entity(entity).kind].rows[position];
  }
  [[nodiscard]] const Value* told(Id entity, Id position) const override;

 private:
  Status remove_what_is_gone(const packet::Update& update, std::vector<Notice>& went);
  [[nodiscard]] bool remove_instance(Id index);
  [[nodiscard]] bool remove_entity(Id index, bool died, std::vector<Notice>& went);
  void set_sight(Id index, Sight sight, bool died, std::vector<Notice>& notices);
  Status add_entity(const packet::Update::Entity& arrival, std::vector<Notice>& came, std::vector<Notice>& went);
  Status store(Id index, Id position, uint64_t bits);
  Status tell(const packet::Update::RowRecord& record);
  Status land(const packet::Update::Instance& landed);
  Status add_instance(const packet::Update::Instance& landed);
  [[nodiscard]] bool lives(Id entity) const { return entity < sights_.size() && state_.entity(entity).handle != 0; }
  [[nodiscard]] bool stands(Id instance) const {
    return instance < instances_ && state_.instance(instance).life == Life::Alive;
  }
  [[nodiscard]] bool suits(Type type, Value value) const {
    return !state_.exists(value) || type.of == no_id || state_.is_a(value, type.of);
  }

  State& state_;
  Sharing sharing_;
  // The records up to these counts are the server's. Predictions and previews get those after them.
  std::vector<Sight> sights_;
  Id instances_ = 0;
  std::unordered_set<uint64_t> ages_;  // Lists are sorted by age, so no two may share one.
  uint64_t next_age_ = 1;
  std::unordered_map<uint64_t, Value> told_;
};

}  // namespace sw
