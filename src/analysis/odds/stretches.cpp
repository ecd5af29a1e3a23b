#include "analysis/odds/stretches.h"

#include "analysis/odds/chain.h"

namespace sw {
namespace {

constexpr size_t most_memory_bytes = size_t{64} << 20;

}  // namespace

std::shared_ptr<const Stretch> Stretches::from_here(const Census& census) {
  if (memory_bytes_ > most_memory_bytes) {
    remembered_.clear();
    memory_.clear();
    memory_bytes_ = 0;
  }
  const Id slot = remembered_.find_or_add(inquiry_.keys.of(machine_, census), static_cast<Id>(memory_.size()));
  if (slot == memory_.size()) memory_.emplace_back();
  if (memory_[slot]) return memory_[slot];

  auto stretch = std::make_shared<Stretch>();
  if (!work_out(*stretch)) return nullptr;
  memory_bytes_ +=
      2 * (sizeof(Stretch) + stretch->threads.bytes() + stretch->exits.size() * (sizeof(double) + sizeof(Id)));
  if (!finds_instances_) memory_[slot] = stretch;
  return stretch;
}

// An exit that holds an instance which the stretch looked up is no good in another world, where its handle may differ.
void Stretches::note_instances(bool at_start) {
  inquiry_.sites.for_each_live(
      machine_.thread, [](const Frame&) {},
      [&](Value value) {
        if (!is_reference(value) || !is_instance(value)) return;
        if (at_start) known_instances_.push_back(bits_of(value));
        finds_instances_ |= std::ranges::find(known_instances_, bits_of(value)) == known_instances_.end();
      });
}

bool Stretches::work_out(Stretch& stretch) {
  exit_index_.clear();
  exit_chances_.clear();
  known_instances_.clear();
  finds_instances_ = false;
  note_instances(true);

  Wave wave;
  wave.threads.save(machine_.thread);
  wave.chances.emplace_back(1);
  while (!wave.chances.empty()) {
    Wave next;
    for (Id thread = 0; thread < wave.chances.size(); ++thread) {
      if (!branch(wave, thread, next, stretch)) return false;
    }
    wave = std::move(next);
  }
  stretch.chances = values_of(exit_chances_);
  return true;
}

bool Stretches::branch(const Wave& wave, Id thread, Wave& next, Stretch& stretch) {
  Value result = 0;
  wave.threads.restore(thread, machine_.thread);
  static_cast<void>(run(result));  // It stops at once, and tells of its draw.
  const auto lowest = static_cast<double>(catcher_.draw.lowest());
  const uint64_t max_states = inquiry_.options.max_states;
  const std::span<const double> chances = inquiry_.draws.chances(catcher_.draw, max_states);
  if (chances.empty()) return inquiry_.outgrow("one of its draws is too large");

  for (size_t outcome = 0; outcome < chances.size(); ++outcome) {
    if (chances[outcome] == 0) continue;
    if (!inquiry_.spend(1)) return false;
    const double chance = wave.chances[thread].value() * chances[outcome];
    wave.threads.restore(thread, machine_.thread);
    give_outcome(machine_.thread, lowest + static_cast<double>(outcome));
    const Status status = run(result);

    if (status == Status::Suspended && catcher_.caught) {
      const Id merged = next.index.find_or_add(inquiry_.keys.of_thread(machine_.thread), next.threads.size());
      if (merged == next.threads.size()) {
        next.threads.save(machine_.thread);
        next.chances.emplace_back();
      }
      next.chances[merged].add(chance);
    } else {
      const Id ending = status == Status::Suspended ? no_id : endings_.number(machine_, status, result);
      const auto fresh = static_cast<Id>(stretch.exits.size());
      const Id exit = exit_index_.find_or_add(
          ending == no_id ? inquiry_.keys.of_thread(machine_.thread) : Digest{.low = ending}, fresh);
      if (exit == fresh) {
        if (ending == no_id) note_instances(false);
        stretch.exits.push_back(ending == no_id ? stretch.threads.save(machine_.thread) : ending | Chain::ending_bit);
        exit_chances_.emplace_back();
      }
      exit_chances_[exit].add(chance);
    }
    if (next.chances.size() + stretch.exits.size() > max_states ||
        next.threads.bytes() + stretch.threads.bytes() >
            std::max(max_states * Inquiry::bytes_per_state, uint64_t{1} << 20)) {
      return inquiry_.outgrow("one of its formulas has too many outcomes");
    }
  }
  return true;
}

Status Stretches::run(Value& result) {
  machine_.begin_call();
  machine_.pause_at_statement = false;
  machine_.pause_at_effect = true;
  catcher_.caught = false;
  const Status status = machine_.resume(result);
  machine_.pause_at_effect = false;
  if (status == Status::Budget && machine_.budget.command_is_spent()) inquiry_.run_out_of_work(machine_.failure);
  return status;
}

}  // namespace sw
