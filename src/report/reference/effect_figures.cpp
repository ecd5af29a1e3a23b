// An effect's figures. Most follow from its parameters alone; the rest are read off a bearer that has nothing else.
#include <algorithm>
#include <utility>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/folding.h"
#include "report/reference/worked_figures.h"
#include "report/shown.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

// Those that only go into other figures, and would repeat them in pieces.
std::set<Id> ingredients_of(const Rules& rules, const Effect& effect, const std::vector<Asker>& askers) {
  std::set<Id> found;
  std::vector<const Expr*> waiting;
  waiting.reserve(effect.modifiers.size());
  for (const Modifier* modifier : effect.modifiers) waiting.push_back(modifier->amount);
  for (const Modifier* modifier : effect.far_modifiers) waiting.push_back(modifier->amount);
  for (const Phase& phase : effect.phases) waiting.push_back(phase.duration);
  for (const Handler* handler : effect.handlers) waiting.push_back(handler->formula);
  for (const Clause& clause : effect.clauses)
    waiting.push_back(clause.kind == ClauseKind::Requires ? nullptr : clause.formula);
  for (const Binding& binding : effect.bindings)
    waiting.push_back(rules.fields[binding.field].label.empty() ? nullptr : binding.formula);
  while (!waiting.empty()) {
    const Expr* next = waiting.back();
    waiting.pop_back();
    if (!next) continue;
    walk(*next, [&](const Expr& part) {
      const Binding* binding = is_own_field(part) ? effect.binding(part.id) : nullptr;
      if (binding && found.insert(part.id).second) waiting.push_back(binding->formula);
    });
  }
  for (const Binding& binding : effect.bindings) {
    if (!binding.formula) continue;
    walk(*binding.formula, [&](const Expr& part) {
      const Binding* read = is_own_field(part) ? effect.binding(part.id) : nullptr;
      if (read && read->formula && read->formula->node != Node::Constant) found.insert(part.id);
    });
  }
  for (const Asker& asker : askers) {
    const Expr* amount = asker.step ? asker.step->amount : nullptr;
    if (amount && amount->node == Node::OrElse) amount = amount->operands[0];
    if (amount && amount->node == Node::Field) found.insert(amount->id);
  }
  return found;
}

// The bearer's own numbers that some formulas read.
std::set<Id> inputs_read(const Rules& rules, const Effect& effect, Id kind, const std::vector<const Expr*>& formulas) {
  std::set<Id> inputs;
  for (const Expr* formula : formulas) {
    walk_within(rules, effect, *formula, [&](const Expr& part) {
      const bool is_own = part.node == Node::Member && part.operands.size() == 1 && has_implied_owner(part);
      if (is_own && part.type == number_type && rules.is_a(kind, rules.member(part.id).kind) &&
          rules.definition(kind, part.id).form == Form::Input)
        inputs.insert(part.id);
    });
  }
  return inputs;
}

std::vector<Argument> inputs_at_their_best(const Rules& rules, const Effect& effect, Id kind) {
  constexpr double plenty = 10'000;
  std::vector<const Expr*> needs;
  for (const Clause& clause : effect.all(ClauseKind::Requires)) needs.push_back(clause.formula);
  std::vector<Argument> inputs;
  for (const Id id : inputs_read(rules, effect, kind, needs))
    inputs.push_back({id, number::min(rules.definition(kind, id).domain.high, plenty)});
  return inputs;
}

// What a requirement asks of one of the bearer's numbers.
struct Bound {
  Id member;
  Phrase words;
  const Expr* limit;
};

std::vector<Bound> bounds_in(const Expr& condition) {
  if (condition.node == Node::And) {
    std::vector<Bound> bounds = bounds_in(condition[0]);
    std::ranges::copy(bounds_in(condition[1]), std::back_inserter(bounds));
    return bounds;
  }
  const Op op = condition.op;
  const bool is_strict = op == Op::Less || op == Op::Greater;
  if (condition.node != Node::Operate || (!is_strict && op != Op::LessEqual && op != Op::GreaterEqual)) return {};
  for (const size_t side : {0, 1}) {
    const Expr& read = condition[side];
    if ((read.node != Node::Member && read.node != Node::Part) || !has_implied_owner(read)) continue;
    const bool is_floor = (op == Op::Greater || op == Op::GreaterEqual) == (side == 0);
    const Phrase words = is_floor ? (is_strict ? Phrase{"more than {}"} : Phrase{"at least {}"})
                                  : (is_strict ? Phrase{"less than {}"} : Phrase{"at most {}"});
    return {{read.id, words, condition.operands[1 - side]}};
  }
  return {};
}

