#include "analysis/diff/runner.h"

#include "analysis/odds/summary.h"
#include "base/text.h"

namespace sw {
namespace {

std::vector<Diagnostic> errors_among(std::vector<Diagnostic> list) {
  std::erase_if(list, [](const Diagnostic& found) { return found.severity != Severity::Error; });
  return list;
}

}  // namespace

void ProbeRunner::prepare(const Probe& probe) {
  if (!std::exchange(staged_, true) || setup_.who != probe.stage[side_]) {
    setup_.who = probe.stage[side_];
    Problems problems;
    session_ = Session::open(pack_, setup_, problems, {.threads = 1});
    if (session_ && session_->has_drawn()) {
      problems.error("its set-up draws, and one draw would say little");
      session_ = nullptr;
    }
    stage_failures_ = errors_among(problems.list());
  }
  probe_ = &probe;
  snippet_ = nullptr;
  // Statements may never end, which following their states finds out soonest. Only a plain run tells what waiting
  // costs.
  draws_ = !probe.pure && !probe.waits;
  writes_ = 0;
  failures = stage_failures_;
  if (!session_) return;

  SnippetRequest request{probe.script[side_], "probe", SnippetRequest::Script, session_->variables()};
  for (size_t i = 0; i < probe.variables.size(); ++i)
    request.variables.push_back(
        {join("_", i), side_ == 0 ? probe.variables[i].old_type : probe.variables[i].axis.type});
  CompiledSnippet compiled = compile_snippet(session_->pack(), request);
  snippet_ = std::move(compiled.snippet);
  failures = errors_among(std::move(compiled.diagnostics));
}

Sample ProbeRunner::run(std::span<const uint32_t> position, uint64_t most_states) {
  if (!snippet_) return {};
  session_->explorer().options.max_states = most_states;
  failures.clear();
  values_ = session_->values();
  for (size_t i = 0; i < position.size(); ++i) {
    const Variable& variable = probe_->variables[i];
    const bool differs = side_ == 0 && !variable.old_values.empty();
    values_.push_back(differs ? variable.old_values[position[i]] : variable.axis.value(position[i]));
  }

  World& world = session_->world();
  if (!draws_) {
    Value result = 0;
    world.machine.reported.clear();
    const Bookmark start = world.state.open();
    const Status status = world.run(*snippet_->entry, values_, result);
    draws_ = session_->has_drawn();
    if (is_reference(result)) result = truth(world.exists(result));
    writes_ = world.state.journal(start).size();
    world.state.roll_back(start);
    if (status != Status::Ok) {
      failures = world.machine.reported;
      failures.push_back(world.error());
      return {.writes = writes_, .too_large = status == Status::Budget};
    }
    if (!draws_) return {.value = tidy(result), .farthest = tidy(result), .writes = writes_};
  }

  Odds odds;
  if (session_->explorer().distribution(world.machine, *snippet_->entry, values_, 0, odds) != Status::Ok) {
    failures = {world.error()};
    return {.too_large = true};
  }
  for (const Odds::Mishap& objection : odds.objections()) failures.push_back(objection.failure.diagnostic());
  Sample sample{.states = odds.states + 1, .writes = writes_, .drawn = odds.outcomes.size() > 1};
  const Type::Tag tag = snippet_->type.tag;
  if (sample.drawn && (snippet_->type.is_choice() || tag == Type::Set || tag == Type::Text))
    failures.push_back({.message = "what it draws has no mean"});
  if (!failures.empty() || odds.outcomes.empty()) return sample;

  sample.value = sample.drawn ? OddsSummary(odds).mean : odds.outcomes[0].value;
  const Value low = odds.outcomes.front().value;
  const Value high = odds.outcomes.back().value;
  if (odds.unresolved == 0) sample.farthest = -low > high ? low : high;
  if (sample.drawn) sample.chance = 0;
  for (const Odds::Outcome& outcome : odds.outcomes) {
    if (sample.drawn && outcome.value != 0) sample.chance += outcome.probability;
    const auto billionths = static_cast<uint64_t>(std::llround(outcome.probability * 1e9));
    if (sample.drawn && billionths > 0) sample.digest = scramble(sample.digest + bits_of(outcome.value)) + billionths;
  }
  return sample;
}

}  // namespace sw
