// Writes out what happens as one kind's entities, or one effect's instances, come and go, and how one event is
// delivered. So nothing has to find out at run time what an effect is like, and odds can stop anywhere in it.
#pragma once

#include "compile/lowering.h"

namespace sw {

// Each public call writes one whole chunk, as Lifecycle describes it, and gives false if that would do nothing of its
// own. A null `layout` stands for a kind.
class LifecycleLowering {
 public:
  using Handlers = std::span<const HandlerCode>;

  explicit LifecycleLowering(Lowering& out) : out_(out) {}

  bool apply(const Effect& effect, const EffectLayout& layout);
  bool prepare(const Effect& effect, const EffectLayout& layout);
  bool start(Handlers handlers, const EffectLayout* layout);
  bool timers(Handlers handlers, const EffectLayout* layout);
  bool tick(Handlers handlers, const HandlerCode& code);
  bool next_phase(const EffectLayout& layout);
  bool end(const EffectLayout& layout);
  bool destroy(Handlers handlers);
  bool event(Id id);

 private:
  size_t emit(Opcode opcode, Register a = 0, Register b = 0, uint32_t x = 0, uint32_t y = 0, Register c = 0);
  Register constant(Value value);
  Register compute(const Expr& formula, std::string_view name, Role role = Role::Formula,
                   const Domain* domain = nullptr);
  void finish();

  void defaults(const Effect& effect, const EffectLayout& layout);
  void check_room(const EffectLayout& layout, Register flags);
  void durations(const Effect& effect, Register extend_limit);
  void interception(const Effect& effect, const EffectLayout& layout, Register flags, Register extend_limit);
  void arrange_timers(Handlers handlers);
  void beat(const HandlerCode& code, uint32_t position, bool after_tick);
  void run(Handlers handlers, Trigger trigger, bool of_phases, Occasion occasion, Register phase = 0);
  void begin(Handlers handlers, Begun begun);
  void start_handlers(Handlers handlers, const EffectLayout* layout);

  Lowering& out_;
};

}  // namespace sw
