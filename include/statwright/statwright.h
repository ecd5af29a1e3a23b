// Statwright: a game's character stats, run from one readable rules file. This header is enough to embed from.
//
//   sw_rules* rules = sw_rules_load(sw_str("orc.stat"), NULL);
//   sw_world* world = sw_world_new(rules, NULL);
//   sw_entity orc;
//   double max_hp;
//   sw_create(world, sw_find(rules, SW_KIND, 0, sw_str("entity")), NULL, 0, &orc);
//   sw_apply(world, orc, sw_find(rules, SW_EFFECT, 0, sw_str("rage")), NULL, 0, 0, NULL);
//   if (sw_get(world, orc, sw_find(rules, SW_MEMBER, 0, sw_str("max_hp")), &max_hp) != SW_OK)
//     puts(sw_error(world)->text.data);
//
// The library prints nothing, reads no clock, starts no thread and has no mutable global. Rules never change, and any
// number of worlds and threads may share them. A world belongs to one thread at a time, for reads too.
//
// Every call on a world is atomic: if it fails, the world is as it was, its results are zero, and sw_error says why.
// A pointer to a result may be NULL if you do not want it. Structs that the library hands out belong to it, and later
// versions may add fields at their ends. Option structs start with their size, and a zero field takes its default:
//
//   sw_world_options options = {sizeof options};
#ifndef STATWRIGHT_H
#define STATWRIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(STATWRIGHT_EXPORT)
#define SW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SW_API __attribute__((visibility("default")))
#else
#define SW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-nullptr): this is C.

// ---- Basics ---------------------------------------------------------------------------------------------------------

// UTF-8 text, or the bytes of a save. Those that the library hands out are also followed by a zero byte.
typedef struct sw_string {
  const char* data;
  size_t size;
} sw_string;

static inline sw_string sw_str(const char* text) {
  sw_string string = {text, text ? strlen(text) : 0};
  return string;
}

#define SW_ABI_VERSION 1

typedef struct sw_versions {
  sw_string release;  // "1.0.0"
  uint32_t abi;       // Rises only if a program built against an older header would break.
  uint32_t save;      // The format that sw_save writes. All earlier ones still load.
  uint32_t numerics;  // Libraries that agree on this compute the same bits and hashes.
} sw_versions;

SW_API const sw_versions* sw_version(void);

// Handles name the things in a world. They fit in 53 bits, and 0 is none. Each has a serial number, which comes round
// again only after 268 million others, so one that has outlived its thing gives SW_STALE.
typedef uint64_t sw_handle;
typedef sw_handle sw_entity;
typedef sw_handle sw_instance;  // An effect on its bearer, or a group of sw_modifier.

// An id names something that the rules declare. Look ids up once, outside the frame loop. They fit in 53 bits, and 0
// is what a failed look-up gives. An id is made from its declaration's name, so it holds in all rules that declare
// that, through `rename` and `was` too. Any other id, or one of the wrong sort, gives SW_INVALID.
typedef uint64_t sw_id;

// Where a call filters by a kind, a family or a source, this lets all through.
#define SW_ANY UINT64_C(0x1FFFFFFFFFFFFF)

// Every value is a double. A bool is 0 or 1, an enum is its member's position, a set has the bit 1 << position for
// each member, a duration is in the clock's unit, and an entity or instance is its handle: (double)handle.
// An effect is its sw_declaration's `value`, and for it or an enum `none` is SW_NO_CHOICE. A `dice` is packed, as
// below. A `text` is a number that sw_format turns into its words.
#define SW_NO_CHOICE (-1.0)

// 2d6 + 1d4 - 1 is {{2, 1}, {6, 4}, -1}.
typedef struct sw_dice {
  int32_t count[2];
  int32_t sides[2];
  int32_t bonus;
} sw_dice;

SW_API double sw_pack_dice(const sw_dice* dice);  // -1, which no call accepts, if a `dice` cannot hold that.
SW_API bool sw_unpack_dice(double value, sw_dice* dice);

// An argument is a value tagged with what it is for: a member for sw_create, and otherwise a parameter. Arguments come
// in any order, and what is left out takes its default.
typedef struct sw_arg {
  sw_id id;
  double value;
} sw_arg;

// The value for `id` among `args`, or 0.
static inline double sw_arg_value(const sw_arg* args, size_t count, sw_id id) {
  for (size_t i = 0; i < count; ++i) {
    if (args[i].id == id) return args[i].value;
  }
  return 0;
}

// The clock counts whole ticks, so that thirds, milliseconds and the usual frame rates add up exactly.
typedef int64_t sw_ticks;
#define SW_TICKS_PER_UNIT INT64_C(705600000)  // In a second or a turn, whichever the pack counts.
#define SW_NEVER INT64_MAX

