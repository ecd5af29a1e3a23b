#include <cstdlib>
#include <sstream>

#include "pack.h"

namespace oracle {
namespace {

const char* const change_words[] = {"+=", "-=", "increased by", "reduced by", "*=", "/=", "=", "at least", "at most"};
const char* const base_words[] = {"flat", "percent", "factor", "override", "limits", "sequence"};

std::string decimal(int hundredths) {
  const std::string digits =
      std::to_string(std::abs(hundredths) / 100) + "." + std::to_string(100 + std::abs(hundredths) % 100).substr(1);
  return hundredths < 0 ? "(-" + digits + ")" : digits;
}

std::string seconds(int quarters) { return decimal(25 * quarters) + " seconds"; }

std::string layer_name(int layer) {
  return layer < standard_layers ? base_words[layer] : "layer" + std::to_string(layer);
}

class Printer {
 public:
  explicit Printer(const Pack& pack) : pack_(pack) {}

  std::string run() {
    out_ << "world { input depth = 1 }\ninput alert = false\nlink ally: entity\nslot hand holds " << Pack::slot_room
         << "\n";
    for (int i = standard_layers; i < std::ssize(pack_.layers); ++i) layer(i, pack_.layers[i]);
    for (int i = 0; i < std::ssize(pack_.members); ++i) member(i, pack_.members[i]);
    if (pack_.whenever) out_ << "whenever " << text(*pack_.whenever) << " { m" << Pack::marks << " += 1 }\n";
    for (int i = 0; i < std::ssize(pack_.effects); ++i) effect(i, pack_.effects[i]);
    return out_.str();
  }

 private:
  [[nodiscard]] std::string text(const Formula& formula) const {
    const std::string n = std::to_string(formula.number);
    const auto operand = [&](size_t i) { return text(formula.operands[i]); };
    const auto infix = [&](const char* sign) { return "(" + operand(0) + " " + sign + " " + operand(1) + ")"; };
    const auto call = [&](const char* name) {
      return name + ("(" + operand(0)) + (formula.operands.size() > 1 ? ", " + operand(1) : "") + ")";
    };
    switch (formula.op) {
      case Op::Constant: return decimal(formula.number);
      case Op::Own: return "m" + n;
      case Op::Stored: return "m" + n + ".base";
      case Op::Before: {
        const std::optional<int> listed = pack_.members[formula.number].steps[formula.step].layer;
        return "m" + n + ".before(" + (listed ? layer_name(*listed) : "step" + std::to_string(formula.step)) + ")";
      }
      case Op::Ally: return "ally.m" + n;
      case Op::Source: return "source.m" + n;
      case Op::Depth: return "world.depth";
      case Op::Incoming: return "value";
      case Op::Amount: return "amount";
      case Op::Rank: return "rank";
      case Op::Parameter: return "p";
      case Op::Stacks: return "stacks";
      case Op::Count: return "count(e" + n + ")";
      case Op::SumOfParameters: return "sum(e in e" + n + ": e.p)";
      case Op::Add: return infix("+");
      case Op::Subtract: return infix("-");
      case Op::Multiply: return infix("*");
      case Op::Divide: return infix("/");
      case Op::Square: return "(" + operand(0) + " ^ 2)";
      case Op::Min: return call("min");
      case Op::Max: return call("max");
      case Op::Mod: return call("mod");
      case Op::Abs: return call("abs");
      case Op::Floor: return call("floor");
      case Op::Ceil: return call("ceil");
      case Op::Round: return call("round");
      case Op::Trunc: return call("trunc");
      case Op::If: return "(if " + operand(0) + " then " + operand(1) + " else " + operand(2) + ")";
      case Op::Alert: return "alert";
      case Op::HasAlly: return "ally";
      case Op::InForce: return "e" + n;
      case Op::Less: return infix("<");
      case Op::AtMost: return infix("<=");
      case Op::Equal: return infix("==");
      case Op::And: return infix("and");
      case Op::Or: return infix("or");
      case Op::Not: return "(not " + operand(0) + ")";
    }
    return {};
  }

