#include <nlohmann/json.hpp>

#include "analysis/wording/phrases.h"
#include "report/contribution.h"
#include "report/explanation.h"
#include "report/values.h"

namespace sw {
namespace {

class ExplanationEncoder {
 public:
  ExplanationEncoder(const Rules& rules, const EntityNames& names) : rules_(rules), names_(names) {}

  void add(Json& object, const Explanation& explanation, Type type, std::string_view question) {
    const Member* member = explanation.member == no_id ? nullptr : &rules_.members[explanation.member];
    const Display display = member ? member->display : Display{};
    Json context = Json::object();
    for (size_t i = 0; member && i < explanation.context.size(); ++i) {
      const Parameter& parameter = member->context[i];
      context[parameter.name] = value_json(rules_, parameter.local->domain.type, explanation.context[i]);
    }
    object["name"] = member ? member->name : std::string(question);
    object["label"] = member ? member->title() : std::string(question);
    if (member && member->cell_count > 0) object["cell"] = subject_of(rules_, explanation).name;
    object["form"] = member ? form_name(explanation.form) : "formula";
    object["value"] = extent_json(rules_, type, explanation.value);
    object["shown"] = brief_extent(rules_, type, explanation.value, display);
    object["percent"] = display.percent;
    object["exact"] = explanation.extents_exact;
    object["context"] = std::move(context);
    object["base"] = extent_json(rules_, type, explanation.base);
    object["formula"] = explanation.formula;
    add_location(object, explanation.location);
    object["inputs"] = inputs(explanation.inputs);
    Json& steps = object["steps"] = Json::array();
    for (const StepLine& line : explanation.steps) steps.push_back(step(line, type, display));
  }

 private:
  Json inputs(std::span<const Reading> readings) {
    Json list = Json::array();
    for (const Reading& reading : readings) {
      Json object{{"name", reading.text},
                  {"value", extent_json(rules_, reading.type, reading.value)},
                  {"text", brief_extent(rules_, reading.type, reading.value, reading.display)}};
      if (!reading.draw.empty()) object["draw"] = reading.draw;
      if (reading.member != no_id) object["member"] = rules_.members[reading.member].name;
      if (reading.explanation && nested_left_ > 0) {
        --nested_left_;
        add(object["explanation"] = Json::object(), *reading.explanation, reading.type, {});
      }
      list.push_back(std::move(object));
    }
    return list;
  }

  [[nodiscard]] Json outline(const Contribution& line, Type type) const {
    return {{"name", line.name},
            {"label", line.label.empty() ? line.name : line.label},
            {"applied", line.applied},
            {"before", extent_json(rules_, type, line.before)},
            {"after", extent_json(rules_, type, line.after)}};
  }

  void add_change(Json& object, const Contribution& line, Type type) {
    object["operator"] = spelling(line.change);
    object["amount"] = line.applied ? extent_json(rules_, type, line.amount) : Json();
    object["formula"] = line.formula;
    object["condition"] = line.condition;
    object["why_not"] = line.why_not;
    add_location(object, line.location);
    object["inputs"] = inputs(line.inputs);
  }

  void add_words(Json& object, const StepLine& step, const ModifierLine* modifier, Type type, Display display) const {
    const Contribution& line = modifier ? static_cast<const Contribution&>(*modifier) : step;
    const ContributionWords words = contribution_words(Voice(rules_), type, display, step, modifier);
    object["did"] = words.did;
    object["written"] = words.written;
    const bool moves = line.applied && type == number_type && line.before.fixed() && line.after.fixed();
    object["difference"] = moves ? number_json(line.after.low - line.before.low) : Json();
  }

  Json modifier(const ModifierLine& line, Type type) {
    Json object = outline(line, type);
    object["parameters"] = line.parameters;
    if (is_reference(line.bearer)) object["bearer"] = names_.of(line.bearer);
    if (const std::string giver = names_.giver_of(line.instance); !giver.empty()) object["giver"] = giver;
    object["rank"] = line.rank < 0 ? Json() : Json(line.rank);
    object["signed_amount"] = line.applied ? extent_json(rules_, type, line.signed_amount) : Json();
    object["counted"] = line.applied ? extent_json(rules_, type, line.counted) : Json();
    object["stacks"] = line.stacks;
    object["remaining"] = time_json(line.remaining);
    add_change(object, line, type);
    return object;
  }

  Json step(const StepLine& line, Type type, Display display) {
    Json object = outline(line, type);
    object["layer"] = line.layer != no_id;
    if (line.layer == no_id) {
      add_words(object, line, nullptr, type, display);
      add_change(object, line, type);
      return object;
    }
    Json& modifiers = object["modifiers"] = Json::array();
    for (const ModifierLine& one : line.modifiers) {
      modifiers.push_back(modifier(one, type));
      add_words(modifiers.back(), line, &one, type, display);
    }
    return object;
  }

  const Rules& rules_;
  const EntityNames& names_;
  // A member that is read along many paths is written out for each, which could grow without bound.
  int nested_left_ = 2'000;
};

}  // namespace

void add_explanation(Json& object, const Rules& rules, const EntityNames& names, const FormulaExplanation& asked,
                     std::string_view question) {
  ExplanationEncoder(rules, names).add(object, asked.explanation, asked.type, question);
}

void add_explanation(Json& object, const Rules& rules, const EntityNames& names, const CellExplanations& asked) {
  object["name"] = rules.members[asked.member].name;
  object["label"] = rules.members[asked.member].title();
  object["other_cells"] = asked.other_cells;
  Json& cells = object["cells"] = Json::array();
  ExplanationEncoder encoder(rules, names);
  for (const FormulaExplanation& cell : asked.cells)
    encoder.add(cells.emplace_back(Json::object()), cell.explanation, cell.type, {});
}

}  // namespace sw
