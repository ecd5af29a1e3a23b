// The shape of effects: their parents, kinds and fields.
#include <algorithm>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/declare/builder.h"

namespace sw {
namespace {

bool has_room_for_field(const Effect& effect, const Place& place, Diagnostics& diagnostics) {
  if (effect.bindings.size() < limits::parameters) return true;
  diagnostics.error(place, join("an effect is limited to ", limits::parameters, " parameters and `let` formulas"));
  return false;
}

// As in `effect sword(level = 1): weapon(level = level)`, where the two parameters are one.
bool hands_on(const syntax::Expr& argument, std::string_view parameter) {
  using syntax::Shape;
  return argument.name.text == parameter &&
         (argument.shape == Shape::Name || (argument.shape == Shape::Dot && argument[0].shape == Shape::This));
}

bool has_same_range(const syntax::TypeName& a, const syntax::TypeName& b) {
  const auto text = [](const syntax::Expr* end) { return end ? end->place.excerpt() : ""; };
  return text(a.low) == text(b.low) && text(a.high) == text(b.high);
}

}  // namespace

Scope Builder::effect_scope(Id id, std::string_view what, uint8_t allowed) {
  return {.what = what, .allowed = allowed, .self = rules_.effects[id].bearer, .effect = id};
}

void Builder::declare_family(Id id) {
  EffectDraft& draft = effect_drafts_[id];
  if (draft.progress != Progress::Waiting) return;
  draft.progress = Progress::Started;
  Effect& effect = rules_.effects[id];
  const syntax::Effect& written = written_effect(id);
  effect.families = {id};
  for (const syntax::Effect::Parent& named : written.parents) {
    const Id parent = checker().find(Sort::Effect, named.name);
    draft.is_orphan |= parent == no_id;
    if (parent == no_id) continue;
    if (++depth_ <= limits::inheritance_depth) declare_family(parent);
    --depth_;
    if (effect_drafts_[parent].progress == Progress::Started) {
      diagnostics_.error(named.name.place, join(quote(effect.name), " would be its own ancestor"));
      continue;
    }
    if (effect_drafts_[parent].progress == Progress::Waiting ||
        effect_drafts_[parent].depth >= limits::inheritance_depth) {
      diagnostics_.error(named.name.place,
                         join("an effect is limited to ", limits::inheritance_depth, " generations of parents"));
      continue;
    }
    Effect& inherited = rules_.effects[parent];
    if (!effect.parents.empty() && !inherited.abstract) {
      diagnostics_.error(named.name.place, "parents after the first must be abstract",
                         join("put ", quote(inherited.name), " first, or declare it with `abstract effect`"));
    }
    if (!spend(effect.families.size() + inherited.families.size() + inherited.bindings.size() * 4, effect.place)) break;
    draft.is_orphan |= effect_drafts_[parent].is_orphan;
    draft.depth = std::max(draft.depth, effect_drafts_[parent].depth + 1);
    effect.parents.push_back(parent);
    inherited.children.push_back(id);
    effect.families.insert(effect.families.end(), inherited.families.begin(), inherited.families.end());
    std::sort(effect.families.begin(), effect.families.end());
    effect.families.erase(std::unique(effect.families.begin(), effect.families.end()), effect.families.end());
    inherit_fields(id, named, parent);
  }
  inherit_kinds(id);
  if (draft.is_orphan) {
    draft_.gaps().places.push_back(effect_decls_[id]->extent);
    draft_.gaps().add(effect.name, effect.place);
  }

  for (const syntax::Parameter& parameter : written.parameters) add_field(id, parameter, true);
  for (const syntax::Parameter& let : written.lets) add_field(id, let, false);
  order_parameters(id);
  for (const syntax::Argument& setting : written.settings) {
    const Id field = checker().find_field(id, setting, 0);
    if (field != no_id) rebind(id, field, setting.value, effect.binding(field)->stored);
  }
  draft.progress = Progress::Done;
  effect_order_.push_back(id);
}

// Its own parameters come first by position, as they do in its heading.
void Builder::order_parameters(Id id) {
  Effect& effect = rules_.effects[id];
  const auto add = [&](Id field) {
    const bool listed = ranges::find(effect.parameters, field) != effect.parameters.end();
    if (field != no_id && !listed && effect.binding(field) && effect.binding(field)->stored)
      effect.parameters.push_back(field);
  };
  for (const syntax::Parameter& parameter : written_effect(id).parameters)
    add(rules_.find_field(id, parameter.name.text));
  for (const Id parent : effect.parents) {
    const Effect& inherited = rules_.effects[parent];
    for (size_t i = 0; i <= inherited.parameters.size(); ++i) {
      if (i == inherited.steady_positions)
        effect.steady_positions = std::min(effect.steady_positions, effect.parameters.size());
      if (i < inherited.parameters.size()) add(inherited.parameters[i]);
    }
  }
}

// The parent's formulas were checked with the parent's type, so a child can only repeat it.
void Builder::check_inherited_type(Id id, const syntax::Parameter& written) {
  const Id field = rules_.find_field(id, written.name.text);
  if (!written.type.name || field == no_id || rules_.fields[field].effect == id || rules_.fields[field].names_member)
    return;
  const Domain& kept = rules_.fields[field].domain;
  const Domain domain = checker().domain({written.type.name, written.type.form});
  if (domain.type.tag == Type::Error || kept.type.tag == Type::Error) return;
  if (domain.type == kept.type && domain.whole == kept.whole) return;
  std::string message = join(quote(written.name.text), " is inherited, and keeps its type");
  std::string hint =
      join("leave the type out, or change it in ", quote(rules_.effects[rules_.fields[field].effect].name));
  bool handed_on = false;
  for (const syntax::Effect::Parent& parent : written_effect(id).parents) {
    for (const syntax::Argument& given : parent.arguments)
      handed_on |= given.value && hands_on(*given.value, written.name.text);
  }
  // A parameter that is handed on is the child's own as written, so a narrower type on it is not a mistake.
  if (handed_on && rules_.fits(domain.type, kept.type)) {
    diagnostics_.warning(written.type.name.place, std::move(message), std::move(hint));
  } else {
    diagnostics_.error(written.type.name.place, std::move(message), std::move(hint));
  }
}

void Builder::inherit_kinds(Id id) {
  Effect& effect = rules_.effects[id];
  const auto narrowest = [&](const syntax::Name& written, Id Effect::* role, std::string_view word) {
    const Id own = written ? checker().find(Sort::Kind, written) : no_id;
    effect_drafts_[id].is_orphan |= written && own == no_id;
    Id kind = own;
    for (const Id parent : effect.parents) {
      const Id inherited = rules_.effects[parent].*role;
      if (inherited == no_id || (kind != no_id && rules_.is_a(kind, inherited))) continue;
      if (kind != no_id && (own != no_id || !rules_.is_a(inherited, kind))) {
        diagnostics_.error(written ? written.place : effect.place,
                           join(quote(rules_.effects[parent].name), " is `", word, " ", rules_.kinds[inherited].name,
                                "`, so its children cannot be `", word, " ", rules_.kinds[kind].name, "`"));
      }
      kind = inherited;
    }
    return kind;
  };
  const Id bearer = narrowest(written_effect(id).bearer, &Effect::bearer, "for");
  effect.bearer = bearer == no_id ? root_kind : bearer;
  effect.source = narrowest(written_effect(id).source, &Effect::source, "by");
}

void Builder::inherit_fields(Id id, const syntax::Effect::Parent& written, Id parent) {
  Effect& effect = rules_.effects[id];
  const Effect& inherited = rules_.effects[parent];
  for (size_t i = 0; i < inherited.bindings.size(); ++i) {
    const Binding& binding = inherited.bindings[i];
    BindingDraft* theirs = effect_drafts_[parent].bindings[i];
    const std::string& name = rules_.fields[binding.field].name;
    const Id known = rules_.find_field(id, name);
    if (known == no_id) {
      fields_lost_ |= !has_room_for_field(effect, written.name.place, diagnostics_);
      if (fields_lost_) return;
      effect.bindings.push_back(binding);
      effect_drafts_[id].bindings.push_back(theirs);
      continue;
    }
    // Through two parents, the nearer ancestor's formula wins.
    BindingDraft*& ours = binding_draft(id, known);
    if (known == binding.field && rules_.effects[ours->effect].is_a(theirs->effect)) continue;
    if (known != binding.field || !rules_.effects[theirs->effect].is_a(ours->effect)) {
      diagnostics_.error(written.name.place, join(quote(effect.name), " would inherit two different ", quote(name)),
                         "rename one of them, or move it to a parent that both share");
      continue;
    }
    ours = theirs;
    binding_of(id, known) = binding;
  }
  // In a heading, `stat` parameters have their positions too.
  std::vector<Id> by_position;
  if (ranges::any_of(inherited.bindings, [&](const Binding& of) { return rules_.fields[of.field].names_member; })) {
    for (const syntax::Parameter& own : written_effect(parent).parameters)
      by_position.push_back(rules_.find_field(parent, own.name.text));
    for (const Binding& binding : inherited.bindings) {
      const bool open = binding.stored ||
                        (rules_.fields[binding.field].names_member && !binding_draft(parent, binding.field)->written);
      if (open && ranges::count(by_position, binding.field) == 0) by_position.push_back(binding.field);
    }
  }
  for (size_t i = 0; i < written.arguments.size(); ++i) {
    const syntax::Argument& argument = written.arguments[i];
    const Id field =
        !argument.name && i < by_position.size() ? by_position[i] : checker().find_field(parent, argument, i);
    if (field == no_id || !argument.value || !effect.binding(field)) continue;
    if (binding_draft(id, field)->effect == id)
      diagnostics_.error(argument.value->place, "this parameter is given twice");
    rebind(id, field, argument.value, false);
  }
}

Binding& Builder::binding_of(Id id, Id field) {
  return *ranges::find(rules_.effects[id].bindings, field, &Binding::field);
}

Builder::BindingDraft*& Builder::binding_draft(Id id, Id field) {
  return effect_drafts_[id].bindings[static_cast<size_t>(&binding_of(id, field) - rules_.effects[id].bindings.data())];
}

void Builder::rebind(Id id, Id field, const syntax::Expr* formula, bool stored) {
  stored &= !rules_.fields[field].names_member;
  binding_of(id, field) = {field, stored, nullptr, stored && !formula};
  binding_draft(id, field) = &binding_drafts_.emplace_back(BindingDraft{id, field, formula, nullptr});
}

void Builder::add_field(Id id, const syntax::Parameter& written, bool stored) {
  Effect& effect = rules_.effects[id];
  const syntax::Name& name = written.name;
  if (const Id known = rules_.find_field(id, name.text); known != no_id) {
    const BindingDraft& earlier = *binding_draft(id, known);
    diagnostics_.mention(name.place, rules_.fields[known].place);
    if (earlier.effect != id) {
      if (written.type.low)
        diagnostics_.error(written.type.low->place, join(quote(name.text), " is inherited, and keeps its range"));
      return rebind(id, known, written.initial, stored);
    }
    if (!stored || earlier.declaration || !earlier.written || !hands_on(*earlier.written, name.text))
      return report_duplicate(name.text, name.place, rules_.fields[known], "choose another name");
    diagnostics_.mention(earlier.written->name.place, rules_.fields[known].place);
    if (written.type.low && !has_same_range(written.type, field_declarations_[known]->declaration->type))
      diagnostics_.warning(written.type.low->place, join(quote(name.text), " is inherited, and keeps its range"));
    return rebind(id, known, written.initial, true);
  }
  for (const std::string& former : written.former_names) {
    const Id inherited = rules_.find_field(id, former);
    if (inherited == no_id) continue;
    const std::string& owner = rules_.effects[field_declarations_[inherited]->effect].name;
    diagnostics_.error(name.place, join(quote(former), " is inherited, so it cannot be renamed in this effect alone"),
                       join("write `rename ", owner, ".", former, " to ", name.text, "`"));
  }
  if (name.text == "stacks")
    diagnostics_.error(name.place, "every instance has `stacks` already", "write `stacks up to N` in the body");
  if (!has_room_for_field(effect, name.place, diagnostics_) || !spend(16, name.place)) return;
  const auto field = static_cast<Id>(rules_.fields.size());
  const bool names_member = stored && written.type.name.text == "stat" && !rules_.type_names.contains("stat") &&
                            rules_.find(Sort::Effect, "stat") == no_id;
  stored &= !names_member;
  rules_.fields.push_back({named_from(written), id, {}, names_member});
  effect.bindings.push_back({field, stored, nullptr, stored && !written.initial});
  field_declarations_.push_back(&binding_drafts_.emplace_back(BindingDraft{id, field, written.initial, &written}));
  effect_drafts_[id].bindings.push_back(field_declarations_.back());
  tasks(Need::Field).push_back({nullptr, written.initial});
}

bool Builder::complete_binding(BindingDraft& draft) {
  if (draft.progress != Progress::Waiting) return draft.progress == Progress::Done;
  if (depth_ > limits::tree_depth) return false;
  draft.progress = Progress::Started;
  const Field& field = rules_.fields[draft.field];
  if (field.names_member) {
    draft.formula = named_member(draft);
  } else if (draft.written) {
    depth_ += 10 + draft.written->depth;
    const bool stored = rules_.effects[draft.effect].binding(draft.field)->stored;
    Checker check = checker(effect_scope(draft.effect, "a live formula", stored ? does::draw : 0));
    draft.formula = check.value(*draft.written, field.domain.type);
    check.check_fits(*draft.formula, field.name, field.domain);
    depth_ -= 10 + draft.written->depth;
  }
  draft.progress = Progress::Done;
  return true;
}

}  // namespace sw
