// The modifiers of effects, and the `stat` parameters that they may go to.
#include <algorithm>
#include <utility>

#include "base/ranges.h"
#include "rules/declare/builder.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {

// One whose target is a `stat` parameter stays open, until `place_modifiers` makes each effect's own.
const Modifier* Builder::modifier(Id effect, const syntax::Modifier& written, int phase) {
  const Id field = written.owner || !written.loops.empty() ? no_id : rules_.find_field(effect, written.member.text);
  if (field == no_id || !rules_.fields[field].names_member)
    return checked_modifier(effect, rules_.effects[effect].bearer, written, phase);
  diagnostics_.mention(written.member.place, rules_.fields[field].place);
  const Modifier* open =
      &rules_.modifiers.emplace_back(Modifier{.effect = effect, .phase = phase, .place = written.place});
  open_modifiers_[open] = &written;
  return open;
}

void Builder::place_modifiers(Id id) {
  Effect& effect = rules_.effects[id];
  for (const Binding& binding : effect.bindings) {
    const Field& field = rules_.fields[binding.field];
    if (field.names_member && !effect.abstract && !binding_draft(id, binding.field)->written) {
      diagnostics_.error(effect.place, join(quote(effect.name), " does not say which stat ", quote(field.name), " is"),
                         join("bind it in the heading, as in `: ", rules_.effects[field.effect].name, "(", field.name,
                              " = armor)`, or make this effect abstract"));
    }
  }
  for (const Modifier* modifier : std::exchange(effect.modifiers, {})) {
    if (const auto open = open_modifiers_.find(modifier); open != open_modifiers_.end()) {
      const Id field = rules_.find_field(modifier->effect, open->second->member.text);
      const syntax::Expr* named = binding_draft(id, field)->written;
      if (!named || effect.binding(field)->formula->type.tag == Type::Error) continue;
      syntax::Modifier line = *open->second;
      if (named->shape == syntax::Shape::Call) named = (line.call = named)->items[0];
      line.member = named->name;
      modifier = checked_modifier(modifier->effect, effect.bearer, line, modifier->phase);
    }
    if (modifier) (modifier->path ? effect.far_modifiers : effect.modifiers).push_back(modifier);
  }
}

// A member or a cell, as a rules file would name it.
const syntax::Expr* Builder::spelt_out(Id member, const Place& place) {
  using syntax::Shape;
  const Member& whole = rules_.members[rules_.whole_member(member)];
  const syntax::Expr* name =
      &spelt_out_.emplace_back(syntax::Expr{.shape = Shape::Name, .name = {whole.name, place}, .place = place});
  if (member < rules_.members.size()) return name;
  syntax::Expr& call = spelt_out_.emplace_back(syntax::Expr{.shape = Shape::Call, .items = {name}, .place = place});
  for (size_t i = 0; const Value index : rules_.member(member).arguments) {
    const Type type = whole.context[i++].local->domain.type;
    syntax::Expr argument{.shape = type == bool_type ? Shape::Bool : Shape::Number, .number = index, .place = place};
    if (type.tag == Type::Enum)
      argument = {
          .shape = Shape::Name, .name = {rules_.enums[type.of].members[as_mask(index)].name, place}, .place = place};
    call.arguments.push_back({{}, &spelt_out_.emplace_back(std::move(argument))});
  }
  return &call;
}

// The formula of a `stat` parameter, which reads the member. With no number to give, it is 0 and must not be read.
const Expr* Builder::named_member(BindingDraft& draft) {
  Checker check = checker(effect_scope(draft.effect, "a `stat` parameter"));
  const Field& field = rules_.fields[draft.field];
  Expr& unreadable = rules_.tree.exprs.emplace_back(Expr{.type = number_type, .place = field.place});
  if (!draft.written) return &unreadable;
  if (draft.written->shape == syntax::Shape::Cell) {
    const Id named = check.member_in_cell(*draft.written, rules_.effects[draft.effect].bearer);
    if (named == no_id) return &(unreadable = {.place = field.place});
    draft.written = spelt_out(named, draft.written->place);
  }
  const syntax::Expr& name = draft.written->shape == syntax::Shape::Call ? (*draft.written)[0] : *draft.written;
  if (name.shape != syntax::Shape::Name)
    diagnostics_.error(name.place,
                       join(quote(field.name), " names a member, and ", quote(name.place.excerpt()), " is not one"));
  const Id id =
      name.shape == syntax::Shape::Name ? check.find_member(rules_.effects[draft.effect].bearer, name.name) : no_id;
  if (id == no_id) {
    unreadable.type = {};
    return &unreadable;
  }
  require(Need::Member, id, 0, name.place);
  const Member& member = rules_.members[id];
  const bool has_value = &name != draft.written || ranges::all_of(member.context, &Parameter::initial);
  if (member.type == number_type && member.form != Form::Roll && has_value) return check.own_member(id, *draft.written);
  unreadable_fields_.emplace_back(draft.field, name.place);
  return &unreadable;
}

