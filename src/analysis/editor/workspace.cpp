#include "analysis/editor/workspace.h"

#include <algorithm>
#include <set>

#include "syntax/encoding.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include "syntax/spelling.h"

namespace sw::editor {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

uint32_t utf16_units(char byte) { return ((byte & 0xC0) != 0x80) + (static_cast<uint8_t>(byte) >= 0xF0); }

bool is_rules_path(const std::string& path) { return syntax::lower_case(path).ends_with(".stat"); }

std::pair<std::string, Origin> key_of(const FileRequest& request) {
  return {request.path, request.bundled ? Origin::Bundled : Origin::Host};
}

size_t errors_in(const Loaded& loaded) {
  return static_cast<size_t>(std::ranges::count(loaded.diagnostics, Severity::Error, &Diagnostic::severity));
}

}  // namespace

Document::Document(std::string path_in, Origin origin_in, std::string_view bytes)
    : path(std::move(path_in)), origin(origin_in), source(path, syntax::decode_text(bytes).text) {
  if (bytes.starts_with(utf8_mark)) bytes.remove_prefix(utf8_mark.size());
  size_t done = 0;
  size_t decoded = 0;
  for (size_t at = 0; (at = bytes.find_first_of("\xE2\xEF", at)) != std::string_view::npos; ++at) {
    const std::string_view character = bytes.substr(at, 3);
    if (!syntax::decode_text(character).text.empty()) continue;
    decoded += syntax::decode_text(bytes.substr(done, at - done)).text.size();
    done = at;
    unseen.push_back(static_cast<uint32_t>(decoded));
  }
}

bool Document::is_sheet() const { return !is_rules_path(path); }

Position Document::position(uint32_t offset) const {
  const uint32_t line = source.line_at(offset);
  const uint32_t start = source.line_start(line);
  auto column =
      static_cast<uint32_t>(1 + (std::ranges::upper_bound(unseen, offset) - std::ranges::lower_bound(unseen, start)));
  for (const char byte : source.text().substr(start, offset - start)) column += utf16_units(byte);
  return {line, column};
}

uint32_t Document::offset(Position position) const {
  const std::string_view text = source.text();
  const auto size = static_cast<uint32_t>(text.size());
  if (position.line > source.line_at(size)) return size;
  uint32_t at = source.line_start(std::max(position.line, 1U));
  for (uint32_t column = 1; at < size && text[at] != '\n'; column += utf16_units(text[at++])) {
    column += static_cast<uint32_t>(std::ranges::equal_range(unseen, at).size());
    if (column >= position.column && utf16_units(text[at]) > 0) break;
  }
  return at;
}

std::string path_beside(const std::string& user, const std::string& written) {
  const bool absolute = written.starts_with('/') || (written.size() > 1 && written[1] == ':');
  return normal_path(absolute ? written : user.substr(0, user.rfind('/') + 1) + written);
}

Workspace::Workspace(PackFiles& files, std::vector<std::string> others) : files_(&files), others_(std::move(others)) {
  for (std::string& path : others_) path = normal_path(path);
  std::erase_if(others_, [](const std::string& path) { return !is_rules_path(path); });
  std::ranges::sort(others_);
}

bool Workspace::read(const FileRequest& request, std::string& bytes, std::string& problem) {
  if (!files_->read(request, bytes, problem)) return false;
  const auto [known, fresh] = ids_.try_emplace(key_of(request), static_cast<Id>(documents_.size()));
  if (fresh) documents_.emplace_back(request.path, known->first.second, bytes);
  if (const Document& document = documents_[known->second]; document.edited)
    bytes = std::string(utf8_mark).append(document.source.text());
  return true;
}

Id Workspace::open(const FileRequest& request, std::string& problem) {
  const auto key = key_of(request);
  std::string bytes;
  return ids_.contains(key) || read(request, bytes, problem) ? ids_.at(key) : no_id;
}

Id Workspace::file_of(const Source& loaded) {
  Id sheet = no_id;
  for (const Origin origin : {Origin::Bundled, Origin::Packed, Origin::Host}) {
    const auto known = ids_.find({loaded.name(), origin});
    if (known == ids_.end()) continue;
    if (documents_[known->second].source.text() == loaded.text()) return known->second;
    if (documents_[known->second].is_sheet()) sheet = known->second;
  }
  if (sheet == no_id) {
    documents_.emplace_back(loaded.name(), Origin::Packed, loaded.text());
    return ids_[{loaded.name(), Origin::Packed}] = static_cast<Id>(documents_.size() - 1);
  }
  // Only its pack could say what this sheet is in.
  documents_[sheet].source = loaded;
  documents_[sheet].in_code_page = true;
  return sheet;
}

