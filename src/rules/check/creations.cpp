// Creating entities, applying effects and emitting events.
#include <algorithm>

#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

bool gives(const Expr& expr, Id id) {
  return std::any_of(expr.arguments.begin(), expr.arguments.end(),
                     [id](const Assignment& given) { return given.id == id; });
}

}  // namespace

const Expr* Checker::creation(const syntax::Expr& expr) {
  Expr out{.node = Node::Create, .does = does::write | does::draw, .place = expr.place};
  if (!allow(out.does, expr.place) || !build_creation(expr, out)) return error(expr.place);
  out.type = {Type::Entity, out.id};
  return add(std::move(out));
}

// A preset's arguments and effects are copied in, so that a creation is whole on its own.
bool Checker::build_creation(const syntax::Expr& expr, Expr& out) {
  if (expr.shape == syntax::Shape::Call || expr.shape == syntax::Shape::With) {
    if (!build_creation(expr[0], out)) return false;
    creation_arguments(expr, out);
    for (size_t i = 1; i < expr.items.size(); ++i) {
      const Expr* use = out.operands.emplace_back(effect_use(expr[i], false));
      if (use->type.tag == Type::Error) continue;
      const Effect& effect = rules_.effects[use->id];
      if (!rules_.is_a(out.id, effect.bearer)) {
        error(use->place, join(quote(effect.name), " is for ", describe_type(rules_, {Type::Entity, effect.bearer}),
                               ", and this is ", describe_type(rules_, {Type::Entity, out.id})));
      } else if (effect.source != no_id) {
        error(use->place, join(quote(effect.name), " must be given a source, and `with` gives none"),
              join("write `apply ", effect.name, " to X by Y`"));
      }
    }
    return true;
  }
  const bool named = expr.shape == syntax::Shape::Name && !find_local(expr.name.text);
  const Id preset = named ? rules_.find(Sort::Preset, expr.name.text) : no_id;
  if (preset != no_id) {
    mention(expr.name, rules_.presets[preset]);
    if (!require(Need::Preset, preset, expr.place))
      error(expr.place, join(quote(expr.name.text), " is made from itself"));
    const Expr* ready = rules_.presets[preset].creation;
    if (!ready || ready->type.tag == Type::Error || !write_out(4 * size_t{ready->size}, expr.place)) return false;
    out.id = ready->id;
    out.preset = preset;
    out.arguments = ready->arguments;
    out.operands = ready->operands;
    return true;
  }
  out.id = named ? rules_.find(Sort::Kind, expr.name.text) : no_id;
  if (out.id != no_id && out.id != world_kind) {
    mention(expr.name, rules_.kinds[out.id]);
    out.operands = rules_.kinds[out.id].innate;
    return true;
  }
  if (infer(expr)->type.tag == Type::Error) return false;
  error(expr.place, join(quote(expr.place.excerpt()), " is not a kind or a preset"),
        "`with` belongs to a new entity; for one that exists, write `apply E to X`");
  return false;
}

void Checker::creation_arguments(const syntax::Expr& expr, Expr& out) {
  const Kind& kind = rules_.kinds[out.id];
  std::vector<Id> inputs;
  for (const Definition* definition : kind.definitions) {
    const bool by_position = !expr.arguments.empty() && !expr.arguments[0].name;
    if (!by_position || inputs.size() == expr.arguments.size()) break;
    if (definition->form == Form::Input) inputs.push_back(definition->member);
  }
  std::vector<Id> seen;
  for (size_t i = 0; i < expr.arguments.size(); ++i) {
    const syntax::Argument& argument = expr.arguments[i];
    const syntax::Name& name = argument.name;
    if (!name && (is_in_gap(kind) || !is_steady(kind, i, argument.value->place))) return;
    if (!name && i >= inputs.size()) {
      error(argument.value->place, join("nothing says which input of ", quote(kind.name), " this is for"),
            "write `name = value`");
      continue;
    }
    const Source* declared_in = name ? nullptr : rules_.members[inputs[i]].origin;
    if (declared_in && declared_in->pack_number > argument.value->place.source->pack_number) {
      error(argument.value->place,
            join("this would go to ", quote(rules_.members[inputs[i]].name), ", an input that a later pack adds"),
            "write `name = value`");
      return;
    }
    Id id = argument.column
                ? column_meaning(*argument.column, kind, "member", [&] { return members_and_cells(out.id); })
                : (name ? find_member(out.id, name) : inputs[i]);
    if (id == no_id) continue;
    require(Need::Member, rules_.whole_member(id), name.place);
    const Definition& definition = rules_.definition(out.id, id);
    if (definition.form == Form::List && argument.value) {
      std::erase_if(out.operands, [&](const Expr* earlier) { return earlier->id == rules_.members[id].edge; });
      const std::vector<const Expr*> added = additions(id, nullptr, *argument.value);
      out.operands.insert(out.operands.begin(), added.begin(), added.end());
    }
    if (definition.form == Form::List) continue;
    if (argument.cell && (id = given_cell(argument, id)) == no_id) continue;
    if (!definition.stored()) {
      error(name.place, join(quote(name.text), " is computed, so it cannot be given"),
            "give the inputs that it comes from");
      continue;
    }
    // A `set` lies outside the call that it was added to, and wins over one that used the input's former name.
    const bool setting = name && !argument.column && !expr.place.contains(name.place);
    if (!setting && std::find(seen.begin(), seen.end(), id) != seen.end())
      error(name ? name.place : argument.value->place, join(quote(rules_.member(id).name), " is given twice"));
    seen.push_back(id);
    if (!argument.value) continue;
    const Expr* given = check(*argument.value, rules_.member(id).type);
    check_fits(*given, rules_.member(id).name, definition.domain);
    // A value for every cell replaces what a preset gave to some, and comes before those that are named beside it.
    const auto is_its_cell = [&](const Assignment& other) { return rules_.member(other.id).indexed == id; };
    std::erase_if(out.arguments, [&](const Assignment& earlier) {
      return earlier.id == id || (is_its_cell(earlier) && ranges::count(seen, earlier.id) == 0);
    });
    out.arguments.insert(ranges::find_if(out.arguments, is_its_cell), {id, given});
  }
}

