// What a sw_world is: the core's World, and room for the results that it lends to the host.
#pragma once

#include <bitset>

#include "api/core/host_rules.h"
#include "api/core/lines.h"
#include "load/snippet.h"
#include "runtime/world/world.h"

namespace sw::api {

// A call of one of the pack's functions, compiled for the parameters that the host gives.
struct FunctionCall {
  Id function;
  std::bitset<limits::parameters> given;
  std::shared_ptr<Snippet> snippet;
};

// A sw_outcome and the arguments that it points to.
struct HeldOutcome {
  std::vector<sw_arg> args;
  sw_outcome lent{};

  const sw_outcome* set(const Catalog& catalog, Id event, std::span<const Value> values, bool cancelled);
};

// A sw_instance_info, and the modifiers that it points to.
struct HeldInstance {
  sw_instance instance = 0;
  sw_instance_info lent{};
  std::vector<sw_modifier> modifiers;
  std::string labels;
};

}  // namespace sw::api

struct sw_world {
  explicit sw_world(const sw::Allocator& allocator_in)
      : arguments(allocator_in), values(allocator_in), allocator(allocator_in) {}
  sw_world(const sw_world&) = delete;
  sw_world& operator=(const sw_world&) = delete;
  ~sw_world();

  [[nodiscard]] const sw::api::Catalog& catalog() const { return rules->catalog; }

  // Takes a share of the rules that `core` now runs.
  void adopt(const sw_rules* adopted);

  // Each records a failure for sw_error, and gives its status.
  sw_status finish(sw::Status status) { return status == sw::Status::Ok ? SW_OK : fail_as_core(status); }
  [[gnu::cold, gnu::noinline]] sw_status fail_as_core(sw::Status status);
  [[gnu::cold, gnu::noinline]] sw_status fail(sw_status status, sw::Diagnostic why);
  [[gnu::cold, gnu::noinline]] sw_status fail_for_id(sw_id id, std::string_view wanted);
  [[gnu::cold, gnu::noinline]] sw_status fail_for_value(const sw::api::Catalog::Item& target);
  [[gnu::cold, gnu::noinline]] sw_status fail_for_argument(sw_id id, const sw::api::Catalog::Item& owner,
                                                           bool of_members);
  [[gnu::cold, gnu::noinline]] sw_status fail_for_null(std::string_view what);
  [[gnu::cold, gnu::noinline]] sw_status fail_for_memory();
  [[gnu::cold, gnu::noinline]] sw_status fail_for_rules(const sw_rules* broken);

  // Turns a handle into a reference, if that is what `target` holds. The core checks the rest.
  sw_status to_core(const sw::api::Catalog::Item& target, double& value) {
    if (!target.type.is_reference()) return value == value ? SW_OK : fail_for_value(target);
    if (!(value >= 0 && value <= static_cast<double>(SW_ANY)) || value != sw::as_set(sw::as_mask(value)))
      return fail_for_value(target);
    value = sw::from_handle(sw::as_mask(value));
    return SW_OK;
  }

  // Fills `arguments` for a kind, preset, effect, event, action, function or member.
  sw_status take_arguments(sw_id owner, const sw_arg* args, size_t count) {
    arguments.truncate(0);
    return count == 0 ? SW_OK : convert_arguments(owner, args, count);
  }
  sw_status convert_arguments(sw_id owner, const sw_arg* args, size_t count);
  [[nodiscard]] std::span<const sw::Argument> taken() const { return {arguments.begin(), arguments.size()}; }

  // What a read needs comes first. A world that could not be made has no core and no members.
  std::unique_ptr<sw::World> core;
  sw::api::IdTable members;
  sw_rules* rules = nullptr;
  sw_rules* earlier_rules = nullptr;  // To name what a reload took away.

  sw::Buffer<sw::Argument> arguments;
  sw::Buffer<sw::Value> values;
  sw::Allocator allocator;
  std::vector<sw::api::FunctionCall> function_calls;
  uint64_t notices_lost = 0;  // As many as the host has been told of.

  // Each is lent until the next call of its sort. They keep their room, so a warm frame allocates nothing.
  sw::api::HeldDiagnostic error;
  std::vector<sw::Value> entities;
  std::unordered_map<sw::Id, sw::api::HeldInstance> inspected;  // By index.
  std::vector<sw::CustomModifier> custom_modifiers;
  std::vector<uint64_t> modifier_contexts;
  sw::api::HeldOutcome outcome;
  sw::api::HeldOutcome rolled;
  sw_notice notice{};
  sw::api::HeldOutcome notice_outcome;
  sw::api::HeldDiagnostic notice_fault;
  sw::api::HeldLines explanation;
  sw::api::HeldLines tooltip;
  std::string save;
  std::string packet;
  std::vector<sw_arg> request_args;
  sw_request request{};
  std::vector<std::string> misfit_texts;
  std::vector<sw_string> misfits;
};

namespace sw::api {

// SW_OK, or why no call can be made on this world.
inline sw_status usable(const sw_world* world) {
  if (!world) [[unlikely]]
    return SW_INVALID;
  return world->core ? SW_OK : world->error.status();
}

// The core's id for a public one of the right sort.
inline sw_status resolve(sw_world* world, sw_sort sort, sw_id id, std::string_view wanted, Id& index) {
  if (const sw_status status = usable(world)) [[unlikely]]
    return status;
  index = world->catalog().index(sort, id);
  return index != no_id ? SW_OK : world->fail_for_id(id, wanted);
}

// The same for what can be subscribed to.
inline sw_status resolve_subject(sw_world* world, sw_id id, NoticeKind& kind, Id& index) {
  const bool is_event = usable(world) == SW_OK && world->catalog().index(SW_EVENT, id) != no_id;
  kind = is_event ? NoticeKind::Event : NoticeKind::Stored;
  return resolve(world, is_event ? SW_EVENT : SW_MEMBER, id, "a member or an event", index);
}

// The same where SW_ANY is allowed, which gives no_id.
inline sw_status resolve_filter(sw_world* world, sw_sort sort, sw_id id, std::string_view wanted, Id& index) {
  index = no_id;
  return id == SW_ANY ? usable(world) : resolve(world, sort, id, wanted, index);
}

}  // namespace sw::api

// Hands a failure on to the host.
#define SW_CHECK(operation)                                 \
  do {                                                      \
    if (const sw_status failure = (operation)) [[unlikely]] \
      return failure;                                       \
  } while (false)
