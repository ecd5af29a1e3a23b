#include "report/shown.h"

#include <algorithm>

namespace sw {

bool has_shown_kind(const Rules& rules, Id first) {
  for (Id kind = first; kind <= rules.kinds[first].last_descendant; ++kind) {
    if (!rules.kinds[kind].display.hidden) return true;
  }
  return false;
}

bool is_shown(const Rules& rules, const Member& member) {
  return !member.display.hidden && has_shown_kind(rules, member.kind);
}

bool is_shown(const Rules& rules, const Effect& effect) {
  return effect.purpose == Effect::Declared && !effect.display.hidden && has_shown_kind(rules, effect.bearer);
}

bool is_shown(const Rules& rules, const Preset& preset) {
  return !preset.display.hidden && !rules.kinds[preset.creation->id].display.hidden;
}

Id shown_parent(const Rules& rules, Id kind) {
  Id parent = rules.kinds[kind].parent;
  while (parent != no_id && rules.kinds[parent].display.hidden) parent = rules.kinds[parent].parent;
  return parent;
}

std::vector<Id> shown_parents(const Rules& rules, const Effect& effect) {
  std::vector<Id> found = effect.parents;
  for (size_t i = 0; i < found.size(); ++i) {
    if (is_shown(rules, rules.effects[found[i]])) continue;
    for (const Id parent : rules.effects[found[i]].parents) {
      if (std::ranges::find(found, parent) == found.end()) found.push_back(parent);
    }
  }
  std::erase_if(found, [&](Id id) { return !is_shown(rules, rules.effects[id]); });
  return found;
}

Id shown_owner(const Rules& rules, Id kind, const Member& member) {
  for (Id above = shown_parent(rules, kind); above != no_id && rules.is_a(above, member.kind);)
    above = shown_parent(rules, kind = above);
  return kind;
}

std::vector<const Effect*> own_bodies(const Rules& rules, Id kind) {
  const Id parent = shown_parent(rules, kind);
  std::vector<const Effect*> bodies;
  for (const Expr* apply : rules.kinds[kind].innate) {
    const Effect& body = rules.effects[apply->id];
    if (parent == no_id || !rules.is_a(parent, body.serves)) bodies.push_back(&body);
  }
  return bodies;
}

std::vector<const Modifier*> shown_modifiers(const Rules& rules, const Effect& effect) {
  std::vector<const Modifier*> list = effect.modifiers;
  list.insert(list.end(), effect.far_modifiers.begin(), effect.far_modifiers.end());
  std::erase_if(list, [&](const Modifier* modifier) { return !is_shown(rules, rules.members[modifier->member]); });
  return list;
}

std::vector<const Aura*> shown_auras(const Rules& rules, const Effect& effect) {
  std::vector<const Aura*> list;
  for (const Id id : effect.auras) {
    if (is_shown(rules, rules.effects[rules.auras[id].given])) list.push_back(&rules.auras[id]);
  }
  return list;
}

std::vector<const Attribute*> shown_fields(const Rules& rules, const Enum& declared) {
  std::vector<const Attribute*> list;
  for (const Id id : declared.attributes) {
    if (!rules.attributes[id].display.hidden) list.push_back(&rules.attributes[id]);
  }
  return list;
}

}  // namespace sw
