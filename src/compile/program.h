// Rules made ready to run: where values live, the code that computes them, and what each change invalidates.
#pragma once

#include <algorithm>
#include <vector>

#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/ranges.h"
#include "base/ticks.h"
#include "compile/code.h"

namespace sw {

// Entities of one kind share pages of this many lanes: double[row][lane].
inline constexpr uint32_t lanes = 32;

// Before row 0 lie two words for each 64 rows: which are valid, and which have modifiers.
constexpr uint32_t valid_offset(uint32_t word) { return (2 * word + 1) * lanes; }

// What others can read of an entity is sorted into channels, to which they subscribe. Where a kind has more to read
// than there are channels, some share one, which costs only needless work.
using Channel = uint8_t;
namespace channels {
inline constexpr Channel life = 0;  // Whether it exists.
inline constexpr Channel references =
    1;  // Whether an instance exists that something refers to, and what a pending one holds.
inline constexpr Channel clock = 2;  // Only on the world's own entity.
inline constexpr Channel first_free = 3;
inline constexpr Channel count = 64;
inline constexpr Channel none = 0xFF;  // No formula reads it from outside.
constexpr uint64_t bit(Channel channel) { return uint64_t{1} << channel; }
}  // namespace channels

// The valid bits that a change clears, and who else has to hear of it.
struct Mask {
  struct Word {
    uint32_t index;
    uint64_t bits;
  };

  uint64_t first = 0;       // Rows 0 to 63.
  std::vector<Word> rest;   // A few more words, sorted,
  bool everything = false;  // or all of them, so that no mask grows with the size of its kind.
  uint16_t wakes = 0;       // Settling must look at these concerns of the entity,
  uint64_t watchers = 0;    // and at its instances of these groups of effects.
  uint64_t channels = 0;
  uint64_t members = 0;  // Those whose values may change, by member_bit. For the host's watches.

  [[nodiscard]] bool stays_in_first_word() const { return wakes == 0 && !everything && rest.empty(); }
};

constexpr uint64_t member_bit(Id member) { return uint64_t{1} << member % 64; }

// A value for each lane of a page.
struct Column {
  enum Place : uint8_t { Temporary, Row, Constant };

  Place place = Temporary;
  uint32_t index = 0;
};

// See columns.h. Temporary 0 is the member's running value, and guard 0 the lanes that are wanted.
struct ColumnStep {
  enum What : uint8_t {
    Operate,  // to = a op b
    Move,     // to = a
    LookUp,   // to = table x at a
    Need,     // Make row x valid.
    World,    // to = row x of the world's own entity
    Where,    // The next guard is this one where a holds. If that is nowhere, go to step x.
    WhereNot,
    Fold,  // As instruction x of the scalar code.
  };

  What what = Operate;
  Op op = Op::Add;
  uint8_t guard = 0;
  uint8_t to = 0;
  Column a;
  Column b;
  uint32_t x = 0;
};

struct Row {
  enum Use : uint8_t {
    Cached,  // Computed by `code`, and kept while its valid bit is set.
    Plain,   // Stored in place, or constant. Its valid bit is clear only while the host has a modifier on it.
    Fresh,   // Never kept: a roll, or a stat whose context has no defaults.
    Hidden,  // True state that formulas do not read: a modified input's base, a watcher's memory, a pool's last top.
    Timer,   // When a handler of the kind is next due.
  };

