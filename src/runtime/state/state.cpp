// The journal, and the lives of entities.
#include "runtime/state/state.h"

#include <utility>

namespace sw {
namespace {

template <typename T>
uint64_t exchange_as(T& field, uint64_t bits) {
  return static_cast<uint64_t>(std::exchange(field, static_cast<T>(bits)));
}

// An entity's life is journalled with its handle, which is 0 while it is dead.
uint64_t life_with_handle(Life life, Handle handle) { return static_cast<uint64_t>(life) | handle << 8; }

}  // namespace

State::State(const Rules& rules_in, const Program& program_in, const Allocator& allocator_in, uint64_t memory_limit)
    : rules(&rules_in),
      program(&program_in),
      meter{memory_limit},
      allocator{allocator_in.reallocate, allocator_in.user, &meter},
      storage(allocator),
      notices(allocator),
      agenda(allocator),
      touched(allocator),
      undos_(allocator),
      retired_serials_{Buffer<uint32_t>(allocator), Buffer<uint32_t>(allocator)} {}

bool State::reset(uint64_t seed) {
  if (!storage.copy_from(Storage()) || !storage.free_entities.resize(program->kinds.size())) return false;
  std::fill(storage.free_entities.begin(), storage.free_entities.end(), no_id);
  storage.scalars.generator = scramble(seed);
  if (new_entity(world_kind) == no_id) return false;
  if (is_replica) entity(0).handle = entity_handle(entity(0).serial = 1, 0);
  flush();
  return true;
}

// Records that have been looked at before are kept up to date as serials are given out.
bool State::retire_serials(bool all) {
  const auto retire = [&](Buffer<uint32_t>& retired, const auto& records) {
    const uint32_t known = retired.size();
    if (records.size() > known && !retired.resize(records.size())) return false;
    for (uint32_t i = all ? 0 : known; i < records.size(); ++i)
      retired[i] = std::max(i < known ? retired[i] : 0, records[i].serial);
    return true;
  };
  return retire(retired_serials_[0], storage.entities) && retire(retired_serials_[1], storage.instances);
}

bool State::avoid_handles_of(State& other) {
  return other.retire_serials(false) && retired_serials_[0].assign(other.retired_serials_[0]) &&
         retired_serials_[1].assign(other.retired_serials_[1]);
}

bool State::copy_from(const Storage& other, bool foreign) {
  if (!retire_serials(false) || !retired_serials_[0].reserve(other.entities.size()) ||
      !retired_serials_[1].reserve(other.instances.size()) ||
      !storage.unsettled.reserve(size_t{other.entities.size()} + other.instances.size()) || !storage.copy_from(other) ||
      !retire_serials(foreign))
    return false;
  undos_.truncate(0);
  agenda.truncate(0);
  touched.truncate(0);
  ++version;
  return true;
}

uint64_t State::exchange(const Undo& change) {
  const Id owner = change.owner;
  uint64_t old = 0;
  switch (change.what) {
    case Undo::Clock: publish(0, channels::bit(channels::clock)); return exchange_as(storage.scalars.now, change.bits);
    case Undo::UserData: return std::exchange(details(owner).user_data, change.bits);
    case Undo::InstanceUserData:
      old = user_data(Owner::instance(owner));
      storage.instance_data[owner] = {instance(owner).serial, change.bits};
      return old;
    case Undo::Faulting:
      old = details(owner).faulting;
      details(owner).faulting = change.bits;
      return old;
    case Undo::EntityBegun:
      old = details(owner).begun;
      details(owner).begun = change.bits;
      return old;
    case Undo::Listing: return exchange_listing(change);
    case Undo::EntityLife: return exchange_entity_life(owner, change.bits);
    case Undo::InstanceLife: return exchange_instance_life(owner, static_cast<Life>(change.bits));
    case Undo::Row:
      invalidate(owner, layout(entity(owner)).rows[change.index].mask);
      return std::exchange(cell(entity(owner), change.index), change.bits);
    case Undo::Due: {
      const Id index = owner & ~Timer::of_entity;
      uint64_t& due = owner & Timer::of_entity
                          ? cell(entity(index), layout(entity(index)).handlers[change.index].cell)
                          : cell(instance(index), layout(instance(index)).handlers[change.index].cell);
      old = std::exchange(due, change.bits);
      schedule({0, 0, owner, change.index});
      return old;
    }
    case Undo::Cell:
      old = std::exchange(cell(instance(owner), change.index), change.bits);
      if (change.index == layout(instance(owner)).first_phase_cell + instance(owner).phase)
        schedule({0, 0, owner, Timer::PhaseEnds});
      if (instance(owner).paced && change.index - layout(instance(owner)).pace_cell < 3) schedule_instance(owner);
      break;
    case Undo::Stacks: old = exchange_as(instance(owner).stacks, change.bits); break;
    case Undo::Named:
      old = instance(owner).named;
      instance(owner).named = change.bits & 7;
      return old;
    case Undo::Progress:
      old = static_cast<uint64_t>(instance(owner).begun);
      instance(owner).begun = static_cast<Begun>(change.bits);
      return old;
    case Undo::Started: old = exchange_as(instance(owner).started, change.bits); break;
    case Undo::Ends:
      old = exchange_as(instance(owner).ends, change.bits);
      schedule({0, 0, owner, Timer::Ends});
      break;
    case Undo::Phase:
      old = exchange_as(instance(owner).phase, change.bits);
      schedule({0, 0, owner, Timer::PhaseEnds});
      break;
    case Undo::Source: {
      const bool listed = instance(owner).life == Life::Alive;
      if (listed) list_on_source(owner, false);
      old = bits_of(std::exchange(instance(owner).source, value_of(change.bits)));
      if (listed) list_on_source(owner, true);
      break;
    }
  }
  if (instance(owner).life == Life::Alive) invalidate_instance(owner);
  if (instance(owner).life == Life::Pending) publish(instance(owner).bearer, channels::bit(channels::references));
  return old;
}

Id State::entity_of(const Undo& change) const {
  switch (change.what) {
    case Undo::Clock:
    case Undo::Row:
    case Undo::UserData:
    case Undo::Faulting:
    case Undo::EntityBegun:
    case Undo::Listing:
    case Undo::EntityLife: return change.owner;
    case Undo::Due: return entity_of(Timer{0, 0, change.owner, 0});
    case Undo::Cell:
    case Undo::Stacks:
    case Undo::Started:
    case Undo::Ends:
    case Undo::Named:
    case Undo::Progress:
    case Undo::Phase:
    case Undo::Source:
    case Undo::InstanceUserData:
    case Undo::InstanceLife: break;
  }
  return instance(change.owner).bearer;
}

void State::rewind(const Bookmark& to) {
  while (undos_.size() > to.undos) exchange(undos_.pop());
  notices.list.truncate(std::min(to.notices, notices.list.size()));
  notices.arguments.truncate(std::min(to.notice_arguments, notices.arguments.size()));
  notices.head = std::min(notices.head, notices.list.size());
  notices.dropped = to.dropped;
  storage.scalars.generator = to.generator;
}

bool State::set_clock(Ticks time) { return time == now() || record({Undo::Clock, 0, 0, static_cast<uint64_t>(time)}); }

uint64_t State::user_data(Owner owner) const {
  if (!owner.is_instance) return details(owner.index).user_data;
  const Buffer<InstanceData>& all = storage.instance_data;
  return owner.index < all.size() && all[owner.index].serial == instance(owner.index).serial
             ? all[owner.index].user_data
             : 0;
}

bool State::set_user_data(Owner owner, uint64_t data) {
  if (data == user_data(owner)) return true;
  while (owner.is_instance && storage.instance_data.size() <= owner.index) {
    if (!storage.instance_data.push({})) return false;
  }
  if (!record({owner.is_instance ? Undo::InstanceUserData : Undo::UserData, owner.index, 0, data})) return false;
  // It must outlast the predictions, which each update undoes.
  if ((chores_ & Kept) && depth_ == 0) undos_.pop();
  return true;
}

bool State::set_faulting(Id index, bool faulting) {
  return details(index).faulting == faulting || record({Undo::Faulting, index, 0, faulting});
}

// The same as `write`, with all that the loop needs kept out of memory.
size_t State::write_many(std::span<const Handle> entities, Id kind, const Row& row, const Value* values) {
  const Domain domain = row.definition->domain;
  const bool restricted = domain.restricts();
  const bool reaches_far = row.mask.wakes != 0 || row.mask.everything;
  const Id stored = row.stored;
  // An input that effects may modify has a cache too, which is filled here while none does.
  const bool has_cache = row.bare_input;
  const MemberLayout member = program->members[row.member];
  const uint64_t cache_bit = uint64_t{1} << (member.row % 64);
  const uint64_t keep = ~row.mask.first;
  const std::span<const Mask::Word> more_words = row.mask.rest;
  const std::span<const Entity> records = storage.entities;
  uint64_t* const all_cells = storage.cells.items.begin();
  Undo* undo = undos_.end();
  size_t done = 0;
  for (; done < entities.size(); ++done) {
    const Id index = entities[done] & index_mask;
    Value value = values[done];
    if (index >= records.size() || !number::finite(value) || (restricted && !domain.admit(value))) break;
    const Entity& of = records[index];
    if (of.handle != entities[done] || of.kind != kind) break;
    uint64_t* const own_cells = all_cells + of.base;
    if (index % 8 == 0 && index + 2 * lanes < records.size() && records[index + 2 * lanes].kind == kind) {
      const uint64_t* const ahead = all_cells + records[index + 2 * lanes].base;
      prefetch(ahead + size_t{stored} * lanes);
      prefetch(ahead - valid_offset(0));
      if (has_cache) prefetch(ahead + size_t{member.row} * lanes);
      if (has_cache) prefetch(ahead - member.valid_offset - lanes);
    }
    const uint64_t bits = bits_of(value + 0.0);  // Adding 0 turns a negative zero into the other one.
    if (own_cells[size_t{stored} * lanes] == bits) continue;
    *undo++ = {Undo::Row, index, stored, std::exchange(own_cells[size_t{stored} * lanes], bits)};
    *(own_cells - valid_offset(0)) &= keep;
    for (const Mask::Word& word : more_words) *(own_cells - valid_offset(word.index)) &= ~word.bits;
    if (reaches_far || (of.flags & entity_flags::heeded)) invalidate_further(index, row.mask);
    uint64_t* const valid = own_cells - member.valid_offset;
    if (!has_cache || (*(valid - lanes) & cache_bit)) continue;
    own_cells[size_t{member.row} * lanes] = bits;
    *valid |= cache_bit;
  }
  undos_.truncate(static_cast<size_t>(undo - undos_.begin()));
  ++version;
  return done;
}

bool State::write_cell(Id instance_index, Id index, uint64_t bits) {
  return cell(instance(instance_index), index) == bits || record({Undo::Cell, instance_index, index, bits});
}

bool State::set_stacks(Id index, int32_t stacks) {
  return instance(index).stacks == stacks || record({Undo::Stacks, index, 0, static_cast<uint64_t>(stacks)});
}

bool State::set_started(Id index, Ticks time) {
  return instance(index).started == time || record({Undo::Started, index, 0, static_cast<uint64_t>(time)});
}

bool State::set_ends(Id index, Ticks time) {
  return instance(index).ends == time || record({Undo::Ends, index, 0, static_cast<uint64_t>(time)});
}

bool State::note_named(Id index, Instance::Named what) {
  const Instance& of = instance(index);
  return of.life != Life::Pending || record({Undo::Named, index, 0, uint64_t{of.named} | what});
}

bool State::set_begun(Owner owner, Begun begun) {
  if (!owner.is_instance) return record({Undo::EntityBegun, owner.index, 0, 1});
  return record({Undo::Progress, owner.index, 0, static_cast<uint64_t>(begun)});
}

bool State::set_phase(Id index, uint16_t phase) {
  return instance(index).phase == phase || record({Undo::Phase, index, 0, phase});
}

bool State::set_source(Id index, Value source) {
  if (bits_of(instance(index).source) == bits_of(source)) return true;
  const bool moves = instance(index).life == Life::Alive && layout(instance(index)).on_paths;
  return (!moves || reach_out(index, false)) && make_room_to_attach(index, source) &&
         record({Undo::Source, index, 0, bits_of(source)}) && (!moves || reach_out(index, true));
}

bool State::set_handler_due(Timer timer, Ticks due) {
  return record({Undo::Due, timer.owner, timer.slot, static_cast<uint64_t>(due)});
}

bool State::add_records() {
  if (storage.entities.size() + lanes > index_mask || !storage.entities.make_room(lanes) ||
      !storage.entity_details.make_room(lanes) ||
      !make_room_to_wake(storage.entities.capacity(), storage.instances.capacity()))
    return false;
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    storage.entities.push_reserved({.kind = root_kind, .serial = first_serial()});
    storage.entity_details.push_reserved({});
  }
  return true;
}

