// Applying, removing and inspecting effects, and the modifiers that a host makes up.
#include "api/core/host_world.h"
#include "base/text.h"

static_assert(static_cast<int>(sw::Change::Add) == SW_ADD && static_cast<int>(sw::Change::Multiply) == SW_MULTIPLY &&
              static_cast<int>(sw::Change::AtMost) == SW_AT_MOST);

namespace sw::api {
namespace {

sw_status take_modifier(sw_world* world, const sw_modifier& given, CustomModifier& modifier) {
  modifier = {.change = static_cast<Change>(given.op),
              .priority = given.priority,
              .amount = given.amount,
              .label = view(given.label)};
  SW_CHECK(resolve(world, SW_MEMBER, given.member, "a member", modifier.member));
  if (given.op < SW_ADD || given.op > SW_AT_MOST) {
    return world->fail(SW_INVALID, complaint(join(given.op, " is not an operator")));
  }
  if (given.layer == SW_STANDARD_LAYER) return SW_OK;
  return resolve(world, SW_LAYER, given.layer, "a layer or SW_STANDARD_LAYER", modifier.layer);
}

// The room for all contexts has been reserved, so those of earlier modifiers stay where they are.
sw_status take_limit(sw_world* world, const sw_modifier& given) {
  if (world->custom_modifiers.empty())
    return world->fail(SW_INVALID, complaint("SW_WHEN limits the modifier before it, and there is none"));
  CustomModifier& modifier = world->custom_modifiers.back();
  const Catalog::Item& member = world->catalog().at(SW_MEMBER, modifier.member);
  const Id position = world->catalog().index(SW_PARAMETER, given.member) - member.first_part;
  if (position >= member.part_count) return world->fail_for_argument(given.member, member, false);
  std::vector<uint64_t>& contexts = world->modifier_contexts;
  contexts.insert(contexts.end(), {position, bits_of(tidy(given.amount))});
  modifier.context = std::span(contexts).last(modifier.context.size() + 2);
  return SW_OK;
}

// The core's labels last only until its next call, and have no zero byte after them.
sw_status lend_modifiers(sw_world* world, Value instance, HeldInstance& held) {
  world->custom_modifiers.clear();
  SW_CHECK(world->finish(world->core->custom_modifiers(instance, world->custom_modifiers)));
  held.labels.clear();
  for (const CustomModifier& modifier : world->custom_modifiers) held.labels.append(modifier.label) += '\0';
  const char* label = held.labels.data();
  for (const CustomModifier& modifier : world->custom_modifiers) {
    const Id layer = modifier.layer == no_id ? default_layer(modifier.change) : modifier.layer;
    held.modifiers.push_back({.member = world->catalog().id(SW_MEMBER, modifier.member),
                              .op = static_cast<sw_operator>(modifier.change),
                              .amount = modifier.amount,
                              .label = {label, modifier.label.size()},
                              .layer = world->catalog().id(SW_LAYER, layer),
                              .priority = modifier.priority});
    label += modifier.label.size() + 1;
    for (size_t i = 0; i < modifier.context.size(); i += 2) {
      const Id parameter =
          world->catalog().at(SW_MEMBER, modifier.member).first_part + static_cast<Id>(modifier.context[i]);
      held.modifiers.push_back(
          {world->catalog().id(SW_PARAMETER, parameter), SW_WHEN, value_of(modifier.context[i + 1]), empty_string});
    }
  }
  return SW_OK;
}

}  // namespace
}  // namespace sw::api

sw_status sw_apply(sw_world* world, sw_entity entity, sw_id effect, const sw_arg* args, size_t count, sw_entity source,
                   sw_instance* instance) {
  const sw::StandardFloatMode mode;
  sw::api::give(instance, 0);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_EFFECT, effect, "an effect", index));
  SW_CHECK(world->take_arguments(effect, args, count));
  sw::Value applied = sw::none;
  SW_CHECK(world->finish(
      world->core->apply(sw::from_handle(entity), index, world->taken(), sw::from_handle(source), applied)));
  sw::api::give(instance, sw::to_handle(applied));
  return SW_OK;
}

