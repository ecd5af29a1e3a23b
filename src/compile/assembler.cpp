#include "compile/assembler.h"

#include "base/limits.h"
#include "base/text.h"
#include "compile/lower_lifecycles.h"
#include "compile/lowering.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {

template <typename Emit>
const Chunk& Assembler::assemble(Role role, std::string name, const Place& place, const Emit& emit) {
  Chunk& chunk =
      code_.chunks.emplace_back(Chunk{.role = role, .traced = traced, .name = std::move(name), .place = place});
  {
    Lowering lowering(*this, chunk, code_.instructions);
    emit(lowering);
  }
  assemble_waiting_parts();
  return chunk;
}

// Parts may read other parts without end, so they wait in line instead of being made on the spot.
void Assembler::assemble_waiting_parts() {
  while (!waiting_parts_.empty()) {
    const auto [definition, stop] = waiting_parts_.back();
    waiting_parts_.pop_back();
    Lowering(*this, *parts_[{definition, stop}], code_.instructions).member(*definition, stop);
  }
}

const Chunk& Assembler::member(const Definition& definition) {
  return assemble(Role::Member, quote(rules.members[definition.member].name), definition.place,
                  [&](Lowering& lowering) { lowering.member(definition, no_id); });
}

const Chunk& Assembler::bound(const Definition& pool, bool top) {
  return assemble(Role::Member, quote(rules.members[pool.member].name + (top ? ".max" : ".min")), pool.place,
                  [&](Lowering& lowering) { lowering.bound(pool, top); });
}

const Chunk& Assembler::hoisted_read(const Definition& definition, const Expr& read) {
  return assemble(Role::Formula, {}, read.place, [&](Lowering& lowering) { lowering.hoisted_read(definition, read); });
}

const Chunk& Assembler::part(const Definition& definition, Id stop) {
  Chunk*& chunk = parts_[{&definition, stop}];
  if (chunk) return *chunk;
  waiting_parts_.emplace_back(&definition, stop);
  chunk = &code_.chunks.emplace_back(
      Chunk{.role = Role::Member, .name = quote(rules.members[definition.member].name), .place = definition.place});
  return *chunk;
}

const Chunk& Assembler::modifier(const Modifier& modifier) {
  return assemble(Role::Modifier, join("a modifier of ", quote(rules.effects[modifier.effect].name)), modifier.place,
                  [&](Lowering& lowering) { lowering.modifier(modifier); });
}

const Chunk& Assembler::handler(const Handler& handler) {
  return assemble(Role::Handler, describe_handler(handler), handler.place,
                  [&](Lowering& lowering) { lowering.handler(handler); });
}

const Chunk& Assembler::action(Id id, std::span<const Local* const> parameters) {
  const Action& declared = rules.actions[id];
  const size_t position = code_.chunks.size();
  body(parameters, declared.body, declared.scenario ? Role::Scenario : Role::Action, declared);
  code_.chunks[position].action = id;
  return code_.chunks[position];
}

const Chunk* Assembler::layer_formula(const Layer& layer, const Expr* formula) {
  if (!formula) return nullptr;
  return &assemble(Role::Formula, join("layer ", quote(layer.name)), layer.place,
                   [&](Lowering& lowering) { lowering.layer_formula(layer, *formula); });
}

const Chunk& Assembler::body(std::span<const Local* const> parameters, const Block& body, Role role,
                             const Named& owner) {
  return assemble(role, owner.name.empty() ? "" : quote(owner.name), owner.place,
                  [&](Lowering& lowering) { lowering.body(parameters, body); });
}

const Chunk& Assembler::function(std::span<const Local* const> parameters, const Expr& formula, Role role,
                                 std::string name) {
  return assemble(role, std::move(name), formula.place,
                  [&](Lowering& lowering) { lowering.formula(parameters, formula, {}, nullptr); });
}

Formula Assembler::formula(const Expr* expr, std::string_view name, Role role, const Domain* domain) {
  if (!expr) return {};
  std::optional<Value> constant = constant_value(rules, *expr);
  if (constant && (!domain || !domain->restricts() || domain->admit(*constant))) return {nullptr, *constant};
  Formula& known = formulas_[expr];
  if (!known.chunk)
    known.chunk = &assemble(role, quote(name), expr->place,
                            [&](Lowering& lowering) { lowering.formula({}, *expr, name, domain); });
  return known;
}

template <typename Emit>
const Chunk* Assembler::stage(const Named& owner, const Emit& emit) {
  Chunk made{.role = Role::Lifecycle};
  bool needed = false;
  {
    Lowering lowering(*this, made, code_.instructions);
    LifecycleLowering stages(lowering);
    needed = emit(stages);
  }
  if (!needed) {
    code_.instructions -= std::min(code_.instructions, made.code.size());
    return nullptr;
  }
  made.name = quote(owner.name);
  assemble_waiting_parts();
  return &code_.chunks.emplace_back(std::move(made));
}

void Assembler::lifecycle(const Kind& kind, KindLayout& layout) {
  const std::span<HandlerCode> handlers = layout.handlers;
  layout.life.start = stage(kind, [&](auto& stages) { return stages.start(handlers, nullptr); });
  layout.life.timers = stage(kind, [&](auto& stages) { return stages.timers(handlers, nullptr); });
  layout.life.end = stage(kind, [&](auto& stages) { return stages.destroy(handlers); });
  for (HandlerCode& code : handlers) code.tick = stage(kind, [&](auto& stages) { return stages.tick(handlers, code); });
}

void Assembler::lifecycle(const Effect& effect, EffectLayout& layout) {
  const std::span<HandlerCode> handlers = layout.handlers;
  layout.life.end = stage(effect, [&](auto& stages) { return stages.end(layout); });
  layout.life.prepare = stage(effect, [&](auto& stages) { return stages.prepare(effect, layout); });
  layout.life.start = stage(effect, [&](auto& stages) { return stages.start(handlers, &layout); });
  layout.life.timers = stage(effect, [&](auto& stages) { return stages.timers(handlers, &layout); });
  layout.life.next_phase = stage(effect, [&](auto& stages) { return stages.next_phase(layout); });
  layout.life.apply = stage(effect, [&](auto& stages) { return stages.apply(effect, layout); });
  for (HandlerCode& code : handlers)
    code.tick = stage(effect, [&](auto& stages) { return stages.tick(handlers, code); });
}

const Chunk& Assembler::event(Id id) {
  return *stage(rules.events[id], [&](auto& stages) { return stages.event(id); });
}

const Chunk& Assembler::creation(const Expr& create, const Named& owner) {
  return assemble(Role::Action, quote(owner.name), owner.place,
                  [&](Lowering& lowering) { lowering.host_creation(create); });
}

void Assembler::check_limits(Diagnostics& diagnostics) const {
  if (code_.instructions > limits::pack_size) {
    diagnostics.error({}, join("with their functions written out, the rules are past the limit of ", limits::pack_size,
                               " operations"));
  }
  for (const Chunk& chunk : code_.chunks) {
    if (chunk.registers <= limits::registers) continue;
    diagnostics.error(chunk.place, join("this is past the limit of ", limits::registers, " values in use at once"));
  }
}

}  // namespace sw
