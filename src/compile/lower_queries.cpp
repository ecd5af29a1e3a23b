// Queries and `for`: one loop for each source, and what each query does with an item.
#include <utility>

#include "base/limits.h"
#include "compile/lowering.h"
#include "rules/model/constants.h"

namespace sw {

// Writes the head of the loop, after which the query's variable holds an item.
Lowering::Walk Lowering::begin_walk(const Expr& query) {
  const Place& place = query.place;
  Walk walk;
  switch (query.over) {
    case Over::Instances:
    case Over::Linked: {
      const Register entity = subject(query[0]);
      const Register cursor = constant_register(0, place);
      const Opcode step = query.over == Over::Linked ? Opcode::NextLinked : Opcode::Next;
      walk.done = {walk.next = emit(place, step, walk.item = allocate(), entity, cursor, 0, query.id)};
      break;
    }
    case Over::Members:
    case Over::Range: {
      const bool range = query.over == Over::Range;
      const Register set = !range && query.operands[0] ? push(query[0]) : own;
      walk.item = range ? push(query[0]) : constant_register(0, place);
      const Register last =
          range ? push(query[3])
                : constant_register(static_cast<Value>(rules_.enums[query.id].members.size()) - 1, place);
      static constexpr Domain end{number_type, true, -1e15, 1e15};
      if (range) admit(walk.item, query[0].place.excerpt(), end, query[0].place);
      if (range) admit(last, query[3].place.excerpt(), end, query[3].place);
      add_to(walk.item, -1, place);
      walk.next = chunk_.code.size();
      add_to(walk.item, 1, place);
      const Register test = allocate();
      emit(place, Opcode::Greater, test, walk.item, last);
      walk.done = {emit(place, Opcode::JumpIf, test)};
      if (set == own) break;
      emit(place, Opcode::SetOf, test, walk.item);
      emit(place, Opcode::Subset, test, test, set);
      walk.again = {emit(place, Opcode::JumpUnless, test)};
      break;
    }
    case Over::Entities:
    case Over::Effects: {
      emit(place, Opcode::ListTop, walk.listed = allocate());
      if (query.over == Over::Entities) {
        emit(place, Opcode::Survey, 0, 0, 0, query.id);
      } else {
        emit(place, Opcode::ListConstants, 0, 0, 0, static_cast<uint32_t>(chunk_.lists.size()));
        const std::vector<Id> effects = rules_.family_members(query.id);
        chunk_.lists.emplace_back(effects.begin(), effects.end());
        instructions_ += effects.size() / 2;
      }
      const Register cursor = allocate();
      emit(place, Opcode::Move, cursor, walk.listed);
      walk_listed(place, cursor, 1, walk);
      break;
    }
    case Over::Throws: walk_throws(query, walk); break;
  }
  locals_[query.local] = {Operand::InRegister, walk.item};
  return walk;
}

// Goes from the cursor to the present top of the frame's list.
void Lowering::walk_listed(const Place& place, Register cursor, Register width, Walk& walk) {
  const Register end = walk.listed_end = allocate();
  emit(place, Opcode::ListTop, end);
  walk.item = static_cast<Register>(top_);
  walk.next = chunk_.code.size();
  for (Register i = 0; i < width; ++i) walk.done.push_back(emit(place, Opcode::NextListed, allocate(), cursor, end));
}

// The list holds each face, highest first, after how many dice show it. Odds throw no dice: they draw that number for
// each face once its turn has come, and so follow what the query has made of the dice, and not the dice.
void Lowering::walk_throws(const Expr& query, Walk& walk) {
  const Place& place = query.place;
  Chunk::Throw pool;
  pool.left = push(query[0]);
  admit(pool.left, "n", {number_type, true, 0, limits::throws}, query[0].place);
  emit(place, Opcode::ListTop, pool.listed = walk.listed = allocate());
  pool.end = walk.listed_end = allocate();
  pool.cursor = allocate();
  const Register unseen = constant_register(0, place);
  pool.face = walk.item = constant_register(0, place);
  constant_register(-1, place);
  constant_register(0, place);
  emit(place, Opcode::Move, pool.unthrown = allocate(), pool.left);
  walk.pool = static_cast<Id>(chunk_.throws.size());
  chunk_.throws.emplace_back();
  if (query[3].does & does::draw) emit(place, Opcode::Throw, 0, pool.left, 0, walk.pool);
  const size_t all_thrown = emit(place, Opcode::JumpUnless, pool.unthrown);
  add_to(pool.unthrown, -1, place);
  emit(place, Opcode::List, 0, push(query[3]), 1);
  --top_;
  emit(place, Opcode::Jump, 0, 0, 0, static_cast<uint32_t>(all_thrown));
  land({all_thrown});
  emit(place, Opcode::Tally, pool.listed, pool.left);
  emit(place, Opcode::ListTop, pool.end);
  emit(place, Opcode::Move, pool.cursor, pool.listed);

  walk.next = emit(place, Opcode::JumpIf, unseen);
  walk.done = {emit(place, Opcode::JumpUnless, pool.left)};
  emit(place, Opcode::Showing, pool.alike(), pool.cursor, pool.left);
  walk.done.push_back(emit(place, Opcode::NextListed, pool.face, pool.cursor, pool.end));
  emit(place, Opcode::Move, unseen, pool.alike());
  emit(place, Opcode::Subtract, pool.left, pool.left, pool.alike());
  walk.again = {emit(place, Opcode::Jump)};
  land({walk.next});
  add_to(unseen, -1, place);
  add_to(pool.rank(), 1, place);
  pool.head = static_cast<uint32_t>(walk.next);
  pool.body = static_cast<uint32_t>(chunk_.code.size());
  chunk_.throws[walk.pool] = pool;
}

void Lowering::end_walk(Walk& walk, const Place& place) {
  walk.again.push_back(emit(place, Opcode::Jump));
  for (const size_t jump : walk.again) chunk_.code[jump].x = static_cast<uint32_t>(walk.next);
  land(walk.done);
  if (walk.pool != no_id) chunk_.throws[walk.pool].done = static_cast<uint32_t>(chunk_.code.size());
  if (walk.listed != own) emit(place, Opcode::Unlist, walk.listed);
}

// Takes one item into the result. `seen` is 0 until there has been one.
void Lowering::accumulate(const Expr& expr, Register result, Register seen, Register best, Walk& walk) {
  const Place& place = expr.place;
  const Operand total{Operand::InRegister, result};
  const auto note_seen = [&] { emit_constant(place, Opcode::Load, seen, 0, 1); };
  if (expr.query == Query::Any || expr.query == Query::All) {
    if (expr.operands[2]) jump_if(expr[2], expr.query == Query::All, walk.again);
    emit_constant(place, Opcode::Load, result, 0, truth(expr.query == Query::Any));
    return walk.done.push_back(emit(place, Opcode::Jump));
  }
  const Operand each = expr.operands[2] ? value(expr[2]) : Operand{Operand::IsConstant, 0, 1};
  switch (expr.query) {
    case Query::Count:
    case Query::Sum: return operate_into(result, Op::Add, total, each, place);
    case Query::Product: return operate_into(result, Op::Multiply, total, each, place);
    case Query::Min:
    case Query::Max: {
      const size_t compare = emit(place, Opcode::JumpIf, seen);
      move(result, each, place);
      note_seen();
      land({compare});
      return operate_into(result, expr.query == Query::Min ? Op::Min : Op::Max, total, each, place);
    }
    case Query::Highest:
    case Query::Lowest: {
      const size_t first = emit(place, Opcode::JumpUnless, seen);
      const Register better = allocate();
      operate_into(better, expr.query == Query::Highest ? Op::Greater : Op::Less, each, {Operand::InRegister, best},
                   place);
      walk.again.push_back(emit(place, Opcode::JumpUnless, better));
      land({first});
      move(best, each, place);
      break;
    }
    case Query::Pick: {
      // Each item takes the place of the one so far, by its share of the weight so far.
      const Register share = allocate();
      move(share, each, place);
      if (expr.operands[2]) admit(share, expr[2].place.excerpt(), {number_type, false, 0}, expr[2].place);
      walk.again.push_back(emit(place, Opcode::JumpUnless, share));
      emit(place, Opcode::Add, best, best, share);
      emit(place, Opcode::Divide, share, share, best);
      emit(place, Opcode::Draw, share, share, 1, static_cast<uint32_t>(DrawKind::Chance));
      walk.again.push_back(emit(place, Opcode::JumpUnless, share));
      break;
    }
    case Query::Any:
    case Query::All:
    case Query::Newest:
    case Query::Oldest: break;
  }
  for (Register i = 0; i < width_of(expr.type); ++i) emit(place, Opcode::Move, result + i, walk.item + i);
  if (seen != own) note_seen();
  if (expr.query == Query::Oldest) walk.done.push_back(emit(place, Opcode::Jump));
}

Lowering::Operand Lowering::query(const Expr& expr) {
  const uint32_t mark = top_;
  const Place& place = expr.place;
  const bool ranks = expr.query == Query::Highest || expr.query == Query::Lowest;
  const bool needs_item = gives_item(expr.query) && expr.over == Over::Range;
  const Value empty =
      expr.type.is_choice() ? no_choice : truth(expr.query == Query::Product || expr.query == Query::All);
  for (Register i = 0; i < width_of(expr.type); ++i) constant_register(empty, place);
  const bool extreme = expr.query == Query::Min || expr.query == Query::Max;
  const Register seen = extreme || ranks || needs_item ? constant_register(0, place) : own;
  const Register best = ranks || expr.query == Query::Pick ? constant_register(0, place) : own;
  // An explanation shows what a query gives, not each turn of it.
  const bool traced = std::exchange(chunk_.traced, false);
  Walk walk = begin_walk(expr);
  if (expr.operands[1]) jump_if(expr[1], false, walk.again);
  accumulate(expr, static_cast<Register>(mark), seen, best, walk);
  end_walk(walk, place);
  if (walk.pool != no_id) {
    Chunk::Throw& pool = chunk_.throws[walk.pool];
    pool.query = expr.query;
    pool.result = static_cast<Register>(mark);
    pool.seen = seen;
  }
  chunk_.traced = traced;
  if (needs_item) {
    const size_t found = emit(place, Opcode::JumpIf, seen);
    fail(place, std::string(empty_range));
    land({found});
  }
  top_ = mark + width_of(expr.type);
  return {Operand::InRegister, static_cast<Register>(mark)};
}

// What the body could change is listed first. With an order, `where` is asked then too, as it may guard the key.
void Lowering::for_items(const Stmt& stmt) {
  const Expr& query = *stmt.value;
  const Place& place = stmt.place;
  const Type type = query.local->domain.type;
  const Expr* where = query.operands[1];
  const Expr* const order = query.operands[2];
  formula_ = &query;
  Walk walk;
  if (order || query.over == Over::Linked) {
    const Register listed = allocate();
    const Register cursor = allocate();
    emit(place, Opcode::ListTop, listed);
    Walk first = begin_walk(query);
    // The source's own part of the list stays under this one.
    first.listed = own;
    if (order && where) jump_if(*std::exchange(where, nullptr), false, first.again);
    if (order) emit(place, Opcode::List, 0, push(*order), 1);
    emit(place, Opcode::List, 0, first.item, width_of(type));
    end_walk(first, place);
    emit(place, Opcode::Move, cursor, first.listed_end == own ? listed : first.listed_end);
    if (order) emit(place, Opcode::Arrange, cursor, 0, 0, width_of(type));
    top_ = cursor + 1U;
    walk.listed = listed;
    walk_listed(place, cursor, width_of(type), walk);
    locals_[query.local] = {Operand::InRegister, walk.item};
  } else {
    walk = begin_walk(query);
  }
  if (type.is_reference()) {
    const Register exists = allocate();
    emit(place, Opcode::Exists, exists, walk.item);
    walk.again.push_back(emit(place, Opcode::JumpUnless, exists));
  }
  const size_t begin = chunk_.code.size();
  if (where) jump_if(*where, false, walk.again);
  formula_ = nullptr;
  if (stmt.body.empty()) emit(place, Opcode::Statement);
  block(stmt.body);
  if (chunk_.role == Role::Scenario && (type == number_type || type.is_choice()))
    chunk_.loops.push_back({query.local, walk.item, begin, chunk_.code.size()});
  end_walk(walk, place);
}

}  // namespace sw
