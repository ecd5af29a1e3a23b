// A world's state and its journal. Every write here can be undone, and clears the caches that it makes wrong.
// Nothing here runs rules: that is the machine's job.
#pragma once

#include <span>

#include "base/limits.h"
#include "compile/program.h"
#include "runtime/state/custom.h"
#include "runtime/state/notices.h"
#include "runtime/state/storage.h"

namespace sw {

// A point in the journal.
struct Bookmark {
  uint32_t undos = 0;
  uint32_t notices = 0;
  uint32_t notice_arguments = 0;
  uint64_t dropped = 0;
  uint64_t generator = 0;  // It is one word, so a draw needs no record in the journal.
};

// A record of the journal. Its bits are what the write replaced.
struct Undo {
  enum What : uint32_t {
    Clock,
    Row,
    Cell,
    Due,
    Stacks,
    Started,
    Ends,
    Named,
    Progress,
    Phase,
    Source,
    UserData,
    InstanceUserData,
    Faulting,
    EntityBegun,
    EntityLife,
    InstanceLife,
    Listing  // The item is its index. The bits hold the key, whether it is put on, and the instance.
  };

  Undo(What what_in, Id owner_in, Id index_in, uint64_t bits_in)
      : what(what_in), index(index_in), owner(owner_in), bits(bits_in) {}

  What what : 5;
  Id index : 27;
  Id owner;
  uint64_t bits;
};

struct AgendaItem {
  uint64_t order;
  Owner owner;

  friend bool operator<(const AgendaItem& a, const AgendaItem& b) { return a.order > b.order; }
};

// Sees each change once it can no longer be undone, while what has died is still there.
class Witness {
 public:
  virtual ~Witness() = default;
  virtual void flushing(std::span<const Undo> journal) = 0;
};

class State {
 public:
  State(const Rules& rules_in, const Program& program_in, const Allocator& allocator_in,
        uint64_t memory_limit = limits::world_bytes);
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // Makes an empty state with just the world's entity, whose index is 0.
  [[nodiscard]] bool reset(uint64_t seed);

  // Takes over another state of the same pack, which may be in the middle of an operation. The journal starts empty.
  // A storage that this state never held is `foreign`.
  [[nodiscard]] bool copy_from(const State& other) { return copy_from(other.storage, true); }
  [[nodiscard]] bool copy_from(const Storage& other, bool foreign);
  // Sees to it that this state gives out no handle that the other has.
  [[nodiscard]] bool avoid_handles_of(State& other);

  // Looking.

  [[nodiscard]] Ticks now() const { return storage.scalars.now; }
  [[nodiscard]] Ticks now_of(const Instance& of) const { return of.paced ? own_time(of, now()) : now(); }
  [[nodiscard]] Ticks time_left(const Instance& of) const {
    return of.ends == never ? never : std::max<Ticks>(of.ends - now_of(of), 0);
  }
  [[nodiscard]] Ticks phase_time_left(const Instance& of) const {
    const uint32_t boundary = layout(of).first_phase_cell + of.phase;
    const Ticks ends = boundary < layout(of).first_count_cell ? static_cast<Ticks>(cell(of, boundary)) : never;
    return ends < of.ends ? std::max<Ticks>(ends - now_of(of), 0) : time_left(of);
  }
  Entity& entity(Id index) { return storage.entities[index]; }
  Instance& instance(Id index) { return storage.instances[index]; }
  [[nodiscard]] const Entity& entity(Id index) const { return storage.entities[index]; }
  [[nodiscard]] const Instance& instance(Id index) const { return storage.instances[index]; }
  EntityDetails& details(Id entity_index) { return storage.entity_details[entity_index]; }
  [[nodiscard]] const EntityDetails& details(Id entity_index) const { return storage.entity_details[entity_index]; }
  [[nodiscard]] const KindLayout& layout(const Entity& of) const { return program->kinds[of.kind]; }
  [[nodiscard]] const EffectLayout& layout(const Instance& of) const { return program->effects[of.effect]; }

  [[nodiscard]] Value entity_reference(Id index) const { return value_of(quiet_nan | entity(index).handle | index); }
  [[nodiscard]] Value instance_reference(Id index) const { return make_reference(true, instance(index).serial, index); }

