// A world that is set up for a question, with the names that the question's formulas may use.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/odds/explorer.h"
#include "analysis/problems.h"
#include "analysis/progress.h"
#include "analysis/setup/setup_plan.h"

namespace sw {

class Session {
 public:
  // Where a set-up draws, a session holds one of the ways that it can go, picked by the seed. A caller that will only
  // `follow` formulas does not mind if that one way fails.
  enum Need : uint8_t { OneWay, EveryWay };

  // Null after an error. The progress is for `odds()` and `mean()`. Its pack has any constants that `setup` sets.
  static std::unique_ptr<Session> open(std::shared_ptr<const Pack> pack, const Setup& setup, Problems& problems,
                                       const Progress& progress = {}, Need need = OneWay);

  // The two halves of `open`: a fresh world, and a SetupPlan's snippet run on it with the values that it is given.
  static std::unique_ptr<Session> make(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                       Problems& problems, const Progress& progress = {});
  Status set_up(std::shared_ptr<const Snippet> steps, std::span<const Value> given);

  // Whether anything has been left to chance since the world was fresh, by the set-up or after it. If not, the session
  // is the same for every seed.
  [[nodiscard]] bool has_drawn() const { return world_->state.storage.scalars.generator != fresh_generator_; }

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

  // What the set-up loaded. It may be nothing.
  [[nodiscard]] const SavedWorld& saved() const { return *saved_; }

  [[nodiscard]] const Snippet& steps() const { return *steps_; }

  // Every name, `self` among them, and their values in the same order.
  [[nodiscard]] const std::vector<SnippetRequest::Variable>& variables() const { return variables_; }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }

  // A snippet that sees the names bound so far; null after an error. `name` is its file name in diagnostics.
  std::shared_ptr<Snippet> compile(const std::string& text, const std::string& name, Problems& problems,
                                   SnippetRequest::Form form = SnippetRequest::Formula, Type expected = {}) const;

  // What it does to the world stays. On failure, world().error() says why.
  Status run(const Snippet& snippet, Value& result);

  // As `run`, but each `mean()` and `odds()` takes in what the set-up draws. With `EveryWay`, it fails if the result
  // is still a matter of chance.
  Status answer(const Snippet& question, Value& result, Need need);

  // Every outcome of a part of a question, with the set-up's draws followed like its own; see OddsExplorer.
  Status follow(const Snippet& question, const Expr& part, uint64_t trials, Odds& odds);

  // As `answer`, but a failure goes to `problems`.
  bool evaluate(const Snippet& snippet, Value& result, Problems& problems);

  // Passes the failure of any call on the world, and each timer's fault on the way, to `problems`. True if there was
  // none.
  bool check(Status status, Problems& problems);

  // If not 0, `answer` estimates each outermost `mean()` and `odds()` that does not say how.
  uint64_t usual_trials = 0;

 private:
  bool start_from(const Saves& saves, Problems& problems);
  Status work_out_means(const Snippet& question, const Expr*& part, Snippet& scratch,
                        std::vector<const Expr*> lets = {});
  Status follow_from_fresh(const Snippet& question, const Expr& part, uint64_t trials, Odds& odds);

  std::unique_ptr<World> world_;
  std::unique_ptr<World> fresh_world_;  // Where the set-up is followed from. Made when it is first needed.
  uint64_t fresh_generator_ = 0;
  std::shared_ptr<const SavedWorld> saved_ = std::make_shared<SavedWorld>();
  std::optional<Snapshot> loaded_;  // With saves, this counts as the fresh world.
  OddsExplorer explorer_;
  std::shared_ptr<TypedTexts> texts_;
  std::shared_ptr<const Snippet> steps_;
  std::vector<Value> given_;
  bool steps_drew_ = false;
  std::string title_;
  WorldOptions options_;
  std::vector<SnippetRequest::Variable> variables_;
  std::vector<Value> values_;
};

}  // namespace sw
