#include "runtime/state/storage.h"

namespace sw {
namespace {

// Calls `visit` with each array of `a` and its twin in `b`, for as long as it gives true.
template <typename A, typename B, typename Visit>
bool all_arrays(A& a, B& b, const Visit& visit) {
  return visit(a.entities, b.entities) && visit(a.entity_details, b.entity_details) &&
         visit(a.instances, b.instances) && visit(a.instance_data, b.instance_data) &&
         visit(a.cells.items, b.cells.items) && visit(a.entries.items, b.entries.items) &&
         visit(a.timer_heap, b.timer_heap) && visit(a.timer_queue, b.timer_queue) &&
         visit(a.free_entities, b.free_entities) && visit(a.unsettled, b.unsettled) &&
         visit(a.subscriptions, b.subscriptions) && visit(a.subscription_index.slots, b.subscription_index.slots) &&
         visit(a.by_source.slots, b.by_source.slots);
}

}  // namespace

Storage::Storage(const Allocator& allocator)
    : entities(allocator),
      entity_details(allocator),
      instances(allocator),
      instance_data(allocator),
      cells(allocator),
      entries(allocator),
      timer_heap(allocator),
      timer_queue(allocator),
      free_entities(allocator),
      unsettled(allocator),
      subscriptions(allocator),
      subscription_index(allocator),
      by_source(allocator) {}

bool Storage::copy_from(const Storage& other) {
  if (!all_arrays(*this, other, [](auto& to, const auto& from) { return to.reserve(from.size()); })) return false;
  scalars = other.scalars;
  cells.free = other.cells.free;
  entries.free = other.entries.free;
  subscription_index.count = other.subscription_index.count;
  by_source.count = other.by_source.count;
  return all_arrays(*this, other, [](auto& to, const auto& from) { return to.assign(from); });
}

size_t Storage::bytes() const {
  size_t total = sizeof scalars + sizeof cells.free + sizeof entries.free;
  all_arrays(*this, *this, [&](const auto& array, const auto& /*same*/) {
    total += array.bytes();
    return true;
  });
  return total;
}

}  // namespace sw
