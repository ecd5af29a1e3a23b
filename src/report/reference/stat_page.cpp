#include <algorithm>
#include <array>

#include "analysis/wording/latex.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/folding.h"
#include "report/reference/writer.h"
#include "report/values.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

// The kind whose member a modifier changes.
Id target_kind(const Effect& effect, const Modifier& modifier) {
  return modifier.path ? modifier.path->end_kind() : effect.bearer;
}

// There a +0 counts for something, if only by taking a place.
bool reshapes_amounts(const Layer& layer) {
  return layer.each || layer.fold_formula || layer.fold == Fold::Min || layer.fold == Fold::Max;
}

void add_sentence(Line& line, const Line& sentence) {
  line.emplace_back(" ");
  extend(line, sentence);
}

}  // namespace

Line ReferenceWriter::stored_values(const Domain& domain) const {
  if (domain.type.tag == Type::Enum || domain.type.tag == Type::Set) {
    const Enum& of = rules_.enums[domain.type.of];
    const bool is_set = domain.type.tag == Type::Set;
    std::vector<Line> choices;
    for (const Named& member : of.members) {
      if (!member.display.hidden) choices.push_back({member.title()});
    }
    constexpr size_t most_listed = 6;
    if (page_names_.contains(&of) && choices.size() > most_listed)
      choices = {is_set ? Line{link(of)} : say("one from {}", link(of))};
    if (domain.type.optional) choices.push_back(say("none"));
    return is_set ? say("any of {}", prose_.any_of(choices)) : prose_.any_of(choices);
  }
  if (domain.type == bool_type) return say("yes or no");
  if (domain.type == dice_type) return say("dice, which are thrown anew at each use");
  if (domain.type.tag == Type::Entity && domain.type.of > root_kind) return prose_.any_of(shown_kinds(domain.type.of));
  if (domain.type.tag == Type::Entity) return say("any entity");
  if (domain.type.tag == Type::Effect && domain.type.of != no_id)
    return say("an effect from {}, or none", link(rules_.effects[domain.type.of]));
  if (domain.type != number_type) return doc_line(describe_type(rules_, domain.type));
  const Line sort = domain.whole ? say("a whole number") : say("a number");
  if (domain.low == -infinity) return domain.high == infinity ? sort : say("{} up to {}", sort, join(domain.high));
  return domain.high == infinity ? say("{} from {}", sort, join(domain.low))
                                 : say("{} from {} to {}", sort, join(domain.low), join(domain.high));
}

// A kind has a section if it alters the stat, or is the bearer of an effect that does.
bool ReferenceWriter::has_section(Id kind, Id member) const {
  if (rules_.kinds[kind].display.hidden) return false;
  const Id parent = shown_parent(rules_, kind);
  if (shown_owner(rules_, kind, rules_.members[member]) == kind ||
      &rules_.definition(kind, member) != &rules_.definition(parent, member))
    return true;
  return std::ranges::any_of(changers_[member], [&](const auto& changer) {
    const Id target = target_kind(rules_.effects[changer.first], *changer.second);
    return rules_.is_a(kind, target) && !rules_.is_a(parent, target);
  });
}

// A constant that only stands in until each of the kinds below gives its own.
bool ReferenceWriter::is_placeholder(Id kind, Id member) const {
  const Expr* base = rules_.definition(kind, member).base;
  if (presets_.contains(kind) || !base || base->node != Node::Constant) return false;
  bool has_children = false;
  for (Id child = kind + 1; child <= rules_.kinds[kind].last_descendant; ++child) {
    if (rules_.kinds[child].display.hidden || shown_parent(rules_, child) != kind) continue;
    has_children = true;
    if (!has_section(child, member) && !is_placeholder(child, member)) return false;
  }
  return has_children;
}