bool State::furnish_page(Id first, Id kind) {
  const KindLayout& plan = program->kinds[kind];
  const size_t words = 2 * plan.initial_valid.size();
  const size_t size = (words + plan.rows.size()) * lanes;
  const Id page = storage.cells.append(size);
  if (page == no_id) return false;
  // Column code computes whole rows, so idle lanes must hold plain numbers too.
  std::fill_n(&storage.cells.items[page], size, 0);
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    Entity& record = entity(first + lane);
    record.kind = static_cast<uint16_t>(kind);
    record.base = static_cast<uint32_t>(page + words * lanes + lane);
    record.entry_room = lane + 1 < lanes ? first + lane + 1 : storage.free_entities[kind];
  }
  storage.free_entities[kind] = first;
  return true;
}

bool State::add_page(Id kind) {
  const uint32_t first = storage.entities.size();
  if (add_records() && furnish_page(first, kind)) return true;
  storage.entities.truncate(first);
  storage.entity_details.truncate(first);
  return false;
}

Id State::new_entity(Id kind) {
  Id index = no_id;
  uint32_t serial = 0;
  while (serial == 0) {
    if (!undos_.make_room(1) || (storage.free_entities[kind] == no_id && !add_page(kind))) return no_id;
    index = storage.free_entities[kind];
    storage.free_entities[kind] = std::exchange(entity(index).entry_room, 0);
    serial = next_serial(Owner::entity(index), entity(index).serial);
  }
  Entity& made = entity(index);
  made.handle = entity_handle(made.serial = serial, index);
  made.life = Life::Alive;
  details(index) = {.age = storage.scalars.next_age++};
  const KindLayout& plan = layout(made);
  for (uint32_t word = 0; word < plan.initial_valid.size(); ++word) {
    valid_word(made, word) = plan.initial_valid[word];
    modified_word(made, word) = 0;
  }
  for (const Id row : plan.kept_rows) cell(made, row) = plan.initial_cells[row];
  undos_.push_reserved({Undo::EntityLife, index, 0, life_with_handle(Life::Free, 0)});
  wake(Owner::entity(index));
  return index;
}