  // The index that a reference names, or no_id if it is none, gone, or of the other sort.
  [[nodiscard]] Id find_entity(Value reference) const {
    const Id index = index_of(reference);
    return index < storage.entities.size() && entity(index).handle == (bits_of(reference) ^ quiet_nan) ? index : no_id;
  }
  [[nodiscard]] const Entity* entity_at(Value reference) const {
    const Id index = find_entity(reference);
    return index == no_id ? nullptr : &entity(index);
  }
  [[nodiscard]] const Entity* entity_with(Handle handle) const {
    const Id index = handle & index_mask;
    return index < storage.entities.size() && entity(index).handle == handle ? &entity(index) : nullptr;
  }
  [[nodiscard]] Id find_instance(Value reference) const {
    const Id index = index_of(reference);
    if (index >= storage.instances.size() || bits_of(reference) != bits_of(instance_reference(index))) return no_id;
    return instance(index).life == Life::Pending || instance(index).life == Life::Alive ? index : no_id;
  }
  [[nodiscard]] bool exists(Value reference) const {
    return (is_instance(reference) ? find_instance(reference) : find_entity(reference)) != no_id;
  }

  [[nodiscard]] uint64_t user_data(Owner owner) const;

  [[nodiscard]] bool has_member(const Entity& of, Id member) const { return program->members[member].is_in(of.kind); }

  // Whether a reference is to an entity of this kind, or to an instance of this family.
  [[nodiscard]] bool is_a(Value reference, Id kind_or_family) const {
    if (!exists(reference)) return false;
    if (!is_instance(reference)) return rules->is_a(entity(index_of(reference)).kind, kind_or_family);
    const Instance& of = instance(index_of(reference));
    return !is_custom(of) && rules->effects[of.effect].is_a(kind_or_family);
  }

  uint64_t& cell(const Entity& of, Id row) { return storage.cells.items[of.base + size_t{row} * lanes]; }
  uint64_t& cell(const Instance& of, Id index) { return storage.cells.items[of.cells + index]; }
  [[nodiscard]] uint64_t cell(const Entity& of, Id row) const {
    return storage.cells.items[of.base + size_t{row} * lanes];
  }
  [[nodiscard]] uint64_t cell(const Instance& of, Id index) const { return storage.cells.items[of.cells + index]; }

  // Odds remember what a piece of code does by what it reads. So a rule's use of a stored row or a handler's memory
  // must be noted, and so must a formula's use of the time. A row whose valid bit is set needs no note.
  enum class Noted : uint8_t { Unread, Read };
  static constexpr size_t time_cell = 0;  // No row lies here.
  void note_read(size_t at) const {
    if (at < noted_reads.size()) [[unlikely]]
      noted_reads[at] = Noted::Read;
  }
  [[nodiscard]] uint64_t read_cell(size_t at) const {
    note_read(at);
    return storage.cells.items[at];
  }
  [[nodiscard]] static size_t cell_of(const Entity& of, Id row) { return of.base + size_t{row} * lanes; }
  [[nodiscard]] Value stored(const Entity& of, Id row) const { return value_of(read_cell(cell_of(of, row))); }

  uint64_t& valid_word(const Entity& of, uint32_t word) { return storage.cells.items[of.base - valid_offset(word)]; }
  uint64_t& modified_word(const Entity& of, uint32_t word) {
    return storage.cells.items[of.base - valid_offset(word) - lanes];
  }
  bool has_modifiers(const Entity& of, Id row) { return (modified_word(of, row / 64) >> (row % 64)) & 1; }
  bool is_valid(const Entity& of, Id row) { return (valid_word(of, row / 64) >> (row % 64)) & 1; }
  [[nodiscard]] const uint64_t* cells(const Instance& of) const { return storage.cells.items.begin() + of.cells; }
  [[nodiscard]] bool is_custom(const Instance& of) const { return of.effect == program->custom_effect; }
  [[nodiscard]] CustomModifier custom_modifier(const Entry& entry) const {
    return custom::read(cells(instance(entry.instance)) + (entry.item & ~custom_item));
  }

  [[nodiscard]] Change change_of(const Entry& entry) const {
    return entry.item & custom_item ? custom_modifier(entry).change : program->modifiers[entry.item].change;
  }

