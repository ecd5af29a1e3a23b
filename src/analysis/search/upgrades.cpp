#include "analysis/search/upgrades.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/precision.h"
#include "analysis/search/application.h"
#include "analysis/search/evaluator.h"
#include "analysis/search/ranking.h"
#include "analysis/setup/written_out.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw::search {

namespace {

struct Move {
  Upgrade upgrade;
  Who who;
  Who in_place;      // Of a swap: with the new effect where the old one stood.
  std::string swap;  // As the game does it, to WHO.
  Evaluation evaluation{Evaluation::Unmet};
  std::optional<Diagnostic> error;
};

// A statement that takes one of WHO's effects off, and leaves any like it that have other arguments.
std::string removal_of(const Rules& rules, const Expr& apply) {
  const Effect& effect = rules.effects[apply.id];
  std::string tests;
  for (const Binding& binding : effect.bindings) {
    const auto given = std::ranges::find(apply.arguments, binding.field, &Assignment::id);
    const bool is_given = given != apply.arguments.end();
    if (!is_given && !(binding.stored && binding.formula && binding.formula->node == Node::Constant)) continue;
    const std::string value = argument_text(rules, is_given ? *given->value : *binding.formula);
    tests += join(tests.empty() ? " where " : " and ", "worn.", rules.fields[binding.field].name, " == (", value, ")");
  }
  return join("remove oldest(worn in self.", effect.name, tests, ")");
}

// A requirement is only checked as an effect goes on, so the game allows swaps after which the build cannot be created.
void evaluate_swap_as_played(const Problem& problem, Evaluator& evaluator, Move& move) {
  const Evaluation in_place = evaluator.create_and_score(move.in_place);
  if (evaluator.create(problem.who) != Evaluation::Scored) return;
  const Evaluation::Sort played = evaluator.play(move.swap);
  move.evaluation = played == Evaluation::Scored ? evaluator.score() : Evaluation{played};
  const bool same = in_place.sort == move.evaluation.sort && is_same_figure(in_place.score, move.evaluation.score);
  move.who = same ? move.in_place : problem.who;
  if (!same) move.upgrade.statements = move.swap;
}

std::vector<Move> all_moves(const Problem& problem) {
  std::vector<Move> moves;
  for (const Choice& choice : problem.choices) {
    // One that replaces what is worn is among the swaps.
    const auto is_replaced = [&](const Expr* apply) { return replaces(problem.rules(), choice.effect, apply->id); };
    if (choice.twin != no_id || std::ranges::count_if(problem.creation->formula->operands, is_replaced) == 1) continue;
    moves.push_back({{.add = choice.text}, problem.who});
    moves.back().who.effects.push_back(choice.text);
  }
  for (const Share& share : problem.shares) {
    if (share.member == no_id || share.room < problem.points) continue;
    const Member& input = problem.rules().member(share.member);
    moves.push_back({{.input = input.name}, problem.who});
    moves.back().who.set(input, share.position, share.start + problem.points);
  }
  Problems ignored;
  const std::shared_ptr<Snippet> creation = problem.session->compile(problem.who.text(), "WHO", ignored);
  const Who whole = written_out(problem.rules(), *creation->formula);
  const size_t of_preset = whole.effects.size() - problem.who.effects.size();
  const std::vector<const Expr*> worn = worn_by(problem.rules(), *creation->formula);
  std::set<std::string> seen;
  for (size_t i = 0; i < whole.effects.size(); ++i) {
    if (!seen.insert(whole.effects[i]).second) continue;
    const std::string removal = removal_of(problem.rules(), *worn[i]);
    const size_t at = i < of_preset ? i : i - of_preset;
    for (const Choice& choice : problem.choices) {
      if (choice.twin != no_id || choice.text == whole.effects[i]) continue;
      // Nor is it a single step if the choice ends something else too.
      const auto ends = [&](const Expr* apply) { return replaces(problem.rules(), choice.effect, apply->id); };
      if (!ends(worn[i]) && std::ranges::any_of(worn, ends)) continue;
      const Who& from = i < of_preset ? whole : problem.who;
      Move& move = moves.emplace_back(Move{{.add = choice.text, .remove = whole.effects[i]},
                                           from,
                                           from,
                                           join(removal, "; apply ", choice.text, " to self")});
      move.who.effects.erase(move.who.effects.begin() + static_cast<ptrdiff_t>(at));
      move.who.effects.push_back(choice.text);
      move.in_place.effects[at] = choice.text;
    }
  }
  return moves;
}

}  // namespace

Upgrades find_upgrades(const Problem& problem, const Progress& progress, Problems& problems) {
  Upgrades upgrades;
  if (const Evaluation own = Evaluator(problem, *problem.session).create_and_score(problem.who, false);
      own.sort == Evaluation::Scored)
    upgrades.start = own.score;

  std::vector<Move> moves = all_moves(problem);
  std::vector<std::unique_ptr<Session>> copies(progress.workers(moves.size()));
  for (size_t worker = 1; worker < copies.size(); ++worker) {
    if (!(copies[worker] = problem.session->copy(problems))) return upgrades;
  }
  upgrades.complete = parallel_for(moves.size(), progress, "trying each step", [&](size_t index, unsigned worker) {
    Evaluator evaluator(problem, worker == 0 ? *problem.session : *copies[worker]);
    Move& move = moves[index];
    move.evaluation = evaluator.create_and_score(move.who);
    if (move.evaluation.sort == Evaluation::Refused && !move.swap.empty())
      evaluate_swap_as_played(problem, evaluator, move);
    if (move.evaluation.sort == Evaluation::Faulted || move.evaluation.sort == Evaluation::Unsolved)
      move.error = evaluator.error();
    return true;
  });

  std::set<std::pair<double, size_t>> ranked;
  for (size_t i = 0; i < moves.size(); ++i) {
    if (moves[i].evaluation.sort == Evaluation::Scored)
      ranked.emplace(-grade_of(problem.sign * moves[i].evaluation.score), i);
  }
  for (const auto& [grade, index] : ranked) {
    Upgrade& upgrade = upgrades.results.emplace_back(std::move(moves[index].upgrade));
    upgrade.score = moves[index].evaluation.score;
    upgrade.who = moves[index].who.text();
  }

  const auto failed = std::find_if(moves.begin(), moves.end(), [](const Move& move) { return move.error.has_value(); });
  if (failed != moves.end()) {
    Diagnostic error = *failed->error;
    if (!upgrades.results.empty()) error.severity = Severity::Warning;
    error.message = join(quote(failed->who.text()), " has no score: ", error.message);
    problems.add(std::move(error));
  }
  return upgrades;
}

}  // namespace sw::search
