// Calls of functions, actions, tables, members with parameters, and built-ins.
#include <algorithm>
#include <utility>

#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

struct BuiltIn {
  std::string_view name;
  std::vector<std::string_view> parameters;
  Node node = Node::Operate;
  Op op = Op::Add;
  DrawKind draw = DrawKind::Dice;
};

std::vector<BuiltIn> built_ins() {
  std::vector<BuiltIn> list{{"mod", {"a", "b"}, Node::Operate, Op::Mod},
                            {"min", {"a", "b"}, Node::Operate, Op::Min},
                            {"max", {"a", "b"}, Node::Operate, Op::Max},
                            {"clamp", {"x", "lo", "hi"}, Node::Clamp},
                            {"lerp", {"a", "b", "t"}, Node::Lerp},
                            {"dice", {"n", "sides"}, Node::Draw, {}, DrawKind::Dice},
                            {"keep_highest", {"k", "n", "sides"}, Node::Draw, {}, DrawKind::KeepHighest},
                            {"keep_lowest", {"k", "n", "sides"}, Node::Draw, {}, DrawKind::KeepLowest},
                            {"uniform", {"lo", "hi"}, Node::Draw, {}, DrawKind::Uniform},
                            {"triangular", {"lo", "hi"}, Node::Draw, {}, DrawKind::Triangular},
                            {"chance", {"p"}, Node::Draw, {}, DrawKind::Chance}};
  for (const Op op : {Op::Floor, Op::Ceil, Op::Trunc, Op::Round, Op::RoundEven, Op::Abs, Op::Sign, Op::Sqrt, Op::Ln,
                      Op::Log10, Op::Exp}) {
    list.push_back({spelling(op), {"x"}, Node::Operate, op});
  }
  return list;
}

const std::vector<BuiltIn>& all_built_ins() {
  static const std::vector<BuiltIn> list = built_ins();
  return list;
}

const BuiltIn* find_built_in(std::string_view word) {
  const auto found = ranges::find(all_built_ins(), word, &BuiltIn::name);
  return found == all_built_ins().end() ? nullptr : &*found;
}

bool is_query(std::string_view word) { return ranges::find(query_words, word) != std::end(query_words); }
bool is_mean(std::string_view word) { return word == "odds" || word == "mean"; }

bool is_built_in(std::string_view word) {
  return find_built_in(word) || is_query(word) || is_mean(word) || word == "explode";
}

// A declaration hides a built-in, though not inside the packs that its own pack uses.
bool is_in_sight(const Named& declared, const syntax::Name& call) {
  return !declared.origin || declared.origin->pack_number <= call.place.source->pack_number || !is_built_in(call.text);
}

// As in `min(x, 1,500)`, where any number of arguments is right.
bool looks_like_thousands(std::string_view text) {
  return text.size() > 4 && text[text.size() - 4] == ',' &&
         text.find_first_not_of("0123456789,") == std::string_view::npos;
}

}  // namespace

void Checker::consider_built_ins(Suggestion& suggestion) {
  for (const BuiltIn& known : all_built_ins()) suggestion.consider(known.name);
  for (const std::string_view known : query_words) suggestion.consider(known);
  for (const std::string_view known : {"explode", "throw", "odds", "mean"}) suggestion.offer(known);
}

