#include "compile/lower_lifecycles.h"

#include <algorithm>

#include "base/ranges.h"
#include "base/text.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

// A larger formula is called, so that a thousand children do not each hold a copy of it.
constexpr uint32_t largest_inlined = 32;

bool handles(LifecycleLowering::Handlers handlers, Trigger trigger) {
  return ranges::any_of(handlers, [&](const HandlerCode& code) { return code.handler->trigger == trigger; });
}

}  // namespace

// These have no place of their own, so a message points at the statement that set them off.
size_t LifecycleLowering::emit(Opcode opcode, Register a, Register b, uint32_t x, uint32_t y, Register c) {
  return out_.emit({}, opcode, a, b, c, x, y);
}

Register LifecycleLowering::constant(Value value) {
  return out_.in_register({Lowering::Operand::IsConstant, 0, value}, {});
}

Register LifecycleLowering::compute(const Expr& formula, std::string_view name, Role role, const Domain* domain) {
  // A condition needs a frame of its own, to leave when it reads through none.
  if (formula.size <= largest_inlined && role != Role::Condition) {
    const Register at = out_.push(formula);
    if (domain) out_.admit(at, name, *domain, formula.place);
    return at;
  }
  const Formula code = out_.assembler_.formula(&formula, name, role, domain);
  if (!code.chunk) return constant(code.constant);
  const Register at = out_.allocate();
  emit(Opcode::Evaluate, at, 0, static_cast<uint32_t>(out_.chunk_.callees.size()));
  out_.chunk_.callees.push_back(code.chunk);
  return at;
}

void LifecycleLowering::finish() { emit(Opcode::Return, constant(0)); }

void LifecycleLowering::defaults(const Effect& effect, const EffectLayout& layout) {
  for (size_t i = 0; i < layout.fields.size(); ++i) {
    const FieldCode& code = layout.fields[i];
    if (code.cell == no_id || code.formula.present()) continue;
    const Field& field = out_.rules_.fields[code.field];
    const uint32_t mark = out_.top_;
    const size_t given = emit(Opcode::JumpIfGiven, 0, 0, 0, code.cell);
    if (const Expr* formula = effect.bindings[i].formula) {
      emit(Opcode::StoreField, compute(*formula, field.name, Role::Formula, &field.domain), own, code.field);
    } else {
      out_.fail({}, join("parameter ", quote(field.name), " needs a value"), Failing::WrongCall);
    }
    out_.land({given});
    out_.top_ = mark;
  }
}

void LifecycleLowering::check_room(const EffectLayout& layout, Register flags) {
  if (!layout.uses.empty() || !layout.conflicts.empty()) emit(Opcode::CheckRoom, flags);
}

void LifecycleLowering::durations(const Effect& effect, Register extend_limit) {
  static constexpr Domain count{number_type, true, 0, max_units};
  static constexpr Domain limit{number_type, false, 0, max_units};
  const uint32_t mark = out_.top_;
  const auto use = [&](Opcode opcode, Register value, size_t position = 0) {
    emit(opcode, value, 0, static_cast<uint32_t>(position));
    out_.top_ = mark;
  };
  const auto varies = [&](const Clause& clause) { return !constant_length(out_.rules_, *clause.formula); };
  Lowering::Jumps copied;
  if (ranges::any_of(effect.all(ClauseKind::Lasts), varies) || !effect.phases.empty() ||
      effect.has(ClauseKind::LastsEvents))
    copied.push_back(emit(Opcode::JumpIfCopied));
  for (const Clause& clause : effect.all(ClauseKind::Lasts)) {
    if (!constant_length(out_.rules_, *clause.formula)) use(Opcode::EndIn, compute(*clause.formula, effect.name));
  }
  for (size_t i = 0; i < effect.phases.size(); ++i) {
    if (effect.phases[i].duration) use(Opcode::PhaseFor, compute(*effect.phases[i].duration, effect.name), i);
  }
  for (size_t i = 0; const Clause& clause : effect.all(ClauseKind::LastsEvents))
    use(Opcode::CountFor, compute(*clause.formula, "lasts", Role::Formula, &count), i++);
  out_.land(copied);
  if (const Expr* formula = effect.formula(ClauseKind::Again); formula && effect.again == Again::Extend)
    emit(Opcode::Move, extend_limit, compute(*formula, "up to", Role::Formula, &limit));
  out_.top_ = mark;
}

