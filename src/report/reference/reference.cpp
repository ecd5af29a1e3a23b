#include <algorithm>
#include <utility>

#include "analysis/wording/latex.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/formats/escape.h"
#include "report/reference/writer.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

std::string first_sentence(const std::string& doc) {
  const std::string line = printable(doc);
  const size_t stop = line.find(". ");
  return stop == std::string::npos ? line : line.substr(0, stop + 1);
}

std::string page_csv(const Page& page) {
  std::string out;
  std::string section;
  const auto add = [&](const std::string& text) {
    out += csv_record({csv_cell(page.name), csv_cell(page.title), csv_cell(section), csv_cell(text)});
  };
  for (const Document::Piece& piece : page.body.pieces) {
    if (piece.sort == Document::Heading) section = plain_text(piece.line);
    if (piece.sort != Document::Heading && !piece.line.empty()) add(plain_text(piece.line));
    for (size_t row = 1; row < piece.rows.size(); ++row) {
      std::string text;
      for (size_t i = 0; i < piece.rows[row].size(); ++i) {
        const std::string cell = plain_text(piece.rows[row][i]);
        if (!cell.empty()) text += join(text.empty() ? "" : "; ", plain_text(piece.rows[0][i]), ": ", cell);
      }
      add(text);
    }
  }
  return out;
}

}  // namespace

ReferenceWriter::ReferenceWriter(const Rules& rules) : rules_(rules), outline_(rules), changers_(rules.members.size()) {
  outline_.gather_facts();
  readers_.resize(outline_.items.size());
  for (const auto& [definition, facts] : outline_.definitions) {
    for (const Fact& fact : facts) {
      for (const Id mention : fact.mentions) readers_[mention].insert(definition->member);
    }
  }
  for (Id id = 0; id < rules.effects.size(); ++id) {
    const Effect& effect = rules.effects[id];
    const bool is_body = effect.purpose == Effect::Innate && has_shown_kind(rules, effect.serves);
    if (!is_body && !is_shown(rules, effect)) continue;
    for (const Modifier* modifier : shown_modifiers(rules, effect))
      changers_[modifier->member].emplace_back(id, modifier);
  }
}

std::string ReferenceWriter::claim_name(const std::string& wanted) {
  // A wiki drops underscores at either end, and reads two as one.
  std::string stem;
  for (const char c : lower_case(wanted)) {
    if (c != '_' || (!stem.empty() && stem.back() != '_')) stem += c;
  }
  if (stem.ends_with('_')) stem.pop_back();
  if (stem.empty()) stem = "page";
  // Windows keeps these for devices.
  if (stem == "con" || stem == "aux" || stem == "nul" || stem == "prn") stem += "_page";
  std::string name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number) name = join(stem, "_", number);
  return name;
}

std::vector<Page> ReferenceWriter::pages() {
  const std::string title = !rules_.title.empty() ? rules_.title : !rules_.name.empty() ? rules_.name : "Reference";
  std::vector<Page> list = {{claim_name("index"), title, "index"}};
  const std::string rules_name = claim_name("other_rules");

  // Unrelated kinds may each have a member of one name, and those share a page.
  std::map<std::string_view, size_t> by_name;
  std::vector<std::pair<size_t, Id>> stats;
  for (Id id = 0; id < rules_.members.size(); ++id) {
    const Member& member = rules_.members[id];
    if (member.form == Form::Slot || !is_shown(rules_, member)) continue;
    if (by_name.emplace(member.name, list.size()).second)
      list.push_back({claim_name(member.name), member.title(), "stat"});
    page_names_[&member] = list[by_name[member.name]].name;
    stats.emplace_back(by_name[member.name], id);
  }
  for (const Effect& effect : rules_.effects) {
    if (is_shown(rules_, effect)) page_names_[&effect] = claim_name(effect.name);
  }
  for (const Enum& declared : rules_.enums) {
    if (!declared.attributes.empty() && !declared.display.hidden) page_names_[&declared] = claim_name(declared.name);
  }
  for (const Table& table : rules_.tables) {
    if (!table.is_plain() && !table.display.hidden) page_names_[&table] = claim_name(table.name);
  }

  for (const auto& [page, member] : stats) add_stat(list[page].body, member);
  const auto add_pages = [&](const auto& declarations, const char* sort, const auto& write) {
    for (Id id = 0; id < declarations.size(); ++id) {
      const auto name = page_names_.find(&declarations[id]);
      if (name != page_names_.end()) list.push_back({name->second, declarations[id].title(), sort, write(id)});
    }
  };
  add_pages(rules_.effects, "effect", [&](Id id) { return effect_page(id); });
  add_pages(rules_.enums, "enum", [&](Id id) { return enum_page(rules_.enums[id]); });
  add_pages(rules_.tables, "table", [&](Id id) { return table_page(rules_.tables[id]); });
  list[0].body = index_page();
  if (Document rest = rules_page(); !rest.pieces.empty()) {
    list.push_back({rules_name, "Other rules", "rules", std::move(rest)});
    list[0].body.paragraph(
        {"What belongs to no one stat or effect is under ", {"Other rules", Span::Link, rules_name}, "."});
  }
  return list;
}

