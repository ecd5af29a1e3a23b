#include "analysis/sweep/table.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

// Each distinct failure is told once, with the first row that has it, whichever thread came upon it.
class Failures {
 public:
  void add(size_t row, Diagnostic failure) {
    const std::lock_guard lock(mutex_);
    const std::string place = failure.location.line == 0 ? "" : failure.location.to_string();
    Group& group = groups_[place];
    if (++group.count == 1 || row < group.row) {
      group.row = row;
      group.failure = std::move(failure);
    }
  }

  void tell(const SweepTable& table, Problems& problems) const {
    std::map<size_t, const Group*> by_row;
    for (const auto& [place, group] : groups_) by_row[group.row] = &group;
    for (const auto& [row, group] : by_row) {
      std::vector<std::string> where;
      const std::vector<uint32_t> position = table.position(row);
      for (size_t i = 0; i < position.size(); ++i) {
        const Axis& axis = table.sweep->axes[i];
        where.push_back(join(axis.name, " = ", axis.point(position[i]).text));
      }
      Diagnostic failure = group->failure;
      const size_t more = group->count - 1;
      if (!where.empty())
        failure.message += join(" (at ", comma_list(where), more == 0 ? "" : join(", and ", more, " more"), ")");
      problems.add(std::move(failure));
    }
  }

 private:
  struct Group {
    size_t count = 0;
    size_t row = 0;
    Diagnostic failure;
  };

  std::mutex mutex_;
  std::map<std::string, Group> groups_;
};

}  // namespace

std::vector<uint32_t> SweepTable::position(size_t row) const {
  std::vector<uint32_t> indices(sweep->axes.size());
  row += skipped;
  for (size_t i = indices.size(); i-- > 0;) {
    const auto size = static_cast<size_t>(sweep->axes[i].size());
    indices[i] = static_cast<uint32_t>(row % size);
    row /= size;
  }
  return indices;
}

bool check_sweep_size(const Sweep& sweep, double most_cells, Problems& problems) {
  const size_t columns = sweep.columns.size();
  const double cells = sweep.size() * static_cast<double>(columns);
  if (cells <= most_cells) return true;
  std::string factors;
  for (const Axis& axis : sweep.axes) factors += join(grouped_digits(axis.size()), " of ", axis.name, " × ");
  return problems.wrong_call(
      join("this sweep has ", grouped_digits(cells), " cells (", factors, columns,
           columns == 1 ? " column" : " columns", "), and the limit is ", grouped_digits(most_cells)),
      "narrow a range, or give it a step, as in 1..10000 step 100");
}

std::optional<SweepTable> make_table(std::shared_ptr<const Pack> pack, const SweepRequest& request, double most_cells,
                                     const Progress& progress, Problems& problems) {
  Sandboxes sandboxes(pack, request.setup.world, progress);
  if (!sandboxes.reserve(1, problems)) return std::nullopt;
  SweepTable table{std::move(pack), Sweep::prepare(sandboxes[0], request, problems)};
  if (!table.sweep || !check_sweep_size(*table.sweep, most_cells, problems)) return std::nullopt;

  const size_t width = request.columns.size();
  const auto combinations = static_cast<size_t>(table.sweep->size());
  table.skipped = std::min(request.skip, combinations);
  table.rows = std::min(request.take, combinations - table.skipped);
  table.cells.resize(table.rows * width);
  if (!sandboxes.reserve(progress.workers(table.rows), problems)) return std::nullopt;
  // The axis whose steps cost most is the one to change most slowly.
  size_t slowest = 0;
  for (size_t i = 1; i < request.over.size() && table.rows == combinations; ++i) {
    if (table.sweep->cost_of_step(i) > table.sweep->cost_of_step(slowest)) slowest = i;
  }
  const size_t steps = slowest == 0 ? 1 : static_cast<size_t>(table.sweep->axes[slowest].size());
  size_t stride = 1;
  for (size_t i = slowest + 1; i < request.over.size(); ++i) stride *= static_cast<size_t>(table.sweep->axes[i].size());
  Failures failures;
  const bool finished = parallel_for(table.rows, progress, "Filling the table", [&](size_t index, unsigned worker) {
    const size_t rest = index % (table.rows / steps);
    const size_t row = (rest / stride * steps + index / (table.rows / steps)) * stride + rest % stride;
    std::optional<Diagnostic> failure;
    const std::span cells = std::span(table.cells).subspan(row * width, width);
    table.sweep->evaluate(sandboxes[worker], table.position(row), cells, failure);
    if (failure) failures.add(row, std::move(*failure));
    return true;
  });
  failures.tell(table, problems);
  if (!finished || progress.cancelled()) {
    problems.error("the table was cancelled");
    return std::nullopt;
  }
  return table;
}

}  // namespace sw
