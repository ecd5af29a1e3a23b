// How an operation ends.
#pragma once

#include <cstdint>

#include "base/diagnostics.h"

namespace sw {

enum class [[nodiscard]] Status : uint8_t {
  Ok,
  Refused,      // The rules said no: a slot, `requires`, `excludes` or `refuse`.
  Fault,        // A formula or statement could not be carried out.
  Stale,        // A handle names nothing.
  Budget,       // A limit was reached.
  Memory,       // The allocator failed.
  Invalid,      // A wrong call: an unknown id, a value of the wrong type, an end without a beginning.
  BadSave,      // A save is damaged, or does not fit the rules.
  Unfinished,   // An advance reached its limit of firings; call it again to go on.
  Expectation,  // An `expect` did not hold.
  Suspended,    // The machine stopped for its chooser, and can be resumed.
};

}  // namespace sw

// Hands a failure on to the caller.
#define SW_TRY(operation)                                                                       \
  do {                                                                                          \
    if (const ::sw::Status sw_status = (operation); sw_status != ::sw::Status::Ok) [[unlikely]] \
      return sw_status;                                                                         \
  } while (false)
