#include "runtime/replication/mirror.h"

#include "base/ranges.h"

namespace sw {
namespace {

Status had_memory(bool had) { return had ? Status::Ok : Status::Memory; }
Status makes_sense(bool does) { return does ? Status::Ok : Status::BadPacket; }
uint64_t told_key(Id entity, Id row) { return uint64_t{entity} << 32 | row; }

}  // namespace

Mirror::Mirror(State& state) : state_(state), sharing_(*state.rules, *state.program), sights_(lanes, Sight::Unseen) {}

bool Mirror::forget_all(std::vector<Notice>& went) {
  for (Id index = 1; index < std::min<size_t>(sights_.size(), state_.storage.entities.size()); ++index)
    set_sight(index, Sight::Unseen, false, went);
  sharing_ = Sharing(*state_.rules, *state_.program);
  sights_.assign(lanes, Sight::Unseen);
  instances_ = 0;
  ages_.clear();
  told_.clear();
  return state_.reset(0);
}

const Value* Mirror::told(Id entity, Id position) const {
  if (sight(entity) >= row(entity, position).computable) return nullptr;
  const auto found = told_.find(told_key(entity, position));
  return found == told_.end() ? nullptr : &found->second;
}

void Mirror::set_sight(Id index, Sight sight, bool died, std::vector<Notice>& notices) {
  const bool was_seen = std::exchange(sights_[index], sight) >= Sight::Seen;
  if (was_seen == (sight >= Sight::Seen) || index == 0) return;
  notices.push_back({.kind = was_seen ? NoticeKind::Destroyed : NoticeKind::Created,
                     .reason = died ? EndReason::BearerDestroyed : EndReason::Removed,
                     .id = state_.entity(index).kind,
                     .entity = state_.entity_reference(index),
                     .user_data = state_.details(index).user_data});
}

bool Mirror::remove_instance(Id index) {
  ages_.erase(state_.instance(index).age);
  return state_.set_instance_life(index, Life::Dead);
}

bool Mirror::remove_entity(Id index, bool died, std::vector<Notice>& went) {
  set_sight(index, Sight::Unseen, died, went);
  const Entity& of = state_.entity(index);
  for (const Id position : sharing_.kinds[of.kind].told) told_.erase(told_key(index, position));
  const std::vector<Entry> entries(state_.entries(of).begin(), state_.entries(of).end());
  for (const Entry& entry : entries) {
    if (keys::is_gap(entry.key) || entry.key >= keys::applying || !stands(entry.instance)) continue;
    // What counts events on it must not look for its entries there if it comes back.
    if (!(state_.instance(entry.instance).bearer == index ? remove_instance(entry.instance)
                                                          : state_.set_source(entry.instance, none)))
      return false;
  }
  ages_.erase(state_.details(index).age);
  return state_.set_entity_life(index, Life::Dead);
}

// All that goes must have gone before anything comes, since that may need its place.
Status Mirror::remove_what_is_gone(const packet::Update& update, std::vector<Notice>& went) {
  std::unordered_set<Id> landed;
  for (const auto& [index, record, cells] : update.landed) {
    landed.insert(index);
    if (!stands(index)) continue;
    const Instance& old = state_.instance(index);
    if (old.serial != record.serial || old.effect != record.effect || old.bearer != record.bearer ||
        old.age != record.age)
      SW_TRY(had_memory(remove_instance(index)));
  }
  for (const auto& [index, serial] : update.ended) {
    if (stands(index) && state_.instance(index).serial == serial) SW_TRY(had_memory(remove_instance(index)));
  }
  for (const auto& [index, died] : update.departures) {
    if (lives(index)) SW_TRY(had_memory(remove_entity(index, died != 0, went)));
  }
  std::unordered_set<Id> arriving;
  std::vector<Id> borne;
  for (const packet::Update::Entity& arrival : update.arrivals) {
    const Id index = arrival.index;
    SW_TRY(makes_sense(arriving.insert(index).second));
    if (!lives(index)) continue;
    const Entity& old = state_.entity(index);
    if (index != 0 &&
        (old.serial != arrival.serial || old.kind != arrival.kind || state_.details(index).age != arrival.age)) {
      SW_TRY(had_memory(remove_entity(index, old.serial != arrival.serial, went)));
      continue;
    }
    borne.clear();
    for (const Entry& entry : state_.family_entries(old, no_id)) {
      if (state_.is_own_entry(entry) && !landed.contains(entry.instance)) borne.push_back(entry.instance);
    }
    for (const Id instance : borne) SW_TRY(had_memory(remove_instance(instance)));
  }
  for (Id index = 1; update.baseline == 0 && index < sights_.size(); ++index) {
    if (lives(index) && !arriving.contains(index)) SW_TRY(had_memory(remove_entity(index, false, went)));
  }
  state_.flush();
  return Status::Ok;
}

Status Mirror::add_entity(const packet::Update::Entity& arrival, std::vector<Notice>& came, std::vector<Notice>& went) {
  const Id index = arrival.index;
  if (!lives(index)) {
    SW_TRY(makes_sense(ages_.insert(arrival.age).second && state_.can_place_entity(index, arrival.kind)));
    SW_TRY(had_memory(state_.place_entity(index, arrival.serial, arrival.kind, arrival.age)));
    sights_.resize(std::max<size_t>(sights_.size(), (size_t{index} / lanes + 1) * lanes), Sight::Unseen);
    next_age_ = std::max(next_age_, arrival.age + 1);
  }
  set_sight(index, arrival.sight, false, arrival.sight >= Sight::Seen ? came : went);
  const KindLayout& layout = state_.layout(state_.entity(index));
  for (const Id position : layout.stored_rows) SW_TRY(store(index, position, layout.initial_cells[position]));
  // A watch may now be able to read it.
  state_.invalidate(index, {.members = ~uint64_t{0}});
  return Status::Ok;
}

Status Mirror::store(Id index, Id position, uint64_t bits) {
  const Id owner = row(index, position).owner;
  const Row* const member = owner == no_id ? nullptr : &state_.layout(state_.entity(index)).rows[owner];
  if (!member || !member->tracked) return had_memory(state_.write(index, position, bits));
  return had_memory(state_.write_link(index, member->member, state_.exists(value_of(bits)) ? value_of(bits) : none));
}

Status Mirror::tell(const packet::Update::RowRecord& record) {
  SW_TRY(makes_sense(lives(record.entity)));
  const Entity& of = state_.entity(record.entity);
  const std::vector<Id>& rows = sharing_.kinds[of.kind].told;
  SW_TRY(makes_sense(ranges::find(rows, record.row) != rows.end()));
  const Row& plan = state_.layout(of).rows[record.row];
  const Type type = plan.definition ? state_.rules->member(plan.member).type : number_type;
  const Value value = value_of(record.bits);
  SW_TRY(makes_sense(is_nothing(value) || (packet::fits(*state_.rules, {type}, value) && suits(type, value))));
  told_[told_key(record.entity, record.row)] = value;
  state_.invalidate(record.entity, plan.mask);
  return Status::Ok;
}

Status Mirror::add_instance(const packet::Update::Instance& landed) {
  const Instance& record = landed.record;
  const Id kind = state_.entity(record.bearer).kind;
  const EffectLayout& layout = state_.layout(record);
  std::vector<CustomModifier> modifiers;
  if (state_.is_custom(record))
    custom::each(landed.cells.data(),
                 [&](const CustomModifier& modifier, uint32_t /*offset*/) { modifiers.push_back(modifier); });
  const auto suits_bearer = [&](const CustomModifier& modifier) {
    return state_.program->members[modifier.member].is_in(kind) &&
           custom::problem(*state_.rules, kind, modifier).empty();
  };
  SW_TRY(makes_sense((state_.is_custom(record) || kind - layout.first_kind < layout.kind_count) &&
                     ranges::all_of(modifiers, suits_bearer) && ages_.insert(record.age).second));
  instances_ = std::max(instances_, landed.index + 1);
  next_age_ = std::max(next_age_, record.age + 1);
  SW_TRY(had_memory(state_.offer_instance(landed.index, record.serial)));
  const Id made = state_.is_custom(record) ? state_.new_custom_instance(record.bearer, none, modifiers)
                                           : state_.new_instance(record.effect, record.bearer, none);
  return had_memory(made != no_id);
}

// One that stands is taken off and put on again, which renews all that follows from it.
Status Mirror::land(const packet::Update::Instance& landed) {
  const auto& [index, record, cells] = landed;
  SW_TRY(makes_sense(lives(record.bearer)));
  if (stands(index)) {
    const Instance& old = state_.instance(index);
    SW_TRY(makes_sense(old.effect == record.effect && old.bearer == record.bearer && old.age == record.age));
    SW_TRY(had_memory(state_.set_instance_life(index, Life::Pending)));
  } else {
    SW_TRY(add_instance(landed));
  }
  Instance& of = state_.instance(index);
  const EffectLayout& layout = state_.layout(of);
  // Such an instance has entries on its source, which one that came later would lack.
  const bool is_listed_there =
      layout.counts_on_source || (layout.on_paths && sharing_.effects[of.effect].follows_source);
  of.source = is_listed_there && !state_.exists(record.source) ? none : record.source;
  of.started = record.started;
  of.ends = record.ends;
  of.stacks = record.stacks;
  of.phase = record.phase;
  of.given = record.given;
  of.begun = Begun::Phase;
  for (Id cell = 0; cell < layout.cell_count; ++cell) state_.cell(of, cell) = cells[cell];
  state_.storage.scalars.next_age = record.age;
  return had_memory(state_.attach(index));
}

Status Mirror::apply(const packet::Update& update, std::vector<Notice>& came, std::vector<Notice>& went) {
  if (update.has_settings && update.audiences != sharing_.audiences) {
    sharing_ = Sharing(*state_.rules, *state_.program, update.audiences);
    told_.clear();
  }
  SW_TRY(remove_what_is_gone(update, went));
  for (const packet::Update::Entity& arrival : update.arrivals) SW_TRY(add_entity(arrival, came, went));
  for (const auto& [index, position, bits] : update.stored) {
    SW_TRY(makes_sense(lives(index) && position < state_.layout(state_.entity(index)).rows.size() &&
                       row(index, position).sent != Sight::Never));
    const Id owner = row(index, position).owner;
    const Domain domain =
        owner == no_id ? Domain{number_type} : state_.layout(state_.entity(index)).rows[owner].definition->domain;
    SW_TRY(makes_sense(packet::fits(*state_.rules, domain, value_of(bits)) && suits(domain.type, value_of(bits))));
    SW_TRY(store(index, position, bits));
  }
  for (const packet::Update::Instance& landed : update.landed) SW_TRY(land(landed));
  for (const packet::Update::RowRecord& record : update.told) SW_TRY(tell(record));
  state_.flush();
  state_.storage.scalars.next_age = next_age_;
  state_.free_only_from(static_cast<Id>(sights_.size()), instances_);
  return Status::Ok;
}

}  // namespace sw
