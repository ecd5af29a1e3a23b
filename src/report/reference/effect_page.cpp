#include <algorithm>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/folding.h"
#include "report/reference/writer.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

// Whether the infobox or a table has all that there is to say about a modifier that the effect has inherited.
bool is_worked_out(const EffectFigures& figures, const Modifier& modifier) {
  return std::ranges::any_of(figures.usual, [&](const Figure& figure) {
    return figure.modifiers.size() > 1 && !figure.is_conditional && std::ranges::count(figure.modifiers, &modifier) > 0;
  });
}

// A step that waits for another effect, and takes no figure from this one, belongs on the other's page.
bool is_about_another(const Effect& effect, const Step& step) {
  bool takes_figure = false;
  bool needs_another = false;
  walk(*step.amount, [&](const Expr& part) { takes_figure = takes_figure || is_instance_of(effect, part); });
  for (const Expr* part = step.when; part; part = part->node == Node::And ? part->operands[0] : nullptr) {
    const Expr& last = part->node == Node::And ? (*part)[1] : *part;
    needs_another = needs_another ||
                    (last.node == Node::Exists && last[0].node == Node::InForce && !is_instance_of(effect, last[0]));
  }
  return needs_another && !takes_figure;
}

// Whether only a figure that no table shows could bring the step into force, as a blocking that is 0 at every level.
bool stays_idle(const Rules& rules, const Effect& effect, const EffectFigures& figures, const Asker& asker) {
  const Expr* when = asker.step->when;
  if (!when || effect.abstract || EffectFolder(rules, effect, EffectFolder::AtDefaults).as_borne().value(*when) != 0)
    return false;
  bool is_chosen = false;
  walk(*when, [&](const Expr& part) {
    const Binding* binding = part.node == Node::Field ? effect.binding(part.id) : nullptr;
    is_chosen = is_chosen || part.node == Node::Property || (binding && binding->stored);
  });
  return !is_chosen && !figures.tables.empty() && std::ranges::none_of(figures.tables, [&](const FigureTable& table) {
    return find_figure(table.columns, figure_key(rules.members[asker.member].name)) != nullptr;
  });
}

// A kind may have removed or replaced what it inherits.
bool is_kept(const Rules& rules, Id kind, const Asker& asker) {
  const Definition& kept = rules.definition(kind, asker.member);
  if (!asker.step) return same_place(*kept.base, *rules.definition(asker.kind, asker.member).base);
  return std::ranges::any_of(
      kept.steps, [&](const Step& step) { return step.amount && same_place(*step.amount, *asker.step->amount); });
}

}  // namespace

// Of the kinds that can bear an effect and have the stat, those that have the step. Empty if all do.
Line ReferenceWriter::kinds_with(const Asker& asker, Id bearer) const {
  const Id first = std::max(bearer, rules_.members[asker.member].kind);
  std::vector<Line> holders;
  bool is_for_all = true;
  for (Id kind = first; kind <= rules_.kinds[first].last_descendant; ++kind) {
    if (rules_.kinds[kind].display.hidden) continue;
    const auto has_step = [&](Id id) { return rules_.is_a(id, asker.kind) && is_kept(rules_, id, asker); };
    if (!has_step(kind)) {
      is_for_all = false;
      continue;
    }
    std::vector<const Named*> exceptions;
    bool has_heirs = false;
    for (Id below = kind + 1; below <= rules_.kinds[kind].last_descendant; ++below) {
      if (rules_.kinds[below].display.hidden) continue;
      has_heirs = has_heirs || has_step(below);
      if (!has_step(below) && has_step(shown_parent(rules_, below))) exceptions.push_back(&rules_.kinds[below]);
    }
    is_for_all = is_for_all && exceptions.empty();
    // A kind that is only what its descendants share leaves the word to them.
    if (!exceptions.empty() && has_heirs && !presets_.contains(kind)) continue;
    const Line name = {link(rules_.kinds[kind])};
    holders.push_back(exceptions.empty() ? name : say("{} other than {}", name, prose_.links(exceptions)));
    kind = rules_.kinds[kind].last_descendant;
  }
  return is_for_all ? Line() : prose_.all_of(holders);
}