  // Where the instance is no_id, these are about the entity's kind.
  [[nodiscard]] bool stands(Id entity_index, Id instance_index) const {
    return instance_index == no_id ? entity(entity_index).handle != 0 : instance(instance_index).life == Life::Alive;
  }
  [[nodiscard]] const std::vector<HandlerCode>& handlers(Id entity_index, Id instance_index) const {
    return instance_index == no_id ? layout(entity(entity_index)).handlers : layout(instance(instance_index)).handlers;
  }
  [[nodiscard]] uint64_t memory(Id entity_index, Id instance_index, const HandlerCode& handler) const {
    return read_cell(instance_index == no_id ? cell_of(entity(entity_index), handler.cell)
                                             : size_t{instance(instance_index).cells} + handler.cell);
  }
  // Whether it is a timer of another phase than the present one.
  [[nodiscard]] bool rests(const HandlerCode& code, Id instance_index) const {
    const Handler& handler = *code.handler;
    return handler.trigger == Trigger::Every && handler.phase != any_phase &&
           handler.phase != instance(instance_index).phase;
  }
  [[nodiscard]] bool remember(Id entity_index, Id instance_index, const HandlerCode& handler, uint64_t bits) {
    return instance_index == no_id ? write(entity_index, handler.cell, bits)
                                   : write_cell(instance_index, handler.cell, bits);
  }

  void cache(const Entity& of, Id row, Value value) {
    cell(of, row) = bits_of(value);
    valid_word(of, row / 64) |= uint64_t{1} << (row % 64);
  }

  // Spans are good until the next write or the next evaluation of a formula.
  [[nodiscard]] std::span<const Entry> entries(const Entity& of) const {
    return {storage.entries.items.begin() + of.entries, of.entry_count};
  }
  [[nodiscard]] std::span<const Entry> entries(const Entity& of, uint32_t key) const;
  [[nodiscard]] const Entry* entries_end(const Entity& of) const { return entries(of).data() + of.entry_count; }

  // The first entry whose key is not below `key`, and its position.
  [[nodiscard, gnu::always_inline]] const Entry* first_entry(const Entity& of, uint32_t key) const {
    const Entry* first = entries(of).data();
    size_t count = of.entry_count;
    for (; count > 12; count -= count / 2) first = first[count / 2].key < key ? first + count / 2 : first;
    for (const Entry* const end = first + count; first != end && first->key < key;) ++first;
    return first;
  }
  [[nodiscard]] uint32_t seek(const Entity& of, uint32_t key) const {
    return static_cast<uint32_t>(first_entry(of, key) - entries(of).data());
  }

  // A family's entries, or with no_id those of all families.
  [[nodiscard]] std::span<const Entry> family_entries(const Entity& of, Id family) const {
    return family == no_id ? entries(of).first(seek(of, keys::slot(0))) : entries(of, keys::family(family));
  }

  // The entry at a position if it has this key, or else null.
  [[nodiscard]] const Entry* entry_at(Id entity_index, uint32_t position, uint32_t key) const {
    const std::span<const Entry> list = entries(entity(entity_index));
    return position < list.size() && list[position].key == key ? &list[position] : nullptr;
  }

  // The first entry from here on that is no gap, or one whose key is past `last_key`.
  [[nodiscard]] const Entry* skip_gaps(const Entity& of, const Entry* entry, uint32_t last_key) const {
    while (entry != entries_end(of) && keys::is_gap(entry->key) && entry->key < last_key)
      entry = first_entry(of, entry->key + 1);
    return entry;
  }
  [[nodiscard]] bool has_entries(const Entity& of, uint32_t first_key, uint32_t last_key) const {
    const Entry* const entry = skip_gaps(of, first_entry(of, first_key), last_key);
    return entry != entries_end(of) && entry->key <= last_key;
  }
  // The instance of a `per source` effect that a living entity has put on the bearer, or no_id.
  [[nodiscard, gnu::noinline]] Id find_by_source(Id bearer, Id effect, Value source) const;
  // The tether that joins an entity to the giver of an aura, or no_id.
  [[nodiscard]] Id find_tether(Id bearer, Id giver, Id aura) const;
  [[nodiscard]] bool is_in_aura(const Instance& tether) const;
  // The key of a list's entries, and the entity that one of them stands for, which may be gone.
  [[nodiscard]] uint32_t key_of_list(Id list) const {
    const Id edge = rules->members[list].edge;
    return edge == no_id ? keys::linked(list) : keys::family(edge);
  }
  [[nodiscard]] Value listed_entity(const Entry& entry) const {
    return entry.key >= keys::linked(0) ? entity_reference(entry.instance) : instance(entry.instance).source;
  }
  // Whether this entry is the one that stands for its instance, among those that list it under its families.
  [[nodiscard]] bool is_own_entry(const Entry& entry) const {
    return !keys::is_gap(entry.key) && entry.key == keys::family(instance(entry.instance).effect);
  }

