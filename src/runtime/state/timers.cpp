// The queue of timers. It is derived: an entry counts only while it agrees with its owner, so nothing is ever
// searched for and taken out.
#include "runtime/state/state.h"

namespace sw {
namespace {

constexpr int slot_bits = 11;
constexpr uint64_t not_periodic = uint64_t{1} << 63;

Ticks paced_ticks(Ticks passed, Value pace) {
  if (pace == 1 || passed <= 0) return std::max<Ticks>(passed, 0);
  return std::llround(number::min(static_cast<double>(passed) * pace, static_cast<double>(max_ticks)));
}

bool comes_later(const Timer& a, const Timer& b) { return b.before(a); }

}  // namespace

uint64_t State::timer_order(const Timer& timer) const {
  const Id index = timer.owner & ~Timer::of_entity;
  const uint64_t age = timer.owner & Timer::of_entity ? details(index).age : instance(index).age;
  return (timer.slot >= Timer::PhaseEnds ? not_periodic : 0) | age << slot_bits |
         (timer.slot & ((1U << slot_bits) - 1));
}

Ticks State::true_due(const Timer& timer) const {
  if (timer.owner & Timer::of_entity) {
    const Entity& owner = entity(timer.owner & ~Timer::of_entity);
    return owner.life == Life::Alive ? static_cast<Ticks>(cell(owner, layout(owner).handlers[timer.slot].cell)) : never;
  }
  const Instance& owner = instance(timer.owner);
  if (owner.life != Life::Alive) return never;
  return owner.paced ? world_time(owner, own_due(timer)) : own_due(timer);
}

Ticks State::own_due(const Timer& timer) const {
  const Instance& owner = instance(timer.owner);
  if (timer.slot == Timer::Ends) return owner.ends;
  const EffectLayout& plan = layout(owner);
  if (timer.slot != Timer::PhaseEnds) return static_cast<Ticks>(cell(owner, plan.handlers[timer.slot].cell));
  const uint32_t boundary = plan.first_phase_cell + owner.phase;
  return boundary < plan.first_count_cell ? static_cast<Ticks>(cell(owner, boundary)) : never;
}

// Counted from the last change of pace, so that it owes nothing to the size of the steps.
Ticks State::own_time(const Instance& of, Ticks time) const {
  const uint64_t* const clock = cells(of) + layout(of).pace_cell;
  const auto own_then = static_cast<Ticks>(clock[2]);
  return std::min(own_then + paced_ticks(time - static_cast<Ticks>(clock[1]), value_of(clock[0])), max_ticks);
}

// The nearest tick, or the first after it at which its own clock has come so far.
Ticks State::world_time(const Instance& of, Ticks due) const {
  const uint64_t* const clock = cells(of) + layout(of).pace_cell;
  const auto changed = static_cast<Ticks>(clock[1]);
  if (due <= own_time(of, changed)) return changed;
  if (due > own_time(of, max_ticks)) return never;
  const double wait = static_cast<double>(due - static_cast<Ticks>(clock[2])) / value_of(clock[0]);
  Ticks early = changed + std::llround(number::min(wait, static_cast<double>(max_ticks - changed)));
  if (own_time(of, early) >= due) return early;
  // Only a time too long for a double to hold is out by more than a tick.
  Ticks late = own_time(of, early + 1) >= due ? early + 1 : max_ticks;
  while (late - early > 1) {
    const Ticks middle = early + (late - early) / 2;
    (own_time(of, middle) < due ? early : late) = middle;
  }
  return late;
}

bool State::set_pace(Id index, Value pace, Ticks since) {
  const Id first = layout(instance(index)).pace_cell;
  const Ticks own_then = now_of(instance(index)) - paced_ticks(since, pace);
  return write_cell(index, first, bits_of(pace)) &&
         write_cell(index, first + 1, static_cast<uint64_t>(now() - since)) &&
         write_cell(index, first + 2, static_cast<uint64_t>(own_then));
}

// The order holds the owner's age, so it also tells a record that has been used again.
bool State::is_true(const Timer& timer) const {
  return timer.order == timer_order(timer) && timer.due == true_due(timer);
}

void State::schedule(Timer timer) {
  // A replica fires none, and could not tell an old entry by its age, since predictions use the same ones again.
  if (is_replica) return;
  timer.due = true_due(timer);
  if (timer.due == never) return;
  timer.order = timer_order(timer);
  Buffer<Timer>& queue = storage.timer_queue;
  Buffer<Timer>& heap = storage.timer_heap;
  uint32_t& head = storage.scalars.queue_head;
  if (heap.size() + queue.size() - head > 2 * storage.scalars.timers_at_last_sweep + 16) sweep_timers();
  if (queue.size() == queue.capacity() && head > queue.size() / 32) {
    queue.truncate(static_cast<size_t>(std::copy(queue.begin() + head, queue.end(), queue.begin()) - queue.begin()));
    head = 0;
  }
  const bool in_order = timer.slot < Timer::PhaseEnds && (head == queue.size() || queue.back().before(timer));
  if (!(in_order ? queue : heap).push(timer)) {
    storage.scalars.timers_lost = true;
  } else if (!in_order) {
    std::push_heap(heap.begin(), heap.end(), comes_later);
  }
}

void State::schedule_instance(Id index) {
  const EffectLayout& plan = layout(instance(index));
  if (instance(index).ends != never) schedule({0, 0, index, Timer::Ends});
  if (plan.first_count_cell > plan.first_phase_cell) schedule({0, 0, index, Timer::PhaseEnds});
  for (uint32_t i = 0; plan.has_timers && i < plan.handlers.size(); ++i) {
    if (plan.handlers[i].handler->trigger == Trigger::Every) schedule({0, 0, index, i});
  }
}

void State::schedule_entity(Id index) {
  const std::vector<HandlerCode>& list = layout(entity(index)).handlers;
  for (uint32_t i = 0; i < list.size(); ++i) {
    if (list[i].handler->trigger == Trigger::Every) schedule({0, 0, index | Timer::of_entity, i});
  }
}

// Drops what is out of date or there twice. A sorted array is a heap too.
void State::sweep_timers() {
  const auto sweep = [&](Buffer<Timer>& timers, uint32_t first) {
    Timer* end = std::remove_copy_if(timers.begin() + first, timers.end(), timers.begin(),
                                     [&](const Timer& timer) { return !is_true(timer); });
    std::sort(timers.begin(), end, [](const Timer& a, const Timer& b) { return a.before(b); });
    end = std::unique(timers.begin(), end, [](const Timer& a, const Timer& b) { return a.order == b.order; });
    timers.truncate(static_cast<size_t>(end - timers.begin()));
    return timers.size();
  };
  storage.scalars.timers_at_last_sweep =
      sweep(storage.timer_heap, 0) + sweep(storage.timer_queue, storage.scalars.queue_head);
  storage.scalars.queue_head = 0;
}

const Timer* State::next_timer(Ticks until) {
  Buffer<Timer>& heap = storage.timer_heap;
  for (uint32_t& head = storage.scalars.queue_head;;) {
    const Timer* queued = head < storage.timer_queue.size() ? &storage.timer_queue[head] : nullptr;
    const Timer* first = heap.empty() || (queued && queued->before(heap[0])) ? queued : heap.begin();
    if (!first || first->due > until) return nullptr;
    if (is_true(*first)) return first;
    if (first == queued) {
      ++head;
    } else {
      std::pop_heap(heap.begin(), heap.end(), comes_later);
      heap.pop();
    }
  }
}

bool State::recover_timers() {
  if (!storage.scalars.timers_lost) return true;
  storage.scalars.timers_lost = false;
  for (Id index = 0; index < storage.entities.size(); ++index) schedule_entity(index);
  for (Id index = 0; index < storage.instances.size(); ++index) {
    if (instance(index).life == Life::Alive) schedule_instance(index);
  }
  return !storage.scalars.timers_lost;
}

}  // namespace sw
