#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

bool always_leaves(const Block& body) {
  return std::any_of(body.begin(), body.end(), [](const Stmt* stmt) {
    switch (stmt->verb) {
      case Verb::Return:
      case Verb::Refuse:
      case Verb::Cancel: return true;
      case Verb::If: return always_leaves(stmt->body) && always_leaves(stmt->otherwise);
      case Verb::Batch: return always_leaves(stmt->body);
      case Verb::While: return stmt->value->node == Node::Constant && stmt->value->value != 0;
      case Verb::Let:
      case Verb::Assign:
      case Verb::Do:
      case Verb::Repeat:
      case Verb::For:
      case Verb::Remove:
      case Verb::RemoveFamily:
      case Verb::Destroy:
      case Verb::Wait:
      case Verb::Expect:
      case Verb::ExpectRefused: break;
    }
    return false;
  });
}

}  // namespace

Block Checker::body(const syntax::Block& statements, const Place& place) {
  Block checked = block(statements);
  const bool gives_value = scope_.result && scope_.result->tag != Type::Void && scope_.result->tag != Type::Error;
  if (gives_value && !always_leaves(checked)) {
    error(place, join(quote(place.text()), " can reach its end without a `return`"),
          "end it with `return` and a value");
  }
  return checked;
}

Block Checker::block(const syntax::Block& statements) {
  const size_t visible = locals_.size();
  const size_t known = facts_.size();
  Block checked;
  for (const syntax::Stmt* stmt : statements) checked.push_back(statement(*stmt));
  locals_.resize(visible);
  facts_.resize(std::min(known, facts_.size()));
  return checked;
}

const Stmt* Checker::statement(const syntax::Stmt& stmt) {
  using Written = syntax::Stmt;
  Stmt out{.text = stmt.text, .place = stmt.place};
  switch (stmt.verb) {
    case Written::Let: let(stmt, out); break;
    case Written::Assign: assignment(stmt, out); break;
    case Written::If: if_statement(stmt, out); break;
    case Written::Return: return_statement(stmt, out); break;
    case Written::Remove: removal(stmt, out); break;
    case Written::Refuse: out.verb = Verb::Refuse; break;
    case Written::Expect:
    case Written::ExpectRefused: expectation(stmt, out); break;
    case Written::Do:
      out.value = infer(*stmt.value);
      if (out.value->type.tag != Type::Error &&
          (!(out.value->does & does::write) || stmt.value->shape == syntax::Shape::Operate)) {
        error(stmt.place,
              out.value->does & does::write ? "this formula's result is never used"
                                            : "this formula does nothing on its own",
              stmt.value->op == Op::Equal ? "to assign, write `=`; to test, write `expect`"
                                          : "keep its value with `let`, or assign it");
      }
      break;
    case Written::While:
    case Written::Repeat:
      out.verb = stmt.verb == Written::While ? Verb::While : Verb::Repeat;
      out.value = check(*stmt.value, out.verb == Verb::While ? bool_type : number_type);
      out.body = block(stmt.body);
      break;
    case Written::For: {
      if (const syntax::Expr& over = (*stmt.value)[0];
          over.shape == syntax::Shape::Every && over.variable.text == "preset") {
        for_presets(stmt, out);
        break;
      }
      out.verb = Verb::For;
      out.value = infer(*stmt.value);
      const size_t known = facts_.size();
      const bool sound = out.value->node == Node::Query;
      if (sound && out.value->operands[1]) learn((*out.value)[1], true);
      show(sound ? out.value->local : declare(stmt.value->variable.text, {}, stmt.value->variable.place, false));
      out.body = block(stmt.body);
      locals_.pop_back();
      facts_.resize(std::min(known, facts_.size()));
      break;
    }
    case Written::Cancel:
      out.verb = Verb::Cancel;
      if (!scope_.handler ||
          (scope_.handler->trigger != Trigger::Event && scope_.handler->trigger != Trigger::Applying)) {
        error(stmt.place, "there is nothing to cancel here",
              "`cancel` belongs in `on EVENT` and `on applying`; `return` leaves early");
      }
      break;
    case Written::Destroy:
      out.verb = Verb::Destroy;
      out.value = convert(target(stmt.value, stmt.place, "destroy"), {Type::Entity, root_kind});
      break;
    case Written::Batch: {
      out.verb = Verb::Batch;
      const Scope outer = scope_;
      if (scope_.allowed & does::wait) scope_.what = "a batch";
      scope_.allowed &= static_cast<uint8_t>(~does::wait);
      out.body = block(stmt.body);
      scope_ = outer;
      break;
    }
    case Written::Wait:
      out.verb = Verb::Wait;
      allow(does::wait, stmt.place);
      out.value = check(*stmt.value, number_type);
      break;
  }
  return &tree_.stmts.emplace_back(std::move(out));
}

