// What the figures of effects and of presets share: how one is written, and tables of those that move.
#include <algorithm>
#include <array>
#include <numeric>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/worked_figures.h"
#include "report/shown.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

// A player is on every floor in turn, so the world's numbers have more rows than an item's.
std::vector<Value> world_points(const Rules& rules, Id input, Value usual) {
  constexpr double most_listed = 50;
  const Domain& domain = rules.definition(world_kind, input).domain;
  std::vector<Value> points = points_of(rules, rules.members[input], domain, usual);
  if (domain.type != number_type) return points;
  if (domain.whole && domain.high - domain.low < most_listed) {
    points.resize(static_cast<size_t>(domain.high - domain.low) + 1);
    std::iota(points.begin(), points.end(), domain.low);
  }
  return points.empty() ? whole_points(domain.low, usual, domain.high) : points;
}

}  // namespace

// The first few one by one, and then round numbers up to the top.
std::vector<Value> whole_points(double low, double usual, double high) {
  constexpr double most_listed = 16;
  constexpr double near_points = 10;
  const bool is_short = high - low < most_listed;
  const double first = number::finite(low) && (is_short || usual + near_points > high) ? low : usual;
  const double last = is_short ? high : number::min(high, first + near_points);
  std::vector<Value> points(static_cast<size_t>(last - first) + 1);
  std::iota(points.begin(), points.end(), first);
  if (!number::finite(high) || last == high) return points;
  double step = 5;
  for (bool doubles = true; (high - last) / step > near_points / 2; doubles = !doubles) step *= doubles ? 2 : 5;
  for (int i = 1; (std::floor(last / step) + i) * step < high; ++i)
    points.push_back((std::floor(last / step) + i) * step);
  points.push_back(high);
  return points;
}

std::vector<Value> points_of(const Rules& rules, const Named& subject, const Domain& domain,
                             std::optional<Value> usual) {
  constexpr size_t most_choices = 24;
  std::vector<Value> points;
  if (domain.type == bool_type) return {0, 1};
  if (domain.type.tag == Type::Enum) {
    const std::vector<Named>& members = rules.enums[domain.type.of].members;
    for (size_t i = 0; i < members.size() && members.size() <= most_choices; ++i) {
      if (!members[i].display.hidden) points.push_back(static_cast<Value>(i));
    }
  }
  if (domain.type != number_type) return points;
  const bool is_bounded = number::finite(domain.low) && number::finite(domain.high);
  constexpr std::array<std::string_view, 6> grades{"level", "lvl", "rank", "tier", "grade", "upgrades"};
  const bool is_grade = std::ranges::any_of(
      grades, [&](std::string_view word) { return subject.name == word || subject.name.ends_with(join("_", word)); });
  const Value start = usual.value_or(number::finite(domain.low) ? domain.low : 1);
  if (is_grade || (domain.whole && is_bounded)) return whole_points(domain.low, start, domain.high);
  constexpr int steps = 5;
  for (int i = 0; is_bounded && i <= steps; ++i)
    points.push_back(tidy(std::lerp(domain.low, domain.high, 1.0 * i / steps)));
  return points;
}

// `name` and `group` are the call's own.
std::string figure_key(std::string_view name) {
  std::string key;
  for (const char c : name) {
    if (c != ')' && c != ' ') key += c == '(' || c == ',' ? '_' : c;
  }
  return key == "name" || key == "group" ? key + "_" : key;
}

void tell_keys_apart(Figures& figures) {
  std::set<std::string> taken;
  for (Figure& figure : figures) {
    const std::string stem = figure.key;
    for (int number = 2; !taken.insert(figure.key).second; ++number) figure.key = join(stem, "_", number);
  }
}

bool find_columns(FigureTable& table) {
  for (const Figures& row : table.rows) {
    for (const Figure& figure : row) {
      if (figure.is_idle || find_figure(table.columns, figure.key)) continue;
      const auto differs = [&](const Figures& other) {
        const Figure* same = find_figure(other, figure.key);
        return !same || plain_text(same->text) != plain_text(figure.text);
      };
      const bool is_axis = figure.subject && figure.subject == table.subject;
      if (!is_axis && std::ranges::any_of(table.rows, differs)) table.columns.push_back(figure);
    }
  }
  std::ranges::stable_partition(table.columns, [](const Figure& column) { return !column.is_term; });
  // A row of gaps would claim that it does nothing there, where it may be refused, or need more than was tried.
  const bool gaps_mislead = table.type.is_choice() || std::ranges::any_of(table.columns, &Figure::is_on_bearer);
  for (size_t i = table.rows.size(); i-- > 0;) {
    size_t gaps = 0;
    for (const Figure& column : table.columns) {
      if (find_figure(table.rows[i], column.key)) continue;
      table.rows[i].push_back(
          {.key = column.key, .text = {{"—", Span::Figure, "0"}}, .value = not_seen, .is_idle = true});
      ++gaps;
    }
    if (!gaps_mislead || gaps == 0 || gaps < table.columns.size()) continue;
    table.rows.erase(table.rows.begin() + static_cast<ptrdiff_t>(i));
    table.points.erase(table.points.begin() + static_cast<ptrdiff_t>(i));
  }
  return !table.columns.empty();
}