void LifecycleLowering::interception(const Effect& effect, const EffectLayout& layout, Register flags,
                                     Register extend_limit) {
  const Register offered = out_.in_register({Lowering::Operand::IsThis}, {});
  const Register answer = constant(nothing);
  const size_t unheard = emit(Opcode::Offer, out_.allocate());
  emit(Opcode::Deliver, 0, offered, 0, 0, 3);
  const size_t unchanged = emit(Opcode::Reconsider, 0, answer);
  durations(effect, extend_limit);
  out_.land({unchanged});
  // The handlers may have filled the slot.
  check_room(layout, flags);
  out_.land({unheard});
}

bool LifecycleLowering::apply(const Effect& effect, const EffectLayout& layout) {
  const Register flags = out_.allocate();
  const Register extend_limit = effect.formula(ClauseKind::Again) ? constant(0) : flags;
  const Register landed = out_.allocate();
  defaults(effect, layout);
  // A duration may rest on what `requires` has made sure of.
  for (uint32_t i = 0; const Clause& clause : effect.all(ClauseKind::Requires)) {
    emit(Opcode::Require, flags, compute(*clause.formula, effect.name, Role::Condition), i++);
    --out_.top_;
  }
  check_room(layout, flags);
  durations(effect, extend_limit);
  if (layout.intercepted) interception(effect, layout, flags, extend_limit);
  if (layout.displaces) {
    emit(Opcode::Displace);
    // Their `on end` handlers may have filled the slot.
    check_room(layout, flags);
  }
  const bool prepares = !out_.chunk_.code.empty();

  const size_t repeated = emit(Opcode::Land, landed, extend_limit);
  const auto unless_later = [&](const auto& code) {
    const Register later = out_.allocate();
    out_.emit_constant({}, Opcode::SubsetK, later, flags, apply_flags::result_taken | apply_flags::given);
    const size_t skip = emit(Opcode::JumpUnless, later);
    code();
    out_.land({skip});
  };
  unless_later([&] { start_handlers(layout.handlers, &layout); });
  emit(Opcode::Return, landed);

  out_.land({repeated});
  const auto again =
      ranges::find(layout.handlers, Trigger::Again, [](const HandlerCode& code) { return code.handler->trigger; });
  emit(Opcode::Again, flags, landed, 0, static_cast<uint32_t>(again - layout.handlers.begin()));
  if (effect.again == Again::Handler) emit(Opcode::Discard);
  unless_later([&] { emit(Opcode::Return, landed); });
  finish();
  return prepares || layout.life.start || effect.again == Again::Handler;
}

bool LifecycleLowering::prepare(const Effect& effect, const EffectLayout& layout) {
  defaults(effect, layout);
  durations(effect, out_.allocate());
  const bool needed = !out_.chunk_.code.empty();
  finish();
  return needed;
}

void LifecycleLowering::beat(const HandlerCode& code, uint32_t position, bool after_tick) {
  Lowering::Jumps done{emit(Opcode::JumpIfBeating, 0, 0, 0, position, after_tick)};
  const Register period = out_.allocate();
  done.push_back(emit(Opcode::Period, period, 0, 0, position));
  if (code.period == 0) emit(Opcode::Beat, period, 0, 0, position);
  out_.land(done);
  --out_.top_;
}

// An `on change` takes its first look here, so that it notices what the very next statement does.
void LifecycleLowering::arrange_timers(Handlers handlers) {
  for (uint32_t i = 0; i < handlers.size(); ++i) {
    if (handlers[i].handler->trigger == Trigger::Change) emit(Opcode::FirstLook, 0, 0, 0, i);
    if (handlers[i].handler->trigger == Trigger::Every) beat(handlers[i], i, false);
  }
}

void LifecycleLowering::run(Handlers handlers, Trigger trigger, bool of_phases, Occasion occasion, Register phase) {
  for (uint32_t i = 0; i < handlers.size(); ++i) {
    const Handler& handler = *handlers[i].handler;
    if (handler.trigger == trigger && (handler.phase != any_phase) == of_phases)
      emit(Opcode::RunHandler, of_phases && occasion != Occasion::Start ? phase : own, 0,
           static_cast<uint32_t>(occasion), i);
  }
}

