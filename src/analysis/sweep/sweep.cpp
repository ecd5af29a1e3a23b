#include "analysis/sweep/sweep.h"

#include <algorithm>

#include "base/text.h"

namespace sw {
namespace {

// A snippet takes the variables that there were when it was compiled.
Status run_with(Sandbox& sandbox, const Snippet& snippet, std::span<const Value> values, Value& result) {
  sandbox.world().machine.reported.clear();
  return sandbox.world().run(*snippet.entry, values.first(snippet.variables.size()), result);
}

Diagnostic last_failure(World& world) {
  return world.machine.reported.empty() ? world.error() : world.machine.reported.front();
}

}  // namespace

double Sweep::size() const {
  double product = 1;
  for (const Axis& axis : axes) product *= axis.size();
  return product;
}

Status Sweep::set_up(Sandbox& sandbox, std::span<const uint32_t> position, std::vector<Value>& values) const {
  SW_TRY(sandbox.reset());
  values.assign(variables_.size(), none);
  for (size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].of == Axis::Values) values[axis_variables_[i]] = axes[i].value(position[i]);
  }
  for (const Task& task : tasks_) {
    size_t choice = 0;
    for (const size_t axis : task.chosen_by) choice = choice * axes[axis].points.size() + position[axis];
    Value result = none;
    if (task.snippets[choice]) SW_TRY(run_with(sandbox, *task.snippets[choice], values, result));
    if (task.variable != no_id) values[task.variable] = result;
  }
  return Status::Ok;
}

void Sweep::evaluate(Sandbox& sandbox, std::span<const uint32_t> position, std::span<Value> cells,
                     std::optional<Diagnostic>& failure) const {
  std::ranges::fill(cells, nothing);
  std::vector<Value> values;
  bool ready = false;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!ready && set_up(sandbox, position, values) != Status::Ok) {
      failure = last_failure(sandbox.world());
      return;
    }
    Value result = 0;
    if (run_with(sandbox, *columns[i].snippet, values, result) == Status::Ok) {
      cells[i] = tidy(result);
    } else if (!failure) {
      failure = last_failure(sandbox.world());
    }
    // No column may see what another has done.
    ready = (columns[i].snippet->formula->does & (does::write | does::wait)) == 0;
  }
}

std::string grouped_digits(double count) {
  if (!number::finite(count)) return "countless";
  std::string digits = format_number(count);
  if (digits.find('e') != std::string::npos) return digits;
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace sw
