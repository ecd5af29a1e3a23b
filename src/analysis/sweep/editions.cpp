// The part of Sweep that writes the points of its axes into the plan of the set-up, and compiles that.
#include "analysis/setup/constants.h"
#include "analysis/setup/written_out.h"
#include "analysis/sweep/sweep.h"
#include "base/text.h"

namespace sw {
namespace {

// What holds an axis's point, whatever else its own name may come to mean.
std::string swept_name(size_t axis) { return join("swept__", axis); }

// For an entity that no `let` creates. A pool that was full stays full, as it would be on a new entity.
std::string assignment_text(const Rules& rules, const std::string& owner, Id kind, const std::string& target,
                            const std::string& value) {
  std::string before;
  std::string after;
  for (size_t i = 0; kind != no_id && i < rules.kinds[kind].definitions.size(); ++i) {
    const Definition& pool = *rules.kinds[kind].definitions[i];
    const Member& member = rules.members[pool.member];
    if (pool.form != Form::Pool || !pool.high || pool.base || join(owner, ".", member.name) == target) continue;
    const Id first = member.stores_cells() ? member.first_cell : pool.member;
    for (Id id = first; id < first + std::max<Id>(member.cell_count, 1); ++id) {
      const std::string amount = join(owner, ".", rules.member(id).name);
      if (amount == target) continue;
      before += join("let swept__full_", id, " = ", amount, " >= ", amount, ".max\n");
      after += join("\nif swept__full_", id, " { ", amount, " = ", amount, ".max }");
    }
  }
  return join("if true {\n", before, target, " = ", value, after, "\n}");
}

class PlanEditor {
 public:
  PlanEditor(SetupPlan& plan, TypedTexts& texts, Problems& problems)
      : plan_(plan), texts_(texts), problems_(problems) {}

  void add_first(const std::string& text) {
    plan_.steps.insert(plan_.steps.begin() + added_first_++, {statements(text)});
  }

  // Right after the `let` of a name. If there is none, then once all is in place, but before any time passes.
  void add_after(std::string_view name, const std::string& text) {
    const syntax::Block added = statements(text);
    if (const size_t binder = plan_.binder_of(name); binder < plan_.steps.size()) {
      syntax::Block& block = plan_.steps[binder].statements;
      block.insert(std::ranges::find(block, let_of(block, name)) + 1, added.begin(), added.end());
    } else {
      plan_.steps.insert(std::ranges::find(plan_.steps, SetupPlan::Step::Last, &SetupPlan::Step::turn),
                         {added, SetupPlan::Step::Last});
    }
  }

  // Writes the creation in a name's `let` again, as `change` leaves it.
  void rewrite(std::string_view name, const std::function<void(Who&, syntax::Stmt&)>& change) {
    syntax::Block& block = plan_.steps[plan_.binder_of(name)].statements;
    const syntax::Stmt*& slot = *std::ranges::find(block, let_of(block, name));
    syntax::Stmt& let = texts_.store.stmts.emplace_back(*slot);
    Who who = Who::of(*let.value);
    change(who, let);
    let.value = formula(who.text(), let.value->place.source->name()).value_or(let.value);
    slot = &let;
  }

  std::optional<const syntax::Expr*> formula(const std::string& text, const std::string& origin) {
    auto parsed = texts_.parse(syntax::parse_formula, text, origin, problems_);
    sound = sound && parsed;
    return parsed;
  }

  bool sound = true;

 private:
  syntax::Block statements(const std::string& text) {
    auto parsed = texts_.parse(syntax::parse_statements, text, "--over", problems_);
    sound = sound && parsed;
    return parsed.value_or(syntax::Block());
  }

