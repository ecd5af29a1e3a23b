#include "report/reference/prose.h"

#include <algorithm>
#include <bit>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/folding.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"
#include "rules/model/translation.h"

namespace sw {
namespace {

bool reads_field(const Expr& expr) {
  bool found = false;
  walk(expr, [&](const Expr& part) { found = found || part.node == Node::Field; });
  return found;
}

}  // namespace

bool is_literal(const Expr& expr) { return expr.node == Node::Constant && expr.id == no_id; }

bool is_range_draw(const Expr& expr) {
  return expr.node == Node::Draw && (expr.draw == DrawKind::Uniform || expr.draw == DrawKind::Triangular);
}

bool is_mere_name(const Expr& formula) {
  const Node node = unconverted(formula).node;
  return node == Node::Member || node == Node::Field || node == Node::OrElse;
}

void extend(Line& line, const Line& more) { line.insert(line.end(), more.begin(), more.end()); }

Line as_sentence(Line line) {
  std::erase_if(line, [](const Span& span) { return span.text.empty(); });
  if (!line.empty() && line[0].look != Span::Code) line[0].text = capitalized(line[0].text);
  return line;
}

Line Prose::fill(std::string_view phrase, const std::vector<Line>& parts) {
  Line line;
  size_t done = 0;
  for (const Blank& blank : blanks_of(phrase)) {
    if (blank.part >= parts.size()) continue;
    if (blank.begin > done) line.emplace_back(std::string(phrase.substr(done, blank.begin - done)));
    extend(line, parts[blank.part]);
    done = blank.end;
  }
  if (done < phrase.size()) line.emplace_back(std::string(phrase.substr(done)));
  return line;
}

Span Prose::link(const Named& named) const {
  const auto found = pages_.find(&named);
  return found == pages_.end() ? Span(named.title()) : Span(named.title(), Span::Link, found->second);
}

Span Prose::link_in_sentence(const Named& named) const {
  Span span = link(named);
  span.text = in_sentence(span.text);
  return span;
}

Line Prose::listed(const std::vector<Line>& items, Phrase last_pair) const {
  if (items.size() < 2) return items.empty() ? Line() : items[0];
  Line line;
  for (size_t i = 0; i + 1 < items.size(); ++i) {
    if (i > 0) line.emplace_back(", ");
    extend(line, items[i]);
  }
  return say(last_pair, line, items.back());
}

Line Prose::links(const std::vector<const Named*>& list) const {
  std::vector<Line> items;
  items.reserve(list.size());
  for (const Named* named : list) items.push_back({link(*named)});
  return all_of(items);
}

Line Prose::value(Type type, Value constant, Display display) const {
  if (type.is_choice() && constant == no_choice) return {rules_.say("none")};
  if (type.tag == Type::Effect) return {link(rules_.effects[as_mask(constant)])};
  if (type.tag == Type::Enum) return {rules_.enums[type.of].members[as_mask(constant)].title()};
  if (type == bool_type) return {constant != 0 ? rules_.say("yes") : rules_.say("no")};
  if (type == number_type) return {figure_cell(rules_, type, {constant, constant}, style(display))};
  if (type.tag != Type::Set) return {format_value(rules_, type, constant, display)};
  std::vector<std::string> titles;
  for (uint64_t mask = as_mask(constant); mask != 0; mask &= mask - 1)
    titles.push_back(rules_.enums[type.of].members[std::countr_zero(mask)].title());
  return {titles.empty() ? rules_.say("none") : comma_list(titles)};
}

Line Prose::value(Type type, const Extent& extent, Display display) const {
  if (extent.fixed()) return value(type, extent.low, display);
  if (type == number_type) return {figure_cell(rules_, type, extent, style(display))};
  return say("{} or {}", value(type, extent.low), value(type, extent.high));
}

std::vector<Line> Prose::settings(const Effect& effect, std::span<const Argument> parameters) const {
  std::vector<Line> lines;
  for (const auto& [id, given] : parameters) {
    const Field& field = rules_.fields[id];
    const Expr* usual = effect.binding(id)->formula;
    if (field.display.hidden || (usual && usual->node == Node::Constant && usual->value == given)) continue;
    lines.push_back(say("{}: {}", in_sentence(field), value(field.domain.type, given, field.display)));
  }
  return lines;
}

Line Prose::route(const Path& path) const {
  Line line = path.root == Path::Source ? say("the source") : path.root == Path::World ? say("the world") : Line();
  for (const Path::Hop& hop : path.hops) {
    const Member& by = rules_.members[hop.link];
    line = line.empty() ? Line{link_in_sentence(by)} : say("{}'s {}", line, link_in_sentence(by));
    if (hop.kind != by.type.of) line = say("{} ({} only)", line, link(rules_.kinds[hop.kind]));
  }
  return line;
}

Line Prose::assumed(Line figure, bool is_assumed) const {
  if (is_assumed) figure = say("{} (assumed)", figure);
  return figure;
}

std::optional<Value> Prose::fixed_value(const Expr& expr) const {
  if (!effect_) return constant_value(rules_, expr);
  return EffectFolder(rules_, *effect_, EffectFolder::Unknown).as_borne(is_borne_).value(expr);
}

// A constant or a `let` whose formula is short says more than its name does.
const Expr& Prose::stood_for(const Expr& converted) const {
  constexpr uint32_t most_nodes = 40;
  constexpr int deepest = 2;
  const Expr& expr = unconverted(converted);
  const Expr* behind = expr.node == Node::Constant && expr.id != no_id ? rules_.constants[expr.id].formula : nullptr;
  if (effect_ && is_own_field(expr) && !fixed_value(expr) && rules_.fields[expr.id].label.empty()) {
    const Binding* binding = effect_->binding(expr.id);
    const bool is_fixed = binding && !binding->stored && !effect_->abstract;
    if (is_fixed && depth_ < deepest) behind = binding->formula;
  }
  const bool is_short = behind && behind->size <= most_nodes &&
                        (expr.node != Node::Constant || std::ranges::all_of(behind->operands, [](const Expr* part) {
                           return part && is_literal(*part);
                         }));
  return is_short ? unconverted(*behind) : expr;
}

// A number that the words can take in, since nothing has to be said of it.
std::optional<Value> Prose::certain_value(const Expr& expr) const {
  if (expr.type != number_type || rests_on_assumption(rules_, effect_, expr)) return std::nullopt;
  const bool is_product = expr.node == Node::Operate && expr.op == Op::Multiply;
  const std::optional<Value> fixed = fixed_value(expr);
  return !fixed && is_product && (certain_value(expr[0]) == 0 || certain_value(expr[1]) == 0) ? 0 : fixed;
}

// A family's formula may have a term that one member fixes at 0, or a factor at 1.
const Expr& Prose::without_idle_terms(const Expr& converted) const {
  const Expr& expr = unconverted(converted);
  if (!effect_ || expr.node != Node::Operate || expr.operands.size() != 2) return expr;
  const bool is_sum = expr.op == Op::Add || expr.op == Op::Subtract;
  if (!is_sum && expr.op != Op::Multiply && expr.op != Op::Divide) return expr;
  const auto is_idle = [&](const Expr& part) { return reads_field(part) && certain_value(part) == (is_sum ? 0 : 1); };
  if (is_idle(expr[1])) return without_idle_terms(expr[0]);
  return (expr.op == Op::Add || expr.op == Op::Multiply) && is_idle(expr[0]) ? without_idle_terms(expr[1]) : expr;
}

Line Prose::formula(const Expr& converted, Grip needed) const {
  const Expr& written = without_idle_terms(converted);
  if (const std::optional<Value> fixed = effect_ && reads_field(written) ? fixed_value(written) : std::nullopt) {
    const Display display = written.node == Node::Field ? rules_.fields[written.id].display : Display{};
    return assumed(value(written.type, *fixed, display), rests_on_assumption(rules_, effect_, written));
  }
  const Expr& expr = without_idle_terms(stood_for(written));
  Prose inner = *this;
  inner.depth_ += &expr != &written;
  Line line = inner.bare(expr);
  const bool has_comma = is_range_draw(expr) || expr.node == Node::Match || (expr.node == Node::Let && !expr.derived) ||
                         (expr.node == Node::Query && plain_text(line).find(',') != std::string::npos);
  if ((has_comma ? Grip::If : grip_of(expr)) < needed) {
    line.insert(line.begin(), "(");
    line.emplace_back(")");
  }
  return assumed(std::move(line), written.node == Node::Constant && rests_on_assumption(rules_, effect_, written));
}

Line Prose::condition(const Expr* when) const {
  if (!when || fixed_value(*when) == 1) return {};
  if (when->node != Node::And || when->derived) return formula(*when);
  const bool first_holds = fixed_value((*when)[0]) == 1;
  return first_holds || fixed_value((*when)[1]) == 1 ? condition(when->operands[first_holds ? 1 : 0]) : formula(*when);
}

Line Prose::time(const Expr& duration) const {
  const bool is_guess = rests_on_assumption(rules_, effect_, duration);
  if (const std::optional<Value> fixed = fixed_value(duration))
    return assumed({format_duration(rules_, *fixed)}, is_guess);
  if (const auto usual =
          effect_ ? EffectFolder(rules_, *effect_, EffectFolder::AtDefaults).value(duration) : std::nullopt)
    return assumed(say("{} by default", format_duration(rules_, *usual)), is_guess);
  bool has_unit = false;
  walk(duration, [&](const Expr& part) {
    has_unit =
        has_unit || (part.node == Node::Constant && literal_text(stood_for(part)).find(' ') != std::string::npos);
  });
  if (has_unit) return formula(duration);
  if (is_mere_name(stood_for(duration))) return say("the time given by {}", formula(duration));
  const Line amount = formula(duration, Grip::Whole);
  return rules_.counts_turns ? say("{} turns", amount) : say("{} seconds", amount);
}

Line Prose::with_operator(Change how, const Line& amount) const {
  switch (how) {
    case Change::Add: return fill("+ {}", {amount});
    case Change::Subtract: return fill("- {}", {amount});
    case Change::Multiply: return fill("× {}", {amount});
    case Change::Divide: return fill("÷ {}", {amount});
    case Change::Increase: return say("increased by {}", amount);
    case Change::Reduce: return say("reduced by {}", amount);
    case Change::AtLeast: return say("at least {}", amount);
    case Change::AtMost: return say("at most {}", amount);
    case Change::Set: break;
  }
  return say("set to {}", amount);
}

Line Prose::change(Change how, Type type, const Extent& amount, Display display) const {
  if (type != number_type) return with_operator(how, value(type, amount.low));
  if (how == Change::AtLeast && amount.low >= infinite_) how = Change::Set;
  const bool is_relative = how == Change::Increase || how == Change::Reduce;
  const bool is_ratio = how == Change::Multiply || how == Change::Divide;
  FigureStyle look = style({.percent = is_relative || (display.percent && !is_ratio)});
  // Beside a percentage, "+20%" would read as twenty points.
  look.with_sign = how == Change::Add || how == Change::Subtract || (is_relative && !display.percent);
  if (!look.with_sign) return with_operator(how, {figure_text(rules_, type, amount, look)});
  const Value first = tidy(signed_amount(how, amount.low));
  const Value second = tidy(signed_amount(how, amount.high));
  const Extent moved{number::min(first, second), number::max(first, second)};
  if (moved.fixed() || moved.low < 0) return {figure_cell(rules_, type, moved, look)};
  look.with_sign = false;
  Span range = figure_cell(rules_, type, moved, look);
  range.text.insert(0, "+");
  return {range};
}

std::optional<Value> Prose::amount_for_each_stack(const Expr& amount) const {
  const auto is_stacks = [](const Expr& expr) {
    return expr.node == Node::Property && expr.property == Property::Stacks && has_implied_owner(expr);
  };
  if (is_stacks(amount)) return 1;
  if (amount.node != Node::Operate || amount.op != Op::Multiply) return std::nullopt;
  return is_stacks(amount[0]) ? fixed_value(amount[1]) : is_stacks(amount[1]) ? fixed_value(amount[0]) : std::nullopt;
}

Line Prose::change(Change how, const Expr& amount, Display display) const {
  const Expr& expr = unconverted(amount);
  const Expr& written = stood_for(expr);
  // A fraction such as 2 / 3 is exact as it stands.
  const bool is_fraction = written.node == Node::Operate && written.op == Op::Divide && is_literal(written[1]) &&
                           is_literal(written[0]) && written[1].value <= 100;
  if (const std::optional<Value> fixed = is_fraction ? std::nullopt : fixed_value(expr))
    return assumed(change(how, expr.type, {*fixed, *fixed}, display), rests_on_assumption(rules_, effect_, expr));
  if (how == Change::Set && expr.node == Node::Operate && expr[0].node == Node::Incoming) {
    if (expr.op == Op::Floor) return say("rounded down");
    if (expr.op == Op::Ceil) return say("rounded up");
    if (expr.op == Op::Round) return say("rounded");
  }
  if (const std::optional<Value> each = how <= Change::Reduce ? amount_for_each_stack(expr) : std::nullopt) {
    return assumed(say("{} for each stack", change(how, number_type, {*each, *each}, display)),
                   rests_on_assumption(rules_, effect_, expr));
  }
  if (is_range_draw(written)) return with_operator(how, say("a roll of {}", formula(expr)));
  const Grip needed = how == Change::Divide                                ? Grip::Negate
                      : how == Change::Multiply || how == Change::Subtract ? Grip::Product
                      : how == Change::Add                                 ? Grip::Sum
                                                                           : Grip::If;
  const Line words = formula(expr, needed);
  const bool has_two_signs = how <= Change::Subtract && plain_text(words).starts_with('-');
  return with_operator(how, has_two_signs ? fill("({})", {words}) : words);
}

}  // namespace sw
