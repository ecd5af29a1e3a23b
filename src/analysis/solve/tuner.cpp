#include "analysis/solve/tuner.h"

#include <algorithm>
#include <numeric>

#include "analysis/solve/lines.h"
#include "analysis/solve/slopes.h"
#include "base/random.h"
#include "base/value.h"

namespace sw::solve {
namespace {

// In steps, so that the answer does not depend on the machine.
constexpr double work_for_proof = 3e9;
constexpr double work_for_second_looks = 1e8;

constexpr int first_parts = 10;
constexpr size_t most_second_looks = 1'000;
constexpr size_t few_points = 32;
constexpr size_t neighbours = 12;
constexpr size_t restarts = 4;

class Tuner {
 public:
  Tuner(Notebook& notebook, bool spares_no_work)
      : notebook_(notebook), dials_(notebook.dials), unlimited_(spares_no_work) {
    for (const Dial& dial : dials_) smooth_.push_back(dial.step == 0 && dial.low < dial.high);
  }

  Tuning run() {
    const Point home = notebook_.snapped(notebook_.origin);
    if (const Attempt* first = notebook_.attempt(home); first && first->met) return {first, true};
    if (try_all_that_could_win(few_points)) return proven();

    for (size_t dial = 0; dial < dials_.size(); ++dial) scan(notebook_, home, dial, first_parts);
    if (keep_to_whole_values()) return {Tuner(notebook_, unlimited_).run().answer};
    if (dials_.size() > 1) turn_together(home);
    take_back(notebook_);
    if (try_all_that_could_win(affordable(work_for_proof))) return proven();

    look_again(home);
    if (keep_to_whole_values()) return {Tuner(notebook_, unlimited_).run().answer};
    take_back(notebook_);
    if (try_all_that_could_win(affordable(work_for_proof))) return proven();
    return {notebook_.is_solved() ? rounded(notebook_.best) : notebook_.best};
  }

 private:
  [[nodiscard]] Tuning proven() const { return {notebook_.best, notebook_.unknown == 0}; }
  [[nodiscard]] bool is_any_smooth() const { return std::ranges::count(smooth_, true) > 0; }
  [[nodiscard]] size_t affordable(double work) const { return notebook_.tries_within(unlimited_ ? infinity : work); }

  // A constant has no type to say that the rules need it whole. True if a dial has been given steps.
  bool keep_to_whole_values() {
    bool any = false;
    for (size_t i = 0; i < dials_.size(); ++i) {
      Dial& dial = notebook_.dials[i];
      if (!smooth_[i] || !notebook_.takes_only_whole(i)) continue;
      dial = {std::ceil(dial.low), std::floor(dial.high), 1, dial.origin};
      any = true;
    }
    return any;
  }

  // In order of rising change, so that the first to meet the goals is the answer. False if there are too many.
  bool try_all_that_could_win(size_t most) {
    if (is_any_smooth()) return false;
    const double within = notebook_.is_solved() ? notebook_.best->change * (1 - 1e-12) : infinity;
    const std::vector<Point> points = points_around(dials_, notebook_.origin, within, most + notebook_.tries() + 1);
    const auto is_new = [&](const Point& point) { return !notebook_.knows(point); };
    if (static_cast<size_t>(std::ranges::count_if(points, is_new)) > most) return false;
    for (const Point& point : points) {
      if (const Attempt* next = notebook_.attempt(point); next && next->met) return true;
      if (is_new(point)) return false;
    }
    return true;
  }

  void turn_together(const Point& home) {
    const Attempt* first = notebook_.attempt(home);
    if (first) descend_from(*first);
    if (notebook_.best && notebook_.best != first) descend_from(*notebook_.best);
    // One dial at a time does better where each goal has its own, and steps.
    for (size_t round = 0; round < 2 * dials_.size() && notebook_.best && !notebook_.is_solved(); ++round)
      scan(notebook_, notebook_.best->point, round % dials_.size(), first_parts);
  }

  void descend_from(const Attempt& start) {
    const Attempt& end = follow_slopes(notebook_, start, std::vector(dials_.size(), true));
    if (const Attempt* plain = notebook_.attempt(notebook_.snapped(end.point))) {
      cross(notebook_, start, *plain);
      if (!plain->met) overshoot(start, *plain);
    }
    // Dials that have steps land beside the answer, and the others have to make up for that.
    std::vector<Dial> stepping = dials_;
    for (size_t i = 0; i < dials_.size(); ++i) {
      if (smooth_[i]) stepping[i].low = stepping[i].high = end.point[i];
    }
    const std::vector<Point> beside = points_around(stepping, end.point, infinity, is_any_smooth() ? 3 : neighbours);
    for (const Point& point : beside) {
      const Attempt* next = notebook_.attempt(point);
      if (next && is_any_smooth() && beside.size() > 1) follow_slopes(notebook_, *next, smooth_);
    }
  }

