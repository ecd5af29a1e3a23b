#include "analysis/odds/scene.h"

#include <algorithm>
#include <cmath>

namespace sw::markov {
namespace {

uint64_t counted_from(Ticks now, Ticks time) { return static_cast<uint64_t>(time == never ? never : time - now); }

Ticks time_after(Ticks now, uint64_t bits) {
  return static_cast<Ticks>(bits) == never ? never : now + static_cast<Ticks>(bits);
}

// An instance's own time is rounded from its last change of pace. Where nothing is rounded off, that may as well be
// now.
Ticks since_pace_changed(const State& state, const Instance& instance) {
  const uint64_t* const clock = state.cells(instance) + state.layout(instance).pace_cell;
  const Ticks since = state.now() - static_cast<Ticks>(clock[1]);
  const double passed = static_cast<double>(since) * value_of(clock[0]);
  return std::fabs(passed - std::round(passed)) < 1e-4 ? 0 : since;
}

bool is_timer_cell(const EffectLayout& layout, Id cell) {
  return cell >= std::min(layout.pace_cell, layout.first_phase_cell) && cell < layout.first_count_cell;
}

}  // namespace

uint64_t Variable::read(const Machine& machine) const {
  const State& state = machine.state;
  if (field == Cell) return state.storage.cells.items[cell];
  const Ticks now = instance == no_id ? state.now() : state.now_of(state.instance(instance));
  switch (field) {
    case Stacks: return static_cast<uint64_t>(state.instance(instance).stacks);
    case Clock: return static_cast<uint64_t>(now);
    case Waiting: return static_cast<uint64_t>(std::max<Ticks>(machine.thread.wait_until - now, 0));
    case TimeInCell: return counted_from(now, static_cast<Ticks>(state.storage.cells.items[cell]));
    case Ends: return counted_from(now, state.instance(instance).ends);
    case Started: return counted_from(now, state.instance(instance).started);
    case SincePace: return static_cast<uint64_t>(since_pace_changed(state, state.instance(instance)));
    case Cell:
    case PastTime: break;
  }
  return 0;
}

void Variable::write(Machine& machine, uint64_t bits) const {
  State& state = machine.state;
  Buffer<uint64_t>& cells = state.storage.cells.items;
  const auto time = [&] {
    return time_after(instance == no_id ? state.now() : state.now_of(state.instance(instance)), bits);
  };
  switch (field) {
    case Cell: cells[cell] = bits; break;
    case Stacks: state.instance(instance).stacks = static_cast<int32_t>(bits); break;
    case Clock: state.storage.scalars.now = static_cast<Ticks>(bits); break;
    case Waiting: machine.thread.wait_until = time(); break;
    case TimeInCell:
    case PastTime: cells[cell] = static_cast<uint64_t>(time()); break;
    case Ends: state.instance(instance).ends = time(); break;
    case Started: state.instance(instance).started = time(); break;
    case SincePace: cells[cell] = static_cast<uint64_t>(state.now()) - bits; break;
  }
}

// Sorts all true state into the scene's digest and its variables. A clock comes before the times that count by it.
class Scene::Surveyor {
 public:
  Surveyor(Scene& scene, const Machine& machine, const Census& census, Facts& facts)
      : scene_(scene), machine_(machine), state_(machine.state), census_(census), facts_(facts) {}

  void add_clock(bool is_read) {
    if (is_read) add(Variable::Clock, Variable::WithTimers);
    add(Variable::Waiting, Variable::WithTimers);
  }

  void add_entity(Id index) {
    const Entity& entity = state_.entity(index);
    const EntityDetails& details = state_.details(index);
    begin_thing(no_id, 2 * uint64_t{entity.kind} + 2, entities_++, entity.base);
    scene_.digest_.add(static_cast<uint64_t>(entity.life) << 2 | details.begun << 1 | details.faulting);
    for (const Id row : state_.layout(entity).stored_rows) add_value(row * lanes, Variable::Noted);
    add_memories(state_.layout(entity).handlers, lanes);
  }

