#include "base/text.h"
#include "syntax/parser.h"

namespace sw::syntax {

std::optional<Change> Parser::change_at(size_t ahead) const {
  for (const Change change : {Change::Add, Change::Subtract, Change::Multiply, Change::Divide, Change::Set}) {
    if (peek(ahead).is(spelling(change))) return change;
  }
  const auto words = [&](std::string_view first, std::string_view second) {
    return peek(ahead).is(first) && peek(ahead + 1).is(second);
  };
  if (words("increased", "by")) return Change::Increase;
  if (words("reduced", "by")) return Change::Reduce;
  if (words("at", "least")) return Change::AtLeast;
  if (words("at", "most")) return Change::AtMost;
  return std::nullopt;
}

Change Parser::change() {
  const std::optional<Change> found = change_at(0);
  if (!found || lost_) {
    expected("an operator", "use `+=`, `-=`, `*=`, `/=`, `=`, `increased by`, `reduced by`, `at least` or `at most`");
    return Change::Set;
  }
  if (advance().kind == Token::Word) advance();
  return *found;
}

// A statement's or clause's word is a plain name when an operator or a dot follows it.
bool Parser::at_keyword(std::string_view word) const {
  return at(word) && !(goes_on(1) && (change_at(1) || at(".", 1)));
}

bool Parser::take_keyword(std::string_view word) { return at_keyword(word) && take(word); }

Block Parser::block() {
  Block body;
  braces([&] { body.push_back(statement()); }, false, [&](size_t) { body.pop_back(); });
  return body;
}

const Stmt* Parser::statement() {
  const Token& first = peek();
  Stmt& stmt = store_.stmts.emplace_back();
  if (first.kind == Token::Sign && !first.is("(")) {
    expected("a statement", "to go on with a formula, end the line before with its operator");
  } else if (!keyword_statement(stmt)) {
    stmt.value = formula();
    if (goes_on() && change_at(0)) {
      stmt.verb = Stmt::Assign;
      stmt.target = stmt.value;
      stmt.change = change();
      stmt.value = formula();
    }
  }
  if (!stmt.place.source) stmt.place = since(first);
  if (at("when")) error(peek().place, "`when` belongs to steps and modifiers", "in a statement, write `if C { ... }`");
  return &stmt;
}

bool Parser::keyword_statement(Stmt& stmt) {
  const Token& first = peek();
  const auto starts = [&](std::string_view word, Stmt::Verb verb) {
    if (!take_keyword(word)) return false;
    stmt.verb = verb;
    return true;
  };
  if (starts("let", Stmt::Let)) {
    stmt.name = name("the name of a variable");
    if (take(":")) stmt.type = type_name();
    expect("=");
    stmt.value = formula();
  } else if (starts("if", Stmt::If)) {
    if_statement(stmt);
  } else if (starts("while", Stmt::While) || starts("repeat", Stmt::Repeat)) {
    stmt.value = formula();
    stmt.place = since(first);
    stmt.body = block();
  } else if (starts("for", Stmt::For)) {
    for_statement(stmt);
  } else if (starts("return", Stmt::Return)) {
    if (!at_item_end()) stmt.value = formula();
  } else if (starts("refuse", Stmt::Refuse)) {
    stmt.text = text("the reason");
  } else if (starts("remove", Stmt::Remove)) {
    stmt.value = postfix();
    if (take("from")) stmt.target = postfix();
    if (take("by")) stmt.other = postfix();
  } else if (starts("destroy", Stmt::Destroy)) {
    if (!at_item_end()) stmt.value = postfix();
  } else if (starts("batch", Stmt::Batch)) {
    stmt.place = first.place;
    stmt.body = block();
  } else if (starts("wait", Stmt::Wait)) {
    stmt.value = formula();
  } else if (starts("expect", Stmt::Expect)) {
    expect_statement(stmt);
  } else {
    return starts("cancel", Stmt::Cancel);
  }
  return true;
}

void Parser::if_statement(Stmt& stmt) {
  const Token& first = tokens_[at_ - 1];
  stmt.value = formula();
  stmt.place = since(first);
  if (at("then"))
    error(peek().place, "an `if` statement takes braces, not `then`", "write `if C { ... } else { ... }`");
  stmt.body = block();
  if (!take_from_any_line("else")) return;
  const Nesting nesting(*this, false);
  stmt.otherwise = at("if") ? Block{statement()} : block();
}

void Parser::for_statement(Stmt& stmt) {
  const Token& first = tokens_[at_ - 1];
  const Name variable = name("the name of a variable");
  expect("in", "write `for e in target.poison { ... }`");
  const Expr* source = up_to(sum());
  const Expr* where = take("where") ? formula() : nullptr;
  const Expr* order = take("order") && expect("by") ? formula() : nullptr;
  stmt.place = since(first);
  Expr& query = node(Shape::Query, stmt.place, {source, where, order});
  query.name = {"for", first.place};
  query.variable = variable;
  stmt.value = &query;
  stmt.body = block();
}

void Parser::expect_statement(Stmt& stmt) {
  const bool statement_follows = at("(", 1) || (peek(1).kind == Token::Word && !at("and", 1) && !at("or", 1));
  if (at("refused") && goes_on(1) && statement_follows) {
    advance();
    const Nesting nesting(*this, false);
    stmt.verb = Stmt::ExpectRefused;
    stmt.body = {statement()};
    return;
  }
  stmt.value = up_to(formula());
  if (take("within")) stmt.other = formula();
}

}  // namespace sw::syntax
