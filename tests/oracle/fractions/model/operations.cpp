// Atomic operations, and the clock, each of whose firings is one.
#include "model/model.h"

namespace oracle {

void Model::operate(const std::function<void()>& work) {
  const auto is_gone = [](const auto& entry) { return entry.second.gone; };
  std::erase_if(entities, is_gone);
  std::erase_if(instances, is_gone);
  statements_ = reads_ = 0;
  const Model before = *this;
  try {
    work();
    settle();
  } catch (...) {
    *this = before;
    throw;
  }
}

// An operation whose failure is reported, and stops nothing else.
bool Model::attempt(const std::function<void()>& work) {
  try {
    operate(work);
    return true;
  } catch (const Fault&) {
    ++reported_faults;
  } catch (const Refused&) {
    ++reported_faults;
  }
  return false;
}

void Model::regardless(const std::function<void()>& ending) {
  if (attempt(ending)) return;
  ran(Situation::EndedWithoutHandlers);
  const bool settled = attempt([&] {
    silent_ = true;
    ending();
    silent_ = false;
  });
  if (!settled) throw Undecided{"settling that fails and cannot be undone"};
}

std::vector<Ticks*> Model::timers_of(int id) {
  std::vector<Ticks*> found;
  for (auto& [handler, left] : owner(id).beats) found.push_back(&left);
  if (!instances.contains(id)) return found;
  for (std::optional<Ticks>* left : {&instances.at(id).ends, &instances.at(id).phase_ends}) {
    if (*left) found.push_back(&**left);
  }
  return found;
}

std::optional<Ticks> Model::until_next_instant() {
  std::optional<Ticks> first;
  for (const int id : owners()) {
    const Exact& pace = owner(id).pace;
    for (const Ticks* left : timers_of(id)) {
      if (*left > 0 && compare(pace, 0) == 0) continue;
      const Ticks wait = *left == 0 ? 0 : (1 / pace).times(*left);
      first = std::min(wait, first.value_or(wait));
    }
  }
  return first;
}

void Model::pass(Ticks length) {
  now += length;
  for (const int id : owners()) {
    const Ticks own = owner(id).pace.times(length);
    if (own != length) ran(own == 0 ? Situation::Paused : Situation::Hastened);
    for (Ticks* left : timers_of(id)) *left -= own;
    if (instances.contains(id)) instances.at(id).elapsed += own;
  }
}

// Periodic handlers come before expiries and phase changes, and older before newer.
bool Model::fire_a_timer() {
  for (const int id : owners()) {
    for (const Listener& listener : listeners(id, Trigger::Every)) {
      const auto is_due = [&] {
        return exists(id) && owner(id).beats.contains(listener.handler) && owner(id).beats[listener.handler] == 0;
      };
      if (!is_due()) continue;
      if (hears(listener) && !attempt([&] { run(listener); })) ran(Situation::FiringUndone);
      if (is_due()) owner(id).beats[listener.handler] = duration(listener.handler->formula, id);
      return true;
    }
  }
  for (const int id : owners()) {
    if (!instances.contains(id)) continue;
    // A phase that would start just as the effect ends is skipped, unless it and all after it have no length.
    const Instance& of = instances.at(id);
    const bool changes_phase = of.phase_ends == 0;
    const auto is_empty = [](const std::optional<Ticks>& length) { return length == 0; };
    if (of.ends == 0 &&
        !(changes_phase && std::all_of(of.phase_lengths.begin() + of.phase + 1, of.phase_lengths.end(), is_empty))) {
      ran(Feature::Lasts);
      regardless([&] { end(id, true); });
      return true;
    }
    if (changes_phase) {
      regardless([&] { next_phase(id); });
      return true;
    }
  }
  return false;
}

void Model::advance(Ticks length) {
  const Ticks goal = now + length;
  for (std::optional<Ticks> wait; (wait = until_next_instant()) && now + *wait <= goal;) {
    pass(*wait);
    ++unsettled;
    while (fire_a_timer()) continue;
    --unsettled;
    if (!attempt([] {})) throw Undecided{"settling that fails and cannot be undone"};
  }
  pass(goal - now);
}

}  // namespace oracle
