#include "analysis/reads.h"

#include <algorithm>

#include "rules/model/constants.h"

namespace sw {
namespace {

// What a clause's formula has a say in.
struct Say {
  bool landing = false;
  bool staying = false;
  bool force = false;
};

Say say_of(const Clause& clause) {
  // It is read with its slot's room, by whatever else uses that.
  if (clause.kind == ClauseKind::Uses) return {};
  switch (info_of(clause.kind).timing) {
    case Timing::OnApplying: return {.landing = true};
    case Timing::OnChanges: return {.landing = true, .staying = true};
    case Timing::InSettling: return {.staying = true};
    case Timing::Live: return {.force = true};
  }
  return {};
}

}  // namespace

Admission admission_of(const Effect& effect, const std::function<bool(const Clause&)>& counts) {
  Admission admission;
  const auto keep = [&](const Expr* formula) {
    if (formula && formula->node != Node::Constant) admission.formulas.push_back(formula);
  };
  for (const Clause& clause : effect.clauses) {
    if (clause.kind == ClauseKind::Uses) admission.slots.push_back(clause.subject);
    if (clause.kind == ClauseKind::Requires && counts && !counts(clause)) continue;
    if (say_of(clause).landing) keep(clause.formula);
  }
  for (const Binding& binding : effect.bindings) {
    if (binding.stored) keep(binding.formula);
  }
  for (const Phase& phase : effect.phases) keep(phase.duration);
  return admission;
}

// Work waits in a list, since a chain of stats may be far longer than the stack is deep. The outermost call does it.
void Reads::schedule(std::function<void()> job) {
  jobs_.push_back(std::move(job));
  if (jobs_.size() > 1) return;
  for (; !jobs_.empty(); jobs_.pop_front()) jobs_.front()();
}

template <typename Code>
void Reads::add_code(const Code& code, Id kind) {
  if (!seen_.emplace(&code, kind).second) return;
  schedule([this, &code, kind] { for_each_access(rules_, code, [&](const Access& access) { visit(access, kind); }); });
}

void Reads::add(const Expr* formula, Id kind) {
  if (formula && formula->node != Node::Constant) add_code(*formula, kind);
}

void Reads::add(const Handler& handler) {
  add(handler.formula);
  add_code(handler.body, no_id);
  if (handler.trigger == Trigger::Applying) add_family(handler.subject);
}

void Reads::add(const Admission& admission) {
  for (const Id slot : admission.slots) add_room(slot);
  for (const Expr* formula : admission.formulas) add(formula);
}

bool Reads::feels(Id effect) const {
  const Effect& declared = rules_.effects[effect];
  const auto is_read = [&](const Modifier* of) { return members.contains(of->member); };
  return std::ranges::any_of(declared.families, [&](Id of) { return families.contains(of); }) ||
         std::ranges::any_of(declared.modifiers, is_read) || std::ranges::any_of(declared.far_modifiers, is_read) ||
         !declared.auras.empty();
}

void Reads::visit(const Access& access, Id own_kind) {
  const Id whose_kind = access.whose == whose::own ? own_kind : no_id;
  accesses.insert(access.kind);
  switch (access.kind) {
    case Access::Member:
      if (rules_.members[access.id].form == Form::Slot) add_slot_users(access.id);
      return add_member(access.id, whose_kind);
    case Access::Part:
      for (const Id kind : kinds_with(access.id, whose_kind)) {
        const bool bare = access.at->part == Part::Base && rules_.definition(kind, access.id).form == Form::Input;
        stored[access.id].insert(kind);
        if (!bare) add_member(access.id, kind);
      }
      return;
    case Access::Bound:
      for (const Id kind : kinds_with(access.id, whose_kind)) {
        add(rules_.definition(kind, access.id).low, kind);
        add(rules_.definition(kind, access.id).high, kind);
      }
      return;
    case Access::Field: return add_field(access.detail);
    case Access::Order: ordered.insert(access.id); return;
    case Access::Elapsed: elapsed = true; return add_family(access.id);
    case Access::Remaining: remaining = true; return add_family(access.id);
    case Access::Instance:
    case Access::Active:
    case Access::InForce: return add_family(access.id);
    case Access::Instances: {
      // These stop at the first item that decides, which may come before or after one that fails.
      const Expr* at = access.at;
      const bool stops = at && at->node == Node::Query && (at->query == Query::Any || at->query == Query::All);
      if (stops && may_fail(*at)) ordered.insert(access.id);
      return add_family(access.id);
    }
    case Access::Linked: return add_link(access.id);
    case Access::Now: now = true; return;
    case Access::Call:
      if (span_ == History) add_code(rules_.actions[access.id].body, no_id);
      return;
    case Access::Apply:
      if (span_ == History) add_application(access);
      return;
    // Whatever these need to read comes as an access of its own.
    SW_NAMING_ACCESSES:
    case Access::Entities:
    case Access::Exists:
    case Access::Draw:
    case Access::Assign:
    case Access::AssignField:
    case Access::Adjust:
    case Access::Remove:
    case Access::Emit:
    case Access::Create:
    case Access::Destroy:
    case Access::Refuse:
    case Access::Cancel:
    case Access::Wait:
    case Access::Explore: return;
  }
}

// Whether a query's formulas may fault, or read through `none`. Only plain tests of an item are known not to.
bool Reads::may_fail(const Expr& query) const {
  const auto is_computed = [&](Id field) {
    return std::ranges::any_of(population_.effects, [&](Id effect) {
      const Binding* binding = rules_.effects[effect].binding(field);
      return binding && !binding->stored && binding->formula->node != Node::Constant;
    });
  };
  bool may = false;
  const auto check = [&](const Expr& part) {
    using enum Node;
    constexpr Node safe[] = {Constant, Local, This, And, Or, If, Same, Is, Exists};
    const bool of_item = (part.node == Field || part.node == Property) && part[0].local == query.local;
    may |= part.node == Operate ? can_fault(part.op) && part.op != Op::SetOf && part.op != Op::Union
           : of_item            ? (part.node == Field ? is_computed(part.id) : part.property == sw::Property::Active)
                                : std::ranges::count(safe, part.node) == 0;
  };
  for (const Expr* formula : {query.operands[1], query.operands[2]}) {
    if (formula) walk(*formula, check);
  }
  return may;
}

void Reads::add_application(const Access& apply) {
  const Effect& effect = rules_.effects[apply.id];
  add(admission_of(effect));
  if (!has_bearer(apply)) return;

  // Code that applies an effect also feels whatever stands in its way.
  add_family(apply.id);
  for (const Clause& use : effect.all(ClauseKind::Uses)) add_slot_users(use.subject);
  for (const Clause& clause : effect.all(ClauseKind::Excludes)) add_family(clause.subject);
  for (const Clause& clause : effect.all(ClauseKind::Replaces)) add_family(clause.subject);
  for (const Id family : effect.families) {
    for (const Id other : rules_.effects[family].excluded_by) add_family(other);
  }
}

void Reads::add_family(Id family) {
  if (!families.insert(family).second) return;
  schedule([this, family] {
    for (const Id effect : population_.effects) {
      if (rules_.effects[effect].is_a(family)) add_presence(effect);
    }
  });
}

void Reads::add_presence(Id effect) {
  const Effect& declared = rules_.effects[effect];
  for (const Clause& clause : declared.clauses) {
    const Say say = say_of(clause);
    if (say.force || (say.staying && span_ == History)) add(clause.formula);
  }
  if (declared.purpose == Effect::Tether) add_path(rules_.auras[declared.serves].path);
  if (declared.rivals == no_id) return;
  add_family(declared.rivals);
  ordered.insert(declared.rivals);
}

void Reads::add_field(Id field) {
  if (!fields.insert(field).second) return;
  for (const Id effect : population_.effects) {
    const Binding* binding = rules_.effects[effect].binding(field);
    if (binding && (!binding->stored || span_ == History)) add(binding->formula);
  }
}

// The population's kinds that have the member; only `kind`, if that is given.
std::vector<Id> Reads::kinds_with(Id member, Id kind) const {
  const Id first = rules_.members[member].kind;
  std::vector<Id> found;
  for (Id each = first; each <= rules_.kinds[first].last_descendant; ++each) {
    if (population_.kinds[each] && (kind == no_id || kind == each)) found.push_back(each);
  }
  return found;
}

void Reads::add_member(Id member, Id of_kind) {
  for (const Id kind : kinds_with(member, of_kind)) {
    if (!members[member].insert(kind).second) continue;
    stored[member].insert(kind);
    const Definition& definition = rules_.definition(kind, member);
    pools |= definition.form == Form::Pool;
    for_each_formula(rules_, definition, [&](const Expr& formula) { add(&formula, kind); });
    for (const Id effect : population_.effects) {
      for (const Modifier* modifier : rules_.effects[effect].modifiers) {
        if (modifier->member != member) continue;
        add(modifier->amount, kind);
        add(modifier->when, kind);
        add_presence(effect);
      }
      for (const Modifier* modifier : rules_.effects[effect].far_modifiers) {
        if (modifier->member != member) continue;
        add(modifier->amount);
        add(modifier->when);
        add_family(effect);
        add_path(*modifier->path);
      }
    }
  }
}

void Reads::add_path(const Path& path) {
  for (const Path::Hop& hop : path.hops) add_link(hop.link);
}

void Reads::add_link(Id link) {
  const Member& member = rules_.members[link];
  schedule([this, link] { add_member(link, no_id); });
  if (member.reverses != no_id) add_link(member.reverses);
  if (member.edge == no_id) return;
  add_family(member.edge);
  ordered.insert(member.edge);
}

void Reads::add_room(Id slot) {
  if (!rooms_.insert(slot).second) return;
  add_member(slot, no_id);
  for (const Id effect : population_.effects) {
    const Effect& declared = rules_.effects[effect];
    for (const Clause& use : declared.all(ClauseKind::Uses)) {
      if (use.subject != slot || !use.formula) continue;
      add(use.formula);

      // Most users only take room, in any order. One that is applied again may give some back.
      if (declared.again != Again::Separate && use.formula->node != Node::Constant) add_family(effect);
    }
  }
}

void Reads::add_slot_users(Id slot) {
  add_room(slot);
  for (const Id effect : population_.effects) {
    for (const Clause& use : rules_.effects[effect].all(ClauseKind::Uses)) {
      if (use.subject == slot) add_family(effect);
    }
  }
}

}  // namespace sw
