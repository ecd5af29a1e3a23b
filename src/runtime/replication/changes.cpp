#include "runtime/replication/changes.h"

namespace sw {

void ChangeLog::clear() {
  forget_before(end());
  told_.clear();
  forget_entities();
  collected_age_ = state_.storage.scalars.next_age;
  collected_version_ = state_.version - 1;
  is_whole_ = true;
}

Sight ChangeLog::sight_for(const Instance& instance) const {
  if (!state_.is_custom(instance)) return sharing_.effects[instance.effect].sent;
  // A host's modifiers go to whoever may know any member that they change.
  const Sharing::Kind& kind = sharing_.kinds[state_.entity(instance.bearer).kind];
  Sight needs = state_.cell(instance, 0) == custom::first ? Sight::Seen : Sight::Never;
  custom::each(state_.cells(instance), [&](const CustomModifier& modifier, uint32_t /*offset*/) {
    const Sight readable = kind.rows[state_.program->members[modifier.member].row].readable;
    const bool is_implied = sharing_.implied_members[state_.rules->whole_member(modifier.member)];
    needs = std::min(needs, readable == Sight::Seen && is_implied ? Sight::Implied : readable);
  });
  return needs;
}

void ChangeLog::add(Patch patch) {
  const uint64_t key = patch.key();
  const uint32_t hash = HashIndex::hash_of(key);
  if (const Id slot = live_.find(hash, [&](Id other) { return patch_at(other).key() == key; }); slot != no_id) {
    Patch& earlier = patch_at(slot);
    if (&earlier >= patches_.data() + written_ && patch.type == earlier.type) return;
    earlier.needs = Sight::Never;
    live_.erase(hash, slot);
  }
  if (patch.needs == Sight::Never) return;
  // An ending is never voided: what takes the instance's place may be on an entity that the client does not see.
  if (patch.type != packet::Ended) {
    if (!(is_whole_ = is_whole_ && live_.make_room(1))) return;
    live_.insert_reserved(hash, slot_of(end()));
  }
  patches_.push_back(patch);
}

void ChangeLog::note(const Undo& change) {
  if (change.what == Undo::Clock) return;
  const Id entity = state_.entity_of(change);
  const Sharing::Kind& kind = sharing_.kinds[state_.entity(entity).kind];
  forget_entities();
  if (!kind.told.empty() && !kind.told_reach_far) {
    is_listed_.resize(state_.storage.entities.size());
    if (!is_listed_[entity]) may_have_told_.push_back(entity);
    is_listed_[entity] = true;
  }
  // A new entity is sent whole.
  if (state_.details(entity).age >= collected_age_) return;
  switch (change.what) {
    case Undo::Row: return add({entity, change.index, 0, packet::Stored, kind.rows[change.index].sent});
    case Undo::Cell:
      if (const auto& handlers = state_.layout(state_.instance(change.owner)).handlers; std::any_of(
              handlers.begin(), handlers.end(), [&](const HandlerCode& code) { return code.cell == change.index; }))
        return;
      break;
    case Undo::Stacks:
    case Undo::Started:
    case Undo::Ends:
    case Undo::Phase:
    case Undo::Source:
    case Undo::InstanceLife: break;
    case Undo::Clock:
    case Undo::Due:
    case Undo::Named:
    case Undo::Progress:
    case Undo::UserData:
    case Undo::InstanceUserData:
    case Undo::Faulting:
    case Undo::EntityBegun:
    case Undo::EntityLife:
    case Undo::Listing: return;
  }
  const Instance& of = state_.instance(change.owner);
  if (of.life == Life::Alive) return add({entity, change.owner, 0, packet::Landed, sight_for(of)});
  if (change.what == Undo::InstanceLife && static_cast<Life>(change.bits) == Life::Alive)
    add({entity, change.owner, of.serial, packet::Ended, of.age < collected_age_ ? sight_for(of) : Sight::Never});
}

// `nothing` if it faults.
Value ChangeLog::read_told(Id index, Id row) {
  Value value = 0;
  machine_.begin_call();
  return machine_.read(index, row, value) == Status::Ok ? value : nothing;
}

void ChangeLog::check_told(Id index) {
  const Sharing::Kind& kind = sharing_.kinds[state_.entity(index).kind];
  if (state_.entity(index).handle == 0) return;
  told_.resize(state_.storage.entities.size());
  const bool is_known = !told_[index].empty();
  told_[index].resize(kind.told.size());
  for (size_t i = 0; const Id row : kind.told) {
    const uint64_t bits = bits_of(read_told(index, row));
    if (std::exchange(told_[index][i++], bits) == bits && is_known) continue;
    add({index, row, 0, packet::Told, kind.rows[row].readable});
    forget_entities();
  }
}

bool ChangeLog::collect() {
  if (std::exchange(collected_version_, state_.version) != state_.version &&
      std::any_of(sharing_.kinds.begin(), sharing_.kinds.end(), [](const auto& kind) { return kind.told_reach_far; })) {
    for (Id index = 0; index < state_.storage.entities.size(); ++index) {
      if (sharing_.kinds[state_.entity(index).kind].told_reach_far) check_told(index);
    }
  }
  for (const Id index : may_have_told_) {
    is_listed_[index] = false;
    if (index < state_.storage.entities.size()) check_told(index);
  }
  may_have_told_.clear();

  packet::Writer out(bytes_);
  for (; written_ < patches_.size(); ++written_) {
    Patch& patch = patches_[written_];
    const Entity& of = state_.entity(patch.entity);
    if (patch.needs != Sight::Never && of.handle != 0) {
      if (patch.type == packet::Stored)
        out.row(patch.type, patch.entity, patch.subject, state_.cell(of, patch.subject));
      if (patch.type == packet::Told)
        out.row(patch.type, patch.entity, patch.subject, bits_of(read_told(patch.entity, patch.subject)));
      if (patch.type == packet::Landed) out.instance(state_, patch.subject);
      if (patch.type == packet::Ended) out.ended(patch.subject, patch.end);
    }
    patch.end = static_cast<uint32_t>(bytes_.size());
  }
  collected_age_ = state_.storage.scalars.next_age;
  return is_whole_ && bytes_.size() < no_id / 2;
}

void ChangeLog::forget_before(uint64_t position) {
  const auto count = static_cast<size_t>(position - first_);
  // Moving the rest is paid for by what goes.
  if (count == 0 || 2 * count < patches_.size()) return;
  for (size_t i = 0; i < count; ++i) {
    const Patch& patch = patches_[i];
    if (patch.needs != Sight::Never && patch.type != packet::Ended)
      live_.erase(HashIndex::hash_of(patch.key()), slot_of(first_ + i));
  }
  const size_t written = std::min(count, written_);
  const uint32_t bytes = written == 0 ? 0 : patches_[written - 1].end;
  patches_.erase(patches_.begin(), patches_.begin() + static_cast<ptrdiff_t>(count));
  bytes_.erase(0, bytes);
  written_ -= written;
  for (Patch& patch : std::span(patches_).first(written_)) patch.end -= bytes;
  first_ = position;
}

void ChangeLog::append_patches(uint64_t from, std::span<const Sight> sights, std::string& out) const {
  const Patch* patch = patches_.data() + (from - first_);
  const Patch* const last = patches_.data() + patches_.size();
  const auto is_sent = [&] { return sights[patch->entity] >= patch->needs; };
  while (patch != last) {
    while (patch != last && !is_sent()) ++patch;
    const uint32_t begin = patch == patches_.data() ? 0 : patch[-1].end;
    while (patch != last && is_sent()) ++patch;
    out.append(bytes_.data() + begin, patch[-1].end - begin);
  }
}

void ChangeLog::append_entity(Id index, Sight sight, std::string& out) {
  std::string& bytes = entities_[uint64_t{index} << 8 | static_cast<uint8_t>(sight)];
  if (bytes.empty()) {
    packet::Writer writer(bytes);
    const Entity& of = state_.entity(index);
    const Sharing::Kind& kind = sharing_.kinds[of.kind];
    writer.arrival(state_, index, sight);
    for (const Id row : state_.layout(of).stored_rows) {
      if (sight >= kind.rows[row].sent && state_.cell(of, row) != state_.layout(of).initial_cells[row])
        writer.row(packet::Stored, index, row, state_.cell(of, row));
    }
    for (const Id row : kind.told) {
      if (sight >= kind.rows[row].readable) writer.row(packet::Told, index, row, bits_of(read_told(index, row)));
    }
    for (const Entry& entry : state_.family_entries(of, no_id)) {
      if (state_.is_own_entry(entry) && sight >= sight_for(state_.instance(entry.instance)))
        writer.instance(state_, entry.instance);
    }
  }
  out += bytes;
}

}  // namespace sw