// The nearest tick to so many seconds or turns; -1, which no call accepts, if that is negative or out of range.
SW_API sw_ticks sw_to_ticks(double units);

// ---- Errors ---------------------------------------------------------------------------------------------------------

typedef int32_t sw_status;
enum {
  SW_OK = 0,
  SW_REFUSED = 1,      // The rules said no: a full slot, `requires`, `excludes` or `refuse`. Show the reason.
  SW_FAULT = 2,        // A formula or statement could not be carried out, as when it divides by zero.
  SW_STALE = 3,        // A handle names nothing.
  SW_BUDGET = 4,       // The operation ran too long.
  SW_MEMORY = 5,       // The world is at its `memory_limit`, or the allocator failed.
  SW_INVALID = 6,      // A wrong call: a bad id, a value of the wrong type, an end without a beginning.
  SW_BAD_SAVE = 7,     // A save is damaged, or a save or a world does not fit the rules.
  SW_UNFINISHED = 8,   // sw_advance stopped at its `firing_limit` or its `work_budget`.
  SW_BAD_RULES = 9,    // The rules did not load.
  SW_BAD_PACKET = 10,  // A packet is damaged, or was written under other rules.
  SW_HIDDEN = 11       // The server does not let this client know that.
};

typedef int32_t sw_refusal_kind;
enum {
  SW_REFUSAL_STATED = 0,       // `refuse`
  SW_REFUSAL_REQUIREMENT = 1,  // `requires`
  SW_REFUSAL_SLOT = 2,         // There is no room in `slot`. `instance` is the oldest that uses it.
  SW_REFUSAL_CONFLICT = 3,     // `instance` excludes it, or is excluded by it.
  SW_REFUSAL_BEARER = 4,       // The entity is not of a kind that can bear it,
  SW_REFUSAL_SOURCE = 5        // or the source is not of the kind that it needs.
};

typedef struct sw_refusal {
  sw_refusal_kind kind;
  sw_id effect;  // 0 for `refuse`.
  sw_id slot;
  sw_instance instance;
  sw_string reason;  // For the player, in the rules' language: "You are too weak".
} sw_refusal;

typedef struct sw_diagnostic {
  const struct sw_diagnostic* next;  // In a list.
  sw_status status;                  // SW_OK for a warning.
  uint32_t line;                     // From 1; 0 if there is no place in the rules.
  uint32_t column;                   // From 1, in characters.
  sw_string file;
  sw_string message;  // The cause alone.
  sw_string hint;
  sw_string text;  // All of it laid out for a console, with the line of the rules and the chain that led there.
  const sw_refusal* refusal;  // For SW_REFUSED.
} sw_diagnostic;

// ---- Rules ----------------------------------------------------------------------------------------------------------

typedef struct sw_rules sw_rules;

// Sets `bytes` to a file's contents and gives true, or gives false and may set `bytes` to the reason. The bytes are
// copied before the next call. `use "gear.stat"` asks for a path beside the file that says it. `use demo` asks for
// "demo/pack.stat" with `in_pack` true, as do the files that this one uses.
typedef bool sw_read_fn(void* user, sw_string path, bool in_pack, sw_string* bytes);

typedef struct sw_load_options {
  uint32_t size;
  sw_string selection;  // "@2024-04-30", "+hard_mode" or both. By default, every revision and no variant.
  sw_string name;       // What diagnostics call the text of sw_rules_parse. By default, "rules.stat".

  // Only files inside these folders can be read, and `use demo` finds its pack directly inside one of them. With none,
  // sw_rules_load reads only inside the entry file's folder, and sw_rules_parse reads nothing.
  const sw_string* folders;
  size_t folder_count;

  // If set, all files come from here, and the disk is not touched. It is asked only for packs by name, and for paths
  // inside the entry file's folder or `folders`.
  sw_read_fn* read;
  void* user;

  // The text of a gettext .po file, made from what `statwright strings` prints. Labels, descriptions and reasons are
  // then in its language. No hash, save or result changes, so a running world changes language by a hot reload.
  sw_string translation;
} sw_load_options;

// These give rules even if loading fails, to carry the diagnostics. `path` is a .stat file, or a folder with a
// pack.stat.
SW_API sw_rules* sw_rules_load(sw_string path, const sw_load_options* options);
SW_API sw_rules* sw_rules_parse(sw_string text, const sw_load_options* options);

// Rules are counted. Each world holds its own share, so you may release yours at once.
SW_API sw_rules* sw_rules_retain(const sw_rules* rules);
SW_API void sw_rules_release(sw_rules* rules);

