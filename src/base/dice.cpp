#include "base/dice.h"

#include <utility>

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "base/value.h"

namespace sw {
namespace {

constexpr int dice_count_bits = 8;
constexpr int dice_term_bits = 18;
constexpr int dice_bonus_bits = 16;

bool is_whole_in(double value, int low, int high) {
  return number::whole(value) && !number::less(value, low) && !number::less(high, value);
}

}  // namespace

Dice Dice::unpack(double value) {
  auto bits = static_cast<uint64_t>(static_cast<int64_t>(value));
  Dice dice{.bonus = static_cast<int16_t>(bits)};
  bits >>= dice_bonus_bits;
  for (Term& term : dice.terms) {
    term = {static_cast<uint8_t>(bits), 1 + static_cast<int>((bits & ((1U << dice_term_bits) - 1)) >> dice_count_bits)};
    bits >>= dice_term_bits;
  }
  return dice;
}

double Dice::pack() const {
  if (bonus < -limits::dice_bonus || bonus > limits::dice_bonus) return nothing;
  int64_t bits = 0;
  for (const Term& term : {terms[1], terms[0]}) {
    if (term.count > limits::dice_in_term || term.sides > limits::dice_sides) return nothing;
    bits = bits << dice_term_bits | (term.count == 0 ? 0 : (term.sides - 1) << dice_count_bits | term.count);
  }
  return static_cast<double>(bits << dice_bonus_bits | static_cast<uint16_t>(bonus));
}

double Dice::of(double count, double sides) {
  if (!is_whole_in(count, 0, limits::dice_in_term) || !is_whole_in(sides, 1, limits::dice_sides)) return nothing;
  return Dice{{{{static_cast<int>(number::round(count)), static_cast<int>(number::round(sides))}}}}.pack();
}

double Dice::of(double bonus) {
  if (!is_whole_in(bonus, -limits::dice_bonus, limits::dice_bonus)) return nothing;
  return Dice{.bonus = static_cast<int>(number::round(bonus))}.pack();
}

double Dice::sum(double a, double b) {
  Dice total = unpack(a);
  const Dice more = unpack(b);
  total.bonus += more.bonus;
  for (const Term& term : more.terms) {
    if (term.count == 0) continue;
    const auto takes_it = [&](const Term& held) { return held.count == 0 || held.sides == term.sides; };
    Term& into = total.terms[takes_it(total.terms[0]) ? 0 : 1];
    if (!takes_it(into)) return nothing;
    into = {into.count + term.count, term.sides};
  }
  if (total.terms[1].count > 0 && total.terms[1].sides > total.terms[0].sides)
    std::swap(total.terms[0], total.terms[1]);
  return total.pack();
}

bool Dice::is_packed(double value) { return value >= 0 && value < 0x1p52 && sum(0, value) == value; }

double Dice::part(Part which) const {
  const int low = terms[0].count + terms[1].count + bonus;
  const int high = terms[0].count * terms[0].sides + terms[1].count * terms[1].sides + bonus;
  const int twice[] = {
      2 * low,           2 * high, low + high, 2 * bonus, 2 * terms[0].count, 2 * terms[0].sides, 2 * terms[1].count,
      2 * terms[1].sides};
  return twice[which] / 2.0;
}

std::string Dice::text() const {
  std::string out;
  for (const Term& term : terms) {
    if (term.count > 0) out += join(out.empty() ? "" : " + ", term.count, "d", term.sides);
  }
  if (out.empty()) return join(bonus);
  return bonus == 0 ? out : join(out, bonus < 0 ? " - " : " + ", bonus < 0 ? -bonus : bonus);
}

}  // namespace sw