Document ReferenceWriter::index_page() {
  Document page;
  if (!rules_.doc.empty()) page.paragraph(doc_line(rules_.doc));
  for (Id kind = 0; kind < rules_.kinds.size(); ++kind) {
    if (rules_.kinds[kind].display.hidden) continue;
    Rows rows = {{{"Stat"}, {"About"}}};
    for (const Member& member : rules_.members) {
      if (page_names_.contains(&member) && rules_.is_a(kind, member.kind) && shown_owner(rules_, kind, member) == kind)
        rows.push_back({{link(member)}, doc_line(first_sentence(member.doc))});
    }
    if (rows.size() == 1) continue;
    page.heading(2, kind == root_kind ? "Stats" : rules_.kinds[kind].title() + " stats");
    if (!rules_.kinds[kind].doc.empty()) page.paragraph(doc_line(rules_.kinds[kind].doc));
    add_grid(page, std::move(rows));
  }

  Rows effects = {{{"Effect"}, {"Lasts"}, {"About"}}};
  for (const Effect& effect : rules_.effects) {
    if (is_shown(rules_, effect))
      effects.push_back({{link(effect)}, {time_summary(effect)}, doc_line(first_sentence(effect.doc))});
  }
  if (effects.size() > 1) page.heading(2, "Effects");
  add_grid(page, std::move(effects));

  Rows presets = {{{"Preset"}, {"Made as"}, {"About"}}};
  for (const Preset& preset : rules_.presets) {
    if (!is_shown(rules_, preset)) continue;
    presets.push_back({{preset.title()}, {{printer().formula(*preset.creation), Span::Code}}, doc_line(preset.doc)});
  }
  if (presets.size() > 1) page.heading(2, "Presets");
  add_grid(page, std::move(presets));
  add_data_index(page);
  return page;
}

void ReferenceWriter::add_data_index(Document& page) const {
  Rows rows = {{{"Table"}, {"About"}}};
  const auto add = [&](const Named& named) {
    if (page_names_.contains(&named)) rows.push_back({{link(named)}, doc_line(first_sentence(named.doc))});
  };
  std::ranges::for_each(rules_.enums, add);
  std::ranges::for_each(rules_.tables, add);
  if (rows.size() > 1) page.heading(2, "Tables");
  add_grid(page, std::move(rows));
}

// The modifiers, auras and handlers in a kind's body.
void ReferenceWriter::add_own_rules(Document& page, Id id) const {
  const Kind& kind = rules_.kinds[id];
  std::vector<std::string> listings;
  for (const Effect* body : own_bodies(rules_, id)) {
    for (const Modifier* modifier : shown_modifiers(rules_, *body)) listings.push_back(printer().modifier(*modifier));
    for (const Aura* aura : shown_auras(rules_, *body)) listings.push_back(printer().aura(*aura));
  }
  const Id parent = shown_parent(rules_, id);
  for (const Handler* handler : kind.handlers) {
    if (parent == no_id || std::ranges::count(rules_.kinds[parent].handlers, handler) == 0)
      listings.push_back(handler_text(*handler));
  }
  if (!listings.empty()) page.heading(2, join("What happens by itself: ", in_sentence(kind)));
  for (std::string& lines : listings) page.listing(std::move(lines));
}

