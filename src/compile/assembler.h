// Makes chunks from the typed tree, for a program, a snippet or an explanation.
#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "compile/program.h"

namespace sw {

class Assembler {
 public:
  // `program` needs only its members' rows. Traced code tells the machine's tracer what it reads and does.
  Assembler(const Rules& rules_in, const Program& program_in, Code& code, bool traced_in = false)
      : rules(rules_in), program(program_in), traced(traced_in), code_(code) {}

  const Chunk& member(const Definition& definition);
  const Chunk& bound(const Definition& pool, bool top);
  const Chunk& hoisted_read(const Definition& definition, const Expr& read);
  const Chunk& modifier(const Modifier& modifier);
  const Chunk& handler(const Handler& handler);
  const Chunk& action(Id id, std::span<const Local* const> parameters);
  const Chunk* layer_formula(const Layer& layer, const Expr* formula);  // Null for null.

  // Takes `parameters` in its first registers.
  const Chunk& body(std::span<const Local* const> parameters, const Block& body, Role role, const Named& owner);
  const Chunk& function(std::span<const Local* const> parameters, const Expr& formula, Role role, std::string name);

  // For `self` and `this`. The result is checked against `domain`, if there is one. Children share their parents' code.
  Formula formula(const Expr* expr, std::string_view name, Role role = Role::Formula, const Domain* domain = nullptr);

  // Makes an entity with the host's arguments.
  const Chunk& creation(const Expr& create, const Named& owner);

  // These need the layouts of all kinds and effects, but none of their code.
  void lifecycle(const Kind& kind, KindLayout& layout);
  void lifecycle(const Effect& effect, EffectLayout& layout);
  const Chunk& event(Id id);

  // A member up to step number `stop`. Its code is there once the outermost of these calls has returned.
  const Chunk& part(const Definition& definition, Id stop);

  // Reports a chunk, or all of the code, that is past its limit.
  void check_limits(Diagnostics& diagnostics) const;

  const Rules& rules;
  const Program& program;
  const bool traced;

 private:
  template <typename Emit>
  const Chunk& assemble(Role role, std::string name, const Place& place, const Emit& emit);

  // Null, and nothing is kept, if `emit` says that there is nothing to do.
  template <typename Emit>
  const Chunk* stage(const Named& owner, const Emit& emit);

  void assemble_waiting_parts();

  Code& code_;
  std::unordered_map<const Expr*, Formula> formulas_;
  std::map<std::pair<const Definition*, Id>, Chunk*> parts_;
  std::vector<std::pair<const Definition*, Id>> waiting_parts_;
};

}  // namespace sw
