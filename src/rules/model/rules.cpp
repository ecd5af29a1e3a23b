#include "rules/model/rules.h"

#include <algorithm>

#include "base/dice.h"
#include "base/ranges.h"
#include "base/text.h"
#include "rules/model/describe.h"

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

bool Named::was(std::string_view wanted) const { return ranges::find(saved_names, wanted) != saved_names.end(); }

// A `rename` leaves the place at the name as it was declared.
bool Named::was_renamed_to(std::string_view wanted) const {
  return !former_names.empty() && place.source && place.text() != wanted && answers_to(wanted);
}

double Curve::at(double x, bool linear) const {
  const auto after = std::partition_point(keys.begin(), keys.end(), [x](double key) { return !number::less(x, key); });
  if (after == keys.begin()) return values.front();
  const auto i = static_cast<size_t>(after - keys.begin()) - 1;
  if (!linear || after == keys.end() || number::equal(x, keys[i])) return values[i];
  return values[i] + (values[i + 1] - values[i]) * ((x - keys[i]) / (keys[i + 1] - keys[i]));
}

double Table::look_up(std::span<const Value> key) const {
  const Curve* curve = this;
  for (size_t i = 0;; ++i) {
    const bool last = i + 1 == key.size();
    double found = 0;
    if (parameters[i].local->domain.type == number_type) {
      found = curve->at(key[i], linear && last);
    } else {
      // Most tables have every member, each at its own position.
      auto at = static_cast<size_t>(key[i]);
      if (at >= curve->keys.size() || curve->keys[at] != key[i])
        at = static_cast<size_t>(ranges::lower_bound(curve->keys, key[i]) - curve->keys.begin());
      if (at == curve->keys.size() || curve->keys[at] != key[i]) return otherwise;
      found = curve->values[at];
    }
    if (last) return found;
    curve = &inner[static_cast<size_t>(found)];
  }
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
  return ranges::equal_range(clauses, kind, {}, &Clause::kind);
}

bool Effect::watches() const {
  return ranges::any_of(clauses, [](const Clause& of) { return info_of(of.kind).timing == Timing::InSettling; }) ||
         ranges::any_of(handlers, is_watcher, &Handler::trigger);
}

const Binding* Effect::binding(Id field) const {
  for (const Binding& candidate : bindings) {
    if (candidate.field == field) return &candidate;
  }
  return nullptr;
}

