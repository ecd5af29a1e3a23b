// Writes a pack as the text of a .stat file.
#include <cstdlib>
#include <sstream>
#include <string_view>

#include "coverage.h"
#include "pack/pack.h"

namespace oracle {
namespace {

#define ORACLE_SPELLING(name, spelling) spelling,
const char* const formula_spellings[] = {ORACLE_FORMULAS(ORACLE_SPELLING)};
const char* const statement_spellings[] = {ORACLE_STATEMENTS(ORACLE_SPELLING)};
#undef ORACLE_SPELLING

const char* word_for(Change change) {
  static const char* const words[] = {"+=", "-=", "increased by", "reduced by", "*=", "/=", "=", "at least", "at most"};
  return words[static_cast<int>(change)];
}

std::string decimal(int hundredths) {
  std::string digits = std::to_string(std::abs(hundredths) / 100);
  if (hundredths % 100 != 0) digits += "." + std::to_string(100 + std::abs(hundredths) % 100).substr(1);
  return hundredths < 0 ? "(-" + digits + ")" : digits;
}

template <typename List, typename Print>
std::string listed(const List& items, Print print_item) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + print_item(item);
  return text;
}

std::string listed(const std::vector<Formula>& formulas) {
  return listed(formulas, [](const Formula& formula) { return print(formula); });
}

std::string bracketed(const std::vector<Formula>& arguments) {
  return arguments.empty() ? "" : "(" + listed(arguments) + ")";
}

// Fills in a spelling of constructs.h. `other` gives the parts that formulas and statements do not share.
template <typename Node, typename Other>
std::string spell(std::string_view spelling, const Node& node, Other other) {
  std::string text;
  size_t optional_from = std::string::npos;
  std::string part;
  for (size_t i = 0; i < spelling.size(); ++i) {
    if (spelling[i] == '`' && optional_from == std::string::npos) {
      optional_from = text.size();
    } else if (spelling[i] == '`') {
      if (part.empty()) text.resize(optional_from);
      optional_from = std::string::npos;
    } else if (spelling[i] != '$') {
      text += spelling[i];
    } else {
      switch (const char sign = spelling[++i]) {
        case 'n': part = node.name; break;
        case '#': part = std::to_string(node.number); break;
        case 'h': part = decimal(node.number); break;
        case '*': part = listed(node.operands); break;
        default: part = sign <= '9' ? print(node.operands[sign - '0']) : other(sign);
      }
      text += part;
    }
  }
  return text;
}

std::string braced(const Block& block, const std::string& indent) {
  std::string text = "{\n";
  const std::string inner = indent + "  ";
  for (const Statement& statement : block) {
    wrote(statement.act);
    const auto other = [&](char sign) -> std::string {
      if (sign == 'c') return word_for(statement.change);
      if (sign == 'b') return braced(statement.body, inner);
      return statement.otherwise.empty() ? "" : braced(statement.otherwise, inner);
    };
    text += inner + spell(statement_spellings[static_cast<int>(statement.act)], statement, other) + "\n";
  }
  return text + indent + "}";
}

std::string after(const char* words, const Formula& formula) { return formula ? words + print(formula) : ""; }
std::string seconds(const Formula& duration) { return "(" + print(duration) + ") seconds"; }
std::string effect_name(int effect) { return "e" + std::to_string(effect); }

class Printer {
 public:
  explicit Printer(const Pack& pack) : pack_(pack) {}