typedef struct sw_rules_info {
  bool ok;
  bool counts_turns;  // Or else seconds.
  sw_string name;
  sw_string title;
  sw_string doc;
  const sw_diagnostic* diagnostics;  // The first error or warning, or NULL.
  sw_string report;                  // The text of them all.
  const sw_string* files;            // Those that were read: watch these for hot reload.
  size_t file_count;
  uint64_t fingerprint;  // Of all that the rules do. Labels, docs, reasons, comments, layout and tests play no part.
} sw_rules_info;

// Never NULL. This and sw_describe's results last as long as the rules.
SW_API const sw_rules_info* sw_rules_about(const sw_rules* rules);

// The sorts of declaration. The comment says what `owner` means to sw_find and sw_list; otherwise it is 0.
typedef int32_t sw_sort;
enum {
  SW_KIND = 1,       // A kind: itself and its descendants. "entity" and "world" always exist.
  SW_PRESET = 2,     // A kind: the presets of it and its descendants.
  SW_MEMBER = 3,     // A kind: its members, inherited ones too. With 0, sw_find takes the one member of that name.
  SW_EFFECT = 4,     // An effect: those of its family that can be applied.
  SW_PARAMETER = 5,  // An effect, event, action, function, member or enum. Each effect also answers to "stacks".
  SW_EVENT = 6,
  SW_ACTION = 7,
  SW_FUNCTION = 8,
  SW_LAYER = 9,
  SW_ENUM = 10,
  SW_CONSTANT = 11,  // An enum: its members. With 0, the pack's `const` declarations.
  SW_PHASE = 12,     // An effect.
  SW_REVISION = 13,
  SW_VARIANT = 14
};

// 0 if there is no such thing. Names that `rename` took away are still found. Each cell of a member with an index is a
// member too, such as "resist(fire)" or "slots(3)". A call that is given that 0 names the look-ups that failed.
SW_API sw_id sw_find(const sw_rules* rules, sw_sort sort, sw_id owner, sw_string name);

// Writes as many ids as fit, and gives how many there are. An `owner` of 0 or SW_ANY lists all of the sort.
// Effects, and the members of an enum, are listed so that the id at each position is that of the value.
SW_API size_t sw_list(const sw_rules* rules, sw_sort sort, sw_id owner, sw_id* ids, size_t capacity);

typedef int32_t sw_form;
enum { SW_INPUT = 1, SW_STAT = 2, SW_ROLL = 3, SW_POOL = 4, SW_LINK = 5, SW_SLOT = 6, SW_MANY = 7 };

typedef int32_t sw_type;
enum {
  SW_TYPE_NONE = 0,
  SW_TYPE_NUMBER = 1,
  SW_TYPE_BOOL = 2,
  SW_TYPE_ENUM = 3,
  SW_TYPE_SET = 4,
  SW_TYPE_ENTITY = 5,
  SW_TYPE_INSTANCE = 6,
  SW_TYPE_DICE = 7,
  SW_TYPE_TEXT = 8,
  SW_TYPE_EFFECT = 9
};

typedef struct sw_declaration {
  sw_id id;
  sw_id owner;  // Where it is declared; the first parent of a kind or effect; the kind of a preset.
  sw_string name;
  sw_string label;  // As written, or else the name as words: "Armor class".
  sw_string doc;
  sw_string file;
  uint32_t line;
  sw_sort sort;
  sw_form form;   // Of a member, in the kind that declares it.
  sw_type type;   // Of a member, parameter or constant, or of what an action or function gives.
  sw_id type_of;  // That type's enum, kind or effect. For an effect, the kind that can bear it.
  double value;   // Of a constant; the position of an enum's member, effect or phase; 1 for a change in force.
  double low;     // What an input or parameter may hold. Infinite if there is no limit.
  double high;
  bool whole;
  bool is_abstract;  // An effect that cannot be applied itself, or a scenario, which cannot be called.
  bool is_optional;  // It may be SW_NO_CHOICE.
  bool is_hidden;    // `not shown`
  bool lower_is_better;
  sw_id indexed;  // Of a cell: the member that it belongs to.
} sw_declaration;

// NULL if the id is not one of these rules.
SW_API const sw_declaration* sw_describe(const sw_rules* rules, sw_id id);

// A field of an enum's member, or a parameter that is constant for an effect: `move.ember.power`, `fireball.icon`.
// False if there is no such constant.
SW_API bool sw_get_constant(const sw_rules* rules, sw_id member_or_effect, sw_id parameter, double* value);

// Writes a value of a member, parameter or constant as the rules show it: "12.5", "77%", "[Fire, Cold]". Like snprintf,
// it cuts the text to fit and gives its full length; that is 0 for a bad id or a value that is not of its type.
SW_API size_t sw_format(const sw_rules* rules, sw_id id, double value, char* text, size_t capacity);

