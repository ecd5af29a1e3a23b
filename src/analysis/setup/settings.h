// The values that a `set` line can change: constants, defaults, and those of presets, effects and enums' members.
#pragma once

#include <optional>

#include "analysis/problems.h"
#include "load/pack.h"

namespace sw {

struct Tunable {
  std::string target;    // As it stands after `set`.
  std::string identity;  // The same, however it is spelt.
  std::string title;
  Domain domain;
  Display display;
  Value value = nothing;          // What it is now, if that is constant.
  const Expr* formula = nullptr;  // What gives it, where the rules keep that.
  Id preset = no_id;              // If it is a preset's: the preset,
  Id member = no_id;              // and the member or cell.

  [[nodiscard]] std::string line(const Rules& rules, Value to) const;
};

// `name` is such as `crit`, `hero.level`, `preset rat.hp` or `move.ember.power`. An input that only one kind declares
// needs no owner. `flag` is where it was typed. Nothing after an error.
std::optional<Tunable> find_tunable(const Pack& pack, const std::string& name, const std::string& flag,
                                    Problems& problems);

struct SetLine {
  std::string identity;  // As a Tunable's.
  std::string line;
};

// Each "NAME=VALUE" of `--set` as a `set` line. The value is read as a sheet's cell would be. Nothing after an error.
std::optional<std::vector<SetLine>> read_settings(const Pack& pack, std::span<const std::string> texts,
                                                  Problems& problems);
std::string lines_of(std::span<const SetLine> settings);

// A revision with a name that is free, around `set` lines. Under variants it is a variant that builds on them, since a
// revision would come before those. Empty if the lines are.
std::string revision_text(const Pack& pack, std::string_view lines);

// The pack after those lines. Null after an error.
std::shared_ptr<const Pack> with_settings(std::shared_ptr<const Pack> pack, std::span<const std::string> settings,
                                          Problems& problems);

// As `amend`. `diff` makes the same changes for each of its thousands of questions, so the last few are remembered.
Loaded amend_remembered(const std::shared_ptr<const Pack>& pack, const std::string& flag, const std::string& changes);

}  // namespace sw
