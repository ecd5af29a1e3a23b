// Makes the same calls on the engine and on the model, and compares what they then say.
#pragma once

#include "engine.h"
#include "generate/dice.h"

namespace oracle {

struct Tally {
  uint64_t packs = 0;
  uint64_t calls = 0;
  uint64_t values = 0;
  uint64_t faults = 0;
  uint64_t replicated_values = 0;
  uint64_t undecided_values = 0;
  std::map<std::string, uint64_t> undecided_calls;  // By the reason.
};

struct Case {
  Pack pack;
  std::vector<uint32_t> calls;  // The seed of each.
  uint32_t clients_seed = 0;    // 0 for a world with no clients.
};

struct Verdict {
  enum Sort : uint8_t { Agreed, DidNotLoad, Disagreed };

  Sort sort = Agreed;
  std::string story;  // The pack, the calls and what went wrong.
};

Verdict run_trial(const Case& tried, Tally& tally);

// A smaller case that still disagrees.
Case shrink(Case failed);

class Trial {
 public:
  Trial(const Pack& pack, const sw_rules* rules, Tally& tally)
      : pack_(pack), engine_(pack, rules, seed), model_(pack, seed), tally_(tally) {
    compare_state();
  }

  void call(uint32_t call_seed);
  [[nodiscard]] sw_world* world() const { return engine_.world; }

  std::string log;
  bool has_loaded = false;

 private:
  static constexpr uint64_t seed = 7;

  // Constant arguments, as each side takes them.
  struct Arguments {
    Values values;
    std::vector<sw_arg> args;
    std::string text;
  };

  // calls.cpp
  bool on_both(const std::string& text, const std::function<void()>& on_model,
               const std::function<sw_status()>& on_engine);
  [[nodiscard]] std::vector<int> living(int kind = root_kind) const;
  int somebody(int kind = root_kind);
  void add_argument(Arguments& to, const Parameter& parameter, sw_id id);
  Arguments arguments(const std::vector<Parameter>& parameters, sw_id owner);
  void change();
  void create();
  void destroy();
  void set();
  void apply();
  void change_instance();
  void remove();
  void emit();
  void call_action();
  void roll();
  void advance();
  void batch();
  void preview();
  void reload_save();
  void roll_back();

  // comparing.cpp
  void compare_value(const std::string& what, double got, const Exact& truth, Type type = {});
  void compare_state();
  void compare_entity(int who);
  void compare_list(int who, int member);
  void compare_instance(int id);
  void compare_reports();
  void compare_member(int member);
  std::optional<double> compare_read(int who, int member, sw_id id, const Arguments& context);

  const Pack& pack_;
  Engine engine_;
  Model model_;
  Tally& tally_;
  Dice dice_{0};
};

}  // namespace oracle
