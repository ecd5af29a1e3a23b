// A tooltip's lines in the player's words.
#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/explain/tooltip.h"

namespace sw {
namespace {

std::string word_range(const Rules& rules, Extent extent, const auto& format) {
  return extent.fixed() ? format(extent.low) : rules.say("{} to {}", format(extent.low), format(extent.high));
}

std::string word_context(const Rules& rules, const Member& member, std::span<const Argument> context) {
  std::string words;
  for (const auto& [position, value] : context) {
    const Parameter& parameter = member.context[position];
    const Type type = parameter.local->domain.type;
    std::string word = label_value(rules, type, value, parameter.display);
    if (type.tag == Type::Set) word = word.substr(1, word.size() - 2);
    if (type.tag == Type::Number) word = join(parameter.title(), " ", word);
    if (type.tag == Type::Bool) word = value != 0 ? parameter.title() : rules.say("not {}", parameter.title());
    words += join(words.empty() ? "" : ", ", word);
  }
  return words;
}

std::string word_path(const Rules& rules, const Path& path) {
  std::string words =
      path.root == Path::Bearer ? "" : (path.root == Path::Source ? rules.say("Source") : rules.say("World"));
  for (const Path::Hop& hop : path.hops) words += join(words.empty() ? "" : " › ", rules.members[hop.link].title());
  return words;
}

std::string word_modifier(const Rules& rules, TooltipLine& line) {
  const Member& member = rules.member(line.id);
  const std::string context = member.indexed == no_id ? word_context(rules, member, line.context) : "";
  line.label = context.empty() ? member.title() : rules.say("{} ({})", member.title(), context);
  constexpr std::string_view signs[] = {"+", "-", "+", "-", "×", "÷", "", "", ""};
  line.shown = line.amount.seen() ? word_amount(rules, line.change, line.amount, member.type, member.display)
                                  : join(signs[static_cast<int>(line.change)], "(", line.formula, ")");
  switch (line.change) {
    case Change::Set: return rules.say("{} is {}", line.label, line.shown);
    case Change::AtLeast: return rules.say("{} is at least {}", line.label, line.shown);
    case Change::AtMost: return rules.say("{} is at most {}", line.label, line.shown);
    case Change::Increase:
    case Change::Reduce:
      // "+12%" alone would pass for points, or for a plain amount.
      if (member.display.percent || !line.amount.seen()) return rules.say("{} of {}", line.shown, line.label);
      break;
    case Change::Add:
    case Change::Subtract:
    case Change::Multiply:
    case Change::Divide: break;
  }
  return rules.say("{0} {1}", line.shown, line.label);
}

std::string word_time(const Rules& rules, const Effect* effect, bool stands, TooltipLine& line) {
  line.shown = word_range(rules, line.amount, [&](Value units) { return format_duration(rules, units); });
  if (line.id == no_id) return stands ? rules.say("{} left", line.shown) : rules.say("Lasts {}", line.shown);
  line.label = effect->phases[line.id].title();
  return rules.say("{}: {}", line.label, line.shown);
}

}  // namespace

std::string word_amount(const Rules& rules, Change change, Extent amount, Type type, Display display) {
  const bool subtracts = change == Change::Subtract || change == Change::Reduce;
  const bool relative = change == Change::Increase || change == Change::Reduce;
  const bool scales = change == Change::Multiply || change == Change::Divide;
  const bool has_sign = subtracts || relative || change == Change::Add;
  if (relative || scales) display = {.percent = relative};
  const auto plain = [&](Value value) { return label_value(rules, type, value, display); };
  if (type != number_type) return join(has_sign ? (subtracts ? "-" : "+") : "", word_range(rules, amount, plain));
  if (!has_sign) return join(scales ? (change == Change::Multiply ? "×" : "÷") : "", word_range(rules, amount, plain));
  const auto with_sign = [&](Value value) {
    return join((value < 0) != subtracts && value != 0 ? "-" : "+", plain(std::fabs(value)));
  };
  if (amount.fixed()) return with_sign(amount.low);
  return rules.say("{} to {}", with_sign(amount.low),
                   amount.low >= 0 && !subtracts ? plain(amount.high) : with_sign(amount.high));
}

void word_line(const Rules& rules, Id effect, bool stands, const Path* path, int phase, TooltipLine& line) {
  const Effect* const of = effect == no_id ? nullptr : &rules.effects[effect];
  const auto count = [&] { return word_amount(rules, Change::Set, line.amount, number_type, {}); };
  switch (line.role) {
    case TooltipLine::Parameter: {
      const Field& field = rules.fields[line.id];
      line.label = field.title();
      line.shown = word_amount(rules, Change::Set, line.amount, field.domain.type, field.display);
      line.text = rules.say("{}: {}", line.label, line.shown);
      return;
    }
    case TooltipLine::Time: line.text = word_time(rules, of, stands, line); return;
    case TooltipLine::Charges:
      line.label = rules.events[line.id].title();
      line.text = rules.say("Lasts for {} × {}", line.shown = count(), line.label);
      return;
    case TooltipLine::While: line.text = rules.say("Lasts while {}", line.condition); return;
    case TooltipLine::Requirement: line.text = rules.say("Requires {}", line.condition); return;
    case TooltipLine::Slot:
      line.label = rules.members[line.id].title();
      line.shown = count();
      line.text = line.amount.fixed() && line.amount.low == 1 ? rules.say("Uses {}", line.label)
                                                              : rules.say("Uses {} × {}", line.shown, line.label);
      return;
    case TooltipLine::Exclusion:
      line.text = rules.say("Does not go with {}", line.label = rules.effects[line.id].title());
      return;
    case TooltipLine::Aura:
      line.label = rules.effects[line.id].title();
      line.text = rules.say("Gives {}", line.arguments ? line.label : line.formula);
      break;
    case TooltipLine::Modifier: line.text = word_modifier(rules, line); break;
  }
  if (path) line.text = rules.say("{} for {}", line.text, word_path(rules, *path));
  if (phase != any_phase)
    line.text = rules.say("{} during {}", line.text, of->phases[static_cast<size_t>(phase)].title());
  if (!line.condition.empty()) line.text = rules.say("{} when {}", line.text, line.condition);
}

}  // namespace sw
