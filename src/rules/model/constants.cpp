#include "rules/model/constants.h"

#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

class ConstantFolder {
 public:
  ConstantFolder(const Rules& rules, Diagnostics* diagnostics, std::string_view what)
      : rules_(rules), diagnostics_(diagnostics), what_(what) {}

  // After a failure every value is 0, and `failed` says so.
  Value value(const Expr& expr) {
    failed |= expr.type.tag == Type::Error;
    if (failed) return 0;
    switch (expr.node) {
      case Node::Constant: return expr.value;
      case Node::Local: return local(expr);
      case Node::Operate: {
        const Value a = value(expr[0]);
        return operate(expr, expr.op, a, is_unary(expr.op) ? 0 : value(expr[1]));
      }
      case Node::Clamp: {
        const Value x = value(expr[0]);
        const Value raised = number::max(x, value(expr[1]));
        return number::min(raised, value(expr[2]));
      }
      case Node::Lerp: {
        const Value from = value(expr[0]);
        const Value span = operate(expr, Op::Subtract, value(expr[1]), from);
        return operate(expr, Op::Add, from, operate(expr, Op::Multiply, span, value(expr[2])));
      }
      case Node::And: return value(expr[0]) != 0 ? value(expr[1]) : 0;
      case Node::Or: return value(expr[0]) != 0 ? 1 : value(expr[1]);
      case Node::If: return value(expr[value(expr[0]) != 0 ? 1 : 2]);
      case Node::Match: return match(expr);
      case Node::Call: return call(expr);
      case Node::Table: return operate(expr, Op::Add, rules_.tables[expr.id].look_up(value(expr[0])), 0);
      case Node::Incoming:
      case Node::Self:
      case Node::This:
      case Node::World:
      case Node::Now:
      case Node::Exists:
      case Node::Same:
      case Node::Is:
      case Node::Member:
      case Node::Part:
      case Node::Field:
      case Node::Property:
      case Node::InForce:
      case Node::OrElse:
      case Node::Query:
      case Node::Draw:
      case Node::Create:
      case Node::Apply:
      case Node::Emit:
      case Node::Outcome:
      case Node::Act:
      case Node::Mean: break;
    }
    return changes(expr);
  }

  bool failed = false;

 private:
  Value fail(const Expr& expr, std::string message, std::string hint = {}) {
    if (diagnostics_ && !failed) diagnostics_->error(expr.place, std::move(message), std::move(hint));
    failed = true;
    return 0;
  }

  Value changes(const Expr& expr) {
    return fail(expr, join(what_, " must be a constant, but ", quote(expr.place.excerpt()), " can change"),
                "use numbers and `const` names here; a value that follows others is a `stat`");
  }

  Value operate(const Expr& expr, Op op, Value a, Value b) {
    const Value result = compute(op, a, b);
    return number::finite(result) ? result : fail(expr, std::string(fault_reason(op, a, b)));
  }

  Value local(const Expr& expr) {
    for (size_t i = locals_.size(); i-- > 0;) {
      if (locals_[i].first == expr.local) return locals_[i].second;
    }
    return changes(expr);
  }

  Value match(const Expr& expr) {
    const Value subject = value(expr[0]);
    for (size_t i = 1; i + 1 < expr.operands.size(); i += 2) {
      if (number::equal(subject, value(expr[i]))) return value(expr[i + 1]);
    }
    return expr.operands.back() ? value(*expr.operands.back()) : fail(expr, "this `match` has no line for its value");
  }

  Value call(const Expr& expr) {
    const Function& function = rules_.functions[expr.id];
    std::vector<std::pair<const Local*, Value>> arguments;
    for (size_t i = 0; i < expr.operands.size(); ++i) {
      const Local* parameter = function.parameters[i].local;
      Value argument = value(expr[i]);
      if (!parameter->domain.admit(argument))
        fail(expr[i], describe_misfit(parameter->name, parameter->domain, argument));
      arguments.emplace_back(parameter, argument);
    }
    std::swap(arguments, locals_);
    const Value result = value(*function.body);
    std::swap(arguments, locals_);
    return result;
  }

  const Rules& rules_;
  Diagnostics* diagnostics_;
  std::string_view what_;
  std::vector<std::pair<const Local*, Value>> locals_;
};

}  // namespace

std::optional<Value> constant_value(const Rules& rules, const Expr& formula, Diagnostics* diagnostics,
                                    std::string_view what) {
  ConstantFolder folder(rules, diagnostics, what);
  const Value value = folder.value(formula);
  return folder.failed ? std::nullopt : std::optional(tidy(value));
}

std::optional<Ticks> constant_length(const Rules& rules, const Expr& duration) {
  const std::optional<Value> units = constant_value(rules, duration);
  return units ? to_ticks(*units) : std::nullopt;
}

}  // namespace sw
