#include <algorithm>
#include <array>

#include "analysis/wording/latex.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/writer.h"
#include "report/values.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

bool changes_nothing(Change how, Value amount) {
  return how < Change::Multiply ? amount == 0 : how < Change::Set && amount == 1;
}

// The kind whose member a modifier changes.
Id target_kind(const Effect& effect, const Modifier& modifier) {
  return modifier.path ? modifier.path->end_kind() : effect.bearer;
}

}  // namespace

Line ReferenceWriter::stored_values(const Domain& domain) const {
  if (domain.type.tag == Type::Enum || domain.type.tag == Type::Set) {
    const Enum& of = rules_.enums[domain.type.of];
    const bool is_set = domain.type.tag == Type::Set;
    if (page_names_.contains(&of))
      return {is_set ? "any from " : "one from ", link(of), domain.type.optional ? ", or none" : ""};
    std::vector<std::string> names(of.members.size());
    std::ranges::transform(of.members, names.begin(), &Named::name);
    if (domain.type.optional) names.emplace_back("none");
    return {join(is_set ? "any of " : "", and_list(names, SIZE_MAX, "or"))};
  }
  if (domain.type == dice_type) return {"dice, which are thrown anew at each use"};
  if (domain.type.tag == Type::Effect && domain.type.of != no_id)
    return {"an effect from ", link(rules_.effects[domain.type.of]), ", or none"};
  if (domain.type != number_type) return doc_line(describe_type(rules_, domain.type));
  return {join(domain.whole ? "a whole number" : "a number", domain.low == -infinity ? "" : join(" from ", domain.low),
               domain.high == infinity ? "" : join(domain.low == -infinity ? " up to " : " to ", domain.high))};
}

void ReferenceWriter::add_stat(Document& page, Id id) {
  const Member& member = rules_.members[id];
  if (!member.doc.empty()) page.paragraph(doc_line(member.doc));
  if (!member.context.empty()) {
    page.paragraph({"It is asked for as ",
                    {member.name + printer().parameters(member.context), Span::Code},
                    member.stores_cells()
                        ? join(", and has a value of its own for each of the ", member.cell_count, " cases.")
                        : "."});
  }
  if (member.display.lower_is_better) page.paragraph({"Lower is better."});

  // A kind has a section if it alters the stat, or is the bearer of an effect that does.
  for (Id kind = member.kind; kind <= rules_.kinds[member.kind].last_descendant; ++kind) {
    const Definition& definition = rules_.definition(kind, id);
    if (rules_.kinds[kind].display.hidden) continue;
    const Id parent = shown_parent(rules_, kind);
    const auto for_this_kind = [&](const auto& changer) {
      const Id target = target_kind(rules_.effects[changer.first], *changer.second);
      return rules_.is_a(kind, target) && !rules_.is_a(parent, target);
    };
    const bool inherited = shown_owner(rules_, kind, member) != kind && &definition == &rules_.definition(parent, id);
    if (inherited && std::ranges::none_of(changers_[id], for_this_kind)) continue;
    if (rules_.kinds.size() > root_kind + 1 || kind == world_kind) page.heading(2, rules_.kinds[kind].title());
    add_base(page, definition);
    add_steps(page, definition, kind);
  }
  add_explanations(page, outline_.all_facts(outline_.item(member)));
  add_neighbours(page, id);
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
  if (definition.form == Form::List) {
    line = doc_line(join("A list of ", quote(rules_.kinds[member.type.of].name)));
    if (member.reverses == no_id) {
      line.emplace_back(", in the order in which they were added");
    } else {
      line.insert(line.end(), {": those whose ", link(rules_.members[member.reverses]), " is this one, oldest first"});
    }
  } else if (definition.form == Form::Pool) {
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
    line = stored_values(definition.domain);
    line.insert(line.begin(), definition.form == Form::Link ? "A link to " : "An input: ");
    if (definition.base) line.insert(line.end(), {". By default it is ", formula(*definition.base)});
    if (const std::string apart = cells_set_apart_text(rules_, definition); !apart.empty())
      line.insert(line.end(), {", but for ", {apart, Span::Code}});
  }
  line.emplace_back(".");
  page.paragraph(std::move(line));
}

