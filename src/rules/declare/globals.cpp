// Enums, layers, tables, functions and actions.
#include <algorithm>

#include "base/limits.h"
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
    if (std::ranges::none_of(all, is_named)) return;
    diagnostics.error(read.place, join(quote(name), " is both a constant and a parameter"),
                      "a default here cannot read another parameter; rename one of the two");
  });
}

template <typename E>
E position_in(std::initializer_list<std::string_view> words, std::string_view word) {
  return static_cast<E>(std::find(words.begin(), words.end(), word) - words.begin());
}

}  // namespace

void Builder::declare_enum(const syntax::Decl& decl) {
  Enum& declared = add_named(rules_.enums, Sort::Enum, decl);
  NameMap<size_t> seen;
  for (const syntax::Head& member : decl.as<syntax::Enum>()->members) {
    const auto [earlier, fresh] = seen.try_emplace(std::string(member.name.text), declared.members.size());
    if (!fresh)
      report_duplicate(member.name.text, member.name.place, declared.members[earlier->second], "remove one of them");
    declared.members.push_back(named_from(member));
  }
  for (Id position = 0; position < declared.members.size(); ++position) {
    const Named& member = declared.members[position];
    const std::pair where(static_cast<Id>(rules_.enums.size() - 1), position);
    rules_.enum_member_names[member.name].push_back(where);
    for (const std::string& name : member.former_names) rules_.enum_member_names[name].push_back(where);
  }
  if (declared.members.empty()) diagnostics_.error(decl.name.place, "an enum needs at least one member");
}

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
  if (written.fold) layer.fold = position_in<Fold>({"sum", "product", "max", "min"}, written.fold.text);
  layer.strongest_first = written.order.text == "strongest";
  if (!has_total(layer.base) && (written.fold || layer.strongest_first)) {
    diagnostics_.error(written.fold ? written.fold.place : written.order.place,
                       join("this would be ignored in a layer built on ", quote(written.base.text)),
                       "`order strongest` and `fold` are for layers built on `flat`, `percent` and `factor`");
  }
}

void Builder::complete_layer(Layer& layer, const syntax::Layer& written) {
  if (!written.each) return;
  Checker check = checker({.what = "a layer's `each`", .incoming = number_type});
  check.show(layer.amount = check.declare("amount", {number_type}, layer.place, false));
  check.show(layer.rank = check.declare("rank", {number_type}, layer.place, false));
  layer.each = check.check(*written.each, number_type);
}

void Builder::complete_table(Table& table, const syntax::Table& written) {
  Checker check = checker({.what = "a table"});
  table.linear = written.linear;
  for (size_t i = 0; i + 1 < written.entries.size(); i += 2) {
    const Expr* key = check.constant(*written.entries[i], number_type, "a table's key");
    const Expr* value = check.constant(*written.entries[i + 1], number_type, "a table's value");
    if (key->type.tag == Type::Error) continue;
    if (!table.keys.empty() && !number::less(table.keys.back(), key->value)) {
      diagnostics_.error(key->place,
                         join("a table's keys must rise, but ", key->value, " comes after ", table.keys.back()));
    }
    if (table.linear && !table.keys.empty() && !number::finite(key->value - table.keys.back()))
      diagnostics_.error(key->place, "this key is too far from the one before it to interpolate");
    table.keys.push_back(key->value);
    table.values.push_back(value->value);
  }
  if (written.entries.empty())
    diagnostics_.error(table.place, "this table is empty", "give it at least one `key: value`");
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
  Checker check = checker({.what = "a function", .allowed = does::draw | does::read_now | does::explore});
  for (const Parameter& parameter : function.parameters) check.show(parameter.local);
  function.body = check.value(*written.body);
}

void Builder::complete_action(Action& action, const syntax::Action& written, const Task& task) {
  const syntax::Expr* returned = first_returned(written.body);
  const Type guess = action.result = returned ? likely_type(*returned) : Type{Type::Void};
  // Calls of the action from inside itself see the guess, so the true type is found on the side.
  Type result = guess;
  Checker check = checker({.what = action.scenario ? "a scenario" : "an action",
                           .allowed = action.scenario ? in_scenarios : in_statements,
                           .result = &result});
  for (const Parameter& parameter : action.parameters) check.show(parameter.local);
  action.body = check.body(written.body, action.place);
  action.result = result;
  if (task.used_early && returned && !rules_.fits(result, guess)) {
    diagnostics_.error(returned->place,
                       join(quote(action.name), " calls itself, so it can give only a number, or true or false"));
  }
}

}  // namespace sw
