#include "analysis/search/plan.h"

#include <numeric>

namespace sw::search {
namespace {

Plan modelled_plan(const Problem& problem, const Relevance& relevance, Value self, bool only_the_best) {
  Plan plan{.circuit = Circuit(problem.choices.size()),
            .replays = relevance.replays,
            .late_refusals = relevance.late_refusals};
  Model model(problem, relevance, self, plan.circuit);
  plan.objective = model.goal(problem.objective);
  for (const Goal& requirement : problem.requirements) plan.requirements.push_back(model.goal(requirement));
  plan.slots = Slots(problem, relevance, model, plan.circuit, self);
  plan.order = Order(problem, relevance, plan.slots, model, plan.circuit, self);

  // A choice that changes nothing loses every tie, but it does make runners-up.
  std::vector<Id> choices;
  for (Id choice = 0; choice < problem.choices.size(); ++choice) {
    if (!only_the_best || plan.order.matters(choice) || relevance.matters(problem.choices[choice].effect))
      choices.push_back(choice);
  }
  plan.start = plan.slots.start(choices, problem.at_most);
  return plan;
}

}  // namespace

std::optional<Plan> Plan::make(const Problem& problem, bool only_the_best, Problems& problems) {
  const Trial trial(problem.session->world());
  Value self = none;
  if (!problem.session->evaluate(*problem.creation, self, problems)) return std::nullopt;

  const Relevance relevance(problem, self);
  Plan plan = relevance.modelled ? modelled_plan(problem, relevance, self, only_the_best) : exhaustive(problem);
  plan.samples = relevance.samples;
  return plan;
}

Plan Plan::exhaustive(const Problem& problem) {
  const size_t count = problem.choices.size();
  Plan plan{.circuit = Circuit(count),
            .slots = Slots(problem),
            .order = Order(count),
            .replays = true,
            .late_refusals = true};
  plan.objective = plan.circuit.unknown();
  std::vector<Id> choices(count);
  std::iota(choices.begin(), choices.end(), 0);
  plan.start = plan.slots.start(choices, problem.at_most);
  return plan;
}

}  // namespace sw::search