bool State::set_entity_life(Id index, Life life) {
  if (life != Life::Dead) return record({Undo::EntityLife, index, 0, life_with_handle(life, entity(index).handle)});
  const uint32_t first = undos_.size();
  bool written = cut_links(index) && record({Undo::EntityLife, index, 0, life_with_handle(life, 0)});
  // A handler that has destroyed its own bearer may still read where the links led.
  for (uint32_t i = first, end = undos_.size(); written && i < end; ++i) {
    const Undo cut = undos_[i];
    if (cut.what == Undo::Row && cut.owner == index) written = write(index, cut.index, cut.bits);
  }
  return written;
}

uint64_t State::exchange_entity_life(Id index, uint64_t bits) {
  Entity& of = entity(index);
  const uint64_t old = life_with_handle(of.life, of.handle);
  const bool revived = of.life == Life::Dead;
  invalidate(index, {.members = ~uint64_t{0}});
  publish(index, channels::bit(channels::life));
  of.life = static_cast<Life>(bits & 0xFF);
  of.handle = bits >> 8;
  if (of.life == Life::Dead) chores_ |= HasDead;
  if (of.life == Life::Free) free_entity(index);
  if (of.life == Life::Alive) schedule_entity(index);
  if (of.life == Life::Alive || revived) wake(Owner::entity(index));
  return old;
}

