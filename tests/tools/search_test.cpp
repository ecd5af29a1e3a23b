// The search against brute force, which writes out every build, has the engine make it, and keeps the best.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "analysis/search/best.h"
#include "analysis/search/branch_and_bound.h"
#include "analysis/search/frontier.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "search_puzzles.h"

namespace sw::search {
namespace {

using puzzles::Puzzle;

std::string written_who(const Puzzle& puzzle, const Build& build) {
  std::vector<std::string> inputs = puzzle.given;
  for (size_t i = 0; i < build.points.size(); ++i) {
    if (build.points[i] > 0) inputs.push_back(join(puzzle.shares[i], " = ", 3 + build.points[i]));
  }
  std::vector<std::string> effects = puzzle.worn;
  for (const Id choice : build.choices) effects.push_back(puzzle.choices[choice]);
  return join(puzzle.kind, "(", comma_list(inputs), ")",
              effects.empty() ? "" : join(" with [", comma_list(effects), "]"));
}

class BruteForce {
 public:
  BruteForce(const Puzzle& puzzle, const std::shared_ptr<const Pack>& pack)
      : puzzle_(puzzle), session_(Session::open(pack, {puzzle.steps}, problems_)) {
    std::vector<SnippetRequest::Variable> variables = session_->variables();
    variables.push_back({"self", {Type::Entity, pack->rules.find(Sort::Kind, puzzle.kind)}});
    const auto add_goal = [&](const std::string& text) {
      goals_.push_back(compile_snippet(*pack, {.text = text, .variables = variables}).snippet);
    };
    std::ranges::for_each(puzzle.requirements, add_goal);
    add_goal(puzzle.objective);
    if (!puzzle.after.empty())
      wait_ = session_->compile("wait " + puzzle.after, "wait", problems_, SnippetRequest::Statements);
  }

  // Each order by itself.
  const std::vector<Ranked>& all() {
    for (int on_a = 0; on_a <= puzzle_.points; ++on_a) {
      if (on_a > 3 || puzzle_.points - on_a > 3) continue;
      if (puzzle_.points > 0) build_.points = {on_a, puzzle_.points - on_a};
      extend();
    }
    return found_;
  }

  std::vector<Ranked> best() {
    all();
    std::sort(found_.begin(), found_.end());
    std::vector<Ranked> distinct;
    for (const Ranked& next : found_) {
      const auto same = [&](const Ranked& kept) {
        return kept.sorted == next.sorted && kept.build.points == next.build.points;
      };
      if (distinct.size() < puzzle_.top && std::none_of(distinct.begin(), distinct.end(), same))
        distinct.push_back(next);
    }
    return distinct;
  }

 private:
  void extend() {
    score();
    std::vector<Id>& taken = build_.choices;
    if (taken.size() == puzzle_.at_most) return;
    std::vector<std::string> tried;
    for (Id choice = puzzle_.ordered || taken.empty() ? 0 : taken.back(); choice < puzzle_.choices.size(); ++choice) {
      const std::string& text = puzzle_.choices[choice];
      if (std::count(taken.begin(), taken.end(), choice) + std::count(tried.begin(), tried.end(), text) > 0) continue;
      if (ends_a_choice(text)) continue;
      tried.push_back(text);
      taken.push_back(choice);
      extend();
      taken.pop_back();
    }
  }

  // A build is what the entity keeps.
  [[nodiscard]] bool ends_a_choice(const std::string& text) const {
    const Rules& rules = session_->rules();
    const auto effect_of = [&](const std::string& choice) -> const Effect& {
      return rules.effects[rules.find(Sort::Effect, choice.substr(0, choice.find('(')))];
    };
    const Effect& next = effect_of(text);
    const Expr* limit = next.again == Again::Separate ? next.formula(ClauseKind::Again) : nullptr;
    double room = limit && limit->node == Node::Constant ? limit->value : infinity;
    for (const Id choice : build_.choices) {
      const Effect& earlier = effect_of(puzzle_.choices[choice]);
      room -= &earlier == &next;
      for (const Clause& clause : next.all(ClauseKind::Replaces)) {
        if (earlier.is_a(clause.subject) && (&earlier != &next || next.again == Again::Separate)) return true;
      }
    }
    return room < 1;
  }

