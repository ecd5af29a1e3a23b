#include "load/pack_texts.h"

#include <algorithm>

#include "base/ranges.h"
#include "rules/model/describe.h"
#include "rules/model/translation.h"
#include "syntax/ast.h"

namespace sw {
namespace {

// Calls `visit(text, home)` for each text, where `home` is the string that holds it, or would if it were written.
template <typename Visit>
class TextWalk {
 public:
  explicit TextWalk(Visit visit) : visit_(visit) {}

  void walk(auto& pack) {
    auto& rules = pack.rules;
    written(PackText::Label, "pack", rules.title, pack_line(pack));
    written(PackText::Description, "pack", rules.doc, pack_line(pack));
    each("revision ", pack.revisions);
    each("variant ", pack.variants);
    each("constant ", rules.constants);
    each("layer ", rules.layers);
    each("kind ", rules.kinds);
    each("preset ", rules.presets);
    for (auto& list : rules.enums) {
      named("enum ", list);
      each(join("enum ", list.name, "."), list.members);
    }
    for (auto& field : rules.attributes) named(join("field ", rules.enums[field.of].name, "."), field);
    for (auto& table : rules.tables) with_parameters("table ", table, table.parameters);
    for (auto& event : rules.events) with_parameters("event ", event, event.parameters);
    // No screen or page calls a function or a scenario by a label that nobody gave it.
    for (auto& function : rules.functions) with_parameters("function ", function, function.parameters, false);
    for (auto& action : rules.actions)
      with_parameters(action.scenario ? "scenario " : "action ", action, action.parameters, !action.scenario);
    members(rules);
    effects(rules);
    for (auto& stmt : rules.tree.stmts) {
      if (stmt.verb == Verb::Refuse) written(PackText::Reason, "refusal", stmt.text, stmt.place);
    }
  }

 private:
  static Place pack_line(const Pack& pack) {
    Place place;
    for (const syntax::Decl& decl : pack.syntax->decls) {
      if (decl.as<syntax::PackLine>() && decl.name.text == pack.rules.name) place = decl.name.place;
    }
    return place;
  }

  void members(auto& rules) {
    for (auto& member : rules.members) {
      const std::string holder = member.kind == root_kind ? "" : rules.kinds[member.kind].name + ".";
      with_parameters("stat " + holder, member, member.context);
    }
    // Pipelines and sub-kinds copy steps, so one is known by its name alone. A layer's place has the layer's label.
    for (auto& definition : rules.definitions) {
      for (auto& step : definition.steps) named("step ", step, step.layer == no_id);
    }
  }

  void effects(auto& rules) {
    for (auto& effect : rules.effects) {
      if (effect.purpose != Effect::Declared) continue;
      named("effect ", effect);
      each("phase ", effect.phases);
      for (auto& clause : effect.clauses) written(PackText::Reason, "refusal", clause.reason, clause.place);
    }
    for (auto& field : rules.fields) {
      const Effect& effect = rules.effects[field.effect];
      if (effect.purpose == Effect::Declared) named(join("parameter ", effect.name, "."), field);
    }
  }

  void with_parameters(const std::string& prefix, auto& owner, auto& parameters, bool made_too = true) {
    named(prefix, owner, made_too);
    for (auto& parameter : parameters) named(join("parameter ", owner.name, "."), parameter, made_too);
  }

  void each(const std::string& prefix, auto& list) {
    for (auto& item : list) named(prefix, item);
  }

  void named(const std::string& prefix, auto& item, bool made_too = true) {
    const std::string context = prefix + item.name;
    if (!item.label.empty()) {
      written(PackText::Label, context, item.label, item.place);
    } else if (made_too && !item.name.empty()) {
      visit_(PackText{PackText::MadeLabel, context, item.title(), item.place}, item.label);
    }
    written(PackText::Description, context, item.doc, item.place);
  }

  void written(PackText::Role role, const std::string& context, auto& home, const Place& place) {
    if (!home.empty()) visit_(PackText{role, context, home, place}, home);
  }

  Visit visit_;
};

// Cells and hidden effects have labels that are made of others.
void remake_labels(Rules& rules) {
  for (Member& cell : rules.cells) cell.label = cell_label(rules, cell);
  for (Effect& effect : rules.effects) {
    switch (effect.purpose) {
      case Effect::Declared: break;
      case Effect::Innate: effect.label = rules.kinds[effect.serves].title(); break;
      case Effect::Edge: effect.label = rules.members[effect.serves].title(); break;
      case Effect::Tether: effect.label = rules.effects[rules.auras[effect.serves].effect].title(); break;
    }
  }
}

}  // namespace

std::vector<PackText> list_texts(const Pack& pack) {
  std::vector<PackText> texts;
  TextWalk([&](PackText text, const std::string&) { texts.push_back(std::move(text)); }).walk(pack);
  return texts;
}

void translate_texts(Pack& pack, Diagnostics& diagnostics) {
  const Translation& translation = *pack.rules.translation;
  bool fits = false;
  TextWalk([&](const PackText& text, std::string& home) {
    const std::vector<std::string>* forms = translation.find(text.context, text.words);
    if (forms) home = forms->front();
    fits |= forms != nullptr;
  }).walk(pack);
  remake_labels(pack.rules);

  const auto is_for_a_pack = [](const auto& entry) {
    return !entry.first.first.empty() && entry.first.first != engine_context;
  };
  if (!fits && ranges::any_of(translation.entries, is_for_a_pack)) {
    diagnostics.warning({}, "the catalogue translates no label, description or reason of these rules",
                        "`statwright strings` prints the contexts and texts that they have");
  }
}

}  // namespace sw
