#include "analysis/sweep/sandbox.h"

namespace sw {

std::unique_ptr<Sandbox> Sandbox::open(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                       Problems& problems, const std::function<bool()>& is_cancelled) {
  auto sandbox = std::make_unique<Sandbox>();
  const Progress alone{.is_cancelled = is_cancelled, .threads = 1};
  sandbox->session_ = Session::open(std::move(pack), {.world = options}, problems, alone);
  if (!sandbox->session_ || !sandbox->session_->check(sandbox->world().take_snapshot(sandbox->fresh_), problems)) {
    return nullptr;
  }
  return sandbox;
}

bool Sandboxes::reserve(unsigned count, Problems& problems) {
  while (list_.size() < count) {
    // Only the calling thread, which is worker 0, may ask the host whether to stop.
    auto sandbox = Sandbox::open(pack_, options_, problems, list_.empty() ? is_cancelled_ : nullptr);
    if (!sandbox) return false;
    list_.push_back(std::move(sandbox));
  }
  return true;
}

}  // namespace sw
