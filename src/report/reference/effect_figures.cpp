// An effect's figures. Most follow from its parameters alone; the rest are read off a bearer that has nothing else.
#include <algorithm>
#include <array>
#include <numeric>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/folding.h"
#include "report/reference/worked_figures.h"
#include "report/shown.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

constexpr double near_points = 10;

// The first few one by one, and then round numbers up to the top.
std::vector<Value> whole_points(double low, double usual, double high) {
  constexpr double most_listed = 16;
  const bool is_short = high - low < most_listed;
  const double first = number::finite(low) && (is_short || usual + near_points > high) ? low : usual;
  const double last = is_short ? high : number::min(high, first + near_points);
  std::vector<Value> points(static_cast<size_t>(last - first) + 1);
  std::iota(points.begin(), points.end(), first);
  if (!number::finite(high) || last == high) return points;
  double step = 5;
  for (bool doubles = true; (high - last) / step > near_points / 2; doubles = !doubles) step *= doubles ? 2 : 5;
  for (int i = 1; (std::floor(last / step) + i) * step < high; ++i)
    points.push_back((std::floor(last / step) + i) * step);
  points.push_back(high);
  return points;
}

// Empty if nothing says which values a player would meet.
std::vector<Value> points_of(const Rules& rules, const Named& field, const Domain& domain, std::optional<Value> usual) {
  constexpr size_t most_choices = 24;
  std::vector<Value> points;
  if (domain.type == bool_type) return {0, 1};
  if (domain.type.tag == Type::Enum) {
    const std::vector<Named>& members = rules.enums[domain.type.of].members;
    for (size_t i = 0; i < members.size() && members.size() <= most_choices; ++i) {
      if (!members[i].display.hidden) points.push_back(static_cast<Value>(i));
    }
  }
  if (domain.type != number_type) return points;
  const bool is_bounded = number::finite(domain.low) && number::finite(domain.high);
  constexpr std::array<std::string_view, 6> grades{"level", "lvl", "rank", "tier", "grade", "upgrades"};
  const bool is_grade = std::ranges::any_of(
      grades, [&](std::string_view word) { return field.name == word || field.name.ends_with(join("_", word)); });
  const Value start = usual.value_or(number::finite(domain.low) ? domain.low : 1);
  if (is_grade || (domain.whole && is_bounded)) return whole_points(domain.low, start, domain.high);
  constexpr int steps = 5;
  for (int i = 0; is_bounded && i <= steps; ++i)
    points.push_back(tidy(std::lerp(domain.low, domain.high, 1.0 * i / steps)));
  return points;
}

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

// Of a table whose rows are filled in: those of its figures that move. Nothing if none does.
std::optional<FigureTable> with_columns(FigureTable table) {
  for (const Figures& row : table.rows) {
    for (const Figure& figure : row) {
      if (figure.is_idle || find_figure(table.columns, figure.key)) continue;
      const auto differs = [&](const Figures& other) {
        const Figure* same = find_figure(other, figure.key);
        return !same || plain_text(same->text) != plain_text(figure.text);
      };
      if (std::ranges::any_of(table.rows, differs)) table.columns.push_back(figure);
    }
  }
  return table.columns.empty() ? std::nullopt : std::optional(std::move(table));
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
  std::vector<Argument> inputs = {};  // The bearer's, where they are not its defaults.
};

bool changes_nothing(Change how, Value amount) {
  return how < Change::Multiply ? amount == 0 : how < Change::Set && amount == 1;
}

std::optional<std::pair<Id, Id>> ends_of_roll(const Definition& definition) {
  if (definition.form != Form::Roll) return std::nullopt;
  const Expr& base = unconverted(*definition.base);
  const auto is_own_member = [](const Expr* end) {
    return end->node == Node::Member && end->operands.size() == 1 && has_implied_owner(*end);
  };
  const bool is_range =
      base.node == Node::Draw && (base.draw == DrawKind::Uniform || base.draw == DrawKind::Triangular);
  if (!is_range || !std::ranges::all_of(base.operands, is_own_member)) return std::nullopt;
  return std::pair(base[0].id, base[1].id);
}

