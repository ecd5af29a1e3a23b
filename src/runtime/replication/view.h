// Which entities one client knows, and of which it has yet to acknowledge the coming or going.
#pragma once

#include <map>

#include "runtime/replication/changes.h"

namespace sw {

class View {
 public:
  using MayComeBack = std::function<bool(Value entity)>;

  View(const State& state, const Sharing& sharing, const ChangeLog& log, const MayComeBack& may_come_back)
      : state_(state), sharing_(sharing), log_(log), may_come_back_(may_come_back) {
    start_over();
  }

  void show(Value entity, Sight sight);
  void show_others(Sight sight);
  void forget_names();  // What was hidden by name stays so, since all others are shown no better from now on.
  [[nodiscard]] Sight shown(Value entity) const;  // The host's word. It holds for an entity that has just died too.

  // An entity has come or gone, or leads elsewhere.
  void note_life(Id index);
  void note_rewired(Id index);
  void start_over();

  // Brings it up to date for the update of this number, and writes each entity that has come or gone since the
  // baseline.
  void append_turnover(uint64_t number, bool complete, ChangeLog& log, std::string& out);
  void acknowledge(uint64_t number);

  // For each entity: how well the client is sure to know it, so that patches will do.
  [[nodiscard]] std::span<const Sight> settled() const { return settled_; }

 private:
  struct Known {
    uint32_t shown_serial = 0;  // `shown` is about the entity of this serial.
    uint32_t serial = 0;        // And `sight` about this one.
    uint64_t since = 0;         // The first update that told of it, until that is acknowledged.
    Sight shown = Sight::Unseen;
    Sight sight = Sight::Unseen;
    bool has_died = false;  // In sight.
    bool is_in_doubt = false;
    bool is_listed = false;  // In `in_sight_`.
  };

  [[nodiscard]] bool hides_any() const { return std::min(others_, least_named_) == Sight::Unseen; }
  void cover();
  void displace(Value entity, Sight sight);
  void doubt(Id index);
  void set_sight(Id index, Sight sight);
  void refresh();
  void imply(std::vector<Id>& frontier, std::vector<bool>* reached);
  void drop_needless();
  template <typename Visit>
  void for_each_neighbour(Id index, const Visit& visit) const;

  const State& state_;
  const Sharing& sharing_;
  const ChangeLog& log_;
  const MayComeBack& may_come_back_;
  Sight others_ = Sight::Unseen;
  Sight least_named_ = Sight::Owned;
  std::map<Handle, Sight> displaced_;  // The word on entities whose place another has, but that a snapshot holds.
  size_t displaced_at_sweep_ = 0;
  std::vector<Known> known_;
  std::vector<Sight> settled_;
  std::vector<Id> in_doubt_;
  std::vector<Id> turnover_;
  std::vector<Id> in_sight_;  // May also hold some that no longer are.
  uint64_t number_ = 0;       // Of the update that is being written.
  uint64_t swept_ = 0;
  size_t implied_ = 0;
  bool may_imply_less_ = false;
};

}  // namespace sw