std::vector<Asker> ReferenceWriter::askers_of(const Effect& effect) const {
  std::vector<Asker> found;
  const auto add = [&](const Named& subject, bool is_family) {
    const auto askers = askers_.find(&subject);
    if (askers == askers_.end()) return;
    for (const Asker& asker : askers->second) {
      const auto is_same = [&](const Asker& other) {
        return other.member == asker.member && other.step == asker.step && other.kind == asker.kind;
      };
      const bool fits = rules_.is_a(asker.kind, effect.bearer) ||
                        (rules_.is_a(effect.bearer, asker.kind) && is_kept(rules_, effect.bearer, asker));
      const bool is_inherited = is_family && &subject != &effect && asker.step && is_about_another(effect, *asker.step);
      if (fits && !is_inherited && std::ranges::none_of(found, is_same)) found.push_back(asker);
    }
  };
  for (const Id family : effect.families) add(rules_.effects[family], true);
  for (const Modifier* modifier : effect.modifiers) add(rules_.members[modifier->member], false);
  std::ranges::stable_sort(found, {}, &Asker::member);
  for (Asker& asker : found) asker.whose = kinds_with(asker, effect.bearer);
  return found;
}

const EffectFigures& ReferenceWriter::effect_figures(Id id) {
  const auto [known, fresh] = effect_figures_.try_emplace(id);
  if (fresh && !rules_.effects[id].abstract) known->second = finder_.of_effect(id, askers_of(rules_.effects[id]));
  return known->second;
}

// Each with a word if it does not hold all the time, or for all who can bear it.
Figures ReferenceWriter::with_remarks(const Effect& effect, Figures figures) const {
  for (Figure& figure : figures) {
    const int phase = figure.modifiers.empty() ? any_phase : figure.modifiers[0]->phase;
    Line remark = phase != any_phase      ? Line{phase_title(rules_, effect, phase)}
                  : figure.is_conditional ? say("conditional")
                                          : Line();
    if (!figure.whose.empty()) remark = remark.empty() ? figure.whose : say("{}, {}", figure.whose, remark);
    if (!remark.empty()) figure.text = say("{} ({})", figure.text, remark);
  }
  return figures;
}

// Those that do not go by the bearer's stats.
Figures ReferenceWriter::headline_figures(const Effect& effect, const EffectFigures& figures) const {
  Figures out;
  for (Figure& figure : with_remarks(effect, figures.usual)) {
    const bool is_axis =
        figure.subject && std::ranges::count(figures.tables, figure.subject, &FigureTable::subject) > 0;
    if (figure.is_on_bearer || figure.is_term || is_axis) continue;
    const auto shares_row = [&](const Figure& earlier) {
      const bool are_sums = earlier.change == Change::Add && figure.change == Change::Add && !earlier.is_conditional &&
                            !figure.is_conditional;
      return (are_sums || !(earlier.whose.empty() || figure.whose.empty())) && !earlier.is_idle && !figure.is_idle &&
             plain_text(earlier.label) == plain_text(figure.label);
    };
    if (const auto earlier = std::ranges::find_if(out, shares_row); earlier != out.end()) {
      earlier->text = say("{}, {}", earlier->text, figure.text);
    } else {
      out.push_back(std::move(figure));
    }
  }
  if (Line time = time_summary(effect); !time.empty() && !effect.abstract && !find_figure(out, "lasts"))
    out.push_back({.key = "lasts", .label = say("Lasts"), .text = std::move(time), .value = not_seen});
  return out;
}

PageContent ReferenceWriter::effect_page(Id id) {
  const Effect& effect = rules_.effects[id];
  const EffectFigures& figures = effect_figures(id);
  PageContent out{.all_figures = with_remarks(effect, figures.usual), .tables = figures.tables};
  out.infobox = headline_figures(effect, figures);
  std::erase_if(out.infobox, [](const Figure& figure) { return figure.is_idle; });

  Document& page = out.body;
  std::vector<Line> parents;
  for (const Id parent : shown_parents(rules_, effect))
    parents.push_back({prose_.link_in_sentence(rules_.effects[parent])});
  if (!parents.empty())
    page.paragraph(say("{} is a kind of {}.", Span(effect.title(), Span::Strong), prose_.all_of(parents)));
  if (!effect.doc.empty()) page.paragraph(doc_line(effect.doc));
  add_givers(page, id);
  add_family(page, id);
  add_figure_tables(page, figures.tables, figures.bearer);
  add_deeds(page, id, figures);
  add_timing(page, effect);
  add_conditions(page, effect);
  add_parameters(page, id);
  add_explanations(page, {&outline_.item(effect).facts});
  return out;
}

