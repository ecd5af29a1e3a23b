// A sheet's headings as the names that they stand for, and its cells as values of their columns' types.
#include <algorithm>
#include <utility>

#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/describe.h"
#include "syntax/columns.h"
#include "syntax/spelling.h"

namespace sw {
namespace {

using syntax::any_spelling;

// The nearest spelling wins: the name as it is, then in lower case, then in any spelling, and then the label.
Id find_spelt(const Checker::Candidates& candidates, std::string_view words) {
  const std::string lower = syntax::column_name(words);
  const std::string spelling = any_spelling(words);
  Id best = no_id;
  int best_rank = 4;
  for (const auto& [named, id] : candidates) {
    int rank = !named->label.empty() && any_spelling(named->label) == spelling ? 3 : 4;
    if (any_spelling(named->name) == spelling) rank = syntax::column_name(named->name) == lower ? 1 : 2;
    if (named->answers_to(words) || named->answers_to(lower)) rank = 0;
    if (rank < best_rank) best = id;
    best_rank = std::min(best_rank, rank);
  }
  return best;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \n") + 1);
}

}  // namespace

Id Checker::column_meaning(const syntax::Column& column, const Named& owner, std::string_view what,
                           const std::function<Candidates()>& candidates) {
  if (std::exchange(column.all->looked_up, true)) return column.meaning;
  const Candidates known = candidates();
  std::vector<const syntax::Column*> unknown;
  for (syntax::Column& each : column.all->list) {
    each.meaning = write_out(known.size() / 4, each.target.place) ? find_spelt(known, each.target.text) : no_id;
    const auto is_mapped_there = [&](const syntax::Column& other) {
      return other.mapping && other.meaning == each.meaning;
    };
    if (!each.mapping && each.may_be_unknown && ranges::any_of(column.all->list, is_mapped_there)) each.meaning = no_id;
    const auto meant = ranges::find(known, each.meaning, &Candidates::value_type::second);
    if (meant != known.end()) mention(each.target, *meant->first);
    if (what == "member") mention_index(each.target.place, each.meaning);
    const bool was_removed = ranges::count(owner.lost_names, syntax::column_name(each.target.text)) > 0;
    if (each.meaning == no_id && !each.may_be_unknown && !was_removed) unknown.push_back(&each);
  }
  // Where each row names its own stat, some amounts are percentages and some are not.
  const auto names_stat = [&](const syntax::Column& each) {
    return what == "parameter" && each.meaning != no_id && rules_.fields[each.meaning].names_member;
  };
  if (ranges::any_of(column.all->list, names_stat)) {
    for (syntax::Column& each : column.all->list) each.mostly_percent = false;
  }
  if (unknown.empty()) return column.meaning;
  column.all->has_unknown = true;
  if (is_in_gap(owner)) return column.meaning;
  const syntax::Name& first = unknown[0]->target;
  const std::string typed = syntax::column_name(first.text);
  Suggestion suggestion(typed, diagnostics_.mentions);
  for (const auto& [named, id] : known) suggestion.consider(named->name, &named->place);
  std::vector<std::string_view> headings;
  std::string line = "ignore ";
  for (const syntax::Column* each : unknown) {
    if (each->mapping) {
      error(each->target.place, join(quote(owner.name), " has no ", what, " named ", quote(each->target.text)),
            each == unknown[0] ? suggestion.hint() : "");
      continue;
    }
    line += join(headings.empty() ? "\"" : ", \"", each->target.text, "\"");
    headings.push_back(each->target.text);
  }
  if (headings.empty()) return column.meaning;
  constexpr size_t most_listed = 8;
  const std::string guess = unknown[0]->mapping ? "" : suggestion.hint();
  error(unknown[unknown.size() - headings.size()]->target.place,
        join(headings.size() == 1 ? "unknown column: " : "unknown columns: ", quote(owner.name), " has no ", what,
             " named ", list_names(headings)),
        join(guess, guess.empty() ? "to" : " To", " leave ", headings.size() == 1 ? "it" : "them", " out, add `",
             headings.size() > most_listed ? "ignore others" : line,
             "` to the sheet's block; to read one, add `NAME from \"", headings[0], "\"`"));
  return column.meaning;
}

// `Resist (fire)` names `fire` as well.
void Checker::mention_index(const Place& place, Id cell) {
  if (cell == no_id || cell < rules_.members.size()) return;
  const std::vector<Parameter>& index = rules_.members[rules_.whole_member(cell)].context;
  for (size_t i = 0; i < index.size(); ++i) {
    const Type type = index[i].local->domain.type;
    if (type.tag == Type::Enum)
      diagnostics_.mention(place, rules_.enums[type.of].members[as_mask(rules_.member(cell).arguments[i])].place);
  }
}

Checker::Candidates Checker::members_and_cells(Id kind) {
  Candidates all;
  for (const Definition* definition : rules_.kinds[kind].definitions) {
    const Member& member = rules_.members[definition->member];
    if (member.form == Form::Slot) continue;
    if (member.takes_context) require(Need::Member, definition->member, member.place);
    all.emplace_back(&member, definition->member);
    for (Id i = 0; i < member.cell_count; ++i)
      all.emplace_back(&rules_.member(member.first_cell + i), member.first_cell + i);
  }
  return all;
}

Id Checker::member_in_cell(const syntax::Expr& cell, Id kind) {
  if (const Id exact = rules_.find_member(kind, cell.name.text); exact != no_id) return exact;
  const Candidates all = members_and_cells(kind);
  const Id found = write_out(all.size() / 4, cell.place) ? find_spelt(all, cell.name.text) : no_id;
  return found != no_id ? found : find_member(kind, {syntax::column_name(cell.name.text), cell.place});
}

// An enum's member, an effect or a preset. Null if the text names none.
const Expr* Checker::choice_in_cell(std::string_view text, Type wanted, const Place& place) {
  if (const Expr* exact = wanted.tag == Type::Enum ? enum_member(wanted.of, {text, place}) : nullptr)
    return mentioned(place, exact);
  for (const std::string& spelling : {key_spelling(syntax::lower_case(text)), any_spelling(text)}) {
    if (wanted.tag == Type::Enum) {
      const auto found = rules_.enums[wanted.of].spellings.find(spelling);
      if (found != rules_.enums[wanted.of].spellings.end())
        return mentioned(place, literal({Type::Enum, wanted.of}, found->second, place));
      continue;
    }
    for (auto [found, end] = rules_.spellings.equal_range(spelling); found != end; ++found) {
      const auto [sort, id] = found->second;
      if (sort == Sort::Effect && wanted.tag == Type::Effect && rules_.is_plain_value(wanted, id))
        return mentioned(place, literal(effect_type(id), id, place));
      if (sort != Sort::Preset || wanted.tag != Type::Entity || !require(Need::Preset, id, place)) continue;
      const Expr* made = rules_.presets[id].creation;
      if (made && rules_.fits(made->type, wanted))
        return creation({.shape = syntax::Shape::Name, .name = {rules_.presets[id].name, place}, .place = place});
    }
  }
  return nullptr;
}

const Expr* Checker::set_in_cell(const syntax::Expr& cell, Type wanted) {
  const Type item{Type::Enum, wanted.of};
  uint64_t set = 0;
  for (std::string_view rest = cell.name.text; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find_first_of(",;|/+\n"));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    const Expr* member = choice_in_cell(trimmed(part), item, cell.place);
    if (!member && !trimmed(part).empty() && syntax::lower_case(cell.name.text) != "none")
      return unknown_name({trimmed(part), cell.place}, item);
    if (member) set |= uint64_t{1} << (as_mask(member->value) % 64);
  }
  return literal(wanted, as_set(set), cell.place);
}