  std::string run() {
    enumeration();
    out_ << "slot hand holds " << slot_room << "\n";
    out_ << "action next_draw() { return uniform(0, " << next_draw_top << ") }\n";
    for (int i = standard_layers; i < size_of(pack_.layers); ++i) layer(pack_.layers[i]);
    for (int i = 0; i < size_of(pack_.tables); ++i) table(i, pack_.tables[i]);
    chart(pack_.chart);
    for (int i = 0; i < size_of(pack_.functions); ++i)
      out_ << "fn f" << i << heading(pack_.functions[i].parameters) << after(" = ", pack_.functions[i].formula) << "\n";
    for (int i = 0; i < size_of(pack_.events); ++i)
      out_ << "event v" << i << heading(pack_.events[i].parameters) << "\n";
    for (int i = 0; i < size_of(pack_.kinds); ++i) kind(i, pack_.kinds[i]);
    for (int i = 0; i < size_of(pack_.effects); ++i) effect(i, pack_.effects[i]);
    for (int i = 0; i < size_of(pack_.presets); ++i) {
      if (pack_.presets[i].op == Op::Preset) wrote(Feature::PresetOnPreset);
      out_ << "preset preset" << i << " = " << print(pack_.presets[i]) << "\n";
    }
    for (int i = 0; i < size_of(pack_.actions); ++i)
      out_ << "action act" << i << heading(pack_.actions[i].parameters) << " " << braced(pack_.actions[i].body, "")
           << "\n";
    for (const Member& each : pack_.members) {
      if (each.form == Member::List && !each.by) item_action(each);
    }
    return out_.str();
  }

 private:
  std::ostream& line(Feature feature) {
    wrote(feature);
    return out_ << "  ";
  }

  [[nodiscard]] std::string annotation(Type type, const std::optional<Range>& range = {}) const {
    if (range) {
      wrote(Feature::Range);
      return ": int in " + std::to_string(range->low) + ".." + std::to_string(range->high);
    }
    switch (type.sort) {
      case Type::Number: return "";
      case Type::Bool: return ": bool";
      case Type::Element: return ": element";
      case Type::Set: return ": set of element";
      case Type::Entity: return ": " + pack_.kinds[type.of].name;
      case Type::Instance: return ": " + effect_name(type.of);
      case Type::Effect: return ": effect " + effect_name(type.of);
    }
    return {};
  }

  [[nodiscard]] std::string heading(const std::vector<Parameter>& parameters) const {
    const auto one = [&](const Parameter& of) {
      return of.name + (of.is_inherited ? "" : annotation(of.type, of.range)) + after(" = ", of.preset);
    };
    return parameters.empty() ? "" : "(" + listed(parameters, one) + ")";
  }

  void enumeration() {
    out_ << "enum element" << heading(pack_.element_fields) << " {\n";
    for (int i = 0; i < element_count; ++i)
      out_ << "  " << elements[i] << bracketed(pack_.element_arguments[i]) << "\n";
    out_ << "}\n";
  }

  void item_action(const Member& list) {
    const bool is_worlds = list.kind == world_kind;
    out_ << "action item_of_" << list.name << "(place"
         << (is_worlds ? "" : ", who" + annotation({Type::Entity, list.kind}))
         << ") {\n  let left = place\n  for each in " << (is_worlds ? "world." : "who.") << list.name
         << " { if left == 0 { return each }; left -= 1 }\n  return none\n}\n";
  }

  void layer(const Layer& of) {
    static const char* const folds[] = {"sum", "product", "max", "min"};
    wrote(feature_from(Feature::FlatLayer, of.base));
    out_ << "layer " << of.name << ": " << base_words[of.base] << " {\n";
    if (of.group_by) line(Feature::GroupBy) << "group by " << print(of.group_by) << "\n";
    if (of.order == Layer::Strongest) line(Feature::OrderStrongest) << "order strongest\n";
    if (of.order == Layer::Priority) line(Feature::OrderPriority) << "order priority\n";
    if (of.each) line(Feature::Each) << "each " << print(of.each) << "\n";
    if (of.fold) line(Feature::Fold) << "fold " << folds[*of.fold] << "\n";
    if (of.fold_formula) line(Feature::FoldFormula) << "fold " << print(of.fold_formula) << "\n";
    if (of.result) line(Feature::LayerResult) << "result " << print(of.result) << "\n";
    out_ << "}\n";
  }

