// A member's value: its base, through its steps and layers.
#include "model/model.h"

namespace oracle {

Exact changed(Type type, const Exact& value, Change change, const Exact& written) {
  const bool is_set = type.sort == Type::Set;
  switch (change) {
    case Change::Add: return is_set ? value.whole() | written.whole() : value + written;
    case Change::Subtract: return is_set ? value.whole() & ~written.whole() : value - written;
    case Change::Increase: return value * (1 + written);
    case Change::Reduce: return value * (1 - written);
    case Change::Multiply: return value * written;
    case Change::Divide: return value / written;
    case Change::Set: return written;
    case Change::AtLeast: return greatest(value, written);
    case Change::AtMost: return least(value, written);
  }
  return value;
}

Cell Model::cell_at(int member, const Values& context) const {
  Cell cell{member};
  for (const Parameter& parameter : pack->members[member].context)
    cell.index.push_back(context.at(parameter.name).whole());
  return cell;
}

Values Model::context_of(const Cell& cell) const {
  Values context;
  for (size_t i = 0; i < cell.index.size(); ++i) context[pack->members[cell.member].context[i].name] = cell.index[i];
  return context;
}

std::vector<Cell> Model::cells_named(const Formula& target, Place& place) {
  const int member = target.number;
  if (!target.arguments.empty() || pack->has_default_cell(member))
    return {cell_at(member, with_defaults(pack->members[member].context, arguments(target, place)))};
  ran(Situation::EveryCellAssigned);
  return pack->cells_of(member);
}

Exact Model::read(int who, int member, Values context, const Formula* part_way) {
  const Member& of = pack->members[member];
  if (++reads_ > 10'000) throw Undecided{"an operation that runs on"};
  ran(feature_from(Feature::Input, of.form));
  if (of.kind == world_kind) ran(Feature::WorldMember);
  if (!context.empty()) ran(Feature::Context);
  if (!context.empty() && of.form == Member::Input) ran(Feature::IndexedInput);
  if (!context.empty() && of.form == Member::Pool) ran(Feature::IndexedPool);
  context = with_defaults(of.context, std::move(context));
  if (of.form == Member::Link) return reference(stored(who, {member}).whole());
  if (of.form == Member::Pool) return stored(who, cell_at(member, context));
  if (of.in_pipeline && !of.steps.empty()) ran(Feature::Pipeline);

  const Formula* base = of.form == Member::Input ? nullptr : &of.base;
  std::vector<Step> steps = pack->steps_with_standard_layers(member);
  for (const Alteration& change : of.alterations) {
    if (!pack->is_a(entities.at(who).kind, change.kind) || change.how == Alteration::NewDefault) continue;
    if (change.how == Alteration::Replacement) {
      ran(Feature::Replacement);
      base = &change.base;
    } else {
      ran(Feature::InsertedStep);
      steps.insert(std::ranges::find(steps, change.beside, &Step::name) + (change.how == Alteration::StepAfter),
                   change.step);
    }
  }

  const std::vector<Candidate> candidates = modifiers_of(member);
  Place place{who, none, context};
  Exact& amount = place.variables["value"];
  const auto stops = [&](Op side, const Step& step) {
    return part_way && part_way->op == side && part_way->name == step.name;
  };
  try {
    amount = base ? value(*base, place) : stored(who, cell_at(member, context));
    for (const Step& step : steps) {
      if (stops(Op::Before, step)) break;
      if (step.layer) {
        amount = through_layer(who, *step.layer, candidates, place.variables);
      } else if (!step.when || holds(step.when, place)) {
        ran(Feature::Step);
        amount = changed(of.type, amount, step.change, value(step.amount, place));
      }
      if (stops(Op::After, step)) break;
    }
  } catch (const ThroughNone&) {
    throw Fault{};  // The member has failed, even for a modifier that reads it.
  }
  return amount;
}

void Model::store(int who, const Cell& cell, const Exact& amount) {
  const Member& of = pack->members[cell.member];
  if (of.form != Member::Pool) {
    entities.at(who).stored[cell] = checked(of.range, amount);
    return;
  }
  fit(who, cell);
  const Exact clamped = within_bounds(who, cell, amount);
  entities.at(who).stored[cell] = of.pool.whole ? checked_whole(clamped) : clamped;
}

}  // namespace oracle
