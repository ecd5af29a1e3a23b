// A world that is set up for a question, with the names that the question's formulas may use.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/odds/explorer.h"
#include "analysis/problems.h"
#include "analysis/progress.h"
#include "load/snippet.h"
#include "runtime/world/world.h"

namespace sw {

struct Setup {
  // `let NAME = FORMULA` names a value; anything else is a statement. They run in order, and then `who` is made, but
  // one that needs a later name, or `self`, waits for it. Statements never overtake each other.
  std::vector<std::string> steps;
  std::string who;    // May be empty.
  std::string after;  // A duration to wait once all else is done. May be empty.
  WorldOptions world;
};

// The NAME of a step that reads `let NAME = FORMULA`; empty for any other.
std::string_view name_bound_by(std::string_view step);

class Session {
 public:
  // Null after an error. The progress is for `odds()` and `mean()`.
  static std::unique_ptr<Session> open(std::shared_ptr<const Pack> pack, const Setup& setup, Problems& problems,
                                       const Progress& progress = {});

  // The same state, handles and names in a world of its own, for another thread. It reports no progress, and runs
  // this session's snippets. Null after an error.
  std::unique_ptr<Session> copy(Problems& problems);

  [[nodiscard]] World& world() { return *world_; }
  [[nodiscard]] const Pack& pack() const { return world_->pack(); }
  [[nodiscard]] const Rules& rules() const { return world_->rules(); }

  [[nodiscard]] OddsExplorer& explorer() { return explorer_; }

  // The entity that `who` made, or none, and the title of its preset or kind.
  [[nodiscard]] Value self() const;
  [[nodiscard]] const std::string& title() const { return title_; }

  // Every name, `self` among them, and their values in the same order.
  [[nodiscard]] const std::vector<SnippetRequest::Variable>& variables() const { return variables_; }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }

  // Adds a name, or gives one a new type and value. Gives its position.
  size_t bind(const std::string& name, Type type, Value value);
  void rebind(size_t position, Value value) { values_[position] = value; }

  // A snippet that sees the names bound so far; null after an error. `name` is its file name in diagnostics.
  std::shared_ptr<Snippet> compile(const std::string& text, const std::string& name, Problems& problems,
                                   SnippetRequest::Form form = SnippetRequest::Formula, Type expected = {}) const;

  // What it does to the world stays. On failure, world().error() says why.
  Status run(const Snippet& snippet, Value& result);

  // As `run`, but a failure, and each timer's fault on the way, goes to `problems`.
  bool evaluate(const Snippet& snippet, Value& result, Problems& problems);

  // Passes the failure of any call on the world to `problems`. True if there was none.
  bool check(Status status, Problems& problems);

 private:
  struct Task;

  static std::unique_ptr<Session> make(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                       Problems& problems);
  bool carry_out(std::vector<Task> tasks, Problems& problems);
  bool carry_out(const Task& task, const Snippet& snippet, Problems& problems);
  bool wait(const std::string& duration, Problems& problems);

  std::unique_ptr<World> world_;
  OddsExplorer explorer_;
  std::string title_;
  WorldOptions options_;
  std::vector<SnippetRequest::Variable> variables_;
  std::vector<Value> values_;
};

}  // namespace sw
