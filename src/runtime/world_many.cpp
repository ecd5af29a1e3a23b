// Reading and writing one member of many entities. Neighbours in the list that share a page are handled together.
#include "runtime/columns.h"
#include "runtime/world.h"

namespace sw {

Status World::get_many(std::span<const Handle> entities, Id member, Value* values) {
  SW_TRY(check_id(member, member_count_, "member"));
  const MemberLayout layout = members_[member];
  ColumnRunner runner(machine);
  for (size_t first = 0; first < entities.size();) {
    const Id page = static_cast<Id>(entities[first] & index_mask) / lanes * lanes;
    LaneSet wanted = 0;
    size_t last = first;
    for (; last < entities.size() && (entities[last] & index_mask) - page < lanes && state.entity_with(entities[last]);
         ++last) {
      wanted |= LaneSet{1} << (entities[last] % lanes);
    }
    if (wanted == 0 || !layout.is_in(state.entity(page).kind))
      return get_uncached(from_handle(entities[first]), member, values[first]);
    runner.fill(page, layout.row, wanted);
    const uint64_t* const cells = &state.cell(state.entity(page), layout.row);
    const uint64_t* const valid = &state.valid_word(state.entity(page), layout.row / 64);
    for (; first < last; ++first) {
      const size_t lane = entities[first] % lanes;
      values[first] = value_of(cells[lane]);
      if (((valid[lane] >> (layout.row % 64)) & 1) && !std::isnan(values[first])) continue;
      SW_TRY(get_uncached(from_handle(entities[first]), member, values[first]));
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
      if (row.definition->form != Form::Input || row.definition->domain.type != number_type || wants_notices) continue;
      i += state.write_many(entities.subspan(i), kind, row, values + i);
    }
    return Status::Ok;
  });
}

}  // namespace sw
