// Statwright for C++17 and later: ownership and typed ids on top of statwright.h, which documents each call and has
// the structs and constants. Nothing here throws, and a call that fails gives a zero value.
//
//   const auto rules = statwright::Rules::load("orc.stat");
//   statwright::World world(rules);
//   const auto orc = *world.create(rules.kind("entity"), {rules.member("strength")(12)});
//   world.apply(orc, rules.effect("rage"));
//   const auto max_hp = world.get(orc, rules.member("max_hp"));
//   if (!max_hp.ok()) puts(world.error()->text.data);
#pragma once

#include <initializer_list>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "statwright.h"

// Xlib defines this word as a macro.
#pragma push_macro("Status")
#undef Status

namespace statwright {

inline std::string_view view(sw_string text) { return {text.data, text.size}; }
inline sw_string str(std::string_view text) { return {text.data(), text.size()}; }

// ---- Handles, values and ids

template <typename Tag>
struct Handle {
  sw_handle handle = 0;

  explicit operator bool() const { return handle != 0; }
  friend bool operator==(Handle a, Handle b) { return a.handle == b.handle; }
  friend bool operator!=(Handle a, Handle b) { return a.handle != b.handle; }
};

using Entity = Handle<struct EntityTag>;
using Instance = Handle<struct InstanceTag>;
using Client = Handle<struct ClientTag>;

// A number, a bool, dice, an entity or an instance on its way in. For an enum's member or an effect, see Rules::value.
struct Value {
  template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
  Value(T number) : value(static_cast<double>(number)) {}
  template <typename Tag>
  Value(Handle<Tag> reference) : value(static_cast<double>(reference.handle)) {}
  Value(const sw_dice& dice) : value(sw_pack_dice(&dice)) {}

  double value;
};

template <sw_sort of>
struct Id {
  static constexpr sw_sort sort = of;
  sw_id id = 0;

  // A member or parameter with a value is an argument: `level(3)`.
  sw_arg operator()(Value value) const {
    static_assert(of == SW_MEMBER || of == SW_PARAMETER);
    return {id, value.value};
  }

  explicit operator bool() const { return id != 0; }
  friend bool operator==(Id a, Id b) { return a.id == b.id; }
  friend bool operator!=(Id a, Id b) { return a.id != b.id; }
};

using Kind = Id<SW_KIND>;
using Preset = Id<SW_PRESET>;
using Member = Id<SW_MEMBER>;
using Effect = Id<SW_EFFECT>;
using Parameter = Id<SW_PARAMETER>;
using Event = Id<SW_EVENT>;
using Action = Id<SW_ACTION>;
using Function = Id<SW_FUNCTION>;
using Layer = Id<SW_LAYER>;
using Enum = Id<SW_ENUM>;
using Constant = Id<SW_CONSTANT>;
using Phase = Id<SW_PHASE>;
using Revision = Id<SW_REVISION>;
using Variant = Id<SW_VARIANT>;

inline constexpr Kind any_kind{SW_ANY};
inline constexpr Effect any_effect{SW_ANY};
inline constexpr Entity any_source{SW_ANY};
inline constexpr Entity any_entity{SW_ANY};

// An array, a vector or a list in braces, borrowed for one call.
template <typename T>
struct List {
  List() = default;
  List(const T* first, size_t count) : data(first), size(count) {}
  List(std::initializer_list<T> items) : List(items.begin(), items.size()) {}
  template <typename Range, typename = decltype(std::data(std::declval<const Range&>()))>
  List(const Range& items) : List(std::data(items), std::size(items)) {}

  const T* data = nullptr;
  size_t size = 0;
};

using Args = List<sw_arg>;

inline sw_modifier modifier(Member member, sw_operator op, double amount, std::string_view label,
                            Layer layer = {SW_STANDARD_LAYER}, int32_t priority = 0) {
  return {member.id, op, amount, str(label), layer.id, priority};
}

// Limits the modifier before it to a context: `when(element(fire))`.
inline sw_modifier when(sw_arg argument) { return {argument.id, SW_WHEN, argument.value, {}, 0, 0}; }

// A line of an explanation or a tooltip, and all below it, as indented text with places.
inline std::string text_of(const sw_line* line) {
  std::string text(sw_print(line, nullptr, 0), '\0');
  sw_print(line, text.data(), text.size() + 1);
  return text;
}

// How an instance stood when it was inspected. As a plain pointer, it shows the latest look at that instance.
class Inspection {
 public:
  Inspection() = default;
  explicit Inspection(const sw_instance_info* lent) : lent_(lent), info_(lent ? *lent : sw_instance_info{}) {}

