// The numbers that a player wants of an item or an enemy, worked out.
#pragma once

#include <set>

#include "analysis/character.h"
#include "analysis/session.h"
#include "report/reference/prose.h"

namespace sw {

struct Figure {
  std::string key;  // The name of the member, cell or field.
  Line label;
  Line text;
  Type type;
  Extent value;
  std::optional<Change> change = {};  // Nothing if the value stands by itself.
  bool is_assumed = false;
  bool is_idle = false;         // It says nothing: +0, × 1, "no".
  bool is_repeat = false;       // Another figure of the same entry says it too.
  bool is_conditional = false;  // It needs more than the effect to be there.
  bool is_on_bearer = false;    // It was read off a bearer, and may be otherwise on another.
  std::vector<const Modifier*> modifiers = {};
};

using Figures = std::vector<Figure>;

const Figure* find_figure(const Figures& figures, std::string_view key);

// The figures that move with one parameter, or one input of the bearer, while the others keep their defaults.
struct FigureTable {
  std::string key;
  std::string title;
  Type type;
  Display display;
  std::vector<Value> points;
  std::vector<Figures> rows;
  Figures columns;  // The first of each key that moves.
};

struct EffectFigures {
  Figures usual;  // With every parameter at its default.
  std::vector<FigureTable> tables;
  Id bearer = no_id;  // The kind that it was tried on.
};

// Where a stat's own formulas ask about an effect, or read a helper that it modifies.
struct Asker {
  Id member;
  const Step* step;  // Null for the base.
  Id kind;
};

struct PresetFigures {
  Figures figures;
  std::vector<Line> effects;
};

class FigureFinder {
 public:
  FigureFinder(std::shared_ptr<const Pack> pack, const Prose& prose, const WorldOptions& options);

  EffectFigures of_effect(Id id, const std::vector<Asker>& askers);

  // Empty if it cannot be made.
  PresetFigures of_preset(Id id);

 private:
  using Given = std::map<Id, Value>;
  struct Trial;

  // effect_figures.cpp
  Figures figures_at(const Trial& trial, const Given& given);
  void add_modifiers(const Trial& trial, const Given& given, Figures& figures,
                     std::vector<const Modifier*>& live) const;
  void add_fields(const Trial& trial, const Given& given, Figures& figures, std::vector<Id>& live) const;
  bool try_on_bearer(const Trial& trial, const Given& given, const std::vector<const Modifier*>& modifiers,
                     const std::vector<Id>& fields, Figures& figures);
  void add_line(const Effect& effect, const Member& member, const Expr& amount, const Expr* when,
                const Contribution& line, Figures& figures) const;
  void join_ranges(Id kind, Figures& figures) const;
  std::optional<FigureTable> table_by(const Trial& trial, Id field);
  std::optional<FigureTable> table_by_input(Trial trial, Id member);
  [[nodiscard]] Figure change_figure(const Member& member, Change how, Type type, Extent amount) const;
  [[nodiscard]] Figure plain_figure(const Named& named, Type type, Extent value) const;

  // preset_figures.cpp
  void add_member(const MemberReading& reading, Figures& figures) const;
  void widen_to_all_draws(const Preset& preset, Figures& figures) const;

  [[nodiscard]] uint64_t generator() const { return session_->world().state.storage.scalars.generator; }

  std::shared_ptr<const Pack> pack_;
  const Rules& rules_;
  const Prose& prose_;
  WorldOptions options_;
  std::unique_ptr<Session> session_;  // Null if the rules fault as the world is made.
};

// The two members between which a roll is drawn, if that is all that its base says.
std::optional<std::pair<Id, Id>> ends_of_roll(const Definition& definition);

// Whether a modifier of this amount leaves a value as it was, in a layer that takes amounts as they come.
bool changes_nothing(Change how, Value amount);

}  // namespace sw
