// Formulas, compiled once and worked out for any combination of the points of some axes.
#pragma once

#include <optional>
#include <span>

#include "analysis/sweep/axis.h"
#include "analysis/sweep/column.h"

namespace sw {

struct SweepRequest {
  Setup setup;
  std::vector<std::string> over;     // "level=1..30", "foe=enemy", "movement"
  std::vector<std::string> columns;  // "max_hp", "Health: max_hp"
};

// Immutable once it is prepared, so any number of threads may evaluate it, each in its own sandbox.
class Sweep {
 public:
  static constexpr double most_cells = 1'000'000;

  // Null after an error.
  static std::unique_ptr<Sweep> prepare(Sandbox& sandbox, const SweepRequest& request, Problems& problems);

  // A cell that fails is `nothing`, and `failure` is then the first reason.
  void evaluate(Sandbox& sandbox, std::span<const uint32_t> position, std::span<Value> cells,
                std::optional<Diagnostic>& failure) const;

  // How many combinations there are.
  [[nodiscard]] double size() const;

  std::vector<Axis> axes;
  std::vector<SweepColumn> columns;
  std::string who_title;  // Empty for a plain `entity`.
  Id who_kind = no_id;    // no_id without a WHO.

 private:
  friend class SweepPlanner;

  // One thing to do while a case is set up.
  struct Task {
    // There is one snippet for each combination of the points of these axes. A null one gives `none`.
    std::vector<size_t> chosen_by;
    std::vector<std::shared_ptr<Snippet>> snippets;
    Id variable = no_id;  // That takes the result.
  };

  Status set_up(Sandbox& sandbox, std::span<const uint32_t> position, std::vector<Value>& values) const;

  std::vector<SnippetRequest::Variable> variables_;
  std::vector<Id> axis_variables_;  // For each axis of values.
  std::vector<Task> tasks_;
};

// "12,345", for a count that may be too large for any integer.
std::string grouped_digits(double count);

}  // namespace sw
