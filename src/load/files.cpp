#include "load/files.h"

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/ranges.h"
#include "base/text.h"
#include "syntax/encoding.h"
#include "syntax/parse.h"

namespace sw {
namespace {

constexpr std::string_view zip_signature = "PK\x03\x04";

FileRequest beside(const FileRequest& file, const std::string& path) {
  const std::string folder = is_absolute(path) ? "" : file.path.substr(0, file.path.rfind('/') + 1);
  return {normal_path(folder + path), file.bundled, file.home};
}

}  // namespace

syntax::Encoding sheet_encoding(const Pack& pack) {
  const auto names_code_page = [&](const syntax::Decl& line) {
    return line.as<syntax::SheetsLine>() && line.keyword.place.source->pack_number == pack.sources.front().pack_number;
  };
  return ranges::any_of(pack.syntax->decls, names_code_page) ? syntax::Encoding::Windows1252 : syntax::Encoding::Utf8;
}

void report_bad_byte(const Place& place, std::string_view bytes, std::optional<syntax::Encoding> sheets,
                     Diagnostics& diagnostics) {
  if (place.source->text().starts_with(zip_signature)) {
    diagnostics.error({}, join(quote(place.source->name()), " is a workbook, and not text"),
                      "save it as \"CSV UTF-8\"");
    return;
  }
  const bool marked =
      bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const bool in_code_page = !marked && sheets == syntax::Encoding::Windows1252;
  std::string hint = sheets ? "save the sheet as \"CSV UTF-8\"" : "save the file as UTF-8";
  if (sheets && !marked && !in_code_page)
    hint += ", or else put the line `sheets in \"windows-1252\"` in the pack, if that is what its unmarked sheets are";
  diagnostics.error(
      place,
      join("this byte is not text in ", in_code_page ? "Windows-1252" : "UTF-8, or in UTF-16 with its byte-order mark"),
      hint);
}

void FileSet::read(const FileRequest& entry) {
  const std::string path = normal_path(entry.path);
  read_file({path, entry.bundled, path.substr(0, path.rfind('/') + 1)}, nullptr, {}, 0);

  // Any file of a pack may say what its sheets are in.
  const auto names_code_page = [](const syntax::Decl* decl) { return decl->as<syntax::SheetsLine>() != nullptr; };
  std::set<const File*> in_code_page;
  for (const File* file : order) {
    if (ranges::any_of(file->declarations, names_code_page)) in_code_page.insert(file->pack);
  }
  for (const File* listed : order) {
    File& file = files_.at({listed->request.bundled, listed->request.path});
    if (in_code_page.contains(file.pack)) file.sheets = syntax::Encoding::Windows1252;
    expand_sheets(file, file.declarations);
  }
  for (size_t i = 0; i < readers_.size(); ++i) {
    if (readers_[i]->pack) pack_.sources[i].pack_number = readers_[i]->pack->position;
  }
}

const Source* FileSet::read_source(const File& reader, const FileRequest& request, const Place& place) {
  std::string bytes;
  std::string problem;
  if (!loader_.read(request, bytes, problem)) {
    const std::string name = request.path.substr(0, request.path.find('/'));
    if (!request.bundled || request.path != name + "/pack.stat") {
      diagnostics_.error(place, join("cannot read ", quote(request.path), problem.empty() ? "" : ": ", problem));
      return nullptr;
    }
    const std::vector<std::string> known = loader_.bundled_names();
    const std::vector<std::string_view> names(known.begin(), known.end());
    Suggestion suggestion(name);
    for (const std::string_view other : names) suggestion.consider(other);
    diagnostics_.error(
        place, join("there is no pack named ", quote(name)),
        suggestion.hint(names.empty() ? "a file's name goes in double quotes" : join("choose ", list_names(names))));
    return nullptr;
  }
  // Even an empty file counts for something, so that there cannot be millions of them.
  bytes_ += bytes.size() + 1024;
  if (bytes.size() > limits::file_bytes || bytes_ > limits::pack_bytes) {
    const bool alone = bytes.size() > limits::file_bytes;
    diagnostics_.error(place, join(quote(request.path), alone ? " is" : " takes the pack", " past the limit of ",
                                   (alone ? limits::file_bytes : limits::pack_bytes) >> 20, " MiB"));
    return nullptr;
  }
  readers_.push_back(&reader);
  const bool is_sheet = &request != &reader.request;
  syntax::DecodedText decoded = syntax::decode_text(bytes, is_sheet ? reader.sheets : syntax::Encoding::Utf8);
  if (bytes.starts_with(zip_signature)) decoded.first_bad = 0;
  const Source& source = pack_.sources.emplace_back(request.path, std::move(decoded.text));
  if (decoded.first_bad)
    report_bad_byte({&source, *decoded.first_bad, *decoded.first_bad + 3}, bytes,
                    is_sheet ? std::optional(reader.sheets) : std::nullopt, diagnostics_);
  return decoded.first_bad ? nullptr : &source;
}

File* FileSet::read_file(const FileRequest& request, const File* user, const Place& place, size_t depth) {
  const auto [found, fresh] = files_.try_emplace({request.bundled, request.path});
  File& file = found->second;
  if (!fresh) return &file;
  if (depth > limits::include_depth) {
    diagnostics_.error(place, join("files include each other past the limit of ", limits::include_depth, " deep"));
    return &file;
  }
  file.request = request;
  file.source = read_source(file, file.request, place);
  if (!file.source) return &file;
  file.declarations = syntax::parse_file(*file.source, *pack_.syntax, diagnostics_);
  const bool named = user && request.bundled && place.text().find('"') == std::string_view::npos;
  file.is_pack = !user || named ||
                 std::any_of(file.declarations.begin(), file.declarations.end(),
                             [](const syntax::Decl* decl) { return decl->as<syntax::PackLine>() != nullptr; });
  file.pack = file.is_pack ? &file : user->pack;
  file.has_own_tests = !user || (user->has_own_tests && !named);
  for (const syntax::Decl* decl : file.declarations) {
    if (decl->as<syntax::Use>() && !diagnostics_.full()) follow(file, *decl, depth);
  }
  file.position = static_cast<uint32_t>(order.size());
  order.push_back(&file);
  return &file;
}

void FileSet::follow(File& file, const syntax::Decl& line, size_t depth) {
  const syntax::Use& use = *line.as<syntax::Use>();
  const FileRequest request =
      use.bundled ? FileRequest{use.target + "/pack.stat", true, file.request.home} : beside(file.request, use.target);
  File& used = *read_file(request, &file, line.name.place, depth + 1);
  if (use.selection.empty() || !used.source) return;
  std::string text = "pack" + use.selection;
  const Selection wanted = Selection::split(text);
  if (!used.is_pack) {
    diagnostics_.error(line.name.place, "only a pack has revisions and variants to choose",
                       "give that file a `pack` line");
  } else if (text != "pack" || (!wanted.revision.empty() && !used.selection.revision.empty() &&
                                wanted.revision != used.selection.revision)) {
    diagnostics_.error(line.name.place, "a pack can be used at only one revision", "write `use NAME@revision+variant`");
  }
  if (!wanted.revision.empty()) used.selection.revision = wanted.revision;
  used.selection.variants.insert(used.selection.variants.end(), wanted.variants.begin(), wanted.variants.end());
  used.used_at = line.name.place;
}

void FileSet::expand_sheets(const File& file, std::vector<syntax::Decl*>& declarations) {
  std::vector<syntax::Decl*> expanded;
  for (syntax::Decl* line : declarations) {
    const syntax::Edit* edit = line->as<syntax::Edit>();
    syntax::Decl& decl = edit && edit->replacement ? *edit->replacement : *line;
    auto* table = decl.as<syntax::Table>();
    const auto* rows = decl.as<syntax::Rows>();
    if (auto* changes = decl.as<syntax::Changes>()) expand_sheets(file, changes->body);
    if (!rows) expanded.push_back(line);
    auto* list = decl.as<syntax::Enum>();
    const std::string name = rows ? rows->sheet.file : (table ? table->sheet.file : (list ? list->sheet.file : ""));
    if ((name.empty() && !rows) || diagnostics_.full()) continue;
    const Source* sheet = read_source(file, beside(file.request, name), decl.name.place);
    if (sheet && table) read_table(*sheet, *table, *pack_.syntax, diagnostics_);
    if (sheet && list) read_members(*sheet, *list, *pack_.syntax, diagnostics_);
    if (!sheet || !rows) continue;
    const size_t first = expanded.size();
    read_rows(*sheet, decl, *pack_.syntax, expanded, diagnostics_);
    // `replace effects weapon from ...` replaces each row.
    for (size_t i = first; edit && i < expanded.size(); ++i) {
      syntax::Decl& replacing = pack_.syntax->decls.emplace_back(*line);
      replacing.as<syntax::Edit>()->replacement = expanded[i];
      expanded[i] = &replacing;
    }
  }
  declarations = std::move(expanded);
}

}  // namespace sw