  const sw_instance_info& operator*() const& { return info_; }
  sw_instance_info operator*() && { return info_; }
  const sw_instance_info* operator->() const { return &info_; }
  operator const sw_instance_info*() const { return lent_; }

 private:
  const sw_instance_info* lent_ = nullptr;
  sw_instance_info info_{};
};

// ---- Results. They do not convert to bool, which could be taken for the value.

struct Status {
  sw_status status = SW_OK;

  [[nodiscard]] bool ok() const { return status == SW_OK; }
};

using CallStatus = Status;  // For a file that includes Xlib.

template <typename T>
struct Result : Status {
  T value{};

  const T& operator*() const& { return value; }
  T operator*() && { return std::move(value); }
};

namespace detail {

template <auto release>
struct Release {
  template <typename T>
  void operator()(T* owned) const {
    release(owned);
  }
};

// As `trunc` in the rules, which forgives float noise: 100 * 1.15 gives 115. What does not fit gives the nearest limit.
template <typename T>
T whole(double value) {
  const double size = value < 0 ? -value : value;
  const double noise = size < 0x1p19 ? 0x1p-27 : (size < 0x1p36 ? size * 0x1p-46 : 0x1p-10);
  value += value < 0 ? -noise : noise;
  if (value <= static_cast<double>((std::numeric_limits<T>::min)())) return (std::numeric_limits<T>::min)();
  return value < static_cast<double>((std::numeric_limits<T>::max)()) ? static_cast<T>(value)
                                                                      : (std::numeric_limits<T>::max)();
}

template <typename T>
Result<T> typed(sw_status status, double value) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return {{status}, whole<T>(value)};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {{status}, static_cast<T>(value)};
  } else if constexpr (std::is_same_v<T, sw_dice>) {
    Result<sw_dice> dice{{status}};
    if (status == SW_OK) sw_unpack_dice(value, &dice.value);
    return dice;
  } else {
    return {{status}, T{static_cast<sw_handle>(value)}};
  }
}

static_assert(sizeof(Entity) == sizeof(sw_entity) && std::is_standard_layout_v<Entity>);

}  // namespace detail

// ---- Rules: cheap to copy, and safe to share among threads

class Rules {
 public:
  Rules() = default;
  explicit Rules(const sw_rules* shared) : rules_(sw_rules_retain(shared)) {}
  Rules(const Rules& other) : Rules(other.get()) {}
  Rules(Rules&&) noexcept = default;
  Rules& operator=(Rules other) noexcept {
    rules_.swap(other.rules_);
    return *this;
  }

  // The options' size is filled in.
  static Rules load(std::string_view path, sw_load_options options = {}) { return make(sw_rules_load, path, options); }
  static Rules parse(std::string_view text, sw_load_options options = {}) {
    return make(sw_rules_parse, text, options);
  }

  // `read(std::string_view path, bool in_pack, std::string& bytes)` gives whether there is such a file.
  template <typename Read>
  static Rules load_from(std::string_view path, Read read, sw_load_options options = {}) {
    std::pair<Read&, std::string> reader{read, {}};
    options.user = &reader;
    options.read = [](void* user, sw_string file, bool in_pack, sw_string* bytes) {
      auto& [read_file, held] = *static_cast<std::pair<Read&, std::string>*>(user);
      held.clear();
      const bool found = read_file(view(file), in_pack, held);
      *bytes = str(held);
      return found;
    };
    return load(path, options);
  }

  [[nodiscard]] const sw_rules* get() const { return rules_.get(); }
  [[nodiscard]] const sw_rules_info& about() const { return *sw_rules_about(get()); }
  [[nodiscard]] bool ok() const { return about().ok; }

