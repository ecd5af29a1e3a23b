#include "analysis/diff/traps.h"

#include <algorithm>
#include <set>

#include "analysis/wording/printer.h"
#include "base/text.h"

namespace sw {
namespace {

// No file can have this name. Its line N is the place of trap N.
constexpr std::string_view trap_file = "\ntraps";

bool is_conditional(const Expr& expr, size_t operand) {
  switch (expr.node) {
    case Node::And:
    case Node::Or:
    case Node::If:
    case Node::Query: return operand > 0;
    case Node::Match: return operand > 0 && (operand % 2 == 0 || operand + 1 == expr.operands.size());
    case Node::Constant:
    case Node::Local:
    case Node::Incoming:
    case Node::Self:
    case Node::This:
    case Node::World:
    case Node::Now:
    case Node::Operate:
    case Node::Clamp:
    case Node::Lerp:
    case Node::Call:
    case Node::Table:
    case Node::Let:
    case Node::Attribute:
    case Node::Listed:
    case Node::Exists:
    case Node::Same:
    case Node::Is:
    case Node::Member:
    case Node::Part:
    case Node::Field:
    case Node::Property:
    case Node::InForce:
    case Node::OrElse:
    case Node::Draw:
    case Node::Create:
    case Node::Apply:
    case Node::Emit:
    case Node::Outcome:
    case Node::Act:
    case Node::Mean: break;
  }
  return false;
}

// Lists a fact's branches, each known by its own text and by that of the condition that it stands under.
class BranchFinder {
 public:
  BranchFinder(const Comparison& comparison, int side) : comparison_(comparison), side_(side) {}

  // Those with a key among `known` are left out, and so is any that holds one that is listed.
  void add(const Fact& fact, const std::set<std::string>* known) {
    if (fact.at_load) return;
    known_ = known;
    std::string guard = fact.when ? text(*fact.when) : "";
    for (const Expr* other : fact.others) {
      if (!other || fact.role == Fact::Defaults) continue;
      guard += "\n" + text(*other);
      inside(*other);
    }
    if (fact.formula) (fact.when || fact.conditional) ? branch(guard, *fact.formula) : inside(*fact.formula);
    if (fact.when) inside(*fact.when);
    if (fact.statements) block(fact.key, *fact.statements);
  }

  std::set<std::string> keys;
  std::vector<Branch> found;

 private:
  [[nodiscard]] Printer printer() const {
    return Printer(comparison_[side_].rules, Printer::Canonical, [this](const Named& named) {
      const Item& item = comparison_[side_].item(named);
      if (item.sort != ItemSort::Constant) return item.identity;
      return join(item.identity, "=", bits_of(comparison_[side_].rules.constants[item.id].value));
    });
  }
  [[nodiscard]] std::string text(const Expr& expr) const { return printer().formula(expr); }

  void offer(std::string key, Branch candidate, size_t found_before) {
    if (known_ && !known_->contains(key) && found.size() == found_before) found.push_back(candidate);
    keys.insert(std::move(key));
  }

  void branch(const std::string& guard, const Expr& expr) {
    const size_t before = found.size();
    inside(expr);
    offer(join(guard, "\n", text(expr)), {.formula = &expr}, before);
  }

  void inside(const Expr& converted) {
    const Expr& expr = unconverted(converted);
    if (const std::optional<Shorthand> written = shorthand_of(expr)) {
      for (const Expr* part : {written->subject, written->other}) {
        if (part) inside(*part);
      }
      return;
    }
    for (size_t i = 0; i < expr.operands.size(); ++i) {
      if (!expr.operands[i]) continue;
      if (!is_conditional(expr, i)) {
        inside(expr[i]);
      } else if (expr.node == Node::Query) {
        branch(join(expr.operands[0] ? text(expr[0]) : "", i), expr[i]);
      } else {
        branch(expr.node == Node::Match && i % 2 == 0 ? text(expr[i - 1]) : join(text(expr[0]), i), expr[i]);
      }
    }
    for (const Assignment& argument : expr.arguments) inside(*argument.value);
  }

