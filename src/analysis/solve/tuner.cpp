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
constexpr double work_for_lines = 1e9;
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

    look_again(home, std::min(affordable(work_for_second_looks), most_second_looks));
    if (keep_to_whole_values()) return {Tuner(notebook_, unlimited_).run().answer};
    if (dials_.size() > 1 && !is_any_smooth()) cross_lines(home, affordable(work_for_lines) / 2);
    take_back(notebook_);
    if (try_all_that_could_win(affordable(work_for_proof), unlimited_)) return proven();

    for (size_t before = 0; unlimited_ && before < notebook_.tries() && !notebook_.is_over();) {
      before = notebook_.tries();
      look_again(home, affordable(infinity));
      take_back(notebook_);
    }
    return {notebook_.is_solved() ? sharpened(rounded(notebook_.best)) : notebook_.best};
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

  // In order of rising change, so that the first to meet the goals is the answer. False if there are too many, and it
  // then starts on them only if it is `hopeful`.
  bool try_all_that_could_win(size_t most, bool hopeful = false) {
    if (is_any_smooth()) return false;
    const double within = notebook_.is_solved() ? notebook_.best->change_to_beat() : infinity;
    const std::vector<Point> points = points_around(dials_, notebook_.origin, within, most + notebook_.tries() + 1);
    const auto is_new = [&](const Point& point) { return !notebook_.knows(point); };
    const bool are_all = static_cast<size_t>(std::ranges::count_if(points, is_new)) <= most;
    if (!are_all && !hopeful) return false;
    for (const Point& point : points) {
      if (const Attempt* next = notebook_.attempt(point); next && next->met) return true;
      if (is_new(point)) return false;
    }
    return are_all;
  }

  // Whole values seldom hit a goal exactly. Each setting of the other dials, nearest first, gives the dial with the
  // most values a line, and closing in on a crossing costs far less than trying all of it.
  void cross_lines(const Point& home, size_t tries) {
    const auto longest = std::ranges::max_element(dials_, {}, [](const Dial& of) { return of.width() / of.grain(0); });
    const auto dial = static_cast<size_t>(longest - dials_.begin());
    std::vector<Dial> others = dials_;
    others[dial].low = others[dial].high = home[dial];
    const size_t last = notebook_.tries() + tries;
    for (Point point : points_around(others, home, infinity, notebook_.is_solved() ? 0 : tries)) {
      if (notebook_.is_solved() || notebook_.tries() >= last) return;
      const Attempt* middle = notebook_.attempt(point);
      for (const double end : {longest->low, longest->high}) {
        point[dial] = end;
        if (const Attempt* outer = middle ? notebook_.attempt(point) : nullptr) cross(notebook_, *middle, *outer);
      }
    }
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

  // For what the first stages may have stepped over.
  void look_again(const Point& home, size_t tries) {
    if (dials_.size() == 1) {
      if (tries > size_t{4} * first_parts) scan(notebook_, home, 0, static_cast<int>(tries / 2));
      return;
    }
    std::vector<const Attempt*> scattered;
    for (size_t i = 0; i < std::max(tries / 2, notebook_.is_solved() ? 0 : few_points); ++i) {
      Point point;
      for (const Dial& dial : dials_)
        point.push_back(dial.snap(dial.low + dial.width() * static_cast<double>(scramble(++draws_) >> 11) * 0x1p-53));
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

  // Rounding forgives noise, so a step that is at 1e12 on paper comes a hair before that.
  const Attempt* as_on_paper(const Attempt* answer) {
    Point point = answer->point;
    for (size_t i = 0; i < dials_.size(); ++i) {
      const double round = round_to_digits(point[i], 6);
      if (smooth_[i] && std::fabs(round - point[i]) < 1e-7 * std::fabs(round)) point[i] = dials_[i].admit(round);
    }
    const Attempt* plain = notebook_.attempt(point);
    return plain && plain->readings == answer->readings ? plain : answer;
  }

  // The same answer with no more digits than it needs.
  const Attempt* rounded(const Attempt* answer) {
    if (notebook_.is_snapped(answer->point)) return as_on_paper(answer);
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
      const bool is_as_good = next && next->met && next->change < answer->change * 1.005;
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

  // An answer within a few grains of 0 may be far past a small goal. Finer grains are kept if they bring a figure
  // much nearer to its limit, and not where they only creep up on a jump.
  const Attempt* sharpened(const Attempt* answer) {
    constexpr double few_grains = 100;
    constexpr double most_zoom = 1e16;
    const auto has_room = [](double margin) { return margin > 1 / few_grains && margin < infinity; };
    if (std::ranges::none_of(answer->margins, has_room)) return answer;
    const auto is_coarse = [&](size_t i) {
      const double value = notebook_.best->point[i];
      return smooth_[i] && value != dials_[i].origin && std::fabs(value) < few_grains * dials_[i].grain(value);
    };
    for (size_t i = 0; i < dials_.size(); ++i) {
      while (is_coarse(i) && dials_[i].zoom < most_zoom) {
        notebook_.dials[i].zoom *= 10;
        take_back(notebook_);
      }
    }
    for (size_t i = 0; i < answer->margins.size(); ++i) {
      if (answer->margins[i] - notebook_.best->margins[i] > 1 / few_grains) return rounded(notebook_.best);
    }
    return answer;
  }

  Notebook& notebook_;
  const std::vector<Dial>& dials_;
  bool unlimited_;
  uint64_t draws_ = 0;
  std::vector<bool> smooth_;  // The dials that may take any number.
};

}  // namespace

Tuning tune(Notebook& notebook, bool spares_no_work) { return Tuner(notebook, spares_no_work).run(); }

}  // namespace sw::solve
