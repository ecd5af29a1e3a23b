// Takes a state one step on: through a statement, or through a stretch of draws. The machine runs a step only if none
// is remembered that touched the same values.
#pragma once

#include <deque>

#include "analysis/odds/endings.h"
#include "analysis/odds/memo.h"
#include "analysis/odds/scene.h"
#include "analysis/odds/stretches.h"

namespace sw::markov {

// A scene, and a thread in it.
struct Shape {
  struct Local {
    Id slot;
    uint32_t at;  // Among the thread's registers.
  };

  Id scene = 0;
  uint32_t depth = 0;                // Of the thread, which is saved under the shape's own number.
  const Outlook* outlook = nullptr;  // Of its last frame.
  bool at_choice = false;
  Changes::Wakes wakes = Changes::Nobody;  // The most that a step from here has needed.
  std::vector<Local> locals;
  std::vector<Owner> unsettled;
  SlotSet slots;
  SlotSet touched;  // By every step from here.
};

class Stepper {
 public:
  // Works on a copy of the machine and its world.
  Stepper(const Machine& start, Inquiry& inquiry, Endings& endings);

  // Each of these is false if the inquiry gave up.

  // Adds the first state, or the ending.
  bool begin(Points& list);
  bool step(const Point& from, Memo::Transition& transition) {
    return (memo_.find(from, transition) || work_out(from, 1, transition)) && inquiry_.spend(1);
  }
  // Many statements at once, up to a draw. For code that is too seldom the same to be worth remembering.
  bool sprint(const Point& from, Memo::Transition& transition) { return work_out(from, sprint_length, transition); }

  [[nodiscard]] const Shape& shape(Id number) const { return shapes_[number]; }
  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] Memo& memo() { return memo_; }
  [[nodiscard]] uint64_t worked_out() const { return worked_out_; }
  [[nodiscard]] size_t bytes() const { return bytes_ + facts_.bytes() + threads_.bytes(); }

 private:
  static constexpr uint32_t sprint_length = 4096;

  // A scene is large, so only the later ones are kept. The others are made again by the step that first led to them.
  struct Origin {
    uint32_t statements = 0;  // None, if the step only drew.
    Changes::Wakes wakes = Changes::Nobody;
    std::vector<Owner> departed;
    std::unique_ptr<Scene> scene;
  };

  bool work_out(const Point& from, uint32_t statements, Memo::Transition& transition);
  Scene& scene(Id number) { return *origins_[number].scene; }
  bool keep_scene(Id number);
  bool bring_back(Id scene_number);
  bool load(const Point& point, Changes::Wakes wakes);
  Status run(uint32_t statements, Value& result);
  bool fold();
  void note_reads(const Shape& from, bool timers);

  bool add_result(Status status, Value result, bool is_new_scene);
  bool survey();
  Digest digest_of_shape(const Scene& of);
  bool add_shape(bool is_new_scene);
  void add_local_slots(Shape& shape);

  const Machine& start_;
  Inquiry& inquiry_;
  Endings& endings_;
  const TimeUse time_use_;
  State state_;
  Machine machine_;
  Stretches stretches_;

  Facts facts_;
  Memo memo_{facts_};
  std::deque<Origin> origins_;  // For each scene,
  Points origin_points_;        // as is the state that its step began in.
  std::deque<Id> kept_scenes_;  // Oldest first. The very first is not listed, since it has to stay.
  size_t scene_bytes_ = 0;
  std::deque<Shape> shapes_;
  SavedThreads threads_;
  DigestIndex shape_index_;
  size_t bytes_ = 0;
  uint64_t worked_out_ = 0;

  // The world as it was loaded. Taking the journal back gives it again, unless its structure has changed.
  Bookmark loaded_at_;
  Id loaded_scene_ = no_id;
  bool restructured_ = true;
  Census census_;
  std::vector<uint64_t> loaded_values_;  // For each slot.
  std::vector<State::Noted> noted_reads_;

  // Of the step in hand.
  Point from_;
  uint32_t statements_ = 0;
  Changes::Wakes wakes_ = Changes::Nobody;
  SlotSet touched_;
  Points results_;
  std::vector<double> chances_;
  DigestIndex exits_;
  Scene surveyed_;
  std::vector<Owner> departed_;
  std::vector<std::pair<uint32_t, Owner>> unsettled_;  // By rank.
};

}  // namespace sw::markov