  Use use = Cached;
  Channel channel = channels::none;
  bool bare_input = false;  // An input with just the standard layers, in their usual order.
  Id stored = no_id;        // The row that holds its stored value, if it has one.
  Id member = no_id;
  Id pool = no_id;       // In KindLayout::pools, if it holds the amount of one.
  bool tracked = false;  // A link that lists or paths follow.
  const Chunk* code = nullptr;
  const Value* context = nullptr;          // What `code` is given: the defaults, or a cell's index.
  const Definition* definition = nullptr;  // Null for rows that are not a member's own.
  Mask mask;  // Of a change to what it stores, to its modifiers, or to what it read elsewhere.
  std::vector<ColumnStep> columns;
  std::vector<Id> hoisted_rows;  // Where each of the definition's hoisted reads is cached.
};

struct HandlerCode {
  const Handler* handler = nullptr;
  const Chunk* body = nullptr;
  Formula formula;
  Id cell = no_id;              // The row or cell with its timer, or with what it last saw.
  uint16_t concern = 0;         // Its bit, if it is a watcher.
  Ticks period = 0;             // If it is periodic, and its period is constant;
  const Chunk* tick = nullptr;  // otherwise this fires it.
};

// What runs as an entity or an instance comes and goes. Each is null if it would have nothing to do.
struct Lifecycle {
  const Chunk* apply = nullptr;       // Takes the apply flags. Without it, the instance just lands.
  const Chunk* prepare = nullptr;     // Only its defaults and durations, for a save under changed rules.
  const Chunk* start = nullptr;       // In a creation; `apply` has the same code in it.
  const Chunk* timers = nullptr;      // Starts those that should be running, and stops the others.
  const Chunk* next_phase = nullptr;  // Keeps the old phase in register 0.
  const Chunk* end = nullptr;  // An instance's takes whether it ran out, the phase that expires, and the one that ends.
};

// A pool's amount is in its member's row, and its bounds in the two rows after it.
struct PoolLayout {
  Id row = no_id;
  Id last_top = no_id;  // Only for pools that shift or scale.
  bool has_top = false;
  Formula starts;
};

struct KindLayout {
  // A handler of an event, or an `on applying`.
  struct Listener {
    uint32_t key;
    uint32_t position;
  };

  std::vector<Row> rows;
  std::vector<uint64_t> initial_cells;  // For each row.
  std::vector<uint64_t> initial_valid;  // For each word of valid bits.
  std::vector<Id> stored_rows;          // Those that hold members' stored values, and pools' last tops.
  std::vector<PoolLayout> pools;
  std::vector<HandlerCode> handlers;
  std::vector<Listener> listeners;  // By key, and then in the order in which they run.
  std::vector<Id> kept_rows;        // All that are not caches.
  std::vector<Id> tracked_links;
  std::vector<Id> reverse_lists;
  Lifecycle life;
  uint64_t channels = 0;  // All that its entities may have subscribers on.
  const Chunk* create = nullptr;
  bool pools_interact = false;  // A bound or a first amount may depend on what a pool holds.

  [[nodiscard]] const PoolLayout& pool_in(Id row) const { return pools[rows[row].pool]; }
};

// Each entity keeps one sorted list of all that its effects add. These are its keys, in their order. All are even: an
// odd key marks a gap, which is room for more entries.
namespace keys {
constexpr uint32_t family(Id effect) { return 2 + 2 * effect; }
constexpr uint32_t slot(Id member) { return (1U << 24) + 2 * member; }
constexpr uint32_t event(Id id) { return (2U << 24) + 2 * id; }
constexpr uint32_t event_limit(Id id) { return (3U << 24) + 2 * id; }
inline constexpr uint32_t applying = 4U << 24;
constexpr uint32_t watcher(uint32_t group) { return (5U << 24) + 2 * group; }
inline constexpr uint32_t watcher_groups = 64;
constexpr uint32_t exclusion(Id family) { return (6U << 24) + 2 * family; }
// An instance's path has come this far, and goes on by this link. The item is its FarEntry.
constexpr uint32_t hop(Id link, size_t stop) {
  return (7U << 24) + 2 * static_cast<uint32_t>(link * limits::path_links + stop);
}
inline constexpr uint32_t aura = 8U << 24;  // The entity is on the path of the instance's aura, which is the item.
// Here alone an entry is for an entity, and not an instance: one whose link leads here.
constexpr uint32_t linked(Id list) { return (9U << 24) + 2 * list; }
inline constexpr uint32_t member_shift = 11;
constexpr uint32_t modifier(Id member, Id layer) { return (1U << 30) + (member << member_shift) + 2 * layer; }
constexpr Id layer_of(uint32_t key) { return (key & ((1U << member_shift) - 1)) / 2; }
constexpr Id member_of(uint32_t key) { return (key - (1U << 30)) >> member_shift; }
constexpr bool same_member(uint32_t a, uint32_t b) { return (a ^ b) >> member_shift == 0; }
constexpr uint32_t gap_before(uint32_t key) { return key - 1; }
constexpr uint32_t gap_after(uint32_t key) { return key + 1; }
constexpr bool is_gap(uint32_t key) { return key % 2 == 1; }
}  // namespace keys

// Most modifiers of a stat with a context are for some of its uses only, as in `when fire in tags` or `when element ==
// fire`. A condition that begins so is tested in the fold, and most modifiers then need no code.
struct ContextTest {
  enum Form : uint8_t { None, HasAll, Has, Is };