bool changes_nothing(Change how, Value amount) {
  return how < Change::Multiply ? amount == 0 : how < Change::Set && amount == 1;
}

std::optional<std::pair<Id, Id>> ends_of_roll(const Definition& definition) {
  if (definition.form != Form::Roll) return std::nullopt;
  const Expr& base = unconverted(*definition.base);
  const auto is_own_member = [](const Expr* end) {
    return end->node == Node::Member && end->operands.size() == 1 && has_implied_owner(*end);
  };
  if (!is_range_draw(base) || !std::ranges::all_of(base.operands, is_own_member)) return std::nullopt;
  return std::pair(base[0].id, base[1].id);
}

std::vector<Value> all_outcomes(Session& session, const std::string& formula) {
  Problems ignored;
  const std::shared_ptr<Snippet> question = session.compile(formula, "STAT", ignored);
  Odds odds;
  if (!question || session.follow(*question, *question->formula, 0, odds) != Status::Ok || odds.unresolved > 0 ||
      !odds.objections().empty())
    return {};
  std::vector<Value> values(odds.outcomes.size());
  std::ranges::transform(odds.outcomes, values.begin(), &Odds::Outcome::value);
  return values;
}

const Figure* find_figure(const Figures& figures, std::string_view key) {
  const auto found = std::ranges::find(figures, key, &Figure::key);
  return found == figures.end() ? nullptr : &*found;
}

FigureFinder::FigureFinder(std::shared_ptr<const Pack> pack, const Prose& prose, const WorldOptions& options)
    : pack_(std::move(pack)), rules_(pack_->rules), prose_(prose), options_(options) {
  Problems ignored;
  session_ = Session::open(pack_, {.world = options}, ignored);
}

Figure FigureFinder::plain_figure(const Named& named, Type type, Extent value) const {
  const Line text = prose_.value(type, value, named.display);
  const bool is_blank = type.is_choice() ? value.low == no_choice : value.low == 0 && type.tag != Type::Text;
  return {.key = figure_key(named.name),
          .label = {prose_.link(named)},
          .text = text,
          .type = type,
          .value = value,
          .subject = &named,
          .is_idle = (value.fixed() && is_blank) || plain_text(text).empty()};
}

Figure FigureFinder::member_figure(Id member, Extent value) const {
  Figure figure = plain_figure(rules_.member(member), rules_.member(member).type, value);
  figure.member = member;
  return figure;
}

Figure FigureFinder::change_figure(Id id, Change how, Type type, Extent amount) const {
  const Member& member = rules_.member(id);
  Figure figure = plain_figure(member, type, amount);
  figure.member = id;
  figure.change = how;
  figure.is_idle = type == number_type && amount.fixed() && changes_nothing(how, amount.low);
  // What takes the place of a mere 0 is simply the value.
  const Expr* base = rules_.kinds[member.kind].definitions[member.position]->base;
  const bool fills_in =
      how == Change::Set && (type != number_type || (base && constant_value(rules_, *base) == 0 && amount.high != 0));
  if (!fills_in) figure.text = prose_.change(how, type, amount, member.display);
  return figure;
}

// So that they also cover `more`, which came of another draw.
void FigureFinder::widen(Figures& figures, const Figures& more) const {
  for (Figure& figure : figures) figure.is_conditional = figure.is_conditional || !find_figure(more, figure.key);
  for (const Figure& other : more) {
    const auto figure = std::ranges::find(figures, other.key, &Figure::key);
    if (figure == figures.end()) {
      figures.push_back(other);
      figures.back().is_conditional = true;
    } else if (plain_text(figure->text) != plain_text(other.text)) {
      figure->is_idle = figure->is_idle && other.is_idle;
      if (figure->type != number_type || !figure->value.seen() || !figure->subject || figure->change != other.change) {
        figure->text = prose_.say("varies");
        figure->value = not_seen;
        continue;
      }
      figure->value.widen(other.value.low);
      figure->value.widen(other.value.high);
      figure->text = figure->change ? change_figure(figure->member, *figure->change, number_type, figure->value).text
                                    : plain_figure(*figure->subject, number_type, figure->value).text;
    }
  }
}

