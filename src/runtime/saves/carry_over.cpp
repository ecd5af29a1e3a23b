// What the host has said about declarations, under new rules.
#include "runtime/saves/image.h"

namespace sw {

std::vector<Id> carry_over_member(Id member, const Rules& from, const Rules& to) {
  const Member& old = from.member(member);
  std::vector<Id> found;
  for (Id was = old.kind; was <= from.kinds[old.kind].last_descendant; ++was) {
    const Id kind = to.find_saved(Sort::Kind, from.kinds[was].name);
    const Id id = kind == no_id ? no_id : to.find_saved_member(kind, old.name);
    if (id != no_id && std::find(found.begin(), found.end(), id) == found.end()) found.push_back(id);
  }
  return found;
}

Interest carry_over(const Interest& interest, const Rules& from, const Rules& to) {
  Interest carried{interest.kinds};
  for (const Id old : interest.events) {
    if (const Id id = to.find_saved(Sort::Event, from.events[old].name); id != no_id)
      carried.subscribe(NoticeKind::Event, id, true);
  }
  for (const Id old : interest.members) {
    for (const Id id : carry_over_member(old, from, to)) {
      carried.subscribe(NoticeKind::Stored, id, true);
      for (Id i = 0; i < to.member(id).cell_count; ++i)
        carried.subscribe(NoticeKind::Stored, to.member(id).first_cell + i, true);
    }
  }
  return carried;
}

}  // namespace sw
