#include "analysis/diff/figures.h"

#include <algorithm>

#include "analysis/wording/phrases.h"

namespace sw {
namespace {

constexpr double rare_chance = 0.05;

bool has_moved(const SamplePair& pair) {
  return !(is_nothing(pair[0].value) && is_nothing(pair[1].value)) && !same_figure(pair[0].value, pair[1].value);
}

bool is_seldom(const Sample& one) { return !is_nothing(one.value) && !number::less(rare_chance, one.chance); }

// Whether all that has moved is nearly always 0, in both packs.
bool is_rare(const std::vector<SamplePair>& samples) {
  const auto fits = [&](const SamplePair& pair) { return !has_moved(pair) || std::ranges::all_of(pair, is_seldom); };
  return std::ranges::any_of(samples, has_moved) && std::ranges::all_of(samples, fits);
}

// Damage that doubles has risen, although the pool has fallen. Gives whether there were only losses.
bool turn_into_losses(std::vector<SamplePair>& samples) {
  bool loses = false;
  for (const SamplePair& pair : samples) {
    if (pair[0].value > 0 || pair[1].value > 0) return false;
    loses = loses || pair[0].value < 0 || pair[1].value < 0;
  }
  if (!loses) return false;
  for (SamplePair& pair : samples) {
    for (Sample& sample : pair) {
      if (!is_nothing(sample.value)) sample.value = 0 - sample.value;
      if (!is_nothing(sample.farthest)) sample.farthest = 0 - sample.farthest;
    }
  }
  return true;
}

void count_refusals_as_false(std::vector<SamplePair>& samples) {
  for (SamplePair& pair : samples) {
    for (const int side : {0, 1}) {
      if (is_nothing(pair[side].value) && pair[1 - side].value == truth(true)) pair[side].value = truth(false);
    }
  }
}

Value value_of(const SamplePair& pair, int side) { return pair[side].value; }

Value chance_of_any(const SamplePair& pair, int side) {
  const Sample& sample = pair[side];
  if (is_nothing(sample.value)) return nothing;
  return sample.drawn ? sample.chance : truth(sample.value != 0);
}

Value size_of_any(const SamplePair& pair, int side) {
  return has_moved(pair) && pair[side].chance > 0 ? pair[side].value / pair[side].chance : nothing;
}

// A rare blow that is ten times as hard may hardly move the mean. But with equal means, nobody gains or loses.
Value extreme_of(const SamplePair& pair, int side) {
  return has_moved(pair) && !is_nothing(pair[1 - side].farthest) ? pair[side].farthest : nothing;
}

}  // namespace

double size_of_move(const Probe& probe, const SamplePair& pair) {
  const auto& [before, after] = pair;
  if (!has_moved(pair)) return 0;
  if (is_nothing(before.value) || is_nothing(after.value)) return infinity;
  if (before.chance <= rare_chance && after.chance <= rare_chance) return std::fabs(after.chance - before.chance);
  const bool points = probe.measure.chance || probe.measure.types[1] != number_type;
  return std::fabs(share_moved(before.value, after.value, points));
}

std::vector<Outcome> outcomes_of(const Probe& probe, std::vector<SamplePair> samples, Measurements cases,
                                 const Comparison& comparison) {
  Measure measure = probe.measure;
  for (Type& type : measure.types) {
    if (type.is_reference()) type = bool_type;
    // A probe throws the dice that it returns, and counts a list.
    if (type == dice_type || type.tag == Type::List) type = number_type;
  }
  if (probe.requirement) count_refusals_as_false(samples);
  if (!probe.loss_title.empty() && turn_into_losses(samples)) {
    measure.title = probe.loss_title;
    measure.display.lower_is_better = false;
  }

  std::vector<Outcome> outcomes;
  cases.columns = 1;
  // After the first, an outcome is told if it has moved further.
  const auto add = [&](Measure what, std::string title, Value (*figure)(const SamplePair&, int)) {
    for (const int side : {0, 1}) {
      cases.cells[side].clear();
      for (const SamplePair& pair : samples) cases.cells[side].push_back(figure(pair, side));
    }
    what.title = std::move(title);
    Outcome outcome{std::move(what)};
    tally(cases, 0, true, comparison, outcome);
    if (outcome.cases == 0) return;
    if (!outcomes.empty() && outcomes.back().same.count == outcomes.back().cases) {
      if (outcome.same.count < outcome.cases) outcomes.back() = std::move(outcome);
    } else if (outcomes.empty() || exceeds(outcome.largest.share, outcomes.back().largest.share)) {
      outcomes.push_back(std::move(outcome));
    }
  };
  if (std::ranges::none_of(samples, [](const SamplePair& pair) { return pair[0].drawn || pair[1].drawn; })) {
    add(measure, measure.title, value_of);
    return outcomes;
  }

  const std::string title = in_sentence(measure.title);
  Measure mean = measure;
  mean.types = {number_type, number_type};
  Measure chance = mean;
  chance.chance = chance.display.percent = true;
  if (measure.types[1] != number_type) {
    add(chance,
        title.starts_with("whether ") ? "Chance that " + title.substr(title.find(' ') + 1) : "Chance of " + title,
        value_of);
    return outcomes;
  }
  if (is_rare(samples)) {
    chance.display = {.percent = true};
    add(chance, "Chance of any " + title, chance_of_any);
    add(mean, "Mean " + title + " when there is any", size_of_any);
  } else {
    add(mean, "Mean " + title, value_of);
  }
  add(measure, "Largest " + title, extreme_of);
  return outcomes;
}

}  // namespace sw