// ---- Worlds ---------------------------------------------------------------------------------------------------------

typedef struct sw_world sw_world;

// Like realloc: a NULL block allocates, a new size of 0 frees, and failure gives NULL and leaves the block alone.
typedef void* sw_reallocate_fn(void* user, void* block, size_t old_size, size_t new_size);

typedef struct sw_world_options {
  uint32_t size;
  uint32_t notices;          // SW_NOTICE_ bits to queue, besides those that always are.
  uint32_t notice_capacity;  // By default the queue grows, up to a quarter of `memory_limit`.
  uint64_t seed;
  uint64_t statement_budget;  // For one operation. By default a million.
  uint64_t firing_limit;      // For one sw_advance. By default a million.

  // For all that grows with the world and its snapshots. Rules, messages, explanations and saves use the C++ heap.
  sw_reallocate_fn* reallocate;
  void* user;

  uint64_t work_budget;   // Steps for all that one call does. By default a billion, which is a few seconds.
  uint64_t memory_limit;  // Bytes. By default 1 GiB.

  bool replica;  // It is a client's copy of a server's world; see Replication below.
} sw_world_options;

// Gives a world even if the rules are broken or memory runs out. Then sw_error is not NULL, and every call fails so.
SW_API sw_world* sw_world_new(const sw_rules* rules, const sw_world_options* options);
SW_API void sw_world_free(sw_world* world);

// Its present rules, lent until it is reloaded or freed.
SW_API const sw_rules* sw_world_rules(const sw_world* world);

// Why the latest failed call failed, good until another does; NULL if none has.
SW_API const sw_diagnostic* sw_error(sw_world* world);

// ---- Entities and their values --------------------------------------------------------------------------------------

// The one entity that has the members of `world { ... }`.
SW_API sw_entity sw_world_entity(const sw_world* world);

// The arguments set inputs, pools and links.
SW_API sw_status sw_create(sw_world* world, sw_id kind_or_preset, const sw_arg* args, size_t count, sw_entity* entity);
SW_API sw_status sw_destroy(sw_world* world, sw_entity entity);
SW_API bool sw_exists(const sw_world* world, sw_handle handle);
SW_API sw_id sw_kind_of(const sw_world* world, sw_entity entity);  // 0 if it is gone.

// Oldest first, without the world's own. Writes as many as fit; `count` is how many there are.
SW_API sw_status sw_list_entities(sw_world* world, sw_id kind, sw_entity* entities, size_t capacity, size_t* count);

// 64 bits of your own for each entity and instance. They are saved, come with its notices, and are no part of the hash.
SW_API sw_status sw_set_user_data(sw_world* world, sw_handle handle, uint64_t data);
SW_API sw_status sw_get_user_data(sw_world* world, sw_handle handle, uint64_t* data);

// A member of an entity, or a parameter of an instance. sw_get never draws, so it does not take a roll. sw_set takes
// what is stored: an input, a pool, a link or a parameter. For a member with an index it sets every cell.
SW_API sw_status sw_get(sw_world* world, sw_handle handle, sw_id id, double* value);
SW_API sw_status sw_set(sw_world* world, sw_handle handle, sw_id id, double value);

// The same for a crowd, with the same bits, and fastest for entities in the order they were created. sw_set_many is one
// operation. If sw_get_many fails, `values` means nothing.
SW_API sw_status sw_get_many(sw_world* world, const sw_entity* entities, size_t count, sw_id member, double* values);
SW_API sw_status sw_set_many(sw_world* world, const sw_entity* entities, size_t count, sw_id member,
                             const double* values);

// A stat in a context, as in `accuracy(distance = 3)`.
SW_API sw_status sw_get_with(sw_world* world, sw_entity entity, sw_id member, const sw_arg* args, size_t count,
                             double* value);

// An input's stored value, before any step or modifier.
SW_API sw_status sw_get_base(sw_world* world, sw_entity entity, sw_id member, double* value);

// `high` is infinite for a pool with no top.
SW_API sw_status sw_get_bounds(sw_world* world, sw_entity entity, sw_id pool, double* low, double* high);

// The entities of a `many` link, in its order. Writes as many as fit; `count` is how many there are.
SW_API sw_status sw_list_linked(sw_world* world, sw_entity entity, sw_id link, sw_entity* entities, size_t capacity,
                                size_t* count);

// `+=` and `-=`, for a `many` link that is stored.
SW_API sw_status sw_link(sw_world* world, sw_entity entity, sw_id link, sw_entity other);
SW_API sw_status sw_unlink(sw_world* world, sw_entity entity, sw_id link, sw_entity other);

