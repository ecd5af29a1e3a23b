#include <algorithm>
#include <utility>

#include "analysis/wording/latex.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/writer.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

std::string claim_name(std::set<std::string>& taken, const std::string& wanted) {
  std::string stem;
  for (const char c : lower_case(wanted)) {
    if (c != '_' || (!stem.empty() && stem.back() != '_')) stem += c;
  }
  if (stem.ends_with('_')) stem.pop_back();
  if (stem.empty()) stem = "page";
  // Windows keeps these for devices.
  if (stem == "con" || stem == "aux" || stem == "nul" || stem == "prn") stem += "_page";
  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number) name = join(stem, "_", number);
  return name;
}

}  // namespace

ReferenceWriter::ReferenceWriter(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                 const std::string& stand_in_title)
    : pack_(std::move(pack)),
      rules_(pack_->rules),
      outline_(rules_),
      prose_(rules_, page_names_),
      finder_(pack_, prose_, options),
      changers_(rules_.members.size()),
      assigners_(rules_.members.size()) {
  outline_.gather_facts();
  readers_.resize(outline_.items.size());
  for (const auto& [definition, facts] : outline_.definitions) {
    for (const Fact& fact : facts) {
      for (const Id mention : fact.mentions) readers_[mention].insert(definition->member);
    }
  }
  for (Id id = 0; id < rules_.effects.size(); ++id) {
    const Effect& effect = rules_.effects[id];
    const bool is_body = effect.purpose == Effect::Innate && has_shown_kind(rules_, effect.serves);
    if (!is_body && !is_shown(rules_, effect)) continue;
    for (const auto* list : {&effect.modifiers, &effect.far_modifiers}) {
      for (const Modifier* modifier : *list) changers_[modifier->member].emplace_back(id, modifier);
    }
    for (const Handler* handler : effect.handlers) {
      if (handler->owner == &effect || handler->owner->display.hidden) note_assignments(handler->body, effect, &effect);
    }
  }
  for (const Kind& kind : rules_.kinds) {
    for (const Handler* handler : kind.handlers) {
      if (handler->owner == &kind && !kind.display.hidden) note_assignments(handler->body, kind, nullptr);
    }
  }
  for (const Action& action : rules_.actions) {
    if (!action.scenario && !action.display.hidden) note_assignments(action.body, action, nullptr);
  }
  for (Id id = 0; id < rules_.presets.size(); ++id) {
    if (is_shown(rules_, rules_.presets[id])) presets_[rules_.presets[id].creation->id].push_back(id);
  }
  note_askers();
  list_pages(stand_in_title);
}

void ReferenceWriter::note_assignments(const Block& body, const Named& owner, const Effect* effect) {
  for (const Stmt* stmt : body) {
    if (stmt->verb == Verb::Assign && stmt->target->node == Node::Member)
      assigners_[rules_.whole_member(stmt->target->id)].push_back({&owner, effect, stmt});
    note_assignments(stmt->body, owner, effect);
    note_assignments(stmt->otherwise, owner, effect);
  }
}

// Much of what an effect does may be written in the stats, as steps such as `*= 1.25 when blessed`.
void ReferenceWriter::note_askers() {
  std::set<std::tuple<Id, const Source*, uint32_t>> seen;  // Each kind has a copy of what it inherits.
  const auto note = [&](const Asker& asker, const Expr* amount, const Expr* when) {
    if (!seen.emplace(asker.member, amount->place.source, amount->place.begin).second) return;
    std::set<const Named*> mentioned;
    const auto visit = [&](const Expr& part) {
      const bool asks = part.node == Node::InForce || (part.node == Node::Query && part.over == Over::Instances);
      if (asks && part.id != no_id && part.operands[0] && has_implied_owner(part))
        mentioned.insert(&rules_.effects[part.id]);
      if (part.node == Node::Member && has_implied_owner(part) && rules_.member(part.id).display.hidden)
        mentioned.insert(&rules_.member(part.id));
    };
    walk(*amount, visit);
    if (when) walk(*when, visit);
    for (const Named* named : mentioned) askers_[named].push_back(asker);
  };
  for (Id kind = 0; kind < rules_.kinds.size(); ++kind) {
    for (const Definition* definition : rules_.kinds[kind].definitions) {
      if (rules_.kinds[kind].display.hidden || !has_steps(definition->form) ||
          !is_shown(rules_, rules_.members[definition->member]))
        continue;
      note({definition->member, nullptr, kind}, definition->base, nullptr);
      for (const Step& step : definition->steps) {
        if (step.layer == no_id) note({definition->member, &step, kind}, step.amount, step.when);
      }
    }
  }
}

void ReferenceWriter::add_page(const Named& named, const char* sort, Id id, std::string group,
                               std::vector<std::string> categories) {
  page_names_[&named] = claim_name(taken_, named.name);
  pages_.push_back({page_names_[&named], named.title(), sort, {id}, std::move(group), std::move(categories)});
}