const Figure* find_figure(const Figures& figures, std::string_view key) {
  const auto found = std::ranges::find(figures, key, &Figure::key);
  return found == figures.end() ? nullptr : &*found;
}

FigureFinder::FigureFinder(std::shared_ptr<const Pack> pack, const Prose& prose, const WorldOptions& options)
    : pack_(std::move(pack)), rules_(pack_->rules), prose_(prose), options_(options) {
  Problems ignored;
  session_ = Session::make(pack_, options, ignored);
}

Figure FigureFinder::plain_figure(const Named& named, Type type, Extent value) const {
  const Line text = value.fixed() ? prose_.value(type, value.low, named.display)
                                  : Line{figure_cell(rules_, type, value, prose_.style(named.display))};
  const bool is_blank = type.is_choice() ? value.low == no_choice : value.low == 0 && type.tag != Type::Text;
  return {.key = named.name,
          .label = {prose_.link(named)},
          .text = text,
          .type = type,
          .value = value,
          .is_idle = (value.fixed() && is_blank) || plain_text(text).empty()};
}

// `member` may be a cell.
Figure FigureFinder::change_figure(const Member& member, Change how, Type type, Extent amount) const {
  Figure figure = plain_figure(member, type, amount);
  figure.change = how;
  figure.is_idle = type == number_type && amount.fixed() && changes_nothing(how, amount.low);
  // What takes the place of a mere 0 is simply the value.
  const Expr* base = rules_.kinds[member.kind].definitions[member.position]->base;
  const bool fills_in =
      how == Change::Set && (type != number_type || (base && constant_value(rules_, *base) == 0 && amount.high != 0));
  if (!fills_in) figure.text = prose_.change(how, type, amount, member.display);
  return figure;
}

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
    const Member* member = &rules_.members[modifier->member];
    for (const Clause& clause : trial.effect.all(ClauseKind::ScaledBy)) {
      if (!amount || !is_scalable(modifier->change, member->type)) break;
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
    const bool is_cell = member->cell_count > 0 && index.size() == member->context.size();
    const Id cell = is_cell ? rules_.cell_at(*member, index) : no_id;
    if (cell != no_id) member = &rules_.member(cell);
    Figure& figure = figures.emplace_back(change_figure(*member, modifier->change, formula.type, {*amount, *amount}));
    figure.is_assumed = rests_on_assumption(rules_, &trial.effect, formula);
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
    if (binding.stored && (trial.ingredients.contains(binding.field) || given.contains(binding.field))) continue;
    if (const std::optional<Value> value = folder.field(binding.field)) {
      figures.push_back(plain_figure(field, field.domain.type, {*value, *value}));
      figures.back().is_assumed =
          is_assumed(rules_, trial.effect, field) || rests_on_assumption(rules_, &trial.effect, *binding.formula);
    } else if (!binding.stored && field.domain.type == number_type) {
      live.push_back(binding.field);
    }
  }
}

void FigureFinder::add_line(const Effect& effect, const Member& member, const Expr& amount, const Expr* when,
                            const Contribution& line, Figures& figures) const {
  if (!line.applied || member.type.is_reference()) return;
  Figure& figure = figures.emplace_back(change_figure(member, line.change, member.type, line.amount));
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
  figure.is_assumed = rests_on_assumption(rules_, &effect, amount);
  if (const Expr& dice = unconverted(amount);
      dice.node == Node::Draw && dice.draw == DrawKind::Dice && !figure.is_on_bearer &&
      std::ranges::all_of(dice.operands, [](const Expr* part) { return part->node == Node::Constant; }))
    figure.text = prose_.change(line.change, dice);
  // Without the value before it, a value that is set from that would mislead.
  if (reads_value && line.change == Change::Set) {
    figure.text = prose_.say("{} → {}", plain_figure(member, member.type, line.before).text,
                             plain_figure(member, member.type, line.after).text);
    figure.is_idle = line.before.low == line.after.low;
  }
}

