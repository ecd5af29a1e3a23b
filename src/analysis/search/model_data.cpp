// The model's view of constant data: the fields of enums and of effects as values, and tables.
#include "analysis/search/model.h"

namespace sw::search {

// One of `count` options, by a whole index that starts at `first`. Any other index is a fault, or reads through `none`.
Id Model::select(Id index, double first, size_t count, const std::function<Id(size_t)>& option) {
  return circuit_.of_each_case(index, [&](Id at) {
    if (circuit_.is_constant(at)) {
      const double position = circuit_.value(at) - first;
      return position >= 0 && position < static_cast<double>(count) ? option(as_mask(position))
                                                                    : unknown(number_type).gate;
    }
    ++doubts_;
    if (count == 0 || !spend(count)) return unknown(number_type).gate;
    Id result = option(count - 1);
    for (size_t position = count - 1; position-- > 0;) {
      const Id is_it = circuit_.operate(Op::LessEqual, at, circuit_.constant(first + static_cast<double>(position)));
      result = circuit_.choose(is_it, option(position), result);
    }
    return result;
  });
}

Id Model::attribute(const Expr& expr, const Scope& scope) {
  const Id subject = gate(expr[0], scope);
  Id result = no_id;
  if (expr[0].type.tag == Type::Enum) {
    const std::vector<Value>& values = rules_.attributes[expr.id].values;
    result = select(subject, 0, values.size(), [&](size_t member) { return circuit_.constant(values[member]); });
  } else {
    result = select(subject, 0, rules_.declared_effects(), [&](size_t effect) {
      const FieldCode* code = world_.pack().program.field_code(static_cast<Id>(effect), expr.id);
      // Where it is no constant, reading it faults, and any value will do.
      return circuit_.constant(code && !is_nothing(code->formula.constant) ? code->formula.constant : 0);
    });
  }
  return expr.type == bool_type ? admitted(result, {.low = 0, .high = 1}) : result;
}

// `curve` is the part of the table for the keys before these.
Id Model::look_up(const Table& table, const Curve& curve, std::span<const Id> keys) {
  const bool last = keys.size() == 1;
  const Type type = table.is_plain() ? number_type : table.parameters.end()[-std::ssize(keys)].local->domain.type;
  if (type == number_type && last) return circuit_.table({&curve, table.linear}, keys[0]);
  const auto entry = [&](double value) {
    return last ? circuit_.constant(value) : look_up(table, table.inner[as_mask(value)], keys.subspan(1));
  };
  if (type == number_type) {
    if (circuit_.is_constant(keys[0])) return entry(curve.at(circuit_.value(keys[0]), false));
    if (!spend(curve.keys.size())) return unknown(number_type).gate;
    Id result = entry(curve.values.back());
    for (size_t next = curve.keys.size() - 1; next > 0; --next) {
      const Id is_before = circuit_.operate(Op::Less, keys[0], circuit_.constant(curve.keys[next]));
      result = circuit_.choose(is_before, entry(curve.values[next - 1]), result);
    }
    return result;
  }
  return select(keys[0], 0, rules_.index_range({{type.tag, type.of}}).first, [&](size_t member) {
    const auto found = std::ranges::lower_bound(curve.keys, static_cast<double>(member));
    if (found != curve.keys.end() && *found == static_cast<double>(member))
      return entry(curve.values[static_cast<size_t>(found - curve.keys.begin())]);
    return is_nothing(table.otherwise) ? circuit_.unknown() : circuit_.constant(table.otherwise);
  });
}

}  // namespace sw::search
