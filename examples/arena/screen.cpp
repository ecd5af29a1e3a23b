// What the player sees. Every figure and label comes from the rules, so a tooltip cannot disagree with the game.
#include <cmath>
#include <cstdio>

#include "game.h"

namespace arena {
namespace {

std::string range_text(sw_range range) {
  char text[64];
  std::snprintf(text, sizeof text, range.low == range.high ? "%.4g" : "%.4g to %.4g", range.low, range.high);
  return text;
}

double turns(sw_ticks ticks) { return std::ceil(static_cast<double>(ticks) / SW_TICKS_PER_UNIT); }

void show_effects(Game& game, Entity who) {
  const char* separator = "    ";
  const auto instances = *game.world.instances(who);
  for (const statwright::Instance instance : instances) {
    const auto info = *game.world.inspect(instance);
    const statwright::Effect effect{info->effect};
    std::printf("%s%s", separator, info->modifier_count > 0 ? info->modifiers[0].label.data : game.label(effect));
    if (const statwright::Parameter level = game.rules.parameter(effect, "level")) {
      if (const double value = *game.world.get(instance, level); value != 0) std::printf(" %+g", value);
    }
    if (info->max_stacks > 1) std::printf(" x%d/%d", info->stacks, info->max_stacks);
    if (info->charges >= 0) std::printf(" (%d left)", static_cast<int>(info->charges));
    if (info->user_data != 0) std::printf(" (from fight %d)", static_cast<int>(info->user_data));
    if (info->remaining != SW_NEVER) std::printf(" (%g turns)", turns(info->remaining));
    separator = ", ";
  }
  if (!instances.empty()) std::puts("");
}

void show_fighter(Game& game, const char* name, Entity who, Entity against) {
  constexpr size_t width = 20;
  const double hp = *game.world.get(who, game.names.creature.hp);
  const double top = game.world.bounds(who, game.names.creature.hp).value.high;
  std::string bar(top > 0 ? static_cast<size_t>(std::ceil(width * hp / top)) : 0, '#');
  bar.resize(width, '.');
  std::printf("  %-16s [%s] %g/%g", name, bar.c_str(), hp, top);
  if (against) {
    const auto hits = game.names.functions.hit_chance.call(game.world, {who, against});
    std::printf("  hits %.0f%%", 100 * *hits);
  }
  std::puts("");
  show_effects(game, who);
}

}  // namespace

// An explanation gives a roll's range without drawing, and anything else's value.
std::string stat_text(Game& game, Entity who, Member stat) {
  const auto explained = game.world.explain(who, stat);
  return explained.ok() ? range_text((*explained)->after) : "?";
}

void show_status(Game& game) {
  std::puts("");
  const std::string you = "You, level " + stat_text(game, game.player(), game.names.hero.level);
  show_fighter(game, you.c_str(), game.player(), game.foe());
  if (game.foe()) show_fighter(game, foe_name(game), game.foe(), game.player());
}

void show_sheet(Game& game) {
  for (const Member stat : game.sheet()) {
    std::printf("  %-16s %-10s why %s\n", game.label(stat), stat_text(game, game.player(), stat).c_str(),
                game.rules.describe(stat)->name.data);
  }
}

void show_explanation(Game& game, Entity who, const std::string& stat) {
  const Member member = game.rules.member(game.world.kind_of(who), stat);
  if (!member) {
    std::puts("There is no such stat. `sheet` lists some.");
    return;
  }
  const auto explained = game.world.explain(who, member);
  if (game.check(explained)) std::fputs(statwright::text_of(*explained).c_str(), stdout);
}

void show_tooltip(const sw_line* tooltip) {
  for (const sw_line* line = tooltip ? tooltip->children : nullptr; line; line = line->next) {
    const bool is_unmet = line->role == SW_LINE_REQUIREMENT && !line->applied;
    if (is_unmet || (line->role == SW_LINE_MODIFIER && line->applied && !line->varies))
      std::printf("  | %s%s%s\n", line->text.data, is_unmet ? ": " : "", line->why_not.data);
  }
}

void show_notices(Game& game) {
  while (const sw_notice* notice = game.world.poll()) {
    if (notice->kind == SW_NOTICE_CHANGED) {
      std::printf("%s: %g -> %g\n", game.label(Member{notice->id}), notice->before, notice->after);
    } else if (notice->kind == SW_NOTICE_ENDED && notice->reason == SW_END_EXPIRED) {
      std::printf("%s wears off.\n", game.label(statwright::Effect{notice->id}));
    } else if (notice->kind == SW_NOTICE_STORED && notice->asked != notice->before) {
      std::printf("%s: %+g health from %s\n", notice->entity == game.player().handle ? "You" : foe_name(game),
                  notice->asked - notice->before, game.label(statwright::Effect{notice->cause}));
    } else if (notice->kind == SW_NOTICE_OVERFULL) {
      std::printf("You wear too much: %s.\n", game.label(Member{notice->id}));
    } else if (notice->kind == SW_NOTICE_FAULT) {
      std::puts(notice->fault->text.data);
    }
  }
}

}  // namespace arena
