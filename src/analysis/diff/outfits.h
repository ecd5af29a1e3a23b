// The effects that a probe's entities are tried with, one at a time, because they modify what it reads.
#pragma once

#include "analysis/diff/scene.h"

namespace sw {

// Adds the ways in which `actor` can bear an effect of the new pack: as it comes, and at its strongest.
void add_outfits(const Setting& setting, const Scene::Actor& actor, Id effect, std::vector<Outfit>& outfits);

// The same probe with one more variable, which chooses among its outfits.
Probe with_outfits(const Probe& plain);

}  // namespace sw
