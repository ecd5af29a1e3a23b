#include "analysis/odds/shortcuts.h"

#include <cmath>

namespace sw {
namespace {

constexpr Id block_size = 32;
constexpr size_t most_slots = 1 << 22;

}  // namespace

std::span<const Id> Shortcuts::slots_for(Stepper& stepper, double lowest, size_t outcomes) {
  slots_.assign(outcomes, no_id);
  const Site& site = stepper.site();
  if (!site.landing || !stepper.is_settled()) return slots_;
  if (states_.size() > most_slots) {
    blocks_.clear();
    states_.clear();
  }

  // Runs the arithmetic on all outcomes at once. A fault gives no finite value, and so is left to the machine.
  Thread& thread = stepper.thread();
  Frame& frame = thread.frames.back();
  Value* const registers = &thread.registers[frame.base];
  values_.resize(outcomes);
  for (size_t i = 0; i < outcomes; ++i) values_[i] = lowest + static_cast<double>(i);
  for (const Site::Operation& step : site.arithmetic) {
    const Value other = step.other == own ? step.constant : registers[step.other];
    const auto apply = [&](auto operation) {
      for (Value& value : values_) {
        value = !number::finite(value) ? value : step.reversed ? operation(other, value) : operation(value, other);
      }
    };
    if (step.op == Op::Add) {
      apply([](Value a, Value b) { return compute<Op::Add>(a, b); });
    } else if (step.op == Op::Subtract) {
      apply([](Value a, Value b) { return compute<Op::Subtract>(a, b); });
    } else {
      apply([&](Value a, Value b) { return compute(step.op, a, b); });
    }
  }

  frame.next = site.landing;
  registers[site.moved] = 0;
  Digest rest = stepper.key();
  rest.add(site.moved);  // Two branches may land on one statement, having moved different variables.
  last_start_ = no_id;
  for (size_t i = 0; i < outcomes; ++i) slots_[i] = slot_for(rest, values_[i]);
  return slots_;
}

Id Shortcuts::slot_for(const Digest& rest, Value value) {
  if (!(std::fabs(value) < 0x1p30) || value != static_cast<int32_t>(value)) return no_id;
  const auto whole = static_cast<uint32_t>(static_cast<int32_t>(value));
  if (last_start_ == no_id || whole / block_size != last_block_) {
    Digest key = rest;
    key.add(last_block_ = whole / block_size);
    last_start_ = blocks_.find_or_add(key, static_cast<Id>(states_.size()));
    if (last_start_ == states_.size()) states_.resize(states_.size() + block_size, no_id);
  }
  return last_start_ + whole % block_size;
}

}  // namespace sw
