// How entities and instances begin, pass through phases, and end.
#include "model/model.h"

namespace oracle {

Model::Model(const Pack& rules, uint64_t seed) : pack(&rules) {
  reseed(seed);
  new_entity(world_kind);
}

int Model::new_entity(int kind) {
  Entity& made = entities[++last_id_];
  made.kind = kind;
  for (int member = 0; member < size_of(pack->members); ++member) {
    const Member& of = pack->members[member];
    if (!pack->has(kind, member)) continue;
    if (of.form == Member::List && !of.by) made.lists[member] = {};
    if (of.form != Member::Input && of.form != Member::Link) continue;
    const Formula* preset = &of.base;
    for (const Alteration& change : of.alterations) {
      if (change.how != Alteration::NewDefault || !pack->is_a(kind, change.kind)) continue;
      ran(Feature::NewDefault);
      preset = &change.base;
    }
    for (const Cell& cell : pack->cells_of(member)) {
      Place place{.variables = context_of(cell)};
      made.stored[cell] = value(*preset, place);
    }
  }
  return last_id_;
}

int Model::create(const Formula& creation, Place& place) {
  // Each preset that it builds on, and last the creation as it is written.
  std::vector<const Formula*> chain{&creation};
  while (chain.back()->op == Op::Preset) chain.push_back(&pack->presets[chain.back()->number]);
  if (chain.size() > 2) ran(Feature::PresetOnPreset);

  std::ranges::reverse(chain);

  // An argument that a later one overrides is not worked out. In one call, a cell wins over its whole member.
  std::vector<const Formula*> written;
  const auto is_for_every_cell = [&](const Formula* argument) {
    return argument->arguments.empty() && pack->is_indexed(argument->number);
  };
  for (const Formula* link : chain) {
    std::vector<const Formula*> own;
    for (const Formula& argument : link->arguments) {
      std::erase_if(written, [&](const Formula* earlier) {
        return earlier->number == argument.number && argument.arguments.empty();
      });
      own.push_back(&argument);
    }
    std::ranges::stable_partition(own, is_for_every_cell);
    written.insert(written.end(), own.begin(), own.end());
  }
  std::map<Cell, Exact> given;
  std::map<int, std::vector<int>> listed;
  for (const Formula* argument : written) {
    if (pack->members[argument->number].form == Member::List) {
      listed[argument->number] = items(argument->operands[0], place);
      continue;
    }
    const Exact amount = value(*argument, place);
    for (const Cell& cell : cells_named(*argument, place)) given[cell] = amount;
  }
  const int who = new_entity(chain.front()->number);
  entities.at(who).asked = given;
  for (const auto& [cell, amount] : given) {
    if (pack->members[cell.member].form != Member::Pool) store(who, cell, amount);
  }
  for (const auto& [member, held] : listed) change_list(who, member, Change::Set, held);
  fill_pools(who);
  for (const Formula* link : chain) {
    for (const Formula& with : link->operands) {
      ran(with.op);
      if (apply(with.number, who, none, arguments(with, place), Manner::InCreation).refused) throw Refused{};
      if (!exists(who)) throw Undecided{"an entity destroyed while it is made"};
      fill_pools(who);
    }
  }
  entities.at(who).asked.reset();
  start(who);
  for (const int instance : instances_on(who)) {
    if (exists(instance) && !instances.at(instance).started) start(instance);
  }
  return who;
}

void Model::start(int id) {
  owner(id).started = true;
  start_handlers(id, std::nullopt);
  if (instances.contains(id)) start_handlers(id, instances.at(id).phase);
  run_all(id, Trigger::Start);
  if (instances.contains(id)) start_phase(id);
}

void Model::start_phase(int instance) {
  Instance& of = instances.at(instance);
  of.phase_started = !of.gone;
  run_all(instance, Trigger::Start, of.phase);
}

void Model::next_phase(int instance) {
  Instance& of = instances.at(instance);
  ran(Feature::Phase);
  of.phase_started = false;
  run_all(instance, Trigger::End, of.phase);
  if (of.gone) return;
  const bool is_last = ++of.phase + 1 == size_of(of.phase_lengths);
  of.phase_ends = is_last ? std::nullopt : of.phase_lengths[of.phase];
  start_handlers(instance, of.phase);
  start_phase(instance);
}

void Model::end(int instance, bool expired) {
  Instance& of = instances.at(instance);
  if (std::exchange(of.gone, true) || !of.started) return;
  if (expired) run_all(instance, Trigger::Expire);
  if (of.phase_started) run_all(instance, Trigger::End, of.phase);
  run_all(instance, Trigger::End);
}

void Model::remove(int family, int bearer, std::optional<int> source) {
  for (const int id : instances_on(bearer, family)) {
    if (!source || reference(instances.at(id).source) == reference(*source)) end(id);
  }
}

void Model::destroy(int who) {
  if (std::exchange(entities.at(who).ending, true)) return;
  while (!instances_on(who).empty()) end(instances_on(who).front());
  entities.at(who).gone = true;
  for (const auto& [id, instance] : instances) {
    if (instance.source == who && !instance.gone) ran(Situation::SourceDestroyed);
  }
}

}  // namespace oracle
