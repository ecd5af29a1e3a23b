#include "analysis/sweep/planner.h"

#include <algorithm>
#include <set>

#include "analysis/setup/constants.h"
#include "analysis/setup/written_out.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

// Where the member's name starts in `foe.resist(fire)`.
size_t member_start(const std::string& path) { return path.rfind('.', path.find('(')) + 1; }

// `level`, `foe.level` or `resist(fire)`; empty for any other formula.
std::string path_of(const Rules& rules, const syntax::Expr& expr) {
  if (expr.shape == syntax::Shape::Call) {
    CallText cell = CallText::of(expr);
    cell.callee = path_of(rules, expr[0]);
    const auto is_named = [&](const Member& of) { return of.takes_context && of.answers_to(expr[0].name.text); };
    const bool is_cell = !cell.callee.empty() && !rules.value_names.contains(cell.callee) &&
                         std::ranges::any_of(rules.members, is_named);
    return is_cell ? cell.text() : "";
  }
  if (expr.shape != syntax::Shape::Dot) {
    const bool is_name =
        expr.shape == syntax::Shape::Name || expr.shape == syntax::Shape::Self || expr.shape == syntax::Shape::World;
    return std::string(is_name ? expr.name.text : "");
  }
  const std::string owner = path_of(rules, expr[0]);
  return owner.empty() ? "" : join(owner, ".", expr.name.text);
}

// A sheet may write `1d8` as `1D8`, which in a formula could only be a mistake.
std::string with_plain_dice(std::string text) {
  for (size_t at = 1; (at = text.find('D', at)) != std::string::npos; ++at) {
    const size_t before = text.find_last_not_of("0123456789", at - 1);
    if (before < at - 1 && std::string_view("=,[ +-").find(text[before]) != std::string_view::npos) text[at] = 'd';
  }
  return text;
}

std::string title_of(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return capitalized(std::move(name));
}

std::string title_of_who(const Rules& rules, const Expr& who, const std::string& text) {
  if (who.node != Node::Create || !own_arguments(rules, who).empty() || !own_effects(rules, who).empty()) return text;
  if (who.preset != no_id) return rules.presets[who.preset].title();
  return who.id == root_kind ? "" : rules.kinds[who.id].title();
}

}  // namespace

std::unique_ptr<Sweep> Sweep::prepare(Sandbox& sandbox, const SweepRequest& request, Problems& problems) {
  auto sweep = std::make_unique<Sweep>();
  return SweepPlanner(sandbox, request, *sweep, problems).plan() ? std::move(sweep) : nullptr;
}

bool SweepPlanner::plan() {
  const Rules& loaded = sandbox_.pack().rules;
  Setup setup = request_.setup;
  if (!who_without(loaded, setup.who, setup.without, problems_)) return false;
  for (const std::string& name : std::exchange(setup.without, {}))
    sweep_.left_off_.push_back(loaded.find(Sort::Effect, name));
  std::optional<SetupPlan> plan = SetupPlan::read(loaded, setup, sweep_.texts_, problems_);
  if (!plan) return false;
  sweep_.plan_ = std::move(*plan);
  sweep_.options_ = request_.setup.world;
  sweep_.trials_ = request_.trials;
  for (const std::string& text : request_.over) {
    if (!parse_axis(text)) return false;
  }
  if (!set_fixed_constants()) return false;

  // WHO may use a named axis, so that is read first. Its values may yet need the type of the input that it sets.
  const size_t who = sweep_.plan_.binder_of("self");
  const bool has_who = who < sweep_.plan_.steps.size();
  const SetupPlan for_who = has_who ? sweep_.plan_.needed_for(rules(), who, {}) : SetupPlan();
  for (size_t i = 0; i < written_.size(); ++i) {
    Problems put_off;
    const bool needed = sweep_.axes[i].named && for_who.reads(written_[i].name);
    if (sweep_.axes[i].named && !read_axis(i, nullptr, needed ? problems_ : put_off) && needed) return false;
  }
  if (has_who && !(who_ = find_owner("self", &sweep_.who_title))) return false;
  if (has_who) sweep_.who_kind = who_->kind;

  // An axis with a dot in its name may belong to an entity that another axis gives.
  for (const bool dotted : {false, true}) {
    for (size_t i = 0; i < written_.size(); ++i) {
      if ((member_start(sweep_.axes[i].name) > 0) == dotted && !settle_axis(i)) return false;
    }
  }
  for (size_t i = 0; i < written_.size(); ++i) {
    if (sweep_.roles_[i].does == Role::IsWorn && !who_->creation.empty()) make_room(i);
  }
  return add_columns();
}