void ReferenceWriter::add_steps(Document& page, const Definition& definition, Id kind) const {
  Rows rows = {{{"Order"}, {"Modifier"}, {"For"}, {"Change"}, {"When"}, {"Lasts"}}};
  std::vector<Line> notes;
  int order = 0;
  for (const Step& step : definition.steps) {
    Rows added = step.layer == no_id
                     ? Rows{{{step.title()}, {}, {change(step.change, *step.amount)}, condition(step.when), {}}}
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

// A family's modifier is listed once, unless each of its members has a figure of its own.
ReferenceWriter::Rows ReferenceWriter::modifier_rows(Id member, Id layer, Id kind) const {
  Rows rows;
  for (const auto& [id, modifier] : changers_[member]) {
    const Effect& effect = rules_.effects[id];
    if (modifier->layer != layer || !rules_.is_a(kind, target_kind(effect, *modifier))) continue;
    const WrittenModifier written = written_modifier(rules_, *modifier);
    const Binding* binding = binding_read(effect, *written.amount);
    const Binding* declared = binding ? rules_.effects[modifier->effect].binding(binding->field) : nullptr;
    const bool by_family = !declared || !declared->stored;
    if (by_family ? !is_first_to_show(id, *modifier) : effect.abstract) continue;

    const Expr* amount = binding && binding->formula ? binding->formula : written.amount;
    const bool idle = amount->node == Node::Constant && amount->type == number_type &&
                      changes_nothing(modifier->change, amount->value);
    if (idle && id != modifier->effect && (!binding || !binding->stored || !is_first_to_show(id, *modifier))) continue;
    Line figure = {change(modifier->change, idle ? *written.amount : *amount)};
    if (binding && binding->stored && !idle && id == modifier->effect && binding->formula)
      figure.emplace_back(" by default");
    if (modifier->priority != 0) figure.emplace_back(join(", at priority ", modifier->priority));
    if (is_scalable(modifier->change, rules_.members[member].type)) {
      for (const Clause& scale : effect.all(ClauseKind::ScaledBy))
        figure.insert(figure.end(), {", scaled by ", {printer().formula(*scale.formula), Span::Code}});
    }
    rows.push_back({{name_of(effect)},
                    reach(*modifier),
                    figure,
                    condition(written.when),
                    {time_summary(effect, modifier->phase)}});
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
    case LayerBase::Flat:
    case LayerBase::Percent:
    case LayerBase::Factor:
      line = {join("where several are in force ", folds[static_cast<size_t>(layer.fold)], ".")};
      break;
  }
  const char* order = layer.by_priority       ? "by rising priority, then oldest first"
                      : layer.strongest_first ? "strongest first"
                                              : "oldest first";
  if (layer.fold_formula) {
    line = {join("they are taken ", order, ". The total starts at ", layer.base == LayerBase::Factor ? 1 : 0,
                 ", and each makes it "),
            formula(*layer.fold_formula), "."};
  }
  if (layer.group)
    line.insert(line.end(), {" Those with the same ", {printer().formula(*layer.group), Span::Code}, " form a group."});
  if (layer.each) {
    line.insert(line.end(), {join(layer.group ? " In each group they" : " They", " are ranked from 0, ", order,
                                  ", and each counts as "),
                             formula(*layer.each), "."});
  }
  if (layer.result) line.insert(line.end(), {" The value then becomes ", formula(*layer.result), "."});
  if (!layer.doc.empty()) line.emplace_back(" ");
  for (Span& span : doc_line(layer.doc)) line.push_back(std::move(span));
  return line;
}

// A helper that is not shown is passed through.
template <typename NextTo>
std::set<Id> ReferenceWriter::shown_neighbours(Id member, const NextTo& next_to) const {
  std::set<Id> seen = {member};
  for (std::vector<Id> waiting = {member}; !waiting.empty();) {
    const std::set<Id> found = next_to(rules_.members[waiting.back()]);
    waiting.pop_back();
    for (const Id other : found) {
      if (seen.insert(other).second && !is_shown(rules_, rules_.members[other])) waiting.push_back(other);
    }
  }
  std::erase_if(seen, [&](Id other) { return other == member || !is_shown(rules_, rules_.members[other]); });
  return seen;
}

std::set<Id> ReferenceWriter::shown_readers(Id member) const {
  return shown_neighbours(member, [&](const Member& read) { return readers_[outline_.item_of(read)]; });
}

std::set<Id> ReferenceWriter::shown_sources(Id member) const {
  return shown_neighbours(member, [&](const Member& reader) {
    std::set<Id> read;
    for (const Facts* facts : outline_.all_facts(outline_.item(reader))) {
      for (const Fact& fact : *facts) {
        for (const Id mention : fact.mentions) {
          if (outline_.items[mention].sort == ItemSort::Member) read.insert(outline_.items[mention].id);
        }
      }
    }
    return read;
  });
}

void ReferenceWriter::add_neighbours(Document& page, Id member) const {
  std::vector<const Named*> sources;
  std::vector<const Named*> readers;
  for (const Id other : shown_sources(member)) sources.push_back(&rules_.members[other]);
  for (const Id other : shown_readers(member)) readers.push_back(&rules_.members[other]);
  if (sources.empty() && readers.empty()) return;
  page.heading(2, "See also");
  if (!sources.empty()) page.bullet(links("It depends on ", sources));
  if (!readers.empty()) page.bullet(links("It goes into ", readers));
}

}  // namespace sw
