// Reads a pack's files and sheets, following `use`.
#pragma once

#include <map>

#include "load/bundle.h"
#include "load/pack.h"
#include "syntax/ast.h"
#include "syntax/encoding.h"

namespace sw {

struct OpenBundle {
  FileRequest request;
  std::vector<BundlePart> parts;
};

// Where a file's text is: with the loader, or else in a bundle.
struct FileOrigin {
  FileRequest request;
  const OpenBundle* bundle = nullptr;
  size_t part = 0;
};

struct File : FileOrigin {
  const Source* source = nullptr;
  std::vector<syntax::Decl*> declarations;  // With a sheet's rows in place of the line that names it.
  Selection selection;                      // From the `use` lines that name it.
  Place used_at;
  bool is_pack = false;        // It is the entry, a bundled pack's entry, or has a `pack` line.
  bool has_own_tests = false;  // The entry reaches it by paths alone.
  const File* pack = nullptr;  // The file whose pack it is part of.
  syntax::Encoding sheets = syntax::Encoding::Utf8;
  uint32_t position = 0;             // In FileSet::order.
  std::vector<const Source*> reads;  // For each `use` line, and then each sheet.
};

class FileSet {
 public:
  FileSet(Loader& loader, Pack& pack, Diagnostics& diagnostics)
      : loader_(loader), pack_(pack), diagnostics_(diagnostics) {}

  void read(const FileRequest& entry);
  [[nodiscard]] bool is_within_limits() const;

  // Each after those that it uses, so the entry is last.
  std::vector<const File*> order;

 private:
  File* read_file(const FileOrigin& origin, const File* user, const Place& place, size_t depth);
  void follow(File& file, const syntax::Decl& line, size_t depth);
  std::optional<FileOrigin> locate(const File& reader, FileRequest request, const Place& place);
  bool fetch(const FileRequest& request, const Place& place, std::string& bytes);
  bool open_bundle(FileOrigin& origin, std::string text, const Place& place);
  const Source* read_source(const File& reader, FileOrigin& origin, const Place& place);
  void expand_sheets(File& file, std::vector<syntax::Decl*>& declarations);

  Loader& loader_;
  Pack& pack_;
  Diagnostics& diagnostics_;
  std::map<std::pair<bool, std::string>, File> files_;
  std::vector<const File*> readers_;  // For each source: its own file, or the one that names the sheet.
  std::deque<OpenBundle> bundles_;
  size_t bytes_ = 0;
  size_t bundle_bytes_ = 0;
};

// What the unmarked sheets of the entry's own pack are in.
syntax::Encoding sheet_encoding(const Pack& pack);

// `sheets` is what the pack says of its unmarked sheets, if this file is one.
void report_bad_byte(const Place& place, std::string_view bytes, std::optional<syntax::Encoding> sheets,
                     Diagnostics& diagnostics);

// Sheets (sheets.cpp).
void read_rows(const Source& sheet, const syntax::Decl& line, syntax::Store& store, std::vector<syntax::Decl*>& rows,
               Diagnostics& diagnostics);
void read_members(const Source& sheet, syntax::Enum& list, syntax::Store& store, Diagnostics& diagnostics);
void read_table(const Source& sheet, syntax::Table& table, syntax::Store& store, Diagnostics& diagnostics);

}  // namespace sw
