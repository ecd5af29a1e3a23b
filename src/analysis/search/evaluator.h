// Scores builds on a real world, so that every score and refusal is the game's own.
#pragma once

#include "analysis/search/problem.h"

namespace sw::search {

struct Evaluation {
  enum Sort : uint8_t {
    Scored,
    Unmet,     // A requirement does not hold.
    Refused,   // The entity cannot be made,
    Faulted,   // or a formula has no value.
    Unsolved,  // It may have a score, but finding it took too much.
  };

  Sort sort = Scored;
  double score = 0;
};

class Evaluator {
 public:
  // `session` is the problem's or a copy of it. It is left as it was.
  Evaluator(const Problem& problem, Session& session);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator() { leave(); }

  // Each makes an entity for `score`, and gives Scored if it could. `create` does just what the text says.
  Evaluation::Sort create(const Who& who);

  // Keeps what the last build has in common with this one, and applies the rest without settling.
  Evaluation::Sort move_to(const Build& build);

  // Runs statements on the entity that was made last.
  Evaluation::Sort play(const std::string& statements);

  // Once for each entity, since it lets the problem's time pass.
  Evaluation score(bool with_requirements = true);
  Evaluation create_and_score(const Who& who, bool with_requirements = true);

  // Why the last build was refused or had no score.
  [[nodiscard]] Diagnostic error() const { return error_ ? *error_ : world_.error(); }

  uint64_t applied = 0;  // Builds that were put on the world.

 private:
  void leave();
  Evaluation::Sort run(const Goal& goal, Value& result);

  const Problem& problem_;
  Session& session_;
  World& world_;
  std::vector<Value> variables_;  // The session's, then `self`.
  std::optional<Trial> trial_;
  std::shared_ptr<Snippet> creation_;
  std::string created_;
  std::optional<Diagnostic> error_;
  bool in_batch_ = false;
  Build held_;
  std::vector<Bookmark> marks_;  // From before each of the held choices.
};

}  // namespace sw::search