void LifecycleLowering::begin(Handlers handlers, Begun begun) {
  if (handles(handlers, Trigger::End) || handles(handlers, Trigger::Expire))
    emit(Opcode::Begin, 0, 0, static_cast<uint32_t>(begun));
}

void LifecycleLowering::start_handlers(Handlers handlers, const EffectLayout* layout) {
  arrange_timers(handlers);
  if (!layout || handles(handlers, Trigger::Start)) begin(handlers, Begun::Whole);
  run(handlers, Trigger::Start, false, Occasion::Start);
  if (!layout) return;
  begin(handlers, Begun::Phase);
  run(handlers, Trigger::Start, true, Occasion::Start);
  emit(Opcode::PassSpent);
}

bool LifecycleLowering::start(Handlers handlers, const EffectLayout* layout) {
  start_handlers(handlers, layout);
  const bool has_phases = layout && layout->first_count_cell > layout->first_phase_cell;
  const bool needed = out_.chunk_.code.size() > (layout ? 1 : 0) || has_phases;
  finish();
  return needed;
}

bool LifecycleLowering::timers(Handlers handlers, const EffectLayout* layout) {
  arrange_timers(handlers);
  const bool needed = !out_.chunk_.code.empty() || (layout && layout->has_timers);
  if (layout) emit(Opcode::PassSpent);
  finish();
  return needed;
}

bool LifecycleLowering::tick(Handlers handlers, const HandlerCode& code) {
  if (code.handler->trigger != Trigger::Every || code.period > 0) return false;
  const auto position = static_cast<uint32_t>(&code - handlers.data());
  emit(Opcode::RunHandler, own, 0, static_cast<uint32_t>(Occasion::Tick), position);
  beat(code, position, true);
  finish();
  return true;
}

bool LifecycleLowering::next_phase(const EffectLayout& layout) {
  if (layout.first_count_cell == layout.first_phase_cell) return false;
  const Register old = out_.allocate();
  Lowering::Jumps done{emit(Opcode::LeavePhase, old)};
  begin(layout.handlers, Begun::LeavingPhase);
  run(layout.handlers, Trigger::Expire, true, Occasion::Leaving, old);
  begin(layout.handlers, Begun::Whole);
  run(layout.handlers, Trigger::End, true, Occasion::Leaving, old);
  done.push_back(emit(Opcode::JumpIfMovedOn, old));
  arrange_timers(layout.handlers);
  begin(layout.handlers, Begun::Phase);
  run(layout.handlers, Trigger::Start, true, Occasion::Start);
  out_.land(done);
  finish();
  return true;
}

bool LifecycleLowering::end(const EffectLayout& layout) {
  const Register ran_out = out_.allocate();
  const Register expiring = out_.allocate();
  const Register ending = out_.allocate();
  const size_t removed = emit(Opcode::JumpUnless, ran_out);
  for (const bool of_phases : {true, false}) run(layout.handlers, Trigger::Expire, of_phases, Occasion::End, expiring);
  out_.land({removed});
  for (const bool of_phases : {true, false}) run(layout.handlers, Trigger::End, of_phases, Occasion::End, ending);
  const bool needed = out_.chunk_.code.size() > 1;
  emit(Opcode::Bury);
  finish();
  return needed;
}

bool LifecycleLowering::destroy(Handlers handlers) {
  const size_t dying = emit(Opcode::Die);
  run(handlers, Trigger::End, false, Occasion::End);
  emit(Opcode::EndBorne);
  emit(Opcode::Bury);
  out_.land({dying});
  finish();
  return true;
}

bool LifecycleLowering::event(Id id) {
  for (const Parameter& parameter : out_.rules_.events[id].parameters)
    out_.admit(out_.allocate(), parameter.name, parameter.local->domain, {});
  const Register answer = constant(nothing);
  const auto count = static_cast<Register>(answer + 2);
  emit(Opcode::Announce, out_.allocate(), 0, id, 0, answer);
  out_.allocate();  // For the place of its notice.
  out_.chunk_.event = id;
  emit(Opcode::Deliver, 0, 0, 0, 0, count);
  emit(Opcode::Conclude, 0, 0, id, 0, count);
  emit(Opcode::Return, answer);
  return true;
}

}  // namespace sw
