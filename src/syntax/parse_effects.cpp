#include <algorithm>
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
  if (peek().is("{")) braces([&] { effect_item(out); });
  return out;
}

void Parser::effect_item(Effect& out) {
  const Token& first = peek();
  if (at_modifier()) {
    out.modifiers.push_back(modifier());
  } else if (at_handler()) {
    out.handlers.push_back(handler());
  } else if (take("let")) {
    Parameter& let = out.lets.emplace_back();
    let.doc = doc_of(first);
    head(let, "the name of a formula");
    if (take(":")) let.type = type_name();
    expect("=");
    let.initial = formula();
  } else if (at("phase")) {
    out.phases.push_back(phase());
  } else if (Clause found; clause(found)) {
    found.place = since(first);
    out.clauses.push_back(std::move(found));
  } else if (first.kind == Token::Word && (at("+", 1) || at("-", 1) || at("*", 1) || at(":", 1) || at("by", 2))) {
    advance();
    change();
  } else {
    Suggestion suggestion(first.text);
    for (const ClauseInfo& info : clause_table) suggestion.consider(info.first_word());
    for (const std::string_view word : {"phase", "every", "whenever", "on", "let"}) suggestion.consider(word);
    expected(
        "a modifier, a clause or a handler",
        suggestion.hint("write `speed += 2` or `lasts 5 seconds`; statements go in a handler such as `on start { }`"));
  }
}

bool Parser::clause(Clause& out) {
  const auto* const info =
      std::ranges::find_if(clause_table, [&](const ClauseInfo& row) { return at(row.first_word()); });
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
      if (out.names[0].text == "extend" && take("up") && expect("to")) out.formula = formula();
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
      out.modifiers.push_back(modifier());
    } else if (at_handler()) {
      out.handlers.push_back(handler());
    } else {
      expected("a modifier or a handler", "clauses belong to the whole effect, outside its phases");
    }
  });
  return out;
}

bool Parser::at_modifier() const {
  const size_t member = at("self") && at(".", 1) ? 2 : 0;
  return at_name(member) && goes_on(member + 1) && change_at(member + 1);
}

Modifier Parser::modifier() {
  const Token& first = peek();
  Modifier out;
  if (take("self")) advance();
  out.member = name("the name of a stat");
  out.change = change();
  out.amount = formula();
  for (;;) {
    if (!out.layer && take("into")) {
      out.layer = name("the name of a layer");
    } else if (!out.priority && take("priority")) {
      out.priority = formula();
    } else if (!out.when && take_from_any_line("when")) {
      out.when = formula();
    } else {
      break;
    }
  }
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
