#include "analysis/search/judge.h"

#include <algorithm>

namespace sw::search {

namespace {

Verdict::Sort sort_of(Status status) {
  switch (status) {
    case Status::Ok: return Verdict::Scored;
    case Status::Refused: return Verdict::Refused;
    case Status::Fault:
    case Status::Stale: return Verdict::Faulted;
    default: return Verdict::Unsolved;
  }
}

}  // namespace

Judge::Judge(const Problem& problem, Session& session)
    : problem_(problem), session_(session), world_(session.world()), variables_(session.values()) {
  variables_.push_back(none);
}

void Judge::leave() {
  if (in_batch_) (void)world_.cancel_batch();
  in_batch_ = false;
  trial_.reset();
  marks_.clear();
  held_.choices.clear();
  error_.reset();
  world_.machine.reported.clear();
}

Verdict::Sort Judge::create(const Who& who) {
  leave();
  ++applied;
  if (std::string text = who.text(); !creation_ || text != created_) {
    Problems problems;
    creation_ = session_.compile(text, "WHO", problems);
    created_ = std::move(text);
    if (!creation_) {
      error_ = problems.list().back();
      return Verdict::Unsolved;
    }
  }
  trial_.emplace(world_);
  return sort_of(session_.run(*creation_, variables_.back()));
}

Verdict::Sort Judge::move_to(const Build& build) {
  if (!in_batch_ || build.points != held_.points) {
    if (const Verdict::Sort made = create(problem_.who_with({.points = build.points})); made != Verdict::Scored)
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
  return Verdict::Scored;
}

Verdict::Sort Judge::run(const Goal& goal, Value& result) {
  const Trial trial(world_);
  const Verdict::Sort sort = sort_of(world_.run(*goal.code, variables_, result));
  world_.machine.reported.clear();
  return sort == Verdict::Refused ? Verdict::Faulted : sort;
}

Verdict Judge::score(bool with_requirements) {
  Value value = 0;
  for (size_t i = 0; with_requirements && i < problem_.requirements.size(); ++i) {
    if (const Verdict::Sort sort = run(problem_.requirements[i], value); sort != Verdict::Scored) return {sort};
    if (value == 0) return {Verdict::Unmet};
  }
  const Verdict::Sort sort = run(problem_.objective, value);
  return {sort, tidy(value)};
}

Verdict Judge::create_and_score(const Who& who, bool with_requirements) {
  const Verdict::Sort made = create(who);
  return made == Verdict::Scored ? score(with_requirements) : Verdict{made};
}

}  // namespace sw::search
