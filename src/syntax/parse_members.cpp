#include "base/limits.h"
#include "base/text.h"
#include "syntax/parser.h"

namespace sw::syntax {

TypeName Parser::type_name() {
  TypeName type;
  if (peek().is("set") && peek(1).is("of") && take_from_any_line("set") && take("of")) type.form = TypeName::Set;
  // A pack may have a kind or an enum of either name.
  const bool name_follows = at_name(1) && !(at("shown", 1) && (at("as", 2) || at("with", 2)));
  if (name_follows && take("many")) type.form = TypeName::Many;
  if (name_follows && take("effect")) type.form = TypeName::Effect;
  type.name = name("a type");
  range(type);
  return type;
}

void Parser::range(TypeName& type) {
  if (!take("in")) return;
  type.low = sum();
  expect("..", "a range is written `1..20`");
  const bool open_top = at_item_end() || at("=") || at("{") || at(",") || at(")") || (at("shown") && !at_item_end(1)) ||
                        (at("not") && at("shown", 1)) || (at("lower") && at("is", 1));
  if (open_top) tokens_[at_ - 1].role = Token::OpenRange;
  if (!open_top) type.high = sum();
}

std::vector<Parameter> Parser::parameters() {
  std::vector<Parameter> list;
  if (!at("(")) return list;
  bracketed_list(")", [&] {
    Parameter& parameter = list.emplace_back();
    head(parameter, "the name of a parameter");
    if (take(":")) {
      parameter.type = type_name();
    } else {
      range(parameter.type);
    }
    display(parameter.display);
    if (take("=")) parameter.initial = formula();
    display(parameter.display);
    if (list.size() > limits::parameters) {
      error(parameter.name.place, join("this is past the limit of ", limits::parameters, " parameters"));
    }
  });
  return list;
}

Member Parser::member(Decl& decl) {
  Member out;
  const std::string_view word = decl.keyword.text;
  if (word == "slot") {
    expect("holds", "write `slot head holds 1`");
    out.formula = formula();
    display(decl.display);
    return out;
  }
  if (word != "link") out.context = parameters();
  label(decl);
  if (word == "link") {
    expect(":", "write `link owner: entity`");
    out.type = type_name();
    if (out.type.form == TypeName::Many && take("by")) out.by = name("the name of a link");
    display(decl.display);
    return out;
  }
  if (take(":")) {
    out.type = type_name();
  } else {
    range(out.type);
  }
  display(decl.display);
  if (word == "pool") {
    pool(out);
  } else {
    expect("=", word == "input" ? "an input needs a default, as in `input level: int = 1`"
                                : "write `stat speed = 2 * agility`");
    out.formula = formula();
    display(decl.display);
    if (take("using")) out.pipeline = name("the name of a pipeline");
    display(decl.display);
    out.has_steps = out.pipeline || peek().is("{");
    if (peek().is("{")) out.steps = steps();
  }
  display(decl.display);
  return out;
}

void Parser::pool(Member& out) {
  if (!out.type.low) expected("`in` and the pool's bounds", "write `pool hp in 0..max_hp`");
  if (!peek().is("{")) return;
  braces([&] {
    const Name first = one_of({"starts", "on"});
    const Name line = first.text == "on" ? one_of({"raise", "lower"}) : first;
    const bool repeated = (line.text == "starts" && out.formula) || (line.text == "raise" && out.on_raise) ||
                          (line.text == "lower" && out.on_lower);
    if (repeated) error(first.place, join("this pool already has ", quote(first.place.to(line.place).excerpt())));
    if (line.text == "starts") out.formula = formula();
    if (line.text == "raise") out.on_raise = one_of({"keep", "shift", "scale"});
    if (line.text == "lower") out.on_lower = one_of({"clamp", "shift", "scale"});
  });
}

void Parser::display(Display& out) {
  for (;;) {
    if (at("not") && at("shown", 1)) {
      at_ += 2;
      out.hidden = true;
      continue;
    }
    if (at("lower") && at("is", 1)) {
      at_ += 2;
      out.lower_is_better = expect("better");
      continue;
    }
    if (!take("shown")) return;
    do {
      if (one_of({"as", "with"}).text == "as") {
        out.percent = expect("percent");
        continue;
      }
      const double count = peek().number;
      if (peek().kind != Token::Number || count > 15 || count != std::floor(count)) return expected("0 to 15 decimals");
      if (out.decimals >= 0) return error(peek().place, "the number of decimals is given twice");
      advance();
      out.decimals = static_cast<int>(count);
      one_of({"decimals", "decimal"});
    } while (at("with") || at("as"));
  }
}

std::vector<Step> Parser::steps() {
  std::vector<Step> list;
  braces(
      [&] {
        Step& step = list.emplace_back();
        step.doc = doc_of(peek());
        step.layer = at("layer") && at_name(1) && take("layer");
        if (change_at(0)) error(peek().place, "a step needs a name", "write `bonus: += 2`");
        head(step, step.layer ? "the name of a layer" : "the name of a step");
        mark(peek().is(":") ? Token::StepColon : Token::Plain);
        if (!step.layer) step_body(step);
      },
      false, drop_last(list));
  return list;
}

void Parser::step_body(Step& step) {
  expect(":", "a step is written `name: += 2`, and a layer `layer name`");
  step.change = change();
  step.amount = formula();
  if (take_from_any_line("when")) step.when = formula();
}

Layer Parser::layer() {
  Layer out;
  expect(":", "write `layer items: flat`");
  out.base = one_of({"flat", "percent", "factor", "override", "limits", "sequence"});
  if (!peek().is("{")) return out;
  braces([&] {
    const Name line = one_of({"order", "each", "fold", "group", "result"});
    const bool repeated = (line.text == "order" && out.order) || (line.text == "fold" && out.fold) ||
                          (line.text == "each" && out.each) || (line.text == "group" && out.group) ||
                          (line.text == "result" && out.result);
    if (repeated) error(line.place, join("this layer already has ", quote(line.text)));
    if (line.text == "order") out.order = one_of({"applied", "strongest", "priority"});
    if (line.text == "each") out.each = formula();
    if (line.text == "group" && expect("by")) out.group = formula();
    if (line.text == "result") out.result = formula();
    if (line.text != "fold") return;
    if (at_name() && at_item_end(1) && !at("amount") && !at("total")) {
      out.fold = one_of({"sum", "product", "max", "min"});
    } else {
      out.fold = {peek().text, peek().place};
      out.fold_formula = formula();
    }
  });
  return out;
}

}  // namespace sw::syntax