  template <typename T, sw_sort of = 0>
  [[nodiscard]] T find(std::string_view name, Id<of> owner = {}) const {
    return {of == 0 || owner ? sw_find(get(), T::sort, owner.id, str(name)) : 0};
  }
  [[nodiscard]] Kind kind(std::string_view name) const { return find<Kind>(name); }
  [[nodiscard]] Preset preset(std::string_view name) const { return find<Preset>(name); }
  [[nodiscard]] Effect effect(std::string_view name) const { return find<Effect>(name); }
  [[nodiscard]] Event event(std::string_view name) const { return find<Event>(name); }
  [[nodiscard]] Action action(std::string_view name) const { return find<Action>(name); }
  [[nodiscard]] Function function(std::string_view name) const { return find<Function>(name); }
  [[nodiscard]] Layer layer(std::string_view name) const { return find<Layer>(name); }
  [[nodiscard]] Member member(std::string_view name) const { return find<Member>(name); }
  [[nodiscard]] Member member(Kind of, std::string_view name) const { return find<Member>(name, of); }
  template <sw_sort of>
  [[nodiscard]] Parameter parameter(Id<of> owner, std::string_view name) const {
    return find<Parameter>(name, owner);
  }

  template <typename T, sw_sort of = 0>
  [[nodiscard]] std::vector<T> list(Id<of> owner = {}) const {
    std::vector<sw_id> ids(of == 0 || owner ? sw_list(get(), T::sort, owner.id, nullptr, 0) : 0);
    sw_list(get(), T::sort, owner.id, ids.data(), ids.size());
    std::vector<T> typed(ids.size());
    for (size_t i = 0; i < ids.size(); ++i) typed[i].id = ids[i];
    return typed;
  }

  template <sw_sort of>
  [[nodiscard]] const sw_declaration* describe(Id<of> id) const {
    return sw_describe(get(), id.id);
  }

  // What stands for a constant, an enum's member or an effect. For a bad id, what no call accepts.
  template <sw_sort of>
  [[nodiscard]] double value(Id<of> id) const {
    static_assert(of == SW_CONSTANT || of == SW_EFFECT);
    const sw_declaration* about = describe(id);
    return about ? about->value : std::numeric_limits<double>::quiet_NaN();
  }

  // A field of an enum's member, or a parameter that is constant for an effect.
  template <typename T = double, sw_sort of>
  [[nodiscard]] std::optional<T> constant(Id<of> owner, Parameter parameter) const {
    static_assert(of == SW_CONSTANT || of == SW_EFFECT);
    double found = 0;
    if (!sw_get_constant(get(), owner.id, parameter.id, &found)) return std::nullopt;
    return *detail::typed<T>(SW_OK, found);
  }

  template <sw_sort of>
  [[nodiscard]] std::string format(Id<of> id, Value value) const {
    std::string text(sw_format(get(), id.id, value.value, nullptr, 0), '\0');
    sw_format(get(), id.id, value.value, text.data(), text.size() + 1);
    return text;
  }

 private:
  static Rules make(decltype(sw_rules_load)* load_rules, std::string_view from, sw_load_options& options) {
    options.size = sizeof options;
    Rules made;
    made.rules_.reset(load_rules(str(from), &options));
    return made;
  }

  std::unique_ptr<sw_rules, detail::Release<sw_rules_release>> rules_;
};

// ---- Scopes

// Cancelled when it goes out of scope, unless it was committed.
class [[nodiscard]] Batch {
 public:
  explicit Batch(sw_world* world) : begun_{sw_begin_batch(world)}, world_(begun_.ok() ? world : nullptr) {}

  Status commit() { return begun_.ok() ? Status{sw_end_batch(world_.release())} : begun_; }

 private:
  Status begun_;
  std::unique_ptr<sw_world, detail::Release<sw_cancel_batch>> world_;
};

// All that is done to the world while it lives is undone.
class [[nodiscard]] Preview {
 public:
  explicit Preview(sw_world* world) : world_(sw_begin_preview(world) == SW_OK ? world : nullptr) {}

  [[nodiscard]] bool ok() const { return world_ != nullptr; }
  void ignore_requirements() const { sw_ignore_requirements(world_.get()); }

 private:
  std::unique_ptr<sw_world, detail::Release<sw_end_preview>> world_;
};

// Empty until World::take fills it.
class Snapshot {
 public:
  [[nodiscard]] size_t size() const { return sw_snapshot_size(snapshot_.get()); }

