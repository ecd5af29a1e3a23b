// A world as its host sees it. Each call checks its arguments, and is atomic: on failure the world is as it was, and
// error() says why. Entities and instances are references; see to_handle and from_handle.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/limits.h"
#include "load/pack.h"
#include "runtime/explain/explain.h"
#include "runtime/explain/tooltip.h"
#include "runtime/machine/machine.h"
#include "runtime/saves/image.h"
#include "runtime/state/census.h"

namespace sw {

class Replica;
class Server;
enum class Sight : uint8_t;

struct WorldOptions {
  uint64_t seed = 0;
  Allocator allocator;
  uint64_t memory_limit = limits::world_bytes;
  WorkLimits work;
  uint32_t notices = notice_bit(NoticeKind::Changed) | notice_bit(NoticeKind::Fault) | notice_bit(NoticeKind::Overfull);
  uint32_t notice_capacity = UINT32_MAX;
  bool replica = false;
};

struct InstanceInfo {
  Id effect = no_id;  // no_id for a group of custom modifiers.
  Value bearer = none;
  Value source = none;
  int stacks = 1;
  int phase = 0;
  Ticks elapsed = 0;
  Ticks remaining = never;
  bool active = true;
  Ticks phase_remaining = never;
  int max_stacks = -1;
  int64_t charges = -1;
  uint64_t user_data = 0;
  bool rests_on_secret = false;
};

// A copy of a world's bytes. It can be restored into any world of the same pack, and taken again without allocating.
struct Snapshot {
  explicit Snapshot(const Allocator& allocator = {}) : storage(std::make_shared<Storage>(allocator)) {}

  std::shared_ptr<const Pack> pack;
  std::shared_ptr<Storage> storage;  // Its world keeps an eye on it, for the watches that it could bring back.
  const void* origin = nullptr;      // The world that it was taken of.
};

struct MakeFailure {
  Status status = Status::Ok;
  Diagnostic why;
};

class World {
 public:
  // Null if memory ran out, or if the rules fault while the world's own entity is made; `failure` then says why.
  static std::unique_ptr<World> make(std::shared_ptr<const Pack> pack, const WorldOptions& options = {},
                                     MakeFailure* failure = nullptr);

  World(std::shared_ptr<const Pack> pack, const WorldOptions& options);  // For `make`, which can fail.
  ~World();

  [[nodiscard]] const Pack& pack() const { return *pack_; }
  [[nodiscard]] const std::shared_ptr<const Pack>& shared_pack() const { return pack_; }
  [[nodiscard]] const Rules& rules() const { return pack_->rules; }
  [[nodiscard]] Diagnostic error() const { return machine.failure.diagnostic(); }

  // Entities. Arguments name members: inputs, pools and links.

  [[nodiscard]] Value world_entity() const { return state.entity_reference(0); }
  Status create(Id kind, std::span<const Argument> arguments, Value& entity);
  Status create_preset(Id preset, std::span<const Argument> arguments, Value& entity);
  Status destroy(Value entity);
  [[nodiscard]] bool exists(Value reference) const { return state.exists(reference); }
  [[nodiscard]] Id kind_of(Value entity) const;
  Status list_entities(std::vector<Value>& oldest_first);  // Without the world's own.
  Status set_user_data(Value entity_or_instance, uint64_t data);
  Status user_data(Value entity_or_instance, uint64_t& data);

  // Members. A context's arguments name its parameters by number. `get` never draws, and so refuses a roll.

  Status get(Value entity, Id member, Value& value) {
    const Entity* const of = member < member_count_ ? plain_holder(to_handle(entity), member) : nullptr;
    const bool known = of && (get_cached(*of, member, value) || get_bare_input(*of, member, value));
    return known ? Status::Ok : get_uncached(entity, member, value);
  }

