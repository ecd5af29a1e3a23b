#include "analysis/import/import.h"

#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "api/tools/given_files.h"
#include "base/text.h"
#include "report/formats/escape.h"
#include "report/import_report.h"

namespace sw {
namespace {

void take_sheet(Call& call, const std::string& typed, std::vector<GivenSheet>& sheets) {
  GivenSheet file{normal_path(typed)};
  std::string why_not;
  if (!call.files.read({file.path}, file.bytes, why_not)) {
    call.problems.wrong_call(join("cannot read ", quote(typed), ": ", why_not));
  } else if (file.bytes.starts_with("\xD0\xCF\x11\xE0")) {
    call.problems.error(join(quote(typed), " is an `.xls` workbook, or has a password"),
                        "save it as `.xlsx` without a password, or as \"CSV UTF-8\"");
  } else if (!file.bytes.starts_with("PK\x03\x04")) {
    sheets.push_back(std::move(file));
  } else if (!call.host.read_workbook) {
    call.problems.error(join(quote(typed), " is a workbook, which this build of statwright cannot read"),
                        "save each of its sheets as \"CSV UTF-8\", and import those");
  } else {
    for (GivenSheet& sheet : call.host.read_workbook(file.path, call.problems)) sheets.push_back(std::move(sheet));
  }
}

// Something to try: the first preset, or else the list of what there is.
std::string first_question(const importing::Draft& draft, const std::string& folder) {
  for (const importing::DraftSheet& sheet : draft.sheets) {
    if (sheet.form == importing::DraftSheet::Presets) return join("statwright show ", folder, " ", sheet.row_names[0]);
  }
  return "statwright list " + folder;
}

void run_import(Call& call) {
  if (call.has("sheets-in") && call.text("sheets-in") != "windows-1252")
    call.problems.wrong_call("--sheets-in takes only `windows-1252`", "UTF-8 and UTF-16 need no flag");
  std::vector<GivenSheet> sheets;
  for (const std::string& typed : call.texts("sheets")) take_sheet(call, typed, sheets);
  if (call.problems.failed()) return;
  const auto unmarked = call.has("sheets-in") ? syntax::Encoding::Windows1252 : syntax::Encoding::Utf8;
  const std::optional<ImportedPack> pack = import_sheets(sheets, unmarked, call.problems);
  if (!pack) return;

  std::string folder = call.text("into");
  folder.erase(folder.find_last_not_of('/') + 1);
  call.reply["sheets"] = guesses_json(pack->draft);
  for (const auto& [path, bytes] : pack->files) call.reply["files"][join(folder, "/", path)] = file_json(bytes);
  call.print(guesses_text(pack->draft, call.style));
  call.print(join(
      "Wrote ", printable(folder), "/pack.stat and ", sheets.size(), sheets.size() == 1 ? " sheet" : " sheets",
      "\nNext: ", call.style.paint(Ink::Accent, first_question(pack->draft, shell_word(printable(folder)))), "\n"));
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Write a pack that reads a game's own sheets",
      .example = "statwright import monsters.csv items.xlsx --into mygame",
      .options = {{"sheets", Option::Texts, "SHEET", "A .csv, .tsv, .xlsx or .ods file", Option::Argument},
                  {"into", Option::Text, "FOLDER", "Where to put the pack; no file is overwritten", Option::Required},
                  {"sheets-in", Option::Text, "ENCODING", "`windows-1252`, for sheets saved as Excel's plain CSV"}},
      .run = run_import};
}

}  // namespace sw