bool SweepPlanner::parse_axis(const std::string& text) {
  Problems found;
  const std::optional<syntax::Axis> written =
      sweep_.texts_.parse(syntax::parse_axis, with_plain_dice(text), "--over", found);
  if (!written) {
    const Diagnostic& mistake = *std::ranges::find(found.list(), Severity::Error, &Diagnostic::severity);
    return problems_.wrong_call(join("--over cannot read ", quote(text), ": ", mistake.message), mistake.hint);
  }
  written_.push_back(*written);
  sweep_.roles_.emplace_back();
  Axis& axis = sweep_.axes.emplace_back(Axis{.name = written->name, .named = !written->name.empty()});
  const bool is_one_item =
      written->items.size() == 1 && !written->range && written->items[0]->place.contains(written->values);
  if (!axis.named && is_one_item) axis.name = path_of(sandbox_.pack().rules, *written->items[0]);
  return axis.name.empty() || std::ranges::count(sweep_.axes, axis.name, &Axis::name) == 1 ||
         problems_.wrong_call(join("--over names ", quote(axis.name), " twice"));
}

// Those that are the same in every case come first, since the axes' own values may read them.
bool SweepPlanner::set_fixed_constants() {
  SetupPlan::Variables swept;
  for (const Axis& axis : sweep_.axes) swept.push_back({axis.name, number_type});
  sweep_.pack_ = set_constants(sandbox_.shared_pack(), sweep_.plan_, swept, std::vector(swept.size(), nothing),
                               sweep_.options_, problems_);
  return sweep_.pack_ && sandbox_.reset(sweep_.pack_, problems_);
}

// `domain` is that of the input or constant that it sets, if it sets one.
bool SweepPlanner::read_axis(size_t index, const Domain* domain, Problems& problems) {
  const syntax::Axis& written = written_[index];
  Axis axis{.name = sweep_.axes[index].name, .named = sweep_.axes[index].named};
  AxisReader reader(sandbox_.session(), problems);
  if (!(domain && !axis.named ? reader.read_domain(*domain, axis)
                              : reader.read(written, domain ? domain->type : Type{}, axis))) {
    return false;
  }
  if (axis.name.empty() && axis.of == Axis::Values) {
    const std::string values = written.values.excerpt();
    return problems.wrong_call(
        join("--over ", quote(values), " does not say what takes these values"),
        join("write a name first, as in '", axis.type == number_type ? "level=" : "x=", values, "'"));
  }
  if (axis.name.empty()) axis.name = axis.of == Axis::Effects ? "effect" : "who";
  if (axis.title.empty()) axis.title = title_of(axis.name.substr(axis.name.find('.') + 1));
  Role& role = sweep_.roles_[index];
  role.read = true;
  role.has_variable =
      axis.of != Axis::Effects && axis.name != "self" && axis.name.find_first_of(".(") == std::string::npos;
  sweep_.axes[index] = std::move(axis);
  return true;
}

// Checks only the steps that the path needs, since the others may need axes that are not read yet.
std::optional<Sweep::Owner> SweepPlanner::find_owner(const std::string& path, std::string* title) {
  TypedTexts texts;
  std::optional<SetupPlan> plan = sweep_.plan_at(rules(), std::vector<uint32_t>(written_.size()), texts, problems_);
  const auto probe = texts.parse(syntax::parse_statements, "let swept__owner = " + path, "--over", problems_);
  if (!plan || !probe) return std::nullopt;
  plan->steps.push_back({*probe});
  const SetupPlan::Variables given = sweep_.given_variables();
  const auto steps = plan->needed_for(rules(), plan->steps.size() - 1, given).compile(*sweep_.pack_, given, problems_);
  if (!steps) return std::nullopt;

  const Expr* value = bound_value(*steps, "swept__owner");
  Sweep::Owner owner{path, value->type.tag == Type::Entity ? value->type.of : no_id};
  if (title) *title = title_of_who(rules(), *bound_value(*steps, path), request_.setup.who);
  // Through any other names for it, back to the `let` that makes it. A name that is bound twice may mean another.
  for (std::string name; value && value->node == Node::Local && value->local->name != name;) {
    name = value->local->name;
    const auto binds = [&](const SetupPlan::Step& step) { return let_of(step.statements, name) != nullptr; };
    if (name != path && std::ranges::count_if(plan->steps, binds) > 1) break;
    value = bound_value(*steps, name);
    if (!value || value->node != Node::Create) continue;
    owner.creation = name;
    for (const Expr* apply : value->operands) owner.worn.push_back(apply->id);
  }
  return owner;
}

