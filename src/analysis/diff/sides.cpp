#include "analysis/diff/sides.h"

#include <algorithm>

#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

// The values that two domains share, as each pack writes them. Nothing if they are boundless, or only one.
std::optional<std::array<std::string, 2>> shared_values(const Sides& sides, const std::array<Domain, 2>& domains,
                                                        bool& complete) {
  const Type::Tag tag = domains[1].type.tag;
  if (domains[0].type.tag != tag) return std::nullopt;
  if (tag == Type::Bool) return {{"[false, true]", "[false, true]"}};
  if (tag == Type::Enum) {
    return {{sides[0].rules.enums[domains[0].type.of].name, sides[1].rules.enums[domains[1].type.of].name}};
  }
  const bool whole = domains[0].whole || domains[1].whole;
  double low = std::max(domains[0].low, domains[1].low);
  if (whole) low = std::ceil(low);
  const double width = std::min(domains[0].high, domains[1].high) - low;
  if (tag != Type::Number || !number::finite(width) || width <= 0) return std::nullopt;

  constexpr double most_whole_steps = 10'000;
  constexpr double parts = 20;
  const double step = !whole ? width / parts : width > most_whole_steps ? std::floor(width / parts) : 1;
  complete = complete && whole && step == 1;
  const std::string range = join(low, "..", low + width, " step ", step);
  return {{range, range}};
}

}  // namespace

Twins Sides::ids(const Named& in_new) const {
  const Item& item = outlines[1]->item(in_new);
  return {item.counterpart == no_id ? no_id : outlines[0]->items[item.counterpart].id, item.id};
}

bool Sides::can_measure(Twins kind, Twins member) const {
  if (member[0] == no_id) return false;
  for (const int side : {0, 1}) {
    const Rules& rules = outlines[side]->rules;
    const Member& declared = rules.members[member[side]];
    if (!rules.is_a(kind[side], declared.kind) || declared.type.is_reference()) return false;
    const Form form = rules.definition(kind[side], member[side]).form;
    if (form == Form::Slot || (form == Form::Roll && declared.type.tag > Type::Bool)) return false;
  }
  return true;
}

void Sides::add_measure(Trial& trial, Twins kind, Twins member, bool context) const {
  const std::array declared = {&outlines[0]->rules.members[member[0]], &outlines[1]->rules.members[member[1]]};
  std::array<std::vector<std::string>, 2> arguments;
  for (size_t i = 0; context && i < std::min(declared[0]->context.size(), declared[1]->context.size()); ++i) {
    const std::array parameters = {&declared[0]->context[i], &declared[1]->context[i]};
    const std::string& name = parameters[1]->name;
    if (outlines[1]->rules.find_member(kind[1], name) != no_id) continue;
    const auto values =
        shared_values(*this, {parameters[0]->local->domain, parameters[1]->local->domain}, trial.complete);
    for (int side = 0; values && side < 2; ++side) {
      trial.requests[side].over.push_back(join(name, "=", (*values)[side]));
      arguments[side].push_back(join(parameters[side]->name, " = ", name));
    }
  }

  for (const int side : {0, 1}) {
    std::string formula = join(kind[side] == world_kind ? "world." : "", declared[side]->name);
    if (!arguments[side].empty()) formula += join("(", comma_list(arguments[side]), ")");
    const bool roll = outlines[side]->rules.definition(kind[side], member[side]).form == Form::Roll;
    const bool chance = declared[side]->type == bool_type;
    trial.requests[side].columns.push_back(roll ? join(chance ? "odds(" : "mean(", formula, ")") : formula);
    trial.slow = trial.slow || roll;
    trial.title = roll ? join(chance ? "Chance of " : "Mean ", in_sentence(*declared[1])) : declared[1]->title();
  }
  trial.stat = declared[1]->name;
}

void Sides::add_axes(Trial& trial, Twins kind, const std::array<Influences, 2>& influences, bool only_world) const {
  std::set<Id> inputs = influences[1].items;
  for (const Id old_item : influences[0].items) inputs.insert(outlines[0]->items[old_item].counterpart);
  inputs.erase(no_id);

  for (const Id position : inputs) {
    const Item& item = outlines[1]->items[position];
    if (item.sort != ItemSort::Member) continue;
    const bool of_world = outlines[1]->rules.members[item.id].kind == world_kind;
    const Twins owner = of_world ? Twins{world_kind, world_kind} : kind;
    const Twins member = ids(*item.named);
    if ((only_world && !of_world) || !can_measure(owner, member)) continue;

    const std::array definitions = {&outlines[0]->definition(owner[0], member[0]),
                                    &outlines[1]->definition(owner[1], member[1])};
    if (definitions[0]->form != Form::Input || definitions[1]->form != Form::Input) continue;
    // To set an input would hide a change to its default.
    const Facts& facts = outlines[1]->definitions.at(definitions[1]);
    const Facts& old_facts = outlines[0]->definitions.at(definitions[0]);
    const auto base = [](const Facts& of) { return std::ranges::find(of, "base", &Fact::aspect); };
    if (base(facts) != facts.end() && base(old_facts) != old_facts.end() && base(facts)->key != base(old_facts)->key) {
      continue;
    }
    const auto values = shared_values(*this, {definitions[0]->domain, definitions[1]->domain}, trial.complete);
    for (int side = 0; values && side < 2; ++side) {
      const std::string& name = outlines[side]->rules.members[member[side]].name;
      trial.requests[side].over.push_back(join(of_world ? "world." : "", name, "=", (*values)[side]));
    }
  }
}

}  // namespace sw
