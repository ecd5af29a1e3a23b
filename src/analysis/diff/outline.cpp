#include "analysis/diff/outline.h"

#include <algorithm>

namespace sw {

std::vector<const Expr*> Fact::formulas() const {
  std::vector<const Expr*> list = others;
  list.insert(list.end(), {formula, when});
  std::erase(list, nullptr);
  return list;
}

Outline::Outline(const Rules& rules_in) : rules(rules_in) {
  static const Named clock = [] {
    Named named;
    named.name = "clock";
    return named;
  }();
  const auto add_all = [&](ItemSort sort, const auto& list) {
    for (Id id = 0; id < list.size(); ++id) add(sort, list[id], id);
  };

  add(ItemSort::Clock, clock, 0);
  add_all(ItemSort::Kind, rules.kinds);
  for (Id id = 0; id < rules.members.size(); ++id) {
    add(ItemSort::Member, rules.members[id], id, item_of(rules.kinds[rules.members[id].kind]));
  }
  add_all(ItemSort::Effect, std::span(rules.effects).first(rules.declared_effects()));
  add_all(ItemSort::Preset, rules.presets);
  add_all(ItemSort::Constant, rules.constants);
  add_all(ItemSort::Function, rules.functions);
  add_all(ItemSort::Table, rules.tables);
  add_all(ItemSort::Action, rules.actions);
  add_all(ItemSort::Event, rules.events);
  add_all(ItemSort::Layer, rules.layers);
  add_all(ItemSort::Enum, rules.enums);
  for (const Enum& type : rules.enums) {
    for (Id id = 0; id < type.members.size(); ++id) add(ItemSort::EnumMember, type.members[id], id, item_of(type));
    for (const Id id : type.attributes) add(ItemSort::Attribute, rules.attributes[id], id, item_of(type));
  }
  for (Id id = 0; id < rules.fields.size(); ++id) {
    const Effect& owner = rules.effects[rules.fields[id].effect];
    if (lists(owner)) add(ItemSort::Field, rules.fields[id], id, item_of(owner));
  }
  for (Id id = 0; id < rules.members.size(); ++id) add_steps(id);
  note_uses();
}

void Outline::note_uses() {
  const auto note_order = [&](const Expr& query) {
    if (query.over == Over::Members) ordered.insert(&rules.enums[query.id]);
    if (query.over == Over::Effects) ordered.insert(&rules.effects[query.id]);
  };
  for (const Expr& expr : rules.tree.exprs) {
    if (expr.node == Node::Query && gives_item(expr.query)) note_order(expr);
    if (expr.node == Node::Field || (expr.node == Node::Attribute && expr[0].type.tag == Type::Effect))
      read_fields.insert(expr.id);
  }
  for (const Stmt& stmt : rules.tree.stmts) {
    if (stmt.verb == Verb::For) note_order(*stmt.value);
  }
}

Id Outline::add(ItemSort sort, const Named& named, Id id, Id owner) {
  items.push_back({.sort = sort, .named = &named, .id = id, .owner = owner, .alias = &named});
  return positions_[&named] = static_cast<Id>(items.size() - 1);
}

// Each kind that alters a member has its own copy of the steps. Copies of one name are one item.
void Outline::add_steps(Id member) {
  std::map<std::string_view, Id> known;
  for (const Definition* definition : distinct_definitions(member)) {
    for (const Step& step : definition->steps) {
      if (step.layer != no_id) continue;
      if (!known.contains(step.name)) {
        known[step.name] = add(ItemSort::Step, step, member, item_of(rules.members[member]));
      }
      positions_[&step] = known[step.name];
    }
  }
}

std::vector<const Definition*> Outline::distinct_definitions(Id member) const {
  const Id first = rules.members[member].kind;
  std::vector<const Definition*> list;
  for (Id kind = first; kind <= rules.kinds[first].last_descendant; ++kind) {
    const Definition* version = &rules.definition(kind, member);
    if (kind == first || version != &rules.definition(rules.kinds[kind].parent, member)) list.push_back(version);
  }
  return list;
}

void Outline::gather_facts() {
  for (Item& item : items) {
    item.facts = item_facts(*this, item);
    if (item.sort != ItemSort::Member) continue;
    for (const Definition* version : distinct_definitions(item.id))
      definitions[version] = definition_facts(*this, *version);
  }
}

const Definition& Outline::definition(Id kind, Id member) const {
  const Id declarer = rules.members[member].kind;
  return rules.definition(rules.is_a(kind, declarer) ? kind : declarer, member);
}

const Facts& Outline::facts(const Item& item, Id kind) const {
  return item.sort == ItemSort::Member ? definitions.at(&definition(kind, item.id)) : item.facts;
}

std::vector<const Facts*> Outline::all_facts(const Item& item) const {
  if (item.sort != ItemSort::Member) return {&item.facts};
  std::vector<const Facts*> list;
  for (const Definition* version : distinct_definitions(item.id)) list.push_back(&definitions.at(version));
  return list;
}

std::vector<Id> Outline::parents(const Item& item) const {
  std::vector<Id> list;
  if (item.sort == ItemSort::Kind && rules.kinds[item.id].parent != no_id) {
    list.push_back(item_of(rules.kinds[rules.kinds[item.id].parent]));
  } else if (item.sort == ItemSort::Effect) {
    for (const Id parent : rules.effects[item.id].parents) list.push_back(item_of(rules.effects[parent]));
  }
  return list;
}

}  // namespace sw