void ReferenceWriter::add_stat(Document& page, Id id) const {
  const Member& member = rules_.members[id];
  if (!member.doc.empty()) page.paragraph(doc_line(member.doc));
  std::vector<Line> context;
  for (const Parameter& parameter : member.context) {
    const Type type = parameter.local->domain.type;
    const bool is_choice = type.tag == Type::Enum && parameter.label.empty() && member.context.size() == 1;
    const bool has_usual = parameter.initial && member.cell_count == 0;
    context.push_back(
        has_usual ? say("{} ({} by default)", in_sentence(parameter), prose_.formula(*parameter.initial))
                  : Line{in_sentence(is_choice ? static_cast<const Named&>(rules_.enums[type.of]) : parameter)});
  }
  if (!context.empty()) {
    page.paragraph(member.cell_count > 0 ? say("It has a value for each {}.", prose_.all_of(context))
                                         : say("It goes by {}.", prose_.all_of(context)));
  }
  if (member.display.lower_is_better) page.paragraph(say("Lower is better."));

  std::vector<Id> kinds;
  for (Id kind = member.kind; kind <= rules_.kinds[member.kind].last_descendant; ++kind) {
    if (has_section(kind, id) && !is_placeholder(kind, id)) kinds.push_back(kind);
  }
  for (const Id kind : kinds) {
    const Definition& definition = rules_.definition(kind, id);
    if (kind != root_kind || kinds.size() > 1) page.heading(2, rules_.kinds[kind].title());
    add_base(page, definition);
    const auto sets_it = [&](Id preset) {
      return std::ranges::count(rules_.presets[preset].creation->arguments, id, &Assignment::id) > 0;
    };
    if (kind > root_kind && presets_.contains(kind) && std::ranges::any_of(presets_.at(kind), sets_it))
      page.paragraph(say("Each {} may have its own.", prose_.link_in_sentence(rules_.kinds[kind])));
    if (const std::string guess = assumptions_about(rules_, member, rules_.kinds[kind].doc); !guess.empty())
      page.paragraph(doc_line(guess));
    Document steps;
    add_steps(steps, definition, kind);
    if (!steps.pieces.empty()) page.paragraph(say("Its modifiers, in the order in which they apply:"));
    page.pieces.insert(page.pieces.end(), steps.pieces.begin(), steps.pieces.end());
  }
  add_other_changers(page, id);
  add_explanations(page, outline_.all_facts(outline_.item(member)));
}

Line ReferenceWriter::equation(const Definition& definition, bool typeset) const {
  const Member& member = rules_.members[definition.member];
  Line line = {member.title(), " = "};
  extend(line, prose_.formula(*definition.base));
  if (!typeset || !is_worth_typesetting(*definition.base) || rests_on_assumption(rules_, nullptr, *definition.base))
    return line;
  return {{plain_text(line), Span::Math,
           join(latex_name(capitalized(member.name)), " = ", latex_formula(rules_, *definition.base))}};
}

Line ReferenceWriter::pool_words(const Definition& definition) const {
  const Line low = prose_.formula(*definition.low);
  const Line start = definition.base   ? say("starts at {}", prose_.formula(*definition.base))
                     : definition.high ? say("starts full")
                                       : say("starts empty");
  Line line = definition.high ? say("It runs from {} to {}, and {}.", low, prose_.formula(*definition.high), start)
                              : say("It runs from {} upwards, and {}.", low, start);
  if (definition.on_raise == Refit::Shift) add_sentence(line, say("When its top rises, it rises by as much."));
  if (definition.on_raise == Refit::Scale) add_sentence(line, say("When its top rises, it keeps its share."));
  if (definition.on_lower == Refit::Shift) add_sentence(line, say("When its top falls, it falls by as much."));
  if (definition.on_lower == Refit::Scale) add_sentence(line, say("When its top falls, it keeps its share."));
  return line;
}

Line ReferenceWriter::input_words(const Definition& definition) const {
  const Member& member = rules_.members[definition.member];
  const Line values = stored_values(definition.domain);
  if (definition.form == Form::Link)
    return say("It names one {}, or nobody.", definition.domain.type.of == root_kind ? say("entity") : values);
  const Expr& base = *definition.base;
  Line usual = base.node == Node::Constant && base.id == no_id ? prose_.value(member.type, base.value, member.display)
                                                               : prose_.formula(base);
  if (const std::string apart = cells_set_apart_text(rules_, definition); !apart.empty())
    usual = say("{}, but for {}", usual, Span(apart, Span::Code));
  return say("It is {}. By default it is {}.", values, usual);
}

void ReferenceWriter::add_base(Document& page, const Definition& definition) const {
  const Member& member = rules_.members[definition.member];
  switch (definition.form) {
    case Form::Stat:
    case Form::Roll:
      if (const Expr& base = *definition.base; base.node == Node::Constant) {
        page.paragraph(say("It starts from {}.", base.id == no_id
                                                     ? prose_.value(member.type, base.value, member.display)
                                                     : prose_.formula(base)));
      } else {
        page.formula(equation(definition, false), equation(definition, true)[0]);
      }
      if (definition.form == Form::Roll) page.paragraph(say("It is rolled anew each time it is used."));
      return;
    case Form::List: {
      const Line items = prose_.any_of(shown_kinds(member.type.of));
      return page.paragraph(member.reverses == no_id
                                ? say("It is a list of the kind {}, in the order in which they were added.", items)
                                : say("It lists those of the kind {} whose {} is this one, oldest first.", items,
                                      link(rules_.members[member.reverses])));
    }
    case Form::Pool: return page.paragraph(pool_words(definition));
    case Form::Input:
    case Form::Link:
    case Form::Slot: break;
  }
  page.paragraph(input_words(definition));
}

