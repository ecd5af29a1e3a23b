#include "runtime/state/custom.h"

#include "base/limits.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {

bool CustomModifier::counts_in(const Rules& rules, const Value* arguments) const {
  const Member& target = rules.member(member);
  for (size_t i = 0; i < context.size(); i += 2) {
    const auto position = static_cast<size_t>(context[i]);
    const Value wanted = value_of(context[i + 1]);
    const bool is_set = target.context[position].local->domain.type.tag == Type::Set;
    if (is_set ? (as_mask(wanted) & ~as_mask(arguments[position])) != 0 : wanted != arguments[position]) return false;
  }
  return std::equal(target.arguments.begin(), target.arguments.end(), arguments);
}

std::string custom::problem(const Rules& rules, Id kind, const CustomModifier& modifier) {
  const Member& member = rules.member(modifier.member);
  if (member.type.is_reference()) return join(quote(member.name), " holds a reference, which a custom modifier cannot");
  if (modifier.change == Change::Divide && modifier.amount == 0) return "a modifier cannot divide by zero";
  if (modifier.label.size() > limits::label_bytes) return join("a label is limited to ", limits::label_bytes, " bytes");
  if (modifier.context.size() > 2 * limits::parameters)
    return join("a modifier is limited to ", limits::parameters, " arguments");
  for (size_t i = 0; i < modifier.context.size(); i += 2) {
    if (modifier.context[i] >= member.context.size()) return quote(member.name) + " has no such parameter";
    const Parameter& parameter = member.context[static_cast<size_t>(modifier.context[i])];
    const Type type = parameter.local->domain.type;
    if (type.is_reference())
      return quote(parameter.name) + " is a reference, which a custom modifier cannot be limited to";
    if (!rules.is_plain_value(type, value_of(modifier.context[i + 1])))
      return join(quote(parameter.name), " must be ", describe_type(rules, type));
  }
  return rules.modifier_problem(kind, modifier.member, modifier.change, modifier.layer, modifier.priority != 0);
}

}  // namespace sw
