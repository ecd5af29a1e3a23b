// The engine as the benchmarks drive it: through the C API, with any failure ending the run.
#pragma once

#include <statwright/statwright.h>

#include <initializer_list>
#include <memory>
#include <string>

#include "harness.h"

namespace bench {

using Rules = std::shared_ptr<sw_rules>;

// The text may use the packs under packs/.
Rules load_rules(const std::string& text);

class Engine {
 public:
  explicit Engine(Rules rules, sw_reallocate_fn* reallocate = nullptr);

  sw_world* world() const { return world_.get(); }

  void check(sw_status status) const {
    if (status != SW_OK) fail(sw_error(world())->text.data);
  }

  sw_id id(sw_sort sort, const std::string& name, sw_id owner = 0) const;
  sw_id member(const std::string& name) const { return id(SW_MEMBER, name); }
  sw_id effect(const std::string& name) const { return id(SW_EFFECT, name); }

  sw_entity create(const std::string& kind = "entity") const;

  struct Argument {
    const char* name;
    double value;
  };
  void apply(sw_entity entity, const std::string& effect_name, std::initializer_list<Argument> arguments = {}) const;

  double get(sw_entity entity, sw_id member_id) const {
    double value;
    check(sw_get(world(), entity, member_id, &value));
    return value;
  }

 private:
  Rules rules_;
  std::shared_ptr<sw_world> world_;  // Shared, since a contestant's functions each hold a copy.
};

// Declarations of 10,000 effects that would change these stats, if anybody bore them.
std::string unborne_effects(const std::string& kind, std::initializer_list<const char*> stats);

// Times ROW/engine on the rules, and ROW/engine_unborne on the same with unborne effects, which must cost nothing.
void add_engine_timings(const std::string& row, double items, const std::string& rules, const std::string& unborne,
                        Contestant (*prepare)(const Engine&));

// The minimal standard generator, which Lua's numbers can repeat exactly.
class Dice {
 public:
  int below(int limit) {
    state_ = state_ * 16807 % 2147483647;
    return static_cast<int>(state_ % limit);
  }
  bool one_in(int times) { return below(times) == 0; }

 private:
  int64_t state_ = 20240505;
};

}  // namespace bench