// Draws from the world's generator.
SW_API sw_status sw_roll(sw_world* world, sw_entity entity, sw_id member, const sw_arg* args, size_t count,
                         double* value);
SW_API sw_status sw_reseed(sw_world* world, uint64_t seed);

// ---- Effects --------------------------------------------------------------------------------------------------------

// `source` is who applies it, or 0. If a handler cancels the effect, the status is SW_OK and the instance is 0.
SW_API sw_status sw_apply(sw_world* world, sw_entity entity, sw_id effect, const sw_arg* args, size_t count,
                          sw_entity source, sw_instance* instance);

typedef int32_t sw_operator;
enum {
  SW_ADD = 0,       // +=
  SW_SUBTRACT = 1,  // -=
  SW_INCREASE = 2,  // increased by; 20% is 0.2
  SW_REDUCE = 3,    // reduced by
  SW_MULTIPLY = 4,  // *=
  SW_DIVIDE = 5,    // /=
  SW_SET = 6,       // =
  SW_AT_LEAST = 7,
  SW_AT_MOST = 8,

  // No change, but a limit on the sw_modifier before it: that counts only where the context's parameter `member` equals
  // `amount`, or as a set holds all of it.
  SW_WHEN = 9
};

// The layer that an operator goes into when the rules name none.
#define SW_STANDARD_LAYER UINT64_C(1)

// A modifier that no rules file mentions, such as one on generated loot.
typedef struct sw_modifier {
  sw_id member;
  sw_operator op;
  double amount;
  sw_string label;
  sw_id layer;
  int32_t priority;
} sw_modifier;

// Puts the modifiers on the entity as one instance. They stack, explain and save like any other.
SW_API sw_status sw_add_modifiers(sw_world* world, sw_entity entity, const sw_modifier* modifiers, size_t count,
                                  sw_entity source, sw_instance* instance);

SW_API sw_status sw_remove(sw_world* world, sw_instance instance);

// Removes the entity's instances of that family from that source. Either may be SW_ANY.
SW_API sw_status sw_remove_all(sw_world* world, sw_entity entity, sw_id family, sw_entity source, size_t* removed);

// Oldest first, in force or not. Writes as many as fit; `count` is how many there are.
SW_API sw_status sw_list_instances(sw_world* world, sw_entity entity, sw_id family, sw_instance* instances,
                                   size_t capacity, size_t* count);

typedef struct sw_instance_info {
  sw_id effect;  // 0 for a group of sw_modifier.
  sw_id phase;   // 0 if it has no phases.
  sw_entity bearer;
  sw_entity source;
  sw_ticks elapsed;
  sw_ticks remaining;  // Or SW_NEVER.
  int32_t stacks;
  bool active;
  const sw_modifier* modifiers;  // Of such a group.
  size_t modifier_count;
  sw_ticks phase_remaining;  // In the last phase, or with none, the same as `remaining`.
  int32_t max_stacks;        // -1 with no `stacks up to`.
  int64_t charges;           // The fewest events that it still lasts for; -1 if it counts none.
  uint64_t user_data;
  bool rests_on_secret;  // On a replica: `active` and `max_stacks` cannot be told, and are false and -1.
} sw_instance_info;

// Each instance has a result of its own, which is good until it has ended and another is inspected.
SW_API sw_status sw_inspect(sw_world* world, sw_instance instance, const sw_instance_info** info);
SW_API sw_status sw_set_remaining(sw_world* world, sw_instance instance, sw_ticks remaining);

// ---- Events, actions and time ---------------------------------------------------------------------------------------

// An event as its handlers left it, or an effect's arguments as they were rolled.
typedef struct sw_outcome {
  const sw_arg* args;  // Every parameter, in the order declared.
  size_t count;
  bool cancelled;
} sw_outcome;

// The outcome is good until the next sw_emit.
SW_API sw_status sw_emit(sw_world* world, sw_entity entity, sw_id event, const sw_arg* args, size_t count,
                         const sw_outcome** outcome);

// For loot: an effect's arguments, with those that you leave out drawn from their defaults by `seed` alone. A default
// that reads its bearer sees a new entity of the effect's kind. The world is left as it was. Good until the next such
// call.
SW_API sw_status sw_roll_arguments(sw_world* world, sw_id effect, const sw_arg* args, size_t count, uint64_t seed,
                                   const sw_outcome** rolled);

SW_API sw_status sw_call(sw_world* world, sw_id action_or_function, const sw_arg* args, size_t count, double* result);

// One long step gives the same state as many short ones. A timer that fails is undone and becomes a notice, and the
// clock goes on. After SW_UNFINISHED the clock stands at sw_now, and you may advance by the rest.
SW_API sw_status sw_advance(sw_world* world, sw_ticks ticks);
SW_API sw_ticks sw_now(const sw_world* world);

