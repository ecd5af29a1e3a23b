#include "analysis/preset_places.h"

#include <algorithm>
#include <unordered_map>

namespace sw {
namespace {

class PresetPlaces {
 public:
  explicit PresetPlaces(Session& session) : session_(session) {
    for (size_t i = 0; i < session.variables().size(); ++i)
      note(session.values()[i], bound_value(session.steps(), session.variables()[i].name));
  }

  void move(Explanation& explanation) const {
    if (const Expr* given = constant_of(explanation)) explanation.location = Location(given->place);
    move(explanation.inputs);
    for (StepLine& step : explanation.steps) {
      move(step.inputs);
      for (ModifierLine& modifier : step.modifiers) move(modifier.inputs);
    }
  }

 private:
  void note(Value entity, const Expr* creation) {
    World& world = session_.world();
    if (!creation || creation->node != Node::Create || !world.exists(entity) || world.kind_of(entity) != creation->id)
      return;
    if (creation->preset != no_id) presets_[bits_of(entity)] = creation->preset;
    for (const auto& [member, value] : creation->arguments) {
      Value linked = none;
      if (value->node == Node::Create && world.get(entity, member, linked) == Status::Ok) note(linked, value);
    }
  }

  [[nodiscard]] const Expr* constant_of(const Explanation& explanation) const {
    const auto preset = presets_.find(bits_of(explanation.entity));
    if (preset == presets_.end() || explanation.member == no_id || explanation.form != Form::Input) return nullptr;
    const Rules& rules = session_.rules();
    const Member& member = rules.members[explanation.member];
    const Id cell = member.cell_count > 0 ? rules.cell_at(member, explanation.context) : explanation.member;
    const Expr* given = nullptr;
    for (const auto& [id, value] : rules.presets[preset->second].creation->arguments)
      given = id == cell || id == explanation.member ? value : given;
    const bool holds = given && given->node == Node::Constant && given->place.source &&
                       bits_of(given->value) == bits_of(explanation.base.low);
    return holds ? given : nullptr;
  }

  void move(std::vector<Reading>& readings) const {
    for (Reading& reading : readings) {
      if (!reading.explanation) continue;
      auto& moved = moved_[reading.explanation];
      if (!moved) move(*(moved = std::make_shared<Explanation>(*reading.explanation)));
      reading.explanation = moved;
    }
  }

  Session& session_;
  std::unordered_map<uint64_t, Id> presets_;  // By entity.
  // Readings share their explanations, so each is copied once.
  mutable std::unordered_map<std::shared_ptr<const Explanation>, std::shared_ptr<Explanation>> moved_;
};

}  // namespace

void point_at_presets(Session& session, Explanation& explanation) { PresetPlaces(session).move(explanation); }

}  // namespace sw
