// Enums with their fields, and tables.
#include <algorithm>
#include <map>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/declare/builder.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {

namespace {

// The position of the field that an argument is for. no_id after an error, and for a field that a change has removed.
Id field_for(const Enum& of, const syntax::Enum& written, const syntax::Argument& given, size_t position,
             Diagnostics& diagnostics) {
  const std::vector<syntax::Parameter>& fields = written.fields;
  if (!given.name && position < std::min(fields.size(), of.steady_positions)) return static_cast<Id>(position);
  if (!given.name) {
    diagnostics.error(given.value->place, join("nothing says which field of ", quote(of.name), " this is for"),
                      "write `name = value`");
    return no_id;
  }
  const auto found =
      ranges::find_if(fields, [&](const syntax::Parameter& field) { return field.answers_to(given.name.text); });
  if (found != fields.end()) diagnostics.mention(given.name.place, found->name.place);
  if (found != fields.end() && !given.cell) return static_cast<Id>(found - fields.begin());
  if (ranges::count(of.lost_names, given.name.text) > 0) return no_id;
  Suggestion suggestion(given.name.text, diagnostics.mentions);
  std::vector<std::string_view> names;
  for (const syntax::Parameter& field : fields)
    suggestion.consider(names.emplace_back(field.name.text), &field.name.place);
  diagnostics.error(
      given.name.place, join(quote(of.name), " has no field named ", quote(given.name.text)),
      suggestion.hint(names.empty() ? join("declare it as `enum ", of.name, "(", given.name.text, " = 0)`")
                                    : join("it has ", list_names(names, "and"))));
  return no_id;
}

struct TableEntry {
  std::vector<Value> key;
  Value value;
  Place place;
};

// The entries are sorted, and agree on the keys before `depth`.
Curve curve_of(std::span<const TableEntry> entries, size_t depth, std::vector<Curve>& inner) {
  Curve curve;
  while (!entries.empty()) {
    const TableEntry& first = entries[0];
    const auto same = [&](const TableEntry& other) { return other.key[depth] == first.key[depth]; };
    const auto count = static_cast<size_t>(ranges::partition_point(entries, same) - entries.begin());
    const bool last = depth + 1 == first.key.size();
    if (!last) inner.push_back(curve_of(entries.first(count), depth + 1, inner));
    curve.keys.push_back(first.key[depth]);
    curve.values.push_back(last ? first.value : static_cast<Value>(inner.size() - 1));
    entries = entries.subspan(count);
  }
  return curve;
}

}  // namespace

void Builder::declare_enum(const syntax::Decl& decl) {
  Enum& declared = add_named(rules_.enums, Sort::Enum, decl);
  NameMap<size_t> seen;
  for (const syntax::Head& member : decl.as<syntax::Enum>()->members) {
    const auto [earlier, fresh] = seen.try_emplace(std::string(member.name.text), declared.members.size());
    if (!fresh)
      report_duplicate(member.name.text, member.name.place, declared.members[earlier->second], "remove one of them");
    declared.members.push_back(named_from(member));
  }
  for (Id position = 0; position < declared.members.size(); ++position) {
    const Named& member = declared.members[position];
    const std::pair where(static_cast<Id>(rules_.enums.size() - 1), position);
    rules_.enum_member_names[member.name].push_back(where);
    for (const std::string& name : member.former_names) rules_.enum_member_names[name].push_back(where);
  }
  const syntax::Enum& written = *decl.as<syntax::Enum>();
  const auto of = static_cast<Id>(rules_.enums.size() - 1);
  if (!spend(written.fields.size() * written.members.size(), decl.name.place)) return;
  const auto first = static_cast<Id>(rules_.attributes.size());
  for (const syntax::Parameter& field : written.fields) {
    if (const Id earlier = rules_.find_attribute(of, field.name.text); earlier != no_id)
      report_duplicate(field.name.text, field.name.place, rules_.attributes[earlier], "choose another name");
    declared.attributes.push_back(static_cast<Id>(rules_.attributes.size()));
    rules_.attributes.push_back({named_from(field), of, {}, std::vector<Value>(written.members.size(), nothing)});
    attribute_decls_.push_back(&field);
    enum_values_.emplace_back(written.members.size());
    tasks(Need::Attribute).emplace_back();
  }
  const auto all_fields = [&] {
    Checker::Candidates fields;
    for (const Id id : declared.attributes) fields.emplace_back(&rules_.attributes[id], id - first);
    return fields;
  };
  for (size_t i = 0; i < written.members.size() && !diagnostics_.full(); ++i) {
    const syntax::Enum::Member& member = written.members[i];
    for (const auto* list : {&member.arguments, &member.settings}) {
      for (const syntax::Argument& given : *list) {
        const Id field = given.column ? checker().column_meaning(*given.column, declared, "field", all_fields)
                                      : field_for(declared, written, given, static_cast<size_t>(&given - list->data()),
                                                  diagnostics_);
        if (field == no_id) continue;
        const syntax::Expr*& value = enum_values_[first + field][i].written;
        if (value && list == &member.arguments) diagnostics_.error(given.name.place, "this field is given twice");
        value = given.value;
      }
    }
  }
  if (declared.members.empty()) diagnostics_.error(decl.name.place, "an enum needs at least one member");
}

void Builder::complete_attribute(Id id) {
  Attribute& attribute = rules_.attributes[id];
  const syntax::Parameter& written = *attribute_decls_[id];
  Checker check = checker({.what = "a field"});
  Domain domain = check.domain(written.type);
  check.initial(written.initial, written.name, domain);
  if (domain.type.is_reference()) {
    diagnostics_.error(written.name.place, "a field is a constant, so it cannot hold an entity or an instance",
                       domain.type.tag == Type::Instance
                           ? join("for the effect itself, write `effect ", type_name(rules_, domain.type), "`")
                           : "");
    domain = {};
  }
  attribute.domain = domain;
}

