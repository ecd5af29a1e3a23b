// Making a world, its entities and their members.
#include "runtime/world/world.h"

#include "base/text.h"
#include "runtime/replication/replica.h"
#include "runtime/replication/server.h"

namespace sw {

World::World(std::shared_ptr<const Pack> pack, const WorldOptions& options)
    : state(pack->rules, pack->program, options.allocator, options.memory_limit),
      machine(state, options.work),
      scopes_(state.allocator),
      watches_(state.allocator),
      values_(state.allocator),
      listed_(state.allocator),
      customs_(state.allocator),
      // Outside the limit, so that a world that has reached it can still be listed and saved.
      census_({options.allocator.reallocate, options.allocator.user}) {
  adopt(std::move(pack));
  interest_.kinds = options.notices;
  state.notices.want(interest_);
  state.notices.capacity = options.notice_capacity;
  if (options.replica) become_replica();
}

World::~World() = default;

void World::adopt(std::shared_ptr<const Pack> pack) {
  pack_ = std::move(pack);
  state.rules = &pack_->rules;
  state.program = &pack_->program;
  members_ = pack_->program.members.data();
  effect_count_ = static_cast<Id>(pack_->rules.declared_effects());
  member_count_ = static_cast<Id>(pack_->program.members.size());
}

std::unique_ptr<World> World::make(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                   MakeFailure* failure) {
  auto world = std::make_unique<World>(std::move(pack), options);
  Machine& machine = world->machine;
  Status status = machine.checked(world->state.reset(options.seed));
  if (status == Status::Ok && !options.replica) status = world->operate([&] { return machine.start_world(); });
  if (status == Status::Ok) return world;
  if (failure) *failure = {status, world->error()};
  return nullptr;
}

Status World::create_with(const Chunk& chunk, Id kind, std::span<const Argument> arguments, Value& entity) {
  if (kind == world_kind) return invalid("there is only one `world`");
  for (const Argument& argument : arguments) SW_TRY(check_stored(kind, argument.id, argument.value));
  SW_TRY(check_distinct(arguments));
  machine.given = arguments;
  const Status status = operate([&] { return machine.run(chunk, {}, entity); });
  machine.given = {};
  if (status != Status::Ok) entity = none;
  return status;
}

Status World::create(Id kind, std::span<const Argument> arguments, Value& entity) {
  SW_TRY(check_id(kind, rules().kinds.size(), "kind"));
  return create_with(*pack_->program.kinds[kind].create, kind, arguments, entity);
}

Status World::create_preset(Id preset, std::span<const Argument> arguments, Value& entity) {
  SW_TRY(check_id(preset, rules().presets.size(), "preset"));
  return create_with(*pack_->program.presets[preset], rules().presets[preset].creation->id, arguments, entity);
}

Status World::destroy(Value entity) {
  Id index = no_id;
  SW_TRY(check_entity(entity, index));
  if (read_only_) return refuse_to_write();
  return index == 0 ? invalid("the world's own entity cannot be destroyed") : machine.destroy(entity);
}

Id World::kind_of(Value entity) const {
  const Id index = state.find_entity(entity);
  return index == no_id ? no_id : state.entity(index).kind;
}

Status World::list_entities(std::vector<Value>& oldest_first) {
  SW_TRY(machine.checked(census_.take(state)));
  oldest_first.clear();
  for (const Census::Thing& thing : census_.things().subspan(1)) {
    if (!thing.is_instance && (!replica_ || replica_->sees(thing.index)))
      oldest_first.push_back(state.entity_reference(thing.index));
  }
  return Status::Ok;
}

Status World::set_user_data(Value entity_or_instance, uint64_t data) {
  Owner owner{};
  SW_TRY(check_owner(entity_or_instance, owner));
  const bool written = state.set_user_data(owner, data);
  state.flush();
  return machine.checked(written);
}

Status World::user_data(Value entity_or_instance, uint64_t& data) {
  Owner owner{};
  SW_TRY(check_owner(entity_or_instance, owner));
  data = state.user_data(owner);
  return Status::Ok;
}

Status World::check_readable(Value entity, Id member, Id& index) {
  SW_TRY(check_entity(entity, index));
  SW_TRY(check_member(state.entity(index).kind, member));
  machine.begin_call();
  return replica_ ? replica_->check_readable(index, member) : Status::Ok;
}

[[gnu::flatten]] Status World::get_uncached(Value entity, Id member, Value& value) {
  machine.begin_call();
  return get_next(entity, member, value);
}

// One of the reads of a call.
Status World::get_next(Value entity, Id member, Value& value) {
  Id index = no_id;
  SW_TRY(check_entity(entity, index));
  SW_TRY(check_member(state.entity(index).kind, member));
  machine.begin_operation();
  const Id row = members_[member].row;
  if (replica_) [[unlikely]] {
    SW_TRY(replica_->read_told(index, row, member, value));
    if (!is_nothing(value)) {
      value = existing(value);
      return Status::Ok;
    }
  }
  if (state.layout(state.entity(index)).rows[row].use == Row::Fresh)
    return rules().member(member).form == Form::Roll ? get_in_context(entity, member, {}, value)
                                                     : compute(index, member, {}, value);
  SW_TRY(machine.read(index, row, value));
  value = existing(value);
  return Status::Ok;
}

// Leaves the context in values_: for a cell, its index.
Status World::fill_context(Id member, std::span<const Argument> context) {
  const Member& declared = rules().member(member);
  if (declared.form == Form::List)
    return machine.fail_with(Status::Invalid, [&declared] {
      return quote(declared.name) + " leads to many, and has no one value: list it instead";
    });
  SW_TRY(fill_arguments(declared, declared.context, nullptr, context));
  for (const Value index : declared.arguments) SW_TRY(machine.checked(values_.push(index)));
  return Status::Ok;
}

Status World::compute(Id index, Id member, std::span<const Argument> context, Value& value) {
  if (replica_) SW_TRY(replica_->check_computable(index, member));
  SW_TRY(fill_context(member, context));
  SW_TRY(machine.compute(index, *state.layout(state.entity(index)).rows[members_[member].row].code, values_, value));
  value = existing(value);
  return Status::Ok;
}

[[gnu::flatten]] Status World::get_in_context(Value entity, Id member, std::span<const Argument> context,
                                              Value& value) {
  Id index = no_id;
  SW_TRY(check_readable(entity, member, index));
  const Member& declared = rules().member(member);
  if (declared.form == Form::Roll)
    return machine.fail_with(Status::Invalid, [&declared] {
      return quote(declared.name) + " is a roll, and reading never draws: roll it instead";
    });
  if (context.empty() && state.layout(state.entity(index)).rows[members_[member].row].use != Row::Fresh)
    return get_next(entity, member, value);
  return compute(index, member, context, value);
}

Status World::roll(Value entity, Id member, std::span<const Argument> context, Value& value) {
  Id index = no_id;
  SW_TRY(check_readable(entity, member, index));
  if (read_only_) return compute(index, member, context, value);
  return operate([&] { return compute(index, member, context, value); });
}

Status World::get_base(Value entity, Id member, Value& value) {
  Id index = no_id;
  SW_TRY(check_readable(entity, member, index));
  const Id stored = state.layout(state.entity(index)).rows[members_[member].row].stored;
  if (rules().member(member).stores_cells()) return needs_cell(member);
  if (stored == no_id)
    return invalid(join(quote(rules().member(member).name), " is computed, so it has no stored value"));
  value = existing(value_of(state.cell(state.entity(index), stored)));
  return Status::Ok;
}

Status World::get_bounds(Value entity, Id pool, Value& low, Value& high) {
  Id index = no_id;
  SW_TRY(check_readable(entity, pool, index));
  if (rules().member(pool).form != Form::Pool) return invalid(join(quote(rules().member(pool).name), " is not a pool"));
  if (rules().member(pool).takes_context) return needs_cell(pool);
  const PoolLayout& layout = state.layout(state.entity(index)).pool_in(members_[pool].row);
  if (!replica_) return machine.pool_bounds(index, layout, low, high);
  const auto read_bound = [&](Id row, Value& bound) {
    SW_TRY(replica_->read_told(index, row, pool, bound));
    return is_nothing(bound) ? machine.read(index, row, bound) : Status::Ok;
  };
  high = infinity;
  SW_TRY(read_bound(layout.row + 1, low));
  return layout.has_top ? read_bound(layout.row + 2, high) : Status::Ok;
}

Status World::store(Value entity, Id member, Value value) {
  Id index = no_id;
  SW_TRY(check_entity(entity, index));
  SW_TRY(check_stored(state.entity(index).kind, member, value));
  return machine.store(index, members_[member].row, value);
}

Status World::set(Value entity, Id member, Value value) {
  return operate([&] { return store(entity, member, value); });
}

Status World::list_linked(Value entity, Id list, std::vector<Value>& in_order) {
  Id index = no_id;
  SW_TRY(check_list(entity, list, index));
  in_order.clear();
  for (const Entry& entry : state.entries(state.entity(index), state.key_of_list(list))) {
    if (const Value item = state.listed_entity(entry); state.exists(item)) in_order.push_back(item);
  }
  return Status::Ok;
}

Status World::set_linked(Value entity, Id list, Value item, bool present) {
  Id index = no_id;
  SW_TRY(check_list(entity, list, index));
  const Member& declared = rules().member(list);
  if (declared.edge == no_id)
    return invalid(join(quote(declared.name), " follows from the link ", quote(rules().members[declared.reverses].name),
                        ": set that instead"));
  SW_TRY(check_value(declared.name, {Type::Entity, declared.type.of}, item));
  Id edge = item == none ? no_id : state.find_by_source(index, declared.edge, item);
  if (item == none || present == (edge != no_id)) return Status::Ok;
  return operate([&] {
    if (!present) return machine.end(edge, EndReason::Removed);
    SW_TRY(machine.new_instance(declared.edge, index, item, edge));
    return machine.apply(edge, item);
  });
}

Status World::explain(Value entity, Id member, std::span<const Argument> context, int depth, Explanation& out) {
  Id index = no_id;
  SW_TRY(check_readable(entity, member, index));
  const auto explainable = [&](Id of, Id what) { return !replica_ || replica_->can_explain(of, what); };
  if (!explainable(index, member)) return replica_->rests_on_secret(rules().member(member));
  SW_TRY(fill_context(member, context));
  return sw::explain(machine, index, rules().whole_member(member), values_, depth, out, explainable);
}

}  // namespace sw