// Evenly spread, with both ends.
std::vector<Value> some_of(const std::vector<Value>& values, size_t most) {
  if (values.size() <= most) return values;
  std::vector<Value> some(most);
  for (size_t i = 0; i < most; ++i) some[i] = values[i * (values.size() - 1) / (most - 1)];
  return some;
}

// As `scaled by` does.
Value scaled(Change how, Value amount, Value scale) {
  const bool is_ratio = how == Change::Multiply || how == Change::Divide;
  return is_ratio ? number::max(1 + (amount - 1) * scale, 0) : amount * scale;
}

bool always_holds(EffectFolder& folder, const Effect& effect, std::optional<Value>& holds) {
  for (const Clause& clause : effect.all(ClauseKind::ActiveWhen)) {
    const std::optional<Value> active = folder.value(*clause.formula);
    if (active != 1 && holds != 0) holds = active;
  }
  return holds == 1;
}

}  // namespace

struct FigureFinder::Trial {
  Id id;
  const Effect& effect;
  const std::vector<Asker>& askers;
  std::set<Id> ingredients;
  Id bearer;
  const Grounds* grounds = nullptr;
  std::vector<Argument> inputs = {};     // The bearer's, where they are not its defaults,
  std::optional<Argument> setting = {};  // and the world's.
  Id chosen = no_id;                     // The parameter that heads a table.

  [[nodiscard]] bool is_guess(const Rules& rules, const Expr& formula) const {
    return rests_on_assumption(rules, &effect, formula, chosen);
  }
};

void FigureFinder::add_modifiers(const Trial& trial, const Given& given, Figures& figures,
                                 std::vector<const Modifier*>& live) const {
  EffectFolder folder(rules_, trial.effect, EffectFolder::AtDefaults, given);
  for (const Modifier* modifier : shown_modifiers(rules_, trial.effect)) {
    const WrittenModifier written = written_modifier(rules_, *modifier);
    const Expr& formula = unconverted(*written.amount);
    std::optional<Value> holds = written.when ? folder.value(*written.when) : 1;
    const bool is_sure =
        always_holds(folder, trial.effect, holds) && modifier->phase == any_phase &&
        std::ranges::none_of(written.stops, [](const WrittenModifier::Stop& stop) { return stop.where != nullptr; });
    std::optional<Value> amount = folder.value(formula);
    bool is_guess = trial.is_guess(rules_, formula);
    const Member& member = rules_.members[modifier->member];
    for (const Clause& clause : trial.effect.all(ClauseKind::ScaledBy)) {
      if (!amount || !is_scalable(modifier->change, member.type)) break;
      is_guess = is_guess || trial.is_guess(rules_, *clause.formula);
      const std::optional<Value> scale = formula.type == number_type ? folder.value(*clause.formula) : std::nullopt;
      amount = scale ? std::optional(scaled(modifier->change, *amount, *scale)) : std::nullopt;
    }
    if (holds == 0) continue;
    if (!amount) {
      if (is_sure && written.address.empty() && !modifier->path) live.push_back(modifier);
      continue;
    }
    std::vector<Value> index;
    for (const Expr* part : written.address) {
      if (const std::optional<Value> known = part ? folder.value(*part) : std::nullopt) index.push_back(*known);
    }
    const bool is_cell = member.cell_count > 0 && index.size() == member.context.size();
    const Id cell = is_cell ? rules_.cell_at(member, index) : no_id;
    Figure& figure = figures.emplace_back(
        change_figure(cell == no_id ? modifier->member : cell, modifier->change, formula.type, {*amount, *amount}));
    figure.basis.is_assumed = is_guess;
    figure.is_conditional = !is_sure || (!written.address.empty() && cell == no_id);
    figure.modifiers = {modifier};
    if (const std::optional<Path>& path = modifier->path) {
      const std::string whose = !path->hops.empty()         ? in_sentence(rules_.members[path->hops.back().link])
                                : path->root == Path::World ? rules_.say("the world")
                                                            : rules_.say("the source");
      figure.label = prose_.say("{} ({})", figure.label, whose);
      figure.key = join(path->hops.empty() ? (path->root == Path::World ? "world" : "source")
                                           : rules_.members[path->hops.back().link].name,
                        "_", figure.key);
    }
  }
}

