#include "analysis/diff/deeds.h"

#include <algorithm>

#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

std::string owned(const Scene::Actor& actor, const std::string& title) {
  return actor.title.empty() ? in_sentence(title) : join(actor.title, "'s ", in_sentence(title));
}

void add_probe(Probe probe, std::string stat, const std::string& title, std::array<Type, 2> types,
               std::vector<Probe>& probes) {
  probe.measure.stat = std::move(stat);
  probe.measure.title = capitalized(title);
  probe.measure.types = types;
  probe.pure = probe.whole = false;
  probes.push_back(std::move(probe));
}

// Notes the variables that one probe has, and another leaves at their defaults.
void hold_what_varies(const Probe& swept, Probe& plain) {
  std::vector<std::string>& held = plain.measure.held;
  for (size_t i = plain.variables.size(); i < swept.variables.size(); ++i)
    held.push_back(in_sentence(swept.variables[i].axis.title));
  for (const std::string& title : swept.measure.held) {
    if (std::ranges::count(held, title) == 0) held.push_back(title);
  }
}

class DeedWatcher {
 public:
  // Either block may be null.
  DeedWatcher(Setting& setting, std::array<const Block*, 2> blocks, Twins effect, Subjects own,
              std::vector<Probe>& probes)
      : subjects(std::move(own)), setting_(setting), probes_(probes) {
    for (const int side : {0, 1}) {
      if (!blocks[side]) continue;
      Consequences found = setting.reach[side].consequences(*blocks[side], effect[side]);
      for (const Block* block : found.blocks) merge_into(subjects, setting.claims.of(*block));
      accesses[side] = std::move(found.accesses);
    }
  }

  // `scene` is ready to run, and has swept nothing but arguments. Gives it with the rest swept.
  Scene watch(const Scene& scene) {
    std::set<Id> members;
    std::set<Id> families;
    for (const int side : {0, 1}) {
      const Rules& rules = setting_.rules(side);
      const auto add = [&](std::set<Id>& list, const Named& named) {
        const Twins ids = setting_.sides.ids(named, side);
        if (ids[0] != no_id && ids[1] != no_id) list.insert(ids[1]);
      };
      for (const Access& access : accesses[side]) {
        const Access::Kind kind = access.kind;
        if (kind == Access::Assign) add(members, rules.members[access.id]);
        const bool changes_effects = kind == Access::Apply || kind == Access::Remove;
        if (changes_effects && rules.effects[access.id].purpose == Effect::Edge)
          add(members, rules.members[rules.effects[access.id].serves]);
        if (changes_effects || kind == Access::Adjust || kind == Access::AssignField)
          add(families, rules.effects[access.id]);
        if (kind != Access::Apply) continue;
        for (const Modifier* modifier : rules.effects[access.id].modifiers)
          add(members, rules.members[modifier->member]);
      }
    }
    Scene swept = scene;
    swept.sweep(accesses);
    const Scene::Actor world{{{world_kind, world_kind}}, "world"};
    for (const Id member : members) {
      if (setting_.rules(1).members[member].kind == world_kind) watch_member(scene, swept, world, member);
      for (const Scene::Actor& actor : swept.actors()) {
        if (actor.specimen.kind[1] != world_kind && !actor.spare) watch_member(scene, swept, actor, member);
      }
    }
    for (const Scene::Actor& actor : swept.actors()) {
      if (actor.spare) continue;
      for (const Id family : families) probe_instances(setting_, swept, actor, family, probes_);
    }
    return swept;
  }

  Subjects subjects;
  std::array<Accesses, 2> accesses;

