#include "analysis/explain_formula.h"

#include <algorithm>
#include <map>

#include "analysis/character.h"
#include "analysis/setup/typed_text.h"
#include "base/text.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

// It moves exactly when something is drawn.
uint64_t generator_of(Session& session) { return session.world().state.storage.scalars.generator; }

Status run_part(Session& session, Snippet& snippet, const Expr& part, Value& value) {
  return session.world().run(snippet.lower_part(session.pack(), part), session.values(), value);
}

// `operands` are the entity, then any context.
Status explain_member(World& world, Id member, std::span<const Value> operands, int depth, Explanation& out) {
  std::vector<Argument> context;
  for (size_t i = 1; i < operands.size(); ++i) context.push_back({static_cast<Id>(i - 1), operands[i]});
  return world.explain(operands[0], member, context, depth, out);
}

// Finds the members that a formula reads, also inside the functions that it calls. One that cannot be read lies in a
// branch that was not taken, and is left out.
class MemberFinder {
 public:
  MemberFinder(Session& session, Snippet& snippet, int depth) : session_(session), snippet_(snippet), depth_(depth) {}

  std::vector<Reading> find() {
    visit(*snippet_.formula, nullptr);
    return std::move(readings_);
  }

 private:
  // The known parameters of the function that is being looked into; null in the formula itself.
  using Known = std::map<const Local*, Value>;

  std::optional<Value> value_of_part(const Expr& expr, const Known* known) {
    Value value = 0;
    if (expr.node == Node::Constant) return expr.value;
    if (expr.node == Node::World) return session_.world().world_entity();
    if (!known) {
      const uint64_t generator = generator_of(session_);
      if ((expr.does & does::wait) != 0 || run_part(session_, snippet_, expr, value) != Status::Ok) return std::nullopt;
      return generator_of(session_) == generator ? std::optional(value) : std::nullopt;
    }
    if (expr.node == Node::Local && known->contains(expr.local)) return known->at(expr.local);
    if (expr.node == Node::Attribute && expr[0].type.tag == Type::Enum) {
      const std::optional<Value> choice = value_of_part(expr[0], known);
      if (choice && *choice != no_choice) return session_.rules().attributes[expr.id].values[as_mask(*choice)];
    }
    if (expr.node == Node::Member && expr.operands.size() == 1) {
      const std::optional<Value> entity = value_of_part(expr[0], known);
      if (entity && session_.world().get(*entity, expr.id, value) == Status::Ok) return value;
    }
    return std::nullopt;
  }

  void visit(const Expr& expr, const Known* known) {
    // These have variables of their own, or do more than read.
    if (expr.node == Node::Query || expr.node == Node::Mean || expr.node == Node::Create) return;
    if (expr.node == Node::Let) {
      if (!expr.derived) visit_let(expr, known);
      return;
    }
    if (expr.node == Node::Member || expr.node == Node::Part) {
      add_member(expr, known);
      return;
    }
    for (const Expr* operand : expr.operands) {
      if (operand) visit(*operand, known);
    }
    if (expr.node != Node::Call) return;
    const Function& function = session_.rules().functions[expr.id];
    Known parameters;
    for (size_t i = 0; i < function.parameters.size(); ++i) {
      if (const auto value = value_of_part(expr[i], known)) parameters[function.parameters[i].local] = *value;
    }
    visit(*function.body, &parameters);
  }

  // The body cannot be run without its variable, so it is looked into as a function's is.
  void visit_let(const Expr& let, const Known* known) {
    visit(let[0], known);
    Known inside = known ? *known : Known();
    if (const auto value = value_of_part(let[0], known)) inside[let.local] = *value;
    walk(let[1], [&](const Expr& part) {
      if (known || part.node != Node::Local || !is_variable_of_session(part.local)) return;
      if (const auto value = value_of_part(part, nullptr)) inside[part.local] = *value;
    });
    visit(let[1], &inside);
  }

  [[nodiscard]] bool is_variable_of_session(const Local* local) const {
    return std::ranges::find(snippet_.variables, local) != snippet_.variables.end();
  }

