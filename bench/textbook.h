// The design that tutorials teach: each stat has a sorted list of modifiers and a dirty flag, and each effect is an
// object that is updated every frame.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace bench::textbook {

class Effect;

struct Modifier {
  enum Order : uint8_t { Flat, Percent, Factor };

  Order order;
  double amount;
  const Effect* source;
};

class Stat {
 public:
  explicit Stat(double base) : base_(base) {}

  void add(const Modifier& modifier) {
    modifiers_.insert(std::ranges::upper_bound(modifiers_, modifier.order, {}, &Modifier::order), modifier);
    dirty_ = true;
  }

  void remove_from(const Effect* source) {
    if (std::erase_if(modifiers_, [&](const Modifier& modifier) { return modifier.source == source; })) dirty_ = true;
  }

  double value() {
    if (dirty_) recompute();
    return value_;
  }

 private:
  void recompute() {
    value_ = base_;
    double percent = 0;
    for (const Modifier& modifier : modifiers_) {
      switch (modifier.order) {
        case Modifier::Flat: value_ += modifier.amount; break;
        case Modifier::Percent: percent += modifier.amount; break;
        case Modifier::Factor: value_ *= modifier.amount; break;
      }
    }
    value_ *= 1 + percent;
    dirty_ = false;
  }

  double base_;
  double value_ = 0;
  bool dirty_ = true;
  std::vector<Modifier> modifiers_;
};

struct Character;

class Effect {
 public:
  virtual ~Effect() = default;
  virtual void start(Character&) {}
  virtual void update(Character&, int64_t /*ticks*/) {}
  virtual void end(Character&) {}
};

struct Character {
  Effect* apply(std::unique_ptr<Effect> effect) {
    effect->start(*this);
    return effects.emplace_back(std::move(effect)).get();
  }

  void remove(Effect* effect) {
    effect->end(*this);
    std::erase_if(effects, [&](const auto& held) { return held.get() == effect; });
  }

  void update(int64_t ticks) {
    for (const auto& effect : effects) effect->update(*this, ticks);
  }

  Stat damage{10};
  Stat vulnerability{1};
  Stat max_hp{1e9};
  double hp = 1e9;
  std::vector<std::unique_ptr<Effect>> effects;
};

}  // namespace bench::textbook