void ReferenceWriter::list_pages(const std::string& stand_in_title) {
  const std::string title = !rules_.title.empty() ? rules_.title : !rules_.name.empty() ? rules_.name : stand_in_title;
  pages_ = {{claim_name(taken_, "index"), title, "index"}};
  const std::string rules_name = claim_name(taken_, "other_rules");

  // Unrelated kinds may each have a member of one name, and those share a page.
  std::map<std::string_view, size_t> by_name;
  for (Id id = 0; id < rules_.members.size(); ++id) {
    const Member& member = rules_.members[id];
    if (member.form == Form::Slot || !is_shown(rules_, member)) continue;
    if (const auto [known, fresh] = by_name.emplace(member.name, pages_.size()); fresh) {
      add_page(member, "stat", id, rules_.say("Stat"), {rules_.say("Stats")});
    } else {
      page_names_[&member] = pages_[known->second].name;
      pages_[known->second].subjects.push_back(id);
    }
  }
  for (Id id = 0; id < rules_.effects.size(); ++id) {
    const Effect& effect = rules_.effects[id];
    if (!is_shown(rules_, effect)) continue;
    std::vector<std::string> families;
    for (const Id parent : shown_parents(rules_, effect)) families.push_back(rules_.effects[parent].title());
    const std::string group = families.empty() ? rules_.say("Effect") : families[0];
    if (families.empty()) families = {rules_.say("Effects")};
    add_page(effect, "effect", id, group, std::move(families));
  }
  for (Id id = 0; id < rules_.enums.size(); ++id) {
    const Enum& declared = rules_.enums[id];
    if (!declared.attributes.empty() && !declared.display.hidden)
      add_page(declared, "enum", id, rules_.say("List"), {rules_.say("Tables")});
  }
  for (Id id = 0; id < rules_.tables.size(); ++id) {
    const Table& table = rules_.tables[id];
    if (!table.is_plain() && !table.display.hidden)
      add_page(table, "table", id, rules_.say("Table"), {rules_.say("Tables")});
  }
  for (Id id = root_kind + 1; id < rules_.kinds.size(); ++id) {
    const Kind& kind = rules_.kinds[id];
    if (!kind.display.hidden)
      add_page(kind, "kind", id, rules_.say("Kind"),
               presets_.contains(id) ? std::vector{kind.title()} : std::vector<std::string>());
  }
  for (const auto& [kind, presets] : presets_) {
    const bool is_root = kind == root_kind;
    for (const Id id : presets) {
      add_page(rules_.presets[id], "preset", id, is_root ? rules_.say("Character") : rules_.kinds[kind].title(),
               {is_root ? rules_.say("Characters") : rules_.kinds[kind].title()});
    }
  }
  if (!rules_page().pieces.empty()) pages_.push_back({rules_name, rules_.say("Other rules"), "rules"});
}

PageContent ReferenceWriter::content(const Page& page) {
  if (page.sort == "index") return {index_page()};
  if (page.sort == "rules") return {rules_page()};
  const Id id = page.subjects[0];
  if (page.sort == "effect") return effect_page(id);
  if (page.sort == "preset") return preset_page(id);
  if (page.sort == "kind") return {kind_page(id)};
  if (page.sort == "enum") return {enum_page(rules_.enums[id])};
  if (page.sort == "table") return {table_page(rules_.tables[id])};
  PageContent out;
  for (const Id member : page.subjects) {
    add_stat(out.body, member);
    if (rules_.members[member].kind == world_kind) add_followers(out.body, member);
    add_neighbours(out.body, member);
  }
  return out;
}

// A kind, or if it is not shown the first descendants that are.
std::vector<Line> ReferenceWriter::shown_kinds(Id first) const {
  std::vector<Line> kinds;
  for (Id kind = first; kind <= rules_.kinds[first].last_descendant; ++kind) {
    if (rules_.kinds[kind].display.hidden) continue;
    kinds.push_back({prose_.link_in_sentence(rules_.kinds[kind])});
    kind = rules_.kinds[kind].last_descendant;
  }
  return kinds;
}

// An effect, or the kind whose body it stands for.
Line ReferenceWriter::name_of(const Effect& effect) const {
  return effect.purpose == Effect::Innate ? say("every {}", prose_.all_of(shown_kinds(effect.serves)))
                                          : Line{link(effect)};
}

// Whose stat, and which cell. Empty if it is simply the bearer's.
Line ReferenceWriter::reach(const Modifier& modifier) const {
  const Printer::ModifierWords words = printer().modifier_words(modifier);
  if (words.loops.empty()) {
    Line whose = modifier.path ? prose_.route(*modifier.path) : Line();
    for (const Expr* part : written_modifier(rules_, modifier).address) {
      if (!part) continue;
      if (!whose.empty()) whose.emplace_back(", ");
      extend(whose, prose_.within(rules_.effects[modifier.effect]).formula(*part));
    }
    return as_sentence(whose);
  }
  std::string text = words.target;
  for (const std::string& loop : words.loops) text += " " + loop;
  return {{text, Span::Code}};
}

