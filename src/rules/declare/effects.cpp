// The bodies of effects: what they inherit, their handlers and their clauses.
#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/declare/builder.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

// What a clause's formula may give, as far as a constant shows at load.
Domain domain_of(Quantity quantity) {
  switch (quantity) {
    case Quantity::None:
    case Quantity::Number: break;
    case Quantity::Condition: return {bool_type};
    case Quantity::Amount:
    case Quantity::Duration: return {number_type, false, 0};
    case Quantity::Events: return {number_type, true, 0};
    case Quantity::Stacks: return {number_type, true, 1};
  }
  return {number_type};
}

template <typename T>
void append_all(std::vector<T>& to, const auto& more) {
  to.insert(to.end(), more.begin(), more.end());
}

bool handles_again(const syntax::Handler& handler) {
  return handler.word == syntax::Handler::On && handler.subject.text == "again";
}

}  // namespace

void Builder::complete_effect(Id id) {
  Effect& effect = rules_.effects[id];
  const syntax::Effect& written = written_effect(id);
  for (const Binding& binding : effect.bindings) require(Need::Binding, id, binding.field, effect.place);
  for (const syntax::Parameter& parameter : written.parameters) check_inherited_type(id, parameter);
  for (const syntax::Parameter& let : written.lets) check_inherited_type(id, let);
  for (const syntax::Clause& clause : written.clauses) add_clause(id, clause);
  for (const syntax::Handler& again : written.handlers) {
    if (handles_again(again)) add_clause(id, {.kind = ClauseKind::Again, .names = {{"handler"}}, .place = again.place});
  }
  add_phases(id);
  inherit_clauses(id);
  inherit_body(id);
  for (const syntax::Modifier& line : written.modifiers) {
    if (const Modifier* added = modifier(id, line, any_phase)) effect.modifiers.push_back(added);
  }
  for (const syntax::Handler& line : written.handlers)
    effect.handlers.push_back(handler(line, effect.bearer, id, any_phase));
  for (const Id owner : effect_drafts_[id].phase_owners) {
    append_all(effect.modifiers, effect_drafts_[owner].phase_modifiers);
    append_all(effect.handlers, effect_drafts_[owner].phase_handlers);
  }
  if (effect.handlers.size() + effect.phases.size() + effect.all(ClauseKind::LastsWhile).size() > limits::handlers)
    diagnostics_.error(effect.place, join("an effect is limited to ", limits::handlers, " handlers and phases"));

  for (const Clause& clause : effect.all(ClauseKind::OnlyStrongest)) effect.rivals = clause.subject;
  if (!effect.has(ClauseKind::Again) && (effect.has(ClauseKind::Uses) || effect.rivals != no_id))
    effect.again = Again::Separate;
  effect.per_source = effect.has(ClauseKind::PerSource);
  for (const Clause& clause : effect.all(ClauseKind::LastsWhile)) {
    walk(*clause.formula, [&](const Expr& part) {
      effect.per_source |=
          part.node == Node::Property && part.property == Property::Source && part[0].node == Node::This;
    });
  }

  if (effect.abstract) return;
  const Expr* const limit = effect.formula(ClauseKind::Again);
  if (effect.again == Again::Separate && !limit && effect.has(ClauseKind::Again) &&
      effect.has(ClauseKind::StacksUpTo)) {
    diagnostics_.warning(
        effect.all(ClauseKind::Again)[0].place,
        "each application is an instance of its own, so `stacks up to` does not limit how many there are",
        "for at most N with their own timers, write `again separate up to N`");
  }
  if (limit && effect.again == Again::Extend && effect.has(ClauseKind::LastsEvents) && !effect.has(ClauseKind::Lasts) &&
      effect.phases.empty()) {
    diagnostics_.error(limit->place,
                       join("`up to` limits a duration, but ", quote(effect.name), " lasts a number of events"));
  }
  for (const Clause& clause : effect.all(ClauseKind::Excludes))
    rules_.effects[clause.subject].excluded_by.push_back(id);
}

