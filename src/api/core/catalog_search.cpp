// Finding and listing in a Catalog.
#include "api/core/catalog.h"
#include "base/printable.h"
#include "base/text.h"

namespace sw::api {
namespace {

constexpr std::array<std::string_view, SW_VARIANT + 1> sort_phrases = {
    "",           "a kind",  "a preset", "a member",   "an effect", "a parameter", "an event", "an action",
    "a function", "a layer", "an enum",  "a constant", "a phase",   "a revision",  "a variant"};

// The sort of an item's parts.
sw_sort sort_of_parts(sw_sort owner) {
  if (owner == SW_EFFECT) return SW_PHASE;
  return owner == SW_ENUM ? SW_CONSTANT : SW_PARAMETER;
}

}  // namespace

const Catalog::Item* Catalog::item(sw_id public_id) const {
  const auto sort = static_cast<sw_sort>(public_id >> sort_shift & 15);
  const Id position = sort <= last_sort ? index(sort, public_id) : no_id;
  return position == no_id ? nullptr : &at(sort, position);
}

template <typename Use>
void Catalog::with_misses(const Use& use) const {
  while (misses_in_use_.exchange(true, std::memory_order_acquire)) {
  }
  use(misses_);
  misses_in_use_.store(false, std::memory_order_release);
}

sw_id Catalog::find(sw_sort sort, sw_id owner, std::string_view name) const {
  if (!rules_ || sort < 1 || sort > last_sort || name.empty()) return 0;
  if (const sw_id found = look_up(sort, owner, name)) return found;
  constexpr size_t most_kept = 4;
  Miss miss{sort, owner, std::string(name.substr(0, limits::name_bytes))};
  with_misses([&](std::vector<Miss>& misses) {
    std::erase(misses, miss);
    if (misses.size() == most_kept) misses.pop_back();
    misses.insert(misses.begin(), std::move(miss));
  });
  return 0;
}

sw_id Catalog::look_up(sw_sort sort, sw_id owner, std::string_view name) const {
  if (owner == 0) return find_in_pack(sort, name);
  if (const Id kind = index(SW_KIND, owner); kind != no_id && sort == SW_MEMBER) return find_member(kind, name);
  if (const Id effect = index(SW_EFFECT, owner); effect != no_id && sort == SW_PARAMETER) {
    const Id field = rules_->find_field(effect, name);
    return field == no_id && name == stacks_.name ? stacks_id() : id(SW_PARAMETER, field);
  }
  for (const sw_id candidate : list(sort, owner)) {
    if (item(candidate)->named->answers_to(name)) return candidate;
  }
  return 0;
}

sw_id Catalog::find_in_pack(sw_sort sort, std::string_view name) const {
  switch (sort) {
    case SW_KIND: return id(sort, name == "world" ? world_kind : rules_->find(Sort::Kind, name));
    case SW_PRESET: return id(sort, rules_->find(Sort::Preset, name));
    case SW_EFFECT: {
      const Id effect = rules_->find(Sort::Effect, name);
      return effect < count(sort) ? id(sort, effect) : 0;
    }
    case SW_EVENT: return id(sort, rules_->find(Sort::Event, name));
    case SW_ACTION: return id(sort, rules_->find(Sort::Action, name));
    case SW_FUNCTION: return id(sort, rules_->find(Sort::Function, name));
    case SW_LAYER: return id(sort, rules_->find(Sort::Layer, name));
    case SW_ENUM: return id(sort, rules_->find(Sort::Enum, name));
    case SW_CONSTANT: return id(sort, rules_->find(Sort::Constant, name));
    case SW_MEMBER: {
      if (const sw_id common = find_member(root_kind, name)) return common;
      sw_id only = 0;
      for (Id kind = 0; kind < count(SW_KIND); ++kind) {
        const sw_id found = find_member(kind, name);
        if (found && only && found != only) return 0;
        if (found) only = found;
      }
      return only;
    }
    case SW_REVISION:
    case SW_VARIANT:
      for (const Item& change : items_[sort]) {
        if (change.named->answers_to(name)) return change.about.id;
      }
      return 0;
    default: return 0;
  }
}

sw_id Catalog::find_member(Id kind, std::string_view name) const {
  const bool is_cell = name.ends_with(')');
  const Id member = is_cell ? rules_->find_cell(rules_->find_member(kind, name.substr(0, name.find('('))), name)
                            : rules_->find_member(kind, name);
  return id(SW_MEMBER, member != no_id ? member : rules_->find_member(kind, name, true));
}

std::vector<sw_id> Catalog::list(sw_sort sort, sw_id owner) const {
  std::vector<sw_id> ids;
  if (!rules_ || sort < 1 || sort > last_sort) return ids;
  const auto take = [&](size_t first, size_t size) {
    for (size_t i = first; i < first + size; ++i) ids.push_back(id(sort, static_cast<Id>(i)));
  };
  const Id kind = index(SW_KIND, owner);
  const Id effect = index(SW_EFFECT, owner);
  if (owner == 0 || owner == SW_ANY) {
    take(0, sort == SW_CONSTANT ? rules_->constants.size() : count(sort));
    std::erase_if(ids, [&](sw_id listed) { return item(listed)->is_internal; });
  } else if (kind != no_id && sort == SW_KIND) {
    take(kind, rules_->kinds[kind].last_descendant - kind + 1);
  } else if (kind != no_id && sort == SW_PRESET) {
    for (Id preset = 0; preset < count(sort); ++preset) {
      if (rules_->is_a(rules_->presets[preset].creation->id, kind)) take(preset, 1);
    }
  } else if (kind != no_id && sort == SW_MEMBER) {
    for (const Definition* definition : rules_->kinds[kind].definitions) {
      take(definition->member, 1);
      take(rules_->members[definition->member].first_cell, rules_->members[definition->member].cell_count);
    }
  } else if (const Id of = index(SW_ENUM, owner); of != no_id && sort == SW_PARAMETER) {
    take(at(SW_ENUM, of).position, rules_->enums[of].attributes.size());
  } else if (effect != no_id && sort == SW_EFFECT) {
    for (const Id relative : rules_->family_members(effect)) take(relative, 1);
  } else if (effect != no_id && sort == SW_PARAMETER) {
    for (const Id field : rules_->effects[effect].parameters) take(field, 1);
  } else if (const Item* whole = item(owner); whole && sort == sort_of_parts(whole->about.sort)) {
    take(whole->first_part, whole->part_count);
  }
  return ids;
}

std::string Catalog::describe_miss(const Miss& miss) const {
  const Item* owner = item(miss.owner);
  Suggestion suggestion(miss.name);
  size_t declared = 0;
  for (const sw_id candidate : list(miss.sort, miss.owner)) {
    suggestion.consider(item(candidate)->named->name);
    declared += item(candidate)->named->name == miss.name;
  }
  const std::string hint = declared > 1 ? "several have that name, so give its owner" : suggestion.hint();
  return join(sort_phrases[miss.sort], " ", quote(printable(miss.name)),
              owner ? " of " + quote(owner->named->name) : "", hint.empty() ? "" : " (" + hint + ")");
}

Diagnostic Catalog::misuse(sw_id public_id, std::string_view wanted, const Catalog* earlier) const {
  if (const Item* known = item(public_id)) {
    const Item* owner = known->about.sort == SW_PARAMETER ? item(known->about.owner) : nullptr;
    return complaint(join(quote(known->named->name), " is ", sort_phrases[known->about.sort],
                          owner ? join(" of ", quote(owner->named->name)) : "", ", but the call needs ", wanted));
  }
  if (public_id == 0) {
    std::vector<Miss> misses;
    with_misses([&](const std::vector<Miss>& all) { misses = all; });
    std::string failed;
    for (const Miss& miss : misses)
      failed += join(failed.empty() ? ": the latest look-ups that failed were for " : "; ", describe_miss(miss));
    return complaint(join("the call needs ", wanted, ", but the id is 0", failed),
                     "a look-up gives 0 for a name that the rules do not declare, or that several kinds do");
  }
  const Item* const gone = earlier ? earlier->item(public_id) : nullptr;
  return complaint(join("the call needs ", wanted, ", but the id is not one of these rules",
                        gone ? join(": the reload took ", quote(gone->named->name), " away") : ""),
                   "a declaration keeps its id under a new name if the rules say `was` or `rename`");
}

}  // namespace sw::api
