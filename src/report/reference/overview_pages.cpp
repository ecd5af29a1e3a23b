// The index, the pages of kinds and presets, and the page for what belongs to none of the others.
#include <algorithm>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/writer.h"

namespace sw {
namespace {

Line first_sentence(const std::string& doc) {
  const std::string line = printable(doc);
  const size_t stop = line.find(". ");
  return doc_line(stop == std::string::npos ? line : line.substr(0, stop + 1));
}

}  // namespace

const PresetFigures& ReferenceWriter::preset_figures(Id id) {
  const auto known = preset_figures_.find(id);
  return known != preset_figures_.end() ? known->second : preset_figures_[id] = finder_.of_preset(id);
}

// Those in which the presets of a kind differ. One that is alone has all that say anything.
const std::set<std::string>& ReferenceWriter::telling_figures(Id kind) {
  const auto [known, fresh] = telling_.try_emplace(kind);
  if (!fresh) return known->second;
  std::map<std::string, std::string> first;
  for (const Id id : presets_[kind]) {
    for (const Figure& figure : preset_figures(id).figures) {
      const std::string text = plain_text(figure.text);
      if (first.try_emplace(figure.key, text).first->second != text) known->second.insert(figure.key);
    }
  }
  if (!known->second.empty()) return known->second;
  for (const auto& [key, text] : first) known->second.insert(key);
  return known->second;
}

PageContent ReferenceWriter::preset_page(Id id) {
  const Preset& preset = rules_.presets[id];
  const Id kind = preset.creation->id;
  const PresetFigures& worked = preset_figures(id);
  PageContent out{.all_figures = worked.figures, .tables = worked.tables};
  Document& page = out.body;
  if (kind != root_kind)
    page.paragraph(
        say("{} is a kind of {}.", Span(preset.title(), Span::Strong), prose_.link_in_sentence(rules_.kinds[kind])));
  if (!preset.doc.empty()) page.paragraph(doc_line(preset.doc));
  if (!worked.effects.empty()) page.heading(2, rules_.say("It starts with"));
  for (const Line& effect : worked.effects) page.bullet(effect);
  add_figure_tables(page, worked.tables, no_id);

  Rows rest = {{say("Stat"), say("Value")}};
  for (const Figure& figure : worked.figures) {
    if (figure.is_repeat || (figure.is_idle && figure.type != number_type)) continue;
    if (telling_figures(kind).contains(figure.key)) {
      out.infobox.push_back(figure);
    } else {
      rest.push_back({figure.label, figure.text});
    }
  }
  if (rest.size() > 1) page.heading(2, rules_.say("Other stats"));
  add_grid(page, std::move(rest));
  if (page.pieces.empty() && out.infobox.empty()) page.paragraph({{printer().formula(*preset.creation), Span::Code}});
  return out;
}

void ReferenceWriter::add_presets(Document& page, Id kind) {
  if (!presets_.contains(kind)) return;
  std::vector<std::pair<Span, Figures>> entries;
  for (const Id id : presets_[kind]) entries.emplace_back(link(rules_.presets[id]), preset_figures(id).figures);
  page.heading(2, kind == root_kind ? rules_.say("Characters") : rules_.say("List"));
  add_comparison(page, entries);
}

// The presets and effects that have a table by one of the world's inputs.
void ReferenceWriter::add_followers(Document& page, Id input) {
  Rows rows = {{say("Name"), say("Figures")}};
  const auto add = [&](const Named& named, const std::vector<FigureTable>& tables) {
    const auto table = std::ranges::find(tables, &rules_.members[input], &FigureTable::subject);
    if (table == tables.end()) return;
    std::vector<Line> labels;
    for (const Figure& column : table->columns) {
      if (!column.is_repeat) labels.push_back(column.label);
    }
    rows.push_back({{link(named)}, prose_.all_of(labels)});
  };
  for (const auto& [kind, presets] : presets_) {
    for (const Id id : presets) add(rules_.presets[id], preset_figures(id).tables);
  }
  for (Id id = 0; id < rules_.effects.size(); ++id) {
    if (is_shown(rules_, rules_.effects[id])) add(rules_.effects[id], effect_figures(id).tables);
  }
  if (rows.size() > 1) page.heading(2, rules_.say("What goes by it"));
  add_grid(page, std::move(rows));
}

void ReferenceWriter::add_stat_list(Document& page, Id kind, const std::string& heading) const {
  Rows rows = {{say("Stat"), say("About")}};
  for (const Member& member : rules_.members) {
    if (page_names_.contains(&member) && rules_.is_a(kind, member.kind) && shown_owner(rules_, kind, member) == kind)
      rows.push_back({{link(member)}, first_sentence(member.doc)});
  }
  if (rows.size() > 1) page.heading(2, heading);
  add_grid(page, std::move(rows));
}

// The modifiers, auras and handlers in a kind's body.
void ReferenceWriter::add_own_rules(Document& page, Id id) const {
  Document rules;
  for (const Effect* body : own_bodies(rules_, id)) {
    for (const Modifier* modifier : shown_modifiers(rules_, *body)) rules.listing(printer().modifier(*modifier));
    add_auras(rules, *body);
  }
  const Id parent = shown_parent(rules_, id);
  for (const Handler* handler : rules_.kinds[id].handlers) {
    if (parent == no_id || std::ranges::count(rules_.kinds[parent].handlers, handler) == 0)
      add_handler(rules, prose_, *handler);
  }
  if (rules.pieces.empty()) return;
  page.heading(2, id == world_kind ? rules_.say("What happens in the world") : rules_.say("What happens by itself"));
  page.pieces.insert(page.pieces.end(), rules.pieces.begin(), rules.pieces.end());
}

Document ReferenceWriter::kind_page(Id id) {
  const Kind& kind = rules_.kinds[id];
  Document page;
  const Id parent = shown_parent(rules_, id);
  const Span title(kind.title(), Span::Strong);
  page.paragraph(parent == no_id || parent == root_kind
                     ? say("{} is a kind of entity.", title)
                     : say("{} is a kind of {}, and has all of its stats.", title, shown_kinds(parent)[0]));
  if (!kind.doc.empty()) page.paragraph(doc_line(kind.doc));
  std::vector<const Named*> children;
  for (Id child = id + 1; child <= kind.last_descendant; ++child) {
    if (!rules_.kinds[child].display.hidden && shown_parent(rules_, child) == id)
      children.push_back(&rules_.kinds[child]);
  }
  if (!children.empty()) page.paragraph(say("It takes in {}.", prose_.links(children)));
  add_presets(page, id);
  add_stat_list(page, id, rules_.say("Stats"));

  Rows rows = {{say("Stat"), say("Base")}};
  for (const Definition* definition : kind.definitions) {
    const Member& member = rules_.members[definition->member];
    if (!page_names_.contains(&member) || parent == no_id || !rules_.is_a(parent, member.kind)) continue;
    const bool is_formula = definition->form == Form::Stat || definition->form == Form::Roll;
    if (is_formula && definition->base != rules_.definition(parent, definition->member).base)
      rows.push_back({{link(member)}, prose_.formula(*definition->base)});
  }
  if (rows.size() > 1) page.heading(2, rules_.say("Formulas of its own"));
  add_grid(page, std::move(rows));
  add_own_rules(page, id);
  return page;
}

Document ReferenceWriter::index_page() {
  Document page;
  if (!rules_.doc.empty()) page.paragraph(doc_line(rules_.doc));
  Rows kinds = {{say("Kind"), say("About"), say("List")}};
  for (Id id = 0; id < rules_.kinds.size(); ++id) {
    const Kind& kind = rules_.kinds[id];
    if (kind.display.hidden) continue;
    add_stat_list(page, id, id == root_kind ? rules_.say("Stats") : rules_.say("{} stats", kind.title()));
    std::vector<const Named*> presets;
    if (const auto found = presets_.find(id); found != presets_.end()) {
      for (const Id preset : found->second) presets.push_back(&rules_.presets[preset]);
    }
    if (id > root_kind) kinds.push_back({{link(kind)}, first_sentence(kind.doc), prose_.links(presets)});
  }
  if (kinds.size() > 1) page.heading(2, rules_.say("Kinds"));
  add_grid(page, std::move(kinds));
  add_presets(page, root_kind);

  Rows effects = {{say("Effect"), say("Family"), say("Lasts"), say("About")}};
  for (const Effect& effect : rules_.effects) {
    if (!is_shown(rules_, effect)) continue;
    std::vector<const Named*> parents;
    for (const Id parent : shown_parents(rules_, effect)) parents.push_back(&rules_.effects[parent]);
    effects.push_back({{link(effect)}, prose_.links(parents), time_summary(effect), first_sentence(effect.doc)});
  }
  if (effects.size() > 1) page.heading(2, rules_.say("Effects"));
  add_grid(page, std::move(effects), true);

  Rows tables = {{say("Table"), say("About")}};
  const auto add = [&](const Named& named) {
    if (page_names_.contains(&named)) tables.push_back({{link(named)}, first_sentence(named.doc)});
  };
  std::ranges::for_each(rules_.enums, add);
  std::ranges::for_each(rules_.tables, add);
  if (tables.size() > 1) page.heading(2, rules_.say("Tables"));
  add_grid(page, std::move(tables));
  if (const Page& last = pages_.back(); last.sort == "rules")
    page.paragraph(say("What belongs to no one stat or effect is under {}.", Span(last.title, Span::Link, last.name)));
  return page;
}

Document ReferenceWriter::rules_page() const {
  Document page;
  for (const Item& item : outline_.items) {
    const Line line = item.owner == no_id ? explanation(item) : Line();
    if (line.empty()) continue;
    if (page.pieces.empty()) page.heading(2, rules_.say("Constants, functions and tables"));
    page.bullet(line);
  }
  for (const Id kind : {world_kind, root_kind}) add_own_rules(page, kind);
  for (const Action& action : rules_.actions) {
    if (action.scenario || action.display.hidden) continue;
    page.heading(2, action.title());
    if (!action.doc.empty()) page.paragraph(doc_line(action.doc));
    page.listing(join(action.name, printer().parameters(action.parameters), printer().braces(action.body)));
  }
  return page;
}

}  // namespace sw
