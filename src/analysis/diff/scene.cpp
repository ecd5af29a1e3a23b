#include "analysis/diff/scene.h"

#include <algorithm>

#include "analysis/diff/ranges.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"

namespace sw {
namespace {

std::string bracketed(const std::vector<std::string>& list) { return join("(", comma_list(list), ")"); }

}  // namespace

std::string effect_title(const Effect& effect) {
  return effect.display.hidden ? "an effect that is not shown" : effect.title();
}

std::string input_title(const Member& input) {
  return input.display.hidden ? "an input that is not shown" : in_sentence(input);
}

std::string member_text(const std::string& entity, const Member& member, const std::string& arguments) {
  const std::string read = join(entity, ".", member.name, arguments == "()" ? "" : arguments);
  return member.form == Form::List ? join("count(", read, ")") : read;
}

Scene::Scene(Setting& setting, Subjects subjects, const Specimen* bearer, Twins effect)
    : setting_(&setting), effect_(effect) {
  probe.subjects = std::move(subjects);
  Measure& measure = probe.measure;
  measure.tried = Tried::Call;
  if (!bearer) return;

  const Rules& rules = setting.rules(1);
  const bool plain = bearer->preset == neither;
  const Named& named =
      plain ? static_cast<const Named&>(rules.kinds[bearer->kind[1]]) : rules.presets[bearer->preset[1]];
  measure.tried = effect != neither ? Tried::Effect : plain ? Tried::Kind : Tried::Preset;
  measure.who = named.name;
  measure.bearer = plain && rules.kinds.size() == root_kind + 1 ? "" : named.title();
  measure.hidden = named.display.hidden || rules.kinds[bearer->kind[1]].display.hidden;
  add_actor(*bearer, "");

  // Making an entity costs as much as its kind is large, so it is made once unless it may differ from case to case.
  const auto starts = [&](int side) {
    return std::ranges::count(setting.rules(side).kinds[bearer->kind[side]].handlers, Trigger::Start,
                              &Handler::trigger) > 0;
  };
  actors_[0].fresh = actors_[0].fresh && (!plain || starts(0) || starts(1));

  if (effect == neither) return;
  const Effect& declared = rules.effects[effect[1]];
  measure.who += " with " + declared.name;
  measure.effect = effect_title(declared);
  // What a change to it moves is told, though not whose doing that is.
  const auto has_changed = [&](const Fact& fact) { return !setting.claims.of(fact).empty(); };
  if (declared.display.hidden) {
    const Item& item = setting.sides.after.item(declared);
    measure.hidden =
        measure.hidden || (std::ranges::none_of(item.facts, has_changed) &&
                           std::ranges::none_of(setting.sides.before.items[item.counterpart].facts, has_changed));
  }
  const Twins giver = {setting.rules(0).effects[effect[0]].source, declared.source};
  if (giver == neither) return;
  const Specimen* source =
      setting.specimen_of({giver[0] == no_id ? root_kind : giver[0], giver[1] == no_id ? root_kind : giver[1]});
  if (source) source_ = add_actor(*source, "source");
}

// `holder` is about to link to it by `way`. Where its own `on start` would do that, it is handed the holder.
std::string Scene::add_actor(const Specimen& specimen, std::string title, Id holder, Id way) {
  const size_t index = actors_.size();
  actors_.push_back({specimen, join("_a", index), std::move(title), index > 0 || !setting_->options.has_self});
  for (const NeededLink& needed : setting_->links_needed(specimen)) {
    const auto link = [&](int side) -> const Member& { return setting_->rules(side).members[needed.link[side]]; };
    const Specimen* other = setting_->specimen_of({link(0).type.of, link(1).type.of});
    const bool is_way_back = holder != no_id && needed.back == way;
    if (!is_way_back && (!other || !setting_->links_needed(*other).empty())) continue;
    const std::string name = is_way_back ? actors_[holder].name : add_actor(*other, title_through(index, link(1)));
    if (!is_way_back) actors_.back().holder = static_cast<Id>(index);
    swept_.emplace(index, &link(1));
    for (const int side : {0, 1}) actors_[index].links[side].push_back(join(link(side).name, " = ", name));
  }
  births_.push_back(index);
  return actors_[index].name;
}

std::string Scene::title_through(size_t holder, const Named& way) const {
  const std::string& owner = actors_[holder].title;
  return join(owner, owner.empty() ? "" : "'s ", in_sentence(way));
}

std::optional<size_t> Scene::add_linked(size_t holder, Twins link, Twins kind, const std::string& suffix) {
  const Specimen* specimen = setting_->specimen_of(kind);
  if (!specimen) return std::nullopt;
  const std::string from = actors_[holder].name;
  const Member& way = setting_->rules(1).members[link[1]];
  const Named& named = way.form == Form::List ? static_cast<const Named&>(setting_->rules(1).kinds[kind[1]]) : way;
  const size_t index = actors_.size();
  const std::string to = add_actor(*specimen, title_through(holder, named) + suffix, static_cast<Id>(holder), link[1]);
  actors_[index].holder = static_cast<Id>(holder);
  for (const int side : {0, 1}) {
    const std::vector<Member>& members = setting_->rules(side).members;
    const Member& member = members[link[side]];
    if (member.reverses != no_id) {
      links_[side] += join(to, ".", members[member.reverses].name, " = ", from, "\n");
    } else {
      links_[side] += join(from, ".", member.name, member.form == Form::List ? " += " : " = ", to, "\n");
    }
  }
  return index;
}

std::optional<size_t> Scene::lay_path(const Paths& paths) {
  std::optional<size_t> at = 0;
  if (paths[1].root == Path::World) {
    at = actors_.size();
    add_actor({{world_kind, world_kind}}, "world");
  } else if (paths[1].root == Path::Source) {
    const Specimen* giver = setting_->specimen_of({paths[0].root_kind, paths[1].root_kind});
    if (source_.empty() && giver) source_ = add_actor(*giver, "source");
    if (source_.empty()) return std::nullopt;
    at = static_cast<size_t>(std::ranges::find(actors_, source_, &Actor::name) - actors_.begin());
  }
  for (size_t i = 0; at && i < paths[1].hops.size(); ++i) {
    const auto& [before, after] = std::tie(paths[0].hops[i], paths[1].hops[i]);
    swept_.emplace(*at, &setting_->rules(1).members[after.link]);
    at = add_linked(*at, {before.link, after.link}, {before.kind, after.kind});
  }
  return at;
}

// An empty list would hide whatever goes through it, and with one item a sum is the same as a maximum.
void Scene::fill_list(size_t holder, Id list) {
  if (list == no_id || actors_[holder].is_linked() || probe.measure.tried == Tried::Preset) return;
  const Member& member = setting_->rules(1).members[list];
  const Twins ids = setting_->sides.ids(member);
  if (ids[0] == no_id || !swept_.emplace(holder, &member).second) return;
  const Type old_type = setting_->rules(0).members[ids[0]].type;
  if (old_type.tag != Type::List || member.type.tag != Type::List) return;
  const Twins kind = {old_type.of, member.type.of};
  if (add_linked(holder, ids, kind, " 1")) actors_[*add_linked(holder, ids, kind, " 2")].spare = true;
}

// If a rule asks whether it is filled, it is tried empty too.
void Scene::fill_link(size_t holder, Id link) {
  if (link == no_id || actors_[holder].is_linked() || probe.measure.tried == Tried::Preset) return;
  const Member& member = setting_->rules(1).members[link];
  const Twins ids = setting_->sides.ids(member);
  if (ids[0] == no_id || is_fixed(holder, link) || !swept_.emplace(holder, &member).second) return;
  const Member& old_member = setting_->rules(0).members[ids[0]];
  const Twins kind = {old_member.type.of, member.type.of};
  const Specimen* other = old_member.form == Form::Link ? setting_->specimen_of(kind) : nullptr;
  if (!other || is_full() || !setting_->links_needed(*other).empty()) return hold(holder, member);
  if (!setting_->usage[0].is_tested(ids[0]) && !setting_->usage[1].is_tested(link)) {
    add_linked(holder, ids, kind);
    return;
  }
  Variable filled = *range_of(setting_->sides, {{{bool_type}, {bool_type}}});
  filled.usual = 0;
  const std::string variable =
      add_variable(std::move(filled), name_through(holder, member), title_through(holder, member), {});
  for (std::string& lines : links_) lines += join("if ", variable, " {\n");
  add_linked(holder, ids, kind);
  for (std::string& lines : links_) lines += "}\n";
}

Both Scene::arguments(const Named& callee, const std::array<const std::vector<Parameter>*, 2>& parameters) {
  // To give an argument would hide a change to its default.
  const bool keeps_defaults =
      !setting_->subjects(callee, neither, [](const Fact& fact) { return fact.role == Fact::Defaults; }).empty();
  std::array<std::vector<std::string>, 2> list;
  for (size_t i = 0; i < std::min(parameters[0]->size(), parameters[1]->size()); ++i) {
    const std::array pair = {&(*parameters[0])[i], &(*parameters[1])[i]};
    const std::array domains = {pair[0]->local->domain, pair[1]->local->domain};
    const std::string& name = pair[1]->name;
    const Type::Tag tag = domains[0].type.tag == domains[1].type.tag ? domains[1].type.tag : Type::Error;
    std::string argument;
    if (tag == Type::Entity) {
      const Specimen* specimen = setting_->specimen_of({domains[0].type.of, domains[1].type.of});
      if (specimen) argument = add_actor(*specimen, name);
    } else if (tag == Type::Instance) {
      const Twins effect = setting_->example_of(domains[1].type.of);
      const Specimen* specimen = effect == neither ? nullptr : setting_->specimen_of(setting_->bearer_of(effect));
      if (specimen) {
        const std::string bearer = add_actor(*specimen, name + "'s bearer");
        argument = join("_e", i);
        for (const int side : {0, 1})
          preparation_[side] += join("let ", argument, " = apply ", setting_->rules(side).effects[effect[side]].name,
                                     " to ", bearer, " by ", bearer, "\n");
      }
    } else if (!keeps_defaults || !pair[0]->initial || !pair[1]->initial) {
      auto values = values_of(domains, pair[0]->initial ? pair[1]->initial : nullptr, true, {pair[0], pair[1]});
      if (values) argument = add_variable(std::move(*values), name, pair[1]->title(), {});
    }
    if (argument.empty()) probe.measure.held.push_back(in_sentence(*pair[1]));
    probe.whole = probe.whole && !argument.empty() && !domains[1].type.is_reference();
    for (int side = 0; side < 2 && !argument.empty(); ++side)
      list[side].push_back(join(pair[side]->name, " = ", argument));
  }
  return {bracketed(list[0]), bracketed(list[1])};
}

std::string Scene::formula(int side, const Expr& expr) const {
  return Printer(setting_->rules(side)).from_outside("_a0", "_it").formula(expr, Grip::Whole);
}

void Scene::wait_for_phase(int phase) {
  if (phase <= 0) return;
  probe.measure.moment = "in " + phase_title(setting_->rules(1), setting_->rules(1).effects[effect_[1]], phase);
  for (const int side : {0, 1}) {
    const std::vector<Phase>& phases = setting_->rules(side).effects[effect_[side]].phases;
    for (size_t i = 0; i < static_cast<size_t>(phase) && i < phases.size() && phases[i].duration; ++i)
      preparation_[side] += join("wait ", formula(side, *phases[i].duration), "\n");
  }
}

void Scene::let_time_pass(int phase) {
  ages_ = true;
  if (!setting_->options.after[1].empty()) return;
  wait_for_phase(phase);
  if (reads_time_ && probe.measure.tried != Tried::Preset) sweep_time(std::max(phase, 0));
}

void Scene::then(const Both& statement) {
  for (const int side : {0, 1}) trigger_[side] += statement[side] + "\n";
}

std::string Scene::application(int side, Twins effect, const std::string& arguments) const {
  const Effect& declared = setting_->rules(side).effects[effect[side]];
  const std::string source = effect == effect_ ? source_ : declared.source == no_id ? "" : "_a0";
  return join("apply ", declared.name, arguments, " to _a0", source.empty() ? "" : " by ", source, "\n");
}

Probe Scene::finish(const Both& column, bool as_change) const {
  Probe out = probe;
  const Both after = has_swept_ ? setting_->options.after : Both();
  if (!after[1].empty()) {
    std::string& moment = out.measure.moment;
    moment = join("after ", after[1], moment.empty() ? "" : ", ", moment);
    out.waits = true;
    out.whole = false;
  }
  for (const int side : {0, 1}) {
    const Rules& rules = setting_->rules(side);
    std::string entities = world_inputs_[side];
    std::string values;
    for (const size_t index : births_) {
      const Actor& actor = actors_[index];
      const Specimen& specimen = actor.specimen;
      const std::string& kind = rules.kinds[specimen.kind[side]].name;
      const std::string& name = specimen.preset == neither ? kind : rules.presets[specimen.preset[side]].name;
      const bool is_world = specimen.kind[side] == world_kind;
      const bool at_birth = actor.fresh && order != ApplyThenSet;
      std::vector<std::string> given = actor.links[side];
      if (at_birth) std::ranges::copy(actor.inputs[side], std::back_inserter(given));
      const std::string creation = name + bracketed(given);
      entities += join("let ", actor.name, " = ", is_world ? "world" : actor.fresh ? creation : "self", "\n");
      for (const std::string& input : actor.inputs[side]) values += at_birth ? "" : join(actor.name, ".", input, "\n");
      if (!actor.fresh && !is_world) out.stage[side] = name + "()";
    }
    entities += links_[side];
    if (out.stage[side].empty() && setting_->options.has_self && !setting_->specimens.empty())
      out.stage[side] = rules.kinds[setting_->specimens[0].kind[side]].name + "()";
    values += cells_[side] + pools[side];

    std::string apply;
    if (effect_ != neither) {
      apply = application(side, effect_, parameters_[side].empty() ? "" : bracketed(parameters_[side]));
      if (!copies_.empty()) apply = join("repeat ", copies_, " {\n", apply, "}\n");
      apply += join("let _it = newest(_e in _a0.", rules.effects[effect_[side]].name, ")\n");
    }
    // A stat is read once the time has passed. What has a moment of its own only starts then.
    const std::string wait = after[side].empty() ? "" : join("wait ", after[side], "\n");
    apply += preparation_[side] + (ages_ ? wait : "");
    const std::string first = ages_ ? "" : wait;
    const std::string baseline = as_change ? join("_before = ", column[side], "\n") : "";
    const auto batch = [](const std::string& lines) { return lines.empty() ? "" : join("batch {\n", lines, "}\n"); };
    std::string& script = out.script[side] = join(entities, "let _before = 0\n");
    out.entities_end[side] = script.size();
    switch (order) {
      case SetThenApply: script += join(batch(values), first, apply, baseline); break;
      case ApplyIsMeasured: script += join(batch(values), first, baseline, apply); break;
      case ApplyThenSet: script += join(first, apply, batch(values + baseline)); break;
    }
    script += join(trigger_[side], "return ", column[side], as_change ? " - _before" : "");
  }
  return out;
}

}  // namespace sw