bool SweepPlanner::settle_axis(size_t index) {
  Axis& axis = sweep_.axes[index];
  Role& role = sweep_.roles_[index];
  std::optional<Domain> domain;
  const std::string last_name = axis.name.substr(member_start(axis.name));
  const auto holds_an_effect = [&](const auto& of) {
    return of.type.tag == Type::Effect && of.answers_to(last_name.substr(0, last_name.find('(')));
  };
  const bool may_set = axis.of != Axis::Effects || std::ranges::any_of(rules().members, holds_an_effect) ||
                       std::ranges::any_of(rules().constants, holds_an_effect);
  if (names_tunable(axis)) {
    std::optional<Tunable> tunable = find_tunable(*sweep_.pack_, axis.name, "--over", problems_);
    if (!tunable) return false;
    role = {.does = Role::SetsRules, .tunable = std::move(*tunable)};
    domain = role.tunable.domain;
  } else if (!axis.name.empty() && may_set && !find_target(index, domain)) {
    return false;
  }
  // These values cannot be told without their type.
  if (domain && (domain->type.optional || domain->type == dice_type)) role.read = false;
  const auto names = [&](Sort sort) { return rules().find(sort, axis.name) != no_id; };
  if (!axis.named && !domain && !axis.name.empty() &&
      std::ranges::none_of(std::array{Sort::Enum, Sort::Kind, Sort::Effect, Sort::Preset}, names)) {
    return problems_.wrong_call(join("there is no input, enum, kind or family ", quote(axis.name), " to run through"),
                                nearest_input(axis.name, "give values, as in 'level=1..30'"));
  }
  if (!role.read && !read_axis(index, domain ? &*domain : nullptr, problems_)) return false;

  if (role.does == Role::SetsRules) {
    axis.title = role.tunable.title;
    axis.display.percent = axis.display.percent || role.tunable.display.percent;
    return axis.of == Axis::Values ? check_fit(axis, *domain)
                                   : problems_.wrong_call(join("--over ", axis.name, " takes only plain values"));
  }

  // Unnamed presets of WHO's own kind stand in for it.
  const bool stands_in =
      axis.of == Axis::Entities &&
      (axis.name == "self" || (!axis.named && !domain && who_ && rules().is_a(axis.type.of, who_->kind)));
  if (stands_in || axis.of == Axis::Effects) {
    if (!who_) return problems_.wrong_call(join("--over ", axis.name, " needs a WHO"));
    if (stands_in && who_->creation.empty()) {
      return problems_.wrong_call(join("--over ", axis.name, " takes the place of WHO, which must then be a kind"));
    }
    role = {.does = stands_in ? Role::StandsIn : Role::IsWorn, .read = true, .owner = *who_};
    return true;
  }
  if (role.does == Role::SetsConstant || (role.owner.path == "self" && !axis.named)) role.has_variable = false;
  if (role.member != no_id) {
    const Member& member = rules().member(role.member);
    const auto sets_it = [&](const Role& other) {
      const bool overlaps = other.member != no_id && (other.member == role.member || other.member == member.indexed ||
                                                      rules().member(other.member).indexed == role.member);
      return overlaps && other.owner.path == role.owner.path;
    };
    if (std::ranges::count_if(sweep_.roles_, sets_it) > 1) {
      return problems_.wrong_call(join("--over names ", quote(member.name), " twice"));
    }
    axis.title = member.title();
    axis.display.percent = axis.display.percent || member.display.percent;
  }
  return !domain || check_fit(axis, *domain);
}

// Whether the name starts with a declaration, as `rat.max_hp` does, and not with an entity or an instance.
bool SweepPlanner::names_tunable(const Axis& axis) const {
  const std::string head = axis.name.substr(0, axis.name.find_first_of(".("));
  if (head.find(' ') != std::string::npos) return true;
  if (member_start(axis.name) == 0 || head == "world" || sweep_.plan_.binder_of(head) < sweep_.plan_.steps.size() ||
      std::ranges::count(sweep_.axes, head, &Axis::name) > 0)
    return false;
  const bool is_enum_value = std::ranges::count(axis.name, '.') == 2 && rules().find(Sort::Enum, head) != no_id;
  if (!is_enum_value && who_ && rules().find_member(who_->kind, head) != no_id) return false;
  if (is_enum_value || rules().find(Sort::Kind, head) != no_id || rules().find(Sort::Preset, head) != no_id)
    return true;
  const Id effect = rules().find(Sort::Effect, head);
  // It may be an enum's default, or a member without its enum's name, of which the loader knows what was meant.
  if (effect == no_id) return rules().find(Sort::Enum, head) != no_id || rules().enum_member_names.contains(head);
  const Id field = rules().find_field(effect, axis.name.substr(head.size() + 1));
  if (field >= rules().fields.size()) return false;
  return !rules().effects[effect].binding(field)->stored || !may_wear(effect);
}

