// The goals of a search, boiled down to a flat list of gates whose only unknowns are the choices. Each gate comes
// after its operands, so one pass bounds them all.
#pragma once

#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "analysis/search/interval.h"

namespace sw::search {

// What one instance puts into a layer or a query.
struct Term {
  Id choice = no_id;        // no_id if the instance is there from the start.
  std::vector<Id> amounts;  // A gate for each rank, or one for all ranks.
  Id when = no_id;
  int priority = 0;
  Change change = Change::Add;
  Id effect = no_id;  // Of a modifier's instance.

  friend auto operator<=>(const Term&, const Term&) = default;
};

struct TermList {
  enum Way : uint8_t { Sum, Product, Max, Min, Newest, Sequence };
  enum Ranking : uint8_t { Unranked, Applied, Strongest };

  Way way = Sum;
  Ranking ranking = Unranked;
  double empty = 0;         // What a fold gives without a term in force.
  std::vector<Term> terms;  // By rising choice; then those without one, oldest first.
  std::vector<Id> starts;   // Where each choice's terms start, then the others', then the end.

  std::vector<std::vector<Id>> tiers;  // For Strongest: positions in `terms`, in groups of falling strength.
  size_t most_per_choice = 0;
  bool steady = false;  // It is unranked, and its amounts and conditions are constants.

  [[nodiscard]] bool is_total() const { return way == Sum || way == Product; }
};

struct Gate {
  enum Sort : uint8_t {
    Given,    // range
    Points,   // The points that input number `id` gets.
    Operate,  // op a b
    If,       // a ? b : c
    Either,   // a or b
    Table,    // curve id at a
    Draw,     // It lies in a, and its mean in b.
    Mean,     // It lies in a, and apart from float noise in b.
    List,     // list id. Newest falls back on a, if there is one; Sequence starts from a.
  };

  Sort sort = Given;
  Op op = Op::Add;
  Id a = no_id;
  Id b = no_id;
  Id c = no_id;
  Id id = no_id;
  Interval range;
  Id first_draw = no_id;  // The span of Draw gates that it depends on.
  Id last_draw = 0;

  [[nodiscard]] bool random() const { return first_draw != no_id; }
};

class Circuit {
 public:
  explicit Circuit(size_t choices = 0) : choices_(choices) {}

  // Each gives a gate. Constants are folded, and equal gates are shared.
  Id constant(double value);
  Id unknown(Interval range = {});
  Id points(Id share);
  Id operate(Op op, Id a, Id b = no_id);
  Id change(Change how, Id value, Id written);
  Id choose(Id condition, Id then, Id otherwise);
  Id either(Id a, Id b);
  Id table(TableCurve curve, Id x);
  Id draw(Id range, Id mean = no_id);
  Id mean(Id gate, bool exact);
  Id list(TermList list, Id incoming = no_id);

  // A value in the gate's range that may depend on any draw, so that no mean passes through it.
  Id entangled(Id gate);

  // `function` of a gate. Where the gate only selects among others, it is taken of each of those, since the range of
  // an enum's positions, or of packed dice, says little.
  Id of_each_case(Id gate, const std::function<Id(Id)>& function, int depth = 0);

  [[nodiscard]] bool is_constant(Id gate) const {
    return gates[gate].sort == Gate::Given && gates[gate].range.is_point();
  }
  [[nodiscard]] bool is(Id gate, double value) const { return is_constant(gate) && gates[gate].range.low == value; }
  [[nodiscard]] double value(Id gate) const { return gates[gate].range.low; }

  // The gates that these depend on, themselves included, in order. Given ones are left out.
  [[nodiscard]] std::vector<Id> needed_for(const std::vector<Id>& roots) const;

  std::vector<Gate> gates;
  std::vector<TermList> lists;
  std::vector<TableCurve> curves;

 private:
  Id add(Gate gate);
  Id shared(const Gate& gate);
  Id expectation(Id gate, int depth);
  [[nodiscard]] bool independent(Id a, Id b) const;
  template <typename Visit>
  void for_operands(const Gate& gate, Visit visit) const;

  size_t choices_;
  std::map<uint64_t, Id> constants_;
  std::map<std::tuple<Gate::Sort, Op, Id, Id, Id, Id>, Id> known_gates_;
  std::map<std::tuple<TermList::Way, double, std::vector<Term>>, Id> known_lists_;
  std::map<const Curve*, Id> known_curves_;
  std::map<Id, Id> expectations_;
};

}  // namespace sw::search
