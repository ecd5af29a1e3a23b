#include "analysis/sweep/sandbox.h"

namespace sw {

std::unique_ptr<Sandbox> Sandbox::open(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                       Problems& problems, const std::function<bool()>& is_cancelled) {
  auto sandbox = std::make_unique<Sandbox>();
  sandbox->pack_ = std::move(pack);
  sandbox->options_ = options;
  sandbox->progress_ = {.is_cancelled = is_cancelled, .threads = 1};
  return sandbox->reset(sandbox->pack_, problems) ? std::move(sandbox) : nullptr;
}

bool Sandbox::reset(const std::shared_ptr<const Pack>& pack, Problems& problems) {
  if (session_ && &session_->pack() == pack.get()) return session_->check(session_->world().restore(fresh_), problems);
  session_ = Session::make(pack, options_, problems, progress_);
  return session_ && session_->check(session_->world().take_snapshot(fresh_), problems);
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
