#include "analysis/session.h"

#include <algorithm>
#include <utility>

#include "analysis/odds/summary.h"
#include "analysis/setup/constants.h"
#include "analysis/setup/unread_draws.h"
#include "base/text.h"

namespace sw {

std::unique_ptr<Session> Session::make(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                       Problems& problems, const Progress& progress) {
  auto session = std::make_unique<Session>();
  MakeFailure failure;
  session->options_ = options;
  session->world_ = World::make(std::move(pack), options, &failure);
  if (!session->world_) {
    problems.add(failure.why);
    return nullptr;
  }
  session->fresh_generator_ = session->world_->state.storage.scalars.generator;
  session->explorer_.options.seed = options.seed;
  session->explorer_.options.progress = progress;
  session->world_->machine.explorer = &session->explorer_;
  return session;
}

std::unique_ptr<Session> Session::open(std::shared_ptr<const Pack> pack, const Setup& setup, Problems& problems,
                                       const Progress& progress, Need need) {
  auto texts = std::make_shared<TypedTexts>();
  std::optional<SetupPlan> plan = SetupPlan::read(pack->rules, setup, *texts, problems);
  pack = plan ? set_constants(std::move(pack), *plan, {}, {}, setup.world, problems) : nullptr;
  std::unique_ptr<Session> session = pack ? make(pack, setup.world, problems, progress) : nullptr;
  if (!session || !session->start_from(setup.saves, problems)) return nullptr;

  const SavedWorld& saved = session->saved();
  std::vector<std::string> asked = setup.saves.asked;
  const std::string implied = saved.implied_by(pack->rules, setup.who);
  if (!implied.empty()) {
    asked.push_back(implied);
    plan->set_who(implied, *texts, problems);
  }
  SetupPlan::Variables given;
  std::vector<Value> values;
  saved.bind(asked, given, values);
  Problems found;
  const std::shared_ptr<Snippet> steps = plan->compile(*pack, given, found);
  saved.report(pack->rules, found.list(), problems);
  if (!steps || !saved.check_creations(pack->rules, *steps, problems)) return nullptr;
  session->texts_ = std::move(texts);

  World& world = session->world();
  const Status status = session->set_up(steps, values);
  if (need == EveryWay && status != Status::Ok) {
    // A failure takes the generator back with the world, so only following the steps tells whether it was bad luck.
    const Failure failure = world.machine.failure;
    Odds odds;
    session->steps_drew_ =
        session->follow_from_fresh({}, {.type = number_type}, 0, odds) == Status::Ok && !odds.outcomes.empty();
    world.machine.failure = failure;
  }
  if (need == EveryWay && session->steps_drew_) return session;
  if (!session->check(status, problems)) return nullptr;
  if (setup.who.empty() && implied.empty()) return session;

  const Expr& who = *bound_value(*steps, "self");
  if (!world.exists(session->self())) {
    const bool made = is_reference(session->self());
    problems.error(made ? "the entity was destroyed before it could be asked about" : "this entity does not exist",
                   made ? "`statwright run` shows how" : "", made ? Place() : who.place);
    return nullptr;
  }
  const Rules& rules = session->rules();
  if (!saved.entities.empty() && who.node == Node::Create && who.preset != no_id &&
      who.place.text().find('(') == std::string_view::npos) {
    problems.warning("this is a new entity, and not one from the save", "`statwright show` with no WHO lists those",
                     who.place);
  }
  session->title_ =
      who.preset != no_id ? rules.presets[who.preset].title() : rules.kinds[world.kind_of(session->self())].title();
  return session;
}

bool Session::start_from(const Saves& saves, Problems& problems) {
  if (saves.files.empty()) return true;
  auto saved = std::make_shared<SavedWorld>();
  if (!saved->load(*world_, saves, options_.seed, problems)) return false;
  saved_ = std::move(saved);
  fresh_generator_ = world_->state.storage.scalars.generator;
  return check(world_->take_snapshot(loaded_.emplace()), problems);
}

Status Session::set_up(std::shared_ptr<const Snippet> steps, std::span<const Value> given) {
  if (steps != steps_) {
    variables_.clear();
    for (const Local* variable : steps->variables) variables_.push_back({variable->name, variable->domain.type});
    steps_ = std::move(steps);
  }
  given_.assign(given.begin(), given.end());
  given_.resize(variables_.size(), none);
  values_ = given_;
  Value ignored = 0;
  const Status status = run(*steps_, ignored);
  steps_drew_ = has_drawn();
  if (status == Status::Ok) std::copy_n(world_->machine.thread.registers.begin(), values_.size(), values_.begin());
  return status;
}

std::unique_ptr<Session> Session::copy(Problems& problems) {
  Snapshot snapshot;
  if (!check(world_->take_snapshot(snapshot), problems)) return nullptr;
  std::unique_ptr<Session> twin = make(world_->shared_pack(), options_, problems);
  if (!twin || !twin->check(twin->world_->restore(snapshot), problems)) return nullptr;
  twin->explorer_.options = explorer_.options;
  twin->explorer_.options.progress = {.threads = 1};
  twin->title_ = title_;
  twin->saved_ = saved_;
  twin->variables_ = variables_;
  twin->values_ = values_;
  return twin;
}

Value Session::self() const {
  const auto found = std::ranges::find(variables_, "self", &SnippetRequest::Variable::name);
  return found == variables_.end() ? none : values_[found - variables_.begin()];
}

std::shared_ptr<Snippet> Session::compile(const std::string& text, const std::string& name, Problems& problems,
                                          SnippetRequest::Form form, Type expected) const {
  const CompiledSnippet compiled = compile_snippet(pack(), {text, name, form, variables_, expected});
  saved_->report(rules(), compiled.diagnostics, problems);
  return compiled.snippet && saved_->check_creations(rules(), *compiled.snippet, problems) ? compiled.snippet : nullptr;
}

Status Session::run(const Snippet& snippet, Value& result) {
  world_->machine.reported.clear();
  return world_->run(*snippet.entry, values_, result);
}

Status Session::answer(const Snippet& question, Value& result, Need need) {
  const Expr* formula = question.formula;
  const bool means_first = steps_drew_ || usual_trials > 0;
  if (!means_first && (need == OneWay || !(formula->does & does::draw))) return run(question, result);
  world_->machine.reported.clear();
  Snippet rest{.variables = question.variables};
  if (means_first) SW_TRY(work_out_means(question, formula, rest));
  SW_TRY(
      world_->run(formula == question.formula ? *question.entry : rest.lower_part(pack(), *formula), values_, result));
  if (need == OneWay || !has_drawn() || formula->node == Node::Constant) return Status::Ok;

  // A few trials are enough to show that it varies, but only following every outcome shows that it does not.
  constexpr uint64_t few = 8;
  Odds odds;
  SW_TRY(follow_from_fresh(question, *formula, few, odds));
  if (odds.outcomes.size() < 2 || !odds.mishaps.empty()) SW_TRY(follow_from_fresh(question, *formula, 0, odds));
  SW_TRY(odds.check(world_->machine));
  if (odds.outcomes.size() == 1) return Status::Ok;
  const std::string text = question.formula->place.excerpt();
  world_->machine.failure = {join(quote(text), steps_drew_ ? " depends on what the set-up draws" : " is random",
                                  ", so one value would say little"),
                             join("ask for `", question.type == bool_type ? "odds(" : "mean(", text, ")`"),
                             question.formula->place};
  return Status::Fault;
}

// Puts a constant in place of each outermost `mean()` and `odds()`. One inside a query is about that query's item.
// `lets` are those in sight. A mean takes them along, unless that would draw them anew.
Status Session::work_out_means(const Snippet& question, const Expr*& part, Snippet& scratch,
                               std::vector<const Expr*> lets) {
  if (!part || !(part->does & does::explore) || part->node == Node::Query ||
      (part->node == Node::Let && ((*part)[0].does & (does::draw | does::write | does::wait))))
    return Status::Ok;
  Expr& copy = scratch.tree.exprs.emplace_back(*part);
  part = &copy;
  if (copy.node != Node::Mean) {
    for (const Expr*& operand : copy.operands) {
      SW_TRY(work_out_means(question, operand, scratch, lets));
      if (copy.node == Node::Let) lets.push_back(&copy);
    }
    for (Assignment& argument : copy.arguments) SW_TRY(work_out_means(question, argument.value, scratch, lets));
    return Status::Ok;
  }
  for (const Expr*& operand : copy.operands) {
    for (auto let = lets.rbegin(); operand && let != lets.rend(); ++let) {
      Expr& around = scratch.tree.exprs.emplace_back(**let);
      around.type = operand->type;
      around.operands[1] = std::exchange(operand, &around);
    }
  }
  auto trials = static_cast<Value>(usual_trials);
  if (const Expr* count = copy.operands[1]) {
    SW_TRY(world_->run(scratch.lower_part(pack(), *count), values_, trials));
    if (!Domain{number_type, true, 1, 1e15}.admit(trials)) {
      world_->machine.failure = {"`trials` must be a whole number, 1 or more", {}, count->place};
      return Status::Fault;
    }
  }
  Odds odds;
  Value mean = 0;
  SW_TRY(follow(question, copy[0], static_cast<uint64_t>(trials), odds));
  SW_TRY(OddsExplorer::mean_of(odds, world_->machine, mean));
  copy = {.type = number_type, .value = mean, .place = copy.place};
  return Status::Ok;
}

Status Session::follow(const Snippet& question, const Expr& part, uint64_t trials, Odds& odds) {
  if (steps_drew_ || &part != question.formula) return follow_from_fresh(question, part, trials, odds);
  return explorer_.distribution(world_->machine, *question.entry, values_, trials, odds);
}

Status Session::follow_from_fresh(const Snippet& question, const Expr& part, uint64_t trials, Odds& odds) {
  Machine& machine = world_->machine;
  MakeFailure failure;
  if (!fresh_world_) {
    std::unique_ptr<World> made = World::make(world_->shared_pack(), options_, &failure);
    if (!made) return machine.fail(failure.status, failure.why.message, failure.why.hint);
    if (loaded_ && made->restore(*loaded_) != Status::Ok) return machine.out_of_memory();
    fresh_world_ = std::move(made);
  }
  Snippet steps{.variables = steps_->variables};
  steps.body = set_unread_draws_aside(rules(), steps_->body, part, steps.tree);
  const CompiledSnippet whole = compile_sequel(pack(), steps, question, part);
  if (!whole.snippet) return machine.fail(Status::Budget, whole.diagnostics.front().message);
  const Status status = explorer_.distribution(fresh_world_->machine, *whole.snippet->entry, given_, trials, odds);
  if (status != Status::Ok) machine.failure = fresh_world_->machine.failure;
  return status;
}

bool Session::evaluate(const Snippet& snippet, Value& result, Problems& problems) {
  return check(answer(snippet, result, OneWay), problems);
}

bool Session::check(Status status, Problems& problems) {
  const bool timers_fine = problems.add(world_->machine.reported);
  world_->machine.reported.clear();
  return (status == Status::Ok || problems.add(world_->error())) && timers_fine;
}

}  // namespace sw