const Expr* Checker::call(const syntax::Expr& expr, Type hint) {
  const syntax::Expr& callee = expr[0];
  if (callee.shape == syntax::Shape::Dot) {
    if (const Expr* part = step_call(expr)) return part;
    return context_call(*dot(callee, true), expr);
  }
  if (callee.shape != syntax::Shape::Name) return creation(expr);
  const std::string_view word = callee.name.text;
  const Id member_id = scope_.self == no_id ? no_id : rules_.find_member(self_kind(), word);
  const auto declared = rules_.call_names.find(word);
  if (member_id != no_id && rules_.members[member_id].takes_context &&
      is_in_sight(rules_.members[member_id], callee.name)) {
    mention(callee.name, rules_.members[member_id]);
    if (hides_by_rename(rules_.members[member_id], callee.name)) return error(expr.place);
    return context_call(*member(self(callee.place), member_id, callee.place, true), expr);
  }
  if (declared != rules_.call_names.end() && is_in_sight(rules_.named(declared->second), callee.name)) {
    mention(callee.name, rules_.named(declared->second));
    if (hides_by_rename(rules_.named(declared->second), callee.name)) return error(expr.place);
    return declared_call(declared->second, expr);
  }
  for (const Sort sort : {Sort::Kind, Sort::Preset}) {
    const Id id = rules_.find(sort, word);
    if (id == no_id || !is_in_sight(rules_.named({sort, id}), callee.name)) continue;
    return hides_by_rename(rules_.named({sort, id}), callee.name) ? error(expr.place) : creation(expr);
  }
  if (is_mean(word)) return mean(expr);
  if (word == "explode") return explode(expr);
  if (word == "dice" && hint == dice_type && expr.arguments.size() == 2 && has_no_named_argument(expr)) {
    return dice_operation(Op::MakeDice, expr.place,
                          {check(*expr.arguments[0].value, number_type), check(*expr.arguments[1].value, number_type)});
  }
  if (const Expr* found = built_in(expr)) return found;

  if (rules_.find(Sort::Effect, word) != no_id) {
    return error(expr.place, join(quote(word), " is an effect, which is applied and not called"),
                 join("write `apply ", expr.place.excerpt(), " to X`, or `entity() with ...`"));
  }
  const bool is_member = std::any_of(rules_.kinds.begin(), rules_.kinds.end(),
                                     [&](const Kind& kind) { return kind.members.contains(word); });
  if (is_member || find_local(word)) return context_call(*name(callee, hint, true), expr);
  if (diagnostics_.full()) return error(expr.place);
  Suggestion suggestion(word, diagnostics_.mentions);
  consider_built_ins(suggestion);
  for (const auto* names : {&rules_.call_names, &rules_.type_names, &rules_.value_names}) {
    for (const auto& [known, symbol] : *names) suggestion.consider(known, &rules_.named(symbol).place);
  }
  for (const Member& known : rules_.members) suggestion.consider(known.name, &known.place);
  std::string advice = suggestion.hint();
  if (word == "throw")
    return error(expr.place, "a `throw` gives several dice, and not one value",
                 "go through them, as in `sum(d in throw(4, 1d6) where d.rank < 3: d.face)`");
  if (word == "pick") advice = "write `pick(e in ring)`, or `pick { 1: 70, 2: 30 }`";
  if (word == "pow") advice = "write `a ^ b`";
  if (word == "log") advice = "write `ln` or `log10`";
  if (word == "random" || word == "rand") advice = "write `uniform(1, 6)`, `1d6` or `chance(20%)`";
  return error(callee.place, join("there is no function, action, kind or preset named ", quote(word)), advice);
}

// Reports a call that was perhaps written for something else, whose name a `rename` has since given to `callee`.
bool Checker::hides_by_rename(const Named& callee, const syntax::Name& word) {
  if (!callee.was_renamed_to(word.text)) return false;
  bool hides = is_built_in(word.text);
  for (const Sort sort : {Sort::Function, Sort::Table, Sort::Action, Sort::Kind, Sort::Preset}) {
    const Id id = rules_.find(sort, word.text);
    hides |= id != no_id && &rules_.named({sort, id}) != &callee;
  }
  if (hides)
    error(word.place,
          join(quote(word.text), " has two meanings here, since ", quote(callee.place.text()), " was renamed to it"),
          "choose another new name");
  return hides;
}

// Reports an argument by position that may have been written for another parameter.
bool Checker::is_steady(const Named& callee, size_t position, const Place& place) {
  if (position < callee.steady_positions) return true;
  error(place, join("a change to ", quote(callee.name), " has moved what this position stands for"),
        "write `name = value`");
  return false;
}

