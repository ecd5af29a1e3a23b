// The part of SweepPlanner that makes WHO, with the swept inputs, effects and stand-ins in place.
#include <map>
#include "analysis/sweep/planner.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {

bool SweepPlanner::find_who() {
  if (request_.setup.who.empty()) return true;
  Problems found;
  who_ = compile(request_.setup.who, "WHO", found);
  if (!who_) {
    // What it could not find may be a name whose own mistake is the cause.
    for (const std::string& step : waiting_) {
      const bool names_it = !name_bound_by(step).empty() && step.find("self") == std::string::npos;
      if (names_it && !add_step(step, problems_)) return false;
    }
    for (size_t i = 0; i < roles_.size(); ++i) {
      if (sweep_.axes[i].named && !roles_[i].read && !read_late(i)) return false;
    }
    return problems_.add(found.list());
  }
  if (who_->type.tag != Type::Entity) {
    return problems_.wrong_call(
        join("WHO must be an entity, but ", quote(request_.setup.who), " is ", describe_type(rules_, who_->type)));
  }
  sweep_.who_kind = who_->type.of;
  const Expr& who = *who_->formula;
  const bool plain = who.node == Node::Create && own_arguments(rules_, who).empty() && own_effects(rules_, who).empty();
  if (!plain) {
    sweep_.who_title = request_.setup.who;
  } else if (who.preset != no_id) {
    sweep_.who_title = rules_.presets[who.preset].title();
  } else if (who.id != root_kind) {
    sweep_.who_title = rules_.kinds[who.id].title();
  }
  return true;
}

// Swept inputs and effects are written into WHO itself where that is a creation, so that its pools fill and its
// effects' requirements are checked with them in place.
bool SweepPlanner::add_who() {
  if (!who_) return true;
  Task task;
  double variants = 1;
  for (size_t i = 0; i < roles_.size(); ++i) {
    if (roles_[i].does != Role::Worn && roles_[i].does != Role::Self) continue;
    task.chosen_by.push_back(i);
    variants *= sweep_.axes[i].size();
  }
  constexpr double most_variants = 20'000;
  if (variants > most_variants) {
    return problems_.wrong_call(join("this sweep has ", grouped_digits(variants), " combinations of presets and ",
                                     "effects, and the limit is ", grouped_digits(most_variants)));
  }
  for (size_t variant = 0; variant < static_cast<size_t>(variants); ++variant) {
    std::vector<const Point*> chosen(roles_.size());
    size_t rest = variant;
    for (size_t i = task.chosen_by.size(); i-- > 0; rest /= sweep_.axes[task.chosen_by[i]].points.size()) {
      const std::vector<Point>& points = sweep_.axes[task.chosen_by[i]].points;
      chosen[task.chosen_by[i]] = &points[rest % points.size()];
    }
    const std::string text = who_->formula->node == Node::Create ? who_text(chosen) : "";
    task.snippets.push_back(text.empty() ? who_ : compile(text, "WHO", problems_));
    if (!task.snippets.back()) return false;
  }
  Type type = who_->type;
  for (size_t i = 0; i < roles_.size(); ++i) {
    if (roles_[i].does == Role::Self) type = sweep_.axes[i].type;
  }
  task.variable = bind("self", type);
  sweep_.tasks_.push_back(std::move(task));
  return add_worn_effects();
}

// Empty if no axis alters it.
std::string SweepPlanner::who_text(const std::vector<const Point*>& chosen) const {
  const Expr* head = who_->formula;
  std::vector<const Expr*> creations = {head};
  std::map<Id, std::string> arguments;
  std::vector<std::string> worn;
  bool altered = false;
  for (size_t i = 0; i < roles_.size(); ++i) {
    const Role& role = roles_[i];
    if (role.does == Role::Input) arguments[role.member] = sweep_.variables_[role.variable].name;
    if (role.does == Role::Worn && chosen[i]->effect != no_id) worn.push_back(chosen[i]->text);
    if (role.does == Role::Self) creations.insert(creations.begin(), head = chosen[i]->maker->formula);
    altered = altered || role.does == Role::Input || chosen[i];
  }
  if (!altered || head->node != Node::Create) return "";

  Printer printer(rules_);
  std::vector<std::string> effects;
  for (const Expr* creation : creations) {
    for (const auto& [id, value] : own_arguments(rules_, *creation)) arguments.emplace(id, printer.formula(*value));
    for (const Expr* apply : own_effects(rules_, *creation)) effects.push_back(printer.effect(*apply));
  }
  effects.insert(effects.end(), worn.begin(), worn.end());
  std::vector<std::string> pairs;
  pairs.reserve(arguments.size());
  for (const auto& [id, value] : arguments) pairs.push_back(join(rules_.members[id].name, " = ", value));
  return join(head->preset == no_id ? rules_.kinds[head->id].name : rules_.presets[head->preset].name, "(",
              comma_list(pairs), ")", effects.empty() ? "" : join(" with [", comma_list(effects), "]"));
}

bool SweepPlanner::add_worn_effects() {
  const bool created = who_->formula->node == Node::Create;
  for (size_t i = 0; i < roles_.size(); ++i) {
    const Axis& axis = sweep_.axes[i];
    if (roles_[i].does == Role::Self && !created) {
      return problems_.wrong_call(join("--over ", axis.name, " takes the place of WHO, which must then be a kind"));
    }
    if (roles_[i].does != Role::Worn) continue;
    if (!created && !add_for_each_effect(i, "apply ", " to self", SnippetRequest::Statements, false)) return false;
    // Without a name of its own, the family's name already reads the instance.
    if (!axis.named || axis.type.tag != Type::Instance) continue;
    if (!add_for_each_effect(i, "newest(e in self.", ")", SnippetRequest::Formula, true)) return false;
    sweep_.tasks_.back().variable = bind(axis.name, axis.type);
  }
  return true;
}

bool SweepPlanner::add_for_each_effect(size_t index, std::string_view before, std::string_view after,
                                       SnippetRequest::Form form, bool name_only) {
  Task task{{index}, {}};
  for (const Point& point : sweep_.axes[index].points) {
    auto& snippet = task.snippets.emplace_back();
    if (point.effect == no_id) continue;
    const std::string& effect = name_only ? rules_.effects[point.effect].name : point.text;
    if (!(snippet = compile(join(before, effect, after), "--over", problems_, form))) return false;
  }
  sweep_.tasks_.push_back(std::move(task));
  return true;
}

bool SweepPlanner::is_member_of_who(const std::string& name) const {
  return who_ && rules_.find_member(sweep_.who_kind, name) != no_id;
}

}  // namespace sw
