// Statwright's tools: check, test, explain, odds, search, tables, diffs and docs, through one call. They are in a
// library of their own, statwright::tools, which editors and build steps link and a shipped game does not need.
#ifndef STATWRIGHT_TOOLS_H
#define STATWRIGHT_TOOLS_H

#include "statwright.h"

#ifdef __cplusplus
extern "C" {
#endif

// Called now and then during long work, on the thread that made the call. `total` is 0 if the end is not known. Give
// false to cancel.
typedef bool sw_progress_fn(void* user, sw_string doing, double done, double total);

typedef struct sw_tools_options {
  uint32_t size;
  uint32_t threads;  // The most to use. By default, one for each core.
  sw_progress_fn* progress;
  void* user;

  // Lets a request's `pack` be a path, read as sw_rules_load would with these options. By default a request can use
  // only the bundled packs and the `files` that it brings.
  const sw_load_options* files;
} sw_tools_options;

// Takes a JSON request and gives a JSON reply, with the command line's names and keys; see docs/json.md.
//
//   {"command": "odds", "files": {"a.stat": ""}, "pack": "a.stat", "formula": "3d6"}
//
// Any failure, a wrong request included, is a reply too. The reply ends in a zero byte, and is yours to free; it is
// NULL only if memory ran out. `options` may be NULL. Any number of threads may call this at once.
SW_API char* sw_tools_call(sw_string request, const sw_tools_options* options);
SW_API void sw_tools_free(char* reply);

#ifdef __cplusplus
}
#endif

#endif
