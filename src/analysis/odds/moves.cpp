#include "analysis/odds/moves.h"

#include <algorithm>

#include "analysis/odds/chain.h"

namespace sw::markov {
namespace {

constexpr uint32_t longest_run = 256;  // In steps.
constexpr uint32_t most_draws = 12;
constexpr uint64_t most_paths = 50'000;

bool is_ending(const Point& point) { return (point.shape & Chain::ending_bit) != 0; }

}  // namespace

bool Moves::work_out(const Point& start, Memo::Transition& move) {
  for (Memo* memo : {&memo_, &stepper_.memo()}) {
    if (memo->bytes() > inquiry_.most_bytes() / 5) memo->clear();
  }
  start_ = start;
  results_.clear();
  chances_.clear();
  result_index_.clear();
  bool draws = false;
  if (!run_to_draw(draws) || (draws && !follow_draws())) return false;
  if (!draws) arrive(1);
  move = memo_.add(start, stepper_.shape(start.shape).slots, touched_, results_, values_of(chances_), false);
  return true;
}

void Moves::advance(const Memo::Transition& step) {
  touched_.add(stepper_.memo().touched(step));
  next_->clear();
  stepper_.memo().follow(here(), step, step.first, *next_);
  std::swap(here_, next_);
}

// Goes on to the draw if the first statement has one, and otherwise to the next statement that has.
bool Moves::run_to_draw(bool& draws) {
  touched_.clear();
  here_->clear();
  here_->add(start_);
  const uint64_t worked_out = stepper_.worked_out();
  Id statement = no_id;  // The last since the start.
  Memo::Transition step;
  for (uint32_t steps = 0; !is_ending(here()); ++steps) {
    const Id number = here().shape;
    const Shape& shape = stepper_.shape(number);
    if (number >= leads_to_draw_.size()) leads_to_draw_.resize(number + 1);
    if (steps > 0 && shape.outlook->is_statement) {
      if (leads_to_draw_[number] || shape.at_choice) break;
      statement = number;
    }
    if (shape.at_choice) {
      draws = statement == no_id;
      if (draws) break;
      leads_to_draw_[statement] = true;
      return run_to_draw(draws);
    }
    const bool is_over = steps >= longest_run;
    if (is_over && stepper_.worked_out() - worked_out < longest_run / 5) break;
    if (!(is_over ? stepper_.sprint(here(), step) : stepper_.step(here(), step))) return false;
    advance(step);
    if (is_over) break;
  }
  return true;
}

bool Moves::follow_draws() {
  followed_ = 0;
  waiting_.clear();
  waiting_.add(here());
  waiting_paths_.assign(1, {});
  // A wave at a time, so that paths which meet at a draw go on as one.
  for (Id next = 0, wave_end = 0; next < waiting_.size(); ++next) {
    if (next == wave_end) {
      wave_end = waiting_.size();
      waiting_index_.clear();
    }
    Memo::Transition step;
    if (!stepper_.step(waiting_[next], step)) return false;
    const Memo& steps = stepper_.memo();
    touched_.add(steps.touched(step));
    const Path path = waiting_paths_[next];
    for (uint32_t i = 0; i < step.count; ++i) {
      here_->clear();
      steps.follow(waiting_[next], step, step.first + i, *here_);
      if (!follow({path.chance * steps.chances(step)[i], path.draws + 1, path.has_number || step.count > 2}))
        return false;
    }
    if (results_.size() > inquiry_.options.max_states) return inquiry_.outgrow("it can go too many different ways");
  }
  return true;
}

// Takes a path to its end, or to its next draw.
bool Moves::follow(const Path& path) {
  const bool is_large = ++followed_ > most_paths || path.draws >= most_draws;
  for (uint32_t steps = 0; !is_ending(here()); ++steps) {
    const Shape& shape = stepper_.shape(here().shape);
    if ((shape.outlook->is_statement || shape.at_choice) && (is_large || steps >= longest_run)) break;
    if (shape.outlook->is_statement && ends_here(here(), path)) break;
    if (shape.at_choice) {
      const Id merged = waiting_index_.find_or_add(stepper_.facts().key_of(here()).digest(), waiting_.size());
      if (merged == waiting_.size()) {
        waiting_.add(here());
        waiting_paths_.push_back(path);
      } else {
        waiting_paths_[merged].chance += path.chance;
      }
      return true;
    }
    Memo::Transition step;
    if (!stepper_.step(here(), step)) return false;
    advance(step);
  }
  arrive(path.chance);
  return true;
}

// Whether the draws have had their effect, at a statement. Going further would only tie the move to more of the world.
bool Moves::ends_here(const Point& point, const Path& path) const {
  const Shape& shape = stepper_.shape(point.shape);
  const Shape& first = stepper_.shape(start_.shape);
  if (shape.outlook->starts_turn) return true;
  // A number that is still on its way, as damage is until it has been dealt, would multiply the states.
  if (std::ranges::any_of(shape.locals, [&](const Shape::Local& local) { return !first.slots.has(local.slot); }))
    return false;
  if (path.has_number || shape.depth < first.depth || (shape.depth == first.depth && shape.outlook->joins) ||
      point.shape == start_.shape)
    return true;
  return std::ranges::any_of(point.facts, [&](Id fact) { return std::ranges::count(start_.facts, fact) == 0; });
}

void Moves::arrive(double chance) {
  const Point point = is_ending(here()) ? Point{here().shape, {}} : here();
  const Id merged = result_index_.find_or_add(stepper_.facts().key_of(point).digest(), results_.size());
  if (merged == results_.size()) {
    results_.add(point);
    chances_.emplace_back();
  }
  chances_[merged].add(chance);
}

}  // namespace sw::markov
