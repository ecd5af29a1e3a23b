#include "analysis/diff/scene.h"

#include <algorithm>

#include "analysis/diff/outfits.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/dice.h"
#include "base/text.h"

namespace sw {
namespace {

// With more, a sample says little about any of them.
constexpr size_t most_variables = 16;
constexpr size_t most_outfits = 64;
constexpr size_t most_bounds = 6;

// Enough to show what each copy adds, and too few for a slight change to compound past a limit.
constexpr double most_copies = 5;

Variable steps_of(double low, double high, double step, bool complete) {
  Variable variable{.old_type = number_type};
  variable.axis.type = number_type;
  variable.axis.first = low;
  variable.axis.step = step;
  variable.axis.steps = number::floor((high - low) / step) + 1;
  variable.axis.complete = complete;
  return variable;
}

void add_point(Axis& axis, Value value, const std::string& text, const std::string& title) {
  Point& point = axis.points.emplace_back();
  point.value = value;
  point.text = text;
  point.title = title;
}

std::string bracketed(const std::vector<std::string>& list) { return join("(", comma_list(list), ")"); }

void add_choice(Variable& variable, Twins ids, const std::string& text, const std::string& title) {
  const auto value = [&](Id id) -> Value {
    if (variable.axis.type.tag == Type::Set) return id == no_id ? 0 : as_set(uint64_t{1} << id);
    return id == no_id ? no_choice : id;
  };
  add_point(variable.axis, value(ids[1]), text, title);
  variable.old_values.push_back(value(ids[0]));
}

// One term, and two with a bonus.
Variable some_dice() {
  Variable variable{.old_type = dice_type};
  variable.axis.type = dice_type;
  variable.axis.complete = false;
  for (const Value dice : {Dice::of(1, 6), Dice::sum(Dice::sum(Dice::of(2, 8), Dice::of(1, 4)), Dice::of(3))})
    add_point(variable.axis, dice, Dice::unpack(dice).text(), Dice::unpack(dice).text());
  return variable;
}

}  // namespace

std::string effect_title(const Effect& effect) {
  return effect.display.hidden ? "an effect that is not shown" : effect.title();
}

std::optional<Variable> range_of(const Comparison& comparison, const std::array<Domain, 2>& domains) {
  const Type type = domains[1].type;
  if (domains[0].type.tag != type.tag) return std::nullopt;
  Variable variable{.old_type = domains[0].type};
  variable.axis.type = type;
  if (type == bool_type) {
    for (const char* word : {"false", "true"}) add_point(variable.axis, truth(word[0] == 't'), word, word);
    return variable;
  }
  const Rules& rules = comparison.after.rules;
  if (type.is_choice() || type.tag == Type::Set) {
    if (type.of == no_id) return std::nullopt;
    const bool of_effects = type.tag == Type::Effect;
    const bool set = type.tag == Type::Set;
    const Twins of = of_effects ? comparison.ids(rules.effects[type.of]) : comparison.ids(rules.enums[type.of]);
    if (of[0] != domains[0].type.of) return std::nullopt;
    variable.axis.complete = !set;
    if (set) add_choice(variable, neither, "[]", "none");
    for (const Id id : of_effects ? rules.family_members(type.of) : std::vector<Id>()) {
      const Twins ids = comparison.ids(rules.effects[id]);
      if (ids[0] != no_id && comparison.before.rules.is_plain_value(domains[0].type, ids[0]))
        add_choice(variable, ids, rules.effects[id].name, effect_title(rules.effects[id]));
    }
    for (const Named& member : of_effects ? std::span<const Named>() : rules.enums[type.of].members) {
      const Twins ids = comparison.ids(member);
      if (ids[0] != no_id) add_choice(variable, ids, set ? join("[", member.name, "]") : member.name, member.title());
    }
    if (type.optional && domains[0].type.optional) add_choice(variable, neither, "none", "none");
    return variable.old_values.empty() ? std::nullopt : std::optional(variable);
  }
  const bool whole = domains[0].whole || domains[1].whole;
  double low = std::max(domains[0].low, domains[1].low);
  if (whole) low = std::ceil(low);
  const double width = std::min(domains[0].high, domains[1].high) - low;
  if (type != number_type || !number::finite(width) || width <= 0) return std::nullopt;

  constexpr double most_whole_steps = 10'000;
  constexpr double parts = 20;
  const double step = !whole ? width / parts : width > most_whole_steps ? std::floor(width / parts) : 1;
  return steps_of(low, low + width, step, whole && step == 1);
}

std::string member_text(const std::string& entity, const Member& member, const std::string& arguments) {
  const std::string read = join(entity, ".", member.name, arguments == "()" ? "" : arguments);
  return member.form == Form::List ? join("count(", read, ")") : read;
}

Scene::Scene(Setting& setting, Subjects subjects, const Specimen* bearer, Twins effect)
    : setting_(&setting), effect_(effect) {
  probe.subjects = std::move(subjects);
  Measure& measure = probe.measure;
  measure.tried = Tried::Call;
  if (!bearer) return;

  const Rules& rules = setting.rules(1);
  const bool plain = bearer->preset == neither;
  const Named& named =
      plain ? static_cast<const Named&>(rules.kinds[bearer->kind[1]]) : rules.presets[bearer->preset[1]];
  measure.tried = effect != neither ? Tried::Effect : plain ? Tried::Kind : Tried::Preset;
  measure.who = named.name;
  measure.bearer = plain && rules.kinds.size() == root_kind + 1 ? "" : named.title();
  measure.hidden = named.display.hidden || rules.kinds[bearer->kind[1]].display.hidden;
  add_actor(*bearer, "");

  // Making an entity costs as much as its kind is large, so it is made once unless it may differ from case to case.
  const auto draws = [&](int side) {
    return !plain && (setting.rules(side).presets[bearer->preset[side]].creation->does & does::draw) != 0;
  };
  const auto starts = [&](int side) {
    return std::ranges::count(setting.rules(side).kinds[bearer->kind[side]].handlers, Trigger::Start,
                              &Handler::trigger) > 0;
  };
  actors_[0].fresh = setting.options.has_steps ? draws(0) || draws(1) : !plain || starts(0) || starts(1);

  if (effect == neither) return;
  const Effect& declared = rules.effects[effect[1]];
  measure.who += " with " + declared.name;
  measure.effect = effect_title(declared);
  // What a change to it moves is told, though not whose doing that is.
  const auto has_changed = [&](const Fact& fact) { return !setting.claims.of(fact).empty(); };
  if (declared.display.hidden) {
    const Item& item = setting.sides.after.item(declared);
    measure.hidden =
        measure.hidden || (std::ranges::none_of(item.facts, has_changed) &&
                           std::ranges::none_of(setting.sides.before.items[item.counterpart].facts, has_changed));
  }
  const Twins giver = {setting.rules(0).effects[effect[0]].source, declared.source};
  if (giver == neither) return;
  const Specimen* source =
      setting.specimen_of({giver[0] == no_id ? root_kind : giver[0], giver[1] == no_id ? root_kind : giver[1]});
  if (source) source_ = add_actor(*source, "source");
}

std::string Scene::add_actor(const Specimen& specimen, std::string title) {
  return actors_.emplace_back(Actor{specimen, join("_a", actors_.size()), std::move(title)}).name;
}

std::optional<size_t> Scene::add_linked(size_t holder, Twins link, Twins kind, const std::string& suffix) {
  const Specimen* specimen = setting_->specimen_of(kind);
  if (!specimen) return std::nullopt;
  const std::string from = actors_[holder].name;
  const std::string before = actors_[holder].linked ? actors_[holder].title + "'s " : "";
  const Member& way = setting_->rules(1).members[link[1]];
  const Named& named = way.form == Form::List ? static_cast<const Named&>(setting_->rules(1).kinds[kind[1]]) : way;
  const std::string to = add_actor(*specimen, join(before, in_sentence(named), suffix));
  actors_.back().linked = true;
  for (const int side : {0, 1}) {
    const std::vector<Member>& members = setting_->rules(side).members;
    const Member& member = members[link[side]];
    if (member.reverses != no_id) {
      links_[side] += join(to, ".", members[member.reverses].name, " = ", from, "\n");
    } else {
      links_[side] += join(from, ".", member.name, member.form == Form::List ? " += " : " = ", to, "\n");
    }
  }
  return actors_.size() - 1;
}

std::optional<size_t> Scene::lay_path(const Paths& paths) {
  std::optional<size_t> at = 0;
  if (paths[1].root == Path::World) {
    at = actors_.size();
    add_actor({{world_kind, world_kind}}, "world");
  } else if (paths[1].root == Path::Source) {
    const Specimen* giver = setting_->specimen_of({paths[0].root_kind, paths[1].root_kind});
    if (source_.empty() && giver) source_ = add_actor(*giver, "source");
    if (source_.empty()) return std::nullopt;
    at = static_cast<size_t>(std::ranges::find(actors_, source_, &Actor::name) - actors_.begin());
  }
  for (size_t i = 0; at && i < paths[1].hops.size(); ++i) {
    const auto& [before, after] = std::tie(paths[0].hops[i], paths[1].hops[i]);
    swept_.emplace(*at, &setting_->rules(1).members[after.link]);
    at = add_linked(*at, {before.link, after.link}, {before.kind, after.kind});
  }
  return at;
}

// An empty list would hide whatever goes through it, and with one item a sum is the same as a maximum.
void Scene::fill_list(size_t holder, Id list) {
  if (list == no_id || actors_[holder].linked || probe.measure.tried == Tried::Preset) return;
  const Member& member = setting_->rules(1).members[list];
  const Twins ids = setting_->sides.ids(member);
  if (ids[0] == no_id || !swept_.emplace(holder, &member).second) return;
  const Type old_type = setting_->rules(0).members[ids[0]].type;
  if (old_type.tag != Type::List || member.type.tag != Type::List) return;
  const Twins kind = {old_type.of, member.type.of};
  if (add_linked(holder, ids, kind, " 1")) actors_[*add_linked(holder, ids, kind, " 2")].spare = true;
}

std::string Scene::add_variable(Variable variable, const std::string& name, const std::string& title, Display display) {
  variable.axis.name = name;
  variable.axis.title = title;
  variable.axis.display = display;
  probe.variables.push_back(std::move(variable));
  return join("_", probe.variables.size() - 1);
}

// What the packs give a parameter, and a value at and past each bound in the changed rules.
std::vector<double> Scene::telling_arguments(const std::array<const Named*, 2>& parameter) const {
  std::vector<double> values;
  for (const Id subject : probe.subjects)
    std::ranges::copy(setting_->claims.list[subject].bounds, std::back_inserter(values));
  std::erase_if(values, [](double bound) { return bound <= 0 || !number::finite(2 * bound); });
  thin_out(values, most_bounds);
  for (size_t i = values.size(); i-- > 0;) values.push_back(2 * values[i]);
  for (const int side : {0, 1})
    std::ranges::copy(setting_->usage[side].passed(*parameter[side]), std::back_inserter(values));
  return values;
}

// A power of ten that dwarfs the numbers in the changed rules.
double Scene::large_argument() const {
  constexpr double largest = 1e15;
  double large = 100;
  for (const Id subject : probe.subjects) {
    for (const double number : setting_->claims.list[subject].numbers) {
      while (large < std::min(5 * std::fabs(number), largest)) large *= 10;
    }
  }
  return large;
}

// An input with no range is left at `usual`, unless there is none, or a changed rule reads it and 0 would hide a
// factor. A parameter may be given anything.
std::optional<Variable> Scene::values_of(const std::array<Domain, 2>& domains, const Expr* usual, bool near,
                                         const std::array<const Named*, 2>& parameter) {
  const bool full = usual && probe.variables.size() >= most_variables;
  std::optional<Variable> range = full ? std::nullopt : range_of(setting_->sides, domains);
  if (range) return range;
  probe.whole = false;
  if (!usual && domains[0].type == dice_type && domains[1].type == dice_type) return some_dice();
  if (full || domains[0].type != number_type || domains[1].type != number_type) return std::nullopt;

  std::set<double> guesses;
  if (!usual || setting_->options.doubts) guesses = {0.5, 1, 2, 5, 10, 20, 50, 100};
  if (usual && usual->node == Node::Constant) {
    guesses.insert(usual->value);
    if (usual->value == 0 && near) guesses.insert({1, 10});
  }
  for (const Id subject : setting_->options.doubts ? probe.subjects : Subjects()) {
    for (const double number : setting_->claims.list[subject].numbers) guesses.insert({number - 1, number, number + 1});
  }
  Variable variable = steps_of(0, 0, 1, false);
  // A default that is a formula says more than guesses would, unless the pack overrides it.
  if (parameter[1] && (!guesses.empty() || !setting_->usage[1].passed(*parameter[1]).empty())) {
    if (guesses.empty()) guesses = {1, 10};
    for (const double value : telling_arguments(parameter)) guesses.insert(value);
    double large = large_argument();
    variable.stretched = large > *guesses.rbegin() && domains[0].admit(large) && domains[1].admit(large);
    if (variable.stretched) guesses.insert(large);
  }
  for (double guess : guesses) {
    if (domains[0].admit(guess) && domains[1].admit(guess))
      add_point(variable.axis, guess, format_number(guess), format_number(guess));
  }
  return variable.axis.points.size() > (usual ? 1 : 0) ? std::optional(variable) : std::nullopt;
}

Both Scene::arguments(const Named& callee, const std::array<const std::vector<Parameter>*, 2>& parameters) {
  // To give an argument would hide a change to its default.
  const bool keeps_defaults =
      !setting_->subjects(callee, neither, [](const Fact& fact) { return fact.role == Fact::Defaults; }).empty();
  std::array<std::vector<std::string>, 2> list;
  for (size_t i = 0; i < std::min(parameters[0]->size(), parameters[1]->size()); ++i) {
    const std::array pair = {&(*parameters[0])[i], &(*parameters[1])[i]};
    const std::array domains = {pair[0]->local->domain, pair[1]->local->domain};
    const std::string& name = pair[1]->name;
    const Type::Tag tag = domains[0].type.tag == domains[1].type.tag ? domains[1].type.tag : Type::Error;
    std::string argument;
    if (tag == Type::Entity) {
      const Specimen* specimen = setting_->specimen_of({domains[0].type.of, domains[1].type.of});
      if (specimen) argument = add_actor(*specimen, name);
    } else if (tag == Type::Instance) {
      const Twins effect = setting_->example_of(domains[1].type.of);
      const Specimen* specimen = effect == neither ? nullptr : setting_->specimen_of(setting_->bearer_of(effect));
      if (specimen) {
        const std::string bearer = add_actor(*specimen, name + "'s bearer");
        argument = join("_e", i);
        for (const int side : {0, 1})
          preparation_[side] += join("let ", argument, " = apply ", setting_->rules(side).effects[effect[side]].name,
                                     " to ", bearer, " by ", bearer, "\n");
      }
    } else if (!keeps_defaults || !pair[0]->initial || !pair[1]->initial) {
      auto values = values_of(domains, pair[0]->initial ? pair[1]->initial : nullptr, true, {pair[0], pair[1]});
      if (values) argument = add_variable(std::move(*values), name, pair[1]->title(), {});
    }
    probe.whole = probe.whole && !argument.empty() && !domains[1].type.is_reference();
    for (int side = 0; side < 2 && !argument.empty(); ++side)
      list[side].push_back(join(pair[side]->name, " = ", argument));
  }
  return {bracketed(list[0]), bracketed(list[1])};
}

void Scene::sweep(const std::array<Accesses, 2>& roots, Id measured) {
  const bool has_bearer = probe.measure.tried != Tried::Call;
  for (const int side : {1, 0}) {
    const Rules& rules = setting_->rules(side);
    Accesses foreign;
    for (size_t i = 0; i < std::max<size_t>(actors_.size(), 1); ++i) {
      const Id kind = actors_.empty() ? world_kind : actors_[i].specimen.kind[side];
      const bool is_bearer = has_bearer && i == 0;
      Dependencies reads = setting_->reach[side].reads(kind, is_bearer ? effect_[side] : no_id,
                                                       has_bearer && i > 0 ? foreign : roots[side], !is_bearer);
      probe.whole = probe.whole && !reads.open;
      for (const Id id : reads.fields) sweep_field(setting_->sides.ids(rules.fields[id], side)[1]);
      for (const Id id : reads.members) sweep_member(i, setting_->sides.ids(rules.members[id], side)[1], measured);
      for (const Id id : actors_.empty() ? std::vector<Id>() : reads.lists)
        fill_list(i, setting_->sides.ids(rules.members[id], side)[1]);
      if (!actors_.empty()) sweep_creation(side, i);
      if (!actors_.empty() && (!is_bearer || outfits_bearer)) find_outfits(side, i, reads);
      if (!is_bearer) continue;
      foreign = std::move(reads.foreign);
      if (reads.stacks && swept_.emplace(0, nullptr).second) sweep_stacks();
    }
  }
  if (effect_ == neither) return;
  for (const Binding& binding : setting_->rules(1).effects[effect_[1]].bindings) {
    if (binding.required) sweep_field(binding.field);
  }
}

void Scene::sweep_stacks() {
  const auto declared = [&](int side) -> const Effect& { return setting_->rules(side).effects[effect_[side]]; };
  const auto stacks = [&](int side) {
    return Domain{number_type, true, 1, setting_->usage[side].most_stacks(declared(side))};
  };
  auto values = range_of(setting_->sides, {stacks(0), stacks(1)});
  if (!values) return;
  const Expr* limit = declared(1).formula(ClauseKind::StacksUpTo);
  values->axis.complete = values->axis.complete && limit && limit->node == Node::Constant;
  const std::string variable = add_variable(std::move(*values), "stacks", "Stacks", {});
  for (std::vector<std::string>& list : parameters_) list.push_back("stacks = " + variable);
}

void Scene::sweep_copies() {
  const auto piles_up = [&](int side) {
    const Effect& effect = setting_->rules(side).effects[effect_[side]];
    return effect.again == Again::Separate && !effect.has(ClauseKind::Uses) && effect.rivals == no_id;
  };
  if (effect_ != neither && piles_up(0) && piles_up(1))
    copies_ = add_variable(steps_of(1, most_copies, 1, false), "copies", "Copies", {});
}

// What a preset's arguments read of the world.
void Scene::sweep_creation(int side, size_t actor) {
  const Id preset = actors_[actor].specimen.preset[side];
  if (preset == no_id) return;
  const Rules& rules = setting_->rules(side);
  Accesses roots = summarize(rules, *rules.presets[preset].creation).accesses;
  std::erase_if(roots, [&](const Access& access) {
    return member_read(access) == no_id || rules.members[access.id].kind != world_kind;
  });
  if (roots.empty()) return;
  actors_[actor].fresh = true;
  for (const Id id : setting_->reach[side].reads(world_kind, no_id, roots, true).members)
    sweep_member(actor, setting_->sides.ids(rules.members[id], side)[1], no_id);
}

void Scene::find_outfits(int side, size_t actor, const Dependencies& reads) {
  const Rules& rules = setting_->rules(side);
  const auto add = [&](Id effect) {
    if (effect == no_id || probe.outfits.size() >= most_outfits || (actor == 0 && effect == effect_[1])) return;
    if (swept_.emplace(actor, &setting_->rules(1).effects[effect]).second)
      add_outfits(*setting_, actors_[actor], effect, probe.outfits);
  };
  const auto new_id = [&](Id effect) { return setting_->sides.ids(rules.effects[effect], side)[1]; };
  for (const Id family : reads.families) {
    if (new_id(family) != no_id) add(setting_->example_of(new_id(family))[1]);
  }
  for (const Id member : reads.modified) {
    for (const Id effect : setting_->usage[side].modifying(member)) add(new_id(effect));
  }
}

void Scene::sweep_field(Id id) {
  const Field* field = id == no_id ? nullptr : &setting_->rules(1).fields[id];
  if (field && !swept_.emplace(0, field).second) return;
  const Twins ids = field ? setting_->sides.ids(*field) : neither;
  const auto binding = [&](int side) { return setting_->rules(side).effects[effect_[side]].binding(ids[side]); };
  const auto gives_default = [&](const Fact& fact) {
    return fact.role == Fact::Amount && fact.aspect == setting_->sides.after.item(*field).identity;
  };
  std::optional<Variable> values;
  if (binding(0) && binding(1) && binding(0)->stored && binding(1)->stored) {
    const Expr* usual = binding(0)->formula ? binding(1)->formula : nullptr;
    const Field& old_field = setting_->rules(0).fields[ids[0]];
    if (!usual || setting_->subjects(setting_->rules(1).effects[effect_[1]], neither, gives_default).empty())
      values = values_of({old_field.domain, field->domain}, usual, setting_->near.contains(field), {&old_field, field});
  }
  probe.whole = probe.whole && values;
  if (!values) return;
  const std::string variable =
      add_variable(std::move(*values), join(setting_->rules(1).effects[effect_[1]].name, ".", field->name),
                   "Its " + in_sentence(*field), {});
  for (const int side : {0, 1})
    parameters_[side].push_back(join(setting_->rules(side).fields[ids[side]].name, " = ", variable));
}

void Scene::sweep_member(size_t actor, Id id, Id measured) {
  const Member* member = id == no_id ? nullptr : &setting_->rules(1).members[id];
  const bool of_world = member && member->kind == world_kind;
  if (member && !swept_.emplace(of_world ? 0 : actor, member).second) return;
  const Twins ids = member ? setting_->sides.ids(*member) : neither;
  const bool was_whole = std::exchange(probe.whole, false);
  if (ids[0] == no_id) return;
  const Twins kind = of_world ? Twins{world_kind, world_kind} : actors_[actor].specimen.kind;
  const Definition& before = setting_->sides.before.definition(kind[0], ids[0]);
  const Definition& after = setting_->sides.after.definition(kind[1], ids[1]);
  if (before.form != after.form || !after.stored()) return;

  const std::string owner = of_world ? "world" : actors_[actor].title;
  const std::string name = owner.empty() ? member->name : join(owner, ".", member->name);
  const std::string title = owner.empty() || of_world ? member->title() : join(owner, "'s ", in_sentence(*member));
  const auto name_in = [&](int side) { return setting_->rules(side).members[ids[side]].name; };
  const bool has_cells = member->stores_cells() || setting_->rules(0).members[ids[0]].stores_cells();
  if (after.form == Form::Pool) {
    if (has_cells && id != measured) return;
    probe.whole = was_whole && id == measured;
    if (id == measured || probe.variables.size() >= most_variables) return;
    const bool by_share = before.high && after.high;
    const auto values =
        by_share ? steps_of(0, 1, 0.05, false) : values_of({after.domain, after.domain}, nullptr, false);
    if (!values) return;
    const std::string variable = add_variable(*values, name, title, {.percent = by_share});
    for (const int side : {0, 1}) {
      const std::string pool = join(of_world ? "world" : actors_[actor].name, ".", name_in(side));
      const std::string amount = by_share ? join("lerp(", pool, ".min, ", pool, ".max, ", variable, ")") : variable;
      pools[side] += join(pool, " = ", before.domain.whole || after.domain.whole ? "round(" : "(", amount, ")\n");
    }
    return;
  }

  // A preset stands for itself. To set an input would hide a change to its default.
  if (!of_world && actors_[actor].specimen.preset != neither && probe.measure.tried == Tried::Preset) return;
  if (!setting_->subjects(*member, kind, [](const Fact& fact) { return fact.aspect == "base" || fact.at_load; })
           .empty())
    return;
  if (!of_world && actors_[actor].specimen.preset != neither && !setting_->options.doubts) return;
  // All the cells get one value, which hides which of them is read. So that waits until nothing else has shown.
  if (has_cells && !setting_->options.doubts) return;
  probe.whole = was_whole && !has_cells;
  auto values = values_of({before.domain, after.domain}, after.base, setting_->near.contains(member));
  if (!values) return;
  const std::string variable = add_variable(std::move(*values), name, title, member->display);
  for (const int side : {0, 1}) {
    const std::string assignment = join(name_in(side), " = ", variable);
    if (of_world) world_inputs_[side] += join("world.", assignment, "\n");
    if (!of_world) actors_[actor].inputs[side].push_back(assignment);
  }
}

std::string Scene::formula(int side, const Expr& expr) const {
  return Printer(setting_->rules(side)).from_outside("_a0", "_it").formula(expr, Grip::Whole);
}

void Scene::wait_for_phase(int phase) {
  if (phase <= 0) return;
  probe.measure.moment = "in " + phase_title(setting_->rules(1), setting_->rules(1).effects[effect_[1]], phase);
  for (const int side : {0, 1}) {
    const std::vector<Phase>& phases = setting_->rules(side).effects[effect_[side]].phases;
    for (size_t i = 0; i < static_cast<size_t>(phase) && i < phases.size() && phases[i].duration; ++i)
      preparation_[side] += join("wait ", formula(side, *phases[i].duration), "\n");
  }
}

void Scene::then(const Both& statement) {
  for (const int side : {0, 1}) trigger_[side] += statement[side] + "\n";
}

std::string Scene::application(int side, Twins effect, const std::string& arguments) const {
  const Effect& declared = setting_->rules(side).effects[effect[side]];
  const std::string source = effect == effect_ ? source_ : declared.source == no_id ? "" : "_a0";
  return join("apply ", declared.name, arguments, " to _a0", source.empty() ? "" : " by ", source, "\n");
}

Probe Scene::finish(const Both& column, bool as_change) const {
  Probe out = probe;
  for (const int side : {0, 1}) {
    const Rules& rules = setting_->rules(side);
    std::string entities = world_inputs_[side];
    std::string values;
    for (const Actor& actor : actors_) {
      const Specimen& specimen = actor.specimen;
      const std::string& kind = rules.kinds[specimen.kind[side]].name;
      const std::string& name = specimen.preset == neither ? kind : rules.presets[specimen.preset[side]].name;
      const bool is_world = specimen.kind[side] == world_kind;
      const bool at_birth = actor.fresh && order != ApplyThenSet;
      const std::string creation = name + bracketed(at_birth ? actor.inputs[side] : std::vector<std::string>());
      entities += join("let ", actor.name, " = ", is_world ? "world" : actor.fresh ? creation : "self", "\n");
      for (const std::string& input : actor.inputs[side]) values += at_birth ? "" : join(actor.name, ".", input, "\n");
      if (&actor == actors_.data() && !is_world && (!actor.fresh || setting_->options.has_steps))
        out.stage[side] = (actor.fresh ? kind : name) + "()";
    }
    entities += links_[side];
    if (out.stage[side].empty() && setting_->options.has_steps && !setting_->specimens.empty())
      out.stage[side] = rules.kinds[setting_->specimens[0].kind[side]].name + "()";
    values += pools[side];

    std::string apply;
    if (effect_ != neither) {
      apply = application(side, effect_, parameters_[side].empty() ? "" : bracketed(parameters_[side]));
      if (!copies_.empty()) apply = join("repeat ", copies_, " {\n", apply, "}\n");
      apply += join("let _it = newest(_e in _a0.", rules.effects[effect_[side]].name, ")\n");
    }
    apply += preparation_[side];
    const std::string baseline = as_change ? join("_before = ", column[side], "\n") : "";
    const auto batch = [](const std::string& lines) { return lines.empty() ? "" : join("batch {\n", lines, "}\n"); };
    std::string& script = out.script[side] = join(entities, "let _before = 0\n");
    out.entities_end[side] = script.size();
    switch (order) {
      case SetThenApply: script += join(batch(values), apply, baseline); break;
      case ApplyIsMeasured: script += join(batch(values), baseline, apply); break;
      case ApplyThenSet: script += join(apply, batch(values + baseline)); break;
    }
    script += join(trigger_[side], "return ", column[side], as_change ? " - _before" : "");
  }
  return out;
}

}  // namespace sw
