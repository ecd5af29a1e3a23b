// A question about builds, as it is asked and as it is once read.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/session.h"

namespace sw::search {

inline constexpr size_t most_choices = 5'000;
inline constexpr int most_points = 100'000;

struct Question {
  std::string who;
  std::string objective;
  bool minimize = false;
  std::string choose;               // A list of effects; may be empty.
  std::optional<Source> inventory;  // A CSV sheet of more.
  std::vector<std::string> requirements;
  std::string spend;  // "10 on a, b"; may be empty.
  std::string after;  // A duration to wait before a build is scored; may be empty.
  size_t at_most = most_choices;
};

// An effect that a build may have once.
struct Choice {
  std::string text;  // As it stands after `with`.
  Id effect = no_id;
  std::vector<Argument> arguments;
  Id twin = no_id;  // The nearest earlier choice that is just the same.

  [[nodiscard]] const Argument* argument(Id field) const {
    for (const Argument& given : arguments) {
      if (given.id == field) return &given;
    }
    return nullptr;
  }
};

// An input, or a cell of one, that points may be spent on.
struct Share {
  Id member = no_id;    // None for the points that are left unspent.
  size_t position = 0;  // Among the inputs of its kind. A cell has none.
  double start = 0;
  int room = 0;
};

// A formula about `self`.
struct Goal {
  std::shared_ptr<Snippet> snippet;
  const Expr* formula = nullptr;
  const Chunk* code = nullptr;
  std::string text;
};

struct Build {
  std::vector<int> points;  // For each share.
  std::vector<Id> choices;  // In the order they are applied.
};

struct Problem {
  Session* session = nullptr;  // Its world is as the steps left it: every build is made afresh, and undone.
  Who who;
  std::shared_ptr<Snippet> creation;  // Of WHO as it was written, or with points spent if it cannot be made without.
  std::shared_ptr<Snippet> wait;      // Runs between making a build and scoring it. May be null.
  Id kind = no_id;
  std::vector<Choice> choices;
  std::vector<Share> shares;
  int points = 0;
  size_t at_most = 0;
  Goal objective;
  double sign = 1;  // A build's merit is its score times this, and more merit is better.
  std::vector<Goal> requirements;

  [[nodiscard]] const Rules& rules() const { return session->rules(); }
  [[nodiscard]] std::vector<SnippetRequest::Variable> goal_variables() const;
  [[nodiscard]] Who who_with(const Build& build) const;
  [[nodiscard]] Id first_twin(Id choice) const;
};

// `session` must have no `self`. Nothing after an error.
std::optional<Problem> read_question(Session& session, const Question& question, Problems& problems);

// `flag` is where it was typed. False after an error.
bool read_goal(const Problem& problem, const std::string& text, const std::string& flag, Type type, Goal& goal,
               Problems& problems);

// Gives the problem another objective.
void read_objective(Problem& problem, const std::string& text, bool minimize, Problems& problems);

// Undoes all that is done to a world while it lives.
class Trial {
 public:
  explicit Trial(World& world) : state_(world.state), start_(state_.open()) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { state_.roll_back(start_); }

 private:
  State& state_;
  Bookmark start_;
};

}  // namespace sw::search
