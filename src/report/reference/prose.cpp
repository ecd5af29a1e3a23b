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

bool is_literal(const Expr& expr) { return expr.node == Node::Constant && expr.id == no_id; }

bool is_range_draw(const Expr& expr) {
  return expr.node == Node::Draw && (expr.draw == DrawKind::Uniform || expr.draw == DrawKind::Triangular);
}

bool reads_field(const Expr& expr) {
  bool found = false;
  walk(expr, [&](const Expr& part) { found = found || part.node == Node::Field; });
  return found;
}

std::string as_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

}  // namespace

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

Line Prose::formula(const Expr& converted, Grip needed) const {
  const Expr& written = unconverted(converted);
  if (const std::optional<Value> fixed = effect_ && reads_field(written) ? fixed_value(written) : std::nullopt) {
    const Display display = written.node == Node::Field ? rules_.fields[written.id].display : Display{};
    return assumed(value(written.type, *fixed, display), rests_on_assumption(rules_, effect_, written));
  }
  const Expr& expr = stood_for(written);
  Prose inner = *this;
  inner.depth_ += &expr != &written;
  Line line = inner.bare(expr);
  if ((is_range_draw(expr) ? Grip::If : grip_of(expr)) < needed) {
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
  const Grip needed = how == Change::Divide                                ? Grip::Negate
                      : how == Change::Multiply || how == Change::Subtract ? Grip::Product
                      : how == Change::Add && !is_range_draw(expr)         ? Grip::Sum
                                                                           : Grip::If;
  return with_operator(how, formula(expr, needed));
}

Line Prose::code(const Expr& expr) const { return {{Printer(rules_, Printer::ForPeople).formula(expr), Span::Code}}; }

Line Prose::constant(const Expr& expr) const {
  if (expr.type != number_type || std::fabs(expr.value) >= infinite_) return value(expr.type, expr.value);
  return {is_literal(expr) ? literal_text(expr) : format_number(expr.value)};
}

Line Prose::call(const Span& callee, const Expr& expr) const {
  Line line = {callee};
  for (const Expr* operand : expr.operands) {
    line.emplace_back(line.size() == 1 ? "(" : ", ");
    extend(line, formula(*operand));
  }
  if (!expr.operands.empty()) line.emplace_back(")");
  return line;
}

Line Prose::owned(const Expr& expr, const Line& thing) const {
  if (has_implied_owner(expr) || expr[0].node == Node::World || (is_borne_ && is_instance_of(*effect_, expr[0])))
    return thing;
  if (expr.node == Node::Field && expr.type == bool_type)
    return fill("{} ({})", {formula(expr[0], Grip::Whole), thing});
  Line lowered = thing;
  lowered[0].text = in_sentence(lowered[0].text);
  return say("{}'s {}", formula(expr[0], Grip::Whole), lowered);
}

Line Prose::member(const Expr& expr) const {
  const Member& read = rules_.members[expr.id];
  Line line = {pages_.contains(&read) ? link(read) : link_in_sentence(read)};
  std::vector<Line> arguments;
  for (size_t i = 1; i < expr.operands.size(); ++i) {
    const Expr* usual = read.context[i - 1].initial;
    if (!usual || !same_place(expr[i], *usual)) arguments.push_back(formula(expr[i]));
  }
  if (!arguments.empty()) line = fill("{} ({})", {line, listed(arguments, Phrase{"{}, {}"})});
  line = owned(expr, line);
  if (expr.node == Node::Member) return line;
  switch (expr.part) {
    case Part::Base: return say("base {}", line);
    case Part::PoolMin: return say("minimum {}", line);
    case Part::PoolMax: return say("maximum {}", line);
    case Part::Before:
    case Part::After: break;
  }
  return code(expr);
}

Line Prose::property(const Expr& expr) const {
  switch (expr.property) {
    case Property::Stacks: return owned(expr, say("stacks"));
    case Property::Elapsed: return owned(expr, say("time elapsed"));
    case Property::Remaining: return owned(expr, say("time left"));
    case Property::Source: return owned(expr, say("source"));
    case Property::Bearer: return owned(expr, say("bearer"));
    case Property::Active:
    case Property::Effect: break;
  }
  return code(expr);
}

Line Prose::draw(const Expr& expr) const {
  if (expr.draw == DrawKind::Chance) return say("a chance of {}", formula(expr[0], Grip::Sum));
  if (!is_range_draw(expr)) return {code(expr)[0].text};
  const Line low = formula(expr[0], Grip::Sum);
  const Line high = formula(expr[1], Grip::Sum);
  return expr.draw == DrawKind::Uniform ? say("{} to {}, at even odds", low, high)
                                        : say("{} to {}, most often near the middle", low, high);
}

// Only the plainest have words: those over all of one family on the bearer.
Line Prose::query(const Expr& expr) const {
  if (expr.over != Over::Instances || expr.id == no_id || !has_implied_owner(expr) || expr.operands[1])
    return code(expr);
  const Span family = link(rules_.effects[expr.id]);
  if (expr.query == Query::Count) return say("the count of {}", family);
  const Expr* each = expr.operands[2];
  if (!each || each->node != Node::Field || (*each)[0].local != expr.local) return code(expr);
  const std::string field = in_sentence(rules_.fields[each->id]);
  if (expr.query == Query::Sum) return say("the total {} of each {}", field, family);
  if (expr.query == Query::Max) return say("the highest {} of any {}", field, family);
  return expr.query == Query::Min ? say("the lowest {} of any {}", field, family) : code(expr);
}

Line Prose::negation(const Expr& denied) const {
  if (denied.node == Node::Same || denied.node == Node::Is) {
    const Line what = denied.node == Node::Same            ? formula(denied[1], Grip::Sum)
                      : denied[0].type.tag == Type::Entity ? Line{link(rules_.kinds[denied.id])}
                                                           : Line{link(rules_.effects[denied.id])};
    return say("{} is not {}", formula(denied[0], Grip::Sum), what);
  }
  return say("not {}", formula(denied, Grip::Negate));
}

Line Prose::membership(const Expr& item, const Expr& set) const {
  const bool is_one = item.node == Node::Operate && item.op == Op::SetOf;
  if (!is_one || set.node != Node::Constant)
    return say("{} has {}", formula(set, Grip::Sum), formula(is_one ? item[0] : item, Grip::Sum));
  std::vector<Line> choices;
  for (uint64_t mask = as_mask(set.value); mask != 0; mask &= mask - 1)
    choices.push_back(value({Type::Enum, set.type.of}, std::countr_zero(mask)));
  return say("{} is {}", formula(item[0], Grip::Sum), any_of(choices));
}

Line Prose::operation(const Expr& expr) const {
  const auto infix = [&](std::string_view pattern, Grip left = Grip::Sum, Grip right = Grip::Sum) {
    return fill(pattern, {formula(expr[0], left), formula(expr[1], right)});
  };
  switch (expr.op) {
    case Op::Negate: return fill("-{}", {formula(expr[0], Grip::Power)});
    case Op::Not: return negation(unconverted(expr[0]));
    case Op::Add: return infix("{} + {}", Grip::Sum, Grip::Product);
    case Op::Subtract: return infix("{} - {}", Grip::Sum, Grip::Product);
    case Op::Multiply: return infix("{} × {}", Grip::Product, Grip::Negate);
    case Op::Divide: return infix("{} / {}", Grip::Product, Grip::Negate);
    case Op::Power: return infix("{} ^ {}", Grip::Whole, Grip::Whole);
    case Op::Equal: return infix(rules_.say("{} is {}"));
    case Op::NotEqual: return infix(rules_.say("{} is not {}"));
    case Op::Less: return infix("{} < {}");
    case Op::LessEqual: return infix("{} ≤ {}");
    case Op::Greater: return infix("{} > {}");
    case Op::GreaterEqual: return infix("{} ≥ {}");
    case Op::Subset: return membership(expr[0], expr[1]);
    case Op::Superset: return membership(expr[1], expr[0]);
    case Op::SetOf: return formula(expr[0]);
    case Op::Union:
    case Op::Without:
    case Op::Chosen:
    case Op::DiceOf:
    case Op::MakeDice:
    case Op::AddDice:
    case Op::DicePart: return code(expr);
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::Round:
    case Op::RoundEven:
    case Op::Abs:
    case Op::Sign:
    case Op::Sqrt:
    case Op::Ln:
    case Op::Exp:
    case Op::Log10:
    case Op::Mod:
    case Op::Min:
    case Op::Max: break;
  }
  return call(std::string(spelling(expr.op)), expr);
}

// "Haste's rank is 2" says that there is a Haste.
Line Prose::conjunction(const Expr& expr) const {
  const bool is_presence =
      expr[0].node == Node::Exists && expr[0][0].node == Node::InForce && has_implied_owner(expr[0][0]);
  bool is_implied = false;
  if (is_presence && expr[1].node == Node::Operate && is_comparison(expr[1].op)) {
    walk(expr[1], [&](const Expr& part) {
      is_implied = is_implied || (part.node == Node::InForce && part.id == expr[0][0].id && has_implied_owner(part));
    });
  }
  const Line second = formula(expr[1], Grip::And);
  return is_implied ? second : say("{} and {}", formula(expr[0], Grip::And), second);
}

Line Prose::bare(const Expr& expr) const {
  if (const std::optional<Shorthand> written = shorthand_of(expr)) {
    if (written->form != Shorthand::InSet) return code(expr);
    return membership({.node = Node::Operate, .op = Op::SetOf, .operands = {written->other}}, *written->subject);
  }
  switch (expr.node) {
    case Node::Constant: return constant(expr);
    case Node::Local: return expr.local->name.empty() ? say("the bearer") : Line{as_words(expr.local->name)};
    case Node::Incoming: return say("the value so far");
    case Node::Self: return say("the bearer");
    case Node::Operate: return operation(expr);
    case Node::Clamp: return call("clamp", expr);
    case Node::Lerp: return call("lerp", expr);
    case Node::And: return conjunction(expr);
    case Node::Or: return say("{} or {}", formula(expr[0], Grip::Not), formula(expr[1], Grip::Not));
    case Node::Same: return say("{} is {}", formula(expr[0], Grip::Sum), formula(expr[1], Grip::Sum));
    case Node::If:
      if (unconverted(expr[2]).node == Node::If)
        return say("{} if {}; {}", formula(expr[1], Grip::Or), formula(expr[0], Grip::Or), formula(expr[2]));
      return say("{} if {}, otherwise {}", formula(expr[1], Grip::Or), formula(expr[0], Grip::Or), formula(expr[2]));
    case Node::Call: return call(in_sentence(rules_.functions[expr.id]), expr);
    case Node::Table: return call(link(rules_.tables[expr.id]), expr);
    case Node::Exists:
    case Node::OrElse: return formula(expr[0]);
    case Node::Is:
      return say("{} is {}", formula(expr[0], Grip::Sum),
                 expr[0].type.tag == Type::Entity ? link(rules_.kinds[expr.id]) : link(rules_.effects[expr.id]));
    case Node::Member:
    case Node::Part: return member(expr);
    case Node::Field: return owned(expr, {in_sentence(rules_.fields[expr.id])});
    case Node::Attribute:
      return say("{}'s {}", formula(expr[0], Grip::Whole),
                 expr[0].type.tag == Type::Enum ? in_sentence(rules_.attributes[expr.id])
                                                : in_sentence(rules_.fields[expr.id]));
    case Node::Property: return property(expr);
    case Node::InForce: return owned(expr, {link(rules_.effects[expr.id])});
    case Node::Draw: return draw(expr);
    case Node::Query: return query(expr);
    case Node::Outcome:
    case Node::This:
    case Node::World:
    case Node::Now:
    case Node::Match:
    case Node::Let:
    case Node::Listed:
    case Node::Create:
    case Node::Apply:
    case Node::Emit:
    case Node::Act:
    case Node::Mean: break;
  }
  return code(expr);
}

}  // namespace sw
