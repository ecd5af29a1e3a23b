#include "analysis/search/upgrades.h"

#include <algorithm>
#include <set>

#include "analysis/search/evaluator.h"
#include "analysis/search/ranking.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw::search {

namespace {

struct Move {
  Upgrade upgrade;
  Who who;
  Evaluation evaluation{Evaluation::Unmet};
  std::optional<Diagnostic> error;
};

std::string written(const Rules& rules, std::string_view name, const Expr& value) {
  const bool plain = value.node == Node::Constant && !value.type.is_reference();
  return join(name, " = ", plain ? literal(rules, value.type, value.value) : value.place.excerpt());
}

// WHO from its kind, with all that a preset brings written out, since only then can one of its effects be left off.
Who written_out(const Problem& problem) {
  const Rules& rules = problem.rules();
  const Expr& creation = *problem.creation->formula;
  Who who{.name = rules.kinds[creation.id].name, .brackets = true};
  for (const auto& [member, value] : creation.arguments)
    who.arguments.push_back(written(rules, rules.members[member].name, *value));
  for (const Expr* apply : creation.operands) {
    std::vector<std::string> arguments;
    arguments.reserve(apply->arguments.size());
    for (const auto& [field, value] : apply->arguments)
      arguments.push_back(written(rules, field == stacks_field ? "stacks" : rules.fields[field].name, *value));
    const std::string& name = rules.effects[apply->id].name;
    who.effects.push_back(arguments.empty() ? name : join(name, "(", comma_list(arguments), ")"));
  }
  return who;
}

std::vector<Move> all_moves(const Problem& problem) {
  std::vector<Move> moves;
  const auto add_choices = [&](const Who& from, const std::string& removed) {
    for (const Choice& choice : problem.choices) {
      if (choice.twin != no_id || choice.text == removed) continue;
      moves.push_back({{.add = choice.text, .remove = removed}, from});
      moves.back().who.effects.push_back(choice.text);
    }
  };
  add_choices(problem.who, {});
  for (const Share& share : problem.shares) {
    if (share.room < problem.points) continue;
    const Member& input = problem.rules().members[share.member];
    moves.push_back({{.input = input.name}, problem.who});
    moves.back().who.set(input, share.position, share.start + problem.points);
  }
  const Who whole = written_out(problem);
  const size_t of_preset = whole.effects.size() - problem.who.effects.size();
  std::set<std::string> seen;
  for (size_t i = 0; i < whole.effects.size(); ++i) {
    if (!seen.insert(whole.effects[i]).second) continue;
    Who without = i < of_preset ? whole : problem.who;
    without.effects.erase(without.effects.begin() + static_cast<ptrdiff_t>(i < of_preset ? i : i - of_preset));
    add_choices(without, whole.effects[i]);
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
