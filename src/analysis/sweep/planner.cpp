// From the words of a request to a Sweep: what each axis changes, and in which order a case is set up.
#include <algorithm>

#include "analysis/sweep/sweep.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"
#include "rules/describe.h"

namespace sw {

class SweepPlanner {
 public:
  SweepPlanner(Sandbox& sandbox, const SweepRequest& request, Sweep& sweep, Problems& problems)
      : sandbox_(sandbox), rules_(sandbox.pack().rules), request_(request), sweep_(sweep), problems_(problems) {}

  bool plan() {
    for (const std::string& text : request_.over) {
      if (!add_axis(text)) return false;
    }
    waiting_ = request_.setup.steps;
    add_ready_steps();
    if (!find_who() || !settle_axes() || !add_who()) return false;
    add_ready_steps();
    if (!waiting_.empty()) return add_step(waiting_.front(), problems_);
    return add_assignments() && add_wait() && add_columns() && check_axes_are_used();
  }

 private:
  using Task = Sweep::Task;

  // What an axis does with each of its points.
  struct Role {
    enum Does : uint8_t { Variable, Input, WorldInput, Assignment, Worn, Self };

    Does does = Variable;
    std::string values;
    bool read = false;
    Id variable = no_id;
    Id member = no_id;
  };

  Id bind(const std::string& name, Type type) {
    // A later name hides an earlier one, which snippets that are already compiled still use.
    for (auto& variable : sweep_.variables_) {
      if (variable.name == name) variable.name += " (hidden)";
    }
    sweep_.variables_.push_back({name, type});
    return static_cast<Id>(sweep_.variables_.size() - 1);
  }

  std::shared_ptr<Snippet> compile(const std::string& text, const std::string& name, Problems& problems,
                                   SnippetRequest::Form form = SnippetRequest::Formula) {
    CompiledSnippet compiled = compile_snippet(sandbox_.pack(), {text, name, form, sweep_.variables_});
    if (!compiled.snippet) {
      problems.add(compiled.diagnostics);
      return nullptr;
    }
    const std::vector<const Local*>& locals = compiled.snippet->variables;
    used_.resize(locals.size());
    for (const Expr& expr : compiled.snippet->tree.exprs) {
      const auto found = std::ranges::find(locals, expr.local);
      if (expr.node == Node::Local && found != locals.end()) used_[found - locals.begin()] = true;
    }
    return compiled.snippet;
  }

  bool add_statement(const std::string& text, const std::string& name, Problems& problems, bool first = false) {
    auto snippet = compile(text, name, problems, SnippetRequest::Statements);
    if (snippet) sweep_.tasks_.insert(first ? sweep_.tasks_.begin() : sweep_.tasks_.end(), Task{{}, {snippet}});
    return snippet != nullptr;
  }

  // An axis whose values speak for themselves is read now, so that WHO and `let` can use it. The others must wait
  // until it is known whose input they are.
  bool add_axis(const std::string& text) {
    Axis& axis = sweep_.axes.emplace_back();
    Role& role = roles_.emplace_back();
    const size_t equals = find_outside_brackets(text, "=");
    axis.named = equals != std::string::npos;
    axis.name = without_margins(text.substr(0, equals));
    role.values = axis.named ? without_margins(text.substr(equals + 1)) : axis.name;
    if (axis.name.empty() || (axis.named && !is_path(axis.name))) {
      return problems_.wrong_call(join("--over ", quote(text), " does not start with a name"),
                                  "write it as in 'level=1..30' or 'foe=enemy'");
    }
    if (std::ranges::count(sweep_.axes, axis.name, &Axis::name) > 1) {
      return problems_.wrong_call(join("--over names ", quote(axis.name), " twice"));
    }
    Problems put_off;
    Axis attempt = axis;
    if (axis.named && AxisReader(sandbox_, put_off).read(role.values, {}, attempt)) {
      axis = std::move(attempt);
      finish_reading(sweep_.axes.size() - 1);
    }
    return true;
  }

  static bool is_path(std::string_view text) {
    const bool starts_well = !text.empty() && (text[0] < '0' || text[0] > '9');
    return starts_well && std::ranges::all_of(text, [](char c) { return is_name_character(c) || c == '.'; });
  }

  void finish_reading(size_t index) {
    Axis& axis = sweep_.axes[index];
    Role& role = roles_[index];
    role.read = true;
    if (!is_path(axis.name)) axis.name = axis.of == Axis::Effects ? "effect" : "who";
    if (axis.title.empty()) axis.title = title_of(axis.name.substr(axis.name.find('.') + 1));
    if (axis.of == Axis::Effects) role.does = Role::Worn;
    if (axis.name == "self" && axis.of == Axis::Entities) role.does = Role::Self;
    if (role.does == Role::Worn || role.does == Role::Self) return;

    role.variable = bind(axis.name.find('.') == std::string::npos ? axis.name : join("swept_", index), axis.type);
    if (axis.of != Axis::Entities) return;
    Task& task = sweep_.tasks_.emplace_back(Task{{index}, {}, role.variable});
    for (const Point& point : axis.points) task.snippets.push_back(point.maker);
    // It is made before whatever may use it, and after the world's inputs are set.
    std::rotate(sweep_.tasks_.begin(), sweep_.tasks_.end() - 1, sweep_.tasks_.end());
  }

