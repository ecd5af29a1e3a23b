// The C API's structs as a script's records, with names for ids and enums, and seconds or turns for ticks.
#pragma once

#include "scripting/session.h"

namespace scripting {

Value record(Session& session, const sw_rules_info& about);
Value record(Session& session, const sw_declaration& declaration);
Value record(Session& session, const sw_diagnostic& diagnostic);
Value record(Session& session, const sw_instance_info& info);
Value record(Session& session, const sw_line& line);
Value record(Session& session, const sw_notice& notice);
Value record(Session& session, const sw_outcome& outcome);

double to_units(sw_ticks ticks);         // Infinite for SW_NEVER.
std::string hexadecimal(uint64_t bits);  // LuaJIT's numbers cannot hold a hash.

}  // namespace scripting
