#pragma once

#include <cstddef>

namespace bench {

// The bytes that malloc has handed out and not got back, its own overhead included.
double heap_bytes();

// How often this thread has called operator new or `counted_reallocate`.
double allocation_count();

// An allocator for a world.
void* counted_reallocate(void* user, void* block, size_t old_size, size_t new_size);

}  // namespace bench
