// How a state is written down. Its shape is all that is not a number: which things there are, what refers to what, and
// where the code has got to. Each number has a slot, and a fact says that a slot holds some value. A state lists only
// the facts that differ from the first value seen in their slot, so it stays small in a large world.
#pragma once

#include <span>
#include <vector>

#include "analysis/odds/digest_index.h"
#include "base/random.h"

namespace sw::markov {

// A state's key is the sum of its shape's and its facts', which are random. So changing some facts adds to the key
// what was worked out beforehand.
struct Key {
  enum Of : uint8_t { Fact, Shape, Pattern, Block };

  static Key of(Of what, Id number) {
    const uint64_t seed = (uint64_t{number} << 3 | uint64_t{what} << 1) * 0x9E3779B97F4A7C15;
    return {scramble(seed + 1), scramble(~seed)};
  }

  friend Key operator+(const Key& a, const Key& b) { return {a.low + b.low, a.high + b.high}; }
  Key& operator+=(const Key& other) { return *this = *this + other; }
  [[nodiscard]] Digest digest() const { return {low, high}; }

  uint64_t low = 0;
  uint64_t high = 0;
};

class SlotSet {
 public:
  [[nodiscard]] bool has(Id slot) const { return slot / 64 < words_.size() && (words_[slot / 64] >> (slot % 64)) & 1; }
  [[nodiscard]] bool covers(const SlotSet& other) const {
    for (size_t i = 0; i < other.words_.size(); ++i) {
      if (other.words_[i] & ~word(i)) return false;
    }
    return true;
  }
  [[nodiscard]] size_t bytes() const { return words_.size() * sizeof(uint64_t); }

  void clear() { words_.clear(); }
  void add(Id slot) {
    if (slot / 64 >= words_.size()) words_.resize(slot / 64 + 1);
    words_[slot / 64] |= uint64_t{1} << (slot % 64);
  }
  void add(const SlotSet& other) {
    if (other.words_.size() > words_.size()) words_.resize(other.words_.size());
    for (size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
  }
  // Adds those of `all` that `some` lacks.
  void add_missing(const SlotSet& all, const SlotSet& some) {
    if (all.words_.size() > words_.size()) words_.resize(all.words_.size());
    for (size_t i = 0; i < all.words_.size(); ++i) words_[i] |= all.words_[i] & ~some.word(i);
  }
  void keep(const SlotSet& other) {
    for (size_t i = 0; i < words_.size(); ++i) words_[i] &= other.word(i);
  }

 private:
  [[nodiscard]] uint64_t word(size_t i) const { return i < words_.size() ? words_[i] : 0; }

  std::vector<uint64_t> words_;
};

// A state, for as long as the list that it is in stays as it is.
struct Point {
  Id shape = 0;  // Or an ending, with Chain::ending_bit.
  std::span<const Id> facts;
};

class Points {
 public:
  // A point's facts come first, and its shape closes it.
  void add_fact(Id fact) {
    *room_for(1) = fact;
    ++used_;
  }
  template <typename Wanted>
  void add_facts(std::span<const Id> of_another_list, Wanted wanted) {
    Id* const first = room_for(of_another_list.size());
    Id* last = first;
    for (const Id fact : of_another_list) {
      *last = fact;
      last += wanted(fact) ? 1 : 0;
    }
    used_ += static_cast<uint32_t>(last - first);
  }
  void close(Id shape) {
    if (++size_ == ends_.size()) ends_.resize(2 * ends_.size());
    ends_[size_] = {shape, used_};
  }
  void add(const Point& of_another_list) {
    add_facts(of_another_list.facts, [](Id) { return true; });
    close(of_another_list.shape);
  }

  void truncate(Id count) {
    size_ = count;
    used_ = ends_[count].facts;
  }
  void clear() { truncate(0); }

  Point operator[](size_t index) const {
    return {ends_[index + 1].shape, {facts_.data() + ends_[index].facts, facts_.data() + ends_[index + 1].facts}};
  }
  [[nodiscard]] Id size() const { return size_; }
  [[nodiscard]] size_t bytes() const { return used_ * sizeof(Id) + size_ * sizeof(End); }

 private:
  struct End {
    Id shape = 0;
    uint32_t facts = 0;
  };

  Id* room_for(size_t more) {
    if (used_ + more > facts_.size()) facts_.resize(2 * (used_ + more));
    return facts_.data() + used_;
  }

  // Points are added in the innermost loops, so the vectors only provide room.
  std::vector<Id> facts_;
  std::vector<End> ends_{End{}};
  uint32_t used_ = 0;
  Id size_ = 0;
};

class Facts {
 public:
  struct Fact {
    Key key;
    uint64_t bits;
    Id slot;
  };

  // The slot of this name. A new one takes `bits` as its usual value.
  Id slot_named(const Digest& name, uint64_t bits) {
    const Id slot = slot_names_.find_or_add(name, static_cast<Id>(usual_.size()));
    if (slot == usual_.size()) usual_.push_back(bits);
    return slot;
  }
  [[nodiscard]] uint64_t usual(Id slot) const { return usual_[slot]; }
  [[nodiscard]] size_t slots() const { return usual_.size(); }

  // Adds to the point that `list` is in the middle of, unless the value is the usual one.
  void state(Id slot, uint64_t bits, Points& list) {
    if (bits == usual_[slot]) return;
    const Id fact = fact_names_.find_or_add({scramble(bits), slot}, static_cast<Id>(facts_.size()));
    if (fact == facts_.size()) facts_.push_back({Key::of(Key::Fact, fact), bits, slot});
    list.add_fact(fact);
  }

  const Fact& operator[](Id fact) const { return facts_[fact]; }
  [[nodiscard]] Key key_of(const Point& point) const {
    Key key = Key::of(Key::Shape, point.shape);
    for (const Id fact : point.facts) key += facts_[fact].key;
    return key;
  }
  [[nodiscard]] size_t bytes() const {
    return facts_.size() * sizeof(Fact) + fact_names_.bytes() + slot_names_.bytes();
  }

 private:
  DigestIndex slot_names_;
  std::vector<uint64_t> usual_;
  DigestIndex fact_names_;
  std::vector<Fact> facts_;
};

}  // namespace sw::markov
