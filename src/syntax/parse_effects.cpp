#include <algorithm>
#include <array>
#include <tuple>

#include "base/ranges.h"
#include "base/text.h"
#include "syntax/parser.h"

namespace sw::syntax {

Effect Parser::effect(Decl& decl, bool abstract) {
  Effect out;
  out.abstract = abstract;
  out.parameters = parameters();
  label(decl);
  if (take(":")) {
    do {
      const Name parent = name("the name of a parent effect");
      out.parents.push_back({parent, arguments()});
    } while (take(","));
  }
  for (;;) {
    if (!out.bearer && take("for")) {
      out.bearer = name("the bearer's kind");
    } else if (!out.source && take("by")) {
      out.source = name("the source's kind");
    } else {
      break;
    }
  }
  display(decl.display);
  if (!peek().is("{")) return out;
  const auto lists = std::tie(out.modifiers, out.auras, out.handlers, out.lets, out.phases, out.clauses);
  const auto count = [](const auto&... list) { return std::array{list.size()...}; };
  auto counts = std::apply(count, lists);
  const auto item = [&] {
    counts = std::apply(count, lists);
    effect_item(out);
  };
  braces(item, false, [&](size_t first) {
    size_t i = 0;
    std::apply([&](auto&... list) { (list.resize(counts[i++]), ...); }, lists);
    note_lost_names(first);
  });
  return out;
}

void Parser::effect_item(Effect& out) {
  const Token& first = peek();
  if (at_modifier()) {
    modifier(out.modifiers);
  } else if (at_aura()) {
    out.auras.push_back(aura());
  } else if (at_handler()) {
    out.handlers.push_back(handler());
  } else if (take("let")) {
    Parameter& let = out.lets.emplace_back();
    let.doc = doc_of(first);
    head(let, "the name of a formula");
    if (take(":")) let.type = type_name();
    expect("=");
    let.initial = formula();
    display(let.display);
  } else if (at("phase")) {
    out.phases.push_back(phase());
  } else if (Clause found; clause(found)) {
    found.place = since(first);
    out.clauses.push_back(std::move(found));
  } else if (first.kind == Token::Word && (at("+", 1) || at("-", 1) || at("*", 1) || at(":", 1) || at("by", 2))) {
    advance();
    change();
  } else {
    Suggestion suggestion(first.text, diagnostics_.mentions);
    for (const ClauseInfo& info : clause_table) suggestion.consider(info.first_word());
    for (const std::string_view word : {"phase", "every", "whenever", "on", "let", "gives"}) suggestion.consider(word);
    expected(
        "a modifier, a clause or a handler",
        suggestion.hint("write `speed += 2` or `lasts 5 seconds`; statements go in a handler such as `on start { }`"));
  }
}

bool Parser::clause(Clause& out) {
  const auto* const info = ranges::find_if(clause_table, [&](const ClauseInfo& row) { return at(row.first_word()); });
  if (info == std::end(clause_table)) return false;
  advance();
  switch (out.kind = info->kind) {
    case ClauseKind::Uses:
      if (!at_item_end(1)) out.formula = formula();
      out.names.push_back(name("the name of a slot"));
      break;
    case ClauseKind::Requires:
      out.formula = formula();
      if (take_from_any_line("else")) out.text = text("the reason");
      break;
    case ClauseKind::Pace:
      out.formula = formula();
      if (take_from_any_line("when")) out.when = formula();
      break;
    case ClauseKind::ScaledBy:
      expect("by", "write `scaled by stacks`");
      out.formula = formula();
      break;
    case ClauseKind::Replaces:
    case ClauseKind::Excludes: do { out.names.push_back(name("the name of an effect"));
      } while (take(","));
      break;
    case ClauseKind::ActiveWhen:
      if (!take_from_any_line("when")) expected("`when`");
      out.formula = formula();
      break;
    case ClauseKind::OnlyStrongest:
      expect("strongest");
      if (take("by")) out.formula = formula();
      break;
    case ClauseKind::Lasts:
    case ClauseKind::LastsEvents:
    case ClauseKind::LastsWhile: lasts_clause(out); break;
    case ClauseKind::Again:
      out.names.push_back(one_of({"refresh", "restart", "extend", "ignore", "separate"}));
      if ((out.names[0].text == "extend" || out.names[0].text == "separate") && take("up") && expect("to"))
        out.formula = formula();
      break;
    case ClauseKind::PerSource: expect("source"); break;
    case ClauseKind::StacksUpTo:
      if (expect("up", "write `stacks up to 5`")) expect("to");
      out.formula = formula();
      break;
  }
  return true;
}

void Parser::lasts_clause(Clause& out) {
  if (at("forever") || (at("for") && !at_item_end(1))) {
    error(peek().place, "`lasts` takes a duration",
          "write `lasts 5 seconds`, or leave it out for an effect that stays");
  }
  if (take("while")) out.kind = ClauseKind::LastsWhile;
  out.formula = formula();
  if (out.kind == ClauseKind::LastsWhile || !take("of")) return;
  out.kind = ClauseKind::LastsEvents;
  out.names.push_back(name("the name of an event"));
  out.on_source = take("on") && expect("source");
}

Phase Parser::phase() {
  const Token& first = advance();
  Phase out;
  out.doc = doc_of(first);
  // A word is the phase's name if a duration starts right after it.
  const Token& second = peek(1);
  const bool word_starts_formula = second.kind == Token::Word && unit_seconds(second.text) < 0;
  const bool literal = second.kind == Token::Number || second.kind == Token::Dice || second.kind == Token::Text;
  if (at_name() && goes_on(1) && (literal || word_starts_formula || (second.is("(") && !touches_previous(1)))) {
    out.name = name("the name of a phase");
  }
  label(out);
  if (!take("forever")) out.duration = formula();
  out.place = since(first);
  if (!peek().is("{")) return out;
  braces([&] {
    if (at_modifier()) {
      modifier(out.modifiers);
    } else if (at_handler()) {
      out.handlers.push_back(handler());
    } else {
      expected("a modifier or a handler", "clauses belong to the whole effect, outside its phases");
    }
  });
  return out;
}

// A `for`, or a path with perhaps some arguments, and then an operator.
bool Parser::at_modifier() const {
  if (at("for") && at_name(1) && at("in", 2)) return true;
  size_t next = 0;
  while (peek(next).kind == Token::Word && goes_on(next) && at(".", next + 1)) next += 2;
  if (!at_name(next++)) return false;
  if (at("(", next)) {
    for (int depth = 0; (depth += peek(next).is("(") - peek(next).is(")")) > 0; ++next) {
      if (peek(next).kind == Token::End) return false;
    }
    ++next;
  }
  return goes_on(next) && change_at(next);
}

// A `for` adds all the modifiers that it holds.
void Parser::modifier(std::vector<Modifier>& out, std::vector<Loop> loops) {
  const Token& first = peek();
  if (at("for") && at("in", 2)) {
    advance();
    const Name variable = name("the name of a variable");
    advance();
    const Expr* path = postfix();
    if (at(".."))
      error(peek().place, "this `for` goes along links",
            "for some cells of a member, write `slots += 1 when circle <= 3`");
    loops.push_back({variable, path, take("where") ? formula() : nullptr});
    return braces([&] {
      if (at_modifier()) return modifier(out, loops);
      expected("a modifier", "this `for` holds only modifiers; statements go in a handler such as `on start { }`");
    });
  }
  Modifier line{std::move(loops)};
  const Expr* target = postfix();
  if (target->shape == Shape::Call) target = (line.call = target)->items[0];
  if (target->shape == Shape::Dot && (*target)[0].shape != Shape::Self) line.owner = target->items[0];
  line.member = target->name;
  line.change = change();
  line.amount = formula();
  for (;;) {
    if (!line.layer && take("into")) {
      line.layer = name("the name of a layer");
    } else if (!line.priority && take("priority")) {
      line.priority = formula();
    } else if (!line.when && take_from_any_line("when")) {
      line.when = formula();
    } else {
      break;
    }
  }
  line.place = since(first);
  out.push_back(std::move(line));
}

Aura Parser::aura() {
  const Token& first = advance();
  Aura out{effect_use()};
  expect("to", "write `gives rallied to party.members`");
  out.path = postfix();
  if (at("when")) error(peek().place, "`gives` chooses its targets with `where`", "write `where target.hp > 0`");
  if (take("where")) out.where = formula();
  out.place = since(first);
  return out;
}

bool Parser::at_handler() const {
  const size_t word = at("always") ? 1 : 0;
  return at("on", word) || at("every", word) || at("whenever", word);
}

Handler Parser::handler() {
  const Token& first = peek();
  Handler out;
  out.always = take("always");
  const Token& word = advance();
  if (!word.is("on")) {
    out.word = word.is("every") ? Handler::Every : Handler::Whenever;
    out.formula = formula();
  } else if (at("change") && !peek(1).is("{")) {
    advance();
    out.word = Handler::OnChange;
    out.formula = formula();
  } else if (at("applying") && at("(", 1)) {
    advance();
    out.word = Handler::OnApplying;
    mark(Token::Arguments);
    const Token& opener = advance();
    out.variable = name("a name for the effect that is landing");
    expect(":", "write `on applying(e: debuff)`");
    out.subject = name("the name of an effect");
    close(")", opener);
  } else {
    out.subject = name("the name of an event");
    if (at("(")) error(peek().place, "a handler does not list its event's parameters", "it reads them by their names");
  }
  out.always |= take("always");
  if (take("priority")) out.priority = formula();
  out.always |= take("always");
  out.place = since(first);
  out.body = block();
  return out;
}

}  // namespace sw::syntax