void ReferenceWriter::add_figure_tables(Document& page, const std::vector<FigureTable>& tables, Id bearer) const {
  for (const FigureTable& table : tables) {
    page.heading(2, table.type == bool_type ? table.title : rules_.say("By {}", in_sentence(table.title)));
    Rows rows = {{{table.title}}};
    for (const Value point : table.points) rows.push_back({prose_.value(table.type, point, table.display)});
    for (const Figure& column : table.columns) {
      if (column.is_repeat) continue;
      const Line label = column.whose.empty() ? column.label : say("{} ({})", column.label, column.whose);
      rows[0].push_back(column.is_conditional ? say("{}, where it applies", label) : label);
      for (size_t i = 0; i < table.rows.size(); ++i)
        rows[i + 1].push_back(find_figure(table.rows[i], column.key)->text);
    }
    add_grid(page, std::move(rows));
    if (std::ranges::any_of(table.columns, &Figure::is_on_bearer)) {
      page.paragraph(
          bearer == root_kind || shown_kinds(bearer).empty()
              ? say("This is for a bearer with no other effects, and otherwise default stats.")
              : say("This is for any {} with no other effects, and otherwise default stats.", shown_kinds(bearer)[0]));
    }
  }
}

void ReferenceWriter::add_givers(Document& page, Id given) const {
  std::vector<Line> givers;
  std::set<Id> seen;
  for (const Aura& aura : rules_.auras) {
    const Effect& giver = rules_.effects[aura.effect];
    const bool is_seen =
        giver.purpose == Effect::Innate ? has_shown_kind(rules_, giver.serves) : is_shown(rules_, giver);
    if (aura.given == given && is_seen && seen.insert(aura.effect).second) givers.push_back(name_of(giver));
  }
  if (!givers.empty()) page.paragraph(say("It comes as an aura from {}.", prose_.all_of(givers)));
}

void ReferenceWriter::add_auras(Document& page, const Effect& effect) const {
  const Prose prose = prose_.within(effect);
  for (const Aura* aura : shown_auras(rules_, effect)) {
    const WrittenAura written = written_aura(rules_, *aura);
    Line given = {link(rules_.effects[aura->given])};
    std::vector<Line> arguments;
    for (const Assignment& argument : written.application->arguments) {
      const std::string name =
          argument.id == stacks_field ? rules_.say("stacks") : in_sentence(rules_.fields[argument.id]);
      arguments.push_back(say("{}: {}", name, prose.formula(*argument.value)));
    }
    if (!arguments.empty()) given = say("{} ({})", given, prose_.all_of(arguments));
    Line whom = prose_.route(aura->path);
    if (aura->path.root == Path::Bearer) whom = whom.empty() ? say("the bearer") : say("the bearer's {}", whom);
    if (written.where) whom = say("{} while {}", whom, prose.formula(*written.where));
    page.paragraph(
        say("It gives {} to {}. That ends when they leave, or when this is no longer in force.", given, whom));
  }
}

// Those that go to a `stat` parameter, which only its members have.
std::vector<std::string> ReferenceWriter::open_modifiers(Id family) const {
  const Effect& effect = rules_.effects[family];
  std::vector<std::string> lines;
  const std::vector<Id> members = rules_.family_members(family);
  if (!effect.abstract || members.empty()) return lines;
  for (const Modifier* modifier : rules_.effects[members[0]].modifiers) {
    const auto is_same = [&](const Modifier* mine) {
      return mine->place.source == modifier->place.source && mine->place.begin == modifier->place.begin;
    };
    if (effect.is_a(modifier->effect) && std::ranges::none_of(effect.modifiers, is_same))
      lines.push_back(modifier->place.excerpt());
  }
  return lines;
}

bool ReferenceWriter::is_bound_by_all(Id family, Id field) const {
  if (!rules_.effects[family].abstract || !rules_.effects[family].binding(field)->stored) return false;
  const std::vector<Id> members = rules_.family_members(family);
  return !members.empty() &&
         std::ranges::none_of(members, [&](Id id) { return rules_.effects[id].binding(field)->stored; });
}