void Builder::inherit_body(Id id) {
  Effect& effect = rules_.effects[id];
  const std::vector<Id>& again_owners = effect_drafts_[id].clause_owners[static_cast<size_t>(ClauseKind::Again)];
  std::unordered_set<const void*> seen;
  for (const Id parent : effect.parents) {
    const Effect& inherited = rules_.effects[parent];
    if (!spend(inherited.modifiers.size() + inherited.handlers.size(), effect.place)) return;
    for (const Modifier* modifier : inherited.modifiers) {
      if (modifier->phase == any_phase && seen.insert(modifier).second) effect.modifiers.push_back(modifier);
    }
    for (const Handler* handler : inherited.handlers) {
      if (handler->phase != any_phase) continue;
      const bool replaced = handler->trigger == Trigger::Again && !again_owners.empty() &&
                            handler->owner != &rules_.effects[again_owners[0]];
      if (!replaced && seen.insert(handler).second) effect.handlers.push_back(handler);
    }
  }
}

// The nearest ancestors that have a part of their own. `once` names the part if there may be only one.
template <typename Owners>
std::vector<Id> Builder::inherited_owners(Id id, const Owners& owners_of, std::string_view once) {
  const Effect& effect = rules_.effects[id];
  std::vector<Id> offered;
  for (const Id parent : effect.parents) append_all(offered, owners_of(effect_drafts_[parent]));
  if (!spend(offered.size() * offered.size(), effect.place)) return {};
  std::vector<Id> owners;
  for (const Id owner : offered) {
    const auto replaces = [&](Id other) { return other != owner && rules_.effects[other].is_a(owner); };
    if (ranges::any_of(offered, replaces) || ranges::find(owners, owner) != owners.end()) continue;
    if (!spend(written_effect(owner).clauses.size() + written_effect(owner).phases.size(), effect.place)) return {};
    owners.push_back(owner);
  }
  if (owners.size() > 1 && !once.empty()) {
    diagnostics_.error(effect.place,
                       join(quote(effect.name), " inherits ", quote(once), " from both ",
                            quote(rules_.effects[owners[0]].name), " and ", quote(rules_.effects[owners[1]].name)),
                       "give it one of its own");
  }
  return owners;
}

void Builder::inherit_clauses(Id id) {
  Effect& effect = rules_.effects[id];
  EffectDraft& draft = effect_drafts_[id];
  for (const ClauseInfo& info : clause_table) {
    const auto owners_of = [&](EffectDraft& of) -> auto& { return of.clause_owners[static_cast<size_t>(info.kind)]; };
    if (!owners_of(draft).empty()) continue;
    owners_of(draft) = inherited_owners(id, owners_of, info.repeats ? "" : info.words);
    for (const Id owner : owners_of(draft)) {
      append_all(effect.clauses, rules_.effects[owner].all(info.kind));
      if (info.kind == ClauseKind::Again) effect.again = rules_.effects[owner].again;
    }
  }
  ranges::stable_sort(effect.clauses, {}, &Clause::kind);
  if (!draft.phase_owners.empty()) return;
  draft.phase_owners = inherited_owners(id, [](EffectDraft& of) { return of.phase_owners; }, "phase");
  if (!draft.phase_owners.empty()) effect.phases = rules_.effects[draft.phase_owners.back()].phases;
}

