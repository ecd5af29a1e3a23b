// The bodies of effects: modifiers, handlers and clauses.
#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "rules/build/builder.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

using syntax::Clause;

// Phases are inherited and replaced like one more sort of clause.
constexpr size_t phases_clause = Clause::Stacks + 1;

constexpr std::string_view clause_words[] = {"uses",           "requires",   "excludes",     "active when",
                                             "only strongest", "lasts",      "lasts",        "lasts while",
                                             "again",          "per source", "stacks up to", "phase"};

bool comes_once(size_t sort) {
  return sort == Clause::Strongest || sort == Clause::Again || sort == Clause::Stacks || sort == phases_clause;
}

template <typename T>
void append_all(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

void copy_clauses(size_t sort, const Effect& from, Effect& to) {
  switch (sort) {
    case Clause::Uses: return append_all(to.uses, from.uses);
    case Clause::Requires: return append_all(to.requirements, from.requirements);
    case Clause::Excludes: return append_all(to.excludes, from.excludes);
    case Clause::ActiveWhen: return append_all(to.active_when, from.active_when);
    case Clause::Lasts: return append_all(to.lasts, from.lasts);
    case Clause::LastsEvents: return append_all(to.lasts_events, from.lasts_events);
    case Clause::LastsWhile: return append_all(to.lasts_while, from.lasts_while);
    case Clause::Strongest:
      to.rivals = from.rivals;
      to.strength = from.strength;
      return;
    case Clause::Again:
      to.again = from.again;
      to.extend_limit = from.extend_limit;
      return;
    case Clause::PerSource: to.per_source = true; return;
    case Clause::Stacks: to.max_stacks = from.max_stacks; return;
    default: to.phases = from.phases;
  }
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
  for (const Clause& clause : written.clauses) add_clause(id, clause);
  for (const syntax::Handler& again : written.handlers) {
    if (handles_again(again)) add_clause(id, {.word = Clause::Again, .names = {{"handler"}}, .place = again.place});
  }
  add_phases(id);
  inherit_clauses(id);
  inherit_body(id);
  for (const syntax::Modifier& line : written.modifiers) {
    if (const Modifier* added = modifier(id, line, any_phase)) effect.modifiers.push_back(added);
  }
  for (const syntax::Handler& line : written.handlers)
    effect.handlers.push_back(handler(line, effect.bearer, id, any_phase));
  for (const Id owner : effect_drafts_[id].clause_owners[phases_clause]) {
    append_all(effect.modifiers, effect_drafts_[owner].phase_modifiers);
    append_all(effect.handlers, effect_drafts_[owner].phase_handlers);
  }
  if (effect.handlers.size() + effect.phases.size() + effect.lasts_while.size() > limits::handlers) {
    diagnostics_.error(effect.place, join("an effect is limited to ", limits::handlers, " handlers and phases"));
  }

  if (effect_drafts_[id].clause_owners[Clause::Again].empty() && (!effect.uses.empty() || effect.rivals != no_id)) {
    effect.again = Again::Separate;
  }
  for (const Expr* condition : effect.lasts_while) {
    walk(*condition, [&](const Expr& part) {
      effect.per_source |=
          part.node == Node::Property && part.property == Property::Source && part[0].node == Node::This;
    });
  }
  if (effect.abstract) return;
  if (effect.extend_limit && !effect.lasts_events.empty() && effect.lasts.empty() && effect.phases.empty()) {
    diagnostics_.error(effect.extend_limit->place,
                       join("`up to` limits a duration, but ", quote(effect.name), " lasts a number of events"));
  }
  for (const Id family : effect.excludes) rules_.effects[family].excluded_by.push_back(id);
}

void Builder::inherit_body(Id id) {
  Effect& effect = rules_.effects[id];
  const std::vector<Id>& again_owners = effect_drafts_[id].clause_owners[Clause::Again];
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

void Builder::inherit_clauses(Id id) {
  Effect& effect = rules_.effects[id];
  for (size_t sort = 0; sort <= phases_clause; ++sort) {
    std::vector<Id>& owners = effect_drafts_[id].clause_owners[sort];
    if (!owners.empty()) continue;
    std::vector<Id> offered;
    for (const Id parent : effect.parents) append_all(offered, effect_drafts_[parent].clause_owners[sort]);
    if (!spend(offered.size() * offered.size(), effect.place)) return;
    for (const Id owner : offered) {
      const auto replaces = [&](Id other) { return other != owner && rules_.effects[other].is_a(owner); };
      if (std::any_of(offered.begin(), offered.end(), replaces) ||
          std::find(owners.begin(), owners.end(), owner) != owners.end())
        continue;
      owners.push_back(owner);
      if (!spend(written_effect(owner).clauses.size() + written_effect(owner).phases.size(), effect.place)) return;
      copy_clauses(sort, rules_.effects[owner], effect);
    }
    if (owners.size() > 1 && comes_once(sort)) {
      diagnostics_.error(effect.place,
                         join(quote(effect.name), " inherits ", quote(clause_words[sort]), " from both ",
                              quote(rules_.effects[owners[0]].name), " and ", quote(rules_.effects[owners[1]].name)),
                         "give it one of its own");
    }
  }
}

void Builder::add_clause(Id id, const Clause& clause) {
  Effect& effect = rules_.effects[id];
  std::vector<Id>& owners = effect_drafts_[id].clause_owners[clause.word];
  if (!owners.empty() && comes_once(clause.word)) {
    diagnostics_.error(clause.place, join(quote(effect.name), " already has ", quote(clause_words[clause.word])));
  }
  owners = {id};
  const bool duration =
      clause.word == Clause::Lasts || clause.word == Clause::LastsEvents || clause.word == Clause::Again;
  const bool condition =
      clause.word == Clause::Requires || clause.word == Clause::ActiveWhen || clause.word == Clause::LastsWhile;
  Checker check =
      checker(effect_scope(id, condition ? "a clause's condition" : "this clause", duration ? does::draw : 0));
  const Expr* formula = clause.formula ? check.check(*clause.formula, condition ? bool_type : number_type) : nullptr;
  if (formula && !condition && clause.word != Clause::Strongest) {
    const bool counts = clause.word == Clause::Stacks || clause.word == Clause::LastsEvents;
    check.check_fits(*formula, clause_words[clause.word],
                     {number_type, counts, clause.word == Clause::Stacks ? 1.0 : 0.0});
  }
  switch (clause.word) {
    case Clause::Uses:
      effect.uses.push_back({check.find_member(effect.bearer, clause.names[0], true), formula, clause.place});
      break;
    case Clause::Requires: effect.requirements.push_back({formula, clause.text}); break;
    case Clause::Excludes:
      for (const syntax::Name& name : clause.names) {
        if (const Id other = check.find(Sort::Effect, name); other != no_id) effect.excludes.push_back(other);
      }
      break;
    case Clause::ActiveWhen: effect.active_when.push_back(formula); break;
    case Clause::Strongest:
      effect.rivals = id;
      effect.strength = formula;
      break;
    case Clause::Lasts: effect.lasts.push_back(formula); break;
    case Clause::LastsEvents:
      effect.lasts_events.push_back({formula, check.find(Sort::Event, clause.names[0]), clause.on_source});
      break;
    case Clause::LastsWhile: effect.lasts_while.push_back(formula); break;
    case Clause::Again: {
      constexpr std::string_view words[] = {"refresh", "restart", "extend", "ignore", "separate"};
      effect.again =
          static_cast<Again>(std::find(std::begin(words), std::end(words), clause.names[0].text) - std::begin(words));
      effect.extend_limit = formula;
      break;
    }
    case Clause::PerSource: effect.per_source = true; break;
    case Clause::Stacks: effect.max_stacks = formula; break;
  }
}

void Builder::add_phases(Id id) {
  Effect& effect = rules_.effects[id];
  EffectDraft& draft = effect_drafts_[id];
  for (const syntax::Phase& written : written_effect(id).phases) {
    draft.clause_owners[phases_clause] = {id};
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

const Modifier* Builder::modifier(Id effect, const syntax::Modifier& written, int phase) {
  const Id bearer = rules_.effects[effect].bearer;
  Modifier out{.effect = effect,
               .change = written.change,
               .priority = priority(written.priority),
               .phase = phase,
               .place = written.place};
  out.member = checker().find_member(bearer, written.member);
  out.layer = written.layer ? checker().find(Sort::Layer, written.layer) : default_layer(written.change);
  if (out.member == no_id || out.layer == no_id) return nullptr;
  const Member& member = rules_.members[out.member];
  for (Id kind = bearer; kind <= rules_.kinds[bearer].last_descendant; ++kind) {
    const std::string problem = rules_.modifier_problem(kind, out.member, out.change, out.layer, written.priority);
    if (problem.empty()) continue;
    std::string hint;
    if (member.form == Form::Pool) {
      hint = join("modify the stat that is its top, or change it in a handler such as `on start { ", member.name,
                  " += 5 }`");
    } else if (member.form <= Form::Roll && !rules_.definition(kind, out.member).lists(out.layer)) {
      hint = join("add `layer ", rules_.layers[out.layer].name, "` to its steps");
    } else if (written.priority && !rules_.layers[out.layer].takes_priority()) {
      hint = "only `override` and `sequence` layers go by priority";
    }
    diagnostics_.error(written.place, problem, hint);
    return nullptr;
  }
  Scope scope = member_scope(bearer, out.member, "a modifier of a stat");
  scope.effect = effect;
  scope.incoming = member.type;
  checker(scope).guarded(written.when, *written.amount, member.type, out.when, out.amount);
  if (default_layer(out.change) == 0 && written.amount->percent && !member.display.percent) {
    const std::string_view amount = written.amount->place.text();
    diagnostics_.warning(
        written.amount->place,
        join("this changes ", quote(member.name), " by ", written.amount->number, ", not by ", amount, " of itself"),
        join("write `", member.name, out.change == Change::Add ? " increased by " : " reduced by ", amount,
             "`, or declare it `shown as percent`"));
  }
  checker().warn_of_bare_share(member.name, out.change, *written.amount);
  return &rules_.modifiers.emplace_back(out);
}

// For a handler that begins with `on` and a name.
void Builder::name_trigger(const syntax::Handler& written, Handler& out, Scope& scope) {
  constexpr std::string_view moments[] = {"start", "expire", "end", "again"};
  const auto* moment = std::find(std::begin(moments), std::end(moments), written.subject.text);
  if (moment == std::end(moments)) {
    out.trigger = Trigger::Event;
    out.subject = checker().find(Sort::Event, written.subject);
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
      add_parameter(written.variable.text, out.subject == no_id ? Type{} : Type{Type::Instance, out.subject});
      break;
    case syntax::Handler::OnChange:
      out.trigger = Trigger::Change;
      out.formula = heading.value(*written.formula);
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