// ---- Batches and previews -------------------------------------------------------------------------------------------

// A batch settles once, at its end, so that a gear swap clips no pool on the way. If settling fails, or the batch is
// cancelled, all of it is undone. Batches and previews nest.
SW_API sw_status sw_begin_batch(sw_world* world);
SW_API sw_status sw_end_batch(sw_world* world);
SW_API sw_status sw_cancel_batch(sw_world* world);

// "What if I equip this?" All that happens in a preview is undone at its end and leaves no notice. It draws from a
// generator of its own, so it reveals no future roll; sw_reseed inside it seeds that one.
SW_API sw_status sw_begin_preview(sw_world* world);
SW_API sw_status sw_ignore_requirements(sw_world* world);  // Until this preview ends, every `requires` is met.
SW_API sw_status sw_end_preview(sw_world* world);

// ---- Notices --------------------------------------------------------------------------------------------------------

// Nothing calls you back in the middle of an operation. What happened waits in a bounded queue until you poll, each
// cause before its effects. Changes to watched members, faults, overflow and overfull slots are always queued.
typedef uint32_t sw_notice_kind;
enum {
  SW_NOTICE_CHANGED = 1 << 0,    // Watched member `id` went from `before` to `after` since the last poll.
  SW_NOTICE_STARTED = 1 << 1,    // An instance of effect `id` began,
  SW_NOTICE_ENDED = 1 << 2,      // or ended for a `reason`.
  SW_NOTICE_EVENT = 1 << 3,      // Event `id` was handled, with this `outcome`.
  SW_NOTICE_FAULT = 1 << 4,      // A timer, an expiry or the destroying of `entity` failed with this `fault`.
  SW_NOTICE_CREATED = 1 << 5,    // An entity of kind `id` came,
  SW_NOTICE_DESTROYED = 1 << 6,  // or went.
  SW_NOTICE_RENEWED = 1 << 7,    // Effect `id` was applied again; `before` and `after` are its stacks.
  SW_NOTICE_PHASE = 1 << 8,      // Effect `id` went from the phase at position `before` to the one at `after`.
  SW_NOTICE_OVERFLOW = 1 << 9,   // The queue was full, and `after` notices were lost.
  SW_NOTICE_STORED = 1 << 10,    // One change of pool, input or link `id`, from `before` to `after`.
  SW_NOTICE_OVERFULL = 1 << 11,  // After a load or reload, slot `id` holds `before`, and `after` are in use.

  // On a replica, about a `request` for action `id`: the server has carried it out if `after` is 1.
  SW_NOTICE_ANSWERED = 1 << 12,
  SW_NOTICE_CORRECTED = 1 << 13,  // What was predicted as a notice of kind `foretold` happened, but with these figures,
  SW_NOTICE_RETRACTED = 1 << 14   // or did not happen.
};

typedef int32_t sw_end_reason;
enum {
  SW_END_REMOVED = 0,
  SW_END_EXPIRED = 1,
  SW_END_CONDITION = 2,  // `lasts while`
  SW_END_USED_UP = 3,    // `lasts N of EVENT`
  SW_END_DESTROYED = 4   // With its bearer.
};

typedef struct sw_notice {
  sw_notice_kind kind;
  sw_end_reason reason;
  sw_id id;
  sw_ticks time;
  sw_entity entity;
  sw_instance instance;
  uint64_t user_data;  // The entity's, which may be gone by now.
  double before;
  double after;
  const sw_outcome* outcome;
  const sw_diagnostic* fault;

  // What a pool was to hold before its bounds had their say. It equals `before` if only its bounds moved it.
  double asked;

  // The innermost effect whose handler was running, or kind whose timer or watcher was; failing that, the action or
  // event that you began with. 0 if the call did it directly. For a change or an event, `instance` is that effect's.
  sw_id cause;

  // The source of `instance`. Where that leaves a change or an event with none: the first entity other than `entity`
  // that the running handlers and actions have as bearer or argument, innermost first.
  sw_entity source;
  uint64_t source_user_data;
  uint64_t instance_user_data;
  int32_t depth;  // How many events it happened inside.
  sw_notice_kind foretold;
  uint64_t request;  // On a replica: the number of its own request that this comes of, or 0.
} sw_notice;

// Queues SW_NOTICE_STORED for this member, or SW_NOTICE_EVENT for this event, on every entity; or stops that.
SW_API sw_status sw_subscribe(sw_world* world, sw_id member_or_event, bool wanted);

// Watching changes no result.
SW_API sw_status sw_watch(sw_world* world, sw_entity entity, sw_id member);
SW_API sw_status sw_unwatch(sw_world* world, sw_entity entity, sw_id member);

