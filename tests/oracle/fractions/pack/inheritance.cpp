// What kinds and effects take from their parents.
#include "pack/pack.h"

namespace oracle {
namespace {

std::vector<const Handler*> handlers_in(const std::vector<const Body*>& bodies) {
  std::vector<const Handler*> found;
  for (const Body* body : bodies) {
    for (const Handler& handler : body->handlers) found.push_back(&handler);
  }
  std::ranges::stable_sort(found, {}, &Handler::phase);
  return found;
}

}  // namespace

bool Pack::is_a(int kind, int ancestor) const {
  return kind == ancestor || (kinds[kind].parent && is_a(*kinds[kind].parent, ancestor));
}

bool Pack::is_assignable(int member) const {
  const Member& of = members[member];
  return member != trace_member && of.form != Member::Stat && of.form != Member::Roll && !of.by &&
         std::ranges::count(of.alterations, Alteration::Replacement, &Alteration::how) == 0;
}

int Pack::kind_made_by(const Formula& creation) const {
  return creation.op == Op::Preset ? kind_made_by(presets[creation.number]) : creation.number;
}

std::vector<const Body*> Pack::bodies_of_kind(int kind) const {
  std::vector<const Body*> found;
  if (kinds[kind].parent) found = bodies_of_kind(*kinds[kind].parent);
  found.push_back(&kinds[kind]);
  return found;
}

std::vector<const Handler*> Pack::handlers_of_kind(int kind) const { return handlers_in(bodies_of_kind(kind)); }

std::vector<Step> Pack::steps_with_standard_layers(int member) const {
  const std::vector<Step>& written = members[member].steps;
  std::vector<Step> steps;
  const auto unless_listed = [&](std::initializer_list<int> standard) {
    for (const int layer : standard) {
      if (std::ranges::count(written, layer, &Step::layer) == 0) steps.push_back({layers[layer].name, layer});
    }
  };
  unless_listed({Flat, Percent, Factor});
  steps.insert(steps.end(), written.begin(), written.end());
  unless_listed({Override, Limits});
  return steps;
}

bool Pack::in_family(int effect, int family) const { return std::ranges::count(effects[effect].lineage, family) > 0; }

std::vector<int> Pack::applicable(int family) const {
  std::vector<int> found;
  for (int effect = 0; effect < size_of(effects); ++effect) {
    if (!effects[effect].is_abstract && in_family(effect, family)) found.push_back(effect);
  }
  return found;
}

std::vector<const Body*> Pack::bodies_of_effect(int effect) const {
  std::vector<const Body*> found;
  for (const int ancestor : effects[effect].lineage) found.push_back(&effects[ancestor]);
  return found;
}

std::vector<const Parameter*> Pack::parameters_of(int effect) const {
  std::vector<const Parameter*> found;
  const auto add = [&](const Parameter* parameter) {
    if (live_formula(effect, parameter->name)) return;
    if (std::ranges::count(found, parameter->name, &Parameter::name) == 0) found.push_back(parameter);
  };
  for (const Parameter& own : effects[effect].parameters) add(&own);
  for (const int parent : effects[effect].parents) std::ranges::for_each(parameters_of(parent), add);
  return found;
}

const Formula* Pack::live_formula(int effect, const std::string& name) const {
  const Formula* found = nullptr;
  for (const int ancestor : effects[effect].lineage) {
    for (const LiveFormula& live : effects[ancestor].live) {
      if (live.name == name) found = &live.formula;
    }
  }
  return found;
}

std::vector<const Handler*> Pack::handlers_of_effect(int effect) const { return handlers_in(bodies_of_effect(effect)); }

}  // namespace oracle