void ReferenceWriter::add_steps(Document& page, const Definition& definition, Id kind) const {
  const Display display = rules_.members[definition.member].display;
  Rows rows = {{say("Order"), say("Modifier"), say("For"), say("Change"), say("When"), say("Lasts")}};
  std::vector<Line> notes;
  int order = 0;
  for (const Step& step : definition.steps) {
    Rows added;
    if (step.layer != no_id) {
      added = modifier_rows(definition.member, step.layer, kind);
    } else {
      const Line when = as_sentence(prose_.condition(step.when));
      const bool is_presence = step.when && step.when->node == Node::Exists && (*step.when)[0].node == Node::InForce;
      const bool is_title = when.size() == 1 && when[0].text == step.title();
      added = {{is_title ? when : Line{step.title()},
                {},
                prose_.change(step.change, *step.amount, display),
                is_title ? Line() : when,
                is_presence ? time_summary(rules_.effects[(*step.when)[0].id]) : Line()}};
    }
    if (added.empty()) continue;
    ++order;
    if (step.layer != no_id && (added.size() > 1 || step.layer >= standard_layers))
      notes.push_back(say("At {}: {}", join(order), layer_explanation(rules_.layers[step.layer])));
    for (std::vector<Line>& row : added) {
      row.insert(row.begin(), {join(order)});
      rows.push_back(std::move(row));
    }
  }
  add_grid(page, std::move(rows));
  for (Line& note : notes) page.paragraph(std::move(note));
}

// Whether no family above the effect has this modifier to show. One that goes to a `stat` parameter is each effect's
// own.
bool ReferenceWriter::is_first_to_show(Id effect, const Modifier& modifier) const {
  const auto is_same = [&](const Modifier* other) {
    return other->member == modifier.member && other->place.source == modifier.place.source &&
           other->place.begin == modifier.place.begin;
  };
  return std::ranges::none_of(rules_.effects[effect].families, [&](Id id) {
    const Effect& family = rules_.effects[id];
    return id != effect && is_shown(rules_, family) &&
           std::ranges::any_of(modifier.path ? family.far_modifiers : family.modifiers, is_same);
  });
}

bool ReferenceWriter::does_nothing(const Effect& effect, const Modifier& modifier) const {
  const Prose prose = prose_.within(effect);
  const WrittenModifier written = written_modifier(rules_, modifier);
  if (written.when && prose.fixed_value(*written.when) == 0) return true;
  const std::optional<Value> amount =
      written.amount->type == number_type ? prose.fixed_value(*written.amount) : std::nullopt;
  return amount && changes_nothing(modifier.change, *amount) && !reshapes_amounts(rules_.layers[modifier.layer]);
}

// What an amount counts as in a layer that goes by rank. Empty if that is the same for each, or takes more to know.
Line ReferenceWriter::by_rank(const Modifier& modifier, Value amount) const {
  const Layer& layer = rules_.layers[modifier.layer];
  if (!layer.each || !has_total(layer.base)) return {};
  const Change how = layer.base == LayerBase::Flat      ? Change::Add
                     : layer.base == LayerBase::Percent ? Change::Increase
                                                        : Change::Multiply;
  std::vector<Line> places;
  for (const Value rank : {0, 1, 2}) {
    const std::array<KnownLocal, 2> known{{{layer.amount, signed_amount(modifier.change, amount)}, {layer.rank, rank}}};
    const std::optional<Value> counted = constant_value(rules_, *layer.each, nullptr, {}, known);
    if (!counted) return {};
    places.push_back(changes_nothing(how, *counted) ? say("nothing")
                                                    : prose_.change(how, number_type, {*counted, *counted},
                                                                    rules_.members[modifier.member].display));
  }
  if (plain_text(places[0]) == plain_text(places[1]) && plain_text(places[1]) == plain_text(places[2])) return {};
  return say("{} in first place, {} in second, {} in third", places[0], places[1], places[2]);
}

