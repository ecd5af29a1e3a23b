// The part of Scene that makes a variable of all that a probe's figure rests on.
#include <algorithm>

#include "analysis/diff/outfits.h"
#include "analysis/diff/ranges.h"
#include "analysis/diff/scene.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

// With more, a sample says little about any of them.
constexpr size_t most_variables = 40;
constexpr size_t most_outfits = 64;
constexpr size_t most_cells_apart = 6;
constexpr Id most_pool_cells = 64;
constexpr size_t most_landmarks = 16;
constexpr size_t most_bounds = 6;

// Enough to show what each copy adds, and too few for a slight change to compound past a limit.
constexpr double most_copies = 5;

}  // namespace

bool Scene::is_full() const { return probe.variables.size() >= most_variables; }

bool Scene::is_fixed(size_t actor, Id member) const {
  const bool of_world = setting_->rules(1).members[member].kind == world_kind;
  return (of_world || actor == 0) && setting_->options.fixed.contains(member);
}

std::string Scene::name_through(size_t holder, const Member& member) const {
  const std::string owner = member.kind == world_kind ? "world" : actors_[holder].title;
  return owner.empty() ? member.name : join(owner, ".", member.name);
}

std::string Scene::title_of(size_t actor, const Member& member) const {
  return member.kind == world_kind || actors_[actor].title.empty() ? member.title() : title_through(actor, member);
}

void Scene::hold(size_t actor, const Member& member) {
  probe.measure.held.push_back(member.display.hidden ? input_title(member) : in_sentence(title_of(actor, member)));
}

std::string Scene::add_variable(Variable variable, const std::string& name, const std::string& title, Display display) {
  variable.axis.name = name;
  variable.axis.title = title;
  variable.axis.display = display;
  if (variable.axis.type == number_type && display.percent) {
    for (Point& point : variable.axis.points) point.title = format_number(100 * point.value, 12) + "%";
  }
  probe.variables.push_back(std::move(variable));
  return join("_", probe.variables.size() - 1);
}

// A value at and past each bound in the changed rules.
std::vector<double> Scene::telling_bounds() const {
  std::vector<double> values;
  for (const Id subject : probe.subjects)
    std::ranges::copy(setting_->claims.list[subject].bounds, std::back_inserter(values));
  std::erase_if(values, [](double bound) { return bound <= 0 || !number::finite(2 * bound); });
  thin_out(values, most_bounds);
  for (size_t i = values.size(); i-- > 0;) values.push_back(2 * values[i]);
  return values;
}

// Those in the changed rules.
std::vector<double> Scene::changed_numbers() const {
  std::vector<double> values;
  for (const Id subject : probe.subjects)
    std::ranges::copy(setting_->claims.list[subject].numbers, std::back_inserter(values));
  return values;
}

// A power of ten that dwarfs the numbers in the changed rules.
double Scene::large_argument() const {
  constexpr double largest = 1e15;
  double large = 100;
  for (const double number : changed_numbers()) {
    while (large < std::min(5 * std::fabs(number), largest)) large *= 10;
  }
  return large;
}

// An input with no range is left at `usual`, unless there is none, or a changed rule reads it and 0 would hide a
// factor. A parameter may be given anything.
std::optional<Variable> Scene::values_of(const std::array<Domain, 2>& domains, const Expr* usual, bool near,
                                         const std::array<const Named*, 2>& parameter) {
  const bool full = usual && is_full();
  const bool has_default = usual && usual->node == Node::Constant;
  std::vector<double> telling = telling_bounds();
  if (has_default) telling.push_back(usual->value);
  for (int side = 0; side < 2 && parameter[1]; ++side)
    std::ranges::copy(setting_->usage[side].passed(*parameter[side]), std::back_inserter(telling));
  std::vector<double> landmarks = changed_numbers();
  thin_out(landmarks, most_landmarks);
  std::ranges::copy(telling, std::back_inserter(landmarks));
  if (std::optional<Variable> range = full ? std::nullopt : range_of(setting_->sides, domains, landmarks)) {
    if (has_default) mark_usual(*range, usual->value);
    return range;
  }
  probe.whole = false;
  if (!usual && domains[0].type == dice_type && domains[1].type == dice_type) return some_dice();
  if (full || domains[0].type != number_type || domains[1].type != number_type) return std::nullopt;

  std::set<double> guesses;
  if (!usual || setting_->options.doubts) guesses = {0.5, 1, 2, 5, 10, 20, 50, 100};
  if (has_default) {
    guesses.insert(usual->value);
    if (usual->value == 0 && near) guesses.insert({1, 10});
  }
  for (const double number : setting_->options.doubts ? changed_numbers() : std::vector<double>())
    guesses.insert({number - 1, number, number + 1});
  bool stretched = false;
  // A default that is a formula says more than guesses would, unless the pack overrides it.
  if (parameter[1] && (!guesses.empty() || !setting_->usage[1].passed(*parameter[1]).empty())) {
    if (guesses.empty()) guesses = {1, 10};
    guesses.insert(telling.begin(), telling.end());
    double large = large_argument();
    stretched = large > *guesses.rbegin() && domains[0].admit(large) && domains[1].admit(large);
    if (stretched) guesses.insert(large);
  }
  std::vector<double> admitted;
  for (double guess : guesses) {
    if (domains[0].admit(guess) && domains[1].admit(guess)) admitted.push_back(guess);
  }
  Variable variable = some_numbers(std::move(admitted));
  if (variable.axis.points.size() <= (usual ? 1 : 0)) return std::nullopt;
  variable.stretched = stretched;
  if (has_default) mark_usual(variable, usual->value);
  return variable;
}

