// Every call that a script can make, written once for all languages.
#pragma once

#include "scripting/session.h"

// Marks the one function that a module shows.
#ifdef _WIN32
#define SCRIPTING_ENTRY __declspec(dllexport)
#else
#define SCRIPTING_ENTRY __attribute__((visibility("default")))
#endif

namespace scripting {

// What a call is a method of. An entity or an instance is its call's first argument.
enum Subject : uint8_t { OfRules = 1, OfWorld = 2, OfEntity = 4, OfInstance = 8 };

inline constexpr size_t most_arguments = 4;

struct Call {
  const char* name;
  unsigned subjects;
  Value (*run)(Session&, Arguments);
  bool changes = false;  // So that there may be new notices to deliver.
};

std::span<const Call> rules_calls();
std::span<const Call> world_calls();
std::span<const Call> thing_calls();
std::span<const Call> replication_calls();

inline void for_each_call(auto visit) {
  for (const auto calls : {rules_calls(), world_calls(), thing_calls(), replication_calls()}) {
    for (const Call& call : calls) visit(call);
  }
}

// For the C functions that write as many handles as fit.
template <typename Thing>
Value handles(auto list) {
  size_t count = 0;
  list(nullptr, 0, &count);
  std::vector<sw_handle> found(count);
  list(found.data(), found.size(), &count);
  List things;
  for (const sw_handle handle : found) things.emplace_back(Thing{handle});
  return things;
}

}  // namespace scripting