// One value may be made of another, so each is worked out when it is first needed. With no_id, all are.
bool Builder::complete_enum_value(Id id, Id member) {
  const Attribute& attribute = rules_.attributes[id];
  if (member == no_id) {
    for (Id i = 0; i < attribute.values.size() && !diagnostics_.full(); ++i) complete_enum_value(id, i);
    return true;
  }
  ValueDraft& draft = enum_values_[id][member];
  if (draft.progress != Progress::Waiting || attribute.domain.type.tag == Type::Error) return true;
  draft.progress = Progress::Started;
  const Named& owner = rules_.enums[attribute.of].members[member];
  const syntax::Expr* written = draft.written ? draft.written : attribute_decls_[id]->initial;
  Value value = 0;
  if (!written) {
    diagnostics_.error(owner.place, join(quote(owner.name), " needs a value for ", quote(attribute.name)),
                       "give it one, or give the field a default");
  } else if (depth_ > limits::tree_depth) {
    diagnostics_.error(written->place, "this is at the end of too long a chain of fields that wait for each other",
                       "declare the members that are read before those that read them");
  } else {
    depth_ += 10 + written->depth;
    Checker check = checker({.what = "a field"});
    const Expr* constant = check.constant(*written, attribute.domain.type, join("field ", quote(attribute.name)));
    check.check_fits(*constant, attribute.name, attribute.domain);
    value = constant->value;
    attribute.domain.admit(value);
    depth_ -= 10 + written->depth;
  }
  rules_.attributes[id].values[member] = value;
  draft.progress = Progress::Done;
  return true;
}

void Builder::complete_table(Table& table, const syntax::Table& written) {
  Checker check = checker({.what = "a table"});
  const size_t errors = diagnostics_.errors();
  table.linear = written.linear;
  table.parameters = parameters(written.keys, false, true);
  std::vector<Type> types;
  for (const Parameter& key : table.parameters) {
    const Type type = types.emplace_back(key.local->domain.type);
    if (type != number_type && type != bool_type && (type.tag != Type::Enum || type.optional) &&
        type.tag != Type::Error)
      diagnostics_.error(key.place, "a table's key is a number, a bool or a member of an enum");
  }
  if (types.empty()) types.push_back(number_type);
  if (table.linear && types.back() != number_type)
    diagnostics_.error(table.parameters.back().place, "`linear` interpolates by the last key, so that must be a number",
                       "write `steps`");
  if (written.otherwise) table.otherwise = check.constant(*written.otherwise, number_type, "a table's value")->value;
  if (written.entries.empty())
    diagnostics_.error(table.place, "this table is empty", "give it at least one `key: value`");
  if (errors != diagnostics_.errors()) return;

  std::vector<TableEntry> entries;
  std::map<std::vector<Value>, Value> last_keys;  // For each set of the other keys.
  for (size_t at = 0; at < written.entries.size() && !diagnostics_.full(); at += types.size() + 1) {
    TableEntry entry{{}, table.otherwise};
    bool sound = true;
    for (size_t i = 0; i < types.size(); ++i) {
      const Expr* key = check.constant(*written.entries[at + i], types[i], "a table's key");
      sound &= key->type.tag != Type::Error;
      entry.key.push_back(key->value);
      entry.place = key->place;
    }
    if (const syntax::Expr* value = written.entries[at + types.size()])
      entry.value = check.constant(*value, number_type, "a table's value")->value;
    if (!sound) continue;
    const Value key = entry.key.back();
    const auto [last, first] = last_keys.try_emplace({entry.key.begin(), entry.key.end() - 1}, key);
    if (!first && types.back() == number_type && !number::less(last->second, key))
      diagnostics_.error(entry.place, join("a table's keys must rise, but ", key, " comes after ", last->second));
    if (table.linear && !number::finite(key - last->second))
      diagnostics_.error(entry.place, "this key is too far from the one before it to interpolate");
    last->second = key;
    entries.push_back(std::move(entry));
  }
  ranges::stable_sort(entries, {}, &TableEntry::key);
  for (size_t i = 1; i < entries.size() && types.back() != number_type; ++i) {
    if (entries[i].key == entries[i - 1].key)
      diagnostics_.error(entries[i].place, "this table already has a value for this")
          .note(entries[i - 1].place, "the first one is here");
  }
  static_cast<Curve&>(table) = curve_of(entries, 0, table.inner);
  std::vector<std::string> key;
  if (!written.otherwise && !table.is_plain() && errors == diagnostics_.errors())
    check_table_is_whole(table, table, key);
}

void Builder::check_table_is_whole(const Table& table, const Curve& curve, std::vector<std::string>& key) {
  const Domain& domain = table.parameters[key.size()].local->domain;
  const size_t count = domain.type == number_type ? curve.keys.size() : rules_.index_range(domain).first;
  for (size_t i = 0; i < count; ++i) {
    const bool missing =
        domain.type != number_type && (i == curve.keys.size() || curve.keys[i] != static_cast<Value>(i));
    key.push_back(format_value(rules_, domain.type, missing ? static_cast<Value>(i) : curve.keys[i]));
    if (missing) {
      const std::vector<std::string_view> names(key.begin(), key.end());
      diagnostics_.error(table.place, join(quote(table.name), " has no value for ", list_names(names, "and")),
                         "add it, or end the table's line with `else 0`");
    } else if (key.size() < table.parameters.size()) {
      check_table_is_whole(table, table.inner[static_cast<size_t>(curve.values[i])], key);
    }
    key.pop_back();
    if (missing) return;
  }
}

}  // namespace sw
