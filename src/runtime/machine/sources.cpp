// What queries go through: `many` links, and what they keep on their frame's list.
#include <algorithm>

#include "runtime/machine/machine.h"

namespace sw {

// The cursor is as for `next_instance`. An edge to a dead entity stays until settling, and is passed over.
Status Machine::next_linked(const Instruction& in) {
  Id entity = no_id;
  SW_TRY(entity_at(in.b, in.y, entity));
  if (entity == no_id) return Status::Ok;
  Value* const r = registers();
  const Entity& of = state.entity(entity);
  const uint32_t key = state.key_of_list(in.y);
  if (r[in.c] == 0) SW_TRY(depend_on(in.b, entity, state.layout(of).rows[state.program->members[in.y].row].channel));
  uint32_t at = r[in.c] == 0 ? state.seek(of, key) : static_cast<uint32_t>(r[in.c]);
  for (r[in.a] = none; r[in.a] == none; ++at) {
    const Entry* entry = state.entry_at(entity, at, key);
    if (!entry) {
      jump(in);
      break;
    }
    r[in.a] = state.listed_entity(*entry);
    if (key < keys::linked(0)) SW_TRY(checked(follow(r[in.a], frame().reader, r[in.a])));
  }
  r[in.c] = at;
  return Status::Ok;
}

Status Machine::find_edge(const Instruction& in) {
  Id entity = no_id;
  SW_TRY(entity_at(in.b, in.y, entity));
  if (entity == no_id) return Status::Ok;
  SW_TRY(depend_on(in.b, entity, state.layout(state.entity(entity)).rows[state.program->members[in.y].row].channel));
  Value item = none;
  SW_TRY(checked(follow(registers()[in.c], frame().reader, item)));
  const Id edge = item == none ? no_id : state.find_by_source(entity, state.rules->members[in.y].edge, item);
  registers()[in.a] = edge == no_id ? none : state.instance_reference(edge);
  return Status::Ok;
}

Status Machine::perform_listing(const Instruction& in) {
  Value* const r = registers();
  switch (in.opcode) {
    case Opcode::ListTop: r[in.a] = frame().listed; return Status::Ok;
    case Opcode::Unlist: frame().listed = static_cast<uint32_t>(r[in.a]); return Status::Ok;
    case Opcode::NextListed:
      if (r[in.b] < r[in.c]) {
        r[in.a] = listed()[static_cast<uint32_t>(r[in.b]++)];
      } else {
        jump(in);
      }
      return Status::Ok;
    case Opcode::List:
      for (Register i = 0; i < in.c; ++i) SW_TRY(push_listed(registers()[in.b + i]));
      return Status::Ok;
    case Opcode::ListConstants:
      for (const Value value : frame().chunk->lists[in.x]) SW_TRY(push_listed(value));
      return add_work(frame().chunk->lists[in.x].size());
    case Opcode::Survey: return survey(in.x);
    case Opcode::Arrange: return arrange(in);
    case Opcode::Throw: return pause_at_throw && r[in.b] > 1 ? stop_here() : Status::Ok;
    case Opcode::Showing:
      if (r[in.b] < 0) return stop_here();
      r[in.a] = listed()[static_cast<uint32_t>(r[in.b]++)];
      return Status::Ok;
    default:
      SW_ASSERT(in.opcode == Opcode::Tally);
      return r[in.b] < 0 ? stop_here() : tally(static_cast<uint32_t>(r[in.a]));
  }
}

// A page holds one kind, so those of others cost one look each.
Status Machine::survey(Id kind) {
  const uint32_t first = frame().listed;
  for (Id page = 0; page < state.storage.entities.size(); page += lanes) {
    if (!state.rules->is_a(state.entity(page).kind, kind)) continue;
    for (Id index = page; index < page + lanes; ++index) {
      if (state.entity(index).handle != 0) SW_TRY(push_listed(state.entity_reference(index)));
    }
  }
  std::sort(listed() + first, listed() + frame().listed,
            [&](Value a, Value b) { return state.details(index_of(a)).age < state.details(index_of(b)).age; });
  return add_work(4 * uint64_t{frame().listed - first});
}

Status Machine::arrange(const Instruction& in) {
  const uint32_t first = ranked_.size();
  const uint32_t end = frame().listed;
  for (auto at = static_cast<uint32_t>(registers()[in.a]); at < end; at += 1 + in.x)
    SW_TRY(checked(ranked_.push({0, listed()[at], at + 1})));
  std::sort(ranked_.begin() + first, ranked_.end(), [](const Ranked& a, const Ranked& b) {
    return a.strength != b.strength ? a.strength < b.strength : a.position < b.position;
  });
  Status status = add_work(8 * uint64_t{ranked_.size() - first});
  for (uint32_t i = first; i < ranked_.size(); ++i) {
    for (uint32_t part = 0; part < in.x && status == Status::Ok; ++part)
      status = push_listed(listed()[ranked_[i].position + part]);
  }
  ranked_.truncate(first);
  registers()[in.a] = end;
  return status;
}

// Leaves the instruction in hand to the odds.
Status Machine::stop_here() {
  --frame().next;
  return Status::Suspended;
}

Status Machine::tally(uint32_t first) {
  const uint32_t end = frame().listed;
  std::sort(listed() + first, listed() + end, [](Value a, Value b) { return a > b; });
  for (uint32_t at = first, next = first; at < end; at = next) {
    while (next < end && number::equal(listed()[next], listed()[at])) ++next;
    SW_TRY(push_listed(next - at));
    SW_TRY(push_listed(tidy(listed()[at])));
  }
  std::copy(listed() + end, listed() + frame().listed, listed() + first);
  frame().listed -= end - first;
  return add_work(8 * uint64_t{end - first});
}

}  // namespace sw
