// Explains a member by lowering it again with traces, and running that on the same machine.
#include "runtime/explain/explain.h"

#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "compile/assembler.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"
#include "runtime/machine/outcomes.h"
#include "runtime/machine/tracer.h"

namespace sw {
namespace {

constexpr int deepest = 32;

void settle_extent(Extent& extent) {
  if (is_nothing(extent.low)) extent = {};
}

std::string describe_draw(const Draw& draw) {
  switch (draw.kind) {
    case DrawKind::Dice: return join(draw.count, "d", draw.high);
    case DrawKind::KeepHighest: return join("keep_highest(", draw.keep, ", ", draw.count, ", ", draw.high, ")");
    case DrawKind::KeepLowest: return join("keep_lowest(", draw.keep, ", ", draw.count, ", ", draw.high, ")");
    case DrawKind::Exploding: return join("explode(", draw.count, "d", draw.high, ")");
    case DrawKind::Uniform: return join("uniform(", draw.low, ", ", draw.high, ")");
    case DrawKind::Triangular: return join("triangular(", draw.low, ", ", draw.high, ")");
    case DrawKind::Chance: return join("chance(", draw.probability * 100, "%)");
    case DrawKind::Pick: break;
  }
  return "pick";
}

// Collects one member's trace. A roll is run once for each way that it can go, and each run widens the extents.
class Recorder : public Tracer {
 public:
  Recorder(Machine& machine, Assembler& assembler, const Definition& definition, Explanation& out)
      : machine_(machine), rules_(*machine.state.rules), assembler_(assembler), out_(out) {
    out.value = out.base = not_seen;
    for (const Step& step : definition.steps) {
      StepLine& line = out.steps.emplace_back();
      const Named& named =
          step.layer != no_id && step.label.empty() ? static_cast<const Named&>(rules_.layers[step.layer]) : step;
      begin(line, step.name, named.title(), step.change, step.amount, step.when,
            step.place.source ? step.place : named.place);
      line.layer = step.layer;
      line.declared = &step;
    }
  }

  void begin_run() {
    step_ = 0;
    inputs_ = &out_.inputs;
  }

  void mark(const Mark& mark, Value value, std::span<const Value> entity_and_context) override {
    if (is_reference(value) && !machine_.state.exists(value)) value = none;
    switch (mark.what) {
      case Mark::Read: return read(*mark.expr, value, entity_and_context);
      case Mark::StepSkipped: modifier_->why_not = is_false(modifier_->condition); return;
      case Mark::OtherContext: elsewhere_.insert(modifier_); return;
      case Mark::StepAmount: out_.steps[step_].applied = true; return out_.steps[step_].amount.widen(value);
      case Mark::Base: out_.base.widen(value); break;
      case Mark::StepDone:
      case Mark::Expectation: out_.steps[step_++].after.widen(value); break;
    }
    running_ = value;
    if (step_ == out_.steps.size()) return;
    out_.steps[step_].before.widen(value);
    inputs_ = &out_.steps[step_].inputs;
  }

  void drew(const Draw& draw) override { last_draw_ = describe_draw(draw); }

  const Chunk* modifier_begins(uint32_t position, const Entry& entry) override {
    const auto [found, fresh] = modifiers_.try_emplace(position);
    Found& known = found->second;
    modifier_ = &known.line;
    inputs_ = &known.line.inputs;
    if (fresh) describe_modifier(entry, known);
    return known.code;
  }

  void modifier_absent(Absence why) override {
    if (why == Absence::ReadsNone) modifier_->why_not = "it reads through `none`";
    if (why == Absence::OtherPhase) modifier_->why_not = "it belongs to another phase";
    if (why == Absence::Overridden) modifier_->why_not = "a higher priority or a newer override wins";
    if (why == Absence::Inactive) modifier_->why_not = why_inactive(index_of(modifier_->instance));
  }

  void modifier_counts(uint32_t position, int rank, Value written, Value counted, Value layer_so_far) override {
    ModifierLine& line = modifiers_[position].line;
    out_.steps[step_].applied = line.applied = true;
    line.rank = line.rank < 0 ? rank : line.rank;
    line.amount.widen(written);
    line.signed_amount.widen(signed_amount(line.change, written));
    line.counted.widen(counted);
    line.before.widen(std::exchange(running_, layer_so_far));
    line.after.widen(layer_so_far);
  }

  void finish() {
    for (auto& [position, found] : modifiers_) {
      ModifierLine& line = found.line;
      StepLine& step = out_.steps[found.step];
      if (elsewhere_.contains(&line)) continue;
      if (line.applied) line.why_not.clear();
      if (!line.applied) line.before = line.after = step.after;
      for (Extent* extent : {&line.amount, &line.signed_amount, &line.counted}) settle_extent(*extent);
      step.modifiers.push_back(std::move(line));
    }
    std::erase_if(out_.steps, [](const StepLine& step) { return step.layer != no_id && step.modifiers.empty(); });
    for (StepLine& step : out_.steps) {
      settle_extent(step.amount);
      if (!step.applied) step.why_not = step.layer == no_id ? is_false(step.condition) : "no modifier is in force";
      std::stable_sort(step.modifiers.begin(), step.modifiers.end(), [](const ModifierLine& a, const ModifierLine& b) {
        return static_cast<unsigned>(a.rank) < static_cast<unsigned>(b.rank);
      });
    }
  }

