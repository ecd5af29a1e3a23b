#include <algorithm>
#include <array>

#include "analysis/wording/latex.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/writer.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

bool changes_nothing(Change how, Value amount) {
  return how < Change::Multiply ? amount == 0 : how < Change::Set && amount == 1;
}

std::string stored_values(const Rules& rules, const Domain& domain) {
  if (domain.type.tag == Type::Enum || domain.type.tag == Type::Set) {
    const std::vector<Named>& members = rules.enums[domain.type.of].members;
    std::vector<std::string> names(members.size());
    std::ranges::transform(members, names.begin(), &Named::name);
    return join(domain.type.tag == Type::Set ? "any of " : "", and_list(names, SIZE_MAX, "or"));
  }
  if (domain.type != number_type) return describe_type(rules, domain.type);
  return join(domain.whole ? "a whole number" : "a number", domain.low == -infinity ? "" : join(" from ", domain.low),
              domain.high == infinity ? "" : join(domain.low == -infinity ? " up to " : " to ", domain.high));
}

}  // namespace

void ReferenceWriter::add_stat(Document& page, Id id) {
  const Member& member = rules_.members[id];
  if (!member.doc.empty()) page.paragraph(doc_line(member.doc));
  if (!member.context.empty()) {
    page.paragraph({"It is asked for as ", {member.name + printer().parameters(member.context), Span::Code}, "."});
  }

  // A kind has a section if it alters the stat, or is the bearer of an effect that does.
  for (Id kind = member.kind; kind <= rules_.kinds[member.kind].last_descendant; ++kind) {
    const Definition& definition = rules_.definition(kind, id);
    const auto for_this_kind = [&](const auto& changer) { return rules_.effects[changer.first].bearer == kind; };
    const bool inherited = kind != member.kind && &definition == &rules_.definition(rules_.kinds[kind].parent, id);
    if (inherited && std::ranges::none_of(changers_[id], for_this_kind)) continue;
    if (rules_.kinds.size() > root_kind + 1 || kind == world_kind) page.heading(2, rules_.kinds[kind].title());
    add_base(page, definition);
    add_steps(page, definition, kind);
  }
  add_explanations(page, outline_.all_facts(outline_.item(member)));
  add_neighbours(page, outline_.item(member));
}

void ReferenceWriter::add_base(Document& page, const Definition& definition) const {
  const Member& member = rules_.members[definition.member];
  if (definition.form == Form::Stat || definition.form == Form::Roll) {
    const Expr& base = *definition.base;
    page.formula({join(member.name, " = ", printer().formula(base)), Span::Math,
                  join(latex_name(capitalized(member.name)), " = ", latex_formula(rules_, base))});
    if (definition.form == Form::Roll) page.paragraph({"It is rolled anew each time it is used."});
    return;
  }

  Line line;
  if (definition.form == Form::Pool) {
    constexpr std::array refits = {"", "moves by as much", "keeps its share"};
    line = {"A pool that runs from ", formula(*definition.low)};
    line.emplace_back(definition.high ? " to " : " upwards");
    if (definition.high) line.push_back(formula(*definition.high));
    line.emplace_back(definition.base   ? ", and starts at "
                      : definition.high ? ", and starts full"
                                        : ", and starts empty");
    if (definition.base) line.push_back(formula(*definition.base));
    for (const auto& [refit, way] :
         {std::pair{definition.on_raise, "rises"}, std::pair{definition.on_lower, "falls"}}) {
      if (refit != Refit::Keep)
        line.emplace_back(join(". When its top ", way, ", it ", refits[static_cast<size_t>(refit)]));
    }
  } else {
    line = doc_line(
        join(definition.form == Form::Link ? "A link to " : "An input: ", stored_values(rules_, definition.domain)));
    if (definition.base) line.insert(line.end(), {". By default it is ", formula(*definition.base)});
  }
  line.emplace_back(".");
  page.paragraph(std::move(line));
}