bool Rules::is_plain_value(Type type, Value value) const {
  if (type.tag == Type::Number) return number::finite(value);
  if (type.tag == Type::Dice) return Dice::is_packed(value);
  if (value == no_choice) return type.is_choice() && type.optional;
  uint64_t count = type.tag == Type::Bool ? 2 : 0;
  if (type.tag == Type::Effect) count = declared_effects();
  if (type.tag == Type::Text) count = tree.texts.size();
  if (type.tag == Type::Enum) count = enums[type.of].members.size();
  if (type.tag == Type::Set) count = uint64_t{1} << (type.of == no_id ? 0 : enums[type.of].members.size());
  if (!(value >= 0 && value < as_set(count)) || value != as_set(as_mask(value))) return false;
  if (type.tag != Type::Effect) return true;
  const Effect& effect = effects[static_cast<Id>(value)];
  return !effect.abstract && (type.of == no_id || effect.is_a(type.of));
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

Id Rules::find_saved(Sort sort, std::string_view wanted) const {
  Id id = find(sort, wanted);
  if (id != no_id) return id;
  for (const auto& [spelling, symbol] : name_space(sort)) {
    if (symbol.sort == sort && named(symbol).was(wanted)) id = std::min(id, symbol.id);
  }
  return id;
}

Id Rules::find_saved_member(Id kind, std::string_view wanted) const {
  const std::string_view word = wanted.substr(0, wanted.find('('));
  Id id = find_member(kind, word);
  const bool may_have_moved = id == no_id || !definition(kind, id).stored();
  for (size_t i = 0; may_have_moved && i < kinds[kind].definitions.size(); ++i) {
    if (members[kinds[kind].definitions[i]->member].was(word)) id = kinds[kind].definitions[i]->member;
  }
  return word == wanted ? id : find_cell(id, wanted);
}

Id Rules::find_cell(Id id, std::string_view wanted) const {
  if (id == no_id || members[id].cell_count == 0 || !wanted.ends_with(')')) return no_id;
  std::vector<Value> index;
  for (std::string_view rest = wanted.substr(wanted.find('(') + 1); !rest.empty();) {
    std::string_view item = rest.substr(0, rest.find_first_of(",)"));
    rest.remove_prefix(item.size() + 1);
    while (item.starts_with(' ')) item.remove_prefix(1);
    while (item.ends_with(' ')) item.remove_suffix(1);
    if (index.size() == members[id].context.size()) return no_id;
    const Type type = members[id].context[index.size()].local->domain.type;
    const std::optional<Value> value = parse_index(*this, type, item);
    if (!value) return no_id;
    index.push_back(*value);
  }
  return index.size() == members[id].context.size() ? cell_at(members[id], index) : no_id;
}

Id Rules::find_saved_field(Id effect, std::string_view wanted) const {
  Id id = find_field(effect, wanted);
  for (const Binding& binding : effects[effect].bindings) {
    if (id == no_id && fields[binding.field].was(wanted)) id = binding.field;
  }
  return id;
}

Id Rules::find_attribute(Id of, std::string_view wanted) const {
  for (const Id id : enums[of].attributes) {
    if (attributes[id].answers_to(wanted)) return id;
  }
  return no_id;
}

std::pair<size_t, Value> Rules::index_range(const Domain& domain) const {
  if (domain.type == bool_type) return {2, 0};
  if (domain.type.tag == Type::Enum && !domain.type.optional) return {enums[domain.type.of].members.size(), 0};
  if (!domain.whole || !number::finite(domain.high - domain.low)) return {};
  return {static_cast<size_t>(number::min(domain.high - domain.low + 1, 1e9)), domain.low};
}

// no_id if the index is outside its range.
Id Rules::cell_at(const Member& of, std::span<const Value> index) const {
  size_t offset = 0;
  for (size_t i = 0; i < index.size(); ++i) {
    const Domain& domain = of.context[i].local->domain;
    const auto [count, first] = index_range(domain);
    Value value = index[i];
    if (!domain.admit(value) || value < first) return no_id;
    offset = offset * count + static_cast<size_t>(value - first);
  }
  return of.first_cell + static_cast<Id>(offset);
}

size_t Rules::declared_effects() const {
  const auto is_declared = [](const Effect& effect) { return effect.purpose == Effect::Declared; };
  return static_cast<size_t>(ranges::partition_point(effects, is_declared) - effects.begin());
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
  if (given.tag == Type::Effect && (given.of == no_id || wanted.of == no_id)) return wanted.of == no_id;
  return (given.tag == Type::Instance || given.tag == Type::Effect) && effects[given.of].is_a(wanted.of);
}

std::string Rules::modifier_problem(Id kind, Id member, Change change, Id layer, bool has_priority) const {
  const Member& target = this->member(member);
  const Layer& into = layers[layer];
  const std::string named_member = quote(target.name);
  if (target.form == Form::Pool) return join(named_member, " is a pool, and modifiers cannot change a pool's amount");
  if (!has_steps(target.form)) return join("modifiers cannot change ", named_member);
  if (std::string problem = change_problem(target.type, change); !problem.empty()) return problem;
  if (!into.takes(change)) return join("layer ", quote(into.name), " does not take ", quote(spelling(change)));
  if (!definition(kind, member).lists(layer)) {
    return join(named_member, " does not list layer ", quote(into.name), kind == target.kind ? "" : " in ",
                kind == target.kind ? "" : quote(kinds[kind].name));
  }
  const bool has_formula = ranges::any_of(into.formulas(), std::identity());
  if (has_formula && target.type.tag != Type::Number && target.type.tag != Type::Error) {
    return join("layer ", quote(into.name), into.each ? " has an `each`" : " has a formula",
                ", so it takes only numbers");
  }
  if ((target.type.tag == Type::Set || target.type == dice_type) && into.base == LayerBase::Flat &&
      into.fold != Fold::Sum) {
    return join("layer ", quote(into.name), " has a `fold`, so it takes only numbers");
  }
  if (has_priority && !into.takes_priority()) return join("`priority` would be ignored in layer ", quote(into.name));
  return {};
}

std::string change_problem(Type type, Change change) {
  if (change == Change::Set || type.tag == Type::Number || type.tag == Type::Error) return {};
  if (type == dice_type)
    return change == Change::Add
               ? ""
               : join(quote(spelling(change)), " is for numbers; a `dice` takes only `=` and `+=`, as in `+= -1`");
  if (type.tag != Type::Set) return join(quote(spelling(change)), " is for numbers; this value takes only `=`");
  if (change == Change::Add || change == Change::Subtract) return {};
  return join(quote(spelling(change)), " is for numbers; a set takes only `=`, `+=` and `-=`");
}

}  // namespace sw
