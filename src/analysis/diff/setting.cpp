#include "analysis/diff/setting.h"

#include <algorithm>

namespace sw {
namespace {

bool has_range(const Rules& rules, Id kind) {
  const auto ranged = [](const Definition* d) { return d->form == Form::Input && number::finite(d->domain.high); };
  return std::ranges::any_of(rules.kinds[kind].definitions, ranged);
}

}  // namespace

Setting::Setting(const Comparison& comparison, const Claims& claims_in, const ProbeOptions& options_in)
    : sides(comparison),
      claims(claims_in),
      options(options_in),
      reach{ReachFinder(rules(0)), ReachFinder(rules(1))},
      usage{Usage(rules(0)), Usage(rules(1))},
      chances(find_chances(rules(1))) {
  for (const Kind& kind : rules(1).kinds) {
    const Twins ids = sides.ids(kind);
    if (ids[0] == no_id || ids[1] == world_kind) continue;
    Specimen& specimen = specimens.emplace_back(Specimen{ids});
    // A kind with no range of numbers is a blank form, whose zeros would hide every factor. A plain preset fills it in.
    if (has_range(rules(1), ids[1])) continue;
    for (const Preset& preset : rules(1).presets) {
      const bool plain = std::ranges::all_of(preset.creation->operands, &Expr::derived);
      if (preset.creation->id != ids[1] || !plain || preset.display.hidden) continue;
      const Twins twins = sides.ids(preset);
      if (twins[0] == no_id || rules(0).presets[twins[0]].creation->id != ids[0]) continue;
      specimen.preset = twins;
      break;
    }
  }
  // The kinds with the most to them, such as a game's hero, make the most telling bearers.
  std::ranges::stable_sort(specimens, std::greater(), [&](const Specimen& specimen) {
    const Kind& kind = rules(1).kinds[specimen.kind[1]];
    return std::tuple(!kind.display.hidden, has_range(rules(1), specimen.kind[1]), kind.definitions.size());
  });
  for (const Claim& claim : claims.list) {
    for (const Fact* fact : claim.facts[1]) {
      for (const Id mention : fact->mentions) near.insert(sides.after.items[mention].named);
    }
  }
}

Subjects Setting::subjects(const Named& named, Twins kind, const std::function<bool(const Fact&)>& wanted) const {
  const Item& item = sides.after.item(named);
  Subjects found;
  for (const int side : {0, 1}) {
    if (side == 0 && item.counterpart == no_id) continue;
    for (const Fact& fact : sides[side].facts(side == 0 ? sides.before.items[item.counterpart] : item, kind[side])) {
      if (wanted(fact)) merge_into(found, claims.of(fact));
    }
    if (item.sort != ItemSort::Member || kind[side] == no_id || rules(side).kinds[kind[side]].innate.empty()) continue;
    const Id target = side == 0 ? item.counterpart : sides.after.item_of(named);
    for (const Fact& fact : sides[side].item(rules(side).kinds[kind[side]]).facts) {
      if (fact.target == target && !fact.path && wanted(fact)) merge_into(found, claims.of(fact));
    }
  }
  return found;
}

std::optional<Paths> Setting::paths_like(int side, const Path& path) const {
  Paths paths = {path, path};
  Path& other = paths[1 - side];
  const auto twin = [&](const Named& named) { return sides.ids(named, side)[1 - side]; };
  other.root_kind = twin(rules(side).kinds[path.root_kind]);
  for (Path::Hop& hop : other.hops) {
    hop = {twin(rules(side).members[hop.link]), twin(rules(side).kinds[hop.kind])};
    if (hop.link == no_id || hop.kind == no_id) return std::nullopt;
  }
  return other.root_kind == no_id ? std::nullopt : std::optional(paths);
}

bool Setting::has_member(Twins kind, Twins member) const {
  const auto has = [&](int side) { return rules(side).is_a(kind[side], rules(side).members[member[side]].kind); };
  return member[0] != no_id && has(0) && has(1);
}

const Specimen* Setting::specimen_of(Twins kind) const {
  const auto found = std::ranges::find_if(specimens, [&](const Specimen& specimen) {
    return rules(0).is_a(specimen.kind[0], kind[0]) && rules(1).is_a(specimen.kind[1], kind[1]);
  });
  return found == specimens.end() ? nullptr : &*found;
}

Twins Setting::bearer_of(Twins effect) const {
  return {rules(0).effects[effect[0]].bearer, rules(1).effects[effect[1]].bearer};
}

std::vector<NeededLink> Setting::links_needed(const Specimen& specimen) const {
  std::vector<NeededLink> needed;
  const auto is_given = [&](Id link) {
    const Id preset = specimen.preset[1];
    return preset != no_id &&
           std::ranges::count(rules(1).presets[preset].creation->arguments, link, &Assignment::id) > 0;
  };
  const auto note = [&](const Access& access) {
    const bool writes = access.kind == Access::Assign || access.kind == Access::Apply || access.kind == Access::Emit;
    const Expr* way = writes && access.at ? access.at->operands[0] : nullptr;
    if (!way || way->node != Node::Member || (*way)[0].node != Node::Self || is_given(way->id)) return;
    const Twins link = sides.ids(rules(1).members[way->id]);
    const auto is_link = [&](int side) { return rules(side).members[link[side]].form == Form::Link; };
    if (!has_member(specimen.kind, link) || !is_link(0) || !is_link(1)) return;
    auto known = std::ranges::find(needed, link, &NeededLink::link);
    if (known == needed.end()) known = needed.insert(known, {link});
    if (access.kind == Access::Assign && rules(1).members[access.id].type.is_reference()) known->back = access.id;
  };
  for (const Handler* handler : rules(1).kinds[specimen.kind[1]].handlers) {
    if (handler->trigger == Trigger::Start) for_each_access(rules(1), handler->body, note);
  }
  return needed;
}

Twins Setting::example_of(Id family) const {
  const auto [known, is_new] = examples_.try_emplace(family, neither);
  if (!is_new) return known->second;
  for (const Id id : rules(1).family_members(family)) {
    const Twins ids = sides.ids(rules(1).effects[id]);
    if (ids[0] != no_id && !rules(0).effects[ids[0]].abstract) return known->second = ids;
  }
  return neither;
}

}  // namespace sw
