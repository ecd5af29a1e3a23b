#include <nlohmann/json.hpp>

#include "report/character_sheet.h"
#include "report/saves/save_reports.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

std::string pools_in_brief(const Rules& rules, const RosterEntry& entry) {
  std::string list;
  for (const RosterEntry::Pool& pool : entry.pools) {
    const Member& member = rules.members[pool.member];
    const auto brief = [&](Value value) { return brief_value(rules, member.type, value, member.display); };
    add_to_list(list, join(member.name, " ", brief(pool.amount), pool.top == infinity ? "" : "/" + brief(pool.top)));
  }
  return list;
}

std::string effects_in_brief(const Rules& rules, const RosterEntry& entry) {
  constexpr size_t most_named = 5;
  std::vector<std::pair<Id, int64_t>> counts;
  for (const EffectReading& effect : entry.effects) {
    const auto known = std::ranges::find(counts, effect.info.effect, &std::pair<Id, int64_t>::first);
    (known == counts.end() ? counts.emplace_back(effect.info.effect, 0) : *known).second += effect.info.stacks;
  }
  std::string list;
  for (const auto& [effect, count] : std::span(counts).first(std::min(counts.size(), most_named)))
    add_to_list(list, join(rules.effects[effect].title(), count > 1 ? join(" ×", count) : ""));
  return counts.size() > most_named ? join(list, " and ", counts.size() - most_named, " more") : list;
}

}  // namespace

std::string roster_text(const Rules& rules, std::span<const RosterEntry> roster, Ticks now, const EntityNames& names,
                        const Style& style) {
  TextTable table("", 2);
  size_t count = 0;
  for (const RosterEntry& entry : roster) {
    count += entry.kind != world_kind;
    table.row({{names.of(entry.entity), Ink::Accent},
               {rules.kinds[entry.kind].title()},
               {entry.user_data == 0 ? "" : join("user data ", entry.user_data), Ink::Dim},
               {pools_in_brief(rules, entry)},
               {effects_in_brief(rules, entry)}});
  }
  return join(style.paint(Ink::Bold, join(count, count == 1 ? " entity" : " entities")),
              now > 0 ? style.paint(Ink::Dim, "  after " + format_duration(rules, to_units(now))) : "", "\n",
              table.render(style));
}

void add_roster(Json& reply, const Rules& rules, std::span<const RosterEntry> roster, Ticks now,
                const EntityNames& names) {
  reply["time"] = time_json(now);
  Json& entities = reply["entities"] = Json::array();
  for (const RosterEntry& entry : roster) {
    Json pools = Json::array();
    for (const RosterEntry::Pool& pool : entry.pools) {
      const Member& member = rules.members[pool.member];
      pools.push_back({{"name", member.name},
                       {"label", member.title()},
                       {"value", number_json(pool.amount)},
                       {"max", number_json(pool.top)}});
    }
    Json effects = Json::array();
    for (const EffectReading& effect : entry.effects) effects.push_back(effect_json(rules, effect));
    // A reader of JSON may round a number of 64 bits.
    entities.push_back({{"name", names.of(entry.entity)},
                        {"kind", rules.kinds[entry.kind].name},
                        {"label", rules.kinds[entry.kind].title()},
                        {"user_data", join(entry.user_data)},
                        {"pools", std::move(pools)},
                        {"effects", std::move(effects)}});
  }
}

}  // namespace sw
