// Which handlers run and in what order, and events.
#include "model/model.h"

namespace oracle {

Owner& Model::owner(int id) { return entities.contains(id) ? static_cast<Owner&>(entities.at(id)) : instances.at(id); }

std::vector<const Handler*> Model::handlers_of(int owner) const {
  if (entities.contains(owner)) return pack->handlers_of_kind(entities.at(owner).kind);
  return pack->handlers_of_effect(instances.at(owner).effect);
}

std::vector<const Body*> Model::bodies_of(int owner) const {
  if (entities.contains(owner)) return pack->bodies_of_kind(entities.at(owner).kind);
  return pack->bodies_of_effect(instances.at(owner).effect);
}

std::vector<Listener> Model::listeners(int owner, Trigger trigger) {
  std::vector<Listener> found;
  for (const Handler* handler : handlers_of(owner)) {
    if (handler->trigger == trigger) found.push_back({owner, handler});
  }
  return found;
}

// Highest priority first, then the kind's own, then the oldest.
std::vector<Listener> Model::listeners_on(int bearer, Trigger trigger) {
  std::vector<Listener> found = listeners(bearer, trigger);
  for (const int instance : instances_on(bearer))
    std::ranges::copy(listeners(instance, trigger), std::back_inserter(found));
  std::ranges::stable_sort(found, {}, [](const Listener& listener) { return -listener.handler->priority; });
  return found;
}

bool Model::hears(const Listener& listener) {
  if (!exists(listener.owner)) return false;
  if (entities.contains(listener.owner)) return true;
  const int phase = instances.at(listener.owner).phase;
  if (listener.handler->phase.value_or(phase) != phase) return false;
  if (is_active(listener.owner)) return true;
  if (listener.handler->always) ran(Feature::Always);
  return listener.handler->always;
}

void Model::run(const Listener& listener, Values variables, Occasion* occasion) {
  if (silent_) return;
  const Handler& handler = *listener.handler;
  ran(feature_from(Feature::OnStart, handler.trigger));
  if (entities.contains(listener.owner)) ran(Feature::KindHandler);
  if (handler.phase) ran(Feature::PhaseHandler);
  if (handler.priority != 0) ran(Feature::HandlerPriority);
  Place place = place_of(listener.owner);
  place.variables = std::move(variables);
  place.occasion = occasion;
  spend();
  ++unsettled;
  run(handler.body, place);
  --unsettled;
}

// For `on start`, `on expire` and `on end`, which run whether or not the instance is active.
void Model::run_all(int owner, Trigger trigger, std::optional<int> phase) {
  for (const Listener& listener : listeners(owner, trigger)) {
    if (listener.handler->phase == phase && (trigger != Trigger::Start || exists(owner))) run(listener);
  }
}

Ticks Model::duration(const Formula& formula, int owner) {
  Place place = place_of(owner);
  return value(formula, place).times(ticks_per_second);
}

// Starts the beats and the watching of the handlers outside phases, or of one phase's.
void Model::start_handlers(int id, std::optional<int> phase) {
  Owner& of = owner(id);
  if (phase) {
    const auto is_of_another_phase = [&](const auto& entry) {
      return entry.first->phase && entry.first->phase != phase;
    };
    std::erase_if(of.beats, is_of_another_phase);
    std::erase_if(of.watched, is_of_another_phase);
  }
  for (const Trigger trigger : {Trigger::Every, Trigger::Whenever, Trigger::Change}) {
    for (const auto& [_, handler] : listeners(id, trigger)) {
      if (handler->phase != phase) continue;
      Place place = place_of(id);
      if (trigger == Trigger::Every) {
        of.beats[handler] = duration(handler->formula, id);
      } else if (!of.watched.contains(handler)) {
        of.watched[handler] = trigger == Trigger::Change ? value(handler->formula, place) : 0;
      }
    }
  }
}

Occasion Model::emit(int event, int target, Values arguments) {
  Occasion occasion{with_defaults(pack->events[event].parameters, std::move(arguments))};
  if (events_open_++ > 0) ran(Situation::EventInsideEvent);

  // An event is counted as it begins, so that those which its handlers emit are not heard past the last.
  std::vector<Listener> hearers = listeners_on(target, Trigger::Event);
  std::erase_if(hearers, [&](const Listener& listener) {
    if (listener.handler->subject != event) return true;
    if (!instances.contains(listener.owner)) return false;
    const Instance& instance = instances.at(listener.owner);
    return instance.events_left == 0 && pack->clause(instance.effect, &Effect::lasts_events)->event == event;
  });
  std::vector<int> counted;
  for (auto& [id, instance] : instances) {
    const std::optional<EventCount>& counts = pack->clause(instance.effect, &Effect::lasts_events);
    if (!counts || counts->event != event || instance.gone || !instance.landed || instance.events_left == 0) continue;
    if ((counts->on_source ? instance.source : instance.bearer) != target) continue;
    ran(counts->on_source ? Feature::LastsEventsOnSource : Feature::LastsEvents);
    --*instance.events_left;
    instance.hearings_owed += static_cast<int>(std::ranges::count(hearers, id, &Listener::owner));
    counted.push_back(id);
  }

  for (const Listener& listener : hearers) {
    if (std::ranges::count(counted, listener.owner) > 0) --instances.at(listener.owner).hearings_owed;
    if (!occasion.cancelled && hears(listener)) run(listener, {}, &occasion);
  }
  for (const int id : counted) {
    if (instances.at(id).events_left == 0 && instances.at(id).hearings_owed == 0) end(id, true);
  }
  --events_open_;
  return occasion;
}

}  // namespace oracle