  static std::string title_of(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return capitalized(std::move(name));
  }

  // Steps run in order, but one that needs a later name waits for it. Statements never overtake each other.
  void add_ready_steps() {
    for (bool progress = true; progress;) {
      progress = false;
      bool blocked = false;
      for (size_t i = 0; i < waiting_.size() && !progress; ++i) {
        const bool statement = name_bound_by(waiting_[i]).empty();
        Problems put_off;
        progress = !(statement && blocked) && add_step(waiting_[i], put_off);
        if (progress) waiting_.erase(waiting_.begin() + static_cast<ptrdiff_t>(i));
        blocked = blocked || statement;
      }
    }
  }

  bool add_step(const std::string& text, Problems& problems) {
    const std::string name(name_bound_by(text));
    if (name.empty()) return add_statement(text, "--do", problems);
    auto snippet = compile(without_margins(text.substr(text.find('=') + 1)), "--let " + name, problems);
    if (!snippet) return false;
    sweep_.tasks_.push_back({{}, {snippet}, bind(name, snippet->type)});
    return true;
  }

  bool find_who() {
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
    const bool plain =
        who.node == Node::Create && own_arguments(rules_, who).empty() && own_effects(rules_, who).empty();
    if (!plain) {
      sweep_.who_title = request_.setup.who;
    } else if (who.preset != no_id) {
      sweep_.who_title = rules_.presets[who.preset].title();
    } else if (who.id != root_kind) {
      sweep_.who_title = rules_.kinds[who.id].title();
    }
    return true;
  }

  bool settle_axes() {
    for (size_t i = 0; i < roles_.size(); ++i) {
      if (!find_target(i) || (!roles_[i].read && !read_late(i))) return false;
      Axis& axis = sweep_.axes[i];
      const Role& role = roles_[i];
      sweep_.axis_variables_.push_back(role.variable);
      if ((role.does == Role::Worn || role.does == Role::Self) && !who_) {
        return problems_.wrong_call(join("--over ", axis.name, " needs a WHO"));
      }
      if (role.member == no_id) continue;
      const Member& member = rules_.members[role.member];
      axis.title = member.title();
      axis.display.percent = axis.display.percent || member.display.percent;
      if (!check_fit(axis, role)) return false;
    }
    return true;
  }

  // Finds the stored member that an axis sets, if there is one.
  bool find_target(size_t index) {
    const Axis& axis = sweep_.axes[index];
    Role& role = roles_[index];
    if (role.does != Role::Variable) return true;
    const size_t dot = axis.name.find('.');
    const std::string owner = dot == std::string::npos ? "" : axis.name.substr(0, dot);
    const std::string name = axis.name.substr(dot + 1);

    std::vector<std::pair<Id, Role::Does>> owners;
    if (who_ && (owner.empty() || owner == "self")) owners.emplace_back(sweep_.who_kind, Role::Input);
    if (owner.empty() || owner == "world") owners.emplace_back(world_kind, Role::WorldInput);
    for (const auto& [known, type] : sweep_.variables_) {
      if (known == owner && type.tag == Type::Entity) owners.emplace_back(type.of, Role::Assignment);
    }
    if (!owner.empty()) role.does = Role::Assignment;
    for (const auto& [kind, does] : owners) {
      const Id member = rules_.find_member(kind, name);
      if (member == no_id) continue;
      if (!rules_.definition(kind, member).stored()) {
        if (role.read && is_used(role)) return true;  // WHO takes it as an argument.
        return problems_.wrong_call(join(quote(name), " is worked out by the rules, so it cannot be an axis"),
                                    "run through an input that it depends on");
      }
      role.does = does;
      role.member = member;
      domains_[index] = rules_.definition(kind, member).domain;
      break;
    }
    return true;
  }

  bool read_late(size_t index) {
    Axis& axis = sweep_.axes[index];
    Role& role = roles_[index];
    AxisReader reader(sandbox_, problems_);
    const bool is_input = role.member != no_id;
    if (!axis.named && !is_input && is_path(axis.name) && !names_values(axis.name)) return unknown_axis(axis);
    const bool read = is_input && !axis.named
                          ? reader.read_domain(domains_[index], axis)
                          : reader.read(role.values, is_input ? domains_[index].type : Type{}, axis);
    if (!read) return false;
    if (!axis.named && !is_path(axis.name) && axis.of == Axis::Values) {
      return problems_.wrong_call(join("--over ", quote(axis.name), " does not say what takes these values"),
                                  join("write a name first, as in 'level=", axis.name, "'"));
    }
    // Unnamed presets of WHO's own kind stand in for it.
    if (!axis.named && axis.of == Axis::Entities && who_ && rules_.is_a(axis.type.of, sweep_.who_kind)) {
      role.does = Role::Self;
    }
    finish_reading(index);
    return true;
  }

