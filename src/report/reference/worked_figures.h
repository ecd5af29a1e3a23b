// The numbers that a player wants of an item or an enemy, worked out.
#pragma once

#include <set>

#include "analysis/character.h"
#include "analysis/session.h"
#include "report/reference/grounds.h"
#include "report/reference/prose.h"

namespace sw {

struct Figure {
  std::string key;  // See figure_key.
  Line label;
  Line text;
  Type type;
  Extent value;
  const Named* subject = nullptr;     // The member, cell or field.
  Id member = no_id;                  // Or the cell.
  std::optional<Change> change = {};  // Nothing if the value stands by itself.
  Basis basis = {};
  Line whose = {};              // The kinds of bearer that it holds for, unless it holds for all.
  bool is_idle = false;         // It says nothing: +0, × 1, "no".
  bool is_repeat = false;       // Another figure of the same entry says it too.
  bool is_term = false;         // A duration, a limit or a requirement, which a page otherwise tells in sentences.
  bool is_conditional = false;  // It needs more than the effect to be there.
  bool is_on_bearer = false;    // It was read off a bearer, and may be otherwise on another.
  std::vector<const Modifier*> modifiers = {};
};

using Figures = std::vector<Figure>;

// A name as a template's parameter can have it: `resist_cold` for `resist(cold)`.
std::string figure_key(std::string_view name);

// Numbers the second and later figures of one key.
void tell_keys_apart(Figures& figures);

const Figure* find_figure(const Figures& figures, std::string_view key);

// The figures that move with one parameter, or one input of the bearer or the world, while the others keep their
// defaults.
struct FigureTable {
  std::string key;
  std::string title;
  Type type;
  Display display;
  std::vector<Value> points;
  const Named* subject = nullptr;  // The parameter or input.
  std::vector<Figures> rows = {};
  Figures columns = {};  // The first of each key that moves.
};

// The values of a parameter or input that a player would meet. Empty if nothing says which.
std::vector<Value> points_of(const Rules& rules, const Named& subject, const Domain& domain,
                             std::optional<Value> usual);
std::vector<Value> whole_points(double low, double usual, double high);

// Of a table whose rows are filled in: finds the figures that move. False if none does.
bool find_columns(FigureTable& table);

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
  Line whose = {};  // As for a Figure.
};

struct PresetFigures {
  Figures figures;
  std::vector<FigureTable> tables;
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

  // figure_tables.cpp
  // `figures_at` gives those that hold with one of the world's inputs at some value.
  void add_world_tables(Figures& usual, std::vector<FigureTable>& tables,
                        const std::function<Figures(const Argument&)>& figures_at) const;
  void note_setting(const FigureTable& table, const Argument& setting, Figure& figure) const;
  [[nodiscard]] Figure change_figure(Id member, Change how, Type type, Extent amount) const;
  [[nodiscard]] Figure plain_figure(const Named& named, Type type, Extent value) const;
  [[nodiscard]] Figure member_figure(Id member, Extent value) const;
  void widen(Figures& figures, const Figures& more) const;
  void join_ranges(Id kind, Figures& figures) const;
  void finish(Figures& figures) const;

  // effect_figures.cpp
  Figures figures_at(const Trial& trial, const Given& given);
  Figures over_all_draws(const Trial& trial, Given given, size_t most_tries);
  const std::vector<Value>& outcomes_of(const Trial& trial, const Given& given, const Expr& formula);
  Figures figures_of_one(const Trial& trial, const Given& given);
  void add_modifiers(const Trial& trial, const Given& given, Figures& figures,
                     std::vector<const Modifier*>& live) const;
  void add_fields(const Trial& trial, const Given& given, Figures& figures, std::vector<Id>& live) const;
  void add_terms(const Trial& trial, const Given& given, Figures& figures) const;
  bool try_on_bearer(const Trial& trial, const Given& given, const std::vector<const Modifier*>& modifiers,
                     const std::vector<Id>& fields, Figures& figures);
  Figure* add_line(const Trial& trial, Id member, const Expr& amount, const Expr* when, const Contribution& line,
                   Figures& figures) const;
  FigureTable table_by(Trial trial, Id field);
  FigureTable table_by_input(Trial trial, Id member);

  // preset_figures.cpp
  PresetFigures made_once(Id id, const std::optional<Argument>& setting);
  void add_member(const MemberReading& reading, Figures& figures) const;
  void widen_to_all_draws(const Preset& preset, const std::optional<Argument>& setting, Figures& figures) const;
  void note_repeats(Id kind, Figures& figures) const;

  [[nodiscard]] uint64_t generator() const { return session_->world().state.storage.scalars.generator; }

  std::shared_ptr<const Pack> pack_;
  const Rules& rules_;
  const Prose& prose_;
  WorldOptions options_;
  std::unique_ptr<Session> session_;                    // Null if the rules fault as the world is made.
  std::map<std::string, std::vector<Value>> outcomes_;  // By formula.
};

// The two members between which a roll is drawn, if that is all that its base says.
std::optional<std::pair<Id, Id>> ends_of_roll(const Definition& definition);

// All that a formula can come to, rising. Empty if that is not known.
std::vector<Value> all_outcomes(Session& session, const std::string& formula);

// Whether a modifier of this amount leaves a value as it was, in a layer that takes amounts as they come.
bool changes_nothing(Change how, Value amount);

}  // namespace sw