 private:
  struct Found {
    ModifierLine line;
    size_t step = 0;
    const Chunk* code = nullptr;
  };

  static std::string is_false(const std::string& condition) { return join(quote(condition), " is false"); }

  // A condition that is just a parameter says less than what this effect has bound to it.
  static const Expr* bound_formula(const Effect& effect, const Expr* when) {
    if (!when || when->node != Node::Field || (*when)[0].node != Node::This) return nullptr;
    const Binding* binding = effect.binding(when->id);
    return binding && !binding->stored && binding->formula->node != Node::Constant ? binding->formula : nullptr;
  }

  static void begin(Contribution& line, std::string name, std::string label, Change change, const Expr* amount,
                    const Expr* when, const Place& place) {
    line = {std::move(name),
            std::move(label),
            change,
            amount ? amount->place.excerpt() : "",
            when ? when->place.excerpt() : "",
            Location(place)};
    line.amount = line.before = line.after = not_seen;
  }

  void read(const Expr& expr, Value value, std::span<const Value> whose) {
    const std::string text = expr.place.excerpt();
    const Value entity = whose.empty() ? none : whose[0];
    std::vector<Value> context(whose.begin() + !whose.empty(), whose.end());
    const bool member = expr.node == Node::Member;
    if (member && context.empty()) {
      for (const Parameter& parameter : rules_.members[expr.id].context) context.push_back(parameter.initial->value);
    }
    auto known = std::find_if(inputs_->begin(), inputs_->end(), [&](const Reading& other) {
      return other.text == text && bits_of(other.entity) == bits_of(entity);
    });
    if (known == inputs_->end()) {
      const Display display = member || expr.node == Node::Part ? rules_.members[expr.id].display : Display{};
      known = inputs_->insert(known, {text, expr.type, display, not_seen, expr.node == Node::Draw ? last_draw_ : "",
                                      entity, member ? expr.id : no_id, std::move(context), nullptr, &expr});
    }
    known->value.widen(value);
  }

  void describe_modifier(const Entry& entry, Found& found) {
    const State& state = machine_.state;
    const Instance& instance = state.instance(entry.instance);
    ModifierLine& line = found.line;
    found.step = step_;
    if (entry.item & custom_item) {
      const CustomModifier modifier = state.custom_modifier(entry);
      begin(line, {}, std::string(modifier.label), modifier.change, nullptr, nullptr, {});
    } else {
      const Modifier& modifier = *state.program->modifiers[entry.item].modifier;
      const Effect& effect = rules_.effects[instance.effect];
      begin(line, effect.name, effect.title(), modifier.change, modifier.amount, nullptr, modifier.place);
      line.declared = &modifier;
      line.condition = modifier.condition;
      if (const Expr* formula = bound_formula(effect, modifier.when)) line.condition = formula->place.excerpt();
      if (effect.purpose == Effect::Innate) line.name = rules_.kinds[effect.serves].name;
      if (effect.purpose == Effect::Declared) line.effect = instance.effect;
      if (modifier.path) line.bearer = state.entity_reference(instance.bearer);
      line.parameters = describe_parameters(instance);
      const Chunk*& code = code_[&modifier];
      found.code = code = code ? code : &assembler_.modifier(modifier);
    }
    if (state.is_custom(instance) || line.effect != no_id) line.instance = state.instance_reference(entry.instance);
    line.signed_amount = line.counted = not_seen;
    line.stacks = instance.stacks;
    const bool ends_with_phase = line.declared && line.declared->phase == instance.phase;
    line.remaining = ends_with_phase ? state.phase_time_left(instance) : state.time_left(instance);
  }

  [[nodiscard]] std::string describe_parameters(const Instance& instance) const {
    std::string text;
    for (const Id id : rules_.effects[instance.effect].parameters) {
      const FieldCode& code = *machine_.field_code(instance, id);
      const uint64_t bits = machine_.state.cell(instance, code.cell);
      if (bits == bits_of(code.formula.constant)) continue;
      const Field& field = rules_.fields[id];
      text += join(text.empty() ? "" : ", ", field.name, " = ",
                   format_value(rules_, field.domain.type, value_of(bits), field.display));
    }
    return text;
  }

  std::string why_inactive(Id index) {
    const Instance& instance = machine_.state.instance(index);
    const Effect& effect = rules_.effects[instance.effect];
    for (size_t i = 0; i < effect.all(ClauseKind::ActiveWhen).size(); ++i) {
      Value holds = 0;
      const Status status =
          machine_.evaluate(machine_.state.layout(instance).active_when[i], instance.bearer, index, {}, holds);
      if (status == Status::Ok && holds == 0)
        return "not active: " + is_false(effect.all(ClauseKind::ActiveWhen)[i].formula->place.excerpt());
    }
    return join("not active: only the strongest ", quote(rules_.effects[effect.rivals].name), " counts");
  }

