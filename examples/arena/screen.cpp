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
    const sw_instance_info* info = *game.world.inspect(instance);
    const statwright::Effect effect{info->effect};
    std::printf("%s%s", separator, info->modifier_count > 0 ? info->modifiers[0].label.data : game.label(effect));
    if (const statwright::Parameter level = game.rules.parameter(effect, "level")) {
      if (const double value = *game.world.get(instance, level); value != 0) std::printf(" %+g", value);
    }
    if (info->remaining != SW_NEVER) std::printf(" (%g turns)", turns(info->remaining));
    separator = ", ";
  }
  if (!instances.empty()) std::puts("");
}

void show_fighter(Game& game, const char* name, Entity who, Entity against) {
  constexpr size_t width = 20;
  const double hp = *game.world.get(who, game.names.hp);
  const double top = game.world.bounds(who, game.names.hp).value.high;
  std::string bar(top > 0 ? static_cast<size_t>(std::ceil(width * hp / top)) : 0, '#');
  bar.resize(width, '.');
  std::printf("  %-16s [%s] %g/%g", name, bar.c_str(), hp, top);
  if (against) {
    const statwright::Function chance = game.rules.function("hit_chance");
    const auto hits =
        game.world.call(chance, {game.rules.parameter(chance, "a")(who), game.rules.parameter(chance, "d")(against)});
    std::printf("  hits %.0f%%", 100 * *hits);
  }
  std::puts("");
  show_effects(game, who);
}

void show_line(const sw_line& line) {
  constexpr const char* operators[] = {"+", "-", "more by", "less by", "x", "/", "=", "at least", "at most"};
  std::printf("  %10s  %-8s %-8s %s", range_text(line.after).c_str(), operators[line.op],
              range_text(line.amount).c_str(), line.label.data);
  if (line.parameters.size > 0) std::printf(" (%s)", line.parameters.data);
  if (line.remaining != SW_NEVER) std::printf(", %g turns left", turns(line.remaining));
  if (line.role == SW_LINE_BASE && line.formula.size > 0) std::printf(": %s", line.formula.data);
  std::puts("");
}

}  // namespace

// An explanation gives a roll's range without drawing, and anything else's value.
std::string stat_text(Game& game, Entity who, Member stat) {
  const auto explained = game.world.explain(who, stat);
  return explained.ok() ? range_text((*explained)->after) : "?";
}

void show_status(Game& game) {
  std::puts("");
  const std::string you = "You, level " + stat_text(game, game.player(), game.names.level);
  show_fighter(game, you.c_str(), game.player(), game.foe());
  if (game.foe()) show_fighter(game, foe_name(game), game.foe(), game.player());
}

void show_sheet(Game& game) {
  for (const char* name : sheet) {
    const Member stat = game.rules.member(game.names.hero, name);
    std::printf("  %-16s %-10s why %s\n", game.label(stat), stat_text(game, game.player(), stat).c_str(), name);
  }
}

void show_tooltip(Game& game, Entity who, const std::string& stat) {
  const Member member = game.rules.member(game.world.kind_of(who), stat);
  if (!member) {
    std::puts("There is no such stat. `sheet` lists some.");
    return;
  }
  const auto explained = game.world.explain(who, member);
  if (!game.check(explained)) return;
  std::printf("%s: %s\n", (*explained)->label.data, range_text((*explained)->after).c_str());
  for (const sw_line* step = (*explained)->children; step; step = step->next) {
    if (step->role != SW_LINE_LAYER) {
      if (step->applied) show_line(*step);
      continue;
    }
    for (const sw_line* modifier = step->children; modifier; modifier = modifier->next) {
      if (modifier->applied) show_line(*modifier);
    }
  }
}

void show_notices(Game& game) {
  while (const sw_notice* notice = game.world.poll()) {
    if (notice->kind == SW_NOTICE_CHANGED) {
      std::printf("%s: %g -> %g\n", game.label(Member{notice->id}), notice->before, notice->after);
    } else if (notice->kind == SW_NOTICE_ENDED && notice->reason == SW_END_EXPIRED) {
      std::printf("%s wears off.\n", game.label(statwright::Effect{notice->id}));
    } else if (notice->kind == SW_NOTICE_FAULT) {
      std::puts(notice->fault->text.data);
    }
  }
}

}  // namespace arena
