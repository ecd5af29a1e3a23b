#include "compile/assembler.h"

#include "base/limits.h"
#include "base/text.h"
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
  // Parts may read other parts without end, so they wait in line instead of being made on the spot.
  while (!waiting_parts_.empty()) {
    const auto [definition, stop] = waiting_parts_.back();
    waiting_parts_.pop_back();
    Lowering(*this, *parts_[{definition, stop}], code_.instructions).member(*definition, stop);
  }
  return chunk;
}

const Chunk& Assembler::member(const Definition& definition) {
  return assemble(Role::Member, quote(rules.members[definition.member].name), definition.place,
                  [&](Lowering& lowering) { lowering.member(definition, no_id); });
}

const Chunk& Assembler::bound(const Definition& pool, bool top) {
  return assemble(Role::Member, quote(rules.members[pool.member].name + (top ? ".max" : ".min")), pool.place,
                  [&](Lowering& lowering) { lowering.bound(pool, top); });
}

const Chunk& Assembler::list_read(const Definition& definition, const Expr& read) {
  return assemble(Role::Formula, {}, read.place, [&](Lowering& lowering) { lowering.list_read(definition, read); });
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

const Chunk& Assembler::each(const Layer& layer) {
  return assemble(Role::Formula, join("layer ", quote(layer.name)), layer.place,
                  [&](Lowering& lowering) { lowering.each(layer); });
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
  return {&assemble(role, quote(name), expr->place,
                    [&](Lowering& lowering) { lowering.formula({}, *expr, name, domain); })};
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