// Whether WHO is made with an effect of this family, or the set-up or an axis names one.
bool SweepPlanner::may_wear(Id family) const {
  return std::ranges::any_of(rules().family_members(family), [&](Id effect) {
    const auto has_it = [&](const Axis& axis) { return std::ranges::count(axis.points, effect, &Point::effect) > 0; };
    return who_ && (std::ranges::count(who_->worn, effect) > 0 || std::ranges::any_of(sweep_.axes, has_it) ||
                    sweep_.plan_.reads(rules().effects[effect].name));
  });
}

// Finds the stored member or the constant that an axis sets, if there is one.
bool SweepPlanner::find_target(size_t index, std::optional<Domain>& domain) {
  const Axis& axis = sweep_.axes[index];
  Role& role = sweep_.roles_[index];
  const size_t dot = member_start(axis.name) - 1;
  const std::string written = axis.name.substr(dot + 1);
  const std::string name = written.substr(0, written.find('('));
  std::optional<Sweep::Owner> owner = who_;
  if (dot != std::string::npos && !(owner = find_owner(axis.name.substr(0, dot)))) return false;
  const auto member_of = [&] { return owner && owner->kind != no_id ? rules().find_member(owner->kind, name) : no_id; };
  if (dot == std::string::npos && member_of() == no_id) {
    if (const Id constant = rules().find(Sort::Constant, written); constant != no_id) {
      role.does = Role::SetsConstant;
      domain = {rules().constants[constant].type};
      return true;
    }
    owner = {"world", world_kind};
    if (member_of() == no_id) {
      return written == name ||
             problems_.wrong_call(join("there is no input ", quote(name), " to run through"), nearest_input(name, {}));
    }
  }

  Id member = member_of();
  if (member != no_id && rules().members[member].form == Form::List)
    return problems_.wrong_call(join(quote(name), " is a list, so it cannot be an axis"), "fill it with --do");
  if (member != no_id && !rules().definition(owner->kind, member).stored()) {
    // The set-up may take it as an argument.
    return (axis.named && sweep_.plan_.reads(axis.name)) ||
           problems_.wrong_call(join(quote(name), " is worked out by the rules, so it cannot be an axis"),
                                "run through an input that it depends on");
  }
  if (member != no_id && written != name) {
    const Member& indexed = rules().members[member];
    if ((member = rules().find_saved_member(owner->kind, written)) == no_id)
      return problems_.wrong_call(join("there is no cell ", quote(written)), cell_hint(rules(), indexed));
  }
  if (member != no_id) domain = rules().definition(owner->kind, member).domain;
  role.does = Role::SetsMember;
  role.owner = *owner;
  role.member = member;
  return true;
}

bool SweepPlanner::check_fit(const Axis& axis, const Domain& domain) {
  if (axis.of != Axis::Values && domain.type.is_reference()) return true;
  if (axis.type.tag != domain.type.tag || (axis.type.is_choice() && !rules().fits(axis.type, domain.type))) {
    return problems_.wrong_call(
        join(quote(axis.name), " holds ", describe_type(rules(), domain.type), ", but ", quote(axis.point(0).text),
             " is ", describe_type(rules(), axis.type)),
        domain.type.tag == Type::Set ? "each set has brackets of its own, as in [[a], [a, b]]" : "");
  }
  // A swept constant may move the range, and each case then speaks for itself.
  const auto is_constant = [&](const Axis& other) { return rules().find(Sort::Constant, other.name) != no_id; };
  if (axis.type != number_type || std::ranges::any_of(sweep_.axes, is_constant)) return true;
  // A range fits if its first two values and its last do.
  const auto count = static_cast<size_t>(std::min(axis.size(), Sweep::most_cells));
  for (size_t i = 0; i < count && axis.size() <= Sweep::most_cells; ++i) {
    if (axis.points.empty() && i == 2) i = count - 1;
    Value value = axis.value(i);
    if (!domain.admit(value)) return problems_.wrong_call(describe_misfit(axis.name, domain, value));
  }
  return true;
}

