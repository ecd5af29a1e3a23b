// How a file of bench/ declares its rows. Every name is "ROW/CONTESTANT", and a row can be run alone.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct Contestant {
  std::function<void()> step;  // What is timed.

  // What it has computed. After `checked_steps` steps, this must agree among those of a row that have it.
  std::function<std::vector<double>()> values;
};

inline constexpr int checked_steps = 3;

enum class Clock : uint8_t { Cpu, Wall };  // CPU time is that of all threads together.

// Times a step that handles so many items. `prepare` is called once, and only if the row is run.
void add_timing(const std::string& name, double items, std::function<Contestant()> prepare, Clock clock = Clock::Cpu);

// A contestant in another language, run from the repository's root. The command prints its values, and then the CPU
// seconds that one step takes.
void add_script(const std::string& name, double items, const std::string& command);

// A figure that is no time, such as bytes.
void add_count(const std::string& name, std::function<double()> count);

// A line of the report: the figure `of`, divided by the figure `over` if there is one. Times are in ns an item.
struct Target {
  enum Bound : uint8_t { AtLeast, AtMost };

  std::string what;
  std::string of;
  std::string over;
  Bound bound = AtLeast;
  std::optional<double> must;  // --check fails if this is missed.
  std::optional<double> aim;
};

void add_target(Target target);

// `const Rows rows(declare);` at the end of a file has main call its `declare` function.
struct Rows {
  explicit Rows(void (*declare)());
};

[[noreturn]] void fail(const std::string& why);

}  // namespace bench