// False if it is refused, or if applying it leaves something to chance.
bool FigureFinder::try_on_bearer(const Trial& trial, const Given& given, const std::vector<const Modifier*>& modifiers,
                                 const std::vector<Id>& fields, Figures& figures) {
  World& world = session_->world();
  const uint64_t fresh = generator();
  Value bearer = none;
  Value source = none;
  Value instance = none;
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
    const Location place(modifier->place);
    for (const StepLine& step : explain(modifier->member).value_or(Explanation()).steps) {
      for (const ModifierLine& line : step.modifiers) {
        if (bits_of(line.instance) != bits_of(instance) || line.location.to_string() != place.to_string()) continue;
        add_line(trial.effect, rules_.members[modifier->member], *modifier->amount, nullptr, line, figures);
      }
    }
  }
  std::set<std::pair<Id, std::string>> listed;
  for (const Asker& asker : trial.askers) {
    if (!rules_.is_a(trial.bearer, asker.kind)) continue;
    if (!listed.emplace(asker.member, asker.step ? asker.step->name : "").second) continue;
    const Member& member = rules_.members[asker.member];
    const std::optional<Explanation> after = explain(asker.member);
    if (after && asker.step) {
      const auto line = std::ranges::find(after->steps, asker.step->name, &StepLine::name);
      if (line != after->steps.end() && line->layer == no_id)
        add_line(trial.effect, member, *asker.step->amount, asker.step->when, *line, figures);
    } else if (after && before.contains(asker.member) && !member.type.is_reference() &&
               !find_figure(figures, member.name)) {
      const Extent& old = before[asker.member];
      Figure& figure = figures.emplace_back(plain_figure(member, member.type, after->value));
      figure.text = prose_.say("{} → {}", plain_figure(member, member.type, old).text, figure.text);
      figure.is_idle = old.low == after->value.low && old.high == after->value.high;
      figure.is_on_bearer = true;
    }
  }
  for (const Id id : fields) {
    Value value = 0;
    if (world.get_field(instance, id, value) != Status::Ok) continue;
    figures.push_back(plain_figure(rules_.fields[id], number_type, {value, value}));
    figures.back().is_on_bearer = true;
  }
  return true;
}

// A lowest and a highest damage are one figure to a player.
void FigureFinder::join_ranges(Id kind, Figures& figures) const {
  for (const Definition* definition : rules_.kinds[kind].definitions) {
    const auto ends = ends_of_roll(*definition);
    if (!ends || !is_shown(rules_, rules_.members[definition->member])) continue;
    const auto low = std::ranges::find(figures, rules_.members[ends->first].name, &Figure::key);
    const auto high = std::ranges::find(figures, rules_.members[ends->second].name, &Figure::key);
    if (low == figures.end() || high == figures.end() || low == high || low->change != high->change ||
        low->is_conditional != high->is_conditional || (low->change != Change::Set && low->change != Change::Add))
      continue;
    const auto starts_at_zero = [&](Id end) { return constant_value(rules_, *rules_.definition(kind, end).base) == 0; };
    Figure range = plain_figure(rules_.members[definition->member], number_type, {low->value.low, high->value.high});
    if (low->change == Change::Add && !(starts_at_zero(ends->first) && starts_at_zero(ends->second)))
      range.text[0].text.insert(0, low->value.low < 0 ? "" : "+");
    range.change = low->change;
    range.is_idle = low->is_idle && high->is_idle;
    range.is_assumed = low->is_assumed || high->is_assumed;
    range.is_conditional = low->is_conditional;
    range.is_on_bearer = low->is_on_bearer || high->is_on_bearer;
    range.modifiers = low->modifiers;
    range.modifiers.insert(range.modifiers.end(), high->modifiers.begin(), high->modifiers.end());
    *low = std::move(range);
    figures.erase(high);
  }
}

