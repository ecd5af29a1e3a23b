#include "analysis/diff/outcomes.h"

#include <algorithm>

#include "analysis/diff/asked.h"
#include "analysis/diff/figures.h"
#include "analysis/diff/traps.h"
#include "base/text.h"

namespace sw {
namespace {

// What a probe may spend, in plain cases. Past its share, it is sampled.
constexpr double most_cases_in_all = 2'000'000;

constexpr const char* too_large = "it has too many outcomes to follow";

// One trap may hide another behind it, so each round springs only the first of a chain.
constexpr int most_trap_rounds = 64;

class Prober {
 public:
  Prober(const PackPair& packs, const Comparison& comparison, const Setup& setup, ProbeOptions options,
         const Progress& progress)
      : packs_(packs),
        comparison_(comparison),
        claims_(comparison),
        progress_(progress),
        options_(std::move(options)),
        standings_(claims_.list.size()) {
    for (const int side : {1, 0}) {
      setups_[side] = setup;
      options_.after[side] = in_words_of(comparison, side, std::exchange(setups_[side].after, {}));
      for (std::string& step : setups_[side].steps) step = in_words_of(comparison, side, step);
      branches_[side] = changed_branches(comparison, claims_, side);
      for (const Branch& branch : branches_[side]) standings_[branch.claim].unreached.push_back(&branch);
    }
  }

  // Nothing if it was cancelled.
  std::optional<OutcomeSet> run(const std::vector<OutcomeSet::Unmeasured>& overridden) {
    if (!run_round(nullptr)) return std::nullopt;
    std::set<Id> doubts;
    for (Id id = 0; id < standings_.size(); ++id) {
      if (!claims_.list[id].opaque && !standings_[id].is_settled()) doubts.insert(id);
    }
    if (!doubts.empty() && !run_round(&doubts)) return std::nullopt;

    std::map<Id, std::string> reasons;
    for (const auto& [change, reason] : overridden) reasons.emplace(change, reason);
    for (Id id = 0; id < standings_.size(); ++id) {
      if (standings_[id].is_settled()) continue;
      for (const Id change : claims_.list[id].changes)
        reasons.emplace(change, reason_for(id, comparison_.changes[change]));
    }
    for (auto& [change, reason] : reasons) result_.unmeasured.push_back({change, std::move(reason)});
    for (const Outcome& outcome : result_.moved) unmoved_.erase(outcome.stat);
    for (auto& [stat, title] : reshaped_) {
      unmoved_.erase(stat);
      result_.reshaped.push_back(std::move(title));
    }
    for (auto& [stat, title] : unmoved_) result_.unmoved.push_back(std::move(title));
    return std::move(result_);
  }

 private:
  // What is known of a claim.
  struct Standing {
    bool tried = false;
    bool shown = false;      // A probe of it has moved, or it only rewrites a formula and none has.
    bool proven = false;     // It is the same in every case that there can be.
    bool cut_short = false;  // It could not be followed with the effects that bear on it.
    std::vector<const Branch*> unreached;
    std::string failure;

    [[nodiscard]] bool is_settled() const { return proven || (shown && unreached.empty() && !cut_short); }
  };

  struct Finding {
    std::vector<Outcome> outcomes;  // None if no case could be worked out.
    bool reshaped = false;
    Measurements sample;  // The cases that were tried, unless that was all of them.
    std::string failure;
  };

  bool run_round(const std::set<Id>* doubts) {
    options_.doubts = doubts;
    std::vector<Probe> probes = plan_probes(comparison_, claims_, options_);
    const double share = std::min(most_cases_in_all / static_cast<double>(probes.size() + 1), most_plain_cases);
    std::vector<Finding> findings(probes.size());
    std::array runners = {runners_for(packs_[0], 0, probes.size()), runners_for(packs_[1], 1, probes.size())};
    // Those that run the same statements go together, so that the first to find them too long to follow spares the
    // rest.
    std::vector<size_t> starts;
    for (size_t i = 0; i < probes.size(); ++i) {
      const auto scene = [&](size_t of) {
        return std::tie(probes[of].measure.who, probes[of].measure.moment, probes[of].subjects, probes[of].outfitted);
      };
      if (i == 0 || probes[i].pure || probes[i - 1].pure || scene(i) != scene(i - 1)) starts.push_back(i);
    }
    starts.push_back(probes.size());
    const bool finished =
        parallel_for(starts.size() - 1, progress_, "Comparing outcomes", [&](size_t job, unsigned worker) {
          for (size_t i = starts[job]; i < starts[job + 1]; ++i) {
            const bool spared = i > starts[job] && findings[i - 1].failure == too_large;
            findings[i] = spared ? findings[i - 1]
                                 : measure_what_fits(probes[i], share, {&runners[0][worker], &runners[1][worker]});
          }
          return true;
        });
    if (!finished) return false;
    for (size_t i = 0; i < probes.size(); ++i) keep(probes[i], findings[i], doubts != nullptr);
    return spring_traps(1, probes, findings) && spring_traps(0, probes, findings);
  }