  void table(int index, const Table& of) {
    wrote(of.linear ? Feature::LinearTable : Feature::StepsTable);
    const auto row = [](const std::pair<int, int>& pair) { return decimal(pair.first) + ": " + decimal(pair.second); };
    out_ << "table t" << index << (of.linear ? " = linear { " : " = steps { ") << listed(of.rows, row) << " }\n";
  }

  void chart(const KeyedTable& of) {
    out_ << "table chart(sort: element, size) = " << (of.by_element[0].linear ? "linear {\n" : "steps {\n");
    for (int i = 0; i < element_count; ++i) {
      for (const auto& [key, entry] : of.by_element[i].rows)
        out_ << "  [" << elements[i] << ", " << decimal(key) << "]: " << decimal(entry) << "\n";
    }
    out_ << "} else " << decimal(of.otherwise) << "\n";
  }

  static std::string step_text(const Step& step) {
    wrote(Feature::Step);
    return std::string(": ") + word_for(step.change) + " " + print(step.amount) + after(" when ", step.when);
  }

  static std::string list_text(const std::vector<Step>& steps) {
    std::string text;
    for (const Step& step : steps)
      text += "    " + (step.layer ? "layer " + step.name : step.name + step_text(step)) + "\n";
    return steps.empty() ? "" : " {\n" + text + "  }";
  }

  void pool(const std::string& name, const Pool& of) {
    static const char* const raises[] = {"keep", "shift", "scale"};
    static const char* const lowers[] = {"clamp", "shift", "scale"};
    if (of.whole) wrote(Feature::WholePool);
    if (!of.top) wrote(Feature::ToplessPool);
    if (of.starts) wrote(Feature::PoolStarts);
    if (of.on_raise == Refit::Shift || of.on_lower == Refit::Shift) wrote(Feature::PoolShifts);
    if (of.on_raise == Refit::Scale || of.on_lower == Refit::Scale) wrote(Feature::PoolScales);
    line(Feature::Pool) << "pool " << name << (of.whole ? ": int in " : " in ") << print(of.low) << ".."
                        << print(of.top);
    if (of.top) {
      out_ << " { on raise " << raises[static_cast<int>(of.on_raise)] << "; on lower "
           << lowers[static_cast<int>(of.on_lower)] << after("; starts ", of.starts) << " }";
    }
    out_ << "\n";
  }

  void member(const Member& of) {
    if (of.kind == world_kind) wrote(Feature::WorldMember);
    if (!of.context.empty()) wrote(Feature::Context);
    if (!of.context.empty() && of.form == Member::Input) wrote(Feature::IndexedInput);
    if (!of.context.empty() && of.form == Member::Pool) wrote(Feature::IndexedPool);
    switch (of.form) {
      case Member::Pool: pool(of.name + heading(of.context), of.pool); return;
      case Member::List:
        line(of.by ? Feature::ListByLink : Feature::StoredList)
            << "link " << of.name << ": many " << pack_.kinds[of.type.of].name
            << (of.by ? " by " + pack_.members[*of.by].name : "") << "\n";
        return;
      case Member::Link: line(Feature::Link) << "link " << of.name << annotation(of.type) << "\n"; return;
      case Member::Input: line(Feature::Input) << "input "; break;
      case Member::Stat: line(Feature::Stat) << "stat "; break;
      case Member::Roll: line(Feature::Roll) << "roll "; break;
    }
    out_ << of.name << heading(of.context) << annotation(of.type, of.range) << " = " << print(of.base);
    if (of.in_pipeline && !of.steps.empty()) {
      out_ << " using list_of_" << of.name << "\n";
      line(Feature::Pipeline) << "pipeline list_of_" << of.name;
    }
    out_ << list_text(of.steps) << "\n";
  }

