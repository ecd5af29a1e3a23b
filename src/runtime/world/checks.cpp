// Checks of what the host passes in. Nothing gets past here that the machine could trip over.
#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/world/world.h"

namespace sw {

Status World::stale(std::string_view what) {
  return machine.fail(Status::Stale, join("this handle names no ", what, ": it is gone, or was never one"));
}

Status World::check_owner(Value reference, Owner& owner) {
  owner = {index_of(reference), is_instance(reference)};
  return state.exists(reference) ? Status::Ok : stale(owner.is_instance ? "instance" : "entity");
}

Status World::unknown(Id id, std::string_view what) { return invalid(join("there is no ", what, " with id ", id)); }

Status World::no_member(Id kind, Id member) {
  SW_TRY(check_id(member, member_count_, "member"));
  return invalid(join(describe_type(rules(), {Type::Entity, kind}), " has no ", quote(rules().member(member).name)));
}

Status World::wrong_value(std::string_view name, Type type, Value value) {
  if (type.is_reference() && is_reference(value) && !state.exists(value))
    return stale(type.tag == Type::Entity ? "entity" : "instance");
  return invalid(join(quote(name), " must be ", describe_type(rules(), type), ", and ",
                      number::finite(value) ? format_number(value) : "what was given", " is not"));
}

Status World::check_stored(Id kind, Id member, Value value) {
  SW_TRY(check_member(kind, member));
  const Member& declared = rules().member(member);
  if (pack_->program.kinds[kind].rows[members_[member].row].stored == no_id && !declared.stores_cells())
    return machine.fail_with(Status::Invalid, [&declared] {
      return quote(declared.name) + (declared.form == Form::List ? " leads to many: link and unlink them one by one"
                                                                 : " is computed, so it cannot be set");
    });
  return check_value(declared.name, declared.type, value);
}

Status World::check_field(Id effect, Id field, Value value) {
  if (field == stacks_field) return check_value("stacks", number_type, value);
  SW_TRY(check_id(field, rules().fields.size(), "parameter"));
  const Field& declared = rules().fields[field];
  const FieldCode* const code = state.program->field_code(effect, field);
  if (!code || code->cell == no_id)
    return machine.fail_with(Status::Invalid, [&declared] {
      return join("this effect has no parameter ", quote(declared.name), " that can be given");
    });
  return check_value(declared.name, declared.domain.type, value);
}

Status World::check_application(Id effect, std::span<const Argument> arguments, Value source) {
  SW_TRY(check_id(effect, effect_count_, "effect"));
  if (rules().effects[effect].abstract)
    return machine.fail_with(Status::Invalid, [&named = rules().effects[effect]] {
      return quote(named.name) + " is abstract, so it cannot be applied itself";
    });
  if (source != none) SW_TRY(check_value("source", {Type::Entity, root_kind}, source));
  for (const Argument& argument : arguments) SW_TRY(check_field(effect, argument.id, argument.value));
  return arguments.size() > 1 ? check_distinct(arguments) : Status::Ok;
}

Status World::check_action(Id action) {
  SW_TRY(check_id(action, rules().actions.size(), "action"));
  if (!rules().actions[action].scenario) return Status::Ok;
  return machine.fail_with(Status::Invalid, [&declared = rules().actions[action]] {
    return quote(declared.name) + " is a scenario, which may wait: a game can call only actions";
  });
}

Status World::check_distinct(std::span<const Argument> arguments) {
  for (size_t i = 1; i < arguments.size(); ++i) {
    for (const Argument& earlier : arguments.first(i)) {
      if (earlier.id == arguments[i].id) return repeated(i);
    }
  }
  return Status::Ok;
}

Status World::repeated(size_t position) { return invalid(join("argument ", position + 1, " repeats an earlier one")); }

// Fills in the layer if it was left out.
Status World::check_custom(Id kind, CustomModifier& modifier) {
  SW_TRY(check_member(kind, modifier.member));
  SW_TRY(check_id(static_cast<Id>(modifier.change), static_cast<size_t>(Change::AtMost) + 1, "operator"));
  if (modifier.layer == no_id) modifier.layer = default_layer(modifier.change);
  SW_TRY(check_id(modifier.layer, rules().layers.size(), "layer"));
  const std::string problem = custom::problem(rules(), kind, modifier);
  const Member& member = rules().member(modifier.member);
  modifier.amount = tidy(modifier.amount);
  return problem.empty() ? check_value(member.name, member.type, modifier.amount) : invalid(problem);
}

Status World::check_list(Value entity, Id list, Id& index) {
  SW_TRY(check_readable(entity, list, index));
  return rules().member(list).form == Form::List ? Status::Ok
                                                 : invalid(quote(rules().member(list).name) + " is not a `many` link");
}

Status World::needs_cell(Id member) {
  const Member& declared = rules().member(member);
  return invalid(join(quote(declared.name), " has an index: name one of its cells, such as ",
                      quote(rules().member(declared.first_cell).name)));
}

Status World::check_idle(std::string_view what) {
  return scopes_.empty() ? Status::Ok : invalid(join("cannot ", what, " inside a batch or a preview"));
}

// Leaves a value for each parameter in values_. A context's defaults are constants, and need no `defaults`.
Status World::fill_arguments(const Named& callee, const std::vector<Parameter>& parameters,
                             const std::vector<Formula>* defaults, std::span<const Argument> arguments) {
  const size_t count = parameters.size();
  SW_TRY(machine.checked(values_.resize(count)));
  Value* const values = values_.begin();
  std::fill_n(values, count, nothing);
  for (const Argument& argument : arguments) {
    SW_TRY(check_id(argument.id, count, "parameter"));
    if (!is_nothing(values[argument.id])) return repeated(static_cast<size_t>(&argument - arguments.data()));
    const Parameter& parameter = parameters[argument.id];
    SW_TRY(check_value(parameter.name, parameter.local->domain.type, argument.value));
    values[argument.id] = tidy(argument.value);
  }
  return arguments.size() == count ? Status::Ok : fill_defaults(callee, parameters, defaults);
}

Status World::fill_defaults(const Named& callee, const std::vector<Parameter>& parameters,
                            const std::vector<Formula>* defaults) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (!is_nothing(values_[i])) continue;
    if (!parameters[i].initial)
      return machine.fail_with(
          Status::Invalid, [&] { return join(quote(callee.name), " needs a value for ", quote(parameters[i].name)); });
    values_[i] = parameters[i].initial->value;
    if (defaults) SW_TRY(machine.evaluate((*defaults)[i], no_id, no_id, {}, values_[i]));
  }
  return Status::Ok;
}

}  // namespace sw
