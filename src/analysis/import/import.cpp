#include "analysis/import/import.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "load/files.h"
#include "syntax/spelling.h"

namespace sw {
namespace importing {
namespace {

constexpr const char* entry_name = "pack.stat";

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// Sheets of one file name keep the folders that tell them apart.
std::string path_in_pack(const std::vector<GivenSheet>& all, const GivenSheet& sheet) {
  const std::string path = syntax::lower_case("/" + sheet.path);
  size_t slash = path.rfind('/');
  const auto ends_alike = [&](const GivenSheet& other) {
    return &other != &sheet && syntax::lower_case("/" + other.path).ends_with(path.substr(slash));
  };
  while (slash > 0 && std::ranges::any_of(all, ends_alike)) slash = path.rfind('/', slash - 1);
  std::string inner;
  for (const std::string_view part : split_at(std::string_view(sheet.path).substr(slash), "/:")) {
    if (part != "..") inner += join(inner.empty() ? "" : "/", part);
  }
  return inner;
}

// `MonsterSheet.csv` and `monsters.tsv` give `monster`.
std::string topic_of(const std::string& path) {
  std::string name = snake_case(path.substr(
      0, path.size() - file_name(path).size() + std::min(file_name(path).rfind('.'), file_name(path).size())));
  for (const std::string_view ending : {"_sheet", "_table", "_data"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  name = snake_case(singular(name));
  return name.empty() ? "item" : name;
}

bool add_sheet(ImportedPack& pack, const GivenSheet& given, const std::string& path, Problems& problems) {
  if (path == entry_name || !pack.files.try_emplace(path, given.bytes).second)
    return problems.wrong_call(join("the pack would have two files named ", quote(path)));
  if (given.bytes.size() > limits::file_bytes)
    return problems.error(join(quote(given.path), " is past the limit of ", limits::file_bytes >> 20, " MiB"));
  const auto unmarked = pack.draft.in_code_page ? syntax::Encoding::Windows1252 : syntax::Encoding::Utf8;
  syntax::DecodedText decoded = syntax::decode_text(given.bytes, unmarked);
  DraftSheet& sheet = pack.draft.sheets.emplace_back(DraftSheet{Source(given.path, std::move(decoded.text)), path});
  if (decoded.first_bad) {
    Diagnostics diagnostics;
    report_bad_byte({&sheet.source, *decoded.first_bad, *decoded.first_bad + 3}, given.bytes, unmarked, diagnostics);
    Diagnostic error = diagnostics.sorted()[0];
    error.hint = "save the sheet as \"CSV UTF-8\", or if it is Excel's plain \"CSV\", add `--sheets-in windows-1252`";
    return problems.add(std::move(error));
  }
  if (!read_rows(sheet, problems)) return false;
  if (sheet.form == DraftSheet::Nothing) return true;
  const std::string topic = topic_of(path);
  sheet.name = claim_name(pack.draft.type_names, pack.draft.type_names.contains(topic) ? topic + "_row" : topic);
  choose_row_names(sheet, problems);
  guess_types(sheet, problems);
  return check_rows(sheet, problems);
}

// Presets share their names with kinds, members and one another.
void keep_presets_apart(Draft& draft) {
  std::set<std::string> taken = draft.type_names;
  for (const DraftSheet& sheet : draft.sheets) {
    for (const DraftColumn& column : sheet.columns) {
      if (sheet.form != DraftSheet::Enum && column.type != DraftColumn::Unread) taken.insert(column.name);
    }
  }
  for (DraftSheet& sheet : draft.sheets) {
    if (sheet.form != DraftSheet::Presets) continue;
    const auto is_taken = [&](const std::string& name) { return taken.contains(syntax::lower_case(name)); };
    if (std::ranges::any_of(sheet.row_names, is_taken)) prefix_row_names(sheet);
    for (const std::string& name : sheet.row_names) taken.insert(syntax::lower_case(name));
  }
}

// The column and the cell that an error of the loader points into.
std::pair<size_t, const syntax::Cell*> cell_at(const DraftSheet& sheet, const Location& location) {
  const std::string_view text = sheet.source.text();
  size_t offset = sheet.source.line_start(location.line);
  for (uint32_t column = 1; column < location.column && offset < text.size(); ++column) {
    for (++offset; offset < text.size() && (text[offset] & 0xC0) == 0x80;) ++offset;
  }
  for (const DraftSheet::Row& row : sheet.rows) {
    for (size_t i = 0; i < row.size() && offset <= row.back().place.end; ++i) {
      if (row[i].place.begin <= offset && offset <= row[i].place.end) return {i, &row[i]};
    }
  }
  return {nowhere, nullptr};
}

// The loader has the last word on each guess. This takes back those that it refused; false if none is left to take.
bool retreat(Draft& draft, const std::vector<Diagnostic>& diagnostics, Problems& problems) {
  std::set<std::pair<const DraftSheet*, size_t>> changed;
  for (const Diagnostic& error : diagnostics) {
    const auto sheet = std::ranges::find(draft.sheets, error.location.file, &DraftSheet::path);
    if (error.severity != Severity::Error || sheet == draft.sheets.end() || error.location.line == 0) continue;
    const auto [position, cell] = cell_at(*sheet, error.location);
    if (changed.contains({&*sheet, position}) || changed.contains({&*sheet, nowhere})) continue;
    if (sheet->form == DraftSheet::Table) {
      sheet->form = DraftSheet::Presets;
      changed.emplace(&*sheet, nowhere);
    } else if (cell && sheet->columns[position].type == DraftColumn::Unread) {
      if (prefix_row_names(*sheet)) changed.emplace(&*sheet, nowhere);
    } else if (cell && sheet->columns[position].type != DraftColumn::Text) {
      DraftColumn& column = sheet->columns[position];
      column = {.heading = column.heading, .name = column.name, .type = DraftColumn::Text};
      problems.warning(join(error.message, "; so the column ", quote(column.heading), " is taken for text"), error.hint,
                       cell->place);
      changed.emplace(&*sheet, position);
    }
  }
  return !changed.empty();
}

// Only an enum's fields can hold them.
void leave_out_texts(Draft& draft) {
  for (DraftSheet& sheet : draft.sheets) {
    for (DraftColumn& column : sheet.columns) {
      if (column.type == DraftColumn::Text && sheet.form != DraftSheet::Enum) column.type = DraftColumn::Unread;
    }
  }
}

bool write_entry(ImportedPack& pack, Problems& problems) {
  Loaded loaded;
  Problems retreats;
  do {
    leave_out_texts(pack.draft);
    pack.files[entry_name] = pack_text(pack.draft);
    PackFiles files(pack.files);
    loaded = load(files, {entry_name});
  } while (!loaded.pack && retreat(pack.draft, loaded.diagnostics, retreats));
  if (loaded.pack) {
    problems.add(retreats.list());
    return true;
  }
  for (Diagnostic& diagnostic : loaded.diagnostics) {
    const auto sheet = std::ranges::find(pack.draft.sheets, diagnostic.location.file, &DraftSheet::path);
    if (sheet != pack.draft.sheets.end()) diagnostic.location.file = sheet->source.name();
  }
  return problems.add(loaded.diagnostics);
}

}  // namespace
}  // namespace importing

std::optional<ImportedPack> import_sheets(const std::vector<GivenSheet>& sheets, syntax::Encoding unmarked,
                                          Problems& problems) {
  std::optional<ImportedPack> pack(std::in_place);
  importing::Draft& draft = pack->draft;
  draft.in_code_page = unmarked == syntax::Encoding::Windows1252;
  draft.type_names = {"bool", "int", "number", "dice", "text", "set", "stat", "effect", "entity", "many", "now"};
  for (const GivenSheet& sheet : sheets)
    importing::add_sheet(*pack, sheet, importing::path_in_pack(sheets, sheet), problems);
  if (problems.failed()) return std::nullopt;
  if (std::ranges::all_of(draft.sheets, [](const auto& sheet) { return sheet.rows.empty(); })) {
    problems.error("there is nothing to import: no sheet has a row under its headings");
    return std::nullopt;
  }
  find_links(draft, problems);
  choose_forms(draft);
  gather_words(draft);
  importing::keep_presets_apart(draft);
  if (!importing::write_entry(*pack, problems)) pack.reset();
  return pack;
}

}  // namespace sw