void Checker::let(const syntax::Stmt& stmt, Stmt& out) {
  Domain kept = domain(stmt.type);
  out.verb = Verb::Let;
  kept.type.optional = kept.type.is_choice();
  out.value = local_value(*stmt.value, stmt.name, kept);
  kept.type.optional = kept.type.is_choice();
  out.local =
      declare(stmt.name.text, kept, stmt.name.place, kept.type.tag != Type::Event && kept.type.tag != Type::Die);
  if (locals_.size() < limits::variables) return show(out.local);
  error(stmt.name.place, join("this is past the limit of ", limits::variables, " variables in sight at once"));
}

// What may be stored in a target, or null after saying why it cannot be assigned.
const Domain* Checker::assignable(const Expr& target) {
  static constexpr Domain any_number{number_type};
  const std::string text = quote(target.place.excerpt());
  if (target.node == Node::Local && target.local->assignable) return &target.local->domain;
  if (target.node == Node::Property && (target.property == Property::Stacks || target.property == Property::Remaining))
    return &any_number;
  if (target.node == Node::Field) {
    if (rules_.effects[target[0].type.of].binding(target.id)->stored) return &rules_.fields[target.id].domain;
    error(target.place, join(text, " is a formula, so it cannot be assigned"),
          "only a parameter that no parent fixes is stored");
  } else if (target.node == Node::Member) {
    const Definition& definition = rules_.definition(target[0].type.of, target.id);
    if (definition.stored()) return &definition.domain;
    error(target.place, join(text, " is computed, so it cannot be assigned"),
          "change an input that it comes from, or apply an effect that modifies it");
  } else if (target.type.tag != Type::Error) {
    error(target.place, join(text, " cannot be assigned"), "inputs, pools, links, parameters and `let` variables can");
  }
  return nullptr;
}

// Null, unless the target may be as in `resist = 0`, which has no index.
const Expr* Checker::every_cell(const syntax::Stmt& stmt) {
  const syntax::Expr& written = *stmt.target;
  const bool named = written.shape == syntax::Shape::Name || written.shape == syntax::Shape::Dot;
  if (!named) return nullptr;
  const Expr* whole = written.shape == syntax::Shape::Dot ? dot(written, true) : name(written, {}, true);
  if (whole->node != Node::Member || !rules_.members[whole->id].stores_cells()) return whole;
  return ranges::all_of(rules_.members[whole->id].context, &Parameter::initial) ? nullptr : whole;
}

void Checker::assignment(const syntax::Stmt& stmt, Stmt& out) {
  out.verb = Verb::Assign;
  out.change = stmt.change;
  out.target = every_cell(stmt);
  if (!out.target) out.target = raw(*stmt.target, {});
  if (out.target->type.tag == Type::List) return list_assignment(stmt, *out.target, out);
  if (out.target->node == Node::OrElse) out.target = out.target->operands[0];
  if (out.target->node == Node::Part && out.target->part == Part::Base) {
    out.target = make(Node::Member, out.target->type, out.target->place, out.target->operands, out.target->id);
  }
  if (out.target->node == Node::Member && is_new_entity((*out.target)[0]))
    target((stmt.target->shape == syntax::Shape::Call ? (*stmt.target)[0] : *stmt.target).items[0], stmt.place, {});
  const Domain* kept = assignable(*out.target);
  const Type type =
      !kept ? unknown_type : (out.target->node == Node::Member ? rules_.members[out.target->id].type : kept->type);
  out.value = value(*stmt.value, type);
  if (!kept) return;
  warn_of_bare_share(out.target->place.excerpt(), stmt.change, *stmt.value);
  if (const std::string problem = change_problem(type, stmt.change); !problem.empty()) error(stmt.place, problem);
  // What `is` found out may no longer hold. The machine checks each read, so this is only for the message.
  for (Fact& fact : facts_) {
    if (fact.path->local && fact.path->local == out.target->local) fact.type = type;
  }
  if (out.target->node != Node::Member) return;
  warn_of_lasting_change(out);
  if (out.target->operands.size() == 1 && rules_.members[out.target->id].stores_cells()) assign_every_cell(out);
}

// `effort += 1` becomes a batch, with a loop for each part of the index.
void Checker::assign_every_cell(Stmt& out) {
  const Place& place = out.place;
  Stmt batch{.verb = Verb::Batch, .derived = true, .place = place};
  Expr cell = *out.target;
  cell.operands = {kept_in(batch, out.target->operands[0])};
  // A handler still reaches its bearer's members once that is destroyed, which a variable does not.
  if ((*out.target)[0].node == Node::Self) cell.operands = out.target->operands;
  Stmt inner = out;
  inner.value = kept_in(batch, out.value);
  const std::vector<Parameter>& index = rules_.members[cell.id].context;
  for (const Parameter& part : index)
    cell.operands.push_back(variable(declare({}, {part.local->domain.type}, place, false), place));
  inner.target = add(cell);
  for (size_t i = index.size(); i-- > 0;) {
    const auto [count, first] = rules_.index_range(index[i].local->domain);
    const Expr* values = add({.node = Node::Query,
                              .over = Over::Range,
                              .type = number_type,
                              .local = cell[i + 1].local,
                              .operands = {literal(number_type, first, place), nullptr, nullptr,
                                           literal(number_type, first + static_cast<Value>(count) - 1, place)},
                              .place = place});
    inner = {.verb = Verb::For, .value = values, .body = {&tree_.stmts.emplace_back(std::move(inner))}, .place = place};
  }
  batch.body.push_back(&tree_.stmts.emplace_back(std::move(inner)));
  out = std::move(batch);
}