Id Workspace::file_named(const std::string& path) {
  std::string ignored;
  const Id file = open({path}, ignored);
  return file != no_id ? file : open({path, true}, ignored);
}

void Workspace::edit(Id file, std::string text) {
  Document& document = documents_[file];
  document.source = Source(document.path, std::move(text));
  document.edited = true;
  document.outline = nullptr;
}

std::string_view Workspace::text(const Span& span) const {
  return documents_[span.file].source.text().substr(span.begin, span.end - span.begin);
}

// By tokens, so that a file with mistakes still leads to its parts. Only the files that were named are opened.
const Workspace::Includes& Workspace::includes_of(const std::string& path) {
  const auto [known, fresh] = includes_.try_emplace(path);
  Includes& out = known->second;
  std::string problem;
  const Id file = fresh && std::ranges::binary_search(others_, path) ? open({path}, problem) : no_id;
  if (file == no_id) return out;
  out.is_pack = path == "pack.stat" || path.ends_with("/pack.stat");
  Diagnostics ignored;
  size_t total = 0;
  const std::vector<syntax::Token> tokens = syntax::tokenize(syntax::all_of(documents_[file].source), total, ignored);
  int depth = 0;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const syntax::Token& token = tokens[i];
    const syntax::Token& next = tokens[i + 1];
    depth += token.is("{") - token.is("}");
    if ((token.is("use") || token.is("from")) && next.kind == syntax::Token::Text)
      out.paths.push_back(path_beside(path, syntax::text_of(next)));
    if (depth > 0 || (i > 0 && !token.starts_line && !tokens[i - 1].is(";")) || next.kind != syntax::Token::Word)
      continue;
    out.is_pack |= token.is("pack");
    for (const std::string_view verb : {"replace", "remove", "rename", "insert", "set"})
      out.has_changes |= token.is(verb);
  }
  return out;
}

// The file itself, and then those that lead to it, the nearest first.
std::vector<std::string> Workspace::users_of(const std::string& path) {
  std::multimap<std::string, const std::string*> direct;
  for (const std::string& other : others_) {
    for (const std::string& used : includes_of(other).paths) direct.emplace(used, &other);
  }
  std::vector<std::string> users{path};
  std::set<std::string> seen{path};
  for (size_t i = 0; i < users.size(); ++i) {
    for (auto [user, end] = direct.equal_range(users[i]); user != end; ++user) {
      if (seen.insert(*user->second).second) users.push_back(*user->second);
    }
  }
  return users;
}

PackAddress Workspace::entry_for(Id file) {
  if (chosen_entry) return *chosen_entry;
  const std::string path = documents_[file].path;
  if (includes_of(path).is_pack) return {{path}};
  std::vector<std::string> users = users_of(path);
  if (documents_[file].is_sheet() && users.size() > 1) users.erase(users.begin());
  // Past a file with changes, this one would no longer be read as it is written.
  size_t last = 0;
  size_t mod = 0;
  for (size_t i = 0; i < users.size(); ++i) {
    const Includes& user = includes_of(users[i]);
    if (user.is_pack && !(i > 0 && user.has_changes)) return {{users[i]}};
    if (mod == 0 && i > 0 && user.has_changes) mod = i;
    if (mod == 0) last = i;
  }
  if (mod == 0) return {{users[last]}};
  // But a file with changes may also be the one that holds the rest of the game.
  const size_t alone = errors_in(files_->load({{users[last]}}));
  for (size_t i = mod; alone > 0 && i < users.size(); ++i) {
    if (errors_in(files_->load({{users[i]}})) < alone) return {{users[i]}};
  }
  return {{users[last]}};
}

std::vector<PackAddress> Workspace::entries_around(Id file) {
  std::vector<PackAddress> entries{entry_for(file)};
  std::set<std::string> related{documents_[file].path, entries[0].entry.path};
  std::set<std::string> used;
  std::set<std::string> modded;
  for (size_t count = 0; count != related.size();) {
    count = related.size();
    for (const std::string& other : others_) {
      const Includes& user = includes_of(other);
      const auto is_related = [&](const std::string& path) { return related.contains(path); };
      if (!is_related(other) && std::ranges::none_of(user.paths, is_related)) continue;
      related.insert(other);
      related.insert(user.paths.begin(), user.paths.end());
      used.insert(user.paths.begin(), user.paths.end());
      if (user.has_changes) modded.insert(user.paths.begin(), user.paths.end());
    }
  }
  for (const std::string& path : others_) {
    if (!related.contains(path) || path == entries[0].entry.path) continue;
    const bool is_base = modded.contains(path) && files_->load({{path}}).pack;
    if (!used.contains(path) || includes_of(path).is_pack || is_base) entries.push_back({{path}});
  }
  return entries;
}

}  // namespace sw::editor
