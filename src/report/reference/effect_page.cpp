#include <algorithm>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/writer.h"
#include "rules/model/describe.h"

namespace sw {

Document ReferenceWriter::effect_page(Id id) {
  const Effect& effect = rules_.effects[id];
  Document page;
  if (!effect.doc.empty()) page.paragraph(doc_line(effect.doc));
  std::vector<const Named*> parents;
  for (const Id parent : shown_parents(rules_, effect)) parents.push_back(&rules_.effects[parent]);
  if (!parents.empty()) page.paragraph(links("It belongs to ", parents));
  if (effect.abstract) page.paragraph({"This is a family: what follows holds for its members."});

  add_givers(page, id);
  add_deeds(page, id);
  if (!effect.abstract || !time_summary(effect).empty()) add_timing(page, effect);
  add_conditions(page, effect);
  add_parameters(page, effect);
  add_family(page, id);
  add_explanations(page, {&outline_.item(effect).facts});
  return page;
}

void ReferenceWriter::add_givers(Document& page, Id given) const {
  std::vector<Span> givers;
  for (const Aura& aura : rules_.auras) {
    const Effect& giver = rules_.effects[aura.effect];
    if (aura.given != given) continue;
    if (giver.purpose == Effect::Innate ? !has_shown_kind(rules_, giver.serves) : !is_shown(rules_, giver)) continue;
    Span name = name_of(giver);
    if (giver.purpose == Effect::Innate) name.text[0] = 'e';
    if (std::ranges::count(givers, name.text, &Span::text) == 0) givers.push_back(std::move(name));
  }
  Line line = {"It comes as an aura from "};
  for (size_t i = 0; i < givers.size(); ++i)
    line.insert(line.end(), {givers[i], i + 1 == givers.size() ? "." : i + 2 == givers.size() ? " and " : ", "});
  if (!givers.empty()) page.paragraph(std::move(line));
}

void ReferenceWriter::add_auras(Document& page, const Effect& effect) const {
  for (const Aura* aura : shown_auras(rules_, effect)) {
    const WrittenAura written = written_aura(rules_, *aura);
    Line line = {"It gives ", link(rules_.effects[aura->given])};
    if (!written.application->arguments.empty())
      line.insert(line.end(), {", as ", {printer().effect(*written.application), Span::Code}, ","});
    line.insert(line.end(), {" to ", {printer().route(aura->path), Span::Code}});
    if (written.where) line.insert(line.end(), {" while ", {printer().formula(*written.where), Span::Code}});
    line.emplace_back(". That ends when they leave, or when this is no longer in force.");
    page.paragraph(std::move(line));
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

// The stats that are shown and whose own formulas ask about it.
std::set<Id> ReferenceWriter::askers_of(const Effect& effect) const {
  std::set<Id> members;
  for (const Id family : effect.families) {
    const std::set<Id>& readers = readers_[outline_.item_of(rules_.effects[family])];
    members.insert(readers.begin(), readers.end());
  }
  std::erase_if(members, [&](Id id) {
    const Member& member = rules_.members[id];
    // An input that can hold the effect mentions it only as its type.
    return !is_shown(rules_, member) || (member.form == Form::Input && member.type.tag == Type::Effect);
  });
  return members;
}

void ReferenceWriter::add_deeds(Document& page, Id id) const {
  const Effect& effect = rules_.effects[id];
  Rows rows = {{{"Phase"}, {"Stat"}, {"For"}, {"Change"}, {"When"}}};
  for (const Modifier* modifier : shown_modifiers(rules_, effect)) {
    const WrittenModifier written = written_modifier(rules_, *modifier);
    const Binding* binding = effect.abstract ? nullptr : binding_read(effect, *written.amount);
    const Expr* usual =
        binding && binding->formula && binding->formula->node == Node::Constant ? binding->formula : nullptr;
    const bool open = usual && binding->stored;
    Line figure = {change(modifier->change, usual && !open ? *usual : *written.amount)};
    if (open) figure.emplace_back(join(" (", printer().change(modifier->change, *usual), " by default)"));
    if (modifier->layer != default_layer(modifier->change)) {
      figure.emplace_back(join(", in the layer ", rules_.layers[modifier->layer].name));
    }
    const std::string phase = modifier->phase == any_phase ? "" : capitalized(phase_title(effect, modifier->phase));
    rows.push_back(
        {{phase}, {link(rules_.members[modifier->member])}, reach(*modifier), figure, condition(written.when)});
  }
  add_steps_that_ask(rows, effect);

  std::set<Id> askers = askers_of(effect);
  // What it gives to a helper goes on to the stats that read that.
  for (const Modifier* modifier : effect.modifiers) {
    const Member& member = rules_.members[modifier->member];
    if (!is_shown(rules_, member)) askers.merge(shown_readers(modifier->member));
  }
  std::erase_if(askers, [&](Id member) {
    const auto is_listed = [&](const auto& row) { return row[1][0].detail == link(rules_.members[member]).detail; };
    return std::any_of(rows.begin() + 1, rows.end(), is_listed);
  });
  const std::vector<std::string> open = open_modifiers(id);
  if (rows.size() == 1 && effect.handlers.empty() && askers.empty() && open.empty() &&
      shown_auras(rules_, effect).empty())
    return;

  page.heading(2, "What it does");
  add_grid(page, std::move(rows));
  for (const std::string& line : open) page.paragraph({"Each member names the stat in ", {line, Span::Code}, "."});
  add_auras(page, effect);
  std::vector<const Named*> names(askers.size());
  std::ranges::transform(askers, names.begin(), [&](Id member) { return &rules_.members[member]; });
  if (!names.empty()) page.paragraph(links("It goes into ", names));
  for (const Handler* handler : effect.handlers) {
    if (handler->phase != any_phase) page.paragraph({join("In ", phase_title(effect, handler->phase), ":")});
    page.listing(handler_text(*handler));
  }
}

// Much of what an effect does may be written in the stats, as steps such as `*= 1.25 when blessed`.
void ReferenceWriter::add_steps_that_ask(Rows& rows, const Effect& effect) const {
  for (const Id id : askers_of(effect)) {
    const Member& member = rules_.members[id];
    std::set<std::string> listed;
    for (Id kind = member.kind; kind <= rules_.kinds[member.kind].last_descendant; ++kind) {
      if (!rules_.is_a(kind, effect.bearer) || rules_.kinds[kind].display.hidden) continue;
      for (const Step& step : rules_.definition(kind, id).steps) {
        bool asks = false;
        Printer watcher(rules_, Printer::Canonical, [&](const Named& named) {
          const Item& item = outline_.item(named);
          asks = asks || (item.sort == ItemSort::Effect && effect.is_a(item.id));
          return named.name;
        });
        if (step.layer != no_id) continue;
        const std::string key =
            watcher.change(step.change, *step.amount) + (step.when ? watcher.formula(*step.when) : "");
        if (!asks || !listed.insert(step.name + key).second) continue;

        Line stat = {link(member)};
        if (kind != shown_owner(rules_, kind, member) && kind != effect.bearer)
          stat.emplace_back(join(" (", rules_.kinds[kind].title(), ")"));
        Line when = condition(step.when);
        const auto is_a_given = [&](Id family) {
          return when[0].look == Span::Link && when[0].detail == link(rules_.effects[family]).detail;
        };
        if (when.size() == 1 && std::ranges::any_of(effect.families, is_a_given)) when.clear();
        rows.push_back({{}, stat, {}, {change(step.change, *step.amount)}, when});
      }
    }
  }
}

std::string ReferenceWriter::time_text(const Effect& effect, const Expr& duration) const {
  if (duration.node == Node::Constant) return format_duration(rules_, duration.value);
  const Binding* binding =
      duration.node == Node::Field && duration[0].node == Node::This ? effect.binding(duration.id) : nullptr;
  if (!binding || !binding->formula || binding->formula->node != Node::Constant) return printer().duration(duration);
  return format_duration(rules_, binding->formula->value) + (binding->stored ? " by default" : "");
}

std::vector<Line> ReferenceWriter::sentences(const Effect& effect, ClauseWords::Topic topic) const {
  std::vector<Line> lines;
  for (const Clause& clause : effect.clauses) {
    const ClauseWords words = clause_words(rules_, effect, clause);
    if (words.topic != topic || words.sentence.empty()) continue;
    Line& line = lines.emplace_back();
    for (const ClausePiece& piece : words.sentence) {
      if (piece.formula && piece.formula->type == bool_type) {
        std::ranges::move(condition(piece.formula), std::back_inserter(line));
      } else {
        line.push_back(piece.formula ? formula(*piece.formula) : piece.named ? link(*piece.named) : Span(piece.words));
      }
    }
  }
  return lines;
}

std::vector<std::string> ReferenceWriter::briefs(const Effect& effect, ClauseWords::Topic topic) const {
  std::vector<std::string> list;
  for (const Clause& clause : effect.clauses) {
    ClauseWords words = clause_words(rules_, effect, clause);
    if (words.topic != topic || words.brief.empty()) continue;
    for (ClausePiece& piece : words.brief) {
      if (piece.formula && info_of(clause.kind).quantity == Quantity::Duration)
        piece = time_text(effect, *piece.formula);
    }
    Printer plain = printer();
    list.push_back(brief_text(plain, clause, words));
  }
  return list;
}

// Empty if it stays until it is removed.
std::string ReferenceWriter::time_summary(const Effect& effect, int phase) const {
  const auto phase_time = [&](const Phase& stage) {
    return stage.duration ? time_text(effect, *stage.duration) : "for ever";
  };
  if (phase != any_phase) return join(phase_time(effect.phases[phase]), ", in ", phase_title(effect, phase));
  std::vector<std::string> ends = briefs(effect, ClauseWords::Ending);
  std::string phases;
  for (const Phase& stage : effect.phases) phases += join(phases.empty() ? "" : ", then ", phase_time(stage));
  if (!phases.empty()) ends.insert(ends.begin(), phases);
  return ends.size() > 1 ? and_list(ends, SIZE_MAX, "or") + ", whichever ends first" : and_list(ends);
}

void ReferenceWriter::add_timing(Document& page, const Effect& effect) const {
  page.heading(2, "How long");
  const std::string summary = time_summary(effect);
  page.bullet({summary.empty() ? "It stays until it is removed." : join("It lasts ", summary, ".")});
  std::string again = join("Applying it again ", again_phrase(effect.again));
  if (summary.empty() && effect.again == Again::Refresh) again = "Applying it again takes the place of the first";
  if (summary.empty() && effect.again == Again::Separate) again = "Applying it again adds another";
  for (const std::string& limit : briefs(effect, ClauseWords::Repeating)) again += ", " + limit;
  page.bullet({again + (effect.per_source ? "; each source has its own." : ".")});
  for (Line& line : sentences(effect, ClauseWords::Timing)) page.bullet(std::move(line));
}

void ReferenceWriter::add_conditions(Document& page, const Effect& effect) const {
  std::vector<Line> lines;
  const auto add_kind = [&](const char* role, Id kind) {
    const std::vector<std::string> titles = shown_kinds(kind);
    if (!titles.empty())
      lines.push_back({join("Its ", role, " must be of the kind ", and_list(titles, SIZE_MAX, "or"), ".")});
  };
  if (effect.bearer != root_kind) add_kind("bearer", effect.bearer);
  if (effect.source != no_id) add_kind("source", effect.source);
  std::ranges::move(sentences(effect, ClauseWords::Condition), std::back_inserter(lines));
  std::set<Id> rivals;
  for (const Clause& clause : effect.all(ClauseKind::Excludes)) rivals.insert(clause.subject);
  rivals.insert(effect.excluded_by.begin(), effect.excluded_by.end());
  std::erase_if(rivals, [&](Id other) { return !is_shown(rules_, rules_.effects[other]); });
  std::vector<const Named*> names(rivals.size());
  std::ranges::transform(rivals, names.begin(), [&](Id other) { return &rules_.effects[other]; });
  if (!names.empty()) lines.push_back(links("It cannot be combined with ", names));
  if (!lines.empty()) page.heading(2, "Conditions");
  for (Line& line : lines) page.bullet(std::move(line));
}

Line ReferenceWriter::figure_of(const Binding& binding) const {
  const Field& field = rules_.fields[binding.field];
  const Expr& given = *binding.formula;
  // A `stat` parameter that names nothing to read has a 0 in its place.
  if (field.names_member && given.node == Node::Constant) return {};
  if (field.names_member && given.node == Node::Member && given.operands.size() == 1 &&
      is_shown(rules_, rules_.members[given.id]))
    return {link(rules_.members[given.id])};
  const bool is_plain = given.node == Node::Constant && given.id == no_id;
  if (is_plain && (given.type.tag == Type::Effect || given.type.tag == Type::Text || field.display != Display{}))
    return value(given.type, given.value, field.display);
  return {formula(given)};
}

void ReferenceWriter::add_parameters(Document& page, const Effect& effect) const {
  Rows rows = {{{"Name"}, {"Takes"}, {"Value"}, {"About"}}};
  for (const Binding& binding : effect.bindings) {
    const Field& field = rules_.fields[binding.field];
    if (field.display.hidden) continue;
    Line given = binding.formula ? figure_of(binding) : Line{"must be given"};
    if (binding.stored && binding.formula && !plain_text(given).empty()) given.emplace_back(" by default");
    const Line takes = {{field.names_member ? "stat"
                         : binding.stored   ? printer().domain(field.domain)
                                            : "",
                         Span::Code}};
    rows.push_back({{{field.name, Span::Code}}, takes, given, doc_line(field.doc)});
  }
  if (rows.size() > 1) page.heading(2, "Figures");
  add_grid(page, std::move(rows));
}

// Its members, with the figures in which they differ.
void ReferenceWriter::add_family(Document& page, Id family) const {
  std::vector<Id> members = rules_.family_members(family);
  std::erase_if(members, [&](Id id) { return id == family || !is_shown(rules_, rules_.effects[id]); });
  if (members.empty()) return;
  Rows rows = {{{"Effect"}}};
  for (const Id id : members) rows.push_back({{link(rules_.effects[id])}});
  for (const Binding& shared : rules_.effects[family].bindings) {
    std::vector<Line> cells;
    std::set<std::string> distinct;
    for (const Id id : members) {
      const Binding* binding = rules_.effects[id].binding(shared.field);
      cells.push_back(binding && binding->formula ? figure_of(*binding) : Line());
      distinct.insert(plain_text(cells.back()));
    }
    if (distinct.size() < 2 || rules_.fields[shared.field].display.hidden) continue;
    rows[0].push_back({rules_.fields[shared.field].title()});
    for (size_t i = 0; i < cells.size(); ++i) rows[i + 1].push_back(std::move(cells[i]));
  }
  page.heading(2, "Members");
  add_grid(page, std::move(rows));
}

}  // namespace sw