void FigureFinder::add_fields(const Trial& trial, const Given& given, Figures& figures, std::vector<Id>& live) const {
  EffectFolder folder(rules_, trial.effect, EffectFolder::AtDefaults, given);
  for (const Binding& binding : trial.effect.bindings) {
    const Field& field = rules_.fields[binding.field];
    if (field.display.hidden || field.names_member || field.domain.type.is_reference() || !binding.formula) continue;
    // A label says that people are meant to see it.
    if (field.label.empty() && trial.ingredients.contains(binding.field)) continue;
    // What is set on applying has no one value, unless no rule reads it, as with a price.
    if (binding.stored && trial.ingredients.contains(binding.field)) continue;
    if (const std::optional<Value> value = folder.field(binding.field)) {
      figures.push_back(plain_figure(field, field.domain.type, {*value, *value}));
      figures.back().basis.is_assumed =
          is_assumed(rules_, trial.effect, field) || trial.is_guess(rules_, *binding.formula);
    } else if (!binding.stored && field.domain.type == number_type) {
      live.push_back(binding.field);
    }
  }
}

// Durations, limits and requirements.
void FigureFinder::add_terms(const Trial& trial, const Given& given, Figures& figures) const {
  EffectFolder folder(rules_, trial.effect, EffectFolder::AtDefaults, given);
  const auto add = [&](const std::string& key, const Line& label, const Expr* formula, const auto& words) {
    const std::optional<Value> value = formula && formula->type == number_type ? folder.value(*formula) : std::nullopt;
    // A field has a column of its own.
    if (!value || (is_own_field(*formula) && find_figure(figures, figure_key(rules_.fields[formula->id].name)))) return;
    figures.push_back({.key = key,
                       .label = label,
                       .text = words(*value),
                       .type = number_type,
                       .value = {*value, *value},
                       .basis = {trial.is_guess(rules_, *formula)},
                       .is_term = true});
  };
  const auto as_number = [&](Value value) { return prose_.value(number_type, value); };
  const auto as_time = [&](Value value) {
    return Line{figure_cell(rules_, number_type, {value, value}, {.is_time = true})};
  };
  for (int i = 0; std::cmp_less(i, trial.effect.phases.size()); ++i) {
    add(join("phase_", i + 1), {capitalized(phase_title(rules_, trial.effect, i))}, trial.effect.phases[i].duration,
        as_time);
  }
  for (const Clause& clause : trial.effect.clauses) {
    if (clause.kind == ClauseKind::Lasts) add("lasts", prose_.say("Lasts"), clause.formula, as_time);
    if (clause.kind == ClauseKind::StacksUpTo)
      add("stacks_up_to", prose_.say("Most stacks"), clause.formula, as_number);
    if (clause.kind == ClauseKind::LastsEvents) {
      const Event& event = rules_.events[clause.subject];
      add("lasts_" + event.name, prose_.say("“{}” events that it lasts", event.title()), clause.formula, as_number);
    }
    if (clause.kind == ClauseKind::Uses) {
      const Member& slot = rules_.members[clause.subject];
      add("uses_" + slot.name, prose_.say("Room in the {} slot", in_sentence(slot)), clause.formula, as_number);
    }
    if (clause.kind != ClauseKind::Requires) continue;
    for (const Bound& bound : bounds_in(*clause.formula)) {
      const Member& member = rules_.members[bound.member];
      add("requires_" + member.name, prose_.say("Requires {}", prose_.link_in_sentence(member)), bound.limit,
          [&](Value value) { return prose_.say(bound.words, prose_.value(number_type, value, member.display)); });
    }
  }
}