// An axis of effects takes the place of its rivals, on WHO and on each preset that stands in for it.
void SweepPlanner::make_room(size_t index) {
  const std::vector<Id> rivals = rivals_of(rules(), sweep_.axes[index]);
  const SetupPlan& plan = sweep_.plan_;
  std::vector<Who> wearers{
      Who::of(*let_of(plan.steps[plan.binder_of(who_->creation)].statements, who_->creation)->value)};
  TypedTexts texts;
  for (size_t i = 0; i < written_.size(); ++i) {
    if (sweep_.roles_[i].does != Role::StandsIn) continue;
    wearers[0].head = {};
    for (const Point& point : sweep_.axes[i].points) {
      if (const auto written = texts.parse(syntax::parse_formula, point.text, "--over", problems_))
        wearers.push_back(Who::of(**written));
    }
  }
  std::set<Id> gone;
  for (Who& wearer : wearers) {
    leave_off(rules(), wearer, sweep_.left_off_);
    std::ranges::copy(take_off(rules(), wearer, rivals), std::inserter(gone, gone.end()));
  }
  if (gone.empty()) return;
  sweep_.roles_[index].rivals.assign(gone.begin(), gone.end());
  std::vector<std::string> names;
  names.reserve(gone.size());
  for (const Id effect : gone) names.push_back(quote(rules().effects[effect].name));
  problems_.warning(join("taken off for the axis ", quote(sweep_.axes[index].name), ": ", and_list(names)),
                    join("to keep one on, write --do 'apply ", rules().effects[*gone.begin()].name, " to self'"));
}

bool SweepPlanner::add_columns() {
  std::vector<std::string> labels;
  for (const std::string& text : request_.columns) {
    auto [label, formula] = split_column(text);
    const auto written = sweep_.texts_.parse(syntax::parse_formula, formula, "--column", problems_);
    if (!written) return false;
    sweep_.written_columns_.push_back(*written);
    labels.push_back(std::move(label));
  }
  for (size_t i = 0; i < written_.size(); ++i) {
    Role& role = sweep_.roles_[i];
    role.changes_pack = role.does == Role::SetsConstant || role.does == Role::SetsRules ||
                        (role.has_variable && constants_read(rules(), sweep_.plan_, {}, sweep_.axes[i].name));
  }
  sweep_.first_ = sweep_.make_edition(std::vector<uint32_t>(written_.size()), problems_);
  if (!sweep_.first_) return false;
  for (size_t i = 0; i < labels.size(); ++i) {
    const SweepColumn::End end = request_.ends.empty() ? SweepColumn::Only : request_.ends[i];
    std::optional<SweepColumn> column = make_column(rules(), labels[i], sweep_.first_->columns[i], end, problems_);
    if (!column) return false;
    sweep_.columns.push_back(std::move(*column));
  }
  for (size_t i = 0; i < written_.size() && !labels.empty(); ++i) {
    if (!check_is_used(i)) return false;
  }
  return true;
}

bool SweepPlanner::check_is_used(size_t index) {
  const std::string& name = sweep_.axes[index].name;
  const auto reads = [&](const syntax::Expr* formula) {
    return std::ranges::count(mentions_in(*formula), name, &Mention::name) > 0;
  };
  const auto reads_in_items = [&](const syntax::Axis& other) {
    return &other != &written_[index] && std::ranges::any_of(other.items, reads);
  };
  return sweep_.roles_[index].does != Role::IsVariable || sweep_.plan_.reads(name) ||
         std::ranges::any_of(sweep_.written_columns_, reads) || std::ranges::any_of(written_, reads_in_items) ||
         problems_.wrong_call(join(quote(name), " is no input, and no formula uses it"),
                              nearest_input(name, "use it in WHO or in a column"));
}

std::string SweepPlanner::nearest_input(const std::string& name, std::string_view otherwise) const {
  Suggestion suggestion(name);
  for (const Id kind : {sweep_.who_kind, world_kind}) {
    if (kind == no_id) continue;
    for (const Definition* definition : rules().kinds[kind].definitions) {
      if (definition->stored()) suggestion.consider(rules().members[definition->member].name);
    }
  }
  for (const Constant& constant : rules().constants) suggestion.consider(constant.name);
  for (const Kind& kind : rules().kinds) suggestion.consider(kind.name);
  for (const Effect& effect : rules().effects) suggestion.consider(effect.name);
  return suggestion.hint(otherwise);
}

}  // namespace sw