 private:
  friend class World;
  std::unique_ptr<sw_snapshot, detail::Release<sw_snapshot_free>> snapshot_;
};

// ---- World

class World {
 public:
  // If this fails, error() is not null. The options' size is filled in.
  explicit World(const Rules& rules, sw_world_options options = {}) {
    options.size = sizeof options;
    world_.reset(sw_world_new(rules.get(), &options));
  }

  [[nodiscard]] sw_world* get() const { return world_.get(); }
  [[nodiscard]] Rules rules() const { return Rules(sw_world_rules(get())); }
  [[nodiscard]] const sw_diagnostic* error() const { return sw_error(get()); }

  // Entities

  [[nodiscard]] Entity world_entity() const { return {sw_world_entity(get())}; }
  Result<Entity> create(Kind kind, Args args = {}) { return handle<Entity>(sw_create, kind.id, args.data, args.size); }
  Result<Entity> create(Preset preset, Args args = {}) {
    return handle<Entity>(sw_create, preset.id, args.data, args.size);
  }
  Status destroy(Entity entity) { return {sw_destroy(get(), entity.handle)}; }
  template <typename Tag>
  [[nodiscard]] bool exists(Handle<Tag> thing) const {
    return sw_exists(get(), thing.handle);
  }
  [[nodiscard]] Kind kind_of(Entity entity) const { return {sw_kind_of(get(), entity.handle)}; }
  Result<std::vector<Entity>> entities(Kind kind = any_kind) { return handles<Entity>(sw_list_entities, kind.id); }
  Status set_user_data(Entity entity, uint64_t data) { return {sw_set_user_data(get(), entity.handle, data)}; }
  Result<uint64_t> user_data(Entity entity) { return result<uint64_t>(sw_get_user_data, entity.handle); }
  Status set_user_data(Instance instance, uint64_t data) { return {sw_set_user_data(get(), instance.handle, data)}; }
  Result<uint64_t> user_data(Instance instance) { return result<uint64_t>(sw_get_user_data, instance.handle); }

  // Values. `T` may be any arithmetic type, sw_dice, Entity or Instance.

  template <typename T = double>
  Result<T> get(Entity entity, Member member) {
    return value<T>(sw_get, entity.handle, member.id);
  }
  template <typename T = double>
  Result<T> get(Entity entity, Member member, Args context) {
    return value<T>(sw_get_with, entity.handle, member.id, context.data, context.size);
  }
  template <typename T = double>
  Result<T> get(Instance instance, Parameter parameter) {
    return value<T>(sw_get, instance.handle, parameter.id);
  }
  template <typename T = double>
  Result<T> base(Entity entity, Member member) {
    return value<T>(sw_get_base, entity.handle, member.id);
  }
  template <typename T = double>
  Result<T> roll(Entity entity, Member member, Args context = {}) {
    return value<T>(sw_roll, entity.handle, member.id, context.data, context.size);
  }
  Result<sw_range> bounds(Entity entity, Member pool) {
    Result<sw_range> out;
    out.status = sw_get_bounds(get(), entity.handle, pool.id, &out.value.low, &out.value.high);
    return out;
  }
  Status set(Entity entity, Member member, Value to) { return {sw_set(get(), entity.handle, member.id, to.value)}; }
  Status set(Instance instance, Parameter parameter, Value to) {
    return {sw_set(get(), instance.handle, parameter.id, to.value)};
  }

  Result<std::vector<Entity>> linked(Entity entity, Member list) {
    return handles<Entity>(sw_list_linked, entity.handle, list.id);
  }
  Status link(Entity entity, Member list, Entity other) {
    return {sw_link(get(), entity.handle, list.id, other.handle)};
  }
  Status unlink(Entity entity, Member list, Entity other) {
    return {sw_unlink(get(), entity.handle, list.id, other.handle)};
  }

  // `values` has one for each entity.
  Status get_many(List<Entity> crowd, Member member, double* values) {
    return {sw_get_many(get(), reinterpret_cast<const sw_entity*>(crowd.data), crowd.size, member.id, values)};
  }
  Status set_many(List<Entity> crowd, Member member, const double* values) {
    return {sw_set_many(get(), reinterpret_cast<const sw_entity*>(crowd.data), crowd.size, member.id, values)};
  }