  void score() {
    const auto creation = session_->compile(written_who(puzzle_, build_), "WHO", problems_);
    ASSERT_TRUE(creation);
    const Trial trial(session_->world());
    Value self = none;
    if (session_->run(*creation, self) != Status::Ok) return;
    Value value = 0;
    if (wait_ && (session_->run(*wait_, value) != Status::Ok || !session_->world().machine.reported.empty())) return;
    std::vector<Value> values = session_->values();
    values.push_back(self);
    for (const auto& goal : goals_) {
      if (session_->world().run(*goal->entry, values, value) != Status::Ok || (goal != goals_.back() && value == 0))
        return;
    }
    found_.emplace_back(build_, value, puzzle_.minimize ? -1 : 1);
  }

  const Puzzle& puzzle_;
  Problems problems_;
  std::unique_ptr<Session> session_;
  std::vector<std::shared_ptr<Snippet>> goals_;
  std::shared_ptr<Snippet> wait_;
  Build build_;
  std::vector<Ranked> found_;
};

Question question_of(const Puzzle& puzzle) {
  return {.who = written_who(puzzle, {}),
          .objective = puzzle.objective,
          .minimize = puzzle.minimize,
          .choose = join("[", comma_list(puzzle.choices), "]"),
          .requirements = puzzle.requirements,
          .spend = puzzle.points > 0 ? join(puzzle.points, " on ", comma_list(puzzle.shares)) : "",
          .after = puzzle.after,
          .at_most = puzzle.at_most};
}

std::string all_of(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic);
  return text;
}

// False if the rules refuse the starting entity itself.
bool expect_agreement(const Puzzle& puzzle) {
  const Question question = question_of(puzzle);
  SCOPED_TRACE(join(puzzle.rules, question.who, puzzle.minimize ? " --minimize " : " --maximize ", question.objective,
                    " --choose ", question.choose, " --require ", comma_list(question.requirements), " --spend ",
                    question.spend, " --at-most ", puzzle.at_most, " --top ", puzzle.top));
  const Loaded loaded = load_text(puzzle.rules);
  if (!loaded.pack) {
    ADD_FAILURE() << all_of(loaded.diagnostics);
    return false;
  }
  Problems problems;
  const auto session = Session::open(loaded.pack, {puzzle.steps}, problems);
  if (!session) {
    ADD_FAILURE() << all_of(problems.list());
    return false;
  }
  const std::optional<Problem> problem = read_question(*session, question, problems);
  if (!problem) {
    EXPECT_FALSE(puzzle.worn.empty()) << all_of(problems.list());
    return false;
  }

  const std::vector<Ranked> expected = BruteForce(puzzle, loaded.pack).best();
  for (const unsigned threads : {1U, 3U}) {
    Problems found;
    const Best best = find_best(*problem, {.top = puzzle.top}, {.threads = threads}, found);
    EXPECT_TRUE(best.proven) << all_of(found.list());
    EXPECT_EQ(found.failed(), expected.empty()) << all_of(found.list());
    std::string got;
    std::string wanted;
    for (const Result& result : best.results) got += join(format_number(result.score, 17), " ", result.who, "\n");
    for (const Ranked& entry : expected)
      wanted += join(format_number(entry.score, 17), " ", written_who(puzzle, entry.build), "\n");
    EXPECT_EQ(got, wanted) << threads << " threads";
  }

  // What it falls back on for a construct that it does not model finds the same, in far more steps.
  if (puzzle.ordered && puzzle.at_most <= 2) {
    Ranking ranking(puzzle.top);
    EXPECT_TRUE(branch_and_bound(*problem, Plan::exhaustive(*problem), ranking, {}, {.threads = 1}).finished);
    const auto as_text = [&](const std::vector<Ranked>& entries) {
      std::string text;
      for (const Ranked& entry : entries) text += join(entry.score, " ", written_who(puzzle, entry.build), "\n");
      return text;
    };
    EXPECT_EQ(as_text(ranking.all()), as_text(expected));
  }

  // Stopped at once, it may claim a proof only for the true best, and its bound must hold that.
  Problems found;
  const Best stopped = find_best(*problem, {.seconds = 0}, {.threads = 1}, found);
  if (!expected.empty() && !stopped.results.empty()) {
    EXPECT_GE(grade_of(problem->sign * stopped.bound), expected[0].grade);
    EXPECT_TRUE(!stopped.proven || stopped.results[0].who == written_who(puzzle, expected[0].build));
  }
  return true;
}

// STATWRIGHT_SEARCH_SEEDS asks for a longer run.
template <typename Make>
void expect_agreement_on_seeds(Make make) {
  const char* asked = std::getenv("STATWRIGHT_SEARCH_SEEDS");
  const uint64_t seeds = asked ? std::strtoull(asked, nullptr, 10) : 60;
  uint64_t compared = 0;
  for (uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(join("seed ", seed));
    compared += expect_agreement(make(seed));
  }
  EXPECT_GT(compared, seeds * 3 / 4);
}

TEST(Search, AgreesWithBruteForceOnLayersAndClauses) {
  expect_agreement_on_seeds([](uint64_t seed) { return puzzles::tangled(seed, false); });
}

TEST(Search, AgreesWithBruteForceOnHandlersAndPools) {
  expect_agreement_on_seeds([](uint64_t seed) { return puzzles::tangled(seed, true); });
}

TEST(Search, AgreesWithBruteForceOnCallsAndScenarios) { expect_agreement_on_seeds(puzzles::worldly); }

TEST(Search, AgreesWithBruteForceOnEffectsThatEndAtOnce) { expect_agreement_on_seeds(puzzles::fleeting); }

TEST(Search, AgreesWithBruteForceAfterTimeHasPassed) {
  expect_agreement_on_seeds([](uint64_t seed) {
    constexpr std::array makers = {puzzles::worldly, puzzles::fleeting, puzzles::replacing};
    Puzzle puzzle = makers[seed % makers.size()](seed);
    puzzle.after = join(1 + seed % 7);
    return puzzle;
  });
}

TEST(Search, AgreesWithBruteForceOnProducts) { expect_agreement_on_seeds(puzzles::smooth); }

TEST(Search, AgreesWithBruteForceOnDataAndQueries) { expect_agreement_on_seeds(puzzles::tabled); }

TEST(Search, AgreesWithBruteForceOnReplacements) { expect_agreement_on_seeds(puzzles::replacing); }

TEST(Search, AgreesWithBruteForceOnLinksAndAuras) { expect_agreement_on_seeds(puzzles::linked); }

using Merits = std::pair<double, double>;

// Of the builds that have both scores.
std::multimap<Merits, Build> merits_by_brute_force(const Puzzle& first, const Puzzle& second,
                                                   const std::shared_ptr<const Pack>& pack) {
  std::map<std::string, double> firsts;
  BruteForce on_first(first, pack);
  BruteForce on_second(second, pack);
  for (const Ranked& entry : on_first.all()) firsts[written_who(first, entry.build)] = entry.grade;
  std::multimap<Merits, Build> merits;
  for (const Ranked& entry : on_second.all()) {
    if (const auto other = firsts.find(written_who(first, entry.build)); other != firsts.end())
      merits.emplace(Merits(other->second, entry.grade), entry.build);
  }
  return merits;
}

// Gives how many builds the frontier has.
size_t expect_true_frontier(const Puzzle& first, const Puzzle& second) {
  const std::shared_ptr<const Pack> pack = load_text(first.rules).pack;
  Problems problems;
  const auto session = Session::open(pack, {first.steps}, problems);
  std::vector<Problem> goals;
  for (const Puzzle* puzzle : {&first, &second}) {
    std::optional<Problem> problem = read_question(*session, question_of(*puzzle), problems);
    if (!problem || !check_nothing_is_drawn(*problem, problems)) return 0;
    goals.push_back(std::move(*problem));
  }
  const std::multimap<Merits, Build> merits = merits_by_brute_force(first, second, pack);
  const auto beats = [](const Merits& a, const Merits& b) {
    return !number::less(a.first, b.first) && !number::less(a.second, b.second) &&
           (number::less(b.first, a.first) || number::less(b.second, a.second));
  };
  std::vector<Merits> unbeaten;
  std::for_each(merits.rbegin(), merits.rend(), [&](const auto& next) {
    const auto covers = [&](const Merits& kept) { return !number::less(kept.second, next.first.second); };
    std::erase_if(unbeaten, [&](const Merits& kept) { return beats(next.first, kept); });
    if (std::ranges::none_of(unbeaten, covers)) unbeaten.push_back(next.first);
  });

  const Frontier frontier = find_frontier(goals, std::nullopt, {.threads = 1}, problems);
  EXPECT_TRUE(frontier.proven || unbeaten.empty()) << all_of(problems.list());
  EXPECT_EQ(frontier.members.size(), unbeaten.size());
  for (size_t i = 0; i < std::min(unbeaten.size(), frontier.members.size()); ++i) {
    EXPECT_NEAR(goals[0].sign * frontier.members[i].scores[0], unbeaten[i].first, 1e-6);
    EXPECT_NEAR(goals[1].sign * frontier.members[i].scores[1], unbeaten[i].second, 1e-6);
  }
  // An unbeaten build that has an outclassed choice does just as well with fewer.
  for (const Frontier::Outclassed& item : frontier.outclassed) {
    for (const auto& [merit, build] : merits) {
      const auto is_it = [&](Id choice) { return goals[0].first_twin(choice) == item.choice; };
      const auto beats_it = [&, of = merit](const Merits& other) { return beats(other, of); };
      if (std::ranges::none_of(build.choices, is_it) || std::ranges::any_of(unbeaten, beats_it)) continue;
      const auto is_leaner = [&, of = merit, size = build.choices.size()](const auto& other) {
        return !beats(of, other.first) && !number::less(other.first.first, of.first) &&
               !number::less(other.first.second, of.second) && other.second.choices.size() < size;
      };
      EXPECT_TRUE(std::ranges::any_of(merits, is_leaner)) << written_who(first, build);
    }
  }
  return unbeaten.size();
}

TEST(Search, FindsTheFrontierThatBruteForceDoes) {
  size_t with_a_choice_to_make = 0;
  for (uint64_t seed = 0; seed < 24 && !testing::Test::HasFailure(); ++seed) {
    const auto make = [&](uint64_t of) { return seed % 8 == 0 ? puzzles::smooth(of) : puzzles::tangled(of, false); };
    const Puzzle first = make(seed);
    Puzzle second = first;
    second.objective = make(seed + 1000).objective;
    second.minimize = seed % 3 == 0;
    SCOPED_TRACE(join("seed ", seed, "\n", first.rules, first.objective, "\n", second.objective));
    with_a_choice_to_make += expect_true_frontier(first, second) > 1;
  }
  EXPECT_GE(with_a_choice_to_make, 5U);
}

// Only `[eye, spark]` scores: the eye must be open before the spark goes out.
TEST(Search, TriesBothOrdersOfAWatcherAndAnEffectThatEndsAtOnce) {
  EXPECT_TRUE(expect_agreement({.rules = "input mark = 0\nstat glow = 0\n"
                                         "effect spark { lasts 0 seconds; glow += 1 }\n"
                                         "effect eye { on change glow { mark += 1 } }",
                                .choices = {"spark", "eye"},
                                .objective = "mark",
                                .at_most = 2}));
}

// The surge is gone from the finished entity, but it lasts long enough to lift the maul.
TEST(Search, KnowsOfAStartingEffectThatEndsAtOnce) {
  EXPECT_TRUE(expect_agreement({.rules = "input might = 1\nstat harm = 0\n"
                                         "effect surge { lasts 0 seconds; might += 5 }\n"
                                         "effect maul { requires might > 3; harm += 9 }",
                                .worn = {"surge"},
                                .choices = {"maul"},
                                .objective = "harm",
                                .at_most = 1}));
}

// Allows all the choices at once, and checks the search against brute force too.
Best checked_best(Puzzle puzzle, Problems& problems) {
  puzzle.at_most = puzzle.choices.size();
  if (!expect_agreement(puzzle)) return {};
  const auto session = Session::open(load_text(puzzle.rules).pack, {}, problems);
  const std::optional<Problem> problem = read_question(*session, question_of(puzzle), problems);
  return problem && check_nothing_is_drawn(*problem, problems) ? find_best(*problem, {}, {.threads = 1}, problems)
                                                               : Best{};
}

void expect_best(double score, const Puzzle& puzzle) {
  Problems problems;
  const Best best = checked_best(puzzle, problems);
  ASSERT_EQ(best.results.size(), 1U);
  EXPECT_NEAR(best.results[0].score, score, 1e-12);
  EXPECT_EQ(all_of(problems.list()), "");
}

void expect_refusal_of_chance(const Puzzle& puzzle) {
  Problems problems;
  const auto session = Session::open(load_text(puzzle.rules).pack, {}, problems);
  const std::optional<Problem> problem = read_question(*session, question_of(puzzle), problems);
  EXPECT_FALSE(problem && check_nothing_is_drawn(*problem, problems));
  EXPECT_NE(all_of(problems.list()).find("would depend on the seed"), std::string::npos);
}

TEST(Search, FollowsTheStackLimitOfAStartingEffect) {
  expect_best(15, {.rules = R"(
input max_combo = 2
input power = 10
event hit()
effect combo { stacks up to max_combo; power += stacks; on hit { stacks += 1 } }
effect gloves { max_combo += 3 }
action flurry(who: entity) { repeat 5 { emit hit() on who }; return who.power }
)",
                   .worn = {"combo"},
                   .choices = {"gloves"},
                   .objective = "mean(flurry(self))"});
}