void State::free_entity(Id index) {
  Entity& of = entity(index);
  publish(index, layout(of).channels);
  if (of.entry_room > 0) storage.entries.release(of.entries, of.entry_room);
  of.entries = of.entry_count = 0;
  of.life = Life::Free;
  of.flags &= entity_flags::unsettled;  // It stays in that list until the list is next gone through.
  of.entry_room = std::exchange(storage.free_entities[of.kind], index);
}

void State::flush_with_chores() {
  if (chores_ & Kept) return;
  if (witness_) witness_->flushing(undos_);
  for (const Undo& undo : std::span(undos_.data(), chores_ & HasDead ? undos_.size() : 0)) {
    if (undo.what == Undo::InstanceLife && instance(undo.owner).life == Life::Dead) free_instance(undo.owner);
    if (undo.what == Undo::EntityLife && entity(undo.owner).life == Life::Dead) free_entity(undo.owner);
  }
  set_chore(HasDead, false);
  undos_.truncate(0);
}

bool State::notify(const Notice& notice, Id entity_index, std::span<const Value> arguments) {
  if (!notices.interest().takes(notice.kind, notice.id)) return true;
  // A server's queue is shared with its clients until the flush, and only then cut down.
  if (!witness_ && notices.is_full(meter.limit)) {
    ++notices.dropped;
    return true;
  }
  if (!notices.push(notice, arguments)) return false;
  Notice& queued = notices.list.back();
  queued.time = now();
  if (entity_index != no_id) {
    if (entity(entity_index).handle != 0) queued.entity = entity_reference(entity_index);
    queued.user_data = details(entity_index).user_data;
  }
  if (const Id source = find_entity(notice.source); source != no_id)
    queued.source_user_data = details(source).user_data;
  if (const Id index = index_of(notice.instance);
      index < storage.instance_data.size() && storage.instance_data[index].serial == serial_of(notice.instance))
    queued.instance_user_data = storage.instance_data[index].user_data;
  return true;
}

}  // namespace sw