void ReferenceWriter::add_steps(Document& page, const Definition& definition, Id kind) const {
  Rows rows = {{{"Order"}, {"Modifier"}, {"Change"}, {"When"}, {"Lasts"}}};
  std::vector<Line> notes;
  int order = 0;
  for (const Step& step : definition.steps) {
    Rows added = step.layer == no_id
                     ? Rows{{{step.title()}, {change(step.change, *step.amount)}, condition(step.when), {}}}
                     : modifier_rows(definition.member, step.layer, kind);
    if (added.empty()) continue;
    ++order;
    if (step.layer != no_id && (added.size() > 1 || step.layer >= standard_layers)) {
      notes.push_back(layer_explanation(rules_.layers[step.layer]));
      notes.back().insert(notes.back().begin(), join("At ", order, ", "));
    }
    for (std::vector<Line>& row : added) {
      row.insert(row.begin(), {join(order)});
      rows.push_back(std::move(row));
    }
  }
  if (order > 0) page.paragraph({"Its modifiers, in the order in which they apply:"});
  add_grid(page, std::move(rows));
  for (Line& note : notes) page.paragraph(std::move(note));
}

// A family's modifier is listed once, unless each of its members has a figure of its own.
ReferenceWriter::Rows ReferenceWriter::modifier_rows(Id member, Id layer, Id kind) const {
  Rows rows;
  for (const auto& [id, modifier] : changers_[member]) {
    const Effect& effect = rules_.effects[id];
    if (modifier->layer != layer || !rules_.is_a(kind, effect.bearer)) continue;
    const bool by_member = modifier->amount->node == Node::Field;
    const Binding* binding =
        by_member && has_implied_owner(*modifier->amount) ? effect.binding(modifier->amount->id) : nullptr;
    const Binding* declared = binding ? rules_.effects[modifier->effect].binding(binding->field) : nullptr;
    const bool by_family = !declared || !declared->stored;
    if (by_family ? id != modifier->effect : effect.abstract) continue;

    const Expr* amount = binding && binding->formula ? binding->formula : modifier->amount;
    const bool idle = amount->node == Node::Constant && changes_nothing(modifier->change, amount->value);
    if (idle && id != modifier->effect) continue;
    Line figure = {change(modifier->change, idle ? *modifier->amount : *amount)};
    if (binding && binding->stored && !idle && id == modifier->effect && binding->formula)
      figure.emplace_back(" by default");
    if (modifier->priority != 0) figure.emplace_back(join(", at priority ", modifier->priority));
    rows.push_back({{link(effect)}, figure, condition(modifier->when), {time_summary(effect, modifier->phase)}});
  }
  return rows;
}

Line ReferenceWriter::layer_explanation(const Layer& layer) const {
  constexpr std::array folds = {"they are added up", "they are multiplied", "only the highest counts",
                                "only the lowest counts"};
  Line line;
  switch (layer.base) {
    case LayerBase::Override: line = {"the highest priority wins, and then the newest."}; break;
    case LayerBase::Limits: line = {"the tightest bounds hold."}; break;
    case LayerBase::Sequence: line = {"they apply one by one, by rising priority and then by age."}; break;
    default: line = {join("where several are in force ", folds[static_cast<size_t>(layer.fold)], ".")};
  }
  if (layer.each) {
    line.insert(line.end(), {join(" They are ranked from 0, ", layer.strongest_first ? "strongest" : "oldest",
                                  " first, and each counts as "),
                             formula(*layer.each), "."});
  }
  if (!layer.doc.empty()) line.emplace_back(" ");
  for (Span& span : doc_line(layer.doc)) line.push_back(std::move(span));
  return line;
}

void ReferenceWriter::add_neighbours(Document& page, const Item& item) const {
  std::set<Id> read;
  for (const Facts* facts : outline_.all_facts(item)) {
    for (const Fact& fact : *facts) read.insert(fact.mentions.begin(), fact.mentions.end());
  }
  std::vector<const Named*> sources;
  for (const Id mention : read) {
    const Item& other = outline_.items[mention];
    if (other.sort == ItemSort::Member && &other != &item) sources.push_back(other.named);
  }
  std::vector<const Named*> readers;
  for (const Id member : readers_[outline_.item_of(*item.named)]) {
    if (member != item.id) readers.push_back(&rules_.members[member]);
  }
  if (sources.empty() && readers.empty()) return;
  page.heading(2, "See also");
  if (!sources.empty()) page.bullet(links("It depends on ", sources));
  if (!readers.empty()) page.bullet(links("It goes into ", readers));
}

}  // namespace sw