Id Checker::given_cell(const syntax::Argument& argument, Id member) {
  const Member& of = rules_.members[member];
  std::vector<const Expr*> given;
  if (!of.stores_cells()) error(argument.cell->place, join(quote(of.name), " has no index"));
  if (!of.stores_cells() || of.cell_count == 0 || !arguments(of, of.context, *argument.cell, given)) return no_id;
  std::vector<Value> index;
  for (size_t i = 0; i < given.size(); ++i) {
    const std::optional<Value> value =
        constant_value(rules_, *given[i], &diagnostics_, "the index of a new entity's cell");
    if (!value) return no_id;
    check_fits(*literal(given[i]->type, *value, given[i]->place), of.context[i].name, of.context[i].local->domain);
    index.push_back(*value);
  }
  return rules_.cell_at(of, index);
}

const Expr* Checker::effect_use(const syntax::Expr& expr, bool loosely) {
  const syntax::Expr& named = expr.shape == syntax::Shape::Call ? expr[0] : expr;
  if (named.shape != syntax::Shape::Name)
    return error(expr.place, named.shape == syntax::Shape::Error ? "" : "expected the name of an effect");
  Expr out{.operands = {nullptr, nullptr}, .place = expr.place};
  return effect_arguments(find(Sort::Effect, named.name), named.place, expr.arguments, loosely, out)
             ? add(std::move(out))
             : error(expr.place);
}

bool Checker::effect_arguments(Id applied, const Place& named_at, std::span<const syntax::Argument> given, bool loosely,
                               Expr& out) {
  out.id = applied;
  if (out.id == no_id) return false;
  const Effect& effect = rules_.effects[out.id];
  const size_t errors = diagnostics_.errors();
  out.node = Node::Apply;
  out.does = does::write | does::draw;
  out.type = {Type::Instance, out.id};
  if (effect.abstract && !loosely) {
    if (diagnostics_.full()) return false;
    std::vector<std::string_view> children;
    for (const Id child : rules_.family_members(out.id)) children.push_back(rules_.effects[child].name);
    error(named_at, join(quote(effect.name), " is abstract, so it cannot be applied itself"),
          children.empty() ? "" : join("choose ", list_names(children)));
    return false;
  }
  for (size_t i = 0; i < given.size(); ++i) {
    const syntax::Argument& argument = given[i];
    const Place& place = argument.name ? argument.name.place : argument.value->place;
    const Id id = argument.name.text == "stacks" ? stacks_field : find_field(out.id, argument, i);
    if (id == no_id) continue;
    if (argument.cell) error(argument.cell->place, "a parameter has no index");
    if (gives(out, id)) error(place, "this parameter is given twice");
    if (id == stacks_field) {
      out.arguments.push_back({id, check(*argument.value, number_type)});
      continue;
    }
    require(Need::Field, id, place);
    const Field& field = rules_.fields[id];
    if (!effect.binding(id)->stored)
      error(place, join(quote(effect.name), " fixes ", quote(field.name), ", so it cannot be given"));
    out.arguments.push_back({id, check(*argument.value, field.domain.type)});
    check_fits(*out.arguments.back().value, field.name, field.domain);
  }
  for (const Binding& binding : effect.bindings) {
    if (loosely || !binding.required || is_in_gap(effect) || gives(out, binding.field) ||
        errors != diagnostics_.errors())
      continue;
    const std::string& missing = rules_.fields[binding.field].name;
    error(out.place, join(quote(effect.name), " needs a value for ", quote(missing)),
          join("write `", effect.name, "(", missing, " = ...)`"));
  }
  return errors == diagnostics_.errors();
}