  // Slopes stall just short of a step, so this goes on the same way.
  void overshoot(const Attempt& start, const Attempt& end) {
    Point beyond = end.point;
    for (size_t i = 0; i < beyond.size(); ++i) beyond[i] += (end.point[i] - start.point[i]) / 2;
    if (const Attempt* next = notebook_.attempt(notebook_.snapped(beyond))) cross(notebook_, end, *next);
  }

  // For what the first stages may have stepped over, as far as that is cheap.
  void look_again(const Point& home) {
    const size_t tries = std::min(affordable(work_for_second_looks), most_second_looks);
    if (dials_.size() == 1) {
      if (tries > size_t{4} * first_parts) scan(notebook_, home, 0, static_cast<int>(tries / 2));
      return;
    }
    std::vector<const Attempt*> scattered;
    uint64_t bits = 0;
    for (size_t i = 0; i < std::max(tries / 2, notebook_.is_solved() ? 0 : few_points); ++i) {
      Point point;
      for (const Dial& dial : dials_)
        point.push_back(dial.snap(dial.low + dial.width() * static_cast<double>(scramble(++bits) >> 11) * 0x1p-53));
      if (const Attempt* next = notebook_.attempt(point)) scattered.push_back(next);
    }
    std::ranges::stable_sort(scattered, {}, [](const Attempt* of) { return std::pair(of->miss, of->change); });
    for (size_t i = 0; i < std::min(restarts, scattered.size()) && (i == 0 || !notebook_.is_solved()); ++i) {
      if (!notebook_.is_solved() || scattered[i] == notebook_.best) descend_from(*scattered[i]);
    }
    if (!notebook_.best || is_any_smooth()) return;
    for (const Point& point : points_around(dials_, notebook_.best->point, infinity, tries / 2))
      notebook_.attempt(point);
  }

  const Attempt* if_met(const Point& point) {
    const Attempt* found = notebook_.attempt(point);
    return found && found->met ? found : nullptr;
  }

  // The same answer with no more digits than it needs.
  const Attempt* rounded(const Attempt* answer) {
    if (notebook_.is_snapped(answer->point)) return answer;
    std::vector<Dial> nearby = dials_;
    for (size_t i = 0; i < dials_.size(); ++i) {
      if (!smooth_[i]) nearby[i].low = nearby[i].high = answer->point[i];
    }
    for (const Point& point : points_around(nearby, answer->point, infinity, dials_.size() == 1 ? 1 : neighbours)) {
      if (const Attempt* plain = if_met(point)) return plain;
    }
    // With more dials than goals, some can be round while those that matter most make up for that.
    std::vector<bool> may_turn = smooth_;
    std::vector<size_t> order(dials_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](size_t i) { return std::fabs(answer->point[i] - dials_[i].origin) / dials_[i].width(); });
    for (const size_t i : order) {
      if (!may_turn[i] || static_cast<size_t>(std::ranges::count(may_turn, true)) <= answer->readings.size()) continue;
      Point point = answer->point;
      point[i] = dials_[i].snap(point[i]);
      may_turn[i] = false;
      const Attempt* next = notebook_.attempt(point);
      if (next && !next->met) next = &follow_slopes(notebook_, *next, may_turn);
      const bool is_as_good = next && next->met && next->change < answer->change * 1.01;
      may_turn[i] = !is_as_good;
      if (is_as_good) answer = next;
    }
    for (int digits = 6; digits <= 14; digits += 2) {
      Point point = answer->point;
      for (size_t i = 0; i < dials_.size(); ++i) point[i] = dials_[i].admit(round_to_digits(point[i], digits));
      if (const Attempt* shorter = if_met(point)) return shorter;
    }
    return answer;
  }

  Notebook& notebook_;
  const std::vector<Dial>& dials_;
  bool unlimited_;
  std::vector<bool> smooth_;  // The dials that may take any number.
};

}  // namespace

Tuning tune(Notebook& notebook, bool spares_no_work) { return Tuner(notebook, spares_no_work).run(); }

}  // namespace sw::solve