  Result<const sw_line*> explain(Entity entity, Member member, Args context = {}, int32_t depth = 1) {
    return result<const sw_line*>(sw_explain, entity.handle, member.id, context.data, context.size, depth);
  }

  // Effects

  Result<Instance> apply(Entity entity, Effect effect, Args args = {}, Entity source = {}) {
    return handle<Instance>(sw_apply, entity.handle, effect.id, args.data, args.size, source.handle);
  }
  Result<Instance> add_modifiers(Entity entity, List<sw_modifier> modifiers, Entity source = {}) {
    return handle<Instance>(sw_add_modifiers, entity.handle, modifiers.data, modifiers.size, source.handle);
  }
  Status remove(Instance instance) { return {sw_remove(get(), instance.handle)}; }
  Result<size_t> remove_all(Entity entity, Effect family, Entity source = any_source) {
    return result<size_t>(sw_remove_all, entity.handle, family.id, source.handle);
  }
  Result<std::vector<Instance>> instances(Entity entity, Effect family = any_effect) {
    return handles<Instance>(sw_list_instances, entity.handle, family.id);
  }
  Result<Inspection> inspect(Instance instance) {
    const auto lent = result<const sw_instance_info*>(sw_inspect, instance.handle);
    return {lent, Inspection(lent.value)};
  }
  Result<const sw_line*> tooltip(Entity entity, Effect effect, Args args = {}, Entity source = {}) {
    return result<const sw_line*>(sw_tooltip, entity.handle, effect.id, args.data, args.size, source.handle);
  }
  Result<const sw_line*> tooltip(Instance instance) {
    return result<const sw_line*>(sw_tooltip, instance.handle, sw_id{0}, nullptr, size_t{0}, sw_entity{0});
  }
  Result<std::vector<sw_arg>> roll_arguments(Effect effect, uint64_t seed, Args args = {}) {
    const auto lent = result<const sw_outcome*>(sw_roll_arguments, effect.id, args.data, args.size, seed);
    return {lent, lent.ok() ? std::vector<sw_arg>(lent.value->args, lent.value->args + lent.value->count)
                            : std::vector<sw_arg>()};
  }
  Status set_remaining(Instance instance, sw_ticks remaining) {
    return {sw_set_remaining(get(), instance.handle, remaining)};
  }

  // Events, actions and time

  Result<const sw_outcome*> send(Entity entity, Event event, Args args = {}) {  // Qt has a macro named `emit`.
    return result<const sw_outcome*>(sw_emit, entity.handle, event.id, args.data, args.size);
  }
  template <typename T = double>
  Result<T> call(Action action, Args args = {}) {
    return value<T>(sw_call, action.id, args.data, args.size);
  }
  template <typename T = double>
  Result<T> call(Function function, Args args = {}) {
    return value<T>(sw_call, function.id, args.data, args.size);
  }
  Status advance(double units) { return advance_ticks(sw_to_ticks(units)); }
  Status advance_ticks(sw_ticks ticks) { return {sw_advance(get(), ticks)}; }
  [[nodiscard]] sw_ticks now() const { return sw_now(get()); }
  Status reseed(uint64_t seed) { return {sw_reseed(get(), seed)}; }

  Batch batch() { return Batch(get()); }
  Preview preview() { return Preview(get()); }

  // Notices

  Status watch(Entity entity, Member member) { return {sw_watch(get(), entity.handle, member.id)}; }
  Status unwatch(Entity entity, Member member) { return {sw_unwatch(get(), entity.handle, member.id)}; }
  Status subscribe(Member member, bool wanted = true) { return {sw_subscribe(get(), member.id, wanted)}; }
  Status subscribe(Event event, bool wanted = true) { return {sw_subscribe(get(), event.id, wanted)}; }
  const sw_notice* poll() { return sw_poll(get()); }

  // The whole state

