#include "analysis/session.h"

#include <algorithm>

#include "analysis/typed_text.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

constexpr std::string_view self_name = "self";

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

bool mentions_word(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !is_name_character(text[at - 1])) && (end == text.size() || !is_name_character(text[end])))
      return true;
  }
  return false;
}

}  // namespace

std::string_view name_bound_by(std::string_view step) {
  step = without_leading_spaces(step);
  if (!step.starts_with("let ") || step.find(';') != std::string_view::npos) return {};
  step = without_leading_spaces(step.substr(4));
  const std::string_view name =
      step.substr(0, std::find_if_not(step.begin(), step.end(), is_name_character) - step.begin());
  const std::string_view rest = without_leading_spaces(step.substr(name.size()));
  const bool is_name = !name.empty() && (name[0] < '0' || name[0] > '9');
  return is_name && rest.starts_with('=') && !rest.starts_with("==") ? name : std::string_view();
}

// A statement, or the formula for a name.
struct Session::Task {
  std::string name;  // Empty for a statement.
  std::string text;
  std::string origin;
};

std::unique_ptr<Session> Session::make(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                       Problems& problems) {
  auto session = std::make_unique<Session>();
  MakeFailure failure;
  session->options_ = options;
  session->world_ = World::make(std::move(pack), options, &failure);
  if (!session->world_) {
    problems.add(failure.why);
    return nullptr;
  }
  session->explorer_.options.seed = options.seed;
  session->world_->machine.explorer = &session->explorer_;
  return session;
}

std::unique_ptr<Session> Session::open(std::shared_ptr<const Pack> pack, const Setup& setup, Problems& problems,
                                       const Progress& progress) {
  std::unique_ptr<Session> session = make(std::move(pack), setup.world, problems);
  if (!session) return nullptr;
  session->explorer_.options.progress = progress;

  std::vector<Task> tasks;
  for (const std::string& step : setup.steps) {
    const std::string name(name_bound_by(step));
    if (name.empty()) {
      tasks.push_back({"", step, "--do"});
    } else {
      const std::string_view formula = without_leading_spaces(std::string_view(step).substr(step.find('=') + 1));
      tasks.push_back({name, std::string(formula), "--let " + name});
    }
  }
  if (!setup.who.empty()) tasks.push_back({std::string(self_name), setup.who, "WHO"});
  if (!session->carry_out(std::move(tasks), problems)) return nullptr;
  if (!setup.after.empty() && !session->wait(setup.after, problems)) return nullptr;
  if (!setup.who.empty() && !session->world_->exists(session->self())) {
    problems.error("the entity was destroyed before it could be asked about", "`statwright run` shows how");
    return nullptr;
  }
  return session;
}

std::unique_ptr<Session> Session::copy(Problems& problems) {
  Snapshot snapshot;
  if (!check(world_->take_snapshot(snapshot), problems)) return nullptr;
  std::unique_ptr<Session> twin = make(world_->shared_pack(), options_, problems);
  if (!twin || !twin->check(twin->world_->restore(snapshot), problems)) return nullptr;
  twin->explorer_.options = explorer_.options;
  twin->explorer_.options.progress = {.threads = 1};
  twin->title_ = title_;
  twin->variables_ = variables_;
  twin->values_ = values_;
  return twin;
}

// Again and again, runs the first task that compiles with the names there are.
bool Session::carry_out(std::vector<Task> tasks, Problems& problems) {
  while (!tasks.empty()) {
    Problems culprit;
    bool culprit_is_independent = false;
    bool statement_waits = false;
    std::shared_ptr<Snippet> ready;
    auto task = tasks.begin();
    for (; task != tasks.end(); ++task) {
      const bool is_statement = task->name.empty();
      if (is_statement && statement_waits) continue;
      Problems attempt;
      ready = compile(task->text, task->origin, attempt,
                      is_statement ? SnippetRequest::Statements : SnippetRequest::Formula);
      if (ready) {
        problems.add(attempt.list());
        break;
      }
      statement_waits = statement_waits || is_statement;

      // If none compiles, the mistake is most likely in a name's formula that needs no other missing name.
      const bool independent = !is_statement && std::none_of(tasks.begin(), tasks.end(), [&](const Task& other) {
        return &other != &*task && !other.name.empty() && mentions_word(task->text, other.name);
      });
      const bool blocks_others = independent && (task->name == self_name || !culprit_is_independent);
      if (!culprit.failed() || blocks_others) {
        culprit = attempt;
        culprit_is_independent = independent;
      }
    }
    if (!ready) return problems.add(culprit.list());
    if (!carry_out(*task, *ready, problems)) return false;
    tasks.erase(task);
  }
  return true;
}

bool Session::carry_out(const Task& task, const Snippet& snippet, Problems& problems) {
  const bool is_self = task.name == self_name;
  if (is_self && snippet.type.tag != Type::Entity) {
    return problems.error(join("this should be an entity, but it is ", describe_type(rules(), snippet.type)),
                          "name a kind or a preset, as in `entity()` or `entity() with [an_effect]`",
                          snippet.formula->place);
  }
  if (!task.name.empty() && snippet.type.tag == Type::Void) {
    return problems.error(join("this gives no value to call ", quote(task.name)), "run it with --do",
                          snippet.formula->place);
  }
  Value value = 0;
  if (!evaluate(snippet, value, problems)) return false;
  if (is_self) {
    if (!world_->exists(value)) return problems.error("this entity does not exist", {}, snippet.formula->place);
    const Id preset = snippet.formula->node == Node::Create ? snippet.formula->preset : no_id;
    title_ = preset != no_id ? rules().presets[preset].title() : rules().kinds[world_->kind_of(value)].title();
  }
  if (!task.name.empty()) bind(task.name, snippet.type, value);
  return true;
}

bool Session::wait(const std::string& duration, Problems& problems) {
  const std::shared_ptr<Snippet> statement =
      compile("wait " + duration, "--after", problems, SnippetRequest::Statements);
  Value ignored = 0;
  return statement && evaluate(*statement, ignored, problems);
}

Value Session::self() const {
  for (size_t i = 0; i < variables_.size(); ++i) {
    if (variables_[i].name == self_name) return values_[i];
  }
  return none;
}

size_t Session::bind(const std::string& name, Type type, Value value) {
  size_t position = 0;
  while (position < variables_.size() && variables_[position].name != name) ++position;
  if (position == variables_.size()) {
    variables_.emplace_back();
    values_.emplace_back();
  }
  variables_[position] = {name, type};
  values_[position] = value;
  return position;
}

std::shared_ptr<Snippet> Session::compile(const std::string& text, const std::string& name, Problems& problems,
                                          SnippetRequest::Form form, Type expected) const {
  const CompiledSnippet compiled = compile_snippet(pack(), {text, name, form, variables_, expected});
  problems.add(compiled.diagnostics);
  return compiled.snippet;
}

Status Session::run(const Snippet& snippet, Value& result) {
  world_->machine.reported.clear();
  // Names that were bound after it was compiled are not its business.
  return world_->run(*snippet.entry, std::span(values_).first(std::min(values_.size(), snippet.variables.size())),
                     result);
}

bool Session::evaluate(const Snippet& snippet, Value& result, Problems& problems) {
  const Status status = run(snippet, result);
  const bool timers_fine = problems.add(world_->machine.reported);
  return check(status, problems) && timers_fine;
}

bool Session::check(Status status, Problems& problems) { return status == Status::Ok || problems.add(world_->error()); }

}  // namespace sw
