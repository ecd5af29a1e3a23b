// What scripts call the C API's enums. Each word stands at its value, or at the position of its bit.
#pragma once

#include <array>
#include <string_view>

namespace scripting::words {

template <typename... Words>
constexpr auto list(Words... words) {
  return std::array<std::string_view, sizeof...(words)>{words...};
}

inline constexpr auto statuses = list("ok", "refused", "fault", "stale", "budget", "memory", "invalid", "bad_save",
                                      "unfinished", "bad_rules", "bad_packet", "hidden");
inline constexpr auto refusals = list("stated", "requirement", "slot", "conflict", "bearer", "source");
inline constexpr auto sorts = list("", "kind", "preset", "member", "effect", "parameter", "event", "action", "function",
                                   "layer", "enum", "constant", "phase", "revision", "variant");
inline constexpr auto forms = list("", "input", "stat", "roll", "pool", "link", "slot", "many");
inline constexpr auto types =
    list("none", "number", "bool", "enum", "set", "entity", "instance", "dice", "text", "effect");
inline constexpr auto operators =
    list("+=", "-=", "increased by", "reduced by", "*=", "/=", "=", "at least", "at most");
inline constexpr auto notices = list("changed", "started", "ended", "event", "fault", "created", "destroyed", "renewed",
                                     "phase", "overflow", "stored", "overfull", "answered", "corrected", "retracted");
inline constexpr auto end_reasons = list("removed", "expired", "condition", "used_up", "destroyed");
inline constexpr auto roles =
    list("member", "base", "step", "layer", "modifier", "reading", "effect", "aura", "duration", "requirement");
inline constexpr auto sights = list("unseen", "seen", "owned");
inline constexpr auto audiences = list("all", "owner", "nobody");
inline constexpr auto load_flags = list("drop_misfits", "clamp_misfits", "same_rules");

}  // namespace scripting::words