  [[nodiscard]] std::vector<ProbeRunner> runners_for(const std::shared_ptr<const Pack>& pack, int side,
                                                     size_t probes) const {
    std::vector<ProbeRunner> runners;
    while (runners.size() < progress_.workers(probes)) runners.emplace_back(pack, side, setups_[side]);
    return runners;
  }

  static Measurements grid_of(const Probe& probe) {
    Measurements cases;
    for (const Variable& variable : probe.variables) cases.axes.push_back(variable.axis);
    cases.list_cases(infinity);
    return cases;
  }

  [[nodiscard]] Finding measure(const Probe& probe, double share, std::array<ProbeRunner*, 2> runners) const {
    Trial trial = try_cases(probe, probe.looks_up ? most_cases_in_all : share, runners);
    if (trial.too_large) return {.failure = too_large};
    Finding finding{.failure = std::move(trial.failure)};
    finding.reshaped = std::ranges::any_of(trial.samples, [](const SamplePair& pair) {
      return same_figure(pair[0].value, pair[1].value) && pair[0].digest != pair[1].digest;
    });
    if (!trial.cases.whole_grid) finding.sample = trial.cases;
    finding.outcomes = outcomes_of(probe, std::move(trial.samples), std::move(trial.cases), comparison_);
    return finding;
  }

  // A large guess may be a count of dice or of rounds, which the rules never meet.
  [[nodiscard]] Finding measure_what_fits(Probe& probe, double share, std::array<ProbeRunner*, 2> runners) const {
    Finding finding = measure(probe, share, runners);
    if (finding.failure != too_large || std::ranges::none_of(probe.variables, &Variable::stretched)) return finding;
    for (Variable& variable : probe.variables) {
      if (std::exchange(variable.stretched, false) && variable.axis.points.size() > 1) variable.axis.points.pop_back();
    }
    return measure(probe, share, runners);
  }

  void keep(const Probe& probe, Finding& finding, bool wide) {
    const Outcome* outcome = finding.outcomes.empty() ? nullptr : finding.outcomes.data();
    const bool moved = outcome && outcome->same.count < outcome->cases;
    for (const Id id : probe.subjects) {
      const Claim& claim = claims_.list[id];
      Standing& standing = standings_[id];
      standing.tried = standing.tried || outcome;
      if (standing.failure.empty() && !outcome) standing.failure = finding.failure;
      standing.cut_short = standing.cut_short || (probe.outfitted && finding.failure == too_large);
      if (!outcome || claim.opaque || (claim.alone && probe.subjects.size() > 1)) continue;
      const bool comparable = probe.pure && claim.paired && !claim.alone;
      const bool sees_all = probe.whole && outcome->exhaustive && (!claim.shared || probe.measure.tried == Tried::Call);
      standing.shown = standing.shown || moved || finding.reshaped || (comparable && wide && claim.rewrite);
      standing.proven = standing.proven || (comparable && sees_all);
    }

    const Measure& measure = probe.measure;
    if (!outcome) {
      if (probe.rewritten && untried_.insert(measure.who).second)
        result_.untried.push_back({measure.who, finding.failure, measure.hidden});
      return;
    }
    if (finding.reshaped && !moved)
      reshaped_.emplace(measure.stat, measure.hidden ? "a stat that is not shown" : measure.title);
    if (!moved && probe.rewritten && !measure.hidden) unmoved_.emplace(measure.stat, outcome->title);
    for (Outcome& found : finding.outcomes) {
      // It is told if it is more than was found without the effect or the outfits, or before numbers were guessed.
      const double size = std::fabs(found.largest.share);
      const auto key = [&](const std::string& effect) {
        return join(found.bearer, "\n", effect.empty() ? "" : found.who, "\n", found.moment, "\n", found.title);
      };
      if (!moved || (!probe.touched && !exceeds(size, largest_[key("")]))) continue;
      if (wide && size <= largest_[key(found.effect)]) continue;
      if (probe.outfitted && !exceeds(size, largest_[key(found.effect)])) continue;
      largest_[key(found.effect)] = size;
      result_.moved.push_back(found);
    }
  }