  // Visits the entities that were written to since a bookmark, as often as they were. The world stands for its clock
  // and generator.
  template <typename Visit>
  void for_each_written(const Bookmark& since, const Visit& visit) const {
    for (uint32_t i = since.undos; i < undos_.size(); ++i) visit(entity_of(undos_[i]));
  }

  // The journal. Bookmarks nest, and each is closed by `commit` or `roll_back`.

  Bookmark open() {
    ++depth_;
    return here();
  }
  [[nodiscard]] Bookmark here() const {
    return {undos_.size(), notices.list.size(), notices.arguments.size(), notices.dropped, storage.scalars.generator};
  }
  [[nodiscard]] std::span<const Undo> journal(const Bookmark& since) const {
    return std::span<const Undo>(undos_).subspan(since.undos);
  }
  [[nodiscard]] uint32_t depth() const { return depth_; }

  // Undoes all that was written since `to`, and closes nothing.
  [[gnu::noinline]] void rewind(const Bookmark& to);
  void roll_back(const Bookmark& to) {
    rewind(to);
    commit();
  }
  void commit() {
    --depth_;
    flush();
  }

  // With no bookmark open, forgets the journal and frees what has died.
  void flush() {
    if (depth_ > 0) return;
    chores_ == 0 ? undos_.truncate(0) : flush_with_chores();
  }
  void set_witness(Witness* witness) {
    witness_ = witness;
    set_chore(Witnessed, witness != nullptr);
  }
  // While it is kept, nothing is flushed, so all can still be undone.
  void keep_journal(bool keep) { set_chore(Kept, keep); }
  [[nodiscard]] Id entity_of(const Undo& change) const;

  // Writing. Each gives false, or no_id, if memory ran out; the caller then rolls back.

  [[nodiscard]] bool set_clock(Ticks time);
  [[nodiscard, gnu::always_inline]] bool write(Id entity_index, Id row, uint64_t bits) {
    uint64_t& held = cell(entity(entity_index), row);
    if (held == bits) return true;
    if (!undos_.push({Undo::Row, entity_index, row, held})) return false;
    held = bits;
    invalidate(entity_index, layout(entity(entity_index)).rows[row].mask);
    return true;
  }

  // Stores numbers into an input for as long as the entities are of this kind and the numbers fit. Gives how many.
  [[nodiscard]] bool make_journal_room(size_t writes) { return undos_.make_room(writes); }
  size_t write_many(std::span<const Handle> entities, Id kind, const Row& row, const Value* values);
  [[nodiscard, gnu::noinline]] bool write_link(Id entity_index, Id link, Value to);  // For a Row::tracked.
  [[nodiscard]] bool set_pace(Id index, Value pace, Ticks since = 0);                // That long ago.
  [[nodiscard]] bool write_cell(Id instance_index, Id index, uint64_t bits);
  [[nodiscard]] bool set_stacks(Id index, int32_t stacks);
  [[nodiscard]] bool set_started(Id index, Ticks time);
  [[nodiscard]] bool set_ends(Id index, Ticks time);
  [[nodiscard]] bool note_named(Id index, Instance::Named what);
  [[nodiscard]] bool set_begun(Owner owner, Begun begun);
  [[nodiscard]] bool set_phase(Id index, uint16_t phase);
  [[nodiscard]] bool set_source(Id index, Value source);
  [[nodiscard]] bool set_user_data(Owner owner, uint64_t data);
  [[nodiscard]] bool set_faulting(Id index, bool faulting);

  // `timer` is its owner and slot; the rest is filled in.
  [[nodiscard]] bool set_handler_due(Timer timer, Ticks due);
  [[nodiscard]] Ticks true_due(const Timer& timer) const;
  [[nodiscard]] Id entity_of(const Timer& timer) const {
    return timer.owner & Timer::of_entity ? timer.owner & ~Timer::of_entity : instance(timer.owner).bearer;
  }

  [[nodiscard]] bool add_page(Id kind);
  Id new_entity(Id kind);
  Id new_instance(Id effect, Id bearer, Value source);
  Id new_custom_instance(Id bearer, Value source, std::span<const CustomModifier> modifiers);
  [[nodiscard]] bool set_entity_life(Id index, Life life);

