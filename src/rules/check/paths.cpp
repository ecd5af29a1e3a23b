// Modifiers, and the paths by which they and auras reach other entities.
#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {

namespace {

// The kind that `where m is gun and ...` asks for.
const syntax::Name* kind_asked_of(std::string_view variable, const syntax::Expr* where) {
  if (!where) return nullptr;
  if (where->shape == syntax::Shape::And) {
    const syntax::Name* left = kind_asked_of(variable, where->items[0]);
    return left ? left : kind_asked_of(variable, where->items[1]);
  }
  const bool asks = where->shape == syntax::Shape::Is && (*where)[0].shape == syntax::Shape::Name &&
                    (*where)[0].name.text == variable;
  return asks ? &where->name : nullptr;
}

bool reads_local(const Expr* formula, const Local* local) {
  bool found = false;
  if (formula) walk(*formula, [&](const Expr& part) { found |= part.node == Node::Local && part.local == local; });
  return found;
}

}  // namespace

Path Checker::Route::path() const {
  Path out{root, stops[0].kind};
  for (const Stop& stop : std::span(stops).subspan(1)) out.hops.push_back({stop.link, stop.kind});
  return out;
}

bool Checker::extend_route(const syntax::Expr& path, Route& route) {
  using syntax::Shape;
  const auto fail = [&](const Place& place, std::string message, std::string hint) {
    error(place, std::move(message), std::move(hint));
    return false;
  };
  const syntax::Loop* loop = route.stops.empty() ? nullptr : route.stops.back().loop;
  if (path.shape == Shape::Dot) {
    if (!extend_route(path[0], route)) return false;
  } else if (loop) {
    if (path.name.text == loop->variable.text) diagnostics_.mention(path.place, loop->variable.place);
    return (path.shape == Shape::Name && path.name.text == loop->variable.text) ||
           fail(path.place, join("inside this `for`, a path starts at ", quote(loop->variable.text)),
                "to add up over a list for the bearer, write `sum(...)` outside the `for`");
  } else if (path.shape == Shape::Source || path.shape == Shape::World) {
    const Expr* root = keyword(path);
    route.root = path.shape == Shape::Source ? Path::Source : Path::World;
    route.stops.push_back({no_id, root->type.of, path.place});
    return root->type.tag != Type::Error;
  } else if (path.shape == Shape::Self || path.shape == Shape::Name) {
    route.stops.push_back({no_id, scope_.self, path.place});
    if (path.shape == Shape::Self) return true;
  } else {
    return fail(path.place, join(quote(path.place.excerpt()), " is no path"),
                "a path is made of links, from the bearer, `source` or `world`, as in `party.members`");
  }
  const Id link = find_member(route.stops.back().kind, path.name);
  if (link == no_id) return false;
  require(Need::Member, link, path.place);
  const Member& member = rules_.members[link];
  if (member.form != Form::Link && member.form != Form::List)
    return fail(
        path.name.place, join(quote(member.name), " is no link, so no path goes through it"),
        member.type.tag == Type::Set
            ? join("this `for` goes along links; for some cells, write `resist += 1 when e in ", member.name, "`")
            : "a path is made of links, single or `many`");
  if (route.stops.size() > limits::path_links)
    return fail(path.name.place, join("a path is limited to ", limits::path_links, " links"), {});
  route.stops.push_back({link, member.type.of, path.place});
  return member.type.tag == Type::Entity || member.type.tag == Type::List;
}

bool Checker::find_route(std::span<const syntax::Loop> loops, const syntax::Expr* path, Route& route) {
  for (const syntax::Loop& loop : loops) {
    if (!extend_route(*loop.path, route)) return false;
    Route::Stop& stop = route.stops.back();
    if (std::exchange(stop.loop, &loop)) {
      error(loop.path->place, "this `for` goes nowhere new");
      return false;
    }
    const syntax::Name* asked = kind_asked_of(loop.variable.text, loop.where);
    const Id narrower = asked ? rules_.find(Sort::Kind, asked->text) : no_id;
    if (narrower != no_id && rules_.is_a(narrower, stop.kind)) stop.kind = narrower;
  }
  return !path || extend_route(*path, route);
}

// Whether the context is the one that the arguments name. They do not see it.
const Expr* Checker::address(const syntax::Expr& call, const Member& member) {
  if (member.context.empty())
    return error(call.place, join(quote(member.name), " takes no arguments"), "leave the brackets out");
  const Scope outer = scope_;
  scope_.context = {};
  scope_.incoming.reset();
  scope_.allowed = 0;
  std::vector<const Expr*> given;
  const bool sound = arguments(member, member.context, call, given, false);
  scope_ = outer;
  const Expr* test = nullptr;
  for (size_t i = 0; sound && i < given.size(); ++i) {
    if (!given[i]) continue;
    const Expr* actual = variable(member.context[i].local, given[i]->place);
    test = both(test, actual->type.is_reference() ? make(Node::Same, bool_type, call.place, {actual, given[i]})
                                                  : operate(Op::Equal, bool_type, call.place, {actual, given[i]}));
  }
  return test;
}

