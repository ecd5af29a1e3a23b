#include "analysis/search/evaluator.h"

#include <algorithm>

namespace sw::search {

namespace {

Evaluation::Sort sort_of(Status status) {
  switch (status) {
    case Status::Ok: return Evaluation::Scored;
    case Status::Refused: return Evaluation::Refused;
    case Status::Fault:
    case Status::Stale: return Evaluation::Faulted;
    default: return Evaluation::Unsolved;
  }
}

}  // namespace

Evaluator::Evaluator(const Problem& problem, Session& session)
    : problem_(problem), session_(session), world_(session.world()), variables_(session.values()) {
  variables_.push_back(none);
}

void Evaluator::leave() {
  if (in_batch_) (void)world_.cancel_batch();
  in_batch_ = false;
  trial_.reset();
  marks_.clear();
  held_.choices.clear();
  error_.reset();
  world_.machine.reported.clear();
}

Evaluation::Sort Evaluator::create(const Who& who) {
  leave();
  ++applied;
  if (std::string text = who.text(); !creation_ || text != created_) {
    Problems problems;
    creation_ = session_.compile(text, "WHO", problems);
    created_ = std::move(text);
    if (!creation_) {
      error_ = problems.list().back();
      return Evaluation::Unsolved;
    }
  }
  trial_.emplace(world_);
  return sort_of(session_.run(*creation_, variables_.back()));
}

Evaluation::Sort Evaluator::move_to(const Build& build) {
  if (!in_batch_ || build.points != held_.points) {
    if (const Evaluation::Sort made = create(problem_.who_with({.points = build.points})); made != Evaluation::Scored)
      return made;
    if (const Status status = world_.begin_batch(); status != Status::Ok) return sort_of(status);
    in_batch_ = true;
    held_.points = build.points;
  }
  const auto differs =
      std::mismatch(held_.choices.begin(), held_.choices.end(), build.choices.begin(), build.choices.end());
  const auto common = static_cast<size_t>(differs.first - held_.choices.begin());
  if (common < marks_.size()) world_.state.rewind(marks_[common]);
  marks_.resize(common);
  held_.choices.resize(common);

  for (size_t i = common; i < build.choices.size(); ++i) {
    const Choice& choice = problem_.choices[build.choices[i]];
    const Bookmark before = world_.state.here();
    Value instance = none;
    ++applied;
    const Status status = world_.apply(variables_.back(), choice.effect, choice.arguments, none, instance);
    if (status != Status::Ok) return sort_of(status);
    marks_.push_back(before);
    held_.choices.push_back(build.choices[i]);
  }
  return Evaluation::Scored;
}

Evaluation::Sort Evaluator::play(const std::string& statements) {
  const CompiledSnippet compiled =
      compile_snippet(session_.pack(), {statements, "--do", SnippetRequest::Statements, problem_.goal_variables()});
  if (!compiled.snippet) {
    error_ = compiled.diagnostics.back();
    return Evaluation::Unsolved;
  }
  Value ignored = 0;
  return sort_of(world_.run(*compiled.snippet->entry, variables_, ignored));
}

Evaluation::Sort Evaluator::run(const Goal& goal, Value& result) {
  const Trial trial(world_);
  const Evaluation::Sort sort = sort_of(world_.run(*goal.code, variables_, result));
  world_.machine.reported.clear();
  return sort == Evaluation::Refused ? Evaluation::Faulted : sort;
}

Evaluation Evaluator::score(bool with_requirements) {
  Value value = 0;
  if (problem_.wait) {
    if (const Status status = session_.run(*problem_.wait, value); status != Status::Ok) return {sort_of(status)};
    if (!world_.machine.reported.empty()) {
      error_ = world_.machine.reported.front();
      return {Evaluation::Faulted};
    }
  }
  for (size_t i = 0; with_requirements && i < problem_.requirements.size(); ++i) {
    if (const Evaluation::Sort sort = run(problem_.requirements[i], value); sort != Evaluation::Scored) return {sort};
    if (value == 0) return {Evaluation::Unmet};
  }
  const Evaluation::Sort sort = run(problem_.objective, value);
  return {sort, tidy(value)};
}

Evaluation Evaluator::create_and_score(const Who& who, bool with_requirements) {
  const Evaluation::Sort made = create(who);
  return made == Evaluation::Scored ? score(with_requirements) : Evaluation{made};
}

}  // namespace sw::search
