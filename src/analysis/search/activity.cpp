#include "analysis/search/activity.h"

#include <utility>

namespace sw::search {

Activity::Activity(const Rules& rules)
    : kinds(rules.kinds.size()),
      repeated(rules.effects.size()),
      added(rules.effects.size()),
      removable(rules.effects.size()),
      fleeting(rules.effects.size()),
      adds_room(rules.effects.size()),
      written_members(rules.members.size()),
      written_fields(rules.fields.size()),
      rules_(&rules),
      present_(rules.effects.size()),
      events_(rules.events.size()) {}

void Activity::add_kind(Id kind) {
  if (kinds[kind]) return;
  kinds[kind] = true;
  for (const Handler* handler : rules_->kinds[kind].handlers) dormant_.push_back({handler, no_id, {}});
}

void Activity::add_effect(Id effect) {
  if (present_[effect]) {
    repeated[effect] = true;
    return;
  }
  present_[effect] = true;
  effects.push_back(effect);
  const Effect& declared = rules_->effects[effect];
  if (declared.has(ClauseKind::LastsWhile)) removable[effect] = true;
  for (const Handler* handler : declared.handlers) dormant_.push_back({handler, effect, {}});
}

// no_id stands for every effect.
void Activity::unsettle(Id family) {
  for (Id effect = 0; effect < removable.size(); ++effect) {
    if (family == no_id || rules_->effects[effect].is_a(family)) removable[effect] = true;
  }
}

void Activity::add_deeds(const Deeds& deeds) {
  for (const Id member : deeds.members) written_members[member] = true;
  for (const Id field : deeds.fields) written_fields[field] = true;
  for (const Id event : deeds.emitted) events_[event] = true;
  for (const Id family : deeds.unsettled) unsettle(family);
  for (const Id kind : deeds.created) add_kind(kind);
  for (const Id effect : deeds.born_with) add_effect(effect);
  for (const Id effect : deeds.applied) {
    add_effect(effect);
    added[effect] = repeated[effect] = true;
  }
  for (const Expr* apply : deeds.applications) add_application(application_of(*apply));
  destroys |= deeds.destroys;
  waits_ |= deeds.waits;
}

bool Activity::can_run(const Handler& handler, Id effect) const {
  switch (handler.trigger) {
    case Trigger::Every: return waits_;
    case Trigger::Event: return events_[handler.subject];
    case Trigger::Again: return effect == no_id || repeated[effect];
    case Trigger::Expire:
    case Trigger::End: return destroys || waits_ || (effect != no_id && removable[effect]);
    default: return true;
  }
}

// Each handler that wakes may write a parameter which a clause rests on.
void Activity::review_applications() {
  for (const Application& application : applications_) {
    const Id effect = application.effect;
    if (may_start_spent(*rules_, application, written_fields)) fleeting[effect] = removable[effect] = true;
    if (may_add_room(*rules_, application, written_fields)) adds_room[effect] = true;
  }
}

void Activity::close() {
  for (bool grew = true; grew;) {
    review_applications();
    for (const Id effect : effects) {
      for (const Clause& limit : rules_->effects[effect].all(ClauseKind::LastsEvents)) {
        if (events_[limit.subject]) removable[effect] = true;
      }
    }
    grew = false;
    for (LiveHandler& next : std::exchange(dormant_, {})) {
      if (!can_run(*next.handler, next.effect)) {
        dormant_.push_back(std::move(next));
        continue;
      }
      next.deeds = deeds_of(*rules_, *next.handler);
      add_deeds(next.deeds);
      if (next.deeds.cancels && next.handler->trigger == Trigger::Applying) unsettle(next.handler->subject);
      handlers.push_back(std::move(next));
      grew = true;
    }
  }
}

}  // namespace sw::search