const Expr* Checker::kept_in(Stmt& batch, const Expr* value) {
  const Local* local = declare({}, {value->type}, value->place, false);
  batch.body.push_back(
      &tree_.stmts.emplace_back(Stmt{.verb = Verb::Let, .local = local, .value = value, .place = batch.place}));
  return variable(local, value->place);
}

void Checker::warn_of_lasting_change(const Stmt& assignment) {
  const Expr& input = *assignment.target;
  if (rules_.definition(input[0].type.of, input.id).form != Form::Input) return;
  const std::string& name = rules_.members[input.id].name;
  if (scope_.handler && scope_.handler->trigger == Trigger::Start && scope_.effect != no_id) {
    diagnostics_.warning(assignment.place,
                         join("this changes ", quote(name), " for good, also after the effect has ended"),
                         join("for as long as the effect lasts, write a modifier in its body: `", name, " += ...`"));
    return;
  }
  walk(*assignment.value, [&](const Expr& read) {
    if (read.node != Node::Member || read.id != input.id || read.place.text() != input.place.text() ||
        read.type != number_type)
      return;
    diagnostics_.warning(read.place,
                         join("this reads ", quote(name), " with its modifiers, and so would store them for good"),
                         join("write `+=`, or read `", name, ".base`; for a passing change, use a modifier"));
  });
}

void Checker::if_statement(const syntax::Stmt& stmt, Stmt& out) {
  out.verb = Verb::If;
  out.value = check(*stmt.value, bool_type);
  const size_t known = facts_.size();
  learn(*out.value, true);
  out.body = block(stmt.body);
  facts_.resize(known);
  learn(*out.value, false);
  out.otherwise = block(stmt.otherwise);
  // After `if not x is hero { return }`, x is a hero for the rest of the block.
  if (!always_leaves(out.body)) facts_.resize(known);
}

void Checker::return_statement(const syntax::Stmt& stmt, Stmt& out) {
  out.verb = Verb::Return;
  if (stmt.value && !scope_.result)
    error(stmt.value->place, join(scope_.what, " gives no value"), "write `return` alone");
  if (!scope_.result) return;
  Type& result = *scope_.result;
  if (!stmt.value) {
    if (result.tag != Type::Void) error(stmt.place, "this `return` needs a value, as the others have one");
    return;
  }
  if (scope_.result_is_written) {
    out.value = value(*stmt.value, result);
    return;
  }
  Type common = returned_ ? result : Type{};
  const Type earlier = common;
  out.value = branch(*stmt.value, {}, common);
  if (earlier.tag == Type::None && common.is_choice()) {
    for (Stmt& other : tree_.stmts) {
      const bool gives_none = other.verb == Verb::Return && ranges::count(returned_nones_, other.value) > 0;
      if (gives_none) other.value = convert(other.value, common);
    }
  }
  if (out.value->type.tag == Type::None) returned_nones_.push_back(out.value);
  if (std::exchange(returned_, true) && common.tag == Type::Error) return;
  result = common;
}

void Checker::removal(const syntax::Stmt& stmt, Stmt& out) {
  const syntax::Expr& what = *stmt.value;
  const bool named = what.shape == syntax::Shape::Name && !find_local(what.name.text);
  if (named && (stmt.target || rules_.find(Sort::Effect, what.name.text) != no_id)) {
    out.verb = Verb::RemoveFamily;
    out.family = find(Sort::Effect, what.name);
    out.target = target(stmt.target, stmt.place, "from");
    if (stmt.other) out.value = target(stmt.other, stmt.place, "by");
    return;
  }
  out.verb = Verb::Remove;
  out.value = raw(what, {});
  if (out.value->node == Node::InForce && !stmt.target && !stmt.other) {
    out = {.verb = Verb::RemoveFamily, .family = out.value->id, .target = out.value->operands[0], .place = stmt.place};
  } else if (out.value->type.tag != Type::Error &&
             (out.value->type.tag != Type::Instance || stmt.target || stmt.other)) {
    error(stmt.place, "`remove` takes an effect's name with `from`, or an instance alone",
          out.value->type.tag == Type::Entity ? "for an entity, write `destroy`" : "");
  }
}

}  // namespace sw
