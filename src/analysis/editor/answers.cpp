#include "analysis/editor/answers.h"

#include <algorithm>

#include "analysis/editor/index.h"
#include "analysis/test_runner.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"

namespace sw::editor {
namespace {

Span span_at(Workspace& workspace, const Location& location) {
  const Id file = location.line == 0 ? no_id : workspace.file_named(location.file);
  if (file == no_id) return {};
  const Source& source = workspace[file].source;
  const std::string_view text = source.text();
  const auto skip = [&](uint32_t at, uint32_t characters) {
    for (; characters > 0 && at < text.size() && text[at] != '\n'; --characters) {
      for (++at; at < text.size() && (text[at] & 0xC0) == 0x80;) ++at;
    }
    return at;
  };
  const uint32_t begin = skip(workspace[file].offset({location.line, 0}), location.column - 1);
  return {file, begin, skip(begin, location.width)};
}

// The token at a place in a rules file, and the one before it. Nothing in a comment, or in a sheet.
std::optional<std::pair<syntax::Token, syntax::Token>> token_at(const Workspace& workspace, const Span& at) {
  if (workspace[at.file].is_sheet()) return std::nullopt;
  const std::vector<syntax::Token> tokens = syntax::parsed_tokens(workspace[at.file].source);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const syntax::Token& token = tokens[i];
    if (token.kind != syntax::Token::Sign && Span{at.file, token.place.begin, token.place.end}.touches(at))
      return std::pair(token, tokens[std::max<size_t>(i, 1) - 1]);
  }
  return std::nullopt;
}

struct Meaning {
  Span written;
  std::vector<Span> declared;
};

// Where a mistake has kept the checker from a name, its spelling is all that there is to go by.
Meaning guess_at(const Workspace& workspace, Index& index, const Span& at) {
  const auto token = token_at(workspace, at);
  if (!token || token->first.kind != syntax::Token::Word) return {};
  Meaning meaning{{at.file, token->first.place.begin, token->first.place.end}};
  const std::string_view word = token->first.text;
  const Index::Reading& reading = index.readings.front();
  if (std::ranges::count(reading.diagnostics, Severity::Error, &Diagnostic::severity) == 0) return meaning;
  Span around;
  for (const OutlineItem& item : outline_of(workspace, at.file)) {
    if (item.extent.touches(at)) around = item.extent;
  }
  for (const auto& [span, declaration] : index.declarations) {
    const bool is_local = declaration.sort == "variable" || declaration.sort == "parameter";
    if (declaration.name == word && (!is_local || around.touches(span))) meaning.declared.push_back(span);
  }
  const auto& lost = reading.pack->syntax->gaps.names;
  if (const auto found = lost.find(word); meaning.declared.empty() && found != lost.end()) {
    const Place& place = found->second;
    for (size_t i = 0; i < reading.files.size(); ++i) {
      if (&reading.pack->sources[i] == place.source) meaning.declared = {{reading.files[i], place.begin, place.end}};
    }
  }
  return meaning;
}

Meaning meaning_at(const Workspace& workspace, Index& index, const Span& at) {
  index.read_around(at);
  Meaning meaning;
  for (const Use& use : index.uses_at(at)) {
    meaning.written = use.span;
    meaning.declared.push_back(use.declared);
  }
  if (!meaning.declared.empty()) return meaning;
  const std::optional<Span> itself = index.declaration_at(at);
  return itself ? Meaning{*itself, {*itself}} : guess_at(workspace, index, at);
}

}  // namespace

Span word_at(const Workspace& workspace, const Span& at) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  const std::string_view text = workspace[at.file].source.text();
  return {at.file, static_cast<uint32_t>(text.substr(0, at.begin).find_last_not_of(letters) + 1),
          static_cast<uint32_t>(std::min(text.find_first_not_of(letters, at.begin), text.size()))};
}