  void alteration(const Member& of, const Alteration& change) {
    switch (change.how) {
      case Alteration::NewDefault: line(Feature::NewDefault) << "set " << of.name << " = " << print(change.base); break;
      case Alteration::Replacement:
        line(Feature::Replacement) << "replace stat " << of.name << heading(of.context) << " = " << print(change.base);
        break;
      case Alteration::StepBefore:
      case Alteration::StepAfter:
        line(Feature::InsertedStep) << "insert step " << of.name << "." << change.step.name
                                    << (change.how == Alteration::StepBefore ? " before " : " after ") << change.beside
                                    << step_text(change.step);
    }
    out_ << "\n";
  }

  void kind(int index, const Kind& of) {
    if (index == world_kind) out_ << "world {\n";
    if (of.parent)
      out_ << "kind " << of.name << (*of.parent == root_kind ? "" : annotation({Type::Entity, *of.parent})) << " {\n";
    for (const Member& each : pack_.members) {
      if (each.kind == index) member(each);
      for (const Alteration& change : each.alterations) {
        if (change.kind == index) alteration(each, change);
      }
    }
    if (!of.handlers.empty()) wrote(Feature::KindHandler);
    if (!of.modifiers.empty()) wrote(Feature::KindModifier);
    if (!of.auras.empty()) wrote(Feature::KindGives);
    body(of, std::nullopt);
    if (index != root_kind) out_ << "}\n";
  }

  void handler(const Handler& of) {
    if (of.always) wrote(Feature::Always);
    if (of.phase) wrote(Feature::PhaseHandler);
    line(feature_from(Feature::OnStart, of.trigger)) << (of.always ? "always " : "");
    switch (of.trigger) {
      case Trigger::Start: out_ << "on start"; break;
      case Trigger::Expire: out_ << "on expire"; break;
      case Trigger::End: out_ << "on end"; break;
      case Trigger::Every: out_ << "every " << seconds(of.formula); break;
      case Trigger::Event: out_ << "on v" << of.subject; break;
      case Trigger::Applying: out_ << "on applying(coming: " << effect_name(of.subject) << ")"; break;
      case Trigger::Again: out_ << "on again"; break;
      case Trigger::Whenever: out_ << "whenever " << print(of.formula); break;
      case Trigger::Change: out_ << "on change " << print(of.formula); break;
    }
    if (of.priority != 0) {
      wrote(Feature::HandlerPriority);
      out_ << " priority " << of.priority;
    }
    out_ << " " << braced(of.body, "  ") << "\n";
  }

  void modifier(const Modifier& of) {
    const Member& target = pack_.members[of.member];
    if (target.type.sort == Type::Set) wrote(Feature::SetModifier);
    if (of.path.op != Op::ImpliedSelf) wrote(Feature::PathModifier);
    if (!of.loops.empty()) wrote(of.loops.size() > 1 ? Feature::NestedFor : Feature::ForModifier);
    if (!of.arguments.empty()) wrote(Feature::ModifierArguments);
    out_ << "  ";
    for (const Loop& loop : of.loops)
      out_ << "for " << loop.name << " in " << print(loop.path) << after(" where ", loop.where) << " { ";
    out_ << print(Formula{Op::Member, {of.path}, of.member, target.name, of.arguments}) << " " << word_for(of.change)
         << " " << print(of.amount);
    if (of.layer >= standard_layers) out_ << " into " << pack_.layers[of.layer].name;
    if (of.priority != 0) out_ << " priority " << of.priority;
    out_ << after(" when ", of.when) << std::string(of.loops.size(), '}') << "\n";
  }

  void aura(const Aura& of) {
    line(Feature::Gives) << "gives " << effect_name(of.effect) << bracketed(of.arguments) << " to " << print(of.path)
                         << after(" where ", of.where) << "\n";
  }

  void body(const Body& of, std::optional<int> phase) {
    for (const Aura& each : of.auras) {
      if (!phase) aura(each);
    }
    for (const Modifier& each : of.modifiers) {
      if (each.phase == phase) modifier(each);
    }
    for (const Handler& each : of.handlers) {
      if (each.phase == phase) handler(each);
    }
  }