void Scene::sweep(const std::array<Accesses, 2>& roots, Id measured) {
  has_swept_ = true;
  const bool has_bearer = probe.measure.tried != Tried::Call;
  const auto append = [](std::array<Accesses, 2>& lists, const std::array<Accesses, 2>& more) {
    for (const int side : {0, 1}) std::ranges::copy(more[side], std::back_inserter(lists[side]));
  };
  // A summary cannot tell which other entity is read, so each is swept for whatever it has of that.
  std::array<Accesses, 2> of_others = has_bearer ? std::array<Accesses, 2>() : roots;
  std::map<Id, std::array<Accesses, 2>> of_holders;
  for (size_t i = 0; i < std::max<size_t>(actors_.size(), 1); ++i) {
    const bool is_bearer = has_bearer && i == 0;
    const Id holder = actors_.empty() ? no_id : actors_[i].holder;
    const bool is_root = is_bearer || (!has_bearer && holder == no_id);
    const std::array<Accesses, 2> foreign = sweep_actor(i, is_root ? roots : of_others, !is_bearer, measured);
    append(of_others, foreign);
    if (holder != no_id) append(of_holders[holder], foreign);
  }
  for (const auto& [holder, reads] : of_holders) sweep_actor(holder, reads, true, measured);
  if (effect_ == neither) return;
  for (const Binding& binding : setting_->rules(1).effects[effect_[1]].bindings) {
    if (binding.required) sweep_field(binding.field);
  }
}

// Gives what is read of other entities on the way.
std::array<Accesses, 2> Scene::sweep_actor(size_t actor, const std::array<Accesses, 2>& roots, bool any_owner,
                                           Id measured) {
  const bool is_bearer = probe.measure.tried != Tried::Call && actor == 0;
  const auto new_id = [&](int side, Id member) {
    return setting_->sides.ids(setting_->rules(side).members[member], side)[1];
  };
  std::array<Dependencies, 2> both;
  std::map<Id, CellsRead> cells;
  for (const int side : {0, 1}) {
    const Id kind = actors_.empty() ? world_kind : actors_[actor].specimen.kind[side];
    both[side] = setting_->reach[side].reads(kind, is_bearer ? effect_[side] : no_id, roots[side], any_owner);
    for (const auto& [id, read] : both[side].cells) cells[new_id(side, id)].add(setting_->sides, side, read);
  }
  for (const int side : {1, 0}) {
    const Dependencies& reads = both[side];
    probe.whole = probe.whole && !reads.open;
    probe.measure.partial = probe.measure.partial || reads.partial;
    reads_time_ = reads_time_ || reads.time;
    for (const Id id : reads.fields) sweep_field(setting_->sides.ids(setting_->rules(side).fields[id], side)[1]);
    for (const Id id : reads.members) sweep_member(actor, new_id(side, id), cells[new_id(side, id)], measured);
    if (actors_.empty()) continue;
    for (const Id id : reads.lists) fill_list(actor, new_id(side, id));
    for (const Id id : reads.links) fill_link(actor, new_id(side, id));
    sweep_creation(side, actor);
    if (!is_bearer || outfits_bearer) find_outfits(side, actor, reads);
    if (is_bearer && reads.stacks && swept_.emplace(0, nullptr).second) sweep_stacks();
  }
  return {std::move(both[0].foreign), std::move(both[1].foreign)};
}