std::vector<Finding> findings(Workspace& workspace, Id file) {
  const PackAddress address = workspace.entry_for(file);
  Problems problems;
  // A sheet that nothing reads is no rules file.
  if (address.entry.path != workspace[file].path || !workspace[file].is_sheet())
    check_pack(workspace.files(), address, problems);
  for (const OutlineItem& item : outline_of(workspace, file)) {
    if (!item.selection || !item.declares) continue;
    for (const Diagnostic& diagnostic : workspace.files().load({address.entry, *item.selection}).diagnostics) {
      if (item.extent.touches(span_at(workspace, diagnostic.location))) problems.add(diagnostic);
    }
  }
  std::vector<Finding> out;
  for (const Diagnostic& diagnostic : problems.list()) {
    Finding& finding = out.emplace_back(Finding{diagnostic, span_at(workspace, diagnostic.location)});
    if (finding.span.file == no_id) finding.span = {file};
    for (const Diagnostic::Note& note : diagnostic.notes) finding.notes.push_back(span_at(workspace, note.location));
  }
  return out;
}

std::optional<Hover> hover(Workspace& workspace, const Span& at) {
  Index index(workspace);
  const Meaning meaning = meaning_at(workspace, index, at);
  if (meaning.written.file == no_id) return std::nullopt;
  const auto written = index.declarations.find(meaning.written);
  if (written != index.declarations.end() && !written->second.type.empty()) return {{meaning.written, written->second}};
  for (const Span& declared : meaning.declared) {
    if (const auto found = index.declarations.find(declared); found != index.declarations.end())
      return {{meaning.written, found->second}};
  }
  const std::optional<Declaration> own_word = built_in(workspace.text(meaning.written));
  if (!own_word || !meaning.declared.empty()) return std::nullopt;
  return {{meaning.written, *own_word}};
}

std::vector<Span> definitions(Workspace& workspace, const Span& at) {
  if (const auto token = token_at(workspace, at); token && (token->second.is("use") || token->second.is("from"))) {
    const syntax::Token& name = token->first;
    const Document& document = workspace[at.file];
    FileRequest request{std::string(name.text) + "/pack.stat", true};
    if (name.kind == syntax::Token::Text)
      request = {path_beside(document.path, text_of(name)), document.origin == Origin::Bundled};
    // Only what the rules may read.
    Index index(workspace);
    for (const Id file : index.read(workspace.entry_for(at.file)).files) {
      if (workspace[file].path == request.path && (name.kind == syntax::Token::Text || token->second.is("use")))
        return {{file}};
    }
  }
  Index index(workspace);
  std::vector<Span> found = meaning_at(workspace, index, at).declared;
  std::erase_if(found, [&](const Span& span) { return workspace[span.file].origin == Origin::Packed; });
  return found;
}

std::vector<Reference> references(Workspace& workspace, const Span& at) {
  Index index(workspace);
  const Meaning meaning = meaning_at(workspace, index, at);
  if (meaning.declared.empty()) return {};
  const std::vector<PackAddress> entries = workspace.entries_around(at.file);
  index.read_all(entries, {});
  // A variant may know it by another name.
  std::set<std::string> names;
  for (const Span& span : index.same_as({meaning.declared.begin(), meaning.declared.end()})) {
    std::ranges::move(index.names_of(span), std::inserter(names, names.end()));
    for (const Use& use : index.uses) {
      if (use.declared == span && !use.in_sheet) names.emplace(workspace.text(use.span));
    }
  }
  index.read_all(entries, {names.begin(), names.end()});
  const std::set<Span> declared = index.same_as({meaning.declared.begin(), meaning.declared.end()});
  std::set<Span> spans = declared;
  spans.insert(meaning.written);
  for (const Use& use : index.uses) {
    if (declared.contains(use.declared)) spans.insert(use.span);
  }
  std::erase_if(spans, [&](const Span& span) { return workspace[span.file].origin == Origin::Packed; });
  std::vector<Reference> out;
  out.reserve(spans.size());
  for (const Span& span : spans) out.push_back({span, declared.contains(span)});
  std::ranges::stable_sort(out, {}, [&](const Reference& one) -> auto& { return workspace[one.span.file].path; });
  return out;
}

std::vector<OutlineItem> symbols(Workspace& workspace, Id file) {
  if (!workspace[file].is_sheet()) return outline_of(workspace, file);
  Index index(workspace);
  index.read(workspace.entry_for(file));
  std::vector<OutlineItem> rows;
  for (const auto& [span, declaration] : index.declarations) {
    if (span.file == file && declaration.sort != "variable") rows.push_back({declaration, span, span});
  }
  return rows;
}

}  // namespace sw::editor
