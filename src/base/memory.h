// A world's memory: plain arrays that grow through an allocator that may fail.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <span>
#include <type_traits>

#include "base/assert.h"
#include "base/value.h"

namespace sw {

// Asks for memory that will soon be needed, where the processor could not foresee it. GCC drops a call of this, as
// having no effect, unless it is inlined first.
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

// Counts what a world holds, against its limit.
struct MemoryMeter {
  uint64_t limit = UINT64_MAX;
  uint64_t used = 0;
  bool reached = false;  // The last failure was for the limit.
};

struct Allocator {
  // Like realloc: a null block allocates, a new size of 0 frees, and failure gives null and leaves the block alone.
  void* (*reallocate)(void* user, void* block, size_t old_size, size_t new_size) = nullptr;
  void* user = nullptr;
  MemoryMeter* meter = nullptr;

  void* operator()(void* block, size_t old_size, size_t new_size) const {
    if (meter && new_size > old_size) meter->reached = new_size - old_size > meter->limit - meter->used;
    if (meter && new_size > old_size && meter->reached) return nullptr;
    void* result = nullptr;
    if (reallocate) {
      result = reallocate(user, block, old_size, new_size);
    } else if (new_size != 0) {
      result = std::realloc(block, new_size);
    } else {
      std::free(block);
    }
    if (meter && (result || new_size == 0)) meter->used = meter->used - old_size + new_size;
    return result;
  }
};

template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(const Allocator& allocator) : allocator_(allocator) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (items_) allocator_(items_, size_t{capacity_} * sizeof(T), 0);
  }

  T& operator[](size_t index) {
    SW_ASSERT(index < size_);
    return items_[index];
  }
  const T& operator[](size_t index) const {
    SW_ASSERT(index < size_);
    return items_[index];
  }
  [[nodiscard]] T* data() { return items_; }
  [[nodiscard]] const T* data() const { return items_; }
  [[nodiscard]] T* begin() { return items_; }
  [[nodiscard]] T* end() { return items_ + size_; }
  [[nodiscard]] const T* begin() const { return items_; }
  [[nodiscard]] const T* end() const { return items_ + size_; }
  [[nodiscard]] T& back() { return (*this)[size_ - 1]; }
  [[nodiscard]] const T& back() const { return (*this)[size_ - 1]; }
  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] uint32_t capacity() const { return capacity_; }
  [[nodiscard]] const Allocator& allocator() const { return allocator_; }
  [[nodiscard]] size_t bytes() const { return size_t{size_} * sizeof(T); }

  [[nodiscard]] bool reserve(size_t capacity) { return capacity <= capacity_ || grow(capacity); }
  [[nodiscard]] bool make_room(size_t more) { return reserve(size_ + more); }

  // New items are not initialized.
  [[nodiscard]] bool resize(size_t size) {
    if (!reserve(size)) return false;
    size_ = static_cast<uint32_t>(size);
    return true;
  }

  [[nodiscard, gnu::always_inline]] bool push(T item) {
    if (!make_room(1)) return false;
    push_reserved(item);
    return true;
  }

  [[nodiscard]] bool assign(const Buffer& other) {
    if (!resize(other.size_)) return false;
    if (size_ > 0) std::memcpy(items_, other.items_, bytes());
    return true;
  }

  // These need room that was made earlier, and so cannot fail.
  void push_reserved(T item) { extend_reserved() = item; }
  T& extend_reserved() {
    SW_ASSERT(size_ < capacity_);
    return items_[size_++];
  }
  void truncate(size_t size) {
    SW_ASSERT(size <= capacity_);
    size_ = static_cast<uint32_t>(size);
  }
  T pop() {
    SW_ASSERT(size_ > 0);
    return items_[--size_];
  }

 private:
  [[gnu::noinline]] bool grow(size_t needed) {
    constexpr size_t most = std::min<size_t>(size_t{1} << 31, SIZE_MAX / 2 / sizeof(T));
    if (needed > most) return false;
    // Large arrays grow by a thirty-second part, so that a big world wastes little.
    const size_t step = size_t{capacity_} * sizeof(T) < 16384 ? capacity_ : capacity_ / 32;
    const size_t capacity = std::min(most, std::max({needed, capacity_ + step, size_t{8}}));
    void* block = allocator_(items_, size_t{capacity_} * sizeof(T), capacity * sizeof(T));
    if (!block) return false;
    items_ = static_cast<T*>(block);
    capacity_ = static_cast<uint32_t>(capacity);
    return true;
  }

  T* items_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
  Allocator allocator_;
};

// Blocks of items in one array, known by their offset, so that copying the array copies them all.
template <typename T>
class Arena {
 public:
  explicit Arena(const Allocator& allocator) : items(allocator) { free.fill(no_id); }

  // The size of the block that a request for `size` items gets: exact when small, then four sizes to each doubling.
  static uint32_t rounded(uint32_t size) {
    if (size <= exact) return size;
    const uint32_t step = std::bit_floor(size) / 4;
    return (size + step - 1) / step * step;
  }

  // no_id if memory ran out. `size` is above 0.
  Id allocate(uint32_t size) {
    Id& head = free[size_class(size)];
    const Id block = head;
    if (block == no_id) return append(rounded(size));
    std::memcpy(&head, &items[block], sizeof head);
    return block;
  }

  void release(Id block, uint32_t size) {
    Id& head = free[size_class(size)];
    std::memcpy(static_cast<void*>(&items[block]), &head, sizeof head);
    head = block;
  }

  // A block that is never released.
  Id append(size_t size) {
    const Id block = items.size();
    return items.resize(block + size) ? block : no_id;
  }

  Buffer<T> items;
  std::array<Id, 128> free{};

 private:
  static constexpr uint32_t exact = 16;

  static uint32_t size_class(uint32_t size) {
    if (size <= exact) return size;
    size = rounded(size);
    const auto doublings = static_cast<uint32_t>(std::countr_zero(std::bit_floor(size) / exact));
    return exact + doublings * 4 + size / (std::bit_floor(size) / 4) - 4;
  }
};

}  // namespace sw
