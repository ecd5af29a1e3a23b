// The loops over lanes are plain C++ in a shape that compilers vectorize. They are compiled twice where that pays,
// and AVX2 is chosen at run time. It adds no fused operation, so the bits are the same.
#include "runtime/machine/columns.h"

#include "compile/columns.h"

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define SW_HAS_AVX2_PATH
#endif

// A result may go where an operand came from, but no lane reads another. Compilers cannot tell, and need to know.
#if defined(__clang__)
// Clang takes the hint as an order, and would complain on a target that has no vectors.
#pragma clang diagnostic ignored "-Wpass-failed"
#define SW_LANES_ARE_APART _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define SW_LANES_ARE_APART _Pragma("GCC ivdep")
#else
#define SW_LANES_ARE_APART
#endif

namespace sw {
namespace {

using Lanes = std::array<uint64_t, lanes>;

constexpr int deepest_columns = 6;
constexpr int fewest_lanes = 2;
constexpr uint64_t exponent_bits = 0x7FF0'0000'0000'0000;

constexpr Lanes lane_bits = [] {
  Lanes bits{};
  for (uint32_t lane = 0; lane < lanes; ++lane) bits[lane] = uint64_t{1} << lane;
  return bits;
}();

uint64_t all_if(bool condition) { return uint64_t{0} - static_cast<uint64_t>(condition); }

[[gnu::always_inline]] inline LaneSet lanes_with(const uint64_t* words, uint64_t bits) {
  uint64_t set = 0;
  for (uint32_t lane = 0; lane < lanes; ++lane) set |= ~all_if((words[lane] & bits) == 0) & lane_bits[lane];
  return static_cast<LaneSet>(set);
}

[[gnu::always_inline]] inline void prefetch_row(const uint64_t* row) {
  for (const size_t lane : {0, 8, 16, 24, 31}) prefetch(row + lane);
}

template <typename Visit>
void for_each_lane(LaneSet set, const Visit& visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<uint32_t>(std::countr_zero(set)));
}

// Writes the guarded lanes of `to`, and says whether all of those are finite. The operands may be `to` itself.
template <typename Compute>
[[gnu::always_inline]] inline bool blend(Lanes& to, const uint64_t* a, const uint64_t* b, const Lanes& guard,
                                         const Compute& compute) {
  uint64_t carries = 0;
  SW_LANES_ARE_APART
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    const uint64_t result = bits_of(compute(value_of(a[lane]), value_of(b[lane]))) & guard[lane];
    carries |= (result & exponent_bits) + (uint64_t{1} << 52);
    to[lane] = result | (to[lane] & ~guard[lane]);
  }
  return (carries >> 63) == 0;
}

template <Op op>
[[gnu::always_inline]] inline bool blend_with(Lanes& to, const uint64_t* a, const uint64_t* b, const Lanes& guard) {
  return blend(to, a, b, guard, [](Value x, Value y) { return compute<op>(x, y); });
}

}  // namespace

struct ColumnRunner::Page {
  Id first;
  Id row;
  int depth;
  size_t words;  // Of valid bits.
  LaneSet live;  // The lanes that are wanted, and have not faulted.
  const Row* plan;
  uint64_t* cells;
  const uint64_t* next_cells;  // Of the page that is likely to come next.
  const uint64_t* constants;
  alignas(32) std::array<Lanes, column_temporaries> temporaries;
  alignas(32) std::array<Lanes, column_guards> guards;

  [[nodiscard, gnu::always_inline]] const uint64_t* operator[](Column column) const {
    if (column.place == Column::Temporary) return temporaries[column.index].data();
    return (column.place == Column::Row ? cells : constants) + size_t{column.index} * lanes;
  }
  [[nodiscard]] uint64_t* valid_words(Id of_row) const { return cells - valid_offset(of_row / 64); }
  [[nodiscard]] LaneSet valid(Id of_row) const { return lanes_with(valid_words(of_row), uint64_t{1} << (of_row % 64)); }
  [[nodiscard]] LaneSet guarded(const ColumnStep& step) const {
    return live & lanes_with(guards[step.guard].data(), 1);
  }