  // The hot parts of `get`, for an id that is a member's. Each gives null or false if there is more to do.
  [[nodiscard]] const Entity* plain_holder(Handle entity, size_t member) const {
    const Entity* const of = state.entity_with(entity);
    return of && members_[member].is_plain_in(of->kind) ? of : nullptr;
  }
  bool get_cached(const Entity& of, size_t member, Value& value) const {
    const MemberLayout& layout = members_[member];
    const uint64_t valid = state.storage.cells.items[of.base - layout.valid_offset];
    if (!((valid >> (layout.row % 64)) & 1)) [[unlikely]]
      return false;
    value = value_of(state.cell(of, layout.row));
    return true;
  }
  bool get_bare_input(const Entity& of, size_t member, Value& value) {
    const MemberLayout& layout = members_[member];
    return layout.bare_stored != no_id &&
           fill_bare_input(state, of, static_cast<Id>(member), layout.row, layout.bare_stored, value);
  }
  [[gnu::noinline]] Status get_uncached(Value entity, Id member, Value& value);
  [[gnu::noinline]] Status get_in_context(Value entity, Id member, std::span<const Argument> context, Value& value);
  Status get_base(Value entity, Id member, Value& value);
  Status get_bounds(Value entity, Id pool, Value& low, Value& high);  // `high` is infinity with no top.
  Status roll(Value entity, Id member, std::span<const Argument> context, Value& value);
  Status set(Value entity, Id member, Value value);
  Status get_many(std::span<const Handle> entities, Id member, Value* values);
  Status set_many(std::span<const Handle> entities, Id member, const Value* values);  // One operation.
  // A `many` link. Only one that is stored can be changed.
  Status list_linked(Value entity, Id list, std::vector<Value>& in_order);
  Status set_linked(Value entity, Id list, Value item, bool present);
  Status explain(Value entity, Id member, std::span<const Argument> context, int depth, Explanation& out);

  // Effects. Arguments name fields, or stacks_field. If a handler cancels, the status is Ok and the instance none.

  Status apply(Value entity, Id effect, std::span<const Argument> arguments, Value source, Value& instance);
  // These two leave the world as it was. With none for an entity, they make one up.
  Status tooltip(Value entity, Id effect, std::span<const Argument> arguments, Value source, Tooltip& out);
  Status roll_arguments(Id effect, std::span<const Argument> arguments, uint64_t seed, std::vector<Argument>& rolled);
  Status tooltip(Value instance, Tooltip& out);
  Status add_modifiers(Value entity, std::span<const CustomModifier> modifiers, Value source, Value& instance);
  Status remove(Value instance);
  Status remove_matching(Value entity, Id family, Value source, uint32_t& count);  // no_id and none match all.
  Status list_instances(Value entity, Id family, Value* oldest_first, size_t capacity, size_t& count);
  Status inspect(Value instance, InstanceInfo& info);
  Status get_field(Value instance, Id field, Value& value);
  Status set_field(Value instance, Id field, Value value);  // Also stacks_field.
  Status set_remaining(Value instance, Ticks remaining);
  Status custom_modifiers(Value instance, std::vector<CustomModifier>& modifiers);  // Labels last until the next call.

  // Events, actions and time. Arguments name parameters by number.

  // `outcome` takes the final parameters, as many as it has room for.
  Status emit(Value entity, Id event, std::span<const Argument> arguments, std::span<Value> outcome, bool& cancelled);
  Status call(Id action, std::span<const Argument> arguments, Value& result);
  [[nodiscard]] Ticks now() const { return state.now(); }

  // Failed timers are undone and reported as notices. Unfinished: now() tells how far it came.
  Status advance(Ticks ticks);
  Status reseed(uint64_t seed);

  // Runs a snippet's code. Any fault of a timer on the way makes it fail, once it has run to its end; they are all in
  // machine.reported. Code that may wait is undone only back to the start of the statement that failed.
  Status run(const Chunk& entry, std::span<const Value> variables, Value& result);

  // Fails, naming `name`, unless the value is of this type.
  Status check_value(std::string_view name, Type type, Value value) {
    return is_of_type(value, type) ? Status::Ok : wrong_value(name, type, value);
  }

  // Batches and previews nest. A batch settles once, at its end, and is undone whole if that fails. A preview is
  // always undone, and draws from a generator of its own.

