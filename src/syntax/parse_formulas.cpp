#include <algorithm>

#include "base/limits.h"
#include "base/ranges.h"
#include "base/text.h"
#include "syntax/parser.h"

namespace sw::syntax {
namespace {

// Words that can follow a formula, so a variable named `apply` or `emit` may stand before them.
bool follows_formula(std::string_view word) {
  static constexpr std::string_view words[] = {"into", "priority", "within", "where", "of",
                                               "to",   "by",       "on",     "from",  "order"};
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

const Expr& without_sign(const Expr& expr) {
  return expr.shape == Shape::Operate && expr.op == Op::Negate && !expr.bracketed ? without_sign(expr[0]) : expr;
}

// Arithmetic on numbers and dice alone, with no name or unit in it.
bool is_figure(const Expr& expr) {
  if (expr.shape != Shape::Operate) return expr.shape == Shape::Number || expr.shape == Shape::Dice;
  return ranges::all_of(expr.items, [](const Expr* item) { return is_figure(*item); });
}

// As in `level * 1`, where a division that follows reads as a fraction.
bool ends_in_numerator(const Expr& expr) {
  return expr.shape == Shape::Operate && expr.op == Op::Multiply && !expr.bracketed && is_figure(expr[1]);
}

}  // namespace

double unit_seconds(std::string_view word) {
  if (word == "ms") return 0.001;
  if (word.ends_with('s')) word.remove_suffix(1);
  if (word == "second") return 1;
  if (word == "minute") return 60;
  if (word == "hour") return 3600;
  return word == "turn" ? 0 : -1;
}

Expr& Parser::node(Shape shape, Place place, std::vector<const Expr*> items) {
  Expr& expr = store_.exprs.emplace_back();
  expr.shape = shape;
  expr.place = place;
  expr.items = std::move(items);
  set_depth(expr);
  return expr;
}

// A long chain of `+` is deep without being nested, and later passes recurse on it.
void Parser::set_depth(Expr& expr) {
  for (const Expr* item : expr.items) expr.depth = std::max(expr.depth, item ? item->depth + 1 : 0);
  for (const Argument& argument : expr.arguments) expr.depth = std::max(expr.depth, argument.value->depth + 1);
  if (expr.depth <= limits::tree_depth) return;
  error(expr.place, join("this formula is past the limit of ", limits::tree_depth, " operations deep"),
        "split it into several stats");
}

const Expr* Parser::formula() {
  const Nesting nesting(*this, in_brackets_);
  return binary(0);
}

// Levels, from loosest: or, and, not and comparisons, + and -, * and /.
const Expr* Parser::binary(int level) {
  if (level == 2) return comparison();
  if (level == 5) return unary();
  constexpr std::string_view signs[5][2] = {{"or", "or"}, {"and", "and"}, {}, {"+", "-"}, {"*", "/"}};
  const Token& first = peek();
  const Expr* left = binary(level + 1);
  while (at(signs[level][0]) || at(signs[level][1])) {
    const bool second = advance().text != signs[level][0];
    const Expr* right = binary(level + 1);
    const Shape shape = level == 0 ? Shape::Or : Shape::And;
    Expr& expr = node(level < 2 ? shape : Shape::Operate, since(first), {left, right});
    expr.op = static_cast<Op>(static_cast<int>(level == 4 ? Op::Multiply : Op::Add) + second);
    if (level > 2) check_reach_of_unit(expr);
    left = &expr;
  }
  return left;
}

const Expr* Parser::comparison() {
  const Token& first = peek();
  if (take_from_any_line("not")) {
    const Nesting nesting(*this, in_brackets_);
    const Expr* operand = comparison();
    Expr& expr = node(Shape::Operate, since(first), {operand});
    expr.op = Op::Not;
    return &expr;
  }
  const auto compares = [&]() -> std::optional<Op> {
    for (const Op op : {Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual, Op::Subset}) {
      if (at(spelling(op))) return op;
    }
    return std::nullopt;
  };
  const Expr* left = sum();
  Expr* expr = nullptr;
  if (const std::optional<Op> op = compares()) {
    advance();
    const Expr* right = sum();
    expr = &node(*op == Op::Subset ? Shape::In : Shape::Operate, since(first), {left, right});
    expr->op = *op;
  } else if (take("is")) {
    if (at("not") || at("none"))
      error(peek().place, "`is` takes the name of a kind", "write `not x is hero`, or `x == none`");
    const Name kind = name("the name of a kind");
    expr = &node(Shape::Is, since(first), {left});
    expr->name = kind;
  } else if (at("not") && at("in", 1)) {
    error(peek().place, "`not` goes before the whole test", "write `not fire in tags`");
  }
  if (expr && (compares() || at("is"))) {
    error(peek().place, "comparisons cannot be chained", "join them with `and`, as in `0 < x and x < 10`");
  }
  return expr ? expr : left;
}

const Expr* Parser::unary() {
  const Token& first = peek();
  if (peek().is("-") || peek().is("+")) {
    const Nesting nesting(*this, in_brackets_);
    mark(Token::Prefix);
    if (take_from_any_line("+")) return unary();
    if (take_from_any_line("-")) {
      const Expr* operand = unary();
      Expr& expr = node(Shape::Operate, since(first), {operand});
      expr.op = Op::Negate;
      return &expr;
    }
  }
  const Expr* base = postfix();
  if (diagnostics_.mentions && goes_on()) {
    for (const std::string_view unit : {"ms", "seconds", "minutes", "hours", "turns"}) offer(unit);
  }
  if (at_name() && unit_seconds(peek().text) >= 0) {
    const Name unit = name("a unit");
    Expr& timed = node(Shape::Unit, since(first), {base});
    timed.name = unit;
    base = &timed;
  }
  if (!take("^")) return base;
  const Nesting nesting(*this, in_brackets_);
  const Expr* exponent = unary();
  Expr& expr = node(Shape::Operate, since(first), {base, exponent});
  expr.op = Op::Power;
  check_reach_of_unit(expr);
  return &expr;
}

// People read `1/2 minute` and `1d4 + 1 minutes` as if the unit came last.
void Parser::check_reach_of_unit(const Expr& operation) {
  const Expr& left = operation[0];
  const Expr& right = without_sign(operation[1]);
  if (lost_ || right.shape != Shape::Unit || right.bracketed) return;
  const std::string hint = join("write `(", left.place.text(), " ", spelling(operation.op), " ",
                                operation[1].place.to(right[0].place).text(), ") ", right.name.text, "`");
  const bool is_clock_unit = unit_seconds(right.name.text) == 0 || unit_seconds(right.name.text) == 1;
  const bool adds_to_figure = (operation.op == Op::Add || operation.op == Op::Subtract) && is_figure(left);
  const bool fraction = operation.op == Op::Divide && (is_figure(left) || (ends_in_numerator(left) && !is_clock_unit));
  if (fraction || (operation.op == Op::Power && !is_clock_unit)) {
    error(operation.place, "a unit belongs only to the number just before it, so this needs brackets", hint);
  } else if (adds_to_figure && !is_clock_unit) {
    diagnostics_.warning(operation.place,
                         join("the unit belongs only to ", quote(right[0].place.text()), ", so ",
                              quote(left.place.text()), " counts in seconds"),
                         hint);
  }
}

const Expr* Parser::postfix() {
  const Token& first = peek();
  const Expr* expr = primary();
  for (;;) {
    if (take(".")) {
      const Token& word = peek();
      if (word.kind == Token::Word) {
        advance();
      } else {
        expected("a name");
      }
      Expr& dot = node(Shape::Dot, since(first), {expr});
      dot.name = {word.text, word.place};
      expr = &dot;
    } else if (at("(") && (expr->shape == Shape::Name || expr->shape == Shape::Dot || expr->shape == Shape::Call)) {
      expr = call(expr);
    } else if (at("with")) {
      expr = with(expr);
    } else {
      return expr;
    }
  }
}

const Expr* Parser::with(const Expr* creation) {
  advance();
  std::vector<const Expr*> items{creation};
  if (peek().is("[")) {
    bracketed_list("]", [&] { items.push_back(effect_use()); });
  } else {
    items.push_back(effect_use());
  }
  return &node(Shape::With, creation->place.to(tokens_[at_ - 1].place), std::move(items));
}

const Expr* Parser::effect_use() {
  const Name effect = name("the name of an effect");
  Expr& expr = node(Shape::Name, effect.place);
  expr.name = effect;
  return at("(") ? call(&expr) : &expr;
}

// Makes a range of `1` or of `i in 1`, if `..` follows.
const Expr* Parser::up_to(const Expr* first) {
  if (!take("..")) return first;
  const Expr* low = first->shape == Shape::In && !first->bracketed ? first->items[1] : first;
  const Expr* high = sum();
  const Expr* range = &node(Shape::Range, low->place.to(high->place), {low, high});
  return low == first ? range : &node(Shape::In, first->place.to(high->place), {first->items[0], range});
}

Argument Parser::argument() {
  Argument out;
  if (peek().kind == Token::Word && peek(1).is("=")) {
    out.name = name("the name of a parameter");
    advance();
  }
  out.value = up_to(formula());
  if (out.name || out.value->shape != Shape::Call || (*out.value)[0].shape != Shape::Name || !take("=")) return out;
  out.cell = out.value;
  out.name = (*out.cell)[0].name;
  out.value = formula();
  return out;
}

std::vector<Argument> Parser::arguments() {
  std::vector<Argument> list;
  if (!at("(")) return list;
  bracketed_list(")", [&] {
    const Argument argument = this->argument();
    if (!argument.name && !list.empty() && list.back().name && !list.back().name.text.starts_with(':'))
      error(argument.value->place, "an argument by position cannot follow one by name", "write `name = value`");
    list.push_back(argument);
    if (list.size() > limits::columns)
      error(argument.value->place, join("this is past the limit of ", limits::columns, " arguments"));
    // A query's `where` and `:` are kept as arguments with those names, which nothing else can have.
    for (const std::string_view part : {"where", ":"}) {
      const bool in_query = list.size() == 1 || (list.size() == 2 && list[1].name.text == ":where");
      if (!in_query || list[0].name || !at(part)) continue;
      const Name marker{part == ":" ? ":each" : ":where", advance().place};
      list.push_back({marker, formula()});
    }
  });
  return list;
}

const Expr* Parser::call(const Expr* callee) {
  std::vector<Argument> list = arguments();
  const Place place = callee->place.to(tokens_[at_ - 1].place);
  if (list.size() < 2 || !list[1].name.text.starts_with(':')) {
    Expr& expr = node(Shape::Call, place, {callee});
    expr.arguments = std::move(list);
    set_depth(expr);
    return &expr;
  }
  const Expr& over = *list[0].value;
  if (callee->shape != Shape::Name || over.shape != Shape::In || over[0].shape != Shape::Name ||
      !list.back().name.text.starts_with(':')) {
    error(list[1].name.place, join(quote(list[1].name.place.text()), " belongs in a query"),
          "write `sum(e in ring where e.level > 0: e.bonus)`; an argument by name is `level = 3`");
    return callee;
  }
  const Expr* where = list[1].name.text == ":where" ? list[1].value : nullptr;
  const Expr* each = list.back().name.text == ":each" ? list.back().value : nullptr;
  Expr& query = node(Shape::Query, place, {over.items[1], where, each});
  query.name = callee->name;
  query.variable = over[0].name;
  return &query;
}

const Expr* Parser::primary() {
  const Token& first = peek();
  if (lost_) return &node(Shape::Error, first.place);
  if (first.kind == Token::Word && !at_declaration()) return word_primary();
  if (first.kind == Token::Dice) return dice();
  if (first.kind == Token::Number) {
    Expr& expr = node(Shape::Number, advance().place);
    expr.number = first.number;
    expr.percent = first.percent;
    if (at("(")) error(peek().place, "a `*` is missing before this bracket", "write `2 * (x + 1)`");
    if (at(",") && touches_previous() && touches_previous(1) && peek(1).text.size() == 3 &&
        peek(1).text.starts_with('0') && peek(1).text[1] != '.') {
      error(peek().place, "a number cannot hold a comma", "write `1000` or `1_000`, and `0.5` for a half");
    }
    return &expr;
  }
  if (first.kind == Token::Text) {
    Expr& expr = node(Shape::Text, first.place);
    expr.name = {store_.texts.emplace_back(text_of(advance())), first.place};
    return &expr;
  }
  if (at("{")) return braced_formula();
  if (first.is("[")) {
    std::vector<const Expr*> items;
    bracketed_list("]", [&] { items.push_back(formula()); });
    return &node(Shape::List, since(first), std::move(items));
  }
  if (take_from_any_line("(")) {
    const Expr* inner = nullptr;
    {
      const Nesting nesting(*this, true);
      inner = binary(0);
      close(")", first);
    }
    Expr& expr = store_.exprs.emplace_back(*inner);
    expr.bracketed = true;
    expr.place = since(first);
    return &expr;
  }
  expected("a formula");
  return &node(Shape::Error, first.place);
}

const Expr* Parser::word_primary() {
  const Token& word = peek();
  if (word.is("if")) return conditional();
  if (word.is("match")) return arms(Shape::Match);
  if (word.is("pick") && !at("(", 1)) return arms(Shape::Pick);
  if (word.is("every") && at_name(1) && !follows_formula(peek(1).text) && unit_seconds(peek(1).text) < 0 &&
      !change_at(1) && !at("shown", 1) && !at("using", 1))
    return every();
  if ((word.is("apply") || word.is("emit")) && peek(1).kind == Token::Word && goes_on(1) &&
      (at_name(1) ? !follows_formula(peek(1).text) : at("this", 1) || at(".", 2) || at("pick", 1)))
    return apply_or_emit();
  constexpr std::pair<std::string_view, Shape> plain[] = {
      {"true", Shape::Bool}, {"false", Shape::Bool},    {"none", Shape::None},  {"self", Shape::Self},
      {"this", Shape::This}, {"source", Shape::Source}, {"world", Shape::World}};
  Shape shape = is_reserved(word.text) && !word.is("pick") ? Shape::Error : Shape::Name;
  for (const auto& [spelt, meaning] : plain) shape = word.text == spelt ? meaning : shape;
  if (shape == Shape::Error) {
    expected("a formula");
  } else {
    advance();
  }
  Expr& expr = node(shape, word.place);
  expr.name = {word.text, word.place};
  expr.number = word.is("true");
  return &expr;
}

const Expr* Parser::every() {
  const Token& first = advance();
  const bool has_word = (at("effect") || at("preset")) && at_name(1) && !follows_formula(peek(1).text);
  const Name word = has_word ? name("`effect`") : Name{};
  const Name subject = name(word.text == "effect" ? "the name of an effect" : "the name of a kind");
  Expr& expr = node(Shape::Every, since(first));
  expr.name = subject;
  expr.variable = word;
  return &expr;
}

const Expr* Parser::braced_formula() {
  const Token& first = peek();
  std::vector<Expr*> lets;
  const Expr* result = nullptr;
  mark(Token::FormulaBrace);
  braces([&] {
    if (result) return error(peek().place, "a formula in braces ends with its result", "put each `let` before that");
    if (!take("let")) {
      result = formula();
      if (goes_on() && change_at(0)) error(peek().place, "a formula in braces holds only `let` lines and its result");
      return;
    }
    Expr& let = *lets.emplace_back(&node(Shape::Let, first.place));
    let.variable = name("the name of a variable");
    if (take(":")) let.type = &store_.types.emplace_back(type_name());
    expect("=");
    let.items = {formula()};
  });
  if (!result) {
    error(since(first), "a formula in braces ends with its result", "write `{ let r = 1d6; r + r }`");
    return &node(Shape::Error, first.place);
  }
  for (; !lets.empty(); lets.pop_back()) {
    lets.back()->items.push_back(result);
    lets.back()->place = since(first);
    set_depth(*lets.back());
    result = lets.back();
  }
  return result;
}

const Expr* Parser::dice() {
  const Token& token = advance();
  const size_t letter = token.text.find('d');
  std::vector<const Expr*> parts;
  for (const std::string_view digits : {token.text.substr(0, letter), token.text.substr(letter + 1)}) {
    Expr& part = node(Shape::Number, token.place);
    part.number = parse_decimal(digits).value_or(1e308);
    parts.push_back(&part);
  }
  return &node(Shape::Dice, token.place, std::move(parts));
}

const Expr* Parser::conditional() {
  const Token& first = advance();
  const Expr* condition = formula();
  if (!take_from_any_line("then"))
    expected("`then`", peek().is("=") ? "to compare, write `==`" : "write `if C then A else B`");
  const Expr* yes = formula();
  if (!take_from_any_line("else")) expected("`else`", "a formula needs a value either way: `if C then A else B`");
  const Expr* no = formula();
  return &node(Shape::If, since(first), {condition, yes, no});
}

const Expr* Parser::arms(Shape shape) {
  const Token& first = advance();
  std::vector<const Expr*> items;
  if (shape == Shape::Match) items.push_back(formula());
  mark(Token::FormulaBrace);
  braces(
      [&] {
        const Expr* key = shape == Shape::Match && take("else") ? nullptr : formula();
        expect(":", shape == Shape::Match ? "write `walking: 2`" : "write `result: weight`");
        items.push_back(key);
        items.push_back(formula());
      },
      true);
  return &node(shape, since(first), std::move(items));
}

const Expr* Parser::apply_or_emit() {
  const Token& first = advance();
  const Nesting nesting(*this, in_brackets_);
  const bool apply = first.is("apply");
  const Expr* what = apply ? postfix() : nullptr;
  const Name subject = apply ? Name{} : name("the name of an event");
  std::vector<Argument> list = apply ? std::vector<Argument>{} : arguments();
  if (at(apply ? "on" : "to")) expected(apply ? "`to`" : "`on`");
  const Expr* target = take(apply ? "to" : "on") ? postfix() : nullptr;
  const Expr* source = apply && take("by") ? postfix() : nullptr;
  Expr& expr = node(apply ? Shape::Apply : Shape::Emit, since(first), {target, source, what});
  expr.name = subject;
  expr.arguments = std::move(list);
  set_depth(expr);
  return &expr;
}

}  // namespace sw::syntax
