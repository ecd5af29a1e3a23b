// Long work: telling how far it is, stopping it, and sharing it among cores.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "runtime/machine/budget.h"

namespace sw {

// The host's callbacks may be empty. They must be called only on the thread that made the call.
struct Progress {
  std::function<void(std::string_view doing, double done, double total)> on_report;  // `total` is 0 if unknown.
  std::function<bool()> is_cancelled;
  unsigned threads = 0;        // The most to use; 0 is one for each core.
  SharedWork* work = nullptr;  // Work stops, as if cancelled, once this has run out.

  void report(std::string_view doing, double done, double total) const {
    if (on_report) on_report(doing, done, total);
  }
  [[nodiscard]] bool cancelled() const { return (work && work->left < 0) || (is_cancelled && is_cancelled()); }

  // Counts work that no machine does.
  void spend(uint64_t steps) const {
    if (work) work->left -= static_cast<int64_t>(steps);
  }

  // How many threads parallel_for uses for `count` items. Always 1 where there are no threads.
  [[nodiscard]] unsigned workers(size_t count) const;
};

// Calls `body` for each index below `count`, handed out in rising order, until one gives false or the host cancels.
// Worker 0 is the calling thread. True if every call was made and gave true.
bool parallel_for(size_t count, const Progress& progress, std::string_view doing,
                  const std::function<bool(size_t index, unsigned worker)>& body);

}  // namespace sw
