#include "rules/model/constants.h"

#include "base/limits.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

class ConstantFolder {
 public:
  ConstantFolder(const Rules& rules, Diagnostics* diagnostics, std::string_view what, std::span<const KnownLocal> known)
      : rules_(rules), diagnostics_(diagnostics), what_(what), locals_(known.begin(), known.end()) {}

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
      case Node::Table: return look_up(expr);
      case Node::Let: return with_local(expr.local, value(expr[0]), expr[1]);
      case Node::Attribute: return attribute(expr);
      case Node::Query: return query(expr);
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
      case Node::Listed:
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

  Value with_local(const Local* local, Value bound, const Expr& body) {
    if (!failed && !local->domain.admit(bound)) fail(body, describe_misfit(local->name, local->domain, bound));
    locals_.emplace_back(local, bound);
    const Value result = value(body);
    locals_.pop_back();
    return result;
  }

  Value look_up(const Expr& expr) {
    const Table& table = rules_.tables[expr.id];
    std::vector<Value> key;
    key.reserve(expr.operands.size());
    for (const Expr* operand : expr.operands) key.push_back(value(*operand));
    return failed ? 0 : operate(expr, Op::Add, table.is_plain() ? table.look_up(key[0]) : table.look_up(key), 0);
  }

  Value attribute(const Expr& expr) {
    const Value choice = value(expr[0]);
    if (failed) return 0;
    if (choice == no_choice) return fail(expr, join(quote(expr.place.excerpt()), " reads through `none`"));
    if (expr[0].type.tag == Type::Enum) {
      const Value found = rules_.attributes[expr.id].values[as_mask(choice)];
      return is_nothing(found) ? fail(expr, join(quote(expr.place.excerpt()), " is defined by itself")) : found;
    }
    const Expr* formula = rules_.effects[as_mask(choice)].binding(expr.id)->formula;
    return formula && ++steps_ < most_steps && !(formula->does & does::draw) ? nested(*formula) : changes(expr);
  }

  // The formulas of effects may lead to each other without end.
  Value nested(const Expr& formula) {
    if ((depth_ += formula.depth) > limits::tree_depth) return changes(formula);
    const Value result = value(formula);
    depth_ -= formula.depth;
    return result;
  }

  // Gives whether the items are known at load.
  bool list_items(const Expr& expr, std::vector<Value>& items) {
    if (expr.over == Over::Effects) {
      for (const Id effect : rules_.family_members(expr.id)) items.push_back(effect);
      return true;
    }
    if (expr.over != Over::Range && expr.over != Over::Members) return false;
    const bool range = expr.over == Over::Range;
    const Value first = expr.operands[0] ? value(expr[0]) : 0;
    const Value low = range ? first : 0;
    const Value high = range ? value(expr[3]) : static_cast<Value>(rules_.enums[expr.id].members.size()) - 1;
    if (!number::whole(low) || !number::whole(high) || high - low > most_steps) return false;
    for (int64_t i = 0; static_cast<Value>(i) <= number::round(high - low); ++i) {
      if (range || !expr.operands[0] || ((as_mask(first) >> i) & 1))
        items.push_back(number::round(low) + static_cast<Value>(i));
    }
    return true;
  }

  Value query(const Expr& expr) {
    // Code computes and caches a query as well, and an unasked-for try must not cost much.
    std::vector<Value> items;
    if (!diagnostics_ || expr.query == Query::Pick || !list_items(expr, items) || (steps_ += items.size()) > most_steps)
      return changes(expr);
    Value result = expr.type.is_choice() ? no_choice : truth(expr.query == Query::Product || expr.query == Query::All);
    std::optional<Value> best;
    for (const Value item : items) {
      if (expr.operands[1] && with_local(expr.local, item, expr[1]) == 0) continue;
      const Value each = expr.operands[2] ? with_local(expr.local, item, expr[2]) : 1;
      switch (expr.query) {
        case Query::Count:
        case Query::Sum: result = operate(expr, Op::Add, result, each); break;
        case Query::Product: result = operate(expr, Op::Multiply, result, each); break;
        case Query::Min: best = result = number::min(best.value_or(each), each); break;
        case Query::Max: best = result = number::max(best.value_or(each), each); break;
        case Query::Any:
        case Query::All:
          if (each != result) return each;
          break;
        case Query::Oldest: return item;
        case Query::Pick:
        case Query::Newest: best = result = item; break;
        case Query::Highest:
        case Query::Lowest:
          if (best && !(expr.query == Query::Highest ? number::less(*best, each) : number::less(each, *best))) break;
          best = each;
          result = item;
      }
    }
    return !best && gives_item(expr.query) && expr.over == Over::Range ? fail(expr, std::string(empty_range)) : result;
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
    std::vector<KnownLocal> arguments;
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
  static constexpr size_t most_steps = 1'000'000;
  size_t steps_ = 0;
  uint32_t depth_ = 0;
  std::vector<KnownLocal> locals_;
};

}  // namespace

std::optional<Value> constant_value(const Rules& rules, const Expr& formula, Diagnostics* diagnostics,
                                    std::string_view what, std::span<const KnownLocal> known) {
  ConstantFolder folder(rules, diagnostics, what, known);
  const Value value = folder.value(formula);
  return folder.failed ? std::nullopt : std::optional(tidy(value));
}

std::optional<Ticks> constant_length(const Rules& rules, const Expr& duration) {
  const std::optional<Value> units = constant_value(rules, duration);
  return units ? to_ticks(*units) : std::nullopt;
}

}  // namespace sw
