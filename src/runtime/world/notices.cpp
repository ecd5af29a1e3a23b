// Watches, and draining the queue of notices. A watch is looked at only when the host polls, so it costs nothing in
// between, and cannot change a result.
#include "base/ranges.h"
#include "base/text.h"
#include "runtime/replication/server.h"
#include "runtime/world/world.h"

namespace sw {

World::Watch* World::first_watch(Id entity) {
  return std::partition_point(watches_.begin(), watches_.end(),
                              [entity](const Watch& other) { return index_of(other.entity) < entity; });
}

Value World::read_watched(const Watch& watch) {
  Value value = nothing;
  const Entity* const of = plain_holder(to_handle(watch.entity), watch.member);
  if (of && !replica_ && get_cached(*of, watch.member, value)) return value;
  if (get_next(watch.entity, watch.member, value) != Status::Ok) return nothing;
  // A link turns to none without a change to its holder.
  if (is_reference(value) && !is_instance(value) &&
      !state.subscribe(index_of(value), channels::life, {index_of(watch.entity), Reader::HostWatch}))
    return nothing;
  return value;
}

Status World::watch(Value entity, Id member) {
  Id index = no_id;
  SW_TRY(check_readable(entity, member, index));
  if (state.layout(state.entity(index)).rows[members_[member].row].use == Row::Fresh) {
    return invalid(
        join(quote(rules().member(member).name), " has no one value to watch: it is a roll, or needs a context"));
  }
  SW_TRY(machine.checked(watches_.make_room(1) && state.touched.reserve(2 * size_t{watches_.capacity()})));
  Watch* at = first_watch(index);
  for (; at != watches_.end() && index_of(at->entity) == index; ++at) {
    if (at->member == member && bits_of(at->entity) == bits_of(entity)) return Status::Ok;
  }
  state.watched_members |= member_bit(member);
  watches_.push_reserved({entity, member, read_watched({entity, member, 0})});
  std::rotate(at, watches_.end() - 1, watches_.end());
  // With no room, the entity is in the list already or gets there at its next change.
  if (state.touched.size() >= watches_.capacity()) recheck_watches();
  state.entity(index).flags &= static_cast<uint8_t>(~entity_flags::watched);
  state.touched.push_reserved(index);
  return Status::Ok;
}

Status World::unwatch(Value entity, Id member) {
  Id index = no_id;
  SW_TRY(check_entity(entity, index));
  SW_TRY(check_member(state.entity(index).kind, member));
  const auto named = [&](const Watch& other) {
    return other.member == member && bits_of(other.entity) == bits_of(entity);
  };
  watches_.truncate(static_cast<size_t>(std::remove_if(first_watch(index), watches_.end(), named) - watches_.begin()));
  return Status::Ok;
}

Status World::subscribe(NoticeKind kind, Id member_or_event, bool wanted) {
  if (replica_) return invalid("a replica gets the notices that its server has subscribed it to");
  SW_TRY(subscribe_in(interest_, kind, member_or_event, wanted));
  server_ ? server_->note_interest(nullptr) : state.notices.want(interest_);
  return Status::Ok;
}

Status World::subscribe_in(Interest& interest, NoticeKind kind, Id id, bool wanted) {
  SW_TRY(kind == NoticeKind::Event ? check_id(id, rules().events.size(), "event")
                                   : check_id(id, member_count_, "member"));
  if (kind == NoticeKind::Stored) {
    const Member& member = rules().member(id);
    bool stored = member.edge != no_id;
    for (Id of = member.kind; of <= rules().kinds[member.kind].last_descendant; ++of)
      stored |= rules().definition(of, id).stored();
    if (!stored) return invalid(quote(member.name) + " is computed, so it has no changes of its own: watch it instead");
    for (Id i = 0; i < member.cell_count; ++i) interest.subscribe(kind, member.first_cell + i, wanted);
  }
  interest.subscribe(kind, id, wanted);
  return Status::Ok;
}

bool World::may_come_back(Value entity) const {
  if (const Id index = index_of(entity); replica_ && index < state.storage.entities.size())
    return state.entity(index).life == Life::Dead && state.entity(index).serial == serial_of(entity);
  return ranges::any_of(snapshots_, [&](const std::weak_ptr<const Storage>& snapshot) {
    const std::shared_ptr<const Storage> storage = snapshot.lock();
    return storage && index_of(entity) < storage->entities.size() &&
           storage->entities[index_of(entity)].handle == to_handle(entity);
  });
}

void World::carry_over_watches(const Rules& old) {
  for (Watch& watch : watches_) {
    const Member& was = old.member(watch.member);
    const Id kind = kind_of(watch.entity);
    watch.member = kind == no_id ? no_id : rules().find_saved_member(kind, was.name);
    if (watch.member == no_id || pack_->program.kinds[kind].rows[members_[watch.member].row].use == Row::Fresh) {
      watch.entity = none;
    } else if (rules().member(watch.member).type.tag != was.type.tag || was.type.is_choice() ||
               was.type.tag == Type::Set) {
      watch.last = nothing;
    }
  }
}

void World::drop_notices() {
  state.notices.dropped += state.notices.list.size() - state.notices.head;
  state.notices.clear();
}

// For when anything may have changed. The watches of entities that are gone for good end here.
void World::recheck_watches() {
  const auto gone = [&](const Watch& watch) { return !state.exists(watch.entity) && !may_come_back(watch.entity); };
  if (scopes_.empty())
    watches_.truncate(static_cast<size_t>(std::remove_if(watches_.begin(), watches_.end(), gone) - watches_.begin()));
  for (Entity& entity : state.storage.entities) {
    if (watches_.capacity() == 0) break;
    entity.flags &= static_cast<uint8_t>(~entity_flags::watched);
  }
  state.touched.truncate(0);
  state.watched_members = 0;
  for (const Watch& watch : watches_) {
    if (index_of(watch.entity) >= state.storage.entities.size()) continue;
    state.watched_members |= member_bit(watch.member);
    if (state.touched.empty() || state.touched.back() != index_of(watch.entity))
      state.touched.push_reserved(index_of(watch.entity));
  }
}

void World::notice_changes() {
  Buffer<Id>& touched = state.touched;
  std::sort(touched.begin(), touched.end(), [&](Id a, Id b) { return state.details(a).age > state.details(b).age; });
  // Those that do not fit in the queue wait for the next round.
  while (!touched.empty() &&
         state.notices.list.size() <=
             std::min<uint64_t>(state.notices.capacity, state.meter.limit / 4 / sizeof(Notice)) / 2) {
    const Id index = touched.back();
    for (Watch* watch = first_watch(index); watch != watches_.end() && index_of(watch->entity) == index;) {
      if (!state.exists(watch->entity)) {
        if (may_come_back(watch->entity)) {
          state.entity(index).flags |= entity_flags::watched;
          ++watch;
        } else {
          watches_.truncate(static_cast<size_t>(std::copy(watch + 1, watches_.end(), watch) - watches_.begin()));
        }
        continue;
      }
      const Value value = read_watched(*watch);
      if (bits_of(value) != bits_of(watch->last) && !is_nothing(value)) {
        const Value before = is_nothing(watch->last) ? value : watch->last;
        if (!state.notify({.kind = NoticeKind::Changed, .id = watch->member, .before = before, .after = value}, index))
          return;
        watch->last = value;
      }
      state.entity(index).flags |= entity_flags::watched;
      ++watch;
    }
    touched.pop();
  }
}

const Notice* World::poll() {
  NoticeQueue& queue = state.notices;
  if (state.depth() > 0) return nullptr;
  if (queue.head == queue.list.size()) {
    queue.clear();
    if (queue.wants(NoticeKind::Fault)) machine.reported.clear();
    if (!state.touched.empty()) {
      // A watched formula that faults is no error of the host's last call.
      Failure last = std::move(machine.failure);
      machine.begin_call();
      notice_changes();
      machine.failure = std::move(last);
    }
    queue.passed = queue.list.size();
    if (queue.list.empty()) return nullptr;
  }
  return &queue.list[queue.head++];
}

const Diagnostic* World::reported_fault(const Notice& notice) const {
  return notice.kind == NoticeKind::Fault && notice.id < machine.reported.size() ? &machine.reported[notice.id]
                                                                                 : nullptr;
}

}  // namespace sw