bool Checker::has_no_named_argument(const syntax::Expr& call) {
  const auto named = ranges::find_if(call.arguments, [](const syntax::Argument& given) { return bool(given.name); });
  if (named == call.arguments.end()) return true;
  error(named->name.place, join(quote(call[0].name.text), " takes no argument by name here"),
        join("leave out `", named->name.text, " =`; to compare, write `==`"));
  return false;
}

// Fills `out` with an argument or a default for each parameter. Without `fill`, null stands for what is not given.
bool Checker::arguments(const Named& callee, std::span<const Parameter> parameters, const syntax::Expr& expr,
                        std::vector<const Expr*>& out, bool fill) {
  std::vector<const Expr*> given(parameters.size());
  std::vector<std::string_view> names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  const std::string has = names.empty() ? "it has no parameters" : join("it has ", list_names(names, "and"));
  const auto fail = [&](const Place& place, std::string message, std::string hint) {
    if (!is_in_gap(callee)) error(place, std::move(message), std::move(hint));
    return false;
  };
  for (size_t i = 0; i < expr.arguments.size(); ++i) {
    const syntax::Argument& argument = expr.arguments[i];
    const Place& place = argument.name ? argument.name.place : argument.value->place;
    if (!argument.name && !is_steady(callee, i, place)) return false;
    const size_t slot = argument.name ? find_named(parameters, argument.name.text) : i;
    if (slot >= parameters.size()) {
      if (!argument.name) return fail(place, join("too many arguments for ", quote(callee.name)), has);
      Suggestion suggestion(argument.name.text, diagnostics_.mentions);
      for (const Parameter& known : parameters) suggestion.consider(known.name, &known.place);
      return fail(place, join(quote(callee.name), " has no parameter named ", quote(argument.name.text)),
                  suggestion.hint(has));
    }
    mention(argument.name, parameters[slot]);
    if (argument.cell) return fail(argument.cell->place, "a parameter has no index", {});
    if (given[slot]) return fail(place, join(quote(names[slot]), " is given twice"), {});
    const Domain& domain = parameters[slot].local->domain;
    given[slot] = check(*argument.value, domain.type);
    check_fits(*given[slot], names[slot], domain);
  }
  if (!fill) out = given;
  for (size_t i = 0; fill && i < parameters.size(); ++i) {
    if (!given[i] && !parameters[i].initial)
      return fail(expr.place, join(quote(callee.name), " needs a value for ", quote(names[i])), has);
    if (!given[i] && !allow(parameters[i].initial->does, expr.place)) return false;
    out.push_back(given[i] ? given[i] : parameters[i].initial);
  }
  return true;
}

const Expr* Checker::declared_call(Symbol symbol, const syntax::Expr& expr) {
  const Named& callee = rules_.named(symbol);
  Expr out{.id = symbol.id, .place = expr.place};
  const auto recursion = [&] {
    return error(expr.place, join(quote(callee.name), " would have to call itself"), "functions do not recurse");
  };
  if (symbol.sort == Sort::Table) {
    if (!require(Need::Table, symbol.id, expr.place)) return recursion();
    if (const Table& table = rules_.tables[symbol.id]; !table.parameters.empty()) {
      if (!arguments(table, table.parameters, expr, out.operands) || table.keys.empty()) return error(expr.place);
      return make(Node::Table, number_type, expr.place, std::move(out.operands), symbol.id);
    }
    if (expr.arguments.size() != 1)
      return error(expr.place, "a table is called with one number", join("write `", callee.name, "(x)`"));
    if (!has_no_named_argument(expr)) return error(expr.place);
    const Type type = rules_.tables[symbol.id].keys.empty() ? Type{} : number_type;
    return make(Node::Table, type, expr.place, {check(*expr.arguments[0].value, number_type)}, symbol.id);
  }
  if (symbol.sort == Sort::Function) {
    if (!require(Need::Function, symbol.id, expr.place)) return recursion();
    const Function& function = rules_.functions[symbol.id];
    if (!function.body || !arguments(function, function.parameters, expr, out.operands)) return error(expr.place);
    out.node = Node::Call;
    out.type = function.body->type;
    return allow(function.body->does, expr.place) ? add(std::move(out)) : error(expr.place);
  }
  const Action& action = rules_.actions[symbol.id];
  out.does = does::write | does::draw | (action.scenario ? does::wait : 0);
  if (!allow(out.does, expr.place)) return error(expr.place);
  require(Need::Signature, symbol.id, expr.place);
  require(Need::Action, symbol.id, expr.place);
  out.node = Node::Act;
  out.type = action.result;
  return arguments(action, action.parameters, expr, out.operands) ? add(std::move(out)) : error(expr.place);
}