TEST(Search, SeesAnEffectExpireAtOnceInAGoal) {
  expect_best(15, {.rules = R"(
input power = 10
pool hp in 0..100
effect amulet { power += 5 }
effect zap { lasts 0 seconds; on expire { hp -= source.power } }
action cast(who: entity) { let t = entity(); apply zap to t by who; return 100 - t.hp }
)",
                   .choices = {"amulet"},
                   .objective = "mean(cast(self))"});
}

TEST(Search, SeesAnEffectEndAtOnceInAHandler) {
  expect_best(15, {.rules = R"(
input power = 10
effect boon { lasts 0 seconds; on end { power += 5 } }
effect relic { on start { apply boon } }
)",
                   .choices = {"relic"},
                   .objective = "power"});
}

TEST(Search, SeesAnEffectAppliedWithNoStacks) {
  expect_best(15, {.rules = R"(
input power = 10
effect boon { stacks up to 3; on end { power += 5 } }
effect relic { on start { apply boon(stacks = 0) } }
)",
                   .choices = {"relic"},
                   .objective = "power"});
}

TEST(Search, SeesAStartingEffectPassAPhaseAtOnce) {
  expect_best(15, {.rules = R"(
input power = 10
input shield = 0
effect amulet { power += 5 }
effect barrier(delay = 0) { phase delay seconds { on end { shield = power } }; phase forever { } }
)",
                   .worn = {"barrier"},
                   .choices = {"amulet"},
                   .objective = "shield"});
}

