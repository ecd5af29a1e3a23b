// What each statement does.
#include "model/model.h"

namespace oracle {

// The engine's budget is far larger, and reaching it would only take time.
void Model::spend() {
  if (++statements_ > 300) throw Undecided{"an operation that runs on"};
}

Exact Model::call(int action, Values arguments) {
  Place place{.variables = with_defaults(pack->actions[action].parameters, std::move(arguments))};
  run(pack->actions[action].body, place);
  return place.result;
}

void Model::run(const Block& block, Place& place) {
  for (const Statement& statement : block) {
    if (place.is_leaving) return;
    spend();
    carry_out(statement, place);
    settle();
  }
}

Applied Model::apply(const Formula& formula, Place& place) {
  ran(formula.op);
  const bool copies = formula.op == Op::ApplyCopy;
  const int what = formula.op == Op::Apply ? formula.number : value(formula.operands[2], place).whole();
  const int bearer = value(formula.operands[0], place).whole();
  const std::optional<int> source =
      formula.operands[1] ? std::optional(value(formula.operands[1], place).whole()) : std::nullopt;
  Values given = arguments(formula, place);
  if (!exists(bearer) || (copies ? !exists(what) : what == no_member)) throw Fault{};
  if (!pack->is_a(entities.at(bearer).kind, pack->effects[copies ? instances.at(what).effect : what].bearer))
    throw Undecided{"an effect's value that is for another kind"};
  if (copies) return copy(what, bearer, source);
  return apply(what, bearer, source.value_or(place.self), std::move(given));
}

Occasion Model::emit(const Formula& formula, Place& place) {
  ran(formula.op);
  const int target = value(formula.operands[0], place).whole();
  Values given = arguments(formula, place);
  if (!exists(target)) throw Fault{};
  return emit(formula.number, target, std::move(given));
}

void Model::assign(const Statement& statement, Place& place) {
  const Formula& target = statement.operands[0];
  const int subject = target.operands.empty() ? none : reach(target.operands[0], place);
  const std::vector<Cell> cells = target.op == Op::Member ? cells_named(target, place) : std::vector<Cell>{};
  for (const Cell& cell : cells) {
    if (pack->members[cell.member].form == Member::Pool) fit(subject, cell);
  }
  const Exact written = value(statement.operands[1], place);
  const auto from = [&](const Exact& old, Type type = {}) { return changed(type, old, statement.change, written); };
  if (target.op == Op::Member) {
    for (const Cell& cell : cells) store(subject, cell, from(stored(subject, cell), pack->members[cell.member].type));
  } else if (target.op == Op::Field) {
    set_field(subject, target.name, from(field(subject, target.name)));
  } else if (target.op == Op::Stacks) {
    set_stacks(subject, from(instances.at(subject).stacks).whole());
  } else if (target.op == Op::Remaining) {
    set_remaining(subject, written.times(ticks_per_second));
  } else {
    Exact& old = (place.variables.contains(target.name) ? place.variables : place.occasion->parameters).at(target.name);
    old = from(old, {static_cast<Type::Sort>(statement.number)});
  }
}

void Model::carry_out(const Statement& statement, Place& place) {
  ran(statement.act);
  const std::vector<Formula>& operands = statement.operands;
  switch (statement.act) {
    case Act::Let:
      if (operands[0].op == Op::Emit) {
        const Occasion outcome = emit(operands[0], place);
        for (const auto& [name, amount] : outcome.parameters) place.variables[statement.name + "." + name] = amount;
        place.variables[statement.name + ".cancelled"] = outcome.cancelled;
      } else {
        place.variables[statement.name] = value(operands[0], place);
      }
      return;
    case Act::Do:
      if (operands[0].op == Op::Emit) {
        emit(operands[0], place);
      } else if (apply(operands[0], place).refused) {
        throw Refused{};
      }
      return;
    case Act::Assign: return assign(statement, place);
    case Act::ChangeList: {
      const int who = reach(operands[0].operands[0], place);
      const bool is_whole = statement.change == Change::Set;
      return change_list(who, operands[0].number, statement.change,
                         is_whole ? items(operands[1], place) : std::vector{value(operands[1], place).whole()});
    }
    case Act::Trace: {
      const int before = stored(the_world, {trace_member}).whole();
      return store(the_world, {trace_member}, (before * 31 + value(operands[0], place).whole()) % 999983);
    }
    case Act::If: return run(holds(operands[0], place) ? statement.body : statement.otherwise, place);
    case Act::While:
      for (; !place.is_leaving && holds(operands[0], place); spend()) run(statement.body, place);
      return;
    case Act::Repeat:
      for (int left = value(operands[0], place).whole(); left > 0; --left) run(statement.body, place);
      return;
    case Act::For:
      for (const int item : in_turn(statement, place)) {
        place.variables[statement.name] = item;
        if (place.is_leaving || (gives_references(operands[0]) && !exists(item))) continue;
        if (operands[2] || !operands[1] || holds(operands[1], place)) run(statement.body, place);
      }
      return;
    case Act::Batch:
      ++unsettled;
      run(statement.body, place);
      --unsettled;
      return;
    case Act::Return:
      place.result = value(operands[0], place);
      place.is_leaving = true;
      return;
    case Act::Refuse: throw Refused{};
    case Act::Cancel: place.occasion->cancelled = place.is_leaving = true; return;
    case Act::RemoveFamily: {
      const int bearer = reach(operands[0], place);
      return remove(statement.number, bearer,
                    operands[1] ? std::optional(value(operands[1], place).whole()) : std::nullopt);
    }
    case Act::Remove:
      if (const int id = value(operands[0], place).whole(); exists(id)) end(id);
      return;
    case Act::Destroy:
      if (const int id = value(operands[0], place).whole(); exists(id)) destroy(id);
      return;
  }
}

}  // namespace oracle
