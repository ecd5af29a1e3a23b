// The distribution of a `sum`, `count`, `product`, `min` or `max` over a `throw`. What a die adds does not depend on
// the result so far, so the machine works out each term once, and the rest is arithmetic on whole distributions: face
// by face from the highest, with one distribution for each number of dice that have shown a face so far.
#pragma once

#include <functional>

#include "analysis/odds/inquiry.h"

namespace sw {

class Aggregate {
 public:
  // What the query reads of a die.
  struct Reads {
    bool face;
    bool rank;
    bool alike;
  };

  // Adds each term that a die may give to the list, or `identity()` where it does not count. False on failure.
  using Probe = std::function<bool(Value face, size_t rank, size_t alike, std::vector<Odds::Outcome>& terms)>;

  static bool handles(Query query);

  Aggregate(Query query, std::span<const Face> faces, size_t dice, Reads reads, Inquiry& inquiry);

  [[nodiscard]] Value identity() const { return identity_; }
  bool tabulate(const Probe& probe);

  // False if a result may overflow, or if the inquiry gave up.
  bool solve(std::vector<Odds::Outcome>& results);

 private:
  [[nodiscard]] size_t place_of(size_t face, size_t rank, size_t alike) const {
    return face * face_stride_ + rank * rank_stride_ + (alike - 1) * alike_stride_;
  }
  [[nodiscard]] std::span<const Odds::Outcome> terms_at(size_t place, size_t places = 1) const {
    return {terms_.data() + starts_[place], terms_.data() + starts_[place + places]};
  }
  [[nodiscard]] std::vector<size_t> find_horizons() const;
  [[nodiscard]] bool find_grid(size_t horizon);
  void add_term(std::vector<Value>& group, Value term) const;
  template <typename Totals>
  bool add_die(Totals& totals, std::span<const Odds::Outcome> terms, Totals& spare);
  template <typename Totals>
  bool die_by_die(Totals& done);
  template <typename Totals>
  bool face_by_face(std::span<const size_t> horizons, Totals& done);
  template <typename Totals>
  bool solve_with(Totals done, std::span<const size_t> horizons, std::vector<Odds::Outcome>& results);
  bool spend(size_t additions, size_t outcomes);

  Op op_;
  Value identity_;
  std::span<const Face> faces_;
  size_t dice_;
  Reads reads_;
  Inquiry& inquiry_;
  size_t alike_stride_, rank_stride_, face_stride_;  // 0 for what is not read.
  std::vector<Odds::Outcome> terms_;
  std::vector<uint32_t> starts_{0};  // Of each place's terms.
  bool any_order_ = false;           // Whether terms can be combined in any order, with the same bits.
  Value unit_ = 1;                   // For a sum of whole numbers: all are multiples of this.
  double additions_ = 0;
};

}  // namespace sw
