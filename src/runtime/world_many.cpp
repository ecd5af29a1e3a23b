// Reading and writing one member of many entities.
#include "runtime/world.h"

namespace sw {

Status World::get_many(std::span<const Handle> entities, Id member, Value* values) {
  for (size_t i = 0; i < entities.size(); ++i) SW_TRY(get(from_handle(entities[i]), member, values[i]));
  return Status::Ok;
}

Status World::set_many(std::span<const Handle> entities, Id member, const Value* values) {
  return operate([&] {
    for (size_t i = 0; i < entities.size(); ++i) SW_TRY(store(from_handle(entities[i]), member, values[i]));
    return Status::Ok;
  });
}

}  // namespace sw