Line ReferenceWriter::amount_words(const Effect& effect, const Modifier& modifier) const {
  const Prose prose = prose_.within(effect);
  const Member& member = rules_.members[modifier.member];
  const Expr& amount = unconverted(*written_modifier(rules_, modifier).amount);
  const std::optional<Value> fixed = amount.type == number_type ? prose.fixed_value(amount) : std::nullopt;
  Line line = fixed ? by_rank(modifier, *fixed) : Line();
  if (!line.empty()) return prose_.assumed(line, rests_on_assumption(rules_, &effect, amount));
  line = prose.change(modifier.change, amount, member.display);
  bool reads_parameter = false;
  walk(amount, [&](const Expr& part) { reads_parameter = reads_parameter || is_own_field(part); });
  if (fixed || effect.abstract || !reads_parameter) return line;
  const std::optional<Value> usual =
      prose.fixed_value(amount) ? std::nullopt : EffectFolder(rules_, effect, EffectFolder::AtDefaults).value(amount);
  if (!usual || (amount.type == number_type && changes_nothing(modifier.change, *usual))) return line;
  const Line figure = prose_.assumed(
      say("{} by default", prose_.change(modifier.change, amount.type, {*usual, *usual}, member.display)),
      rests_on_assumption(rules_, &effect, amount));
  const Binding* binding = is_own_field(amount) ? effect.binding(amount.id) : nullptr;
  return binding && binding->stored ? figure : say("{}; {}", line, figure);
}

// A family's modifier is listed once, unless each of its members has a figure of its own.
Rows ReferenceWriter::modifier_rows(Id member, Id layer, Id kind) const {
  Rows rows;
  for (const auto& [id, modifier] : changers_[member]) {
    const Effect& effect = rules_.effects[id];
    if (modifier->layer != layer || !rules_.is_a(kind, target_kind(effect, *modifier))) continue;
    const WrittenModifier written = written_modifier(rules_, *modifier);
    bool by_member = false;
    const auto note = [&](const Expr& read) {
      const Effect& family = rules_.effects[modifier->effect];
      const Binding* declared = is_own_field(read) ? family.binding(read.id) : nullptr;
      by_member = by_member || (declared && declared->stored && family.abstract);
    };
    note(unconverted(*written.amount));
    if (written.when) walk(*written.when, note);
    if (by_member ? effect.abstract : !is_first_to_show(id, *modifier)) continue;
    if (does_nothing(effect, *modifier)) continue;

    const Prose prose = prose_.within(effect);
    Line figure = amount_words(effect, *modifier);
    if (modifier->priority != 0) figure = say("{}, at priority {}", figure, join(modifier->priority));
    if (is_scalable(modifier->change, rules_.members[member].type)) {
      for (const Clause& scale : effect.all(ClauseKind::ScaledBy))
        figure = say("{}, scaled by {}", figure, prose.formula(*scale.formula));
    }
    Line when = prose.condition(written.when);
    for (const Clause& clause : effect.all(ClauseKind::ActiveWhen))
      when = when.empty() ? prose.formula(*clause.formula)
                          : say("{}, and {}", when, prose.formula(*clause.formula, Grip::And));
    rows.push_back({as_sentence(name_of(effect)), reach(*modifier), figure, as_sentence(when),
                    time_summary(effect, modifier->phase)});
  }
  return rows;
}

Line ReferenceWriter::layer_explanation(const Layer& layer) const {
  // Whoever made the layer has said it better.
  if (!layer.doc.empty()) return doc_line(layer.doc);
  constexpr std::array folds = {Phrase{"Where several are in force they are added up."},
                                Phrase{"Where several are in force they are multiplied."},
                                Phrase{"Where several are in force only the highest counts."},
                                Phrase{"Where several are in force only the lowest counts."}};
  Line line;
  switch (layer.base) {
    case LayerBase::Override: line = say("The highest priority wins, and then the newest."); break;
    case LayerBase::Limits: line = say("The tightest bounds hold."); break;
    case LayerBase::Sequence: line = say("They apply one by one, by rising priority and then by age."); break;
    case LayerBase::Flat:
    case LayerBase::Percent:
    case LayerBase::Factor: line = say(folds[static_cast<size_t>(layer.fold)]); break;
  }
  const Line order = layer.by_priority       ? say("by rising priority, then oldest first")
                     : layer.strongest_first ? say("strongest first")
                                             : say("oldest first");
  if (layer.fold_formula) {
    line = say("They are taken {}. The total starts at {}, and each makes it {}.", order,
               layer.base == LayerBase::Factor ? "1" : "0", prose_.formula(*layer.fold_formula));
  }
  if (layer.group)
    add_sentence(line, say("Those with the same {} form a group, which is ranked by itself.",
                           prose_.formula(*layer.group, Grip::Whole)));
  if (layer.each)
    add_sentence(line, say("They are ranked from 0, {}, and each counts as {}.", order, prose_.formula(*layer.each)));
  if (layer.result) add_sentence(line, say("The value then becomes {}.", prose_.formula(*layer.result)));
  return line;
}

