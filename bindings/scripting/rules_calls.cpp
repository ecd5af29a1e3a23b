// What the rules declare. A world answers these too, for its present rules.
#include "scripting/calls.h"
#include "scripting/records.h"
#include "scripting/words.h"

namespace scripting {
namespace {

sw_sort sort_named(Session& s, const Value& word) {
  return static_cast<sw_sort>(s.choice(word, words::sorts, "a sort of declaration"));
}

sw_id owner_named(Session& s, sw_sort sort, const Value& name) {
  if (name.is_nil()) return 0;
  switch (sort) {
    case SW_EFFECT:
    case SW_PHASE: return s.need(SW_EFFECT, name).id;
    case SW_CONSTANT: return s.need(SW_ENUM, name).id;
    case SW_PARAMETER: return s.need({SW_EFFECT, SW_EVENT, SW_ACTION, SW_FUNCTION, SW_MEMBER, SW_ENUM}, name).id;
    default: {
      const sw_declaration& made = s.need({SW_KIND, SW_PRESET}, name);
      return made.sort == SW_PRESET ? made.owner : made.id;
    }
  }
}

Value about(Session& s, Arguments) { return record(s, *sw_rules_about(s.rules())); }

// (sort, owner)
Value list(Session& s, Arguments a) {
  const sw_sort sort = sort_named(s, a[0]);
  List all;
  for (const sw_id id : s.list(sort, owner_named(s, sort, a[1]))) all.push_back(record(s, s.describe(id)));
  return all;
}

// (sort, name, owner)
Value find(Session& s, Arguments a) {
  const sw_sort sort = sort_named(s, a[0]);
  const std::string_view name = s.text(a[1], "the name");
  const sw_declaration* found = s.find(sort, name, owner_named(s, sort, a[2]));
  return found ? record(s, *found) : nil;
}

// (name)
Value constant(Session& s, Arguments a) {
  const sw_declaration& declared = s.need(SW_CONSTANT, a[0]);
  return s.decode(declared, declared.value);
}

// (effect) or (enum, member)
Value fields(Session& s, Arguments a) {
  const sw_id enumeration = a[1].is_nil() ? 0 : s.need(SW_ENUM, a[0]).id;
  const sw_id holder = enumeration ? s.need(SW_CONSTANT, a[1], enumeration).id : s.need(SW_EFFECT, a[0]).id;
  std::vector<sw_arg> known;
  // An effect's own list leaves out the parameters that it binds.
  for (const sw_id parameter : s.list(SW_PARAMETER, enumeration)) {
    if (double value = 0; sw_get_constant(s.rules(), holder, parameter, &value)) known.push_back({parameter, value});
  }
  return s.decode(known.data(), known.size());
}

constexpr unsigned of_both = OfRules | OfWorld;

constexpr Call calls[] = {
    {"about", of_both, about},       {"list", of_both, list},     {"find", of_both, find},
    {"constant", of_both, constant}, {"fields", of_both, fields},
};

}  // namespace

std::span<const Call> rules_calls() { return calls; }

}  // namespace scripting
