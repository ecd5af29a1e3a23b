// Compiled with a system's header in front, whose macros must neither break ours nor be lost.
#include <statwright/bindings.hpp>
#include <statwright/statwright.hpp>

#ifdef XlibSpecificationRelease
static_assert(std::is_same_v<Status, int>);
#endif

bool weaken(statwright::World& world, statwright::Entity orc, statwright::Member strength) {
  const statwright::CallStatus status = world.set(orc, strength, *world.get<int>(orc, strength) - 1);
  return status.ok();
}
