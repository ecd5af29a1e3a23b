#include "fuzz.h"

#include <cstdio>
#include <cstdlib>

#include "api/core/host_rules.h"
#include "load/snippet.h"
#include "runtime/world/world.h"

namespace fuzz {
namespace {

constexpr uint64_t statement_budget = 300;
constexpr uint64_t firing_limit = 60;

void* reallocate_modestly(void* /*user*/, void* block, size_t /*old_size*/, size_t size) {
  if (size == 0) std::free(block);
  return size == 0 || size > (1U << 20) ? nullptr : std::realloc(block, size);
}

Rules checked(sw_rules* loaded) {
  Rules rules(loaded, sw_rules_release);
  const sw_rules_info& about = *sw_rules_about(loaded);
  trace(text_of(about.report));
  require(about.ok || about.report.size > 0, "rules that do not load say why");
  if (!about.ok) rules.reset();
  return rules;
}

Rules load_arena(std::string_view selection) {
  const sw_load_options options{.size = sizeof options, .selection = string_of(selection)};
  Rules rules = checked(sw_rules_load(sw_str(FUZZ_ARENA), &options));
  require(rules != nullptr, "the arena loads");
  return rules;
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", std::string(promise).c_str());
  std::abort();
}

void trace(std::string_view text) {
  static const bool wanted = std::getenv("FUZZ_TRACE") != nullptr;
  if (wanted && !text.empty()) std::fprintf(stderr, "%s\n", std::string(text).c_str());
}

Rules load(std::string_view text, std::string_view other_file, std::string_view selection) {
  const auto read = [](void* user, sw_string /*path*/, bool /*in_pack*/, sw_string* bytes) {
    *bytes = string_of(*static_cast<std::string_view*>(user));
    return true;
  };
  const sw_load_options options{
      .size = sizeof options, .selection = string_of(selection), .read = read, .user = &other_file};
  return checked(sw_rules_parse(string_of(text), &options));
}

const sw_rules* arena(bool revised) {
  static const Rules base = load_arena("@base");
  static const Rules later = load_arena("");
  return revised ? later.get() : base.get();
}

World make_world(const sw_rules* rules, bool all_notices) {
  const sw_world_options options{.size = sizeof options,
                                 .notices = all_notices ? UINT32_MAX : 0,
                                 .notice_capacity = 16,
                                 .statement_budget = statement_budget,
                                 .firing_limit = firing_limit,
                                 .reallocate = reallocate_modestly};
  World world(sw_world_new(rules, &options), sw_world_free);
  if (sw_error(world.get())) world.reset();
  return world;
}

void run_tests(const sw_rules* rules) {
  const sw::WorldOptions options{.allocator = {reallocate_modestly},
                                 .work = {.statements = statement_budget, .firings = firing_limit, .steps = 2'000'000}};
  for (const sw::Test& test : rules->pack->tests) {
    const sw::CompiledSnippet compiled = sw::compile_test(*rules->pack, test);
    require(compiled.snippet || !compiled.diagnostics.empty(), "a test that does not compile says why");
    for (const sw::Diagnostic& diagnostic : compiled.diagnostics) trace(sw::render(diagnostic));
    const std::unique_ptr<sw::World> world = compiled.snippet ? sw::World::make(rules->pack, options) : nullptr;
    if (!world) continue;
    sw::Value result = 0;
    if (world->run(*compiled.snippet->entry, {}, result) == sw::Status::Ok) continue;
    require(!world->error().message.empty(), "a test that fails says why");
    trace(sw::render(world->error()));
  }
}

}  // namespace fuzz
