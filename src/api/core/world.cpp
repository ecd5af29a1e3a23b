// A world's life, its errors and arguments, its clock, and batches and previews.
#include "api/core/host_world.h"
#include "base/text.h"

namespace sw::api {
namespace {

constexpr uint32_t optional_notices = SW_NOTICE_STARTED | SW_NOTICE_ENDED | SW_NOTICE_EVENT | SW_NOTICE_CREATED |
                                      SW_NOTICE_DESTROYED | SW_NOTICE_RENEWED | SW_NOTICE_PHASE | SW_NOTICE_STORED;

WorldOptions core_options(const sw_world_options& given, const Allocator& allocator) {
  WorldOptions options;
  options.seed = given.seed;
  options.allocator = allocator;
  options.notices |= given.notices & optional_notices;
  if (given.notice_capacity) options.notice_capacity = given.notice_capacity;
  constexpr uint64_t endless = uint64_t{1} << 60;  // Sums of these do not overflow.
  if (given.statement_budget) options.work.statements = given.statement_budget;
  if (given.firing_limit) options.work.firings = std::min(given.firing_limit, endless);
  if (given.work_budget) options.work.steps = std::min(given.work_budget, endless);
  if (given.memory_limit) options.memory_limit = given.memory_limit;
  options.replica = given.replica;
  return options;
}

sw_status public_status(Status status) {
  switch (status) {
    case Status::Refused: return SW_REFUSED;
    case Status::Stale: return SW_STALE;
    case Status::Budget: return SW_BUDGET;
    case Status::Memory: return SW_MEMORY;
    case Status::Invalid: return SW_INVALID;
    case Status::BadSave: return SW_BAD_SAVE;
    case Status::BadPacket: return SW_BAD_PACKET;
    case Status::Hidden: return SW_HIDDEN;
    case Status::Unfinished: return SW_UNFINISHED;
    case Status::Ok:
    case Status::Fault:
    case Status::Expectation:
    case Status::Suspended: break;
  }
  return SW_FAULT;
}

sw_status perform(sw_world* world, Status (World::*operation)()) {
  const StandardFloatMode mode;
  SW_CHECK(usable(world));
  return world->finish((*world->core.*operation)());
}

}  // namespace
}  // namespace sw::api

sw_world::~sw_world() {
  function_calls.clear();
  core.reset();
  sw_rules_release(rules);
  sw_rules_release(earlier_rules);
}

void sw_world::adopt(const sw_rules* adopted) {
  function_calls.clear();
  sw_rules_release(std::exchange(earlier_rules, std::exchange(rules, sw_rules_retain(adopted))));
  // A replica's reads all go the long way, where it checks what it may know.
  if (!core->is_replica()) members = catalog().table(SW_MEMBER);
  for (auto& [index, held] : inspected) held.instance = 0;
}

sw_status sw_world::fail(sw_status status, sw::Diagnostic why) {
  error.set(status, std::move(why));
  return status;
}

sw_status sw_world::fail_as_core(sw::Status status) {
  static_assert(static_cast<int>(sw::Refusal::Slot) == SW_REFUSAL_SLOT &&
                static_cast<int>(sw::Refusal::Source) == SW_REFUSAL_SOURCE);
  fail(sw::api::public_status(status), core->error());
  const sw::Failure& failure = core->machine.failure;
  if (status == sw::Status::Refused) {
    const sw::Refusal& refusal = failure.refusal;
    const sw_instance obstacle = core->exists(refusal.instance) ? sw::to_handle(refusal.instance) : 0;
    error.set_refusal(
        {refusal.why, catalog().id(SW_EFFECT, refusal.effect), catalog().id(SW_MEMBER, refusal.slot), obstacle},
        refusal.why == sw::Refusal::Stated ? failure.message : refusal.reason);
  }
  return error.status();
}

sw_status sw_world::fail_for_id(sw_id id, std::string_view wanted) {
  return fail(SW_INVALID, catalog().misuse(id, wanted, earlier_rules ? &earlier_rules->catalog : nullptr));
}

sw_status sw_world::fail_for_null(std::string_view what) {
  return fail(SW_INVALID, sw::api::complaint(sw::join("the pointer to ", what, " is null")));
}

sw_status sw_world::fail_for_memory() { return fail(SW_MEMORY, sw::api::complaint("out of memory")); }

sw_status sw_world::fail_for_rules(const sw_rules* broken) {
  if (!broken) return fail_for_null("the rules");
  error.set(SW_BAD_RULES, broken->first_error, broken->report);
  return SW_BAD_RULES;
}

