#include "report/reference/grounds.h"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/character.h"
#include "analysis/wording/written.h"
#include "report/reference/folding.h"
#include "rules/model/constants.h"

namespace sw {

bool Basis::take(const Basis& more) {
  const size_t before = world_inputs.size() + is_assumed;
  is_assumed = is_assumed || more.is_assumed;
  world_inputs.insert(more.world_inputs.begin(), more.world_inputs.end());
  return world_inputs.size() + is_assumed > before;
}

Grounds::Grounds(const Pack& pack, const Givens& givens) : pack_(pack), rules_(pack.rules) {
  raised_.insert(givens.varied);
  add_creation({.node = Node::Create, .id = world_kind});
  if (givens.set_up) add_code(givens.set_up->body, {}, {});
  if (givens.creation) add_code(*givens.creation, {});
  for (const auto& question : givens.questions) {
    add_code(*question->formula, {});
    for (const Local* variable : question->variables)
      grounds_.push_back({{variable, Whole}, {bound_value(*givens.set_up, variable->name)}});
  }
  add_handlers();
  for (const Id kind : givens.kinds) {
    if (!present_.contains(&rules_.kinds[kind])) add_creation({.node = Node::Create, .id = kind});
  }
  const Expr given;
  for (const Id effect : givens.effects) {
    if (!effects_.contains(effect)) add_application(effect, std::array{Assignment{givens.chosen, &given}}, {});
  }
  add_handlers();
  spread();
  grounds_.clear();
}

Grounds Grounds::of_session(Session& session, Questions questions) {
  Givens givens{&session.steps(), std::move(questions)};
  World& world = session.world();
  std::vector<Value> entities;
  (void)world.list_entities(entities);
  for (const Value entity : entities) {
    givens.kinds.push_back(world.kind_of(entity));
    for (const Value instance : instances_on(world, entity)) {
      InstanceInfo info;
      if (world.inspect(instance, info) == Status::Ok && info.effect != no_id) givens.effects.push_back(info.effect);
    }
  }
  return {session.pack(), givens};
}

// `member` may be a cell.
void Grounds::add_change(Id member, Aspect aspect, Ground ground) {
  const Id whole = rules_.whole_member(member);
  const auto is_zero = [](const Expr* formula) { return formula->node == Node::Constant && formula->value == 0; };
  if (!ground.formulas[0] || !is_zero(ground.formulas[0])) raised_.insert(whole);
  ground.of = {&rules_.member(member), aspect};
  if (whole != member) grounds_.push_back({{&rules_.members[whole], AnyCell}, {}, {ground.of}});
  grounds_.push_back(std::move(ground));
}

void Grounds::add_kind(Id id) {
  const Kind& kind = rules_.kinds[id];
  if (!present_.insert(&kind).second) return;
  for (const Definition* definition : kind.definitions) {
    if (definition->low) add_change(definition->member, Start, {.formulas = {definition->low, definition->high}});
    for (const Step& step : definition->steps) {
      if (step.layer == no_id) add_change(definition->member, Whole, {.formulas = {step.amount}, .when = step.when});
    }
  }
  for (const Handler* handler : kind.handlers) idle_handlers_.emplace_back(handler, nullptr);
  for (const Expr* apply : kind.innate) add_code(*apply, {});
}

void Grounds::add_creation(const Expr& creation) {
  add_kind(creation.id);
  std::vector<std::string_view> comments;
  if (creation.preset != no_id) comments.push_back(rules_.presets[creation.preset].doc);
  for (Id kind = creation.id; kind != no_id; kind = rules_.kinds[kind].parent)
    comments.push_back(rules_.kinds[kind].doc);
  std::erase_if(comments, [&](std::string_view doc) { return !says_assumed(rules_, doc); });
  const auto is_guess = [&](Id member) {
    return std::ranges::any_of(
        comments, [&](std::string_view doc) { return !assumptions_about(rules_, rules_.member(member), doc).empty(); });
  };
  for (const auto& [member, value] : creation.arguments)
    add_change(member, Start, {.formulas = {value}, .is_guess = is_guess(member)});
  for (const Definition* definition : rules_.kinds[creation.id].definitions) {
    const Id member = definition->member;
    if (std::ranges::count(creation.arguments, member, &Assignment::id) > 0) continue;
    add_change(member, Start,
               {.formulas = {definition->base},
                .is_guess = is_guess(member) || says_assumed(rules_, rules_.members[member].doc)});
  }
}

void Grounds::add_effect(Id id) {
  if (!effects_.insert(id).second) return;
  const Effect& effect = rules_.effects[id];
  const Key presence{&effect, Whole};
  Ground force{presence, {}};
  Ground duration{{&effect, Timing}, {}};
  for (const Phase& phase : effect.phases) duration.formulas.push_back(phase.duration);
  for (const Clause& clause : effect.clauses) {
    const bool is_time = clause.kind == ClauseKind::Lasts || clause.kind == ClauseKind::Pace ||
                         clause.kind == ClauseKind::Again || clause.kind == ClauseKind::LastsEvents;
    if (clause.kind != ClauseKind::Requires && clause.kind != ClauseKind::Uses)
      (is_time ? duration : force).formulas.push_back(clause.formula);
  }
  grounds_.insert(grounds_.end(), {force, duration});
  for (const Id family : effect.families) {
    present_.insert(&rules_.effects[family]);
    for (const Aspect aspect : {Whole, Timing})
      grounds_.push_back({{&rules_.effects[family], aspect}, {}, {{&effect, aspect}}});
  }
  for (const auto* list : {&effect.modifiers, &effect.far_modifiers}) {
    for (const Modifier* modifier : *list) {
      Ground ground{.formulas = {modifier->amount}, .keys = {presence}, .when = modifier->when};
      for (const Expr* formula : rules_.layers[modifier->layer].formulas()) ground.formulas.push_back(formula);
      add_change(cell_of(modifier->member, written_modifier(rules_, *modifier).address), Whole, std::move(ground));
    }
  }
  for (const Handler* handler : effect.handlers) idle_handlers_.emplace_back(handler, &effect);
  for (const Id aura : effect.auras) add_application(rules_.auras[aura].tether, {}, presence);
}

void Grounds::add_application(Id id, std::span<const Assignment> arguments, Key cause) {
  add_effect(id);
  const Effect& effect = rules_.effects[id];
  const auto given = [&](Id field) {
    const auto found = std::ranges::find(arguments, field, &Assignment::id);
    return found == arguments.end() ? nullptr : found->value;
  };
  grounds_.push_back({{&effect, Whole}, {given(stacks_field)}, {cause}});
  for (const Binding& binding : effect.bindings) {
    const Field& field = rules_.fields[binding.field];
    const Expr* argument = given(binding.field);
    grounds_.push_back(
        {{&field, Whole}, {argument ? argument : binding.formula}, {}, !argument && is_assumed(rules_, effect, field)});
  }
}

void Grounds::add_code(const Expr& formula, Key cause) {
  walk(formula, [&](const Expr& part) {
    if (part.node == Node::Create) add_creation(part);
    if (part.node == Node::Apply) {
      for (const Id effect : part.operands.size() > 2 ? rules_.family_members(part.id) : std::vector{part.id})
        add_application(effect, part.arguments, cause);
    }
    if (part.node == Node::Emit) {
      present_.insert(&rules_.events[part.id]);
      grounds_.push_back({{&rules_.events[part.id], Timing}, part.operands, {cause}});
    }
    if (part.node != Node::Act) return;
    const Action& action = rules_.actions[part.id];
    grounds_.push_back({{&action, Timing}, part.operands, {cause}});
    if (present_.insert(&action).second) add_code(action.body, {&action, Timing}, {&action, Whole});
  });
}

void Grounds::add_store(const Stmt& assignment, Key cause) {
  const Expr& target = *assignment.target;
  Ground ground{{target.local, Whole}, {assignment.value}, {cause}};
  stores_ = stores_ || target.node != Node::Local;
  if (target.node == Node::Member)
    return add_change(cell_of(target.id, std::span(target.operands).subspan(1)), Start, std::move(ground));
  if (target.node == Node::Field) ground.of.first = &rules_.fields[target.id];
  if (target.node == Node::Property && target[0].type.of != no_id) ground.of.first = &rules_.effects[target[0].type.of];
  if (ground.of.first) grounds_.push_back(std::move(ground));
}

void Grounds::add_code(const Block& body, Key cause, Key result) {
  for (const Stmt* stmt : body) {
    if (stmt->value) add_code(*stmt->value, cause);
    waits_ = waits_ || stmt->verb == Verb::Wait;
    if (stmt->verb == Verb::Assign) add_store(*stmt, cause);
    if (stmt->verb == Verb::Let) grounds_.push_back({{stmt->local, Whole}, {stmt->value}});
    if (stmt->verb == Verb::Return && result.first) grounds_.push_back({result, {stmt->value}, {cause}});
    if (stmt->body.empty() && stmt->otherwise.empty()) continue;
    grounds_.push_back({{stmt, Timing}, {stmt->value}, {cause}});
    add_code(stmt->body, {stmt, Timing}, result);
    add_code(stmt->otherwise, {stmt, Timing}, result);
  }
}

bool Grounds::can_run(const Handler& handler, const Effect* effect) const {
  switch (handler.trigger) {
    case Trigger::Start:
    case Trigger::Again: return true;
    case Trigger::Applying: return present_.contains(&rules_.effects[handler.subject]);
    case Trigger::Event: return present_.contains(&rules_.events[handler.subject]);
    case Trigger::Every:
    case Trigger::Expire: return waits_;
    case Trigger::End:
    case Trigger::Whenever:
    case Trigger::Change: break;
  }
  return waits_ || stores_ || (effect && effect->purpose == Effect::Tether);
}

// What one handler does may let another run.
void Grounds::add_handlers() {
  for (bool added = true; std::exchange(added, false);) {
    for (const auto& [handler, effect] : std::exchange(idle_handlers_, {})) {
      if (!can_run(*handler, effect)) {
        idle_handlers_.emplace_back(handler, effect);
        continue;
      }
      Ground runs{{handler, Timing}, {handler->formula}, {{effect, Whole}}};
      if (handler->trigger == Trigger::Event) {
        const Event* event = &rules_.events[handler->subject];
        runs.keys.emplace_back(event, Timing);
        for (const Local* parameter : handler->parameters)
          grounds_.push_back({{event, Whole}, {}, {{parameter, Whole}}});
      }
      grounds_.push_back(std::move(runs));
      if (present_.insert(handler).second) add_code(handler->body, {handler, Timing}, {});
      added = true;
    }
  }
}

// The part of a condition that keeps it from ever holding, or null.
const Expr* Grounds::blocker(const Expr& when) const {
  if (when.node == Node::And) {
    const Expr* first = blocker(when[0]);
    return first ? first : blocker(when[1]);
  }
  const bool is_absent =
      when.node == Node::Exists && when[0].node == Node::InForce && !present_.contains(&rules_.effects[when[0].id]);
  const bool is_off = when.node == Node::Member && !raised_.contains(when.id);
  return is_absent || is_off || (when.node == Node::Or && blocker(when[0]) && blocker(when[1])) ? &when : nullptr;
}

// The member itself, unless the index is constant.
Id Grounds::cell_of(Id member, std::span<const Expr* const> index) const {
  std::vector<Value> values;
  for (const Expr* part : index) {
    if (const std::optional<Value> value = part ? constant_value(rules_, *part) : std::nullopt)
      values.push_back(*value);
  }
  const Member& whole = rules_.member(member);
  const Id cell = whole.cell_count > 0 && values.size() == whole.context.size() ? rules_.cell_at(whole, values) : no_id;
  return cell == no_id ? member : cell;
}

void Grounds::note_member(Id member, Aspect aspect, std::vector<Key>& keys) const {
  const Id whole = rules_.whole_member(member);
  if (member == whole) keys.emplace_back(&rules_.members[whole], AnyCell);
  for (const Id id : {member, whole})
    keys.insert(keys.end(), {{&rules_.member(id), Start}, {&rules_.member(id), aspect}});
}

void Grounds::note_read(const Expr& part, std::vector<Key>& keys) const {
  if (part.node == Node::Member || part.node == Node::Part) {
    const bool is_base = part.node == Node::Part && part.part != Part::Before && part.part != Part::After;
    note_member(cell_of(part.id, std::span(part.operands).subspan(1)), is_base ? Start : Whole, keys);
  }
  if (part.node == Node::Local) keys.emplace_back(part.local, Whole);
  if (part.node == Node::Field) keys.emplace_back(&rules_.fields[part.id], Whole);
  if (part.node == Node::Act) keys.emplace_back(&rules_.actions[part.id], Whole);
  if (part.node == Node::Emit) keys.emplace_back(&rules_.events[part.id], Whole);
  const bool asks = part.node == Node::InForce || (part.node == Node::Query && part.over == Over::Instances);
  if (asks && part.id != no_id) keys.emplace_back(&rules_.effects[part.id], Whole);
  if (part.node == Node::Property && part.property == Property::Remaining && part[0].type.of != no_id)
    keys.emplace_back(&rules_.effects[part[0].type.of], Timing);
}

// True if it names a guess itself.
bool Grounds::note_reads(const Expr* formula, std::vector<Key>& keys) const {
  bool is_guess = false;
  std::set<const Named*> seen;
  for (std::vector<const Expr*> waiting = {formula}; !waiting.empty();) {
    const Expr* part = waiting.back();
    waiting.pop_back();
    // What these are given counts only where it is read.
    if (!part || part->node == Node::Create || part->node == Node::Apply) continue;
    note_read(*part, keys);
    waiting.insert(waiting.end(), part->operands.begin(), part->operands.end());
    const auto [named, behind] = declaration_behind(rules_, *part);
    if (!named || !seen.insert(named).second) continue;
    const bool is_chosen = behind && pack_.amendments && behind->place.source == &*pack_.amendments;
    is_guess = is_guess || (!is_chosen && says_assumed(rules_, named->doc));
    waiting.push_back(behind);
  }
  return is_guess;
}

void Grounds::spread() {
  for (const Id id : waits_ ? effects_ : std::set<Id>())
    grounds_.push_back({{&rules_.effects[id], Whole}, {}, {{&rules_.effects[id], Timing}}});
  std::multimap<Key, Key> readers;
  for (Ground& ground : grounds_) {
    if (const Expr* blocked = ground.when ? blocker(*ground.when) : nullptr) ground = {ground.of, {blocked}};
    ground.formulas.push_back(ground.when);
    for (const Expr* formula : ground.formulas) ground.is_guess = note_reads(formula, ground.keys) || ground.is_guess;
    for (const Key& key : ground.keys) readers.emplace(key, ground.of);
    if (ground.is_guess) bases_[ground.of].is_assumed = true;
  }
  for (const Definition* definition : rules_.kinds[world_kind].definitions) {
    if (definition->form == Form::Input)
      bases_[{&rules_.members[definition->member], Start}].world_inputs.insert(definition->member);
  }
  std::vector<Key> waiting;
  waiting.reserve(bases_.size());
  for (const auto& [key, basis] : bases_) waiting.push_back(key);
  while (!waiting.empty()) {
    const Key key = waiting.back();
    waiting.pop_back();
    for (auto [reader, end] = readers.equal_range(key); reader != end; ++reader) {
      if (reader->second != key && bases_[reader->second].take(bases_[key])) waiting.push_back(reader->second);
    }
  }
}

Basis Grounds::gathered(const std::vector<Key>& keys) const {
  Basis basis;
  for (const Key& key : keys) {
    if (const auto found = bases_.find(key); found != bases_.end()) basis.take(found->second);
  }
  return basis;
}

Basis Grounds::under(const Expr* formula) const {
  std::vector<Key> keys;
  Basis basis{note_reads(formula, keys)};
  basis.take(gathered(keys));
  return basis;
}

Basis Grounds::under_member(Id member) const {
  std::vector<Key> keys;
  note_member(member, Whole, keys);
  return gathered(keys);
}

Basis Grounds::under_base(Id member) const {
  return gathered({{&rules_.member(member), Start}, {&rules_.members[rules_.whole_member(member)], Start}});
}

Basis Grounds::under_field(Id field) const { return gathered({{&rules_.fields[field], Whole}}); }
Basis Grounds::under_presence(Id effect) const { return gathered({{&rules_.effects[effect], Whole}}); }
Basis Grounds::under_duration(Id effect) const { return gathered({{&rules_.effects[effect], Timing}}); }

}  // namespace sw
