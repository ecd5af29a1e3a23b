// Exact odds against plain Python that was written for the one question, and against estimating by trials.
#include <algorithm>
#include <ctime>
#include <memory>

#include "analysis/pack_files.h"
#include "analysis/session.h"
#include "harness.h"
#include "heap.h"

namespace bench {
namespace {

// Nothing is remembered from one answer to the next.
class OddsBench {
 public:
  explicit OddsBench(const std::string& formula, const std::string& rules = "tests/acceptance/odds.stat") {
    sw::FolderLoader disk;
    const auto pack = sw::PackFiles(&disk).open(rules, problems_);
    if (pack) session_ = sw::Session::open(pack, {}, problems_);
    if (session_) snippet_ = session_->compile(formula, "formula", problems_);
    if (!snippet_) fail(sw::render(problems_.list().back()));
  }

  double answer() {
    sw::Value result = 0;
    if (!session_->evaluate(*snippet_, result, problems_)) fail(sw::render(problems_.list().back()));
    return result;
  }

  sw::Progress& progress() { return session_->explorer().options.progress; }

 private:
  sw::Problems problems_;
  std::unique_ptr<sw::Session> session_;
  std::shared_ptr<sw::Snippet> snippet_;
};

void add_question(const std::string& row, const std::string& formula) {
  add_timing(row + "/engine", 1, [formula] {
    const auto question = std::make_shared<OddsBench>(formula);
    return Contestant{[question] { question->answer(); }, [question] { return std::vector{question->answer()}; }};
  });
  add_script(row + "/python", 1, "python3 bench/python/odds.py " + row);
}

// `formula` is a call of `odds` or `mean`. The trials give it to only two or three digits.
void add_estimated(const std::string& row, const std::string& what, const std::string& formula,
                   const std::string& rules = "bench/odds.stat") {
  for (const bool exact : {true, false}) {
    add_timing(row + (exact ? "/engine" : "/trials"), 1, [=] {
      const auto question = std::make_shared<OddsBench>(
          formula.substr(0, formula.size() - 1) + (exact ? ")" : ", trials = 10_000)"), rules);
      question->progress().threads = 1;
      return Contestant{[question] { question->answer(); }, {}};
    });
  }
  add_target(
      {"Odds of " + what + ": time over that of 10,000 trials", row + "/engine", row + "/trials", Target::AtMost});
}

struct FightCost {
  double seconds = 0;
  double mebibytes = 0;
};

const FightCost& late_fight() {
  static const FightCost cost = [] {
    OddsBench question("odds(duel(hero(level = 20, strength = 18) with [greatsword, plate_armor], golem))");
    double most_bytes = 0;
    question.progress().on_report = [&](std::string_view, double, double) {
      most_bytes = std::max(most_bytes, heap_bytes());
    };
    const std::clock_t start = std::clock();
    question.answer();
    return FightCost{static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, most_bytes / 0x1p20};
  }();
  return cost;
}

void declare() {
  add_question("dice_duel", "odds(dice_duel())");
  add_target(
      {"Odds of a dice duel: times as fast as Python", "dice_duel/python", "dice_duel/engine", Target::AtLeast, 1, 10});
  add_script("dice_duel/python_table", 1, "python3 bench/python/odds.py dice_duel_table");
  add_target({"Odds of a dice duel: times as fast as tuned Python", "dice_duel/python_table", "dice_duel/engine"});
  add_question("hundred_dice", "odds(100d6 == 350)");
  add_target(
      {"Odds of 100d6: times as fast as Python", "hundred_dice/python", "hundred_dice/engine", Target::AtLeast, 50});
  add_count("late_fight/seconds", [] { return late_fight().seconds; });
  add_target({"Odds of a late fight: CPU seconds", "late_fight/seconds", "", Target::AtMost, 0.6, 0.06});
  add_count("late_fight/memory", [] { return late_fight().mebibytes; });
  add_target({"Odds of a late fight: MiB", "late_fight/memory", "", Target::AtMost, 1024});

  add_estimated("early_fight", "an early fight", "odds(duel(hero(level = 4), crab))", "shattered");
  add_estimated("tabletop", "a tabletop duel", "odds(tabletop(fighter(max_hp = 75), fighter(max_hp = 85, skill = 3)))");
  add_estimated("venom", "a duel with effects",
                "odds(venom(fighter(max_hp = 30) with ward, fighter(max_hp = 40) with berserker))");
  add_estimated("gang", "two against one",
                "odds(gang(fighter(max_hp = 15), fighter(max_hp = 15), fighter(max_hp = 40, weapon = 2d6)))");
  add_estimated("exploding", "exploding 10d10, keep 5",
                "mean(sum(d in throw(10, explode(1d10, times = 9)) where d.rank < 5: d.face))");
  add_estimated("abilities", "twelve 3d6, keep 6", "mean(sum(d in throw(12, 3d6) where d.rank < 6: d.face))");
  add_estimated("largest_set", "the largest set in 10d10", "mean(max(d in throw(10, 1d10): d.alike))");
  add_estimated("pairs", "5d6 against 5d6", "mean(pairs_won())");
  add_estimated("large_dice", "8d300, keep 3", "mean(sum(d in throw(8, 1d300) where d.rank < 3: d.face))");
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