  SetupPlan& plan_;
  TypedTexts& texts_;
  Problems& problems_;
  ptrdiff_t added_first_ = 0;
};

}  // namespace

// Two for each axis of values: its swept_name, and its own name if formulas may use that.
SetupPlan::Variables Sweep::given_variables() const {
  SetupPlan::Variables given;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (!roles_[i].read || axes[i].of != Axis::Values) continue;
    given.push_back({swept_name(i), axes[i].type});
    given.push_back({roles_[i].has_variable ? axes[i].name : "", axes[i].type});
  }
  return given;
}

void Sweep::given_values(std::span<const uint32_t> position, std::vector<Value>& values) const {
  for (size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].of == Axis::Values) values.insert(values.end(), 2, axes[i].value(position[i]));
  }
}

// Inputs and effects go into the creation itself, so that its pools fill and its effects' requirements are checked with
// them in place.
std::optional<SetupPlan> Sweep::plan_at(const Rules& rules, std::span<const uint32_t> position, TypedTexts& texts,
                                        Problems& problems) const {
  SetupPlan plan = plan_;
  PlanEditor editor(plan, texts, problems);
  const auto each_axis = [&](const auto& visit) {
    for (size_t i = 0; i < axes.size(); ++i) {
      if (roles_[i].read) visit(axes[i], roles_[i], swept_name(i), axes[i].point(position[i]));
    }
  };
  const auto assignment = [&](const Axis& axis, const Role& role, const std::string& swept) {
    const std::string target =
        role.member == no_id ? axis.name : join(role.owner.path, ".", rules.member(role.member).name);
    return assignment_text(rules, role.owner.path, role.owner.kind, target, swept);
  };

  // The world is as it should be before any entity is made.
  each_axis([&](const Axis& axis, const Role& role, const std::string& swept, const Point&) {
    if (role.does == Role::SetsConstant) editor.add_first(join("let ", axis.name, " = ", swept));
    if (role.owner.path == "world" && axis.of == Axis::Values) editor.add_first(assignment(axis, role, swept));
  });
  each_axis([&](const Axis& axis, const Role& role, const std::string& swept, const Point& point) {
    if (axis.of != Axis::Entities || axis.name == "self" || role.does == Role::StandsIn) return;
    editor.add_first(join("let ", swept, ": ", rules.kinds[axis.type.of].name, " = ", point.text));
    if (role.has_variable) editor.add_first(join("let ", axis.name, " = ", swept));
    if (role.owner.path == "world") editor.add_first(assignment(axis, role, swept));
  });
  each_axis([&](const Axis& axis, const Role& role, const std::string&, const Point& point) {
    const auto written = role.does == Role::StandsIn ? editor.formula(point.text, "--over") : std::nullopt;
    if (!written) return;
    editor.rewrite(role.owner.creation, [&](Who& who, syntax::Stmt& let) {
      const Who stand_in = Who::of(**written);
      who.head.callee = stand_in.head.callee;
      who.overrule(stand_in.head.arguments);
      who.effects.insert(who.effects.begin(), stand_in.effects.begin(), stand_in.effects.end());
      let.type = {{rules.kinds[axis.type.of].name}};
    });
  });
  if (!left_off_.empty()) editor.rewrite("self", [&](Who& who, syntax::Stmt&) { leave_off(rules, who, left_off_); });
  each_axis([&](const Axis&, const Role& role, const std::string&, const Point&) {
    if (!role.rivals.empty())
      editor.rewrite(role.owner.creation, [&](Who& who, syntax::Stmt&) { take_off(rules, who, role.rivals); });
  });
  each_axis([&](const Axis& axis, const Role& role, const std::string&, const Point& point) {
    const std::string& creation = role.owner.creation;
    if (role.does == Role::IsWorn) {
      const bool is_none = point.effect == no_id;
      // Without a name of its own, the family's name already reads the instance.
      if (axis.named && axis.type.tag == Type::Instance) {
        editor.add_after("self",
                         join("let ", axis.name, ": ", rules.effects[axis.type.of].name, " = ",
                              is_none ? "none" : join("newest(e in self.", rules.effects[point.effect].name, ")")));
      }
      if (!is_none && creation.empty()) editor.add_after("self", join("apply ", point.text, " to self"));
      if (!is_none && !creation.empty())
        editor.rewrite(creation, [&](Who& who, syntax::Stmt&) { who.effects.push_back(point.text); });
    }
  });
  each_axis([&](const Axis& axis, const Role& role, const std::string& swept, const Point&) {
    if (role.member != no_id && !role.owner.creation.empty()) {
      editor.rewrite(role.owner.creation,
                     [&](Who& who, syntax::Stmt&) { who.overrule({{rules.member(role.member).name, swept}}); });
    } else if (role.does == Role::SetsMember && role.owner.path != "world") {
      editor.add_after(role.owner.path, assignment(axis, role, swept));
    }
  });
  return editor.sound ? std::optional(std::move(plan)) : std::nullopt;
}

