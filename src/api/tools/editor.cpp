#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "base/text.h"
#include "report/editor_report.h"

namespace sw {
namespace {

void run_editor(Call& call) {
  const std::string asked = call.text("question");
  const auto question = std::ranges::find(editor_questions(), asked, &EditorQuestion::name);
  if (question == editor_questions().end()) {
    std::vector<std::string_view> names;
    for (const EditorQuestion& known : editor_questions()) names.push_back(known.name);
    call.problems.wrong_call(join("there is no question ", quote(asked)), "choose " + list_names(names));
    return;
  }
  if (question->needs_place && (call.count("line") == 0 || call.count("column") == 0)) {
    call.problems.wrong_call(join(quote(asked), " needs a `line` and a `column`"), "both count from 1");
    return;
  }
  const std::string path = normal_path(call.text("file"));
  std::vector<std::string> others = call.texts("beside");
  for (const auto& [other, text] : call.has("beside") ? PackFiles::Texts() : call.file_texts("files"))
    others.push_back(other);
  others.push_back(path);
  editor::Workspace workspace(call.files, std::move(others));
  if (call.has("pack") && !(workspace.chosen_entry = call.files.locate(call.text("pack"), call.problems))) return;
  std::string problem;
  const Id file = workspace.open({path, workspace.chosen_entry && workspace.chosen_entry->entry.bundled}, problem);
  if (file == no_id) {
    call.problems.wrong_call(join("cannot read ", quote(path), ": ", problem));
    return;
  }
  const auto number = [&](std::string_view option) {
    return static_cast<uint32_t>(std::min<uint64_t>(call.count(option), UINT32_MAX));
  };
  const uint32_t offset = workspace[file].offset({number("line"), number("column")});
  EditorAnswer answer{workspace, {file, offset, offset}, call.reply, call.problems};
  if (call.has("to")) answer.new_name = call.text("to");
  question->answer(answer);
  call.print(answer.text);
}

}  // namespace

Command editor_command() {
  return {.name = "editor",
          .summary = "Answer one of an editor's questions about a file",
          .example = "statwright editor references mygame/pack.stat --line 8 --column 7",
          .options = {{"question", Option::Text, "QUESTION",
                       "problems, completion, hover, definition, references, rename, symbols or formatting",
                       Option::Argument},
                      {"file", Option::Text, "FILE", "A rules file or a sheet", Option::Argument},
                      {"line", Option::Count, "N", "The cursor's line, from 1"},
                      {"column", Option::Count, "N", "Its column, from 1"},
                      {"to", Option::Text, "NAME", "The new name, for rename"},
                      {"pack", Option::Text, "PACK", "The pack that the file is part of (default: found by `use`)"},
                      {"beside", Option::Texts, "FILE", "A rules file that may use it; repeatable"}},
          .run = run_editor};
}

}  // namespace sw