// Whatever its type, a cell may also hold a formula.
const Expr* Checker::sheet_cell(const syntax::Expr& cell, Type wanted) {
  if (cell.column->all->has_unknown || wanted == unknown_type) return error(cell.place);
  const std::string_view words = cell.name.text;
  const std::string lower = syntax::lower_case(words);
  const bool is_formula = words.find_first_of("[(.") != std::string_view::npos || words.starts_with("if ") ||
                          words.starts_with("match ") || words.starts_with("pick ") ||
                          rules_.find(Sort::Constant, words.substr(0, words.find(' '))) != no_id;
  if (wanted.tag == Type::Text) return text(cell);
  if (const std::optional<bool> flag = wanted == bool_type ? syntax::bool_in(lower) : std::nullopt)
    return literal(bool_type, truth(*flag), cell.place);
  if (const std::optional<Value> dice = wanted == dice_type ? syntax::dice_in(lower) : std::nullopt) {
    return number::finite(*dice)
               ? literal(dice_type, *dice, cell.place)
               : error(cell.place, join(quote(words), " does not fit: ", fault_reason(Op::AddDice, 0, 0)));
  }
  if (wanted.tag == Type::Set && !is_formula) return set_in_cell(cell, wanted);
  if (wanted.is_choice() || wanted.tag == Type::Entity) {
    if (const Expr* choice = words == "none" && wanted.optional ? nullptr : choice_in_cell(words, wanted, cell.place))
      return choice;
    if (lower == "none") return literal({Type::None}, none, cell.place);
    if (wanted.tag == Type::Enum && !is_formula) return unknown_name(cell.name, wanted);
  }
  const syntax::Expr* formula = cell.column->formula(cell, diagnostics_);
  if (!formula) return error(cell.place);
  number_cell_ = wanted == number_type && formula->shape == syntax::Shape::Name ? &cell : nullptr;
  const Expr* const checked = raw(*formula, wanted);
  number_cell_ = nullptr;
  return checked;
}

}  // namespace sw