  // Attaching makes an instance Alive and puts its entries on its bearer. Any other life takes them off.
  [[nodiscard]] bool attach(Id index);
  [[nodiscard]] bool set_instance_life(Id index, Life life);

  // For a replica (placing.cpp). These leave the free lists in disorder, until the last makes them anew.

  [[nodiscard]] bool can_place_entity(Id index, Id kind) const;
  [[nodiscard]] bool place_entity(Id index, uint32_t serial, Id kind, uint64_t age);
  [[nodiscard]] bool offer_instance(Id index, uint32_t serial);  // The next new one takes this record.
  void free_only_from(Id first_entity, Id first_instance);

  // Caches.

  // With any of these on an entity, a change concerns more than its caches.
  [[nodiscard]] uint8_t heeded_flags(const Mask& mask) const {
    return (mask.members & watched_members ? entity_flags::watched : 0) |
           (mask.channels != 0 ? entity_flags::has_readers : 0) |
           (mask.watchers != 0 ? entity_flags::bears_watchers : 0);
  }

  [[gnu::always_inline]] void invalidate(Id index, const Mask& mask) {
    Entity& of = entity(index);
    ++version;
    valid_word(of, 0) &= ~mask.first;

    if (!mask.stays_in_first_word() || ((of.flags & entity_flags::heeded) && (of.flags & heeded_flags(mask))))
      invalidate_further(index, mask);
  }

  void invalidate_instance(Id index);

  // Has a reader told of the next change on a channel of another entity. The second is for several of one page.
  [[nodiscard]] bool subscribe(Id target, Channel channel, Reader reader) {
    return reader.index == no_id || channel == channels::none ||
           subscribe(target, channel, reader, 1U << (reader.index % lanes));
  }
  [[nodiscard]] bool subscribe(Id target, Channel channel, Reader reader, uint32_t in_lanes);

  // Settling.
  void wake(Owner owner, uint16_t touched_concerns = concerns::all);
  [[nodiscard]] bool unsettled() const { return !storage.unsettled.empty() || !agenda.empty(); }
  Owner take_unsettled();

  // Timers.

  // The earliest timer that is still true and due by `until`, or null.
  const Timer* next_timer(Ticks until);
  [[nodiscard]] bool recover_timers();

  // Notices.

  // Fills in the time, the entity and the user data. Does nothing if nobody wants it.
  [[nodiscard, gnu::noinline]] bool notify(const Notice& notice, Id entity_index,
                                           std::span<const Value> arguments = {});

  const Rules* rules;
  const Program* program;
  MemoryMeter meter;
  Allocator allocator;  // Counts on `meter`.
  Storage storage;
  NoticeQueue notices;
  Buffer<AgendaItem> agenda;     // A heap of the entities on which settling has found something to do.
  Buffer<Id> touched;            // Watched entities that have changed. Each watch reserves its place.
  uint64_t watched_members = 0;  // On any entity, by member_bit.
  uint64_t version = 0;          // Moves on with each change of an instance or its inputs, for short-lived memos.
  bool is_replica = false;
  std::span<Noted> noted_reads;  // For each cell, while odds are watching.

 private:
  // Carries out a write in either direction, and gives what it replaced.
  [[gnu::noinline]] uint64_t exchange(const Undo& change);
  bool record(Undo change) {
    if (!undos_.make_room(1)) return false;
    change.bits = exchange(change);
    undos_.push_reserved(change);
    return true;
  }
  uint64_t exchange_entity_life(Id index, uint64_t bits);
  uint64_t exchange_instance_life(Id index, Life life);
  enum Chore : uint8_t { HasDead = 1, Witnessed = 2, Kept = 4 };
  void set_chore(Chore chore, bool due) { chores_ = static_cast<uint8_t>(due ? chores_ | chore : chores_ & ~chore); }
  void flush_with_chores();
  [[nodiscard]] bool add_records();
  [[nodiscard]] bool furnish_page(Id first, Id kind);
  // A replica's own things have serials that no server reaches.
  [[nodiscard]] uint32_t first_serial() const { return is_replica ? serial_mask / 2 : 0; }
  [[nodiscard]] bool is_listed(const Entity& on, Entry entry) const;
  [[gnu::noinline]] void free_entity(Id index);
  void free_instance(Id index);

