#include "analysis/diff/influences.h"

#include <algorithm>

namespace sw {

Influences::Influences(const Outline& outline, Id kind, std::vector<Id> effects)
    : outline_(outline), kind_(kind), effects_(std::move(effects)) {
  add_applied_effects(outline_.item(outline_.rules.kinds[kind]).facts);
  for (size_t done = 0; done < effects_.size();) {
    add_applied_effects(outline_.item(outline_.rules.effects[effects_[done++]]).facts);
  }
}

void Influences::add_applied_effects(const Facts& facts) {
  for (const Fact& fact : facts) {
    if (fact.body.find("apply ") == std::string::npos) continue;
    for (const Id mention : fact.mentions) {
      const Item& item = outline_.items[mention];
      const bool is_new = item.sort == ItemSort::Effect && std::ranges::find(effects_, item.id) == effects_.end();
      if (is_new) effects_.push_back(item.id);
    }
  }
}

void Influences::follow(Id item) {
  waiting_.push_back(item);
  drain();
}

void Influences::follow(const Fact& fact) {
  note(fact);
  drain();
}

void Influences::follow_effect(Id effect) {
  involve(effect);
  drain();
}

// A list, not recursion, since a chain of stats may be as long as the pack.
void Influences::drain() {
  while (!waiting_.empty()) {
    const Id next = waiting_.back();
    waiting_.pop_back();
    if (items.insert(next).second) visit(next);
  }
}

void Influences::note(const Fact& fact) {
  noted_.push_back(&fact);
  if (fact.changed) changed.push_back(&fact);
  waiting_.insert(waiting_.end(), fact.mentions.begin(), fact.mentions.end());
}

void Influences::involve(Id effect) {
  if (!involved.insert(effect).second) return;
  for (const Fact& fact : outline_.item(outline_.rules.effects[effect]).facts) {
    if (fact.target == no_id) note(fact);
  }
}

void Influences::visit(Id position) {
  const Item& item = outline_.items[position];
  const auto may_assign = [&](const Fact& fact) {
    return item.sort == ItemSort::Member && !fact.body.empty() && outline_.definition(kind_, item.id).stored() &&
           std::ranges::find(fact.mentions, position) != fact.mentions.end();
  };

  if (item.sort != ItemSort::Kind && item.sort != ItemSort::Effect) {
    for (const Fact& fact : outline_.facts(item, kind_)) note(fact);
  }
  for (const Fact& fact : outline_.item(outline_.rules.kinds[kind_]).facts) {
    const bool may_apply = item.sort == ItemSort::Effect && fact.body.find("apply ") != std::string::npos &&
                           std::ranges::find(fact.mentions, position) != fact.mentions.end();
    if (may_apply || (fact.changed && may_assign(fact))) note(fact);
  }
  for (const Id id : effects_) {
    const Effect& effect = outline_.rules.effects[id];
    if (item.sort == ItemSort::Effect && effect.is_a(item.id)) involve(id);
    for (const Fact& fact : outline_.item(effect).facts) {
      const bool applies_it = item.sort == ItemSort::Effect && involved.contains(item.id) && !fact.body.empty() &&
                              std::ranges::find(fact.mentions, position) != fact.mentions.end();
      if (fact.target == position) note(fact);
      if (fact.target != position && !may_assign(fact) && !applies_it) continue;
      involve(id);
      waiting_.push_back(outline_.item_of(effect));
    }
  }
}

std::vector<const Fact*> Influences::changed_or_naming_changes() const {
  const auto is_changed_figure = [&](Id mention) {
    const Item& item = outline_.items[mention];
    const bool figure = item.sort >= ItemSort::Constant && item.sort <= ItemSort::Table;
    return figure && std::ranges::any_of(item.facts, &Fact::changed);
  };
  std::vector<const Fact*> facts = noted_;
  std::erase_if(facts, [&](const Fact* fact) {
    return !fact->changed && std::ranges::none_of(fact->mentions, is_changed_figure);
  });
  return facts;
}

}  // namespace sw
