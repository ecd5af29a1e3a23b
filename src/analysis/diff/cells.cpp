#include "analysis/diff/cells.h"

#include <algorithm>

namespace sw {

CellsRead CellsRead::by(const Rules& rules, const Access& read) {
  const Member& member = rules.members[read.id];
  if (!read.at) return {.in_context = true};
  if (read.at->operands.size() != member.context.size() + 1) return {.any = true};
  std::vector<Value> index;
  bool hands_on = true;
  for (size_t i = 0; i < member.context.size(); ++i) {
    const Expr& argument = (*read.at)[i + 1];
    if (argument.node == Node::Constant) index.push_back(argument.value);
    const auto declares_it = [&](const Member& reader) {
      return reader.context.size() == member.context.size() && reader.context[i].local == argument.local;
    };
    hands_on = hands_on && argument.node == Node::Local && std::ranges::any_of(rules.members, declares_it);
  }
  const Id cell = member.stores_cells() && index.size() == member.context.size() ? rules.cell_at(member, index) : no_id;
  if (cell != no_id) return {.named = {cell}};
  return {.in_context = hands_on, .any = !hands_on};
}

void CellsRead::add(const CellsRead& more) {
  named.insert(more.named.begin(), more.named.end());
  in_context = in_context || more.in_context;
  any = any || more.any;
}

void CellsRead::add(const Comparison& comparison, int side, const CellsRead& more) {
  CellsRead translated{{}, more.in_context, more.any};
  for (const Id cell : more.named) translated.named.insert(cell_ids(comparison, side, cell)[1]);
  add(translated);
}

Twins cell_ids(const Comparison& comparison, int side, Id cell) {
  const Rules& rules = comparison[side].rules;
  const Rules& others = comparison[1 - side].rules;
  const Member& member = rules.members[rules.whole_member(cell)];
  Twins ids = {no_id, no_id};
  ids[side] = cell;
  const Id twin = comparison.ids(member, side)[1 - side];
  if (twin == no_id || !others.members[twin].stores_cells()) return ids;
  const Member& other = others.members[twin];
  std::vector<Value> index = rules.member(cell).arguments;
  if (index.size() != other.context.size()) return ids;
  for (size_t i = 0; i < index.size(); ++i) {
    const Type type = member.context[i].local->domain.type;
    if (type.tag != other.context[i].local->domain.type.tag) return ids;
    if (type.tag != Type::Enum) continue;
    const Id choice = comparison.ids(rules.enums[type.of].members[static_cast<size_t>(index[i])], side)[1 - side];
    if (choice == no_id) return ids;
    index[i] = choice;
  }
  ids[1 - side] = others.cell_at(other, index);
  return ids;
}

CellPlan plan_cells(const Comparison& comparison, Twins member, const CellsRead& read, size_t most_apart) {
  const Member& declared = comparison.after.rules.members[member[1]];
  if (!declared.stores_cells() && !comparison.before.rules.members[member[0]].stores_cells()) return {{member}};
  // Where a case reads but one cell, the others may as well have its value.
  if (read.in_context && !read.any && read.named.empty()) return {{member}};

  std::set<Id> cells = read.named;
  const bool reads_all = read.any || read.in_context;
  CellPlan together{{member}, false};
  if ((reads_all ? declared.cell_count : cells.size()) > most_apart) return together;
  for (Id i = 0; reads_all && i < declared.cell_count; ++i) cells.insert(declared.first_cell + i);
  CellPlan plan;
  for (const Id cell : cells) {
    if (cell == no_id || plan.targets.emplace_back(cell_ids(comparison, 1, cell))[0] == no_id) return together;
  }
  if (plan.targets.empty()) return together;
  return plan;
}

}  // namespace sw
