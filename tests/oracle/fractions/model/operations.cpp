// Atomic operations, and the clock, each of whose firings is one.
#include "model/model.h"

namespace oracle {

void Model::operate(const std::function<void()>& work) {
  const auto is_gone = [](const auto& entry) { return entry.second.gone; };
  std::erase_if(entities, is_gone);
  std::erase_if(instances, is_gone);
  statements_ = 0;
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

std::optional<Ticks> Model::next_instant() {
  std::optional<Ticks> first;
  const auto consider = [&](std::optional<Ticks> time) {
    if (time && (!first || *time < *first)) first = time;
  };
  for (const int id : owners()) {
    for (const auto& [handler, time] : owner(id).beats) consider(time);
    if (!instances.contains(id)) continue;
    consider(instances.at(id).ends);
    consider(instances.at(id).phase_ends);
  }
  return first;
}

// Periodic handlers come before expiries and phase changes, and older before newer.
bool Model::fire_a_timer() {
  for (const int id : owners()) {
    for (const Listener& listener : listeners(id, Trigger::Every)) {
      const auto is_due = [&] {
        return exists(id) && owner(id).beats.contains(listener.handler) && owner(id).beats[listener.handler] == now;
      };
      if (!is_due()) continue;
      if (hears(listener) && !attempt([&] { run(listener); })) ran(Situation::FiringUndone);
      if (is_due()) owner(id).beats[listener.handler] += duration(listener.handler->formula, id);
      return true;
    }
  }
  for (const int id : owners()) {
    if (!instances.contains(id)) continue;
    // A phase that would start just as the effect ends is skipped, unless it and all after it have no length.
    const Instance& of = instances.at(id);
    const bool changes_phase = of.phase_ends == now;
    const auto is_empty = [](const std::optional<Ticks>& length) { return length == 0; };
    if (of.ends == now &&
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
  for (std::optional<Ticks> instant; (instant = next_instant()) && *instant <= goal;) {
    now = *instant;
    ++unsettled;
    while (fire_a_timer()) continue;
    --unsettled;
    if (!attempt([] {})) throw Undecided{"settling that fails and cannot be undone"};
  }
  now = goal;
}

}  // namespace oracle