TEST(Search, LetsAPhaseOfNoLengthMeetARequirement) {
  expect_best(9, {.rules = R"(
input might = 1
stat harm = 0
effect surge { phase 0 seconds { might += 5 }; phase forever { } }
effect maul { requires might > 3; harm += 9 }
)",
                  .worn = {"surge"},
                  .choices = {"maul"},
                  .objective = "harm"});
}

TEST(Search, TriesBothOrdersOfEffectsThatEndWithTheirBearer) {
  expect_best(15, {.rules = R"(
world { input blast = 0 }
input power = 10
effect amulet { power += 5 }
effect martyr { on end { world.blast = power } }
action die(who: entity) { destroy who; return world.blast }
)",
                   .choices = {"amulet", "martyr"},
                   .objective = "mean(die(self))"});
}

TEST(Search, KnowsThatAHandlerMayShortenADuration) {
  expect_best(13, {.rules = R"(
input power = 10
input gold = 0
effect ward { on applying(e: pact) { e.length = 0 } }
effect pact(length = 10) { lasts length seconds; power -= 5; on start { gold += 3 } }
)",
                   .choices = {"ward", "pact"},
                   .objective = "power + min(gold, 3)"});
}

TEST(Search, DoesNotFreezeAnOpponentAtOneDraw) {
  expect_best(15, {.rules = R"(
input armor = 0
effect guard { lasts uniform(0, 1) seconds; armor += 10 }
preset foe = entity() with guard
effect mace
effect sword
fn dmg(a: entity, d: entity) = if a.mace then 13 else if a.sword then 25 - 2 * d.armor else 0
)",
                   .choices = {"mace", "sword"},
                   .objective = "mean(dmg(self, foe))"});
}

