#include "analysis/progress.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace sw {

unsigned Progress::workers([[maybe_unused]] size_t count) const {
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
  return 1;
#else
  constexpr size_t most = 256;
  const size_t wanted = threads != 0 ? threads : std::thread::hardware_concurrency();
  return static_cast<unsigned>(std::max<size_t>(1, std::min({wanted, count, most})));
#endif
}

bool parallel_for(size_t count, const Progress& progress, std::string_view doing,
                  const std::function<bool(size_t index, unsigned worker)>& body) {
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  std::atomic<bool> stopped = false;
  const auto keep_in_touch = [&] {
    progress.report(doing, static_cast<double>(done), static_cast<double>(count));
    if (progress.cancelled()) stopped = true;
  };
  const auto work = [&](unsigned worker) {
    while (!stopped) {
      const size_t index = next++;
      if (index >= count) return;
      if (body(index, worker)) {
        ++done;
      } else {
        stopped = true;
      }
      if (worker == 0) keep_in_touch();
    }
  };

  // Futures, unlike bare threads, are joined and hand their failure on if memory runs out.
  std::vector<std::future<void>> others;
  const unsigned workers = progress.workers(count);
  for (unsigned worker = 1; worker < workers; ++worker) others.push_back(std::async(std::launch::async, work, worker));
  work(0);
  for (std::future<void>& other : others) other.get();
  return done == count;
}

}  // namespace sw