std::set<Id> ReferenceWriter::sources_of(Id member) const {
  std::set<Id> read;
  for (const Facts* facts : outline_.all_facts(outline_.item(rules_.members[member]))) {
    for (const Fact& fact : *facts) {
      for (const Id mention : fact.mentions) {
        if (outline_.items[mention].sort == ItemSort::Member) read.insert(outline_.items[mention].id);
      }
    }
  }
  return read;
}

// A helper that is not shown is passed through, and is among them.
template <typename NextTo>
std::set<Id> ReferenceWriter::neighbours(Id member, const NextTo& next_to) const {
  std::set<Id> seen = {member};
  for (std::vector<Id> waiting = {member}; !waiting.empty();) {
    const std::set<Id> found = next_to(waiting.back());
    waiting.pop_back();
    for (const Id other : found) {
      if (seen.insert(other).second && !is_shown(rules_, rules_.members[other])) waiting.push_back(other);
    }
  }
  seen.erase(member);
  return seen;
}

std::set<Id> ReferenceWriter::shown_readers(Id member) const {
  std::set<Id> readers = neighbours(member, [&](Id read) { return readers_[outline_.item_of(rules_.members[read])]; });
  std::erase_if(readers, [&](Id other) { return !is_shown(rules_, rules_.members[other]); });
  return readers;
}

// What the tables of modifiers cannot show: effects that work through a helper, and statements that store into it.
void ReferenceWriter::add_other_changers(Document& page, Id member) const {
  std::set<std::string> linked;
  const auto note_links = [&](const Line& line) {
    for (const Span& span : line) linked.insert(span.detail);
  };
  page.each_line(note_links);
  std::set<Id> effects;
  std::set<Id> helpers = neighbours(member, [&](Id reader) { return sources_of(reader); });
  std::erase_if(helpers, [&](Id other) { return is_shown(rules_, rules_.members[other]); });
  for (const Id helper : helpers) {
    for (const auto& [id, modifier] : changers_[helper]) {
      if (is_first_to_show(id, *modifier)) effects.insert(id);
    }
  }
  if (rules_.members[member].type.tag != Type::Effect) helpers.insert(member);
  for (const Id helper : helpers) {
    for (const Facts* facts : outline_.all_facts(outline_.item(rules_.members[helper]))) {
      for (const Fact& fact : *facts) {
        for (const Id mention : fact.mentions) {
          if (outline_.items[mention].sort == ItemSort::Effect) effects.insert(outline_.items[mention].id);
        }
      }
    }
  }
  std::vector<Line> lines;
  for (const Id id : effects) {
    const Effect& effect = rules_.effects[id];
    if (is_shown(rules_, effect) && !linked.contains(link(effect).detail)) lines.push_back({link(effect)});
  }
  std::set<std::string> told;
  for (const Assigner& assigner : assigners_[member]) {
    const Prose prose = assigner.effect ? prose_.within(*assigner.effect) : prose_;
    const Stmt& stmt = *assigner.statement;
    Line line = {link(*assigner.owner)};
    if (prose.fixed_value(*stmt.value))
      line = say("{}: {}", line, prose.change(stmt.change, *stmt.value, rules_.members[member].display));
    if (told.insert(plain_text(line)).second) lines.push_back(std::move(line));
  }
  if (!lines.empty()) page.heading(2, rules_.say("What else changes it"));
  for (Line& line : lines) page.bullet(std::move(line));
}

void ReferenceWriter::add_neighbours(Document& page, Id member) const {
  std::vector<const Named*> sources;
  std::vector<const Named*> readers;
  for (const Id other : neighbours(member, [&](Id reader) { return sources_of(reader); })) {
    if (is_shown(rules_, rules_.members[other])) sources.push_back(&rules_.members[other]);
  }
  for (const Id other : shown_readers(member)) readers.push_back(&rules_.members[other]);
  if (sources.empty() && readers.empty()) return;
  page.heading(2, rules_.say("See also"));
  if (!sources.empty()) page.bullet(say("It depends on {}.", prose_.links(sources)));
  if (!readers.empty()) page.bullet(say("It goes into {}.", prose_.links(readers)));
}

}  // namespace sw
