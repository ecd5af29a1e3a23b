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

// As if the bundle were a folder.
std::string name_in_bundle(const FileOrigin& origin) {
  const BundlePart& part = origin.bundle->parts[origin.part];
  return part.named ? part.name : join(origin.bundle->request.path, "/", part.name);
}

bool report_size(const Place& place, std::string_view name, bool alone, Diagnostics& diagnostics) {
  diagnostics.error(place, join(quote(name), alone ? " is" : " takes the pack", " past the limit of ",
                                (alone ? limits::file_bytes : limits::pack_bytes) >> 20, " MiB"));
  return false;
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
  read_file({{path, entry.bundled, path.substr(0, path.rfind('/') + 1)}}, nullptr, {}, 0);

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

bool FileSet::is_within_limits() const {
  return !diagnostics_.full() && bytes_ <= limits::pack_bytes && pack_.syntax->tokens <= limits::pack_tokens &&
         pack_.syntax->declarations <= limits::declarations;
}

// A bundle says itself which of its parts a line stands for.
std::optional<FileOrigin> FileSet::locate(const File& reader, FileRequest request, const Place& place) {
  const OpenBundle* bundle = reader.bundle;
  if (!bundle) return FileOrigin{std::move(request)};
  const std::vector<size_t>& reads = bundle->parts[reader.part].reads;
  if (reader.reads.size() >= reads.size()) {
    diagnostics_.error(place, "the bundle holds no file for this line", "make it again with `statwright bundle`");
    return std::nullopt;
  }
  FileOrigin origin{bundle->request, bundle, reads[reader.reads.size()]};
  if (origin.part != 0) origin.request.path = name_in_bundle(origin);
  origin.request.bundled |= bundle->parts[origin.part].named;
  return origin;
}

bool FileSet::fetch(const FileRequest& request, const Place& place, std::string& bytes) {
  std::string problem;
  if (loader_.read(request, bytes, problem)) return true;
  const std::string name = request.path.substr(0, request.path.find('/'));
  if (!request.bundled || request.path != name + "/pack.stat") {
    diagnostics_.error(place, join("cannot read ", quote(request.path), problem.empty() ? "" : ": ", problem));
    return false;
  }
  const std::vector<std::string> known = loader_.bundled_names();
  const std::vector<std::string_view> names(known.begin(), known.end());
  Suggestion suggestion(name, diagnostics_.mentions);
  for (const std::string_view other : names) suggestion.consider(other);
  diagnostics_.error(
      place, join("there is no pack named ", quote(name)),
      suggestion.hint(names.empty() ? "a file's name goes in double quotes" : join("choose ", list_names(names))));
  return false;
}

// Makes `origin` the bundle's entry.
bool FileSet::open_bundle(FileOrigin& origin, std::string text, const Place& place) {
  bundle_bytes_ += text.size();
  if (bundle_bytes_ > limits::pack_bytes) return report_size(place, origin.request.path, false, diagnostics_);
  const Source& whole = pack_.bundles.emplace_back(origin.request.path, std::move(text));
  pack_.served.push_back(&whole);
  std::optional<std::vector<BundlePart>> parts = read_bundle(whole, diagnostics_);
  if (parts) origin.bundle = &bundles_.emplace_back(OpenBundle{origin.request, std::move(*parts)});
  return parts.has_value();
}

const Source* FileSet::read_source(const File& reader, FileOrigin& origin, const Place& place) {
  const bool is_sheet = &origin != &reader;
  std::string bytes;
  syntax::DecodedText decoded;
  if (!origin.bundle) {
    if (!fetch(origin.request, place, bytes)) return nullptr;
    if (bytes.size() <= limits::pack_bytes)
      decoded = syntax::decode_text(bytes, is_sheet ? reader.sheets : syntax::Encoding::Utf8);
    if (bytes.starts_with(zip_signature)) decoded.first_bad = 0;
    const bool opens = !is_sheet && !decoded.first_bad && is_bundle(decoded.text);
    if (opens && !open_bundle(origin, std::move(decoded.text), place)) return nullptr;
  }
  if (origin.bundle) decoded.text = origin.bundle->parts[origin.part].text;

  const std::string name = origin.bundle ? name_in_bundle(origin) : origin.request.path;
  const size_t size = origin.bundle ? decoded.text.size() : bytes.size();
  // Even an empty file counts for something, so that there cannot be millions of them.
  bytes_ += size + 1024;
  if (size > limits::file_bytes || bytes_ > limits::pack_bytes) {
    report_size(place, name, size > limits::file_bytes, diagnostics_);
    return nullptr;
  }
  readers_.push_back(&reader);
  const Source& source = pack_.sources.emplace_back(name, std::move(decoded.text));
  if (!origin.bundle) pack_.served.push_back(&source);
  if (decoded.first_bad)
    report_bad_byte({&source, *decoded.first_bad, *decoded.first_bad + 3}, bytes,
                    is_sheet ? std::optional(reader.sheets) : std::nullopt, diagnostics_);
  return decoded.first_bad ? nullptr : &source;
}

File* FileSet::read_file(const FileOrigin& origin, const File* user, const Place& place, size_t depth) {
  const FileRequest& request = origin.request;
  const auto [found, fresh] = files_.try_emplace({request.bundled, request.path});
  File& file = found->second;
  if (!fresh) return &file;
  if (depth > limits::include_depth) {
    diagnostics_.error(place, join("files include each other past the limit of ", limits::include_depth, " deep"));
    pack_.syntax->gaps.any_name = true;
    return &file;
  }
  file = {origin};
  file.source = read_source(file, file, place);
  pack_.syntax->gaps.any_name |= !file.source;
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
  const std::optional<FileOrigin> origin = locate(file, request, line.name.place);
  pack_.syntax->gaps.any_name |= !origin;
  if (!origin) return;
  File& used = *read_file(*origin, &file, line.name.place, depth + 1);
  file.reads.push_back(used.source);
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

void FileSet::expand_sheets(File& file, std::vector<syntax::Decl*>& declarations) {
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
    const size_t errors = diagnostics_.errors();
    std::optional<FileOrigin> origin = locate(file, beside(file.request, name), decl.name.place);
    const Source* sheet = file.reads.emplace_back(origin ? read_source(file, *origin, decl.name.place) : nullptr);
    if (sheet && table) read_table(*sheet, *table, *pack_.syntax, diagnostics_);
    if (sheet && list) read_members(*sheet, *list, *pack_.syntax, diagnostics_);
    const size_t first = expanded.size();
    if (sheet && rows) read_rows(*sheet, decl, *pack_.syntax, expanded, diagnostics_);
    if (errors != diagnostics_.errors()) {
      pack_.syntax->gaps.any_name |= !table;
      if (!rows) pack_.syntax->gaps.places.push_back(decl.extent);
      if (table) table->entries.clear();
    }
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
