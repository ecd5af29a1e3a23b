// Lists of entities, and who is at the end of a path.
#include "model/model.h"

namespace oracle {

std::vector<int> Model::list(int who, int member) const {
  if (!exists(who)) throw Undecided{"a list of a destroyed entity"};
  const Member& of = pack->members[member];
  ran(of.by ? Feature::ListByLink : Feature::StoredList);
  std::vector<int> found;
  if (of.by) {
    for (const auto& [id, entity] : entities) {
      if (pack->is_a(entity.kind, of.type.of) && entity.stored.at({*of.by}).whole() == who) found.push_back(id);
    }
  } else {
    found = entities.at(who).lists.at(member);
  }
  std::erase_if(found, [&](int id) { return !exists(id); });
  return found;
}

void Model::change_list(int who, int member, Change change, const std::vector<int>& items) {
  if (!exists(who)) throw Undecided{"a list of a destroyed entity"};
  std::vector<int>& held = entities.at(who).lists.at(member);
  if (change == Change::Set) held.clear();
  for (const int item : items) {
    if (change == Change::Subtract) {
      std::erase(held, item);
    } else if (exists(item) && std::ranges::count(held, item) == 0) {
      held.push_back(item);
    }
  }
}

// Each comes once, where it is first reached.
std::vector<int> Model::along(const Formula& path, Place& place) {
  std::vector<int> found;
  const auto add = [&](int id) {
    if (exists(id) && std::ranges::count(found, id) == 0) found.push_back(id);
  };
  if (path.operands.empty()) {
    add(value(path, place).whole());
    if (path.op == Op::Source && !found.empty()) ran(Situation::PathFromSource);
    if (path.op == Op::World) ran(Situation::PathFromWorld);
    return found;
  }
  for (const int from : along(path.operands[0], place))
    std::ranges::for_each(path.op == Op::List ? list(from, path.number) : std::vector{read(from, path.number).whole()},
                          add);
  return found;
}

// For each way by which the modifier comes to `who`, the variables with those of its loops.
std::vector<Values> Model::routes(const Modifier& modifier, int who, Place place, size_t depth) {
  std::vector<Values> found;
  if (depth == modifier.loops.size()) {
    if (std::ranges::count(along(modifier.path, place), who) > 0) found.push_back(place.variables);
    return found;
  }
  for (const int item : along(modifier.loops[depth].path, place)) {
    place.variables[modifier.loops[depth].name] = item;
    std::ranges::move(routes(modifier, who, place, depth + 1), std::back_inserter(found));
  }
  return found;
}

}  // namespace oracle