// Over the life of an effect, if that has an end.
void Scene::sweep_time(int phase) {
  const auto ends = [&](int side) {
    const Effect& effect = setting_->rules(side).effects[effect_[side]];
    return std::cmp_less(phase, effect.phases.size()) ? effect.phases[phase].duration != nullptr
                                                      : effect.has(ClauseKind::Lasts);
  };
  const bool turns = setting_->rules(1).counts_turns;
  std::string wait;
  if (ends(0) && ends(1)) {
    const std::string share =
        add_variable(some_numbers({0, 0.25, 0.5, 0.75, 0.99}), "time", "Time passed", {.percent = true});
    wait = join(turns ? "floor(" : "(", "_it.remaining * ", share, ")");
  } else {
    constexpr double longest = 100'000;
    std::vector<double> times = {0, 1, 10, 100};
    for (const double bound : telling_bounds()) times.push_back(std::ceil(std::min(bound, longest)));
    wait = add_variable(some_numbers(std::move(times)), "time", turns ? "Turns passed" : "Seconds passed", {});
  }
  for (std::string& lines : preparation_) lines += join("wait ", wait, "\n");
  probe.waits = true;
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
  if (preset == no_id || (actor == 0 && setting_->options.has_self)) return;
  const Rules& rules = setting_->rules(side);
  Accesses roots = summarize(rules, *rules.presets[preset].creation).accesses;
  std::erase_if(roots, [&](const Access& access) {
    return member_read(access) == no_id || rules.members[access.id].kind != world_kind;
  });
  if (roots.empty()) return;
  actors_[actor].fresh = true;
  for (const Id id : setting_->reach[side].reads(world_kind, no_id, roots, true).members)
    sweep_member(actor, setting_->sides.ids(rules.members[id], side)[1], {.any = true}, no_id);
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
  if (!values && field && is_full()) probe.measure.held.push_back("its " + in_sentence(*field));
  if (!values) return;
  const std::string variable =
      add_variable(std::move(*values), join(setting_->rules(1).effects[effect_[1]].name, ".", field->name),
                   "Its " + in_sentence(*field), {});
  for (const int side : {0, 1})
    parameters_[side].push_back(join(setting_->rules(side).fields[ids[side]].name, " = ", variable));
}

void Scene::sweep_member(size_t actor, Id id, const CellsRead& cells, Id measured) {
  const Member* member = id == no_id ? nullptr : &setting_->rules(1).members[id];
  const bool of_world = member && member->kind == world_kind;
  if (member && (is_fixed(actor, id) || !swept_.emplace(of_world ? 0 : actor, member).second)) return;
  const Twins ids = member ? setting_->sides.ids(*member) : neither;
  if (ids[0] == no_id) {
    probe.whole = false;
    if (member) hold(actor, *member);
    return;
  }
  const Twins kind = of_world ? Twins{world_kind, world_kind} : actors_[actor].specimen.kind;
  const std::array pair = {&setting_->sides.before.definition(kind[0], ids[0]),
                           &setting_->sides.after.definition(kind[1], ids[1])};
  const Form form = pair[0]->form == pair[1]->form ? pair[1]->form : Form::Stat;
  if (form == Form::Pool && id == measured) return;
  // A preset stands for itself. To set an input would hide a change to its default.
  const Tried tried = probe.measure.tried;
  const bool of_preset =
      !of_world && actor == 0 && tried != Tried::Call && actors_[0].specimen.preset != neither && form == Form::Input;
  const auto is_default = [](const Fact& fact) { return fact.aspect == "base" || fact.at_load; };
  const bool is_free = form == Form::Input && !(of_preset && tried == Tried::Preset) &&
                       setting_->subjects(*member, kind, is_default).empty();
  const bool varied =
      form == Form::Pool ? sweep_pool(actor, ids, pair) : is_free && sweep_input(actor, ids, pair, cells);
  probe.whole = probe.whole && varied && form == Form::Input;
  if (!varied && !of_preset && id != measured && pair[1]->stored()) hold(actor, *member);
}