// The entity at a stop, given the one before it. Of many, it is the first for which `rest` holds.
const Expr* Checker::route_step(const Route& route, size_t stop, const Expr* rest) {
  const Route::Stop& at = route.stops[stop];
  if (stop == 0) {
    constexpr syntax::Shape shapes[] = {syntax::Shape::Self, syntax::Shape::Source, syntax::Shape::World};
    return keyword({.shape = shapes[route.root], .name = {"source", at.place}, .place = at.place});
  }
  const Expr* next = member(variable(route.stops[stop - 1].variable, at.place), at.link, at.place, false);
  return next->type.tag == Type::List && rest ? first_in(*next, at.variable, rest) : next;
}

// The engine finds the targets itself. Only a formula that asks about the way there has to go it again.
void Checker::modifier(const syntax::Modifier& written, Route* route, Modifier& out) {
  const Member& target = rules_.members[out.member];
  const auto note = [&](const syntax::Expr& condition) {
    out.condition += join(out.condition.empty() ? "" : " and ", condition.place.excerpt());
  };
  const std::span<Route::Stop> stops = route ? std::span(route->stops) : std::span<Route::Stop>();
  for (Route::Stop& stop : stops) {
    stop.variable = declare(stop.loop ? stop.loop->variable.text : "", {{Type::Entity, stop.kind}},
                            stop.loop ? stop.loop->variable.place : stop.place, false);
    if (stop.loop) show(stop.variable);
    if (!stop.loop || !stop.loop->where) continue;
    learn(*(stop.where = check(*stop.loop->where, bool_type)), true);
    note(*stop.loop->where);
  }
  out.address = written.call ? address(*written.call, target) : nullptr;
  if (written.when) note(*written.when);
  guarded(written.when, *written.amount, target.type, out.when, out.amount);
  if (route) {
    out.path = route->path();
    out.target = stops.back().variable;
    out.when = both(stops.back().where, out.when);
  }
  const auto matters = [&](const Route::Stop& stop) {
    return stop.where || reads_local(out.when, stop.variable) || reads_local(out.amount, stop.variable) ||
           reads_local(out.address, stop.variable);
  };
  if (!route || std::none_of(stops.begin(), stops.end() - 1, matters)) {
    out.when = both(out.address, out.when);
    return;
  }
  const Place& place = written.place;
  const Expr* last = route_step(*route, stops.size() - 1, nullptr);
  const Expr* reached = variable(out.target, place);
  const Expr* rest =
      last->type.tag == Type::List ? holds(*last, reached, place) : make(Node::Same, bool_type, place, {last, reached});
  rest = both(rest, both(std::exchange(out.address, nullptr), out.when));
  const Place amount_place = out.amount->place;
  for (size_t i = stops.size() - 1; i-- > 0;) {
    const Expr* is_wanted = make(Node::Is, bool_type, place, {variable(stops[i].variable, place)}, stops[i].kind);
    rest = both(is_wanted, both(stops[i].where, rest));
    const Expr* step = route_step(*route, i, rest);
    rest =
        step->node == Node::Query ? make(Node::Exists, bool_type, place, {step}) : bound(stops[i].variable, step, rest);
    out.amount = bound(stops[i].variable, step, out.amount);
  }
  out.when = derived(rest, written.when ? written.when->place : written.loops[0].path->place);
  out.amount = derived(out.amount, amount_place);
}

