#include "analysis/diff/reach.h"

#include <set>

namespace sw {
namespace {

// A stat may rest on the whole pack, and following each to its end would be quadratic. What lies farther is `open`.
constexpr size_t most_followed = 400;

enum class ReadSort : uint8_t { OfNothing, OfMember, OfFamily, OfOther };

ReadSort reading_of(Access::Kind kind) {
  switch (kind) {
    case Access::Member:
    case Access::Part:
    case Access::Linked:
    case Access::Bound: return ReadSort::OfMember;
    case Access::Field:
    case Access::Instance:
    case Access::Active:
    case Access::InForce:
    case Access::Instances:
    case Access::Order:
    case Access::Elapsed:
    case Access::Remaining: return ReadSort::OfFamily;
    case Access::Constant:
    case Access::Function:
    case Access::Table:
    case Access::Attribute:
    case Access::Setting:
    case Access::Choices:
    case Access::Draw: return ReadSort::OfNothing;
    case Access::Preset:
    case Access::Entities:
    case Access::Now:
    case Access::Exists:
    case Access::Assign:
    case Access::AssignField:
    case Access::Adjust:
    case Access::Apply:
    case Access::Remove:
    case Access::Emit:
    case Access::Create:
    case Access::Destroy:
    case Access::Call:
    case Access::Refuse:
    case Access::Cancel:
    case Access::Wait:
    case Access::Explore: break;
  }
  return ReadSort::OfOther;
}

// A summary has one read of each member, whatever its index.
void add_indexed_reads(const Rules& rules, const Expr& formula, Accesses& list) {
  for_each_access(rules, formula, [&](const Access& access) {
    if (member_read(access) == no_id || !rules.members[access.id].takes_context) return;
    if (std::ranges::count(list, access.at, &Access::at) == 0 && list.size() <= most_followed) list.push_back(access);
  });
}

}  // namespace

Id member_read(const Access& access) { return reading_of(access.kind) == ReadSort::OfMember ? access.id : no_id; }
Id family_read(const Access& access) { return reading_of(access.kind) == ReadSort::OfFamily ? access.id : no_id; }

Accesses accesses_of(const Rules& rules, const Fact& fact) {
  Accesses list;
  const AccessVisitor add = [&](const Access& access) { list.push_back(access); };
  for (const Expr* formula : fact.formulas()) for_each_access(rules, *formula, add);
  if (fact.statements) for_each_access(rules, *fact.statements, add);
  return list;
}

Accesses accesses_of(const Rules& rules, const Expr& formula) {
  Accesses list = summarize(rules, formula).accesses;
  add_indexed_reads(rules, formula, list);
  return list;
}

ReachFinder::ReachFinder(const Rules& rules)
    : rules_(rules), modifiers_on_(rules.members.size()), listeners_(rules.events.size()) {
  for (const Modifier& modifier : rules.modifiers) {
    if (modifier.member != no_id) ++modifiers_on_[modifier.member];
  }
  std::set<const Handler*> listed;
  for (const Kind& kind : rules.kinds) {
    for (const Handler* handler : kind.handlers) {
      if (handler->trigger == Trigger::Event && listed.insert(handler).second)
        listeners_[handler->subject].push_back(handler);
    }
  }
}

const Accesses& ReachFinder::summary_of(const Definition& definition) {
  const auto [known, is_new] = summaries_.try_emplace(&definition);
  Accesses& list = known->second;
  if (!is_new) return list;
  list = summarize(rules_, definition).accesses;
  for_each_formula(rules_, definition, [&](const Expr& formula) { add_indexed_reads(rules_, formula, list); });
  return list;
}

Dependencies ReachFinder::reads(Id kind, Id effect, const Accesses& roots, bool any_owner) {
  const Effect* worn = effect == no_id ? nullptr : &rules_.effects[effect];
  Dependencies out;
  Accesses queue = roots;
  const AccessVisitor add = [&](const Access& access) {
    if (queue.size() < roots.size() + most_followed) return queue.push_back(access);
    out.open = out.partial = true;
  };
  const auto follow = [&](const Expr* formula) {
    if (formula) for_each_access(rules_, *formula, add);
  };
  if (worn) {
    for (const Clause& clause : worn->clauses) {
      // Whether it can be applied, and is in force, goes into every value.
      const ClauseInfo& info = info_of(clause.kind);
      if (info.timing == Timing::Live || info.quantity == Quantity::Condition) follow(clause.formula);
    }
  }

  std::set<Id> members;
  std::set<Id> fields;
  const auto read_member = [&](Id id, bool only_bounds) {
    const Id owner = rules_.members[id].kind == world_kind ? world_kind : kind;
    if (!rules_.is_a(owner, rules_.members[id].kind)) return;
    const Definition& definition = rules_.definition(owner, id);
    const bool settable = definition.form == Form::Input || (definition.form == Form::Pool && !only_bounds);
    if (settable && std::ranges::count(out.members, id) == 0) out.members.push_back(id);
    if (!members.insert(id).second) return;
    if (definition.form == Form::List && owner == kind) out.lists.push_back(id);
    if (definition.form == Form::Link && owner == kind) out.links.push_back(id);
    size_t others = modifiers_on_[id];
    const auto follow_modifiers = [&](const Effect& borne) {
      for (const Modifier* modifier : borne.modifiers) {
        if (modifier->member != id) continue;
        --others;
        follow(modifier->amount);
        follow(modifier->when);
      }
    };
    if (worn) follow_modifiers(*worn);
    for (const Expr* innate : rules_.kinds[owner].innate) follow_modifiers(rules_.effects[innate->id]);
    out.open = out.open || others > 0 || definition.form == Form::List;
    if (others > 0) out.modified.push_back(id);
    const std::span<const Access> next = summary_of(definition);
    for (const Access& access : next.first(std::min(next.size(), most_followed + 1))) add(access);
  };
  const auto read_family = [&](const Access& access) {
    const bool is_worn = worn && worn->is_a(access.id);
    out.open = out.open || !access.of_this || access.kind != Access::Field;
    if (!is_worn && !access.of_this) out.families.push_back(access.id);
    out.stacks = out.stacks || (is_worn && access.kind == Access::Instance);
    out.time = out.time || (is_worn && (access.kind == Access::Elapsed || access.kind == Access::Remaining));
    const Binding* binding = is_worn && access.kind == Access::Field ? worn->binding(access.detail) : nullptr;
    if (!binding || !fields.insert(binding->field).second) return;
    if (binding->stored) out.fields.push_back(binding->field);
    follow(binding->formula);
  };

  bool one_context = true;  // Each stat on the way hands on the context that it was asked in.
  for (size_t i = 0; i < queue.size(); ++i) {
    const Access access = queue[i];
    const ReadSort reading = reading_of(access.kind);
    if (reading == ReadSort::OfNothing) continue;
    const bool foreign = (access.whose & whose::anyone) != 0;
    out.open = out.open || foreign || reading == ReadSort::OfOther;
    if (foreign) out.foreign.push_back(access);
    if (foreign && !(any_owner && i < roots.size())) continue;
    if (reading == ReadSort::OfMember) read_member(access.id, access.kind == Access::Bound);
    if (reading == ReadSort::OfFamily) read_family(access);
    if (reading != ReadSort::OfMember || !rules_.members[access.id].takes_context) continue;
    const CellsRead read = CellsRead::by(rules_, access);
    if (rules_.members[access.id].stores_cells()) {
      out.cells[access.id].add(read);
    } else {
      one_context = one_context && read.in_context;
    }
  }
  for (auto& [id, read] : out.cells) read.any = read.any || (read.in_context && !one_context);
  return out;
}

Consequences ReachFinder::consequences(const Block& statements, Id effect) const {
  Consequences out{{&statements}};
  std::set<const Block*> known{&statements};
  const auto add = [&](const Block& block) {
    if (known.insert(&block).second) out.blocks.push_back(&block);
  };
  const auto add_handlers = [&](const std::vector<const Handler*>& handlers, Trigger trigger, Id subject) {
    for (const Handler* handler : handlers) {
      if (handler->trigger == trigger && handler->subject == subject) add(handler->body);
    }
  };
  for (size_t next = 0; next < out.blocks.size();) {
    for_each_access(rules_, *out.blocks[next++], [&](const Access& access) {
      out.accesses.push_back(access);
      if (access.kind == Access::Call) add(rules_.actions[access.id].body);
      if (access.kind == Access::Apply) add_handlers(rules_.effects[access.id].handlers, Trigger::Start, no_id);
      if (access.kind != Access::Emit) return;
      add_handlers(listeners_[access.id], Trigger::Event, access.id);
      if (effect != no_id) add_handlers(rules_.effects[effect].handlers, Trigger::Event, access.id);
    });
  }
  return out;
}

}  // namespace sw