sw_status sw_add_modifiers(sw_world* world, sw_entity entity, const sw_modifier* modifiers, size_t count,
                           sw_entity source, sw_instance* instance) {
  const sw::StandardFloatMode mode;
  sw::api::give(instance, 0);
  SW_CHECK(sw::api::usable(world));
  if (!modifiers && count > 0) return world->fail_for_null("the modifiers");
  world->custom_modifiers.clear();
  world->modifier_contexts.clear();
  world->modifier_contexts.reserve(2 * count);
  for (const sw_modifier& given : std::span(modifiers, count)) {
    SW_CHECK(given.op == SW_WHEN ? sw::api::take_limit(world, given)
                                 : sw::api::take_modifier(world, given, world->custom_modifiers.emplace_back()));
  }
  sw::Value added = sw::none;
  SW_CHECK(world->finish(
      world->core->add_modifiers(sw::from_handle(entity), world->custom_modifiers, sw::from_handle(source), added)));
  sw::api::give(instance, sw::to_handle(added));
  return SW_OK;
}

sw_status sw_remove(sw_world* world, sw_instance instance) {
  const sw::StandardFloatMode mode;
  SW_CHECK(sw::api::usable(world));
  return world->finish(world->core->remove(sw::from_handle(instance)));
}

sw_status sw_remove_all(sw_world* world, sw_entity entity, sw_id family, sw_entity source, size_t* removed) {
  const sw::StandardFloatMode mode;
  sw::api::give(removed, 0);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve_filter(world, SW_EFFECT, family, "an effect or SW_ANY", index));
  // A zero left by an earlier failure must not strip the entity of everything.
  if (source == 0)
    return world->fail(SW_STALE, sw::api::complaint("the source is none", "SW_ANY matches every source"));
  uint32_t count = 0;
  SW_CHECK(world->finish(world->core->remove_matching(sw::from_handle(entity), index,
                                                      source == SW_ANY ? sw::none : sw::from_handle(source), count)));
  sw::api::give(removed, count);
  return SW_OK;
}

sw_status sw_list_instances(sw_world* world, sw_entity entity, sw_id family, sw_instance* instances, size_t capacity,
                            size_t* count) {
  sw::api::give(count, 0);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve_filter(world, SW_EFFECT, family, "an effect or SW_ANY", index));
  size_t found = 0;
  const auto list = [&] {
    return world->finish(world->core->list_instances(sw::from_handle(entity), index, world->values.begin(),
                                                     world->values.size(), found));
  };
  SW_CHECK(list());
  const size_t wanted = instances ? std::min(found, capacity) : 0;
  if (wanted > 0 && found > world->values.size()) {
    if (!world->values.resize(found)) return world->fail_for_memory();
    SW_CHECK(list());
  }
  std::transform(world->values.begin(), world->values.begin() + wanted, instances, sw::to_handle);
  sw::api::give(count, found);
  return SW_OK;
}

sw_status sw_inspect(sw_world* world, sw_instance instance, const sw_instance_info** info) {
  const sw::StandardFloatMode mode;
  sw::api::give(info, nullptr);
  SW_CHECK(sw::api::usable(world));
  sw::InstanceInfo found;
  SW_CHECK(world->finish(world->core->inspect(sw::from_handle(instance), found)));
  const sw::api::Catalog& catalog = world->catalog();
  sw_id phase = 0;
  sw::api::HeldInstance& held = world->inspected[sw::index_of(sw::from_handle(instance))];
  const bool is_new = std::exchange(held.instance, instance) != instance;
  if (is_new) held.modifiers.clear();
  if (found.effect == sw::no_id) {
    if (is_new) SW_CHECK(sw::api::lend_modifiers(world, sw::from_handle(instance), held));
  } else if (const sw::api::Catalog::Item& effect = catalog.at(SW_EFFECT, found.effect); effect.part_count > 0) {
    phase = catalog.id(SW_PHASE, effect.first_part + static_cast<sw::Id>(found.phase));
  }
  held.lent = {.effect = catalog.id(SW_EFFECT, found.effect),
               .phase = phase,
               .bearer = sw::to_handle(found.bearer),
               .source = world->core->exists(found.source) ? sw::to_handle(found.source) : 0,
               .elapsed = found.elapsed,
               .remaining = found.remaining,
               .stacks = found.stacks,
               .active = found.active,
               .modifiers = held.modifiers.data(),
               .modifier_count = held.modifiers.size(),
               .phase_remaining = found.phase_remaining,
               .max_stacks = found.max_stacks,
               .charges = found.charges,
               .user_data = found.user_data,
               .rests_on_secret = found.rests_on_secret};
  sw::api::give(info, &held.lent);
  return SW_OK;
}

sw_status sw_set_remaining(sw_world* world, sw_instance instance, sw_ticks remaining) {
  const sw::StandardFloatMode mode;
  SW_CHECK(sw::api::usable(world));
  return world->finish(world->core->set_remaining(sw::from_handle(instance), remaining));
}