const Expr* Checker::own_member(Id id, const syntax::Expr& written) {
  const bool called = written.shape == syntax::Shape::Call;
  const Expr* read = member(self(written.place), id, written.place, called);
  return called ? context_call(*read, written) : read;
}

const Expr* Checker::context_call(const Expr& member, const syntax::Expr& expr) {
  if (member.type.tag == Type::Error) return &member;
  if (member.node != Node::Member || rules_.members[member.id].context.empty()) {
    return error(expr.place, join(quote(member.place.excerpt()), " takes no arguments"),
                 "leave the brackets out; to multiply, write `*`");
  }
  const Member& callee = rules_.members[member.id];
  Expr out = member;
  out.place = expr.place;
  out.operands.resize(1);
  if (!arguments(callee, callee.context, expr, out.operands)) return error(expr.place);
  if (expr.arguments.empty() && !callee.stores_cells()) out.operands.resize(1);
  return add(std::move(out));
}

// `evasion.before(stance)`. Null if the call is not of that shape.
const Expr* Checker::step_call(const syntax::Expr& expr) {
  const syntax::Expr& callee = expr[0];
  const std::string_view word = callee.name.text;
  const auto is_context = [&](const Kind& kind) {
    const auto found = kind.members.find(word);
    return found != kind.members.end() && rules_.members[found->second].takes_context;
  };
  if ((word != "before" && word != "after") || std::any_of(rules_.kinds.begin(), rules_.kinds.end(), is_context))
    return nullptr;
  const Expr* subject = raw(callee[0], {});
  if (subject->type.tag == Type::Error) return subject;
  if (subject->node != Node::Member || expr.arguments.size() != 1 ||
      expr.arguments[0].value->shape != syntax::Shape::Name) {
    return error(expr.place, join(quote(word), " reads a stat part-way"), join("write `evasion.", word, "(step)`"));
  }
  if (!has_no_named_argument(expr)) return error(expr.place);
  const syntax::Name& step = expr.arguments[0].value->name;
  const std::vector<Step>& steps = rules_.definition((*subject)[0].type.of, subject->id).steps;
  if (!write_out(steps.size(), expr.place)) return error(expr.place);
  const Id position = find_named(steps, step.text);
  if (position == no_id) {
    if (is_in_gap(rules_.members[subject->id])) return error(expr.place);
    Suggestion suggestion(step.text, diagnostics_.mentions);
    for (const Step& known : steps) suggestion.consider(known.name, &known.place);
    return error(step.place,
                 join(quote(rules_.members[subject->id].name), " has no step or layer named ", quote(step.text)),
                 suggestion.hint());
  }
  mention(step, steps[position]);
  Expr out = *subject;
  out.node = Node::Part;
  out.part = word == "before" ? Part::Before : Part::After;
  out.step = step.text;
  out.place = expr.place;
  return add(std::move(out));
}