Document ReferenceWriter::rules_page() {
  Document page;
  for (const Item& item : outline_.items) {
    const Line line = item.owner == no_id ? explanation(item) : Line();
    if (line.empty()) continue;
    if (page.pieces.empty()) page.heading(2, "Constants, functions and tables");
    page.bullet(line);
  }
  for (Id kind = 0; kind < rules_.kinds.size(); ++kind) {
    if (!rules_.kinds[kind].display.hidden) add_own_rules(page, kind);
  }
  for (const Action& action : rules_.actions) {
    if (action.scenario || action.display.hidden) continue;
    page.heading(2, action.title());
    if (!action.doc.empty()) page.paragraph(doc_line(action.doc));
    page.listing(join(action.name, printer().parameters(action.parameters), printer().braces(action.body)));
  }
  return page;
}

Span ReferenceWriter::link(const Named& named) const {
  const auto found = page_names_.find(&named);
  return found == page_names_.end() ? Span(named.title()) : Span(named.title(), Span::Link, found->second);
}

// The title of a kind, or if it is not shown those of the first descendants that are.
std::vector<std::string> ReferenceWriter::shown_kinds(Id first) const {
  std::vector<std::string> titles;
  for (Id kind = first; kind <= rules_.kinds[first].last_descendant; ++kind) {
    if (rules_.kinds[kind].display.hidden) continue;
    titles.push_back(rules_.kinds[kind].title());
    kind = rules_.kinds[kind].last_descendant;
  }
  return titles;
}

// An effect, or the kind whose body it stands for.
Span ReferenceWriter::name_of(const Effect& effect) const {
  if (effect.purpose != Effect::Innate) return link(effect);
  std::vector<std::string> kinds = shown_kinds(effect.serves);
  for (std::string& kind : kinds) kind = in_sentence(kind);
  return "Every " + and_list(kinds);
}

// Whose stat, and which cell. Empty if it is simply the bearer's.
Line ReferenceWriter::reach(const Modifier& modifier) const {
  const Printer::ModifierWords words = printer().modifier_words(modifier);
  if (words.owner.empty() && words.index.empty()) return {};
  std::string text = words.target;
  for (const std::string& loop : words.loops) text += " " + loop;
  return {{text, Span::Code}};
}

Line ReferenceWriter::links(const char* start, const std::vector<const Named*>& list) const {
  Line line = {start};
  for (size_t i = 0; i < list.size(); ++i) {
    if (i > 0) line.emplace_back(i + 1 == list.size() ? " and " : ", ");
    line.push_back(link(*list[i]));
  }
  line.emplace_back(".");
  return line;
}

Span ReferenceWriter::formula(const Expr& expr) const {
  const std::string text = printer().formula(expr);
  if (is_worth_typesetting(expr)) return {text, Span::Math, latex_formula(rules_, expr)};
  return {text, expr.node == Node::Constant && expr.id == no_id ? Span::Plain : Span::Code};
}

Span ReferenceWriter::change(Change how, const Expr& amount) const {
  const std::string text = printer().change(how, amount);
  if (is_worth_typesetting(amount)) return {text, Span::Math, latex_change(rules_, how, amount)};
  return {text, amount.node == Node::Constant && amount.id == no_id ? Span::Plain : Span::Code};
}

Line ReferenceWriter::condition(const Expr* when, Grip needed) const {
  if (!when) return {};
  const Expr& inner = when->node == Node::Exists && !when->derived ? (*when)[0] : *when;
  if (inner.node == Node::InForce && has_implied_owner(inner) && page_names_.contains(&rules_.effects[inner.id]))
    return {link(rules_.effects[inner.id])};
  if (inner.node != Node::And || inner.derived) return {{printer().formula(inner, needed), Span::Code}};
  Line line = condition(inner.operands[0], Grip::And);
  line.emplace_back(" and ");
  for (Span& span : condition(inner.operands[1], Grip::And)) line.push_back(std::move(span));
  return line;
}

