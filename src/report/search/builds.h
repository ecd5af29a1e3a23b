// What `best` and `upgrades` found, as text and as JSON.
#pragma once

#include "analysis/search/best.h"
#include "analysis/search/upgrades.h"
#include "report/json.h"
#include "report/style.h"

namespace sw::search {

std::string render(const Problem& problem, const Best& best, const Style& style);
std::string render(const Problem& problem, const Upgrades& upgrades, const Style& style);

void add_json(Json& reply, const Rules& rules, const Best& best);
void add_json(Json& reply, const Upgrades& upgrades);

}  // namespace sw::search
