// A world that is put back as it was made before each case of a sweep.
#pragma once

#include "analysis/session.h"

namespace sw {

class Sandbox {
 public:
  // Null after an error. Its `odds()` use one thread, since the cases already share the cores.
  static std::unique_ptr<Sandbox> open(std::shared_ptr<const Pack> pack, const WorldOptions& options,
                                       Problems& problems, const std::function<bool()>& is_cancelled = {});

  // The pack that it was opened with.
  [[nodiscard]] const Pack& pack() const { return *pack_; }
  [[nodiscard]] const std::shared_ptr<const Pack>& shared_pack() const { return pack_; }

  // As the last case left it. Its `has_drawn` tells whether that case left anything to chance.
  [[nodiscard]] Session& session() { return *session_; }

  // Gives it a fresh world of its own pack, or of one with other constants. False after an error.
  bool reset(const std::shared_ptr<const Pack>& pack, Problems& problems);

 private:
  std::shared_ptr<const Pack> pack_;
  WorldOptions options_;
  Progress progress_;
  std::unique_ptr<Session> session_;
  Snapshot fresh_;
};

// One for each worker of a parallel_for.
class Sandboxes {
 public:
  Sandboxes(std::shared_ptr<const Pack> pack, const WorldOptions& options, const Progress& progress)
      : pack_(std::move(pack)), options_(options), is_cancelled_(progress.is_cancelled) {}

  // Makes sure that there are `count`. False after an error.
  bool reserve(unsigned count, Problems& problems);
  Sandbox& operator[](unsigned worker) { return *list_[worker]; }

 private:
  std::shared_ptr<const Pack> pack_;
  WorldOptions options_;
  std::function<bool()> is_cancelled_;
  std::vector<std::unique_ptr<Sandbox>> list_;
};

}  // namespace sw