void ReferenceWriter::add_handler(Document& page, const Prose& prose, const Handler& handler) const {
  if (Line sentence = prose.handler(handler); !sentence.empty()) return page.paragraph(std::move(sentence));
  page.listing(printer().heading(handler) + printer().braces(handler.body));
}

// What a constant, function or table is; nothing for other items.
Line ReferenceWriter::explanation(const Item& item) const {
  Line line;
  if (item.named->display.hidden) return line;
  const Span title(item.named->title(), Span::Strong);
  if (item.sort == ItemSort::Constant) {
    line = say("{} is {}.", title, prose_.formula(*rules_.constants[item.id].formula));
  } else if (item.sort == ItemSort::Function) {
    const Function& function = rules_.functions[item.id];
    std::vector<std::string> names;
    names.reserve(function.parameters.size());
    for (const Parameter& parameter : function.parameters) names.push_back(in_sentence(parameter));
    line = say("{}({}) is {}.", title, comma_list(names), prose_.formula(*function.body));
  } else if (item.sort == ItemSort::Table && rules_.tables[item.id].is_plain()) {
    const Table& table = rules_.tables[item.id];
    std::vector<Line> pairs(table.keys.size());
    for (size_t i = 0; i < pairs.size(); ++i) {
      pairs[i] = {table.linear ? rules_.say("{} at {}", table.values[i], table.keys[i])
                               : rules_.say("{} from {}", table.values[i], table.keys[i])};
    }
    line = table.linear ? say("{} is {}, with straight lines between.", title, prose_.all_of(pairs))
                        : say("{} is {}.", title, prose_.all_of(pairs));
  } else {
    return line;
  }
  if (!item.named->doc.empty()) line.emplace_back(" ");
  extend(line, doc_line(item.named->doc));
  return line;
}

// The constants, functions and tables that some facts lead to, and that the page names.
void ReferenceWriter::add_explanations(Document& page, const std::vector<const Facts*>& facts) const {
  std::string text;
  page.each_line([&](const Line& line) { text += plain_text(line) + "\n"; });
  const auto is_named = [&](const Item& item) {
    if (item.sort != ItemSort::Constant) {
      const std::string title = item.named->title();
      for (const std::string& word : {title, in_sentence(title), item.named->name}) {
        if (text.find(word + "(") != std::string::npos) return true;
      }
    }
    return item.sort == ItemSort::Constant && text.find(item.named->name) != std::string::npos;
  };
  std::vector<const Facts*> waiting = facts;
  std::set<Id> seen;
  bool first = true;
  for (size_t next = 0; next < waiting.size();) {
    for (const Fact& fact : *waiting[next++]) {
      for (const Id mention : fact.mentions) {
        const Item& item = outline_.items[mention];
        const Line line = seen.contains(mention) ? Line() : explanation(item);
        if (line.empty() || !is_named(item)) continue;
        seen.insert(mention);
        if (std::exchange(first, false)) page.heading(2, rules_.say("Where"));
        page.bullet(line);
        text += plain_text(line) + "\n";
        waiting.push_back(&item.facts);
      }
    }
  }
}

// Without its empty columns; nothing if it has only its heading. A column of figures goes to the right.
void ReferenceWriter::add_grid(Document& page, Rows rows, bool sortable) {
  if (rows.size() < 2) return;
  drop_empty_columns(rows);
  std::string alignment;
  for (size_t column = 0; column < rows[0].size(); ++column) {
    const auto is_figure = [&](const std::vector<Line>& row) {
      return row[column].empty() || row[column][0].look == Span::Figure;
    };
    alignment += std::all_of(rows.begin() + 1, rows.end(), is_figure) ? 'r' : 'l';
  }
  constexpr size_t few = 4;
  sortable = sortable && rows.size() > few;
  page.grid(std::move(rows), alignment, {}, sortable);
}

Reference::Reference(std::shared_ptr<const Pack> pack, const WorldOptions& options, const std::string& stand_in_title)
    : writer_(std::make_unique<ReferenceWriter>(std::move(pack), options, stand_in_title)) {}
Reference::~Reference() = default;

const Rules& Reference::rules() const { return writer_->rules_; }
const std::vector<Page>& Reference::pages() const { return writer_->pages_; }
PageContent Reference::content(const Page& page) { return writer_->content(page); }

Line Reference::formula(Id kind, Id member, bool typeset) const {
  return writer_->equation(rules().definition(kind, member), typeset);
}

Line Reference::formula(const Expr& expr, bool typeset) const {
  Line line = writer_->prose_.formula(expr);
  if (!typeset || !is_worth_typesetting(expr)) return line;
  return {{plain_text(line), Span::Math, latex_formula(rules(), expr)}};
}

Document Reference::modifiers(Id kind, Id member) const {
  Document page;
  writer_->add_steps(page, rules().definition(kind, member), kind);
  return page;
}

}  // namespace sw