  [[nodiscard]] bool names_values(const std::string& name) const {
    const auto is = [&](Sort sort) { return rules_.find(sort, name) != no_id; };
    return is(Sort::Enum) || is(Sort::Kind) || is(Sort::Effect) || is(Sort::Preset);
  }

  [[nodiscard]] std::string nearest_input(const std::string& name, std::string_view otherwise) const {
    Suggestion suggestion(name);
    for (const Id kind : {sweep_.who_kind, world_kind}) {
      if (kind == no_id) continue;
      for (const Definition* definition : rules_.kinds[kind].definitions) {
        if (definition->stored()) suggestion.consider(rules_.members[definition->member].name);
      }
    }
    for (const Kind& kind : rules_.kinds) suggestion.consider(kind.name);
    for (const Effect& effect : rules_.effects) suggestion.consider(effect.name);
    return suggestion.hint(otherwise);
  }

  bool unknown_axis(const Axis& axis) {
    return problems_.wrong_call(join("there is no input, enum, kind or family ", quote(axis.name), " to run through"),
                                nearest_input(axis.name, "give values, as in 'level=1..30'"));
  }

  bool check_fit(const Axis& axis, const Role& role) {
    const Domain& domain = domains_[&role - roles_.data()];
    if (axis.of != Axis::Values || axis.type != number_type || domain.type != number_type) return true;
    // A range fits if its first two values and its last do.
    const auto count = static_cast<size_t>(std::min(axis.size(), Sweep::most_cells));
    for (size_t i = 0; i < count && axis.size() <= Sweep::most_cells; ++i) {
      if (axis.points.empty() && i == 2) i = count - 1;
      Value value = axis.value(i);
      if (!domain.admit(value)) return problems_.wrong_call(describe_misfit(axis.name, domain, value));
    }
    return true;
  }

  // Swept inputs and effects are written into WHO itself where that is a creation, so that its pools fill and its
  // effects' requirements are checked with them in place.
  bool add_who() {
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
  [[nodiscard]] std::string who_text(const std::vector<const Point*>& chosen) const {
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

  bool add_worn_effects() {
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

  bool add_for_each_effect(size_t index, std::string_view before, std::string_view after, SnippetRequest::Form form,
                           bool name_only) {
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

  bool add_assignments() {
    for (size_t i = 0; i < roles_.size(); ++i) {
      const Role& role = roles_[i];
      if (role.does == Role::Variable || role.variable == no_id) continue;
      // From here on the name means the member again, with its modifiers.
      const std::string variable = sweep_.variables_[role.variable].name = join("swept_", i);
      if (role.does == Role::Input && who_->formula->node == Node::Create) continue;
      const bool of_world = role.does == Role::WorldInput;
      const std::string target = role.does == Role::Assignment
                                     ? sweep_.axes[i].name
                                     : join(of_world ? "world." : "self.", rules_.members[role.member].name);
      if (!add_statement(join(target, " = ", variable), "--over", problems_, of_world)) return false;
      if (of_world && sweep_.axes[i].name.find('.') == std::string::npos && !is_member_of_who(sweep_.axes[i].name)) {
        sweep_.variables_[role.variable].name = sweep_.axes[i].name;
      }
    }
    return true;
  }

  [[nodiscard]] bool is_member_of_who(const std::string& name) const {
    return who_ && rules_.find_member(sweep_.who_kind, name) != no_id;
  }

  bool add_wait() {
    const std::string& after = request_.setup.after;
    return after.empty() || add_statement(join("wait ", after), "--after", problems_);
  }

  bool add_columns() {
    for (const std::string& text : request_.columns) {
      const auto [label, formula] = split_column(text);
      auto snippet = compile(formula, "--column", problems_);
      std::optional<SweepColumn> column = snippet ? make_column(rules_, label, snippet, problems_) : std::nullopt;
      if (!column) return false;
      sweep_.columns.push_back(std::move(*column));
    }
    return true;
  }

  [[nodiscard]] bool is_used(const Role& role) const { return role.variable < used_.size() && used_[role.variable]; }

  bool check_axes_are_used() {
    for (size_t i = 0; i < roles_.size(); ++i) {
      if (roles_[i].does != Role::Variable || is_used(roles_[i]) || sweep_.columns.empty()) continue;
      const std::string& name = sweep_.axes[i].name;
      return problems_.wrong_call(join(quote(name), " is no input, and no formula uses it"),
                                  nearest_input(name, "use it in WHO or in a column"));
    }
    return true;
  }

  Sandbox& sandbox_;
  const Rules& rules_;
  const SweepRequest& request_;
  Sweep& sweep_;
  Problems& problems_;
  std::vector<Role> roles_;
  std::map<size_t, Domain> domains_;  // By axis, for those that set a member.
  std::vector<std::string> waiting_;
  std::vector<bool> used_;  // By variable.
  std::shared_ptr<Snippet> who_;
};

std::unique_ptr<Sweep> Sweep::prepare(Sandbox& sandbox, const SweepRequest& request, Problems& problems) {
  auto sweep = std::make_unique<Sweep>();
  return SweepPlanner(sandbox, request, *sweep, problems).plan() ? std::move(sweep) : nullptr;
}

}  // namespace sw