// `bearer` is narrower than the effect's own if a child has named the target.
const Modifier* Builder::checked_modifier(Id effect, Id bearer, const syntax::Modifier& written, int phase) {
  Modifier out{.effect = effect,
               .change = written.change,
               .priority = priority(written.priority),
               .phase = phase,
               .place = written.place};
  Checker::Route route;
  const bool reaches = written.owner || !written.loops.empty();
  if (reaches && !checker(effect_scope(effect, "a path")).find_route(written.loops, written.owner, route))
    return nullptr;
  if (reaches && !written.owner) {
    const std::string_view variable = written.loops.back().variable.text;
    diagnostics_.error(
        written.member.place, join("inside this `for`, a modifier's target starts at ", quote(variable)),
        join("write `", variable, ".", written.member.text, "`; to add up over a list for the bearer, use `sum(...)`"));
    return nullptr;
  }
  const Id holder = reaches ? route.stops.back().kind : bearer;
  out.member = checker().find_member(holder, written.member);
  out.layer = written.layer ? checker().find(Sort::Layer, written.layer) : default_layer(written.change);
  if (out.member == no_id || out.layer == no_id) return nullptr;
  const Member& member = rules_.members[out.member];
  for (Id kind = holder; kind <= rules_.kinds[holder].last_descendant; ++kind) {
    const std::string problem = rules_.modifier_problem(kind, out.member, out.change, out.layer, written.priority);
    if (problem.empty()) continue;
    if (checker().is_in_gap(member)) return nullptr;
    std::string hint;
    if (member.form == Form::Pool) {
      hint = join("modify the stat that is its top, or change it in a handler such as `on start { ", member.name,
                  " += 5 }`");
    } else if (has_steps(member.form) && !rules_.definition(kind, out.member).lists(out.layer)) {
      hint = join("add `layer ", rules_.layers[out.layer].name, "` to its steps");
    } else if (written.priority && !rules_.layers[out.layer].takes_priority()) {
      hint = "only `override` and `sequence` layers, and those with `order priority`, go by priority";
    }
    Diagnostic& error = diagnostics_.error(
        written.place.contains(written.member.place) ? written.place : written.member.place, problem, hint);
    if (!written.place.contains(written.member.place)) error.note(written.place, "it is the target of this modifier");
    return nullptr;
  }
  Scope scope = member_scope(rules_.effects[effect].bearer, out.member, "a modifier of a stat");
  scope.effect = effect;
  scope.incoming = member.type;
  checker(scope).modifier(written, reaches ? &route : nullptr, out);
  warn_of_modifier(out, written);
  return &rules_.modifiers.emplace_back(std::move(out));
}

void Builder::warn_of_modifier(const Modifier& modifier, const syntax::Modifier& written) {
  const Member& member = rules_.members[modifier.member];
  if (member.type.tag == Type::Error) return;
  if (default_layer(modifier.change) == 0 && written.amount->percent && !member.display.percent) {
    const std::string_view amount = written.amount->place.text();
    diagnostics_.warning(
        written.amount->place,
        join("this changes ", quote(member.name), " by ", written.amount->number, ", not by ", amount, " of itself"),
        join("write `", member.name, modifier.change == Change::Add ? " increased by " : " reduced by ", amount,
             "`, or declare it `shown as percent`"));
  }
  checker().warn_of_bare_share(member.name, modifier.change, *written.amount);
  const Layer& layer = rules_.layers[modifier.layer];
  const auto warn_of = [&](const Expr& read) {
    if (read.node == Node::Incoming && layer.base == LayerBase::Sequence) {
      diagnostics_.warning(read.place,
                           join("`value` is what enters layer ", quote(layer.name), ", and not its running value"),
                           "for a step that sees the one before it, use a layer of its own, or a layer with `fold`");
    }
    if (read.node != Node::Field || read[0].node != Node::This || read.type != number_type || member.form != Form::Roll)
      return;
    const Binding* binding = rules_.effects[modifier.effect].binding(read.id);
    if (!binding || !binding->stored || !binding->formula || !(binding->formula->does & does::draw)) return;
    const Field& field = rules_.fields[read.id];
    diagnostics_.warning(
        binding->formula->place,
        join(quote(field.name), " is thrown once, when the effect is applied, and not for each roll of ",
             quote(member.name)),
        join("to throw it each time, write `", field.name, ": dice = ", binding->formula->place.excerpt(), "`"));
  };
  for (const Expr* formula : {modifier.when, modifier.amount}) {
    if (formula) walk(*formula, warn_of);
  }
}

// A formula that children share can only be checked against them once all of them are known.
void Builder::check_stat_parameters() {
  if (unreadable_fields_.empty()) return;
  for (const Expr& read : rules_.tree.exprs) {
    const bool reads_field = read.node == Node::Field && rules_.fields[read.id].names_member;
    for (size_t i = 0; reads_field && i < unreadable_fields_.size() && !diagnostics_.full(); ++i) {
      const auto& [field, place] = unreadable_fields_[i];
      if (field != read.id) continue;
      diagnostics_
          .error(place, join(quote(place.excerpt()), " is not one number, so it cannot be read as ",
                             quote(rules_.fields[field].name)))
          .note(read.place, "it is read here");
    }
  }
}

}  // namespace sw