  void add_instance(Id index, bool with_elapsed) {
    const Instance& instance = state_.instance(index);
    const EffectLayout& layout = state_.layout(instance);
    Digest& digest = scene_.digest_;
    begin_thing(index, 2 * uint64_t{instance.effect} + 1, instances_++, instance.cells);
    digest.add(static_cast<uint64_t>(instance.life) | static_cast<uint64_t>(instance.begun) << 8 |
               uint64_t{instance.given} << 12 | uint64_t{instance.phase} << 16 |
               static_cast<uint64_t>(instance.life == Life::Pending ? instance.named : 0) << 32);
    digest.add(census_.entity_rank(instance.bearer));
    digest.add(is_reference(instance.source) ? rank_of(state_, census_, instance.source) : 0);
    // The host's own modifiers never change, so their handle stands for them.
    if (state_.is_custom(instance)) digest.add(bits_of(state_.instance_reference(index)));

    if (instance.paced) {
      add(Variable::Cell, Variable::Always, layout.pace_cell);
      add(Variable::SincePace, Variable::WithTimers, layout.pace_cell + 1);
    }
    add(Variable::Stacks, Variable::Always);
    add(Variable::Ends, Variable::WithTimers);
    if (with_elapsed) add(Variable::Started, Variable::WithTimers);
    for (const FieldCode& field : layout.fields) {
      if (field.cell != no_id) add_value(field.cell, Variable::Always);
    }
    add_memories(layout.handlers, 1);
    for (uint32_t i = layout.first_phase_cell; i < layout.first_count_cell; ++i)
      add(i - layout.first_phase_cell < instance.phase ? Variable::PastTime : Variable::TimeInCell,
          Variable::WithTimers, i);
    for (uint32_t i = layout.first_count_cell; i < layout.cell_count; ++i) add(Variable::Cell, Variable::Always, i);
  }

 private:
  // Entities are counted apart from instances, so that their slots stay the same as effects come and go.
  void begin_thing(Id instance, uint64_t sort, uint32_t position, uint32_t first_cell) {
    scene_.digest_.add(sort);
    instance_ = instance;
    name_ = sort << 32 | position;
    first_cell_ = first_cell;
  }

  void add(Variable::Field field, Variable::Use use, uint32_t offset = 0) {
    Variable variable{field, use, 0, first_cell_ + offset, instance_};
    variable.slot = facts_.slot_named({scramble(name_), offset << 4 | field}, variable.read(machine_));
    scene_.variables_.push_back(variable);
  }

  void add_value(uint32_t offset, Variable::Use use) {
    const Value value = value_of(state_.storage.cells.items[first_cell_ + offset]);
    if (!is_reference(value)) return add(Variable::Cell, use, offset);
    scene_.digest_.add(rank_of(state_, census_, value));
    scene_.digest_.add(offset);
    scene_.refers_to_instances_ |= is_instance(value);
  }

  void add_memories(std::span<const HandlerCode> handlers, uint32_t stride) {
    for (const HandlerCode& code : handlers) {
      if (code.cell == no_id) continue;
      code.handler->trigger == Trigger::Every ? add(Variable::TimeInCell, Variable::WithTimers, code.cell * stride)
                                              : add_value(code.cell * stride, Variable::Noted);
    }
  }

  Scene& scene_;
  const Machine& machine_;
  const State& state_;
  const Census& census_;
  Facts& facts_;
  uint32_t entities_ = 0;
  uint32_t instances_ = 0;