// Null if the line has no figure.
Figure* FigureFinder::add_line(const Trial& trial, Id id, const Expr& amount, const Expr* when,
                               const Contribution& line, Figures& figures) const {
  const Effect& effect = trial.effect;
  const Member& member = rules_.members[id];
  if (!line.applied || member.type.is_reference()) return nullptr;
  Figure& figure = figures.emplace_back(change_figure(id, line.change, member.type, line.amount));
  bool reads_value = false;
  bool is_conditional = false;
  walk_within(rules_, effect, amount, [&](const Expr& part) {
    reads_value = reads_value || part.node == Node::Incoming;
    const bool reads_stat =
        (part.node == Node::Member || part.node == Node::Part) && !is_helper_of(rules_, effect, part.id);
    const bool passes_entity = part.node == Node::Call && std::ranges::any_of(part.operands, [](const Expr* one) {
                                 return one->type.is_reference();
                               });
    figure.is_on_bearer = figure.is_on_bearer || reads_value || reads_stat || passes_entity || part.node == Node::Query;
    is_conditional = is_conditional || part.node == Node::Local ||
                     (part.node == Node::Property && part.property != Property::Stacks);
  });
  if (when) {
    walk(*when, [&](const Expr& part) {
      is_conditional = is_conditional || part.node == Node::Local ||
                       (part.node == Node::Member && !is_helper_of(rules_, effect, part.id));
    });
  }
  figure.is_conditional = is_conditional;
  figure.basis = trial.grounds->under(&amount);
  if (const Expr& dice = unconverted(amount);
      dice.node == Node::Draw && dice.draw == DrawKind::Dice && !figure.is_on_bearer &&
      std::ranges::all_of(dice.operands, [](const Expr* part) { return part->node == Node::Constant; }))
    figure.text = prose_.change(line.change, dice);
  // Without the value before it, a value that is set from that would mislead.
  if (reads_value && line.change == Change::Set) {
    figure.text = prose_.say("{} → {}", plain_figure(member, member.type, line.before).text,
                             plain_figure(member, member.type, line.after).text);
    figure.is_idle = line.before.low == line.after.low;
    figure.subject = nullptr;
  }
  return &figure;
}

// False if it is refused, or if applying it leaves something to chance.
bool FigureFinder::try_on_bearer(const Trial& trial, const Given& given, const std::vector<const Modifier*>& modifiers,
                                 const std::vector<Id>& fields, Figures& figures) {
  World& world = session_->world();
  const uint64_t fresh = generator();
  Value bearer = none;
  Value source = none;
  Value instance = none;
  if (trial.setting && world.set(world.world_entity(), trial.setting->id, trial.setting->value) != Status::Ok)
    return false;
  if (world.create(trial.bearer, trial.inputs, bearer) != Status::Ok) return false;
  if (trial.effect.source != no_id && world.create(trial.effect.source, {}, source) != Status::Ok) return false;
  const auto explain = [&](Id member) {
    Explanation explanation;
    const bool can = rules_.is_a(trial.bearer, rules_.members[member].kind) && !needs_context(rules_.members[member]);
    return can && world.explain(bearer, member, {}, 1, explanation) == Status::Ok ? std::optional(explanation)
                                                                                  : std::nullopt;
  };
  std::map<Id, Extent> before;
  for (const Asker& asker : trial.askers) {
    if (const auto found = asker.step ? std::nullopt : explain(asker.member)) before[asker.member] = found->value;
  }
  std::vector<Argument> arguments;
  for (const auto& [field, value] : given) arguments.push_back({field, value});
  if (world.apply(bearer, trial.id, arguments, source, instance) != Status::Ok || !world.exists(instance) ||
      generator() != fresh)
    return false;

  for (const Modifier* modifier : modifiers) {
    for (const StepLine& step : explain(modifier->member).value_or(Explanation()).steps) {
      for (const ModifierLine& line : step.modifiers) {
        if (bits_of(line.instance) == bits_of(instance) && line.declared == modifier)
          add_line(trial, modifier->member, *modifier->amount, nullptr, line, figures);
      }
    }
  }
  for (const Asker& asker : trial.askers) {
    const std::optional<Explanation> after =
        rules_.is_a(trial.bearer, asker.kind) ? explain(asker.member) : std::nullopt;
    if (!after) continue;
    const Member& member = rules_.members[asker.member];
    if (asker.step) {
      const auto line = std::ranges::find_if(after->steps, [&](const StepLine& step) {
        return step.layer == no_id && same_place(*step.declared->amount, *asker.step->amount);
      });
      if (line == after->steps.end()) continue;
      if (Figure* figure = add_line(trial, asker.member, *asker.step->amount, asker.step->when, *line, figures))
        figure->whose = asker.whose;
    } else if (before.contains(asker.member) && !member.type.is_reference() &&
               !find_figure(figures, figure_key(member.name))) {
      const Extent& old = before[asker.member];
      Figure& figure = figures.emplace_back(member_figure(asker.member, after->value));
      figure.text = prose_.say("{} → {}", member_figure(asker.member, old).text, figure.text);
      figure.subject = nullptr;
      figure.basis = trial.grounds->under_member(asker.member);
      figure.is_idle = old.low == after->value.low && old.high == after->value.high;
      figure.is_on_bearer = true;
    }
  }
  for (const Id id : fields) {
    Value value = 0;
    if (world.get_field(instance, id, value) != Status::Ok) continue;
    figures.push_back(plain_figure(rules_.fields[id], number_type, {value, value}));
    figures.back().basis = trial.grounds->under_field(id);
    figures.back().is_on_bearer = true;
  }
  return true;
}

