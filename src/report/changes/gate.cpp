#include "report/changes/gate.h"

#include <algorithm>
#include <set>

#include "analysis/diff/moves.h"
#include "base/random.h"
#include "base/text.h"
#include "report/changes/balance_words.h"
#include "report/changes/outcome_words.h"
#include "report/style.h"

namespace sw {
namespace {

constexpr std::string_view code_digits = "0123456789abcdef";
constexpr size_t code_length = 12;

std::string code_of(std::string_view text, uint64_t digest) {
  for (const unsigned char byte : text) digest = scramble(digest + byte + 1);
  std::string code;
  for (; code.size() < code_length; digest >>= 4) code += code_digits[digest & 15];
  return code;
}

// Only a number can move by a share.
std::string fault_of(const Outcome& outcome, double limit) {
  const Outcome::Case& largest = outcome.largest;
  if (is_nothing(largest.after)) return "can no longer be worked out";
  if (is_nothing(largest.before)) return "could not be worked out before";
  if (outcome.types[0] != number_type || outcome.types[1] != number_type) return "changes";
  return join("moves by more than ", format_number(limit * 100), largest.points ? " points" : "%");
}

}  // namespace

std::vector<Objection> objections_to(const DiffReport& report, double limit) {
  const auto size_of = [](const Outcome* outcome) { return std::fabs(outcome->largest.share); };
  std::vector<const Outcome*> over;
  for (const Outcome& outcome : report.outcomes.moved) {
    if (exceeds(outcome.largest.share, limit)) over.push_back(&outcome);
  }
  std::ranges::stable_sort(over, std::greater(), size_of);

  std::vector<Objection> list;
  for (const BalanceChanges::Move& move : report.balance.moved) {
    if (!move.breaks() && !exceeds(share_of(move), limit)) continue;
    const std::string text = join("in the test \"", move.test, "\", ", plain_text(move_words(move)));
    list.push_back({Objection::Moved, code_of(text, 0), text});
  }
  for (const Outcome* outcome : over) {
    const OutcomeWords words(report.comparison, *outcome);
    const std::string move = words.move(outcome->largest);
    list.push_back({Objection::Moved, code_of(words.subject() + move, outcome->digest),
                    join(words.subject(), " ", fault_of(*outcome, limit), ": ", move)});
  }
  for (const auto& [id, reason] : report.outcomes.unmeasured) {
    const RuleChange& change = report.comparison.changes[id];
    list.push_back({Objection::Unmeasured, code_of(change.text + change.in_full, 0),
                    join("not measured: ", change.text, " (", reason, ")")});
  }
  for (const auto& [who, reason, hidden] : report.outcomes.untried) {
    const std::string text = join(quote(who), " could not be compared: ", reason);
    if (report.outcomes.asked) list.push_back({Objection::Unmeasured, code_of(text, 0), text});
  }
  for (const BalanceChanges::Stop& stop : report.balance.stopped) {
    const std::string text = "not measured: " + stop_words(stop);
    if (stop.in_new) list.push_back({Objection::Unmeasured, code_of(text, 0), text});
  }
  for (Objection& objection : list)
    std::ranges::replace_if(objection.text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return list;
}

std::string acceptance_text(const std::vector<Objection>& objections) {
  std::string out =
      "# Intended changes, for `statwright diff --accept`. Each line accepts these figures and no others.\n";
  for (const Objection& objection : objections) out += join(objection.code, "  ", printable(objection.text), "\n");
  return out;
}

size_t drop_accepted(std::vector<Objection>& objections, const Source& accepted, Problems& problems) {
  std::set<std::string_view> codes;
  const std::string_view text = accepted.text();
  for (size_t start = 0; (start = text.find_first_not_of(" \t\n", start)) != std::string_view::npos;
       start = text.find('\n', start)) {
    const std::string_view word = text.substr(start, text.find_first_of(" \t\n", start) - start);
    if (word.size() == code_length && word.find_first_not_of(code_digits) == std::string_view::npos) {
      codes.insert(word);
    } else if (!word.starts_with('#')) {
      const auto begin = static_cast<uint32_t>(start);
      problems.error("this line does not start with the code of a change",
                     "write the file with `--format accept`; a comment starts with `#`",
                     {&accepted, begin, begin + static_cast<uint32_t>(word.size())});
      return 0;
    }
  }
  return std::erase_if(objections, [&](const Objection& objection) { return codes.contains(objection.code); });
}

}  // namespace sw
