#include "analysis/search/order.h"

#include <numeric>

namespace sw::search {

namespace {

// Something that serves its members by age.
struct Queue {
  enum Sort : uint8_t { Layer, Family, Instance, Event, Watchers, Timers };

  Sort sort;
  Id id = 0;
  Id layer = 0;
  int priority = 0;

  friend auto operator<=>(const Queue&, const Queue&) = default;
};

struct Queues {
  std::map<Queue, std::vector<Id>> members;
  std::vector<Id> against_all;  // Choices whose order may matter against every other.
};

bool is_commutative(LayerBase base) { return has_total(base) || base == LayerBase::Limits; }

// Under `order strongest`, age only settles ties, and a tie between equal amounts changes nothing.
bool ties_can_differ(const std::vector<double>& amounts, double neutral) {
  std::map<double, double> by_strength;
  return std::any_of(amounts.begin(), amounts.end(), [&](double amount) {
    return std::isnan(amount) || by_strength.try_emplace(std::fabs(amount - neutral), amount).first->second != amount;
  });
}

void add_layers(const Problem& problem, const Relevance& relevance, Model& model, const Circuit& circuit, Value self,
                Queues& queues) {
  const Rules& rules = problem.rules();
  std::map<Queue, std::vector<double>> amounts;
  for (const PossibleInstance& instance : model.instances(self)) {
    if (instance.choice == no_id) continue;
    std::vector<const Modifier*> modifiers = rules.effects[instance.effect].modifiers;
    std::ranges::copy(rules.effects[instance.effect].far_modifiers, std::back_inserter(modifiers));
    for (const Modifier* modifier : modifiers) {
      if (!relevance.reads.members.contains(modifier->member)) continue;
      const Layer& layer = rules.layers[modifier->layer];
      const bool on_sets = rules.members[modifier->member].type.tag == Type::Set;
      if (is_commutative(layer.base) && !reads_rank(layer) && !layer.fold_formula && !on_sets) continue;
      const Queue queue{Queue::Layer, modifier->member, modifier->layer, modifier->priority};
      queues.members[queue].push_back(instance.choice);
      if (!layer.strongest_first || !has_total(layer.base) || on_sets) continue;
      const Id amount = model.amount(instance, *modifier);
      const bool is_all_that_counts = !layer.fold_formula && !mentions(layer.each, layer.effect) && !relevance.acts;
      amounts[queue].push_back(circuit.is_constant(amount) && is_all_that_counts ? circuit.value(amount) : nothing);
    }
  }
  for (const auto& [queue, list] : amounts) {
    if (!ties_can_differ(list, rules.layers[queue.layer].base == LayerBase::Factor ? 1 : 0))
      queues.members.erase(queue);
  }
}

void add_handler(const Handler& handler, Id choice, Queues& queues) {
  switch (handler.trigger) {
    case Trigger::Event: queues.members[{Queue::Event, handler.subject, 0, handler.priority}].push_back(choice); break;
    case Trigger::Whenever:
    case Trigger::Change: queues.members[{Queue::Watchers}].push_back(choice); break;
    case Trigger::Every:
    case Trigger::Expire:
    case Trigger::End: queues.members[{Queue::Timers}].push_back(choice); break;
    case Trigger::Start:
    case Trigger::Again:
    case Trigger::Applying: queues.against_all.push_back(choice); break;
  }
}

bool may_run(const Activity& activity, Trigger one, Trigger other) {
  return std::any_of(activity.handlers.begin(), activity.handlers.end(), [&](const LiveHandler& live) {
    return live.handler->trigger == one || live.handler->trigger == other;
  });
}

template <typename Test>
bool any_that_matters(const Relevance& relevance, Test test) {
  for (size_t i = 0; i < relevance.scoring.handlers.size(); ++i) {
    if (relevance.handler_matters[i] && test(*relevance.scoring.handlers[i].handler)) return true;
  }
  return false;
}

bool runs_on_ending(const Handler& handler) { return handler.trigger == Trigger::End; }

bool has_live_period(const Handler& handler) {
  return handler.trigger == Trigger::Every && handler.formula->node != Node::Constant;
}

void add_choice(const Problem& problem, const Relevance& relevance, Id choice, Queues& queues) {
  const Id id = problem.choices[choice].effect;
  const Effect& effect = problem.rules().effects[id];
  if (relevance.choices_draw) queues.against_all.push_back(choice);
  for (size_t i = 0; i < relevance.scoring.handlers.size(); ++i) {
    const LiveHandler& live = relevance.scoring.handlers[i];
    if (!relevance.handler_matters[i]) continue;
    if (live.effect == id) add_handler(*live.handler, choice, queues);
    if (live.handler->trigger == Trigger::Applying && effect.is_a(live.handler->subject))
      queues.against_all.push_back(choice);
  }
  for (const Id ended : relevance.displaced_by(id)) {
    if (!problem.rules().effects[ended].handlers.empty()) queues.against_all.push_back(choice);
  }
  if (!relevance.matters(id)) return;
  for (const Id family : effect.families) {
    if (relevance.reads.ordered.contains(family)) queues.members[{Queue::Family, family}].push_back(choice);
  }
  if (effect.again != Again::Separate || (instance_limit(effect) && relevance.building.removable[id]))
    queues.members[{Queue::Instance, id}].push_back(choice);

  // An effect that ends as it starts is seen only by the watchers that started before it.
  const bool may_be_glimpsed =
      relevance.building.removable[id] && may_run(relevance.building, Trigger::Whenever, Trigger::Change);
  // Auras start in settling, by the age of their givers.
  if (effect.has(ClauseKind::LastsWhile) || may_be_glimpsed || !effect.auras.empty())
    queues.members[{Queue::Watchers}].push_back(choice);

  // Effects that end together do so by age, and a handler of one may see what is left of the others.
  const bool ends_are_seen = may_run(relevance.scoring, Trigger::End, Trigger::Expire);
  const bool timed = effect.has(ClauseKind::Lasts) || !effect.phases.empty();
  const bool ends_in_sight = ends_are_seen && (timed || relevance.scoring.removable[id]);

  // Even a lasting effect ends, in its turn, when its bearer is destroyed.
  const bool dies_in_sight = relevance.scoring.destroys && any_that_matters(relevance, runs_on_ending);

  // A first period is read as its effect starts, when an older one that lasts no time has gone.
  const bool may_set_period = relevance.building.fleeting[id] && any_that_matters(relevance, has_live_period);
  if (ends_in_sight || dies_in_sight || may_set_period) queues.members[{Queue::Timers}].push_back(choice);
}

// Whether an instance of `other` may keep `effect` off, by its slot or by an exclusion.
bool may_block(const Rules& rules, Id other, Id effect) {
  const auto excludes = [&](Id a, Id b) {
    return std::ranges::any_of(rules.effects[a].all(ClauseKind::Excludes),
                               [&](const Clause& clause) { return rules.effects[b].is_a(clause.subject); });
  };
  const auto is_shared = [&](const Clause& use) {
    return std::ranges::count(rules.effects[other].all(ClauseKind::Uses), use.subject, &Clause::subject) > 0;
  };
  return !replaces(rules, effect, other) &&
         (excludes(effect, other) || excludes(other, effect) ||
          std::ranges::any_of(rules.effects[effect].all(ClauseKind::Uses), is_shared));
}

}  // namespace

Order::Order(const Problem& problem, const Relevance& relevance, const Slots& slots, Model& model,
             const Circuit& circuit, Value self)
    : count_(problem.choices.size()), pairs_(count_ * count_), components_(count_, no_id) {
  Queues queues;
  add_layers(problem, relevance, model, circuit, self, queues);
  std::map<Id, std::vector<Id>> by_effect;
  for (Id choice = 0; choice < count_; ++choice) {
    add_choice(problem, relevance, choice, queues);
    by_effect[problem.choices[choice].effect].push_back(choice);
    for (Id twin = problem.choices[choice].twin; twin != no_id; twin = problem.choices[twin].twin)
      join({choice}, {twin}, slots);
  }
  for (const auto& [queue, members] : queues.members) join(members, members, slots);
  std::vector<Id> all(count_);
  std::iota(all.begin(), all.end(), 0);
  join(queues.against_all, all, slots);

  // An effect's clauses and defaults see only what came before it. Many effects have the same ones.
  std::map<Admission, std::vector<Id>> by_admission;
  for (const auto& [effect, choices] : by_effect) {
    const auto counts = [&, id = effect](const Clause& requirement) { return !model.always_holds(id, requirement); };
    std::vector<Id>& alike = by_admission[admission_of(problem.rules().effects[effect], counts)];
    alike.insert(alike.end(), choices.begin(), choices.end());
  }
  for (const auto& [admission, choices] : by_admission) {
    Reads needs(problem.rules(), relevance.building);
    needs.add(admission);
    for (const auto& [other, others] : by_effect) {
      const auto is_felt = [&](Id ended) { return needs.feels(ended); };
      if (needs.feels(other) || std::ranges::any_of(relevance.displaced_by(other), is_felt))
        join(choices, others, slots);
    }
  }

  // An effect cannot follow a choice that it replaces, and it may make way for others.
  const Rules& rules = problem.rules();
  for (const auto& [effect, choices] : by_effect) {
    if (!rules.effects[effect].has(ClauseKind::Replaces) && relevance.displaced_by(effect).empty()) continue;
    for (const auto& [other, others] : by_effect) {
      const auto was_in_its_way = [&, id = other](Id ended) { return may_block(rules, ended, id); };
      if (replaces(rules, effect, other) || std::ranges::any_of(relevance.displaced_by(effect), was_in_its_way))
        join(choices, others, slots);
    }
  }
  find_components();
}

void Order::join(const std::vector<Id>& some, const std::vector<Id>& others, const Slots& slots) {
  for (const Id a : some) {
    for (const Id b : others) {
      if (a != b && !matters(a, b) && !slots.clash(a, b)) pairs_[a * count_ + b] = pairs_[b * count_ + a] = true;
    }
  }
}

void Order::find_components() {
  std::vector<Id> pending;
  for (Id first = 0; first < count_; ++first) {
    if (components_[first] == no_id) pending.push_back(first);
    while (!pending.empty()) {
      const Id next = pending.back();
      pending.pop_back();
      for (Id other = first; other < count_; ++other) {
        if (components_[other] != no_id || !matters(next, other)) continue;
        components_[other] = first;
        pending.push_back(other);
      }
    }
  }
}

void Order::normalize(std::vector<Id>& choices) const {
  for (auto place = choices.begin(); place != choices.end(); ++place) {
    auto first = place;
    for (auto next = place + 1; next != choices.end(); ++next) {
      if (*next < *first && std::none_of(place, next, [&](Id before) { return matters(before, *next); })) first = next;
    }
    std::rotate(place, first, first + 1);
  }
}

}  // namespace sw::search
