// The machine runs register code, and the routines that apply effects, deliver events and settle. All that it is in
// the middle of is plain data in its Thread, so odds can stop it at a draw and go on from there many times.
#pragma once

#include <span>

#include "runtime/state.h"
#include "runtime/status.h"

namespace sw {

struct Frame {
  const Chunk* chunk;
  const Instruction* next;
  uint32_t base;    // Its first register.
  uint32_t listed;  // How many values it has pushed after its chunk's registers. They are always live.
  uint32_t result;  // The caller's register that takes its result, or no_id.
  uint32_t stage;   // How far a routine has come.
  Id self;
  Id instance;
  Id reader;  // The entity whose cache or settling depends on what this frame reads, or no_id.
  Id row;     // Where the result is cached, or no_id.

  [[nodiscard]] uint32_t top() const { return base + chunk->registers + listed; }
};

struct Thread {
  explicit Thread(const Allocator& allocator = {}) : frames(allocator), registers(allocator) {}

  [[nodiscard]] bool copy_from(const Thread& other);

  Buffer<Frame> frames;
  Buffer<Value> registers;  // Only those below the last frame's top mean anything.
  uint32_t holds = 0;       // Open batches and handlers. Settling waits for 0.
  Ticks wait_until = 0;     // While a resumable `wait` is under way; otherwise no later than now.
};

// A value for the member, field or parameter number `id`.
struct Argument {
  Id id;
  Value value;
};

class Machine;

// How `odds()` and `mean()` reach the tools.
class Explorer {
 public:
  virtual ~Explorer() = default;

  // `start` is a fresh machine on the same state, whose one frame is about to evaluate the formula; a bool counts as
  // 0 or 1. `trials` is 0 for an exact answer. The state must be left as it was. On failure, use start.fail.
  virtual Status mean(Machine& start, uint64_t trials, double& result) = 0;
};

// Told each time a scenario's world has settled. It may read the world and drain its notices.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void settled() = 0;
};

class Tracer;

// Why the last operation failed. Places are good for as long as the code that ran.
struct Failure {
  std::string message;
  std::string hint;
  Place place;
  std::vector<std::pair<Place, std::string>> notes;

  [[nodiscard]] Diagnostic diagnostic() const;
};

enum class Routine : uint8_t { Apply, Start, Emit, End, Destroy, Settle, Fire, Wait };

class Machine {
 public:
  explicit Machine(State& state_in);

  // Pushes a frame for `chunk`, to be run by `resume`.
  Status start(const Chunk& chunk, std::span<const Value> arguments, Id self = no_id, Id instance = no_id);

  // Runs until the thread has no frame left. After Suspended it can be called again; after a failure the frames
  // are gone, and the caller rolls the state back.
  Status resume(Value& result);

  // These run to their end, on top of whatever the machine is doing.
  Status run(const Chunk& chunk, std::span<const Value> arguments, Value& result, Id self = no_id, Id instance = no_id);
  Status run(Routine routine, std::span<const Value> arguments, Value& result);
  Status evaluate(const Formula& formula, Id self, Id instance, Id reader, Value& result);
  Status read(Id entity, Id row, Id reader, Value& result);
  Status compute(Id entity, const Chunk& member, std::span<const Value> context, Value& result);
  Status read_field(Id instance, Id field, Value& result);
  Status is_active(Id instance, Id reader, bool& active);
  Status store(Id entity, Id row, Value value);
  Status store_field(Id instance, Id field, Value value);
  Status store_stacks(Id instance, Value stacks);
  Status store_remaining(Id instance, Value units);
  Status emit(Id event, Id entity, std::span<Value> parameters, bool& cancelled);
  Status settle();
  Status finish_if_spent(Id instance);

  // Moves the clock to `target`. A firing that fails is undone and goes to `reported`.
  Status advance(Ticks target);

  // Carries out `operation`, which must take place. If it fails, it is undone, reported, and done without handlers.
  Status insist(Routine routine, std::span<const Value> arguments);

  // Gives a new operation its allowance of statements.
  void refill() {
    budget = operation_budget;
    work_ = 0;
    chain_length_ = 0;
  }

  Status fail(Status status, std::string message, std::string hint = {});
  Status out_of_memory();
  Status checked(bool had_memory) { return had_memory ? Status::Ok : out_of_memory(); }

  // The position of `field` in an effect's layout; it must have one.
  [[nodiscard]] const FieldCode& field_code(const Instance& instance, Id field) const;

  State& state;
  Thread thread;
  Failure failure;
  std::vector<Diagnostic> reported;  // Faults of timers and expiries, oldest first; only the first few are kept.

  uint64_t operation_budget = 0;
  uint64_t firing_limit = 0;
  uint64_t budget = 0;              // Statements left to this operation,
  uint64_t scenario_budget = 0;     // and to the scenario around it.
  std::span<const Argument> given;  // The host's arguments for a creation.

  Chooser* chooser = nullptr;       // Null: the world's generator. With one, `wait` is resumable and forgives no fault.
  bool pause_at_statement = false;  // Suspend before the next statement, once.
  Explorer* explorer = nullptr;
  Observer* observer = nullptr;
  Tracer* tracer = nullptr;

 private:
  uint64_t work_ = 0;
  uint32_t chain_length_ = 0;
};

}  // namespace sw
