// Formulas, compiled once and worked out for any combination of the points of some axes.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "analysis/setup/settings.h"
#include "analysis/sweep/axis.h"
#include "analysis/sweep/column.h"
#include "analysis/sweep/sandbox.h"

namespace sw {

struct SweepRequest {
  Setup setup;
  std::vector<std::string> over;            // "level=1..30", "foe=enemy", "movement"
  std::vector<std::string> columns;         // "max_hp", "Health: max_hp"
  uint64_t trials = 0;                      // For each `odds()` and `mean()` that has none of its own; 0 is exact.
  size_t skip = 0;                          // A table leaves out this many rows,
  size_t take = SIZE_MAX;                   // and then has at most this many.
  std::vector<SweepColumn::End> ends = {};  // For each column, or empty.
};

// Once it is prepared, any number of threads may evaluate it, each in its own sandbox.
class Sweep {
 public:
  static constexpr double most_cells = 1'000'000;

  // Null after an error.
  static std::unique_ptr<Sweep> prepare(Sandbox& sandbox, const SweepRequest& request, Problems& problems);

  // A cell that fails is `nothing`, and `failure` is then the first reason. So is one whose value is left to chance,
  // by its formula or by the set-up; `mean` and `odds` take in the draws of both.
  void evaluate(Sandbox& sandbox, std::span<const uint32_t> position, std::span<Value> cells,
                std::optional<Diagnostic>& failure) const;

  // 0 if a step along this axis only changes a value, 1 if the set-up is compiled again, and 2 if the pack is loaded
  // again.
  [[nodiscard]] int cost_of_step(size_t axis) const;

  // How many combinations there are.
  [[nodiscard]] double size() const;

  // What is compiled for one combination of presets, effects and constants. Other values are only arguments to it.
  struct Edition {
    TypedTexts texts;
    std::shared_ptr<const Pack> pack;
    std::shared_ptr<const Snippet> steps;
    std::vector<std::shared_ptr<Snippet>> columns;
  };

  // Null after an error.
  std::shared_ptr<const Edition> edition_at(std::span<const uint32_t> position, Problems& problems) const;

  // The rules and the set-up of the first combination.
  [[nodiscard]] const Pack& first_pack() const { return *first_->pack; }
  [[nodiscard]] const Snippet& first_steps() const { return *first_->steps; }

  std::vector<Axis> axes;
  std::vector<SweepColumn> columns;
  std::string who_title;  // Empty for a plain `entity`.
  Id who_kind = no_id;    // no_id without a WHO.

 private:
  friend class SweepPlanner;

  // An entity that an axis changes.
  struct Owner {
    std::string path;      // "self", "world", "foe" or "self.friend"
    Id kind = no_id;       // no_id for an instance.
    std::string creation;  // The name whose `let` creates it, if there is one.
    std::vector<Id> worn;  // The effects of that creation.
  };

  // What an axis does with each of its points.
  struct Role {
    enum Does : uint8_t { IsVariable, SetsConstant, SetsRules, SetsMember, IsWorn, StandsIn };

    Does does = IsVariable;
    bool read = false;
    bool has_variable = false;  // Formulas can read the point by the axis's name.
    bool changes_pack = false;  // A constant depends on it.
    Owner owner;
    Id member = no_id;
    Tunable tunable;              // For SetsRules.
    std::vector<Id> rivals = {};  // For IsWorn: what WHO is made without.
  };

  // editions.cpp
  [[nodiscard]] SetupPlan::Variables given_variables() const;
  void given_values(std::span<const uint32_t> position, std::vector<Value>& values) const;
  std::optional<SetupPlan> plan_at(const Rules& rules, std::span<const uint32_t> position, TypedTexts& texts,
                                   Problems& problems) const;
  std::shared_ptr<const Pack> pack_at(std::span<const uint32_t> position, Problems& problems) const;
  std::shared_ptr<const Edition> make_edition(std::span<const uint32_t> position, Problems& problems) const;

  bool set_up(Sandbox& sandbox, const Edition& edition, std::span<const uint32_t> position, Problems& problems) const;

  TypedTexts texts_;
  std::shared_ptr<const Pack> pack_;  // With the constants that are the same in every case.
  SetupPlan plan_;
  std::vector<Id> left_off_;  // Each edition leaves them off WHO's preset as its own rules have that.
  WorldOptions options_;
  uint64_t trials_ = 0;
  std::vector<Role> roles_;
  std::vector<const syntax::Expr*> written_columns_;
  std::shared_ptr<const Edition> first_;
  mutable std::mutex mutex_;
  mutable std::map<std::vector<uint32_t>, std::shared_ptr<const Edition>> editions_;  // A bounded cache.
};

// "12,345", for a count that may be too large for any integer.
std::string grouped_digits(double count);

}  // namespace sw