Figures FigureFinder::figures_of_one(const Trial& trial, const Given& given) {
  Figures figures;
  Figures of_fields;
  std::vector<const Modifier*> live_modifiers;
  std::vector<Id> live_fields;
  add_modifiers(trial, given, figures, live_modifiers);
  add_fields(trial, given, of_fields, live_fields);
  const auto attempt = [&](const Trial& one, Figures& found) {
    if (!session_ || session_->world().begin_preview() != Status::Ok) return false;
    const bool is_borne = try_on_bearer(one, given, live_modifiers, live_fields, found);
    (void)session_->world().end_preview();
    return is_borne;
  };
  const auto read_off = [&](Trial one) {
    if (attempt(one, figures) || !trial.effect.has(ClauseKind::Requires)) return;
    // A plain bearer may be too weak for it. Another still tells what is the same for all.
    Figures found;
    one.inputs = inputs_at_their_best(rules_, trial.effect, one.bearer);
    attempt(one, found);
    std::ranges::copy_if(found, std::back_inserter(figures), [](const Figure& figure) { return !figure.is_on_bearer; });
  };
  if (!live_modifiers.empty() || !live_fields.empty() || !trial.askers.empty()) read_off(trial);
  live_modifiers.clear();
  live_fields.clear();

  // Other kinds may have steps of their own for it.
  std::map<Id, std::vector<Asker>> by_kind;
  for (const Asker& asker : trial.askers) {
    if (asker.step && !rules_.is_a(trial.bearer, asker.kind)) by_kind[asker.kind].push_back(asker);
  }
  for (const auto& [kind, askers] : by_kind) {
    const std::vector<Argument> inputs = rules_.is_a(kind, trial.bearer) ? trial.inputs : std::vector<Argument>();
    read_off({trial.id, trial.effect, askers, {}, kind, trial.grounds, inputs, trial.setting});
  }
  add_terms(trial, given, of_fields);
  figures.insert(figures.end(), of_fields.begin(), of_fields.end());
  tell_keys_apart(figures);
  return figures;
}

// Empty unless it is left to chance, and to nothing else.
const std::vector<Value>& FigureFinder::outcomes_of(const Trial& trial, const Given& given, const Expr& formula) {
  std::deque<Expr> copies;
  const Expr* folded =
      EffectFolder(rules_, trial.effect, EffectFolder::AtDefaults, given).with_fields(&formula, copies);
  const auto [known, fresh] = outcomes_.try_emplace(Printer(rules_).formula(*folded));
  if (fresh && session_) known->second = all_outcomes(*session_, known->first);
  return known->second;
}

// A parameter that is rolled as the effect is applied makes ranges of the figures that read it.
Figures FigureFinder::over_all_draws(const Trial& trial, Given given, size_t most_tries) {
  const auto is_rolled = [&](const Binding& binding) {
    return binding.stored && binding.formula && (binding.formula->does & does::draw) != 0 &&
           !given.contains(binding.field) && trial.grounds->under(binding.formula).world_inputs.empty() &&
           !outcomes_of(trial, given, *binding.formula).empty();
  };
  const auto rolled = std::ranges::find_if(trial.effect.bindings, is_rolled);
  if (rolled == trial.effect.bindings.end() || most_tries < 2) return figures_of_one(trial, given);
  // Each later one is left enough tries for its two ends.
  const auto later = std::min<ptrdiff_t>(std::count_if(rolled + 1, trial.effect.bindings.end(), is_rolled), 8);
  constexpr size_t most_values = 24;
  const std::vector<Value> values =
      some_of(outcomes_of(trial, given, *rolled->formula), std::clamp<size_t>(most_tries >> later, 2, most_values));
  Figures figures;
  for (const Value& value : values) {
    given[rolled->field] = value;
    const Figures more = over_all_draws(trial, given, most_tries / values.size());
    if (&value == values.data()) figures = more;
    widen(figures, more);
  }
  return figures;
}

