// A preset's figures, as it stands when it is made.
#include <algorithm>

#include "base/text.h"
#include "report/reference/worked_figures.h"
#include "report/shown.h"

namespace sw {

void FigureFinder::add_member(const MemberReading& reading, Figures& figures) const {
  if (reading.value && !rules_.member(reading.member).type.is_reference() && reading.form != Form::Slot &&
      reading.form != Form::List)
    figures.push_back(member_figure(reading.member, *reading.value));
}

// One that is rolled as it is made has ranges, and not the figures of one draw.
void FigureFinder::widen_to_all_draws(const Preset& preset, const std::optional<Argument>& setting,
                                      Figures& figures) const {
  Setup setup{.who = preset.name, .world = options_};
  if (setting) {
    const Member& input = rules_.members[setting->id];
    setup.steps = {join("world.", input.name, " = ", Printer(rules_).value(input.type, setting->value))};
  }
  Problems ignored;
  const auto session = Session::open(pack_, setup, ignored, {}, Session::EveryWay);
  for (Figure& figure : figures) {
    const std::vector<Value> outcomes = session ? all_outcomes(*session, figure.subject->name) : std::vector<Value>();
    if (outcomes.size() == 1) continue;
    figure.is_idle = false;
    const bool is_range = !outcomes.empty() && figure.type == number_type;
    figure.value = is_range ? Extent{outcomes.front(), outcomes.back()} : not_seen;
    figure.text = is_range ? member_figure(figure.member, figure.value).text : prose_.say("varies");
  }
}

// A roll says what its ends are, a stat what input it passes on, and a top what is in a full pool.
void FigureFinder::note_repeats(Id kind, Figures& figures) const {
  std::map<Id, Figure*> by_member;
  for (Figure& figure : figures) by_member[figure.member] = &figure;
  const auto drop = [&](Id member) {
    if (by_member.contains(member)) by_member[member]->is_repeat = true;
  };
  for (const Definition* definition : rules_.kinds[kind].definitions) {
    if (!by_member.contains(definition->member)) continue;
    const auto is_alike = [&](const Expr* read) {
      return read && read->node == Node::Member && read->id != definition->member && by_member.contains(read->id) &&
             has_implied_owner(*read) &&
             plain_text(by_member[read->id]->text) == plain_text(by_member[definition->member]->text);
    };
    if (const auto ends = ends_of_roll(*definition)) {
      drop(ends->first);
      drop(ends->second);
    } else if (definition->form == Form::Stat && is_alike(definition->base)) {
      if (rules_.definition(kind, definition->base->id).form == Form::Input) drop(definition->base->id);
    } else if (definition->form == Form::Pool && is_alike(definition->high)) {
      drop(definition->member);
    }
  }
}

// Without tables. With a setting, it has only the figures that may go by that.
PresetFigures FigureFinder::made_once(Id id, const std::optional<Argument>& setting) {
  if (!session_ || session_->world().begin_preview() != Status::Ok) return {};
  World& world = session_->world();
  const uint64_t fresh = generator();
  Value entity = none;
  const bool is_made = (!setting || world.set(world.world_entity(), setting->id, setting->value) == Status::Ok) &&
                       world.create_preset(id, {}, entity) == Status::Ok && world.exists(entity);
  const bool drew = generator() != fresh;
  const Character character = is_made ? read_character(world, entity) : Character();
  (void)world.end_preview();
  if (!is_made) return {};

  PresetFigures out;
  for (const SheetEntry& entry : character.members) {
    if (entry.cells.empty()) add_member(entry, out.figures);
    for (const MemberReading& cell : entry.cells) add_member(cell, out.figures);
  }
  tell_keys_apart(out.figures);
  const Preset& preset = rules_.presets[id];
  Expr creation = *preset.creation;
  creation.preset = id;
  Grounds::Givens givens{.creation = &creation, .varied = setting ? setting->id : no_id};
  for (const EffectReading& borne : character.effects) givens.effects.push_back(borne.info.effect);
  const Grounds grounds(*pack_, givens);
  for (Figure& figure : out.figures) figure.basis = grounds.under_member(figure.member);
  if (setting)
    std::erase_if(out.figures, [&](const Figure& figure) { return !figure.basis.world_inputs.contains(setting->id); });
  if (drew) widen_to_all_draws(preset, setting, out.figures);
  note_repeats(character.kind, out.figures);
  finish(out.figures);

  for (const EffectReading& borne : character.effects) {
    const Effect& effect = rules_.effects[borne.info.effect];
    if (!is_shown(rules_, effect)) continue;
    std::vector<Line> details = drew ? std::vector<Line>() : prose_.settings(effect, borne.parameters);
    if (borne.info.stacks > 1 && !drew)
      details.push_back({rules_.say_counted("{} stack", "{} stacks", borne.info.stacks)});
    out.effects.push_back(details.empty() ? Line{prose_.link(effect)}
                                          : prose_.say("{} ({})", prose_.link(effect), prose_.all_of(details)));
  }
  return out;
}

PresetFigures FigureFinder::of_preset(Id id) {
  PresetFigures out = made_once(id, {});
  add_world_tables(out.figures, out.tables, [&](const Argument& setting) { return made_once(id, setting).figures; });
  // A figure that repeats another at the defaults may part from it further on.
  for (FigureTable& table : out.tables) {
    for (Figure& column : table.columns) {
      column.is_repeat =
          std::ranges::all_of(table.rows, [&](const Figures& row) { return find_figure(row, column.key)->is_repeat; });
    }
  }
  return out;
}

}  // namespace sw