// A lowest and a highest damage are one figure to a player, as long as they read as a range.
void FigureFinder::join_ranges(Id kind, Figures& figures) const {
  for (const Definition* definition : rules_.kinds[kind].definitions) {
    const auto ends = ends_of_roll(*definition);
    if (!ends || !is_shown(rules_, rules_.members[definition->member])) continue;
    const auto low = std::ranges::find(figures, figure_key(rules_.members[ends->first].name), &Figure::key);
    const auto high = std::ranges::find(figures, figure_key(rules_.members[ends->second].name), &Figure::key);
    if (low == figures.end() || high == figures.end() || low == high || low->change != high->change ||
        low->is_conditional != high->is_conditional || (low->change != Change::Set && low->change != Change::Add) ||
        !low->value.fixed() || !high->value.fixed() || !low->value.seen() || !high->value.seen())
      continue;
    const auto starts_at_zero = [&](Id end) { return constant_value(rules_, *rules_.definition(kind, end).base) == 0; };
    const bool is_bonus = low->change == Change::Add && !(starts_at_zero(ends->first) && starts_at_zero(ends->second));
    if (low->value.low > high->value.low || (is_bonus && low->value.low < 0)) continue;
    Figure range = member_figure(definition->member, {low->value.low, high->value.low});
    if (is_bonus) range.text[0].text.insert(0, "+");
    range.change = low->change;
    range.basis = low->basis;
    range.basis.take(high->basis);
    range.whose = low->whose;
    range.is_idle = low->is_idle && high->is_idle;
    range.is_conditional = low->is_conditional;
    range.is_on_bearer = low->is_on_bearer || high->is_on_bearer;
    range.modifiers = low->modifiers;
    range.modifiers.insert(range.modifiers.end(), high->modifiers.begin(), high->modifiers.end());
    *low = std::move(range);
    figures.erase(high);
  }
}

void FigureFinder::finish(Figures& figures) const {
  tell_keys_apart(figures);
  for (Figure& figure : figures) figure.text = prose_.assumed(std::move(figure.text), figure.basis.is_assumed);
}

void FigureFinder::add_world_tables(Figures& usual, std::vector<FigureTable>& tables,
                                    const std::function<Figures(const Argument&)>& figures_at) const {
  Basis all;
  for (const Figure& figure : usual) all.take(figure.basis);
  std::vector<std::pair<size_t, Argument>> added;  // Each table's place, and its input at its default.
  for (const Id id : all.world_inputs) {
    const Member& input = rules_.members[id];
    Value start = 0;
    if (!session_ || !is_shown(rules_, input) || input.takes_context ||
        session_->world().get_base(session_->world().world_entity(), id, start) != Status::Ok)
      continue;
    const bool is_taken = std::ranges::count(tables, input.name, &FigureTable::key) > 0;
    FigureTable table{is_taken ? "world_" + input.name : input.name,
                      input.title(),
                      input.type,
                      input.display,
                      world_points(rules_, id, start),
                      &input};
    for (const Value point : table.points) table.rows.push_back(figures_at({id, point}));
    find_columns(table);
    // That a switch is off goes without saying.
    if (input.type != bool_type || start != 0) added.push_back({tables.size(), {id, start}});
    tables.push_back(std::move(table));
  }
  for (const auto& [place, start] : added) {
    const FigureTable& table = tables[place];
    for (Figure& figure : usual) note_setting(table, start, figure);
    for (FigureTable& other : tables) {
      for (Figures& row : other.rows) {
        for (Figure& figure : row) {
          if (&other != &table) note_setting(table, start, figure);
        }
      }
    }
  }
  std::erase_if(tables, [](const FigureTable& table) { return table.columns.empty(); });
}

// "15 at depth 1", if it moves with that input, or may do so between or beyond the table's rows.
void FigureFinder::note_setting(const FigureTable& table, const Argument& setting, Figure& figure) const {
  const Domain& domain = rules_.definition(world_kind, setting.id).domain;
  const auto rows = static_cast<double>(table.points.size());
  const bool has_all = table.type == number_type ? domain.whole && rows > domain.high - domain.low : rows > 0;
  if (!figure.basis.world_inputs.contains(setting.id) || (has_all && !find_figure(table.columns, figure.key))) return;
  const Span name = prose_.link_in_sentence(*table.subject);
  const Line point = prose_.value(table.type, setting.value, table.display);
  figure.text = table.type == number_type ? prose_.say("{} at {} {}", figure.text, name, point)
                                          : prose_.say("{} ({}: {})", figure.text, name, point);
}

}  // namespace sw
