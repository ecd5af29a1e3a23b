// A world as docs/language/ describes it, in the plainest way: nothing is cached, every value is an exact fraction,
// and an operation is undone by putting back a copy.
#pragma once

#include <functional>
#include <map>
#include <utility>

#include "base/random.h"
#include "coverage.h"
#include "exact.h"
#include "pack/pack.h"

namespace oracle {

// Entities and instances are numbered together, by age. A value that refers to one is its number.
inline constexpr int none = 0;
inline constexpr int the_world = 1;

using Ticks = int64_t;
inline constexpr Ticks ticks_per_second = 705'600'000;

struct ThroughNone : Fault {};
struct Refused {};

// A bool is 0 or 1, an enum's member is its position, and a set has a bit for each member.
using Values = std::map<std::string, Exact>;

// What an entity or an instance keeps for its handlers.
struct Owner {
  bool started = false;
  bool gone = false;
  std::map<const Handler*, Ticks> beats;                   // When each `every` fires next.
  std::map<const Handler*, std::optional<Exact>> watched;  // What each `whenever` and `on change` saw last.
};

struct Entity : Owner {
  int kind = root_kind;
  bool ending = false;
  std::optional<std::map<int, Exact>> asked;  // While it is being made: the amounts given for its pools.
  std::map<int, Exact> last_starts;           // And what each would have started with when it was last filled.
  std::map<int, Exact> stored;                // By member.
  std::map<int, Exact> fitted_tops;
};

struct Instance : Owner {
  int effect = 0;
  int bearer = none;
  int source = none;
  Values parameters;
  int stacks = 1;
  bool landed = false;
  Ticks since = 0;
  std::optional<Ticks> ends;
  int phase = 0;
  bool phase_started = false;
  std::vector<std::optional<Ticks>> phase_lengths;
  std::optional<Ticks> phase_ends;
  std::optional<int> events_left;
};

// An event, or an applying, that handlers may change or cancel.
struct Occasion {
  Values parameters;
  bool cancelled = false;
};

// What the names in a formula mean.
struct Place {
  int self = none;
  int instance = none;
  Values variables;
  Occasion* occasion = nullptr;
  bool is_leaving = false;  // After `return` or `cancel`.
  Exact result;
};

// An entity or an instance, with one of its handlers.
struct Listener {
  int owner = none;
  const Handler* handler = nullptr;
};

struct Applied {
  int instance = none;
  bool refused = false;
};

// Any of these may throw Fault, Refused or Undecided.
class Model {
 public:
  explicit Model(const Pack& rules, uint64_t seed);
  void reseed(uint64_t seed) { generator_ = sw::Generator(sw::scramble(seed)); }
  [[nodiscard]] int next_draw() const;  // What the action of that name would give.

  // formulas.cpp
  Exact value(const Formula& formula, Place& place);
  bool holds(const Formula& condition, Place& place) { return value(condition, place).whole() != 0; }
  [[nodiscard]] bool exists(int id) const;

  // members.cpp
  Exact read(int who, int member, Values context = {}, const Formula* part_way = nullptr);
  void store(int who, int member, const Exact& amount);

  // instances.cpp
  [[nodiscard]] std::vector<int> instances_on(int bearer, std::optional<int> family = {}) const;
  bool is_active(int instance);
  [[nodiscard]] std::optional<Ticks> remaining(int instance) const;
  void set_field(int instance, const std::string& name, const Exact& amount);
  void set_stacks(int instance, int stacks);
  void set_remaining(int instance, Ticks left);

  // applying.cpp
  Applied apply(int effect, int bearer, int source, Values arguments, bool starts = true);

  // lifetimes.cpp
  int create(const Formula& creation, Place& place);
  void end(int instance, bool expired = false);
  void remove(int family, int bearer, std::optional<int> source);
  void destroy(int who);

  // handlers.cpp
  Occasion emit(int event, int target, Values arguments);

  // statements.cpp
  Exact call(int action, Values arguments);

  // settling.cpp
  void settle();

  // operations.cpp
  void operate(const std::function<void()>& work);       // Atomic, and settles unless it is in a batch.
  void regardless(const std::function<void()>& ending);  // Takes place without its handlers if they fail.
  void advance(Ticks length);