Figures FigureFinder::figures_at(const Trial& trial, const Given& given) {
  Figures figures;
  Figures of_fields;
  std::vector<const Modifier*> live_modifiers;
  std::vector<Id> live_fields;
  add_modifiers(trial, given, figures, live_modifiers);
  add_fields(trial, given, of_fields, live_fields);
  const bool needs_bearer = !live_modifiers.empty() || !live_fields.empty() || !trial.askers.empty();
  const auto attempt = [&](const Trial& one, Figures& found) {
    if (!session_ || session_->world().begin_preview() != Status::Ok) return false;
    const bool is_borne = try_on_bearer(one, given, live_modifiers, live_fields, found);
    (void)session_->world().end_preview();
    return is_borne;
  };
  if (needs_bearer && !attempt(trial, figures) && trial.effect.has(ClauseKind::Requires)) {
    // A plain bearer may be too weak for it. Another still tells what is the same for all.
    Trial strong = trial;
    Figures found;
    strong.inputs = inputs_at_their_best(rules_, trial.effect, trial.bearer);
    attempt(strong, found);
    std::ranges::copy_if(found, std::back_inserter(figures), [](const Figure& figure) { return !figure.is_on_bearer; });
  }
  join_ranges(trial.bearer, figures);
  figures.insert(figures.end(), of_fields.begin(), of_fields.end());
  std::map<std::string, int> counts;
  for (Figure& figure : figures) {
    figure.text = prose_.assumed(std::move(figure.text), figure.is_assumed);
    if (const int count = ++counts[figure.key]; count > 1) figure.key += join("_", count);
  }
  return figures;
}

std::optional<FigureTable> FigureFinder::table_by(const Trial& trial, Id field) {
  EffectFolder folder(rules_, trial.effect, EffectFolder::AtDefaults);
  FigureTable table{.key = "stacks", .title = rules_.say("Stacks"), .type = number_type};
  if (field != stacks_field) {
    const Field& parameter = rules_.fields[field];
    table = {parameter.name, parameter.title(), parameter.domain.type, parameter.display,
             points_of(rules_, parameter, parameter.domain, folder.field(field))};
  } else if (const Expr* most = trial.effect.formula(ClauseKind::StacksUpTo)) {
    table.points = whole_points(1, 1, std::floor(number::max(1, folder.value(*most).value_or(1))));
  }
  for (const Value point : table.points) table.rows.push_back(figures_at(trial, {{field, point}}));
  return with_columns(std::move(table));
}

std::optional<FigureTable> FigureFinder::table_by_input(Trial trial, Id member) {
  const Member& input = rules_.members[member];
  const Definition& definition = rules_.definition(trial.bearer, member);
  FigureTable table{"bearer_" + input.name, rules_.say("Bearer's {}", in_sentence(input)), number_type, input.display,
                    points_of(rules_, input, definition.domain, constant_value(rules_, *definition.base))};
  for (const Value point : table.points) {
    trial.inputs = {{member, point}};
    table.rows.push_back(figures_at(trial, {}));
  }
  return with_columns(std::move(table));
}

EffectFigures FigureFinder::of_effect(Id id, const std::vector<Asker>& askers) {
  const Effect& effect = rules_.effects[id];
  Trial trial{id, effect, askers, ingredients_of(rules_, effect, askers), effect.bearer};
  // Where its own kind takes no notice of it, a descendant that does stands in.
  const auto notices = [&](const Asker& asker) { return rules_.is_a(effect.bearer, asker.kind); };
  if (!askers.empty() && std::ranges::none_of(askers, notices)) trial.bearer = askers[0].kind;

  EffectFigures out{.usual = figures_at(trial, {}), .bearer = trial.bearer};
  std::vector<Id> fields = effect.parameters;
  std::erase_if(fields, [&](Id field) { return rules_.fields[field].display.hidden; });
  fields.push_back(stacks_field);
  for (const Id field : fields) {
    if (std::optional<FigureTable> table = table_by(trial, field)) out.tables.push_back(std::move(*table));
  }
  std::vector<const Expr*> amounts;
  for (const Modifier* modifier : shown_modifiers(rules_, effect)) amounts.push_back(modifier->amount);
  for (const Asker& asker : askers) {
    if (asker.step) amounts.push_back(asker.step->amount);
  }
  for (const Id input : inputs_read(rules_, effect, trial.bearer, amounts)) {
    std::optional<FigureTable> table =
        is_shown(rules_, rules_.members[input]) ? table_by_input(trial, input) : std::nullopt;
    if (table) out.tables.push_back(std::move(*table));
  }
  std::ranges::stable_partition(out.tables, [](const FigureTable& table) { return table.type == number_type; });
  return out;
}

}  // namespace sw
