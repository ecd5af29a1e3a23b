#include "analysis/odds/stepper.h"

#include "base/limits.h"

namespace sw {

Stepper::Stepper(Machine& machine, Inquiry& inquiry, Endings& endings)
    : machine_(machine),
      state_(machine.state),
      inquiry_(inquiry),
      endings_(endings),
      stretches_(machine, catcher_, inquiry, endings),
      time_use_(machine) {
  machine_.chooser = &catcher_;
  undos_ = state_.open().undos;
  start_ = checkpoint();
}

Stepper::~Stepper() {
  go_back(start_);
  state_.commit();
  machine_.chooser = nullptr;
  machine_.pause_at_statement = false;
}

Stepper::Checkpoint Stepper::checkpoint() {
  notice_changes();
  const auto first_awake = static_cast<uint32_t>(awake_.size());
  awake_.insert(awake_.end(), state_.storage.unsettled.begin(), state_.storage.unsettled.end());
  for (const AgendaItem& item : state_.agenda) awake_.push_back(item.owner);
  return {.bookmark = state_.here(),
          .world = world_,
          .wait_until = machine_.thread.wait_until,
          .thread = threads_.save(machine_.thread),
          .first_awake = first_awake,
          .end_awake = static_cast<uint32_t>(awake_.size())};
}

void Stepper::drop(const Checkpoint& checkpoint) {
  threads_.truncate(checkpoint.thread);
  awake_.resize(checkpoint.first_awake);
}

void Stepper::rewind(const Checkpoint& checkpoint) {
  const Bookmark here = state_.here();
  const Bookmark& there = checkpoint.bookmark;
  if (here.undos != there.undos || here.notices != there.notices || here.dropped != there.dropped) state_.rewind(there);
  state_.agenda.truncate(0);
  for (uint32_t i = checkpoint.first_awake; i < checkpoint.end_awake; ++i) state_.wake(awake_[i]);
  machine_.thread.wait_until = checkpoint.wait_until;
  world_ = checkpoint.world;
  undos_ = there.undos;
}

void Stepper::go_back(const Checkpoint& checkpoint) {
  rewind(checkpoint);
  threads_.restore(checkpoint.thread, machine_.thread);
}

void Stepper::take_outcome(const Checkpoint& checkpoint, double outcome) {
  go_back(checkpoint);
  give_outcome(machine_.thread, outcome);
}

void Stepper::take_exit(const Checkpoint& checkpoint, const Stretch& stretch, Id exit) {
  rewind(checkpoint);
  stretch.threads.restore(exit, machine_.thread);
}

void Stepper::refill() { machine_.begin_call(); }

std::shared_ptr<const Stretch> Stepper::stretch() { return survey() ? stretches_.from_here(census_) : nullptr; }

void Stepper::notice_changes() {
  if (state_.here().undos == undos_) return;
  undos_ = state_.here().undos;
  world_ = ++last_world_;
}

bool Stepper::survey() {
  notice_changes();
  if (surveyed_world_ == world_) return true;
  if (!census_.take(state_)) return inquiry_.run_out_of_memory();
  surveyed_world_ = world_;
  world_digest_ = {};
  census_.digest(state_, time_use_.elapsed, world_digest_);
  if (time_use_.now) world_digest_.add(static_cast<uint64_t>(state_.now()));
  return true;
}

Digest Stepper::key() {
  if (!survey()) return {};
  Digest key = world_digest_;
  const Thread& thread = machine_.thread;
  if (thread.holds != 0 || thread.wait_until > state_.now()) {
    key.add(2 * uint64_t{thread.holds} + 1);
    key.add(static_cast<uint64_t>(std::max<Ticks>(0, thread.wait_until - state_.now())));
  }
  // Instructions lie at even addresses, which leaves a bit to say that more follows.
  const auto add_frame = [&](const Frame& frame) {
    const bool plain = frame.listed == 0 && (frame.self & frame.instance) == no_id;
    key.add(reinterpret_cast<uintptr_t>(frame.next) + !plain);
    if (plain) return;
    key.add(frame.listed);
    key.add(uint64_t{census_.entity_rank(frame.self)} << 32 | census_.instance_rank(frame.instance));
    digest_departed(machine_, census_, frame, key);
  };
  inquiry_.sites.for_each_live(thread, add_frame, [&](Value value) { key.add(census_.canonical(state_, value)); });
  return key;
}

}  // namespace sw