void Builder::add_clause(Id id, const syntax::Clause& written) {
  Effect& effect = rules_.effects[id];
  const ClauseInfo& info = info_of(written.kind);
  std::vector<Id>& owners = effect_drafts_[id].clause_owners[static_cast<size_t>(written.kind)];
  if (!owners.empty() && !info.repeats)
    diagnostics_.error(written.place, join(quote(effect.name), " already has ", quote(info.words)));
  owners = {id};

  const bool counts = written.kind == ClauseKind::Again && written.names[0].text == "separate";
  const Quantity quantity = counts ? Quantity::Stacks : info.quantity;
  const Domain domain = domain_of(quantity);
  const bool may_draw = quantity == Quantity::Duration || quantity == Quantity::Events;
  Checker check = checker(
      effect_scope(id, domain.type == bool_type ? "a clause's condition" : "this clause", may_draw ? does::draw : 0));
  Clause clause{.kind = written.kind, .on_source = written.on_source, .reason = written.text, .place = written.place};
  if (written.formula) {
    const Expr* when = nullptr;
    check.guarded(written.when, *written.formula, domain.type, when, clause.formula);
    check.check_fits(*clause.formula, counts ? "up to" : info.words, domain);
    if (when) clause.formula = check.or_one(when, clause.formula);
  }

  switch (written.kind) {
    case ClauseKind::Uses: clause.subject = check.find_member(effect.bearer, written.names[0], true); break;
    case ClauseKind::Replaces:
    case ClauseKind::Excludes:
      for (const syntax::Name& name : written.names) {
        clause.subject = check.find(Sort::Effect, name);
        if (clause.subject != no_id) effect.clauses.push_back(clause);
      }
      return;
    case ClauseKind::OnlyStrongest: clause.subject = id; break;
    case ClauseKind::LastsEvents: clause.subject = check.find(Sort::Event, written.names[0]); break;
    case ClauseKind::Again: {
      constexpr std::string_view words[] = {"refresh", "restart", "extend", "ignore", "separate"};
      effect.again = static_cast<Again>(ranges::find(words, written.names[0].text) - std::begin(words));
      break;
    }
    case ClauseKind::Requires:
    case ClauseKind::ActiveWhen:
    case ClauseKind::Lasts:
    case ClauseKind::LastsWhile:
    case ClauseKind::PerSource:
    case ClauseKind::Pace:
    case ClauseKind::ScaledBy:
    case ClauseKind::StacksUpTo: break;
  }
  effect.clauses.push_back(std::move(clause));
}

void Builder::add_phases(Id id) {
  Effect& effect = rules_.effects[id];
  EffectDraft& draft = effect_drafts_[id];
  for (const syntax::Phase& written : written_effect(id).phases) {
    draft.phase_owners = {id};
    if (!effect.phases.empty() && !effect.phases.back().duration) {
      diagnostics_.error(written.place, "this phase comes after `phase forever`, so it is never reached");
    }
    if (written.name && effect.phases.size() <= limits::handlers &&
        find_named(effect.phases, written.name.text) != no_id) {
      diagnostics_.error(written.name.place,
                         join(quote(effect.name), " already has a phase named ", quote(written.name.text)));
    }
    const auto number = static_cast<int>(effect.phases.size());
    Phase phase{named_from(written)};
    phase.place = written.place;
    if (written.duration) {
      Checker check = checker(effect_scope(id, "a duration", does::draw));
      phase.duration = check.check(*written.duration, number_type);
      check.check_fits(*phase.duration, "phase", {number_type, false, 0});
    }
    effect.phases.push_back(std::move(phase));
    for (const syntax::Modifier& line : written.modifiers) {
      if (const Modifier* added = modifier(id, line, number)) draft.phase_modifiers.push_back(added);
    }
    for (const syntax::Handler& line : written.handlers)
      draft.phase_handlers.push_back(handler(line, effect.bearer, id, number));
  }
}