Figures FigureFinder::figures_at(const Trial& trial, const Given& given) {
  constexpr size_t most_tries = 256;
  Figures figures = over_all_draws(trial, given, most_tries);
  join_ranges(trial.bearer, figures);
  finish(figures);
  return figures;
}

FigureTable FigureFinder::table_by(Trial trial, Id field) {
  EffectFolder folder(rules_, trial.effect, EffectFolder::AtDefaults);
  FigureTable table{.key = "stacks", .title = rules_.say("Stacks"), .type = number_type};
  if (field != stacks_field) {
    const Field& parameter = rules_.fields[field];
    table = {parameter.name,
             parameter.title(),
             parameter.domain.type,
             parameter.display,
             points_of(rules_, parameter, parameter.domain, folder.field(field)),
             &parameter};
  } else if (const Expr* most = trial.effect.formula(ClauseKind::StacksUpTo)) {
    table.points = whole_points(1, 1, std::floor(number::max(1, folder.value(*most).value_or(1))));
  }
  if (table.points.empty()) return table;
  const Grounds grounds(*pack_, {.kinds = {trial.bearer}, .effects = {trial.id}, .chosen = field});
  trial.grounds = &grounds;
  trial.chosen = field;
  for (const Value point : table.points) table.rows.push_back(figures_at(trial, {{field, point}}));
  return table;
}

FigureTable FigureFinder::table_by_input(Trial trial, Id member) {
  const Member& input = rules_.members[member];
  const Definition& definition = rules_.definition(trial.bearer, member);
  FigureTable table{"bearer_" + input.name, rules_.say("Bearer's {}", in_sentence(input)), number_type, input.display,
                    points_of(rules_, input, definition.domain, constant_value(rules_, *definition.base))};
  for (const Value point : table.points) {
    trial.inputs = {{member, point}};
    table.rows.push_back(figures_at(trial, {}));
  }
  return table;
}

EffectFigures FigureFinder::of_effect(Id id, const std::vector<Asker>& askers) {
  const Effect& effect = rules_.effects[id];
  Trial trial{id, effect, askers, ingredients_of(rules_, effect, askers), effect.bearer};
  // Where its own kind takes no notice of it, a descendant that does stands in.
  const auto notices = [&](const Asker& asker) { return rules_.is_a(effect.bearer, asker.kind); };
  if (!askers.empty() && std::ranges::none_of(askers, notices)) trial.bearer = askers[0].kind;
  const Grounds grounds(*pack_, {.kinds = {trial.bearer}, .effects = {id}});
  trial.grounds = &grounds;

  EffectFigures out{.usual = figures_at(trial, {}), .bearer = trial.bearer};
  const auto add = [&](FigureTable table) {
    if (find_columns(table)) out.tables.push_back(std::move(table));
  };
  for (const Id field : effect.parameters) {
    if (!rules_.fields[field].display.hidden) add(table_by(trial, field));
  }
  add(table_by(trial, stacks_field));
  std::vector<const Expr*> amounts;
  for (const Modifier* modifier : shown_modifiers(rules_, effect)) amounts.push_back(modifier->amount);
  for (const Asker& asker : askers) {
    if (asker.step) amounts.push_back(asker.step->amount);
  }
  for (const Id input : inputs_read(rules_, effect, trial.bearer, amounts)) {
    if (is_shown(rules_, rules_.members[input])) add(table_by_input(trial, input));
  }
  add_world_tables(out.usual, out.tables, [&](const Argument& setting) {
    trial.setting = setting;
    return figures_at(trial, {});
  });
  std::ranges::stable_partition(out.tables, [](const FigureTable& table) { return table.type == number_type; });
  return out;
}

}  // namespace sw