// All its cells are filled alike.
bool Scene::sweep_pool(size_t actor, Twins ids, const std::array<const Definition*, 2>& pair) {
  const Member& member = setting_->rules(1).members[ids[1]];
  if (is_full() || member.cell_count > most_pool_cells) return false;
  const bool by_share = pair[0]->high && pair[1]->high;
  auto values = by_share ? steps_of(0, 1, 0.05, false) : values_of({pair[1]->domain, pair[1]->domain}, nullptr, false);
  if (!values) return false;
  if (by_share && !pair[1]->base) mark_usual(*values, 1);
  const std::string variable =
      add_variable(std::move(*values), name_through(actor, member), title_of(actor, member), {.percent = by_share});
  for (const int side : {0, 1}) {
    const Rules& rules = setting_->rules(side);
    const Member& whole = rules.members[ids[side]];
    for (Id i = 0; i < std::max<Id>(whole.cell_count, 1); ++i) {
      const std::string& name = whole.stores_cells() ? rules.member(whole.first_cell + i).name : whole.name;
      const std::string pool = join(member.kind == world_kind ? "world" : actors_[actor].name, ".", name);
      const std::string amount = by_share ? join("lerp(", pool, ".min, ", pool, ".max, ", variable, ")") : variable;
      pools[side] += join(pool, " = ", pair[0]->domain.whole || pair[1]->domain.whole ? "round(" : "(", amount, ")\n");
    }
  }
  return true;
}

bool Scene::sweep_input(size_t actor, Twins ids, const std::array<const Definition*, 2>& pair, const CellsRead& cells) {
  const Member& member = setting_->rules(1).members[ids[1]];
  const bool of_world = member.kind == world_kind;
  const std::array domains = {pair[0]->domain, pair[1]->domain};
  // The numbers of a preset that stands in for its kind say more than guesses would.
  const bool stands_in = !of_world && actors_[actor].specimen.preset != neither;
  if (stands_in && !setting_->options.doubts && !range_of(setting_->sides, domains)) return false;
  std::optional<Variable> values = values_of(domains, pair[1]->base, setting_->near.contains(&member));
  if (!values) return false;
  if (std::ranges::adjacent_find(pair[1]->cell_defaults, std::not_equal_to()) != pair[1]->cell_defaults.end())
    values->usual = no_id;

  CellPlan plan = plan_cells(setting_->sides, ids, cells, is_full() ? 1 : most_cells_apart);
  for (const Twins target : plan.targets) {
    const Member& named = setting_->rules(1).member(target[1]);
    const std::string index = named.name.substr(member.name.size());
    const std::string variable =
        add_variable(*values, name_through(actor, member) + index,
                     join(title_of(actor, member), index.empty() ? "" : " ", index), member.display);
    for (const int side : {0, 1}) {
      const std::string assignment = join(setting_->rules(side).member(target[side]).name, " = ", variable);
      if (of_world) world_inputs_[side] += join("world.", assignment, "\n");
      if (!of_world) actors_[actor].inputs[side].push_back(assignment);
    }
  }
  if (plan.covers_all) return true;
  probe.measure.partial = true;
  probe.whole = false;
  if (!is_full()) sweep_odd_cell(actor, ids, *values);
  return true;
}

// Of cells that are too many to vary each by itself, any one may differ from the rest.
void Scene::sweep_odd_cell(size_t actor, Twins ids, const Variable& values) {
  const std::array pair = {&setting_->rules(0).members[ids[0]], &setting_->rules(1).members[ids[1]]};
  if (pair[0]->context.size() != pair[1]->context.size()) return;
  const std::string name = name_through(actor, *pair[1]);
  const std::string title = in_sentence(title_of(actor, *pair[1]));
  std::vector<Variable> indexes;
  for (size_t i = 0; i < pair[1]->context.size(); ++i) {
    auto index = range_of(setting_->sides, {pair[0]->context[i].local->domain, pair[1]->context[i].local->domain});
    if (!index) return;
    indexes.push_back(std::move(*index));
  }
  std::vector<std::string> index(indexes.size());
  for (size_t i = 0; i < index.size(); ++i) {
    index[i] =
        add_variable(std::move(indexes[i]), join(name, ".", pair[1]->context[i].name), "one cell of " + title, {});
  }
  const std::string value = add_variable(values, name + ".cell", "that cell of " + title, pair[1]->display);
  probe.variables.back().usual = no_id;
  const std::string owner = pair[1]->kind == world_kind ? "world" : actors_[actor].name;
  for (const int side : {0, 1})
    cells_[side] += join(owner, ".", pair[side]->name, "(", comma_list(index), ") = ", value, "\n");
}

}  // namespace sw
