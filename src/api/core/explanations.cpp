// Explanations as a tree of sw_line.
#include "api/core/host_world.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw::api {
namespace {

class LineWriter {
 public:
  explicit LineWriter(sw_world& world) : world_(world), held_(world.explanation), rules_(world.core->rules()) {
    held_.clear();
  }

  const sw_line* write(const Explanation& explanation) {
    const sw_line* root = nullptr;
    Link link = &root;
    sw_line& line = held_.add(link, SW_LINE_MEMBER);
    line.name = keep(name_member(line, explanation.entity, explanation.member, explanation.context).name);
    line.before = to_range(explanation.base);
    show(line, explanation.value, rules_.members[explanation.member]);
    word_as_value(line);
    held_.place(line, explanation.location);
    add_parts(line, explanation);
    return root;
  }

 private:
  using Link = HeldLines::Link;

  sw_string keep(std::string text) { return held_.keep(std::move(text)); }

  void word_as_value(sw_line& line) { line.text = keep(rules_.say("{}: {}", view(line.label), view(line.shown))); }

  const Member& name_member(sw_line& line, Value entity, Id member, std::span<const Value> context) {
    if (rules_.members[member].cell_count > 0) member = rules_.cell_at(rules_.members[member], context);
    line.id = world_.catalog().id(SW_MEMBER, member);
    line.entity = to_handle(entity);
    line.label = keep(rules_.member(member).title());
    return rules_.member(member);
  }

  // `typed` is a Member or a Reading.
  void show(sw_line& line, Extent value, const auto& typed) {
    const auto format = [&](Value end) { return label_value(rules_, typed.type, end, typed.display); };
    line.after = to_range(value);
    line.shown =
        keep(value.fixed() ? format(value.low) : rules_.say("{} to {}", format(value.low), format(value.high)));
  }

  void add_parts(sw_line& whole, const Explanation& explanation) {
    const Member& member = rules_.members[explanation.member];
    Link link = &whole.children;
    sw_line& base = held_.add(link, SW_LINE_BASE);
    base.name = keep("base");
    base.label = keep(rules_.say("Base"));
    base.formula = keep(explanation.formula);
    base.amount = base.before = to_range(explanation.base);
    show(base, explanation.base, member);
    base.text = keep(join(view(base.label), " ", explanation.formula, explanation.formula.empty() ? "" : " ", "= ",
                          view(base.shown)));
    add_readings(base, explanation.inputs);

    for (const StepLine& step : explanation.steps) {
      sw_line& line = add_contribution(link, step.layer == no_id ? SW_LINE_STEP : SW_LINE_LAYER, step, member);
      line.id = world_.catalog().id(SW_LAYER, step.layer);
      Link inner = &line.children;
      for (const ModifierLine& modifier : step.modifiers) add_modifier(inner, modifier, member);
    }
  }

  sw_line& add_contribution(Link& link, sw_role role, const Contribution& from, const Member& member) {
    sw_line& line = held_.add(link, role);
    line.op = static_cast<sw_operator>(from.change);
    line.name = keep(from.name);
    line.label = keep(from.label);
    line.formula = keep(from.formula);
    line.condition = keep(from.condition);
    line.why_not = keep(from.why_not);
    line.applied = from.applied;
    line.amount = to_range(from.amount);
    line.before = to_range(from.before);
    show(line, from.after, member);
    held_.place(line, role == SW_LINE_LAYER ? Location() : from.location);
    std::string text = from.label;
    if (from.applied && role != SW_LINE_LAYER) {
      const bool bounds = from.change == Change::AtLeast || from.change == Change::AtMost;
      const std::string amount = word_amount(rules_, from.change, from.amount, member.type, member.display);
      text += join(" ", bounds ? (from.change == Change::AtLeast ? "≥ " : "≤ ") : "",
                   from.change == Change::Set ? "→ " : "", amount);
    }
    line.text = keep(from.applied ? join(text, " = ", view(line.shown)) : text);
    if (role != SW_LINE_LAYER) add_readings(line, from.inputs);
    return line;
  }

  void add_modifier(Link& link, const ModifierLine& from, const Member& member) {
    sw_line& line = add_contribution(link, SW_LINE_MODIFIER, from, member);
    line.id = world_.catalog().id(SW_EFFECT, from.effect);
    line.instance = to_handle(from.instance);
    line.entity = to_handle(from.bearer);
    line.parameters = keep(from.parameters);
    line.counted = to_range(from.counted);
    line.remaining = from.remaining;
    line.stacks = from.stacks;
    line.rank = from.rank;
  }

  void add_readings(sw_line& reader, const std::vector<Reading>& readings) {
    Link link = &reader.children;
    for (const Reading& reading : readings) {
      sw_line& line = held_.add(link, SW_LINE_READING);
      line.name = line.label = keep(reading.text);
      line.formula = keep(reading.draw);
      if (reading.member != no_id) name_member(line, reading.entity, reading.member, reading.context);
      show(line, reading.value, reading);
      line.before = line.after;
      word_as_value(line);
      if (reading.explanation) held_.place(line, reading.explanation->location);
      if (reading.explanation) add_parts_once(line, *reading.explanation);
    }
  }

  // The core shares the explanation of what is read twice. Writing each out again could take exponential time.
  void add_parts_once(sw_line& line, const Explanation& explanation) {
    if (const auto known = written_.find(&explanation); known != written_.end()) {
      line.children = known->second;
      return;
    }
    add_parts(line, explanation);
    written_.emplace(&explanation, line.children);
  }

  sw_world& world_;
  HeldLines& held_;
  const Rules& rules_;
  std::unordered_map<const Explanation*, const sw_line*> written_;
};

}  // namespace
}  // namespace sw::api

sw_status sw_explain(sw_world* world, sw_entity entity, sw_id member, const sw_arg* args, size_t count, int32_t depth,
                     const sw_line** explanation) {
  const sw::StandardFloatMode mode;
  sw::api::give(explanation, nullptr);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, member, "a member", index));
  SW_CHECK(world->take_arguments(member, args, count));
  if (depth < 1) return world->fail(SW_INVALID, sw::api::complaint("the depth of an explanation must be 1 or more"));
  sw::Explanation found;
  SW_CHECK(world->finish(world->core->explain(sw::from_handle(entity), index, world->taken(), depth, found)));
  if (explanation) *explanation = sw::api::LineWriter(*world).write(found);
  return SW_OK;
}
