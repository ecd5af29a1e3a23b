#include "engine.h"

#include <fmt/format.h>

namespace bench {

Rules load_rules(const std::string& text) {
  const sw_string packs = sw_str("packs");
  const sw_load_options options{.size = sizeof options, .folders = &packs, .folder_count = 1};
  Rules rules(sw_rules_parse({text.data(), text.size()}, &options), sw_rules_release);
  if (const sw_rules_info* about = sw_rules_about(rules.get()); !about->ok) fail(about->report.data);
  return rules;
}

Engine::Engine(Rules rules, sw_reallocate_fn* reallocate) : rules_(std::move(rules)) {
  const sw_world_options options{.size = sizeof options, .reallocate = reallocate};
  world_.reset(sw_world_new(rules_.get(), &options), sw_world_free);
}

sw_id Engine::id(sw_sort sort, const std::string& name, sw_id owner) const {
  const sw_id found = sw_find(rules_.get(), sort, owner, {name.data(), name.size()});
  if (!found) fail("the rules have no " + name);
  return found;
}

sw_entity Engine::create(const std::string& kind) const {
  sw_entity entity;
  check(sw_create(world(), id(SW_KIND, kind), nullptr, 0, &entity));
  return entity;
}

void Engine::apply(sw_entity entity, const std::string& effect_name, std::initializer_list<Argument> arguments) const {
  const sw_id effect_id = effect(effect_name);
  std::vector<sw_arg> args;
  for (const Argument& argument : arguments)
    args.push_back({id(SW_PARAMETER, argument.name, effect_id), argument.value});
  check(sw_apply(world(), entity, effect_id, args.data(), args.size(), 0, nullptr));
}

std::string unborne_effects(const std::string& kind, std::initializer_list<const char*> stats) {
  constexpr const char* changes[] = {"+= 3", "increased by 10%", "*= 1.1", "+= power", "+= 2 * power when power > 1"};
  std::string text;
  for (size_t i = 0; i < 10'000; ++i) {
    const char* stat = stats.begin()[i / std::size(changes) % stats.size()];
    text += fmt::format("effect unborne_{}(power = 1) for {} {{ lasts 30; {} {} }}\n", i, kind, stat,
                        changes[i % std::size(changes)]);
  }
  return text;
}

void add_engine_timings(const std::string& row, double items, const std::string& rules, const std::string& unborne,
                        Contestant (*prepare)(const Engine&)) {
  add_timing(row + "/engine", items, [=] { return prepare(Engine(load_rules(rules))); });
  add_timing(row + "/engine_unborne", items, [=] { return prepare(Engine(load_rules(rules + unborne))); });
  add_target({row + ": time with 10,000 unborne effects, over time without", row + "/engine_unborne", row + "/engine",
              Target::AtMost, 1.1});
}

}  // namespace bench