  void layer(int index, const Layer& of) {
    static const char* const folds[] = {"sum", "product", "max", "min"};
    out_ << "layer " << layer_name(index) << ": " << base_words[of.base] << " {\n";
    if (of.strongest_first) out_ << "  order strongest\n";
    if (of.each) out_ << "  each " << text(*of.each) << "\n";
    if (of.fold) out_ << "  fold " << folds[*of.fold] << "\n";
    out_ << "}\n";
  }

  void member(int index, const Member& of) {
    static const char* const raises[] = {"keep", "shift", "scale"};
    static const char* const lowers[] = {"clamp", "shift", "scale"};
    if (of.form == Member::Pool) {
      out_ << "pool m" << index << " in 0.." << text(of.base) << " { on raise "
           << raises[static_cast<int>(pack_.on_raise)] << "; on lower " << lowers[static_cast<int>(pack_.on_lower)]
           << " }\n";
      return;
    }
    out_ << (of.form == Member::Input ? "input m" : "stat m") << index << " = " << text(of.base) << " {\n";
    for (size_t i = 0; i < of.steps.size(); ++i) {
      const Step& step = of.steps[i];
      if (step.layer) {
        out_ << "  layer " << layer_name(*step.layer) << "\n";
      } else {
        out_ << "  step" << i << ": " << change_words[static_cast<int>(step.change)] << " " << text(step.amount);
        out_ << (step.when ? " when " + text(*step.when) : "") << "\n";
      }
    }
    out_ << "}\n";
  }

  void modifiers(const Effect& of, std::optional<int> phase) {
    for (const Modifier& modifier : of.modifiers) {
      if (modifier.phase != phase) continue;
      out_ << "  m" << modifier.member << " " << change_words[static_cast<int>(modifier.change)] << " "
           << text(modifier.amount);
      if (modifier.layer >= standard_layers) out_ << " into " << layer_name(modifier.layer);
      if (modifier.priority != 0) out_ << " priority " << modifier.priority;
      out_ << (modifier.when ? " when " + text(*modifier.when) : "") << "\n";
    }
  }

  void effect(int index, const Effect& of) {
    static const char* const agains[] = {"refresh", "restart", "extend", "ignore", "separate"};
    out_ << "effect e" << index << "(p = 1)" << (of.has_source ? " by entity" : "") << " {\n  again "
         << agains[of.again] << "\n";
    if (of.has_source && !of.lasts_while_source && of.again != Effect::Separate) out_ << "  per source\n";
    if (of.uses_slot) out_ << "  uses hand\n";
    if (of.only_strongest) out_ << "  only strongest by p\n";
    if (of.lasts_while_alert) out_ << "  lasts while alert\n";
    if (of.lasts_while_source) out_ << "  lasts while source\n";
    if (of.most_stacks > 1) out_ << "  stacks up to " << of.most_stacks << "\n";
    if (of.lasts) out_ << "  lasts " << seconds(*of.lasts) << "\n";
    if (of.period)
      out_ << "  every " << seconds(*of.period) << " { m" << pack_.pool << " -= " << text(of.drain) << " }\n";
    if (of.marks_expiry) out_ << "  on expire { m" << Pack::marks << " += p }\n";
    if (of.requirement) out_ << "  requires " << text(*of.requirement) << "\n";
    if (of.active_when) out_ << "  active when " << text(*of.active_when) << "\n";
    modifiers(of, std::nullopt);
    for (int phase = 0; phase < std::ssize(of.phases); ++phase) {
      out_ << "  phase " << seconds(of.phases[phase]) << " {\n";
      modifiers(of, phase);
      out_ << "  }\n";
    }
    out_ << "}\n";
  }

  const Pack& pack_;
  std::ostringstream out_;
};

}  // namespace

std::string print(const Pack& pack) { return Printer(pack).run(); }

}  // namespace oracle
