#include "analysis/odds/stretches.h"

#include <algorithm>

namespace sw {
namespace {

// A cursor below 0 makes the machine ask how many dice show a face, and says which face.
Value cursor_at(size_t face) { return -1 - static_cast<Value>(face); }
constexpr Value after_one_die = -0.5;  // This one only makes it stop.

Aggregate::Reads find_reads(const Chunk& chunk, const Chunk::Throw& pool) {
  const auto reads = [&](Register r) {
    return std::any_of(&chunk.code[pool.body], &chunk.code[pool.done],
                       [&](const Instruction& instruction) { return mentions(instruction, r); });
  };
  return {reads(pool.face), reads(pool.rank()), reads(pool.alike())};
}

}  // namespace

Stretches::Stretches(Machine& machine, Inquiry& inquiry) : machine_(machine), inquiry_(inquiry) {
  machine_.chooser = &catcher_;
  machine_.pause_at_throw = true;
}

Stretches::~Stretches() {
  machine_.chooser = nullptr;
  machine_.pause_at_throw = false;
}

Status Stretches::run(Value& result) {
  machine_.begin_call();
  const Status status = machine_.resume(result);
  if (status == Status::Budget && machine_.budget.command_is_spent()) inquiry_.run_out_of_work(machine_.failure);
  return status;
}

Status Stretches::run_to_act(Value& result) {
  machine_.pause_at_effect = true;
  const Status status = run(result);
  machine_.pause_at_effect = false;
  return status;
}

bool Stretches::is_at_choice() const {
  const Opcode next = machine_.thread.frames.back().next->opcode;
  return next == Opcode::Draw || next == Opcode::Throw || next == Opcode::Showing;
}

// Whether the suspended machine has run a query's body for the one die that it was given.
bool Stretches::has_term() const {
  const Frame& frame = machine_.thread.frames.back();
  return frame.next->opcode == Opcode::Showing &&
         machine_.thread.registers[frame.base + frame.next->b] == after_one_die;
}

bool Stretches::fold(const Exit& exit) {
  Wave wave;
  ++folds_;
  const bool folded = go_on(1, wave, exit) && follow_waves(wave, exit);
  --folds_;
  return folded;
}

bool Stretches::follow_waves(Wave& wave, const Exit& exit) {
  while (!wave.chances.empty()) {
    Wave next;
    for (Id thread = 0; thread < wave.chances.size(); ++thread) {
      const Fork fork{wave, thread, next, exit};
      come_back(fork);
      const Opcode choice = machine_.thread.frames.back().next->opcode;
      if (!(choice == Opcode::Draw    ? follow_draw(fork)
            : choice == Opcode::Throw ? follow_throw(fork)
                                      : follow_face(fork)))
        return false;
    }
    wave = std::move(next);
  }
  return true;
}

// Runs up to the next choice, where threads that are alike merge.
bool Stretches::go_on(double chance, Wave& next, const Exit& exit) {
  Value result = 0;
  const Status status = run_to_act(result);
  if (!inquiry_.spend(1)) return false;
  if (status != Status::Suspended || !is_at_choice() || has_term()) return exit(status, result, chance);
  const Id merged = next.index.find_or_add(inquiry_.sites.digest(machine_.thread), next.threads.size());
  if (merged == next.threads.size()) {
    next.threads.save(machine_.thread);
    next.chances.emplace_back();
  }
  next.chances[merged].add(chance);
  return (next.chances.size() <= inquiry_.options.max_states && next.threads.bytes() <= inquiry_.most_bytes()) ||
         inquiry_.outgrow("one of its formulas has too many outcomes");
}

// Gives the registers of the frame that has to choose.
Value* Stretches::come_back(const Fork& fork) {
  fork.wave.threads.restore(fork.thread, machine_.thread);
  return &machine_.thread.registers[machine_.thread.frames.back().base];
}

// Goes on from one outcome. `set` writes it into the registers, and gives the instruction that comes next.
template <typename Set>
bool Stretches::take(const Fork& fork, double chance, Set set) {
  chance *= fork.wave.chances[fork.thread].value();
  if (chance == 0) return true;
  Value* const registers = come_back(fork);
  machine_.thread.frames.back().next = set(registers);
  return go_on(chance, fork.next, fork.exit);
}

bool Stretches::follow_draw(const Fork& fork) {
  const Instruction* const draw = machine_.thread.frames.back().next;
  Value ignored = 0;
  static_cast<void>(run(ignored));  // It stops at once, and tells of its draw.
  const auto lowest = static_cast<double>(catcher_.draw.lowest());
  const std::span<const double> known = inquiry_.draws.chances(catcher_.draw, inquiry_.options.max_states);
  if (known.empty()) return inquiry_.outgrow("one of its draws is too large");
  for (size_t outcome = 0; outcome < known.size(); ++outcome) {
    const auto set = [&](Value* r) {
      r[draw->a] = lowest + static_cast<double>(outcome);
      return draw + 1;
    };
    if (!take(fork, known[outcome], set)) return false;
  }
  return true;
}

// How many of the dice left show the next face. The instruction after this one would fetch the face.
bool Stretches::follow_face(const Fork& fork) {
  const Value* const registers = come_back(fork);
  const Instruction* const showing = machine_.thread.frames.back().next;
  const auto position = static_cast<size_t>(cursor_at(0) - registers[showing->b]);
  const Face face = inquiry_.faces[position];
  successes(static_cast<size_t>(registers[showing->c]), face.share, showing_);
  for (size_t alike = 0; alike < showing_.size(); ++alike) {
    const auto set = [&](Value* r) {
      r[showing->a] = static_cast<Value>(alike);
      r[showing->b] = cursor_at(position + 1);
      r[showing[1].a] = face.value;
      return showing + 2;
    };
    if (!take(fork, showing_[alike], set)) return false;
  }
  return true;
}

// Takes the quickest of three ways that will do: the query's whole result, face by face, or die by die.
bool Stretches::follow_throw(const Fork& fork) {
  const Frame frame = machine_.thread.frames.back();
  const Chunk::Throw& pool = frame.chunk->throws[frame.next->x];
  const Instruction* const code = frame.chunk->code.data();
  constexpr int deepest = 8;
  const std::vector<Face> faces = folds_ < deepest ? find_faces(fork, pool) : std::vector<Face>{};
  if (inquiry_.given_up()) return false;
  if (faces.empty()) return take(fork, 1, [&](Value*) { return frame.next + 1; });

  if (pool.query && Aggregate::handles(*pool.query)) {
    const auto [reads, added] = reads_of_dice_.try_emplace(&pool);
    if (added) reads->second = find_reads(*frame.chunk, pool);
    Aggregate aggregate(*pool.query, faces, static_cast<size_t>(come_back(fork)[pool.left]), reads->second, inquiry_);
    std::vector<Odds::Outcome> results;
    if (find_terms(fork, pool, aggregate) && aggregate.solve(results)) {
      return std::ranges::all_of(results, [&](const Odds::Outcome& result) {
        return take(fork, result.probability, [&](Value* r) {
          r[pool.result] = result.value;
          return code + pool.done;
        });
      });
    }
    if (inquiry_.given_up()) return false;
  }
  const Id first = inquiry_.faces.place(faces);
  if (inquiry_.faces.bytes() > inquiry_.most_bytes()) return inquiry_.outgrow("its dice have too many faces");
  return take(fork, 1, [&](Value* r) {
    r[pool.cursor] = cursor_at(first);
    r[pool.end] = r[pool.listed];
    return code + pool.head;
  });
}

// Has the machine throw one die in every way, and stop before it tallies. Empty if that may do more than give a number.
std::vector<Face> Stretches::find_faces(const Fork& fork, const Chunk::Throw& pool) {
  Value* const r = come_back(fork);
  const Thread& thread = machine_.thread;
  const uint32_t depth = thread.frames.size();
  r[pool.left] = -1;
  r[pool.unthrown] = 1;
  ++machine_.thread.frames.back().next;
  std::vector<Face> faces;
  const bool found = fold([&](Status status, Value, double chance) {
    if (status != Status::Suspended || thread.frames.size() != depth ||
        thread.frames.back().next->opcode != Opcode::Tally)
      return false;
    faces.push_back({tidy(thread.registers[thread.frames.back().top() - 1]), chance});
    return faces.size() * sizeof(Face) <= inquiry_.most_bytes();
  });
  if (!found) return {};

  std::ranges::sort(faces, std::greater{}, &Face::value);
  size_t kept = 0;
  for (size_t i = 0; i < faces.size(); ++kept) {
    const Value value = faces[i].value;
    CompensatedSum chance;
    for (; i < faces.size() && number::equal(faces[i].value, value); ++i) chance.add(faces[i].chance);
    faces[kept] = {value, chance.value()};
  }
  faces.resize(kept);
  CompensatedSum from_below;
  for (size_t i = kept; i-- > 0;) {
    from_below.add(faces[i].chance);
    faces[i].share = std::min(faces[i].chance / from_below.value(), 1.0);
  }
  return faces;
}

// Runs the query's body for each die that it can tell from the others. False if that may do more than give a term.
bool Stretches::find_terms(const Fork& fork, const Chunk::Throw& pool, Aggregate& aggregate) {
  come_back(fork);
  Thread& thread = machine_.thread;
  const Frame frame = thread.frames.back();
  const Instruction* const code = frame.chunk->code.data();
  const uint32_t depth = thread.frames.size();
  return aggregate.tabulate([&](Value face, size_t rank, size_t alike, std::vector<Odds::Outcome>& terms) {
    Value* const r = come_back(fork);
    r[pool.face] = face;
    r[pool.rank()] = static_cast<Value>(rank);
    r[pool.alike()] = static_cast<Value>(alike);
    r[pool.cursor] = after_one_die;
    r[pool.result] = aggregate.identity();
    thread.frames.back().next = code + pool.body;
    return fold([&](Status status, Value, double chance) {
      if (status != Status::Suspended || thread.frames.size() != depth || !has_term()) return false;
      terms.push_back({thread.registers[frame.base + pool.result], chance});
      return true;
    });
  });
}

}  // namespace sw
