// What one `--over` runs through.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/session.h"

namespace sw {

struct Point {
  Value value = 0;   // On an axis of values.
  std::string text;  // As the language writes it: "3", "walking", "sword(level = 2)".
  std::string title;
  Id effect = no_id;  // On an axis of effects; no_id is `none`.
};

// Of an enum's member, an effect as a value, or `none`.
std::string choice_title(const Rules& rules, Type type, Value value);

struct Axis {
  enum Of : uint8_t { Values, Entities, Effects };

  std::string name;  // Before the `=`, or else what the values suggest.
  bool named = false;
  std::string title;
  Of of = Values;
  Type type;  // What all its points are. Error for effects with no family in common.
  Display display;

  // A range is never written out, so that one too large is refused before it costs anything.
  double first = 0;
  double step = 1;
  double steps = 0;
  bool complete = true;  // False if it takes samples from a range that has more.
  std::vector<Point> points;

  [[nodiscard]] double size() const { return points.empty() ? steps : static_cast<double>(points.size()); }
  [[nodiscard]] Value value(size_t index) const;
  [[nodiscard]] Point point(size_t index) const;
};

// What an axis of effects stands in for, whether it names a family or lists some: the members of the narrowest family
// that they share, they themselves, and whatever needs one of their slots.
std::vector<Id> rivals_of(const Rules& rules, const Axis& axis);

// Reads the values of axes. Each function gives false after an error.
class AxisReader {
 public:
  AxisReader(Session& session, Problems& problems) : session_(session), problems_(problems) {}

  // A range, a list, or the name of an enum, a kind or a family. `expected` may be left as it is.
  bool read(const syntax::Axis& written, Type expected, Axis& axis);

  // All that an input can hold.
  bool read_domain(const Domain& domain, Axis& axis);

 private:
  using Items = std::vector<const syntax::Expr*>;

  void add_effect_values(Id family, Axis& axis) const;
  bool read_name(std::string_view name, Axis& axis) const;
  bool read_range(const syntax::Axis& written, Axis& axis);
  bool read_effects(const Items& items, Axis& axis) const;
  bool read_formulas(const Items& items, Type expected, Axis& axis);
  std::shared_ptr<Snippet> compile(const syntax::Expr& item, Type expected);
  bool evaluate(const Snippet& snippet, Value& value);
  [[nodiscard]] const Rules& rules() const { return session_.rules(); }

  Session& session_;
  Problems& problems_;
};

}  // namespace sw
