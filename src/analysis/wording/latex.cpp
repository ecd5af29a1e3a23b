#include "analysis/wording/latex.h"

#include <algorithm>

#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

std::string latex_number(const Expr& constant) {
  const std::string text = literal_text(constant);
  if (text.ends_with('%') && text.find('_') == std::string::npos) return text.substr(0, text.size() - 1) + "\\%";
  std::string digits = format_number(constant.value, 15);
  const size_t e = digits.find('e');
  if (e == std::string::npos) return digits;
  return join("(", digits.substr(0, e), " \\times 10^{", std::stoi(digits.substr(e + 1)), "})");
}

class Typesetter {
 public:
  explicit Typesetter(const Rules& rules) : rules_(rules) {}

  std::string formula(const Expr& converted, Grip needed = Grip::If) {
    const Expr& expr = unconverted(converted);
    // A fraction's bar holds it together, unless it is raised to a power.
    const bool fraction = expr.node == Node::Operate && expr.op == Op::Divide;
    const Grip grip = fraction ? Grip::Power : grip_of(expr);
    return grip < needed ? bracketed(bare(expr)) : bare(expr);
  }

 private:
  static std::string bracketed(const std::string& inside) { return join("\\left(", inside, "\\right)"); }

  std::string call(std::string_view callee, const Expr& expr) {
    std::vector<std::string> list(expr.operands.size());
    std::ranges::transform(expr.operands, list.begin(), [&](const Expr* operand) { return formula(*operand); });
    return latex_name(callee) + bracketed(comma_list(list));
  }

  std::string bare(const Expr& expr) {
    if (shorthand_of(expr)) return as_text(expr);
    switch (expr.node) {
      case Node::Operate: return operation(expr);
      case Node::And: return join(formula(expr[0], Grip::And), " \\text{ and } ", formula(expr[1], Grip::Not));
      case Node::Or: return join(formula(expr[0], Grip::Or), " \\text{ or } ", formula(expr[1], Grip::And));
      case Node::Same: return join(formula(expr[0], Grip::Sum), " = ", formula(expr[1], Grip::Sum));
      case Node::If:
      case Node::Match: return cases(expr);
      case Node::Clamp: return call("clamp", expr);
      case Node::Lerp: return call("lerp", expr);
      case Node::Call: return call(rules_.functions[expr.id].name, expr);
      case Node::Table: return call(rules_.tables[expr.id].name, expr);
      case Node::Constant:
        if (expr.id == no_id && expr.type == number_type) return latex_number(expr);
        break;
      case Node::Draw:
        if (expr.draw == DrawKind::Uniform) return call("uniform", expr);
        if (expr.draw == DrawKind::Triangular) return call("triangular", expr);
        if (expr.draw == DrawKind::Chance) return call("chance", expr);
        break;
      case Node::Let:
      case Node::Attribute:
      case Node::Listed:
      case Node::Local:
      case Node::Incoming:
      case Node::Self:
      case Node::This:
      case Node::World:
      case Node::Now:
      case Node::Exists:
      case Node::Is:
      case Node::Member:
      case Node::Part:
      case Node::Field:
      case Node::Property:
      case Node::InForce:
      case Node::OrElse:
      case Node::Query:
      case Node::Create:
      case Node::Apply:
      case Node::Emit:
      case Node::Outcome:
      case Node::Act:
      case Node::Mean: break;
    }
    return as_text(expr);
  }

  std::string as_text(const Expr& expr) { return latex_name(Printer(rules_).formula(expr)); }

