#include "analysis/diff/far.h"

#include "analysis/diff/deeds.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

// A summary cannot tell the bearer from the entities on the path, so each is swept for whatever it has of these.
std::array<Accesses, 2> read_of_anyone(const Setting& setting, const FarReach& reach) {
  std::array<Accesses, 2> roots;
  for (const int side : {0, 1}) {
    const Fact* fact = side == reach.side ? reach.fact : reach.fact->twin;
    for (const Access& access : fact ? accesses_of(setting.rules(side), *fact) : Accesses()) {
      for (const uint8_t owner : {whose::own, whose::anyone}) roots[side].emplace_back(access).whose = owner;
    }
  }
  return roots;
}

}  // namespace

void probe_far(Setting& setting, Scene scene, const FarReach& reach, std::vector<Probe>& probes) {
  const std::optional<Paths> paths = setting.paths_like(reach.side, *reach.fact->path);
  const std::optional<size_t> end = paths ? scene.lay_path(*paths) : std::nullopt;
  if (!end) return;
  const Scene::Actor target = scene.actors()[*end];
  scene.outfits_bearer = false;
  scene.probe.whole = false;
  const std::array<Accesses, 2> roots = read_of_anyone(setting, reach);

  for (const Id id : reach.members) {
    const Member& member = setting.rules(1).members[id];
    const Twins ids = setting.sides.ids(member);
    if (!setting.has_member(target.specimen.kind, ids) || !has_steps(member.form) || member.type.is_reference())
      continue;
    const std::array pair = {&setting.rules(0).members[ids[0]], &member};
    Scene asking = scene;
    const Both arguments = asking.arguments(member, {&pair[0]->context, &member.context});
    std::array<Accesses, 2> all = roots;
    for (const int side : {0, 1})
      all[side].push_back({.kind = Access::Member, .id = ids[side], .whose = whose::anyone});
    asking.sweep(all);
    asking.let_time_pass(reach.fact->phase);
    Probe probe =
        asking.finish(in_both([&](int side) { return member_text(target.name, *pair[side], arguments[side]); }));
    probe.measure.display = member.display;
    probe.measure.chance = setting.chances.contains(&member);
    Measure& measure = probes.emplace_back(titled(std::move(probe), member, {pair[0]->type, member.type})).measure;
    if (!target.title.empty()) measure.title = capitalized(join(target.title, "'s ", in_sentence(member)));
  }
  if (reach.given == no_id) return;
  scene.sweep(roots);
  scene.let_time_pass(reach.fact->phase);
  probe_instances(setting, scene, target, reach.given, probes);
}

}  // namespace sw