std::shared_ptr<const Pack> Sweep::pack_at(std::span<const uint32_t> position, Problems& problems) const {
  std::string lines;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (roles_[i].does == Role::SetsRules) lines += roles_[i].tunable.line(pack_->rules, axes[i].value(position[i]));
  }
  if (lines.empty()) return pack_;
  const Loaded amended = amend_remembered(pack_, "--over", lines);
  if (!amended.pack) problems.add(amended.diagnostics);
  return amended.pack;
}

std::shared_ptr<const Sweep::Edition> Sweep::make_edition(std::span<const uint32_t> position,
                                                          Problems& problems) const {
  auto edition = std::make_shared<Edition>();
  const std::shared_ptr<const Pack> pack = pack_at(position, problems);
  if (!pack) return nullptr;
  std::optional<SetupPlan> plan = plan_at(pack->rules, position, edition->texts, problems);
  const SetupPlan::Variables given = given_variables();
  std::vector<Value> values;
  given_values(position, values);
  if (plan) edition->pack = set_constants(pack, *plan, given, values, options_, problems);
  edition->steps = edition->pack ? plan->compile(*edition->pack, given, problems) : nullptr;
  if (!edition->steps) return nullptr;
  if (first_ && first_->pack == edition->pack) {
    edition->columns = first_->columns;
    return edition;
  }

  SnippetRequest request;
  for (const Local* variable : edition->steps->variables)
    request.variables.push_back({variable->name, variable->domain.type});
  // To a column, the name of WHO's swept input means the member again, with its modifiers.
  for (size_t i = 0; i < axes.size(); ++i) {
    if (!roles_[i].has_variable || roles_[i].owner.path != "self") continue;
    std::ranges::find(request.variables, axes[i].name, &SnippetRequest::Variable::name)->name.clear();
  }
  for (const syntax::Expr* written : written_columns_) {
    request.written = written;
    const CompiledSnippet column = compile_snippet(*edition->pack, request);
    if (!problems.add(column.diagnostics)) return nullptr;
    edition->columns.push_back(column.snippet);
  }
  return edition;
}

int Sweep::cost_of_step(size_t axis) const {
  return roles_[axis].changes_pack ? 2 : axes[axis].of != Axis::Values ? 1 : 0;
}

std::shared_ptr<const Sweep::Edition> Sweep::edition_at(std::span<const uint32_t> position, Problems& problems) const {
  std::vector<uint32_t> key(position.begin(), position.end());
  for (size_t i = 0; i < key.size(); ++i) key[i] = cost_of_step(i) > 0 ? key[i] : 0;
  if (std::ranges::all_of(key, std::logical_not())) return first_;
  std::unique_lock lock(mutex_);
  if (const auto found = editions_.find(key); found != editions_.end()) return found->second;
  lock.unlock();
  std::shared_ptr<const Edition> edition = make_edition(position, problems);
  lock.lock();
  if (editions_.size() >= (std::ranges::any_of(roles_, &Role::changes_pack) ? 16U : 1024U)) editions_.clear();
  if (edition) editions_.emplace(std::move(key), edition);
  return edition;
}

}  // namespace sw