  const Pack* pack;
  Ticks now = 0;
  std::map<int, Entity> entities;
  std::map<int, Instance> instances;
  int unsettled = 0;  // How many handlers and batches are open.
  int reported_faults = 0;

 private:
  // formulas.cpp
  int reached(const Formula& path, int id) const;
  int reach(const Formula& path, Place& place) { return reached(path, value(path, place).whole()); }
  [[nodiscard]] int reference(int id) const { return exists(id) ? id : none; }
  Exact draw(sw::DrawKind kind, const std::vector<Exact>& arguments);
  Values arguments(const Formula& call, Place& place);
  Values with_defaults(const std::vector<Parameter>& parameters, Values given);
  bool holds_unless_through_none(const Formula& condition, Place place);

  // members.cpp
  struct InForce;
  std::vector<InForce> modifiers_in(int who, int member, int layer, const Values& variables);
  Exact folded(const Layer& layer, const std::vector<InForce>& modifiers);
  Exact through_layer(int who, int member, int layer, const Values& variables);
  Exact stored(int who, int member);

  // instances.cpp
  [[nodiscard]] Place place_of(int owner) const;
  Exact field(int instance, const std::string& name);
  Exact field_in_force(int bearer, int family, const std::string& name);
  int newest_in_force(int bearer, int family);
  std::vector<int> matching(int bearer, int family, const std::string& name, const Formula& where, Place& place);
  Exact query(const Formula& formula, Place& place);
  bool condition_holds(int instance);
  std::optional<Exact> strength(int instance);
  int capped(int instance, int stacks);

  // applying.cpp
  [[nodiscard]] Again again_of(int effect) const;
  [[nodiscard]] int earlier_instance(int coming) const;
  bool has_room(int coming);
  void work_out_durations(int instance);
  bool is_cancelled(int coming);
  void apply_again(int earlier, int coming, bool names_stacks);
  int land(int coming);

  // lifetimes.cpp
  int new_entity(int kind);
  void start(int owner);
  void start_phase(int instance);
  void next_phase(int instance);

  // handlers.cpp
  Owner& owner(int id);
  [[nodiscard]] std::vector<const Handler*> handlers_of(int owner) const;
  std::vector<Listener> listeners(int owner, Trigger trigger);
  std::vector<Listener> listeners_on(int bearer, Trigger trigger);
  bool hears(const Listener& listener);
  void run(const Listener& listener, Values variables = {}, Occasion* occasion = nullptr);
  void run_all(int owner, Trigger trigger, std::optional<int> phase = {});
  void start_handlers(int owner, std::optional<int> phase);
  Ticks duration(const Formula& formula, int owner);

  // statements.cpp
  void run(const Block& block, Place& place);
  void carry_out(const Statement& statement, Place& place);
  void assign(const Statement& statement, Place& place);
  Applied apply(const Formula& formula, Place& place);
  Occasion emit(const Formula& formula, Place& place);
  void spend();

  // settling.cpp
  Exact bound(int who, const Formula& formula);
  Exact within_bounds(int who, int pool, Exact amount);
  void fill(int who, int pool);
  void fill_pools(int who);
  void fit(int who, int pool);
  bool end_what_no_longer_holds();
  bool run_a_due_watcher();
  [[nodiscard]] std::vector<int> owners() const;

  // operations.cpp
  bool attempt(const std::function<void()>& work);
  [[nodiscard]] std::optional<Ticks> next_instant();
  bool fire_a_timer();

  sw::Generator generator_{0};
  int last_id_ = none;
  int statements_ = 0;
  int events_open_ = 0;
  bool silent_ = false;  // While what must end does so without its handlers.
};

Exact changed(Type type, const Exact& value, Change change, const Exact& written);
Exact checked(const std::optional<Range>& range, const Exact& value);
Exact checked_whole(const Exact& value);
inline Exact absolute(const Exact& x) { return greatest(x, -x); }
inline Exact round_nearest(const Exact& x) { return round_down(x + Exact::hundredths(50)); }

}  // namespace oracle