// The oldest notice, good until the next sw_poll. NULL if there is none, and inside a batch or a preview.
SW_API const sw_notice* sw_poll(sw_world* world);

// ---- Explanations and tooltips --------------------------------------------------------------------------------------

// An explanation is a tree of lines. The comment says what a line's children are.
typedef int32_t sw_role;
enum {
  SW_LINE_MEMBER = 0,    // What was asked about: its base, then its steps and those layers that have modifiers.
  SW_LINE_BASE = 1,      // Readings.
  SW_LINE_STEP = 2,      // Readings.
  SW_LINE_LAYER = 3,     // Modifiers: those in force as they counted, then the others.
  SW_LINE_MODIFIER = 4,  // Readings.
  SW_LINE_READING = 5,   // Something that a formula read. While depth remains, a member's children are as above.

  // A tooltip. Its parameters are readings, and its modifiers have their member as `id`.
  SW_LINE_EFFECT = 6,    // Parameters, modifiers, auras, durations, then requirements.
  SW_LINE_AURA = 7,      // It gives effect `id` to others. The modifiers of that, unless it `varies`.
  SW_LINE_DURATION = 8,  // The time of the whole or of phase `id`, a count of event `id`, or a `condition`.
  SW_LINE_REQUIREMENT =
      9  // A `condition`, room in slot `id`, or no effect `id`. If it is not `applied`, it is not met.
};

// For a roll, the least and the most that a number can be. For anything else both are the value.
typedef struct sw_range {
  double low;
  double high;
} sw_range;

typedef struct sw_line {
  const struct sw_line* next;
  const struct sw_line* children;
  sw_role role;
  sw_operator op;    // Of a step or modifier.
  sw_id id;          // The member, layer or effect, if there is one.
  sw_entity entity;  // Whose member it is. For a modifier that came by a path: who bears it.
  sw_instance instance;
  sw_string name;
  sw_string label;
  sw_string formula;     // As the rules wrote it.
  sw_string condition;   // Likewise.
  sw_string parameters;  // "level = 3": those of the instance that differ from their defaults.
  sw_string why_not;     // If it did not apply.
  sw_string shown;       // `after` as the rules show it: "28.03", "77%", "2 to 12".
  sw_range amount;       // The right-hand side.
  sw_range counted;      // What a modifier's layer made of its signed amount, as with diminishing returns.
  sw_range before;
  sw_range after;
  sw_ticks remaining;  // Of the instance, or SW_NEVER.
  int32_t stacks;
  int32_t rank;  // Among a layer's modifiers in force, from 0; otherwise -1.
  bool applied;
  bool varies;            // In a tooltip: only `formula` tells the amount, which rests on the context or the target.
  const sw_arg* context;  // In a tooltip: the arguments that a modifier is limited to.
  size_t context_count;
  sw_string text;  // The line in words: "+12% Damage (Fire)".
  sw_string file;
  uint32_t line;
} sw_line;

// A `depth` of 1 explains the member alone, and each level more explains what it read. It draws nothing. The lines are
// good until the next sw_explain.
SW_API sw_status sw_explain(sw_world* world, sw_entity entity, sw_id member, const sw_arg* args, size_t count,
                            int32_t depth, const sw_line** explanation);

// What an effect would do on an entity, whether or not it could be applied; with 0 for the entity, on a new one of its
// kind. Arguments that would be drawn give ranges. For an instance, pass that and 0 for the rest. No handler runs, and
// the world is left as it was. The lines are good until the next sw_tooltip.
SW_API sw_status sw_tooltip(sw_world* world, sw_handle entity_or_instance, sw_id effect, const sw_arg* args,
                            size_t count, sw_entity source, const sw_line** tooltip);

// Writes a line and all below it as indented text, with their places in the rules. It cuts the text as sw_format does.
SW_API size_t sw_print(const sw_line* line, char* text, size_t capacity);

// ---- The whole state: only sw_hash may be called inside a batch or a preview ----------------------------------------

// The same rules, seed and calls give the same hash on every platform. Reads, watches and handles play no part.
SW_API sw_status sw_hash(sw_world* world, uint64_t* hash);

// A snapshot is a copy of a world's memory, cheap enough for every frame of rollback. Taking it again reuses its room.
// It restores into any world of the same sw_rules, with the handles that it had. It uses this world's allocator, but
// may outlive the world.
typedef struct sw_snapshot sw_snapshot;
SW_API sw_snapshot* sw_snapshot_new(const sw_world* world);
SW_API void sw_snapshot_free(sw_snapshot* snapshot);
SW_API size_t sw_snapshot_size(const sw_snapshot* snapshot);  // In bytes.
SW_API sw_status sw_take_snapshot(sw_world* world, sw_snapshot* snapshot);
SW_API sw_status sw_restore(sw_world* world, const sw_snapshot* snapshot);