void ReferenceWriter::add_deeds(Document& page, Id id, const EffectFigures& figures) const {
  const Effect& effect = rules_.effects[id];
  const Prose prose = prose_.within(effect);
  Rows rows = {{say("Phase"), say("Stat"), say("For"), say("Change"), say("When")}};
  std::set<Id> layers;
  for (const Modifier* modifier : shown_modifiers(rules_, effect)) {
    if (does_nothing(effect, *modifier) || (modifier->effect != id && is_worked_out(figures, *modifier))) continue;
    if (modifier->layer >= standard_layers) layers.insert(modifier->layer);
    // The list of members has it.
    if (const Expr& amount = unconverted(*modifier->amount);
        is_own_field(amount) && !modifier->when && !modifier->path && is_bound_by_all(id, amount.id))
      continue;
    Line figure = amount_words(effect, *modifier);
    const Layer& layer = rules_.layers[modifier->layer];
    if (modifier->layer >= standard_layers && !layer.each) figure = say("{} ({})", figure, in_sentence(layer));
    const std::string phase =
        modifier->phase == any_phase ? "" : capitalized(phase_title(rules_, effect, modifier->phase));
    rows.push_back({{phase},
                    {link(rules_.members[modifier->member])},
                    reach(*modifier),
                    figure,
                    as_sentence(prose.condition(written_modifier(rules_, *modifier).when))});
  }
  add_steps_that_ask(rows, effect, figures);

  // What it gives to a helper goes on to the stats that read that.
  std::set<Id> felt;
  const auto add_readers = [&](const Named& subject) {
    for (const Id reader : readers_[outline_.item_of(subject)]) {
      const Member& member = rules_.members[reader];
      // An input that can hold the effect mentions it only as its type.
      if (is_shown(rules_, member) && (member.form != Form::Input || member.type.tag != Type::Effect))
        felt.insert(reader);
    }
  };
  for (const Id family : effect.families) add_readers(rules_.effects[family]);
  for (const Modifier* modifier : effect.modifiers) {
    if (!is_shown(rules_, rules_.members[modifier->member])) felt.merge(shown_readers(modifier->member));
  }
  for (const Asker& asker : askers_of(effect)) {
    if (asker.step) felt.erase(asker.member);
  }
  std::vector<const Named*> names;
  names.reserve(felt.size());
  for (const Id member : felt) names.push_back(&rules_.members[member]);

  Document deeds;
  add_grid(deeds, std::move(rows));
  for (const Id layer : layers)
    deeds.paragraph(
        say("{}: {}", Span(rules_.layers[layer].title(), Span::Strong), layer_explanation(rules_.layers[layer])));
  for (const std::string& line : open_modifiers(id))
    deeds.paragraph(say("Each member names the stat in {}.", Span(line, Span::Code)));
  add_auras(deeds, effect);
  if (!names.empty()) deeds.paragraph(say("It goes into {}.", prose_.links(names)));
  for (const Handler* handler : effect.handlers) {
    if (handler->phase != any_phase) deeds.paragraph(say("In {}:", phase_title(rules_, effect, handler->phase)));
    add_handler(deeds, prose, *handler);
  }
  if (!deeds.pieces.empty()) page.heading(2, rules_.say("What it does"));
  page.pieces.insert(page.pieces.end(), deeds.pieces.begin(), deeds.pieces.end());
}

void ReferenceWriter::add_steps_that_ask(Rows& rows, const Effect& effect, const EffectFigures& figures) const {
  const Prose prose = prose_.as_borne(effect);
  for (const Asker& asker : askers_of(effect)) {
    if (!asker.step || stays_idle(rules_, effect, figures, asker)) continue;
    const Member& member = rules_.members[asker.member];
    const Step& step = *asker.step;
    const std::optional<Value> amount = member.type == number_type ? prose.fixed_value(*step.amount) : std::nullopt;
    if ((step.when && prose.fixed_value(*step.when) == 0) || (amount && changes_nothing(step.change, *amount)))
      continue;
    const Line stat = asker.whose.empty() ? Line{link(member)} : say("{} ({})", link(member), asker.whose);
    rows.push_back({{},
                    stat,
                    {},
                    prose.change(step.change, *step.amount, member.display),
                    as_sentence(prose.condition(step.when))});
  }
}