  [[gnu::always_inline]] void keep_results() {
    uint64_t* const results = cells + size_t{row} * lanes;
    uint64_t* const words_of_row = valid_words(row);
    const uint64_t finished = live;
    const uint64_t valid_bit = uint64_t{1} << (row % 64);
    SW_LANES_ARE_APART
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const uint64_t skip = all_if((finished & lane_bits[lane]) == 0);
      const uint64_t result = temporaries[0][lane];
      results[lane] = (results[lane] & skip) | (result & ~skip & ~all_if(result << 1 == 0));
      words_of_row[lane] |= valid_bit & ~skip;
    }
  }
};

void ColumnRunner::fill(Id first, Id row, LaneSet wanted, int depth) {
  const Entity& entity = state_.entity(first);
  const Row& plan = state_.layout(entity).rows[row];
  if (plan.use != Row::Cached || plan.columns.empty() || depth > deepest_columns ||
      std::popcount(wanted) < fewest_lanes)
    return;
  Page page;  // NOLINT(cppcoreguidelines-pro-type-member-init): clearing it would cost as much as running it.
  page.first = first;
  page.row = row;
  page.depth = depth;
  page.words = state_.layout(entity).initial_valid.size();
  page.live = wanted;
  page.plan = &plan;
  page.cells = &state_.cell(entity, 0);
  const bool has_next =
      first + lanes < state_.storage.entities.size() && state_.entity(first + lanes).kind == entity.kind;
  page.next_cells = has_next ? &state_.cell(state_.entity(first + lanes), 0) : page.cells;
  page.constants = state_.program->column_constants.data();
#ifdef SW_HAS_AVX2_PATH
  if (__builtin_cpu_supports("avx2")) return run_with_avx2(page);
#endif
  run_portably(page);
}

[[gnu::always_inline]] inline void ColumnRunner::run(Page& page) {
  page.live &= ~page.valid(page.row);
  if (page.live == 0) return;
  uint64_t modified = 0;
  const uint64_t* modified_words = page.valid_words(page.row) - lanes;
  Lanes& wanted = page.guards[0];
  const uint64_t live = page.live;
  SW_LANES_ARE_APART
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    wanted[lane] = ~all_if((live & lane_bits[lane]) == 0);
    modified |= modified_words[lane] & wanted[lane];
  }
  // The first rows that are valid in every lane need no further look.
  std::array<uint64_t, 4> always_valid{};
  for (uint32_t word = 0; word < always_valid.size() && word < page.words; ++word) {
    const uint64_t* const words = page.valid_words(word * 64);
    uint64_t all = ~uint64_t{0};
    for (uint32_t lane = 0; lane < lanes; ++lane) all &= words[lane] | ~wanted[lane];
    always_valid[word] = all;
    prefetch_row(page.next_cells - valid_offset(word));
  }
  prefetch_row(page.next_cells + (modified_words - page.cells));
  prefetch_row(page.next_cells + size_t{page.row} * lanes);
  const std::vector<ColumnStep>& steps = page.plan->columns;
  for (size_t next = 0; next < steps.size();) {
    const ColumnStep& step = steps[next++];
    const Lanes& guard = page.guards[step.guard];
    Lanes& to = page.temporaries[step.to];
    if (step.what == ColumnStep::Need) {
      prefetch_row(page.next_cells + size_t{step.x} * lanes);
      if (step.x / 64 < always_valid.size() && ((always_valid[step.x / 64] >> (step.x % 64)) & 1)) continue;
      if (const LaneSet missing = page.guarded(step) & ~page.valid(step.x)) need(page, step.x, missing);
    } else if (step.what == ColumnStep::Where || step.what == ColumnStep::WhereNot) {
      const uint64_t* condition = page[step.a];
      const uint64_t flip = all_if(step.what == ColumnStep::Where);
      Lanes& narrower = page.guards[step.guard + 1];
      uint64_t any = 0;
      SW_LANES_ARE_APART
      for (uint32_t lane = 0; lane < lanes; ++lane)
        any |= narrower[lane] = guard[lane] & (all_if(condition[lane] == 0) ^ flip);
      if (any == 0) next = step.x;
    } else if (step.what == ColumnStep::World) {
      to.fill(bits_of(read_world(page, step.x, page.guarded(step))));
    } else if (step.what == ColumnStep::Fold) {
      if ((modified >> (page.row % 64)) & 1) fold(page, step);
    } else if (step.what == ColumnStep::Move) {
      blend(to, page[step.a], page[step.a], guard, [](Value x, Value /*same*/) { return x; });
    } else {
      bool finite = true;
      switch (step.what == ColumnStep::LookUp ? Op::Power : step.op) {
#define SW_IN_VECTORS(name) \
  case Op::name: finite = blend_with<Op::name>(to, page[step.a], page[step.b], guard); break
        SW_IN_VECTORS(Negate);
        SW_IN_VECTORS(Not);
        SW_IN_VECTORS(Abs);
        SW_IN_VECTORS(Add);
        SW_IN_VECTORS(Subtract);
        SW_IN_VECTORS(Multiply);
        SW_IN_VECTORS(Divide);
        SW_IN_VECTORS(Min);
        SW_IN_VECTORS(Max);
        SW_IN_VECTORS(Equal);
        SW_IN_VECTORS(NotEqual);
        SW_IN_VECTORS(Less);
        SW_IN_VECTORS(LessEqual);
        SW_IN_VECTORS(Greater);
        SW_IN_VECTORS(GreaterEqual);
#undef SW_IN_VECTORS
        default: finite = by_lane(page, step, page.guarded(step));
      }
      for (uint32_t lane = 0; !finite && lane < lanes; ++lane) {
        if (guard[lane] != 0 && !number::finite(value_of(to[lane]))) page.live &= ~(LaneSet{1} << lane);
      }
    }
  }
  page.keep_results();
}

