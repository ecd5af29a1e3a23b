// Tooltips as a tree of sw_line, and rolled arguments.
#include "api/core/host_world.h"
#include "base/text.h"

namespace sw::api {
namespace {

std::pair<sw_role, sw_id> subject_of(const Catalog& catalog, Id effect, const TooltipLine& line) {
  switch (line.role) {
    case TooltipLine::Parameter: return {SW_LINE_READING, catalog.id(SW_PARAMETER, line.id)};
    case TooltipLine::Modifier: return {SW_LINE_MODIFIER, catalog.id(SW_MEMBER, line.id)};
    case TooltipLine::Aura: return {SW_LINE_AURA, catalog.id(SW_EFFECT, line.id)};
    case TooltipLine::Time:
      return {SW_LINE_DURATION,
              line.id == no_id ? 0 : catalog.id(SW_PHASE, catalog.at(SW_EFFECT, effect).first_part + line.id)};
    case TooltipLine::Charges: return {SW_LINE_DURATION, catalog.id(SW_EVENT, line.id)};
    case TooltipLine::While: return {SW_LINE_DURATION, 0};
    case TooltipLine::Slot: return {SW_LINE_REQUIREMENT, catalog.id(SW_MEMBER, line.id)};
    case TooltipLine::Exclusion: return {SW_LINE_REQUIREMENT, catalog.id(SW_EFFECT, line.id)};
    case TooltipLine::Requirement: break;
  }
  return {SW_LINE_REQUIREMENT, 0};
}

void add_tooltip_line(sw_world& world, HeldLines::Link& link, Id effect, const TooltipLine& from) {
  const Catalog& catalog = world.catalog();
  HeldLines& held = world.tooltip;
  const auto [role, id] = subject_of(catalog, effect, from);
  sw_line& line = held.add(link, role);
  line.id = id;
  if (id) line.name = held.keep(catalog.item(id)->named->name);
  line.op = static_cast<sw_operator>(from.change);
  line.instance = to_handle(from.obstacle);
  line.label = held.keep(from.label);
  line.formula = held.keep(from.formula);
  line.condition = held.keep(from.condition);
  line.shown = held.keep(from.shown);
  line.text = held.keep(from.text);
  line.applied = from.holds;
  if (!from.holds) line.why_not = held.keep(from.why_not.empty() ? world.core->rules().say("not met") : from.why_not);
  line.varies =
      from.role == TooltipLine::Aura ? !from.arguments : from.role == TooltipLine::Modifier && !from.amount.seen();
  if (from.amount.seen()) line.amount = line.after = to_range(from.amount);
  held.place(line, Location(from.place));
  for (HeldLines::Link child = &line.children; const TooltipLine& part : from.gift)
    add_tooltip_line(world, child, from.id, part);
  if (from.context.empty()) return;
  const Id first = catalog.at(SW_MEMBER, world.core->rules().whole_member(from.id)).first_part;
  std::vector<sw_arg> context(from.context.size());
  for (size_t i = 0; i < context.size(); ++i)
    context[i] = {catalog.id(SW_PARAMETER, first + from.context[i].id), from.context[i].value};
  line.context_count = context.size();
  line.context = held.keep(std::move(context));
}

const sw_line* write_tooltip(sw_world& world, const Tooltip& tooltip, sw_handle handle) {
  world.tooltip.clear();
  const sw_line* first = nullptr;
  HeldLines::Link link = &first;
  sw_line& root = world.tooltip.add(link, SW_LINE_EFFECT);
  (is_instance(from_handle(handle)) ? root.instance : root.entity) = handle;
  root.remaining = tooltip.remaining;
  root.stacks = tooltip.stacks;
  if (tooltip.effect != no_id) {
    const sw_declaration& about = world.catalog().at(SW_EFFECT, tooltip.effect).about;
    root.id = about.id;
    root.name = world.tooltip.keep(std::string(view(about.name)));
    root.label = root.text = world.tooltip.keep(std::string(view(about.label)));
    world.tooltip.place(root, Location(world.core->rules().effects[tooltip.effect].place));
  } else if (world.core->custom_modifiers(from_handle(handle), world.custom_modifiers) == Status::Ok &&
             !world.custom_modifiers.empty()) {
    root.label = root.text = world.tooltip.keep(std::string(world.custom_modifiers[0].label));
  }
  link = &root.children;
  for (const TooltipLine& line : tooltip.lines) {
    add_tooltip_line(world, link, tooltip.effect, line);
    root.applied = root.applied && (line.holds || line.role < TooltipLine::Requirement);
  }
  return first;
}

}  // namespace
}  // namespace sw::api

sw_status sw_tooltip(sw_world* world, sw_handle entity_or_instance, sw_id effect, const sw_arg* args, size_t count,
                     sw_entity source, const sw_line** tooltip) {
  const sw::StandardFloatMode mode;
  sw::api::give(tooltip, nullptr);
  SW_CHECK(sw::api::usable(world));
  const sw::Value subject = sw::from_handle(entity_or_instance);
  sw::Tooltip found;
  if (sw::is_instance(subject)) {
    if (effect != 0 || count != 0 || source != 0)
      return world->fail(SW_INVALID, sw::api::complaint("an instance has its own effect, arguments and source"));
    SW_CHECK(world->finish(world->core->tooltip(subject, found)));
  } else {
    sw::Id index = sw::no_id;
    SW_CHECK(sw::api::resolve(world, SW_EFFECT, effect, "an effect", index));
    SW_CHECK(world->take_arguments(effect, args, count));
    SW_CHECK(world->finish(world->core->tooltip(subject, index, world->taken(), sw::from_handle(source), found)));
  }
  if (tooltip) *tooltip = sw::api::write_tooltip(*world, found, entity_or_instance);
  return SW_OK;
}

sw_status sw_roll_arguments(sw_world* world, sw_id effect, const sw_arg* args, size_t count, uint64_t seed,
                            const sw_outcome** rolled) {
  const sw::StandardFloatMode mode;
  sw::api::give(rolled, nullptr);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_EFFECT, effect, "an effect", index));
  SW_CHECK(world->take_arguments(effect, args, count));
  std::vector<sw::Argument> found;
  SW_CHECK(world->finish(world->core->roll_arguments(index, world->taken(), seed, found)));
  sw::api::HeldOutcome& held = world->rolled;
  held.args.clear();
  const auto stacks = static_cast<sw::Id>(world->core->rules().fields.size());
  for (const auto& [field, value] : found)
    held.args.push_back(
        {world->catalog().id(SW_PARAMETER, field == sw::stacks_field ? stacks : field), sw::api::to_host(value)});
  held.lent = {held.args.data(), held.args.size(), false};
  sw::api::give(rolled, &held.lent);
  return SW_OK;
}