  // Of the thing in hand.
  Id instance_ = no_id;
  uint64_t name_ = 0;
  uint32_t first_cell_ = 0;
};

void Scene::find_departed(const Machine& machine, std::vector<Owner>& departed) {
  departed.clear();
  const auto add = [&](Owner owner) {
    if (std::ranges::count(departed, owner) == 0) departed.push_back(owner);
  };
  for (const Frame& frame : machine.thread.frames) {
    if (frame.self != no_id && machine.state.entity(frame.self).life == Life::Dead) add(Owner::entity(frame.self));
    if (frame.instance != no_id && machine.state.instance(frame.instance).life == Life::Dead)
      add(Owner::instance(frame.instance));
  }
}

void Scene::survey(const Machine& machine, const Census& census, std::span<const Owner> departed, TimeUse time_use,
                   Facts& facts) {
  digest_ = {};
  variables_.clear();
  things_.clear();
  refers_to_instances_ = false;
  for (const Census::Thing& thing : census.things()) things_.push_back({thing.index, thing.is_instance});
  present_ = things_.size();
  things_.insert(things_.end(), departed.begin(), departed.end());
  Surveyor surveyor(*this, machine, census, facts);
  surveyor.add_clock(time_use.now);
  for (const Owner thing : things_)
    thing.is_instance ? surveyor.add_instance(thing.index, time_use.elapsed) : surveyor.add_entity(thing.index);
}

bool Scene::keep(State& state) {
  Buffer<uint64_t>& cells = state.storage.cells.items;
  const auto keep_cell = [&](size_t at) { cells_.emplace_back(at, cells[at]); };
  for (const Owner thing : things_) {
    if (thing.is_instance) {
      const Instance& instance = state.instance(thing.index);
      const uint64_t count = state.is_custom(instance) ? state.cell(instance, 0) : state.layout(instance).cell_count;
      for (uint32_t i = 0; i < count; ++i) keep_cell(instance.cells + i);
      continue;
    }
    const Entity& entity = state.entity(thing.index);
    const KindLayout& layout = state.layout(entity);
    const size_t first_word = valid_words_.size();
    for (uint32_t word = 0; word < layout.initial_valid.size(); ++word) {
      valid_words_.emplace_back(entity.base - valid_offset(word), layout.initial_valid[word]);
      keep_cell(entity.base - valid_offset(word) - lanes);
    }
    for (const Id row : layout.stored_rows) valid_words_[first_word + row / 64].second &= ~(uint64_t{1} << (row % 64));
    for (const Id row : layout.kept_rows) keep_cell(State::cell_of(entity, row));
  }

  storage_ = std::make_unique<Storage>();
  cell_count_ = cells.size();
  cells.truncate(0);
  const bool copied = storage_->copy_from(state.storage);
  cells.truncate(cell_count_);
  storage_->cells.free.fill(no_id);  // The lists of free blocks run through cells that were left out.
  return copied;
}

bool Scene::restore(State& state) const {
  Buffer<uint64_t>& cells = state.storage.cells.items;
  if (!state.storage.copy_from(*storage_) || !cells.resize(cell_count_)) return false;
  for (const auto& [at, bits] : cells_) cells[at] = bits;
  return true;
}

void Scene::forget_caches(State& state) const {
  Storage& storage = state.storage;
  for (const auto& [at, bits] : valid_words_) storage.cells.items[at] = bits;
  ++state.version;
  storage.timer_heap.truncate(0);
  storage.timer_queue.truncate(0);
  storage.scalars.queue_head = 0;
  storage.scalars.timers_lost = true;
  state.agenda.truncate(0);
  while (state.unsettled()) state.take_unsettled();
  for (const Owner thing : things_) {
    if (!thing.is_instance) state.details(thing.index).concerns = 0;
  }
}

const FarWatchers& Scene::far_watchers(const State& state) {
  if (!far_watchers_) far_watchers_.emplace(state, std::span(things_).first(present_));
  return *far_watchers_;
}

void Scene::wake(State& state, Changes::Wakes whom) {
  if (whom == Changes::Far) far_watchers(state).wake(state);
  for (size_t i = 0; whom == Changes::Everybody && i < present_; ++i) {
    if (!things_[i].is_instance || state.layout(state.instance(things_[i].index)).watches) state.wake(things_[i]);
  }
}

Changes Scene::changes(const State& state, const Bookmark& since) {
  Changes changes;
  const auto wakes = [&](bool if_so, Changes::Wakes whom) {
    if (if_so) changes.wakes = std::max(changes.wakes, whom);
  };
  const auto of_instance = [&](const Undo& undo, bool structure, bool timers) {
    changes.structure |= structure;
    changes.timers |= timers;
    wakes(refers_to_instances_ || state.is_custom(state.instance(undo.owner)), Changes::Everybody);
    wakes(far_watchers(state).feel(state, state.instance(undo.owner)), Changes::Far);
  };
  const auto has_reference = [](const Undo& undo, uint64_t bits) {
    return is_reference(value_of(undo.bits)) || is_reference(value_of(bits));
  };
  for (const Undo& undo : state.journal(since)) {
    switch (undo.what) {
      case Undo::Row:
        changes.structure |= has_reference(undo, state.cell(state.entity(undo.owner), undo.index));
        wakes(far_watchers(state).feel(state, state.entity(undo.owner), undo.index), Changes::Far);
        break;
      case Undo::Cell: {
        const Instance& instance = state.instance(undo.owner);
        const bool is_timer = is_timer_cell(state.layout(instance), undo.index);
        of_instance(undo, !is_timer && has_reference(undo, state.cell(instance, undo.index)), is_timer);
        break;
      }
      case Undo::Stacks: of_instance(undo, false, false); break;
      // No watcher can read the time.
      case Undo::Clock:
      case Undo::Due:
      case Undo::Started:
      case Undo::Ends: changes.timers = true; break;
      case Undo::Named:
      case Undo::Progress:
      case Undo::Phase:
      case Undo::Source:
      case Undo::InstanceLife: of_instance(undo, true, true); break;
      case Undo::EntityLife:
        changes.structure = true;
        wakes(state.entity(undo.owner).life != Life::Alive, Changes::Everybody);
        break;
      case Undo::UserData:
      case Undo::InstanceUserData:
      case Undo::EntityBegun: changes.structure = true; break;
      case Undo::Faulting:
      case Undo::Listing:
        changes.structure = true;
        changes.wakes = Changes::Everybody;
        break;
    }
  }
  return changes;
}

size_t Scene::bytes() const {
  return sizeof(Scene) + sizeof(Storage) + storage_->bytes() + variables_.size() * sizeof(Variable) +
         (cells_.size() + valid_words_.size()) * sizeof(cells_[0]);
}

}  // namespace sw::markov
