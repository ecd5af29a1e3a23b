#include "rules/model/rules.h"

#include <algorithm>

#include "base/text.h"

namespace sw {

std::string Named::title() const {
  if (!label.empty()) return label;
  std::string words = name;
  std::replace(words.begin(), words.end(), '_', ' ');
  if (!words.empty() && words[0] >= 'a' && words[0] <= 'z') words[0] = static_cast<char>(words[0] - 'a' + 'A');
  return words;
}

bool Named::answers_to(std::string_view wanted) const {
  return name == wanted || std::find(former_names.begin(), former_names.end(), wanted) != former_names.end();
}

// A `rename` leaves the place at the name as it was declared.
bool Named::was_renamed_to(std::string_view wanted) const {
  return !former_names.empty() && place.source && place.text() != wanted && answers_to(wanted);
}

double Table::look_up(double x) const {
  const auto after = std::partition_point(keys.begin(), keys.end(), [x](double key) { return !number::less(x, key); });
  if (after == keys.begin()) return values.front();
  const auto i = static_cast<size_t>(after - keys.begin()) - 1;
  if (!linear || after == keys.end() || number::equal(x, keys[i])) return values[i];
  return values[i] + (values[i + 1] - values[i]) * ((x - keys[i]) / (keys[i + 1] - keys[i]));
}

Id default_layer(Change change) {
  constexpr Id layers[] = {0, 0, 1, 1, 2, 2, 3, 4, 4};
  return layers[static_cast<int>(change)];
}

bool Layer::takes(Change change) const {
  return base == LayerBase::Sequence || static_cast<Id>(base) == default_layer(change);
}

bool Definition::lists(Id layer) const {
  return std::any_of(steps.begin(), steps.end(), [layer](const Step& step) { return step.layer == layer; });
}

Id Definition::stop_for(const Expr& part) const {
  if (part.part == Part::Base) return 0;
  const Id step = find_named(steps, part.step);
  return step == no_id ? no_id : step + (part.part == Part::After);
}

bool Effect::is_a(Id family) const { return std::binary_search(families.begin(), families.end(), family); }

std::span<const Clause> Effect::all(ClauseKind kind) const {
  return std::ranges::equal_range(clauses, kind, {}, &Clause::kind);
}

bool Effect::watches() const {
  return std::ranges::any_of(clauses, [](const Clause& of) { return info_of(of.kind).timing == Timing::InSettling; }) ||
         std::ranges::any_of(handlers, is_watcher, &Handler::trigger);
}

const Binding* Effect::binding(Id field) const {
  for (const Binding& candidate : bindings) {
    if (candidate.field == field) return &candidate;
  }
  return nullptr;
}

bool Rules::is_plain_value(Type type, Value value) const {
  if (type.tag == Type::Number) return number::finite(value);
  uint64_t count = type.tag == Type::Bool ? 2 : 0;
  if (type.tag == Type::Enum) count = enums[type.of].members.size();
  if (type.tag == Type::Set) count = uint64_t{1} << (type.of == no_id ? 0 : enums[type.of].members.size());
  return value >= 0 && value < as_set(count) && value == as_set(as_mask(value));
}

const NameMap<Symbol>& Rules::name_space(Sort sort) const {
  switch (sort) {
    case Sort::Enum:
    case Sort::Kind: return type_names;
    case Sort::Effect:
    case Sort::Preset:
    case Sort::Constant: return value_names;
    case Sort::Event: return event_names;
    case Sort::Layer: return layer_names;
    case Sort::Function:
    case Sort::Table:
    case Sort::Action: break;
  }
  return call_names;
}

Id Rules::find(Sort sort, std::string_view wanted) const {
  const NameMap<Symbol>& names = name_space(sort);
  const auto found = names.find(wanted);
  return found != names.end() && found->second.sort == sort ? found->second.id : no_id;
}

Id Rules::find_member(Id kind, std::string_view wanted, bool slot) const {
  for (; kind != no_id; kind = kinds[kind].parent) {
    const NameMap<Id>& names = slot ? kinds[kind].slots : kinds[kind].members;
    if (const auto found = names.find(wanted); found != names.end()) return found->second;
  }
  return no_id;
}

Id Rules::find_field(Id effect, std::string_view wanted) const {
  for (const Binding& binding : effects[effect].bindings) {
    if (fields[binding.field].answers_to(wanted)) return binding.field;
  }
  return no_id;
}

const Named& Rules::named(Symbol symbol) const {
  switch (symbol.sort) {
    case Sort::Enum: return enums[symbol.id];
    case Sort::Kind: return kinds[symbol.id];
    case Sort::Effect: return effects[symbol.id];
    case Sort::Preset: return presets[symbol.id];
    case Sort::Constant: return constants[symbol.id];
    case Sort::Function: return functions[symbol.id];
    case Sort::Table: return tables[symbol.id];
    case Sort::Action: return actions[symbol.id];
    case Sort::Event: return events[symbol.id];
    case Sort::Layer: break;
  }
  return layers[symbol.id];
}

std::vector<Id> Rules::family_members(Id family) const {
  std::vector<Id> found;
  // Each level is made unique, so that diamonds of parents do not multiply the work.
  for (std::vector<Id> level{family}; !level.empty();) {
    std::vector<Id> next;
    for (const Id id : level) {
      if (!effects[id].abstract) found.push_back(id);
      next.insert(next.end(), effects[id].children.begin(), effects[id].children.end());
    }
    std::sort(next.begin(), next.end());
    next.erase(std::unique(next.begin(), next.end()), next.end());
    level = std::move(next);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

bool Rules::fits(Type given, Type wanted) const {
  if (given.tag == Type::Error || wanted.tag == Type::Error || given == wanted) return true;
  if (given.tag == Type::None) return wanted.is_reference();
  if (given.tag != wanted.tag) return false;
  if (given.tag == Type::Entity) return is_a(given.of, wanted.of);
  return given.tag == Type::Instance && effects[given.of].is_a(wanted.of);
}

std::string Rules::modifier_problem(Id kind, Id member, Change change, Id layer, bool has_priority) const {
  const Member& target = members[member];
  const Layer& into = layers[layer];
  const std::string named_member = quote(target.name);
  if (target.form == Form::Pool) return join(named_member, " is a pool, and modifiers cannot change a pool's amount");
  if (target.form == Form::Link || target.form == Form::Slot) return join("modifiers cannot change ", named_member);
  if (std::string problem = change_problem(target.type, change); !problem.empty()) return problem;
  if (!into.takes(change)) return join("layer ", quote(into.name), " does not take ", quote(spelling(change)));
  if (!definition(kind, member).lists(layer)) {
    return join(named_member, " does not list layer ", quote(into.name), kind == target.kind ? "" : " in ",
                kind == target.kind ? "" : quote(kinds[kind].name));
  }
  if (into.each && target.type.tag != Type::Number && target.type.tag != Type::Error) {
    return join("layer ", quote(into.name), " has an `each`, so it takes only numbers");
  }
  if (target.type.tag == Type::Set && into.base == LayerBase::Flat && into.fold != Fold::Sum) {
    return join("layer ", quote(into.name), " has a `fold`, so it takes only numbers");
  }
  if (has_priority && !into.takes_priority()) return join("`priority` would be ignored in layer ", quote(into.name));
  return {};
}

std::string change_problem(Type type, Change change) {
  if (change == Change::Set || type.tag == Type::Number || type.tag == Type::Error) return {};
  if (type.tag != Type::Set) return join(quote(spelling(change)), " is for numbers; this value takes only `=`");
  if (change == Change::Add || change == Change::Subtract) return {};
  return join(quote(spelling(change)), " is for numbers; a set takes only `=`, `+=` and `-=`");
}

}  // namespace sw
