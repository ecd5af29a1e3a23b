// Probes of statements: each calls an action or sets a handler off, and looks at something that it may have changed.
#pragma once

#include "analysis/diff/scene.h"

namespace sw {

// Each of these adds nothing if no claim is in its reach.
void probe_action(Setting& setting, Twins action, std::vector<Probe>& probes);
void probe_handler(Setting& setting, const Specimen& bearer, Twins effect, const std::array<const Fact*, 2>& facts,
                   Subjects subjects, std::vector<Probe>& probes);

// What is left of an effect of a family of the new pack, once `effect` is applied over it.
void probe_replacing(Setting& setting, const Specimen& bearer, Twins effect, Id family, Subjects subjects,
                     std::vector<Probe>& probes);

// How many instances of a family of the new pack an entity of the scene has, and what they hold.
void probe_instances(const Setting& setting, const Scene& scene, const Scene::Actor& actor, Id family,
                     std::vector<Probe>& probes);

}  // namespace sw
