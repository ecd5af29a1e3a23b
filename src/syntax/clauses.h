// The clauses of an effect. Checking, inheriting, compiling and the tools' walks are all driven by this table.
#pragma once

#include <cstdint>
#include <string_view>

namespace sw {

// What a clause's formula gives. Durations and counts of events may be drawn.
enum class Quantity : uint8_t { None, Condition, Number, Amount, Duration, Events, Stacks };

// When the engine works a formula of an effect out.
enum class Timing : uint8_t {
  OnApplying,  // Once, before the instance lands.
  OnChanges,   // Then, and again when some later change needs it, but never for a read.
  Live,        // Whenever a read needs it.
  InSettling,  // Whenever something that it reads has changed.
};

// Name, first words, formula, timing, and whether an effect may have several.
#define SW_CLAUSES(X)                                       \
  X(Uses, "uses", Amount, OnChanges, true)                  \
  X(Requires, "requires", Condition, OnApplying, true)      \
  X(Excludes, "excludes", None, OnApplying, true)           \
  X(Replaces, "replaces", None, OnApplying, true)           \
  X(Pace, "pace", Amount, InSettling, true)                 \
  X(ScaledBy, "scaled by", Amount, Live, true)              \
  X(ActiveWhen, "active when", Condition, Live, true)       \
  X(OnlyStrongest, "only strongest", Number, Live, false)   \
  X(Lasts, "lasts", Duration, OnApplying, true)             \
  X(LastsEvents, "lasts", Events, OnApplying, true)         \
  X(LastsWhile, "lasts while", Condition, InSettling, true) \
  X(Again, "again", Duration, OnApplying, false)            \
  X(PerSource, "per source", None, OnApplying, true)        \
  X(StacksUpTo, "stacks up to", Stacks, OnChanges, false)

enum class ClauseKind : uint8_t {
#define SW_NAME(name, words, quantity, timing, repeats) name,
  SW_CLAUSES(SW_NAME)
#undef SW_NAME
};

struct ClauseInfo {
  ClauseKind kind;
  std::string_view words;
  Quantity quantity;
  Timing timing;
  bool repeats;

  [[nodiscard]] constexpr std::string_view first_word() const { return words.substr(0, words.find(' ')); }
};

inline constexpr ClauseInfo clause_table[] = {
#define SW_ROW(name, words, quantity, timing, repeats) \
  {ClauseKind::name, words, Quantity::quantity, Timing::timing, repeats},
    SW_CLAUSES(SW_ROW)
#undef SW_ROW
};

constexpr const ClauseInfo& info_of(ClauseKind kind) { return clause_table[static_cast<int>(kind)]; }

}  // namespace sw