  void block(const std::string& guard, const Block& statements) {
    for (const Stmt* stmt : statements) {
      const size_t before = found.size();
      const std::string condition = stmt->value ? text(*stmt->value) : "";
      if (stmt->value) inside(*stmt->value);
      if (!stmt->derived) block(condition, stmt->body);
      for (const Expr* item :
           stmt->derived ? whole_assignment(comparison_[side_].rules, *stmt).items : std::vector<const Expr*>())
        inside(*item);
      block(condition + " else", stmt->otherwise);
      offer(join(guard, "\n", printer().block({stmt})), {.statement = stmt}, before);
    }
  }

  const Comparison& comparison_;
  int side_;
  const std::set<std::string>* known_ = nullptr;
};

}  // namespace

std::vector<Branch> changed_branches(const Comparison& comparison, const Claims& claims, int side) {
  std::vector<Branch> branches;
  for (Id id = 0; id < claims.list.size(); ++id) {
    if (claims.list[id].opaque) continue;
    for (const Fact* fact : claims.list[id].facts[side]) {
      BranchFinder other(comparison, 1 - side);
      if (fact->twin) other.add(*fact->twin, nullptr);
      BranchFinder finder(comparison, side);
      finder.add(*fact, &other.keys);
      for (Branch& branch : finder.found) branches.emplace_back(branch).claim = id;
    }
  }
  return branches;
}

std::shared_ptr<const Pack> with_traps(const Pack& pack, std::span<const Branch> branches) {
  // Nobody else has seen this copy, and its nodes are in the same order as the original's.
  const std::shared_ptr<Pack> copy = std::const_pointer_cast<Pack>(amend(pack, "", "").pack);
  if (!copy) return nullptr;
  Rules& rules = copy->rules;
  Tree& tree = rules.tree;
  const Source& lines = copy->sources.emplace_back(std::string(trap_file), std::string(branches.size(), '\n'));
  const Expr* zero = &tree.exprs.emplace_back(Expr{.type = number_type});
  const auto trap = [&](Id id, Type type) {
    return Expr{.node = Node::Operate,
                .op = Op::Divide,
                .depth = 2,
                .size = 3,
                .type = type,
                .operands = {zero, zero},
                .place = {&lines, id, id}};
  };

  std::unordered_map<const void*, Id> wanted;
  for (Id id = 0; id < branches.size(); ++id) {
    const Branch& branch = branches[id];
    if (!branch.reached)
      wanted.emplace(branch.formula ? static_cast<const void*>(branch.formula) : branch.statement, id);
  }
  const Tree& original = pack.rules.tree;
  for (size_t i = 0; i < original.exprs.size(); ++i) {
    const auto found = wanted.find(&original.exprs[i]);
    if (found != wanted.end()) tree.exprs[i] = trap(found->second, tree.exprs[i].type);
  }
  // A statement stays, since it may declare a name, and gets a trap before it.
  std::unordered_map<const Stmt*, const Stmt*> traps;
  for (size_t i = 0; i < original.stmts.size(); ++i) {
    const auto found = wanted.find(&original.stmts[i]);
    if (found == wanted.end()) continue;
    const Expr& fault = tree.exprs.emplace_back(trap(found->second, bool_type));
    traps[&tree.stmts[i]] = &tree.stmts.emplace_back(Stmt{.verb = Verb::If, .value = &fault, .place = fault.place});
  }
  const auto lay = [&](Block& block) {
    for (size_t i = block.size(); i-- > 0;) {
      if (traps.contains(block[i])) block.insert(block.begin() + static_cast<ptrdiff_t>(i), traps[block[i]]);
    }
  };
  for (Action& action : rules.actions) lay(action.body);
  for (Handler& handler : rules.handlers) lay(handler.body);
  for (Stmt& stmt : tree.stmts) {
    lay(stmt.body);
    lay(stmt.otherwise);
  }

  Diagnostics diagnostics;
  copy->program = {};
  compile(rules, copy->program, diagnostics);
  return diagnostics.failed() ? nullptr : copy;
}

Id trap_behind(const Diagnostic& failure) {
  return failure.location.file == trap_file ? failure.location.line - 1 : no_id;
}

}  // namespace sw
