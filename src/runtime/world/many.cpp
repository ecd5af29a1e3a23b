// Reading and writing one member of many entities. Neighbours in the list that share a page are handled together.
#include <functional>
#include <numeric>

#include "runtime/machine/columns.h"
#include "runtime/world/world.h"

namespace sw {
namespace {

// The living entities at the start of a list that share a page.
struct Neighbours {
  size_t count = 0;
  LaneSet set = 0;
  bool whole_page = false;  // They are all of it, in order.
};

Neighbours find_neighbours(const State& state, std::span<const Handle> entities) {
  const Entity* const first = state.entity_with(entities[0]);
  if (first && entities.size() >= lanes && entities[0] % lanes == 0) {
    bool same = true;
    for (uint32_t lane = 0; lane < lanes; ++lane) same &= first[lane].handle == entities[lane] && entities[lane] != 0;
    if (same) return {lanes, ~LaneSet{0}, true};
  }
  Neighbours found;
  for (const Handle entity : entities) {
    if ((entity & index_mask) / lanes != (entities[0] & index_mask) / lanes || !state.entity_with(entity)) break;
    found.set |= LaneSet{1} << (entity % lanes);
    ++found.count;
  }
  return found;
}

}  // namespace

Status World::get_many(std::span<const Handle> entities, Id member, Value* values) {
  SW_TRY(check_id(member, member_count_, "member"));
  const MemberLayout layout = members_[member];
  const uint64_t valid_bit = uint64_t{1} << (layout.row % 64);
  machine.begin_call();
  if (replica_) {
    for (const Handle entity : entities) SW_TRY(get_next(from_handle(entity), member, *values++));
    return Status::Ok;
  }
  ColumnRunner runner(machine);
  for (size_t first = 0, count = 0; first < entities.size(); first += count) {
    const Id page = static_cast<Id>(entities[first] & index_mask) / lanes * lanes;
    const Neighbours neighbours = find_neighbours(state, entities.subspan(first));
    count = neighbours.count;
    if (count == 0 || !layout.is_in(state.entity(page).kind))
      return get_next(from_handle(entities[first]), member, values[first]);
    runner.fill(page, layout.row, neighbours.set);
    const bool plain = layout.is_plain_in(state.entity(page).kind);
    const uint64_t* const cells = &state.cell(state.entity(page), layout.row);
    const uint64_t* const valid = &state.valid_word(state.entity(page), layout.row / 64);
    if (neighbours.whole_page && plain && std::accumulate(valid, valid + lanes, valid_bit, std::bit_and()) != 0) {
      std::memcpy(values + first, cells, lanes * sizeof(Value));
      continue;
    }
    for (size_t i = first; i < first + count; ++i) {
      const size_t lane = entities[i] % lanes;
      values[i] = value_of(cells[lane]);
      if (!plain || !(valid[lane] & valid_bit)) SW_TRY(get_next(from_handle(entities[i]), member, values[i]));
    }
  }
  return Status::Ok;
}

Status World::set_many(std::span<const Handle> entities, Id member, const Value* values) {
  SW_TRY(check_id(member, member_count_, "member"));
  return operate([&] {
    const MemberLayout layout = members_[member];
    const bool wants_notices = state.notices.wants(NoticeKind::Stored);
    SW_TRY(machine.checked(state.make_journal_room(entities.size())));
    for (size_t i = 0; i < entities.size();) {
      // The first of each kind goes the long way, which checks all that there is to check.
      SW_TRY(store(from_handle(entities[i]), member, values[i]));
      const uint16_t kind = state.entity_with(entities[i++])->kind;
      const Row& row = pack_->program.kinds[kind].rows[layout.row];
      if (row.definition->form != Form::Input || row.stored == no_id || row.definition->domain.type != number_type ||
          wants_notices)
        continue;
      i += state.write_many(entities.subspan(i), kind, row, values + i);
    }
    return Status::Ok;
  });
}

}  // namespace sw