  [[nodiscard]] bool retire_serials(bool all);
  // 0 if the record has had every serial. It is then never used again.
  uint32_t next_serial(Owner owner, uint32_t last) {
    Buffer<uint32_t>& retired = retired_serials_[owner.is_instance];
    if (owner.index < retired.size()) last = std::max(last, retired[owner.index]);
    if (last == serial_mask) return 0;
    if (owner.index < retired.size()) retired[owner.index] = last + 1;
    return last + 1;
  }
  [[nodiscard]] bool make_room_to_wake(size_t entities, size_t instances) {
    return storage.unsettled.reserve(entities + (program->has_watching_effects ? instances : 0));
  }
  Id take_instance(Id effect, Id bearer, Value source, uint32_t cell_count);
  Id add_instance(Id effect, Id bearer, Value source, uint32_t cell_count);

  bool make_entry_room(Entity& on, size_t more) {
    return on.entry_count + more <= on.entry_room || grow_list(on, more);
  }
  bool grow_list(Entity& of, size_t more);
  bool make_room_to_attach(Id index, Value source);
  [[nodiscard]] bool precedes(const Entry& a, const Entry& b) const;
  [[nodiscard]] bool precedes_by_priority(const Entry& a, const Entry& b) const;
  [[nodiscard]] int priority_of(const Entry& entry) const;
  void list_instance(Id index);
  void unlist_instance(Id index);
  void note_listeners(Id index, bool present);
  void list_on_source(Id index, bool present);
  void list_custom(Id index, bool present);
  void list_entry(Entity& on, Entry entry, bool present, Id row = no_id);  // The row is that of a modifier's member.
  void add_entries(Entity& on, std::span<const EffectLayout::Entry> added, Id index);
  void remove_entries(Entity& on, std::span<const EffectLayout::Entry> removed, Id index);
  void add_to_long_list(Entity& on, uint32_t key, Id index, uint32_t item);
  void remove_from_long_list(Entity& on, uint32_t key, Id index, uint32_t item);
  void close_gaps(Entity& on);

  // Paths (paths.cpp).
  [[nodiscard]] bool set_listed(Id on, Entry entry, bool present);
  uint64_t exchange_listing(const Undo& change);
  [[nodiscard]] bool arrive(Id giver, Id far_entry, size_t stop, Value at, bool present);
  [[nodiscard]] bool cross(Id holder, Id link, Value other, bool present);
  [[nodiscard]] bool join_reverse_lists(Id index, Id link, Value to, bool present);
  [[nodiscard, gnu::noinline]] bool reach_out(Id index, bool present);
  [[nodiscard]] bool cut_links(Id index);

  [[gnu::noinline]] void invalidate_further(Id index, const Mask& mask);
  void clear_valid(Id index, const Mask& mask);
  void wake_watchers(const Entity& bearer, uint64_t groups);
  void publish(Id index, uint64_t on_channels) {
    ++version;
    if (entity(index).flags & entity_flags::has_readers) tell_subscribers(index, on_channels);
  }
  [[gnu::noinline]] void tell_subscribers(Id index, uint64_t on_channels);
  [[nodiscard]] Id find_subscription(Id topic, Id page, Id slot) const;
  [[nodiscard]] bool subscribe_anew(Id target, Channel channel, Reader reader, uint32_t in_lanes);
  Id add_subscription(const Subscription& subscription);
  Subscription take_subscription(Id id);
  void book(Id index, uint64_t on_channels);
  void spread();

  [[nodiscard]] Ticks own_time(const Instance& of, Ticks time) const;
  [[nodiscard]] Ticks world_time(const Instance& of, Ticks due) const;
  [[nodiscard]] Ticks own_due(const Timer& timer) const;
  [[nodiscard]] bool is_true(const Timer& timer) const;
  [[nodiscard]] uint64_t timer_order(const Timer& timer) const;
  [[gnu::noinline]] void schedule(Timer timer);
  [[gnu::noinline]] void schedule_instance(Id index);
  void schedule_entity(Id index);
  [[gnu::noinline]] void sweep_timers();

  Buffer<Undo> undos_;
  // The highest serial of each record, once its storage has been replaced: a stale handle must stay stale.
  std::array<Buffer<uint32_t>, 2> retired_serials_;
  Id booked_ = no_id;  // The subscriptions that are yet to be told.
  uint32_t depth_ = 0;
  uint8_t chores_ = 0;
  Witness* witness_ = nullptr;
};

}  // namespace sw