 private:
  void watch_member(const Scene& plain, const Scene& swept, const Scene::Actor& actor, Id id) {
    const Member& member = setting_.rules(1).members[id];
    const Twins ids = setting_.sides.ids(member);
    const std::array pair = {&setting_.rules(0).members[ids[0]], &member};
    if (!setting_.has_member(actor.specimen.kind, ids)) return;
    const Definition& definition = setting_.rules(1).definition(actor.specimen.kind[1], id);
    Scene asking = swept;
    const bool indexed = member.stores_cells() || !std::ranges::all_of(member.context, &Parameter::initial);
    const Both index = indexed ? asking.arguments(member, {&pair[0]->context, &member.context}) : Both();
    const Both value = in_both([&](int side) { return member_text(actor.name, *pair[side], index[side]); });
    asking.probe.measure.display.lower_is_better = member.display.lower_is_better;
    asking.probe.measure.hidden = asking.probe.measure.hidden || member.display.hidden;
    const std::string title = owned(actor, member.title());

    // It is the damage that has changed, and not what is left.
    const bool as_change = definition.stored() && pair[0]->type == number_type && member.type == number_type;
    Probe change = asking.finish(value, as_change);
    if (as_change) change.loss_title = "Loss of " + title;
    add_probe(std::move(change), member.name, as_change ? "Change in " + title : title, {pair[0]->type, member.type},
              probes_);
    if (definition.form != Form::Pool || !definition.high || plain.order == Scene::ApplyThenSet) return;
    if (indexed || actor.is_linked()) return;

    // A pool hides whatever goes past its bounds, so to start emptying or filling one at a stroke is an outcome too.
    for (const bool fills : {false, true}) {
      Scene whole = plain;
      whole.probe.measure.hidden = asking.probe.measure.hidden;
      whole.sweep({});
      hold_what_varies(swept.probe, whole.probe);
      std::erase(whole.probe.measure.held, title);
      whole.pools = in_both([&](int side) {
        const std::string& pool = value[side];
        return fills ? join(pool, " = ceil(lerp(", pool, ".min, ", pool, ".max, 5%))\n")
                     : join(pool, " = ", pool, ".max\n");
      });
      Probe probe = whole.finish(
          in_both([&](int side) { return join(value[side], " == ", value[side], fills ? ".max" : ".min"); }));
      // Where an argument is a guess, some guess is bound to lie at the edge.
      for (Variable& variable : probe.variables) {
        if (!variable.axis.complete && !variable.axis.points.empty()) variable.axis.points.resize(1);
        variable.stretched = false;
        if (variable.usual >= variable.axis.size()) variable.usual = no_id;
      }
      add_probe(std::move(probe), member.name, join("Whether ", title, fills ? " fills up" : " runs out"),
                {bool_type, bool_type}, probes_);
    }
  }

  Setting& setting_;
  std::vector<Probe>& probes_;
};

}  // namespace

void probe_instances(const Setting& setting, const Scene& scene, const Scene::Actor& actor, Id family,
                     std::vector<Probe>& probes) {
  const Effect& declared = setting.rules(1).effects[family];
  const Twins ids = setting.sides.ids(declared);
  if (ids[0] == no_id || !setting.rules(1).is_a(actor.specimen.kind[1], declared.bearer)) return;
  const auto add = [&](const Both& part, const std::string& title) {
    const Both column = in_both([&](int side) {
      return join("sum(_e in ", actor.name, ".", setting.rules(side).effects[ids[side]].name, ": _e.", part[side], ")");
    });
    add_probe(scene.finish(column), join(declared.name, ".", part[1]),
              join(title, " of ", owned(actor, declared.title())), {number_type, number_type}, probes);
    probes.back().measure.hidden = probes.back().measure.hidden || declared.display.hidden;
  };
  add({"stacks", "stacks"}, "Stacks");
  if (declared.has(ClauseKind::Lasts)) add({"remaining", "remaining"}, "Time left");
  for (const Id id : declared.parameters) {
    const Field& field = setting.rules(1).fields[id];
    const Id old_id = setting.sides.ids(field)[0];
    if (old_id != no_id && field.domain.type == number_type)
      add({setting.rules(0).fields[old_id].name, field.name}, field.title());
  }
}

void probe_replacing(Setting& setting, const Specimen& bearer, Twins effect, Id family, Subjects subjects,
                     std::vector<Probe>& probes) {
  const Twins other = setting.example_of(family);
  if (other == neither || other == effect) return;
  Scene scene(setting, std::move(subjects), &bearer, effect);
  scene.sweep({});
  scene.pools = in_both([&](int side) { return scene.application(side, other); });
  scene.probe.measure.moment = "applied over " + in_sentence(effect_title(setting.rules(1).effects[other[1]]));
  probe_instances(setting, scene, scene.actors()[0], other[1], probes);
}

void probe_action(Setting& setting, Twins action, std::vector<Probe>& probes) {
  const std::array pair = {&setting.rules(0).actions[action[0]], &setting.rules(1).actions[action[1]]};
  DeedWatcher watcher(setting, {&pair[0]->body, &pair[1]->body}, neither,
                      setting.subjects(*pair[1], neither, [](const Fact&) { return true; }), probes);
  if (watcher.subjects.empty()) return;
  Scene scene(setting, watcher.subjects, nullptr);
  scene.probe.measure.who = pair[1]->name;
  scene.probe.measure.bearer = pair[1]->title();
  scene.probe.measure.hidden = pair[1]->display.hidden;
  const Both arguments = scene.arguments(*pair[1], {&pair[0]->parameters, &pair[1]->parameters});
  const bool gives = pair[0]->result.tag != Type::Void && pair[1]->result.tag != Type::Void;
  scene.then(in_both([&](int side) { return join(gives ? "let _result = " : "", pair[side]->name, arguments[side]); }));
  const Scene swept = watcher.watch(scene);
  if (gives)
    add_probe(swept.finish({"_result", "_result"}), "result", "Result", {pair[0]->result, pair[1]->result}, probes);
}