  Status begin_batch();
  Status end_batch();
  Status cancel_batch();
  Status begin_preview();
  Status ignore_requirements();
  Status end_preview();

  // Notices. A watch gives one Changed notice for all that happened to its value since the last poll.

  Status watch(Value entity, Id member);
  Status unwatch(Value entity, Id member);
  Status subscribe(NoticeKind kind, Id member_or_event, bool wanted);
  Status subscribe_in(Interest& interest, NoticeKind kind, Id id, bool wanted);
  const Notice* poll();  // Null if there is none. It and its arguments last until the next call.
  [[nodiscard]] const Diagnostic* reported_fault(const Notice& notice) const;

  // The whole state. Only `hash` may be called inside a batch or a preview.

  Status hash(uint64_t& out);
  Status take_snapshot(Snapshot& snapshot);
  Status restore(const Snapshot& snapshot);
  Status save(std::string& bytes);
  Status save_entity(Value entity, std::string& bytes);  // Links and sources to other entities become none.

  // `dropped` lists what did not fit, whether that made the load fail or not.
  Status load(std::string_view bytes, const LoadOptions& options, std::vector<std::string>& dropped);
  Status load_entity(std::string_view bytes, const LoadOptions& options, Value& entity,
                     std::vector<std::string>& dropped);

  // Moves the world to other rules, keeping its handles, timers, watches and subscriptions.
  Status reload(std::shared_ptr<const Pack> pack, const LoadOptions& options, std::vector<std::string>& dropped);

  // Replication.

  [[nodiscard]] bool is_replica() const { return replica_ != nullptr; }
  Status as_server(Server*& server);
  Status as_replica(Replica*& replica);
  Status share(Id member, Sight needs);
  Status check_function(Id function, std::span<const Value> arguments);  // That no secret stands in its way.
  Status read_update(Replica& replica, std::string_view bytes);
  Status ask(Id action, std::span<const Argument> arguments, bool predict, uint64_t& number);

  // For the tools, which branch with state.open, rewind and roll_back, and set the machine's hooks. Any call above
  // may be made while they hold a bookmark.
  State state;
  Machine machine;

 private:
  struct Scope {
    Bookmark start;
    bool preview;
    bool ignored_requirements;
    bool was_read_only;
  };

  struct Watch {
    Value entity;
    Id member;
    Value last;  // `nothing` while it cannot be computed.
  };

  // Runs `work` and settles, as one atomic operation.
  template <typename Work>
  Status operate(const Work& work) {
    if (read_only_) [[unlikely]]
      return refuse_to_write();
    machine.begin_call();
    const Bookmark start = state.open();
    Status status = work();
    if (status == Status::Ok) status = machine.settle();
    if (status != Status::Ok) state.rewind(start);
    state.commit();
    return status;
  }