TEST(Search, KnowsThatApplyingAgainMayFreeASlot) {
  expect_best(15, {.rules = R"(
input power = 10
slot hand holds 2
effect grip(hands = 2) { uses hands hand; again refresh }
effect shield { uses hand; power += 5 }
)",
                   .worn = {"grip"},
                   .choices = {"grip(hands = 1)", "shield"},
                   .objective = "power"});
}

TEST(Search, FindsNoRoomInANegativeUse) {
  EXPECT_TRUE(expect_agreement({.rules = "input power = 10\nslot pack holds 1\n"
                                         "effect anvil { uses 2 pack; power += 5 }\n"
                                         "effect balloon(w = -1) { uses w pack }",
                                .choices = {"anvil", "balloon"},
                                .objective = "power",
                                .at_most = 2}));
}

// `[mine, rush]` strikes at 1 and 7 seconds, and `[rush, mine]` only at 6.
TEST(Search, TriesBothOrdersOfATimerAndAnEffectThatEndsAtOnce) {
  expect_best(2, {.rules = R"(
input gold = 0
stat delay = 6
effect rush { lasts 0 seconds; delay -= 5 }
effect mine { every delay seconds { gold += 1 } }
scenario work(who: entity) { wait 7 seconds; return who.gold }
)",
                  .choices = {"rush", "mine"},
                  .objective = "mean(work(self))"});
}