std::string ReferenceWriter::handler_text(const Handler& handler) const {
  return printer().heading(handler) + printer().braces(handler.body);
}

// What a constant, function, table or enum's field is; nothing for other items.
Line ReferenceWriter::explanation(const Item& item) const {
  Line line;
  if (item.named->display.hidden) return line;
  if (item.sort == ItemSort::Constant) {
    line = {{item.named->name, Span::Code}, " is ", formula(*rules_.constants[item.id].formula)};
  } else if (item.sort == ItemSort::Function) {
    const Function& function = rules_.functions[item.id];
    line = {{function.name + printer().parameters(function.parameters), Span::Code}, " is ", formula(*function.body)};
  } else if (item.sort == ItemSort::Table && page_names_.contains(item.named)) {
    line = {{item.named->name, Span::Code}, " is the table ", link(*item.named)};
  } else if (item.sort == ItemSort::Attribute && page_names_.contains(outline_.items[item.owner].named)) {
    line = {{item.named->name, Span::Code}, " is a column of ", link(*outline_.items[item.owner].named)};
  } else if (item.sort == ItemSort::Table) {
    const Table& table = rules_.tables[item.id];
    std::vector<std::string> pairs(table.keys.size());
    for (size_t i = 0; i < pairs.size(); ++i)
      pairs[i] = join(table.values[i], table.linear ? " at " : " from ", table.keys[i]);
    line = {{table.name, Span::Code},
            join(" is ", and_list(pairs), table.linear ? ", with straight lines between" : "")};
  } else {
    return line;
  }
  line.emplace_back(item.named->doc.empty() ? "." : ". ");
  for (Span& span : doc_line(item.named->doc)) line.push_back(std::move(span));
  return line;
}

// The constants, functions and tables that some facts lead to.
void ReferenceWriter::add_explanations(Document& page, const std::vector<const Facts*>& facts) const {
  std::vector<const Facts*> waiting = facts;
  std::set<Id> seen;
  bool first = true;
  for (size_t next = 0; next < waiting.size();) {
    for (const Fact& fact : *waiting[next++]) {
      for (const Id mention : fact.mentions) {
        const Item& item = outline_.items[mention];
        const Line line = seen.insert(mention).second ? explanation(item) : Line();
        if (line.empty()) continue;
        if (std::exchange(first, false)) page.heading(2, "Where");
        page.bullet(line);
        waiting.push_back(&item.facts);
      }
    }
  }
}

// The parameter or `let` that is a modifier's whole amount, or null.
const Binding* ReferenceWriter::binding_read(const Effect& effect, const Expr& amount) {
  const Expr& read = unconverted(amount);
  return read.node == Node::Field && has_implied_owner(read) ? effect.binding(read.id) : nullptr;
}

// Without its empty columns; nothing if it has only its heading.
void ReferenceWriter::add_grid(Document& page, Rows rows) {
  if (rows.size() < 2) return;
  for (size_t column = rows[0].size(); column-- > 0;) {
    const auto is_empty = [&](const std::vector<Line>& row) { return plain_text(row[column]).empty(); };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_empty)) continue;
    for (std::vector<Line>& row : rows) row.erase(row.begin() + static_cast<ptrdiff_t>(column));
  }
  page.grid(std::move(rows));
}

std::vector<Page> reference_pages(const Rules& rules) { return ReferenceWriter(rules).pages(); }

std::string render_pages(const std::vector<const Page*>& pages, std::string_view format, const Style& style,
                         Links links) {
  if (format == "csv") {
    std::string out = csv_record({"page", "title", "section", "text"});
    for (const Page* page : pages) out += page_csv(*page);
    return out;
  }
  Document whole;
  for (const Page* page : pages) {
    // A wiki writes a page's title itself.
    if (links == Links::Inside || format != "wiki")
      whole.heading(1, page->title, links == Links::Inside ? page->name : "");
    whole.pieces.insert(whole.pieces.end(), page->body.pieces.begin(), page->body.pieces.end());
  }
  return render_document(whole, format, style, links);
}

}  // namespace sw