void probe_handler(Setting& setting, const Specimen& bearer, Twins effect, const std::array<const Fact*, 2>& facts,
                   Subjects subjects, std::vector<Probe>& probes) {
  const auto body = [&](int side) { return facts[side] ? facts[side]->statements : nullptr; };
  DeedWatcher watcher(setting, {body(0), body(1)}, effect, std::move(subjects), probes);
  if (watcher.subjects.empty()) return;

  // One that a pack lacks is set off there as it is in the other.
  const int owner = facts[1] ? 1 : 0;
  const Handler& handler = *facts[owner]->handler;
  const Rules& rules = setting.rules(owner);
  for (const int side : {0, 1}) {
    if (!facts[side] || !facts[side]->formula) continue;
    const Accesses heading = accesses_of(setting.rules(side), *facts[side]->formula);
    watcher.accesses[side].insert(watcher.accesses[side].begin(), heading.begin(), heading.end());
  }
  Scene scene(setting, watcher.subjects, &bearer, effect);
  scene.wait_for_phase(handler.phase);
  const std::string phase = scene.probe.measure.moment;
  const auto at = [&](const std::string& moment) {
    scene.probe.measure.moment = join(phase, phase.empty() ? "" : ", ", moment);
  };
  const auto run = [&](const std::string& statement) { scene.then({statement, statement}); };
  const auto is_timed = [&](int side) {
    const Effect* declared = effect == neither ? nullptr : &setting.rules(side).effects[effect[side]];
    return declared &&
           (declared->has(ClauseKind::Lasts) || (!declared->phases.empty() && declared->phases.back().duration));
  };
  const bool timed = is_timed(0) && is_timed(1);

  switch (handler.trigger) {
    case Trigger::Start:
      at("as it starts");
      scene.order = Scene::ApplyIsMeasured;
      if (effect != neither) break;
      // What is stored has no earlier amount, so this is measured as the kind's members are.
      return;
    case Trigger::Expire:
    case Trigger::End:
      at("as it ends");
      run(effect == neither                     ? "destroy _a0"
          : handler.phase != any_phase || timed ? "wait _it.remaining"
                                                : "_it.stacks = 0");
      break;
    case Trigger::Again:
      at("applied again");
      scene.then(in_both([&](int side) { return scene.application(side, effect); }));
      break;
    case Trigger::Every: {
      Scene whole = scene;
      at("each time");
      scene.then(in_both([&](int side) {
        const int of = facts[side] ? side : owner;
        return "wait " + scene.formula(of, *facts[of]->formula);
      }));
      if (!timed) break;
      whole.probe.measure.moment = "until it has run out";
      whole.then({"wait _it.remaining", "wait _it.remaining"});
      watcher.watch(whole);
      break;
    }
    case Trigger::Applying: {
      const Id family = setting.sides.ids(rules.effects[handler.subject], owner)[1];
      const Twins other = family == no_id ? neither : setting.example_of(family);
      if (other == neither) return;
      at("as it gains " + in_sentence(effect_title(setting.rules(1).effects[other[1]])));
      scene.then(in_both([&](int side) { return "let _gained = " + scene.application(side, other); }));
      watcher.accesses[1].push_back({Access::Adjust, other[1]});
      break;
    }
    case Trigger::Event: {
      const Twins event = setting.sides.ids(rules.events[handler.subject], owner);
      if (event[0] == no_id || event[1] == no_id) return;
      const std::array pair = {&setting.rules(0).events[event[0]], &setting.rules(1).events[event[1]]};
      at("on " + in_sentence(*pair[1]));
      const Both arguments = scene.arguments(*pair[1], {&pair[0]->parameters, &pair[1]->parameters});
      scene.then(
          in_both([&](int side) { return join("let _event = emit ", pair[side]->name, arguments[side], " on _a0"); }));
      const Scene swept = watcher.watch(scene);
      add_probe(swept.finish({"_event.cancelled", "_event.cancelled"}), "cancelled", "Cancelled",
                {bool_type, bool_type}, probes);
      for (size_t i = 0; i < std::min(pair[0]->parameters.size(), pair[1]->parameters.size()); ++i) {
        const auto parameter = [&](int side) -> const Parameter& { return pair[side]->parameters[i]; };
        add_probe(swept.finish(in_both([&](int side) { return "_event." + parameter(side).name; })), parameter(1).name,
                  parameter(1).title(), {parameter(0).local->domain.type, parameter(1).local->domain.type}, probes);
      }
      return;
    }
    case Trigger::Whenever:
    case Trigger::Change:
      at("as what it watches changes");
      scene.order = Scene::ApplyThenSet;
      break;
  }
  watcher.watch(scene);
}

}  // namespace sw
