// A 60 Hz frame of 10,000 units, each with a damage tick once a second that reads a stat as it is then. The units are
// set alight over one second, so that every frame has its share of ticks.
#include <thread>

#include "engine.h"
#include "heap.h"
#include "textbook.h"

namespace bench {
namespace {

constexpr size_t unit_count = 10'000;
constexpr size_t frame_rate = 60;
constexpr sw_ticks frame = SW_TICKS_PER_UNIT / frame_rate;

constexpr const char* rules = R"(
input vulnerability = 1
input max_hp = 1e9
pool hp in 0..max_hp
effect burning(potency = 1) { every 1 second { hp -= potency * vulnerability } }
effect soaked { lasts 0.25 seconds; vulnerability *= 0.5 }
)";

double potency_of(size_t unit) { return static_cast<double>(1 + unit % 7); }

std::vector<sw_entity> burning_entities(const Engine& engine) {
  std::vector<sw_entity> entities(unit_count);
  for (sw_entity& entity : entities) entity = engine.create();
  for (size_t first = 0; first < frame_rate; ++first) {
    engine.check(sw_advance(engine.world(), frame));
    for (size_t i = first; i < unit_count; i += frame_rate) {
      engine.apply(entities[i], "burning", {{"potency", potency_of(i)}});
    }
  }
  return entities;
}

void play_a_second(const Engine& engine) {
  for (size_t i = 0; i < frame_rate; ++i) engine.check(sw_advance(engine.world(), frame));
}

Contestant with_engine(const Engine& engine) {
  const auto healths = [engine, entities = burning_entities(engine)] {
    std::vector<double> values(unit_count);
    engine.check(sw_get_many(engine.world(), entities.data(), unit_count, engine.member("hp"), values.data()));
    return values;
  };
  return {[engine] { play_a_second(engine); }, healths};
}

class Burning : public textbook::Effect {
 public:
  Burning(double potency, int64_t elapsed) : potency_(potency), elapsed_(elapsed) {}

  void update(textbook::Character& bearer, int64_t ticks) override {
    for (elapsed_ += ticks; elapsed_ >= SW_TICKS_PER_UNIT; elapsed_ -= SW_TICKS_PER_UNIT) {
      bearer.hp = std::clamp(bearer.hp - potency_ * bearer.vulnerability.value(), 0.0, bearer.max_hp.value());
    }
  }

 private:
  double potency_;
  int64_t elapsed_;
};

Contestant with_textbook() {
  const auto characters = std::make_shared<std::vector<textbook::Character>>(unit_count);
  for (size_t i = 0; i < unit_count; ++i) {
    const auto frames_alight = static_cast<int64_t>(frame_rate - 1 - i % frame_rate);
    (*characters)[i].apply(std::make_unique<Burning>(potency_of(i), frames_alight * frame));
  }
  const auto step = [characters] {
    for (size_t i = 0; i < frame_rate; ++i) {
      for (textbook::Character& character : *characters) character.update(frame);
    }
  };
  const auto healths = [characters] {
    std::vector<double> values;
    for (const textbook::Character& character : *characters) values.push_back(character.hp);
    return values;
  };
  return {step, healths};
}

// Besides its ticks, each of these frames applies effects, sees others expire, sets, reads, and drains notices.
double allocations_in_warm_frames() {
  const Engine engine(load_rules(rules), counted_reallocate);
  const std::vector<sw_entity> entities = burning_entities(engine);
  const sw_id hp = engine.member("hp");
  const sw_id vulnerability = engine.member("vulnerability");
  const sw_id soaked = engine.effect("soaked");
  for (size_t i = 0; i < unit_count; i += 100) engine.check(sw_watch(engine.world(), entities[i], hp));
  std::vector<double> healths(unit_count);
  const auto play = [&](size_t seconds) {
    for (size_t now = 0; now < seconds * frame_rate; ++now) {
      for (size_t i = now % frame_rate; i < unit_count; i += frame_rate) {
        engine.check(sw_apply(engine.world(), entities[i], soaked, nullptr, 0, 0, nullptr));
        engine.check(sw_set(engine.world(), entities[i], vulnerability, static_cast<double>(now)));
      }
      engine.check(sw_advance(engine.world(), frame));
      engine.check(sw_get_many(engine.world(), entities.data(), unit_count, hp, healths.data()));
      while (sw_poll(engine.world())) continue;
    }
  };
  play(3);
  const double before = allocation_count();
  play(3);
  return allocation_count() - before;
}

constexpr size_t seconds_a_thread = 20;

// One world a thread, all on the same Rules.
Contestant on_threads(unsigned count) {
  const Rules shared = load_rules(rules);
  std::vector<Engine> engines;
  for (unsigned i = 0; i < count; ++i) burning_entities(engines.emplace_back(shared));
  return {[engines] {
    std::vector<std::jthread> threads;
    threads.reserve(engines.size());
    for (const Engine& engine : engines) {
      threads.emplace_back([&engine] {
        for (size_t i = 0; i < seconds_a_thread; ++i) play_a_second(engine);
      });
    }
  }};
}

void declare() {
  add_engine_timings("frame", frame_rate, rules, unborne_effects("entity", {"vulnerability", "max_hp"}), with_engine);
  add_timing("frame/textbook", frame_rate, with_textbook);
  add_target({"frame: times as fast as the textbook", "frame/textbook", "frame/engine", Target::AtLeast, 1, 5});

  add_count("allocations/engine", allocations_in_warm_frames);
  add_target({"allocations: in 180 warm frames", "allocations/engine", "", Target::AtMost, 0});

  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  const double frames = seconds_a_thread * frame_rate;
  add_timing("threads/one", frames, [] { return on_threads(1); }, Clock::Wall);
  add_timing("threads/all", frames * cores, [cores] { return on_threads(cores); }, Clock::Wall);
  add_target({"threads: frames on " + std::to_string(cores) + " threads, over frames on one",
              "threads/one",
              "threads/all",
              Target::AtLeast,
              {},
              0.9 * cores});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