  void add_member(const Expr& expr, const Known* known) {
    std::vector<Value> operands;
    for (const Expr* operand : expr.operands) {
      const std::optional<Value> value = value_of_part(*operand, known);
      if (!value) return;
      operands.push_back(*value);
    }
    const Member& member = session_.rules().members[expr.id];
    const std::string text = expr.node == Node::Part ? member.name : expr.place.excerpt();
    const bool repeated = std::any_of(readings_.begin(), readings_.end(), [&](const Reading& earlier) {
      return earlier.text == text &&
             (!known ||
              (bits_of(earlier.entity) == bits_of(operands[0]) &&
               (operands.size() == 1 || earlier.context == std::vector(operands.begin() + 1, operands.end()))));
    });
    auto explanation = std::make_shared<Explanation>();
    if (repeated || explain_member(session_.world(), expr.id, operands, depth_, *explanation) != Status::Ok) return;
    readings_.push_back({.text = text,
                         .type = member.type,
                         .display = member.display,
                         .value = explanation->value,
                         .entity = operands[0],
                         .member = expr.id,
                         .context = explanation->context,
                         .explanation = explanation,
                         .node = expr.node == Node::Part ? nullptr : &expr});
  }

  Session& session_;
  Snippet& snippet_;
  int depth_;
  std::vector<Reading> readings_;
};

}  // namespace

std::optional<FormulaExplanation> explain_formula(Session& session, Snippet& formula, int depth, Problems& problems) {
  const Expr& root = *formula.formula;
  FormulaExplanation result{.type = formula.type};
  Explanation& explanation = result.explanation;
  if (root.node == Node::Member) {
    std::vector<Value> operands(root.operands.size());
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!session.check(run_part(session, formula, root[i], operands[i]), problems)) return std::nullopt;
    }
    if (!session.world().exists(operands[0])) {
      problems.error("this is `none`, so there is nothing to explain", {}, root[0].place);
      return std::nullopt;
    }
    if (!session.check(explain_member(session.world(), root.id, operands, depth, explanation), problems)) {
      return std::nullopt;
    }
    return result;
  }

  // Looking comes first, and is undone, so that the formula and its parts see the same world.
  if (!session.check(session.world().begin_preview(), problems)) return std::nullopt;
  explanation.inputs = MemberFinder(session, formula, depth).find();
  if (!session.check(session.world().end_preview(), problems)) return std::nullopt;
  const uint64_t generator = generator_of(session);
  Value value = 0;
  if (!session.evaluate(formula, value, problems)) return std::nullopt;
  const Expr& shown = root.node == Node::Call ? *session.rules().functions[root.id].body : root;
  explanation.value = explanation.base = {value, value};
  explanation.formula = shown.place.excerpt();
  result.base = &shown;
  if (&shown != &root) explanation.location = Location(shown.place);
  result.is_one_draw = generator_of(session) != generator;
  return result;
}

std::optional<CellExplanations> explain_cells(Session& session, const std::string& question, int depth,
                                              Problems& problems) {
  TypedTexts texts;
  Problems ignored;
  const auto written = texts.parse(syntax::parse_formula, question, "", ignored);
  if (!written || ((*written)->shape != syntax::Shape::Name && (*written)->shape != syntax::Shape::Dot)) return {};
  // What compiles as it stands, such as a name from `--let` or a member with defaults, means that.
  if (session.compile(question, "STAT", ignored)) return {};
  const std::string owner = (*written)->shape == syntax::Shape::Dot ? (**written)[0].place.excerpt() : "self";
  const std::shared_ptr<Snippet> holder = session.compile(owner, "STAT", ignored);
  if (!holder || holder->type.tag != Type::Entity) return {};
  const Id id = session.rules().find_member(holder->type.of, (*written)->name.text);
  if (id == no_id || session.rules().members[id].cell_count == 0) return {};

  CellExplanations result{id};
  World& world = session.world();
  Value entity = none;
  if (!session.evaluate(*holder, entity, problems)) return result;
  if (!world.exists(entity)) {
    problems.error(join(quote(owner), " is `none`, so there is nothing to explain"));
    return result;
  }
  SheetEntry entry{{id, session.rules().definition(world.kind_of(entity), id).form}};
  read_cells(world, entity, entry);
  // One of those that are alike stands for them all.
  if (entry.others) entry.cells.push_back(*entry.others);
  if (entry.cells.empty()) entry.cells.push_back({.member = session.rules().members[id].first_cell});
  result.other_cells = session.rules().members[id].cell_count - entry.cells.size();
  for (const MemberReading& cell : entry.cells) {
    FormulaExplanation one{.type = session.rules().members[id].type};
    if (session.check(world.explain(entity, cell.member, {}, depth, one.explanation), problems))
      result.cells.push_back(std::move(one));
  }
  result.like_last = entry.others && !problems.failed();
  return result;
}

}  // namespace sw
