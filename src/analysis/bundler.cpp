#include "analysis/bundler.h"

#include <algorithm>
#include <set>

#include "analysis/setup/settings.h"
#include "base/printable.h"
#include "load/files.h"
#include "syntax/columns.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include "syntax/spelling.h"

namespace sw {
namespace {

std::string line_ends_of(std::string_view text) {
  return std::string(static_cast<size_t>(std::ranges::count(text, '\n')), '\n');
}

// What lies between two tokens. A `##` line is a description, which the game can show, so it stays.
std::string without_comments(std::string_view gap) {
  std::string out;
  for (size_t end = 0; (end = gap.find('\n')) != std::string_view::npos; gap.remove_prefix(end + 1)) {
    const std::string_view comment = gap.substr(0, end).substr(std::min(gap.find('#'), end));
    if (comment.starts_with("##") && !comment.starts_with("###")) out += gap.substr(0, end);
    out += '\n';
  }
  return out.append(gap);
}

// The position after a test that starts at `at`.
size_t past_test(const std::vector<syntax::Token>& tokens, size_t at) {
  while (!tokens[at].is("{")) ++at;
  for (int depth = 1; depth > 0;) {
    ++at;
    depth += tokens[at].is("{") - tokens[at].is("}");
  }
  return tokens[at + 1].is(";") ? at + 2 : at + 1;
}

std::string stripped_rules(const File& file) {
  std::set<uint32_t> tests;
  for (const syntax::Decl* decl : file.declarations) {
    if (decl->as<syntax::Test>()) tests.insert(decl->keyword.place.begin);
  }
  size_t count = 0;
  Diagnostics none_left;
  const std::vector<syntax::Token> tokens = syntax::tokenize(syntax::all_of(*file.source), count, none_left);
  std::string out;
  for (size_t at = 0; tokens[at].kind != syntax::Token::End;) {
    const uint32_t start = at == 0 ? 0 : tokens[at - 1].place.end;
    const Place& token = tokens[at].place;
    if (tests.contains(token.begin)) {
      at = past_test(tokens, at);
      out += line_ends_of(Place{file.source, start, tokens[at - 1].place.end}.text());
    } else {
      out += without_comments(Place{file.source, start, token.begin}.text()).append(token.text());
      ++at;
    }
  }
  return out.substr(0, out.find_last_not_of('\n') + 1);
}

// Whether no revision or variant could ever read a column. With `ignore others`, one might.
bool is_never_read(const syntax::Columns& columns, size_t position) {
  if (columns.of_table) return !columns.sheet.holds_values[position];
  const syntax::SheetSource& block = columns.source;
  const std::string heading = syntax::any_spelling(columns.sheet.header[position].text);
  const auto is_it = [&](const syntax::Name& name) { return syntax::any_spelling(name.text) == heading; };
  const std::string pattern = syntax::any_spelling(block.name_pattern ? block.name_pattern.text : "name");
  return std::ranges::any_of(block.ignored, is_it) && !is_it(block.key) && pattern.find(heading) == std::string::npos &&
         std::ranges::none_of(block.mappings, is_it, &syntax::SheetSource::Mapping::heading);
}

// Each cell that is not read becomes `#`. The sheet keeps its shape, from which its separator and rows are known.
std::string stripped_sheet(const Source& source, const syntax::Columns& columns) {
  const syntax::Sheet& sheet = columns.sheet;
  std::set<uint32_t> read;
  for (size_t position = 0; position < sheet.header.size(); ++position) {
    read.insert(sheet.header[position].place.begin);
    if (is_never_read(columns, position)) continue;
    for (const std::vector<syntax::Cell>& row : sheet.rows) {
      if (!row[position].text.empty()) read.insert(row[position].place.begin);
    }
  }
  std::string out;
  uint32_t done = 0;
  for (const Place& cell : syntax::filled_cells(source, sheet.separator)) {
    if (read.contains(cell.begin)) continue;
    out += join(Place{&source, done, cell.begin}.text(), "#", line_ends_of(cell.text()));
    done = cell.end;
  }
  return out.append(source.text().substr(done));
}

// So that a bundle is the same wherever it is made.
std::string seen_from(std::string_view folder, std::string_view path) {
  const auto same = static_cast<size_t>(std::ranges::mismatch(folder, path).in1 - folder.begin());
  const size_t shared = folder.substr(0, same).rfind('/') + 1;
  std::string name;
  for (auto up = std::ranges::count(folder.substr(shared), '/'); up > 0; --up) name += "../";
  return name.append(path.substr(shared));
}

Bundled bundle_files(const Pack& pack, const std::vector<const File*>& files, const std::string& revision) {
  std::map<const Source*, size_t> positions;
  for (const Source& source : pack.sources) positions.emplace(&source, positions.size());
  std::vector<std::string> texts(positions.size());
  for (const File* file : files) texts[positions[file->source]] = stripped_rules(*file);
  for (const auto& kept : pack.syntax->sheets) {
    const auto& columns = *static_cast<const syntax::Columns*>(kept.get());
    const Source& source = *columns.sheet.header.front().place.source;
    texts[positions[&source]] = stripped_sheet(source, columns);
  }

  const File& entry = *files.back();
  if (!revision.empty()) texts[positions[entry.source]] += "\n" + revision;
  const std::string home = entry.source->name().substr(0, entry.source->name().rfind('/') + 1);
  std::vector<BundlePart> parts(texts.size());
  const auto describe = [&](const Source& source, const File& reader) {
    BundlePart& part = parts[positions[&source]];
    part.named = reader.request.bundled && !(entry.request.bundled && source.name().starts_with(home));
    part.name = printable(part.named ? source.name() : seen_from(home, source.name()));
    part.text = texts[positions[&source]];
  };
  // A sheet is of the pack of the file that reads it. A rules file knows its own.
  for (const File* file : files) {
    for (const Source* other : file->reads) {
      parts[positions[file->source]].reads.push_back(positions[other]);
      describe(*other, *file);
    }
  }
  for (const File* file : files) describe(*file->source, *file);

  Bundled bundled{write_bundle(parts)};
  for (const BundlePart& part : parts) bundled.files.push_back(part.name);
  for (const Source* source : pack.served) bundled.read.push_back(source->name());
  return bundled;
}

}  // namespace

std::optional<Bundled> bundle_pack(PackFiles& files, const PackAddress& address, Problems& problems) {
  if (address.selection != Selection()) {
    problems.wrong_call("a bundle holds every revision and variant",
                        join("leave out ", quote(address.selection.to_string()), " here, and give it when you load"));
    return std::nullopt;
  }
  const std::shared_ptr<const Pack> original = files.open(address, problems);
  if (!original) return std::nullopt;

  // Only the first stage of loading knows which file each line names.
  Pack pack;
  pack.syntax = std::make_shared<syntax::Store>();
  Diagnostics diagnostics;
  FileSet set(files, pack, diagnostics);
  set.read(address.entry);
  if (diagnostics.failed()) return problems.add(diagnostics.sorted()), std::nullopt;
  const auto settings = read_settings(*original, address.settings, problems);
  if (!settings) return std::nullopt;
  Bundled bundled = bundle_files(pack, set.order, revision_text(*original, lines_of(*settings)));

  const Loaded again = load_text(bundled.text, "bundle.stat");
  if (again.pack && again.pack->rules.fingerprint == original->rules.fingerprint) return bundled;
  problems.add(again.diagnostics);
  problems.error("the bundle would not give the same rules, so it was not made");
  return std::nullopt;
}

}  // namespace sw
