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
  std::vector<const Named*> parents(effect.parents.size());
  std::ranges::transform(effect.parents, parents.begin(), [&](Id parent) { return &rules_.effects[parent]; });
  if (!parents.empty()) page.paragraph(links("It belongs to ", parents));
  if (effect.abstract) page.paragraph({"This is a family: what follows holds for its members."});

  add_deeds(page, effect);
  if (!effect.abstract || !time_summary(effect).empty()) add_timing(page, effect);
  add_conditions(page, effect);
  add_parameters(page, effect);
  add_family(page, id);
  add_explanations(page, {&outline_.item(effect).facts});
  return page;
}

void ReferenceWriter::add_deeds(Document& page, const Effect& effect) const {
  Rows rows = {{{"Phase"}, {"Stat"}, {"Change"}, {"When"}}};
  for (const Modifier* modifier : effect.modifiers) {
    const Expr* usual = effect.abstract ? nullptr : default_amount(effect, *modifier);
    const bool open = usual && effect.binding(modifier->amount->id)->stored;
    Line figure = {change(modifier->change, usual && !open ? *usual : *modifier->amount)};
    if (open) figure.emplace_back(join(" (", printer().change(modifier->change, *usual), " by default)"));
    if (modifier->layer != default_layer(modifier->change)) {
      figure.emplace_back(join(", in the layer ", rules_.layers[modifier->layer].name));
    }
    const std::string phase = modifier->phase == any_phase ? "" : capitalized(phase_title(effect, modifier->phase));
    rows.push_back({{phase}, {link(rules_.members[modifier->member])}, figure, condition(modifier->when)});
  }
  add_steps_that_ask(rows, effect);

  // Stats whose own formulas ask about it.
  std::set<Id> askers;
  for (const Id family : effect.families) {
    for (const Id member : readers_[outline_.item_of(rules_.effects[family])]) {
      const auto is_listed = [&](const auto& row) { return row[1][0].detail == link(rules_.members[member]).detail; };
      if (std::none_of(rows.begin() + 1, rows.end(), is_listed)) askers.insert(member);
    }
  }
  if (rows.size() == 1 && effect.handlers.empty() && askers.empty()) return;

  page.heading(2, "What it does");
  add_grid(page, std::move(rows));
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
  std::set<Id> members;
  for (const Id family : effect.families) {
    const std::set<Id>& readers = readers_[outline_.item_of(rules_.effects[family])];
    members.insert(readers.begin(), readers.end());
  }
  for (const Id id : members) {
    const Member& member = rules_.members[id];
    std::set<std::string> listed;
    for (Id kind = member.kind; kind <= rules_.kinds[member.kind].last_descendant; ++kind) {
      if (!rules_.is_a(kind, effect.bearer)) continue;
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
        if (kind != member.kind && kind != effect.bearer)
          stat.emplace_back(join(" (", rules_.kinds[kind].title(), ")"));
        Line when = condition(step.when);
        const auto is_a_given = [&](Id family) { return when[0].detail == link(rules_.effects[family]).detail; };
        if (when.size() == 1 && std::ranges::any_of(effect.families, is_a_given)) when.clear();
        rows.push_back({{}, stat, {change(step.change, *step.amount)}, when});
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
  if (effect.bearer != root_kind)
    lines.push_back({join("Its bearer must be of the kind ", rules_.kinds[effect.bearer].title(), ".")});
  if (effect.source != no_id)
    lines.push_back({join("Its source must be of the kind ", rules_.kinds[effect.source].title(), ".")});
  std::ranges::move(sentences(effect, ClauseWords::Condition), std::back_inserter(lines));
  std::set<Id> rivals;
  for (const Clause& clause : effect.all(ClauseKind::Excludes)) rivals.insert(clause.subject);
  rivals.insert(effect.excluded_by.begin(), effect.excluded_by.end());
  std::vector<const Named*> names(rivals.size());
  std::ranges::transform(rivals, names.begin(), [&](Id other) { return &rules_.effects[other]; });
  if (!names.empty()) lines.push_back(links("It cannot be combined with ", names));
  if (!lines.empty()) page.heading(2, "Conditions");
  for (Line& line : lines) page.bullet(std::move(line));
}

void ReferenceWriter::add_parameters(Document& page, const Effect& effect) const {
  Rows rows = {{{"Name"}, {"Takes"}, {"Value"}, {"About"}}};
  for (const Binding& binding : effect.bindings) {
    const Field& field = rules_.fields[binding.field];
    Line value = {binding.formula ? formula(*binding.formula) : "must be given"};
    if (binding.stored && binding.formula) value.emplace_back(" by default");
    const Line takes = {{binding.stored ? printer().domain(field.domain) : "", Span::Code}};
    rows.push_back({{{field.name, Span::Code}}, takes, value, doc_line(field.doc)});
  }
  if (rows.size() > 1) page.heading(2, "Figures");
  add_grid(page, std::move(rows));
}

// Its members, with the figures in which they differ.
void ReferenceWriter::add_family(Document& page, Id family) const {
  std::vector<Id> members = rules_.family_members(family);
  std::erase(members, family);
  if (members.empty()) return;
  Rows rows = {{{"Effect"}}};
  for (const Id id : members) rows.push_back({{link(rules_.effects[id])}});
  for (const Binding& shared : rules_.effects[family].bindings) {
    std::vector<Line> cells;
    std::set<std::string> distinct;
    for (const Id id : members) {
      const Binding* binding = rules_.effects[id].binding(shared.field);
      cells.push_back(binding && binding->formula ? Line{formula(*binding->formula)} : Line());
      distinct.insert(plain_text(cells.back()));
    }
    if (distinct.size() < 2) continue;
    rows[0].push_back({rules_.fields[shared.field].title()});
    for (size_t i = 0; i < cells.size(); ++i) rows[i + 1].push_back(std::move(cells[i]));
  }
  page.heading(2, "Members");
  add_grid(page, std::move(rows));
}

}  // namespace sw