// The entity after `to`, `from`, `on` or `by`.
const Expr* Checker::target(const syntax::Expr* expr, const Place& place, std::string_view word) {
  if (!expr) {
    if (scope_.self != no_id) return self(place);
    return error(place, "this does not say which entity it is for",
                 join("add `", word, " X`; only a handler has its bearer as the default"));
  }
  const Expr* entity = value(*expr);
  if (is_new_entity(*entity) && expr->shape == syntax::Shape::Name) {
    return error(
        expr->place,
        join("naming ", quote(expr->name.text), " here would make a new one, which nothing could reach afterwards"),
        join("write `let x = ", expr->name.text, "` first, and use `x`"));
  }
  return entity->type.tag == Type::Entity ? entity : convert(entity, {Type::Entity, root_kind});
}

// What follows `apply`: an effect, or else a formula that gives one or an instance. Either may have arguments.
bool Checker::applied_value(const syntax::Expr& what, Expr& out) {
  using syntax::Shape;
  const syntax::Expr& head = what.shape == Shape::Call ? what[0] : what;
  const std::string_view word = head.shape == Shape::Name ? head.name.text : "";
  out.operands = {nullptr, nullptr};
  const Expr* chosen = head.shape == Shape::Dot ? dot(head, true) : nullptr;
  if (head.shape == Shape::Name) {
    if (rules_.find(Sort::Effect, word) == no_id) chosen = near_name(head.name, true);
    if (!chosen && rules_.find(Sort::Constant, word) != no_id) chosen = global_name(head.name);
    const bool is_call = &head != &what && (rules_.call_names.contains(word) || ranges::count(query_words, word) > 0);
    if (!chosen && (!is_call || rules_.find(Sort::Effect, word) != no_id))
      return effect_arguments(find(Sort::Effect, head.name), head.place, what.arguments, false, out);
  }
  // Brackets after a function, or after a member with parameters, are its own.
  const bool own_brackets =
      chosen ? chosen->node == Node::Member && rules_.members[chosen->id].takes_context : !word.empty();
  if (own_brackets || !chosen) chosen = raw(own_brackets ? what : head, {});
  if (chosen->type.tag == Type::Error) return false;
  if ((chosen->type.tag != Type::Effect && chosen->type.tag != Type::Instance) || chosen->type.of == no_id) {
    error(chosen->place, join("`apply` takes an effect or an instance, but ", quote(chosen->place.excerpt()), " is ",
                              describe_type(rules_, chosen->type)));
    return false;
  }
  out.operands.push_back(chosen);
  const bool has_arguments = !own_brackets && &head != &what;
  return effect_arguments(chosen->type.of, head.place,
                          has_arguments ? std::span(what.arguments) : std::span<const syntax::Argument>(), true, out);
}

const Expr* Checker::apply(const syntax::Expr& expr) {
  Expr out{.place = expr.place};
  if (!allow(does::write, expr.place) || !applied_value(expr[2], out)) return error(expr.place);
  const bool copies = out.operands.size() > 2 && out[2].type.tag == Type::Instance;
  const Effect& effect = rules_.effects[out.id];
  // A bearer or source of a more general kind is checked when the effect is applied.
  const auto could_be = [&](const Expr* entity, Id kind) {
    return rules_.fits({Type::Entity, kind}, entity->type) ? entity : convert(entity, {Type::Entity, kind});
  };
  const Expr* bearer = could_be(target(expr.items[0], expr.place, "to"), effect.bearer);
  const Expr* source = nullptr;
  if (expr.items[1] || (scope_.handler && scope_.self != world_kind && !copies)) {
    source = could_be(target(expr.items[1], expr.place, "by"), effect.source == no_id ? root_kind : effect.source);
  } else if (effect.source != no_id && !copies) {
    return error(expr.place, join(quote(effect.name), " must be given a source"), "add `by X`");
  }
  out.operands[0] = bearer;
  out.operands[1] = source;
  return add(std::move(out));
}

const Expr* Checker::emit(const syntax::Expr& expr) {
  const Id id = allow(does::write, expr.place) ? find(Sort::Event, expr.name) : no_id;
  if (id == no_id) return error(expr.place);
  require(Need::Event, id, expr.place);
  Expr out{.node = Node::Emit,
           .does = does::write | does::draw,
           .type = {Type::Event, id},
           .id = id,
           .operands = {target(expr.items[0], expr.place, "on")},
           .place = expr.place};
  const Event& event = rules_.events[id];
  return arguments(event, event.parameters, expr, out.operands) ? add(std::move(out)) : error(expr.place);
}

}  // namespace sw
