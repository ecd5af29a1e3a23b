#include "analysis/setup/constants.h"

#include "analysis/session.h"
#include "analysis/setup/cell_text.h"
#include "analysis/setup/settings.h"
#include "base/text.h"

namespace sw {
namespace {

const Constant* constant_set_by(const Rules& rules, const SetupPlan::Step& step) {
  if (step.statements.size() != 1 || step.statements[0]->verb != syntax::Stmt::Let) return nullptr;
  const Id id = rules.find(Sort::Constant, step.statements[0]->name.text);
  return id == no_id ? nullptr : &rules.constants[id];
}

// `needed` holds the step of `let`, and those that it needs.
std::shared_ptr<const Pack> set_constant(const std::shared_ptr<const Pack>& pack, const Constant& constant,
                                         SetupPlan needed, const syntax::Stmt& let, const SetupPlan::Variables& given,
                                         std::span<const Value> values, const WorldOptions& options,
                                         Problems& problems) {
  std::erase_if(needed.steps, [&](const SetupPlan::Step& step) { return step.statements[0] == &let; });
  const std::unique_ptr<Session> session = Session::make(pack, options, problems);
  const std::shared_ptr<Snippet> steps = needed.compile(*pack, given, problems);
  if (!session || !steps || !session->check(session->set_up(steps, values), problems)) return nullptr;
  const CompiledSnippet formula =
      compile_snippet(*pack, {.variables = session->variables(), .expected = constant.type, .written = let.value});
  Value value = 0;
  if (!problems.add(formula.diagnostics) || !session->evaluate(*formula.snippet, value, problems)) return nullptr;
  if (session->has_drawn()) {
    problems.error(join(quote(constant.name), " is a constant, so it cannot be left to chance"), {}, let.value->place);
    return nullptr;
  }
  // A text that the pack does not have is known only to the formula.
  const size_t known_texts = pack->rules.tree.texts.size();
  const std::string text = constant.type.tag == Type::Text && as_mask(value) >= known_texts
                               ? let.value->place.excerpt()
                               : change_literal(pack->rules, constant.type, value);
  const Loaded amended = amend_remembered(pack, "--let", join("set const ", constant.name, " = ", text));
  for (Diagnostic diagnostic : amended.diagnostics) {
    diagnostic.note(let.value->place, join(quote(constant.name), " is set here"));
    if (diagnostic.severity == Severity::Error) problems.add(std::move(diagnostic));
  }
  return amended.pack;
}

}  // namespace

std::shared_ptr<const Pack> set_constants(std::shared_ptr<const Pack> pack, SetupPlan& plan,
                                          const SetupPlan::Variables& given, std::span<const Value> values,
                                          const WorldOptions& options, Problems& problems) {
  for (size_t step = 0; pack && step < plan.steps.size();) {
    const Rules& rules = pack->rules;
    const Constant* constant = constant_set_by(rules, plan.steps[step]);
    const SetupPlan needed = constant ? plan.needed_for(rules, step, given) : SetupPlan();
    bool waits = !constant;
    for (size_t i = 0; i < given.size(); ++i) waits |= is_nothing(values[i]) && needed.reads(given[i].name);
    // One constant's new value may read another's.
    for (size_t later = step + 1; !waits && later < plan.steps.size(); ++later) {
      const Constant* other = constant_set_by(rules, plan.steps[later]);
      waits = other && other != constant && needed.reads(other->name) &&
              !plan.needed_for(rules, later, given).reads(constant->name);
    }
    if (waits) {
      ++step;
      continue;
    }
    pack = set_constant(pack, *constant, needed, *plan.steps[step].statements[0], given, values, options, problems);
    plan.steps.erase(plan.steps.begin() + static_cast<ptrdiff_t>(step));
    step = 0;
  }
  return pack;
}

bool constants_read(const Rules& rules, const SetupPlan& plan, const SetupPlan::Variables& given,
                    std::string_view name) {
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    if (constant_set_by(rules, plan.steps[step]) && plan.needed_for(rules, step, given).reads(name)) return true;
  }
  return false;
}

}  // namespace sw
