// What stands in an application's way. A refusal has a message in the rules' names for whoever wrote them, and a reason
// in their labels for the player.
#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/machine/machine.h"

namespace sw {

Status Machine::refuse(Id instance, const Place& place, const std::string& cause, Refusal refusal) {
  refusal.effect = state.instance(instance).effect;
  const Status status = fail(
      Status::Refused, state.rules->say("{} was refused: {}", quote(state.rules->effects[refusal.effect].name), cause));
  failure.place = place;
  failure.refusal = std::move(refusal);
  return status;
}

Status Machine::refuse_for(Id instance, const Clause& requirement) {
  const Rules& rules = *state.rules;
  const Place& place = requirement.formula->place;
  if (!requirement.reason.empty())
    return refuse(instance, place, requirement.reason, {Refusal::Requirement, requirement.reason});
  return refuse(instance, place, rules.say("it requires {}", quote(place.excerpt())),
                {Refusal::Requirement, rules.say("Requires {}", place.excerpt())});
}

Status Machine::refuse_for_kind(Id instance) {
  const Rules& rules = *state.rules;
  const Instance& of = state.instance(instance);
  const Effect& effect = rules.effects[of.effect];
  if (!rules.is_a(state.entity(of.bearer).kind, effect.bearer))
    return refuse(instance, effect.place, "it is for " + describe_type(rules, {Type::Entity, effect.bearer}),
                  {Refusal::Bearer, rules.say("Only for: {}", rules.kinds[effect.bearer].title())});
  return refuse(instance, effect.place, "its source must be " + describe_type(rules, {Type::Entity, effect.source}),
                {Refusal::Source, rules.say("Only from: {}", rules.kinds[effect.source].title())});
}

// Visits the entries of a key, but for those of instances that the `fresh` one would renew or end.
template <typename Visit>
Status Machine::for_each_staying(Id entity, uint32_t key, Id fresh, const Visit& visit) {
  const Id repeat = fresh == no_id ? no_id : find_repeat(fresh);
  const bool ends_some = fresh != no_id && state.layout(state.instance(fresh)).displaces;
  uint64_t surplus = 0;
  if (ends_some) SW_TRY(find_surplus(fresh, surplus));
  for (uint32_t at = state.seek(state.entity(entity), key); const Entry* entry = state.entry_at(entity, at, key);
       ++at) {
    if (entry->instance != repeat &&
        !(ends_some && displaces(state.instance(fresh), state.instance(entry->instance), surplus)))
      SW_TRY(visit(*entry));
  }
  return Status::Ok;
}

Status Machine::check_conflict(Id instance, uint32_t key) {
  const Rules& rules = *state.rules;
  return for_each_staying(state.instance(instance).bearer, key, instance, [&](Entry entry) {
    const Effect& other = rules.effects[state.instance(entry.instance).effect];
    return refuse(instance, rules.effects[state.instance(instance).effect].place,
                  rules.say("it does not go with {}", quote(other.name)),
                  {.why = Refusal::Conflict,
                   .reason = rules.say("Does not go with {}", other.title()),
                   .instance = state.instance_reference(entry.instance)});
  });
}

Status Machine::measure_slot(Id entity, Id slot, Id fresh, Value& used, Id& oldest) {
  used = 0;
  oldest = no_id;
  return for_each_staying(entity, keys::slot(slot), fresh, [&](Entry entry) {
    Value count = 0;
    SW_TRY(evaluate(state.layout(state.instance(entry.instance)).uses[entry.item], entity, entry.instance, {}, count));
    used += count;
    if (oldest == no_id && count > 0) oldest = entry.instance;
    return add_work(4);
  });
}

Status Machine::check_slot(Id instance, const Clause& use) {
  const Rules& rules = *state.rules;
  const Instance& of = state.instance(instance);
  Value used = 0;
  Id oldest = no_id;
  SW_TRY(measure_slot(of.bearer, use.subject, instance, used, oldest));
  Value total = used;
  for (size_t i = 0; const Clause& clause : rules.effects[of.effect].all(ClauseKind::Uses)) {
    Value count = 0;
    if (clause.subject == use.subject) SW_TRY(evaluate(state.layout(of).uses[i], of.bearer, instance, {}, count));
    total += count;
    ++i;
  }
  Value room = 0;
  SW_TRY(read(of.bearer, state.program->members[use.subject].row, room));
  if (total == used || !number::less(room, total)) return add_work(4);
  const Member& slot = rules.members[use.subject];
  return refuse(instance, use.place,
                rules.say("there is no room in slot {}: it holds {}, with {} in use, and this needs {}",
                          quote(slot.name), room, used, total - used),
                {.why = Refusal::Slot,
                 .reason = rules.say("No room in {}", slot.title()),
                 .slot = use.subject,
                 .instance = oldest == no_id ? none : state.instance_reference(oldest)});
}

Status Machine::check_room(Id instance) {
  const Id effect = state.instance(instance).effect;
  for (const uint32_t key : state.program->effects[effect].conflicts) SW_TRY(check_conflict(instance, key));
  for (const Clause& use : state.rules->effects[effect].all(ClauseKind::Uses)) SW_TRY(check_slot(instance, use));
  return Status::Ok;
}

}  // namespace sw
