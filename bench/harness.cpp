#include "harness.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string_view>

namespace bench {
namespace {

constexpr const char* usage = R"(Usage: ./dev bench [--check] [--benchmark_FLAG...] [NAME...]

  NAME     A row, such as crowd, or one contestant, such as crowd/engine. By default, all.
  --check  Exit with 1 if a target's "must" is missed.

Google Benchmark's flags work too, such as --benchmark_repetitions=N and --benchmark_min_time=SECONDS.
)";

constexpr int script_repetitions = 5;  // Each starts an interpreter, and takes seconds.

struct Registry {
  std::vector<void (*)()> files;
  std::vector<std::string> chosen;
  std::vector<Target> targets;
  std::map<std::string, std::function<double()>> counts;
  std::map<std::string, double> items;
  std::map<std::string, double> figures;
  std::map<std::string, std::pair<std::string, std::vector<double>>> first_values;  // By row.
};

Registry& registry() {
  static Registry instance;
  return instance;
}

std::string row_of(const std::string& name) { return name.substr(0, name.find('/')); }

bool is_chosen(const std::string& name) {
  const auto& chosen = registry().chosen;
  return chosen.empty() || std::ranges::count(chosen, name) || std::ranges::count(chosen, row_of(name));
}

// Baselines use their own pow and plain comparisons, so the last bits may differ.
void check_agreement(const std::string& name, const std::vector<double>& values) {
  const auto& [first, expected] = registry().first_values.try_emplace(row_of(name), name, values).first->second;
  if (values.size() != expected.size()) {
    fail(fmt::format("{} gives {} values, but {} gives {}", name, values.size(), first, expected.size()));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::fabs(values[i] - expected[i]) <= 1e-12 * std::max(1.0, std::fabs(expected[i]))) continue;
    fail(fmt::format("value {} is {} for {}, but {} for {}", i, values[i], name, expected[i], first));
  }
}

std::vector<double> numbers_printed_by(const std::string& command) {
  FILE* output = popen(command.c_str(), "r");
  if (!output) fail("cannot start " + command);
  std::vector<double> numbers;
  for (double number = 0; std::fscanf(output, "%lf", &number) == 1;) numbers.push_back(number);
  if (pclose(output) != 0 || numbers.empty()) fail(command + " failed");
  return numbers;
}

// Keeps each contestant's best repetition, the one that the rest of the machine disturbed least.
class BestTimes : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const std::string& name = run.run_name.function_name;
      const bool by_cpu = run.run_name.time_type == "process_time";
      const double time = (by_cpu ? run.GetAdjustedCPUTime() : run.GetAdjustedRealTime()) / registry().items[name];
      const auto [best, is_first] = registry().figures.try_emplace(name, time);
      best->second = std::min(best->second, time);
      if (is_first) GetErrorStream() << "timed " << name << '\n';
    }
  }
};

bool reaches(const Target& target, double figure, double bound) {
  return target.bound == Target::AtLeast ? figure >= bound : figure <= bound;
}

// Gives how many targets missed their "must".
int report() {
  const auto& figures = registry().figures;
  for (const auto& [name, figure] : figures) {
    const int decimals = figure > 0 && figure < 0.1 ? 5 : 2;
    const char* unit = registry().counts.contains(name) ? "" : " ns an item";
    fmt::print("{:<44}{:>16.{}f}{}\n", name, figure, decimals, unit);
  }
  fmt::print("\n{:<72}{:>10}{:>10}{:>10}\n", "Target", "Measured", "Must", "Aim");
  int missed = 0;
  for (const Target& target : registry().targets) {
    if (!figures.contains(target.of) || !(target.over.empty() || figures.contains(target.over))) continue;
    const double figure = figures.at(target.of) / (target.over.empty() ? 1 : figures.at(target.over));
    const auto shown = [&](std::optional<double> bound) {
      return bound ? fmt::format("{} {:g}", target.bound == Target::AtLeast ? ">=" : "<=", *bound) : "";
    };
    const bool misses = target.must && !reaches(target, figure, *target.must);
    const char* verdict = target.aim && reaches(target, figure, *target.aim) ? "  aim reached" : "";
    fmt::print("{:<72}{:>10.4g}{:>10}{:>10}{}\n", target.what, figure, shown(target.must), shown(target.aim),
               misses ? "  MISSED" : verdict);
    missed += misses;
  }
  return missed;
}

// A mistyped name would otherwise drop its line from the report, and --check would pass.
void check_target_names() {
  for (const Target& target : registry().targets) {
    for (const std::string& name : {target.of, target.over}) {
      if (name.empty() || registry().items.contains(name) || registry().counts.contains(name)) continue;
      fail(fmt::format("'{}' names {}, which nothing measures", target.what, name));
    }
  }
}

}  // namespace

void add_timing(const std::string& name, double items, std::function<Contestant()> prepare, Clock clock) {
  registry().items[name] = items;
  if (!is_chosen(name)) return;
  const auto contestant = std::make_shared<Contestant>();
  const auto time = [name, contestant, make = std::move(prepare)](benchmark::State& state) {
    if (!contestant->step) {
      *contestant = make();
      if (contestant->values) {
        for (int i = 0; i < checked_steps; ++i) contestant->step();
        check_agreement(name, contestant->values());
      }
    }
    for ([[maybe_unused]] auto iteration : state) contestant->step();
  };
  auto* timing = benchmark::RegisterBenchmark(name.c_str(), time);
  clock == Clock::Cpu ? timing->MeasureProcessCPUTime() : timing->UseRealTime();
}

void add_script(const std::string& name, double items, const std::string& command) {
  registry().items[name] = items;
  if (!is_chosen(name)) return;
  const auto time = [name, command](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      std::vector<double> numbers = numbers_printed_by(command);
      state.SetIterationTime(numbers.back());
      numbers.pop_back();
      check_agreement(name, numbers);
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), time)->UseManualTime()->Iterations(1)->Repetitions(script_repetitions);
}

void add_count(const std::string& name, std::function<double()> count) { registry().counts[name] = std::move(count); }

void add_target(Target target) { registry().targets.push_back(std::move(target)); }

Rows::Rows(void (*declare)()) { registry().files.push_back(declare); }

void fail(const std::string& why) {
  fmt::print(stderr, "error: {}\n", why);
  std::_Exit(2);
}

}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  // Repetitions are short and take turns, so that each contestant meets a quiet spell of the machine. The caller's
  // flags come later and win.
  std::string defaults[] = {"--benchmark_repetitions=40", "--benchmark_min_time=0.02",
                            "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> flags{argv[0]};
  for (std::string& flag : defaults) flags.push_back(flag.data());
  bool check = false;
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (argument == "--help") {
      std::fputs(usage, stdout);
      return 0;
    }
    if (argument == "--check") {
      check = true;
    } else if (argument.starts_with("-")) {
      flags.push_back(argv[i]);
    } else {
      registry().chosen.emplace_back(argument);
    }
  }
  int flag_count = static_cast<int>(flags.size());
  benchmark::Initialize(&flag_count, flags.data());
  if (benchmark::ReportUnrecognizedArguments(flag_count, flags.data())) return 2;

  for (auto* declare : registry().files) declare();
  check_target_names();
  for (const auto& [name, count] : registry().counts) {
    if (is_chosen(name)) registry().figures[name] = count();
  }
  if (std::ranges::any_of(registry().items, [](const auto& timing) { return is_chosen(timing.first); })) {
    BestTimes reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
  } else if (registry().figures.empty()) {
    fail("no row has that name");
  }
  const int missed = report();
  return check && missed ? 1 : 0;
}
