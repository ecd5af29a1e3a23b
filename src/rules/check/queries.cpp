// Queries, what they go through, and `many` links.
#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/describe.h"

namespace sw {

namespace {

enum class Each : uint8_t { Never, Optional, Always };

Each each_of(Query query) {
  switch (query) {
    case Query::Count:
    case Query::Newest:
    case Query::Oldest: return Each::Never;
    case Query::Any:
    case Query::Pick: return Each::Optional;
    case Query::Sum:
    case Query::Min:
    case Query::Max:
    case Query::Product:
    case Query::All:
    case Query::Highest:
    case Query::Lowest: break;
  }
  return Each::Always;
}

}  // namespace

// Fills in what the query goes through, and gives the type of an item.
Type Checker::source(const syntax::Expr& over, Expr& query) {
  using syntax::Shape;
  const auto is = [&](Over sort, Id id, Type item, const Expr* first = nullptr, const Expr* second = nullptr) {
    query.over = sort;
    query.id = id;
    query.operands = {first, nullptr, nullptr, second};
    return item;
  };
  if (over.shape == Shape::Range) {
    const Expr* const ends[] = {check(over[0], number_type), check(over[1], number_type)};
    for (const Expr* end : ends) check_fits(*end, end->place.excerpt(), {number_type, true});
    return is(Over::Range, no_id, number_type, ends[0], ends[1]);
  }
  if (over.shape == Shape::Every) {
    if (over.variable.text == "preset") {
      error(over.place, "only a test's `for` can go through presets",
            join("write `for x in ", over.place.excerpt(), " { }`"));
      return {};
    }
    if (!over.variable && rules_.find(Sort::Kind, over.name.text) == no_id &&
        rules_.find(Sort::Effect, over.name.text) != no_id) {
      error(over.place, join(quote(over.name.text), " is an effect, and not a kind"),
            join("write `every effect ", over.name.text, "`"));
      return {};
    }
    const Id id = find(over.variable ? Sort::Effect : Sort::Kind, over.name);
    if (id == no_id || (!over.variable && !allow(query.does = does::survey, over.place))) return {};
    return over.variable ? is(Over::Effects, id, effect_type(id)) : is(Over::Entities, id, {Type::Entity, id});
  }
  if (over.shape == Shape::Call && over[0].shape == Shape::Name && over[0].name.text == "throw" &&
      !rules_.call_names.contains("throw")) {
    const Local count{.domain = {number_type, true, 0, limits::throws}};
    const Local formula{.domain = {number_type}};
    const Parameter parameters[] = {{{"n"}, &count}, {{"formula"}, &formula}};
    std::vector<const Expr*> given;
    const uint8_t allowed =
        std::exchange(scope_.allowed, static_cast<uint8_t>(scope_.allowed & ~(does::write | does::wait)));
    const bool sound = arguments({"throw"}, parameters, over, given);
    scope_.allowed = allowed;
    return sound ? is(Over::Throws, no_id, {Type::Die}, given[0], given[1]) : Type{};
  }
  // Here a bare name is a family, whatever else it may be, and an enum unless it is also a set or a list.
  const std::string_view bare = over.shape == Shape::Name ? over.name.text : "";
  if (const Id of = rules_.find(Sort::Enum, bare); of != no_id && rules_.find(Sort::Effect, bare) == no_id) {
    Diagnostics ignored;
    Checker trial(rules_, tree_, ignored, pending_, scope_);
    trial.locals_ = locals_;
    const Expr* near = trial.near_name(over.name, true);
    if (!near || (near->type.tag != Type::Set && near->type.tag != Type::List))
      return is(Over::Members, find(Sort::Enum, over.name), {Type::Enum, of});
  }
  const Id effect = scope_.self == no_id ? no_id : rules_.find(Sort::Effect, bare);
  if (rules_.find(Sort::Kind, bare) != no_id && effect == no_id && !find_local(bare) &&
      (scope_.self == no_id || rules_.find_member(self_kind(), bare) == no_id)) {
    error(over.place, join(quote(bare), " is a kind"), join("for all of its entities, write `every ", bare, "`"));
    return {};
  }
  const Expr* group =
      effect != no_id ? family(self(over.place), find(Sort::Effect, over.name), over.place) : raw(over, {});
  if (group->node == Node::InForce) return is(Over::Instances, group->id, group->type, group->operands[0]);
  if (group->type.tag == Type::Set) return is(Over::Members, group->type.of, {Type::Enum, group->type.of}, group);
  if (group->type.tag == Type::List)
    return is(Over::Linked, group->id, {Type::Entity, group->type.of}, group->operands[0]);
  if (group->type.tag != Type::Error) {
    error(
        over.place,
        join(quote(over.place.excerpt()), " is ", describe_type(rules_, group->type), ", which cannot be gone through"),
        "name an effect, an enum, a set or a `many` link, or write `1..n`, `every KIND` or `throw(n, 1d6)`");
  }
  return {};
}

const Expr* Checker::query(const syntax::Name& word, const syntax::Name& variable, const syntax::Expr& over,
                           const syntax::Expr* where, const syntax::Expr* each, const Place& place) {
  // The statement `for` is a count whose formula is the order.
  const bool is_loop = word.text == "for";
  const auto* found = is_loop ? std::begin(query_words) : ranges::find(query_words, word.text);
  if (found == std::end(query_words))
    return error(word.place, join(quote(word.text), " is not a query"), join("choose ", list_names(query_words)));
  Expr out{.node = Node::Query, .query = static_cast<Query>(found - std::begin(query_words)), .place = place};
  const bool tests = out.query == Query::Any || out.query == Query::All;
  if (!is_loop && each_of(out.query) == (each ? Each::Never : Each::Always)) {
    const std::string_view example = tests ? "(e in ring: e.level > 0)`" : "(e in ring: e.bonus)`";
    return error(place, join(quote(word.text), each ? " takes no formula" : " needs a formula for each item"),
                 join("write `", word.text, each ? "(e in ring where e.level > 0)`" : example));
  }
  const Type item = source(over, out);
  if (item.tag == Type::Error) return error(place);
  if (!is_loop && !where && !each && item.tag == Type::Enum && enum_member(item.of, variable)) {
    return error(variable.place, join(quote(variable.text), " would be the name of each item here, and not the member"),
                 join("to test for the member, write `", variable.text, " in ", over.place.excerpt(), "` alone"));
  }
  if (out.query == Query::Pick && !allow(does::draw, place)) return error(place);
  if (out.query == Query::Pick) out.does |= does::draw;
  out.local = declare(variable.text, {item}, variable.place, false);
  out.type = gives_item(out.query) ? Type{item.tag, item.of, item.is_choice()} : (tests ? bool_type : number_type);
  const size_t known = facts_.size();
  const Scope outer = scope_;
  scope_.allowed &= static_cast<uint8_t>(~(does::write | does::wait));
  scope_.what = outer.allowed & does::write ? "a query" : outer.what;
  locals_.push_back(out.local);
  if (where) learn(*(out.operands[1] = check(*where, bool_type)), true);
  if (each) out.operands[2] = check(*each, tests ? bool_type : number_type);
  // What `where` has found out holds for the item that is chosen.
  if (gives_item(out.query) && item.tag != Type::Enum) out.type = this->variable(out.local, place)->type;
  locals_.pop_back();
  scope_ = outer;
  facts_.resize(known);
  return add(std::move(out));
}

const Expr* Checker::first_in(const Expr& list, const Local* item, const Expr* where) {
  return add({.node = Node::Query,
              .query = Query::Oldest,
              .over = Over::Linked,
              .type = item->domain.type,
              .id = list.id,
              .local = item,
              .operands = {list.operands[0], where, nullptr, nullptr},
              .place = list.place});
}

const Expr* Checker::holds(const Expr& list, const Expr* entity, const Place& place) {
  const Member& of = rules_.members[list.id];
  if (of.edge != no_id) {
    const Expr* edge = make(Node::Listed, {Type::Instance, of.edge}, place, {list.operands[0], entity}, list.id);
    return derived(make(Node::Exists, bool_type, place, {edge}), place);
  }
  const Local* item = declare({}, {{Type::Entity, list.type.of}}, place, false);
  const Expr* link = member(variable(item, place), of.reverses, place, false);
  const Expr* leads_here = make(Node::Same, bool_type, place, {link, list.operands[0]});
  const Expr* linked = make(Node::Exists, bool_type, place, {link});
  const Expr* asked = variable(item, place);
  // The list itself is read only where that goes through `none`, so that its other entities do not concern the reader.
  if (const Expr& holder = list[0]; holder.node != Node::Self && holder.node != Node::World && holder.does == 0) {
    const Expr* is_there = make(Node::Or, bool_type, place, {as_condition(&holder), as_condition(&list)});
    asked = bound(declare({}, {bool_type}, place, false), is_there, asked);
  }
  const Expr* is_item = make(Node::Is, bool_type, place, {asked}, list.type.of);
  return derived(bound(item, entity, both(is_item, both(leads_here, linked))), place);
}

// `holder` is null in a creation. An entity that is `none` is refused, which is passed over.
const Expr* Checker::addition(Id list, const Expr* holder, const Expr* entity) {
  const Id edge = rules_.members[list].edge;
  return add({.node = Node::Apply,
              .does = does::write,
              .flags = apply_flags::result_taken,
              .derived = true,
              .type = {Type::Instance, edge},
              .id = edge,
              .operands = {holder, entity},
              .place = entity->place});
}

std::vector<const Expr*> Checker::additions(Id list, const Expr* holder, const syntax::Expr& items) {
  std::vector<const Expr*> added;
  const Member& of = rules_.members[list];
  if (of.edge == no_id) {
    error(items.place,
          join(quote(of.name), " follows from the link ", quote(rules_.members[of.reverses].name),
               ", so it cannot be changed itself"),
          join("set ", quote(rules_.members[of.reverses].name), " of the entity that comes or goes"));
    return added;
  }
  for (const syntax::Expr* item : items.shape == syntax::Shape::List ? items.items : std::vector{&items})
    added.push_back(addition(list, holder, check(*item, {Type::Entity, of.type.of})));
  return added;
}

// It becomes a batch that applies and removes edges. For `=`, the entities are found before the list is emptied.
void Checker::list_assignment(const syntax::Stmt& stmt, const Expr& list, Stmt& out) {
  out = {.verb = Verb::Batch, .derived = true, .place = stmt.place};
  if (stmt.change != Change::Add && stmt.change != Change::Subtract && stmt.change != Change::Set) {
    error(stmt.place, join(quote(spelling(stmt.change)), " is for numbers; a list takes only `=`, `+=` and `-=`"));
    return;
  }
  const auto then = [&](Stmt step) {
    step.place = stmt.place;
    out.body.push_back(&tree_.stmts.emplace_back(std::move(step)));
  };
  const Expr* holder = kept_in(out, list.operands[0]);
  std::vector<const Expr*> entities;
  for (const Expr* added : additions(list.id, holder, *stmt.value)) {
    if (added->node == Node::Apply) entities.push_back(kept_in(out, added->operands[1]));
  }
  const Id edge = rules_.members[list.id].edge;
  if (stmt.change == Change::Set) then({.verb = Verb::RemoveFamily, .family = edge, .target = holder});
  for (const Expr* entity : entities) {
    if (stmt.change != Change::Subtract) then({.verb = Verb::Do, .value = addition(list.id, holder, entity)});
    if (stmt.change == Change::Subtract)
      then({.verb = Verb::Remove,
            .value = make(Node::Listed, {Type::Instance, edge}, stmt.place, {holder, entity}, list.id)});
  }
}

}  // namespace sw
