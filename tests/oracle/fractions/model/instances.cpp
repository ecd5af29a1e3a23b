// What can be asked of instances, and set on them.
#include "model/model.h"

namespace oracle {
namespace {

bool is_constant(const Formula& formula) {
  return formula.op == Op::Number ||
         ((formula.op == Op::Clamp || formula.op == Op::Floor) && std::ranges::all_of(formula.operands, is_constant));
}

}  // namespace

Place Model::place_of(int owner) const {
  return instances.contains(owner) ? Place{instances.at(owner).bearer, owner} : Place{owner};
}

std::vector<int> Model::instances_on(int bearer, std::optional<int> family) const {
  std::vector<int> found;
  for (const auto& [id, instance] : instances) {
    if (instance.bearer != bearer || !instance.landed || instance.gone) continue;
    if (!family || pack->in_family(instance.effect, *family)) found.push_back(id);
  }
  return found;
}

Exact Model::field(int instance, const std::string& name) {
  const Formula* live = pack->live_formula(instances.at(instance).effect, name);
  if (!live) return instances.at(instance).parameters.at(name);
  ran(Feature::LiveFormula);
  Place place = place_of(instance);
  return value(*live, place);
}

bool Model::condition_holds(int instance) {
  const Formula& condition = pack->clause(instances.at(instance).effect, &Effect::active_when);
  if (!condition) return true;
  ran(Feature::ActiveWhen);
  return holds_unless_through_none(condition, place_of(instance));
}

// An instance has none, and so is no rival, while its condition fails or its measure reads through none.
std::optional<Exact> Model::strength(int instance) {
  if (!condition_holds(instance)) return std::nullopt;
  Place place = place_of(instance);
  try {
    return value(*pack->clause(instances.at(instance).effect, &Effect::only_strongest), place);
  } catch (const ThroughNone&) {
    return std::nullopt;
  }
}

bool Model::is_active(int instance) {
  const Instance& of = instances.at(instance);
  if (of.gone || !of.landed) return false;
  const int family = pack->giver_of(of.effect, &Effect::only_strongest);
  if (!pack->effects[family].only_strongest) return condition_holds(instance);
  const std::optional<Exact> own = strength(instance);
  return own && std::ranges::none_of(instances_on(of.bearer, family), [&](int rival) {
           const std::optional<Exact> other = rival == instance ? std::nullopt : strength(rival);
           if (!other) return false;
           ran(Feature::OnlyStrongest);
           const int order = compare_raw(*other, *own);
           return order > 0 || (order == 0 && rival < instance);
         });
}

int Model::newest_in_force(int bearer, int family) {
  int newest = none;
  for (const int id : instances_on(bearer, family)) {
    if (is_active(id)) newest = id;
  }
  return newest;
}

Exact Model::field_in_force(int bearer, int family, const std::string& name) {
  if (const int newest = newest_in_force(bearer, family)) return field(newest, name);
  if (pack->live_formula(family, name)) throw Undecided{"a live formula with no instance"};
  return constant_field(family, name);
}

Exact Model::constant_field(int effect, const std::string& name) {
  if (effect == no_member) throw ThroughNone{};
  const Formula* preset = pack->live_formula(effect, name);
  for (const Parameter* parameter : pack->parameters_of(effect)) {
    if (parameter->name == name) preset = &parameter->preset;
  }
  if (preset->op == Op::Member || preset->op == Op::DiceLiteral) throw Fault{};
  // Which other formulas the engine can tell to be constant is not said.
  if (preset->op != Op::Number && preset->op != Op::Literal) throw Undecided{"a live formula with no instance"};
  Place nowhere;
  return value(*preset, nowhere);
}

void Model::set_remaining(int instance, Ticks left) {
  Instance& of = instances.at(instance);
  of.ends = left;
  if (left == 0) end(instance, true);
}

void Model::set_field(int instance, const std::string& name, const Exact& amount) {
  Instance& of = instances.at(instance);
  for (const Parameter* parameter : pack->parameters_of(of.effect)) {
    if (parameter->name == name) of.parameters[name] = checked(parameter->range, amount);
  }
}

// A limit that is not constant applies only from landing.
int Model::capped(int instance, int stacks) {
  const Formula& most = pack->clause(instances.at(instance).effect, &Effect::most_stacks);
  if (!most || (!instances.at(instance).landed && !is_constant(most))) return stacks;
  ran(Feature::StacksUpTo);
  Place place = place_of(instance);
  return std::min(stacks, value(most, place).whole());
}

void Model::set_stacks(int instance, int stacks) {
  instances.at(instance).stacks = capped(instance, std::max(stacks, 0));
  if (stacks <= 0) end(instance, true);
}

}  // namespace oracle
