// Layers, functions and actions.
#include <algorithm>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/declare/builder.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

const syntax::Expr* first_returned(const syntax::Block& body) {
  for (const syntax::Stmt* stmt : body) {
    if (stmt->verb == syntax::Stmt::Return && stmt->value) return stmt->value;
    for (const syntax::Block* inner : {&stmt->body, &stmt->otherwise}) {
      if (const syntax::Expr* found = first_returned(*inner)) return found;
    }
  }
  return nullptr;
}

// A default cannot see the other parameters, so a constant of the same name would be read in the place of one.
void check_reads_no_parameter(const Expr& initial, const syntax::Parameter& own,
                              const std::vector<syntax::Parameter>& all, Diagnostics& diagnostics) {
  walk(initial, [&](const Expr& read) {
    if (read.node != Node::Constant || read.id == no_id || !own.initial->place.contains(read.place)) return;
    const std::string_view name = read.place.text();
    const auto is_named = [&](const syntax::Parameter& other) { return &other != &own && other.answers_to(name); };
    if (ranges::none_of(all, is_named)) return;
    diagnostics.error(read.place, join(quote(name), " is both a constant and a parameter"),
                      "a default here cannot read another parameter; rename one of the two");
  });
}

Type result_type(Checker& check, const syntax::TypeName& written) {
  const Type type = check.domain(written).type;
  return {type.tag, type.of, type.is_choice()};
}

template <typename E>
E position_in(std::initializer_list<std::string_view> words, std::string_view word) {
  return static_cast<E>(std::find(words.begin(), words.end(), word) - words.begin());
}

}  // namespace

void Builder::declare_layer(const syntax::Decl& decl) {
  if (rules_.layers.size() == limits::layers) {
    diagnostics_.error(decl.name.place, join("the pack is past the limit of ", limits::layers, " layers"));
    return;
  }
  const syntax::Layer& written = *decl.as<syntax::Layer>();
  Layer& layer = add_named(rules_.layers, Sort::Layer, decl);
  layer_decls_.push_back(&decl);
  layer.base = position_in<LayerBase>({"flat", "percent", "factor", "override", "limits"}, written.base.text);
  layer.fold = layer.base == LayerBase::Factor ? Fold::Product : Fold::Sum;
  layer.by_priority = written.order.text == "priority";
  if (written.fold && !written.fold_formula)
    layer.fold = position_in<Fold>({"sum", "product", "max", "min"}, written.fold.text);
  layer.strongest_first = written.order.text == "strongest";
  if (!has_total(layer.base) && (written.fold || layer.strongest_first)) {
    diagnostics_.error(written.fold ? written.fold.place : written.order.place,
                       join("this would be ignored in a layer built on ", quote(written.base.text)),
                       "`order strongest` and `fold` are for layers built on `flat`, `percent` and `factor`");
  }
  for (const syntax::Expr* formula : {written.group, written.result}) {
    if (!formula || has_total(layer.base)) continue;
    diagnostics_.error(formula->place, join("this would be ignored in a layer built on ", quote(written.base.text)),
                       "`group by` and `result` are for layers built on `flat`, `percent` and `factor`");
  }
  if (written.group && !written.each && !written.fold_formula)
    diagnostics_.warning(written.group->place, "`group by` changes only `rank`, which nothing here reads",
                         "add a line such as `each if rank == 0 then amount else 0`");
}

void Builder::complete_layer(Layer& layer, const syntax::Layer& written) {
  layer.amount = checker().declare("amount", {number_type}, layer.place, false);
  layer.rank = checker().declare("rank", {number_type}, layer.place, false);
  layer.total = checker().declare("total", {number_type}, layer.place, false);
  layer.effect = checker().declare("effect", {effect_type(no_id)}, layer.place, false);
  const auto formula = [&](const syntax::Expr* line, std::string_view what, Type type,
                           std::initializer_list<const Local*> in_sight) -> const Expr* {
    Checker check = checker({.what = what, .incoming = number_type, .in_layer = true});
    for (const Local* local : in_sight) {
      if (local) check.show(local);
    }
    return line ? check.value(*line, type) : nullptr;
  };
  const Local* const effect_in_each = rules_.value_names.contains("effect") ? nullptr : layer.effect;
  layer.each = formula(written.each, "a layer's `each`", number_type, {layer.amount, layer.rank, effect_in_each});
  layer.group = formula(written.group, "a layer's `group by`", {}, {layer.amount, layer.effect});
  layer.fold_formula = formula(written.fold_formula, "a layer's `fold`", number_type,
                               {layer.amount, layer.rank, layer.total, layer.effect});
  layer.result = formula(written.result, "a layer's `result`", number_type, {layer.total});
}

std::vector<Parameter> Builder::parameters(const std::vector<syntax::Parameter>& written, bool assignable,
                                           bool constant) {
  Checker check =
      checker({.what = constant ? "a context's default" : "a default", .allowed = constant ? uint8_t{0} : does::draw});
  std::vector<Parameter> list;
  for (const syntax::Parameter& parameter : written) {
    if (const Id earlier = find_named(list, parameter.name.text); earlier != no_id) {
      report_duplicate(parameter.name.text, parameter.name.place, list[earlier], "choose another name");
    }
    Domain domain = check.domain(parameter.type);
    const Expr* initial = check.initial(parameter.initial, parameter.name, domain);
    if (initial) check_reads_no_parameter(*initial, parameter, written, diagnostics_);
    if (initial && constant && initial->type.tag != Type::Error) {
      initial = check.constant(*parameter.initial, domain.type, "a context's default");
      check.check_fits(*initial, parameter.name.text, domain);
    }
    list.push_back(
        {named_from(parameter), check.declare(parameter.name.text, domain, parameter.name.place, assignable), initial});
  }
  return list;
}

void Builder::complete_function(Function& function, const syntax::Function& written) {
  function.parameters = parameters(written.parameters, false, false);
  Checker check =
      checker({.what = "a function", .allowed = does::draw | does::read_now | does::explore | does::survey});
  for (const Parameter& parameter : function.parameters) check.show(parameter.local);
  function.body = check.value(*written.body, result_type(check, written.result));
}

void Builder::complete_action(Action& action, const syntax::Action& written, const Task& task) {
  const syntax::Expr* returned = first_returned(written.body);
  Checker heading = checker();
  const Type declared = result_type(heading, written.result);
  const Type guess = action.result =
      written.result.name ? declared : (returned ? likely_type(*returned) : Type{Type::Void});
  // Calls of the action from inside itself see the guess, so the true type is found on the side.
  Type result = guess;
  Checker check = checker({.what = action.scenario ? "a scenario" : "an action",
                           .allowed = action.scenario ? in_scenarios : in_statements,
                           .result = &result,
                           .result_is_written = bool(written.result.name)});
  for (const Parameter& parameter : action.parameters) check.show(parameter.local);
  action.body = check.body(written.body, action.place);
  action.result = result;
  if (task.used_early && returned && !rules_.fits(result, guess)) {
    diagnostics_.error(returned->place,
                       join(quote(action.name), " calls itself, so it can give only a number, or true or false"));
  }
}

}  // namespace sw