  // Checking what the host passes in (checks.cpp).
  [[gnu::cold, gnu::noinline]] Status invalid(std::string message) {
    return machine.fail(Status::Invalid, std::move(message));
  }
  Status check_owner(Value reference, Owner& owner);
  Status check_application(Id effect, std::span<const Argument> arguments, Value source);
  Status check_entity(Value entity, Id& index) {
    index = state.find_entity(entity);
    return index == no_id ? stale("entity") : Status::Ok;
  }
  Status check_instance(Value instance, Id& index) {
    index = state.find_instance(instance);
    return index == no_id ? stale("instance") : Status::Ok;
  }
  [[gnu::cold, gnu::noinline]] Status stale(std::string_view what);
  Status check_id(Id id, size_t count, std::string_view what) { return id < count ? Status::Ok : unknown(id, what); }
  [[gnu::cold, gnu::noinline]] Status unknown(Id id, std::string_view what);
  Status check_member(Id kind, Id member) {
    return member < member_count_ && members_[member].is_in(kind) ? Status::Ok : no_member(kind, member);
  }
  [[gnu::cold, gnu::noinline]] Status no_member(Id kind, Id member);
  [[nodiscard]] bool is_of_type(Value value, Type type) const {
    if (type.tag == Type::Number) return number::finite(value);
    if (!type.is_reference()) return rules().is_plain_value(type, value);
    if (type.tag == Type::Instance)
      return value == none || (is_reference(value) && is_instance(value) && state.is_a(value, type.of));
    const Entity* const entity = state.entity_at(value);
    return entity ? rules().is_a(entity->kind, type.of) : value == none;
  }
  [[gnu::cold, gnu::noinline]] Status wrong_value(std::string_view name, Type type, Value value);
  Status check_stored(Id kind, Id member, Value value);
  Status check_field(Id effect, Id field, Value value);
  Status check_distinct(std::span<const Argument> arguments);
  [[gnu::cold, gnu::noinline]] Status repeated(size_t position);
  Status check_custom(Id kind, CustomModifier& modifier);
  Status check_readable(Value entity, Id member, Id& index);
  Status check_list(Value entity, Id list, Id& index);
  Status needs_cell(Id member);
  Status fill_context(Id member, std::span<const Argument> context);
  Status check_idle(std::string_view what);
  Status check_action(Id action);
  Status fill_arguments(const Named& callee, const std::vector<Parameter>& parameters,
                        const std::vector<Formula>* defaults, std::span<const Argument> arguments);
  [[gnu::noinline]] Status fill_defaults(const Named& callee, const std::vector<Parameter>& parameters,
                                         const std::vector<Formula>* defaults);

  [[nodiscard]] Value existing(Value value) const { return is_reference(value) && !state.exists(value) ? none : value; }
  Status get_next(Value entity, Id member, Value& value);
  Status compute(Id index, Id member, std::span<const Argument> context, Value& value);
  Status store(Value entity, Id member, Value value);
  Status new_pending(Id effect, Id bearer, std::span<const Argument> arguments, Value source, Id& pending);
  Status describe(Id instance, Tooltip& out);
  Status make_stand_in(Id kind, Id& index);
  template <typename Work>
  Status try_on(Value entity, Id effect, std::span<const Argument> arguments, Value source, const Work& work);
  Status find_instances(Value entity, Id family);
  Status create_with(const Chunk& chunk, Id kind, std::span<const Argument> arguments, Value& entity);
  Status open_scope(bool preview);
  Status close_scope(bool preview, bool keep);
  Value read_watched(const Watch& watch);
  Watch* first_watch(Id entity);
  void carry_over_watches(const Rules& old);
  void drop_notices();
  void notice_changes();
  void recheck_watches();
  [[nodiscard]] bool may_come_back(Value entity) const;  // By a snapshot, or as a prediction is undone.
  void adopt(std::shared_ptr<const Pack> pack);
  Status read_save(std::string_view bytes, bool whole_world, Image& image);
  Status rebuild(const Pack& pack, const Image& image, Restoring& restoring, const Interest& interest);

  // Replication (replication.cpp).
  void become_replica();
  void set_read_only(bool read_only);
  [[gnu::cold, gnu::noinline]] Status refuse_to_write();
  Status check_whole(std::string_view what);
  Status check_seen(Id entity);
  Status change_words(std::shared_ptr<const Pack> pack);
  Status reload_replica(std::shared_ptr<const Pack> pack);
  void note_new_state(const Rules* old = nullptr);

  std::shared_ptr<const Pack> pack_;
  std::shared_ptr<const Pack> rejected_pack_;
  const MemberLayout* members_ = nullptr;
  Id member_count_ = 0;
  Id effect_count_ = 0;  // Those that are declared.
  Buffer<Scope> scopes_;
  Buffer<Watch> watches_;  // By entity index.
  Buffer<Value> values_;   // The arguments of the call under way.
  Buffer<Id> listed_;
  Buffer<CustomModifier> customs_;
  Census census_;
  Interest interest_;  // The host's.
  std::vector<std::weak_ptr<const Storage>> snapshots_;
  uint64_t previews_ = 0;
  bool read_only_ = false;  // A replica is, but for previews and predictions.
  std::unique_ptr<Server> server_;
  std::unique_ptr<Replica> replica_;
};

}  // namespace sw
