// Invariants, checked in the `dev` and `sanitize` builds. Bad input never gets here: it has errors of its own.
#pragma once

#ifdef STATWRIGHT_ASSERTS
#include <cstdio>
#include <cstdlib>

namespace sw {
[[noreturn]] inline void assertion_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
  std::abort();
}
}  // namespace sw

#define SW_ASSERT(condition) ((condition) ? void() : ::sw::assertion_failed(#condition, __FILE__, __LINE__))
#else
#define SW_ASSERT(condition) ((void)sizeof(condition))
#endif