  Form form = None;
  Register argument = 0;
  Id cell = no_id;  // Of the parameter that the argument is tested for, or else it is this constant.
  Value constant = 0;

  [[nodiscard]] bool passes(Value given, Value wanted) const {
    if (form == Is) return given == wanted;
    return ((form == Has ? uint64_t{1} << as_mask(wanted) : as_mask(wanted)) & ~as_mask(given)) == 0;
  }
};

struct ModifierCode {
  const Modifier* modifier = nullptr;
  Formula amount;  // Its code takes the incoming value and the context, and gives `nothing` when not in force.
  ContextTest test;
  Id cell = no_id;       // If the amount is just a parameter: that cell.
  bool by_path = false;  // Then its code runs for another entity, and takes the target last.
  bool scaled = false;
  bool guarded = false;   // Its instance may be inactive, in another phase, or on another entity.
  bool codeless = false;  // It is always in force, its amount needs no code, and it goes into a standard layer.
  Change change = Change::Add;
  int priority = 0;
};

// What a constant modifier does to the totals of the first three standard layers. For any other, `flat` is NaN,
// and so is `percent` if it needs code.
struct Shares {
  Value flat = nothing;
  Value percent = 0;
  Value factor = 1;
};

struct FieldCode {
  Id field = no_id;
  Id cell = no_id;  // If it is stored; then the formula is only a constant default.
  Formula formula;
};

// The entry that an instance keeps on each entity at the end of a path, once for each way there.
struct FarEntry {
  const Path* path;
  uint32_t key;
  uint32_t item;
};

struct EffectLayout {
  // What an instance adds to its bearer's list. The item is a position in the list that the key is about.
  struct Entry {
    uint32_t key;
    uint32_t item;
    Id row = no_id;  // Of a modifier's member.
  };

  // An instance's cells hold its parameters, then its handlers' cells, its own clock, its phases' ends and its event
  // counts.
  uint32_t cell_count = 0;
  Id pace_cell = no_id;  // Its pace, and then the world's time and its own when that last changed.
  uint32_t first_phase_cell = 0;
  uint32_t first_count_cell = 0;
  std::vector<uint64_t> initial_cells;

  std::vector<Entry> entries;
  std::vector<Mask> masks;        // For each kind from the bearer's on,
  Id first_kind = 0;              // which is this one.
  std::vector<FieldCode> fields;  // As Effect::bindings.
  std::vector<HandlerCode> handlers;
  Lifecycle life;
  Ticks length = never;  // The shortest of its constant `lasts`.
  Formula last_phase;    // Its length, if it has one that draws nothing.

  std::vector<Formula> uses;
  std::vector<Formula> lasts_while;
  std::vector<Formula> active_when;
  Formula strength;
  Formula max_stacks;
  Formula max_instances;
  std::vector<Formula> paces;
  std::vector<Formula> scales;
  std::vector<Id> far_entries;
  Id edge_of = no_id;               // The list, if it is an edge.
  Id tether_of = no_id;             // The aura, if it is a tether.
  std::vector<uint32_t> conflicts;  // The keys of what it excludes, and of what excludes it.