// A save is versioned and checksummed, knows things by name, and loads on any platform and under later rules. Its bytes
// are good until the next save. In an entity's save, links and sources to other entities become none.
SW_API sw_status sw_save(sw_world* world, sw_string* bytes);
SW_API sw_status sw_save_entity(sw_world* world, sw_entity entity, sw_string* bytes);

// What no longer fits the rules gives SW_BAD_SAVE, unless a `remove` explains it or a flag says what to do.
enum {
  SW_DROP_MISFITS = 1,   // A value takes its default, and an entity or instance is left out.
  SW_CLAMP_MISFITS = 2,  // A number outside its range takes the nearest value inside.
  SW_SAME_RULES = 4      // Refuse it unless it was made under rules with this fingerprint.
};

// sw_load replaces all that is in the world; sw_load_entity adds to it. Neither runs `on start`, and only
// changed rules can make one clip a pool.
SW_API sw_status sw_load(sw_world* world, sw_string bytes, uint32_t flags);
SW_API sw_status sw_load_entity(sw_world* world, sw_string bytes, uint32_t flags, sw_entity* entity);

// Hot reload: moves the world to other rules, keeping its handles, timers, watches and subscriptions. If the
// rules are broken or the world does not fit them, it keeps the old ones. Poll first: waiting notices count as lost.
SW_API sw_status sw_reload(sw_world* world, const sw_rules* rules, uint32_t flags);

// What did not fit in the latest load or reload, whether it was dropped, clamped, left in an overfull slot or made that
// fail. Good until the next one.
SW_API const sw_string* sw_misfits(const sw_world* world, size_t* count);

// ---- Replication: none of these may be called inside a batch or a preview -------------------------------------------

// A server writes an update for each client, and a client's replica writes a reply. You move the bytes, which are good
// until the world next writes some. They may be lost, late or repeated; a packet that is of no more use gives SW_OK.
typedef uint64_t sw_client;

// `notices` are the SW_NOTICE_ bits that it is sent, about the entities that it sees. It sees only the world's own yet.
SW_API sw_status sw_add_client(sw_world* server, uint32_t notices, sw_client* client);
SW_API sw_status sw_remove_client(sw_world* server, sw_client client);
SW_API sw_status sw_subscribe_client(sw_world* server, sw_client client, sw_id member_or_event, bool wanted);

typedef int32_t sw_sight;
enum { SW_UNSEEN = 0, SW_SEEN = 1, SW_OWNED = 2 };

// With SW_ANY, this is for all entities, present and future, that you have not named.
SW_API sw_status sw_show(sw_world* server, sw_client client, sw_entity entity, sw_sight sight);

typedef int32_t sw_audience;
enum { SW_TO_ALL = 0, SW_TO_OWNER = 1, SW_TO_NOBODY = 2 };

// A member that you have not named goes to all who may know all that it is computed from. Where you share one more
// widely than that, those clients are sent its value, and cannot explain it.
SW_API sw_status sw_share(sw_world* server, sw_id member, sw_audience audience);

// All that has changed since the last update that this client has acknowledged.
SW_API sw_status sw_write_update(sw_world* server, sw_client client, sw_string* bytes);
SW_API sw_status sw_read_reply(sw_world* server, sw_client client, sw_string bytes);

typedef struct sw_request {
  sw_id action;
  const sw_arg* args;  // Those that the client gave.
  size_t count;
} sw_request;

// The client's oldest request that you have not answered, or NULL. It is good until the next such call. A client can
// ask for any action with any arguments, so check both. If it is `allowed`, sw_answer calls it and gives that call's
// status.
SW_API sw_status sw_next_request(sw_world* server, sw_client client, const sw_request** request);
SW_API sw_status sw_answer(sw_world* server, sw_client client, bool allowed, double* result);

// A replica has the server's handles. Outside a preview, only these calls, its user data and its clock can change it.
// Advancing it counts time down, and runs no handler; each update sets its clock to the server's.
SW_API sw_status sw_read_update(sw_world* replica, sw_string bytes);
SW_API sw_status sw_write_reply(sw_world* replica, sw_string* bytes);

// Puts a request into each reply until it is answered. With `predict`, the action also runs here at once, and again
// after each update until then; if that first run fails, nothing is asked.
SW_API sw_status sw_ask(sw_world* replica, sw_id action, const sw_arg* args, size_t count, bool predict,
                        uint64_t* request);

// NOLINTEND(modernize-use-nullptr)

#ifdef __cplusplus
}
#endif

#endif
