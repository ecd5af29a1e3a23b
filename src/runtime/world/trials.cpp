// Trying an effect on without applying it, for tooltips and loot.
#include "base/ranges.h"
#include "runtime/replication/replica.h"
#include "runtime/world/world.h"

namespace sw {

// A new entity whose handlers have not run.
Status World::make_stand_in(Id kind, Id& index) {
  index = kind == world_kind ? 0 : state.new_entity(kind);
  if (index == 0 || index == no_id) return machine.checked(index == 0);
  SW_TRY(machine.add_innate(index));
  // A bound may need a link that it lacks.
  const Status filled =
      machine.fill_pools(index, [&](const PoolLayout& pool) { return machine.fill_pool(index, pool); });
  return filled == Status::Fault ? Status::Ok : filled;
}

// Gives `work` a pending instance with just these arguments, and undoes all afterwards.
template <typename Work>
Status World::try_on(Value entity, Id effect, std::span<const Argument> arguments, Value source, const Work& work) {
  Id bearer = 0;
  if (entity != none) SW_TRY(check_entity(entity, bearer));
  if (entity != none) SW_TRY(check_seen(bearer));
  SW_TRY(check_application(effect, arguments, source));
  machine.begin_call();
  const Bookmark start = state.open();
  const auto attempt = [&] {
    const Id kind = rules().effects[effect].bearer;
    if (entity == none) SW_TRY(make_stand_in(kind, bearer));
    if (Id giver = no_id; source == none && rules().effects[effect].source != no_id) {
      SW_TRY(make_stand_in(rules().effects[effect].source, giver));
      source = state.entity_reference(giver);
    }
    Id pending = no_id;
    SW_TRY(new_pending(effect, bearer, arguments, source, pending));
    if (!rules().is_a(state.entity(bearer).kind, kind)) return machine.refuse_for_kind(pending);
    return work(pending);
  };
  const Status status = attempt();
  state.roll_back(start);
  return status;
}

Status World::describe(Id instance, Tooltip& out) {
  const auto make = [&](Id index, Tooltip& into) {
    if (replica_) SW_TRY(replica_->check_tooltip(state.instance(index)));
    return make_tooltip(machine, index, into);
  };
  SW_TRY(make(instance, out));
  const Value giver = state.entity_reference(state.instance(instance).bearer);
  for (TooltipLine& line : out.lines) {
    Tooltip gift;
    // A gift that cannot be told must not cost the other lines.
    if (!line.arguments ||
        try_on(none, line.id, *line.arguments, giver, [&](Id pending) { return make(pending, gift); }) != Status::Ok)
      continue;
    std::erase_if(gift.lines, [](const TooltipLine& part) { return part.role != TooltipLine::Modifier; });
    line.gift = std::move(gift.lines);
  }
  return Status::Ok;
}

Status World::tooltip(Value entity, Id effect, std::span<const Argument> arguments, Value source, Tooltip& out) {
  return try_on(entity, effect, arguments, source, [&](Id pending) { return describe(pending, out); });
}

Status World::tooltip(Value instance, Tooltip& out) {
  Id index = no_id;
  SW_TRY(check_instance(instance, index));
  machine.begin_call();
  return describe(index, out);
}

Status World::roll_arguments(Id effect, std::span<const Argument> arguments, uint64_t seed,
                             std::vector<Argument>& rolled) {
  rolled.clear();
  return try_on(none, effect, arguments, none, [&](Id pending) {
    state.storage.scalars.generator = scramble(seed);
    SW_TRY(machine.prepare(pending));
    const Instance& of = state.instance(pending);
    for (const Id field : rules().effects[effect].parameters) {
      const Value value = value_of(state.cell(of, machine.field_code(of, field)->cell));
      // A default that names the stand-in is left to be filled in by the real bearer.
      const bool of_trial = is_reference(value) && ranges::find(arguments, field, &Argument::id) == arguments.end();
      if (!of_trial) rolled.push_back({field, value});
    }
    if (const auto stacks = ranges::find(arguments, stacks_field, &Argument::id); stacks != arguments.end())
      rolled.push_back(*stacks);
    return Status::Ok;
  });
}

}  // namespace sw
