#include "analysis/search/activity.h"

#include <utility>

namespace sw::search {

Activity::Activity(const Rules& rules)
    : Population(rules),
      repeated(rules.effects.size()),
      worn(rules.effects.size()),
      chosen(rules.effects.size()),
      added(rules.effects.size()),
      removable(rules.effects.size()),
      fleeting(rules.effects.size()),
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
  // An item of a list lasts until it is destroyed, and that is noted by itself.
  if (declared.has(ClauseKind::LastsWhile) && declared.purpose != Effect::Edge) removable[effect] = true;
  for (const Handler* handler : declared.handlers) dormant_.push_back({handler, effect, {}});
  for (const Id aura : declared.auras) {
    const Id tether = rules_->auras[aura].tether;
    add_effect(tether);
    added[tether] = repeated[tether] = removable[tether] = true;
  }
}

void Activity::unsettle(Id family) {
  for (Id effect = 0; effect < removable.size(); ++effect) {
    if (rules_->effects[effect].is_a(family)) removable[effect] = true;
  }
}

void Activity::add(const Summary& reach) {
  for (const Access& access : reach.accesses) {
    switch (access.kind) {
      case Access::Assign: written_members[access.id] = true; break;
      case Access::AssignField: written_fields[access.detail] = true; break;
      case Access::Adjust:
      case Access::Remove: unsettle(access.id); break;
      case Access::Emit: events_[access.id] = true; break;
      case Access::Create:
        add_kind(access.id);
        creates = true;
        break;
      case Access::Destroy: destroys = true; break;
      case Access::Wait: waits_ = true; break;
      case Access::Apply:
        add_effect(access.id);
        add_application(application_of(access));
        if (has_bearer(access)) added[access.id] = repeated[access.id] = true;
        break;
      SW_NAMING_ACCESSES:
      SW_READING_ACCESSES:
      case Access::Draw:
      case Access::Call:
      case Access::Refuse:
      case Access::Cancel:
      case Access::Explore: break;
    }
  }
}

void Activity::add_time() {
  waits_ = true;
  for (Id id = 0; id < removable.size(); ++id) {
    const Effect& effect = rules_->effects[id];
    if (effect.has(ClauseKind::Lasts) || !effect.phases.empty()) fleeting[id] = removable[id] = true;
  }
}

void Activity::add_births(const Summary& reach) {
  for (const Access& create : reach.all(Access::Create)) add_kind(create.id);
  for (const Access& apply : reach.all(Access::Apply)) {
    if (!has_bearer(apply)) add_effect(apply.id);
  }
}

bool Activity::can_run(const Handler& handler, Id effect) const {
  switch (handler.trigger) {
    case Trigger::Every: return waits_;
    case Trigger::Event: return events_[handler.subject];
    case Trigger::Again: return effect == no_id || repeated[effect];
    case Trigger::Expire:
    case Trigger::End: return destroys || waits_ || (effect != no_id && removable[effect]);
    case Trigger::Start:
    case Trigger::Applying:
    case Trigger::Whenever:
    case Trigger::Change: break;
  }
  return true;
}

// Each handler that wakes may write a parameter which a clause rests on.
void Activity::review_applications() {
  for (const Application& application : applications_) {
    const Id effect = application.effect;
    if (may_start_spent(*rules_, application, written_fields)) fleeting[effect] = removable[effect] = true;
  }
}

// No choice ends another, and the model follows which choice ends a worn effect that runs no code. The rest is here.
void Activity::review_replacements() {
  for (const Id effect : effects) {
    const Effect& declared = rules_->effects[effect];
    if (const Expr* limit = instance_limit(declared))
      removable[effect] =
          removable[effect] || added[effect] || (chosen[effect] && worn[effect]) || limit->node != Node::Constant;
    if (!declared.has(ClauseKind::Replaces)) continue;
    for (const Id other : effects) {
      const bool runs_code = !rules_->effects[other].handlers.empty() || !rules_->effects[other].auras.empty();
      const bool unfollowed = added[effect] || (chosen[effect] && (added[other] || (worn[other] && runs_code)));
      if (unfollowed && replaces(*rules_, effect, other)) removable[other] = true;
    }
  }
}

void Activity::close() {
  for (bool grew = true; grew;) {
    review_applications();
    review_replacements();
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
      next.reach = reach_of(*rules_, *next.handler);
      add(next.reach);
      if (next.reach.has(Access::Cancel) && next.handler->trigger == Trigger::Applying) unsettle(next.handler->subject);
      handlers.push_back(std::move(next));
      grew = true;
    }
  }
}

}  // namespace sw::search
