#include "report/editor_report.h"

#include <nlohmann/json.hpp>

#include "analysis/editor/answers.h"
#include "base/text.h"
#include "report/layout.h"
#include "report/style.h"

namespace sw {
namespace {

Json range_json(const EditorAnswer& answer, const editor::Span& span) {
  if (span.file == no_id) return nullptr;
  const editor::Document& document = answer.workspace[span.file];
  const editor::Position begin = document.position(span.begin);
  const editor::Position end = document.position(span.end);
  return {{"file", document.path}, {"bundled", document.origin == editor::Origin::Bundled},
          {"line", begin.line},    {"column", begin.column},
          {"end_line", end.line},  {"end_column", end.column}};
}

void print_place(EditorAnswer& answer, const editor::Span& span, std::string_view words) {
  const editor::Document& document = answer.workspace[span.file];
  const editor::Position at = document.position(span.begin);
  answer.text +=
      join(printable(document.path), ":", at.line, ":", at.column, words.empty() ? "" : ": ", printable(words), "\n");
}

Json declaration_json(const editor::Declaration& declaration) {
  return {{"name", declaration.name},
          {"sort", declaration.sort},
          {"signature", declaration.signature},
          {"label", declaration.label},
          {"doc", declaration.doc},
          {"type", declaration.type},
          {"value", declaration.value ? Json(*declaration.value) : Json()}};
}

void answer_problems(EditorAnswer& answer) {
  answer.workspace.chosen_entry = answer.workspace.entry_for(answer.at.file);
  answer.reply["entry"] = answer.workspace.chosen_entry->entry.path;
  Json list = Json::array();
  for (const editor::Finding& finding : editor::findings(answer.workspace, answer.at.file)) {
    const Diagnostic& diagnostic = finding.diagnostic;
    Json notes = Json::array();
    for (size_t i = 0; i < finding.notes.size(); ++i)
      notes.push_back({{"range", range_json(answer, finding.notes[i])}, {"message", diagnostic.notes[i].message}});
    list.push_back({{"range", range_json(answer, finding.span)},
                    {"severity", diagnostic.severity == Severity::Error ? "error" : "warning"},
                    {"message", diagnostic.message},
                    {"hint", diagnostic.hint},
                    {"notes", std::move(notes)}});
    print_place(answer, finding.span, diagnostic.message);
  }
  answer.reply["problems"] = std::move(list);
}

void answer_completion(EditorAnswer& answer) {
  const editor::Completion completion = editor::completion(answer.workspace, answer.at);
  answer.reply["range"] = range_json(answer, completion.word);
  Json& items = answer.reply["items"] = Json::array();
  for (const editor::Declaration& item : completion.items) {
    items.push_back(declaration_json(item));
    answer.text += join(item.name, "\t", printable(item.signature.empty() ? item.sort : item.signature), "\n");
  }
}

void answer_hover(EditorAnswer& answer) {
  const std::optional<editor::Hover> hover = editor::hover(answer.workspace, answer.at);
  answer.reply["range"] = hover ? range_json(answer, hover->span) : Json();
  answer.reply["item"] = hover ? declaration_json(hover->declaration) : Json();
  if (!hover) return;
  for (const std::string& line : {hover->declaration.signature, hover->declaration.label, hover->declaration.doc})
    answer.text += line.empty() ? "" : line + "\n";
}

void answer_definition(EditorAnswer& answer) {
  Json& ranges = answer.reply["ranges"] = Json::array();
  for (const editor::Span& span : editor::definitions(answer.workspace, answer.at)) {
    ranges.push_back(range_json(answer, span));
    print_place(answer, span, answer.workspace.text(span));
  }
}

void answer_references(EditorAnswer& answer) {
  Json& ranges = answer.reply["ranges"] = Json::array();
  for (const editor::Reference& reference : editor::references(answer.workspace, answer.at)) {
    ranges.push_back(range_json(answer, reference.span));
    ranges.back()["declares"] = reference.declares;
    print_place(answer, reference.span, answer.workspace.text(reference.span));
  }
}

Json edit_json(const EditorAnswer& answer, const editor::Span& span, std::string_view text) {
  return {{"range", range_json(answer, span)}, {"text", text}};
}

void answer_rename(EditorAnswer& answer) {
  const editor::Renaming renaming = editor::rename(answer.workspace, answer.at, answer.new_name, answer.problems);
  answer.reply["range"] = range_json(answer, renaming.word);
  Json& edits = answer.reply["edits"] = Json::array();
  for (const editor::Edit& edit : renaming.edits) {
    edits.push_back(edit_json(answer, edit.span, edit.text));
    print_place(answer, edit.span, join(answer.workspace.text(edit.span), " -> ", edit.text));
  }
}

Json outline_json(EditorAnswer& answer, const std::vector<editor::OutlineItem>& items, size_t depth) {
  Json list = Json::array();
  for (const editor::OutlineItem& item : items) {
    const editor::Declaration& of = item.declaration;
    answer.text += join(std::string(2 * depth, ' '), of.sort, " ", printable(of.name), "\n");
    list.push_back({{"name", of.name},
                    {"sort", of.sort},
                    {"label", of.label},
                    {"range", range_json(answer, item.name)},
                    {"extent", range_json(answer, item.extent)},
                    {"children", outline_json(answer, item.children, depth + 1)}});
  }
  return list;
}

void answer_symbols(EditorAnswer& answer) {
  answer.reply["symbols"] = outline_json(answer, editor::symbols(answer.workspace, answer.at.file), 0);
}

// One edit of whole lines, from the first that changes to the last.
void answer_formatting(EditorAnswer& answer) {
  Json& edits = answer.reply["edits"] = Json::array();
  const editor::Document& document = answer.workspace[answer.at.file];
  const std::string_view old = document.source.text();
  const std::optional<std::string> text =
      document.is_sheet() ? std::nullopt : laid_out(document.path, old, answer.problems);
  if (!text) return;
  answer.text = *text;
  if (*text == old) return;
  const auto same_start = static_cast<size_t>(std::ranges::mismatch(old, *text).in1 - old.begin());
  const size_t begin = old.substr(0, same_start).rfind('\n') + 1;
  size_t kept = 0;
  for (size_t same = 1; begin + same < std::min(old.size(), text->size()); ++same) {
    if (old[old.size() - same] != (*text)[text->size() - same]) break;
    if (old[old.size() - same] == '\n') kept = same - 1;
  }
  const editor::Span span{answer.at.file, static_cast<uint32_t>(begin), static_cast<uint32_t>(old.size() - kept)};
  edits.push_back(edit_json(answer, span, text->substr(begin, text->size() - kept - begin)));
}

}  // namespace

std::span<const EditorQuestion> editor_questions() {
  static constexpr EditorQuestion all[] = {
      {"problems", false, answer_problems},    {"completion", true, answer_completion}, {"hover", true, answer_hover},
      {"definition", true, answer_definition}, {"references", true, answer_references}, {"rename", true, answer_rename},
      {"symbols", false, answer_symbols},      {"formatting", false, answer_formatting}};
  return all;
}

}  // namespace sw
