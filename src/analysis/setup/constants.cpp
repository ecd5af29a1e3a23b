#include "analysis/setup/constants.h"

#include <mutex>

#include "analysis/session.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

const Constant* constant_set_by(const Rules& rules, const SetupPlan::Step& step) {
  if (step.statements.size() != 1 || step.statements[0]->verb != syntax::Stmt::Let) return nullptr;
  const Id id = rules.find(Sort::Constant, step.statements[0]->name.text);
  return id == no_id ? nullptr : &rules.constants[id];
}

// With its enum's name, since a change line has nothing else to tell the type by.
std::string constant_text(const Rules& rules, Type type, Value value) {
  if ((type.tag != Type::Enum && type.tag != Type::Set) || value == no_choice) return literal(rules, type, value);
  const Enum& of = rules.enums[type.of];
  const auto member = [&](size_t position) { return join(of.name, ".", of.members[position].name); };
  if (type.tag == Type::Enum) return member(as_mask(value));
  std::string text = join("[", member(0), "] - [", member(0), "]");
  for (uint64_t mask = as_mask(value); mask != 0; mask &= mask - 1)
    text += join(" + [", member(std::countr_zero(mask)), "]");
  return text;
}

// `diff` sets the same constants for each of its thousands of questions, so the last few packs are remembered.
Loaded amend_remembered(const std::shared_ptr<const Pack>& pack, const std::string& changes) {
  struct Remembered {
    std::shared_ptr<const Pack> pack;
    std::string changes;
    Loaded amended;
  };
  constexpr size_t most = 8;
  static std::mutex mutex;
  static std::deque<Remembered> recent;
  std::unique_lock lock(mutex);
  for (const Remembered& known : recent) {
    if (known.pack == pack && known.changes == changes) return known.amended;
  }
  lock.unlock();
  Loaded amended = amend(*pack, "--let", changes);
  lock.lock();
  recent.push_front({pack, changes, amended});
  if (recent.size() > most) recent.pop_back();
  return amended;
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
                               : constant_text(pack->rules, constant.type, value);
  const Loaded amended = amend_remembered(pack, join("set const ", constant.name, " = ", text));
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