  Machine& machine_;
  const Rules& rules_;
  Assembler& assembler_;
  Explanation& out_;
  std::map<uint32_t, Found> modifiers_;
  std::map<const Modifier*, const Chunk*> code_;
  std::set<const ModifierLine*> elsewhere_;  // They are for other cells.
  size_t step_ = 0;
  Value running_ = 0;
  ModifierLine* modifier_ = nullptr;
  std::vector<Reading>* inputs_ = nullptr;
  std::string last_draw_;
};

class Explainer {
 public:
  Explainer(Machine& machine, const Explainable& explainable)
      : machine_(machine),
        explainable_(explainable),
        assembler_(*machine.state.rules, *machine.state.program, code_, true) {}

  Status explain(Id entity, Id member, std::span<const Value> context, int depth, Explanation& out) {
    const Definition& definition = machine_.state.rules->definition(machine_.state.entity(entity).kind, member);
    out = {machine_.state.entity_reference(entity), member, definition.form, {context.begin(), context.end()}};
    out.location = Location(definition.place);
    out.declared = &definition;
    if (!definition.stored()) out.formula = definition.base->place.excerpt();
    SW_TRY(record(entity, definition, out));
    if (definition.form == Form::Pool) SW_TRY(add_bounds(entity, definition, out));
    if (depth <= 1) return Status::Ok;
    SW_TRY(follow(out.inputs, depth));
    for (StepLine& step : out.steps) {
      SW_TRY(follow(step.inputs, depth));
      for (ModifierLine& modifier : step.modifiers) SW_TRY(follow(modifier.inputs, depth));
    }
    return Status::Ok;
  }

 private:
  Status record(Id entity, const Definition& definition, Explanation& out) {
    const Chunk& code = assembler_.member(definition);
    Recorder recorder(machine_, assembler_, definition, out);
    Outcomes outcomes;
    Chooser* const chooser = std::exchange(machine_.chooser, &outcomes);
    Tracer* const tracer = std::exchange(machine_.tracer, &recorder);
    Status status = Status::Ok;
    do {
      recorder.begin_run();
      Value value = 0;
      status = machine_.compute(entity, code, out.context, value);
      out.value.widen(is_reference(value) && !machine_.state.exists(value) ? none : value);
    } while (status == Status::Ok && outcomes.next());
    machine_.chooser = chooser;
    machine_.tracer = tracer;
    SW_TRY(status);
    recorder.finish();
    out.extents_exact = outcomes.complete();
    return Status::Ok;
  }

  Status add_bounds(Id entity, const Definition& pool, Explanation& out) {
    Value bounds[2] = {};
    const State& state = machine_.state;
    const Member& member = state.rules->members[pool.member];
    const Id cell = member.takes_context ? state.rules->cell_at(member, out.context) : pool.member;
    const PoolLayout& layout = state.layout(state.entity(entity)).pool_in(state.program->members[cell].row);
    SW_TRY(machine_.pool_bounds(entity, layout, bounds[0], bounds[1]));
    for (const size_t i : {0, 1}) {
      const Expr* bound = i == 0 ? pool.low : pool.high;
      if (!bound) continue;
      Reading& reading =
          out.inputs.emplace_back(Reading{bound->place.excerpt(), number_type, {}, {bounds[i], bounds[i]}});
      reading.node = bound;
      if (bound->node != Node::Member || (*bound)[0].node != Node::Self ||
          !machine_.state.rules->members[bound->id].context.empty())
        continue;
      reading.entity = out.entity;
      reading.member = bound->id;
    }
    return Status::Ok;
  }

  // What several formulas read is explained once, and shared.
  Status follow(std::vector<Reading>& inputs, int depth) {
    for (Reading& reading : inputs) {
      if (reading.member == no_id || (explainable_ && !explainable_(index_of(reading.entity), reading.member)))
        continue;
      std::vector<uint64_t> key{bits_of(reading.entity), reading.member, static_cast<uint64_t>(depth)};
      for (const Value argument : reading.context) key.push_back(bits_of(argument));
      if (known_.size() > most_explained && !known_.contains(key)) continue;
      std::shared_ptr<Explanation>& known = known_[key];
      if (!known)
        SW_TRY(explain(index_of(reading.entity), reading.member, reading.context, depth - 1,
                       *(known = std::make_shared<Explanation>())));
      reading.explanation = known;
    }
    return Status::Ok;
  }

  static constexpr size_t most_explained = 10'000;

  Machine& machine_;
  const Explainable& explainable_;
  Code code_;
  Assembler assembler_;
  std::map<std::vector<uint64_t>, std::shared_ptr<Explanation>> known_;
};

}  // namespace

Status explain(Machine& machine, Id entity, Id member, std::span<const Value> context, int depth, Explanation& out,
               const Explainable& explainable) {
  return Explainer(machine, explainable).explain(entity, member, context, std::min(depth, deepest), out);
}

}  // namespace sw
