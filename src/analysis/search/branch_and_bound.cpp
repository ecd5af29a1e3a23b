#include "analysis/search/branch_and_bound.h"

#include <condition_variable>
#include <future>
#include <utility>

#include "base/text.h"

namespace sw::search {

namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds report_period{50};

class ParallelSearch {
 public:
  ParallelSearch(const Problem& problem, const Plan& plan, Ranking& ranking, const Limits& limits,
                 const Progress& progress)
      : problem_(problem), plan_(plan), ranking_(ranking), limits_(limits), progress_(progress) {}

  SearchOutcome run() {
    std::vector<std::unique_ptr<Session>> sessions;
    const unsigned wanted = progress_.workers(problem_.choices.size() + static_cast<size_t>(problem_.points));
    for (Problems problems; sessions.size() + 1 < wanted && !problems.failed();) {
      if (auto copy = problem_.session->copy(problems)) sessions.push_back(std::move(copy));
    }
    std::vector<std::future<void>> helpers;
    helpers.reserve(sessions.size());
    const StopAtExit guard{*this};
    for (const auto& session : sessions)
      helpers.push_back(std::async(std::launch::async, [&] { work(*session, false); }));
    work(*problem_.session, true);
    for (std::future<void>& helper : helpers) helper.get();

    for (const Task& task : tasks_) outcome_.bound = std::max(outcome_.bound, task.subproblem.bound);
    outcome_.finished = !left_over_ && tasks_.empty();
    return std::move(outcome_);
  }

 private:
  // A thread that runs out of memory, or cannot be started, must not leave the others waiting for it.
  struct StopAtExit {
    ParallelSearch& search;
    ~StopAtExit() { search.stop(); }
  };

  void stop() {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
  }

  void work(Session& session, bool leads) {
    const StopAtExit guard{*this};
    TreeSearch tree(problem_, plan_, session, ranking_);
    uint64_t paid_for = 0;
    std::optional<Task> task = leads ? Task{plan_.start} : next_task(leads, false);
    for (; task; task = next_task(leads, true)) {
      tree.visit(std::move(*task));
      while (tree.busy() && goes_on(leads)) {
        tree.step();
        pay_for_bounds(tree, paid_for);
        if (waiting_.load(std::memory_order_relaxed) > 0) share(tree);
        if (tree.done > 1e-4) hand_in(tree);
      }
    }
    const std::lock_guard lock(mutex_);
    left_over_ |= tree.busy();
    outcome_.bound = std::max(outcome_.bound, tree.bound_of_rest());
    outcome_.findings.add(tree.findings());
  }

  // A bound runs the circuit and no machine. It is paid for in batches, or threads would slow each other down.
  void pay_for_bounds(const TreeSearch& tree, uint64_t& paid_for) const {
    constexpr uint64_t batch = 256;
    if (tree.bounded() < paid_for + batch) return;
    progress_.spend((tree.bounded() - paid_for) * (plan_.circuit.gates.size() + problem_.choices.size()));
    paid_for = tree.bounded();
  }

  // Nothing once all are idle, or the search is stopped.
  std::optional<Task> next_task(bool leads, bool was_working) {
    std::unique_lock lock(mutex_);
    if (was_working && --working_ == 0) changed_.notify_all();
    ++waiting_;
    while (!stopped_ && tasks_.empty() && working_ > 0) {
      changed_.wait_for(lock, report_period);
      lock.unlock();
      goes_on(leads);
      lock.lock();
    }
    if (stopped_ || tasks_.empty()) return std::nullopt;
    ++working_;
    Task task = std::move(tasks_.back());
    tasks_.pop_back();
    return task;
  }

  void share(TreeSearch& tree) {
    std::optional<Task> task = tree.spare();
    if (!task) return;
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(*task));
    --waiting_;
    changed_.notify_one();
  }

  void hand_in(TreeSearch& tree) {
    const std::lock_guard lock(mutex_);
    done_ += std::exchange(tree.done, 0);
  }

  bool goes_on(bool leads) {
    const Clock::time_point now = Clock::now();
    bool ends = (limits_.deadline && now >= *limits_.deadline) || (limits_.any_build && ranking_.version() > 0);
    if (leads && now >= next_report_) {
      next_report_ = now + report_period;
      report();
      ends = ends || progress_.cancelled();
    }
    if (ends) stop();
    return !stopped_;
  }

  void report() {
    if (!progress_.on_report) return;
    std::unique_lock lock(mutex_);
    const double done = std::min(done_, 1.0);
    lock.unlock();
    const std::optional<Ranked> best = ranking_.first();
    progress_.report(
        best ? join("best so far ", format_number(best->score, 6), ": ", problem_.who_with(best->build).text())
             : "searching",
        done, 1);
  }

  const Problem& problem_;
  const Plan& plan_;
  Ranking& ranking_;
  const Limits& limits_;
  const Progress& progress_;
  Clock::time_point next_report_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Task> tasks_;
  size_t working_ = 1;
  std::atomic<int> waiting_ = 0;  // Idle threads, less the tasks that wait for them.
  std::atomic<bool> stopped_ = false;
  bool left_over_ = false;
  double done_ = 0;
  SearchOutcome outcome_;
};

}  // namespace

SearchOutcome branch_and_bound(const Problem& problem, const Plan& plan, Ranking& ranking, const Limits& limits,
                               const Progress& progress) {
  return ParallelSearch(problem, plan, ranking, limits, progress).run();
}

}  // namespace sw::search
