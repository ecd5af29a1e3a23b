// Batches, previews, snapshots and the state hash.
#include "base/ranges.h"
#include "runtime/world/world.h"

namespace sw {

Status World::open_scope(bool preview) {
  if (read_only_ && !preview) return refuse_to_write();
  SW_TRY(machine.checked(scopes_.make_room(1)));
  scopes_.push_reserved({state.open(), preview, machine.ignores_requirements, read_only_});
  set_read_only(false);
  machine.thread.holds += !preview;
  return Status::Ok;
}

Status World::close_scope(bool preview, bool keep) {
  if (scopes_.empty() || scopes_.back().preview != preview) {
    return invalid(preview ? "there is no preview to end, or a batch inside it is still open"
                           : "there is no batch to end, or a preview inside it is still open");
  }
  if (preview) machine.ignores_requirements = scopes_.back().ignored_requirements;
  set_read_only(scopes_.back().was_read_only);
  const Bookmark start = scopes_.pop().start;
  machine.thread.holds -= !preview;
  machine.begin_call();
  const Status status = keep ? machine.settle() : Status::Ok;
  if (!keep || status != Status::Ok) state.rewind(start);
  state.commit();
  return status;
}

Status World::begin_batch() { return open_scope(false); }
Status World::end_batch() { return close_scope(false, true); }
Status World::cancel_batch() { return close_scope(false, false); }
Status World::end_preview() { return close_scope(true, false); }

Status World::begin_preview() {
  SW_TRY(open_scope(true));
  // This seed owes nothing to the world's, so a preview's rolls tell nothing about those to come.
  state.storage.scalars.generator = scramble(scramble(++previews_) ^ 0x70726576696577);
  return Status::Ok;
}

Status World::ignore_requirements() {
  if (ranges::none_of(scopes_, &Scope::preview)) return invalid("only a preview can ignore requirements");
  machine.ignores_requirements = true;
  return Status::Ok;
}

Status World::hash(uint64_t& out) {
  SW_TRY(machine.checked(census_.take(state)));
  Digest digest;
  digest.add(static_cast<uint64_t>(now()));
  digest.add(state.storage.scalars.generator);
  census_.digest(state, true, digest);
  out = digest.finish();
  return Status::Ok;
}

Status World::take_snapshot(Snapshot& snapshot) {
  SW_TRY(check_whole("take a snapshot"));
  const auto is_it = [&](const auto& known) {
    return !known.owner_before(snapshot.storage) && !snapshot.storage.owner_before(known);
  };
  if (ranges::none_of(snapshots_, is_it)) {
    // The world that it came from may be looking at the old one, from another thread.
    auto fresh = snapshot.origin ? std::make_shared<Storage>(snapshot.storage->entities.allocator()) : snapshot.storage;
    SW_TRY(machine.checked(fresh->copy_from(state.storage)));
    std::erase_if(snapshots_, [](const auto& known) { return known.expired(); });
    snapshots_.emplace_back(snapshot.storage = std::move(fresh));
  } else {
    SW_TRY(machine.checked(snapshot.storage->copy_from(state.storage)));
  }
  if (snapshot.pack != pack_) snapshot.pack = pack_;
  snapshot.origin = this;
  return Status::Ok;
}

Status World::restore(const Snapshot& snapshot) {
  SW_TRY(check_whole("restore a snapshot"));
  if (snapshot.pack != pack_)
    return invalid(snapshot.pack ? "this snapshot was taken under other rules" : "this snapshot holds nothing yet");
  SW_TRY(machine.checked(state.copy_from(*snapshot.storage, snapshot.origin != this)));
  note_new_state();
  return Status::Ok;
}

}  // namespace sw