  std::string operation(const Expr& expr) {
    const auto between = [&](std::string_view open, std::string_view close) {
      return join(open, formula(expr[0]), close);
    };
    const auto infix = [&](std::string_view sign, Grip left = Grip::Sum, Grip right = Grip::Sum) {
      return join(formula(expr[0], left), " ", sign, " ", formula(expr[1], right));
    };
    switch (expr.op) {
      case Op::Negate: return "-" + formula(expr[0], Grip::Power);
      case Op::Not:
        if (expr[0].node == Node::Same)
          return join(formula(expr[0][0], Grip::Sum), " \\neq ", formula(expr[0][1], Grip::Sum));
        return "\\text{not } " + formula(expr[0], Grip::Not);
      case Op::Floor: return between("\\left\\lfloor ", " \\right\\rfloor");
      case Op::Ceil: return between("\\left\\lceil ", " \\right\\rceil");
      case Op::Sqrt: return between("\\sqrt{", "}");
      case Op::Divide: return join(between("\\frac{", "}{"), formula(expr[1]), "}");
      case Op::Power: return join(formula(expr[0], Grip::Whole), "^{", formula(expr[1]), "}");
      case Op::Add:
      case Op::Subtract:
        return infix(spelling(expr.op), Grip::Sum, grip_of(expr[1]) == Grip::Negate ? Grip::Power : Grip::Product);
      case Op::Multiply: return infix("\\times", Grip::Product, Grip::Power);
      case Op::Equal: return infix("=");
      case Op::NotEqual: return infix("\\neq");
      case Op::LessEqual: return infix("\\leq");
      case Op::GreaterEqual: return infix("\\geq");
      case Op::Less:
      case Op::Greater: return infix(spelling(expr.op));
      case Op::SetOf:
      case Op::Union:
      case Op::Without:
      case Op::Superset:
      case Op::Chosen:
      case Op::DiceOf:
      case Op::MakeDice:
      case Op::AddDice:
      case Op::DicePart:
      case Op::Subset: return as_text(expr);
      case Op::Log10: return "\\log_{10}" + bracketed(formula(expr[0]));
      case Op::Trunc:
      case Op::Round:
      case Op::RoundEven:
      case Op::Abs:
      case Op::Sign:
      case Op::Ln:
      case Op::Exp:
      case Op::Mod:
      case Op::Min:
      case Op::Max: break;
    }
    return call(spelling(expr.op), expr);
  }

  std::string cases(const Expr& expr) {
    std::string rows;
    const auto add = [&](const Expr& result, const std::string& when) {
      rows += join(rows.empty() ? "" : " \\\\ ", formula(result), " & ", when);
    };
    const Expr* rest = &expr;
    for (; rest->node == Node::If; rest = rest->operands[2]) add((*rest)[1], "\\text{if } " + formula((*rest)[0]));
    if (rest == &expr) {
      size_t i = 1;
      for (; i + 1 < expr.operands.size(); i += 2) {
        add(expr[i + 1], join("\\text{if } ", formula(expr[0], Grip::Sum), " = ", formula(expr[i], Grip::Sum)));
      }
      rest = i < expr.operands.size() ? expr.operands[i] : nullptr;
    }
    if (rest) add(*rest, "\\text{otherwise}");
    return join("\\begin{cases} ", rows, " \\end{cases}");
  }

  const Rules& rules_;
};

}  // namespace

std::string latex_formula(const Rules& rules, const Expr& expr) { return Typesetter(rules).formula(expr); }

std::string latex_change(const Rules& rules, Change how, const Expr& amount) {
  Typesetter typesetter(rules);
  switch (how) {
    case Change::Add:
      return "+ " + typesetter.formula(amount, grip_of(amount) == Grip::Negate ? Grip::Power : Grip::Sum);
    case Change::Subtract: return "- " + typesetter.formula(amount, Grip::Product);
    case Change::Multiply: return "\\times " + typesetter.formula(amount, Grip::Product);
    case Change::Divide: return "\\div " + typesetter.formula(amount, Grip::Power);
    case Change::Set: return "\\text{set to } " + typesetter.formula(amount);
    case Change::Increase:
    case Change::Reduce:
    case Change::AtLeast:
    case Change::AtMost: break;
  }
  return join("\\text{", spelling(how), " } ", typesetter.formula(amount));
}

std::string latex_name(std::string_view name) {
  // Anything but words is set between stretches of text, which take no markup.
  std::string out;
  bool in_text = false;
  for (const char c : name) {
    const std::string_view symbols = "^%{}<>*[]!=+-/";
    const bool is_text = symbols.find(c) == std::string_view::npos;
    if (is_text != in_text) out += is_text ? "\\text{" : "}";
    in_text = is_text;
    switch (c) {
      case '_': out += ' '; break;
      case '^': out += "\\wedge "; break;
      case '*': out += "\\times "; break;
      case '%':
      case '{':
      case '}': out += {'\\', c, ' '}; break;
      default: out += c;
    }
  }
  return in_text ? out + "}" : out;
}

bool is_worth_typesetting(const Expr& converted) {
  const Expr& expr = unconverted(converted);
  // <math> has no way to escape what a text may hold.
  bool has_text = false;
  walk(expr, [&](const Expr& part) { has_text |= part.node == Node::Constant && part.type.tag == Type::Text; });
  if (has_text || shorthand_of(expr)) return false;
  // Past this, a formula is wider than a page and cannot wrap.
  constexpr size_t most_characters = 240;
  if (expr.place.text().size() > most_characters) return false;
  if (expr.node == Node::Operate) return expr.type == number_type && expr.op != Op::DicePart;
  return expr.node == Node::If || expr.node == Node::Match || expr.node == Node::Clamp || expr.node == Node::Lerp;
}

}  // namespace sw
