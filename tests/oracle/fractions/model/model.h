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

// A bool is 0 or 1, an enum's member or an effect is its position, and a set has a bit for each member.
using Values = std::map<std::string, Exact>;

// What an entity or an instance keeps for its handlers. Every timer counts down, in its owner's own time.
struct Owner {
  bool started = false;
  bool gone = false;
  Exact pace = 1;
  int hearings_owed = 0;                  // Of events that it has counted, and that have yet to come to its handlers.
  std::map<const Handler*, Ticks> beats;  // Until each `every` fires next.
  std::map<const Handler*, std::optional<Exact>> watched;  // What each `whenever` and `on change` saw last.
};

struct Entity : Owner {
  int kind = root_kind;
  bool ending = false;
  std::optional<std::map<Cell, Exact>> asked;  // While it is being made: the amounts given for its pools.
  std::map<Cell, Exact> last_starts;           // And what each would have started with when it was last filled.
  std::map<Cell, Exact> stored;
  std::map<Cell, Exact> fitted_tops;
  std::map<int, std::vector<int>> lists;
};

struct Instance : Owner {
  int effect = 0;
  int bearer = none;
  int source = none;
  Values parameters;
  int stacks = 1;
  bool landed = false;
  bool is_given = false;  // By an aura.
  bool is_copy = false;
  Ticks elapsed = 0;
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

// A target on an aura's path. It is kept while the target stays there, whatever has become of the instance.
struct Gift {
  int giver = none;
  const Aura* aura = nullptr;
  int target = none;
  int instance = none;
  std::optional<Values> arguments;  // As last given. There are none while `where` fails or the giver is inactive.
};

enum class Manner : uint8_t { Plain, InCreation, Given };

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
  void store(int who, const Cell& cell, const Exact& amount);
  [[nodiscard]] Values context_of(const Cell& cell) const;

  // links.cpp
  [[nodiscard]] std::vector<int> list(int who, int member) const;

  // instances.cpp
  [[nodiscard]] std::vector<int> instances_on(int bearer, std::optional<int> family = {}) const;
  bool is_active(int instance);
  void set_field(int instance, const std::string& name, const Exact& amount);
  void set_stacks(int instance, int stacks);
  void set_remaining(int instance, Ticks left);

  // applying.cpp
  Applied apply(int effect, int bearer, int source, Values arguments, Manner manner = Manner::Plain);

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
  std::map<int, Gift> gifts;  // By when the target came onto the path.
  int unsettled = 0;          // How many handlers and batches are open.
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
  [[nodiscard]] Cell cell_at(int member, const Values& context) const;
  std::vector<Cell> cells_named(const Formula& target, Place& place);
  Exact stored(int who, const Cell& cell) { return entities.at(who).stored.at(cell); }

  // layers.cpp
  struct Candidate {
    int owner = none;
    const Modifier* modifier = nullptr;
  };
  struct InForce;
  [[nodiscard]] std::vector<Candidate> modifiers_of(int member) const;
  std::optional<InForce> in_force(const Candidate& candidate, int who, const Values& variables);
  Exact folded(const Layer& layer, std::vector<InForce> modifiers, const Exact& entering);
  Exact through_layer(int who, int layer, std::vector<Candidate> candidates, const Values& variables);

  // links.cpp
  void change_list(int who, int member, Change change, const std::vector<int>& items);
  std::vector<int> along(const Formula& path, Place& place);
  std::vector<Values> routes(const Modifier& modifier, int who, Place place, size_t depth = 0);

  // auras.cpp
  bool is_on_path(const Gift& gift);
  void note_arrivals();
  void take_back(Gift& gift);
  bool tend(Gift& gift);
  bool tend_an_aura();

  // queries.cpp
  std::vector<int> items(const Formula& source, Place& place);
  Exact query(const Formula& formula, Place& place);
  std::vector<int> in_turn(const Statement& loop, Place& place);

  // instances.cpp
  [[nodiscard]] Place place_of(int owner) const;
  Exact field(int instance, const std::string& name);
  Exact field_in_force(int bearer, int family, const std::string& name);
  int newest_in_force(int bearer, int family);
  Exact constant_field(int effect, const std::string& name);
  bool condition_holds(int instance);
  std::optional<Exact> strength(int instance);
  int capped(int instance, int stacks);

  // applying.cpp
  [[nodiscard]] Again again_of(int effect) const;
  [[nodiscard]] int earlier_instance(int coming) const;
  [[nodiscard]] std::vector<int> alike(int coming) const;
  std::vector<int> displaced(int coming);
  bool has_room(int coming);
  void work_out_durations(int instance);
  bool is_cancelled(int coming);
  void apply_again(int earlier, int coming, bool names_stacks);
  int land(int coming);
  Applied bring_in(int coming, bool names_stacks, bool starts);
  Applied copy(int original, int bearer, std::optional<int> source);

  // lifetimes.cpp
  int new_entity(int kind);
  void start(int owner);
  void start_phase(int instance);
  void next_phase(int instance);

  // handlers.cpp
  Owner& owner(int id);
  [[nodiscard]] std::vector<const Handler*> handlers_of(int owner) const;
  [[nodiscard]] std::vector<const Body*> bodies_of(int owner) const;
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
  Exact bound(int who, const Cell& pool, const Formula& formula);
  Exact within_bounds(int who, const Cell& pool, Exact amount);
  void fill(int who, const Cell& pool);
  void fill_pools(int who);
  void fit(int who, const Cell& pool);
  bool fit_a_pool();
  void read_paces();
  bool end_what_no_longer_holds();
  bool run_a_due_watcher();
  [[nodiscard]] std::vector<int> owners() const;

  // operations.cpp
  bool attempt(const std::function<void()>& work);
  std::vector<Ticks*> timers_of(int owner);
  std::optional<Ticks> until_next_instant();
  void pass(Ticks length);
  bool fire_a_timer();

  sw::Generator generator_{0};
  int last_id_ = none;
  int statements_ = 0;
  int reads_ = 0;
  int events_open_ = 0;
  bool silent_ = false;  // While what must end does so without its handlers.
};

Exact changed(Type type, const Exact& value, Change change, const Exact& written);
Exact checked(const std::optional<Range>& range, const Exact& value);
Exact checked_whole(const Exact& value);
inline bool gives_references(const Formula& source) {
  return source.op == Op::Family || source.op == Op::List || source.op == Op::EveryEntity;
}
inline Exact absolute(const Exact& x) { return greatest(x, -x); }
inline Exact round_nearest(const Exact& x) { return round_down(x + Exact::hundredths(50)); }

}  // namespace oracle
