#include <nlohmann/json.hpp>

#include "analysis/wording/phrases.h"
#include "api/tools/call.h"
#include "base/text.h"
#include "report/changes/gate.h"
#include "syntax/encoding.h"

namespace sw {
namespace {

// "25%" or "0.25". A bare 25 would let nearly anything pass, so it is taken for a slip.
std::optional<double> read_share(std::string_view text) {
  const bool percent = text.ends_with('%');
  if (percent) text.remove_suffix(1);
  const bool digits = text.find_first_not_of("0123456789.") == std::string::npos && std::ranges::count(text, '.') < 2;
  if (!digits || text.find_first_of("0123456789") == std::string::npos) return std::nullopt;
  const std::optional<double> share = parse_decimal(text, percent ? -2 : 0);
  return share && (percent || *share < 1) ? share : std::nullopt;
}

struct DiffSide {
  DiffSide(Call& call, const std::string& name, std::string_view files_option)
      : given_files(call.file_texts(files_option)),
        files(call.has(files_option) ? given_files : call.files),
        address(files.locate(name, call.problems)) {
    if (!address) return;
    given_files.translation = call.files.translation;
    if (files_option == "new-files") address->settings = call.texts("set");
    const bool is_past = call.has("git") && files_option == "old-files";
    pack = is_past ? files.open_past(*address, call.problems) : files.open(*address, call.problems);
  }

  TestSuite tests() { return {files, *address, pack, TestSuite::Measure}; }

  PackFiles given_files;
  PackFiles& files;
  std::optional<PackAddress> address;
  std::shared_ptr<const Pack> pack;  // Null after an error.
};

void fail_over(Call& call, double limit, const DiffReport& report) {
  std::vector<Objection> objections = objections_to(report, limit);
  if (call.format() == "accept") return call.print(acceptance_text(objections));
  Problems& problems = call.problems;
  size_t accepted = 0;
  for (const std::string& path : call.texts("accept")) {
    std::string bytes;
    std::string why;
    if (!call.files.read({path}, bytes, why)) problems.wrong_call(join("cannot read ", quote(path), ": ", why));
    accepted += drop_accepted(objections, Source(path, syntax::decode_text(bytes).text), problems);
  }
  if (problems.failed()) return;
  call.reply["accepted"] = accepted;

  constexpr size_t most_told = 10;
  std::array<size_t, 2> counts = {};
  std::vector<std::string> messages;
  for (const Objection& objection : objections) {
    if (++counts[objection.cause] <= most_told) messages.push_back(objection.text);
  }
  if (counts[Objection::Moved] > most_told) {
    messages.insert(messages.begin() + most_told,
                    join("and ", counts[Objection::Moved] - most_told, " more move by more than ", limit * 100, "%"));
  }
  if (counts[Objection::Unmeasured] > most_told)
    messages.push_back(join("and ", counts[Objection::Unmeasured] - most_told, " more were not measured"));
  for (const std::string& message : messages) {
    const bool last = &message == &messages.back() && counts[Objection::Unmeasured] > 0;
    problems.error(
        message,
        last ? "if all this is intended, save it with `--format accept`, and pass that file to `--accept`" : "");
  }
}

void run_diff(Call& call) {
  const SweepRequest asked{call.setup(), call.texts("over"), call.texts("column")};
  const std::optional<double> limit = read_share(call.text("fail-over"));
  if (call.has("fail-over") && !limit) {
    call.problems.wrong_call(join("--fail-over takes a share such as 25%, not ", quote(call.text("fail-over"))));
  }
  if (!call.has("fail-over") && (call.has("accept") || call.format() == "accept"))
    call.problems.wrong_call("there is nothing to accept without a limit", "add one, such as --fail-over 25%");
  if (call.has("git") && !call.has("old-files")) {
    call.problems.wrong_call("only the command line can run git", "pass the old files as `old-files`");
  }
  if (!call.has("new") && !call.has("old-files") && !call.has("new-files") && call.texts("set").empty()) {
    call.problems.wrong_call("there is nothing to compare with",
                             "name two packs, or one and --git REV or --set NAME=VALUE");
  }
  if (call.problems.failed()) return;

  const std::string old_name = call.text("old");
  const std::string new_name = call.text("new", old_name);
  DiffSide before(call, old_name, "old-files");
  DiffSide after(call, new_name, "new-files");
  const std::array packs = {before.pack, after.pack};
  if (!packs[0] && call.has("git")) call.problems.error(join("the rules at ", quote(call.text("git")), " do not load"));
  if (!packs[0] || !packs[1]) return;

  const Comparison comparison(packs[0]->rules, packs[1]->rules);
  const std::optional<OutcomeSet> outcomes = compare_outcomes(packs, comparison, asked, call.progress, call.problems);
  if (!outcomes) return;
  std::array suites = {before.tests(), after.tests()};
  const std::optional<BalanceChanges> balance =
      outcomes->asked || comparison.changes.empty()
          ? BalanceChanges()
          : compare_balance(suites, comparison, call.budget.limits, call.progress);
  if (!balance) {
    call.problems.error("the comparison was cancelled");
    return;
  }
  const DiffReport report{
      call.has("git") ? join(old_name, " at ", call.text("git")) : old_name,
      call.texts("set").empty() ? new_name : join(new_name, " with ", comma_list(call.texts("set"))), comparison,
      *outcomes, *balance};
  add_diff_json(call.reply, report);
  if (!call.format().empty() && call.format() != "accept") call.print(render_diff(report, call.format(), call.style));
  if (limit) fail_over(call, *limit, report);
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .summary = "Tell what changed between two packs, in rules and in outcomes",
      .example = "statwright diff mygame@launch mygame\nstatwright diff rules --git HEAD --fail-over 25%",
      .options = {{"old", Option::Text, "OLD", "A pack, with any @revision and +variant", Option::Argument},
                  {"new", Option::Text, "NEW", "The pack to compare it with", Option::OptionalArgument},
                  {"git", Option::Text, "REV", "Compare the one pack with itself at this commit"},
                  {"fail-over", Option::Text, "SHARE",
                   "Exit with 1 on a larger move, such as 25%, or a change that was not measured"},
                  {"accept", Option::Texts, "FILE", "Let the changes in this file pass; `--format accept` writes it"},
                  {"who", Option::Text, "WHO", "Compare outcomes for this entity only"},
                  {"over", Option::Texts, "AXIS", "Compare them along this axis, as in `table`; repeatable"},
                  {"column", Option::Texts, "FORMULA", "Compare this formula in place of the stats; repeatable"},
                  options::let,
                  options::statements,
                  options::without,
                  options::after,
                  options::seed,
                  options::threads,
                  {"old-files", Option::Files, "", "Files for OLD alone"},
                  {"new-files", Option::Files, "", "Files for NEW alone"}},
      .formats = {"text", "csv", "markdown", "wiki", "accept"},
      .run = run_diff};
}

}  // namespace sw