  Result<uint64_t> hash() { return result<uint64_t>(sw_hash); }
  Status take(Snapshot& into) {
    if (!into.snapshot_) into.snapshot_.reset(sw_snapshot_new(get()));
    return {sw_take_snapshot(get(), into.snapshot_.get())};
  }
  Status restore(const Snapshot& from) { return {sw_restore(get(), from.snapshot_.get())}; }
  Result<std::string> save() { return copied(result<sw_string>(sw_save)); }
  Result<std::string> save(Entity entity) { return copied(result<sw_string>(sw_save_entity, entity.handle)); }
  Status load(std::string_view bytes, uint32_t flags = 0) { return {sw_load(get(), str(bytes), flags)}; }
  Result<Entity> load_entity(std::string_view bytes, uint32_t flags = 0) {
    return handle<Entity>(sw_load_entity, str(bytes), flags);
  }
  Status reload(const Rules& next, uint32_t flags = 0) { return {sw_reload(get(), next.get(), flags)}; }
  [[nodiscard]] std::vector<std::string> misfits() const {
    size_t count = 0;
    const sw_string* lent = sw_misfits(get(), &count);
    std::vector<std::string> texts(count);
    for (size_t i = 0; i < count; ++i) texts[i] = view(lent[i]);
    return texts;
  }

  // As a server. A packet's bytes are good until this world writes the next.

  Result<Client> add_client(uint32_t notices = 0) { return handle<Client>(sw_add_client, notices); }
  Status remove_client(Client client) { return {sw_remove_client(get(), client.handle)}; }
  Status subscribe(Client client, Member member, bool wanted = true) {
    return {sw_subscribe_client(get(), client.handle, member.id, wanted)};
  }
  Status subscribe(Client client, Event event, bool wanted = true) {
    return {sw_subscribe_client(get(), client.handle, event.id, wanted)};
  }
  Status show(Client client, Entity entity, sw_sight sight = SW_SEEN) {
    return {sw_show(get(), client.handle, entity.handle, sight)};
  }
  Status share(Member member, sw_audience audience) { return {sw_share(get(), member.id, audience)}; }
  Result<std::string_view> write_update(Client client) {
    return viewed(result<sw_string>(sw_write_update, client.handle));
  }
  Status read_reply(Client client, std::string_view bytes) { return {sw_read_reply(get(), client.handle, str(bytes))}; }
  Result<const sw_request*> next_request(Client client) {
    return result<const sw_request*>(sw_next_request, client.handle);
  }
  template <typename T = double>
  Result<T> answer(Client client, bool allowed) {
    return value<T>(sw_answer, client.handle, allowed);
  }

  // As a replica. Asking gives the request's number.

  Status read_update(std::string_view bytes) { return {sw_read_update(get(), str(bytes))}; }
  Result<std::string_view> write_reply() { return viewed(result<sw_string>(sw_write_reply)); }
  Result<uint64_t> ask(Action action, Args args = {}) {
    return result<uint64_t>(sw_ask, action.id, args.data, args.size, false);
  }
  Result<uint64_t> predict(Action action, Args args = {}) {
    return result<uint64_t>(sw_ask, action.id, args.data, args.size, true);
  }

 private:
  // Each makes a C call whose last parameters take its result.

  template <typename T, typename Call, typename... Given>
  Result<T> result(Call c_call, Given... given) {
    T out{};
    const sw_status status = c_call(get(), given..., &out);
    return {{status}, out};
  }

  template <typename T, typename Call, typename... Given>
  Result<T> value(Call c_call, Given... given) {
    const Result<double> out = result<double>(c_call, given...);
    return detail::typed<T>(out.status, out.value);
  }

  template <typename T, typename Call, typename... Given>
  Result<T> handle(Call c_call, Given... given) {
    const Result<sw_handle> out = result<sw_handle>(c_call, given...);
    return {out, T{out.value}};
  }

  template <typename T, typename Call, typename... Given>
  Result<std::vector<T>> handles(Call c_call, Given... given) {
    const Result<size_t> count = result<size_t>(c_call, given..., nullptr, size_t{0});
    std::vector<T> out(count.value);
    if (out.empty()) return {count, {}};
    const sw_status status = c_call(get(), given..., reinterpret_cast<sw_handle*>(out.data()), out.size(), nullptr);
    if (status != SW_OK) out.clear();
    return {{status}, std::move(out)};
  }

  static Result<std::string_view> viewed(const Result<sw_string>& lent) { return {lent, view(lent.value)}; }
  static Result<std::string> copied(const Result<sw_string>& lent) { return {lent, std::string(view(lent.value))}; }

  std::unique_ptr<sw_world, detail::Release<sw_world_free>> world_;
};

}  // namespace statwright

#pragma pop_macro("Status")
