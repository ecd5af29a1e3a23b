#include "analysis/odds/stepper.h"

#include <algorithm>

#include "analysis/odds/chain.h"

namespace sw::markov {
namespace {

// Spares a step that would do no more than this.
void enter_statement(Frame& frame) {
  const Instruction& next = *frame.next;
  if (next.opcode == Opcode::Statement) ++frame.next;
  if (next.opcode == Opcode::Loop) frame.next = &frame.chunk->code[next.x];
}

}  // namespace

Stepper::Stepper(const Machine& start, Inquiry& inquiry, Endings& endings)
    : start_(start),
      inquiry_(inquiry),
      endings_(endings),
      time_use_(start),
      state_(*start.state.rules, *start.state.program, {}, start.state.meter.limit),
      machine_(state_, start.budget.limits),
      stretches_(machine_, inquiry) {
  machine_.explorer = start.explorer;
}

bool Stepper::begin(Points& list) {
  // State::copy_from would see to it that no handle is given out twice.
  const Storage& world = start_.state.storage;
  if (!state_.storage.unsettled.reserve(size_t{world.entities.size()} + world.instances.size()) ||
      !state_.storage.copy_from(world) || !machine_.thread.copy_from(start_.thread))
    return inquiry_.run_out_of_memory();
  for (const AgendaItem& item : start_.state.agenda) state_.wake(item.owner);
  loaded_at_ = state_.open();  // It stays open, so that the dead keep their records.
  Value result = 0;
  const Status status = run(sprint_length, result);
  if (inquiry_.given_up() || !add_result(status, result, true)) return false;
  list.add(results_[0]);
  return true;
}

bool Stepper::work_out(const Point& from, uint32_t statements, Memo::Transition& transition) {
  ++worked_out_;
  Shape& shape = shapes_[from.shape];
  if (!bring_back(shape.scene)) return false;
  const uint64_t unwatched = inquiry_.unwatched;
  from_ = from;
  statements_ = shape.at_choice ? 0 : statements;
  wakes_ = statements > 1 ? Changes::Everybody : shape.wakes;
  touched_ = shape.touched;
  results_.clear();
  chances_.clear();
  Changes changes;
  if (shape.at_choice) {
    if (!load(from, Changes::Nobody) || !fold()) return false;
  } else {
    Status status = Status::Ok;
    Value result = 0;
    for (;; wakes_ = shape.wakes = changes.wakes) {
      if (!load(from, wakes_)) return false;
      status = run(statements, result);
      if (inquiry_.given_up()) return false;
      changes = scene(shape.scene).changes(state_, loaded_at_);
      restructured_ = changes.structure;
      if (changes.wakes <= wakes_) break;
    }
    chances_.push_back(1);
    if (!add_result(status, result, changes.structure)) return false;
  }
  note_reads(shape, changes.timers || changes.structure);
  if (statements > 1 || inquiry_.unwatched != unwatched) touched_ = shape.slots;
  transition = memo_.add(from, shape.slots, touched_, results_, chances_, statements == 1);
  return true;
}

// Of the world that was last surveyed.
bool Stepper::keep_scene(Id number) {
  origins_[number].scene = std::make_unique<Scene>(std::exchange(surveyed_, {}));
  if (!scene(number).keep(state_)) return inquiry_.run_out_of_memory();
  if (number == 0) return true;
  kept_scenes_.push_back(number);
  scene_bytes_ += scene(number).bytes();
  return true;
}

// Makes room first. The same step from the same copy gives out the same handles, so saved threads stay good.
bool Stepper::bring_back(Id scene_number) {
  const auto make_room = [&](Id spared) {
    while (scene_bytes_ > inquiry_.most_bytes() / 8 && kept_scenes_.size() > 1) {
      const Id oldest = kept_scenes_.front();
      kept_scenes_.pop_front();
      if (oldest == spared) {
        kept_scenes_.push_back(oldest);
        continue;
      }
      scene_bytes_ -= scene(oldest).bytes();
      origins_[oldest].scene.reset();
    }
  };
  std::vector<Id> missing;
  Id nearest = scene_number;
  for (; !origins_[nearest].scene; nearest = shapes_[origin_points_[nearest].shape].scene) missing.push_back(nearest);
  for (make_room(nearest); !missing.empty(); missing.pop_back()) {
    const Origin& origin = origins_[missing.back()];
    Value ignored = 0;
    if (!load(origin_points_[missing.back()], origin.wakes)) return false;
    if (origin.statements > 0) static_cast<void>(run(origin.statements, ignored));
    restructured_ = true;
    departed_ = origin.departed;
    if (!inquiry_.spend(1) || !survey() || !keep_scene(missing.back())) return false;
    make_room(missing.back());
  }
  return true;
}

bool Stepper::load(const Point& point, Changes::Wakes wakes) {
  const Shape& shape = shapes_[point.shape];
  Scene& world = scene(shape.scene);
  state_.rewind(loaded_at_);
  if (std::exchange(restructured_, false) || loaded_scene_ != shape.scene) {
    loaded_scene_ = shape.scene;
    if (!world.restore(state_) || !census_.take(state_)) return inquiry_.run_out_of_memory();
    noted_reads_.resize(std::max<size_t>(noted_reads_.size(), state_.storage.cells.items.size()));
    state_.noted_reads = noted_reads_;
  }
  threads_.restore(point.shape, machine_.thread);

  loaded_values_.resize(facts_.slots());
  for (const Variable& variable : world.variables()) loaded_values_[variable.slot] = facts_.usual(variable.slot);
  for (const Shape::Local& local : shape.locals) loaded_values_[local.slot] = facts_.usual(local.slot);
  for (const Id fact : point.facts) loaded_values_[facts_[fact].slot] = facts_[fact].bits;
  for (const Variable& variable : world.variables()) {
    variable.write(machine_, loaded_values_[variable.slot]);
    noted_reads_[variable.cell] = State::Noted::Unread;
  }
  for (const auto& [slot, at] : shape.locals) machine_.thread.registers[at] = value_of(loaded_values_[slot]);
  noted_reads_[State::time_cell] = State::Noted::Unread;

  world.forget_caches(state_);
  for (const Owner owner : shape.unsettled) state_.wake(owner);
  world.wake(state_, wakes);
  return true;
}

Status Stepper::run(uint32_t statements, Value& result) {
  for (;;) {
    machine_.pause_at_statement = true;
    const Status status = stretches_.run(result);
    const bool at_choice = std::exchange(machine_.pause_at_statement, false);
    if (status != Status::Suspended || at_choice || --statements == 0 || !inquiry_.spend(1)) return status;
  }
}

bool Stepper::fold() {
  exits_.clear();
  std::vector<CompensatedSum> chances;
  const bool folded = stretches_.fold([&](Status status, Value result, double chance) {
    Thread& thread = machine_.thread;
    const bool goes_on = status == Status::Suspended;
    if (goes_on) enter_statement(thread.frames.back());
    const Digest digest =
        goes_on ? inquiry_.sites.digest(thread) : Digest{.low = endings_.number(machine_, status, result)};
    const Id exit = exits_.find_or_add(digest, results_.size());
    if (exit == results_.size()) {
      if (exit == inquiry_.options.max_states || bytes() + results_.bytes() > inquiry_.most_bytes())
        return inquiry_.outgrow("one of its formulas has too many outcomes");
      if (!add_result(status, result, false)) return false;
      chances.emplace_back();
    }
    chances[exit].add(chance);
    return true;
  });
  chances_ = values_of(chances);
  return folded;
}

void Stepper::note_reads(const Shape& from, bool timers) {
  timers |= noted_reads_[State::time_cell] == State::Noted::Read;
  for (const Variable& variable : scene(from.scene).variables()) {
    // When structure changes, instances change places, and one may be copied into another.
    if (variable.use == Variable::Noted
            ? noted_reads_[variable.cell] == State::Noted::Read || (restructured_ && variable.instance != no_id)
            : timers)
      touched_.add(variable.slot);
  }
  // A slot that is gone must lose its fact.
  for (Id i = 0, last = no_id; i < results_.size(); ++i) {
    const Id shape = results_[i].shape;
    if (std::exchange(last, shape) != shape && !(shape & Chain::ending_bit))
      touched_.add_missing(from.slots, shapes_[shape].slots);
  }
}

// Writes down where the machine has come to.
bool Stepper::add_result(Status status, Value result, bool is_new_scene) {
  if (status != Status::Suspended) {
    results_.close(endings_.number(machine_, status, result) | Chain::ending_bit);
    return true;
  }
  Scene::find_departed(machine_, departed_);
  is_new_scene = is_new_scene || !std::ranges::equal(departed_, scene(loaded_scene_).departed());
  if (is_new_scene && !survey()) return false;
  const Scene& world = is_new_scene ? surveyed_ : scene(loaded_scene_);
  const auto add = [&](Id slot, uint64_t bits) {
    if (slot < loaded_values_.size() && loaded_values_[slot] != bits) touched_.add(slot);
    facts_.state(slot, bits, results_);
  };
  for (const Variable& variable : world.variables()) add(variable.slot, variable.read(machine_));

  const Id shape = shape_index_.find_or_add(digest_of_shape(world), static_cast<Id>(shapes_.size()));
  if (shape == shapes_.size() && !add_shape(is_new_scene)) return false;
  for (const auto& [slot, at] : shapes_[shape].locals) add(slot, bits_of(tidy(machine_.thread.registers[at])));
  results_.close(shape);
  return true;
}

bool Stepper::survey() {
  if (!census_.take(state_)) return inquiry_.run_out_of_memory();
  surveyed_.survey(machine_, census_, departed_, time_use_, facts_);
  if (loaded_scene_ == no_id) return true;
  // After a death, a slot may stand for another entity than it did.
  std::vector<uint32_t> cells(facts_.slots());
  for (const Variable& variable : surveyed_.variables()) cells[variable.slot] = variable.cell;
  for (const Variable& variable : scene(loaded_scene_).variables()) {
    if (cells[variable.slot] != variable.cell) touched_.add(variable.slot);
  }
  return true;
}

Digest Stepper::digest_of_shape(const Scene& of) {
  const Thread& thread = machine_.thread;
  Digest out = of.digest();
  const auto rank = [&](Owner owner) {
    const uint32_t present = owner.is_instance ? census_.instance_rank(owner.index) : census_.entity_rank(owner.index);
    return present != 0 ? present : ~static_cast<uint32_t>(std::ranges::find(departed_, owner) - departed_.begin());
  };
  const auto add_reference = [&](uint32_t at) {
    if (is_reference(thread.registers[at]))
      out.add(rank_of(state_, census_, thread.registers[at]) ^ uint64_t{at} << 27);
  };
  bool in_list = false;
  for (const Frame& frame : thread.frames) {
    out.add(reinterpret_cast<uintptr_t>(frame.next));
    out.add(frame.self == no_id ? 0 : rank(Owner::entity(frame.self)));
    out.add(uint64_t{frame.listed} << 32 | (frame.instance == no_id ? 0 : rank(Owner::instance(frame.instance))));
    inquiry_.sites.for_each_live(thread, frame, add_reference);
    for (uint32_t at = frame.top() - frame.listed; at < frame.top(); ++at) {
      const Value listed = thread.registers[at];
      out.add(is_reference(listed) ? rank_of(state_, census_, listed) : bits_of(tidy(listed)));
    }
    in_list |= inquiry_.sites.outlook(frame).in_list;
  }
  out.add(thread.holds);

  // Positions in a list depend on its gaps, and those on its history.
  for (size_t i = 0; in_list && i < census_.things().size(); ++i) {
    if (census_.things()[i].is_instance) continue;
    for (const Entry& entry : state_.entries(state_.entity(census_.things()[i].index))) out.add(entry.key);
  }

  unsettled_.clear();
  const auto add_unsettled = [&](Owner owner) {
    if ((owner.is_instance ? state_.instance(owner.index).life : state_.entity(owner.index).life) == Life::Alive)
      unsettled_.emplace_back(rank(owner), owner);
  };
  for (const Owner owner : state_.storage.unsettled) add_unsettled(owner);
  for (const AgendaItem& item : state_.agenda) add_unsettled(item.owner);
  std::ranges::sort(unsettled_, {}, [](const auto& ranked) { return ranked.first; });
  unsettled_.erase(std::unique(unsettled_.begin(), unsettled_.end()), unsettled_.end());
  for (const auto& ranked : unsettled_) out.add(ranked.first);
  return out;
}

bool Stepper::add_shape(bool is_new_scene) {
  const Frame& last = machine_.thread.frames.back();
  Shape& shape = shapes_.emplace_back();
  shape.scene = loaded_scene_;
  shape.depth = machine_.thread.frames.size();
  shape.outlook = &inquiry_.sites.outlook(last);
  shape.at_choice = stretches_.is_at_choice();
  threads_.save(machine_.thread);
  if (is_new_scene) {
    shape.scene = static_cast<Id>(origins_.size());
    origins_.push_back({statements_, wakes_, departed_});
    origin_points_.add(from_);
    bytes_ += sizeof(Origin) + from_.facts.size_bytes();
    if (!keep_scene(shape.scene)) return false;
  }
  for (const auto& ranked : unsettled_) shape.unsettled.push_back(ranked.second);
  add_local_slots(shape);
  bytes_ += sizeof(Shape) + 3 * shape.slots.bytes() + shape.locals.size() * sizeof(Shape::Local) + 256;
  return true;
}

// The code ahead says which locals a step may touch, and whether it may touch the timers.
void Stepper::add_local_slots(Shape& shape) {
  const Thread& thread = machine_.thread;
  bool runs = true;  // Whether the step can get as far as this frame.
  bool uses_timers = false;
  for (uint32_t depth = thread.frames.size(); depth-- > 0;) {
    const Frame& frame = thread.frames[depth];
    const Outlook& outlook = inquiry_.sites.outlook(frame);
    inquiry_.sites.for_each_live(thread, frame, [&](uint32_t at) {
      if (is_reference(thread.registers[at])) return;
      const Digest name{scramble(reinterpret_cast<uintptr_t>(frame.chunk)) + depth, at - frame.base};
      const Id slot = facts_.slot_named(name, bits_of(tidy(thread.registers[at])));
      shape.locals.push_back({slot, at});
      shape.slots.add(slot);
      // The machine itself looks into the frames of events and phases that are under way.
      if (frame.chunk->role == Role::Lifecycle || (runs && (outlook.may_return || outlook.mentioned[at - frame.base])))
        shape.touched.add(slot);
    });
    uses_timers |= runs && outlook.uses_timers;
    runs = runs && outlook.may_return;
  }
  for (const Variable& variable : scene(shape.scene).variables()) {
    shape.slots.add(variable.slot);
    if (variable.use == Variable::Always || (variable.use == Variable::WithTimers && uses_timers && !shape.at_choice))
      shape.touched.add(variable.slot);
  }
}

}  // namespace sw::markov