// Null if there is no such built-in.
const Expr* Checker::built_in(const syntax::Expr& expr) {
  const bool literal_dice = expr.shape == syntax::Shape::Dice;
  const std::string_view word = literal_dice ? "dice" : expr[0].name.text;
  if (expr.arguments.size() == 1 && is_query(word)) {
    const syntax::Expr& over = *expr.arguments[0].value;
    const bool bound = over.shape == syntax::Shape::In && over[0].shape == syntax::Shape::Name;
    if (bound || (word != "min" && word != "max")) {
      if (!has_no_named_argument(expr)) return error(expr.place);
      return query(expr[0].name, bound ? over[0].name : syntax::Name{}, bound ? over[1] : over, nullptr, nullptr,
                   expr.place);
    }
  }
  const BuiltIn* const found = find_built_in(word);
  if (!found) return nullptr;
  Expr out{.node = found->node, .op = found->op, .draw = found->draw, .type = number_type, .place = expr.place};
  if (literal_dice) {
    out.operands = {check(expr[0], number_type), check(expr[1], number_type)};
  } else if ((word == "min" || word == "max") && expr.arguments.size() > 2) {
    if (!has_no_named_argument(expr)) return error(expr.place);
    const Expr* so_far = check(*expr.arguments[0].value, number_type);
    for (size_t i = 1; i < expr.arguments.size(); ++i) {
      if (const Place both = expr.arguments[i - 1].value->place.to(expr.arguments[i].value->place);
          looks_like_thousands(both.text())) {
        diagnostics_.warning(both, join(quote(both.text()), " is two numbers here"),
                             "leave the comma out for one number, or put a space after it");
      }
      so_far = operate(found->op, number_type, expr.place, {so_far, check(*expr.arguments[i].value, number_type)});
    }
    return so_far;
  } else {
    const Local any_number{.domain = {number_type}};
    std::vector<Parameter> parameters;
    parameters.reserve(found->parameters.size());
    for (const std::string_view parameter : found->parameters)
      parameters.push_back({{std::string(parameter)}, &any_number});
    if (!arguments({std::string(word)}, parameters, expr, out.operands)) return error(expr.place);
  }
  if (out.node != Node::Draw) return add(std::move(out));

  out.does = does::draw;
  if (out.draw == DrawKind::Chance) out.type = bool_type;
  std::vector<double> fixed;
  for (const Expr* operand : out.operands) {
    if (operand->node == Node::Constant && operand->type == number_type) fixed.push_back(operand->value);
  }
  Draw draw;
  const std::string problem = fixed.size() == out.operands.size() ? make_draw(out.draw, fixed, draw) : "";
  if (!problem.empty()) return error(expr.place, problem);
  if (out.draw == DrawKind::Chance && !fixed.empty() && fixed[0] > 1) {
    diagnostics_.warning(expr.place, "a chance above 1 is always true",
                         join("for a percentage, write `", fixed[0], "%`"));
  }
  return allow(does::draw, expr.place) ? add(std::move(out)) : error(expr.place);
}

const Expr* Checker::mean(const syntax::Expr& expr) {
  const bool odds = expr[0].name.text == "odds";
  const size_t count = expr.arguments.size();
  if (count == 0 || count > 2 || expr.arguments[0].name || (count == 2 && expr.arguments[1].name.text != "trials")) {
    return error(expr.place, join(quote(expr[0].name.text), " takes one formula"),
                 "to sample it, add `trials = 10_000`");
  }
  if (!allow(does::explore, expr.place)) return error(expr.place);
  const Expr* trials = count == 2 ? check(*expr.arguments[1].value, number_type) : nullptr;
  const uint8_t allowed = std::exchange(scope_.allowed, in_scenarios);
  const Expr* formula = check(*expr.arguments[0].value, odds ? bool_type : number_type);
  scope_.allowed = allowed;
  const Expr* whole = make(Node::Mean, number_type, expr.place, {formula, trials});
  // Whatever the formula does is undone, so only the asking is left.
  Expr& out = tree_.exprs.emplace_back(*whole);
  out.does = does::explore | (out.does & (does::read_now | does::survey)) | (trials ? trials->does : 0);
  return &out;
}

}  // namespace sw
