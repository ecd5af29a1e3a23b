// Splits a member's formulas for column code, which can do arithmetic on an entity's own members and the world's.
// The parts that go through its instances, or to other entities, are cached on their own and read like members.
#pragma once

#include "rules/model/rules.h"

namespace sw {

// Fills in `hoisted_reads` and `columnar`.
void find_list_reads(const Rules& rules, Definition& definition);

}  // namespace sw
