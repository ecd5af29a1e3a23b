#include "runtime/state/custom.h"

#include "base/limits.h"
#include "base/text.h"

namespace sw::custom {

std::string problem(const Rules& rules, Id kind, const CustomModifier& modifier) {
  const Member& member = rules.member(modifier.member);
  if (member.type.is_reference()) return join(quote(member.name), " holds a reference, which a custom modifier cannot");
  if (modifier.change == Change::Divide && modifier.amount == 0) return "a modifier cannot divide by zero";
  if (modifier.label.size() > limits::label_bytes) return join("a label is limited to ", limits::label_bytes, " bytes");
  return rules.modifier_problem(kind, modifier.member, modifier.change, modifier.layer, modifier.priority != 0);
}

}  // namespace sw::custom