TEST(Search, RefusesADrawnPeriod) {
  expect_refusal_of_chance({.rules = R"(
input gold = 0
effect mine { every 1d6 seconds { gold += 1 } }
effect hat(colour = 1d6)
effect cap(colour = 2d6)
scenario work(who: entity) { wait 6 seconds; return who.gold }
)",
                            .choices = {"mine", "hat", "cap"},
                            .objective = "mean(work(self))"});
}

TEST(Search, RefusesADrawnPeriodOfAStartingEffect) {
  expect_refusal_of_chance({.rules = R"(
input gold = 0
effect mine { every 1d6 seconds { gold += 1 } }
effect hat(colour = 1d6)
effect cap(colour = 2d6)
scenario work(who: entity) { wait 6 seconds; return who.gold }
)",
                            .worn = {"mine"},
                            .choices = {"hat", "cap"},
                            .objective = "mean(work(self))"});
}

TEST(Search, RefusesADrawnDurationThatMayBeZero) {
  expect_refusal_of_chance({.rules = R"(
input power = 10
effect tonic { lasts uniform(0, 1) seconds; power += 5 }
effect hat(colour = 1d6)
effect cap(colour = 2d6)
)",
                            .choices = {"tonic", "hat", "cap"},
                            .objective = "power"});
}

TEST(Search, RefusesADrawnParameterOfAStartingEffect) {
  expect_refusal_of_chance({.rules = R"(
input power = 10
effect gem(size = 1d6) { power += size }
effect amulet { power += 5 }
)",
                            .worn = {"gem"},
                            .choices = {"amulet"},
                            .objective = "power"});
}

// Forty effects in a layer that nothing can bound, so that the search would go on for ever.
TEST(Search, GivesTheBestSoFarWhenCancelled) {
  std::string rules =
      "input mark = 0\nabstract effect step(n = 0) { on start { mark = mod(mark.base * 7 + n, 1009) } }\n";
  for (int n = 1; n <= 40; ++n) rules += join("effect e", n, ": step(n = ", n, ")\n");
  Problems problems;
  const auto session = Session::open(load_text(rules).pack, {}, problems);
  const auto problem = read_question(*session, {.who = "entity()", .objective = "mark", .choose = "step"}, problems);
  ASSERT_TRUE(problem) << all_of(problems.list());

  std::string last_report;
  const Progress progress{.on_report = [&](std::string_view doing, double, double) { last_report = doing; },
                          .is_cancelled = [&] { return last_report.find(" with [") != std::string::npos; },
                          .threads = 2};
  const Best best = find_best(*problem, {}, progress, problems);
  EXPECT_FALSE(best.proven);
  EXPECT_EQ(best.bound, infinity);
  ASSERT_EQ(best.results.size(), 1U);
  EXPECT_GT(best.results[0].score, 0);
  EXPECT_TRUE(last_report.starts_with("best so far "));
}

}  // namespace
}  // namespace sw::search
