#include "analysis/search/coverage.h"

#include <algorithm>

namespace sw::search {
namespace {

// Give a new enumerator a case that returns false, and a new field a test that it is unused. Once the activity,
// relevance, order, slots and model know what it means, move it to the others.

bool models(ClauseKind clause) {
  switch (clause) {
    case ClauseKind::Uses:
    case ClauseKind::Requires:
    case ClauseKind::Excludes:
    case ClauseKind::Replaces:
    case ClauseKind::Pace:
    case ClauseKind::ScaledBy:
    case ClauseKind::ActiveWhen:
    case ClauseKind::OnlyStrongest:
    case ClauseKind::Lasts:
    case ClauseKind::LastsEvents:
    case ClauseKind::LastsWhile:
    case ClauseKind::Again:
    case ClauseKind::PerSource:
    case ClauseKind::StacksUpTo: return true;
  }
  return false;
}

bool models(Access::Kind access) {
  switch (access) {
  SW_NAMING_ACCESSES:
  case Access::Member:
  case Access::Part:
  case Access::Bound:
  case Access::Field:
  case Access::Instance:
  case Access::Active:
  case Access::InForce:
  case Access::Instances:
  case Access::Order:
  case Access::Elapsed:
  case Access::Remaining:
  case Access::Linked:
  case Access::Entities:
  case Access::Now:
  case Access::Exists:
  case Access::Draw:
  case Access::Assign:
  case Access::AssignField:
  case Access::Adjust:
  case Access::Apply:
  case Access::Remove:
  case Access::Emit:
  case Access::Create:
  case Access::Destroy:
  case Access::Call:
  case Access::Refuse:
  case Access::Cancel:
  case Access::Wait:
  case Access::Explore: return true;
  }
  return false;
}

bool models(const Modifier* modifier) {
  // This stops compiling when a modifier gains a field.
  [[maybe_unused]] const auto& [effect, member, layer, change, amount, when, priority, phase, place, address, condition,
                                path, target] = *modifier;
  return true;
}

bool models(const Layer& layer) {
  switch (layer.fold) {
    case Fold::Sum:
    case Fold::Product:
    case Fold::Max:
    case Fold::Min: return true;
  }
  return false;
}

bool models(const Rules& rules, const Definition& definition) {
  switch (definition.form) {
    case Form::Input:
    case Form::Stat:
    case Form::Roll:
    case Form::Pool:
    case Form::Link:
    case Form::List:
    case Form::Slot:
      return std::ranges::all_of(
          definition.steps, [&](const Step& step) { return step.layer == no_id || models(rules.layers[step.layer]); });
  }
  return false;
}

bool models(const Effect& effect) {
  const auto modelled = [](auto part) { return models(part); };
  // Only these two are known to take a limit.
  return (effect.again == Again::Extend || effect.again == Again::Separate || !effect.formula(ClauseKind::Again)) &&
         std::ranges::all_of(effect.clauses, modelled, &Clause::kind) &&
         std::ranges::all_of(effect.modifiers, modelled) && std::ranges::all_of(effect.far_modifiers, modelled);
}

}  // namespace

bool is_modelled(const Rules& rules, const Population& population, const Reads& reads) {
  bool all = true;
  for (const Id effect : population.effects) all &= models(rules.effects[effect]);
  for (const Access::Kind access : reads.accesses) all &= models(access);
  for (const auto& [member, kinds] : reads.stored) {
    for (const Id kind : kinds) all &= models(rules, rules.definition(kind, member));
  }
  return all;
}

}  // namespace sw::search
