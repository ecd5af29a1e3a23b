#include "base/random.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"

namespace sw {
namespace {

std::string make_pick(std::span<const double> weights, Draw& draw) {
  double total = 0;
  for (const double weight : weights) {
    if (weight < 0) return join("a weight in `pick` is ", weight, ", and cannot be negative");
    total += weight;
  }
  if (total == 0) return "every weight in this `pick` is 0";
  if (!number::finite(total)) return "the weights in this `pick` are too large to add up";
  draw.weights = weights;
  draw.high = static_cast<int64_t>(weights.size()) - 1;
  return {};
}

}  // namespace

std::string make_draw(DrawKind kind, std::span<const double> arguments, Draw& draw) {
  draw = {.kind = kind};
  if (kind == DrawKind::Pick) return make_pick(arguments, draw);
  if (kind == DrawKind::Chance) {
    draw.probability = number::min(number::max(arguments[0], 0), 1);
    draw.high = 1;
    return {};
  }
  int64_t whole[3] = {};
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!number::whole(arguments[i])) return join("a draw takes whole numbers, and was given ", arguments[i]);
    if (std::fabs(arguments[i]) > 1e15) return join(arguments[i], " is past the limit of 1e15 for a draw");
    whole[i] = static_cast<int64_t>(number::round(arguments[i]));
  }
  if (kind == DrawKind::Exploding) {
    draw.times = whole[2];
    if (draw.times < 0 || static_cast<double>(draw.times) > limits::explosions)
      return join("a die may explode 0 to ", limits::explosions, " times, and not ", draw.times);
    arguments = arguments.first(2);
  }
  if (draw.is_dice()) {
    draw.keep = whole[0];
    draw.count = whole[arguments.size() - 2];
    draw.low = 1;
    draw.high = whole[arguments.size() - 1];
    if (draw.count < 0) return join("cannot throw ", draw.count, " dice");
    if (static_cast<double>(draw.count) > limits::dice) {
      return join(draw.count, " dice are past the limit of ", limits::dice, " dice in one throw");
    }
    if (draw.high < 1) return join("a die cannot have ", draw.high, " sides");
    if (draw.keep < 0 || draw.keep > draw.count) return join("cannot keep ", draw.keep, " of ", draw.count, " dice");
  } else {
    draw.low = whole[0];
    draw.high = whole[1];
    if (draw.high < draw.low) return join("cannot draw from ", draw.low, " to ", draw.high, ": the range is empty");
  }
  if (static_cast<double>(draw.high - draw.low) >= limits::outcomes) {
    return join("this draw is past the limit of ", limits::outcomes, " outcomes");
  }
  return {};
}

// Redraws from the short last stretch, so that every outcome is exactly as likely.
int64_t Generator::below(int64_t bound) {
  const auto size = static_cast<uint64_t>(bound);
  for (;;) {
    const uint64_t word = next();
    const uint64_t outcome = word % size;
    if (word - outcome <= UINT64_MAX - (size - 1)) return static_cast<int64_t>(outcome);
  }
}

int64_t Generator::dice(const Draw& draw) {
  // Throws the same dice each time it is called, and adds up those that show more than `floor`.
  const uint64_t start = state_;
  int64_t sum = 0;
  const auto count_above = [&](int64_t floor) {
    state_ = start;
    sum = 0;
    int64_t count = 0;
    for (int64_t i = 0; i < draw.count; ++i) {
      const int64_t face = 1 + below(draw.high);
      count += face > floor;
      sum += face > floor ? face : 0;
    }
    return count;
  };
  count_above(0);
  if (draw.keep == draw.count) return sum;

  // Searching for the lowest face among the highest dice needs no list to sort, and so no memory.
  const int64_t total = sum;
  const int64_t highest = draw.kind == DrawKind::KeepHighest ? draw.keep : draw.count - draw.keep;
  int64_t low = 1;
  int64_t high = draw.high;
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (count_above(middle) <= highest) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  const int64_t ties = highest - count_above(low);
  const int64_t top = sum + ties * low;
  return draw.kind == DrawKind::KeepHighest ? top : total - top;
}

int64_t Generator::exploding(const Draw& draw) {
  int64_t sum = 0;
  for (int64_t die = 0; die < draw.count; ++die) {
    for (int64_t face = draw.high, throws = 0; face == draw.high && throws <= draw.times; ++throws)
      sum += face = 1 + below(draw.high);
  }
  return sum;
}

int64_t Generator::pick(std::span<const double> weights) {
  double total = 0;
  for (const double weight : weights) total += weight;
  double rest = fraction() * total;
  int64_t chosen = 0;
  for (size_t i = 0; i < weights.size() && rest >= 0; ++i) {
    if (weights[i] > 0) chosen = static_cast<int64_t>(i);
    rest -= weights[i];
  }
  return chosen;
}

double Generator::sample(const Draw& draw) {
  const int64_t size = draw.high - draw.low + 1;
  switch (draw.kind) {
    case DrawKind::Chance: return chance(draw.probability) ? 1 : 0;
    case DrawKind::Exploding: return static_cast<double>(exploding(draw));
    case DrawKind::Pick: return static_cast<double>(pick(draw.weights));
    case DrawKind::Uniform: return static_cast<double>(draw.low + below(size));
    case DrawKind::Triangular: {
      // Two continuous numbers, as whole parts and the carry from their fractions, which is a fair coin.
      int64_t sum = below(size);
      sum += below(size);
      sum += below(2);
      const int64_t offset = sum / 2;
      return static_cast<double>(draw.low + offset);
    }
    case DrawKind::Dice:
    case DrawKind::KeepHighest:
    case DrawKind::KeepLowest: break;
  }
  return static_cast<double>(dice(draw));
}

}  // namespace sw
