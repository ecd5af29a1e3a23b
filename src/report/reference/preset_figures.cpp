// A preset's figures, as it stands when it is made.
#include <algorithm>

#include "analysis/wording/phrases.h"
#include "report/reference/folding.h"
#include "report/reference/worked_figures.h"
#include "report/shown.h"

namespace sw {

void FigureFinder::add_member(const MemberReading& reading, Figures& figures) const {
  const Member& member = rules_.member(reading.member);
  if (!reading.value || member.type.is_reference() || reading.form == Form::Slot || reading.form == Form::List) return;
  figures.push_back(plain_figure(member, member.type, *reading.value));
}

// One that is rolled as it is made has ranges, and not the figures of one draw.
void FigureFinder::widen_to_all_draws(const Preset& preset, Figures& figures) const {
  Problems ignored;
  const auto session = Session::open(pack_, {.who = preset.name, .world = options_}, ignored, {}, Session::EveryWay);
  for (Figure& figure : figures) {
    const std::shared_ptr<Snippet> question = session ? session->compile(figure.key, "STAT", ignored) : nullptr;
    Odds odds;
    const bool is_known = question && session->follow(*question, *question->formula, 0, odds) == Status::Ok &&
                          odds.unresolved == 0 && odds.objections().empty() && !odds.outcomes.empty();
    if (is_known && odds.outcomes.size() == 1) continue;
    figure.is_idle = false;
    figure.value = {nothing, nothing};
    figure.text = prose_.say("varies");
    if (!is_known || figure.type != number_type) continue;
    figure.value = {odds.outcomes.front().value, odds.outcomes.back().value};
    const Id member = rules_.find_saved_member(preset.creation->id, figure.key);
    figure.text = {figure_cell(rules_, number_type, figure.value, prose_.style(rules_.member(member).display))};
  }
}

PresetFigures FigureFinder::of_preset(Id id) {
  if (!session_ || session_->world().begin_preview() != Status::Ok) return {};
  World& world = session_->world();
  const uint64_t fresh = generator();
  Value entity = none;
  const bool is_made = world.create_preset(id, {}, entity) == Status::Ok && world.exists(entity);
  const bool drew = generator() != fresh;
  const Character character = is_made ? read_character(world, entity) : Character();
  (void)world.end_preview();
  if (!is_made) return {};

  PresetFigures out;
  for (const SheetEntry& entry : character.members) {
    if (entry.cells.empty()) add_member(entry, out.figures);
    for (const MemberReading& cell : entry.cells) add_member(cell, out.figures);
  }
  const Preset& preset = rules_.presets[id];
  if (drew) widen_to_all_draws(preset, out.figures);

  // A roll says what its ends are, a stat what input it passes on, and a top what is in a full pool.
  std::set<std::string> repeats;
  const auto drop = [&](Id member) { repeats.insert(rules_.members[member].name); };
  for (const Definition* definition : rules_.kinds[character.kind].definitions) {
    const Figure* figure = find_figure(out.figures, rules_.members[definition->member].name);
    if (!figure) continue;
    if (const auto ends = ends_of_roll(*definition)) {
      drop(ends->first);
      drop(ends->second);
    } else if (definition->form == Form::Stat && definition->base->node == Node::Member &&
               has_implied_owner(*definition->base) &&
               rules_.definition(character.kind, definition->base->id).form == Form::Input) {
      const Figure* given = find_figure(out.figures, rules_.members[definition->base->id].name);
      if (given && given != figure && plain_text(given->text) == plain_text(figure->text)) repeats.insert(given->key);
    } else if (definition->form == Form::Pool && definition->high && definition->high->node == Node::Member) {
      const Figure* top = find_figure(out.figures, rules_.members[definition->high->id].name);
      if (top && plain_text(top->text) == plain_text(figure->text)) drop(definition->member);
    }
  }
  for (Figure& figure : out.figures) figure.is_repeat = repeats.contains(figure.key);

  const std::vector<Assignment>& arguments = preset.creation->arguments;
  for (Figure& figure : out.figures) {
    const Id member = rules_.find_saved_member(character.kind, figure.key);
    const auto given = std::ranges::find(arguments, member, &Assignment::id);
    const Expr* formula =
        given != arguments.end() ? given->value : rules_.definition(character.kind, rules_.whole_member(member)).base;
    figure.is_assumed = !assumptions_about(rules_, rules_.member(member), preset.doc).empty() ||
                        (formula && rests_on_assumption(rules_, nullptr, *formula));
    figure.text = prose_.assumed(std::move(figure.text), figure.is_assumed);
  }
  for (const EffectReading& borne : character.effects) {
    const Effect& effect = rules_.effects[borne.info.effect];
    if (!is_shown(rules_, effect)) continue;
    std::vector<Line> details;
    for (const Argument& argument : borne.parameters) {
      const Field& field = rules_.fields[argument.id];
      const Expr* usual = effect.binding(argument.id)->formula;
      if (drew || (usual && usual->node == Node::Constant && usual->value == argument.value)) continue;
      details.push_back(
          prose_.say("{}: {}", in_sentence(field), prose_.value(field.domain.type, argument.value, field.display)));
    }
    if (borne.info.stacks > 1 && !drew)
      details.push_back({rules_.say_counted("{} stack", "{} stacks", borne.info.stacks)});
    out.effects.push_back(details.empty() ? Line{prose_.link(effect)}
                                          : prose_.say("{} ({})", prose_.link(effect), prose_.all_of(details)));
  }
  return out;
}

}  // namespace sw