  bool spring_traps(int side, const std::vector<Probe>& probes, const std::vector<Finding>& findings) {
    std::vector<Branch>& branches = branches_[side];
    const auto is_pending = [&](const Branch* branch) {
      const Standing& standing = standings_[branch->claim];
      return !standing.proven && standing.shown && branch >= branches.data() &&
             branch < branches.data() + branches.size();
    };
    std::vector<uint8_t> exhausted(probes.size());  // It met no trap, so it has none to meet behind one.
    for (int round = 0; round < most_trap_rounds; ++round) {
      std::vector<std::pair<size_t, std::set<Id>>> jobs;  // A probe, and the traps that it has yet to spring.
      for (size_t i = 0; i < probes.size(); ++i) {
        std::set<Id> pending;
        for (const Id id : findings[i].outcomes.empty() || exhausted[i] ? Subjects() : probes[i].subjects) {
          for (const Branch* branch : standings_[id].unreached) {
            if (is_pending(branch)) pending.insert(static_cast<Id>(branch - branches.data()));
          }
        }
        if (!pending.empty()) jobs.emplace_back(i, std::move(pending));
      }
      const std::shared_ptr<const Pack> trapped = jobs.empty() ? nullptr : with_traps(*packs_[side], branches);
      if (!trapped) break;

      std::vector<ProbeRunner> runners = runners_for(trapped, side, jobs.size());
      std::vector<std::set<Id>> sprung(runners.size());
      const bool finished =
          parallel_for(jobs.size(), progress_, "Checking what was run", [&](size_t job, unsigned worker) {
            auto& [index, pending] = jobs[job];
            std::erase_if(pending, [&](Id id) { return sprung[worker].contains(id); });
            if (pending.empty()) return true;
            const Measurements& sample = findings[index].sample;
            const Measurements cases = sample.whole_grid ? grid_of(probes[index]) : sample;
            runners[worker].prepare(probes[index]);
            exhausted[index] = true;
            for (size_t i = 0; i < cases.cases && !pending.empty(); ++i) {
              runners[worker].run(cases.position(i));
              for (const Diagnostic& failure : runners[worker].failures) {
                if (trap_behind(failure) == no_id) continue;
                exhausted[index] = false;
                sprung[worker].insert(trap_behind(failure));
                pending.erase(trap_behind(failure));
              }
            }
            return true;
          });
      if (!finished) return false;
      for (const std::set<Id>& ids : sprung) {
        for (const Id id : ids) {
          branches[id].reached = true;
          std::erase(standings_[branches[id].claim].unreached, &branches[id]);
        }
      }
      if (std::ranges::all_of(sprung, [](const std::set<Id>& ids) { return ids.empty(); })) break;
    }
    return true;
  }

  [[nodiscard]] std::string reason_for(Id id, const RuleChange& change) const {
    const Standing& standing = standings_[id];
    const Claim& claim = claims_.list[id];
    const std::string user = claim.user.empty() ? "" : join("in ", claim.user, ", ");
    if (standing.shown && standing.cut_short) return join(user, "with the effects that bear on it, ", too_large);
    if (standing.shown)
      return join(user, "no case that was tried reaches ", quote(standing.unreached[0]->place().excerpt()));
    if (standing.tried && claim.alone) return user + "no case that was tried shows it apart from other changes";
    if (standing.tried && !claim.opaque) return user + "no case that was tried shows a difference";
    if (!standing.failure.empty()) return user + standing.failure;
    if (change.text.starts_with("Added: ") || change.text.starts_with("Removed: "))
      return "there is nothing to compare it with";
    return user + "nothing that `diff` tries by itself can show this";
  }

  const PackPair& packs_;
  const Comparison& comparison_;
  Claims claims_;
  const Progress& progress_;
  ProbeOptions options_;
  std::array<Setup, 2> setups_;
  std::array<std::vector<Branch>, 2> branches_;
  std::vector<Standing> standings_;
  std::map<std::string, double> largest_;
  std::map<std::string, std::string> unmoved_;  // Titles, by stat.
  std::map<std::string, std::string> reshaped_;
  std::set<std::string> untried_;
  OutcomeSet result_;
};

}  // namespace

std::optional<OutcomeSet> compare_outcomes(const PackPair& packs, const Comparison& comparison,
                                           const SweepRequest& asked, const Progress& progress, Problems& problems) {
  ProbeOptions options;
  std::optional<OutcomeSet> result = compare_asked(packs, comparison, asked, progress, options, problems);
  if (!result || result->asked || comparison.changes.empty()) return result;
  result = Prober(packs, comparison, asked.setup, std::move(options), progress).run(result->unmeasured);
  if (!result) problems.error("the comparison was cancelled");
  return result;
}

}  // namespace sw
