#include "report/changes/outcome_words.h"

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/sweep/table_report.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

std::string count_text(double count) { return count < 1e15 ? grouped_digits(count) : format_number(count, 2); }

}  // namespace

std::string share_text(double share) {
  const double percent = std::fabs(share) * 100;
  return join(share < 0 ? "-" : "+", format_number(percent >= 100 ? std::round(percent) : percent, 3), "%");
}

std::string OutcomeWords::who() const {
  std::string text = outcome_.bearer;
  if (!outcome_.effect.empty()) text += join(text.empty() ? "With " : " with ", outcome_.effect);
  if (text.empty()) return capitalized(outcome_.moment);
  return outcome_.moment.empty() ? text : join(text, ", ", outcome_.moment);
}

std::string OutcomeWords::at(size_t axis, const Point& point) const {
  const Axis& along = outcome_.axes[axis];
  const std::string title = in_sentence(along.title);
  if (along.type == bool_type) return join(title, point.value != 0 ? " on" : " off");
  return along.of == Axis::Values ? join(title, " ", in_sentence(point.title)) : point.title;
}

std::string OutcomeWords::where(const Outcome::Case& one) const {
  std::vector<std::string> parts;
  for (size_t i = 0; i < one.where.size(); ++i) {
    if (one.where.size() <= most_axes_told || !one.usual[i]) parts.push_back(at(i, one.where[i]));
  }
  if (parts.size() < one.where.size())
    parts.emplace_back(parts.empty() ? "the defaults" : "the rest at their defaults");
  return comma_list(parts);
}

std::string OutcomeWords::move(const Outcome::Case& one) const {
  const auto side_text = [&](int side, bool in_full) -> std::string {
    const Rules& rules = (side == 0 ? comparison_.before : comparison_.after).rules;
    const Value value = side == 0 ? one.before : one.after;
    if (is_nothing(value)) return "fails";
    if (in_full) return format_value(rules, outcome_.types[side], value, {outcome_.display.percent});
    return figure_text(rules, outcome_.types[side], value, outcome_.display);
  };
  const bool too_close = one.share != 0 && side_text(0, false) == side_text(1, false);
  std::string text = join(side_text(0, too_close), " → ", side_text(1, too_close));
  if (one.share == 0) text = "stays " + side_text(1, false);
  if (one.share != 0 && number::finite(one.share)) {
    std::string share = share_text(one.share);
    if (one.points) share.replace(share.size() - 1, 1, " points");
    text += join(" (", share, ")");
  }
  return one.where.empty() ? text : join(text, " at ", where(one));
}

std::string OutcomeWords::space() const {
  std::vector<std::string> titles;
  titles.reserve(outcome_.axes.size());
  for (const Axis& axis : outcome_.axes) titles.push_back(in_sentence(axis.title));
  if (titles.size() == 2) return and_list(titles) + " pairs";
  return join(titles.size() == 1 ? "values of " : "combinations of ", and_list(titles, most_axes_told + 2));
}

bool OutcomeWords::is_told_case_by_case() const {
  return outcome_.axes.empty() || (outcome_.complete && outcome_.cases <= 2);
}

std::string OutcomeWords::coverage() const {
  if (outcome_.exhaustive) return outcome_.axes.empty() ? "" : " (exhaustive)";
  constexpr size_t most_named = 4;
  const bool has_more = !outcome_.complete && static_cast<double>(outcome_.cases) < outcome_.combinations;
  std::string text = has_more ? "sampled from " + count_text(outcome_.combinations) : "sampled";
  const std::vector<std::string>& held = outcome_.held;
  if (!held.empty())
    text += join(", with ", and_list(held, most_named), held.size() == 1 ? " at its default" : " at their defaults");
  return join(" (", text, ")");
}

std::string OutcomeWords::verdict() const {
  if (outcome_.axes.empty()) return move(outcome_.largest) + coverage();
  std::vector<std::string> parts;
  if (is_told_case_by_case()) {
    for (const Outcome::Group* group : {&outcome_.rises, &outcome_.falls, &outcome_.differs, &outcome_.same}) {
      for (const Outcome::Case& one : group->listed) parts.push_back(move(one));
    }
    return and_list(parts) + coverage();
  }
  for (const auto& [verb, group] : {std::pair{"falls", &outcome_.falls}, std::pair{"stays", &outcome_.same},
                                    std::pair{"rises", &outcome_.rises}, std::pair{"changes", &outcome_.differs}}) {
    const bool all = group->count == outcome_.cases;
    if (group->count > 0)
      parts.push_back(join(verb, " for ", all ? "all" : grouped_digits(static_cast<double>(group->count))));
  }
  const auto cases = static_cast<double>(outcome_.cases);
  const std::string counts =
      join(and_list(parts), parts.size() == 1 ? " " : " of the ", grouped_digits(cases), " ", space());
  return join(counts, outcome_.complete && cases < outcome_.combinations ? " that are possible" : "", coverage());
}

std::string OutcomeWords::extremes() const {
  std::string text;
  for (const auto& [noun, group] :
       {std::pair{"biggest rise ", &outcome_.rises}, std::pair{"biggest fall ", &outcome_.falls},
        std::pair{"for one, ", &outcome_.differs}}) {
    if (group->count > 0 && !is_told_case_by_case()) text += join("; ", noun, move(group->most));
  }
  return text;
}

std::string OutcomeWords::subject() const {
  return who().empty() ? outcome_.title : join(who(), ": ", in_sentence(outcome_.title));
}

std::string OutcomeWords::sentence() const { return join(subject(), " ", verdict(), extremes()); }

std::string OutcomeWords::members(const Outcome::Group& group) const {
  if (group.count == outcome_.cases) return "";
  std::vector<std::string> parts;
  if (group.count <= group.listed.size() && outcome_.axes.size() <= 2) {
    for (const Outcome::Case& one : group.listed) {
      parts.push_back(one.where.size() == 1 ? one.where[0].title
                                            : join("(", one.where[0].title, ", ", one.where[1].title, ")"));
    }
    std::vector<std::string> titles;
    titles.reserve(outcome_.axes.size());
    for (const Axis& axis : outcome_.axes) titles.push_back(in_sentence(axis.title));
    return join(and_list(titles), " ", comma_list(parts));
  }
  for (size_t i = 0; i < group.spans.size(); ++i) {
    const Axis& axis = outcome_.axes[i];
    const Outcome::Group::Span& span = group.spans[i];
    const bool narrower = span.first.text != axis.point(0).text ||
                          span.last.text != axis.point(static_cast<size_t>(axis.size()) - 1).text;
    if (span.points == 1 && narrower) {
      parts.push_back(at(i, span.first));
    } else if (axis.type == number_type && narrower) {
      parts.push_back(join(at(i, span.first), " to ", span.last.title));
    }
  }
  // A sample shows where cases are, but not where they end.
  return parts.empty() || !outcome_.complete ? "" : "all within " + and_list(parts);
}

}  // namespace sw