// Those that whoever applies it can choose.
void ReferenceWriter::add_parameters(Document& page, Id id) const {
  const Effect& effect = rules_.effects[id];
  const Prose prose = prose_.within(effect);
  Rows rows = {{say("Figure"), say("Can be"), say("By default"), say("About")}};
  std::vector<Line> formulas;
  for (const Binding& binding : effect.bindings) {
    const Field& field = rules_.fields[binding.field];
    if (field.display.hidden || field.names_member || is_bound_by_all(id, binding.field)) continue;
    if (!binding.stored) {
      const bool is_formula = field.effect == id && binding.formula && binding.formula->node != Node::Constant;
      if (is_formula && (effect.abstract || !prose.fixed_value(*binding.formula)))
        formulas.push_back(say("{} is {}.", Span(field.title(), Span::Strong), prose.formula(*binding.formula)));
      continue;
    }
    // The time is told already.
    const auto is_time = [&](const Clause& clause) {
      return is_own_field(*clause.formula) && clause.formula->id == binding.field;
    };
    if (field.doc.empty() && std::ranges::any_of(effect.all(ClauseKind::Lasts), is_time)) continue;
    const Expr* usual = binding.formula;
    const bool is_styled = usual && usual->node == Node::Constant && usual->id == no_id && field.display != Display{};
    Line given = !usual      ? say("must be given")
                 : is_styled ? prose_.value(usual->type, usual->value, field.display)
                             : prose.formula(*usual);
    rows.push_back({{field.title()},
                    stored_values(field.domain),
                    prose_.assumed(std::move(given), is_assumed(rules_, effect, field)),
                    doc_line(field.doc)});
  }
  if (rows.size() > 1) page.heading(2, rules_.say("What can vary"));
  add_grid(page, std::move(rows));
  if (!formulas.empty()) page.heading(2, rules_.say("Formulas"));
  for (Line& line : formulas) page.bullet(std::move(line));
}

// A row for each entry, and a column for each figure in which they differ.
void ReferenceWriter::add_comparison(Document& page, const std::vector<std::pair<Span, Figures>>& entries) const {
  struct Compared {
    const Figure* first = nullptr;
    std::vector<Line> cells;
    std::vector<bool> is_idle;
    size_t filled = 0;
  };
  std::vector<Compared> columns;
  std::map<std::string_view, size_t> by_key;
  for (size_t i = 0; i < entries.size(); ++i) {
    for (const Figure& figure : entries[i].second) {
      if (figure.is_idle && figure.change) continue;
      if (by_key.emplace(figure.key, columns.size()).second)
        columns.push_back({&figure, std::vector<Line>(entries.size()), std::vector(entries.size(), true)});
      Compared& column = columns[by_key[figure.key]];
      column.cells[i] = figure.text;
      column.is_idle[i] = figure.is_idle || figure.is_repeat;
      column.filled += !figure.is_idle && !figure.is_repeat;
    }
  }
  std::erase_if(columns, [&](const Compared& column) {
    const auto is_same = [&](const Line& cell) { return plain_text(cell) == plain_text(column.cells[0]); };
    return column.filled == 0 || (entries.size() > 1 && std::ranges::all_of(column.cells, is_same));
  });

  // What only a few have would make a table of gaps, so it goes into one last column.
  constexpr size_t sparse = 4;
  Rows rows = {{say("Name")}};
  std::vector<Line> others(entries.size());
  for (const auto& [name, figures] : entries) rows.push_back({{name}});
  for (Compared& column : columns) {
    const bool is_rare = column.filled * sparse <= entries.size();
    if (!is_rare) rows[0].push_back(column.first->label);
    for (size_t i = 0; i < entries.size(); ++i) {
      if (!is_rare) rows[i + 1].push_back(std::move(column.cells[i]));
      if (!is_rare || column.is_idle[i]) continue;
      if (!others[i].empty()) others[i].emplace_back("; ");
      extend(others[i], column.first->label);
      if (column.first->type == bool_type) continue;
      others[i].emplace_back(" ");
      extend(others[i], column.cells[i]);
    }
  }
  rows[0].push_back(say("Notes"));
  for (size_t i = 0; i < entries.size(); ++i) rows[i + 1].push_back(std::move(others[i]));
  add_grid(page, std::move(rows), true);
}

void ReferenceWriter::add_family(Document& page, Id family) {
  std::vector<std::pair<Span, Figures>> entries;
  for (const Id id : rules_.family_members(family)) {
    const Effect& member = rules_.effects[id];
    if (id == family || !is_shown(rules_, member)) continue;
    entries.emplace_back(link(member), headline_figures(member, effect_figures(id)));
  }
  if (entries.empty()) return;
  page.heading(2, rules_.say("List"));
  add_comparison(page, entries);
}

}  // namespace sw
