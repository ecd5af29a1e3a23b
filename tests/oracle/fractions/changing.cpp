#include <algorithm>

#include "model.h"

namespace oracle {
namespace {

void start_time(Instance& instance, const Effect& effect, int now) {
  instance.phase = 0;
  if (effect.lasts) instance.ends = now + *effect.lasts;
  if (!effect.phases.empty()) instance.phase_ends = now + effect.phases[0];
}

void apply_again(Instance& instance, const Effect& effect, int parameter, int now) {
  if (effect.again == Effect::Extend) *instance.ends += *effect.lasts;
  if (effect.again != Effect::Refresh && effect.again != Effect::Restart) return;
  instance.parameter = parameter;
  instance.stacks = std::min(instance.stacks + 1, effect.most_stacks);
  start_time(instance, effect, now);
  if (effect.again == Effect::Restart && effect.period) instance.next_beat = now + *effect.period;
}

void fit_pool(Model& model, int who) {
  Creature& creature = model.creatures[who];
  const Exact top = model.top(who);
  const int moved = compare_exactly(top, creature.last_top);
  const Refit rule = moved == 0 ? Refit::Keep : moved > 0 ? model.pack->on_raise : model.pack->on_lower;
  Exact amount = creature.stored[model.pack->pool];
  if (rule == Refit::Shift) amount = amount + (top - creature.last_top);
  if (rule == Refit::Scale) amount = amount * top / creature.last_top;
  creature.last_top = top;
  model.store(who, model.pack->pool, amount);
}

void add_marks(Model& model, int who, int count) {
  model.store(who, Pack::marks, model.creatures[who].stored[Pack::marks] + count);
}

void run_beats(Model& model) {
  for (Instance& instance : model.instances) {
    if (instance.next_beat != model.now) continue;
    const Effect& effect = model.pack->effects[instance.effect];
    *instance.next_beat += *effect.period;
    if (!model.is_active(instance)) continue;
    const int who = instance.bearer;
    const int pool = model.pack->pool;
    model.store(who, pool, model.read(who, pool) - model.number(effect.drain, {who, &instance}));
  }
}

void run_endings(Model& model) {
  for (size_t i = 0; i < model.instances.size();) {
    Instance& instance = model.instances[i];
    const Effect& effect = model.pack->effects[instance.effect];
    bool expired = instance.ends == model.now;
    if (instance.phase_ends == model.now) {
      expired = expired || ++instance.phase == std::ssize(effect.phases);
      if (!expired) *instance.phase_ends += effect.phases[instance.phase];
    }
    if (!expired) {
      ++i;
      continue;
    }
    if (effect.marks_expiry) add_marks(model, instance.bearer, instance.parameter);
    model.instances.erase(model.instances.begin() + static_cast<ptrdiff_t>(i));
  }
}

}  // namespace

void Model::create() {
  Creature& made = creatures.emplace_back();
  for (const Member& member : pack->members) {
    made.stored.push_back(member.form == Member::Input ? Exact::hundredths(member.base.number) : 0);
  }
  made.stored[pack->pool] = made.last_top = top(static_cast<int>(creatures.size()) - 1);
}

void Model::destroy(int who) {
  creatures[who].exists = false;
  std::erase_if(instances, [&](const Instance& instance) { return instance.bearer == who; });
}

void Model::store(int who, int member, const Exact& value) {
  creatures[who].stored[member] = member == pack->pool ? least(greatest(value, 0), top(who)) : value;
}

bool Model::apply(int effect, int bearer, int source, int parameter) {
  const Effect& of = pack->effects[effect];
  if (of.requirement && !holds(*of.requirement, {bearer})) return false;
  int slots_used = 0;
  for (Instance& other : instances) {
    if (other.bearer != bearer) continue;
    slots_used += pack->effects[other.effect].uses_slot;
    if (other.effect != effect || other.source != source || of.again == Effect::Separate) continue;
    apply_again(other, of, parameter, now);
    return true;
  }
  if (of.uses_slot && slots_used == Pack::slot_room) return false;
  Instance& made = instances.emplace_back(Instance{effect, bearer, source, parameter});
  start_time(made, of, now);
  if (of.period) made.next_beat = now + *of.period;
  return true;
}

void Model::remove(int effect, int bearer) {
  std::erase_if(instances,
                [&](const Instance& instance) { return instance.bearer == bearer && instance.effect == effect; });
}

void Model::advance(int quarters) {
  for (; quarters > 0; --quarters) {
    ++now;
    run_beats(*this);
    run_endings(*this);
    settle();
  }
}

// One round is enough: nothing that settling looks at reads the marks, and no top reads a pool.
void Model::settle() {
  std::erase_if(instances, [&](const Instance& instance) {
    const Effect& effect = pack->effects[instance.effect];
    const bool over = (effect.lasts_while_alert && !creatures[instance.bearer].alert) ||
                      (effect.lasts_while_source && !exists(instance.source));
    if (over && effect.marks_expiry) add_marks(*this, instance.bearer, instance.parameter);
    return over;
  });
  for (int who = 0; who < std::ssize(creatures); ++who) {
    if (exists(who)) fit_pool(*this, who);
  }
  for (int who = 0; who < std::ssize(creatures); ++who) {
    if (!exists(who) || !pack->whenever) continue;
    const bool held = holds(*pack->whenever, {who});
    if (held && !creatures[who].whenever_held) add_marks(*this, who, 1);
    creatures[who].whenever_held = held;
  }
}

}  // namespace oracle
