#include "analysis/search/slots.h"

#include "analysis/search/bounds.h"

namespace sw::search {

namespace {

// The most that a slot can hold at any moment while a build is made.
double greatest_room(const Problem& problem, const Relevance& relevance, Model& model, Circuit& circuit, Id slot) {
  Reads reads(problem.rules(), relevance.building);
  reads.add_room(slot);
  if (reads.pools) return infinity;
  const Interval room = range_in_any_build(problem, circuit, model.room(slot));
  return room.high + 2 * number::tolerance(room.magnitude());
}

}  // namespace

Slots::Slots(const Problem& problem) : problem_(&problem), items_(problem.choices.size()) {
  add_replacements();
  find_runs();
}

Slots::Slots(const Problem& problem, const Relevance& relevance, Model& model, Circuit& circuit, Value self)
    : problem_(&problem), items_(problem.choices.size()) {
  std::map<Id, Id> positions;
  for (const PossibleInstance& instance : model.instances(self)) {
    if (instance.uncertain || instance.is_spare || !instance.replaced_by.empty()) continue;
    const Effect& effect = problem.rules().effects[instance.effect];
    std::map<Id, double> counts;
    for (const Clause& use : effect.all(ClauseKind::Uses)) {
      const auto [entry, fresh] = positions.try_emplace(use.subject, static_cast<Id>(free_.size()));
      if (fresh) free_.push_back(greatest_room(problem, relevance, model, circuit, use.subject));
      const Id count = model.slot_use(instance, use);
      // Any other count is at least 0, or a fault.
      if (circuit.is_constant(count) && circuit.value(count) >= 0) counts[entry->second] += circuit.value(count);
    }
    for (const auto& [slot, count] : counts) {
      if (instance.choice == no_id) free_[slot] -= count;
      if (instance.choice != no_id && count > 0) items_[instance.choice].uses.push_back({slot, count});
    }
    if (instance.choice == no_id) continue;
    items_[instance.choice].effect = &effect;
    for (const Clause& clause : effect.all(ClauseKind::Excludes))
      items_[instance.choice].excludes.push_back(clause.subject);
    exclusions_ |= effect.has(ClauseKind::Excludes);
  }
  add_replacements();
  find_runs();
}

// A family whose members replace each other is like a slot for one, and `again separate up to 3` like one for three.
void Slots::add_replacements() {
  const Rules& rules = problem_->rules();
  const std::vector<Choice>& choices = problem_->choices;
  std::map<std::pair<ClauseKind, Id>, Id> positions;
  for (Id choice = 0; choice < choices.size(); ++choice) {
    const auto use = [&](ClauseKind clause, Id subject, double room) {
      const auto [entry, fresh] = positions.try_emplace({clause, subject}, static_cast<Id>(free_.size()));
      if (fresh) free_.push_back(room);
      if (std::ranges::count(items_[choice].uses, entry->second, &Use::slot) == 0)
        items_[choice].uses.push_back({entry->second, 1});
    };
    const Id id = choices[choice].effect;
    const Effect& effect = rules.effects[id];
    if (const Expr* limit = instance_limit(effect); limit && limit->node == Node::Constant)
      use(ClauseKind::Again, id, number::round(limit->value));
    for (const Clause& clause : effect.all(ClauseKind::Replaces)) {
      exclusions_ = true;
      const bool lands_anew = effect.again == Again::Separate || std::ranges::count(choices, id, &Choice::effect) == 1;
      if (effect.is_a(clause.subject) && lands_anew) use(ClauseKind::Replaces, clause.subject, 1);
    }
  }
}

void Slots::find_runs() {
  mixed_.resize(free_.size());
  for (Item& item : items_) {
    item.run = item.uses.empty() ? static_cast<Id>(free_.size()) : item.uses[0].slot;
    for (const Use& use : item.uses) mixed_[use.slot] = mixed_[use.slot] || use.slot != item.run || use.count != 1;
  }
}

bool Slots::excludes(Id a, Id b) const {
  const Effect* other = items_[b].effect;
  const std::vector<Id>& families = items_[a].excludes;
  return other && other != items_[a].effect &&
         std::any_of(families.begin(), families.end(), [&](Id family) { return other->is_a(family); });
}

bool Slots::bars(Id earlier, Id later) const {
  return excludes(earlier, later) || excludes(later, earlier) ||
         replaces(problem_->rules(), problem_->choices[later].effect, problem_->choices[earlier].effect);
}

bool Slots::clash(Id a, Id b) const {
  for (const Use& first : items_[a].uses) {
    for (const Use& second : items_[b].uses) {
      if (first.slot == second.slot && first.count + second.count > free_[first.slot]) return true;
    }
  }
  return bars(a, b) && bars(b, a);
}

double Slots::free_after(const std::vector<Id>& taken, Id slot) const {
  double left = free_[slot];
  for (const Id choice : taken) {
    for (const Use& use : items_[choice].uses) left -= use.slot == slot ? use.count : 0;
  }
  return left;
}

Subproblem Slots::start(const std::vector<Id>& choices, size_t at_most) const {
  Subproblem subproblem{.room = at_most};
  for (Id run = 0; run <= free_.size(); ++run) {
    double least = infinity;
    for (const Id choice : choices) {
      const std::vector<Use>& uses = items_[choice].uses;
      if (items_[choice].run != run || at_most == 0) continue;
      if (std::any_of(uses.begin(), uses.end(), [&](const Use& use) { return use.count > free_[use.slot]; })) continue;
      subproblem.open.push_back(choice);
      if (!uses.empty()) least = std::min(least, uses[0].count);
    }
    const double room = least < infinity ? std::floor(free_[run] / least) : infinity;
    subproblem.runs.push_back(
        {static_cast<uint32_t>(subproblem.open.size()), static_cast<uint32_t>(std::min<double>(room, most_choices))});
  }
  return subproblem;
}

void Slots::take(Subproblem& subproblem, Id choice) const {
  const Item& taken = items_[choice];
  subproblem.build.choices.push_back(choice);
  --subproblem.room;
  --subproblem.runs[taken.run].room;
  subproblem.close_if([&](Id other, uint32_t) {
    return other == choice || subproblem.room == 0 || (exclusions_ && bars(choice, other));
  });
  for (const Use& use : taken.uses) {
    if (!mixed_[use.slot]) continue;
    const double left = free_after(subproblem.build.choices, use.slot);
    subproblem.close_if([&](Id other, uint32_t) {
      const std::vector<Use>& uses = items_[other].uses;
      return std::any_of(uses.begin(), uses.end(),
                         [&](const Use& its) { return its.slot == use.slot && its.count > left; });
    });
  }
}

}  // namespace sw::search
