// Writes the code of one chunk. Functions are written out where they are called. Shared by the lower_*.cpp files.
#pragma once

#include <functional>
#include <unordered_map>

#include "compile/assembler.h"

namespace sw {

class Lowering {
 public:
  Lowering(Assembler& assembler, Chunk& chunk, size_t& instructions)
      : assembler_(assembler), rules_(assembler.rules), chunk_(chunk), instructions_(instructions) {}

  // Whole chunks (lower_chunks.cpp).
  void member(const Definition& definition, Id stop);
  void bound(const Definition& pool, bool top);
  void hoisted_read(const Definition& definition, const Expr& read);
  void modifier(const Modifier& modifier);
  void handler(const Handler& handler);
  void layer_formula(const Layer& layer, const Expr& formula);
  void body(std::span<const Local* const> parameters, const Block& statements);
  void formula(std::span<const Local* const> parameters, const Expr& expr, std::string_view name, const Domain* domain);
  void host_creation(const Expr& create);

 private:
  friend class LifecycleLowering;

  // Where a value is. One that was computed is in the register that was the top when its formula began.
  struct Operand {
    enum Where : uint8_t { InRegister, IsConstant, IsSelf, IsThis };

    Where where = InRegister;
    Register at = 0;
    Value constant = 0;
  };

  using Jumps = std::vector<size_t>;

  // A member's row, plus what a register holds unless that is `own`.
  struct CellAt {
    Id row;
    Register offset = own;
  };

  // A loop through the items of a source, while its body is being written.
  struct Walk {
    Register item = 0;
    Register listed = own;      // Where its part of the frame's list begins, if it has one,
    Register listed_end = own;  // and ends.
    size_t next = 0;
    Id pool = no_id;  // In the chunk's throws.
    Jumps again;
    Jumps done;
  };

  static std::vector<size_t> computing_order(const Expr& call, size_t first = 0);
  static Register width_of(Type type) { return type.tag == Type::Die ? 3 : 1; }  // In registers.

  // Emitting (lower_chunks.cpp).
  size_t emit(const Place& place, Opcode opcode, Register a = 0, Register b = 0, Register c = 0, uint32_t x = 0,
              uint32_t y = 0);
  void emit_constant(const Place& place, Opcode opcode, Register a, Register b, Value constant);
  void land(const Jumps& jumps);
  Register allocate();
  Operand result_at(uint32_t mark);
  void move(Register to, const Operand& from, const Place& place);
  Register in_register(const Operand& operand, const Place& place);
  void admit(Register at, std::string_view name, const Domain& domain, const Place& place);
  void fail(const Place& place, std::string text, Failing how = Failing::Fault);
  void trace(Mark mark, const Operand& operand, const Place& place, Register first = 0, Register count = 0);
  void bind(std::span<const Local* const> parameters);
  void bind_context(const Member& member);
  void step(const Step& step, Addends addends);
  void finish(const Operand& result, const Place& place);

  // Formulas (lower_formulas.cpp).
  Operand value(const Expr& expr);
  Operand untraced_value(const Expr& expr);
  Register push(const Expr& expr);
  void push_arguments(const Expr& call, size_t first = 0);
  Register subject(const Expr& expr);
  void jump_if(const Expr& condition, bool wanted, Jumps& jumps);
  Operand operate(Op op, const Operand& a, const Operand& b, uint32_t mark, const Place& place);
  void operate_into(Register to, Op op, const Operand& a, const Operand& b, const Place& place);
  void change_into(Register to, Change change, Addends addends, Operand amount, const Place& place);
  Operand arithmetic(const Expr& expr);
  Operand logic(const Expr& expr);
  Operand conditional(const Expr& expr);
  Operand choice(const Expr& expr);
  Operand call(const Expr& expr);
  Operand let(const Expr& expr);
  Operand look_up(const Expr& expr);
  Operand outcome(const Expr& expr);
  Operand returned(const Operand& result, uint32_t mark, const Place& place);
  Register push_whole(const Expr& expr);
  void bind_arguments(const Expr& call);
  Operand draw(const Expr& expr);
  Operand mean(const Expr& expr);

  // Reads (lower_reads.cpp).
  Operand simple(const Expr& expr, Opcode opcode, uint32_t x = 0, uint32_t y = 0);
  Operand property(const Expr& expr);
  Operand followed(const Expr& expr, const Operand& operand, uint32_t mark);
  Operand read_member(const Expr& expr);
  Operand compute_member(const Expr& expr);
  Operand or_else(const Expr& expr);
  Operand read_cell(const Expr& expr);
  CellAt cell(Id member, const std::function<Operand(size_t)>& argument, std::span<const size_t> order,
              const Place& place);
  CellAt cell_of(const Expr& read);
  CellAt own_cell(Id member, const Place& place);
  void emit_at(const Place& place, Opcode opcode, Register a, Register entity, const CellAt& at, Id member);
  [[nodiscard]] Id row_of(Id member) const { return assembler_.program.members[member].row; }

  // Queries (lower_queries.cpp).
  Operand query(const Expr& expr);
  void accumulate(const Expr& expr, Register result, Register seen, Register best, Walk& walk);
  Walk begin_walk(const Expr& query);
  void walk_throws(const Expr& query, Walk& walk);
  void walk_listed(const Place& place, Register cursor, Register width, Walk& walk);
  void end_walk(Walk& walk, const Place& place);
  void for_items(const Stmt& stmt);
  Register constant_register(Value value, const Place& place) {
    return in_register({Operand::IsConstant, 0, value}, place);
  }
  void add_to(Register at, Value amount, const Place& place) { emit_constant(place, Opcode::AddK, at, at, amount); }

  // Statements (lower_statements.cpp).
  void block(const Block& statements);
  void statement(const Stmt& stmt);
  void settle(const Place& place);
  Register settled(const Expr& expr);
  void jump_unless_settled(const Expr& condition, Jumps& jumps);
  void assignment(const Stmt& stmt);
  void wait(const Stmt& stmt);
  void loop(const Stmt& stmt);
  void for_each(const Stmt& stmt);
  void expectation(const Stmt& stmt, const Expr& condition);
  void leave(const Operand& result, const Place& place);
  Operand create(const Expr& expr, bool for_host);
  Operand apply(const Expr& expr, Register bearer, uint32_t flags);
  Operand emit_event(const Expr& expr);
  Operand act(const Expr& expr);

  Assembler& assembler_;
  const Rules& rules_;
  Chunk& chunk_;
  size_t& instructions_;
  std::unordered_map<const Local*, Operand> locals_;
  std::vector<const Local*> context_;
  const Expr* formula_ = nullptr;  // The outermost that is being lowered.
  uint32_t top_ = 0;
  uint32_t holds_ = 0;   // Open batches, which a `return` has to close.
  bool atomic_ = false;  // Inside something that is undone as a whole.
};

}  // namespace sw