sw_status sw_world::fail_for_value(const sw::api::Catalog::Item& target) {
  const char* const problem = target.type.is_reference() ? " is not a handle" : " is not a number";
  return fail(SW_INVALID, sw::api::complaint(sw::join("the value for ", sw::quote(target.named->name), problem)));
}

sw_status sw_world::fail_for_argument(sw_id id, const sw::api::Catalog::Item& owner, bool of_members) {
  return fail_for_id(id, sw::join(of_members ? "a member of " : "a parameter of ", sw::quote(owner.named->name)));
}

sw_status sw_world::convert_arguments(sw_id owner, const sw_arg* args, size_t count) {
  if (!args) return fail_for_null("the arguments");
  if (!arguments.resize(count)) return fail_for_memory();
  const sw::api::Catalog::Item& whose = *catalog().item(owner);
  const bool creating = whose.about.sort == SW_KIND || whose.about.sort == SW_PRESET;
  const sw_sort sort = creating ? SW_MEMBER : SW_PARAMETER;

  // An effect takes fields and `stacks`, which come first; the core checks that they are its own.
  const bool applying = whose.about.sort == SW_EFFECT;
  const size_t first = creating || applying ? 0 : whose.first_part;
  const size_t size = creating   ? catalog().count(SW_MEMBER)
                      : applying ? core->rules().fields.size() + 1
                                 : whose.part_count;

  const sw::api::IdTable table = catalog().table(sort);
  const std::span<const sw::api::Catalog::Item> targets = catalog().items(sort).subspan(first, size);
  for (sw::Argument* taken = arguments.begin(); const sw_arg& given : std::span(args, count)) {
    const size_t index = table.find(given.id) - first;
    if (index >= size) return fail_for_argument(given.id, whose, creating);
    *taken = {creating ? static_cast<sw::Id>(index) : targets[index].position, given.value};
    SW_CHECK(to_core(targets[index], taken++->value));
  }
  return SW_OK;
}

sw_world* sw_world_new(const sw_rules* rules, const sw_world_options* options) {
  const sw::StandardFloatMode mode;
  sw_world_options given;
  const bool understood = sw::api::read_options(options, given);
  auto* world = new sw_world({given.reallocate, given.user});
  if (!understood) {
    world->fail(SW_INVALID, sw::api::complaint(sw::api::bad_options));
  } else if (!rules || !rules->pack) {
    world->fail_for_rules(rules);
  } else {
    sw::MakeFailure failure;
    world->core = sw::World::make(rules->pack, sw::api::core_options(given, world->allocator), &failure);
    if (world->core) {
      world->adopt(rules);
    } else {
      world->fail(sw::api::public_status(failure.status), std::move(failure.why));
    }
  }
  return world;
}

void sw_world_free(sw_world* world) { delete world; }

const sw_rules* sw_world_rules(const sw_world* world) { return world ? world->rules : nullptr; }

const sw_diagnostic* sw_error(sw_world* world) {
  static constexpr char message[] = "the pointer to the world is null";
  static constexpr sw_string text{message, sizeof message - 1};
  static constexpr sw_diagnostic no_world{.status = SW_INVALID,
                                          .file = sw::api::empty_string,
                                          .message = text,
                                          .hint = sw::api::empty_string,
                                          .text = text};
  if (!world) return &no_world;
  return world->error.status() == SW_OK ? nullptr : &world->error.lend();
}

sw_status sw_advance(sw_world* world, sw_ticks ticks) {
  const sw::StandardFloatMode mode;
  SW_CHECK(sw::api::usable(world));
  return world->finish(world->core->advance(ticks));
}

sw_ticks sw_now(const sw_world* world) { return sw::api::usable(world) == SW_OK ? world->core->now() : 0; }

sw_status sw_reseed(sw_world* world, uint64_t seed) {
  const sw::StandardFloatMode mode;
  SW_CHECK(sw::api::usable(world));
  return world->finish(world->core->reseed(seed));
}

sw_status sw_begin_batch(sw_world* world) { return sw::api::perform(world, &sw::World::begin_batch); }
sw_status sw_end_batch(sw_world* world) { return sw::api::perform(world, &sw::World::end_batch); }
sw_status sw_cancel_batch(sw_world* world) { return sw::api::perform(world, &sw::World::cancel_batch); }
sw_status sw_begin_preview(sw_world* world) { return sw::api::perform(world, &sw::World::begin_preview); }
sw_status sw_ignore_requirements(sw_world* world) { return sw::api::perform(world, &sw::World::ignore_requirements); }
sw_status sw_end_preview(sw_world* world) { return sw::api::perform(world, &sw::World::end_preview); }
