// What only tests do: `expect`, and loops over presets.
#include "rules/check/checker.h"

namespace sw {

void Checker::expectation(const syntax::Stmt& stmt, Stmt& out) {
  const bool in_scenario = (scope_.allowed & does::explore) && stmt.verb != syntax::Stmt::ExpectRefused;
  if (!scope_.test && !in_scenario)
    error(stmt.place, "`expect` belongs in a test", "to stop an action with a reason, write `refuse \"reason\"`");
  if (stmt.verb == syntax::Stmt::ExpectRefused) {
    out.verb = Verb::ExpectRefused;
    const Scope outer = scope_;
    scope_.what = "`expect refused`";
    scope_.allowed &= static_cast<uint8_t>(~does::wait);
    out.body = block(stmt.body);
    scope_ = outer;
    return;
  }
  out.verb = Verb::Expect;
  const syntax::Expr& written = *stmt.value;
  if (written.shape == syntax::Shape::Range) {
    error(written.place, "a range goes with one number in each `expect`", "write `expect X in 55%..90%`");
    return;
  }
  if (written.shape == syntax::Shape::In && written[1].shape == syntax::Shape::Range) {
    if (stmt.other) error(stmt.other->place, "a range takes no `within`", "widen the range instead");
    const Expr* figure = check(written[0], number_type);
    out.value = operate(Op::GreaterEqual, bool_type, written.place, {figure, check(written[1][0], number_type)});
    out.target = check(written[1][1], number_type);
    return;
  }
  out.value = check(written, bool_type);
  learn(*out.value, true);
  if (!stmt.other || out.value->type.tag == Type::Error) return;
  out.target = check(*stmt.other, number_type);
  if (out.value->node != Node::Operate || out.value->op != Op::Equal || (*out.value)[0].type != number_type) {
    error(stmt.other->place, "`within` goes with `==` between two numbers", "write `expect A == B within 0.001`");
  }
}

// It becomes a loop over 1..n, in which each mention of the variable makes the preset of that number. So `odds` follows
// what a preset draws, just as if its name were written.
void Checker::for_presets(const syntax::Stmt& stmt, Stmt& out) {
  const syntax::Expr& loop = *stmt.value;
  const Place& place = loop[0].place;
  if (!scope_.test) {
    error(place, "only a test can go through presets", "let the test pass each one to this as an argument");
    return;
  }
  const Id kind = find(Sort::Kind, loop[0].name);
  if (kind == no_id) return;
  if (loop.items[2]) error(loop[2].place, "presets come in the order in which they are declared");

  Local& counter = tree_.locals.emplace_back(*declare(loop.variable.text, {number_type}, loop.variable.place, false));
  Expr match{.node = Node::Match, .derived = true, .type = {Type::Entity, kind}, .place = place};
  match.operands.push_back(variable(&counter, place));
  double count = 0;
  for (Id id = 0; id < rules_.presets.size(); ++id) {
    if (!rules_.presets[id].creation || rules_.presets[id].creation->type.tag == Type::Error) return;
    const Expr& creation = *rules_.presets[id].creation;
    const bool hidden = rules_.presets[id].display.hidden || rules_.kinds[creation.id].display.hidden;
    if (!rules_.is_a(creation.id, kind) || (hidden && !rules_.kinds[kind].display.hidden)) continue;
    Expr& named = tree_.exprs.emplace_back(creation);
    named.preset = id;
    match.operands.insert(match.operands.end(), {literal(number_type, ++count, place), &named});
  }
  if (count == 0) error(place, join(quote(loop[0].name.text), " has no presets to go through"));
  match.operands.push_back(nullptr);
  counter.presets = add(std::move(match));

  show(&counter);
  const Expr* where = loop.items[1] ? check(loop[1], bool_type) : nullptr;
  if (where) {
    // Asked as odds, it leaves none of the entities that it makes in the world.
    Expr& odds = tree_.exprs.emplace_back(*make(Node::Mean, number_type, where->place, {where, nullptr}));
    odds.does = does::explore | (odds.does & (does::read_now | does::survey));
    where = operate(Op::Greater, bool_type, where->place, {&odds, literal(number_type, 0, place)});
  }
  out.verb = Verb::For;
  out.value = add({.node = Node::Query,
                   .over = Over::Range,
                   .type = number_type,
                   .local = &counter,
                   .operands = {literal(number_type, 1, place), where, nullptr, literal(number_type, count, place)},
                   .place = loop.place});
  out.body = block(stmt.body);
  locals_.pop_back();
}

const Expr* Checker::preset_in_turn(const Local& counter, const Place& place) {
  if (!allow(counter.presets->does, place) || !write_out(counter.presets->size, place)) return error(place);
  Expr& mention = tree_.exprs.emplace_back(*counter.presets);
  mention.place = place;
  return &mention;
}

}  // namespace sw