// Writes out the tether, as if it were:
//
//   effect tether(giver, given = none) {
//     active when giver.active and WHERE
//     whenever true { if not given { given = apply EFFECT to self by giver.bearer } }
//     always whenever not active { remove given }
//     on end { remove given }
//     on change ARGUMENT { if given { given.PARAMETER = new } }
//   }
void Checker::tether(const syntax::Aura& written, Aura& aura, Rules& rules) {
  const Place& place = written.place;
  const syntax::Loop loop{{"target", place}, written.path, written.where};
  Route route;
  if (!find_route({&loop, 1}, nullptr, route)) return;
  aura.path = route.path();
  const Type giver_type{Type::Instance, scope_.effect};
  const Local* target = declare("target", {{Type::Entity, aura.path.end_kind()}}, place, false);
  scope_.this_variable = declare({}, {giver_type}, place, false);
  scope_.self_variable = declare({}, {{Type::Entity, scope_.self}}, place, false);
  show(target);
  const Expr* where = written.where ? check(*written.where, bool_type) : nullptr;
  if (where) learn(*where, true);
  const Expr* use = effect_use(*written.effect, false);
  if (use->type.tag == Type::Error) return;
  const Effect& given = rules_.effects[aura.given = use->id];
  const auto overlap = [&](Id a, Id b) { return rules_.is_a(a, b) || rules_.is_a(b, a); };
  if (!overlap(aura.path.end_kind(), given.bearer)) {
    error(written.path->place, join(quote(given.name), " is for ", describe_type(rules_, {Type::Entity, given.bearer}),
                                    ", and this leads to ", describe_type(rules_, target->domain.type)));
  }
  if (given.source != no_id && !overlap(scope_.self, given.source))
    error(written.effect->place,
          join(quote(given.name), " must be given by ", describe_type(rules_, {Type::Entity, given.source})));

  Effect& effect = rules.effects[aura.tether];
  effect.bearer = aura.path.end_kind();
  effect.again = Again::Separate;
  const Expr* own = make(Node::This, {Type::Instance, aura.tether}, place);
  const Expr* bearer = make(Node::Self, {Type::Entity, effect.bearer}, place);
  const auto add_field = [&](const char* name, Type type) {
    const auto id = static_cast<Id>(rules.fields.size());
    rules.fields.push_back({{.name = name, .place = place}, aura.tether, {type}});
    effect.bindings.push_back({id, true, literal(type, none, place)});
    effect.parameters.push_back(id);
    return make(Node::Field, type, place, {own}, id);
  };
  const auto property = [&](const Expr* instance, Property which, Type type) {
    return add({.node = Node::Property, .property = which, .type = type, .operands = {instance}, .place = place});
  };
  const Expr* giver = add_field("giver", giver_type);
  const Expr* gift = add_field("given", use->type);
  const Expr* holder = property(giver, Property::Bearer, scope_.self_variable->domain.type);
  const auto as_giver = [&](const Expr* formula) {
    const Place& at = formula->place;
    for (const auto& [local, value] :
         {std::pair(target, bearer), std::pair(scope_.self_variable, holder), std::pair(scope_.this_variable, giver)}) {
      if (reads_local(formula, local)) formula = bound(local, value, formula);
    }
    return derived(formula, at);
  };
  const auto statement = [&](Stmt stmt) {
    stmt.place = place;
    return &tree_.stmts.emplace_back(std::move(stmt));
  };
  const auto watch = [&](Trigger trigger, const Expr* formula, const Stmt* body) -> Handler& {
    effect.handlers.push_back(&rules.handlers.emplace_back(Handler{
        .trigger = trigger, .formula = formula, .body = {body}, .owner = &rules.effects[aura.effect], .place = place}));
    return rules.handlers.back();
  };
  effect.clauses.push_back(
      {.kind = ClauseKind::ActiveWhen,
       .formula = both(property(giver, Property::Active, bool_type), where ? as_giver(where) : nullptr),
       .place = place});
  aura.use = written.effect->place;
  if (written.where) aura.where = written.where->place;
  for (Assignment argument : use->arguments) {
    for (const auto& [local, node] :
         {std::pair(scope_.self_variable, Node::Self), std::pair(scope_.this_variable, Node::This)}) {
      if (reads_local(argument.value, local))
        argument.value = bound(local, make(node, local->domain.type, place), argument.value);
    }
    if (reads_local(argument.value, target)) argument.value = nullptr;
    aura.arguments.push_back(argument);
  }
  Expr application = *use;
  application.flags = apply_flags::given;
  application.operands = {bearer, holder};
  for (Assignment& argument : application.arguments) argument.value = as_giver(argument.value);
  // These come first, so that they have seen the arguments by the time that the effect is given.
  // Constants are watched too, for when the rules change. A save knows a watcher by its text, here the parameter's
  // name.
  std::vector<Assignment> current = application.arguments;
  for (const Id id : given.parameters) {
    const Expr* usual = given.binding(id)->formula;
    if (usual && usual->node == Node::Constant && ranges::count(current, id, &Assignment::id) == 0)
      current.push_back({id, usual});
  }
  for (auto [id, value] : current) {
    const Local* argument = declare({}, {value->type}, place, false);
    if (id != stacks_field) value = derived(bound(argument, value, variable(argument, place)), rules.fields[id].place);
    const Expr* kept = id == stacks_field ? property(gift, Property::Stacks, number_type)
                                          : make(Node::Field, value->type, place, {gift}, id);
    const Local* fresh = declare("new", {value->type}, place, false);
    const Stmt* update = statement({.verb = Verb::Assign, .target = kept, .value = variable(fresh, place)});
    watch(Trigger::Change, value, statement({.verb = Verb::If, .value = as_condition(gift), .body = {update}}))
        .parameters = {fresh, fresh};
  }
  const Stmt* removal = statement({.verb = Verb::Remove, .value = gift});
  watch(Trigger::Whenever, operate(Op::Not, bool_type, place, {property(own, Property::Active, bool_type)}), removal)
      .always = true;
  const Stmt* giving = statement({.verb = Verb::Assign, .target = gift, .value = add(application)});
  watch(Trigger::Whenever, literal(bool_type, 1, place),
        statement({.verb = Verb::If, .value = as_condition(gift), .otherwise = {giving}}));
  watch(Trigger::End, nullptr, removal);
}

}  // namespace sw
