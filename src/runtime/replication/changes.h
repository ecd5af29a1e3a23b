// What has changed on a server, written out once for all its clients.
//
// A patch is one row or one instance as it now is. A later patch of the same thing voids it, so all that a client lacks
// is the live patches since its baseline, and an update is made by copying runs of them.
#pragma once

#include <unordered_map>

#include "runtime/replication/packet.h"

namespace sw {

class ChangeLog {
 public:
  ChangeLog(Machine& machine, const Sharing& sharing) : machine_(machine), state_(machine.state), sharing_(sharing) {
    clear();
  }

  void clear();
  void note(const Undo& change);  // As the journal is flushed.
  // Writes out what has been noted. False if memory ran out, and the log is no longer whole.
  [[nodiscard]] bool collect();

  [[nodiscard]] uint64_t end() const { return first_ + patches_.size(); }
  [[nodiscard]] size_t size() const { return patches_.size(); }
  void forget_before(uint64_t position);

  // `sights` has one for each entity.
  void append_patches(uint64_t from, std::span<const Sight> sights, std::string& out) const;
  void append_entity(Id index, Sight sight, std::string& out);

  // The least sight of its bearer at which it is sent.
  [[nodiscard]] Sight sight_for(const Instance& instance) const;

 private:
  struct Patch {
    Id entity;
    Id subject;        // The row or the instance.
    uint32_t end = 0;  // Of its bytes. Until it is written: an ended instance's serial.
    packet::Type type;
    Sight needs;  // Never once it is void.

    [[nodiscard]] uint64_t key() const {
      return type >= packet::Landed ? subject : (uint64_t{entity} * 2 + type + 1) << 32 | subject;
    }
  };

  static Id slot_of(uint64_t position) { return static_cast<Id>(position) & (no_id >> 1); }
  Patch& patch_at(Id slot) { return patches_[(slot - first_) & (no_id >> 1)]; }
  void add(Patch patch);
  // `clear` would keep the buckets of a whole world, and wipe them each time.
  void forget_entities() {
    if (!entities_.empty()) entities_ = decltype(entities_)();
  }
  void check_told(Id index);
  Value read_told(Id index, Id row);

  Machine& machine_;
  State& state_;
  const Sharing& sharing_;
  std::vector<Patch> patches_;
  std::string bytes_;
  uint64_t first_ = 0;          // The position of the first patch that is kept.
  size_t written_ = 0;          // How many have their bytes.
  HashIndex live_{{}};          // By key.
  uint64_t collected_age_ = 0;  // No client has heard of anything this young.
  uint64_t collected_version_ = 0;
  bool is_whole_ = true;
  std::vector<Id> may_have_told_;
  std::vector<bool> is_listed_;
  std::vector<std::vector<uint64_t>> told_;             // For each entity, what its told rows last were.
  std::unordered_map<uint64_t, std::string> entities_;  // By index and sight, until anything changes.
};

}  // namespace sw
