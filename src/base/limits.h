// Every limit of the core. docs/limits.md explains them to users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sw::limits {

inline constexpr size_t file_bytes = size_t{8} << 20;
inline constexpr size_t pack_bytes = size_t{16} << 20;
inline constexpr size_t pack_tokens = 2'000'000;
inline constexpr size_t declarations = 100'000;  // Members, changes and the rows of sheets count too.
inline constexpr size_t name_bytes = 200;
inline constexpr size_t text_bytes = 10'000;
inline constexpr size_t include_depth = 64;
inline constexpr size_t diagnostics = 200;

inline constexpr uint32_t nesting = 100;
inline constexpr uint32_t tree_depth = 400;
inline constexpr uint32_t formula_size = 100'000;  // Nodes, with its functions written out.
inline constexpr size_t pack_size = 4'000'000;     // Instructions; also all that kinds and effects inherit.
inline constexpr size_t load_steps = 40'000'000;   // In writing out functions, and in making changes.
inline constexpr uint32_t registers = 60'000;

inline constexpr size_t kinds = 1'000;
inline constexpr size_t revisions = 10'000;  // Also variants.
inline constexpr size_t layers = 1'000;
inline constexpr size_t inheritance_depth = 64;
inline constexpr size_t parameters = 250;
inline constexpr size_t columns = 1'000;    // Of a sheet; also the arguments of one call.
inline constexpr size_t variables = 1'000;  // In sight at once.
inline constexpr size_t handlers = 1'000;   // Of one kind or effect; also its phases.
inline constexpr size_t set_members = 52;

inline constexpr double dice = 10'000;
inline constexpr double outcomes = 1e9;  // Of one die, or one uniform or triangular draw.
inline constexpr double stacks = 1e9;
inline constexpr int dice_in_term = 255;  // Of a `dice` value.
inline constexpr int dice_sides = 1'000;
inline constexpr int dice_bonus = 30'000;
inline constexpr double explosions = 100;  // Of one die.
inline constexpr double throws = 1'000;    // In one `throw`.
inline constexpr size_t cells = 10'000;    // Of one input or pool.
inline constexpr size_t stat_cells = 64;   // A stat with more is computed anew for each read.
inline constexpr size_t table_keys = 8;
inline constexpr size_t path_links = 8;

inline constexpr uint64_t operation_statements = 1'000'000;
inline constexpr uint64_t call_work = 1'000'000'000;  // Steps; see runtime/machine/budget.h.
inline constexpr uint64_t world_bytes = uint64_t{1} << 30;
inline constexpr uint32_t call_depth = 1'000;    // Actions and handlers inside one another.
inline constexpr uint32_t read_depth = 200'000;  // Stats waiting for one another.
inline constexpr size_t stack_values = 16'000'000;
inline constexpr uint32_t condition_depth = 64;  // `active when` conditions waiting for one another.
inline constexpr uint64_t firings = 1'000'000;   // In one advance.
inline constexpr size_t label_bytes = 1'000;     // Of a modifier that the host makes up.

inline constexpr size_t packet_bytes = size_t{64} << 20;
inline constexpr size_t requests = 64;         // Of one client, that wait for an answer,
inline constexpr uint32_t patience = 300;      // for at most so many updates.
inline constexpr size_t unacknowledged = 256;  // Updates, before a client is sent everything again.
inline constexpr size_t backlog = 1'000'000;   // Changes, and also notices, that a server keeps for its slowest client.
inline constexpr size_t news_bytes = 256 << 10;  // Of notices that one client has not acknowledged.

}  // namespace sw::limits