// For a handler that begins with `on` and a name.
void Builder::name_trigger(const syntax::Handler& written, Handler& out, Scope& scope) {
  constexpr std::string_view moments[] = {"start", "expire", "end", "again"};
  const auto* moment = std::find(std::begin(moments), std::end(moments), written.subject.text);
  if (moment == std::end(moments)) {
    out.trigger = Trigger::Event;
    out.subject = checker().find(Sort::Event, written.subject);
    Suggestion suggestion(written.subject.text, diagnostics_.mentions);
    for (const std::string_view word : moments) suggestion.offer(word);
    if (out.subject == no_id) return;
    for (const Parameter& parameter : rules_.events[out.subject].parameters) out.parameters.push_back(parameter.local);
    scope.context = rules_.events[out.subject].parameters;
    scope.context_owner = &rules_.events[out.subject];
    return;
  }
  out.trigger = static_cast<Trigger>(moment - std::begin(moments));
  if (rules_.find(Sort::Event, written.subject.text) != no_id) {
    diagnostics_.error(
        written.subject.place,
        join("`on ", written.subject.text, "` has a meaning of its own, so it cannot handle the event of that name"),
        "rename the event");
  }
  const bool misplaced = scope.effect == no_id ? out.trigger == Trigger::Expire || out.trigger == Trigger::Again
                                               : out.trigger == Trigger::Again && out.phase != any_phase;
  if (misplaced)
    diagnostics_.error(written.place, join("`on ", written.subject.text, "` belongs directly in an effect"));
}

const Handler* Builder::handler(const syntax::Handler& written, Id kind, Id effect, int phase) {
  Handler& out = rules_.handlers.emplace_back(Handler{
      .priority = priority(written.priority), .phase = phase, .always = written.always, .place = written.place});
  out.owner = effect == no_id ? static_cast<const Named*>(&rules_.kinds[kind]) : &rules_.effects[effect];
  Scope scope{.what = "a handler", .allowed = in_statements, .self = kind, .effect = effect, .handler = &out};
  Checker heading = checker({.what = "a handler's condition",
                             .allowed = written.word == syntax::Handler::Every ? does::draw : uint8_t{0},
                             .self = kind,
                             .effect = effect});
  const auto add_parameter = [&](std::string_view name, Type type) {
    out.parameters.push_back(heading.declare(name, {type}, written.place, false));
  };
  switch (written.word) {
    case syntax::Handler::On:
      name_trigger(written, out, scope);
      if (out.trigger == Trigger::Event && out.subject == no_id) return &out;
      if (out.trigger == Trigger::Again) add_parameter("new", effect == no_id ? Type{} : Type{Type::Instance, effect});
      break;
    case syntax::Handler::OnApplying:
      out.trigger = Trigger::Applying;
      out.subject = heading.find(Sort::Effect, written.subject);
      out.parameters.push_back(heading.declare(written.variable.text,
                                               {out.subject == no_id ? Type{} : Type{Type::Instance, out.subject}},
                                               written.variable.place, false));
      break;
    case syntax::Handler::OnChange:
      out.trigger = Trigger::Change;
      out.formula = heading.infer(*written.formula);
      if (out.formula->type != dice_type) out.formula = heading.storable(out.formula);
      add_parameter("old", out.formula->type);
      add_parameter("new", out.formula->type);
      break;
    case syntax::Handler::Every:
      out.trigger = Trigger::Every;
      out.formula = heading.check(*written.formula, number_type);
      if (out.formula->node == Node::Constant && out.formula->type == number_type && out.formula->value <= 0) {
        diagnostics_.error(out.formula->place, "a period must be longer than 0");
      }
      break;
    case syntax::Handler::Whenever:
      out.trigger = Trigger::Whenever;
      out.formula = heading.check(*written.formula, bool_type);
      break;
  }
  if (written.priority && out.trigger != Trigger::Event && out.trigger != Trigger::Applying) {
    diagnostics_.error(written.priority->place, "`priority` would be ignored here",
                       "only `on EVENT` and `on applying` go by priority");
  }
  if (written.always && effect == no_id) {
    diagnostics_.error(written.place, "`always` would be ignored here", "only an effect can be inactive");
  }
  if (kind == world_kind && (out.trigger == Trigger::End || out.trigger == Trigger::Applying)) {
    diagnostics_.error(written.place, "this would never run, as the world neither ends nor bears effects",
                       "move it to a kind, or to the top level of the file");
  }
  Checker check = checker(scope);
  for (size_t i = 0; i < out.parameters.size() && out.trigger != Trigger::Event; ++i) check.show(out.parameters[i]);
  out.body = check.body(written.body, written.place);
  return &out;
}

}  // namespace sw
