// An effect's clauses in words. Patch notes and lists take them from here.
#pragma once

#include <string>
#include <vector>

#include "analysis/wording/printer.h"

namespace sw {

// Words, a formula or a name, which each report sets in its own way.
struct ClausePiece {
  ClausePiece(const char* words_in) : words(words_in) {}
  ClausePiece(std::string words_in) : words(std::move(words_in)) {}
  ClausePiece(const Expr* formula_in) : formula(formula_in) {}
  ClausePiece(const Named& named_in) : named(&named_in) {}

  std::string words;
  const Expr* formula = nullptr;  // The clause's table says whether it is a duration or a condition.
  const Named* named = nullptr;
};

struct ClauseWords {
  enum Topic : uint8_t {
    Ending,     // `brief` follows "It lasts".
    Repeating,  // `brief` follows what applying it again does.
    Timing,
    Condition,
  };

  Topic topic;
  const char* about;               // "lasts"
  std::vector<ClausePiece> brief;  // "3 of struck". Empty if the effect's `again` says it all.
};

ClauseWords clause_words(const Rules& rules, const Effect& effect, const Clause& clause);

std::string brief_text(Printer& printer, const Clause& clause, const ClauseWords& words);

}  // namespace sw
