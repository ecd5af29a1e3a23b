// What the tests of odds share.
#pragma once

#include <gtest/gtest.h>

#include "analysis/session.h"

namespace sw {

// A formula, compiled in a world of the given rules.
struct OddsQuestion {
  OddsQuestion(const std::string& rules, const std::string& formula) {
    const Loaded loaded = load_text(rules);
    problems.add(loaded.diagnostics);
    if (loaded.pack) session = Session::open(loaded.pack, {}, problems);
    if (session) snippet = session->compile(formula, "formula", problems);
  }

  [[nodiscard]] testing::AssertionResult compiled() const {
    if (snippet) return testing::AssertionSuccess();
    testing::AssertionResult failure = testing::AssertionFailure();
    for (const Diagnostic& diagnostic : problems.list()) failure << render(diagnostic);
    return failure;
  }

  Status ask(Odds& odds, uint64_t trials = 0) const {
    return session->explorer().distribution(session->world().machine, *snippet->entry, {}, trials, odds);
  }

  Problems problems;
  std::unique_ptr<Session> session;
  std::shared_ptr<Snippet> snippet;
};

// STATWRIGHT_ODDS_PROGRAMS asks for a longer run.
inline uint64_t programs_to_try(uint64_t usual) {
  const char* wanted = std::getenv("STATWRIGHT_ODDS_PROGRAMS");
  return wanted ? std::strtoull(wanted, nullptr, 10) : usual;
}

}  // namespace sw
