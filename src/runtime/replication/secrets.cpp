// What a replica refuses to work out, because a secret's default would stand in for the secret.
#include "base/text.h"
#include "runtime/replication/replica.h"

namespace sw {

Status Replica::check_entity(Id entity) {
  return sees(entity) ? Status::Ok
                      : machine_.fail(Status::Hidden, "the server does not show this entity to this client");
}

Status Replica::check_readable(Id entity, Id member) {
  SW_TRY(check_entity(entity));
  if (mirror_.sight(entity) >= mirror_.row(entity, state_.program->members[member].row).readable) return Status::Ok;
  return machine_.fail(Status::Hidden, join("the server hides ", quote(state_.rules->member(member).name),
                                            " from this client, or something that it rests on"));
}

Status Replica::read_told(Id entity, Id row, Id member, Value& value) {
  SW_TRY(check_readable(entity, member));
  value = nothing;
  if (mirror_.sight(entity) >= mirror_.row(entity, row).computable) return Status::Ok;
  const Value* const told = mirror_.told(entity, row);
  if (!told) return check_computable(entity, member);
  value = *told;
  return is_nothing(value)
             ? machine_.fail(Status::Fault, quote(state_.rules->member(member).name) + " faults on the server")
             : Status::Ok;
}

Status Replica::check_computable(Id entity, Id member) {
  return mirror_.sight(entity) >= mirror_.row(entity, state_.program->members[member].row).computable
             ? Status::Ok
             : rests_on_secret(state_.rules->member(member));
}

Status Replica::rests_on_secret(const Named& what) {
  return machine_.fail(Status::Hidden,
                       join(quote(what.name), " rests on something that the server hides from this client"),
                       "only a member's plain value can be sent in place of that");
}

// A pool's explanation has its bounds, which a formula that reads only its amount does not bring along.
bool Replica::can_explain(Id entity, Id member) const {
  const Member& declared = state_.rules->member(member);
  const Id row = state_.program->members[declared.cell_count > 0 ? declared.first_cell : member].row;
  const Sight sight = sight_of(entity);
  const auto is_known = [&](Id at) {
    return sight >= std::max(mirror_.row(entity, at).readable, mirror_.row(entity, at).computable);
  };
  if (declared.form != Form::Pool) return is_known(row);
  return sees(entity) && is_known(row) && is_known(row + 1) &&
         (!state_.layout(state_.entity(entity)).pool_in(row).has_top || is_known(row + 2));
}

bool Replica::can_compute(Id bearer, const Expr* formula) const {
  bool can = true;
  if (formula && !mirror_.sharing().audiences.empty()) {
    for_each_access(*state_.rules, *formula,
                    [&](const Access& access) { can = can && sight_of(bearer) >= mirror_.sharing().needs(access); });
  }
  return can;
}

Status Replica::check_field(const Instance& of, Id field) {
  const Binding& binding = *state_.rules->effects[of.effect].binding(field);
  return binding.stored || can_compute(of.bearer, binding.formula) ? Status::Ok
                                                                   : rests_on_secret(state_.rules->fields[field]);
}

bool Replica::can_inspect(const Instance& of) const {
  if (state_.is_custom(of)) return true;
  const Effect& effect = state_.rules->effects[of.effect];
  return (!effect.may_be_inactive() || sight_of(of.bearer) >= mirror_.sharing().effects[of.effect].computable) &&
         can_compute(of.bearer, effect.formula(ClauseKind::StacksUpTo));
}

Status Replica::check_tooltip(const Instance& of) {
  if (state_.is_custom(of)) return Status::Ok;
  const Effect& effect = state_.rules->effects[of.effect];
  bool can = true;
  const auto check = [&](const Expr* formula) { can = can && can_compute(of.bearer, formula); };
  // One that stands has its arguments and its times from the server.
  for_each_formula(effect, [&](const Expr& formula, Timing timing) {
    if (of.life != Life::Alive || timing == Timing::Live) check(&formula);
  });
  for (const ClauseKind kind : {ClauseKind::Requires, ClauseKind::Uses, ClauseKind::LastsWhile}) {
    for (const Clause& clause : effect.all(kind)) check(clause.formula);
  }
  for (const Id aura : effect.auras) {
    for (const Assignment& argument : state_.rules->auras[aura].arguments) check(argument.value);
  }
  return can ? Status::Ok : rests_on_secret(effect);
}

Status Replica::check_function(const Function& function, std::span<const Value> arguments) {
  Sight sight = Sight::Owned;
  for (const Value argument : arguments) {
    if (!state_.exists(argument)) continue;
    const Id entity = is_instance(argument) ? state_.instance(index_of(argument)).bearer : index_of(argument);
    SW_TRY(check_entity(entity));
    sight = std::min(sight, mirror_.sight(entity));
  }
  bool can = true;
  if (!mirror_.sharing().audiences.empty()) {
    for_each_access(*state_.rules, function,
                    [&](const Access& access) { can = can && sight >= mirror_.sharing().needs(access); });
  }
  return can ? Status::Ok : rests_on_secret(function);
}

}  // namespace sw