  Id kind_count = 0;  // How many can bear it.
  Id source_kind = no_id;
  Again again = Again::Refresh;
  Channel channel = channels::none;  // Of its family.
  bool conditional = false;          // It may be inactive,
  bool family_conditional = false;   // or some effect of its family may.
  bool intercepted = false;          // The pack has an `on applying` for it.
  bool sees_pools = false;           // Applying it may read its bearer's pools, or change them.
  bool hidden = false;               // The engine made it for itself.
  bool displaces = false;            // Landing may end others.
  bool on_paths = false;             // It has far entries, or is an edge that some path follows.
  bool has_timers = false;           // Other than its end.
  bool watches = false;              // Settling has to look at it.
  bool by_source = false;            // A repeat is looked up by its source.
  bool counts_on_source = false;
  bool listens = false;  // One of the last three holds, or it has an `on applying`.
};

// What folding needs of a layer, close together.
struct LayerCode {
  LayerBase base = LayerBase::Flat;
  Fold fold = Fold::Sum;
  bool strongest_first = false;
  bool plain = false;     // Its amounts go into the total as they are, in any order.
  bool collects = false;  // All its amounts must be known before any is counted.
  // Each takes the incoming value, `amount`, `rank`, `total` and `effect`.
  const Chunk* each = nullptr;
  const Chunk* group = nullptr;
  const Chunk* folder = nullptr;
  const Chunk* result = nullptr;
};

struct EventCode {
  const Chunk* deliver = nullptr;  // Takes the parameters.
  std::vector<Formula> defaults;
  bool counted = false;  // Some effect lasts a number of them.
};

// What a read or a write from the host needs to know, close together.
struct alignas(32) MemberLayout {
  Id row = no_id;
  Id bare_stored = no_id;  // Its Row::stored, if it is a bare input that every kind stores in that row.
  uint32_t valid_offset = 0;
  Id first_kind = 0;
  Id kind_count = 0;
  Id plain_kind_count = 0;  // 0 if it holds a reference, which may have gone stale in the cache.
  Addends addends = Addends::Numbers;

  [[nodiscard]] bool is_in(Id kind) const { return kind - first_kind < kind_count; }
  [[nodiscard]] bool is_plain_in(Id kind) const { return kind - first_kind < plain_kind_count; }
};

struct Program {
  std::vector<KindLayout> kinds;
  std::vector<EffectLayout> effects;         // Then one more, for the modifiers that a host makes up.
  std::vector<MemberLayout> members;         // Then the cells.
  std::vector<std::vector<Id>> reversed_by;  // For each member: the lists that follow it, if it is a link.
  std::vector<FarEntry> far_entries;
  std::vector<Id> field_cells;      // The cell of each field, if that is the same in all effects that have it.
  std::vector<Id> field_positions;  // Where each field most likely is in EffectLayout::fields.
  std::vector<ModifierCode> modifiers;
  std::vector<Shares> shares;  // For each modifier.
  std::vector<LayerCode> layers;
  std::vector<const Chunk*> presets;
  std::vector<const Chunk*> actions;
  std::vector<std::vector<Formula>> action_defaults;
  std::vector<EventCode> events;
  Code code;
  std::vector<uint64_t> column_constants;  // Each fills all the lanes.
  bool has_watching_effects = false;
  Id custom_effect = no_id;  // The last of `effects`.

  // Null if the effect has no such field.
  [[nodiscard]] const FieldCode* field_code(Id effect, Id field) const {
    const std::vector<FieldCode>& fields = effects[effect].fields;
    const Id likely = field_positions[field];
    if (likely < fields.size() && fields[likely].field == field) return &fields[likely];
    const auto found = ranges::find(fields, field, &FieldCode::field);
    return found == fields.end() ? nullptr : &*found;
  }
};

// `program` refers to `rules`, which must outlive it.
void compile(const Rules& rules, Program& program, Diagnostics& diagnostics);

}  // namespace sw
