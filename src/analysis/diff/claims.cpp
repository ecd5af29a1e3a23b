#include "analysis/diff/claims.h"

#include <algorithm>
#include <set>

namespace sw {
namespace {

struct Numbers {
  std::set<double> all;
  std::set<double> bounds;
};

bool sets_bounds(const Expr& expr) {
  if (expr.node != Node::Operate) return expr.node == Node::Clamp;
  return is_comparison(expr.op) || expr.op == Op::Min || expr.op == Op::Max;
}

void add_numbers(const Expr* expr, Numbers& numbers, bool is_bound = false) {
  if (!expr) return;
  if (expr->node == Node::Constant && expr->type == number_type) {
    numbers.all.insert(expr->value);
    if (is_bound) numbers.bounds.insert(expr->value);
  }
  for (const Expr* operand : expr->operands) add_numbers(operand, numbers, sets_bounds(*expr));
  for (const Assignment& argument : expr->arguments) add_numbers(argument.value, numbers);
}

void add_numbers(const Block& statements, Numbers& numbers) {
  for (const Stmt* stmt : statements) {
    add_numbers(stmt->value, numbers);
    add_numbers(stmt->body, numbers);
    add_numbers(stmt->otherwise, numbers);
  }
}

void add_numbers(const Fact& fact, Numbers& numbers) {
  for (const Expr* formula : fact.formulas()) add_numbers(formula, numbers);
  if (fact.statements) add_numbers(*fact.statements, numbers);
}

// The item of a constant, function, table, enum or field of one that an access names. Otherwise no_id.
Id figure_named(const Outline& outline, const Access& access) {
  if (access.kind == Access::Constant) return outline.item_of(outline.rules.constants[access.id]);
  if (access.kind == Access::Function) return outline.item_of(outline.rules.functions[access.id]);
  if (access.kind == Access::Attribute) return outline.item_of(outline.rules.attributes[access.id]);
  if (access.kind == Access::Choices && access.detail == 0) return outline.item_of(outline.rules.enums[access.id]);
  return access.kind == Access::Table ? outline.item_of(outline.rules.tables[access.id]) : no_id;
}

// The changes to a parameter that is read of an effect as a value.
std::vector<Id> changes_of_setting(const Outline& outline, const Access& access) {
  std::vector<Id> changes;
  const Id field = outline.item_of(outline.rules.fields[access.detail]);
  for (const Id effect : outline.rules.family_members(access.id)) {
    for (const Fact& fact : outline.item(outline.rules.effects[effect]).facts) {
      if (fact.target == field) merge_into(changes, fact.changes);
    }
  }
  return changes;
}

}  // namespace

void merge_into(Subjects& subjects, std::span<const Id> more) {
  for (const Id id : more) {
    const auto place = std::ranges::lower_bound(subjects, id);
    if (place == subjects.end() || *place != id) subjects.insert(place, id);
  }
}

Claims::Claims(const Comparison& comparison) : comparison_(comparison) {
  find_moved_constants();
  const auto for_each_fact = [&](const auto& visit) {
    for (const int side : {1, 0}) {
      for (const Item& item : comparison[side].items) {
        if (item.sort == ItemSort::Constant) continue;
        for (const Facts* facts : comparison[side].all_facts(item)) {
          for (const Fact& fact : *facts) visit(side, item, *facts, fact);
        }
      }
    }
  };
  for_each_fact(
      [&](int side, const Item& item, const Facts& facts, const Fact& fact) { add_own(side, item, facts, fact); });
  for_each_fact([&](int side, const Item&, const Facts&, const Fact& fact) { add_used(side, fact); });
  for (Claim& claim : list) describe(claim);

  // A constant is measured where it is used. Any other change that no fact owns up to stays unmeasured.
  std::vector<bool> claimed(comparison.changes.size());
  for (const Claim& claim : list) {
    for (const Id change : claim.changes) claimed[change] = true;
  }
  for (Id change = 0; change < claimed.size(); ++change) {
    if (!claimed[change] && comparison.changes[change].sort != "constant")
      list.push_back({.changes = {change}, .opaque = true});
  }
}

void Claims::find_moved_constants() {
  const Outline& outline = comparison_.after;
  const std::vector<Constant>& constants = outline.rules.constants;
  moved_.resize(constants.size());
  used_.resize(constants.size());
  for (Id id = 0; id < constants.size(); ++id) {
    const Id old_id = comparison_.ids(constants[id])[0];
    if (old_id == no_id) continue;
    const Constant& before = comparison_.before.rules.constants[old_id];
    if (before.type == number_type && constants[id].type == number_type && before.value == constants[id].value)
      continue;
    std::vector<Id> waiting = {outline.item_of(constants[id])};
    std::set<Id> seen = {no_id, waiting[0]};
    while (!waiting.empty()) {
      const Item& item = outline.items[waiting.back()];
      waiting.pop_back();
      if (item.sort == ItemSort::Constant && item.id < id) {
        merge_into(moved_[id], moved_[item.id]);
        continue;
      }
      for (const Fact& fact : item.facts) {
        merge_into(moved_[id], fact.changes);
        for (const Access& access : accesses_of(outline.rules, fact)) {
          if (seen.insert(figure_named(outline, access)).second) waiting.push_back(figure_named(outline, access));
          if (access.kind == Access::Setting) merge_into(moved_[id], changes_of_setting(outline, access));
        }
      }
      // A row that a table has lost.
      if (item.counterpart == no_id) continue;
      for (const Fact& fact : comparison_.before.items[item.counterpart].facts) merge_into(moved_[id], fact.changes);
    }
  }
}

void Claims::add_own(int side, const Item& item, const Facts& facts, const Fact& fact) {
  std::vector<Id> changes = fact.changes;
  for (const Access& access : side == 1 ? accesses_of(comparison_.after.rules, fact) : Accesses()) {
    if (access.kind != Access::Constant) continue;
    merge_into(changes, moved_[access.id]);
    used_[access.id] = true;
  }
  if (changes.empty()) return;

  // Those that inherit a fact share its change, or else its code.
  const auto next = static_cast<Id>(list.size());
  const void* code = fact.statements;
  if (!code && fact.changes.empty()) code = fact.formulas()[0];
  const Id id = fact.changes.empty() ? by_code_.try_emplace(code, next).first->second
                                     : by_change_.try_emplace(fact.changes[0], next).first->second;
  if (id == next) {
    const std::string user = item.named->display.hidden ? "a rule that is not shown" : item.named->title();
    list.push_back({.user = fact.changes.empty() ? user : ""});
    owners_.push_back({});
  }
  Claim& claim = list[id];
  merge_into(claim.changes, changes);
  const bool binds = fact.target != no_id && comparison_[side].items[fact.target].sort == ItemSort::Field;
  claim.shared = item.sort == ItemSort::Function || item.sort == ItemSort::Table || item.sort == ItemSort::Attribute ||
                 item.sort == ItemSort::Layer || binds || fact.scales;
  if (!owners_[id][side]) owners_[id][side] = &facts;
  if (owners_[id][side] == &facts) claim.facts[side].push_back(&fact);
  subjects_[&fact] = {id};
  merge_into(by_item_[side][comparison_[side].item_of(*item.named)], subjects_[&fact]);
  if (binds) merge_into(by_item_[side][fact.target], subjects_[&fact]);
}

void Claims::add_used(int side, const Fact& fact) {
  if (side == 0 && !fact.changed) return;
  const Outline& outline = comparison_[side];
  Subjects subjects = of(fact);
  const auto add = [&](Id item) {
    const Id twin = item == no_id ? no_id : outline.items[item].counterpart;
    for (const int of_side : {0, 1}) {
      const auto found = by_item_[of_side].find(of_side == side ? item : twin);
      if (found != by_item_[of_side].end()) merge_into(subjects, found->second);
    }
  };
  for (const Access& access : accesses_of(outline.rules, fact)) {
    add(access.kind == Access::Setting ? outline.item_of(outline.rules.fields[access.detail])
                                       : figure_named(outline, access));
  }
  for (const Id mention : fact.mentions) {
    const ItemSort sort = outline.items[mention].sort;
    if (sort == ItemSort::Layer || sort == ItemSort::Event) add(mention);
  }
  if (subjects.empty()) return;
  if (fact.statements) merge_into(subjects_[fact.statements], subjects);
  subjects_[&fact] = std::move(subjects);
}

void Claims::describe(Claim& claim) const {
  std::array<Numbers, 2> numbers;
  std::array<std::set<std::string>, 2> names;
  for (const int side : {0, 1}) {
    for (const Fact* fact : claim.facts[side]) {
      add_numbers(*fact, numbers[side]);
      for (const Id mention : fact->mentions) {
        const Item& item = comparison_[side].items[mention];
        if (item.sort != ItemSort::Constant) names[side].insert(item.identity);
      }
      const Fact* twin = fact->twin;
      // A fact that only names a changed constant has the old value in its twin.
      if (twin && claim.facts[0].empty()) add_numbers(*twin, numbers[0]);
      const bool reordered = twin && fact->changed && fact->key == twin->key && fact->body_key == twin->body_key;
      claim.opaque = claim.opaque || fact->role == Fact::Shape || (twin && twin->frame != fact->frame);
      claim.alone = claim.alone || reordered || fact->role == Fact::Defaults ||
                    (!twin && !fact->formula && !claim.shared && !fact->at_load);
      claim.paired = claim.paired && twin;
    }
  }
  claim.rewrite = claim.paired && claim.user.empty() && !claim.facts[1].empty() && claim.facts[1][0]->formula &&
                  !(claim.shared && claim.facts[1][0]->conditional) && numbers[0].all == numbers[1].all &&
                  names[0] == names[1];
  std::ranges::set_union(numbers[0].all, numbers[1].all, std::back_inserter(claim.numbers));
  std::ranges::set_union(numbers[0].bounds, numbers[1].bounds, std::back_inserter(claim.bounds));
}

const Subjects& Claims::subjects_at(const void* address) const {
  static const Subjects nothing_changed;
  const auto found = subjects_.find(address);
  return found == subjects_.end() ? nothing_changed : found->second;
}

}  // namespace sw
