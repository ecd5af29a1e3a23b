// Events, actions and functions.
#include "api/core/host_world.h"
#include "base/ranges.h"
#include "base/text.h"

namespace sw::api {
namespace {

// Functions are written out where they are called, so the host's call is compiled too, the first time it is made.
sw_status compile_call(sw_world* world, FunctionCall& call) {
  const Function& function = world->core->rules().functions[call.function];
  SnippetRequest request;
  request.name = "the host's call";
  std::string arguments;
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (!call.given[i]) continue;
    request.variables.push_back({join("given_", parameter.name), parameter.local->domain.type});
    arguments += join(arguments.empty() ? "" : ", ", parameter.name, " = given_", parameter.name);
  }
  request.text = join(function.name, "(", arguments, ")");
  CompiledSnippet compiled = compile_snippet(world->core->pack(), request);
  call.snippet = std::move(compiled.snippet);
  return call.snippet ? SW_OK : world->fail(SW_INVALID, complaint(compiled.diagnostics.front().message));
}

sw_status call_function(sw_world* world, Id function, Value& result) {
  const std::vector<Parameter>& parameters = world->core->rules().functions[function].parameters;
  if (!world->values.resize(world->arguments.size())) return world->fail_for_memory();
  ranges::sort(world->arguments, {}, &Argument::id);
  FunctionCall call{function};
  Value* variable = world->values.begin();
  for (const Argument& argument : world->arguments) {
    const Parameter& parameter = parameters[argument.id];
    if (call.given[argument.id])
      return world->fail(SW_INVALID, complaint(join(quote(parameter.name), " is given twice")));
    // The core checks the arguments of events and actions, but trusts a snippet's variables.
    SW_CHECK(world->finish(world->core->check_value(parameter.name, parameter.local->domain.type, argument.value)));
    call.given[argument.id] = true;
    *variable++ = argument.value;
  }

  const std::span<const Value> values(world->values.begin(), world->values.size());
  SW_CHECK(world->finish(world->core->check_function(function, values)));

  std::vector<FunctionCall>& calls = world->function_calls;
  auto known = ranges::find_if(
      calls, [&](const FunctionCall& other) { return other.function == function && other.given == call.given; });
  if (known == calls.end()) {
    SW_CHECK(compile_call(world, call));
    known = calls.insert(calls.end(), std::move(call));
  }
  return world->finish(world->core->run(*known->snippet->entry, values, result));
}

}  // namespace

const sw_outcome* HeldOutcome::set(const Catalog& catalog, Id event, std::span<const Value> values, bool cancelled) {
  args.clear();
  Id parameter = catalog.at(SW_EVENT, event).first_part;
  for (const Value value : values) args.push_back({catalog.id(SW_PARAMETER, parameter++), to_host(value)});
  lent = {args.data(), args.size(), cancelled};
  return &lent;
}

}  // namespace sw::api

sw_status sw_emit(sw_world* world, sw_entity entity, sw_id event, const sw_arg* args, size_t count,
                  const sw_outcome** outcome) {
  const sw::StandardFloatMode mode;
  sw::api::give(outcome, nullptr);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_EVENT, event, "an event", index));
  SW_CHECK(world->take_arguments(event, args, count));
  if (!world->values.resize(world->catalog().at(SW_EVENT, index).part_count)) return world->fail_for_memory();
  const std::span<sw::Value> parameters(world->values.begin(), world->values.size());
  bool cancelled = false;
  SW_CHECK(world->finish(world->core->emit(sw::from_handle(entity), index, world->taken(), parameters, cancelled)));
  if (outcome) *outcome = world->outcome.set(world->catalog(), index, parameters, cancelled);
  return SW_OK;
}

sw_status sw_call(sw_world* world, sw_id action_or_function, const sw_arg* args, size_t count, double* result) {
  const sw::StandardFloatMode mode;
  sw::api::give(result, 0);
  SW_CHECK(sw::api::usable(world));
  const sw::Id action = world->catalog().index(SW_ACTION, action_or_function);
  const sw::Id function = world->catalog().index(SW_FUNCTION, action_or_function);
  if (action == sw::no_id && function == sw::no_id)
    return world->fail_for_id(action_or_function, "an action or a function");
  SW_CHECK(world->take_arguments(action_or_function, args, count));
  sw::Value found = 0;
  SW_CHECK(action != sw::no_id ? world->finish(world->core->call(action, world->taken(), found))
                               : sw::api::call_function(world, function, found));
  sw::api::give(result, sw::api::to_host(found));
  return SW_OK;
}