  void clauses(const Effect& of) {
    static const char* const agains[] = {"refresh", "restart", "extend", "ignore", "separate"};
    if (of.uses) line(Feature::Uses) << "uses " << print(of.uses) << " hand\n";
    if (of.requirement) line(Feature::Requires) << "requires " << print(of.requirement) << "\n";
    if (of.excludes) line(Feature::Excludes) << "excludes " << effect_name(*of.excludes) << "\n";
    if (of.active_when) line(Feature::ActiveWhen) << "active when " << print(of.active_when) << "\n";
    if (of.only_strongest)
      line(Feature::OnlyStrongest) << "only strongest" << after(" by ", *of.only_strongest) << "\n";
    if (of.lasts) line(Feature::Lasts) << "lasts " << seconds(of.lasts) << "\n";
    if (const auto& events = of.lasts_events) {
      line(events->on_source ? Feature::LastsEventsOnSource : Feature::LastsEvents)
          << "lasts " << print(events->count) << " of v" << events->event
          << (events->on_source ? " on source\n" : "\n");
    }
    if (of.lasts_while) line(Feature::LastsWhile) << "lasts while " << print(of.lasts_while) << "\n";
    if (of.again) {
      const auto& [how, up_to] = *of.again;
      line(feature_from(Feature::AgainRefresh, how)) << "again " << agains[how];
      if (up_to) wrote(how == Again::Extend ? Feature::ExtendUpTo : Feature::SeparateUpTo);
      if (up_to) out_ << " up to " << (how == Again::Extend ? seconds(up_to) : print(up_to));
      out_ << "\n";
    }
    if (of.replaces) line(Feature::Replaces) << "replaces " << listed(*of.replaces, effect_name) << "\n";
    if (of.scaled_by) line(Feature::ScaledBy) << "scaled by " << print(of.scaled_by) << "\n";
    for (const Pace& pace : of.paces.value_or(std::vector<Pace>{}))
      line(Feature::Pace) << "pace " << print(pace.rate) << after(" when ", pace.when) << "\n";
    if (of.per_source) line(Feature::PerSource) << "per source\n";
    if (of.most_stacks) line(Feature::StacksUpTo) << "stacks up to " << print(of.most_stacks) << "\n";
  }

  void effect(int index, const Effect& of) {
    out_ << (of.is_abstract ? "abstract effect " : "effect ") << effect_name(index) << heading(of.parameters);
    for (size_t i = 0; i < of.parents.size(); ++i) {
      wrote(i == 0 ? Feature::Parent : Feature::SecondParent);
      out_ << (i == 0 ? ": " : ", ") << effect_name(of.parents[i]);
      for (const LiveFormula& live : of.live) {
        if (i == 0 && live.binds) out_ << "(" << live.name << " = " << print(live.formula) << ")";
      }
    }
    if (of.bearer != root_kind) out_ << " for " << pack_.kinds[of.bearer].name;
    if (of.source) out_ << " by " << pack_.kinds[*of.source].name;
    out_ << " {\n";
    for (const LiveFormula& live : of.live) {
      if (!live.binds) line(Feature::LiveFormula) << "let " << live.name << " = " << print(live.formula) << "\n";
    }
    clauses(of);
    body(of, std::nullopt);
    for (int phase = 0; of.phases && phase < size_of(*of.phases); ++phase) {
      const Formula& duration = (*of.phases)[phase];
      line(Feature::Phase) << "phase stage" << phase << " " << (duration ? seconds(duration) : "forever") << " {\n";
      body(of, phase);
      out_ << "  }\n";
    }
    out_ << "}\n";
  }

  const Pack& pack_;
  std::ostringstream out_;
};

}  // namespace

std::string print(const Formula& formula) {
  wrote(formula.op);
  return spell(formula_spellings[static_cast<int>(formula.op)], formula,
               [&](char) { return listed(formula.arguments); });
}

std::string print(const Pack& pack) { return Printer(pack).run(); }

}  // namespace oracle
