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
  BadPacket,    // A packet is damaged, or of other rules.
  Hidden,       // A replica may not know that.
  Expectation,  // An `expect` did not hold.
  Suspended,    // The machine stopped for its chooser, and can be resumed.
};

}  // namespace sw

// Hands a failure on to the caller. The variable is numbered, since one of these may stand inside another's lambda.
#define SW_TRY(operation) SW_TRY_NUMBERED(__COUNTER__, operation)
#define SW_TRY_NUMBERED(number, operation) SW_TRY_AS(number, operation)
#define SW_TRY_AS(number, operation)                                       \
  do {                                                                     \
    const ::sw::Status sw_status_##number = (operation);                   \
    if (sw_status_##number != ::sw::Status::Ok) return sw_status_##number; \
  } while (false)