[[gnu::flatten]] void ColumnRunner::run_portably(Page& page) { run(page); }

#ifdef SW_HAS_AVX2_PATH
[[gnu::flatten, gnu::target("avx2")]] void ColumnRunner::run_with_avx2(Page& page) { run(page); }
#endif

[[gnu::noinline]] void ColumnRunner::need(Page& page, Id row, LaneSet missing) {
  fill(page.first, row, missing, page.depth + 1);
  for_each_lane(missing, [&](uint32_t lane) {
    const Entity& entity = state_.entity(page.first + lane);
    if (state_.is_valid(entity, row)) return;
    Value ignored = 0;
    machine_.begin_operation();
    // An input that is stored in place has no cache, so with a modifier on it the lane cannot go on.
    if (machine_.read(page.first + lane, row, ignored) != Status::Ok || !state_.is_valid(entity, row))
      page.live &= ~(LaneSet{1} << lane);
  });
}

[[gnu::noinline]] Value ColumnRunner::read_world(Page& page, Id row, LaneSet guarded) {
  const Channel channel = state_.layout(state_.entity(0)).rows[row].channel;
  Value value = 0;
  machine_.begin_operation();
  if (machine_.read(0, row, value) == Status::Ok && state_.subscribe(0, channel, {page.first, page.row}, guarded))
    return value;
  page.live &= ~guarded;
  return 0;
}

[[gnu::noinline]] void ColumnRunner::fold(Page& page, const ColumnStep& step) {
  for_each_lane(page.live, [&](uint32_t lane) {
    if (!state_.has_modifiers(state_.entity(page.first + lane), page.row)) return;
    Value value = value_of(page.temporaries[0][lane]);
    machine_.begin_operation();
    if (machine_.fold_alone(page.first + lane, *page.plan->code, step.x, value) != Status::Ok)
      page.live &= ~(LaneSet{1} << lane);
    page.temporaries[0][lane] = bits_of(value);
  });
}

// For what is too slow, or not safe, to compute in lanes that do not count.
[[gnu::noinline]] bool ColumnRunner::by_lane(Page& page, const ColumnStep& step, LaneSet guarded) {
  bool finite = true;
  const uint64_t* const left = page[step.a];
  const uint64_t* const right = page[step.b];
  for_each_lane(guarded, [&](uint32_t lane) {
    const Value a = value_of(left[lane]);
    const Value b = value_of(right[lane]);
    Value result = 0;
    if (step.what == ColumnStep::LookUp) {
      result = state_.rules->tables[step.x].look_up(a);
    } else {
      result = step.op == Op::Power ? power(a, b) : compute(step.op, a, b);
    }
    page.temporaries[step.to][lane] = bits_of(result);
    finite &= number::finite(result);
  });
  return finite;
}

Value ColumnRunner::power(Value base, Value exponent) {
  Power& known = powers_[scramble(bits_of(base) ^ (bits_of(exponent) >> 20)) % powers_.size()];
  if (known.base != bits_of(base) || known.exponent != bits_of(exponent))
    known = {bits_of(base), bits_of(exponent), number::power(base, exponent)};
  return known.result;
}

}  // namespace sw
